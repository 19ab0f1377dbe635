//! GPU particle effects on a host's wgpu device.
