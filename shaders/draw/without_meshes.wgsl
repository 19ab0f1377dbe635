// Replaces mesh.wgsl and decal.wgsl in the variants that draw only sprites, which then compile faster.

const HAS_MESHES = false;
const HAS_EXTRAS = false;

fn mesh_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    return Primitive();
}

fn decal_primitive(drawable: Drawable, particle: DrawnParticle) -> Primitive {
    return Primitive();
}
