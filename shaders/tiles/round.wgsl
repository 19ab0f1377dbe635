// The quads that a workgroup holds in its memory for one round.
//
// Each is packed into rows of four words, since a GPU loads such a row as fast as one word. The rows are in several
// arrays, and a shader variant has only those that it reads: the less memory a workgroup takes, the more of them run at once.

override HAS_STATES = (FEATURES & (FEATURE_TEXTURE | FEATURE_KERNEL)) != 0u;
override HAS_TEXTURES = (FEATURES & FEATURE_TEXTURE) != 0u;
override ROUND_ROWS = 6u + 3u * u32(HAS_STATES) + 3u * u32(HAS_TEXTURES) + 2u * u32(HAS_LIGHTING_MAPS) + HEADER_ROWS;
// Past this many rows for each tile, NVIDIA's driver runs too few workgroups to hide their loads.
const ROWS_PER_TILE = 288u;
// Up to 32, for a mask of one word.
override ROUND_QUADS = min(32u, ROWS_PER_TILE * GROUP_TILES / ROUND_ROWS);
override ROUND_STATES = max(ROUND_QUADS * u32(HAS_STATES), 1u);
override ROUND_TEXTURES = max(ROUND_QUADS * u32(HAS_TEXTURES), 1u);
override ROUND_LIGHTING_MAPS = max(ROUND_QUADS * u32(HAS_LIGHTING_MAPS), 1u);

var<workgroup> round_shapes: array<array<vec4u, 6>, ROUND_QUADS>;
var<workgroup> round_states: array<array<vec4u, 3>, ROUND_STATES>;
var<workgroup> round_textures: array<array<vec4u, 3>, ROUND_TEXTURES>;
var<workgroup> round_lighting_maps: array<array<vec4u, 2>, ROUND_LIGHTING_MAPS>;

fn vector_row(vector: vec3f, last: u32) -> vec4u {
    return vec4(bitcast<vec3u>(vector), last);
}

// All but `next_origin`.
fn pack_sampler(cells: CellSampler) -> array<vec4u, 2> {
    let place = bitcast<vec4u>(vec4(cells.origin, cells.cell_size));
    return array(place, vec4(bitcast<vec2u>(vec2(cells.level, cells.inset)), cells.tap_step, cells.layer_and_taps));
}

fn unpack_sampler(place: vec4u, rest: vec4u, next_origin: vec2u) -> CellSampler {
    let level_and_inset = bitcast<vec2f>(rest.xy);
    return CellSampler(bitcast<vec2f>(place.xy), bitcast<vec2f>(next_origin), bitcast<vec2f>(place.zw), level_and_inset.x, level_and_inset.y, rest.z, rest.w);
}

fn store_round_quad(slot: u32, quad: TileQuad) {
    round_shapes[slot] = array(
        vector_row(quad.to_divisor, quad.features),
        vector_row(quad.to_right, quad.red_green),
        vector_row(quad.to_up, quad.blue_alpha),
        vector_row(quad.center, quad.material_and_sharpness),
        vector_row(quad.right, bitcast<u32>(quad.inverse_right_length)),
        vector_row(quad.up, bitcast<u32>(quad.inverse_up_length)),
    );
    store_round_header(slot, quad);
    if !HAS_STATES {
        return;
    }
    let constants = sprite_constants(quad);
    round_states[slot] = array(
        vector_row(quad.seen_normal, (quad.index << 1u) | u32(quad.facing < 0.0)),
        vec4(bitcast<u32>(quad.state.frame), quad.state.scroll, quad.state.noise_scroll, quad.state.erosion),
        bitcast<vec4u>(vec4(constants.light_amounts, constants.inverse_soft_edge, constants.translucency)),
    );
    if HAS_TEXTURES {
        let rows = pack_sampler(constants.texture);
        round_textures[slot] = array(rows[0], rows[1], bitcast<vec4u>(vec4(constants.texture.next_origin, constants.lighting_map.next_origin)));
    }
    if HAS_LIGHTING_MAPS {
        round_lighting_maps[slot] = pack_sampler(constants.lighting_map);
    }
}

fn round_features(slot: u32) -> u32 {
    return round_shapes[slot][0].w;
}

// Its `state` lacks `light`, which the constants have.
fn round_quad(slot: u32) -> TileQuad {
    let rows = round_shapes[slot];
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
    if HAS_STATES {
        let normal = round_states[slot][0];
        let state = round_states[slot][1];
        quad.seen_normal = bitcast<vec3f>(normal.xyz);
        quad.index = normal.w >> 1u;
        quad.facing = select(1.0, -1.0, has(normal.w, 1u));
        quad.state = MaterialState(bitcast<f32>(state.x), state.y, state.z, state.w, 0u);
    }
    return quad;
}

fn round_constants(slot: u32) -> QuadConstants {
    var constants: QuadConstants;
    if HAS_STATES {
        let numbers = bitcast<vec4f>(round_states[slot][2]);
        constants = QuadConstants(CellSampler(), CellSampler(), numbers.xy, numbers.z, numbers.w);
    }
    if HAS_TEXTURES {
        let rows = round_textures[slot];
        constants.texture = unpack_sampler(rows[0], rows[1], rows[2].xy);
        if HAS_LIGHTING_MAPS {
            constants.lighting_map = unpack_sampler(round_lighting_maps[slot][0], round_lighting_maps[slot][1], rows[2].zw);
        }
    }
    return constants;
}
