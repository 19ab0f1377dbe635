//! Finds the entry points that a host program ran in place of another, or only on request.

use mote_effect::{FullKernel, Pass, Threads, When};

use super::aliases::Aliases;
use super::data_flow::Index;
use super::tracer::Source;
use super::{EntryPoint, Full};
use crate::names::{has_word, is_step_name, rank, words};

/// Words for a pass that corrects a move, or makes one stage of it, beside the pass that integrates.
const STAGE: &str = "collide collision collisions collider colliders constraint constraints boundary \
                     boundaries bounds correct corrector predict half first second pre post";

/// Words that tell one version of a pass from another.
const VARIANT: &str =
    "beta alt optimized optimised simple naive shared tiled fast test legacy backup brute";

/// What only one of a step's passes should do.
#[derive(Clone, Copy, PartialEq)]
enum Duty {
    /// It starts the particles of this step's births.
    Spawn,
    /// It updates the velocity, and moves the position by a step.
    Integrate,
    /// It moves the particles, and counts their age or life on.
    Age,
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
        if let Some(volume) = self.volume_for_display(entry, settings) {
            return Some(format!("only fills `{volume}`, which no pass reads"));
        }
        if pass.when == When::EachStep && pass.threads == Threads::Capacity {
            let position = Aliases::position(settings);
            let mover = self
                .passes(settings)
                .find(|(other, it)| other.entry != pass.entry && position.are_advanced(&it.flow));
            if let Some((_, mover)) = mover.filter(|_| self.pins_particles(entry, settings)) {
                return Some(format!("would undo in each step what `{}` does", mover.name));
            }
        }
        let earlier = || self.passes(settings).take_while(|(it, _)| it.entry != pass.entry);
        let has_same_outputs = |other: &EntryPoint| {
            (0..self.buffers.len()).all(|at| other.writes(at) == entry.writes(at))
        };
        let is_variant = |&first: &(&Pass, &EntryPoint)| {
            let [theirs, own] = [first.1, entry].map(|it| words(&it.name));
            let plain = |all: &[String]| {
                all.iter().filter(|it| rank(it, VARIANT).is_none()).cloned().collect::<Vec<_>>()
            };
            (theirs.first() == own.first()
                && self.overwritten_buffer(first, (pass, entry), settings).is_some())
                || (plain(&theirs) == plain(&own)
                    && (has_same_outputs(first.1)
                        || [first.1, entry]
                            .iter()
                            .all(|it| Aliases::position(settings).are_advanced(&it.flow)))
                    && first.0.when == pass.when)
        };
        if let Some((_, first)) = earlier().find(is_variant) {
            return Some(format!("does the same job as `{}`", first.name));
        }
        let duties = duties_of(entry, pass, settings);
        let (first, _) = earlier().find(|&(other, it)| {
            other.threads == pass.threads
                && duties_of(it, other, settings).iter().any(|it| duties.contains(it))
                && has_same_outputs(it)
        })?;
        Some(format!("does the same job as `{}`", first.entry))
    }

    /// The volume in which a pass gathers the particles for its host to draw. That costs far more than moving them.
    fn volume_for_display(&self, entry: &EntryPoint, settings: &FullKernel) -> Option<&str> {
        let volume = self.only_result(entry).filter(|&it| self.buffers[it].dimensions == 3)?;
        let names = Aliases::new(Some(&self.buffers[volume].name), settings);
        let is_read = self.all_flows().any(|flow| names.are_in(&flow.read));
        let has_particles =
            !Aliases::position(settings).is_empty() && !self.holds_particles(volume, settings);
        (has_particles
            && entry.flow.has_loop
            && self.walked_texture(entry) == Some(volume)
            && !is_read)
            .then_some(&self.buffers[volume].name)
    }

    /// Whether it puts particles, whatever their state, in places that no pass ever changes.
    fn pins_particles(&self, entry: &EntryPoint, settings: &FullKernel) -> bool {
        let position = Aliases::position(settings);
        let is_fixed = |name: &str| {
            self.step_flows(settings).all(|flow| flow.assignments_to(name).next().is_none())
        };
        let mut stores = position.stores(&entry.flow).peekable();
        stores.peek().is_some()
            && self.writes_particles(entry, settings)
            && entry.uses.iter().all(|it| !it.is_counter)
            && stores.all(|it| {
                !(it.conditions.test_members || it.conditions.picks_threads)
                    && it.sources.iter().filter_map(Source::member).all(is_fixed)
                    && !position.are_in(&it.sources)
            })
    }
}

fn duties_of(entry: &EntryPoint, pass: &Pass, settings: &FullKernel) -> Vec<Duty> {
    let flow = &entry.flow;
    let [position, velocity] = Aliases::motion(settings);
    if pass.when == When::AtReset {
        return Vec::new();
    } else if pass.threads == Threads::SpawnCount {
        let spawns = position.are_set(flow) && !position.are_in(&flow.read);
        return Vec::from_iter(spawns.then_some(Duty::Spawn));
    }
    let moves_by_step = position.assignments(flow).any(|sources| {
        position.are_in(sources) && sources.iter().filter_map(Source::uniform).any(is_step_name)
    });
    let adds_velocity =
        flow.rates.iter().any(|it| position.are_in(&it.target) && velocity.are_in(&it.amount));
    let integrates = (moves_by_step || adds_velocity)
        && velocity.stores(flow).next().is_some()
        && flow.indices.iter().any(Index::is_own)
        && !has_word(&entry.name, STAGE);
    let ages = [&settings.particles.age, &settings.particles.life].iter().any(|timer| {
        let timer = Aliases::new(timer.as_deref(), settings);
        let mut steps = flow.increments.iter().filter(|it| is_step_name(&it.uniform));
        steps.any(|it| timer.are_in(&it.copied)) && timer.stores(flow).next().is_some()
    });
    let ages = ages && position.stores(flow).next().is_some();
    [integrates.then_some(Duty::Integrate), ages.then_some(Duty::Age)]
        .into_iter()
        .flatten()
        .collect()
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
