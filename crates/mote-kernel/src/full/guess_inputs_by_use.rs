//! Guesses what fills a uniform from what the passes do with it.

use mote_effect::{FullKernel, Input, Threads};

use super::{
    EntryPoint, Full,
    aliases::Aliases,
    data_flow::{Assignment, DataFlow, Index, without_component},
    guess_inputs::{TIME, is_reset_flag},
    roles::{AGE, LIFE},
    tracer::{Formula, Source, Sources},
};
use crate::names::{has_word, rank, words};

/// Words for a length of time, or for a moment other than now.
const SPANS: &str = "life max min start end fade decay spawn emit birth death delay cycle loop period interval \
                     wait rest blend transition respawn last prev previous old delta step";
/// Words for a host's lists whose length is not the number of particles.
const ATTACHMENTS: &str =
    "constraint constraints pin pins pinned anchor anchors spring springs edge edges";
/// Words for what a buffer as long as the capacity may hold.
const ELEMENTS: &str = "entries elements vertex vertices verts points positions triangle triangles indices keys buffer";

impl Full {
    /// `name` may end in a component.
    pub(super) fn input_by_use(&self, name: &str, settings: &FullKernel) -> Option<Input> {
        let particles = &settings.particles;
        let [position, velocity] = Aliases::motion(settings);
        let main = particles.buffer.as_deref().unwrap_or_default();
        let pairs = settings.ping_pong.iter().flatten().map(|pair| [&*pair.read, &*pair.write]);
        let lists = self.buffers.iter().enumerate().filter(|(at, _)| self.is_filled_elsewhere(*at));
        let lists = lists.map(|(_, list)| &*list.name);
        let mains: Vec<&str> = pairs
            .filter(|pair| pair.contains(&main))
            .flatten()
            .chain([main])
            .chain(lists)
            .collect();
        let mut found = Vec::new();
        for (pass, entry) in self.passes(settings) {
            let flow = &entry.flow;
            match entry.sort_uniforms() {
                Some([stride, _]) if stride == name => return Some(Input::SortStride),
                Some([_, size]) if size == name => return Some(Input::SortSize),
                _ => {}
            }
            if position.stores(flow).next().is_some() && is_birth_budget(flow, name) {
                return Some(Input::SpawnCount);
            }
            let mut stores = position.stores(flow).filter(|_| is_reset_flag(name));
            // As in `if (initialized == 0)`, it may be the 0 that has the particles placed.
            let places_at_zero = |it: &Assignment| {
                it.conditions.zeros.iter().any(|it| it == name)
                    && it.sources.iter().all(|it| it.member().is_none())
            };
            if stores.clone().any(places_at_zero) {
                return Some(Input::LaterStep);
            }
            if stores.any(|it| it.conditions.switches.iter().any(|it| it == name)) {
                return Some(Input::FirstStep);
            }
            let is_timer = |source: &Source| matches!(source, Source::Member(it) if has_word(it, LIFE) || has_word(it, AGE));
            let is_step = flow.increments.iter().filter(|it| it.uniform == name).any(|it| {
                let is_assigned =
                    position.assignments(flow).any(|sources| position.are_in(sources));
                // A clock that scaled each step's move would speed the particles up without end.
                let scales_move = velocity.are_in(&it.others)
                    || ((rank(without_component(name), TIME).is_some() || ends_in_time(name))
                        && it.others.iter().any(|it| matches!(it, Source::Member(_))));
                (is_assigned && position.are_in(&it.target) && scales_move)
                    || (it.others.is_empty()
                        && it.target.iter().any(is_timer)
                        && self.counts_time(&it.target))
            });
            if is_step
                && !self.usage.names_step
                && !has_word(name, "speed rate scale decay fade factor")
            {
                found.push(Input::Step);
            }
            let extent = match &pass.threads {
                Threads::Texels { of } => Some(of.clone()),
                Threads::Grid { width: Some(_), .. } => Some(entry.name.clone()),
                _ => None,
            };
            let strides = flow.strides.iter().filter(|it| it.uniforms.iter().any(|it| it == name));
            // A uniform in the stride of a row is also in that of a slice.
            if let Some((stride, of)) = strides.min_by_key(|it| it.axis != 1).zip(extent.clone()) {
                let is_of_pass = of == entry.name;
                found.extend(match (stride.axis, stride.constant) {
                    (1, Some(1)) => Some(Input::Width { of }),
                    (1, Some(it)) if it == entry.group_size[0] && is_of_pass => {
                        Some(Input::GroupCount { of })
                    }
                    (_, Some(1)) => Some(Input::Height { of }),
                    _ => None,
                });
            }
            if pass.threads == Threads::Capacity && counts_tiles(entry, name, &mains) {
                return Some(Input::GroupCount { of: entry.name.clone() });
            }
            // With 0 there, no thread would do anything.
            let limits_id =
                flow.operands.id_limits.iter().any(|it| *it == Formula::Uniform(name.into()));
            found.extend(
                (limits_id && pass.threads == Threads::Capacity).then_some(Input::Capacity),
            );
            for (_, other) in flow.bounds.iter().filter(|(bound, _)| bound == name) {
                let is_plain =
                    other.iter().all(|it| !matches!(it, Source::Member(_) | Source::Helper));
                let [x, y] = [0, 1].map(|axis| other.contains(&Source::Thread(axis)));
                let is_of_ids = other.iter().any(Source::is_id);
                let mut indices = flow.indices.iter().filter(|it| mains.contains(&&*it.buffer));
                // A loop whose counter is scaled, as one over a trail's points is, does not count particles.
                let indexes_particles = indices
                    .any(|it| !other.is_disjoint(if is_of_ids { &it.sources } else { &it.terms }));
                found.extend(match (&pass.threads, extent.clone()) {
                    _ if !is_plain => None,
                    (_, None)
                        if flow.operands.divides_id.contains(&Formula::Uniform(name.into())) =>
                    {
                        None
                    }
                    (_, Some(of)) if x && !y => Some(Input::Width { of }),
                    (_, Some(of)) if y && !x => Some(Input::Height { of }),
                    (Threads::SpawnCount, _) if is_of_ids => Some(Input::SpawnCount),
                    (Threads::Counter { of }, _) if is_of_ids => {
                        Some(Input::Counter { of: of.clone() })
                    }
                    _ => indexes_particles.then_some(Input::Capacity),
                });
            }
        }
        // A host's list of pins or springs is not as long as its list of particles.
        found.retain(|it| *it != Input::Capacity || !has_word(name, ATTACHMENTS));
        // A bound that several passes share must admit the threads of them all.
        let of_all = found.iter().find(|it| **it == Input::Capacity);
        // Where a grid of agents has the stride of a texture, the texture's width is the one that matters.
        let of_texture = found.iter().find(|it| {
            matches!(it, Input::Width { of } | Input::Height { of } if self.buffer_named(of).is_some())
        });
        let is_side = has_word(name, "width height resolution");
        of_texture.filter(|_| is_side).or(of_all).or(of_texture).or(found.first()).cloned()
    }

