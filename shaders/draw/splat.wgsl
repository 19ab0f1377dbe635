// Draws small additive sprites without the rasteriser, pixel for pixel as it would.
//
// They are added over the sorted particles, which is right only for those that nothing covers. So
// `map_cover` first notes, for each part of the view, the last covering particle in the order.

// Off where no such sprite has a texture or a soft edge.
override MATERIALS: bool;

@group(2) @binding(1) var atlas: texture_2d_array<f32>;
@group(2) @binding(2) var atlas_sampler: sampler;
@group(2) @binding(3) var scene_depth: texture_2d<f32>;

// `at` runs from 0 to 1 over the view.
fn cover_cell(level: u32, at: vec2f) -> vec2u {
    return min(vec2u(saturate(at) * f32(1u << level)), vec2((1u << level) - 1u));
}

fn cover_word(level: u32, cell: vec2u) -> u32 {
    return FIRST_COVER + ((1u << (2u * level)) - 1u) / 3u + (cell.y << level) + cell.x;
}

// The corners of a rectangle that holds the middle of every splat that could touch the piece.
fn cover_bounds(piece: Piece, is_mesh: bool) -> vec4f {
    var low = vec2(1e9);
    var high = vec2(-1e9);
    for (var corner = 0u; corner < select(4u, 8u, is_mesh); corner++) {
        let signs = vec3f(vec3(corner, corner >> 1u, corner >> 2u) & vec3(1u)) * 2.0 - 1.0;
        let edge = piece.quad.edges[(corner >> 1u) & 1u];
        let point = select(edge.middle + edge.half_width * signs.x, piece.center + signs * piece.radius, is_mesh);
        let clip = job.projection * vec4(point, 1.0);
        if clip.w < 1e-6 {
            return vec4(0.0, 0.0, 1.0, 1.0);
        }
        let at = clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
        low = min(low, at);
        high = max(high, at);
    }
    let margin = (job.splat_pixels + 2.0) / job.size;
    return saturate(vec4(low - margin, high + margin));
}

@compute @workgroup_size(THREADS)
fn map_cover(invocation: Invocation) {
    let item = thread_index(invocation);
    let drawable = load_drawable(drawable_of(item / TILE));
    if item / TILE >= job.tiles || has(looks[drawable.look].flags, ADDITIVE) {
        return;
    }
    let piece = piece_of(drawable, item);
    if !in_view(piece) {
        return;
    }
    // The finest level in which it spans only a few cells.
    let bounds = cover_bounds(piece, looks[drawable.look].form == FORM_MESH);
    let span = max(bounds.z - bounds.x, bounds.w - bounds.y);
    let level = min(u32(log2(6.0 / max(span, 1e-6))), COVER_LEVELS - 1u);
    let first = cover_cell(level, bounds.xy);
    let last = cover_cell(level, bounds.zw);
    let key = sort_key(drawable, piece);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            raise(cover_word(level, vec2(x, y)), key);
        }
    }
}

fn is_covered(at: vec2f, key: u32) -> bool {
    var last = 0u;
    for (var level = 0u; level < COVER_LEVELS; level++) {
        last = max(last, atomicLoad(&canvas[cover_word(level, cover_cell(level, at))]));
    }
    return last >= key;
}

// A sprite so small that perspective leaves it a parallelogram.
struct Spot {
    is_small: bool,
    // In pixels: its middle, and the ways from there to its right side and to its top.
    middle: vec2f,
    axes: mat2x2f,
    // Its z in the camera's space at the middle, and the changes along the axes.
    z: vec3f,
}

