//! The compute stages of the gas solver, and the files and bindings of each.

use std::sync::OnceLock;

use wgpu::{BindGroupLayout, ShaderStages, TextureFormat};

use super::force_layout;
use crate::gpu_util::{self, BindingKind, files};

/// The format of every grid of gas or velocity.
pub(crate) const GRID_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// A set of WGSL files, with the bindings of its second group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FluidModule {
    Walls,
    Coarsen,
    Carry,
    Deposit,
    Trace,
    Advect,
    MovingWalls,
    Balance,
    React,
    Pressure,
}

impl FluidModule {
    pub const ALL: [Self; 10] = [
        Self::Walls,
        Self::Coarsen,
        Self::Carry,
        Self::Deposit,
        Self::Trace,
        Self::Advect,
        Self::MovingWalls,
        Self::Balance,
        Self::React,
        Self::Pressure,
    ];

    pub fn files(self) -> Vec<&'static str> {
        let common: &[&str] = files![
            "library/hash",
            "pool/records",
            "pool/pose",
            "draw/half_floats",
            "fluid/grid",
            "fluid/wall_word"
        ];
        let obstacles: &[&str] = files!["simulate/sweep", "fluid/obstacles"];
        let actors: &[&str] = files!["pool/heap", "pool/skin", "simulate/sweep_actor"];
        let particles: &[&str] =
            files!["pool/heap", "pool/particle", "pool/extras", "fluid/particles"];
        let forces: &[&str] = &[&force_layout::WGSL.structs];
        let own: [&[&str]; 3] = match self {
            Self::Walls => [obstacles, actors, files!["fluid/line_test", "fluid/walls"]],
            Self::Coarsen => [files!["fluid/levels", "fluid/coarsen"], &[], &[]],
            Self::Carry => [particles, forces, files!["fluid/carry"]],
            Self::Deposit => [particles, obstacles, files!["fluid/line_test", "fluid/deposit"]],
            Self::Trace => [files!["fluid/departure", "fluid/trace"], &[], &[]],
            Self::Advect => [files!["library/noise", "fluid/departure", "fluid/advect"], &[], &[]],
            Self::MovingWalls => {
                [obstacles, actors, files!["fluid/departure", "fluid/moving_walls"]]
            }
            Self::Balance => [files!["fluid/balance"], &[], &[]],
            Self::React => [files!["fluid/react"], &[], &[]],
            Self::Pressure => [files!["fluid/levels", "fluid/pressure"], &[], &[]],
        };
        [common, &own.concat()].concat()
    }

    fn slots(self) -> &'static [BindingKind] {
        use BindingKind::{Read, Volume, Write};
        const OUT: BindingKind = BindingKind::WrittenVolume(GRID_FORMAT);
        match self {
            Self::Walls => &[Write, Read],
            Self::Coarsen => &[Read, Write],
            Self::Carry => &[Write, Read, Read, Read, Volume, Write],
            Self::Deposit => &[Write, Read, Read, Read, Write, Write, Write, Read],
            Self::Trace => &[Read, Volume, Volume, OUT, OUT],
            Self::Advect => &[Read, Volume, Volume, Volume, Volume, OUT, OUT, OUT],
            Self::MovingWalls => &[Read, Read, Volume, OUT, OUT],
            Self::Balance => &[Volume, Volume, Write, Write, Write],
            Self::React => {
                &[Read, Read, Write, Write, Write, Volume, Volume, Volume, Volume, OUT, OUT]
            }
            Self::Pressure => &[Read, Read, Write, Write, Volume, OUT],
        }
    }
}

