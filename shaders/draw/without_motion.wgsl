// Replaces motion.wgsl in every view but that of motion vectors.

fn write_velocities(drawable: Drawable, particle: DrawnParticle, part: u32, quad: Quad, first_extra: u32) {}
