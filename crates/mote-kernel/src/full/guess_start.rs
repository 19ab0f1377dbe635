//! Guesses which members a kernel's host program filled, from what its passes leave unset.

use std::collections::BTreeMap;

use mote_effect::{FullKernel, Start};
use naga::ScalarKind;

use super::{
    Full,
    aliases::Aliases,
    buffers::{BufferMember, DIAGONALS, joined, matrix_of},
    data_flow::{DataFlow, without_component},
    names::{has_word, rank},
    roles::{FLAG, roles},
    start_values::{
        ONE, by_name, by_use, field_by_name, is_table_of_weights, kind, setting_by_name,
    },
    tracer::Source,
};
use crate::uniforms::UniformLayout;

impl Full {
    pub(super) fn guess_start(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> BTreeMap<String, Start> {
        let particles = &settings.particles;
        let main = particles.buffer.as_deref().and_then(|name| self.buffer_named(name));
        let has_position = particles.position.as_ref().is_some_and(|name| !name.is_empty());
        let Some(main) = main.filter(|_| has_position) else { return BTreeMap::new() };
        let guesser = StartGuesser {
            full: self,
            settings,
            uniforms,
            flows: self.flows(settings),
            main,
            is_host: !self.starts_itself(settings),
            place: self.guess_place(settings, uniforms),
        };
        let mut start = guesser.drawn_members();
        for index in 0..self.buffers.len() {
            guesser.add_other_members(index, &mut start);
        }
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

    fn drawn_members(&self) -> BTreeMap<String, Start> {
        let (full, particles) = (self.full, &self.settings.particles);
        let is_flag = |name: &Option<String>| {
            let member = name.as_deref().and_then(|name| full.member(self.main, name));
            let counts_down = name.as_ref().is_some_and(|it| full.usage.decremented.contains(it));
            let is_named = name.as_deref().is_some_and(|it| rank(it, FLAG).is_some());
            !counts_down
                && (is_named || member.is_some_and(|(_, it)| it.lanes.scalar != ScalarKind::Float))
        };
        let mut start = BTreeMap::new();
        let mut add = |name: &Option<String>, value: Start, is_needed: &dyn Fn(&str) -> bool| {
            let name = name.clone().filter(|name| !name.is_empty() && is_needed(name));
            start.extend(name.map(|name| (name, value)));
        };
        let is_host = |_: &str| self.is_host;
        let is_unset =
            |name: &str| if self.is_host { !self.is_given(name) } else { !self.is_assigned(name) };
        add(&particles.position, self.place.clone(), &is_host);
        add(
            &particles.life,
            if is_flag(&particles.life) { ONE } else { Start::Lifetime },
            &is_host,
        );
        // Cloth starts at rest.
        if !matches!(self.place, Start::Sheet { .. }) {
            add(&particles.velocity, Start::Velocity, &|name| self.is_host || is_unset(name));
        }
        add(&particles.color, Start::Color, &is_unset);
        add(&particles.size, Start::Size, &is_unset);
        // A lifetime that is set at each respawn is also needed before the first.
        add(&particles.lifetime, Start::Lifetime, &|name| self.is_host || is_unset(name));
        // A position's fourth component would otherwise start at 1.
        let is_component = |name: &str| self.is_host && name.ends_with(".w");
        add(&particles.age, Start::Number { value: 0.0 }, &is_component);
        // With 1 along its diagonal, a matrix that only has a translation neither turns nor scales.
        if let Some(matrix) = particles.position.as_deref().and_then(matrix_of) {
            for diagonal in DIAGONALS.map(|it| joined(matrix, it)) {
                let exists = full.member(self.main, &diagonal).is_some();
                add(&Some(diagonal), ONE, &|_| self.is_host && exists);
            }
        }
        start
    }

    /// Adds what a host would have put in those members of a buffer that are not drawn.
    fn add_other_members(&self, index: usize, start: &mut BTreeMap<String, Start>) {
        let (full, main, buffer) = (self.full, self.main, &self.full.buffers[index]);
        let drawn = roles(&self.settings.particles).map(|(_, _, name)| full.member(main, name?));
        let drawn: Vec<_> = drawn.into_iter().flatten().collect();
        let names = self.aliases(&buffer.name);
        let is_back_buffer =
            drawn.iter().any(|(it, _)| *it != index && names.has(&full.buffers[*it].name));
        if index != main && (buffer.is_texture() || is_back_buffer) {
            return;
        }
        let is_drawn = |member: &BufferMember| {
            drawn.iter().any(|(owner, it)| *owner == index && (it == member || it.joins(member)))
        };
        let is_per_particle = index == main || full.is_parallel(index, self.settings);
        for member in &buffer.members {
            let name = full.name_in(main, index, member);
            if self.is_read(&name) && !is_drawn(member) {
                let value = match self.list_value(index, member) {
                    None if is_per_particle => self.particle_value(index, member),
                    None => self.shared_value(index, member),
                    value => value,
                };
                start.extend(value.map(|value| (name.clone(), value)));
            }
            // Components that are read one by one may each have a meaning of their own.
            let axes = &["x", "y", "z", "w"][..member.lanes.width];
            for axis in axes.iter().filter(|_| is_per_particle && axes.len() > 1) {
                let part = buffer.member(&joined(&member.path, axis)).filter(|it| !is_drawn(it));
                let is_filled = match start.get(&name) {
                    Some(Start::Velocity | Start::Heading) => *axis != "w",
                    value => value.is_some(),
                };
                let value = part
                    .filter(|_| !is_filled)
                    .and_then(|part| self.component_value(buffer.source_name(member), axis, &part));
                start.extend(value.map(|value| (joined(&name, axis), value)));
            }
        }
    }

    /// For a list of slots or its length, which a pass of another file would have kept.
    fn list_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        // A list that a pass only shuffles must start with each slot once.
        let is_only_shuffled = buffer.holds_indices()
            && !buffer.has_counter
            && full.is_written(index)
            && self.flows.iter().all(|(flow, _)| !self.aliases(&buffer.name).are_set(flow));
        if full.slot_member(index) == Some(member)
            && (is_only_shuffled || full.is_filled_elsewhere(index))
        {
            return Some(Start::Index);
        }
        let is_count = self.is_host && full.bounds_threads(buffer, member);
        (is_count && !full.is_parallel(index, self.settings) && index != self.main)
            .then_some(Start::Capacity)
    }

    /// For a member of which each particle has its own.
    fn particle_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        let name = &full.name_in(self.main, index, member);
        let is_unset = match (self.is_host, index == self.main) {
            (true, _) => !self.is_set(name, true),
            (false, true) => !self.is_assigned(name),
            (false, false) => !self.is_set(name, false),
        };
        is_unset.then_some(())?;
        let own = if member.path.is_empty() { &buffer.name } else { &member.path };
        if let Some(count) = full.particle_count(own, self.main, self.settings) {
            return Some(count);
        }
        let has_velocity =
            self.settings.particles.velocity.as_ref().is_some_and(|it| !it.is_empty());
        match by_name(own, member, &self.place) {
            Some(Start::Position | Start::Scattered)
                if self.is_host && !has_velocity && has_word(own, "old prev previous last") =>
            {
                Some(Start::Previous)
            }
            // A table of integers holds no random numbers, though it may hold offsets.
            Some(Start::Random) if buffer.holds_integers() && has_word(own, "offset") => None,
            None if !self.is_host => None,
            None if member.lanes.scalar != ScalarKind::Float => {
                kind(buffer.source_name(member), &self.flows, self.settings, self.uniforms)
                    .filter(|_| !self.is_assigned(name))
            }
            None => {
                let source = buffer.source_name(member);
                self.heading_by_use(source, member, has_velocity)
                    .or(self.constant_by_use(source, member))
            }
            value => value,
        }
    }

