//! Fills in what an effect leaves out of a [`FullKernel`], from the kernel's names and usage.

use mote_effect::{FullKernel, MovedBy, Particles, PingPong};

use super::Full;
use super::aliases::Aliases;
use super::buffers::{BufferMember, LAST_COLUMN, LAST_ROW, joined, matrix_of};
use super::data_flow::without_component;
use super::names::{has_word, is_step_name, rank};
use super::roles::{AGE, COLOR, DEAD_FLAG, FLAG, LIFE, LIFETIME, POSITION, Role, SIZE, VELOCITY};
use super::tracer::Source;
use crate::uniforms::UniformLayout;

impl Full {
    pub(crate) fn guess(&self, given: &FullKernel, uniforms: &UniformLayout) -> FullKernel {
        let mut whole = given.clone();
        let dead = whole.dead_list.get_or_insert_with(|| self.guess_dead_list()).clone();
        let pairs = whole.ping_pong.get_or_insert_with(|| self.guess_pairs(&dead)).clone();
        whole.alive_lists.get_or_insert_with(|| self.guess_alive_lists(&dead));
        self.guess_particles(&mut whole.particles, &pairs);
        self.guess_sizes(&mut whole, uniforms);
        if whole.passes.is_empty() {
            whole.passes = self.guess_passes(&whole, uniforms);
            self.leave_out_alternatives(&mut whole);
            self.guess_sorts(&mut whole);
            self.clear_before_filling(&mut whole);
            self.guess_cell_counts(&mut whole, uniforms);
        }
        if whole.moved_by.is_none() {
            let by_velocity = self.only_accelerates(&whole);
            whole.moved_by = Some(if by_velocity { MovedBy::Velocity } else { MovedBy::Passes });
        }
        if whole.start.is_none() {
            whole.start = Some(self.guess_start(&whole, uniforms));
        }
        if whole.counts.is_none() {
            whole.counts = Some(self.guess_counts(&whole));
        }
        if whole.cleared.is_none() {
            whole.cleared = Some(self.guess_cleared(&whole));
        }
        self.guess_inputs(&mut whole, uniforms);
        whole
    }

    /// Whether the passes of a step change the velocity and leave the position to the host program.
    fn only_accelerates(&self, settings: &FullKernel) -> bool {
        let Particles { buffer, position, velocity, .. } = &settings.particles;
        let main = buffer.as_deref().and_then(|name| self.buffer_named(name));
        let owner = main.zip(velocity.as_deref()).and_then(|(main, name)| self.member(main, name));
        // The data flow does not tell this velocity from one of the same name in a buffer of results.
        let is_updated = owner.is_some_and(|(owner, _)| {
            let mut pairs = settings.ping_pong.iter().flatten();
            self.is_written(owner) || pairs.any(|pair| pair.read == self.buffers[owner].name)
        });
        let flows = self.flows(settings);
        let [moves, accelerates] = [position, velocity].map(|name| {
            let member = Aliases::new(name.as_deref(), settings);
            flows.iter().any(|(flow, is_birth)| !is_birth && member.stores(flow).next().is_some())
        });
        is_updated && accelerates && !moves
    }

    /// Each member that can be drawn, as an effect names it when its particles are in `main`.
    fn drawable(&self, main: usize) -> Vec<(String, BufferMember)> {
        let others = (0..self.buffers.len()).filter(|&index| index != main);
        let mut found = Vec::new();
        for index in [main].into_iter().chain(others) {
            let buffer = &self.buffers[index];
            for member in &buffer.members {
                let owner =
                    if index == main && !member.path.is_empty() { "" } else { &buffer.name };
                let components = &["x", "y", "z", "w"][..member.lanes.width];
                let parts = components
                    .iter()
                    .filter(|_| components.len() > 1)
                    .map(|part| joined(&member.path, part));
                for part in [member.path.clone()].into_iter().chain(parts) {
                    found.extend(buffer.member(&part).map(|member| (joined(owner, &part), member)));
                }
            }
            let parts = buffer.matrix_parts.iter().cloned().chain(buffer.split_vectors());
            found.extend(parts.map(|part| (self.name_in(main, index, &part), part)));
        }
        found
    }

