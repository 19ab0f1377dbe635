//! Every pipeline that drawing can need, built together so that no edit to a look waits for one.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction, ShaderStages,
};

use super::{
    Show, View,
    appearance::{Detail, Queue},
    filters::Filters,
    plan::Plan,
    shaders,
    targets::{HalfTargets, PUSHES_FORMAT},
};
use crate::wiring::{self, Raster, Slot};

#[derive(Debug)]
pub struct Layouts {
    pub particles: wgpu::BindGroupLayout,
    pub job: wgpu::BindGroupLayout,
    /// `work`, and the keys or the quads.
    pub gather: wgpu::BindGroupLayout,
    pub pack: wgpu::BindGroupLayout,
    pub raster: wgpu::BindGroupLayout,
    pub distort: wgpu::BindGroupLayout,
    pub halved: wgpu::BindGroupLayout,
    /// Stands in for the particles, whose five buffers would take some passes past the limit of eight.
    pub nothing: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use Slot::*;
        let layout = |label, stages, slots: &[Slot]| wiring::layout(device, label, stages, slots);
        let (compute, raster) = (ShaderStages::COMPUTE, ShaderStages::VERTEX_FRAGMENT);
        Self {
            particles: layout("drawn particles", compute, &[Read; 5]),
            job: layout("draw job", compute | raster, &[Uniform, Read, Texels]),
            gather: layout("gather", compute, &[Write, Write]),
            pack: layout("pack", compute, &[Write, Read, Write, Write]),
            raster: layout("quads", raster, &[Read, TextureArray, Sampler, Texels]),
            distort: layout("distort", raster, &[Texels, Texture, Sampler]),
            halved: layout("half resolution", raster, &[Texels; 3]),
            nothing: layout("nothing", compute, &[]),
        }
    }
}

/// The compute passes from particles to quads.
#[derive(Debug)]
pub struct Gathering {
    pub measure_ribbons: wgpu::ComputePipeline,
    /// For sprites alone, and for every form.
    pub cull: [wgpu::ComputePipeline; 2],
    pub sum_tiles: wgpu::ComputePipeline,
    pub sum_blocks: wgpu::ComputePipeline,
    pub pack: wgpu::ComputePipeline,
    pub stage_batch: wgpu::ComputePipeline,
    pub build: [wgpu::ComputePipeline; 2],
    pub nothing: wgpu::BindGroup,
}

impl Gathering {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let module = wiring::module(device, "gather", &shaders::gather());
        let gather = |entry, every_form| {
            let groups = [&layouts.particles, &layouts.job, &layouts.gather];
            wiring::compute(
                device,
                "draw",
                &module,
                entry,
                &groups,
                &[("STRIPS_AND_MESHES", every_form)],
            )
        };
        let module = wiring::module(device, "pack", &shaders::pack());
        let pack = |entry| {
            wiring::compute(
                device,
                "draw",
                &module,
                entry,
                &[&layouts.nothing, &layouts.job, &layouts.pack],
                &[],
            )
        };
        Self {
            measure_ribbons: gather("measure_ribbons", 1.0),
            cull: [gather("cull", 0.0), gather("cull", 1.0)],
            sum_tiles: pack("sum_tiles"),
            sum_blocks: pack("sum_blocks"),
            pack: pack("pack"),
            stage_batch: pack("stage_batch"),
            build: [gather("build", 0.0), gather("build", 1.0)],
            nothing: wiring::group(device, "nothing", &layouts.nothing, []),
        }
    }
}

/// What a render pipeline must know of a view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetKind {
    color: wgpu::TextureFormat,
    depth: wgpu::TextureFormat,
    nearer: CompareFunction,
}

impl TargetKind {
    pub fn halved(self) -> Self {
        Self { color: HalfTargets::COLOR_FORMAT, depth: HalfTargets::DEPTH_FORMAT, ..self }
    }

    pub fn of(view: &View<'_>) -> Self {
        let (z, w) = (view.projection.z_axis, view.projection.w_axis);
        let rises_toward_eye = z.z * w.w > w.z * z.w;
        Self {
            color: view.color.texture().format(),
            depth: view.depth.texture().format(),
            nearer: if rises_toward_eye {
                CompareFunction::GreaterEqual
            } else {
                CompareFunction::LessEqual
            },
        }
    }
}

