//! Tells whether a kernel's passes can bring particles to life in zeroed buffers.

use mote_effect::{FullKernel, Input, Pass, Threads, When};

use super::{
    Full,
    aliases::Aliases,
    data_flow::{Assignment, DataFlow, overlaps, without_component},
    guards::Guard,
    guess_inputs::{is_clock, is_reset_flag},
    guess_threads::number_in,
    tracer::{Source, Sources},
};
use crate::names::has_word;
use crate::uniforms::UniformLayout;

/// Whether it is a reset or a spawn pass.
pub(super) fn is_birth(pass: &Pass) -> bool {
    pass.when == When::AtReset || pass.threads == Threads::SpawnCount
}

fn varies(sources: &Sources) -> bool {
    sources.iter().any(Source::varies)
}

/// Whether an index that depends on it can differ from thread to thread.
fn picks_slot(source: &Source) -> bool {
    !matches!(source, Source::Uniform(_) | Source::Local(..))
}

impl Full {
    /// The data flow of each pass, and whether it is a reset or spawn pass.
    pub(super) fn flows(&self, settings: &FullKernel) -> Vec<(&DataFlow, bool)> {
        self.passes(settings).map(|(pass, entry)| (&entry.flow, is_birth(pass))).collect()
    }

    /// The data flow of each pass that is neither a reset nor a spawn pass.
    pub(super) fn step_flows(
        &self,
        settings: &FullKernel,
    ) -> impl Iterator<Item = &DataFlow> + use<'_> {
        self.flows(settings).into_iter().filter(|(_, is_birth)| !is_birth).map(|(flow, _)| flow)
    }

    /// The tests before an assignment that no thread ever passes, since the member only changes behind such a test.
    fn closed_guards<'a>(&self, store: &'a Assignment, settings: &FullKernel) -> Vec<&'a Guard> {
        let flows = self.flows(settings);
        let is_closed = |guard: &&Guard| {
            let member = Aliases::new(Some(&guard.member), settings);
            let is_behind = |it: &Assignment| {
                it.conditions.guards.iter().any(|own| overlaps(&own.member, &guard.member))
            };
            let opens = |it: &Assignment| it.constant != Some(0.0) && !is_behind(it);
            flows.iter().all(|(flow, _)| !member.stores(flow).any(opens))
        };
        store.conditions.guards.iter().filter(is_closed).collect()
    }

    /// The tests that keep every particle from moving for as long as the buffers are zeroed.
    pub(super) fn guards_against_moving(&self, settings: &FullKernel) -> Vec<Guard> {
        let position = Aliases::position(settings);
        let flows = self.flows(settings);
        // A pass that moves one fixed slot says nothing of the others.
        let steps = flows.iter().filter(|(flow, is_birth)| {
            !is_birth && flow.indices.iter().any(|it| it.sources.iter().any(picks_slot))
        });
        let stores = steps.flat_map(|(flow, _)| position.stores(flow));
        let moves = stores.filter(|it| position.are_in(&it.sources));
        let closed = moves.map(|store| self.closed_guards(store, settings));
        closed.min_by_key(Vec::len).into_iter().flatten().cloned().collect()
    }

    /// The tests of the host's settings that keep every particle from being placed, or from being given a velocity.
    pub(super) fn guards_against_birth(&self, settings: &FullKernel) -> Vec<Guard> {
        let flows = self.flows(settings);
        let is_setting = |guard: &&Guard| {
            let name = without_component(&guard.member);
            let mut owners = self.buffers.iter().enumerate().filter(|(_, buffer)| {
                buffer.members.iter().any(|it| buffer.source_name(it) == name)
            });
            owners.all(|(index, _)| self.is_from_host(index, settings))
        };
        let of_member = |member: Aliases| {
            let of_pass = |&(flow, _): &(&DataFlow, bool)| {
                let births = member
                    .stores(flow)
                    .filter(|it| !member.are_in(&it.sources) && it.constant != Some(0.0));
                let closed = births
                    .map(|it| it.conditions.guards.iter().filter(is_setting).cloned().collect());
                closed.min_by_key(Vec::len).unwrap_or_default()
            };
            flows.iter().flat_map(of_pass).collect::<Vec<Guard>>()
        };
        Aliases::motion(settings).into_iter().flat_map(of_member).collect()
    }

    /// Whether the particles are in a list that no pass adds to without first taking from it.
    fn is_list_never_seeded(&self, settings: &FullKernel) -> bool {
        let lists = || self.particle_buffers(settings).filter(|&it| self.buffers[it].has_counter);
        let mut adders = self
            .passes(settings)
            .filter(|(_, entry)| lists().any(|it| entry.counts(it) && entry.writes(it)))
            .peekable();
        adders.peek().is_some()
            && adders.all(|(pass, _)| matches!(pass.threads, Threads::Counter { .. }))
    }

    /// All that the new position is worked out from, by way of any members and passes.
    pub(super) fn sources_of_position(&self, settings: &FullKernel) -> Sources {
        let flows = self.flows(settings);
        let mut pending: Vec<&str> = settings.particles.position.as_deref().into_iter().collect();
        let mut found = Sources::new();
        while let Some(name) = pending.pop() {
            let member = Aliases::new(Some(name), settings);
            let stores = flows.iter().flat_map(|(flow, _)| &flow.assignments);
            let stores =
                stores.filter(|it| member.are_in(&[Source::Member(it.member.clone())].into()));
            for source in stores.flat_map(|it| &it.sources) {
                if found.insert(source.clone()) {
                    pending.extend(source.member());
                }
            }
        }
        found
    }

    /// Whether the new position owes something to the old one.
    pub(super) fn carries_position(&self, settings: &FullKernel) -> bool {
        Aliases::position(settings).are_in(&self.sources_of_position(settings))
    }

    /// Whether a uniform is tested, but goes into no member or index.
    pub(super) fn is_only_switch(&self, name: &str) -> bool {
        let source = Source::Uniform(name.to_owned());
        let is_count = has_word(name, "count num spawn emit");
        !is_count
            && self.all_flows().all(|flow| {
                let mut all = flow
                    .assignments
                    .iter()
                    .map(|it| &it.sources)
                    .chain(flow.indices.iter().map(|it| &it.sources));
                !all.any(|it| it.contains(&source))
            })
    }

    /// Whether a pass of each step starts a life or an age anew.
    pub(super) fn revives(&self, settings: &FullKernel) -> bool {
        let [life, age] = [&settings.particles.life, &settings.particles.age]
            .map(|name| Aliases::new(name.as_deref(), settings));
        self.step_flows(settings).any(|flow| {
            let is_positive = |it: &Assignment| it.constant.is_none_or(|it| it > 0.0);
            age.are_set(flow)
                || life.stores(flow).any(|it| !life.are_in(&it.sources) && is_positive(it))
        })
    }

    /// Whether some pass can give a particle its first state.
    pub(super) fn starts_itself(&self, settings: &FullKernel, uniforms: &UniformLayout) -> bool {
        if settings.passes.iter().any(|it| it.threads == Threads::SpawnCount)
            || self.guess_counts(settings).values().any(|it| *it == Input::SpawnCount)
            || self.copies_position(settings)
        {
            return true;
        } else if self.is_list_never_seeded(settings) {
            return false;
        }
        let (particles, flows) = (&settings.particles, self.flows(settings));
        let [position, velocity, life, age, lifetime] = [
            &particles.position,
            &particles.velocity,
            &particles.life,
            &particles.age,
            &particles.lifetime,
        ]
        .map(|name| Aliases::new(name.as_deref(), settings));
        if self.guards_against_moving(settings).iter().any(|guard| life.has(&guard.member)) {
            return false;
        }
        let is_advanced = self.carries_position(settings);
        // An age that is measured against anything but a lifetime that the passes set has to wait for the first birth.
        let awaits_lifetime = life.is_empty()
            && flows.iter().all(|(flow, _)| !lifetime.are_set(flow))
            && (!lifetime.is_empty()
                || velocity.is_empty()
                || flows.iter().any(|(flow, _)| velocity.are_set(flow)));
        // The passes of a step never see a clock at 0, nor a switch that the effect leaves off.
        let is_off = |name: &String| {
            number_in(name, settings, uniforms) == Some(0.0)
                && !is_reset_flag(name)
                && !is_clock(name)
                && !settings.inputs.contains_key(name)
                && self.is_only_switch(name)
        };
        let can_run = |it: &Assignment| {
            !it.conditions.switches.iter().any(is_off)
                && !it.conditions.zeros.iter().any(|it| is_clock(it))
        };
        flows.iter().any(|&(flow, is_birth)| {
            let any_store = |member: &Aliases, wanted: &dyn Fn(&Assignment) -> bool| {
                member.stores(flow).any(|it| {
                    wanted(it)
                        && (is_birth || can_run(it))
                        && self.closed_guards(it, settings).is_empty()
                })
            };
            let is_given = |member: &Aliases| {
                any_store(member, &|it| varies(&it.sources) && !member.are_in(&it.sources))
            };
            let is_new = |it: &Assignment| {
                [&position, &life, &age].iter().all(|own| !own.are_in(&it.sources))
            };
            let places = any_store(&position, &|it| !position.are_in(&it.sources));
            // A life that is set to 0 or less ends, rather than begins.
            let respawns =
                any_store(&life, &|it| is_new(it) && it.constant.is_none_or(|it| it > 0.0))
                    || (any_store(&age, &is_new) && !awaits_lifetime);
            // The position may pass through one variable whether or not it is new, but a new span of life shows a birth.
            let renews = any_store(&life, &|it| varies(&it.sources) && is_new(it));
            let is_reset = |it: &Assignment| {
                it.conditions
                    .switches
                    .iter()
                    .chain(&it.conditions.zeros)
                    .any(|it| is_reset_flag(it))
            };
            // As in `if (p.y <= 0)`, a test may send every zeroed particle to a place of its own.
            let is_from_zero = |it: &Assignment| {
                it.conditions.awaits_zero
                    && it.conditions.guards.is_empty()
                    && it.sources.iter().any(Source::is_id)
                    && !position.are_in(&it.sources)
            };
            match is_birth {
                false
                    if life.is_empty()
                        && any_store(&position, &is_from_zero)
                        && velocity.are_set(flow) =>
                {
                    true
                }
                _ if any_store(&position, &|it| {
                    is_reset(it) && varies(&it.sources) && !position.are_in(&it.sources)
                }) =>
                {
                    true
                }
                false if renews && position.are_advanced(flow) => true,
                // Where particles can be dead, a constant position only clears the slot.
                true if life.is_empty() && places => true,
                true => is_given(&position) || is_given(&velocity),
                false if is_advanced => respawns && (places || is_given(&velocity)),
                false => position.are_set(flow),
            }
        })
    }
}
