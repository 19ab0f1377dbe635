//! When a full kernel has buffers, and what the CPU knows of its particles.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use mote_kernel::{Row, full::StepValues};

use super::{
    buffers::{
        ALIVE, GRANTED, HITS, KernelBuffers, NON_FINITE, REFUSED, SEEN, SEEN_BORN, Sides, TOTALS,
    },
    diagnosis::Observations,
    passes::KernelPasses,
    script::Script,
    work::KernelStep,
};
use crate::{
    clock::STEPS_PER_SECOND,
    compile::{FullProgram, Program},
    records::{self, EMITTER_RESET},
    sim::{
        camera::KernelCamera,
        emitter::EmitterState,
        kernel_texture::KernelTexture,
        plan::BirthBounds,
        pool::Demand,
        simulator::{Activity, EmitterReadback, Population, Simulator, StepContext},
    },
    transform::Transform,
};

/// An empty kernel that may have more births keeps its buffers for this many steps after the last.
const IDLE_STEPS: u64 = 120;

#[derive(Clone, Debug)]
struct Running {
    buffers: KernelBuffers,
    sides: Sides,
    first_step: u64,
    /// Whether the passes of a step have run, which the first step may leave out.
    has_moved: bool,
    /// The last step in which the emitter let the kernel make particles.
    last_active: u64,
    totals: [u32; TOTALS],
    last_read_back: Option<u64>,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct FullKernelSimulator {
    program: Arc<FullProgram>,
    /// The program's, with this instance's parameters.
    uniforms: Vec<Row>,
    running: Option<Running>,
    has_begun: bool,
    observations: Observations,
}

impl FullKernelSimulator {
    pub fn new(program: &Arc<FullProgram>) -> Self {
        Self {
            program: program.clone(),
            uniforms: program.rows.clone(),
            running: None,
            has_begun: false,
            observations: Observations::default(),
        }
    }

    /// Adds a request for each parent event, and gives the most children that they can have.
    fn expect_children(&self, emitter: &EmitterState, step: &mut StepContext<'_>) -> u64 {
        let is_open = emitter.is_enabled() && emitter.compiled.schedule.is_open(step.input.step);
        let events = emitter
            .compiled
            .parent_events
            .iter()
            .filter(|_| is_open && self.program.records_births);
        let mut total = 0;
        for event in events {
            let parent = step.parents[event.parent];
            let amount = emitter.emission.sources[event.entry].amount;
            let children = event.max_children(parent.population.max_alive, amount);
            if let Some(listed) = parent.listed.filter(|_| children > 0) {
                step.plan.add_parent_event(emitter.compiled.generation, event.row, listed);
                total = children.saturating_add(total).min(u32::MAX.into());
            }
        }
        total
    }

