// The level and the stand-ins, with glTF's metallic-roughness materials.

struct SurfaceMaterial {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    kind: u32,
}

// The first two have no material of their own, and take the stage's gloss. The first takes its colour too.
const KIND_GROUND = 0u;
const KIND_VERTEX_COLORS = 1u;
const KIND_LIT = 2u;
const KIND_UNLIT = 3u;

// Whether this shader variant samples the material's textures and cuts out by alpha.
override TEXTURED: bool = true;

@group(1) @binding(0) var<uniform> material: SurfaceMaterial;
@group(1) @binding(1) var material_sampler: sampler;
@group(1) @binding(2) var base_color_map: texture_2d<f32>;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var normal_map: texture_2d<f32>;

struct MeshVertex {
    @location(0) position: vec3f,
    // Zero for flat shading.
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct SolidVertex {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(squared), squared > 1e-30);
}

fn place_vertex(vertex: MeshVertex, instance: u32, to_clip: mat4x4f) -> SolidVertex {
    let placement = placements[instance];
    let position = relative_position(placement, vertex.position);
    let basis = axes(placement);
    let cofactors = mat3x3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
    return SolidVertex(to_clip * vec4(position, 1.0), position, unit_or(cofactors * vertex.normal, vec3(0.0)), vertex.uv, vertex.color);
}

@vertex
fn solid_vertex(vertex: MeshVertex, @builtin(instance_index) instance: u32) -> SolidVertex {
    return place_vertex(vertex, instance, stage.relative_to_clip);
}

@vertex
fn near_shadow_vertex(vertex: MeshVertex, @builtin(instance_index) instance: u32) -> SolidVertex {
    return place_vertex(vertex, instance, stage.relative_to_shadow[0]);
}

@vertex
fn far_shadow_vertex(vertex: MeshVertex, @builtin(instance_index) instance: u32) -> SolidVertex {
    return place_vertex(vertex, instance, stage.relative_to_shadow[1]);
}

@fragment
fn shadow_fragment(in: SolidVertex) {
    if material.base_color.a * in.color.a * textureSample(base_color_map, material_sampler, in.uv).a < material.alpha_cutoff {
        discard;
    }
}

// The tangents come from the gradients, so a model needs none.
fn mapped_normal(in: SolidVertex, normal: vec3f) -> vec3f {
    let stored = (textureSample(normal_map, material_sampler, in.uv).xyz * 255.0 - 128.0) / 127.0;
    let ddx = dpdx(in.uv);
    let ddy = dpdy(in.uv);
    let scale = sign(ddx.x * ddy.y - ddx.y * ddy.x) * 1e6;
    let right = unit_or((dpdx(in.position) * ddy.y - dpdy(in.position) * ddx.y) * scale, vec3(0.0));
    let up = unit_or((dpdx(in.position) * ddy.x - dpdy(in.position) * ddx.x) * scale, vec3(0.0));
    return unit_or((right * stored.x + up * stored.y) * material.normal_scale + normal * stored.z, normal);
}

@fragment
fn solid_fragment(in: SolidVertex) -> @location(0) vec4f {
    let from_eye = in.position - stage.eye;
    let to_eye = normalize(-from_eye);
    let face = unit_or(cross(dpdy(in.position) * 1e3, dpdx(in.position) * 1e3), to_eye);
    let smooth_normal = unit_or(in.normal, face);
    var normal = select(smooth_normal, -smooth_normal, dot(smooth_normal, face) < 0.0);
    var color = material.base_color * in.color;
    var emissive = material.emissive;
    var finish = vec2(material.roughness, material.metallic);
    if TEXTURED {
        color *= textureSample(base_color_map, material_sampler, in.uv);
        emissive *= textureSample(emissive_map, material_sampler, in.uv).rgb;
        finish *= textureSample(metallic_roughness_map, material_sampler, in.uv).gb;
        normal = mapped_normal(in, normal);
    }

    // Solids hide the backdrop's grid, so plain floors continue it.
    let lines = grid_coverage(in.position.xz + stage.grid_offset, max(fwidth(in.position.xz), vec2(1e-7))) * stage.grid * step(0.9, face.y);
    if material.kind == KIND_GROUND {
        // A pad would not show against the floor beneath it, so all that is above that floor is lighter.
        let raised = saturate((in.position.y - stage.floor_under_pads) * 4.0);
        color = vec4(stage.ground * ((1.0 + 0.8 * raised) * (1.0 + 0.7 * lines)), 1.0);
    }
    finish = saturate(finish);
    var surface = Solid(in.position, normal, face, to_eye, color.rgb * (1.0 - finish.y), mix(vec3(0.04), color.rgb, finish.y), finish.x);
    if material.kind < KIND_LIT {
        surface.reflectance *= saturate(4.0 * stage.gloss);
        surface.roughness = 1.0 - 0.8 * stage.gloss;
    }
    let light = select(reflected_light(surface) + emissive, color.rgb, material.kind == KIND_UNLIT);
    if TEXTURED && color.a < material.alpha_cutoff {
        discard;
    }
    // The haze sets in steeply, so that it leaves the subject alone.
    let far = dot(from_eye, from_eye) / (stage.haze_distance * stage.haze_distance);
    let haze = f32(stage.backdrop != BACKDROP_FLAT) * far * far / (1.0 + far * far);
    return vec4(min(mix(light, sky(-to_eye), haze), vec3(65504.0)), 1.0);
}
