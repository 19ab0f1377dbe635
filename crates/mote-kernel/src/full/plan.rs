//! A [`FullKernel`] checked against its code, with every name resolved.

use mote_effect::{Fault, FieldPath, FullKernel, Input, Particles, Pass, Threads, When};
use naga::ScalarKind;

use super::Full;
use super::buffers::BufferMember;
use super::guess::Role;
use super::inputs::{self, Count, CountInput, CpuInput, StepValues};
use crate::uniforms::{UniformLayout, UniformType};
use crate::{Language, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// A plain buffer. Mote never resets its counter, if it has one.
    None,
    /// A dead list. It starts with every index, unless a reset pass fills it.
    Dead {
        starts_full: bool,
    },
    Alive,
}

/// The memory behind one or more of the kernel's buffer names.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub name: String,
    pub length: u32,
    pub bytes: u64,
    pub list: List,
    /// Whether it is double-buffered for ping-pong.
    pub is_doubled: bool,
}

/// What one binding of a pass holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassBinding {
    pub store: usize,
    pub is_counter: bool,
    /// Whether it is the back buffer of a ping-pong pair.
    pub is_spare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Threads(u32),
    Groups([u32; 3]),
    Counted(Count),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedPass {
    /// Its index among [`Kernel::entries`](crate::Kernel::entries).
    pub entry: usize,
    pub at_reset: bool,
    pub extent: Extent,
    pub bindings: Vec<PassBinding>,
    /// The counters that are cleared before it.
    pub clears: Vec<PassBinding>,
    /// The ping-pong stores that are swapped after the pass.
    pub swaps: Vec<usize>,
}

/// The offset and stride of one drawn member, in 32-bit words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberLayout {
    /// Its index among [`Drawn::stores`].
    pub store: usize,
    pub first_word: u32,
    pub stride: u32,
    pub width: u32,
    pub scalar: ScalarKind,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawn {
    /// The particles' own store comes first. There are none if nothing is drawn.
    pub stores: Vec<usize>,
    /// Position, velocity, life, age, lifetime, colour and size.
    pub sources: [Option<MemberLayout>; 7],
}

impl Drawn {
    pub fn has_color(&self) -> bool {
        self.sources[5].is_some()
    }

    pub fn has_size(&self) -> bool {
        self.sources[6].is_some()
    }
}

/// How to run a full kernel. It does not depend on the uniforms' values.
#[derive(Clone, Debug, PartialEq)]
pub struct ExecutionPlan {
    pub capacity: u32,
    pub stores: Vec<Store>,
    /// The reset passes come first.
    pub passes: Vec<PlannedPass>,
    pub drawn: Drawn,
    pub count_inputs: Vec<CountInput>,
    /// Whether the order of the GPU's threads can change the result.
    pub uses_counters: bool,
    feeds: Vec<CpuInput>,
}

impl ExecutionPlan {
    /// Writes the inputs that the CPU knows among the kernel's packed rows.
    pub fn feed(&self, moment: &StepValues, rows: &mut [Row]) {
        self.feeds.iter().for_each(|feed| feed.write(moment, self.capacity, rows));
    }

    /// Whether the emitter's emission reaches the kernel.
    pub fn takes_spawn_count(&self) -> bool {
        self.passes.iter().any(|pass| pass.extent == Extent::Counted(Count::Spawn))
            || self.count_inputs.iter().any(|input| input.count == Count::Spawn)
    }
}

fn field(name: &str) -> FieldPath {
    FieldPath::default().then(name)
}

fn unknown(field: FieldPath, what: &str, name: &str, known: &[String]) -> Fault {
    let known =
        if known.is_empty() { "none".to_owned() } else { known[..known.len().min(24)].join(", ") };
    Fault::new(field, format!("the kernel has no {what} `{name}`; it has {known}"))
}

struct Planner<'a> {
    full: &'a Full,
    /// With every guess made.
    settings: &'a FullKernel,
    stores: Vec<Store>,
    /// The store of each buffer.
    store_of: Vec<usize>,
    /// The buffers that are read and written.
    pairs: Vec<[usize; 2]>,
}