    /// A member of the buffer `index`, as an effect names it when its particles are in `main`.
    pub(super) fn name_in(&self, main: usize, index: usize, member: &BufferMember) -> String {
        let is_own = index == main && !matrix_of(&member.path).unwrap_or(&member.path).is_empty();
        joined(if is_own { "" } else { &self.buffers[index].name }, &member.path)
    }

    pub(super) fn member_names(&self, main: usize, role: Role) -> Vec<String> {
        self.drawable(main)
            .into_iter()
            .filter(|(_, member)| role.accepts(member))
            .map(|(name, _)| name)
            .collect()
    }

    /// Whether the step is taken from a member or added to it, perhaps by way of a variable. `None` if neither or both.
    fn counts_down(&self, member: &str) -> Option<bool> {
        let member = Aliases::new(Some(member), &FullKernel::default());
        let is_only_source = |it: &Source| match it {
            // A share of life is counted as in `(span * left - dt) / span`.
            Source::Member(name) => {
                member.are_in(&[it.clone()].into())
                    || (rank(name, LIFETIME).is_some() && rank(name, LIFE).is_none())
            }
            _ => true,
        };
        let steps = self.entries.iter().flat_map(|entry| &entry.flow.increments).filter(|it| {
            let is_member = member.are_in(&it.copied)
                || (member.are_in(&it.target) && it.target.iter().all(is_only_source));
            is_member && it.others.is_empty() && is_step_name(&it.uniform)
        });
        let mut directions = steps.map(|it| it.is_subtracted);
        directions.next().filter(|first| directions.all(|other| other == *first))
    }

    /// Whether an entry point compares one member with just the other, or divides them.
    fn compares(&self, first: Option<&str>, second: &str) -> bool {
        let [first, second] =
            [first, Some(second)].map(|it| Aliases::new(it, &FullKernel::default()));
        let mut ratios = self.entries.iter().flat_map(|entry| &entry.flow.operands.ratios);
        ratios.any(|[a, b]| (first.has(a) && second.has(b)) || (first.has(b) && second.has(a)))
    }

    /// Whether the passes work a colour out but leave its alpha at 0, as they may for an opaque shader.
    fn has_unused_alpha(&self, main: usize, name: &str) -> bool {
        let color = Aliases::new(Some(name), &FullKernel::default());
        let alpha = Aliases::new(Some(&joined(name, "w")), &FullKernel::default());
        let flows = || self.entries.iter().map(|entry| &entry.flow);
        let mut stores = flows().flat_map(|flow| color.stores(flow));
        self.member(main, name).is_some_and(|(_, it)| it.lanes.width == 4)
            && stores.any(|it| it.constant != Some(0.0) && !color.are_in(&it.sources))
            && flows().flat_map(|flow| alpha.stores(flow)).all(|it| it.fourth == Some(0.0))
    }

    /// Whether a part of a matrix is where the code keeps that matrix's translation.
    fn is_translation(&self, buffer: usize, part: &BufferMember) -> bool {
        let operands = || self.entries.iter().map(|entry| &entry.flow.operands);
        let is_in_row = operands().any(|it| it.uses_last_vector)
            && !operands().any(|it| it.uses_last_components);
        let unused = if is_in_row { LAST_COLUMN } else { LAST_ROW };
        let used = if is_in_row { LAST_ROW } else { LAST_COLUMN };
        // A matrix of three rows or three columns has only one such place.
        let other = joined(matrix_of(&part.path).unwrap_or_default(), used);
        let is_only = part.path.ends_with(unused) && self.buffers[buffer].member(&other).is_none();
        self.is_written(buffer) && (part.path.ends_with(used) || is_only)
    }

