//! An instance's part in a step: its births, and the pages for them.

use std::ops::Range;

use super::{Bounds, Instance, InstanceId, Run, schedule::Moment};
use crate::{
    Transform,
    full::{Cue, Task},
    memory::Pool,
    records::{Births, RUN_TELEPORTS_SHIFT},
};

/// One run's part in a step.
pub(crate) struct Turn<'a> {
    pub instance: InstanceId,
    pub run: &'a Run,
    pub seed: u32,
    pub step: u64,
    pub work: Work,
}

pub(crate) struct Work {
    /// The index of the run's emitter in the effect.
    pub index: usize,
    /// The run's flags as they were before the step.
    pub flags: u32,
    pub poses: [Transform; 2],
    /// Its own, among [`Turns::births`].
    pub births: Range<usize>,
    /// Whether other emitters' particles give it births.
    pub takes_children: bool,
    /// What its full kernel does.
    pub task: Option<Task>,
}

/// The turns of all the runs that have work in a step, with each instance's together.
#[derive(Default)]
pub(crate) struct Turns<'a> {
    pub list: Vec<Turn<'a>>,
    pub births: Vec<Births>,
    /// An instance's work waits here until none of its runs will change.
    waiting: Vec<Work>,
}

impl Instance {
    /// Schedules its next step, and adds a turn for each run with work to do.
    pub(crate) fn take_step<'a>(
        &'a mut self,
        id: InstanceId,
        device: &wgpu::Device,
        pool: &mut Pool,
        turns: &mut Turns<'a>,
    ) {
        let step = self.next_step;
        self.next_step += 1;
        let places = self.motion.take_step(step);
        for nth in 0..self.runs.len() {
            let work = self.plan_run(
                (self.effect.order[nth], step),
                places,
                device,
                pool,
                &mut turns.births,
            );
            turns.waiting.extend(work);
        }
        self.triggers.retain(|fired| fired.step > step);
        let (runs, seed) = (&self.runs, self.mixed_seed());
        let turn = |work: Work| Turn { instance: id, run: &runs[work.index], seed, step, work };
        turns.list.extend(turns.waiting.drain(..).map(turn));
    }

    fn plan_run(
        &mut self,
        (index, step): (usize, u64),
        [start, end]: [Transform; 2],
        device: &wgpu::Device,
        pool: &mut Pool,
        births: &mut Vec<Births>,
    ) -> Option<Work> {
        let (is_on, stopped) = (self.emits_in(step), step >= self.stop_step);
        let Run { emitter, progress, .. } = &mut self.runs[index];
        let (schedule, first_births) = (&emitter.schedule, births.len());
        let pose = end.around(&emitter.place);
        let poses = [if start == end { pose } else { start.around(&emitter.place) }, pose];
        let emits = is_on && emitter.enabled && self.density > 0.0;
        let may_ask = emits && !schedule.is_over(step);
        let mut bounds = Bounds::default();
        if may_ask {
            let travelled = (poses[0].translation.distance(pose.translation) / pose.scale).into();
            let moment = Moment {
                step,
                travelled,
                triggers: &self.triggers,
                stopped,
                density: self.density,
            };
            bounds.repeating = schedule.births(progress, &moment, births);
        }

        let is_open = emitter.enabled && schedule.is_open(step);
        let task = if emitter.full.is_some() {
            births.truncate(first_births);
            let cue = Cue { step, asked: bounds.repeating, is_open: emits && is_open, may_ask };
            Some(self.runs[index].cue_full_kernel(device, pool, cue, births)?)
        } else {
            for link in self.runs[index].emitter.links.iter().filter(|_| is_open) {
                // A full kernel uses a slot again as soon as its particle has died.
                let is_once = link.at_death && self.runs[link.parent].emitter.full.is_none();
                let bound = if is_once { &mut bounds.once } else { &mut bounds.repeating };
                *bound =
                    (*bound + link.bound(self.runs[link.parent].most_alive())).min(u32::MAX.into());
            }
            let run = &mut self.runs[index];
            run.reserve(pool, bounds);
            let asks = std::mem::take(&mut run.needs_report) || bounds != Bounds::default();
            if !asks && run.holding.pages() == 0 {
                return None;
            }
            None
        };
        Some(Work {
            index,
            flags: std::mem::take(&mut self.runs[index].flags)
                | u32::from(self.motion.teleports) << RUN_TELEPORTS_SHIFT,
            poses,
            births: first_births..births.len(),
            takes_children: is_open && task.is_none(),
            task,
        })
    }
}
