//! The engine that a host holds: instances in, commands out.

mod checkpoint;
mod drawing;
mod packs;
mod snapshot;

use std::{cmp::Reverse, time::Duration};

pub use checkpoint::Checkpoint;
pub(crate) use packs::Source;
pub use packs::{LoadedScene, PackLoader, ParameterError, ParameterValue};
pub use snapshot::{Particle, Snapshot};

use crate::{
    Budget, Instance, InstanceId, Level, LoadedEffect, Transform, clock,
    draw::{DrawShortage, PipelineCache, Renderer},
    instance::{Adoption, Crowd, Roster, Turns},
    loading::Loader,
    memory::{Pool, Table},
    records::{PAGE_SLOTS, Tally},
    step::{Plan, Stepper},
    timer::Timer,
};

/// After a stall or a prewarm, an instance catches up by this many steps a call.
const STEPS_A_CALL: u32 = 16;
const LONGEST_STALL: Duration = Duration::from_secs(10);

/// The particle pool's figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// The slots that emitters hold.
    pub reserved: u64,
    /// The memory of those slots.
    pub bytes: u64,
    /// The most that `bytes` may reach.
    pub budget_bytes: u64,
    /// All the GPU memory of the simulation: the pool with its free room, and every table.
    pub allocated_bytes: u64,
}

/// What did not fit in the device's largest storage binding, and so is left out. Higher device limits
/// make room. Particles that find none are counted in [`EmitterStats`](crate::EmitterStats) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortage {
    /// The settings, models and vector fields of the effects that play.
    #[error("the emitters, models and vector fields do not fit in this GPU's largest buffer")]
    Effects,
    /// The level.
    #[error("the level's triangles do not fit in this GPU's largest buffer")]
    Level,
    /// What one step works in.
    #[error(
        "the neighbour grids (at most 1,024) and the lists of births do not fit in this GPU's largest buffer"
    )]
    Scratch,
    /// A limit of drawing.
    #[error(transparent)]
    Drawing(DrawShortage),
}

/// What a checkpoint keeps of the CPU's side.
#[derive(Clone, Debug)]
struct World {
    instances: Crowd,
    pool: Pool,
    roster: Roster,
}

/// Simulates and draws any number of effects on a host's device.
///
/// Each frame, [`advance`](Self::advance) the clock, then record [`simulate`](Self::simulate) and a
/// [`draw`](Self::draw) for each view. Submit every encoder that it was given, in order. It never waits for the GPU.
pub struct Engine {
    device: wgpu::Device,
    world: World,
    spawned: u64,
    budget: Budget,
    loader: Loader,
    stepper: Stepper,
    renderer: Renderer,
    level: Option<Level>,
    shortage: Option<Shortage>,
}

