//! Fills in what an effect leaves out of a [`FullKernel`], from the kernel's names and usage.

use mote_effect::{FullKernel, Particles, Pass, PingPong, Threads, When};

use super::buffers::{BufferDeclaration, BufferKind, BufferMember, joined};
use super::data_flow::DataFlow;
use super::guess_start::Aliases;
use super::names::{has_word, is_step_name, names_one_state, rank};
use super::roles::{AGE, COLOR, DEAD_FLAG, FLAG, LIFE, LIFETIME, POSITION, Role, SIZE, VELOCITY};
use super::tracer::{Source, Sources};
use super::{EntryPoint, Full};
use crate::uniforms::UniformLayout;

const DEAD: &str = "dead deadlist free freelist pool unused available inactive";
const ALIVE: &str = "alive alivelist live living active draw visible render";

impl Full {
    pub(crate) fn guess(&self, given: &FullKernel, uniforms: &UniformLayout) -> FullKernel {
        let mut whole = given.clone();
        let dead = whole.dead_list.get_or_insert_with(|| self.guess_dead_list()).clone();
        let pairs = whole.ping_pong.get_or_insert_with(|| self.guess_pairs(&dead)).clone();
        let alive = whole.alive_lists.get_or_insert_with(|| self.guess_alive_lists(&dead)).clone();
        self.guess_particles(&mut whole.particles, &pairs);
        self.guess_sizes(&mut whole, uniforms);
        if whole.passes.is_empty() {
            let pass = |entry| {
                self.guess_pass(
                    entry,
                    &dead,
                    &alive,
                    &pairs,
                    self.guess_extent(entry, &whole, uniforms),
                )
            };
            whole.passes = self.entries.iter().map(pass).collect();
        }
        if whole.start.is_none() {
            whole.start = Some(self.guess_start(&whole));
        }
        self.guess_inputs(&mut whole, uniforms);
        whole
    }

    fn guess_dead_list(&self) -> Vec<String> {
        let lists: Vec<&BufferDeclaration> =
            self.buffers.iter().filter(|buffer| buffer.holds_indices()).collect();
        let named = |purpose| {
            lists.iter().any(|list| list.purpose == purpose && has_word(&list.name, DEAD))
        };
        // Whatever its name, a list holds free slots if the passes that consume it make new particles.
        let gives_slots = |list: &BufferDeclaration| {
            let mut takers = self
                .entries
                .iter()
                .filter(|it| self.buffer_named(&list.name).is_some_and(|own| it.counts(own)));
            list.purpose == BufferKind::Consume && takers.all(|it| only_places(&it.flow))
        };
        let is_neutral = |list: &BufferDeclaration, purpose| {
            list.purpose == purpose && (!has_word(&list.name, ALIVE) || gives_slots(list))
        };
        let is_consumed = lists.iter().any(|list| is_neutral(list, BufferKind::Consume));
        let is_dead = |list: &&&BufferDeclaration| {
            let by_purpose = |purpose| is_consumed && is_neutral(list, purpose) && !named(purpose);
            (list.has_counter && has_word(&list.name, DEAD))
                || by_purpose(BufferKind::Consume)
                || by_purpose(BufferKind::Append)
        };
        lists.iter().filter(is_dead).map(|list| list.name.clone()).collect()
    }

    fn guess_alive_lists(&self, dead: &[String]) -> Vec<String> {
        let is_alive = |list: &&BufferDeclaration| {
            list.purpose == BufferKind::Append || has_word(&list.name, ALIVE)
        };
        let lists =
            self.buffers.iter().filter(|list| list.has_counter && !dead.contains(&list.name));
        lists.filter(is_alive).map(|list| list.name.clone()).collect()
    }

    fn guess_pairs(&self, dead: &[String]) -> Vec<PingPong> {
        let mut free: Vec<usize> = (0..self.buffers.len())
            .filter(|&index| {
                !dead.contains(&self.buffers[index].name) && !self.buffers[index].is_depth()
            })
            .collect();
        let mut pairs = Vec::new();
        for by_name in [true, false] {
            while let Some((read, write)) = free
                .iter()
                .flat_map(|&read| free.iter().map(move |&write| (read, write)))
                .find(|&(read, write)| self.is_pair(read, write, by_name))
            {
                free.retain(|&index| index != read && index != write);
                pairs.push(PingPong {
                    read: self.buffers[read].name.clone(),
                    write: self.buffers[write].name.clone(),
                });
            }
        }
        pairs
    }

    fn is_pair(&self, read: usize, write: usize, by_name: bool) -> bool {
        let [first, second] = [read, write].map(|index| &self.buffers[index]);
        let is_only_read = !self.is_written(read) && self.is_written(write);
        let copies =
            |entry: &EntryPoint| entry.touches(read) && !entry.writes(read) && entry.writes(write);
        let copies_back =
            |entry: &EntryPoint| entry.touches(write) && !entry.writes(write) && entry.writes(read);
        let is_copied = self.entries.iter().any(copies) && !self.entries.iter().any(copies_back);
        first.has_same_layout(second)
            && match by_name {
                true => names_one_state(&first.name, &second.name) && (is_only_read || is_copied),
                false => {
                    is_only_read && (first.holds_structs() || first.purpose == BufferKind::Consume)
                }
            }
    }

