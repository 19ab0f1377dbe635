// The fragment shaders: each fills in a `Surface`, shades it, and writes what its render queue needs.

// A blend state scales all channels by one alpha. So a queue that multiplies is drawn once for each
// channel, and this is the one being written.
override CHANNEL = 0u;

fn surface_of(in: Varyings) -> Surface {
    let uv = smooth_uv(in.coordinates, in.indices.z);
    let position = in.position_and_along.xyz;
    var surface = interpolated_surface(in, UvGradients(dpdx(uv), dpdy(uv)), dpdx(position), dpdy(position));
    if uses(surface, FEATURE_SOFT_EDGE | FEATURE_DEPTH_BEHIND) {
        surface.scene_z = scene_z_at(surface.pixel);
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
fn shown_color(in: Varyings, surface: Surface) -> vec4f {
    let shading = shade_surface(surface);
    if SHOW == SHOW_NORMALS {
        return vec4(shading_normal(surface, shading.bump) * 0.5 + 0.5, 1.0) * shading.color.a;
    }
    if SHOW == SHOW_MOTION {
        return vec4(screen_velocity(surface, in.color.xyz), 0.0, 1.0) * shading.color.a;
    }
    if SHOW >= SHOW_EMISSION {
        return baked_view(surface, shading.color);
    }
    return shading.color;
}

@fragment
fn blended_fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    return nearest_half(fogged(surface, shown_color(in, surface)));
}

@fragment
fn channel_fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    let color = nearest_half(shown_color(in, surface));
    if has(in.indices.z, FEATURE_MULTIPLY) {
        return vec4(fog_before_multiplying(surface, multiply_factor(color)).rgb, 1.0 - multiply_factor(color)[CHANNEL]);
    }
    return fogged(surface, color);
}

@fragment
fn opaque_fragment(in: Varyings) -> @location(0) vec4f {
    let color = shown_color(in, surface_of(in));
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

@fragment
fn distortion_fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    return vec4(displacement_of(surface, shade_surface(surface)), 0.0, 0.0);
}
