// Takes the place of round_headers.wgsl, in a shader variant with no material kernels.

const HEADER_ROWS = 0u;

fn store_round_header(slot: u32, quad: TileQuad) {}

fn load_round_header(slot: u32) {}
