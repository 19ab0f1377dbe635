//! What surrounds the particles: background, grid and scenery before them, bloom and tone mapping after.

mod actor_renderer;
#[cfg(not(target_arch = "wasm32"))]
mod capture;
mod frame;
mod geometry;
mod materials;
mod pipelines;
mod planes;
mod scene_passes;
mod scenery;
mod scenery_hits;
mod scenery_renderer;
mod settings;
mod shadows;

pub use frame::Frame;
use mote_runtime::{
    View,
    authoring::{LightGrid, PosedActors},
    gpu_util::{self, Raster},
};
pub use scenery::Scenery;
pub use scenery_hits::SceneryHit;
pub use settings::{Background, StageSettings};
use wgpu::{Color, LoadOp};

use self::{frame::StageLayouts, scene_passes::ScenePasses};
use crate::{Camera, Gpu};

/// The text of a WGSL file under `shaders/`.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders/", $name, ".wgsl"))
    };
}
use shader;

const COMMON: &str = shader!("stage/common");

/// The stage's pipelines and scenery. One serves any number of [`Frame`]s.
///
/// To render a frame, call [`Stage::begin`], draw the particles into the view that it returns, then call [`Stage::finish`].
#[derive(Debug)]
pub struct Stage {
    scene: ScenePasses,
    bloom_prefilter: wgpu::RenderPipeline,
    bloom_downsample: wgpu::RenderPipeline,
    bloom_upsample: wgpu::RenderPipeline,
    display: wgpu::RenderPipeline,
    #[cfg(not(target_arch = "wasm32"))]
    linear_light: wgpu::RenderPipeline,
    #[cfg(not(target_arch = "wasm32"))]
    toned_light: wgpu::RenderPipeline,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let StageLayouts { uniforms, source } = &StageLayouts::new(device);
        let post = &gpu_util::module(
            device,
            "stage post",
            &[COMMON, shader!("stage/tone_map"), shader!("stage/post")],
        );
        let fullscreen = |label, groups: &[&wgpu::BindGroupLayout], format, blend| {
            let (module, entries) = (post, ["fullscreen", label]);
            Raster { label, module, entries, groups, constants: &[], format, blend, depth: None }
                .build(device)
        };
        let color = Frame::COLOR_FORMAT;
        let bloom = |label, blend| fullscreen(label, &[uniforms, source], color, blend);
        let composite =
            |label, format| fullscreen(label, &[uniforms, source, source], format, None);
        Self {
            scene: ScenePasses::new(device, uniforms),
            bloom_prefilter: bloom("bloom_prefilter", None),
            bloom_downsample: bloom("bloom_downsample", None),
            bloom_upsample: bloom("bloom_upsample", Some(wgpu::BlendState::ALPHA_BLENDING)),
            display: composite("display", Frame::OUTPUT_FORMAT),
            #[cfg(not(target_arch = "wasm32"))]
            linear_light: composite("linear_light", color),
            #[cfg(not(target_arch = "wasm32"))]
            toned_light: composite("toned_light", color),
        }
    }

    /// A job for another thread. It builds the pipelines for scenery, so that no frame has to.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn warm_up_job(&self) -> mote_runtime::BuildJob {
        let pipelines = self.scene.pipelines.clone();
        Box::new(move || pipelines.warm_up())
    }

    /// Replaces the level and colliders that are drawn. Their triangles show from both sides.
    pub fn set_scenery(&mut self, gpu: &Gpu, scenery: &Scenery) {
        self.scene.set_scenery(gpu, scenery);
    }

    /// Replaces the actors that are drawn. An engine must have posed them for the same submission, or an earlier one.
    pub fn set_actors(&mut self, gpu: &Gpu, actors: Option<PosedActors>) {
        self.scene.set_actors(gpu, actors);
    }

    /// Clears the frame and draws what stands behind and among the particles, untouched by their light.
    pub fn begin<'a>(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &'a Frame,
        camera: &Camera,
        settings: &StageSettings,
    ) -> View<'a> {
        self.begin_lit(gpu, encoder, frame, camera, settings, |_, _| None)
    }

    /// Like [`Stage::begin`], with the particles' lights and shadows. `gather_lights` is called only if they can show.
    pub fn begin_lit<'a>(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &'a Frame,
        camera: &Camera,
        settings: &StageSettings,
        gather_lights: impl FnOnce(&mut wgpu::CommandEncoder, &View<'_>) -> Option<LightGrid>,
    ) -> View<'a> {
        let projection = camera.projection(frame.aspect());
        let mut view = View::new(&frame.color.view, &frame.depth, camera.view(), projection);
        (view.lighting, view.options) = (settings.particle_lighting(), settings.drawing);
        let lights =
            self.scene.shows_solids(settings).then(|| gather_lights(encoder, &view)).flatten();
        self.scene.record(gpu, encoder, frame, (camera, settings), lights.as_ref());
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
            let first = (&frame.color, &self.bloom_prefilter);
            let rest = frame.bloom.iter().map(|level| (level, &self.bloom_downsample));
            for ((from, pipeline), to) in std::iter::once(first).chain(rest).zip(&frame.bloom) {
                fullscreen_pass(
                    encoder,
                    "bloom downsample",
                    pipeline,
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
