// Fills a section of the grid from its list. A thread takes a texel.

@group(0) @binding(0) var<storage> list: SourceList;
@group(0) @binding(1) var written_grid: texture_storage_2d<rgba32uint, write>;

fn slab_mask(axis: u32, slab: u32, first: u32) -> vec4u {
    var mask = vec4(0u);
    // A shadow goes on for ever behind its caster.
    let is_endless = list.section == SECTION_CASTERS && axis == 2u;
    for (var index = first; index < min(first + MASK_BITS, list.count); index++) {
        let source = &list.sources[index];
        let bounds = slabs_at(source.position[axis] + vec3(-source.range, source.range, 0.0));
        let touches = (bounds.x <= slab || is_endless) && slab <= bounds.y;
        mask |= select(vec4(0u), vec4(u32(touches) << (index % 32u)), vec4((index - first) / 32u) == vec4(0u, 1u, 2u, 3u));
    }
    return mask;
}

// Neighbouring threads take the same column, and so read the same sources.
@compute @workgroup_size(16, 4)
fn cluster_sources(@builtin(global_invocation_id) id: vec3u) {
    let row = id.x;
    let column = id.y;
    let texel = vec2(column, list.section * SECTION_ROWS + row);
    if row >= 3u * AXIS_SLABS {
        let index = ((row - 3u * AXIS_SLABS) * GRID_WIDTH + column) / 2u;
        if index < list.count {
            let source = list.sources[index];
            let half = select(vec4(source.position, source.range), vec4(source.color, source.radius), column % 2u == 1u);
            textureStore(written_grid, texel, bitcast<vec4u>(half));
        }
    } else if all(texel == count_texel(list.section)) {
        textureStore(written_grid, texel, vec4(list.count));
    } else if column * MASK_BITS < list.count {
        textureStore(written_grid, texel, slab_mask(row / AXIS_SLABS, row % AXIS_SLABS, column * MASK_BITS));
    }
}
