//! The dispatches of one step of one fluid.

use glam::{UVec3, UVec4};
use wgpu::{BindGroup, BindingResource, Buffer, CommandEncoder, TextureView};

use super::{
    grid::{Grid, padded_count},
    records::{
        FLUID_HAS_MOVING_WALLS, FLUID_HAS_PUSH, FLUID_HAS_WALLS, FluidDispatch, FluidStep,
        MAX_LEVELS, SUMMED_LAYERS, WALL_RUN,
    },
};
use crate::{
    compile::{FluidModule, FluidPipelines, FluidStage},
    gpu_util,
    timer::Timer,
};

/// No device asks for a larger alignment of uniform bindings.
const UNIFORM_STRIDE: usize = 256;
const STEP_BYTES: usize = size_of::<FluidStep>().next_multiple_of(UNIFORM_STRIDE);
/// The first uniforms of dispatches hold nothing but their own index.
const PLAIN_DISPATCHES: u32 = 2 * MAX_LEVELS;
/// Sweeps of each colour before a level's coarse correction, and after it.
const SWEEPS: u32 = 2;
/// A correction is rougher beside walls, so more sweeps follow it.
const SWEEPS_AMONG_WALLS: u32 = 3;

/// A dispatch over the particles of one emitter.
#[derive(Clone, Copy, Debug)]
pub struct Coupling {
    pub uniforms: FluidDispatch,
    pub pages: u32,
}

/// One step of one fluid, as its simulator has planned it.
#[derive(Debug)]
pub struct FluidWork {
    pub grid: Grid,
    pub step: FluidStep,
    pub sources: Vec<Coupling>,
    pub carried: Vec<Coupling>,
    pub rebuilds_walls: bool,
    pub pressure_cycles: u32,
}

/// The pool, the pages, the emitters and the heap.
pub type ParticleBindings<'a> = [&'a Buffer; 4];

pub struct FluidDispatchCall {
    stage: FluidStage,
    bindings: BindGroup,
    /// Which of the step's `FluidDispatch` uniforms it takes.
    uniforms: u32,
    groups: UVec3,
}

/// Turns a [`FluidWork`] into dispatches, and records them.
pub struct FluidPasses<'a> {
    device: &'a wgpu::Device,
    pipelines: &'a FluidPipelines,
    work: &'a FluidWork,
    common: BindGroup,
}

fn call(
    stage: FluidStage,
    bindings: &BindGroup,
    uniforms: u32,
    threads: UVec3,
) -> FluidDispatchCall {
    let size = UVec3::from(stage.workgroup_size());
    let groups = (threads + size - 1) / size;
    FluidDispatchCall { stage, bindings: bindings.clone(), uniforms, groups }
}

fn whole(buffer: &Buffer) -> BindingResource<'_> {
    buffer.as_entire_binding()
}

