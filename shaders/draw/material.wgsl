// Texture, erosion, soft edges and light, and what each kind of pass writes.

@group(0) @binding(1) var atlas: texture_2d_array<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;
@group(0) @binding(3) var scene_depth: texture_2d<f32>;

// Where the flipbook's motion vectors say that this frame and the next show what belongs at `uv`.
fn frame_uvs(in: Surface, footprint: Footprint) -> vec4f {
    let uv = scrolled(footprint.uv, in.flags, in.scroll_and_fade.xy);
    if DETAIL < DETAIL_FULL || !has(in.flags, MOTION_VECTORS) {
        return uv.xyxy;
    }
    let stored = vec4(
        sample_cell(in.motion_cells.xy, in.motion_sheet, uv, footprint).xy,
        sample_cell(in.motion_cells.zw, in.motion_sheet, uv, footprint).xy,
    );
    let fade = in.scroll_and_fade.z;
    return uv.xyxy + (stored * 2.0 - 1.0) * in.scroll_and_fade.w * vec2(-fade, 1.0 - fade).xxyy;
}

// From -1 to 1, right and up. A strip has a middle only across its width, and a mesh has none.
fn from_middle(in: Surface, uv: vec2f) -> vec2f {
    let shares = select(vec2(f32(!has(in.flags, IS_STRIP)), 1.0), vec2(0.0), has(in.flags, IS_MESH));
    return (uv - 0.5) * vec2(2.0, -2.0) * shares;
}

fn eroded(in: Surface, alpha: f32, footprint: Footprint) -> f32 {
    var thickness = alpha;
    if DETAIL >= DETAIL_FULL && has(in.flags, NOISE) {
        let noise = in.noise_origin_and_scroll;
        thickness = sample_cell(noise.xy, in.noise_sheet, fract(footprint.uv + noise.zw), footprint).r;
    }
    let softness = in.settings.z;
    return saturate((thickness + softness - in.position_and_erosion.w * (1.0 + softness)) / softness);
}

struct Shading {
    // Premultiplied and unlit.
    color: vec4f,
    // The normal as its share along the surface and its share out of it.
    slope: vec3f,
    outward: vec3f,
}

fn shade(in: Surface) -> Shading {
    let uv = vec2(in.place.x, in.place.y / in.place.z);
    let footprint = Footprint(uv, dpdx(uv), dpdy(uv));
    let position = in.position_and_erosion.xyz;
    let across = dpdx(position);
    let down = dpdy(position);

    let middle = from_middle(in, uv);
    let sharpness = sharpness_of(in.flags << SHARPNESS_SHIFT);
    var texel = vec4(1.0);
    let uvs = frame_uvs(in, footprint);
    let fade = select(0.0, in.scroll_and_fade.z, DETAIL >= DETAIL_SHADED);
    if has(in.flags, TEXTURED) {
        texel = sample_frames(in.texture_cells, in.texture_sheet, uvs, fade, footprint);
    } else if has(in.flags, IS_STRIP) {
        texel = vec4(line_profile(middle.y, sharpness.x));
    } else if !has(in.flags, IS_MESH) {
        texel = vec4(soft_profile(middle * sharpness));
    }
    var out = Shading(in.color * texel, vec3(0.0), vec3(0.0, 0.0, 1.0));
    if DETAIL < DETAIL_SHADED {
        return out;
    }
    if has(in.flags, ERODES) {
        out.color *= eroded(in, texel.a, footprint);
    }
    if in.settings.x > 0.0 {
        let depth = textureLoad(scene_depth, min(vec2u(in.clip.xy), textureDimensions(scene_depth) - 1u), 0).r;
        out.color *= softened(position.z, depth, in.settings.x);
    }

    var bump = vec3(middle, sqrt(max(1.0 - dot(middle, middle), 0.04)));
    if DETAIL >= DETAIL_FULL && has(in.flags, NORMAL_MAP) {
        bump = sample_frames(in.normal_cells, in.normal_sheet, uvs, fade, footprint).xyz * 2.0 - 1.0;
    }
    // The picture's right and up on the surface, from how its coordinates change across the screen.
    let handed = sign(footprint.across.x * footprint.down.y - footprint.across.y * footprint.down.x);
    let right = direction_or((across * footprint.down.y - down * footprint.across.y) * (handed * 1e6), vec3(0.0));
    let up = direction_or((across * footprint.down.x - down * footprint.across.x) * (handed * 1e6), vec3(0.0));
    let normal = direction_or(in.normal_and_light.xyz, vec3(0.0, 0.0, 1.0));
    out.slope = right * bump.x + up * bump.y;
    out.outward = select(normal, -normal, dot(normal, cross(down, across)) < 0.0) * bump.z;
    return out;
}

