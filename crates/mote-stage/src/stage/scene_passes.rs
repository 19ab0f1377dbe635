//! The passes before the particles: the shadow map, then the scenery and the backdrop, with anti-aliasing.

use std::sync::OnceLock;

use mote_runtime::{
    authoring::{LightGrid, PosedActors},
    gpu_util,
};
use wgpu::{
    BindingResource, Color, CommandEncoder, LoadOp, StoreOp, TextureFormat, TextureUsages,
    TextureView,
};

use super::{
    actor_renderer::ActorRenderer,
    frame::{Frame, MultisampledTargets},
    geometry::Geometry,
    materials::GpuMaterial,
    pipelines::{Pass, ScenePipelines},
    scenery::Scenery,
    scenery_renderer::SceneryRenderer,
    settings::{Background, StageSettings, StageUniforms},
    shadows::{CASCADE_SIDE, Cascades, CasterBounds, ShadowMap},
};
use crate::{Camera, Gpu};

#[derive(Debug)]
pub(super) struct ScenePasses {
    pub pipelines: ScenePipelines,
    scenery: SceneryRenderer,
    actors: ActorRenderer,
    shadow_map: OnceLock<ShadowMap>,
    shadow_sampler: wgpu::Sampler,
    /// These fill the bindings of a frame that has no lights, or no shadows.
    no_lights: TextureView,
    no_shadows: TextureView,
}