    fn guess_particles(&self, particles: &mut Particles, pairs: &[PingPong]) {
        let has_translation = |index: usize| {
            self.buffers[index].matrix_parts.iter().any(|part| self.is_translation(index, part))
        };
        let score = |&index: &usize| {
            let buffer = &self.buffers[index];
            let is_position = |member: &BufferMember| {
                let name = if member.path.is_empty() { &buffer.name } else { &member.path };
                match &particles.position {
                    Some(given) => buffer.member(given).is_some(),
                    None => Role::Place.accepts(member) && has_word(vector_name(name), POSITION),
                }
            };
            let is_filled =
                self.is_written(index) || pairs.iter().any(|pair| pair.read == buffer.name);
            let is_named = has_word(&buffer.name, "particle particles");
            let has_position =
                buffer.members.iter().chain(&buffer.split_vectors()).any(is_position);
            (
                has_position,
                has_translation(index) && !has_position,
                is_filled,
                is_named,
                buffer.members.len(),
                usize::MAX - index,
            )
        };
        let has_place = |&index: &usize| {
            self.buffers[index].members.iter().any(|member| Role::Place.accepts(member))
                || has_translation(index)
                || !self.buffers[index].split_vectors().is_empty()
        };
        let best =
            (0..self.buffers.len()).filter(has_place).map(|index| (score(&index), index)).max();
        // With no telling name, a vector that is added to in each step is a position.
        let is_moved = |index: usize| {
            let buffer = &self.buffers[index];
            let places =
                buffer.members.iter().filter(|it| Role::Place.accepts(it) && !buffer.is_texture());
            let mut names = places
                .map(|it| Aliases::one(if it.path.is_empty() { &buffer.name } else { &it.path }));
            names.any(|name| self.entries.iter().any(|entry| name.are_advanced(&entry.flow)))
        };
        let best = best.filter(|&((positioned, in_matrix, _, named, ..), index)| {
            positioned || in_matrix || named || is_moved(index)
        });
        let buffer = particles.buffer.get_or_insert_with(|| {
            best.map(|(_, index)| self.buffers[index].name.clone()).unwrap_or_default()
        });
        let main = self.buffer_named(buffer);
        // Other buffers count only where they are plain arrays, one for each quantity.
        let is_near = |name: &str| {
            let owner = name.split('.').next().and_then(|owner| self.buffer_named(owner));
            let owner =
                owner.filter(|_| main.is_none_or(|main| self.buffers[main].member(name).is_none()));
            owner.is_none_or(|owner| {
                Some(owner) == main
                    || (!self.buffers[owner].holds_structs()
                        && self.is_written(owner)
                        && !(self.buffers[owner].has_counter
                            && self.buffers[owner].holds_indices())
                        && main.is_some_and(|main| {
                            self.buffers[main].dimensions == self.buffers[owner].dimensions
                        }))
            })
        };
        let mut members = main.map(|main| self.drawable(main)).unwrap_or_default();
        let is_drawable = |name: &str| {
            let part = main.and_then(|main| self.member(main, name));
            matrix_of(name).is_none() || part.is_some_and(|(at, it)| self.is_translation(at, &it))
        };
        members.retain(|(name, _)| is_near(name) && is_drawable(name));
        let mut pick = RoleAssigner { members };
        let Particles { position, velocity, life, dead, age, lifetime, color, size, .. } =
            particles;
        for given in
            [&*position, velocity, life, dead, age, lifetime, color, size].into_iter().flatten()
        {
            pick.members.retain(|(name, _)| name != given);
        }
        pick.fill(position, Role::Place, |name| {
            let member = Aliases::new(Some(name), &FullKernel::default());
            let is_moved = self.entries.iter().any(|entry| member.are_advanced(&entry.flow));
            best_of(vector_name(name), POSITION).or(Some(match matrix_of(name) {
                Some(_) => 300,
                None if is_moved && best_of(name, VELOCITY).is_none() => 400,
                None => usize::MAX,
            }))
        });
        pick.members.retain(|(name, _)| matrix_of(name).is_none());
        pick.fill(velocity, Role::Place, |name| best_of(vector_name(name), VELOCITY));
        let is_color_given = color.is_some();
        pick.fill(color, Role::Color, |name| {
            // An integer that indexes a buffer is a kind or a palette's entry.
            let source = Source::Member(name.to_owned());
            let mut indices = self.entries.iter().flat_map(|entry| &entry.flow.indices);
            best_of(name, COLOR).filter(|_| !indices.any(|it| it.terms.contains(&source)))
        });
        if let Some((main, color)) = main.zip(color.as_mut()).filter(|_| !is_color_given)
            && self.has_unused_alpha(main, color)
        {
            *color += ".xyz";
        }

        // `age` counts down in some kernels, and `life` up in others.
        let does = |members: &std::collections::BTreeSet<String>, name: &str| {
            members.iter().any(|member| name == member || name.ends_with(&format!(".{member}")))
        };
        let falls = |name: &str| {
            self.counts_down(name).unwrap_or_else(|| does(&self.usage.decremented, name))
        };
        let rises = |name: &str| {
            self.counts_down(name).map_or_else(|| does(&self.usage.incremented, name), |it| !it)
        };
        let timer = |name: &str| {
            // A timer is often kept in a position's or velocity's fourth component.
            let is_spare = name.ends_with(".w") && !has_word(name, COLOR);
            let is_span = has_word(name, "duration lifespan").then_some(300);
            // It may also be one of several in a vector of their own.
            let vector = without_component(name);
            let is_packed = rank(vector, LIFE).or(rank(vector, AGE)).map(|_| 400);
            best_of(name, LIFE)
                .or(best_of(name, AGE))
                .or(is_span)
                .or(is_packed)
                .or(is_spare.then_some(usize::MAX))
        };
        pick.fill(age, Role::Number, |name| match (rises(name), falls(name)) {
            (true, false) => timer(name),
            (false, false) => rank(name, "age"),
            _ => None,
        });
        let has_age = age.as_ref().is_some_and(|age| !age.is_empty());
        pick.fill(life, Role::Number, |name| match falls(name) {
            _ if rank(name, FLAG).is_some() => Some(0),
            true => timer(name).map(|rank| rank.saturating_add(1).min(1000)),
            false => rank(name, LIFE).filter(|_| !has_age).map(|rank| rank + 1001),
        });
        pick.fill(dead, Role::Number, |name| rank(name, DEAD_FLAG));
        pick.fill(lifetime, Role::Number, |name| {
            // Whatever its name, it is what the age is measured against.
            let ends_age = self.compares(age.as_deref(), name);
            rank(name, LIFETIME).or(ends_age.then_some(usize::MAX)).filter(|_| !falls(name))
        });
        pick.fill(size, Role::Number, |name| rank(name.trim_end_matches(".x"), SIZE));
    }
}

