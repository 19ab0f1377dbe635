//! Cameras that draw into a part of their target, as on a split screen.
//!
//! Mote draws into whole textures. So the projection is squeezed into the viewport, and the depth around it is set to
//! the near plane, which hides every particle there. Each camera clears the whole depth buffer, so nothing is lost.

use bevy::{platform::collections::HashMap, prelude::*};
use mote_runtime::{View, gpu_util, wgpu};

/// From the viewport's clip space to that of the whole target.
pub fn to_target(area: URect, target: UVec2) -> Mat4 {
    let (area, target) = (area.as_rect(), target.as_vec2());
    let center = (area.center() / target * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
    Mat4::from_translation(center.extend(0.0))
        * Mat4::from_scale((area.size() / target).extend(1.0))
}

/// The pipelines that write the near plane, by their colour format and sample count.
#[derive(Default)]
pub struct ViewportMasks(HashMap<(wgpu::TextureFormat, u32), wgpu::RenderPipeline>);

impl ViewportMasks {
    pub fn hide_outside(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
        area: URect,
    ) {
        let (color, depth) = (view.color.texture(), view.depth.texture());
        let (width, height) = (color.width(), color.height());
        let URect { min, max } = area.intersect(URect::new(0, 0, width, height));
        let margins = [
            URect::new(0, 0, width, min.y),
            URect::new(0, max.y, width, height),
            URect::new(0, min.y, min.x, max.y),
            URect::new(max.x, min.y, width, max.y),
        ];
        if margins.iter().all(URect::is_empty) {
            return;
        }
        let pipeline = self.0.entry((color.format(), color.sample_count())).or_insert_with(|| {
            let raster = gpu_util::Raster {
                label: "mote_viewport_mask",
                module: &gpu_util::module(
                    device,
                    "mote_viewport_mask",
                    &[include_str!("near_plane.wgsl")],
                ),
                entries: ["vertex", "fragment"],
                groups: &[],
                constants: &[],
                format: color.format(),
                blend: None,
                depth: Some(gpu_util::depth_test(
                    depth.format(),
                    wgpu::CompareFunction::Always,
                    true,
                )),
            };
            raster.build_with(device, wgpu::ColorWrites::empty(), color.sample_count())
        });
        let (color, depth) =
            ((view.color, wgpu::LoadOp::Load), (view.depth, Some(wgpu::LoadOp::Load)));
        let mut pass = gpu_util::render_pass(encoder, "mote_viewport_mask", color, Some(depth));
        pass.set_pipeline(pipeline);
        for margin in margins.iter().filter(|it| !it.is_empty()) {
            pass.set_scissor_rect(margin.min.x, margin.min.y, margin.width(), margin.height());
            pass.draw(0..3, 0..1);
        }
    }
}
