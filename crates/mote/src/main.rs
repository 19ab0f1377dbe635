//! An editor for GPU particle effects.
fn main() {}
