// Numbers the births of emitters that have parents, once their children have been counted.
// A thread takes an emitter. prepare.wgsl does the same for all other emitters.

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage> uploaded: array<u32>;
@group(0) @binding(2) var<storage, read_write> runs: array<Run>;
@group(0) @binding(3) var<storage, read_write> births: array<Births>;
@group(0) @binding(4) var<storage, read_write> counters: array<Counters>;

@compute @workgroup_size(GROUP_THREADS)
fn admit(invocation: Invocation) {
    if thread_index(invocation) < dispatch.count {
        let run = &runs[uploaded[dispatch.table + thread_index(invocation)]];
        run.born = admit_births(run.row, run.first_births, run.births_count, run.id_limit - run.first_born);
    }
}
