// A workgroup takes 2 by 2 tiles, and its threads stay within two materials of each other.
//
// This is for many material kernels, whose code outgrows a GPU's instruction cache. If each subgroup ran a kernel of
// its own, all would wait for their code to be fetched. In step, one fetch serves the whole workgroup.

const GROUP_PIXELS = 2u * TILE_PIXELS;

var<private> last_material: u32;
var<private> material_changes: u32;

// `large` is the mask of the large quads that are left in this round, and is the same for all threads.
// Returns a mask of the quads that the next run may hold.
fn begin_run(large: u32) -> u32 {
    if large != 0u {
        let material = round_quad(firstTrailingBit(large)).material_and_sharpness & MATERIAL_MASK;
        material_changes += u32(material != last_material);
        last_material = material;
        // With a barrier at every change, the subgroups that a quad misses would have nothing to do.
        if material_changes == 2u {
            material_changes = 0u;
            workgroupBarrier();
        }
    }
    return large ^ (large - 1u);
}