/// What a vector of separate members would be called: `vel` for `velx,vely`, and `position` for `x,y`.
fn vector_name(name: &str) -> &str {
    match name.split_once(',').map(|(first, _)| &first[..first.len() - 1]) {
        Some("") => "position",
        stem => stem.unwrap_or(name),
    }
}

/// Ranks a whole name before one that only has the word. A component goes by its vector's name only if it is the last.
fn best_of(name: &str, list: &str) -> Option<usize> {
    let is_inner = [".x", ".y", ".z"].iter().any(|component| name.ends_with(component));
    let is_past = has_word(name, "old prev previous last start initial target end");
    rank(name, list)
        .or_else(|| (has_word(name, list) && !is_inner).then_some(if is_past { 200 } else { 100 }))
}

/// The members that have no role yet.
struct RoleAssigner {
    members: Vec<(String, BufferMember)>,
}

impl RoleAssigner {
    /// If the effect leaves the role out, assigns it to the best match: the member of lowest rank, if any.
    fn fill(
        &mut self,
        slot: &mut Option<String>,
        role: Role,
        rank: impl Fn(&str) -> Option<usize>,
    ) {
        slot.get_or_insert_with(|| {
            let fitting =
                self.members.iter().enumerate().filter(|(_, (_, member))| role.accepts(member));
            let best = fitting.filter_map(|(index, (name, _))| Some((rank(name)?, index))).min();
            best.map(|(_, index)| self.members.remove(index).0).unwrap_or_default()
        });
    }
}
