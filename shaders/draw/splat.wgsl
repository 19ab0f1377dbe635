// Rasterises small additive sprites in a compute shader, pixel for pixel as the hardware would.

@group(2) @binding(1) var distortion_map: texture_2d<f32>;

// A sprite on screen. One that is small enough stays a parallelogram under perspective.
struct Splat {
    is_small: bool,
    // In pixels: its centre, and the offsets from there to its right side and to its top.
    center: vec2f,
    axes: mat2x2f,
    // Its view-space z at the centre, and the changes in z along the two axes.
    z: vec3f,
}

fn project_splat(primitive: Primitive) -> Splat {
    let right = primitive.quad.edges[0].half_width;
    let up = (primitive.quad.edges[1].middle - primitive.quad.edges[0].middle) * 0.5;
    let clip = params.projection * vec4(primitive.center, 1.0);
    let clip_right = params.projection * vec4(right, 0.0);
    let clip_up = params.projection * vec4(up, 0.0);
    let scale = params.target_size * vec2(0.5, -0.5);
    let at = clip.xy / clip.w;
    let axes = mat2x2((clip_right.xy - at * clip_right.w) * scale / clip.w, (clip_up.xy - at * clip_up.w) * scale / clip.w);
    let longest_squared = 4.0 * max(dot(axes[0], axes[0]), dot(axes[1], axes[1]));
    let is_affine = abs(clip_right.w) + abs(clip_up.w) < 0.02 * clip.w;
    let is_small = longest_squared <= params.splat_pixels * params.splat_pixels && is_affine && clip.z >= 0.0 && clip.z <= clip.w;
    return Splat(is_small, at * scale + params.target_size * 0.5, axes, vec3(primitive.center.z, right.z, up.z));
}

fn draw_splat(material: u32, quad: Quad, shape: Splat) {
    let extent = abs(shape.axes[0]) + abs(shape.axes[1]);
    let first = vec2i(ceil(max(shape.center - extent - 0.5, vec2(0.0))));
    let last = vec2i(floor(min(shape.center + extent - 0.5, params.target_size - 1.0)));
    let area = determinant(shape.axes);
    if any(first > last) || abs(area) < 1e-12 {
        return;
    }
    store_max(tile_flag(vec2u(first) / SPLAT_TILE_SIDE), 1u);

    let to_sprite = mat2x2(shape.axes[1].y, -shape.axes[0].y, -shape.axes[1].x, shape.axes[0].x) * (1.0 / area);
    let to_uv = vec2(0.5, -0.5);
    // A splat is unlit, so it needs no normal, and of its position only z.
    var surface: Surface;
    surface.material = material;
    surface.features = materials[material].features;
    surface.state = quad.state;
    surface.sharpness = unpack_sharpness(quad.material_and_sharpness);
    surface.color = edge_color(quad.edges[0]);
    surface.gradients = UvGradients(to_sprite[0] * to_uv, to_sprite[1] * to_uv);
    surface.constants = quad_constants(surface);
    // Stochastic rounding keeps the sum of many faint particles unbiased.
    let rounding = f32(hash_u32(bitcast<u32>(shape.center.x)) >> 16u) / 65536.0;

    let columns = last.x - first.x + 1;
    var pixel = first;
    for (var left = columns * (last.y - first.y + 1); left > 0; left--) {
        let at = to_sprite * (vec2f(pixel) + 0.5 - shape.center);
        if all(at >= vec2(-1.0)) && all(at < vec2(1.0)) {
            surface.uv = at * to_uv + 0.5;
            surface.position.z = dot(shape.z, vec3(1.0, at));
            surface.pixel = vec2u(pixel);
            let scene_z = view_z_ratio(textureLoad(scene_depth, pixel, 0).r);
            surface.scene_z = scene_z.x / max(scene_z.y, 1e-12);
            let units = vec3u(min(fogged(surface, shade_surface(surface).color).rgb, vec3(LARGEST_HALF)) * LIGHT_UNITS + rounding);
            if surface.position.z * scene_z.y >= scene_z.x && any(units > vec3(0u)) {
                add_light(pixel_index(surface.pixel), units);
            }
        }
        pixel = select(vec2(pixel.x + 1, pixel.y), vec2(first.x, pixel.y + 1), pixel.x == last.x);
    }
}

// Splats are added after distortion, so one that lies behind it must become a quad.
fn is_bent(shape: Splat) -> bool {
    return has(params.tile_flags, TILES_DISTORTED) && is_behind(distortion_at(vec2u(clamp(shape.center, vec2(0.0), params.target_size - 1.0))), shape.z.x);
}

// Draws the sprites that it can, and marks the rest to become quads. A thread takes an item.
@compute @workgroup_size(THREADS)
fn splat(invocation: Invocation) {
    let item = thread_index(invocation);
    let index = find_drawable(item / CLUSTER_ITEMS);
    let drawable = load_drawable(index);
    let owns_cluster = item / CLUSTER_ITEMS < params.cluster_count && is_splatted(drawable);
    var primitive: Primitive;
    if owns_cluster {
        primitive = sprite_primitive(drawable, locate_item(drawable, item).particle);
    }
    let visible = is_in_frustum(primitive);
    let shape = project_splat(primitive);
    let is_splat = visible && shape.is_small && !is_bent(shape) && !(params.sorted != 0u && is_occluded(shape.center / params.target_size, sort_key(drawable, primitive)));
    write_visibility(item, index, owns_cluster, visible && !is_splat);
    if is_splat {
        draw_splat(drawable.material, primitive.quad, shape);
    }
}
