//! The simulator of a fluid: gas on a grid, which an instance's particles feed and are carried by.
//!
//! Like an emitter's simulator, it owns its schedule, its passes and its share of a checkpoint. It has
//! no particles and no readback. The GPU decides when the gas ends, and the CPU frees the grid at some step after that.

mod grid;
mod passes;
mod records;
mod snapshot;
#[cfg(test)]
mod tests;
mod uniforms;

use std::sync::Arc;

pub(super) use grid::ScratchCache;
use grid::{Grid, WallInputs, unique_number};
use mote_effect::{ParameterNumbers, Space};
pub(super) use passes::{FluidPasses, FluidWork};
pub use snapshot::{FluidCells, FluidSnapshot, SmokeSummary};

use crate::{
    compile::{CompiledFluid, FluidSettings, GridLimits, Level},
    draw::VolumeItem,
    gpu::{Heap, HeapFull},
    gpu_util,
    transform::Transform,
};

/// All running fluids together may have this many times the cells of the largest one that fits.
const TOTAL_GRIDS: u64 = 2;

/// What the fluids of one step share.
pub(super) struct FluidContext<'a> {
    pub device: &'a wgpu::Device,
    pub scratch: &'a mut ScratchCache,
    /// The level, with the heap address of its colliders.
    pub level: Option<(&'a Level, u32)>,
    /// The sum of [`FluidSimulator::cost`] over all fluids.
    pub total_cost: u64,
    /// Whether a fluid was left out for want of room.
    pub overflows: bool,
    pub work: Vec<FluidWork>,
}

/// An emitter that takes part in the step with some pages.
#[derive(Clone, Copy)]
pub(super) struct ListedParticles {
    pub listed: u32,
    pub pages: u32,
    /// Multiplies its curve of size over life.
    pub size_scale: f32,
}

/// What an instance tells its fluids of the step.
pub(super) struct FluidInput<'a> {
    pub step: u64,
    pub seed: u32,
    /// Where the step leaves the instance, and how often it has teleported.
    pub placement: (Transform, u16),
    /// By an emitter's index in the effect.
    pub particles: &'a dyn Fn(usize) -> Option<ListedParticles>,
    /// The heap address of the list of its actors that are colliders, or 0.
    pub actor_colliders: u32,
    /// Whether the shared colliders are in the same step.
    pub meets_shared: bool,
}

impl FluidInput<'_> {
    fn has_moving_walls(&self) -> bool {
        self.actor_colliders != 0 || self.meets_shared
    }
}

/// One fluid of one instance.
#[derive(Clone, Debug)]
pub(super) struct FluidSimulator {
    compiled: Arc<CompiledFluid>,
    settings: Arc<FluidSettings>,
    /// The heap addresses of its colliders, and of each source's two curves.
    colliders: u32,
    curves: Vec<[u32; 2]>,
    /// `None` until something feeds it, and again once it has ended.
    grid: Option<Grid>,
    /// At least as many steps as the GPU will still keep any gas for.
    steps_left: u32,
    /// Where its last step left its grid in the effect, and the instance in the world.
    stepped: Option<(Transform, (Transform, u16))>,
    /// Whether the instance moved in that step.
    has_moved: bool,
    /// Changes whenever its gas does.
    revision: u64,
    /// The device had no memory for its grid. It does not try again until its settings change.
    is_refused: bool,
}

impl FluidSimulator {
    /// The gas of `previous` plays on in it, if their grids have the same cells.
    pub fn new(
        compiled: &Arc<CompiledFluid>,
        previous: Option<Self>,
        heap: &mut Heap,
    ) -> Result<Self, HeapFull> {
        let colliders = heap.share(&compiled.colliders)?;
        let mut address = |curve: &Option<_>| curve.as_ref().map_or(Ok(0), |it| heap.share(it));
        let curves = compiled
            .sources
            .iter()
            .map(|it| Ok([address(&it.curves[0])?, address(&it.curves[1])?]));
        let (grid, steps_left, stepped) =
            previous.map_or((None, 0, None), |it| (it.grid, it.steps_left, it.stepped));
        Ok(Self {
            compiled: compiled.clone(),
            settings: compiled.settings.clone(),
            colliders,
            curves: curves.collect::<Result<_, _>>()?,
            grid,
            steps_left,
            stepped,
            has_moved: false,
            revision: unique_number(),
            is_refused: false,
        })
    }

    pub fn name(&self) -> &str {
        &self.settings.fluid.name
    }

    pub fn is_running(&self) -> bool {
        self.grid.is_some()
    }

    /// What its grid counts for against the limit on all grids.
    pub fn cost(&self) -> u64 {
        self.grid.as_ref().map_or(0, |grid| GridLimits::cost(grid.cells()))
    }