    fn guess_pass(
        &self,
        entry: &EntryPoint,
        dead: &[String],
        alive: &[String],
        pairs: &[PingPong],
        grid: Threads,
    ) -> Pass {
        let name = entry.name.as_str();
        let only_read = || {
            (0..self.buffers.len()).filter(|&index| entry.touches(index) && !entry.writes(index))
        };
        let takes_slots = only_read()
            .any(|index| entry.counts(index) && dead.contains(&self.buffers[index].name));
        let walked = only_read().map(|index| &self.buffers[index].name).find(|&list| {
            alive.contains(list)
                || pairs.iter().any(|pair| pair.read == *list && alive.contains(&pair.write))
        });
        let updates = has_word(name, "update simulate simulation sim move integrate step advance");
        let is_alone = self.entries.len() == 1;
        let spawns = !updates
            && (takes_slots
                || (!is_alone && has_word(name, "emit emitter spawn birth insert add")));
        // A pass that places every particle from nothing would undo, in each step, what another one does.
        let only_starts = !spawns
            && only_places(&entry.flow)
            && !entry.flow.read.iter().any(|it| matches!(it, Source::Member(_)))
            && self
                .entries
                .iter()
                .any(|other| placed(&other.flow).any(|it| it.are_advanced(&other.flow)));
        let resets = !(is_alone || updates || takes_slots)
            && (only_starts
                || has_word(
                    name,
                    "init initial initialize initialise initalize setup reset start seed create",
                ))
            && !has_word(name, "counter counters count args arguments grid frame");
        let threads = match walked {
            _ if spawns && !resets => Threads::SpawnCount,
            _ if !entry.takes_ids && entry.group_threads() == 1 => Threads::Exactly { count: 1 },
            Some(list) => Threads::Counter { of: list.clone() },
            None => grid,
        };
        Pass {
            file: None,
            entry: entry.name.clone(),
            threads,
            when: if resets { When::AtReset } else { When::EachStep },
        }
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
        }
        found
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
            let is_member = member.are_in(&it.target) && it.target.iter().all(is_only_source);
            is_member && it.others.is_empty() && is_step_name(&it.uniform)
        });
        let mut directions = steps.map(|it| it.is_subtracted);
        directions.next().filter(|first| directions.all(|other| other == *first))
    }

    /// Whether an entry point compares one member with just the other.
    fn compares(&self, first: Option<&str>, second: &str) -> bool {
        let Some(first) = first else { return false };
        let is = |bound: &str, other: &Sources, [a, b]: [&str; 2]| {
            bound == a && other.iter().eq([&Source::Member(b.to_owned())])
        };
        let mut bounds = self.entries.iter().flat_map(|entry| &entry.flow.member_bounds);
        bounds.any(|(bound, other)| {
            is(bound, other, [first, second]) || is(bound, other, [second, first])
        })
    }

    fn guess_particles(&self, particles: &mut Particles, pairs: &[PingPong]) {
        let score = |&index: &usize| {
            let buffer = &self.buffers[index];
            let is_position = |member: &BufferMember| {
                let name = if member.path.is_empty() { &buffer.name } else { &member.path };
                match &particles.position {
                    Some(given) => buffer.member(given).is_some(),
                    None => Role::Place.accepts(member) && has_word(name, POSITION),
                }
            };
            let is_filled =
                self.is_written(index) || pairs.iter().any(|pair| pair.read == buffer.name);
            let is_named = has_word(&buffer.name, "particle particles");
            (
                buffer.members.iter().any(is_position),
                is_filled,
                is_named,
                buffer.members.len(),
                usize::MAX - index,
            )
        };
        let has_place = |&index: &usize| {
            self.buffers[index].members.iter().any(|member| Role::Place.accepts(member))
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
        let best = best
            .filter(|&((positioned, _, named, ..), index)| positioned || named || is_moved(index));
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
        members.retain(|(name, _)| is_near(name));
        let mut pick = RoleAssigner { members };
        let Particles { position, velocity, life, dead, age, lifetime, color, size, .. } =
            particles;
        for given in
            [&*position, velocity, life, dead, age, lifetime, color, size].into_iter().flatten()
        {
            pick.members.retain(|(name, _)| name != given);
        }
        pick.fill(position, Role::Place, |name| best_of(name, POSITION).or(Some(usize::MAX)));
        pick.fill(velocity, Role::Place, |name| best_of(name, VELOCITY));
        pick.fill(color, Role::Color, |name| best_of(name, COLOR));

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
            best_of(name, LIFE)
                .or(best_of(name, AGE))
                .or(is_span)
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
            // Like the age, it may be a vector's fourth component, with no name of its own.
            let ends_age = name.ends_with(".w") && self.compares(age.as_deref(), name);
            rank(name, LIFETIME).or(ends_age.then_some(usize::MAX)).filter(|_| !falls(name))
        });
        pick.fill(size, Role::Number, |name| rank(name.trim_end_matches(".x"), SIZE));
    }
}

/// The members that an entry point assigns to and that are named like positions.
fn placed(flow: &DataFlow) -> impl Iterator<Item = Aliases> {
    let members = flow.assignments.iter().map(|it| super::data_flow::without_component(&it.member));
    members.filter(|name| has_word(name, POSITION)).map(Aliases::one)
}

/// Whether an entry point gives particles a position that owes nothing to their last.
fn only_places(flow: &DataFlow) -> bool {
    let mut by_member = flow
        .increments
        .iter()
        .filter(|it| it.others.iter().any(|it| matches!(it, Source::Member(_))));
    let moves = by_member.any(|it| placed(flow).any(|name| name.are_in(&it.target)));
    !moves && placed(flow).any(|name| name.are_set(flow))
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
