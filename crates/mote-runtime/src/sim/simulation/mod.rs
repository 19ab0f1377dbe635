//! Runs the steps: applies the host's changes, has each instance plan, and records the passes.

mod actors;
mod animation;
mod checkpoint;
mod instance_textures;
mod shared_colliders;
mod snapshot;
mod view;

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

pub use actors::{PosedActors, ShownActor};
pub use checkpoint::Checkpoint;
use glam::Vec3;
use instance_textures::InstanceTextures;
pub use shared_colliders::ColliderId;
use shared_colliders::{SharedColliders, UploadedList};
pub use snapshot::{Particle, Snapshot};

use super::{
    actors::{ActorJobs, ActorPasses},
    fluid::{FluidContext, FluidPasses, FluidSimulator},
    gpu_state::GpuState,
    instance::{ChangeContext, EmitterInstance, EmitterTable, Instance, StepResources},
    plan::StepPlan,
    pool::{Budget, PageAllocator},
    store::{InstanceId, InstanceStore},
};
use crate::{
    clock::{self, Ticks},
    compile::{EffectCompiler, Level, LoadedEffect, SharedPipelines},
    gpu::max_binding_bytes,
    records::{Counters, EMITTER_BYTES, EMITTER_MEETS_SHARED, PAGE_SLOTS, Pose},
    transform::Transform,
};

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

/// What did not fit in the device's largest storage binding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overflow {
    pub effects: bool,
    pub level: bool,
    pub scratch: bool,
    pub fluids: bool,
}

/// The CPU's side of the simulation, which a checkpoint keeps.
#[derive(Debug)]
pub(super) struct World {
    pub instances: InstanceStore,
    pool: PageAllocator,
    pub emitters: EmitterTable,
    /// The indices of the instances that have dead pages to free at their next step.
    with_dead_pages: Vec<u32>,
    with_actors: BTreeSet<InstanceId>,
    shared: SharedColliders,
}

impl World {
    fn has_fluids(&self) -> bool {
        self.instances.effects().any(|effect| !effect.fluids.is_empty())
    }

    /// A figure, summed over every fluid of every instance.
    fn sum_of_fluids(&self, figure: fn(&FluidSimulator) -> u64) -> u64 {
        if !self.has_fluids() {
            return 0;
        }
        self.instances.all().flat_map(|(_, instance)| &instance.fluids).map(figure).sum()
    }

    /// The memory that simulators have outside the pool.
    fn simulator_bytes(&self) -> u64 {
        if !self.instances.effects().any(|effect| effect.has_own_buffers) {
            return 0;
        }
        let emitters = self.instances.all().flat_map(|(_, instance)| &instance.emitters);
        emitters.map(|emitter| emitter.simulator().gpu_bytes()).sum()
    }
}

pub(crate) struct Simulation {
    device: wgpu::Device,
    pub(super) world: World,
    pub gpu: GpuState,
    pub overflow: Overflow,
    spawned: u64,
    budget: Budget,
    level: Option<Level>,
    max_binding_bytes: u64,
    /// Where the camera last was, for thinning the instances that keyframes move.
    eye: Option<Vec3>,
    plan: StepPlan,
    actor_passes: ActorPasses,
    shared_list: UploadedList,
    /// Whether the last uploaded list of emitters covers every allocated page, so that a view can reuse it.
    listing_is_complete: bool,
    // The rest is storage that each frame reuses.
    /// The indices of the instances that have steps to take.
    behind: Vec<u32>,
    /// The indices of the instances to test for sleep once the steps are taken.
    sleep_candidates: Vec<u32>,
    /// The indices of the awake instances that have keyframes.
    animated: Vec<u32>,
    view_instances: Vec<[u32; 2]>,
    view_poses: Vec<[Pose; 2]>,
    instance_textures: InstanceTextures,
}

impl Simulation {
    pub fn new(device: &wgpu::Device, pipelines: Arc<SharedPipelines>) -> Self {
        let max_binding_bytes = max_binding_bytes(device);
        Self {
            device: device.clone(),
            world: World {
                instances: InstanceStore::default(),
                pool: PageAllocator::new(max_binding_bytes),
                emitters: EmitterTable::default(),
                with_dead_pages: Vec::new(),
                with_actors: BTreeSet::new(),
                shared: SharedColliders::default(),
            },
            gpu: GpuState::new(device, pipelines),
            overflow: Overflow::default(),
            spawned: 0,
            budget: Budget::default(),
            level: None,
            max_binding_bytes,
            plan: StepPlan::default(),
            actor_passes: ActorPasses::new(device),
            shared_list: UploadedList::default(),
            listing_is_complete: false,
            behind: Vec::new(),
            sleep_candidates: Vec::new(),
            animated: Vec::new(),
            eye: None,
            view_instances: Vec::new(),
            view_poses: Vec::new(),
            instance_textures: InstanceTextures::default(),
        }
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
        self.world.pool.set_budget(budget);
    }