impl Engine {
    /// Any device with wgpu's default limits will do. Higher limits allow a larger pool.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let stepper = Stepper::new(device);
        let pool = Pool::new(Table::most_bytes(device));
        Self {
            device: device.clone(),
            world: World { instances: Crowd::default(), pool, roster: Roster::default() },
            spawned: 0,
            budget: Budget::default(),
            loader: Loader::new(device, queue, &stepper.step_layout),
            stepper,
            renderer: Renderer::new(device, queue, PipelineCache::new(device).into()),
            level: None,
            shortage: None,
        }
    }

    /// Limits the pool. Particles that are alive stay.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
        self.world.pool.set_budget(budget);
    }

    /// Gives the geometry that colliding particles meet, besides their own effect's colliders.
    pub fn set_level(&mut self, level: Option<Level>) {
        self.level = level;
        self.stepper.state.heap.sweep();
    }

    /// Starts an instance of `effect`, which must have been loaded for this engine.
    pub fn spawn(&mut self, effect: &LoadedEffect, place: Transform) -> InstanceId {
        let id = InstanceId(self.spawned);
        self.spawned += 1;
        let instance = Instance::new(effect, place, id.0 as u32, self.world.instances.now());
        self.world.instances.awake.insert(id, instance);
        id
    }

    /// `None` once it has been removed.
    pub fn instance(&self, id: InstanceId) -> Option<&Instance> {
        self.world.instances.get(id)
    }

    /// `None` once it has been removed.
    pub fn instance_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        self.world.instances.get_mut(id)
    }

    /// Ends an instance at once, particles and all.
    pub fn remove(&mut self, id: InstanceId) {
        let World { instances, pool, roster } = &mut self.world;
        for run in instances.remove(id).into_iter().flat_map(|instance| instance.runs) {
            roster.dismiss(pool, run);
        }
    }

    /// Moves every instance's clock on, by at most 10 s: nobody wants to watch a longer pause be caught up.
    pub fn advance(&mut self, elapsed: Duration) {
        let instances = &mut self.world.instances;
        instances.set_time(
            instances.now().saturating_add(clock::duration_ticks(elapsed.min(LONGEST_STALL))),
        );
    }

    /// Records the fixed steps that bring the instances up to their clocks.
    ///
    /// A call takes at most 16 steps, so an instance that is further behind, after a stall or for
    /// its prewarm, catches up over the next frames. Calling it again with no time passed costs nothing.
    pub fn simulate(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.simulate_steps(encoder, STEPS_A_CALL);
    }

    /// The pool's figures.
    pub fn stats(&self) -> PoolStats {
        let pool = &self.world.pool;
        PoolStats {
            reserved: pool.held_slots(),
            bytes: pool.held_bytes(),
            budget_bytes: pool.budget_bytes(),
            allocated_bytes: self.stepper.bytes() + self.world.full_kernel_bytes(),
        }
    }

    /// The most emitters that this device can hold, in all instances together.
    #[doc(hidden)]
    pub fn max_emitters(&self) -> usize {
        Roster::max_runs(&self.device)
    }

    #[doc(hidden)]
    pub fn loader(&self) -> &Loader {
        &self.loader
    }

    /// Sets the clock that [`Engine::advance`] moves. Steps that were taken are not undone.
    #[doc(hidden)]
    pub fn set_time(&mut self, seconds: f64) {
        self.world.instances.set_time(clock::ticks(seconds));
    }

    /// Times each pass of the simulation, which costs a little.
    #[doc(hidden)]
    pub fn set_timer(&mut self, timer: Option<Timer>) {
        self.stepper.dispatcher.timer = timer;
    }

    /// Like [`Engine::simulate`], with at most `most` steps.
    #[doc(hidden)]
    pub fn simulate_steps(&mut self, encoder: &mut wgpu::CommandEncoder, most: u32) {
        self.hear_reports();
        self.adopt_changes(encoder);
        self.world.instances.awake.values_mut().for_each(Instance::note_place);
        if self.world.pool.wants_repacking(self.world.instances.steps_since_rest()) {
            self.repack(encoder);
        }
        for _ in 0..most {
            if !self.is_behind() {
                break;
            }
            self.step(encoder);
        }
        self.world.instances.rest();
        self.stepper.uploader.finish(encoder);
    }

    /// Whether some instance has steps yet to take.
    #[doc(hidden)]
    pub fn is_behind(&self) -> bool {
        self.world.instances.awake.values().any(Instance::is_behind)
    }

    /// Takes in the figures that the GPU has finished, and says whether more are on the way.
    #[doc(hidden)]
    pub fn hear_reports(&mut self) -> bool {
        self.stepper.reports.deliver(&mut self.world.instances);
        self.stepper.reports.are_on_the_way()
    }

    /// What the device last had no room for, since this was last asked.
    pub fn take_shortage(&mut self) -> Option<Shortage> {
        self.shortage.take()
    }

    fn report_shortage(&mut self, shortage: Shortage) {
        if self.shortage.replace(shortage) != Some(shortage) {
            tracing::warn!("{shortage}, of {} MiB", Table::most_bytes(&self.device) >> 20);
        }
    }

    fn adopt_changes(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let World { instances, pool, roster } = &mut self.world;
        if !instances.awake.values().any(Instance::has_changed) {
            return;
        }
        let Stepper { uploader, state, .. } = &mut self.stepper;
        instances.note_changed_effects();
        state.heap.sweep();
        let heap = &mut state.heap;
        let mut adoption = Adoption { pool, roster, heap, uploader, encoder, added_rows: None };
        let changed = instances.awake.values_mut().filter(|instance| instance.has_changed());
        let refused = changed.filter_map(|instance| instance.adopt(&mut adoption).err()).count();
        let needs_repacking = adoption.added_rows.is_some();
        let tallies = u64::from(roster.tallies().next_power_of_two()) * size_of::<Tally>() as u64;
        state.tallies.grow(&self.device, encoder, tallies);
        if needs_repacking {
            self.repack(encoder);
        }
        if refused > 0 {
            self.report_shortage(Shortage::Effects);
        }
    }

    fn repack(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let World { instances, pool, .. } = &mut self.world;
        let moves = pool.repack(instances.awake_runs().map(|run| {
            let streams =
                std::mem::take(&mut run.needs_new_streams).then_some(run.emitter.streams.count);
            (&mut run.holding, streams)
        }));
        let pages = (pool.held_slots() / u64::from(PAGE_SLOTS)) as u32;
        self.stepper.repack(encoder, &moves, pages, pool.capacity_bytes());
    }

    fn step(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let World { instances, pool, .. } = &mut self.world;
        let priorities = instances.priorities();
        let mut stepping: Vec<_> =
            instances.awake.iter_mut().filter(|(_, it)| it.is_behind()).collect();
        stepping.sort_by_key(|(_, instance)| Reverse(instance.priority));
        // Pages that any instance gives back go first to those of the highest priority.
        stepping
            .iter_mut()
            .flat_map(|(_, it)| &mut it.runs)
            .for_each(|run| run.release_pages(pool));
        let mut turns = Turns::default();
        turns.list.reserve(stepping.len());
        for (id, instance) in stepping {
            let rank = priorities.partition_point(|higher| *higher > instance.priority);
            pool.serve_rank(rank, priorities.len());
            instance.take_step(*id, &self.device, pool, &mut turns);
        }
        if turns.list.is_empty() {
            return;
        }
        let most_scratch_rows = (Table::most_bytes(&self.device) / 16).min(1 << 30) as u32;
        let mut plan = Plan::new(&turns.list, &turns.births, most_scratch_rows);
        let Stepper { uploader, state, .. } = &mut self.stepper;
        state.pool.grow(&self.device, encoder, pool.capacity_bytes());
        match self.level.as_ref().map(|level| state.heap.place(uploader, encoder, &level.0)) {
            Some(Ok(level)) => plan.listing.runs.iter_mut().for_each(|run| run.level = level),
            Some(Err(_)) => self.report_shortage(Shortage::Level),
            None => {}
        }
        if plan.overflows {
            self.report_shortage(Shortage::Scratch);
        }
        self.stepper.step(encoder, plan);
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let instances = self.world.instances.all().count();
        f.debug_struct("Engine")
            .field("instances", &instances)
            .field("pool", &self.stats())
            .finish()
    }
}