impl<'a> FluidPasses<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        pipelines: &'a FluidPipelines,
        work: &'a FluidWork,
    ) -> Self {
        let plain =
            (0..PLAIN_DISPATCHES).map(|index| FluidDispatch { index, ..Default::default() });
        let mut bytes = bytemuck::bytes_of(&work.step).to_vec();
        for dispatch in plain.chain(work.sources.iter().chain(&work.carried).map(|it| it.uniforms))
        {
            bytes.resize(bytes.len().next_multiple_of(UNIFORM_STRIDE), 0);
            bytes.extend_from_slice(bytemuck::bytes_of(&dispatch));
        }
        let buffer =
            &gpu_util::filled_buffer(device, "fluid step", &bytes, wgpu::BufferUsages::UNIFORM);
        let part = |offset: usize, bytes: usize| {
            let size = wgpu::BufferSize::new(bytes as u64);
            BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: offset as u64, size })
        };
        let resources = [
            part(0, size_of::<FluidStep>()),
            part(STEP_BYTES, size_of::<FluidDispatch>()),
            BindingResource::Sampler(&pipelines.sampler),
        ];
        let common = gpu_util::group(device, "fluid step", &pipelines.common, resources);
        Self { device, pipelines, work, common }
    }

    /// Most modules bind their buffers, and then their textures.
    fn bind(
        &self,
        module: FluidModule,
        buffers: &[&Buffer],
        textures: &[&TextureView],
    ) -> BindGroup {
        let textures = textures.iter().map(|it| BindingResource::TextureView(it));
        self.bind_in_order(module, buffers.iter().map(|it| whole(it)).chain(textures))
    }

    fn bind_in_order<'r>(
        &self,
        module: FluidModule,
        resources: impl IntoIterator<Item = BindingResource<'r>>,
    ) -> BindGroup {
        gpu_util::group(self.device, "fluid", self.pipelines.layout(module), resources)
    }

    /// `first` is the index of the first coupling among the step's.
    fn over_particles(
        stage: FluidStage,
        bindings: BindGroup,
        (first, couplings): (usize, &[Coupling]),
    ) -> impl Iterator<Item = FluidDispatchCall> {
        couplings.iter().zip(PLAIN_DISPATCHES + first as u32..).map(move |(coupling, uniforms)| {
            let groups = coupling.pages * coupling.uniforms.lanes;
            let rows = groups.div_ceil(u16::MAX.into());
            let groups = UVec3::new(groups.div_ceil(rows), rows, 1);
            FluidDispatchCall { stage, bindings: bindings.clone(), uniforms, groups }
        })
    }

    /// These go between `prepare_step` and the particles' update.
    pub fn carry(&self, particles: ParticleBindings<'_>) -> Vec<FluidDispatchCall> {
        let FluidWork { grid, sources, carried, .. } = self.work;
        if carried.is_empty() {
            return Vec::new();
        }
        let own = [BindingResource::TextureView(&grid.velocity), whole(&grid.status)];
        let bindings =
            self.bind_in_order(FluidModule::Carry, particles.map(whole).into_iter().chain(own));
        Self::over_particles(FluidStage::Carry, bindings, (sources.len(), carried)).collect()
    }

    /// Records the rest of the step, which follows the particles'.
    pub fn solve(
        &self,
        encoder: &mut CommandEncoder,
        particles: ParticleBindings<'_>,
        timer: Option<&Timer>,
    ) {
        let FluidWork { grid, step, sources, rebuilds_walls, pressure_cycles, .. } = self.work;
        let mut calls = Vec::new();
        if *rebuilds_walls {
            encoder.clear_buffer(&grid.walls.words, 0, None);
            calls.extend(self.build_walls(particles[3]));
        }
        if step.flags & FLUID_HAS_PUSH != 0 {
            encoder.clear_buffer(&grid.scratch.deposits[2], padded_count(step.cells) * 4, None);
        }
        if !sources.is_empty() {
            let [smoke, heat, fuel] = &grid.scratch.deposits;
            let buffers = [particles, [smoke, heat, fuel, &grid.walls.words]].concat();
            let bindings = self.bind(FluidModule::Deposit, &buffers, &[]);
            calls.extend(Self::over_particles(FluidStage::Deposit, bindings, (0, sources)));
        }
        calls.extend(self.advect_and_react(particles[3]));
        calls.extend(self.project(*pressure_cycles));
        self.record(encoder, &calls, timer);
    }

    pub fn build_walls(&self, heap: &Buffer) -> Vec<FluidDispatchCall> {
        let (Grid { walls, scratch, .. }, mut calls) = (&self.work.grid, Vec::new());
        if self.work.step.flags & FLUID_HAS_WALLS != 0 {
            let (bindings, padded) =
                (&self.bind(FluidModule::Walls, &[&walls.words, heap], &[]), scratch.cells + 2);
            for axis in 0..3 {
                let mut runs = padded;
                runs[axis] = runs[axis].div_ceil(WALL_RUN);
                calls.push(call(FluidStage::FindWalls, bindings, axis as u32, runs));
            }
            calls.extend((0..3).map(|axis| call(FluidStage::SpreadWalls, bindings, axis, padded)));
        }
        let bindings = &self.bind(FluidModule::Coarsen, &[&walls.words, &walls.stencils], &[]);
        let coarse = scratch.levels.iter().zip(0..).skip(1);
        calls
            .extend(coarse.map(|(cells, level)| {
                call(FluidStage::Coarsen, bindings, level, cells.truncate())
            }));
        calls
    }

    /// From the grid's gas and velocity to its new gas, and a velocity that is yet to be projected.
    pub fn advect_and_react(&self, heap: &Buffer) -> Vec<FluidDispatchCall> {
        let Grid { gas, velocity, status, walls, scratch } = &self.work.grid;
        let (it, walls, [smoke, heat, fuel]) = (&**scratch, &walls.words, &scratch.deposits);
        let traced = [velocity, gas, &it.displacements, &it.curls];
        let advected = [&it.advected_velocity, &it.advected_gas, &it.impulses];
        let trace = self.bind(FluidModule::Trace, &[walls], &traced);
        let advect = self.bind(FluidModule::Advect, &[walls], &[&traced[..], &advected].concat());
        let summed = [&it.advected_gas, &it.impulses].map(BindingResource::TextureView);
        let balance = summed.into_iter().chain([&it.partial_sums, status, smoke].map(whole));
        let balance = self.bind_in_order(FluidModule::Balance, balance);
        let textures = [&advected[..], &[&it.wall_velocities, gas, &it.forced_velocity]].concat();
        let react = self.bind(FluidModule::React, &[walls, status, smoke, heat, fuel], &textures);
        let columns = it.cells.with_z(it.cells.z.div_ceil(SUMMED_LAYERS));
        let mut calls = vec![
            call(FluidStage::Trace, &trace, 0, it.cells + 2),
            call(FluidStage::Advect, &advect, 0, it.cells + 2),
        ];
        if self.work.step.flags & FLUID_HAS_MOVING_WALLS != 0 {
            let textures = [gas, &it.advected_gas, &it.wall_velocities];
            let bindings = self.bind(FluidModule::MovingWalls, &[walls, heap], &textures);
            calls.push(call(FluidStage::MoveWalls, &bindings, 0, it.cells + 2));
        }
        calls.extend([
            call(FluidStage::SumSmoke, &balance, 0, columns),
            call(FluidStage::BalanceSmoke, &balance, 0, UVec3::ONE),
            call(FluidStage::React, &react, 0, it.cells + 2),
        ]);
        calls
    }

    /// Takes the divergence out of the forced velocity, which gives the grid's new one.
    pub fn project(&self, cycles: u32) -> Vec<FluidDispatchCall> {
        let Grid { velocity, walls, scratch, .. } = &self.work.grid;
        let buffers = [&walls.words, &walls.stencils, &scratch.pressure, &scratch.right_sides];
        let bindings =
            &self.bind(FluidModule::Pressure, &buffers, &[&scratch.forced_velocity, velocity]);
        let mut calls = vec![call(FluidStage::Divergence, bindings, 0, scratch.cells)];
        let has_walls = self.work.step.flags & FLUID_HAS_WALLS != 0;
        let sweeps_after = if has_walls { SWEEPS_AMONG_WALLS } else { SWEEPS };
        for cycle in 0..cycles {
            v_cycle(&mut calls, bindings, &scratch.levels, cycle == 0, sweeps_after);
        }
        calls.push(call(FluidStage::Project, bindings, 0, scratch.cells + 2));
        calls
    }

    /// With a timer, each run of one stage is a pass of its own, and is timed.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        calls: &[FluidDispatchCall],
        timer: Option<&Timer>,
    ) {
        for run in calls.chunk_by(|a, b| timer.is_none() || a.stage == b.stage) {
            let label = if timer.is_some() { run[0].stage.entry_point() } else { "step fluid" };
            Timer::measure(timer, encoder, label, |encoder| {
                self.record_into(&mut gpu_util::compute_pass(encoder, label), run);
            });
        }
    }

    pub fn record_into(&self, pass: &mut wgpu::ComputePass<'_>, calls: &[FluidDispatchCall]) {
        for FluidDispatchCall { stage, bindings, uniforms, groups } in calls {
            pass.set_pipeline(self.pipelines.pipeline(*stage));
            pass.set_bind_group(0, &self.common, &[uniforms * UNIFORM_STRIDE as u32]);
            pass.set_bind_group(1, bindings, &[]);
            pass.dispatch_workgroups(groups.x, groups.y, groups.z);
        }
    }
}

/// The pass that gives a level its right-hand sides also takes its first red sweep.
fn v_cycle(
    calls: &mut Vec<FluidDispatchCall>,
    bindings: &BindGroup,
    levels: &[UVec4],
    is_first: bool,
    sweeps_after: u32,
) {
    let cells = |level: u32| levels[level as usize].truncate();
    let relax = |level: u32, sweep: u32| {
        let pairs = cells(level).with_x(cells(level).x.div_ceil(2));
        call(FluidStage::Relax, bindings, 2 * level + sweep % 2, pairs)
    };
    let coarsest = levels.len() as u32 - 1;
    for level in 0..coarsest {
        let taken = u32::from(is_first || level > 0);
        calls.extend((taken..2 * SWEEPS).map(|sweep| relax(level, sweep)));
        calls.push(call(FluidStage::Restrict, bindings, 2 * (level + 1), cells(level + 1)));
    }
    calls.push(call(FluidStage::SolveCoarsest, bindings, 2 * coarsest, UVec3::ONE));
    for level in (0..coarsest).rev() {
        calls.push(call(FluidStage::Prolong, bindings, 2 * level, cells(level)));
        calls.extend((0..2 * sweeps_after).map(|sweep| relax(level, sweep)));
    }
}
