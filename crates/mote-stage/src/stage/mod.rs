//! What surrounds the particles: background, grid and level before them, bloom and tone mapping after.

mod capture;
mod frame;
mod level;
mod settings;

pub use frame::Frame;
use glam::Vec3;
pub use level::level_triangles;
use mote_runtime::{
    View,
    wiring::{self, Raster, Slot},
};
pub use settings::{Background, StageSettings};
use wgpu::{Color, LoadOp};

use self::{frame::Layouts, settings::Shot};
use crate::{Camera, Gpu};

const COMMON: &str = include_str!("../../../../shaders/stage/common.wgsl");
const BACKDROP: &str = include_str!("../../../../shaders/stage/backdrop.wgsl");
const LEVEL: &str = include_str!("../../../../shaders/stage/level.wgsl");
const POST: &str = include_str!("../../../../shaders/stage/post.wgsl");

/// Keeps each part of a level well inside the smallest limit on a storage binding.
const TRIANGLES_PER_PART: usize = 1 << 20;

/// The stage's pipelines and level. One serves any number of [`Frame`]s.
///
/// A picture is [`Stage::begin`], the particles drawn into the view that it returns, then [`Stage::finish`].
#[derive(Debug)]
pub struct Stage {
    backdrop: wgpu::RenderPipeline,
    level: wgpu::RenderPipeline,
    shrink: wgpu::RenderPipeline,
    grow: wgpu::RenderPipeline,
    display: wgpu::RenderPipeline,
    linear_light: wgpu::RenderPipeline,
    toned_light: wgpu::RenderPipeline,
    level_layout: wgpu::BindGroupLayout,
    /// Each part's triangles and its count of vertices.
    level_parts: Vec<(wgpu::BindGroup, u32)>,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let Layouts { shot, source } = &Layouts::new(device);
        let level_layout =
            wiring::layout(device, "level", wgpu::ShaderStages::VERTEX, &[Slot::Read]);
        let scenery = &wiring::module(device, "stage scenery", &[COMMON, BACKDROP, LEVEL]);
        let scenery_pipeline = |label, entries, groups, compare, write| {
            let depth = Some(wiring::depth_test(Frame::DEPTH_FORMAT, compare, write));
            let format = Frame::COLOR_FORMAT;
            Raster {
                label,
                module: scenery,
                entries,
                groups,
                constants: &[],
                format,
                blend: None,
                depth,
            }
            .build(device)
        };
        let post = &wiring::module(device, "stage post", &[COMMON, POST]);
        let post_pipeline = |label, groups: &[&wgpu::BindGroupLayout], format, blend| {
            let entries = ["cover", label];
            Raster {
                label,
                module: post,
                entries,
                groups,
                constants: &[],
                format,
                blend,
                depth: None,
            }
            .build(device)
        };
        let (backdrop_groups, level_groups) = ([shot], [shot, &level_layout]);
        Self {
            backdrop: scenery_pipeline(
                "backdrop",
                ["cover", "backdrop"],
                &backdrop_groups,
                wgpu::CompareFunction::Always,
                false,
            ),
            level: scenery_pipeline(
                "level",
                ["place_level", "shade_level"],
                &level_groups,
                wgpu::CompareFunction::Greater,
                true,
            ),
            shrink: post_pipeline("shrink", &[shot, source], Frame::COLOR_FORMAT, None),
            grow: post_pipeline(
                "grow",
                &[shot, source],
                Frame::COLOR_FORMAT,
                Some(wgpu::BlendState::ALPHA_BLENDING),
            ),
            display: post_pipeline("display", &[shot, source, source], Frame::OUTPUT_FORMAT, None),
            linear_light: post_pipeline(
                "linear_light",
                &[shot, source, source],
                Frame::COLOR_FORMAT,
                None,
            ),
            toned_light: post_pipeline(
                "toned_light",
                &[shot, source, source],
                Frame::COLOR_FORMAT,
                None,
            ),
            level_layout,
            level_parts: Vec::new(),
        }
    }

    /// Replaces the level with world-space triangles, which show from both sides.
    pub fn set_level(&mut self, gpu: &Gpu, triangles: &[[Vec3; 3]]) {
        let upload = |part: &[[Vec3; 3]]| {
            let buffer = wiring::filled_buffer(
                &gpu.device,
                "level",
                bytemuck::cast_slice(part),
                wgpu::BufferUsages::STORAGE,
            );
            let group = wiring::group(
                &gpu.device,
                "level",
                &self.level_layout,
                [buffer.as_entire_binding()],
            );
            (group, part.len() as u32 * 3)
        };
        self.level_parts = triangles.chunks(TRIANGLES_PER_PART).map(upload).collect();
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
        let shot = Shot::new(camera, frame.aspect(), &settings.effective());
        gpu.queue.write_buffer(&frame.shot, 0, bytemuck::bytes_of(&shot));
        let (clear, traced) = match settings.background {
            Background::Studio => (Color::BLACK, true),
            Background::Flat(it) => {
                (Color { r: it.x.into(), g: it.y.into(), b: it.z.into(), a: 1.0 }, settings.grid)
            }
            Background::Clear => (Color::TRANSPARENT, false),
        };
        let color = (&frame.color.view, LoadOp::Clear(clear));
        let depth = Some((&frame.depth, Some(LoadOp::Clear(0.0))));
        let mut pass = wiring::render_pass(encoder, "stage", color, depth);
        pass.set_bind_group(0, &frame.shot_group, &[]);
        if traced {
            pass.set_pipeline(&self.backdrop);
            pass.draw(0..3, 0..1);
        }
        for (triangles, vertices) in self.level_parts.iter().filter(|_| settings.level) {
            pass.set_pipeline(&self.level);
            pass.set_bind_group(1, triangles, &[]);
            pass.draw(0..*vertices, 0..1);
        }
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
            for (from, to) in std::iter::once(&frame.color).chain(&frame.glow).zip(&frame.glow) {
                filter(
                    encoder,
                    "bloom shrink",
                    &self.shrink,
                    &[&frame.shot_group, &from.source],
                    (&to.view, replace),
                );
            }
            for (to, from) in frame.glow.iter().zip(&frame.glow[1..]).rev() {
                filter(
                    encoder,
                    "bloom grow",
                    &self.grow,
                    &[&frame.shot_group, &from.source],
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
    let groups = [&frame.shot_group, &frame.color.source, &frame.glow[0].source];
    filter(encoder, "compose", pipeline, &groups, (to, LoadOp::Clear(Color::TRANSPARENT)));
}

/// Runs a fragment shader over a whole target.
fn filter(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    pipeline: &wgpu::RenderPipeline,
    groups: &[&wgpu::BindGroup],
    target: (&wgpu::TextureView, LoadOp<Color>),
) {
    wiring::cover(wiring::render_pass(encoder, label, target, None), pipeline, groups);
}
