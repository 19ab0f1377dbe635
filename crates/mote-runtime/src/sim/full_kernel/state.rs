//! When a full kernel has buffers, and what the CPU knows of its particles.

use std::sync::Arc;

use glam::Mat4;
use mote_kernel::{Row, full::StepValues};

use super::{
    buffers::{ALIVE, GRANTED, KernelBuffers, NON_FINITE, REFUSED, SEEN_BORN, Sides, TOTALS},
    work::{KernelStep, spawns},
};
use crate::{
    clock::STEPS_PER_SECOND,
    compile::{FullProgram, Program},
    records::{self, BirthRequest, EMITTER_RESET},
    sim::{
        emitter::EmitterState,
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
}

impl FullKernelSimulator {
    pub fn new(program: &Arc<FullProgram>) -> Self {
        Self {
            program: program.clone(),
            uniforms: program.rows.clone(),
            running: None,
            has_begun: false,
        }
    }

    /// Starts it, or lets it stop. `None` while it is dormant.
    fn work(
        &mut self,
        emitter: &EmitterState,
        asked: u64,
        context: &StepContext<'_>,
    ) -> Option<KernelStep> {
        let (step, schedule, plan) =
            (context.input.step, &emitter.compiled.schedule, &self.program.plan);
        let emits = context.instance_emits && emitter.is_enabled();
        let (is_open, may_ask) =
            (emits && schedule.is_open(step), emits && !schedule.is_over(step));
        let is_asked = plan.takes_spawn_count();
        let is_active = (is_asked && asked > 0) || (is_open && self.activity().starts_by_itself);
        // When a readback comes depends on the frame rate, so a kernel that is repeatable must keep its state between bursts.
        self.running.take_if(|running| {
            let is_empty = running.totals[ALIVE] == 0
                && running.last_read_back.is_some_and(|read| read > running.last_active);
            let is_idle = plan.uses_counters && step > running.last_active + IDLE_STEPS;
            !is_active && is_empty && (!is_asked || !may_ask || is_idle)
        });
        let is_first = self.running.is_none();
        if is_first && !is_active {
            return None;
        }
        self.has_begun = true;
        let running = self.running.get_or_insert_with(|| Running {
            buffers: KernelBuffers::new(context.device, plan),
            sides: vec![false; plan.stores.len()],
            first_step: step,
            last_active: step,
            totals: [0; TOTALS],
            last_read_back: None,
        });
        if is_active {
            running.last_active = step;
        }

        let Transform { translation, rotation, scale } = match emitter.compiled.is_local {
            true => Transform::IDENTITY,
            false => context.input.transforms[1].around(&self.program.pose),
        };
        let asked = if is_asked { asked as u32 } else { 0 };
        let mut work = KernelStep {
            program: self.program.clone(),
            buffers: running.buffers.clone(),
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
            stands_still: is_first && asked > 0 && !plan.passes.iter().any(spawns),
            is_closed: !is_asked && !is_open,
            sides_before: running.sides.clone(),
            sides_after: Vec::new(),
        };
        plan.feed(&moment(&work), &mut work.uniforms);
        work.passes()
            .flat_map(|(_, pass)| &pass.swaps)
            .for_each(|&store| running.sides[store] ^= true);
        work.sides_after.clone_from(&running.sides);
        Some(work)
    }
}

fn moment(work: &KernelStep) -> StepValues {
    let step_seconds = 1.0 / STEPS_PER_SECOND as f64;
    let key = records::hash(work.seed ^ records::hash(work.step as u32));
    StepValues {
        step_seconds: if work.stands_still { 0.0 } else { step_seconds },
        time: work.step as f64 * step_seconds,
        step: work.step as u32,
        random: [0, 1, 2, 3].map(|lane| records::hash(key ^ records::hash(lane))),
        transform: work.transform.to_cols_array_2d(),
        inverse_transform: work.transform.inverse_or_zero().to_cols_array_2d(),
    }
}

impl Simulator for FullKernelSimulator {
    /// While it runs, it holds a pool slot for each of its own. The births that it lists give those their ids.
    fn plan_step(&mut self, emitter: &mut EmitterState, step: &mut StepContext<'_>) -> bool {
        let first_birth = step.plan.births.len();
        let asked = step.schedule_births(emitter);
        step.plan.births.truncate(first_birth);
        let work = self.work(emitter, asked, step);
        if work.as_ref().is_none_or(|work| work.is_first) {
            step.pool.release_all(&mut emitter.pages, 0);
        }
        let Some(work) = work else { return false };
        // What a full pool refused, it asks for again in each step.
        let (held, wanted) = (emitter.pages.id_limit(), u64::from(self.program.slots()));
        step.pool.extend(&mut emitter.pages, wanted, Demand::Certain);
        let count = emitter.pages.id_limit().min(wanted).saturating_sub(held);
        step.plan.births.push(BirthRequest { count: count as u32, ..bytemuck::Zeroable::zeroed() });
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
        running.last_read_back = Some(readback.step);
        emitter.counts.spawned +=
            rise(if self.program.plan.takes_spawn_count() { GRANTED } else { SEEN_BORN });
        emitter.counts.dropped += rise(REFUSED);
        emitter.counts.non_finite += rise(NON_FINITE);
        emitter.set_alive(totals[ALIVE]);
        debug_words.clone_into(&mut emitter.uncommon().debug_words);
        false
    }

    fn population(&self, emitter: &EmitterState) -> Population {
        Population { max_alive: emitter.pages.id_limit(), reuses_slots: true }
    }

    fn activity(&self) -> Activity {
        Activity {
            is_running: self.running.is_some(),
            starts_by_itself: !self.has_begun || !self.program.plan.takes_spawn_count(),
            awaits_readback: false,
        }
    }

    fn set_program(&mut self, program: &Program) -> bool {
        let Program::FullKernel(program) = program else { return false };
        let continues = program.continues(&self.program);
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