/// The render pipelines for one kind of target.
#[derive(Debug)]
pub struct Rasters {
    /// By [`Detail`].
    blended: [wgpu::RenderPipeline; 4],
    multiplied: wgpu::RenderPipeline,
    solid_quads: wgpu::RenderPipeline,
    solid_meshes: wgpu::RenderPipeline,
    distortion: wgpu::RenderPipeline,
    geometry: wgpu::RenderPipeline,
    mesh_geometry: wgpu::RenderPipeline,
    pub filters: Filters,
}

/// Whether multiplying particles can share the one depth order.
pub fn multiply_interleaves(device: &wgpu::Device) -> bool {
    device.features().contains(wgpu::Features::DUAL_SOURCE_BLENDING)
}

impl Rasters {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, target: TargetKind) -> Self {
        use BlendFactor::*;
        let interleaves = multiply_interleaves(device);
        let module = &wiring::module(device, "particles", &shaders::raster(interleaves));
        let pipeline = |label, entries, detail: Detail, format, blend: Option<BlendState>| {
            let depth = Some(wiring::depth_test(target.depth, target.nearer, blend.is_none()));
            let constants = &[("DETAIL", f64::from(detail as u8))];
            Raster {
                label,
                module,
                entries,
                groups: &[&layouts.raster, &layouts.job],
                constants,
                format,
                blend,
                depth,
            }
            .build(device)
        };
        let sum = |src_factor, dst_factor| BlendComponent {
            src_factor,
            dst_factor,
            operation: BlendOperation::Add,
        };
        let both = |it| Some(BlendState { color: it, alpha: it });
        let over = both(sum(One, OneMinusSrcAlpha));
        let blended = |label, detail| {
            pipeline(label, ["place_quad", "shade_blended"], detail, target.color, over)
        };
        let (multiply_entry, multiply) = match interleaves {
            true => (
                "shade_with_multiply",
                BlendState { color: sum(One, Src1), alpha: sum(One, OneMinusSrcAlpha) },
            ),
            false => (
                "shade_blended",
                BlendState { color: sum(Dst, OneMinusSrcAlpha), alpha: sum(Zero, One) },
            ),
        };
        let full =
            |label, entries, format, blend| pipeline(label, entries, Detail::Full, format, blend);
        Self {
            blended: [
                pipeline("dots", ["place_dot", "shade_dot"], Detail::Dots, target.color, over),
                blended("textured particles", Detail::Textured),
                blended("shaded particles", Detail::Shaded),
                blended("mapped particles", Detail::Full),
            ],
            multiplied: full(
                "multiplying particles",
                ["place_quad", multiply_entry],
                target.color,
                Some(multiply),
            ),
            solid_quads: full("cut-outs", ["place_quad", "shade_solid"], target.color, None),
            solid_meshes: full("solid meshes", ["place_mesh", "shade_solid"], target.color, None),
            distortion: full(
                "distorting particles",
                ["place_quad", "shade_distortion"],
                PUSHES_FORMAT,
                both(sum(One, One)),
            ),
            geometry: full("quads' geometry", ["place_quad", "shade_geometry"], target.color, over),
            mesh_geometry: full(
                "meshes' geometry",
                ["place_mesh", "shade_geometry"],
                target.color,
                over,
            ),
            filters: Filters::new(device, layouts, target.color),
        }
    }

    pub fn for_queue(&self, queue: Queue, plan: &Plan, show: Show) -> &wgpu::RenderPipeline {
        match queue {
            Queue::SolidMeshes if show.is_geometry() => &self.mesh_geometry,
            _ if show.is_geometry() => &self.geometry,
            Queue::SolidMeshes => &self.solid_meshes,
            Queue::SolidQuads => &self.solid_quads,
            Queue::Distortion => &self.distortion,
            _ if show != Show::Color => &self.blended[Detail::Full as usize],
            Queue::Blended if !plan.multiplies => &self.blended[plan.detail as usize],
            Queue::Blended | Queue::Multiplied => &self.multiplied,
        }
    }
}