    /// Starts it, or lets it stop. `None` while it is dormant.
    fn work(
        &mut self,
        emitter: &EmitterState,
        (asked, max_children): (u64, u64),
        context: &mut StepContext<'_>,
    ) -> Option<KernelPasses> {
        let (step, schedule, plan) =
            (context.input.step, &emitter.compiled.schedule, &self.program.plan);
        let emits = context.instance_emits && emitter.is_enabled();
        let (is_open, may_ask) =
            (emits && schedule.is_open(step), emits && !schedule.is_over(step));
        let (is_asked, has_parents) =
            (self.program.follows_emission(), self.program.links.has_parents);
        let is_active =
            (is_asked && asked + max_children > 0) || (is_open && self.activity().starts_by_itself);
        // When a readback comes depends on the frame rate, so a kernel that is repeatable must keep its state between bursts.
        let ended = self.running.take_if(|running| {
            let is_empty = running.totals[ALIVE] == 0
                && running.last_read_back.is_some_and(|read| read > running.last_active);
            let is_idle = step > running.last_active + IDLE_STEPS;
            let is_over = !may_ask && (!has_parents || is_idle);
            !is_active && is_empty && (!is_asked || is_over || (plan.uses_counters && is_idle))
        });
        if ended.is_some() {
            self.observations.end();
        }
        let is_first = self.running.is_none();
        if is_first && !is_active {
            return None;
        }
        self.has_begun = true;
        let running = self.running.get_or_insert_with(|| Running {
            buffers: KernelBuffers::new(context.device, &self.program),
            sides: vec![false; plan.stores.len()],
            first_step: step,
            has_moved: false,
            last_active: step,
            totals: [0; TOTALS],
            last_read_back: None,
        });
        if is_active {
            running.last_active = step;
        }

        let pose = context.input.transforms[1].around(&self.program.pose);
        let (Transform { translation, rotation, scale }, space) = match emitter.compiled.is_local {
            true => (Transform::IDENTITY, pose),
            false => (pose, Transform::IDENTITY),
        };
        let asked = match is_asked {
            true => asked as u32,
            // With no emission, Mote fills every slot at once.
            false => u32::from(is_first && plan.starts_particles()) * plan.capacity,
        };
        // Mote's births are no part of the kernel, so only an emitter that has stopped must hide its particles.
        let has_stopped =
            if is_asked { !is_open && max_children == 0 && !has_parents } else { !is_open };
        let mut work = KernelStep {
            program: self.program.clone(),
            listed: context.plan.emitters.len() as u32,
            uniforms: self.uniforms.clone(),
            step,
            seed: records::hash(context.seed ^ records::hash(emitter.compiled.seed)),
            transform: Mat4::from_scale_rotation_translation(
                self.program.stretch * scale,
                rotation,
                translation,
            ),
            is_first,
            asked,
            max_children: max_children.min(plan.capacity.into()) as u32,
            stands_still: is_first
                && asked > 0
                && plan.takes_spawn_count()
                && !plan.has_spawn_pass(),
            is_closed: !plan.takes_spawn_count() && has_stopped,
            sides_before: running.sides.clone(),
        };
        let is_first_move =
            (!is_first || work.stands_still) && !std::mem::replace(&mut running.has_moved, true);
        plan.feed(&moment(&work, is_first_move, context.camera, space), &mut work.uniforms);
        let (script, device) = (Script::new(&work), context.device);
        running.sides.clone_from(&script.sides);
        running.buffers.fit_script(device, size_of_val(&*script.words) as u64);
        let depth =
            plan.stores.iter().any(|it| it.is_depth).then(|| context.camera.depth(device).clone());
        Some(KernelPasses {
            device: device.clone(),
            buffers: running.buffers.clone(),
            script,
            depth,
            is_first,
        })
    }
}

fn moment(
    work: &KernelStep,
    is_first_move: bool,
    camera: &KernelCamera,
    space: Transform,
) -> StepValues {
    let space = Mat4::from_scale_rotation_translation(
        Vec3::splat(space.scale),
        space.rotation,
        space.translation,
    );
    let plan = &work.program.plan;
    let camera = if plan.uses_camera() { camera.inputs(space, plan) } else { Default::default() };
    let step_seconds = 1.0 / STEPS_PER_SECOND as f64;
    let key = records::hash(work.seed ^ records::hash(work.step as u32));
    StepValues {
        substep_seconds: if work.stands_still {
            0.0
        } else {
            step_seconds / f64::from(plan.substeps)
        },
        time: work.step as f64 * step_seconds,
        step: work.step as u32,
        is_first_move,
        random: [0, 1, 2, 3].map(|lane| records::hash(key ^ records::hash(lane))),
        transform: work.transform.to_cols_array_2d(),
        inverse_transform: work.transform.inverse_or_zero().to_cols_array_2d(),
        camera,
    }
}

impl Simulator for FullKernelSimulator {
    /// While it runs, it holds a pool slot for each of its own. The births that it lists give those their ids.
    fn plan_step(&mut self, emitter: &mut EmitterState, step: &mut StepContext<'_>) -> bool {
        let first_birth = step.plan.births.len();
        step.plan.births.push(bytemuck::Zeroable::zeroed());
        let asked = step.schedule_births(emitter);
        if !self.program.records_births {
            step.plan.births.truncate(first_birth + 1);
        }
        let own_births = step.plan.births.len();
        let max_children = self.expect_children(emitter, step);
        let work = self.work(emitter, (asked, max_children), step);
        if work.as_ref().is_none_or(|work| work.is_first) {
            step.pool.release_all(&mut emitter.pages, 0);
        }
        let Some(work) = work else {
            step.plan.births.truncate(first_birth);
            return false;
        };
        // What a full pool refused, it asks for again in each step.
        let (held, wanted) = (emitter.pages.id_limit(), u64::from(self.program.slots()));
        step.pool.extend(&mut emitter.pages, wanted, Demand::Certain);
        let count = emitter.pages.id_limit().min(wanted).saturating_sub(held);
        step.plan.births[first_birth].count = count as u32;
        if work.is_first {
            emitter.flags |= EMITTER_RESET;
            emitter.counts.dropped += wanted - count;
        }
        let (state, debug) = (work.buffers.state.clone(), KernelBuffers::DEBUG_OFFSET);
        step.plan.add_own_passes(emitter, Box::new(work));
        step.plan.add_emitter(
            emitter,
            step.owner,
            step.input.step,
            first_birth,
            BirthBounds::default(),
        );
        if step.plan.births.len() > own_births {
            step.plan.admit_after_parents(emitter);
        }
        step.plan.read_back(emitter, &state, 0..TOTALS as u64 * 4);
        step.plan.read_back(emitter, &state, debug..debug + self.program.debug_bytes());
        true
    }

