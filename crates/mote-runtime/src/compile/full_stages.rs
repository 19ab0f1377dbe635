//! The WGSL that ties Mote's own passes to one full kernel's buffers: the export, the births, the sorts and the counts.

use mote_effect::Start;
use mote_kernel::full::{
    BufferCount, Count, ExecutionPlan, Extent, List, MemberLayout, PlannedPass, PlannedSort,
    StartValue,
};
use naga::ScalarKind;

use super::shaders;
use crate::gpu_util::BindingKind::{self, Read, Write};

/// No device asks for a larger alignment of bindings.
pub(crate) const ALIGNED_WORDS: usize = 64;
/// Mote's own words and the debug words come before this one of the state buffer.
const FIRST_COUNTER: usize = ALIGNED_WORDS
    + (mote_kernel::MAX_DEBUG_SITES * mote_kernel::DEBUG_WORDS).next_multiple_of(ALIGNED_WORDS);

/// Where the state buffer has the counter of one side of a store.
pub(crate) fn counter_word(store: usize, side: bool) -> u32 {
    (FIRST_COUNTER + (2 * store + usize::from(side)) * ALIGNED_WORDS) as u32
}

/// How a full kernel's emitter stands to the rest of its effect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Links {
    pub has_emission: bool,
    pub has_parents: bool,
    pub has_triggers: bool,
    /// Whether another emitter is born from its deaths.
    pub reports_deaths: bool,
    pub collides: bool,
}

/// Which slots a step's births take. The twins are in `shaders/full/births.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BirthSlots {
    FromZero,
    InRing,
    FromDeadList(usize),
    Appended(usize),
}

/// A module, and what it binds after its uniforms.
#[derive(Clone, Debug)]
pub(crate) struct StageSource {
    pub files: Vec<&'static str>,
    pub generated: String,
    pub bindings: Vec<BindingKind>,
    /// The kernel's stores, which are the last bindings.
    pub stores: Vec<usize>,
}

pub(crate) struct StageWriter<'a> {
    pub plan: &'a ExecutionPlan,
    pub links: Links,
}