/// Declares each stage once: its module, its entry point and its workgroup's size.
macro_rules! fluid_stages {
    ($($stage:ident: $module:ident $entry:literal $threads:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum FluidStage {
            $($stage,)*
        }

        impl FluidStage {
            pub const ALL: &[Self] = &[$(Self::$stage),*];

            pub fn module(self) -> FluidModule {
                [$(FluidModule::$module),*][self as usize]
            }

            /// It is also the stage's name in the profiler.
            pub fn entry_point(self) -> &'static str {
                [$($entry),*][self as usize]
            }

            pub fn workgroup_size(self) -> [u32; 3] {
                [$($threads),*][self as usize]
            }
        }
    };
}

fluid_stages! {
    Deposit: Deposit "deposit_sources" [64, 1, 1];
    Advect: Advect "advect_fluid" [8, 4, 4];
    FindWalls: Walls "find_walls" [4, 4, 4];
    MoveWalls: MovingWalls "move_walls" [4, 4, 4];
    SpreadWalls: Walls "spread_walls" [32, 2, 2];
    Coarsen: Coarsen "coarsen_stencils" [4, 4, 4];
    Carry: Carry "carry_particles" [64, 1, 1];
    Trace: Trace "trace_fluid" [8, 4, 4];
    SumSmoke: Balance "sum_smoke" [8, 8, 1];
    BalanceSmoke: Balance "balance_smoke" [64, 1, 1];
    React: React "react_fluid" [8, 4, 4];
    Divergence: Pressure "find_divergence" [32, 2, 2];
    Relax: Pressure "relax_pressure" [16, 4, 2];
    Restrict: Pressure "restrict_residual" [16, 4, 2];
    SolveCoarsest: Pressure "solve_coarsest" [4, 8, 8];
    Prolong: Pressure "prolong_pressure" [32, 2, 2];
    Project: Pressure "project_velocity" [32, 2, 2];
}

/// It builds each pipeline when that is first asked for.
#[derive(Debug)]
pub(crate) struct FluidPipelines {
    device: wgpu::Device,
    /// The first group of every stage.
    pub common: BindGroupLayout,
    pub sampler: wgpu::Sampler,
    layouts: [BindGroupLayout; FluidModule::ALL.len()],
    modules: [OnceLock<wgpu::ShaderModule>; FluidModule::ALL.len()],
    pipelines: [OnceLock<wgpu::ComputePipeline>; FluidStage::ALL.len()],
}

impl FluidPipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        use BindingKind::{DynamicUniform, Sampler, Uniform};
        let layout = |slots: &[_]| gpu_util::layout(device, "fluid", ShaderStages::COMPUTE, slots);
        Self {
            device: device.clone(),
            common: layout(&[Uniform, DynamicUniform, Sampler]),
            sampler: gpu_util::smooth_sampler(device, "fluid"),
            layouts: FluidModule::ALL.map(|module| layout(module.slots())),
            modules: Default::default(),
            pipelines: Default::default(),
        }
    }

    pub fn layout(&self, module: FluidModule) -> &BindGroupLayout {
        &self.layouts[module as usize]
    }

    pub fn is_built(&self, stage: FluidStage) -> bool {
        self.pipelines[stage as usize].get().is_some()
    }

    pub fn pipeline(&self, stage: FluidStage) -> &wgpu::ComputePipeline {
        self.pipelines[stage as usize].get_or_init(|| {
            let (device, module) = (&self.device, stage.module());
            let compiled = self.modules[module as usize]
                .get_or_init(|| gpu_util::module(device, "fluid", &module.files()));
            let groups = [&self.common, self.layout(module)];
            gpu_util::compute(device, "fluid", compiled, stage.entry_point(), &groups, &[])
        })
    }
}

#[test]
fn the_stages_have_the_workgroup_sizes_of_their_shaders() {
    for stage in FluidStage::ALL {
        let module = naga::front::wgsl::parse_str(&stage.module().files().join("\n")).unwrap();
        let entry = module.entry_points.iter().find(|it| it.name == stage.entry_point()).unwrap();
        assert_eq!(entry.workgroup_size, stage.workgroup_size(), "{stage:?}");
    }
}
