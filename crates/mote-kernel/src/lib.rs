//! Internal to Mote: kernel source to checked WGSL, its uniforms and its diagnostics.
