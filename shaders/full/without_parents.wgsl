// Stands in for simulate/child.wgsl where the emitter has no parent.

fn child_origin(source: Births, child: u32, nth: u32) -> Newborn { return Newborn(); }
