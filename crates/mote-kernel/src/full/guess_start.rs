//! Guesses which members a kernel's host program filled, from what its passes leave unset.

use std::collections::BTreeMap;

use mote_effect::{FullKernel, Start, Threads, When};
use naga::ScalarKind;

use super::{
    Full,
    buffers::{BufferMember, joined},
    data_flow::{DataFlow, has_member, without_component},
    names::{has_word, is_step_name, rank},
    roles::{COLOR, FLAG, POSITION, roles},
    tracer::{Source, Sources},
};

/// The names under which the code reaches one drawn member: two if it is in a pair of plain buffers.
pub(super) struct Aliases(Vec<String>);

impl Aliases {
    pub fn new(name: Option<&str>, settings: &FullKernel) -> Self {
        let Some(name) = name.filter(|name| !name.is_empty()) else { return Self(Vec::new()) };
        let name = [".xyz", ".xy"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        let whole = without_component(name);
        let (last, component) = (whole.rsplit('.').next().unwrap_or(whole), &name[whole.len()..]);
        let pairs = settings.ping_pong.iter().flatten().map(|pair| [&*pair.read, &*pair.write]);
        let partners = pairs.filter(|pair| pair.contains(&last)).flatten();
        Self(partners.chain([last]).map(|it| format!("{it}{component}")).collect())
    }

    pub fn one(path: &str) -> Self {
        Self(path.rsplit('.').take(1).map(String::from).collect())
    }

    pub fn are_in(&self, sources: &Sources) -> bool {
        self.0.iter().any(|name| has_member(sources, name))
    }

    pub fn assignments<'a>(&'a self, flow: &'a DataFlow) -> impl Iterator<Item = &'a Sources> {
        self.0.iter().flat_map(|name| flow.assignments_to(name))
    }

    /// Whether the entry point gives it a value that owes nothing to its old one.
    pub fn are_set(&self, flow: &DataFlow) -> bool {
        self.assignments(flow).any(|sources| !self.are_in(sources))
    }

    /// Whether the entry point works its new value out from its old one, perhaps by way of another member.
    pub fn are_advanced(&self, flow: &DataFlow) -> bool {
        let by_way_of = |source: &Source| matches!(source, Source::Member(other) if flow.assignments_to(other).any(|it| self.are_in(it)));
        self.assignments(flow).any(|sources| self.are_in(sources) || sources.iter().any(by_way_of))
    }
}

fn varies(sources: &Sources) -> bool {
    sources.iter().any(|source| !matches!(source, Source::Local(..)))
}

impl Full {
    /// The data flow of each pass, and whether it is a reset or spawn pass.
    pub(super) fn flows(&self, settings: &FullKernel) -> Vec<(&DataFlow, bool)> {
        let passes = settings.passes.iter().filter_map(|pass| {
            let is_birth = pass.when == When::AtReset || pass.threads == Threads::SpawnCount;
            Some((&self.entries[self.entry_of(pass, settings)?].flow, is_birth))
        });
        passes.collect()
    }

    /// Whether some pass can give a particle its first state.
    fn starts_itself(&self, settings: &FullKernel) -> bool {
        let (particles, flows) = (&settings.particles, self.flows(settings));
        let [position, velocity, timers @ ..] =
            [&particles.position, &particles.velocity, &particles.life, &particles.age]
                .map(|name| Aliases::new(name.as_deref(), settings));
        let is_advanced = flows.iter().any(|(flow, _)| position.are_advanced(flow));
        let has_spawn_pass = settings.passes.iter().any(|it| it.threads == Threads::SpawnCount);
        let starts = |&(flow, is_birth): &(&DataFlow, bool)| {
            let is_given = |member: &Aliases| {
                member.assignments(flow).any(|sources| varies(sources) && !member.are_in(sources))
            };
            let is_new = |it: &Sources| {
                [&position, &timers[0], &timers[1]].iter().all(|own| !own.are_in(it))
            };
            let respawns = timers.iter().any(|timer| timer.assignments(flow).any(is_new));
            // The position may pass through one variable whether or not it is new, but a new span of life shows a birth.
            let renews = timers[0].assignments(flow).any(|it| varies(it) && is_new(it));
            match is_birth {
                false if renews && position.are_advanced(flow) => true,
                // Where particles can be dead, a constant position only clears the slot.
                true if timers[0].0.is_empty() && position.are_set(flow) => true,
                true => is_given(&position) || is_given(&velocity),
                false if is_advanced => respawns && (position.are_set(flow) || is_given(&velocity)),
                false => position.are_set(flow),
            }
        };
        has_spawn_pass || flows.iter().any(starts)
    }

