// Stand-ins for what the engine gives the linked kernels, so that they can be checked with no GPU.

// One row of the stack's packed uniforms.
fn host_uniform(index: u32) -> vec4u { return vec4u(); }

// One row of the particle's own attributes: zero for a newborn.
fn host_attribute(index: u32) -> vec4u { return vec4u(); }
fn host_set_attribute(index: u32, value: vec4u) {}

// A hash of the seeds and the particle's id: the same all its life.
fn host_particle_key() -> u32 { return 0u; }
fn host_step() -> u32 { return 0u; }

// From emitter space to simulation space.
fn host_emitter_transform() -> mat4x3f { return mat4x3f(); }

fn host_neighbors_restart() {}
fn host_neighbors_next() -> bool { return false; }
fn host_neighbor_position() -> vec3f { return vec3f(); }
fn host_neighbor_velocity() -> vec3f { return vec3f(); }

// `atomicMax` and `atomicAdd` on the emitter's debug words, which are zero at the start of each step.
fn host_debug_max(index: u32, value: u32) {}
fn host_debug_add(index: u32, value: u32) {}

// The fraction of the particle's life, which stands still while it is held.
fn host_life_fraction(age: f32, lifetime: f32) -> f32 { return 0.0; }

// The particle's stored angles and flipbook frame, and its scale. Only a stack that names them has them.
fn host_rotation_and_frame() -> vec4f { return vec4f(); }
fn host_set_rotation_and_frame(value: vec4f) {}
fn host_scale() -> vec3f { return vec3f(); }
fn host_set_scale(value: vec3f) {}

// The trigger that gave the birth, during `spawn`. Its position and normal are in simulation space.
fn host_is_triggered() -> bool { return false; }
fn host_trigger_position() -> vec3f { return vec3f(); }
fn host_trigger_normal() -> vec3f { return vec3f(); }
fn host_trigger_color() -> vec4f { return vec4f(); }

// The emitter's path, in its own space.
fn host_path_length() -> f32 { return 0.0; }
fn host_path_position(fraction: f32) -> vec3f { return vec3f(); }
fn host_path_direction(fraction: f32) -> vec3f { return vec3f(); }

// The spot of an actor's skin where the particle was born.
fn host_skin_uv() -> vec2f { return vec2f(); }
fn host_skin_rest_position() -> vec3f { return vec3f(); }
fn host_skin_normal() -> vec3f { return vec3f(); }

// The rest is for material kernels. A texture is named by the first of its two rows.
fn host_texture_size(row: u32) -> vec2u { return vec2u(); }
fn host_sample(row: u32, mode: u32, uv: vec2f, ddx: vec2f, ddy: vec2f) -> vec4f { return vec4f(); }
fn host_sample_level(row: u32, mode: u32, uv: vec2f, level: f32) -> vec4f { return vec4f(); }
fn host_look_texture(uv: vec2f, ddx: vec2f, ddy: vec2f) -> vec4f { return vec4f(); }
fn host_look_erosion(alpha: f32) -> f32 { return 1.0; }

// Leaves this pixel out. The kernel runs on, so that the pixels around it keep their derivatives.
fn host_discard() {}