fn normal_of(in: Surface, shading: Shading) -> vec3f {
    let level = has(in.flags, IS_FLAT) && !has(in.flags, NORMAL_MAP);
    return direction_or(shading.outward + select(shading.slope, vec3(0.0), level), vec3(0.0, 0.0, 1.0));
}

fn lit_color(in: Surface) -> vec4f {
    let shading = shade(in);
    if DETAIL >= DETAIL_FULL && job.show == SHOW_NORMALS {
        return vec4(normal_of(in, shading) * 0.5 + 0.5, 1.0) * shading.color.a;
    }
    if DETAIL >= DETAIL_FULL && job.show == SHOW_MOTION {
        return vec4(in.color.xy, 0.0, 1.0) * shading.color.a;
    }
    if DETAIL < DETAIL_SHADED || !has(in.flags, LIT) {
        return shading.color;
    }
    let normal = normal_of(in, shading);
    let translucency = in.settings.y;
    let wrapped = saturate((dot(normal, job.to_sun) + translucency) / (1.0 + translucency));
    // Seen against the sun, thin edges catch the most light.
    let against = saturate(-dot(toward_eye(in.position_and_erosion.xyz), job.to_sun));
    let through = translucency * against * against * (1.0 - 0.7 * shading.color.a);
    let sky = 1.0 + 0.35 * dot(normal, job.world_to_view[1].xyz);
    let light = job.ambient * sky + job.sun * (wrapped + through);
    return vec4(shading.color.rgb * mix(vec3(1.0), light, in.normal_and_light.w), shading.color.a);
}

@fragment
fn shade_blended(in: Surface) -> @location(0) vec4f {
    return nearest_half(lit_color(in));
}

@fragment
fn shade_solid(in: Surface) -> @location(0) vec4f {
    let color = lit_color(in);
    if nearest_half(color).a < max(in.settings.w, 1e-4) {
        discard;
    }
    return nearest_half(vec4(color.rgb / color.a, 1.0));
}

// Each layer adds a little, so that a pile turns red at 16 layers, yellow at 64 and white at 256.
const ONE_LAYER = vec3(1.0 / 16.0, 1.0 / 64.0, 1.0 / 256.0);
const WIRE = vec3(0.25, 0.7, 0.9);

@fragment
fn shade_geometry(in: Surface) -> @location(0) vec4f {
    let pixels = in.color / max(fwidth(in.color), vec4(1e-9));
    let wire = saturate(1.25 - min(min(pixels.x, pixels.y), min(pixels.z, pixels.w)));
    return select(vec4(WIRE, 1.0) * wire, vec4(ONE_LAYER, 0.0), job.show == SHOW_OVERDRAW);
}

// Adds up how far the picture is pushed, as a share of the view.
@fragment
fn shade_distortion(in: Surface) -> @location(0) vec4f {
    let shading = shade(in);
    let push = shading.slope + select(vec3(0.0), shading.outward, has(in.flags, IS_MESH));
    let position = in.position_and_erosion.xyz;
    let to_eye = toward_eye(position);
    let metres = (push - to_eye * dot(push, to_eye)).xy * (in.settings.w * shading.color.a);
    return vec4(metres * vec2(job.projection[0].x, -job.projection[1].y) * (0.5 / clip_w(position)), 0.0, 0.0);
}