impl StageWriter<'_> {
    /// Whether each slot has a second one in the pool, to show a death in the step that refills it.
    pub fn has_spare_slots(&self) -> bool {
        self.links.reports_deaths
    }

    /// The dead list that takes the slot of a particle whose flag a collision clears. A kernel that
    /// walks a list of the living meets the particle again, and frees the slot itself.
    fn list_of_killed(&self) -> Option<usize> {
        let BirthSlots::FromDeadList(store) = self.birth_slots() else { return None };
        let walks_list =
            |pass: &PlannedPass| matches!(pass.extent, Extent::Counted(Count::Counter(_)));
        let frees = self.links.collides && self.plan.drawn.has_life();
        (frees && !self.plan.passes.iter().any(walks_list)).then_some(store)
    }

    pub fn birth_slots(&self) -> BirthSlots {
        let plan = self.plan;
        let dead = plan.stores.iter().position(|store| matches!(store.list, List::Dead { .. }));
        let reads_offset = plan.count_inputs.iter().any(|input| input.count == Count::Spawned);
        match dead {
            _ if !self.plan.keeps_slots() => BirthSlots::Appended(plan.drawn.stores[0]),
            Some(store) => BirthSlots::FromDeadList(store),
            None if plan.starts_particles() || reads_offset || plan.uses_counters => {
                BirthSlots::InRing
            }
            None => BirthSlots::FromZero,
        }
    }

    /// Whether Mote must know which slots the kernel's own spawn pass has filled.
    pub fn follows_spawn_pass(&self) -> bool {
        let marks_births = (self.has_spare_slots() || !self.plan.drawn.shows_refills())
            && matches!(self.birth_slots(), BirthSlots::FromDeadList(_));
        self.plan.has_spawn_pass()
            && !self.plan.drawn.stores.is_empty()
            && (self.links.has_parents || self.links.has_triggers || marks_births)
    }

    /// Whether the state buffer ends with the step of each slot's last birth.
    pub fn records_births(&self) -> bool {
        self.plan.starts_particles() || self.follows_spawn_pass()
    }

    pub fn export(&self) -> Option<StageSource> {
        let (mut stores, collides) = (self.plan.drawn.stores.clone(), self.links.collides);
        let freed = self.list_of_killed();
        stores.extend(freed.filter(|store| !self.plan.drawn.stores.contains(store)));
        let freed_slots = freed.map(|store| MemberLayout {
            store,
            first_word: self.plan.stores[store].header_bytes / 4,
            stride: self.plan.stores[store].stride / 4,
            lane_stride: 1,
            width: 1,
            scalar: ScalarKind::Uint,
        });
        let is_final = |it: &StartValue| it.is_color() && it.value == Start::Color;
        let generated = format!(
            "const KEEPS_SLOTS = {};\nconst HAS_SPARE_SLOTS = {};\nconst COLOR_IS_FINAL = {};\n\
             const KNOWS_BIRTHS = {};\nconst SHOULD_MOVE = {};\nconst INTEGRATES = {};\nconst FREED_SLOTS = {};\n\
             const FREED_COUNTER = {}u;\n{} var<storage> heap: array<vec4u>;\n",
            self.plan.keeps_slots(),
            self.has_spare_slots(),
            self.plan.start.iter().any(is_final),
            self.records_births() && self.plan.keeps_slots(),
            self.plan.moves_particles,
            self.plan.integrates,
            source_of(freed_slots),
            counter_word(freed.unwrap_or(0), false),
            // What nothing reads is never bound.
            if collides { "@group(0) @binding(5)" } else { "@group(1) @binding(0)" },
        );
        let bindings =
            [&[Write, Read, Read, Write][..], if collides { &[Read] } else { &[] }].concat();
        let source =
            StageSource { files: shaders::full_export(collides), generated, bindings, stores };
        (!source.stores.is_empty())
            .then(|| self.with_stores(source, collides || self.plan.integrates))
    }

    pub fn births(&self) -> Option<StageSource> {
        let (plan, has_parents, slots) = (self.plan, self.links.has_parents, self.birth_slots());
        if plan.start.is_empty() && !self.records_births() {
            return None;
        }
        let (slots, dead_list) = match slots {
            BirthSlots::FromZero => ("FROM_ZERO", None),
            BirthSlots::InRing => ("IN_RING", None),
            BirthSlots::FromDeadList(store) => ("FROM_DEAD_LIST", Some(store)),
            BirthSlots::Appended(_) => ("APPENDED", None),
        };
        let filled = plan.start.iter().map(|it| it.member.store);
        let mut stores: Vec<usize> =
            plan.drawn.stores.iter().copied().chain(filled).chain(dead_list).collect();
        stores.sort_unstable();
        stores.dedup();
        let mut generated = format!(
            "const EXTENDED = true;\nconst SLOTS = SLOTS_{slots};\nconst DEAD_LIST = {}u;\n\
             const HOST_GIVES_BIRTH = {};\nconst MOVES_AT_BIRTH = {};\n",
            dead_list.unwrap_or(0),
            plan.starts_particles(),
            plan.start.iter().any(|it| it.value == Start::Velocity),
        );
        for (name, binding) in
            ["pool: array<vec4u>", "pages: array<Page>", "scratch: array<vec4u>"].iter().zip(5..)
        {
            generated += &format!(
                "@group({}) @binding({binding}) var<storage> {name};\n",
                u8::from(!has_parents)
            );
        }
        let clear = plan.drawn.stores.iter().map(|&store| {
            let words = plan.stores[store].stride / 4;
            let first = plan.stores[store].header_bytes / 4;
            format!(
                "    for (var word = 0u; word < {words}u; word++) {{ set_source_word({store}u, {first}u + id * {words}u + word, 0u); }}\n"
            )
        });
        generated += &format!("fn clear_particle(id: u32) {{\n{}}}\n", clear.collect::<String>());
        let fill: String = plan.start.iter().map(|it| self.fill(it)).collect();
        generated +=
            &format!("fn fill_members(id: u32, start: StartState, is_birth: bool) {{\n{fill}}}\n");
        let bindings =
            [&[Read, Read, Read, Write][..], if has_parents { &[Read; 3] } else { &[] }].concat();
        let files = shaders::full_births(has_parents);
        Some(self.with_stores(StageSource { files, generated, bindings, stores }, true))
    }

    pub fn sort(&self, sort: &PlannedSort) -> StageSource {
        let (keys, members) =
            (&self.plan.stores[sort.key.store], [Some(sort.key), sort.order, sort.starts]);
        let [key, order, starts] = members.map(source_of);
        let generated = format!(
            "const KEY = {key};\nconst ORDER = {order};\nconst STARTS = {starts};\n\
             const COUNT = {}u;\nconst KEY_COUNT = {}u;\nconst FIRST_ELEMENT = {}u;\n",
            sort.count,
            sort.starts.map_or(0, |it| self.plan.stores[it.store].length),
            keys.header_bytes / 4,
        );
        let stores = members.into_iter().flatten().map(|it| it.store).collect();
        let files = shaders::FULL_SORT.to_vec();
        self.with_stores(StageSource { files, generated, bindings: Vec::new(), stores }, true)
    }

    pub fn copy_count(&self, input: &BufferCount) -> StageSource {
        // The arguments of an indirect dispatch or draw have the count among their first four words.
        let elements = self.plan.stores[input.member.store].length.min(4);
        let target = source_of(Some(input.member));
        let stage = StageSource {
            files: shaders::FULL_COPY_COUNT.to_vec(),
            generated: format!("const TARGET = {target};\nconst ELEMENTS = {elements}u;\n"),
            bindings: vec![Read],
            stores: vec![input.member.store],
        };
        self.with_stores(stage, true)
    }

    /// The statement that gives one member its first value.
    fn fill(&self, start: &StartValue) -> String {
        let source = source_of(Some(start.member));
        let set = |value: &str| format!("set_member({source}, id, vec4f({value}))");
        let number = |value: f64| format!("{:e}", value.clamp(-3e38, 3e38));
        let statement = match start.value {
            Start::Position => set("start.position, 1.0"),
            Start::Scattered => set("start.position + start.scatter, 1.0"),
            Start::Previous => {
                let mut positions = self.plan.start.iter().filter(|it| it.is_position());
                let is_scattered = positions.any(|it| it.value == Start::Scattered);
                let scatter = if is_scattered { " + start.scatter" } else { "" };
                set(&format!("start.position{scatter} - start.velocity * STEP_SECONDS, 1.0"))
            }
            Start::Spread { x, y, z } => {
                let size = [x, y, z].map(number).join(", ");
                set(&format!("shape_random(hash_u32(start.key)).xyz * vec3f({size}), 1.0"))
            }
            Start::Sheet { width, spacing } => {
                let (spacing, is_flat) = (number(spacing), start.member.width == 2);
                set(&format!("place_in_sheet(id, {}u, {spacing}, {is_flat}), 1.0", width.max(1)))
            }
            Start::Velocity => set("start.velocity, 0.0"),
            Start::Heading if start.member.width == 2 => {
                set("direction_or(vec3f(start.heading.xy, 0.0), vec3f(0.0, 1.0, 0.0)), 0.0")
            }
            Start::Heading => set("start.heading, 0.0"),
            Start::Angle => set("atan2(start.heading.y, start.heading.x + 1e-20)"),
            Start::Speed => set("start.speed"),
            Start::Lifetime if start.member.scalar != ScalarKind::Float => {
                set("ceil(start.lifetime * STEPS_PER_SECOND - 1e-3)")
            }
            Start::Lifetime => set("start.lifetime"),
            Start::Color => format!("set_member_color({source}, id, start.color)"),
            Start::Size => set("start.size"),
            Start::Index => set("f32(id)"),
            Start::Capacity => set("f32(CAPACITY)"),
            Start::Random => format!("set_random({source}, id, start.key)"),
            Start::Range { min, max } => {
                let [min, max] = [min, max].map(number);
                format!("set_in_range({source}, id, start.key, {min}, {max})")
            }
            Start::Number { value } => set(&number(value)),
            Start::Vector { x, y, z, w } => set(&[x, y, z, w].map(number).join(", ")),
        };
        // A slot stays dead until Mote gives birth in it.
        // A list of slots, which a pass may have sorted since, is no part of the particle in the slot.
        let is_list =
            start.value == Start::Index && !self.plan.drawn.stores.contains(&start.member.store);
        let when = match start.gives_life() && self.plan.starts_particles() {
            true => " && is_birth",
            false if is_list => " && !is_birth",
            false => "",
        };
        format!(
            "    if id < {}u{when} {{ {statement}; }}\n",
            self.plan.stores[start.member.store].length
        )
    }

    /// Declares the stores, and what `shaders/full/members.wgsl` needs to reach them.
    fn with_stores(&self, mut stage: StageSource, writes: bool) -> StageSource {
        let text = &mut stage.generated;
        *text += &format!(
            "const CAPACITY = {}u;\nconst BIRTH_STEPS = {}u;\n",
            self.plan.capacity,
            counter_word(self.plan.stores.len(), false)
        );
        let names = ["POSITION", "VELOCITY", "LIFE", "AGE", "LIFETIME", "COLOR", "SIZE", "DEAD"];
        for (name, source) in names.into_iter().zip(self.plan.drawn.sources) {
            *text += &format!("const {name} = {};\n", source_of(source));
        }
        let (mut loads, mut stores) = (String::new(), String::new());
        for store in &stage.stores {
            stage.bindings.push(if writes { Write } else { Read });
            let (binding, access) =
                (stage.bindings.len(), if writes { "read_write" } else { "read" });
            *text += &format!(
                "@group(0) @binding({binding}) var<storage, {access}> source{store}: array<u32>;\n"
            );
            loads += &format!("    if store == {store}u {{ return source{store}[index]; }}\n");
            if writes {
                stores += &format!("    if store == {store}u {{ source{store}[index] = word; }}\n");
            }
        }
        *text += &format!(
            "fn source_word(store: u32, index: u32) -> u32 {{\n{loads}    return 0u;\n}}\n"
        );
        *text += &format!("fn set_source_word(store: u32, index: u32, word: u32) {{\n{stores}}}\n");
        stage
    }
}

fn source_of(member: Option<MemberLayout>) -> String {
    let members = member.map_or(String::new(), |it| {
        let scalar = match it.scalar {
            ScalarKind::Float => "FLOAT",
            ScalarKind::Sint => "SIGNED",
            _ => "UNSIGNED",
        };
        let MemberLayout { store, first_word, stride, lane_stride, width, .. } = it;
        format!("{store}, {first_word}, {stride}, {lane_stride}, {width}, {scalar}")
    });
    format!("Source({members})")
}