    /// The memory that a checkpoint takes for it, and what it has besides that and the scratch.
    pub fn gpu_bytes(&self) -> [u64; 2] {
        self.grid.as_ref().map_or([0; 2], |grid| [grid.state_bytes(), grid.wall_bytes()])
    }

    /// It must follow [`FluidSimulator::new`], and any change of a parameter.
    pub fn set_parameters(&mut self, parameters: &[ParameterNumbers]) {
        let settings = self.compiled.settings_for(parameters, &self.settings);
        if !Arc::ptr_eq(&settings, &self.settings) {
            (self.settings, self.revision, self.is_refused) = (settings, unique_number(), false);
        }
    }

    /// Its grid, unless the settings have just done away with it. Only a step frees it, since keyframes
    /// also change the settings for views, and the gas must not depend on those.
    fn current_grid(&self) -> Option<&Grid> {
        let FluidSettings { fluid, cells, .. } = &*self.settings;
        self.grid.as_ref().filter(|grid| fluid.enabled && grid.cells() == *cells)
    }

    /// Makes a clone independent of its original, for a checkpoint or its restoring.
    pub fn detach(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        self.grid = self.grid.as_ref().map(|grid| grid.duplicate(device, encoder));
    }

    /// Joins the step, unless it has no gas and nothing may feed it.
    pub fn plan_step(&mut self, input: &FluidInput<'_>, cx: &mut FluidContext<'_>) {
        let (sources, carried) = (self.source_couplings(input), self.carried_couplings(input));
        let feeders = if self.compiled.sources.is_empty() { &carried } else { &sources };
        let is_fed = self.settings.fluid.enabled && !feeders.is_empty();
        if self.current_grid().is_none() || (!is_fed && self.steps_left == 0) {
            self.grid = None;
        }
        if is_fed && self.grid.is_none() {
            self.allocate(cx);
        }
        let linger_steps = self.linger_steps();
        self.steps_left =
            if is_fed { linger_steps } else { self.steps_left.clamp(1, linger_steps) - 1 };
        let FluidSettings { to_effect, closed_sides, .. } = *self.settings;
        if let Some(grid) = &self.grid {
            let rebuilds_walls = grid.walls.update(WallInputs {
                to_effect,
                instance: input.placement.0,
                closed_sides,
                colliders: self.compiled.colliders.clone(),
                level: cx.level.map(|(level, _)| level.clone()),
                may_move: input.has_moving_walls(),
            });
            let step = self.step_uniforms(input, grid, cx.level.map_or(0, |(_, address)| address));
            let pressure_cycles = self.settings.fluid.pressure_cycles;
            cx.work.push(FluidWork {
                grid: grid.clone(),
                step,
                sources,
                carried,
                rebuilds_walls,
                pressure_cycles,
            });
            self.revision = unique_number();
        }
        self.has_moved = self.previous_instance(input.placement) != input.placement.0;
        self.stepped = Some((to_effect, input.placement));
    }

    fn allocate(&mut self, cx: &mut FluidContext<'_>) {
        let (cells, limits) = (self.settings.cells, GridLimits::of(cx.device));
        let fits = limits.allow(cells)
            && cx.total_cost + GridLimits::cost(cells) <= TOTAL_GRIDS * limits.cells;
        if fits && !self.is_refused {
            self.grid =
                gpu_util::checked(cx.device, || Grid::new(cx.device, cells, cx.scratch)).ok();
            self.is_refused = self.grid.is_none();
        }
        cx.total_cost += self.cost();
        cx.overflows |= self.grid.is_none();
    }

    /// Where its gas stands in the world, given where the instance is drawn.
    fn drawn_transform(&self, instance: Transform) -> Transform {
        let stays_behind = self.settings.fluid.space == Space::World;
        self.stepped.filter(|_| stays_behind).map_or(instance, |(_, (stepped, _))| stepped)
    }

    /// What a view draws of it. `look_back` is the fraction of a step by which the time drawn is earlier.
    pub fn volume(&self, instance: Transform, look_back: f32) -> Option<VolumeItem> {
        let (grid, settings) = (self.current_grid()?, &self.settings);
        Some(VolumeItem {
            id: grid.walls.id,
            revision: self.revision,
            gas: grid.gas.clone(),
            velocity: grid.velocity.clone(),
            walls: grid.walls.words.clone(),
            walls_cast_shadows: self.compiled.has_stand_in_walls || grid.walls.has_level(),
            cells: settings.cells,
            closed_sides: settings.closed_sides,
            to_effect: settings.to_effect,
            instance: self.drawn_transform(instance),
            look: settings.look.clone(),
            look_back,
        })
    }
}
