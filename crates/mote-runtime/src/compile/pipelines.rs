//! The simulation's pipelines that do not depend on an effect's kernels.

use std::sync::{Arc, OnceLock};

use super::{
    fluid_stages::{FluidPipelines, FluidStage},
    shaders,
};
use crate::{
    gpu::ComputeStage,
    gpu_util::{
        self,
        BindingKind::{Read, Texels, Uniform, Write, Written},
    },
    records::PREPARE_THREADS,
    sort::Sorter,
};

/// A stage, or why the driver refused it.
pub(super) type BuiltStage = Result<ComputeStage, String>;

/// The pipelines that every full kernel shares.
#[derive(Debug)]
pub(crate) struct ScriptPipelines {
    pub layout: wgpu::BindGroupLayout,
    pub run_script: wgpu::ComputePipeline,
    pub fill_list: wgpu::ComputePipeline,
    pub copy_buffer: wgpu::ComputePipeline,
    pub clear_buffer: wgpu::ComputePipeline,
    pub clamp_unorm: wgpu::ComputePipeline,
    pub clamp_snorm: wgpu::ComputePipeline,
    pub capture_depth: ComputeStage,
    pub show_texture: ComputeStage,
}

/// What an effect can need of the shared pipelines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    Always,
    Parameters,
    Children,
    Neighbors,
    Contacts,
    FullKernels,
    Actors,
    ActorColliders,
    Fluids,
}

/// Declares each pipeline once: its getter, which builds it if it must, and the feature that needs it.
macro_rules! shared_pipelines {
    ($device:ident; $($feature:ident $name:ident: $type:ty = $build:expr;)*) => {
        /// Compiling an effect builds those that it needs, so a frame finds them ready.
        #[derive(Debug)]
        pub(crate) struct SharedPipelines {
            device: wgpu::Device,
            /// The bindings of `update_particles`, which every stack of hook kernels shares.
            pub update_layout: wgpu::BindGroupLayout,
            $($name: OnceLock<$type>,)*
        }

        impl SharedPipelines {
            pub fn new(device: &wgpu::Device) -> Self {
                let slots = [Write, Read, Read, Read, Read, Read, Write];
                let update_layout = ComputeStage::layout(device, "update_particles", &slots);
                Self { device: device.clone(), update_layout, $($name: OnceLock::new(),)* }
            }

            $(pub fn $name(&self) -> &$type {
                let $device = &self.device;
                self.$name.get_or_init(|| $build)
            })*

            /// A job for each pipeline of these features that is not built yet.
            pub(super) fn missing(self: &Arc<Self>, features: &[Feature]) -> Vec<Box<dyn FnOnce() + Send>> {
                let mut jobs = Vec::<Box<dyn FnOnce() + Send>>::new();
                $(if features.contains(&Feature::$feature) && self.$name.get().is_none() {
                    let shared = self.clone();
                    jobs.push(Box::new(move || {
                        shared.$name();
                    }));
                })*
                jobs
            }
        }
    };
}

const GRID_SLOTS: &[gpu_util::BindingKind] = &[Read, Read, Read, Read, Write, Write];
const CHILDREN_SLOTS: &[gpu_util::BindingKind] = &[Read, Read, Read, Read, Read, Write, Write];