    /// Whether a uniform that is named like `fooTime` is used as the clock would be, and not as a span of time.
    pub(super) fn is_used_as_clock(&self, name: &str) -> bool {
        let source = Source::Uniform(name.to_owned());
        let is_span_in = |flow: &DataFlow| {
            let mut steps = flow.increments.iter().filter(|it| it.uniform == name);
            flow.operands.divisors.contains(&source)
                || flow.bounds.iter().any(|(bound, _)| bound == name)
                || flow.assignments.iter().any(|it| it.copied.contains(&source))
                || steps.any(|it| it.copied.iter().any(|it| it.member().is_some()))
        };
        ends_in_time(name)
            && !has_word(name, SPANS)
            && self.all_flows().any(|it| it.loads(name))
            && !self.all_flows().any(is_span_in)
    }

    /// Whether a uniform that is named like a count is used as the length of a buffer, which is the capacity.
    pub(super) fn is_used_as_length(&self, name: &str, settings: &FullKernel) -> bool {
        let (source, particles) = (Source::Uniform(name.to_owned()), Aliases::particles(settings));
        let is_bare = rank(name, "max").is_some();
        let is_length_in = |flow: &DataFlow| {
            // As in `vertices[id % count]` and `vertices[random * count]`.
            let picks = |index: &Index| {
                let is_table = self
                    .buffer_named(&index.buffer)
                    .is_some_and(|it| self.is_from_host(it, settings));
                index.sources.contains(&source)
                    && (is_bare || has_word(name, ELEMENTS))
                    && (is_bare || is_table || flow.operands.divisors.contains(&source))
            };
            // As in `i < share * count`, where no uniform by itself bounds the loop over the particles.
            let loops = |index: &Index| {
                particles.has(&index.buffer)
                    && flow.tested.contains(&source)
                    && !index.sources.is_empty()
                    && !index.sources.iter().any(Source::varies)
                    && flow.bounds.iter().all(|(_, other)| other.is_disjoint(&index.sources))
            };
            flow.indices.iter().any(|it| picks(it) || loops(it))
        };
        (is_bare || has_word(name, "count num number amount length total"))
            && self.passes(settings).any(|(_, entry)| is_length_in(&entry.flow))
    }

