// A material kernel can take derivatives, so each block of 2 by 2 pixels shades the same quads in step,
// as in a fragment shader. A block is four neighbouring lanes of a subgroup.

const BLOCK_SIDE = 2u;

// The steps from this pixel to the others in its block's row and column. Linked kernels read it.
var<private> host_to_neighbors: vec2f;

fn begin_block(within: vec2u) {
    host_to_neighbors = 1.0 - 2.0 * vec2f(within % 2u);
}

fn any_in_block(condition: bool) -> bool {
    let in_row = u32(condition) | quadSwapX(u32(condition));
    return (in_row | quadSwapY(in_row)) != 0u;
}
