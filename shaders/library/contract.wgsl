// What a hook kernel is given.

/// One particle, in the emitter's simulation space.
struct Particle {
    position: vec3f,
    velocity: vec3f,
    age: f32,
    lifetime: f32,
    size: f32,
    color: vec4f,
    id: u32,
}

/// The step that is being taken.
struct Context {
    dt: f32,
    time: f32,
}
