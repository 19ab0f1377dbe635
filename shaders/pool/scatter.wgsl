// Writes single words into the heap, in place. This is how a parameter reaches the GPU.

@group(0) @binding(0) var<uniform> dispatch: DispatchRange;
/// (the word's index in the heap, its value). No index comes twice.
@group(0) @binding(1) var<storage> uploaded: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> heap_words: array<u32>;

@compute @workgroup_size(GROUP_THREADS)
fn scatter(invocation: Invocation) {
    if thread_index(invocation) < dispatch.count {
        let update = uploaded[thread_index(invocation)];
        heap_words[update.x] = update.y;
    }
}
