//! What a host draws into, and from where.

use glam::{Mat4, Vec3};

/// A camera and the targets that particles are drawn into.
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    /// Linear colour with premultiplied alpha, best in `Rgba16Float`, not multisampled. It is
    /// drawn over, never cleared. Distortion shows only if the texture allows `COPY_SRC`.
    pub color: &'a wgpu::TextureView,
    /// The scene's depth, the same size as `color`. It hides particles, and opaque ones write to it.
    /// Soft edges show only if the texture allows `TEXTURE_BINDING`.
    pub depth: &'a wgpu::TextureView,
    /// From the world to the camera's space, which looks along -Z with +Y up.
    pub view: Mat4,
    /// From the camera's space to clip space: perspective or orthographic, with depth from 0 to 1
    /// in either direction.
    pub projection: Mat4,
    /// What lit particles are lit by.
    pub lighting: Lighting,
}

/// A sun and an ambient light, in linear RGB.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lighting {
    /// The direction toward the sun, of any length.
    pub to_sun: Vec3,
    /// What a white surface gives back when it faces the sun.
    pub sun: Vec3,
    /// What a white surface gives back in shadow.
    pub ambient: Vec3,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(-0.5, 0.75, 0.45),
            sun: Vec3::new(1.0, 0.92, 0.8),
            ambient: Vec3::new(0.16, 0.19, 0.26),
        }
    }
}