    fn apply_readback(
        &mut self,
        emitter: &mut EmitterState,
        readback: &EmitterReadback<'_>,
    ) -> bool {
        let running = self.running.as_mut().filter(|running| readback.step >= running.first_step);
        let Some((running, (totals, debug_words))) =
            running.zip(readback.words.split_first_chunk())
        else {
            return false;
        };
        let before = std::mem::replace(&mut running.totals, *totals);
        let rise = |word: usize| u64::from(totals[word].wrapping_sub(before[word]));
        let steps = readback.step - running.last_read_back.unwrap_or(running.first_step);
        let is_due = totals[GRANTED] > 0 || !self.program.follows_emission();
        let steps = if is_due { steps as u32 } else { 0 };
        self.observations.add(totals[SEEN], totals[ALIVE], totals[NON_FINITE], steps);
        running.last_read_back = Some(readback.step);
        emitter.counts.hits += rise(HITS);
        emitter.counts.spawned +=
            rise(if self.program.follows_emission() { GRANTED } else { SEEN_BORN });
        emitter.counts.dropped += rise(REFUSED);
        emitter.counts.non_finite += rise(NON_FINITE);
        emitter.set_alive(totals[ALIVE]);
        debug_words.clone_into(&mut emitter.diagnostics().debug_words);
        false
    }

    fn population(&self, emitter: &EmitterState) -> Population {
        let max_alive = emitter.pages.id_limit().min(self.program.plan.capacity.into());
        Population { max_alive, reuses_slots: true }
    }

    fn textures(&self) -> Vec<KernelTexture<'_>> {
        let (Some(running), plan) = (&self.running, &self.program.plan) else { return Vec::new() };
        let all = plan.textures.iter().zip(&self.program.images);
        all.map(|((name, store), image)| KernelTexture {
            name,
            store: &plan.stores[*store],
            buffer: running.buffers.side(*store, running.sides[*store]),
            image: image.as_ref(),
        })
        .collect()
    }

    fn diagnosis(&self) -> Option<String> {
        self.observations.diagnosis(&self.program)
    }

    fn activity(&self) -> Activity {
        let plan = &self.program.plan;
        Activity {
            is_running: self.running.is_some(),
            starts_by_itself: !self.has_begun
                || !self.program.follows_emission()
                || (self.running.is_some() && plan.revives && plan.starts_particles()),
            awaits_readback: false,
        }
    }

    fn set_program(&mut self, program: &Program) -> bool {
        let Program::FullKernel(program) = program else { return false };
        let continues = program.continues(&self.program);
        self.observations = self.observations.after_change();
        (self.program, self.uniforms) = (program.clone(), program.rows.clone());
        continues
    }

    fn set_uniforms(&mut self, first: usize, words: &[u32]) {
        self.uniforms.as_flattened_mut()[first..][..words.len()].copy_from_slice(words);
    }

    fn gpu_bytes(&self) -> u64 {
        self.running.as_ref().map_or(0, |running| running.buffers.bytes())
    }

    fn detach(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if let Some(running) = &mut self.running {
            running.buffers = running.buffers.copied(device, encoder);
        }
    }
}