    pub fn set_level(&mut self, level: Option<Level>) {
        self.level = level;
    }

    /// The most emitters that this device can hold, in all instances together.
    pub fn max_emitters(&self) -> usize {
        (self.max_binding_bytes / EMITTER_BYTES) as usize
    }

    pub fn stats(&self) -> PoolStats {
        let pool = &self.world.pool;
        PoolStats {
            reserved: pool.held_slots(),
            bytes: pool.held_bytes(),
            budget_bytes: pool.budget_bytes(),
            allocated_bytes: self.gpu.bytes()
                + self.world.simulator_bytes()
                + self.world.sum_of_fluids(|it| it.gpu_bytes().iter().sum()),
        }
    }

    pub fn now(&self) -> Ticks {
        self.world.instances.now
    }

    pub fn set_time(&mut self, now: Ticks) {
        let World { instances, shared, .. } = &mut self.world;
        instances.now = now.min(Ticks::MAX / 4);
        shared.step = shared.step.min(clock::step_covering(instances.now) as i64);
    }

    pub fn spawn(&mut self, effect: &LoadedEffect, transform: Transform) -> InstanceId {
        self.spawned += 1;
        self.world.instances.spawn(effect, transform, self.spawned - 1)
    }

    pub fn instance(&self, id: InstanceId) -> Option<&Instance> {
        self.world.instances.get(id)
    }

