// Stands in for sweep.wgsl and collide.wgsl in a variant that never calls them.

fn collide(slot: Slot, p: ptr<function, Particle>, progress: ptr<function, Progress>, free: FreeMove) {}