    /// Whether a member's new value owes something to both its old one and a uniform, as it does to a step.
    pub(super) fn advances_members(&self, uniform: &str) -> bool {
        let source = Source::Uniform(uniform.to_owned());
        // A wave's height may owe something to the position along it, and to the clock.
        let is_phase = |flow: &DataFlow| {
            flow.operands.phases.contains(&source)
                && flow.increments.iter().all(|it| it.uniform != uniform || it.copied.is_empty())
        };
        self.all_flows().filter(|flow| !is_phase(flow)).any(|flow| {
            let mut users = flow.assignments.iter().filter(|it| it.sources.contains(&source));
            users.any(|it| Aliases::one(&it.member).are_advanced(flow) || it.is_sum)
        })
    }

    /// Whether one of the members is counted up or down.
    fn counts_time(&self, members: &Sources) -> bool {
        let mut counted = self.usage.incremented.iter().chain(&self.usage.decremented);
        counted.any(|name| members.contains(&Source::Member(name.clone())))
    }
}

/// Whether threads claim births up to a uniform: they count up to it, or count down from it.
fn is_birth_budget(flow: &DataFlow, uniform: &str) -> bool {
    let is_of_index = |ticket: &Source| flow.indices.iter().any(|it| it.sources.contains(ticket));
    let mut bounded = flow.bounds.iter().filter(|(bound, _)| bound == uniform).flat_map(|it| &it.1);
    let mut copies =
        flow.assignments.iter().filter(|it| it.copied.contains(&Source::Uniform(uniform.into())));
    bounded.any(|it| matches!(it, Source::Atomic(_)) && !is_of_index(it))
        || copies.any(|it| flow.assignments_to(&it.member).any(|it| it.is_decrement))
}

/// Whether a uniform bounds a loop that loads the particles a group's worth at a time, as N-body kernels do.
fn counts_tiles(entry: &EntryPoint, uniform: &str, particles: &[&str]) -> bool {
    let (flow, tile) = (&entry.flow, f64::from(entry.group_threads()));
    let mut counters =
        flow.bounds.iter().filter(|it| it.0 == uniform && !it.1.iter().any(Source::varies));
    counters.any(|(_, counter)| {
        let indices = flow.indices.iter().filter(|it| particles.contains(&&*it.buffer));
        let mut scales = indices.flat_map(|it| &it.scales);
        tile > 1.0
            && scales.any(|(scale, of)| scale.constant() == Some(tile) && !of.is_disjoint(counter))
    })
}

fn ends_in_time(name: &str) -> bool {
    words(without_component(name)).last().is_some_and(|it| it == "time")
}