    /// Whether a member that no pass changes bounds a loop over the particles in the buffer `main`.
    fn counts_particles(&self, member: &str, main: usize, settings: &FullKernel) -> bool {
        let (flows, alias) = (self.flows(settings), Aliases::one(member));
        let particles = Aliases::new(Some(&self.buffers[main].name), settings);
        let bounds_loop = |flow: &DataFlow| {
            let bounded = flow.member_bounds.iter().filter(|(bound, _)| alias.0.contains(bound));
            let mut counters = bounded.map(|it| &it.1).filter(|counter| !varies(counter));
            counters.any(|counter| {
                let mut indices = flow.indices.iter().filter(|it| particles.0.contains(&it.0));
                indices.any(|(_, index)| !index.is_disjoint(counter))
            })
        };
        flows.iter().any(|(flow, _)| bounds_loop(flow))
            && flows.iter().all(|(flow, _)| alias.assignments(flow).next().is_none())
    }

    pub(super) fn guess_start(&self, settings: &FullKernel) -> BTreeMap<String, Start> {
        let (particles, flows) = (&settings.particles, self.flows(settings));
        let main = particles.buffer.as_deref().and_then(|name| self.buffer_named(name));
        let position = particles.position.as_deref().filter(|name| !name.is_empty());
        let Some((main, position)) = main.zip(position) else { return BTreeMap::new() };
        let aliases = |name: &str| Aliases::new(Some(name), settings);
        let is_host = !self.starts_itself(settings);
        // Particles at one point would stay together in a force field, or divide by their distance.
        let place = match flows.iter().any(|(flow, _)| aliases(position).are_in(&flow.transformed))
        {
            true => Start::Scattered,
            false => Start::Position,
        };
        let is_assigned = |name: &str| {
            flows.iter().any(|(flow, _)| aliases(name).assignments(flow).next().is_some())
        };
        let is_set = |name: &str, only_at_birth: bool| {
            flows.iter().any(|&(flow, is_birth)| {
                (is_birth || !only_at_birth) && aliases(name).are_set(flow)
            })
        };

        let is_flag = |name: &Option<String>| {
            let member = name.as_deref().and_then(|name| self.member(main, name));
            let counts_down = name.as_ref().is_some_and(|it| self.usage.decremented.contains(it));
            let is_named = name.as_deref().is_some_and(|it| rank(it, FLAG).is_some());
            !counts_down
                && (is_named || member.is_some_and(|(_, it)| it.lanes.scalar != ScalarKind::Float))
        };
        let life =
            if is_flag(&particles.life) { Start::Number { value: 1.0 } } else { Start::Lifetime };
        let mut start = BTreeMap::new();
        let motion = [
            (&particles.position, place.clone()),
            (&particles.velocity, Start::Velocity),
            (&particles.life, life),
        ];
        for (name, value) in motion.into_iter().filter(|_| is_host) {
            start.extend(name.clone().filter(|name| !name.is_empty()).map(|name| (name, value)));
        }
        let constant = [
            (&particles.velocity, Start::Velocity),
            (&particles.lifetime, Start::Lifetime),
            (&particles.color, Start::Color),
            (&particles.size, Start::Size),
        ];
        for (name, value) in constant {
            let is_unset =
                |name: &String| if is_host { !is_set(name, false) } else { !is_assigned(name) };
            let name = name.clone().filter(|name| !name.is_empty() && is_unset(name));
            start.extend(name.map(|name| (name, value)));
        }
        // A position's fourth component would otherwise start at 1, and a lifetime that is only cleared would stay 0.
        let is_component = |name: &&String| is_host && name.ends_with(".w");
        let components = [
            (&particles.age, Start::Number { value: 0.0 }),
            (&particles.lifetime, Start::Lifetime),
        ];
        for (name, value) in components {
            start.extend(name.as_ref().filter(is_component).map(|name| (name.clone(), value)));
        }

        let drawn: Vec<_> = roles(particles)
            .into_iter()
            .filter_map(|(_, _, name)| self.member(main, name?))
            .collect();
        let is_back_buffer = |name: &str| {
            let mut pairs = settings.ping_pong.iter().flatten();
            pairs.any(|pair| {
                [&*pair.read, &*pair.write].contains(&name)
                    && drawn
                        .iter()
                        .any(|(it, _)| [&pair.read, &pair.write].contains(&&self.buffers[*it].name))
            })
        };
        for (index, buffer) in self.buffers.iter().enumerate() {
            // A buffer in which each thread has its own element holds more of each particle.
            let mut indices = flows.iter().flat_map(|(flow, _)| &flow.indices);
            let is_parallel = !buffer.has_counter
                && indices.any(|(name, by)| {
                    *name == buffer.name
                        && by.contains(&Source::Thread(0))
                        && by.iter().all(|it| !matches!(it, Source::Member(_)))
                });
            if index != main && (buffer.is_texture() || is_back_buffer(&buffer.name)) {
                continue;
            }
            let holds_settings = index != main && buffer.holds_structs() && !is_parallel;
            for member in &buffer.members {
                let is_own = index == main && !member.path.is_empty();
                let name = joined(if is_own { "" } else { &buffer.name }, &member.path);
                let is_read = flows.iter().any(|(flow, _)| aliases(&name).are_in(&flow.read));
                let is_unset = match (is_host, index == main) {
                    _ if holds_settings => !is_assigned(&name),
                    (true, _) => !is_set(&name, true),
                    (false, true) => !is_assigned(&name),
                    (false, false) => is_parallel && !is_set(&name, false),
                };
                let is_drawn = drawn.iter().any(|(owner, it)| *owner == index && it == member);
                if is_read && is_unset && !is_drawn {
                    let own = if member.path.is_empty() { &buffer.name } else { &member.path };
                    let value = match holds_settings {
                        _ if self.counts_particles(own, main, settings) => Some(Start::Capacity),
                        true => setting_by_name(own, member),
                        false => by_name(own, member, &place),
                    };
                    start.extend(value.map(|value| (name, value)));
                }
            }
        }
        start
    }
}

/// A value that lets the kernel run, for a member of a buffer of settings, such as one for each species.
/// With 0 in any of these, nothing would be born or move.
fn setting_by_name(name: &str, member: &BufferMember) -> Option<Start> {
    const SCALES: &str = "mass weight force strength rate radius range distance";
    (member.lanes.scalar == ScalarKind::Float && member.lanes.width == 1).then_some(())?;
    match name {
        _ if is_step_name(name) => Some(Start::Number { value: 1.0 / 60.0 }),
        _ if has_word(name, "speed") => Some(Start::Speed),
        _ if has_word(name, "lifetime lifespan") => Some(Start::Lifetime),
        _ => has_word(name, SCALES).then_some(Start::Number { value: 1.0 }),
    }
}

/// What a host program most likely put in a member that is not drawn.
fn by_name(name: &str, member: &BufferMember, place: &Start) -> Option<Start> {
    let (is_float, width) = (member.lanes.scalar == ScalarKind::Float, member.lanes.width);
    Some(match (is_float, width) {
        // A particle that started at its goal would have no direction to it.
        _ if has_word(name, "target goal destination") => return None,
        (true, 2..) if has_word(name, POSITION) || has_word(name, "origin home") => place.clone(),
        (true, 2..) if has_word(name, "velocity vel") => Start::Velocity,
        (true, 2..) if has_word(name, "direction directions dir forward heading") => Start::Heading,
        (true, 4) if has_word(name, "rotation rot quaternion orientation") => {
            Start::Vector { x: 0.0, y: 0.0, z: 0.0, w: 1.0 }
        }
        (true, 1) if has_word(name, "angle heading") => Start::Angle,
        (true, 1) if has_word(name, "speed velocity") => Start::Speed,
        (true, 3..) if has_word(name, COLOR) => Start::Color,
        (true, _) if has_word(name, "size scale radius") => Start::Size,
        (true, 1) if has_word(name, "lifetime lifespan life") => Start::Lifetime,
        (true, 1) if has_word(name, "mass masses weight density") => Start::Number { value: 1.0 },
        (false, 1)
            if rank(name, "id idx index uuid particleid particleindex listindex").is_some() =>
        {
            Start::Index
        }
        _ if has_word(name, "seed seeds random rand rnd rng noise phase offset") => Start::Random,
        _ => return None,
    })
}
