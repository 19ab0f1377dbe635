// What sprites, strips and meshes have in common: a particle's size, colour and material over its life.

const CURVE_POINTS = 129u;
// `table` starts with a curve that is 1 throughout.
const FLAT_CURVE = 0u;
const FULL_TURN = 6.2831853;

const CHANNEL_SIZE_CURVE = 32u;
const CHANNEL_COLOR_CURVE = 33u;
const CHANNEL_ANGLE = 34u;
const CHANNEL_SPIN = 35u;
const CHANNEL_FRAME = 36u;
const CHANNEL_TWIST = 37u;
// These take two channels each.
const CHANNEL_NOISE = 38u;
const CHANNEL_POSE = 40u;
const CHANNEL_TUMBLE = 42u;

// One look on one run.
struct Drawable {
    first_tile: u32,
    look: u32,
    layer_rank: u32,
    run: u32,
    slots: u32,
    first_point: u32,
    rotation: vec4f,
}

// A slot's particle in the world, at the time drawn.
struct Shown {
    slot: Slot,
    shows: bool,
    position: vec3f,
    velocity: vec3f,
    age: f32,
    lifetime: f32,
    key: u32,
}

// A quad, with what culling and sorting need to know of it.
struct Piece {
    quad: Quad,
    shows: bool,
    center: vec3f,
    radius: f32,
    // The z by which it sorts.
    z: f32,
}

fn load_drawable(index: u32) -> Drawable {
    let words = work[drawable_start(index)];
    let run = &runs[words.z];
    return Drawable(words.x, words.y & LOOK_MASK, words.y >> LOOK_BITS, words.z, run.page_count * PAGE_SLOTS, words.w, run.pose.rotation);
}

// The particle in the run's `index`th slot.
fn in_slot(drawable: Drawable, index: u32) -> Shown {
    let page = pages[runs[drawable.run].first_page + index / PAGE_SLOTS];
    let slot = slot_in(page, index % PAGE_SLOTS);
    let seen = sight(slot);
    let shows = seen.alive && index % PAGE_SLOTS < page.filled;
    return Shown(slot, shows, seen.position, seen.velocity, seen.age, seen.lifetime, particle_key(slot));
}

fn curve_at(curve: u32, at: f32) -> vec4f {
    if curve == FLAT_CURVE {
        return vec4(1.0);
    }
    let place = saturate(at) * f32(CURVE_POINTS - 1u);
    let index = min(u32(place), CURVE_POINTS - 2u);
    return mix(table_at(curve + index), table_at(curve + index + 1u), place - f32(index));
}

fn between_curves(curve: u32, other: u32, at: f32, share: f32) -> vec4f {
    let value = curve_at(curve, at);
    if other == curve {
        return value;
    }
    return mix(value, curve_at(other, at), share);
}

fn life_share(particle: Shown) -> f32 {
    return saturate(particle.age / max(particle.lifetime, 1e-20));
}

fn size_now(look: u32, particle: Shown) -> f32 {
    let share = keyed_random(particle.key, CHANNEL_SIZE_CURVE);
    let scale = between_curves(looks[look].size_curve, looks[look].other_size_curve, life_share(particle), share);
    return max(base_size(particle.slot, particle.key) * runs[particle.slot.run].pose.scale * scale.x, 0.0);
}

fn color_now(look: u32, particle: Shown) -> vec4f {
    let share = keyed_random(particle.key, CHANNEL_COLOR_CURVE);
    return base_color(particle.slot, particle.key) * between_curves(looks[look].color_curve, looks[look].other_color_curve, life_share(particle), share);
}

// In radians. The turn curve is the integral of the spin's.
fn angle_now(look: u32, particle: Shown) -> f32 {
    let angle = looks[look].angle;
    let spin = looks[look].spin;
    var seconds = particle.age;
    if looks[look].turn_curve != FLAT_CURVE {
        seconds = curve_at(looks[look].turn_curve, life_share(particle)).x * particle.lifetime;
    }
    let turns = mix(angle.x, angle.y, keyed_random(particle.key, CHANNEL_ANGLE)) + mix(spin.x, spin.y, keyed_random(particle.key, CHANNEL_SPIN)) * seconds;
    return (turns - round(turns)) * FULL_TURN;
}

