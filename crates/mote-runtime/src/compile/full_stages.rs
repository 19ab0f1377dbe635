//! The WGSL that ties Mote's own passes to one full kernel's buffers: the export, the births, the moves, the sorts and the counts.

use mote_effect::Start;
use mote_kernel::full::{
    BufferCount, Count, ExecutionPlan, Extent, List, MemberLayout, PlannedPass, PlannedSort,
    StartValue,
};
use naga::ScalarKind;

use super::{
    shaders,
    start_values::{self, source_of},
};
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
            stores: [store; 4],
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
        let filled = plan.start.iter().flat_map(|it| it.member.stores);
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
        // What a reset pass has given a slot, such as a size, also serves the particles that are born there.
        let is_prepared = |store: usize| {
            let resets = plan.passes.iter().filter(|pass| pass.at_reset);
            resets.flat_map(|pass| &pass.bindings).any(|it| it.store == store && !it.is_counter)
                && !plan.drawn.has_life()
                && !plan.drawn.has_timer()
        };
        let clear = plan.drawn.stores.iter().filter(|&&store| !is_prepared(store)).map(|&store| {
            let words = plan.stores[store].stride / 4;
            let first = plan.stores[store].header_bytes / 4;
            format!(
                "    for (var word = 0u; word < {words}u; word++) {{ set_source_word({store}u, {first}u + id * {words}u + word, 0u); }}\n"
            )
        });
        generated += &format!("fn clear_particle(id: u32) {{\n{}}}\n", clear.collect::<String>());
        let fill: String = plan.start.iter().map(|it| start_values::statement(plan, it)).collect();
        generated += &format!("fn fill_members(id: u32, start: StartState) {{\n{fill}}}\n");
        let bindings =
            [&[Read, Read, Read, Write][..], if has_parents { &[Read; 3] } else { &[] }].concat();
        let files = shaders::full_births(has_parents);
        Some(self.with_stores(StageSource { files, generated, bindings, stores }, true))
    }

    pub fn integrate(&self) -> Option<StageSource> {
        let stage = StageSource {
            files: shaders::FULL_INTEGRATE.to_vec(),
            generated: String::new(),
            bindings: Vec::new(),
            stores: self.plan.drawn.stores.clone(),
        };
        (self.plan.integrates && self.plan.substeps > 1).then(|| self.with_stores(stage, true))
    }

    pub fn sort(&self, sort: &PlannedSort) -> StageSource {
        let (keys, members) =
            (&self.plan.stores[sort.key.store()], [Some(sort.key), sort.order, sort.starts]);
        let [key, order, starts] = members.map(source_of);
        let generated = format!(
            "const KEY = {key};\nconst ORDER = {order};\nconst STARTS = {starts};\n\
             const COUNT = {}u;\nconst KEY_COUNT = {}u;\nconst FIRST_ELEMENT = {}u;\n",
            sort.count,
            sort.starts.map_or(0, |it| self.plan.stores[it.store()].length),
            keys.header_bytes / 4,
        );
        let stores = members.into_iter().flatten().map(|it| it.store()).collect();
        let files = shaders::FULL_SORT.to_vec();
        self.with_stores(StageSource { files, generated, bindings: Vec::new(), stores }, true)
    }

    pub fn copy_count(&self, input: &BufferCount) -> StageSource {
        // The arguments of an indirect dispatch or draw have the count among their first four words.
        let elements = self.plan.stores[input.member.store()].length.min(4);
        let target = source_of(Some(input.member));
        let stage = StageSource {
            files: shaders::FULL_COPY_COUNT.to_vec(),
            generated: format!("const TARGET = {target};\nconst ELEMENTS = {elements}u;\n"),
            bindings: vec![Read],
            stores: vec![input.member.store()],
        };
        self.with_stores(stage, true)
    }

    /// Declares the stores, and what `shaders/full/members.wgsl` needs to reach them.
    fn with_stores(&self, mut stage: StageSource, writes: bool) -> StageSource {
        let text = &mut stage.generated;
        *text += &format!(
            "const CAPACITY = {}u;\nconst BIRTH_STEPS = {}u;\n",
            self.plan.capacity,
            counter_word(self.plan.stores.len(), false)
        );
        let ExecutionPlan { velocity_scale, timer_scale, substeps, .. } = self.plan;
        *text += &format!(
            "const VELOCITY_SCALE = {velocity_scale:e};\nconst TIMER_SCALE = {timer_scale:e};\nconst SUBSTEPS = {substeps}.0;\n"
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
