//! An instance's part in a step.

use super::Instance;
use crate::{
    clock::STEP,
    compile::StepInput,
    gpu::DirtyTable,
    records::{self, InstanceRow},
    sim::{
        actors::ActorJobs,
        camera::KernelCamera,
        plan::StepPlan,
        pool::PageAllocator,
        simulator::{Parent, StepContext},
    },
};

/// A sleeping instance keeps at most this many of its latest triggers for when it wakes.
const MAX_HELD_TRIGGERS: usize = 256;

/// What the instances of one step share.
pub(in crate::sim) struct StepResources<'a> {
    pub device: &'a wgpu::Device,
    pub pool: &'a mut PageAllocator,
    pub plan: &'a mut StepPlan,
    pub camera: &'a mut KernelCamera,
    pub instance_table: &'a mut DirtyTable<InstanceRow>,
    pub actors: ActorJobs,
    /// Storage that each instance reuses.
    pub parents: Vec<Parent>,
}

impl Instance {
    pub(in crate::sim) fn free_dead_pages(&mut self, pool: &mut PageAllocator) {
        self.has_dead_pages = false;
        for emitter in &mut self.emitters {
            let (simulator, state) = emitter.parts();
            simulator.free_dead_pages(state, pool);
        }
    }

    /// Has each of its emitters plan the next step. `index` is its own in the store.
    pub(in crate::sim) fn plan_step(&mut self, index: u32, shared: &mut StepResources<'_>) {
        self.fire_timed_triggers();
        let step = self.next_step;
        self.next_step += 1;
        let Some(effect) = &self.effect else { return };
        if self.actors.as_mut().is_some_and(|actors| actors.take_step(step)) {
            // Ribbons break where a clip jumps back to its start.
            (self.motion.teleports, self.row_is_still) =
                (self.motion.teleports.wrapping_add(1), false);
        }
        let was_still = self.row_is_still && self.motion.is_still();
        let transforms = self.motion.take_step(step);
        if !was_still {
            self.mixed_seed = records::hash(effect.seed ^ records::hash(self.seed));
            let [start_pose, pose] = transforms.map(Into::into);
            let (seed, teleports) = (self.mixed_seed, self.motion.teleports.into());
            shared
                .instance_table
                .set(index, InstanceRow { start_pose, pose, seed, teleports, unused: [0; 2] });
            self.row_is_still = transforms[0] == transforms[1];
        }

        let stopped = step >= self.stop_step;
        let refills = self.density.update(step, self.requested_density.into());
        let density = self.density.density();
        let has_parents = effect.has_parents;
        if has_parents {
            shared.parents.resize(self.emitters.len(), Parent::default());
        }
        let refills = if stopped { &[][..] } else { &refills };
        let mut context = StepContext {
            device: shared.device,
            pool: shared.pool,
            plan: shared.plan,
            camera: shared.camera,
            input: StepInput {
                step,
                transforms,
                triggers: &self.triggers,
                stopped,
                density,
                refills,
            },
            seed: self.mixed_seed,
            instance_emits: self.emits_in(step) && density > 0.0,
            steps_asleep: self.density.steps_asleep(step),
            owner: [index, 0],
            parents: &mut shared.parents,
        };
        self.was_listed = false;
        for &emitter in &effect.order {
            context.owner[1] = emitter as u32;
            if let Some(actors) = &self.actors {
                context.input.transforms = actors.parent_transforms(emitter, transforms);
            }
            let (simulator, state) = self.emitters[emitter].parts();
            let is_listed = simulator.plan_step(state, &mut context);
            self.was_listed |= is_listed;
            if has_parents {
                let listed = (is_listed && state.pages.pages() > 0).then_some(state.listed);
                context.parents[emitter] =
                    Parent { population: simulator.population(state), listed };
            }
        }
        if let Some(actors) = &mut self.actors {
            let has_gas = self.fluids.iter().any(|fluid| fluid.is_running());
            actors.plan_step(transforms, self.was_listed || has_gas, &mut shared.actors);
        }
        if !self.triggers.is_empty() {
            self.retire_triggers(step, density == 0.0 && !stopped);
        }
    }

    /// Drops the triggers that have burst. Those that it slept through wait for as long as their particles would live.
    fn retire_triggers(&mut self, step: u64, is_asleep: bool) {
        let horizons =
            self.emitters.iter().map(|it| it.state.compiled.schedule.horizon(&it.state.emission));
        let horizon = if is_asleep { horizons.max().unwrap_or(0) } else { 0 };
        let held = self.triggers.iter().filter(|fired| fired.step <= step).count();
        let mut surplus = held.saturating_sub(MAX_HELD_TRIGGERS);
        self.triggers.retain(|fired| {
            let is_surplus = fired.step <= step && surplus > 0;
            surplus -= usize::from(is_surplus);
            fired.step > step
                || (is_asleep
                    && !is_surplus
                    && !fired.is_placed()
                    && fired.time.saturating_add(horizon) > step * STEP)
        });
    }
}
