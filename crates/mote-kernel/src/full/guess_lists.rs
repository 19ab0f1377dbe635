//! Guesses which buffers are lists of slots, which are two names for one state, and which are cleared in each step.

use mote_effect::PingPong;

use super::aliases::Aliases;
use super::buffers::{BufferDeclaration, BufferKind, BufferMember};
use super::data_flow::Index;
use super::guess_inputs::is_clock;
use super::guess_passes::{is_named_for_birth, moves, only_places};
use super::roles::Role;
use super::tracer::Source;
use super::{EntryPoint, Full};
use crate::names::{differ_by_access, has_word, is_step_name, names_one_buffer};

const DEAD: &str = "dead death free pool unused available inactive";
const ALIVE: &str = "alive live living active draw visible render";
/// Words for a buffer that keeps what the particles start from or move toward.
const FIXED: &str = "init initial original origin rest target goal start base default spawn home";
/// Words for a pass, or its result, that spreads a trail.
const DIFFUSION: &str = "diffuse diffused diffusion blur blurred decay decayed evaporate evaporated fade faded dissipate processed";

impl Full {
    pub(super) fn guess_dead_list(&self) -> Vec<String> {
        // A pass that visits the dead too would free their slots again in each step.
        if self.walks_every_slot() {
            return Vec::new();
        }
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

    pub(super) fn guess_alive_lists(&self, dead: &[String], pairs: &[PingPong]) -> Vec<String> {
        let is_alive = |list: &&BufferDeclaration| {
            list.purpose == BufferKind::Append
                || has_word(&list.name, ALIVE)
                || (list.holds_structs() && pairs.iter().any(|it| it.write == list.name))
        };
        let lists = self.buffers.iter().enumerate().filter(|&(index, list)| {
            list.has_counter && !dead.contains(&list.name) && !self.is_filled_elsewhere(index)
        });
        let lists = lists.map(|(_, list)| list);
        lists.filter(is_alive).map(|list| list.name.clone()).collect()
    }

    pub(super) fn guess_pairs(&self, dead: &[String]) -> Vec<PingPong> {
        let mut free: Vec<usize> = (0..self.buffers.len())
            .filter(|&index| {
                let buffer = &self.buffers[index];
                !(dead.contains(&buffer.name)
                    || buffer.is_depth
                    || self.list_counted_by(buffer).is_some()
                    || self.is_filled_elsewhere(index)
                    || (!self.is_written(index) && self.holds_count(buffer)))
            })
            .collect();
        let mut pairs = Vec::new();
        for by_name in [true, false] {
            // A buffer that keeps the state before is the back buffer only if no other can be.
            let doubt = |&(read, write): &(usize, usize)| {
                let [read, write] = [read, write].map(|it| &self.buffers[it].name);
                (!differ_by_access(read, write), has_word(write, "prev previous old last"))
            };
            while let Some((read, write)) = free
                .iter()
                .flat_map(|&read| free.iter().map(move |&write| (read, write)))
                .filter(|&(read, write)| read != write && self.is_pair(read, write, by_name))
                .min_by_key(doubt)
            {
                free.retain(|&index| index != read && index != write);
                pairs.push(PingPong {
                    read: self.buffers[read].name.clone(),
                    write: self.buffers[write].name.clone(),
                    copy_first: self.is_written_in_part(read, write),
                });
            }
        }
        // A buffer of particles that only a spawn pass writes, and that nothing reads, is a third name for their state.
        let aliases = pairs.iter().flat_map(|pair| {
            let own = [&pair.read, &pair.write].map(|name| self.buffer_named(name));
            let read = own[0].map(|it| &self.buffers[it]);
            let is_alias = move |&&index: &&usize| {
                let mut users = self.entries.iter().filter(|entry| entry.touches(index));
                read.is_some_and(|it| {
                    it.holds_structs() && it.members == self.buffers[index].members
                }) && users.all(|it| {
                    !it.reads(index)
                        && only_places(&it.flow)
                        && !own.iter().flatten().any(|&own| it.touches(own))
                })
            };
            free.iter().filter(is_alias).map(|&index| PingPong {
                read: pair.read.clone(),
                write: self.buffers[index].name.clone(),
                copy_first: false,
            })
        });
        let of_spawn = free.iter().find_map(|&write| {
            let read = free.iter().find(|&&read| self.spawns_under_other_name(read, write))?;
            let [read, write] = [*read, write].map(|it| self.buffers[it].name.clone());
            Some(PingPong { read, write, copy_first: false })
        });
        let links = aliases.chain(of_spawn).chain(self.join_blurred_pair(&pairs)).collect();
        [pairs, links].concat()
    }

    /// Whether the passes update the particles in `state` in place, while new ones go to a buffer that nothing reads.
    fn spawns_under_other_name(&self, state: usize, other: usize) -> bool {
        let [first, second] = [state, other].map(|index| &self.buffers[index]);
        let mut users = self.entries.iter().filter(|entry| entry.touches(other));
        first.holds_structs()
            && first.members == second.members
            && !second.has_counter
            && self.entries.iter().any(|it| it.reads(state) && it.writes(state))
            && users.all(|it| {
                !(it.reads(other) || it.writes(state))
                    && only_places(&it.flow)
                    && it.uses.iter().any(|it| it.is_counter)
            })
    }

    /// Joins a pair of textures that a pass only blurs, and that nothing feeds, to the one that the agents deposit in.
    fn join_blurred_pair(&self, pairs: &[PingPong]) -> Vec<PingPong> {
        let index = |name: &String| self.buffer_named(name);
        let is_fed = |pair: &PingPong| {
            let own: Vec<usize> = [&pair.read, &pair.write].into_iter().filter_map(index).collect();
            let mut writers =
                self.entries.iter().filter(|entry| own.iter().any(|&it| entry.writes(it)));
            writers.any(|entry| entry.uses.iter().any(|it| it.is_read && !own.contains(&it.buffer)))
        };
        let textures =
            pairs.iter().filter_map(|pair| Some((pair, &self.buffers[index(&pair.write)?])));
        let (fed, unfed): (Vec<_>, Vec<_>) =
            textures.filter(|it| it.1.is_texture()).partition(|it| is_fed(it.0));
        match (&*fed, &*unfed) {
            ([(trail, first)], [(blurred, second)])
                if first.has_same_layout(second) && has_word(&second.name, DIFFUSION) =>
            {
                vec![PingPong {
                    read: trail.read.clone(),
                    write: blurred.write.clone(),
                    copy_first: false,
                }]
            }
            _ => Vec::new(),
        }
    }

    /// Whether a pass would leave some of an older state in the back buffer of a pair.
    fn is_written_in_part(&self, read: usize, write: usize) -> bool {
        let back = &self.buffers[write];
        let swapping = || self.entries.iter().filter(|it| it.touches(read) && it.touches(write));
        // A lone pass that reads the back buffer wants that older state, as Verlet integration does.
        let wants_older = swapping().count() == 1 && swapping().all(|it| it.reads(write));
        !back.has_counter
            && (back.is_texture() || !wants_older)
            && swapping().any(|it| it.flow.coverage.is_partial(back))
    }

    fn is_pair(&self, read: usize, write: usize, by_name: bool) -> bool {
        let [first, second] = [read, write].map(|index| &self.buffers[index]);
        let is_only_read = !self.is_written(read) && self.is_written(write);
        let copies = |entry: &EntryPoint| {
            // A pass that appends the survivors to a list may also mark the dead where they lie.
            entry.touches(read)
                && (!entry.writes(read) || entry.counts(write))
                && entry.writes(write)
        };
        let copies_back =
            |entry: &EntryPoint| entry.touches(write) && !entry.writes(write) && entry.writes(read);
        let is_copied = self.entries.iter().any(copies) && !self.entries.iter().any(copies_back);
        // What only a spawn or reset pass copies from holds new particles, not the state of the last step.
        let is_initial_data = is_only_read
            && self.entries.len() > 1
            && self
                .entries
                .iter()
                .filter(|it| it.touches(read))
                .all(|it| is_named_for_birth(&it.name));
        // With a third buffer between them, the last and the next state are both kept.
        let names = [first, second].map(|it| &it.name);
        let is_across = [["prev", "next"], ["next", "prev"]]
            .iter()
            .any(|words| names.iter().zip(words).all(|(name, word)| has_word(name, word)))
            && self.buffers.iter().filter(|it| names_one_buffer(&it.name, &first.name)).count() > 2;
        let is_source = is_only_read && self.is_deformed_into(read, write);
        first.has_same_layout(second)
            && !(is_across || is_initial_data || is_source)
            && match by_name {
                true => names_one_buffer(&first.name, &second.name) && (is_only_read || is_copied),
                false if is_only_read && self.is_stepped_into(read, write) => true,
                false if first.is_texture() => self.is_diffused_into(read, write),
                false => {
                    let mut members = first.members.iter().zip(&second.members);
                    let is_updated_in_place = self.entries.iter().any(|entry| entry.reads(write));
                    is_only_read
                        && (first.holds_structs() || first.purpose == BufferKind::Consume)
                        && members.all(|(first, second)| first.path == second.path)
                        && !(is_updated_in_place && has_word(&first.name, FIXED))
                }
            }
    }

    /// Whether the passes work a buffer of points out anew from a fixed source and the clock, as a deformer does.
    fn is_deformed_into(&self, read: usize, write: usize) -> bool {
        let [first, second] = [read, write].map(|index| &self.buffers[index]);
        let uniforms = || self.all_flows().flat_map(|flow| flow.uniforms());
        !(first.holds_structs() || first.is_texture())
            && has_word(&first.name, "source src")
            && has_word(&second.name, "output out result")
            && uniforms().any(is_clock)
            && !uniforms().any(is_step_name)
    }

    /// Whether a pass adds a step's change to one plain buffer, and puts the sum in another that nothing reads.
    fn is_stepped_into(&self, read: usize, write: usize) -> bool {
        let [first, second] = [read, write].map(|index| &self.buffers[index].name);
        let mut stores = self.all_flows().flat_map(|flow| flow.assignments_to(second));
        !has_word(first, FIXED)
            && self.entries.iter().all(|entry| !entry.reads(write))
            && stores.any(|it| {
                Aliases::one(first).are_in(&it.terms)
                    && it.sources.iter().filter_map(Source::uniform).any(is_step_name)
            })
    }

    /// Whether a pass blurs one texture into another that no pass copies back, which its host must then have done.
    fn is_diffused_into(&self, read: usize, write: usize) -> bool {
        let second = &self.buffers[write];
        let diffuses = |entry: &EntryPoint| {
            entry.reads(read)
                && !entry.writes(read)
                && entry
                    .flow
                    .assignments_to(&second.name)
                    .any(|it| Aliases::one(&self.buffers[read].name).are_in(&it.sources))
                && (has_word(&entry.name, DIFFUSION)
                    || has_word(&second.name, DIFFUSION)
                    || self.reads_around(entry, read))
        };
        !has_word(&second.name, "display render color colour screen")
            && self.entries.iter().all(|entry| !(entry.reads(write) && entry.writes(read)))
            && self.entries.iter().any(diffuses)
    }

    /// Whether a pass over a texture's texels reads those around its own, and no particle.
    fn reads_around(&self, entry: &EntryPoint, texture: usize) -> bool {
        let mut indices =
            entry.flow.indices.iter().filter(|it| it.buffer == self.buffers[texture].name);
        let is_in_loop = |it: &Index| {
            it.terms.iter().any(|it| !it.varies()) && it.terms.iter().any(Source::is_id)
        };
        entry.uses.len() == 2 && entry.flow.has_loop && indices.any(is_in_loop)
    }

    /// Whether the threads' ids are compared with what the buffer holds.
    fn holds_count(&self, buffer: &BufferDeclaration) -> bool {
        buffer.holds_integers() && buffer.members.iter().any(|it| self.bounds_threads(buffer, it))
    }

    pub(super) fn bounds_threads(&self, buffer: &BufferDeclaration, member: &BufferMember) -> bool {
        let source = Source::Member(buffer.source_name(member).to_owned());
        self.entries.iter().any(|entry| entry.flow.operands.thread_bounds.contains(&source))
    }

    /// The member of a buffer from which each thread takes the slot of its particle.
    pub(super) fn slot_member(&self, index: usize) -> Option<&BufferMember> {
        let list = &self.buffers[index];
        let holds_particles = |name: &str| {
            let Some(buffer) = self.buffer_named(name).map(|it| &self.buffers[it]) else {
                return false;
            };
            let mut written = (0..self.buffers.len()).filter(|&it| self.is_written(it));
            !buffer.is_texture()
                && buffer.members.iter().any(|it| Role::Place.accepts(it))
                && written.any(|it| self.buffers[it].has_same_layout(buffer))
        };
        let gives_slot = |member: &&BufferMember| {
            let source = Source::Member(list.source_name(member).to_owned());
            self.entries.iter().any(|entry| {
                let indices = || entry.flow.indices.iter();
                let is_own = |it: &Index| it.is_own() && it.terms.iter().any(Source::is_id);
                (entry.counts(index) || indices().any(|it| it.buffer == list.name && is_own(it)))
                    && indices().any(|it| it.terms.contains(&source) && holds_particles(&it.buffer))
            })
        };
        let is_list = list.holds_indices() || list.has_counter || has_word(&list.name, ALIVE);
        let is_scalar = |member: &BufferMember| member.lanes.width == 1;
        // An element with two slots is an edge between two particles.
        let mut slots = list.members.iter().filter(gives_slot);
        (is_list && list.members.iter().all(is_scalar)).then_some(())?;
        slots.next().filter(|_| slots.next().is_none())
    }

    /// Whether the passes take their particles from this list, while only a pass of another file would put any in it.
    pub(super) fn is_filled_elsewhere(&self, index: usize) -> bool {
        let list = &self.buffers[index];
        let is_other_name = |other: &BufferDeclaration| {
            let are_counted = list.has_counter && other.has_counter && !has_word(&other.name, DEAD);
            list.has_same_layout(other)
                && (are_counted || names_one_buffer(&list.name, &other.name))
        };
        let fills = |entry: &EntryPoint| {
            let mut others = self.buffers.iter().enumerate();
            !entry.touches(index) && others.any(|(at, it)| entry.writes(at) && is_other_name(it))
        };
        // A list of free slots is consumed too, but by a pass that makes particles.
        let mut takers = self.entries.iter().filter(|entry| entry.counts(index));
        let holds_living = takers
            .all(|it| moves(&it.flow) || (has_word(&list.name, ALIVE) && !only_places(&it.flow)));
        !self.is_written(index)
            && !has_word(&list.name, DEAD)
            && holds_living
            && !self.entries.iter().any(fills)
            && self.slot_member(index).is_some()
    }

    /// Whether some pass gets every slot from a list that Mote fills.
    pub(super) fn walks_every_slot(&self) -> bool {
        (0..self.buffers.len()).any(|index| self.is_filled_elsewhere(index))
    }
}
