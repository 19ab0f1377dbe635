// Stands in for actor_births.wgsl and stick.wgsl in the plain variant, whose emitters use no actor.

var<private> born_half_span: vec3f;
fn birth_on_skin(origin: Newborn, is_child: bool, emitter: u32, key: u32) -> Newborn { return origin; }
fn move_to_node(origin: ptr<function, Newborn>, pose: ptr<function, Pose>, emitter: u32, key: u32) {}

fn reset_skin_point(slot: Slot, is_newborn: bool) {}
fn stays_on_skin(slot: Slot, p: ptr<function, Particle>, life: f32) -> bool { return false; }
fn ride_on_skin(slot: Slot, p: ptr<function, Particle>, steps_back: f32) {}
fn host_skin_uv() -> vec2f { return vec2f(); }
fn host_skin_rest_position() -> vec3f { return vec3f(); }
fn host_skin_normal() -> vec3f { return vec3f(); }
