// The fragment shaders: each fills in a `Surface`, shades it, and writes what its render queue needs.

// A strip's UV, and in z whether the pixel is inside the strip. Past a segment's end, v follows the
// distance from that end, which makes the join round. Dividing for each pixel keeps the texture of a
// tapering strip from kinking along the quad's diagonal.
fn strip_uv(in: Varyings) -> vec3f {
    let segment_length = strip_segment_length(in);
    let past_end = max(max(-in.coordinates.w, in.coordinates.w - segment_length), 0.0);
    let offset = vec2(in.coordinates.y, past_end) / max(in.coordinates.z, 1e-9);
    let radius = length(offset);
    // v stays short of 0 and 1, where a wrapping texture would show its other edge.
    let v = 0.5 + min(radius, 0.9999) * select(0.5, -0.5, offset.x < 0.0);
    return vec3(in.coordinates.x, v, f32(radius <= 1.001));
}

fn surface_of(in: Varyings) -> Surface {
    read_material_varyings(in);
    var surface: Surface;
    surface.quad = in.indices.x;
    surface.material = in.indices.y & MATERIAL_MASK;
    surface.features = in.indices.z;
    surface.state = quads[in.indices.x].state;
    surface.sharpness = unpack_sharpness(in.indices.y);
    surface.along = in.position_and_along.w;
    surface.color = in.color;
    surface.vertex_color = in.vertex_color;
    surface.uv = in.coordinates.xy;
    // The gradients come from a v that is neither rounded nor clamped, and so is smooth.
    var smooth_uv = surface.uv;
    if uses(surface, FEATURE_STRIP) {
        let uv_and_coverage = strip_uv(in);
        surface.uv = uv_and_coverage.xy;
        surface.color *= uv_and_coverage.z;
        smooth_uv.y *= 0.5 / max(in.coordinates.z, 1e-9);
    }
    surface.gradients = UvGradients(dpdx(smooth_uv), dpdy(smooth_uv));
    surface.position = in.position_and_along.xyz;
    surface.position_ddx = dpdx(surface.position);
    surface.position_ddy = dpdy(surface.position);
    surface.normal = in.normal;
    surface.pixel = vec2u(in.clip.xy);
    if uses(surface, FEATURE_DECAL) {
        surface.color *= project_decal(&surface, in.position_and_along.xyz, mat3x3(in.coordinates.xyz, in.normal, in.vertex_color.xyz), in.coordinates.w);
    }
    return surface;
}

// In views a second, right and down: the motion of the geometry, and of a texture that scrolls over it.
fn screen_velocity(surface: Surface, view_velocity: vec3f) -> vec2f {
    let clip = params.projection * vec4(surface.position, 1.0);
    let change = params.projection * vec4(view_velocity, 0.0);
    let w = max(clip.w, 1e-6);
    var velocity = (change.xy - clip.xy * (change.w / w)) * vec2(0.5, -0.5) / w;
    let ddx = surface.gradients.ddx;
    let ddy = surface.gradients.ddy;
    let area = ddx.x * ddy.y - ddx.y * ddy.x;
    if uses(surface, FEATURE_TEXTURE) && abs(area) > 1e-12 {
        let scroll = materials[surface.material].scroll * vec2(1.0, -1.0);
        let pixels = vec2(ddy.y * scroll.x - ddy.x * scroll.y, ddx.x * scroll.y - ddx.y * scroll.x) / area;
        velocity += pixels / params.target_size;
    }
    return velocity;
}

// What the view shows of a pixel, premultiplied.
fn shown_color(in: Varyings) -> vec4f {
    let surface = surface_of(in);
    let shading = shade_surface(surface);
    if SHOW == SHOW_NORMALS {
        return vec4(shading_normal(surface, shading.bump) * 0.5 + 0.5, 1.0) * shading.color.a;
    }
    if SHOW == SHOW_MOTION {
        return vec4(screen_velocity(surface, in.color.xyz), 0.0, 1.0) * shading.color.a;
    }
    if SHOW == SHOW_EMISSION || SHOW == SHOW_DEPTH || SHOW == SHOW_OCCLUDER_DEPTH {
        return baked_view(surface, shading.color);
    }
    return shading.color;
}

@fragment
fn blended_fragment(in: Varyings) -> @location(0) vec4f {
    return nearest_half(shown_color(in));
}

@fragment
fn opaque_fragment(in: Varyings) -> @location(0) vec4f {
    let color = shown_color(in);
    if nearest_half(color).a < max(materials[in.indices.y & MATERIAL_MASK].blend_amount, 1e-4) {
        discard;
    }
    return nearest_half(vec4(color.rgb / color.a, 1.0));
}

// Each quad adds this much, so that overdraw turns red at 16 layers, yellow at 64 and white at 256.
const OVERDRAW_STEP = vec3(1.0 / 16.0, 1.0 / 64.0, 1.0 / 256.0);
const WIRE_COLOR = vec3(0.25, 0.7, 0.9);

@fragment
fn geometry_fragment(in: Varyings) -> @location(0) vec4f {
    let pixels = in.color / max(fwidth(in.color), vec4(1e-9));
    let wire = saturate(1.25 - min(min(pixels.x, pixels.y), min(pixels.z, pixels.w)));
    return select(vec4(WIRE_COLOR, 1.0) * wire, vec4(OVERDRAW_STEP, 0.0), SHOW == SHOW_OVERDRAW);
}

// Writes how far the texture is displaced, as a fraction of the view.
@fragment
fn distortion_fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    let shading = shade_surface(surface);
    let direction = shading.bump.tangential + select(vec3(0.0), shading.bump.outward, uses(surface, FEATURE_MESH));
    let to_camera = toward_camera(surface.position);
    let metres = (direction - to_camera * dot(direction, to_camera)).xy * (materials[surface.material].blend_amount * shading.color.a);
    return vec4(metres * vec2(params.projection[0].x, -params.projection[1].y) * (0.5 / clip_w(surface.position)), 0.0, 0.0);
}
