//! The glTF materials of a model, which the stage shows on a level. Particles use their look instead.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, LazyLock},
};

use glam::{Vec3, Vec4};

use super::Image;

/// Consecutive triangles of a model that share a material.
#[derive(Clone, Debug)]
pub struct ModelPart {
    pub triangles: Range<u32>,
    pub material: Option<Arc<SurfaceMaterial>>,
}

/// A metallic-roughness material. Each texture multiplies its factors.
#[derive(Clone, Debug)]
pub struct SurfaceMaterial {
    pub base_color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    /// Pixels with less alpha are left out.
    pub alpha_cutoff: f32,
    pub unlit: bool,
    /// Base colour, emissive, metallic-roughness and normal. The first two are sRGB.
    pub textures: [Option<LazyImage>; 4],
    /// How all four are sampled.
    pub wrap: [wgpu::AddressMode; 2],
    pub magnify: wgpu::FilterMode,
}

type Decoder = Box<dyn FnOnce() -> Option<Image> + Send>;

/// An image that is decoded on first use, since most uses of a model need none. Clones share it.
#[derive(Clone)]
pub struct LazyImage(Arc<LazyLock<Option<Image>, Decoder>>);

impl LazyImage {
    pub fn new(decode: impl FnOnce() -> Option<Image> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(decode))))
    }

    /// `None` if it cannot be decoded.
    pub fn get(&self) -> Option<&Image> {
        LazyLock::force(&self.0).as_ref()
    }
}

impl fmt::Debug for LazyImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LazyImage")
    }
}
