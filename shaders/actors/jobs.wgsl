// One dispatch serves all actors. `uploaded` has a table of jobs, each of which starts with its first workgroup.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> uploaded: array<vec4u>;

/// The first row of the job that a workgroup belongs to.
fn find_job(group: u32, job_rows: u32) -> u32 {
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(dispatch.table_length); stride > 0u; stride >>= 1u) {
        if found + stride < dispatch.table_length && uploaded[dispatch.table + (found + stride) * job_rows].x <= group {
            found += stride;
        }
    }
    return dispatch.table + found * job_rows;
}
