// Stands in for collision.wgsl where the emitter does not collide.

fn collide_move(slot: Slot, p: ptr<function, Moved>, start: vec3f, old_velocity: vec3f) {}