fn spot_of(piece: Piece) -> Spot {
    let right = piece.quad.edges[0].half_width;
    let up = (piece.quad.edges[1].middle - piece.quad.edges[0].middle) * 0.5;
    let clip = job.projection * vec4(piece.center, 1.0);
    let across = job.projection * vec4(right, 0.0);
    let along = job.projection * vec4(up, 0.0);
    let scale = job.size * vec2(0.5, -0.5);
    let at = clip.xy / clip.w;
    let axes = mat2x2((across.xy - at * across.w) * scale / clip.w, (along.xy - at * along.w) * scale / clip.w);
    let longest = 4.0 * max(dot(axes[0], axes[0]), dot(axes[1], axes[1]));
    let is_flat = abs(across.w) + abs(along.w) < 0.02 * clip.w;
    let is_small = longest <= job.splat_pixels * job.splat_pixels && is_flat && clip.z >= 0.0 && clip.z <= clip.w;
    return Spot(is_small, at * scale + job.size * 0.5, axes, vec3(piece.center.z, right.z, up.z));
}

fn paint(look: u32, quad: Quad, spot: Spot) {
    let reach = abs(spot.axes[0]) + abs(spot.axes[1]);
    let first = vec2i(ceil(max(spot.middle - reach - 0.5, vec2(0.0))));
    let last = vec2i(floor(min(spot.middle + reach - 0.5, job.size - 1.0)));
    let area = determinant(spot.axes);
    if any(first > last) || abs(area) < 1e-12 {
        return;
    }
    raise(patch_flag(vec2u(first) / PATCH_SIDE), 1u);

    let to_sprite = mat2x2(spot.axes[1].y, -spot.axes[0].y, -spot.axes[1].x, spot.axes[0].x) * (1.0 / area);
    let color = color_of(quad.edges[0]).rgb;
    let sharpness = sharpness_of(quad.look_and_sharpness);
    let flags = looks[look].flags;
    let soft_edge = looks[look].soft_edge;
    let cells = cells_of(looks[look].texture, looks[look].columns, frame_pair(look, quad.frame));
    let sheet = sizes_of(looks[look].texture);
    // Rounding by chance keeps the sum of many faint particles true.
    let rounding = f32(hash_u32(bitcast<u32>(spot.middle.x)) >> 16u) / 65536.0;

    let columns = last.x - first.x + 1;
    var pixel = first;
    for (var left = columns * (last.y - first.y + 1); left > 0; left--) {
        let at = to_sprite * (vec2f(pixel) + 0.5 - spot.middle);
        if all(at >= vec2(-1.0)) && all(at < vec2(1.0)) {
            let z = dot(spot.z, vec3(1.0, at));
            let depth = textureLoad(scene_depth, pixel, 0).r;
            var texel = vec3(soft_profile(at * sharpness));
            if MATERIALS && has(flags, TEXTURED) {
                let to_uv = vec2(0.5, -0.5);
                let footprint = Footprint(at * to_uv + 0.5, to_sprite[0] * to_uv, to_sprite[1] * to_uv);
                let uv = scrolled(footprint.uv, flags, unpack2x16unorm(quad.scroll));
                texel = sample_frames(cells, sheet, uv.xyxy, fract(quad.frame), footprint).rgb;
            }
            if MATERIALS && soft_edge > 0.0 {
                texel *= softened(z, depth, soft_edge);
            }
            let level = z_ratio(depth);
            let units = vec3u(min(color * texel, vec3(LARGEST_HALF)) * UNITS + rounding);
            if z * level.y >= level.x && any(units > vec3(0u)) {
                add_light(pixel_index(vec2u(pixel)), units);
            }
        }
        pixel = select(vec2(pixel.x + 1, pixel.y), vec2(first.x, pixel.y + 1), pixel.x == last.x);
    }
}

// Draws the sprites that it can, and marks the rest to become quads.
@compute @workgroup_size(THREADS)
fn splat(invocation: Invocation) {
    let item = thread_index(invocation);
    let index = drawable_of(item / TILE);
    let drawable = load_drawable(index);
    let mine = item / TILE < job.tiles && splats(drawable);
    var piece: Piece;
    if mine {
        piece = piece_of(drawable, item);
    }
    let shows = in_view(piece);
    let spot = spot_of(piece);
    let painted = shows && spot.is_small && !(job.sorted != 0u && is_covered(spot.middle / job.size, sort_key(drawable, piece)));
    mark_tile(item, index, mine, shows && !painted);
    if painted {
        paint(drawable.look, piece.quad, spot);
    }
}
