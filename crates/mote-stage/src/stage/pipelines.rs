//! The pipelines that draw the backdrop, the scenery and its shadows. Each is built by a warm-up, or else when it is first used.

use std::sync::Arc;

use mote_runtime::{
    gpu_util::{self, BindingKind},
    once_map::OnceMap,
};
use wgpu::{BindGroupLayout, BindingType, CompareFunction, ShaderStages};

use super::{COMMON, frame::Frame, shader};

const BACKDROP: &str = shader!("stage/backdrop");
const PLACEMENT: &str = shader!("stage/placement");
const SOLID: &[&str] = &[
    COMMON,
    BACKDROP,
    PLACEMENT,
    shader!("light/grid"),
    shader!("light/lookup"),
    shader!("stage/lighting"),
    shader!("stage/solid"),
];

/// `MeshVertex` in `solid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct MeshVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Backdrop,
    /// The flags leave out of the shader what is not needed, which a software adapter gains much by.
    Solid {
        textured: bool,
        shadowed: bool,
        particle_lights: bool,
    },
    Outline,
    Shadow {
        is_far: bool,
        cuts_out: bool,
    },
    ResolveDepth,
}

/// Clones share what has been built.
#[derive(Clone, Debug)]
pub(super) struct ScenePipelines {
    device: wgpu::Device,
    uniforms: BindGroupLayout,
    /// The placements, or an outline's positions.
    pub buffer: BindGroupLayout,
    pub material: BindGroupLayout,
    pub lighting: BindGroupLayout,
    pub depth_samples: BindGroupLayout,
    built: Arc<OnceMap<(Pass, u32), wgpu::RenderPipeline>>,
}

impl ScenePipelines {
    pub fn new(device: &wgpu::Device, uniforms: &BindGroupLayout) -> Self {
        use BindingKind::{Read, Sampler, Texture, Uniform};
        let fragment = |label, types: &[BindingType]| {
            let entry = |(ty, binding): (&BindingType, u32)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: ShaderStages::FRAGMENT,
                ty: *ty,
                count: None,
            };
            let entries = &types.iter().zip(0..).map(entry).collect::<Vec<_>>();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries,
            })
        };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let lighting = [
            texture(wgpu::TextureSampleType::Uint, false),
            texture(wgpu::TextureSampleType::Depth, false),
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let material = [Uniform, Sampler, Texture, Texture, Texture, Texture];
        Self {
            device: device.clone(),
            uniforms: uniforms.clone(),
            buffer: gpu_util::layout(device, "scenery", ShaderStages::VERTEX, &[Read]),
            material: gpu_util::layout(
                device,
                "scenery material",
                ShaderStages::FRAGMENT,
                &material,
            ),
            lighting: fragment("scenery lighting", &lighting),
            depth_samples: fragment(
                "depth samples",
                &[texture(wgpu::TextureSampleType::Depth, true)],
            ),
            built: Arc::default(),
        }
    }

    /// For targets with this many samples a pixel.
    pub fn get(&self, pass: Pass, samples: u32) -> wgpu::RenderPipeline {
        self.built.get_or_init((pass, samples), || self.build(pass, samples))
    }

    /// Builds those that a level needs under the default settings.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn warm_up(&self) {
        let samples = super::frame::MultisampledTargets::SAMPLES;
        self.get(Pass::Backdrop, samples);
        self.get(Pass::ResolveDepth, 1);
        let pairs = [(false, false), (false, true), (true, false), (true, true)];
        for (textured, particle_lights) in pairs {
            // A floor alone casts no shadow, and has no edge to smooth.
            for (shadowed, samples) in [(false, 1), (true, samples)] {
                self.get(Pass::Solid { textured, shadowed, particle_lights }, samples);
            }
        }
        for (cuts_out, is_far) in pairs {
            self.get(Pass::Shadow { is_far, cuts_out }, 1);
        }
    }

    fn build(&self, pass: Pass, samples: u32) -> wgpu::RenderPipeline {
        let Self { device, uniforms, buffer, material, lighting, depth_samples, .. } = self;
        let (files, vertex, fragment, groups): (&[&str], _, _, &[&BindGroupLayout]) = match pass {
            Pass::Backdrop => (&[COMMON, BACKDROP], "fullscreen", Some("backdrop"), &[uniforms]),
            Pass::Solid { .. } => (
                SOLID,
                "solid_vertex",
                Some("solid_fragment"),
                &[uniforms, material, buffer, lighting],
            ),
            Pass::Outline => (
                &[COMMON, PLACEMENT, shader!("stage/outline")],
                "outline_vertex",
                Some("outline_fragment"),
                &[uniforms, buffer, buffer],
            ),
            Pass::Shadow { is_far, cuts_out } => (
                SOLID,
                if is_far { "far_shadow_vertex" } else { "near_shadow_vertex" },
                cuts_out.then_some("shadow_fragment"),
                &[uniforms, material, buffer],
            ),
            Pass::ResolveDepth => (
                &[COMMON, shader!("stage/resolve_depth")],
                "fullscreen",
                Some("resolve_depth"),
                &[uniforms, depth_samples],
            ),
        };
        // The backdrop comes after the solids, and only where none of them is.
        let (compare, writes_depth) = match pass {
            Pass::Backdrop => (CompareFunction::Equal, false),
            Pass::Solid { .. } => (CompareFunction::Greater, true),
            Pass::Outline => (CompareFunction::Greater, false),
            Pass::Shadow { .. } => (CompareFunction::Less, true),
            Pass::ResolveDepth => (CompareFunction::Always, true),
        };
        let constants: &[_] = match pass {
            Pass::Solid { textured, shadowed, particle_lights } => &[
                ("TEXTURED", f64::from(textured)),
                ("SHADOWED", f64::from(shadowed)),
                ("PARTICLE_LIGHTS", f64::from(particle_lights)),
            ],
            _ => &[],
        };
        let mesh = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<MeshVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
        })];
        let color = [Some(wgpu::ColorTargetState {
            format: Frame::COLOR_FORMAT,
            blend: (pass == Pass::Outline).then_some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let has_mesh = matches!(pass, Pass::Solid { .. } | Pass::Shadow { .. });
        let has_color = !matches!(pass, Pass::Shadow { .. } | Pass::ResolveDepth);
        let label = &format!("stage {pass:?}");
        let module = &gpu_util::module(device, label, files);
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&gpu_util::pipeline_layout(device, label, groups)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: if has_mesh { &mesh } else { &[] },
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: if has_color { &color } else { &[] },
            }),
            primitive: Default::default(),
            depth_stencil: Some(gpu_util::depth_test(Frame::DEPTH_FORMAT, compare, writes_depth)),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