fn frame_now(look: u32, age: f32, lifetime: f32, key: u32) -> f32 {
    let flags = looks[look].flags;
    let frames = looks[look].frames;
    let by_life = min(age * f32(frames) / max(lifetime, 1e-20), f32(frames - 1u));
    // Rounding must not leave a particle just short of a frame that starts at this very moment.
    let played = select(by_life, age * looks[look].fps, has(flags, BY_FPS)) * (1.0 + 1e-6);
    let start = select(0u, u32(keyed_random(key, CHANNEL_FRAME) * f32(frames)), has(flags, RANDOM_START));
    return f32((u32(played) + start) % frames) + select(0.0, min(fract(played), 0.996), has(flags, BLEND_FRAMES));
}

// A quad with its material filled in. `lives` is the share of life at each edge, and `pixels` its size on screen.
fn dressed(look: u32, age: f32, lifetime: f32, key: u32, lives: vec2f, pixels: vec2f) -> Quad {
    var quad: Quad;
    let sharpness = vec2u(saturate(pixels - 1.0) * 63.0 + 0.5);
    quad.look_and_sharpness = look | ((sharpness.x | (sharpness.y << 6u)) << LOOK_BITS);
    quad.frame = frame_now(look, age, lifetime, key);
    // Texture coordinates run down, and move against the picture.
    let sense = vec2(-age, age);
    quad.scroll = pack2x16unorm(fract(looks[look].scroll * sense));
    if has(looks[look].flags, ERODES | LIT) {
        let erosion = looks[look].erosion_curve;
        let light = looks[look].light_curve;
        let start = vec2(keyed_random(key, CHANNEL_NOISE), keyed_random(key, CHANNEL_NOISE + 1u));
        quad.noise_scroll = pack2x16unorm(fract(start + looks[look].noise_scroll * sense));
        quad.erosion = pack2x16unorm(vec2(curve_at(erosion, lives.x).x, curve_at(erosion, lives.y).x));
        quad.light = pack2x16unorm(vec2(curve_at(light, lives.x).x, curve_at(light, lives.y).x));
    }
    return quad;
}

// The light that a colour adds and the share that it covers, at `position`, scaled by `fade`.
fn premultiplied(look: u32, color: vec4f, position: vec3f, fade: f32) -> vec4f {
    let flags = looks[look].flags;
    let alpha = saturate(color.a);
    let light = max(color.rgb, vec3(0.0)) * select(alpha, 1.0, has(flags, PREMULTIPLIED));
    let near = looks[look].near_fade;
    let kept = fade * select(1.0, smoothstep(0.5, 1.0, -position.z / max(near, 1e-20)), near > 0.0);
    return vec4(light, select(alpha, 0.0, has(flags, ADDITIVE) && job.show == SHOW_COLOR)) * kept;
}

fn edge(middle: vec3f, half_width: vec3f, color: vec4f) -> Edge {
    let halves = nearest_half(color);
    return Edge(middle, pack2x16float(halves.rg), half_width, pack2x16float(halves.ba));
}

fn point_in_view(world: vec3f) -> vec3f {
    return (job.world_to_view * vec4(world, 1.0)).xyz;
}

fn direction_in_view(world: vec3f) -> vec3f {
    return (job.world_to_view * vec4(world, 0.0)).xyz;
}

// A pixel's height in metres at a point.
fn pixel_at(position: vec3f) -> f32 {
    return job.pixel * max(clip_w(position), 1e-6);
}

// Axes whose Y is `up`. For +Y they are the identity, and for any other their X is level.
fn axes_about(up: vec3f) -> mat3x3f {
    let right = direction_or(vec3(up.z, 0.0, -up.x), vec3(1.0, 0.0, 0.0));
    return mat3x3(right, up, cross(right, up));
}
