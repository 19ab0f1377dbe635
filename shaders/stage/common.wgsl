// What every pass of the stage shares.

struct StageUniforms {
    // From positions relative to `origin`.
    relative_to_clip: mat4x4f,
    relative_to_view: mat4x4f,
    relative_to_shadow: array<mat4x4f, 2>,
    // The ray through the middle of the view, and how it changes toward the right and top edges.
    ahead: vec4f,
    right: vec4f,
    up: vec4f,
    // The camera's target, in the world.
    origin: vec3f,
    // The distance at which scenery is half faded into the sky.
    haze_distance: f32,
    // Relative to `origin`.
    eye: vec3f,
    grid: f32,
    to_sun: vec3f,
    bloom: f32,
    sun: vec3f,
    exposure: f32,
    ambient: vec3f,
    tone_map: u32,
    // A flat background's colour, or the sky's at the horizon.
    background: vec3f,
    backdrop: u32,
    zenith: vec3f,
    bloom_spread: f32,
    // What a white surface gives back of the sky when it faces up, and down.
    sky_above: vec3f,
    bloom_threshold: f32,
    sky_below: vec3f,
    // A bit for each section of the particles' light grid that is filled.
    light_sections: u32,
    // The colour and gloss of surfaces that have no material.
    ground: vec3f,
    gloss: f32,
    // The X and Z of `origin`, modulo the grid's widest spacing.
    grid_offset: vec2f,
    // The render target's size, in pixels.
    size: vec2f,
    // The height, relative to `origin`, of an endless floor that has pads above it.
    floor_under_pads: f32,
}

const BACKDROP_FLAT = 0u;
const BACKDROP_STUDIO = 1u;
const BACKDROP_SKY = 2u;

@group(0) @binding(0) var<uniform> stage: StageUniforms;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn fullscreen(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(vec2(index & 1u, index >> 1u)) * 2.0;
    return Screen(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// How much of a pixel the lines at whole values of `place` cover. They fade before they crowd into moiré.
fn grid_coverage(place: vec2f, pixel_size: vec2f) -> f32 {
    let pixels_away = abs(fract(place + 0.5) - 0.5) / pixel_size;
    let lines = saturate(1.0 - pixels_away) * (1.0 - smoothstep(vec2(0.02), vec2(0.3), pixel_size));
    return max(lines.x, lines.y);
}