    #[inline]
    pub fn instance_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        self.world.instances.get_mut(id)
    }

    pub fn remove(&mut self, id: InstanceId) {
        let World { instances, pool, emitters, with_actors, shared, .. } = &mut self.world;
        with_actors.remove(&id);
        shared.sharing.remove(&id);
        for emitter in instances.remove(id).into_iter().flat_map(|instance| instance.emitters) {
            emitters.remove(pool, emitter);
        }
    }

    /// Sets each instance's density by its distance from `eye`, or to 1 without it. Returns whether any has changed.
    pub fn thin_from(&mut self, eye: Option<Vec3>) -> bool {
        self.eye = eye;
        let all = self.world.instances.all();
        let changed: Vec<_> =
            all.filter_map(|(id, it)| Some((id, it.density_from(eye)?))).collect();
        for (id, share) in &changed {
            self.instance_mut(*id).into_iter().for_each(|instance| instance.set_density(*share));
        }
        !changed.is_empty()
    }

    /// The most steps that any instance has yet to take.
    pub fn steps_behind(&self) -> u64 {
        let instances = &self.world.instances;
        let awake = instances.awake.iter().filter_map(|id| instances.get(*id));
        awake.map(|instance| instance.steps_behind(instances.now)).max().unwrap_or(0)
    }

    pub fn awake_instances(&self) -> usize {
        self.world.instances.awake.len()
    }

    /// Hands the readbacks that have arrived to their emitters. Returns whether more are on their way.
    pub fn apply_readbacks(&mut self) -> bool {
        let World { instances, with_dead_pages, .. } = &mut self.world;
        self.gpu.readbacks.drain(|target, readback| {
            let [index, emitter] = target.owner;
            let Some(instance) = instances.at(index) else { return };
            // An edit may have moved the emitter in its instance's list.
            let is_target = |it: &EmitterInstance| it.state.serial == target.serial;
            let at = match instance.emitters.get(emitter as usize) {
                Some(found) if is_target(found) => Some(emitter as usize),
                _ => instance.emitters.iter().position(is_target),
            };
            let Some((simulator, state)) = at.map(|at| instance.emitters[at].parts()) else {
                return;
            };
            if simulator.apply_readback(state, readback)
                && !std::mem::replace(&mut instance.has_dead_pages, true)
            {
                with_dead_pages.push(index);
            }
        });
        self.gpu.readbacks.are_pending()
    }

    /// Records at most `max_steps` steps. Returns whether some instance is still behind its clock.
    /// Shared colliders wait for an instance that is at most `patience` steps behind them.
    pub fn simulate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        compiler: &EffectCompiler,
        max_steps: u32,
        patience: i64,
    ) -> bool {
        self.apply_readbacks();
        let needs_new_streams = self.apply_changes();
        let instances = &mut self.world.instances;
        let elapsed = clock::step_covering(instances.now)
            .saturating_sub(clock::step_covering(instances.simulated));
        instances.simulated = instances.now;
        if self.world.pool.wants_repacking(elapsed) || needs_new_streams {
            self.repack(encoder);
        }
        let level = self.level.as_ref().map_or(Ok(0), |level| self.gpu.heap.share(&level.0));
        self.overflow.level |= level.is_err();
        self.upload_tables(encoder);
        for _ in 0..max_steps {
            if self.behind.is_empty() {
                break;
            }
            self.advance_shared_colliders(patience);
            let (eye, shared_step) = (self.eye, self.world.shared.current_step());
            self.animate(encoder, |instance, is_behind| {
                if is_behind && instance.is_due(shared_step) {
                    instance.animate_step(compiler, eye);
                }
            });
            self.step(encoder, level.unwrap_or(0));
        }
        if self.behind.is_empty() {
            self.advance_shared_colliders(patience);
        }
        self.animate(encoder, |instance, is_behind| {
            if !is_behind {
                instance.animate_view();
            }
        });
        self.world.instances.put_to_sleep(&self.sleep_candidates);
        self.gpu.uploader.finish(encoder);
        !self.behind.is_empty()
    }

    /// Visits each awake instance once, and lists those that are behind. Returns whether any emitter's streams have changed.
    fn apply_changes(&mut self) -> bool {
        let max_emitters = self.max_emitters();
        let World { instances, pool, emitters: table, with_actors, shared, .. } = &mut self.world;
        let mut cx =
            ChangeContext { pool, table, heap: &mut self.gpu.heap, max_emitters, added_rows: None };
        instances.tidy();
        self.behind.clear();
        self.sleep_candidates.clear();
        self.animated.clear();
        let now = instances.now;
        shared.record(now);
        for position in 0..instances.awake.len() {
            let id = instances.awake[position];
            let index = id.index();
            instances.recount_priority(index);
            if let Some(instance) = instances.at(index).filter(|it| it.has_new_emitters()) {
                let old = instance.effect.clone();
                self.overflow.effects |= instance.apply_effect(index, &mut cx).is_err();
                let new = instance.effect.clone();
                let shares = new.as_ref().is_some_and(|it| it.source.shares_colliders());
                for (set, belongs) in
                    [(&mut *with_actors, instance.actors.is_some()), (&mut shared.sharing, shares)]
                {
                    _ = if belongs { set.insert(id) } else { set.remove(&id) };
                }
                instances.count_effects(old.as_ref(), new.as_ref());
                self.listing_is_complete = false;
            }
            let Some(instance) = instances.at(index) else { continue };
            if instance.has_new_parameters() {
                self.overflow.effects |= instance.apply_parameters(index, &mut cx).is_err();
            }
            if !shared.is_empty() {
                instance.align_steps();
            }
            instance.follow_clock(now);
            instance.record_transform();
            self.animated.extend(instance.is_animated().then_some(index));
            if instance.steps_behind(now) > 0 {
                self.behind.push(index);
            } else if instance.may_be_idle() {
                self.sleep_candidates.push(index);
            }
        }
        cx.added_rows.is_some()
    }

    fn upload_tables(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.gpu.flush_heap(encoder);
        let GpuState { uploader, buffers, .. } = &mut self.gpu;
        let rows = &mut self.world.emitters.rows;
        let counters = rows.extent().next_power_of_two() * size_of::<Counters>();
        buffers.counters.grow(&self.device, encoder, counters as u64);
        rows.upload(uploader, encoder, &mut buffers.emitter_table);
        self.world.instances.table.upload(uploader, encoder, &mut buffers.instance_table);
    }

    fn repack(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let World { instances, pool, .. } = &mut self.world;
        let emitters =
            instances.entries.iter_mut().flatten().flat_map(|it| &mut it.instance.emitters);
        let moves = pool.repack(emitters.map(|EmitterInstance { state, .. }| {
            let streams =
                std::mem::take(&mut state.needs_repacking).then_some(state.compiled.streams.count);
            (&mut state.pages, streams)
        }));
        let pages = (pool.held_slots() / u64::from(PAGE_SLOTS)) as u32;
        self.gpu.repack(encoder, &moves, pages, pool.capacity_bytes());
        self.listing_is_complete = false;
    }

    /// Takes one step of each instance that is behind.
    fn step(&mut self, encoder: &mut wgpu::CommandEncoder, level: u32) {
        let total_cost = self.world.sum_of_fluids(FluidSimulator::cost);
        let World { instances, pool, with_dead_pages, shared: colliders, .. } = &mut self.world;
        let shared_step = colliders.current_step();
        let (now, priorities) = (instances.now, instances.priorities());
        // Pages that any instance gives back go first to those of the highest priority.
        with_dead_pages.retain(|index| match instances.at(*index) {
            Some(instance) if instance.steps_behind(now) == 0 || !instance.is_due(shared_step) => {
                instance.has_dead_pages
            }
            Some(instance) => {
                instance.free_dead_pages(pool);
                false
            }
            None => false,
        });
        if priorities.len() > 1 {
            self.behind.sort_by_key(|index| Reverse(instances.at(*index).map(|it| it.priority)));
        }
        self.plan.reset(self.max_binding_bytes);
        let InstanceStore { entries, table: instance_table, .. } = instances;
        let (device, plan, camera) = (&self.device, &mut self.plan, &mut self.gpu.camera);
        let mut shared = StepResources {
            device,
            pool,
            plan,
            camera,
            instance_table,
            actors: ActorJobs::default(),
            parents: Vec::new(),
        };
        let mut fluids = FluidContext {
            device,
            scratch: &mut self.gpu.fluid_scratch,
            level: self.level.as_ref().map(|it| (it, level)),
            total_cost,
            overflows: false,
            work: Vec::new(),
        };
        let mut served = None;
        self.behind.retain(|&index| {
            let Some(instance) = entries[index as usize].as_mut().map(|it| &mut it.instance) else {
                return false;
            };
            if !instance.is_due(shared_step) {
                return true;
            }
            if served.replace(instance.priority) != Some(instance.priority) {
                let rank = priorities.partition_point(|higher| *higher > instance.priority);
                shared.pool.serve_rank(rank, priorities.len());
            }
            let first_listed = shared.plan.emitters.len();
            instance.plan_step(index, &mut shared);
            let meets_shared = shared_step.is_some() && instance.last_shared_step() == shared_step;
            if meets_shared {
                let listed = &mut shared.plan.emitters[first_listed..];
                listed.iter_mut().for_each(|it| it.flags |= EMITTER_MEETS_SHARED);
            }
            if !instance.fluids.is_empty() {
                instance.plan_fluids(shared.plan, meets_shared, &mut fluids);
            }
            let is_behind = instance.steps_behind(now) > 0;
            if !is_behind && instance.may_be_idle() {
                self.sleep_candidates.push(index);
            }
            is_behind
        });
        let FluidContext { work, overflows, .. } = fluids;
        self.overflow.fluids |= overflows;
        let mut actors = shared.actors;
        if shared_step.is_some() && self.list_shared_colliders(&mut actors).is_err() {
            self.overflow.effects = true;
            self.plan.emitters.iter_mut().for_each(|it| it.flags &= !EMITTER_MEETS_SHARED);
        }
        self.step_actors(encoder, actors);
        let World { instances, pool, .. } = &mut self.world;
        let pipelines = self.gpu.pipelines.clone();
        let fluids: Vec<_> =
            work.iter().map(|it| FluidPasses::new(&self.device, pipelines.fluid(), it)).collect();
        let GpuState { uploader, buffers, .. } = &mut self.gpu;
        instances.table.upload(uploader, encoder, &mut buffers.instance_table);
        if !self.plan.emitters.is_empty() {
            self.plan.finish();
            self.overflow.scratch |= self.plan.overflows;
            self.listing_is_complete =
                u64::from(self.plan.pages) * u64::from(PAGE_SLOTS) == pool.held_slots();
            buffers.pool.grow(&self.device, encoder, pool.capacity_bytes());
            self.gpu.step(encoder, &mut self.plan, level, &fluids);
        }
        let GpuState { buffers, heap, timer, .. } = &self.gpu;
        for fluid in &fluids {
            fluid.solve(encoder, buffers.with_particles(heap), timer.as_ref());
        }
    }
}
