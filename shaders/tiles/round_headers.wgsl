// The `MaterialHeader` of each quad of a round, in a shader variant with material kernels.

const HEADER_ROWS = 3u;

var<workgroup> round_headers: array<array<vec4u, HEADER_ROWS>, ROUND_QUADS>;

fn store_round_header(slot: u32, quad: TileQuad) {
    load_header(quad.index, quad.features);
    round_headers[slot] = array(header.numbers, bitcast<vec4u>(header.clocks), header.color_length_emitter);
}

fn load_round_header(slot: u32) {
    let rows = round_headers[slot];
    header = MaterialHeader(rows[0], bitcast<vec4f>(rows[1]), rows[2]);
}
