// Copies a count that only the GPU knows into a full kernel's buffer, as DirectX's `CopyStructureCount` does.
//
// `TARGET` and `ELEMENTS` follow this file.

/// The word of `state` that has the count.
@group(0) @binding(0) var<uniform> word: u32;
@group(0) @binding(1) var<storage> state: array<u32>;

@compute @workgroup_size(1)
fn copy_count() {
    for (var element = 0u; element < ELEMENTS; element++) {
        set_member(TARGET, element, vec4f(f32(state[word])));
    }
}
