// Replaces the strip files in the variants that draw no ribbon or trail, which then compile faster.

const HAS_STRIPS = false;

fn strip_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    return Primitive();
}

fn join_segment(drawable: Drawable, particle: DrawnParticle, part: u32, quad: ptr<function, Quad>, first_extra: u32) {}