impl ScenePasses {
    pub fn new(device: &wgpu::Device, uniforms: &wgpu::BindGroupLayout) -> Self {
        let dummy = |format| {
            gpu_util::texture(device, "dummy", [1, 1], format, TextureUsages::TEXTURE_BINDING)
        };
        Self {
            pipelines: ScenePipelines::new(device, uniforms),
            scenery: SceneryRenderer::default(),
            actors: ActorRenderer::default(),
            shadow_map: OnceLock::new(),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("shadows"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
            no_lights: dummy(TextureFormat::R32Uint),
            no_shadows: dummy(Frame::DEPTH_FORMAT),
        }
    }

    pub fn set_scenery(&mut self, gpu: &Gpu, scenery: &Scenery) {
        self.scenery.upload(gpu, &self.pipelines, scenery);
    }

    pub fn set_actors(&mut self, gpu: &Gpu, actors: Option<PosedActors>) {
        self.actors.set(gpu, &self.pipelines, actors);
    }

    /// Whether anything is drawn that light falls on.
    pub fn shows_solids(&self, settings: &StageSettings) -> bool {
        settings.level && (self.scenery.has_solids() || !self.actors.is_empty())
    }

    /// Also writes the frame's uniforms.
    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        (camera, settings): (&Camera, &StageSettings),
        lights: Option<&LightGrid>,
    ) {
        let casters = [self.scenery.casters, self.actors.casters].into_iter().flatten();
        let casters = casters.reduce(CasterBounds::union).filter(|_| settings.level);
        let has_shadows = settings.shadows && settings.lighting.sun.max_element() > 0.0;
        let cascades = casters
            .filter(|_| has_shadows)
            .map(|it| Cascades::new(it, camera, settings.lighting.to_sun));
        let size = glam::UVec2::from(frame.size()).as_vec2();
        let mut uniforms =
            StageUniforms::new(camera, size, self.scenery.shading, &settings.effective());
        uniforms.relative_to_shadow =
            cascades.map(|it| it.matrices(camera.target)).unwrap_or_default();
        uniforms.light_sections = lights.map_or(0, |it| it.sections);
        gpu.queue.write_buffer(&frame.uniforms, 0, bytemuck::bytes_of(&uniforms));

        let shadows = cascades.map(|it| self.draw_shadows(gpu, encoder, frame, it));
        let multisampled =
            casters.filter(|_| settings.anti_aliasing).and_then(|_| frame.multisampled(gpu));
        let samples = multisampled.map_or(1, |_| MultisampledTargets::SAMPLES);
        let (clear, has_backdrop) = match settings.background {
            Background::Studio | Background::Sky { .. } => (Color::BLACK, true),
            Background::Flat(it) => {
                (Color { r: it.x.into(), g: it.y.into(), b: it.z.into(), a: 1.0 }, settings.grid)
            }
            Background::Clear => (Color::TRANSPARENT, false),
        };
        let color = wgpu::RenderPassColorAttachment {
            view: multisampled.map_or(&frame.color.view, |it| &it.color),
            depth_slice: None,
            resolve_target: multisampled.map(|_| &frame.color.view),
            ops: wgpu::Operations { load: LoadOp::Clear(clear), store: StoreOp::Store },
        };
        let depth = multisampled.map_or(&frame.depth, |it| &it.depth);
        let mut pass = begin_pass(encoder, "stage", frame, &[Some(color)], (depth, 0.0));
        if self.shows_solids(settings) {
            let resources = [
                BindingResource::TextureView(lights.map_or(&self.no_lights, |it| &it.texture)),
                BindingResource::TextureView(shadows.unwrap_or(&self.no_shadows)),
                BindingResource::Sampler(&self.shadow_sampler),
            ];
            let lighting =
                gpu_util::group(&gpu.device, "lighting", &self.pipelines.lighting, resources);
            pass.set_bind_group(3, &lighting, &[]);
            let (shadowed, particle_lights) = (shadows.is_some(), lights.is_some());
            let pipeline = |material: &GpuMaterial| {
                let textured = material.is_textured;
                self.pipelines.get(Pass::Solid { textured, shadowed, particle_lights }, samples)
            };
            self.actors.draw(&mut pass, pipeline);
            self.scenery.draw_solids(&mut pass, |_, material| Some(pipeline(material)));
        }
        if has_backdrop {
            pass.set_pipeline(&self.pipelines.get(Pass::Backdrop, samples));
            pass.draw(0..3, 0..1);
        }
        if settings.collider_outlines {
            self.scenery.draw_outlines(&mut pass, &self.pipelines, samples);
        }
        drop(pass);
        if multisampled.is_some() {
            let resources = [BindingResource::TextureView(depth)];
            let source = gpu_util::group(
                &gpu.device,
                "depth samples",
                &self.pipelines.depth_samples,
                resources,
            );
            let pass = begin_pass(encoder, "resolve depth", frame, &[], (&frame.depth, 0.0));
            gpu_util::cover(
                pass,
                &self.pipelines.get(Pass::ResolveDepth, 1),
                &[&frame.uniform_group, &source],
            );
        }
    }

    fn draw_shadows(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        cascades: Cascades,
    ) -> &TextureView {
        let map = self.shadow_map.get_or_init(|| ShadowMap::new(&gpu.device));
        if map.claim(self.scenery.serial + self.actors.serial, cascades) {
            let mut pass = begin_pass(encoder, "shadows", frame, &[], (&map.view, 1.0));
            for is_far in [false, true] {
                let side = CASCADE_SIDE as f32;
                pass.set_viewport(f32::from(is_far) * side, 0.0, side, side, 0.0, 1.0);
                let pipeline = |material: &GpuMaterial| {
                    self.pipelines.get(Pass::Shadow { is_far, cuts_out: material.cuts_out }, 1)
                };
                self.actors.draw(&mut pass, pipeline);
                self.scenery.draw_solids(&mut pass, |geometry, material| {
                    (*geometry != Geometry::Plane).then(|| pipeline(material))
                });
            }
        }
        &map.view
    }
}

/// Begins a pass that clears its depth buffer, with the frame's uniforms bound.
fn begin_pass<'a>(
    encoder: &'a mut CommandEncoder,
    label: &str,
    frame: &Frame,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    (depth, farthest): (&TextureView, f32),
) -> wgpu::RenderPass<'a> {
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: LoadOp::Clear(farthest),
                store: StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_bind_group(0, &frame.uniform_group, &[]);
    pass
}
