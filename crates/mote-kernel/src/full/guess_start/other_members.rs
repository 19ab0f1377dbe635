//! Guesses the first values of the members that are not drawn.

use std::collections::BTreeMap;

use mote_effect::Start;
use naga::ScalarKind;

use super::StartGuesser;
use super::values::{by_name, by_use, field_by_name, kind, setting_by_name, table_by_name};
use crate::full::{
    aliases::Aliases,
    buffers::{BufferMember, joined},
    data_flow::{DataFlow, without_component},
    roles::{Role, has_velocity, roles},
    tracer::Source,
};
use crate::names::has_word;

const TEXELS_PER_SECOND: f64 = 20.0;
/// A point that has nothing to do with where the particle starts.
const ELSEWHERE: Start = Start::Range { min: -1.0, max: 1.0 };

impl StartGuesser<'_> {
    /// Adds what a host would have put in those members of a buffer that are not drawn.
    pub(super) fn add_other_members(&self, index: usize, start: &mut BTreeMap<String, Start>) {
        let (full, main, buffer) = (self.full, self.main, &self.full.buffers[index]);
        let drawn = roles(&self.settings.particles).map(|(_, _, name)| full.member(main, name?));
        let drawn: Vec<_> = drawn.into_iter().flatten().collect();
        let names = self.aliases(&buffer.name);
        let is_back_buffer =
            drawn.iter().any(|(it, _)| *it != index && names.has(&full.buffers[*it].name));
        if index != main && buffer.is_texture() {
            let texel = buffer
                .members
                .first()
                .filter(|_| full.is_from_host(index, self.settings) && !buffer.is_depth);
            let value = texel
                .and_then(|it| field_by_name(&buffer.name, it).or(table_by_name(&buffer.name, it)));
            return start.extend(value.map(|value| (buffer.name.clone(), value)));
        } else if index != main && is_back_buffer {
            return;
        }
        let is_drawn = |member: &BufferMember| {
            drawn.iter().any(|(owner, it)| match it.spans_buffers() {
                true => it.path.split(',').any(|part| part == buffer.name),
                false => *owner == index && it.covers(member),
            })
        };
        let is_initial_data = self.is_initial_data(index);
        let is_per_particle =
            index == main || is_initial_data || full.is_parallel(index, self.settings);
        for member in &buffer.members {
            let name = full.name_in(main, index, member);
            let copied_to =
                full.role_copied_from(index, member, self.settings).filter(|_| is_initial_data);
            if let Some(role) = copied_to {
                start.insert(name.clone(), self.value_of_role(role));
            } else if index == main && self.is_in_initial_data(&name) {
                continue;
            } else if (self.is_read(&name) || self.is_copied_to_drawn(index, member))
                && !is_drawn(member)
            {
                let value = match self
                    .link_value(index, member)
                    .or_else(|| self.list_value(index, member))
                    .or(full.indirection(index, self.settings))
                {
                    None if is_initial_data => self
                        .particle_value(index, member)
                        .or_else(|| self.shared_value(index, member)),
                    None if is_per_particle => self
                        .particle_value(index, member)
                        .or_else(|| self.mesh_value(index, member)),
                    None => self.shared_value(index, member),
                    value => value,
                };
                start.extend(value.map(|value| (name.clone(), self.in_texels(&name, value))));
            }
            // Components that are read one by one may each have a meaning of their own.
            let axes = &["x", "y", "z", "w"][..member.lanes.width];
            for axis in axes.iter().filter(|_| is_per_particle && axes.len() > 1) {
                let part = buffer.member(&joined(&member.path, axis)).filter(|it| !is_drawn(it));
                let is_filled = match start.get(&name) {
                    Some(Start::Velocity | Start::Heading) => *axis != "w",
                    value => value.is_some(),
                };
                let value = part.filter(|_| !is_filled).and_then(|part| {
                    self.component_value(index, buffer.source_name(member), axis, &part)
                });
                let slots = || {
                    full.picks_own_particle(
                        index,
                        &joined(buffer.source_name(member), axis),
                        self.settings,
                    )
                    .then_some(Start::Index)
                };
                start.extend(value.or_else(slots).map(|value| (joined(&name, axis), value)));
            }
        }
    }

    /// The data flow leaves out a copy between members of one name, such as `p.size = data.size`.
    fn is_copied_to_drawn(&self, index: usize, member: &BufferMember) -> bool {
        let (full, particles) = (self.full, &self.settings.particles);
        let name = full.buffers[index].source_name(member);
        full.is_from_host(index, self.settings)
            && full.is_parallel(index, self.settings)
            && [&particles.color, &particles.size]
                .iter()
                .any(|it| it.as_deref().map(without_component) == Some(name))
    }

    /// The emitter's speed, taken as texels a second, would leave agents that walk a texture all but still.
    fn in_texels(&self, name: &str, value: Start) -> Start {
        let is_pace = value == Start::Speed
            && !has_word(name, "turn turning steer steering rotation rot angular");
        let has_step = self.full.usage.names_step && matches!(self.place, Start::Spread { .. });
        if is_pace && has_step { Start::Number { value: TEXELS_PER_SECOND } } else { value }
    }

    /// For a member of which each particle has its own.
    fn particle_value(&self, index: usize, member: &BufferMember) -> Option<Start> {
        let (full, buffer) = (self.full, &self.full.buffers[index]);
        let name = &full.name_in(self.main, index, member);
        let is_unset = match (self.is_host, index == self.main) {
            _ if full.is_from_host(index, self.settings) => true,
            (true, _) => !self.is_set(name, true),
            (false, true) if self.full.carries_position(self.settings) => !self.is_assigned(name),
            (false, _) => !self.is_set(name, false),
        };
        is_unset.then_some(())?;
        let own = if member.path.is_empty() { &buffer.name } else { &member.path };
        if let Some(count) = full.particle_count(own, self.main, self.settings) {
            return Some(count);
        }
        let has_velocity = has_velocity(self.settings);
        let of_sensor = setting_by_name(own, member, &self.flows)
            .filter(|_| has_word(own, "sensor sensors sense"));
        // A path that ended where it starts would hold the particle still.
        if has_word(own, "end to target goal") && self.is_anchor(buffer.source_name(member), member)
        {
            return Some(ELSEWHERE);
        }
        match of_sensor.or(by_name(own, member, &self.place)) {
            Some(Start::Position | Start::Scattered)
                if self.is_host
                    && !has_velocity
                    && [own, &buffer.name]
                        .iter()
                        .any(|it| has_word(it, "old prev previous last")) =>
            {
                Some(Start::Previous)
            }
            // An integer offset is a place in a buffer, and no phase.
            Some(Start::Random)
                if member.lanes.scalar != ScalarKind::Float && has_word(own, "offset") =>
            {
                None
            }
            None if self.is_anchor(buffer.source_name(member), member) => Some(self.place.clone()),
            None if !self.is_host && !self.is_copied => {
                self.value_of_orbit(buffer.source_name(member), member)
            }
            // In initial data, a flag such as `is_filled` may scale what is copied.
            None if member.lanes.scalar != ScalarKind::Float && self.is_initial_data(index) => {
                by_use(buffer.source_name(member), true, &self.flows)
            }
            None if member.lanes.scalar != ScalarKind::Float => {
                kind(buffer.source_name(member), &self.flows, self.settings, self.uniforms)
                    .filter(|_| !self.is_assigned(name))
            }
            None => {
                let source = buffer.source_name(member);
                self.heading_by_use(source, member, has_velocity)
                    .or(self.constant_by_use(source, member))
                    .or(self.goal(source, member))
            }
            value => value,
        }
    }

    /// For a kernel that works the position out anew in each step, from members that must differ between particles.
    fn value_of_orbit(&self, name: &str, member: &BufferMember) -> Option<Start> {
        let position = Aliases::position(self.settings);
        let mut sources = self.flows.iter().flat_map(|(flow, _)| position.assignments(flow));
        let has_births = self.flows.iter().any(|(_, is_birth)| *is_birth);
        let places = sources.clone().any(|it| self.aliases(name).are_in(it));
        let varies_by_id = sources.any(|it| it.iter().any(Source::is_id));
        let is_float = member.lanes.scalar == ScalarKind::Float;
        (is_float
            && places
            && !varies_by_id
            && !has_births
            && !self.full.carries_position(self.settings))
        .then_some(Start::Random)
    }

    /// Whether it is a point that the position is copied from, or worked out from anew in each step.
    fn is_anchor(&self, name: &str, member: &BufferMember) -> bool {
        let (position, own) = (Aliases::position(self.settings), self.aliases(name));
        let mut stores = self.flows.iter().flat_map(|(flow, _)| position.stores(flow));
        let is_end = has_word(name, "start end from to base rest target goal")
            && !self.full.carries_position(self.settings);
        Role::Place.accepts(member)
            && stores.any(|it| own.are_in(if is_end { &it.sources } else { &it.copied }))
    }

    /// For a point of each particle's own that it moves toward. With all at the origin, the particles would merge.
    fn goal(&self, name: &str, member: &BufferMember) -> Option<Start> {
        let is_goal = has_word(name, "target goal destination dest") && member.lanes.width > 1;
        (is_goal && !self.is_assigned(name)).then_some(ELSEWHERE)
    }

    /// For a member that the passes steer: an angle whose sine and cosine they take, or a vector that they move along.
    fn heading_by_use(
        &self,
        name: &str,
        member: &BufferMember,
        has_velocity: bool,
    ) -> Option<Start> {
        let source = Source::Member(name.to_owned());
        let position = Aliases::position(self.settings);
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

    pub(super) fn constant_by_use(&self, source: &str, member: &BufferMember) -> Option<Start> {
        // One that the passes only scale, as drag does a speed, would stay 0 too.
        let own = self.aliases(source);
        let stores = self.flows.iter().flat_map(|(flow, _)| own.stores(flow));
        let is_only_scaled = stores.filter(|it| it.constant != Some(0.0)).all(|it| {
            own.are_in(&it.sources)
                && it.terms.iter().all(|it| !it.varies())
                && it.sources.iter().filter_map(Source::member).all(|it| own.has(it))
        });
        let is_constant = member.lanes.scalar == ScalarKind::Float && is_only_scaled;
        by_use(source, member.lanes.width == 1, &self.flows)
            .filter(|_| is_constant && (self.is_host || self.is_copied))
    }

    /// For one component of a vector that no value fills as a whole.
    fn component_value(
        &self,
        index: usize,
        vector: &str,
        axis: &str,
        part: &BufferMember,
    ) -> Option<Start> {
        let name = joined(vector, axis);
        let source = Source::Member(name.clone());
        let is_read = self.flows.iter().any(|(flow, _)| flow.read.contains(&source));
        if self.is_host
            && axis == "w"
            && self.flows.iter().any(|(flow, _)| flow.operands.angles.contains(&source))
        {
            return Some(Start::Angle);
        }
        (is_read && part.lanes.scalar == ScalarKind::Float && !self.is_given(&name))
            .then_some(())?;
        let is_packed = axis == "w"
            || has_word(vector, "param params data info properties options")
            || (self.full.is_from_host(index, self.settings)
                && !has_word(vector, "acc accel acceleration force forces"));
        match by_name(vector, part, &self.place) {
            value @ Some(Start::Size | Start::Lifetime) if !self.is_assigned(&name) => value,
            _ => by_use(&name, is_packed, &self.flows).filter(|_| self.is_host),
        }
    }
}
