//! Finds the entry points that a host program ran in place of another, or only on request.

use mote_effect::{FullKernel, Pass, Threads, When};

use super::aliases::Aliases;
use super::data_flow::Index;
use super::names::{has_word, is_step_name};
use super::tracer::Source;
use super::{EntryPoint, Full};

/// Words for a pass that corrects a move, or makes one stage of it, beside the pass that integrates.
const STAGE: &str = "collide collision collisions collider colliders constraint constraints boundary \
                     boundaries bounds correct corrector predict half first second pre post";

/// What only one of a step's passes should do.
#[derive(Clone, Copy, PartialEq)]
enum Duty {
    /// It starts the particles of this step's births.
    Spawn,
    /// It updates the velocity, and moves the position by a step.
    Integrate,
}

impl Full {
    /// Removes the guessed passes that would repeat or undo the work of the others.
    pub(super) fn leave_out_alternatives(&self, settings: &mut FullKernel) {
        let all = settings.clone();
        settings.passes.retain(|pass| self.reason_to_leave_out(pass, &all).is_none());
    }

    /// Why a pass should not run beside those that the settings list before it.
    pub(super) fn reason_to_leave_out(&self, pass: &Pass, settings: &FullKernel) -> Option<String> {
        let entry = &self.entries[self.entry_of(pass, settings)?];
        if pass.when == When::EachStep && self.entries.len() > 1 && kills_all(entry, settings) {
            return Some("kills every particle".to_owned());
        }
        let duty = duty_of(entry, pass, settings)?;
        let mut earlier = settings.passes.iter().take_while(|it| it.entry != pass.entry);
        let first = earlier.find(|other| {
            self.entry_of(other, settings).map(|index| &self.entries[index]).is_some_and(|it| {
                other.threads == pass.threads
                    && duty_of(it, other, settings) == Some(duty)
                    && (0..self.buffers.len()).all(|at| it.writes(at) == entry.writes(at))
            })
        })?;
        Some(format!("does the same job as `{}`", first.entry))
    }
}

fn duty_of(entry: &EntryPoint, pass: &Pass, settings: &FullKernel) -> Option<Duty> {
    let flow = &entry.flow;
    let [position, velocity] = [&settings.particles.position, &settings.particles.velocity]
        .map(|name| Aliases::new(name.as_deref(), settings));
    if pass.when == When::AtReset {
        return None;
    } else if pass.threads == Threads::SpawnCount {
        return (position.are_set(flow) && !position.are_in(&flow.read)).then_some(Duty::Spawn);
    }
    let moves_by_step = position.assignments(flow).any(|sources| {
        position.are_in(sources) && sources.iter().filter_map(Source::uniform).any(is_step_name)
    });
    let integrates = moves_by_step
        && velocity.stores(flow).next().is_some()
        && flow.indices.iter().any(Index::is_own)
        && !has_word(&entry.name, STAGE);
    integrates.then_some(Duty::Integrate)
}

/// Whether it does nothing but mark each thread's particle as dead, with no test but that it is alive.
fn kills_all(entry: &EntryPoint, settings: &FullKernel) -> bool {
    let flow = &entry.flow;
    let [life, dead] = [&settings.particles.life, &settings.particles.dead]
        .map(|name| Aliases::new(name.as_deref(), settings));
    let kills = life.stores(flow).any(|it| it.constant.is_some_and(|it| it <= 0.0))
        || dead.stores(flow).any(|it| it.constant.is_some_and(|it| it != 0.0));
    let is_unconditional = flow.read.iter().all(|it| it.member().is_none())
        && flow.assignments.iter().all(|it| it.constant.is_some())
        && flow.indices.iter().all(Index::is_own);
    // A pass that tests the flag alone might instead be freeing the dead, which only its name can tell.
    let mut members = flow.read.iter().filter_map(Source::member);
    let stops_the_living =
        has_word(&entry.name, "stop clear") && members.all(|it| life.has(it) || dead.has(it));
    kills && (is_unconditional || stops_the_living)
}