shared_pipelines! {
    device;
    Always prepare_step: ComputeStage =
        ComputeStage { group_threads: PREPARE_THREADS, ..ComputeStage::new(device, &shaders::prepare(), "prepare_step", &[Read, Read, Read, Read, Write, Write, Write, Write]) };
    Always prepare_view: ComputeStage =
        ComputeStage { group_threads: PREPARE_THREADS, ..ComputeStage::new(device, &shaders::prepare(), "prepare_view", &[Read, Read, Read, Read, Write, Write, Write, Read]) };
    Always reduce_counters: ComputeStage =
        ComputeStage::new(device, shaders::REDUCE_COUNTERS, "reduce_counters", &[Read, Read, Write, Write, Write, Read]);
    Always repack: ComputeStage = ComputeStage::new(device, shaders::REPACK, "repack", &[Read, Read, Write]);
    Parameters scatter: ComputeStage = ComputeStage::new(device, shaders::SCATTER, "scatter", &[Read, Write]);
    Children count_children: ComputeStage =
        ComputeStage::new(device, shaders::COUNT_CHILDREN, "count_children", CHILDREN_SLOTS);
    Children sum_children: ComputeStage =
        ComputeStage::new(device, shaders::COUNT_CHILDREN, "sum_children", CHILDREN_SLOTS);
    Children admit: ComputeStage = ComputeStage::new(device, shaders::ADMIT, "admit", &[Read, Write, Write, Write]);
    Neighbors find_cells: ComputeStage = ComputeStage::new(device, shaders::NEIGHBORS, "find_cells", GRID_SLOTS);
    Neighbors sorter: Sorter = Sorter::new(device);
    Neighbors fill_cells: ComputeStage = ComputeStage::new(device, shaders::NEIGHBORS, "fill_cells", GRID_SLOTS);
    Neighbors flock: ComputeStage =
        ComputeStage::new(device, shaders::NEIGHBORS, "flock", GRID_SLOTS);
    Contacts list_contacts: ComputeStage = ComputeStage::new(device, shaders::NEIGHBORS, "list_contacts", GRID_SLOTS);
    Contacts solve_contacts: ComputeStage = ComputeStage::new(device, shaders::NEIGHBORS, "solve_contacts", GRID_SLOTS);
    Actors pose_actors: ComputeStage = ComputeStage::new(device, shaders::STEP_ACTORS, "pose_actors", &[Read, Write]);
    Actors sum_triangle_areas: ComputeStage = ComputeStage::new(device, shaders::STEP_ACTORS, "sum_triangle_areas", &[Read, Write]);
    Actors sum_block_areas: ComputeStage = ComputeStage::new(device, shaders::STEP_ACTORS, "sum_block_areas", &[Read, Write]);
    Actors pose_drawn_actors: ComputeStage = ComputeStage::new(device, shaders::VIEW_ACTORS, "pose_drawn_actors", &[Read, Read, Write]);
    ActorColliders fit_chunks: ComputeStage = ComputeStage::new(device, shaders::STEP_ACTORS, "fit_chunks", &[Read, Write]);
    ActorColliders fit_across_chunks: ComputeStage = ComputeStage::new(device, shaders::STEP_ACTORS, "fit_across_chunks", &[Read, Write]);
    FullKernels script: ScriptPipelines = ScriptPipelines::new(device);
    Fluids fluid: FluidPipelines = FluidPipelines::new(device);
}

impl SharedPipelines {
    /// A job for each stage of the gas solver that is not built yet.
    pub(super) fn missing_fluid_stages(self: &Arc<Self>) -> Vec<Box<dyn FnOnce() + Send>> {
        let job = |&stage: &FluidStage| -> Box<dyn FnOnce() + Send> {
            let shared = self.clone();
            Box::new(move || _ = shared.fluid().pipeline(stage))
        };
        FluidStage::ALL.iter().filter(|it| !self.fluid().is_built(**it)).map(job).collect()
    }
}

impl ScriptPipelines {
    fn new(device: &wgpu::Device) -> Self {
        let label = "full kernel script";
        let layout = gpu_util::layout(device, label, wgpu::ShaderStages::COMPUTE, &[Write; 2]);
        let module = gpu_util::module(device, label, shaders::FULL_SCRIPT);
        let [run_script, fill_list, copy_buffer, clear_buffer, clamp_unorm, clamp_snorm] = [
            "run_script",
            "fill_list",
            "copy_buffer",
            "clear_buffer",
            "clamp_unorm",
            "clamp_snorm",
        ]
        .map(|entry| gpu_util::compute(device, "full kernel", &module, entry, &[&layout], &[]));
        let over_texels = |label, files, slots: &[_]| {
            let layout = gpu_util::layout(device, label, wgpu::ShaderStages::COMPUTE, slots);
            let module = gpu_util::module(device, label, files);
            let pipeline =
                gpu_util::compute(device, "full kernel", &module, label, &[&layout], &[]);
            ComputeStage { label, layout, pipeline, group_threads: 64 }
        };
        let capture_depth = over_texels("capture_depth", shaders::CAPTURE_DEPTH, &[Texels, Write]);
        let slots = [Read, Uniform, Written(wgpu::TextureFormat::Rgba32Uint)];
        let show_texture = over_texels("show_texture", shaders::SHOW_TEXTURE, &slots);
        Self {
            layout,
            run_script,
            fill_list,
            copy_buffer,
            clear_buffer,
            clamp_unorm,
            clamp_snorm,
            capture_depth,
            show_texture,
        }
    }
}
