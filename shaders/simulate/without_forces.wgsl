// Stands in for the varying forces, children and neighbours in the plain tier, which has none.

fn add_forces(push: ptr<function, Push>, slot: Slot, position: vec3f, life: f32) {}
fn steer(flight: ptr<function, Flight>, slot: Slot, position: vec3f, life: f32, dt: f32, pace: f32) {}
fn apply_kill_volumes(slot: Slot, p: ptr<function, Particle>, start: vec3f, age: f32, steps: f32) {}

fn child_origin(source: Births, nth: u32) -> Newborn { return Newborn(); }

var<private> neighbor_centre: vec3f;
fn add_neighbors(push: ptr<function, Push>, p: ptr<function, Particle>, run: u32, listed: u32) {}
fn host_neighbors_restart() {}
fn host_neighbors_next() -> bool { return false; }
fn host_neighbor_position() -> vec3f { return vec3f(); }
fn host_neighbor_velocity() -> vec3f { return vec3f(); }
