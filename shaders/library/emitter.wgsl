// Between the emitter's own space and the space that particles are simulated in.

/// Where the emitter is.
fn emitter_position() -> vec3f {
    return host_emitter_transform()[3];
}

/// A point given in the emitter's own space, in simulation space.
fn from_emitter(point: vec3f) -> vec3f {
    return host_emitter_transform() * vec4f(point, 1.0);
}

/// A direction or velocity given in the emitter's own space, in simulation space.
fn from_emitter_vector(vector: vec3f) -> vec3f {
    return host_emitter_transform() * vec4f(vector, 0.0);
}

/// A point given in simulation space, in the emitter's own space.
fn to_emitter(point: vec3f) -> vec3f {
    return to_emitter_vector(point - emitter_position());
}

/// A direction or velocity given in simulation space, in the emitter's own space.
fn to_emitter_vector(vector: vec3f) -> vec3f {
    let axes = host_emitter_transform();
    let rows = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let volume = dot(axes[0], rows[0]);
    return select(vector * rows / volume, vec3f(0.0), volume == 0.0);
}
