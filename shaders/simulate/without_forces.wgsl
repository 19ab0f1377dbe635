// Stands in for the varying forces, children, neighbours and followed paths in the plain variant, which has none.

fn accelerate(state: ptr<function, ForceState>) {}
fn constrain(state: ptr<function, ForceState>) {}
fn cull(state: ptr<function, ForceState>) {}

fn child_origin(source: Births, child: u32, nth: u32) -> Newborn { return Newborn(); }

var<private> neighbor_centre: vec3f;
fn add_neighbors(state: ptr<function, ForceState>, p: ptr<function, Particle>, listed: u32) -> vec3f { return vec3f(); }
fn host_neighbors_restart() {}
fn host_neighbors_next() -> bool { return false; }
fn host_neighbor_position() -> vec3f { return vec3f(); }
fn host_neighbor_velocity() -> vec3f { return vec3f(); }

fn begin_following(slot: Slot, p: ptr<function, Particle>, is_newborn: bool, steps: f32) {}
fn shift_follower(slot: Slot, shift: vec3f) {}
fn carried_velocity(slot: Slot) -> vec3f { return vec3f(); }
fn follow_path(slot: Slot, p: ptr<function, Particle>, progress: ptr<function, Progress>, lived: f32, speed_scale: f32) -> Carry { return Carry(); }
