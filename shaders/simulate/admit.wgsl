// Numbers the births of emitters that have parents, once their children have been counted.
// A thread takes an emitter. prepare.wgsl does the same for all other emitters.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
@group(0) @binding(1) var<storage> uploaded: array<u32>;
@group(0) @binding(2) var<storage, read_write> emitters: array<EmitterInstance>;
@group(0) @binding(3) var<storage, read_write> births: array<Births>;
@group(0) @binding(4) var<storage, read_write> counters: array<Counters>;

@compute @workgroup_size(GROUP_THREADS)
fn admit(invocation: Invocation) {
    if thread_index(invocation) < dispatch.count {
        let emitter = &emitters[uploaded[dispatch.table + thread_index(invocation)]];
        emitter.born = admit_births(emitter.row, emitter.first_births, emitter.births_count, emitter.id_limit - emitter.first_born);
    }
}
