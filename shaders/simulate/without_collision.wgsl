// Stands in for sweep.wgsl and collide.wgsl in a tier that never calls them.

fn collide(slot: Slot, p: ptr<function, Particle>, stride: Stride) -> u32 { return 0u; }
