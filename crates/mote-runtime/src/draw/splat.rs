//! The compute path: small additive particles are summed on a canvas, which is then added to the picture.

use wgpu::{BindingResource, BufferUsages, Features, ShaderStages, TextureFormat, TextureUsages};

use super::{
    View,
    appearance::Detail,
    passes::{Passes, bind, dispatch},
    pipelines::Layouts,
    plan::Plan,
    records::{FIRST_PATCH, PATCH_SIDE, PATCH_WORDS, THREADS},
    scratch::largest_buffer,
    shaders,
};
use crate::wiring::{self, Slot, compute_pass};

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const USAGE: TextureUsages = TextureUsages::STORAGE_BINDING.union(TextureUsages::TEXTURE_BINDING);

#[derive(Debug)]
pub struct Splatter {
    /// Whether a pixel takes one 64-bit atomic, or three of 32 bits.
    wide: bool,
    painting: wgpu::BindGroupLayout,
    copying: wgpu::BindGroupLayout,
    canvas: wgpu::BindGroupLayout,
    map_cover: wgpu::ComputePipeline,
    /// For plain dots, and for every material.
    splat: [wgpu::ComputePipeline; 2],
    set_aside: wgpu::ComputePipeline,
    develop: wgpu::ComputePipeline,
}

/// What `canvas.wgsl` describes, for one size of view. Between drawings its sums are all zero.
#[derive(Debug)]
pub struct Canvas {
    words: wgpu::Buffer,
    group: wgpu::BindGroup,
    aside: wgpu::TextureView,
}

impl Splatter {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        use Slot::*;
        let wide = device
            .features()
            .contains(Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_ALL_OPS)
            && device.limits().max_storage_buffers_per_shader_stage > 8;
        let layout =
            |label, slots: &[Slot]| wiring::layout(device, label, ShaderStages::COMPUTE, slots);
        let painting = layout("splat", &[Write, TextureArray, Sampler, Texels]);
        let copying = layout("develop", &[Texels, Written(FORMAT)]);
        let canvas = layout("canvas", if wide { &[Write, Write] } else { &[Write] });

        let module = wiring::module(device, "splat", &shaders::splat(wide));
        let paint = |entry, every_form, materials| {
            let groups = [&layouts.particles, &layouts.job, &painting, &canvas];
            let constants = [("STRIPS_AND_MESHES", every_form), ("MATERIALS", materials)];
            wiring::compute(device, "draw", &module, entry, &groups, &constants)
        };
        let module = wiring::module(device, "develop", &shaders::develop(wide));
        let copy = |entry| {
            let groups = [&layouts.nothing, &layouts.job, &copying, &canvas];
            wiring::compute(device, "draw", &module, entry, &groups, &[])
        };
        Self {
            map_cover: paint("map_cover", 1.0, 0.0),
            splat: [paint("splat", 0.0, 0.0), paint("splat", 0.0, 1.0)],
            set_aside: copy("set_aside"),
            develop: copy("develop"),
            wide,
            painting,
            copying,
            canvas,
        }
    }

    /// Whether a view's targets allow the compute path.
    pub fn suits(device: &wgpu::Device, view: &View<'_>) -> bool {
        let color = view.color.texture();
        color.format() == FORMAT
            && color.usage().contains(USAGE)
            && view.depth.texture().usage().contains(TextureUsages::TEXTURE_BINDING)
            && canvas_bytes([color.width(), color.height()]) <= largest_buffer(device)
    }

    pub fn canvas(&self, device: &wgpu::Device, size: [u32; 2]) -> Canvas {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let words = wiring::buffer(device, "canvas", canvas_bytes(size), usage);
        let packed =
            self.wide.then(|| wiring::buffer(device, "packed canvas", pixels(size) * 8, usage));
        let buffers = std::iter::once(&words).chain(&packed).map(wgpu::Buffer::as_entire_binding);
        Canvas {
            group: wiring::group(device, "canvas", &self.canvas, buffers),
            aside: wiring::texture(device, "picture under the canvas", size, FORMAT, USAGE),
            words,
        }
    }
}

impl Canvas {
    fn size(&self) -> [u32; 2] {
        [self.aside.texture().width(), self.aside.texture().height()]
    }
}

impl Passes<'_> {
    /// Paints what it can of a plan. `quads_job` is the job that the plan's quads are made by.
    pub fn splat(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        canvas: &Canvas,
        [quads_job, job]: [&wgpu::BindGroup; 2],
    ) {
        let splatter = &self.kit.splatter;
        let resources = self.with_pictures(&self.scratch.work, self.scene_depth.as_ref());
        let painting = wiring::group(self.device, "splat", &splatter.painting, resources);
        let groups = plan.items().div_ceil(THREADS);
        encoder.clear_buffer(&canvas.words, 0, Some(header_bytes(canvas.size())));
        let mut pass = compute_pass(encoder, "splat");
        if plan.sorted {
            bind(&mut pass, [&self.particles, quads_job, &painting, &canvas.group]);
            dispatch(&mut pass, &splatter.map_cover, groups);
        }
        bind(&mut pass, [&self.particles, job, &painting, &canvas.group]);
        dispatch(&mut pass, &splatter.splat[usize::from(plan.splat_detail > Detail::Dots)], groups);
    }

    /// Adds the canvas to the view's picture, and wipes it.
    pub fn develop(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        job: &wgpu::BindGroup,
    ) {
        let splatter = &self.kit.splatter;
        let [columns, rows] = patches(canvas.size());
        let mut pass = compute_pass(encoder, "develop splats");
        for (pipeline, from_and_to) in [
            (&splatter.set_aside, [self.view.color, &canvas.aside]),
            (&splatter.develop, [&canvas.aside, self.view.color]),
        ] {
            let resources = from_and_to.map(BindingResource::TextureView);
            let copying = wiring::group(self.device, "develop", &splatter.copying, resources);
            bind(&mut pass, [&self.kit.gathering.nothing, job, &copying, &canvas.group]);
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(columns, rows, 1);
        }
    }
}

fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

fn patches(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(PATCH_SIDE))
}

fn header_bytes(size: [u32; 2]) -> u64 {
    (u64::from(FIRST_PATCH) + pixels(patches(size)) * u64::from(PATCH_WORDS)) * 4
}

fn canvas_bytes(size: [u32; 2]) -> u64 {
    header_bytes(size) + pixels(size) * 12
}
