// What sprites, strips and meshes share: a particle's size, colour and angle at the time drawn.

@group(0) @binding(0) var<storage> pool: array<vec4u>;
@group(0) @binding(1) var<storage> pages: array<Page>;
@group(0) @binding(2) var<storage> emitters: array<EmitterInstance>;
@group(0) @binding(3) var<storage> heap: array<vec4u>;

const CURVE_POINTS = 129u;
const FULL_TURN = 6.2831853;

// Random channels, as `keyed_random` takes them.
const CHANNEL_ANGLE = 34u;
const CHANNEL_SPIN = 35u;
const CHANNEL_FRAME = 36u;
const CHANNEL_TWIST = 37u;
// These take two channels each.
const CHANNEL_NOISE = 38u;
const CHANNEL_POSE = 40u;
const CHANNEL_TUMBLE = 42u;

// One material on one emitter of one instance.
struct Drawable {
    first_cluster: u32,
    material: u32,
    layer_rank: u32,
    emitter: u32,
    // For a ribbon, where its points are. For anything else, see `locate_item`.
    offset: u32,
    // The emitter's, in the world.
    rotation: vec4f,
    scale: f32,
}

// A particle at the time drawn, in world space.
struct DrawnParticle {
    slot: Slot,
    alive: bool,
    position: vec3f,
    velocity: vec3f,
    // The unit vector that stretched sprites and meshes point along, or zero.
    heading: vec3f,
    // In seconds.
    age: f32,
    lifetime: f32,
    key: u32,
}

// The radius of a primitive whose vertices a material moves. It is never culled.
const UNBOUNDED_RADIUS = 1e12;

// A quad, with its bounding sphere and sort depth in view space.
struct Primitive {
    quad: Quad,
    visible: bool,
    center: vec3f,
    radius: f32,
    sort_z: f32,
}

fn load_drawable(index: u32) -> Drawable {
    let words = work[drawable_entry(index)];
    let pose = emitters[words.z].pose;
    return Drawable(words.x, words.y & MATERIAL_MASK, words.y >> MATERIAL_BITS, words.z, words.w, pose.rotation, pose.scale);
}

// The particle in an emitter's `index`th slot.
fn load_particle(drawable: Drawable, index: u32) -> DrawnParticle {
    let page = pages[emitters[drawable.emitter].first_page + index / PAGE_SLOTS];
    let slot = slot_in(page, index % PAGE_SLOTS);
    let state = sample_particle(slot);
    let alive = state.alive && index % PAGE_SLOTS < page.filled;
    return DrawnParticle(slot, alive, state.position, state.velocity, state.heading, state.age, state.lifetime, particle_key(slot));
}

fn sample_curve(curve: CurveRef, fraction: f32) -> vec4f {
    if curve.first == FLAT_CURVE {
        return vec4(curve.scale);
    }
    let position = saturate(fraction) * f32(CURVE_POINTS - 1u);
    let index = min(u32(position), CURVE_POINTS - 2u);
    let before = textureLoad(curves, data_texel(curve.first + index), 0);
    let after = textureLoad(curves, data_texel(curve.first + index + 1u), 0);
    return mix(before, after, position - f32(index)) * curve.scale;
}

fn mix_curves(curve: CurveRef, other: CurveRef, fraction: f32, weight: f32) -> vec4f {
    let value = sample_curve(curve, fraction);
    if other.first == curve.first && other.scale == curve.scale {
        return value;
    }
    return mix(value, sample_curve(other, fraction), weight);
}

// From 0 at birth to 1 at death.
fn normalized_age(particle: DrawnParticle) -> f32 {
    if HAS_EXTRAS && holds_particles(particle.slot.emitter) {
        return life_fraction_of(particle.slot, particle.age * STEPS_PER_SECOND, particle.lifetime);
    }
    return saturate(particle.age / max(particle.lifetime, 1e-20));
}