    /// For a member of a buffer that the particles share: their settings, or a vector field.
    fn shared_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        let name = &full.name_in(self.main, index, member);
        let own = if member.path.is_empty() { &buffer.name } else { &member.path };
        let position = Aliases::new(self.settings.particles.position.as_deref(), self.settings);
        let mut indices = self.flows.iter().flat_map(|(flow, _)| &flow.indices);
        let is_field = !full.is_written(index)
            && indices.any(|it| it.buffer == buffer.name && position.are_in(&it.sources));
        if let Some(value) = field_by_name(own, member).filter(|_| is_field && self.is_host) {
            return Some(value);
        }
        // How each kind of particle draws or repels each other kind.
        if self.is_host && !full.is_written(index) && is_table_of_weights(own, member) {
            return Some(Start::Range { min: -1.0, max: 1.0 });
        }
        let by_name = match buffer.holds_structs() {
            _ if self.is_assigned(name) && (buffer.holds_structs() || buffer.holds_integers()) => {
                return None;
            }
            true => full
                .particle_count(own, self.main, self.settings)
                .or_else(|| setting_by_name(own, member, &self.flows)),
            false if self.is_host && !self.is_set(name, true) && !buffer.holds_integers() => {
                by_name(own, member, &self.place)
            }
            false => None,
        };
        by_name.or_else(|| self.constant_by_use(buffer.source_name(member), member))
    }

    /// For a member that the passes steer: an angle whose sine and cosine they take, or a vector that they move along.
    fn heading_by_use(
        &self,
        name: &str,
        member: &BufferMember,
        has_velocity: bool,
    ) -> Option<Start> {
        let source = Source::Member(name.to_owned());
        let position = Aliases::new(self.settings.particles.position.as_deref(), self.settings);
        let mut flows = self.flows.iter().map(|it| it.0).filter(|_| self.is_assigned(name));
        if member.lanes.width == 1 {
            return flows.any(|it| it.operands.angles.contains(&source)).then_some(Start::Angle);
        }
        let moves_along = |flow: &DataFlow| {
            flow.operands.factors.contains(&source)
                && position.assignments(flow).any(|it| it.contains(&source))
        };
        let is_force = has_word(name, "force forces acc accel acceleration accelerations");
        (!has_velocity && !is_force && flows.any(moves_along)).then_some(Start::Heading)
    }

    fn constant_by_use(&self, source: &str, member: &BufferMember) -> Option<Start> {
        let is_constant = member.lanes.scalar == ScalarKind::Float && !self.is_assigned(source);
        by_use(source, member.lanes.width == 1, &self.flows).filter(|_| is_constant && self.is_host)
    }

    /// For one component of a vector that no value fills as a whole.
    fn component_value(&self, vector: &str, axis: &str, part: &BufferMember) -> Option<Start> {
        let name = joined(vector, axis);
        let source = Source::Member(name.clone());
        let is_read = self.flows.iter().any(|(flow, _)| flow.read.contains(&source));
        (is_read && part.lanes.scalar == ScalarKind::Float && !self.is_given(&name))
            .then_some(())?;
        let is_packed =
            axis == "w" || has_word(vector, "param params data info properties options");
        match by_name(vector, part, &self.place) {
            value @ Some(Start::Size | Start::Lifetime) if !self.is_assigned(&name) => value,
            _ => by_use(&name, is_packed, &self.flows).filter(|_| self.is_host),
        }
    }

    /// Adds a value that passes for each member that would keep the particles from moving.
    fn add_guarded_members(&self, start: &mut BTreeMap<String, Start>) {
        let (full, main) = (self.full, self.main);
        let others = (0..full.buffers.len()).filter(|&index| index != main);
        let buffers: Vec<usize> = [main].into_iter().chain(others).collect();
        for guard in full.guards_against_moving(self.settings) {
            let vector = without_component(&guard.member);
            let whole = buffers.iter().find_map(|&index| {
                let buffer = &full.buffers[index];
                let member = buffer.members.iter().find(|it| buffer.source_name(it) == vector)?;
                Some(full.name_in(main, index, member))
            });
            let Some(whole) = whole else { continue };
            let name = whole.clone() + &guard.member[vector.len()..];
            let is_drawn = roles(&self.settings.particles).iter().any(|it| it.2 == Some(&name));
            if !(is_drawn && start.contains_key(&name)) && start.get(&whole) != Some(&Start::Color)
            {
                start.insert(name, Start::Number { value: guard.passing });
            }
        }
    }
}