impl Full {
    pub(crate) fn plan(
        &self,
        given: &FullKernel,
        uniforms: &UniformLayout,
        language: Language,
    ) -> Result<ExecutionPlan, Fault> {
        let settings = &self.guess(given, uniforms);
        let mut planner = Planner {
            full: self,
            settings,
            stores: Vec::new(),
            store_of: Vec::new(),
            pairs: Vec::new(),
        };
        planner.lay_out_stores()?;
        let passes = planner.passes()?;
        let drawn = planner.drawn()?;
        let (feeds, count_inputs) = planner.inputs(uniforms, language)?;
        let uses_counters =
            passes.iter().flat_map(|pass| &pass.bindings).any(|bound| bound.is_counter);
        Ok(ExecutionPlan {
            capacity: settings.capacity,
            stores: planner.stores,
            passes,
            drawn,
            count_inputs,
            uses_counters,
            feeds,
        })
    }
}

impl Planner<'_> {
    fn buffer(&self, name: &str, field: FieldPath) -> Result<usize, Fault> {
        let names = || self.full.buffer_names(|_| true);
        self.full
            .buffer_named(name)
            .ok_or_else(|| unknown(field, "buffer in use named", name, &names()))
    }

    /// The store of a list that has a counter under any of its names.
    fn list(&self, name: &str, field: FieldPath) -> Result<usize, Fault> {
        let store = self.store_of[self.buffer(name, field.clone())?];
        let mut names = self.full.buffers.iter().zip(&self.store_of);
        let is_counted = names.any(|(buffer, &own)| own == store && buffer.has_counter);
        is_counted
            .then_some(store)
            .ok_or_else(|| Fault::new(field, format!("`{name}` has no counter")))
    }

    fn lay_out_stores(&mut self) -> Result<(), Fault> {
        let (settings, buffers) = (self.settings, &self.full.buffers);
        // For each buffer, the first name of its memory.
        let mut first: Vec<usize> = (0..buffers.len()).collect();
        let mut taken = vec![false; buffers.len()];
        let dead_names = settings.dead_list.as_deref().unwrap_or_default();
        let mut dead = Vec::new();
        for (index, name) in dead_names.iter().enumerate() {
            let place = field("dead_list").then(index);
            if self.full.unused.contains(name) {
                continue;
            }
            let buffer = self.buffer(name, place.clone())?;
            if !buffers[buffer].holds_indices() {
                return Err(Fault::new(
                    place,
                    format!("a dead list holds `uint`s, and `{name}` does not"),
                ));
            }
            dead.push(buffer);
            (first[buffer], taken[buffer]) = (dead[0], true);
        }
        for (index, pair) in settings.ping_pong.iter().flatten().enumerate() {
            let place = field("ping_pong").then(index);
            let read = self.buffer(&pair.read, place.then("read"))?;
            let write = self.buffer(&pair.write, place.then("write"))?;
            if !buffers[read].has_same_layout(&buffers[write]) {
                return Err(Fault::new(
                    place,
                    format!("`{}` and `{}` have different elements", pair.read, pair.write),
                ));
            } else if [read, write]
                .into_iter()
                .any(|buffer| std::mem::replace(&mut taken[buffer], true))
            {
                return Err(Fault::new(
                    place,
                    "a buffer can stand only once among the pairs and the dead list",
                ));
            }
            first[write] = read;
            self.pairs.push([read, write]);
        }
        let owners: Vec<usize> =
            (0..buffers.len()).filter(|&buffer| first[buffer] == buffer).collect();
        self.store_of =
            first.iter().map(|first| owners.partition_point(|owner| owner < first)).collect();
        let mut lengths = vec![settings.capacity; owners.len()];
        for (name, &length) in &settings.lengths {
            lengths[self.store_of[self.buffer(name, field("lengths").then(name.as_str()))?]] =
                length;
        }
        for (&owner, length) in owners.iter().zip(lengths) {
            let buffer = &buffers[owner];
            let bytes =
                u64::from(buffer.header_bytes) + u64::from(buffer.stride) * u64::from(length);
            self.stores.push(Store {
                name: buffer.name.clone(),
                length,
                bytes,
                list: List::None,
                is_doubled: false,
            });
        }
        for (index, name) in settings.alive_lists.iter().flatten().enumerate() {
            let store = self.list(name, field("alive_lists").then(index))?;
            self.stores[store].list = List::Alive;
        }
        if let Some(&buffer) = dead.first() {
            let store = self.list(&buffers[buffer].name, field("dead_list"))?;
            self.stores[store].list = List::Dead { starts_full: true };
        }
        Ok(())
    }

    fn passes(&mut self) -> Result<Vec<PlannedPass>, Fault> {
        let mut cleared = Vec::new();
        let planned = self
            .settings
            .passes
            .iter()
            .enumerate()
            .map(|(index, pass)| self.pass(pass, &field("passes").then(index), &mut cleared));
        let mut passes: Vec<PlannedPass> = planned.collect::<Result<_, _>>()?;
        // A ping-pong list is cleared only when its back buffer is about to be written.
        for pass in &mut passes {
            pass.clears.retain(|bound| bound.is_spare || !self.stores[bound.store].is_doubled);
        }
        passes.sort_by_key(|pass| !pass.at_reset);
        Ok(passes)
    }

    /// `cleared` holds the lists that an earlier pass of the step adds to.
    fn pass(
        &mut self,
        pass: &Pass,
        place: &FieldPath,
        cleared: &mut Vec<usize>,
    ) -> Result<PlannedPass, Fault> {
        let entries = &self.full.entries;
        let index = entries.iter().position(|entry| entry.name == pass.entry);
        let index = index.ok_or_else(|| {
            unknown(place.then("entry"), "entry point", &pass.entry, &self.full.entry_names())
        })?;
        let (entry, at_reset) = (&entries[index], pass.when == When::AtReset);
        let extent = match pass.threads {
            Threads::Capacity => Extent::Threads(self.settings.capacity),
            Threads::Exactly { count } => Extent::Threads(count),
            Threads::SpawnCount => Extent::Counted(Count::Spawn),
            Threads::Counter { ref of } => {
                Extent::Counted(Count::Counter(self.list(of, place.then("threads"))?))
            }
            Threads::Groups { x, y, z } => {
                if [x, y, z, entry.group_threads()].into_iter().map(f64::from).product::<f64>()
                    > 1e9
                {
                    return Err(Fault::new(
                        place.then("threads"),
                        "a pass may run at most a billion threads",
                    ));
                }
                Extent::Groups([x, y, z])
            }
        };
        // A spawn pass writes only some slots, so it cannot make a whole new state.
        let is_whole = extent != Extent::Counted(Count::Spawn);
        let swapped = self
            .pairs
            .iter()
            .filter(|pair| is_whole && pair.iter().all(|&buffer| entry.touches(buffer)));
        let spares: Vec<usize> = swapped.map(|&[_, write]| write).collect();
        let swaps: Vec<usize> = spares.iter().map(|&buffer| self.store_of[buffer]).collect();
        swaps.iter().for_each(|&store| self.stores[store].is_doubled = true);
        let (mut bindings, mut clears) = (Vec::new(), Vec::new());
        for own in &entry.uses {
            let (store, is_spare) = (self.store_of[own.buffer], spares.contains(&own.buffer));
            let bound = PassBinding { store, is_counter: own.is_counter, is_spare };
            bindings.push(bound);
            match &mut self.stores[store].list {
                _ if !(own.is_counter && own.is_written && entry.writes(own.buffer)) => {}
                List::Dead { starts_full } => *starts_full &= !at_reset,
                List::Alive if is_spare || !(at_reset || cleared.contains(&store)) => {
                    cleared.push(store);
                    clears.push(bound);
                }
                _ => {}
            }
        }
        Ok(PlannedPass { entry: index, at_reset, extent, bindings, clears, swaps })
    }

    fn drawn(&self) -> Result<Drawn, Fault> {
        let (place, particles) = (field("particles"), &self.settings.particles);
        let Some(name) = particles.buffer.as_deref().filter(|name| !name.is_empty()) else {
            return Ok(Drawn::default());
        };
        let main = self.buffer(name, place.then("buffer"))?;
        let mut drawn = Drawn { stores: vec![self.store_of[main]], ..Drawn::default() };
        for (source, (role_name, role, name)) in drawn.sources.iter_mut().zip(roles(particles)) {
            let (place, Some(name)) = (place.then(role_name), name.filter(|name| !name.is_empty()))
            else {
                continue;
            };
            let found = self.member(main, name).filter(|(_, member)| role.accepts(member));
            let what = format!("member for a {role_name} named");
            let (buffer, member) = found.ok_or_else(|| {
                unknown(place.clone(), &what, name, &self.full.member_names(main, role))
            })?;
            let (store, buffer) = (self.store_of[buffer], &self.full.buffers[buffer]);
            let index =
                drawn.stores.iter().position(|&known| known == store).unwrap_or_else(|| {
                    drawn.stores.push(store);
                    drawn.stores.len() - 1
                });
            if self.stores[store].length < self.settings.capacity {
                return Err(Fault::new(
                    place,
                    format!("`{}` is shorter than the capacity", buffer.name),
                ));
            }
            *source = Some(MemberLayout {
                store: index,
                first_word: buffer.header_bytes / 4 + member.first_word,
                stride: buffer.stride / 4,
                width: member.lanes.width as u32,
                scalar: member.lanes.scalar,
            });
        }
        Ok(if drawn.sources[0].is_some() { drawn } else { Drawn::default() })
    }

    /// A member of the buffer `main`, or `buffer.member` of any.
    fn member(&self, main: usize, name: &str) -> Option<(usize, BufferMember)> {
        let within = |buffer: usize, path| Some((buffer, self.full.buffers[buffer].member(path)?));
        let (owner, path) = name.split_once('.').unwrap_or((name, ""));
        within(main, name).or_else(|| within(self.full.buffer_named(owner)?, path))
    }

    fn inputs(
        &self,
        uniforms: &UniformLayout,
        language: Language,
    ) -> Result<(Vec<CpuInput>, Vec<CountInput>), Fault> {
        let (mut feeds, mut counts) = (Vec::new(), Vec::new());
        for (name, input) in &self.settings.inputs {
            let place = field("inputs").then(name.as_str());
            let missing = || Fault::new(place.clone(), uniforms.no_such(name, "the kernel"));
            let uniform = uniforms.find(name).ok_or_else(missing)?;
            let (shape, first_word) = (uniform.shape, uniform.first_word);
            if !inputs::fits(input, shape) {
                return Err(Fault::new(
                    place,
                    format!("the type of `{name}` cannot hold this input"),
                ));
            }
            let count = match input {
                Input::Value => continue,
                Input::SpawnCount => Count::Spawn,
                Input::Spawned => Count::Spawned,
                Input::Counter { of } => Count::Counter(self.list(of, place)?),
                _ => {
                    feeds.push(CpuInput {
                        input: input.clone(),
                        shape,
                        first_word,
                        by_rows: language == Language::Hlsl,
                    });
                    continue;
                }
            };
            let is_float =
                matches!(shape, UniformType::Lanes(lanes) if lanes.scalar == ScalarKind::Float);
            counts.push(CountInput { count, word: first_word, is_float });
        }
        Ok((feeds, counts))
    }
}

/// The fields that name a member, in the order of [`Drawn::sources`].
pub(super) fn roles(particles: &Particles) -> [(&'static str, Role, Option<&str>); 7] {
    [
        ("position", Role::Place, particles.position.as_deref()),
        ("velocity", Role::Place, particles.velocity.as_deref()),
        ("life", Role::Number, particles.life.as_deref()),
        ("age", Role::Number, particles.age.as_deref()),
        ("lifetime", Role::Number, particles.lifetime.as_deref()),
        ("color", Role::Color, particles.color.as_deref()),
        ("size", Role::Number, particles.size.as_deref()),
    ]
}
