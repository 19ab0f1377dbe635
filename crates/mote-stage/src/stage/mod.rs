//! What surrounds the particles: background, grid and scenery before them, bloom and tone mapping after.

mod capture;
mod frame;
mod geometry;
mod planes;
mod scenery;
mod scenery_renderer;
mod settings;

pub use frame::Frame;
use mote_runtime::{
    View,
    gpu_util::{self, Raster},
};
pub use scenery::Scenery;
pub use settings::{Background, StageSettings};
use wgpu::{Color, LoadOp};

use self::{frame::StageLayouts, scenery_renderer::SceneryRenderer, settings::StageUniforms};
use crate::{Camera, Gpu};

const COMMON: &str = include_str!("../../../../shaders/stage/common.wgsl");
const BACKDROP: &str = include_str!("../../../../shaders/stage/backdrop.wgsl");
const SCENERY: &str = include_str!("../../../../shaders/stage/scenery.wgsl");
const POST: &str = include_str!("../../../../shaders/stage/post.wgsl");

/// The stage's pipelines and scenery. One serves any number of [`Frame`]s.
///
/// To render a frame, call [`Stage::begin`], draw the particles into the view that it returns, then call [`Stage::finish`].
#[derive(Debug)]
pub struct Stage {
    backdrop: wgpu::RenderPipeline,
    scenery: SceneryRenderer,
    bloom_downsample: wgpu::RenderPipeline,
    bloom_upsample: wgpu::RenderPipeline,
    display: wgpu::RenderPipeline,
    linear_light: wgpu::RenderPipeline,
    toned_light: wgpu::RenderPipeline,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let StageLayouts { uniforms, source } = &StageLayouts::new(device);
        let scenery = &gpu_util::module(device, "stage scenery", &[COMMON, BACKDROP, SCENERY]);
        let post = &gpu_util::module(device, "stage post", &[COMMON, POST]);
        let fullscreen =
            |label, module, groups: &[&wgpu::BindGroupLayout], format, blend, depth| {
                let entries = ["fullscreen", label];
                Raster { label, module, entries, groups, constants: &[], format, blend, depth }
                    .build(device)
            };
        let color = Frame::COLOR_FORMAT;
        let bloom = |label, blend| fullscreen(label, post, &[uniforms, source], color, blend, None);
        let composite = |label, format| {
            fullscreen(label, post, &[uniforms, source, source], format, None, None)
        };
        let no_test =
            gpu_util::depth_test(Frame::DEPTH_FORMAT, wgpu::CompareFunction::Always, false);
        Self {
            backdrop: fullscreen("backdrop", scenery, &[uniforms], color, None, Some(no_test)),
            scenery: SceneryRenderer::new(device, scenery, uniforms),
            bloom_downsample: bloom("bloom_downsample", None),
            bloom_upsample: bloom("bloom_upsample", Some(wgpu::BlendState::ALPHA_BLENDING)),
            display: composite("display", Frame::OUTPUT_FORMAT),
            linear_light: composite("linear_light", color),
            toned_light: composite("toned_light", color),
        }
    }

    /// Replaces the level and colliders that are drawn. Their triangles show from both sides.
    pub fn set_scenery(&mut self, gpu: &Gpu, scenery: &Scenery) {
        self.scenery.upload(&gpu.device, scenery);
    }

    /// Clears the frame and draws what stands behind and among the particles.
    pub fn begin<'a>(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &'a Frame,
        camera: &Camera,
        settings: &StageSettings,
    ) -> View<'a> {
        let size = glam::UVec2::from(frame.size()).as_vec2();
        let uniforms =
            StageUniforms::new(camera, size, self.scenery.shading, &settings.effective());
        gpu.queue.write_buffer(&frame.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let (clear, has_backdrop) = match settings.background {
            Background::Studio => (Color::BLACK, true),
            Background::Flat(it) => {
                (Color { r: it.x.into(), g: it.y.into(), b: it.z.into(), a: 1.0 }, settings.grid)
            }
            Background::Clear => (Color::TRANSPARENT, false),
        };
        let color = (&frame.color.view, LoadOp::Clear(clear));
        let depth = Some((&frame.depth, Some(LoadOp::Clear(0.0))));
        let mut pass = gpu_util::render_pass(encoder, "stage", color, depth);
        pass.set_bind_group(0, &frame.uniform_group, &[]);
        if has_backdrop {
            pass.set_pipeline(&self.backdrop);
            pass.draw(0..3, 0..1);
        }
        self.scenery.draw(&mut pass, settings);
        let projection = camera.projection(frame.aspect());
        let mut view = View::new(&frame.color.view, &frame.depth, camera.view(), projection);
        (view.lighting, view.options) = (settings.lighting, settings.drawing);
        view
    }

    /// Blooms and tone maps the frame into [`Frame::output`], with the settings given to [`Stage::begin`].
    pub fn finish(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        settings: &StageSettings,
    ) {
        let replace = LoadOp::Clear(Color::TRANSPARENT);
        if settings.effective().bloom > 0.0 {
            for (from, to) in std::iter::once(&frame.color).chain(&frame.bloom).zip(&frame.bloom) {
                fullscreen_pass(
                    encoder,
                    "bloom downsample",
                    &self.bloom_downsample,
                    &[&frame.uniform_group, &from.source],
                    (&to.view, replace),
                );
            }
            for (to, from) in frame.bloom.iter().zip(&frame.bloom[1..]).rev() {
                fullscreen_pass(
                    encoder,
                    "bloom upsample",
                    &self.bloom_upsample,
                    &[&frame.uniform_group, &from.source],
                    (&to.view, LoadOp::Load),
                );
            }
        }
        compose(encoder, &self.display, frame, frame.output());
    }
}

/// Puts a frame's colour and its bloom together.
fn compose(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    frame: &Frame,
    to: &wgpu::TextureView,
) {
    let groups = [&frame.uniform_group, &frame.color.source, &frame.bloom[0].source];
    fullscreen_pass(encoder, "compose", pipeline, &groups, (to, LoadOp::Clear(Color::TRANSPARENT)));
}

/// Runs a fragment shader over a whole target.
fn fullscreen_pass(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    pipeline: &wgpu::RenderPipeline,
    groups: &[&wgpu::BindGroup],
    target: (&wgpu::TextureView, LoadOp<Color>),
) {
    gpu_util::cover(gpu_util::render_pass(encoder, label, target, None), pipeline, groups);
}
