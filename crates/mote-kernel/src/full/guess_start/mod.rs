//! Guesses which members a kernel's host program filled, from what its passes leave unset.

mod corrections;
mod other_members;
mod shared_buffers;
mod values;

use std::collections::BTreeMap;

use mote_effect::{FullKernel, Start};
use naga::ScalarKind;

pub(super) use self::values::ONE;
use super::{Full, aliases::Aliases, data_flow::DataFlow, roles::FLAG};
use crate::names::rank;
use crate::uniforms::UniformLayout;

impl Full {
    pub(super) fn guess_start(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> BTreeMap<String, Start> {
        let particles = &settings.particles;
        let main = self.main_buffer(settings);
        let has_position = particles.position.as_ref().is_some_and(|name| !name.is_empty());
        let Some(main) = main.filter(|_| has_position) else { return BTreeMap::new() };
        let guesser = StartGuesser {
            full: self,
            settings,
            uniforms,
            flows: self.flows(settings),
            main,
            is_host: !self.starts_itself(settings, uniforms),
            is_copied: self.copies_position(settings),
            place: self.guess_place(settings, uniforms),
        };
        let mut start = guesser.drawn_members();
        for index in 0..self.buffers.len() {
            guesser.add_other_members(index, &mut start);
        }
        guesser.set_apart(&mut start);
        guesser.flatten(&mut start);
        guesser.add_identities(&mut start);
        guesser.add_guarded_members(&mut start);
        start
    }
}

struct StartGuesser<'a> {
    full: &'a Full,
    settings: &'a FullKernel,
    uniforms: &'a UniformLayout,
    flows: Vec<(&'a DataFlow, bool)>,
    /// The buffer of the particles.
    main: usize,
    /// Whether Mote gives birth, since no pass can.
    is_host: bool,
    /// Whether a pass copies new particles from a buffer that the host filled.
    is_copied: bool,
    /// What positions start with.
    place: Start,
}

impl StartGuesser<'_> {
    fn aliases(&self, name: &str) -> Aliases {
        Aliases::new(Some(name), self.settings)
    }

    fn is_read(&self, name: &str) -> bool {
        self.flows.iter().any(|(flow, _)| self.aliases(name).are_in(&flow.read))
    }

    fn is_assigned(&self, name: &str) -> bool {
        self.flows.iter().any(|(flow, _)| self.aliases(name).stores(flow).next().is_some())
    }

    fn is_set(&self, name: &str, only_at_birth: bool) -> bool {
        let mut flows = self.flows.iter().filter(|(_, is_birth)| *is_birth || !only_at_birth);
        flows.any(|(flow, _)| self.aliases(name).are_set(flow))
    }

    /// Whether a pass gives it a value of its own, other than the 0 that hides a dead particle.
    fn is_given(&self, name: &str) -> bool {
        let member = self.aliases(name);
        let mut stores = self.flows.iter().flat_map(|(flow, _)| member.stores(flow));
        stores.any(|it| !member.are_in(&it.sources) && it.constant != Some(0.0))
    }

    /// What the member with this role starts with.
    fn value_of_role(&self, role: &str) -> Start {
        let (full, member) = (self.full, self.settings.particles.life.as_deref());
        let is_flag = || {
            let Some(member) = member else { return false };
            let is_integer = full
                .member(self.main, member)
                .is_some_and(|(_, it)| it.lanes.scalar != ScalarKind::Float);
            !full.usage.decremented.contains(member) && (rank(member, FLAG).is_some() || is_integer)
        };
        match role {
            "position" => self.place.clone(),
            "velocity" => Start::Velocity,
            "life" if is_flag() => ONE,
            "life" | "lifetime" => Start::Lifetime,
            "color" => Start::Color,
            "size" => Start::Size,
            _ => Start::Number { value: 0.0 },
        }
    }

    /// Whether every thread of some pass sets it.
    fn is_always_given(&self, name: &str) -> bool {
        let member = self.aliases(name);
        let mut stores = self.flows.iter().flat_map(|(flow, _)| member.stores(flow));
        stores.any(|it| {
            !member.are_in(&it.sources) && it.constant != Some(0.0) && !it.conditions.test_members
        })
    }

    fn drawn_members(&self) -> BTreeMap<String, Start> {
        let particles = &self.settings.particles;
        let mut start = BTreeMap::new();
        let mut add = |name: &Option<String>, value: Start, is_needed: &dyn Fn(&str) -> bool| {
            let name = name.clone().filter(|name| !name.is_empty() && is_needed(name));
            start.extend(name.map(|name| (name, value)));
        };
        let is_host = |_: &str| self.is_host;
        let is_unset = |name: &str| match self.is_host {
            true => !self.is_given(name),
            false => !self.is_assigned(name) && !self.is_in_initial_data(name),
        };
        add(&particles.position, self.place.clone(), &is_host);
        add(&particles.life, self.value_of_role("life"), &is_host);
        // Cloth starts at rest.
        if !matches!(self.place, Start::Sheet { .. }) {
            add(&particles.velocity, Start::Velocity, &|name| self.is_host || is_unset(name));
        }
        // A pass may set these only for some particles. White leaves the others the look's colour.
        let is_set_for_some = |name: &str| self.is_host && !self.is_always_given(name);
        add(&particles.color, ONE, &is_set_for_some);
        add(&particles.color, Start::Color, &is_unset);
        add(&particles.size, Start::Size, &|name| is_unset(name) || is_set_for_some(name));
        // A lifetime that is set at each respawn is also needed before the first.
        add(&particles.lifetime, Start::Lifetime, &|name| self.is_host || is_unset(name));
        // A position's fourth component would otherwise start at 1.
        let is_component = |name: &str| self.is_host && name.ends_with(".w");
        add(&particles.age, Start::Number { value: 0.0 }, &is_component);
        start
    }

    /// Whether a pass copies a member of this name from a buffer that the host filled.
    fn is_in_initial_data(&self, name: &str) -> bool {
        let (full, member) = (self.full, self.aliases(name));
        let mut sources =
            full.buffers.iter().enumerate().filter(|(index, _)| self.is_initial_data(*index));
        sources
            .any(|(_, buffer)| buffer.members.iter().any(|it| member.has(buffer.source_name(it))))
    }

    fn is_initial_data(&self, index: usize) -> bool {
        let mut members = self.full.buffers[index].members.iter();
        !self.is_host
            && members.any(|it| self.full.role_copied_from(index, it, self.settings).is_some())
    }
}