// Negative for a mirrored particle.
fn particle_size(drawable: Drawable, particle: DrawnParticle) -> f32 {
    let material = &materials[drawable.material];
    let weight = keyed_random(particle.key, CHANNEL_SIZE_CURVE);
    let factor = mix_curves(material.size_curve, material.other_size_curve, normalized_age(particle), weight);
    return base_size(particle.slot, particle.key) * drawable.scale * factor.x;
}

// With straight alpha.
fn particle_color(drawable: Drawable, particle: DrawnParticle) -> vec4f {
    let material = &materials[drawable.material];
    let weight = keyed_random(particle.key, CHANNEL_COLOR_CURVE);
    return base_color(particle.slot, particle.key) * mix_curves(material.color_curve, material.other_color_curve, normalized_age(particle), weight);
}

// The integral of a spin's curve over a held particle's age. While it waits, it spins on at the rate that it had.
fn held_spin_seconds(integral: CurveRef, particle: DrawnParticle) -> f32 {
    let lifetime = life_record(particle.slot, 0.0, particle.lifetime).first_lifetime;
    let life = normalized_age(particle);
    let spacing = 1.0 / f32(CURVE_POINTS - 1u);
    let before = clamp(extra_settings(particle.slot.emitter).hold_at - 0.5 * spacing, 0.0, 1.0 - spacing);
    let rate = (sample_curve(integral, before + spacing).x - sample_curve(integral, before).x) / spacing;
    return sample_curve(integral, life).x * lifetime + rate * (particle.age - life * lifetime);
}

// In radians.
fn particle_angle(drawable: Drawable, particle: DrawnParticle) -> f32 {
    let material = &materials[drawable.material];
    var seconds = particle.age * material.turn_curve.scale;
    if material.turn_curve.first != FLAT_CURVE {
        seconds = sample_curve(material.turn_curve, normalized_age(particle)).x * particle.lifetime;
        if HAS_EXTRAS && holds_particles(drawable.emitter) {
            seconds = held_spin_seconds(material.turn_curve, particle);
        }
    }
    let initial = mix(material.angle.x, material.angle.y, keyed_random(particle.key, CHANNEL_ANGLE));
    let turns = initial + mix(material.spin.x, material.spin.y, keyed_random(particle.key, CHANNEL_SPIN)) * seconds;
    return (turns - round(turns)) * FULL_TURN;
}

// Converts a colour with straight alpha to the form that one premultiplied blend state can draw, and
// applies `fade` and the near fade at a view-space `position`. A material kernel is given its colour
// apart, so for that this is the fade alone.
fn premultiply(material: u32, color: vec4f, position: vec3f, fade: f32) -> vec4f {
    let blend = materials[material].blend;
    let alpha = saturate(color.a);
    let light = max(color.rgb, vec3(0.0)) * select(alpha, 1.0, blend == BLEND_PREMULTIPLIED);
    let near = materials[material].near_fade;
    let faded = fade * select(1.0, smoothstep(0.5, 1.0, -position.z / max(near, 1e-20)), near > 0.0);
    let premultiplied = vec4(light, select(alpha, 0.0, blend == BLEND_ADDITIVE && params.show == SHOW_COLOR));
    return select(premultiplied, vec4(1.0), has(materials[material].features, FEATURE_KERNEL)) * faded;
}

fn make_edge(middle: vec3f, half_width: vec3f, color: vec4f) -> Edge {
    let halves = nearest_half(color);
    return Edge(middle, pack2x16float(halves.rg), half_width, pack2x16float(halves.ba));
}

// `pixels` is the quad's width and height on screen.
fn pack_material_and_sharpness(material: u32, pixels: vec2f) -> u32 {
    let sharpness = vec2u(saturate(pixels - 1.0) * 63.0 + 0.5);
    return material | ((sharpness.x | (sharpness.y << 6u)) << MATERIAL_BITS);
}

// A basis whose Y is `up`. For +Y it is the identity, and for any other its X is horizontal.
fn basis_from_up(up: vec3f) -> mat3x3f {
    let right = direction_or(vec3(up.z, 0.0, -up.x), vec3(1.0, 0.0, 0.0));
    return mat3x3(right, up, cross(right, up));
}
