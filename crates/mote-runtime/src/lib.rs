//! GPU particle effects on a host's wgpu device.

#[doc(hidden)]
pub mod sort;
#[doc(hidden)]
pub mod wiring;
