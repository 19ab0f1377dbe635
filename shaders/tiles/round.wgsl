// The quads that a tile holds in workgroup memory for one round.
//
// Each is packed into rows of four words, since a GPU loads such a row as fast as one word. A shader variant
// has only the rows that it reads, since the less memory a workgroup takes, the more of them run at once.

override IS_TEXTURED = (FEATURES & FEATURE_TEXTURE) != 0u;
override ROUND_ROWS = 6u + 6u * u32(IS_TEXTURED) + 2u * u32((FEATURES & FEATURE_NORMAL_MAP) != 0u);
// Up to 32, for a mask of one word. Past 4.5 KiB, NVIDIA's driver runs too few workgroups to hide their loads.
override ROUND_QUADS = min(32u, 288u / ROUND_ROWS);
override ROUND_WORDS = ROUND_ROWS * ROUND_QUADS;

var<workgroup> round_rows: array<vec4u, ROUND_WORDS>;

fn set_row(slot: u32, row: u32, words: vec4u) {
    round_rows[row * ROUND_QUADS + slot] = words;
}

fn set_vector_row(slot: u32, row: u32, vector: vec3f, last: u32) {
    set_row(slot, row, vec4(bitcast<vec3u>(vector), last));
}

fn round_row(slot: u32, row: u32) -> vec4u {
    return round_rows[row * ROUND_QUADS + slot];
}

fn set_sampler_rows(slot: u32, row: u32, cells: CellSampler) {
    set_row(slot, row, bitcast<vec4u>(vec4(cells.origin, cells.cell_size)));
    set_row(slot, row + 1u, vec4(bitcast<vec2u>(vec2(cells.level, cells.inset)), cells.tap_step, cells.layer_and_taps));
}

fn round_sampler(slot: u32, row: u32, next_origin: vec2f) -> CellSampler {
    let place = bitcast<vec4f>(round_row(slot, row));
    let rest = round_row(slot, row + 1u);
    return CellSampler(place.xy, next_origin, place.zw, bitcast<f32>(rest.x), bitcast<f32>(rest.y), rest.z, rest.w);
}

fn store_round_quad(slot: u32, quad: TileQuad) {
    set_vector_row(slot, 0u, quad.to_divisor, quad.features);
    set_vector_row(slot, 1u, quad.to_right, quad.red_green);
    set_vector_row(slot, 2u, quad.to_up, quad.blue_alpha);
    set_vector_row(slot, 3u, quad.center, quad.material_and_sharpness);
    set_vector_row(slot, 4u, quad.right, bitcast<u32>(quad.inverse_right_length));
    set_vector_row(slot, 5u, quad.up, bitcast<u32>(quad.inverse_up_length));
    if IS_TEXTURED {
        let constants = sprite_constants(quad);
        set_vector_row(slot, 6u, quad.seen_normal, (quad.index << 1u) | u32(quad.facing < 0.0));
        set_row(slot, 7u, vec4(bitcast<u32>(quad.state.frame), quad.state.scroll, quad.state.noise_scroll, quad.state.erosion));
        set_row(slot, 8u, bitcast<vec4u>(vec4(constants.light_amounts, constants.inverse_soft_edge, constants.translucency)));
        set_row(slot, 9u, bitcast<vec4u>(vec4(constants.texture.next_origin, constants.lighting_map.next_origin)));
        set_sampler_rows(slot, 10u, constants.texture);
        if has(FEATURES, FEATURE_NORMAL_MAP) {
            set_sampler_rows(slot, 12u, constants.lighting_map);
        }
    }
}

fn round_features(slot: u32) -> u32 {
    return round_row(slot, 0u).w;
}

// Its `state` lacks `light`, which the constants have.
fn round_quad(slot: u32) -> TileQuad {
    let rows = array(round_row(slot, 0u), round_row(slot, 1u), round_row(slot, 2u), round_row(slot, 3u), round_row(slot, 4u), round_row(slot, 5u));
    var quad: TileQuad;
    quad.to_divisor = bitcast<vec3f>(rows[0].xyz);
    quad.features = rows[0].w;
    quad.to_right = bitcast<vec3f>(rows[1].xyz);
    quad.red_green = rows[1].w;
    quad.to_up = bitcast<vec3f>(rows[2].xyz);
    quad.blue_alpha = rows[2].w;
    quad.center = bitcast<vec3f>(rows[3].xyz);
    quad.material_and_sharpness = rows[3].w;
    quad.right = bitcast<vec3f>(rows[4].xyz);
    quad.inverse_right_length = bitcast<f32>(rows[4].w);
    quad.up = bitcast<vec3f>(rows[5].xyz);
    quad.inverse_up_length = bitcast<f32>(rows[5].w);
    if IS_TEXTURED {
        let normal = round_row(slot, 6u);
        let state = round_row(slot, 7u);
        quad.seen_normal = bitcast<vec3f>(normal.xyz);
        quad.index = normal.w >> 1u;
        quad.facing = select(1.0, -1.0, has(normal.w, 1u));
        quad.state = MaterialState(bitcast<f32>(state.x), state.y, state.z, state.w, 0u);
    }
    return quad;
}

fn round_constants(slot: u32) -> QuadConstants {
    var constants: QuadConstants;
    if IS_TEXTURED {
        let numbers = bitcast<vec4f>(round_row(slot, 8u));
        let next_origins = bitcast<vec4f>(round_row(slot, 9u));
        constants = QuadConstants(round_sampler(slot, 10u, next_origins.xy), CellSampler(), numbers.xy, numbers.z, numbers.w);
        if has(FEATURES, FEATURE_NORMAL_MAP) {
            constants.lighting_map = round_sampler(slot, 12u, next_origins.zw);
        }
    }
    return constants;
}
