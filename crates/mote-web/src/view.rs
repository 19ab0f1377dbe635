//! A camera, its lights, and the page's textures that it draws into.

use glam::{Mat4, Vec3};
use mote_runtime::{Lighting, PointLight};
use wasm_bindgen::prelude::*;

use crate::device::{Device, PageTexture};

/// A [`mote_runtime::View`] that owns its parts.
#[wasm_bindgen]
pub struct View {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolve_target: Option<wgpu::TextureView>,
    world_to_camera: Mat4,
    projection: Mat4,
    lighting: Lighting,
    lights: Vec<PointLight>,
}

impl View {
    pub(crate) fn borrowed(&self) -> mote_runtime::View<'_> {
        let mut view = mote_runtime::View::new(
            &self.color,
            &self.depth,
            self.world_to_camera,
            self.projection,
        );
        (view.lighting, view.lights) = (self.lighting, &self.lights);
        view.resolve_target = self.resolve_target.as_ref();
        view
    }
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(constructor)]
    pub fn new(
        device: &Device,
        color: PageTexture,
        depth: PageTexture,
        resolve_target: Option<PageTexture>,
        world_to_camera: &[f32],
        projection: &[f32],
    ) -> Result<View, JsError> {
        let first_level =
            wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() };
        let wrap = |texture: PageTexture| {
            texture.wrap(&device.gpu.device).map(|it| it.create_view(&first_level))
        };
        Ok(Self {
            color: wrap(color)?,
            depth: wrap(depth)?,
            resolve_target: resolve_target.map(wrap).transpose()?,
            world_to_camera: Mat4::from_cols_slice(world_to_camera),
            projection: Mat4::from_cols_slice(projection),
            lighting: Lighting::default(),
            lights: Vec::new(),
        })
    }

    /// The direction to the sun, its colour and the ambient colour.
    pub fn set_lighting(&mut self, numbers: &[f32]) {
        let [to_sun, sun, ambient] = [0, 3, 6].map(|first| Vec3::from_slice(&numbers[first..]));
        self.lighting = Lighting::new(to_sun, sun, ambient);
    }

    /// For each light: its position, range, colour and radius.
    pub fn set_lights(&mut self, numbers: &[f32]) {
        let light = |&[x, y, z, range, r, g, b, radius]: &[f32; 8]| {
            let mut light = PointLight::new(Vec3::new(x, y, z), Vec3::new(r, g, b), range);
            light.radius = radius;
            light
        };
        self.lights = numbers.as_chunks().0.iter().map(light).collect();
    }
}
