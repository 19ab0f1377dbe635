//! What is uploaded for one step of a full kernel: its uniforms, and the commands that keep its counters.

use std::sync::Arc;

use mote_kernel::Normalized;
use mote_kernel::full::{Count, ExecutionPlan, Extent, List, bitonic_stages};

use super::{
    buffers::{self, Sides},
    layouts::{BirthDispatch, Command, DispatchRecord, Fill, SortPhase},
    work::KernelStep,
};
use crate::{
    compile::{ALIGNED_WORDS, BirthSlots, FullProgram, counter_word},
    gpu::ComputeStage,
};

/// No device allows fewer workgroups along one dimension.
const MAX_GROUPS: u32 = 65_535;

/// Counting the births, filling the initial data, and filling each side before and after the reset passes and at birth.
const OWN_CALLS: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    /// The plan's pass with this index.
    Pass(usize),
    // These two are in `shaders/full/births.wgsl`.
    CountBirths,
    StartParticles,
    /// The plan's sort with this index.
    Sort(usize),
    /// The copy of the plan's buffer count with this index.
    CopyCount(usize),
    /// Zeroes the store with this index.
    Clear(usize),
    /// Brings the floats of the store with this index back into a range.
    Clamp(usize, Normalized),
    /// Moves the particles by their velocity.
    Integrate,
}

/// One dispatch of this step.
pub(super) struct Call {
    pub callee: Callee,
    /// Whether commands must be carried out before it.
    pub follows_commands: bool,
    /// Where the script has its uniforms.
    pub record_word: usize,
    pub groups: [u32; 2],
    pub sides: Sides,
}

/// The place of the next command comes first, then a record for each call, the rows, and the commands.
pub(super) struct Script {
    pub words: Vec<u32>,
    pub calls: Vec<Call>,
    pub rows_word: usize,
    pub program: Arc<FullProgram>,
    /// Once it is written, as the step leaves them.
    pub sides: Sides,
    /// The length of `words` after the last pause.
    paused_at: usize,
}

impl Script {
    pub fn new(work: &KernelStep) -> Self {
        let (program, plan) = (&*work.program, &work.program.plan);
        let sort_calls: usize =
            plan.sorts.iter().map(|it| 2 + bitonic_stages(it.count).count()).sum();
        let clamps: usize = plan.passes.iter().map(|it| it.clamps.len()).sum();
        let substep_calls =
            (2 + plan.buffer_counts.len()) * plan.passes.len() + sort_calls + clamps;
        let substeps = work.substeps() as usize;
        let between = (substeps - 1) * (cleared_sides(plan).count() + usize::from(plan.integrates));
        let rows_word = (1 + OWN_CALLS + substep_calls * substeps + between) * ALIGNED_WORDS;
        let mut words = vec![0; rows_word];
        words.extend(work.uniforms.as_flattened());
        words[0] = words.len() as u32;
        let mut script = Self {
            paused_at: words.len(),
            words,
            calls: Vec::new(),
            rows_word,
            program: work.program.clone(),
            sides: work.sides_before.clone(),
        };

        // Mote moves no particle in the step of its birth, so there the births come in the last substep.
        let with_births = if plan.integrates { work.substeps() - 1 } else { 0 };
        for substep in 0..with_births {
            script.add_substep(substep, work);
            script.end_substep(work);
        }
        let max = work.asked.saturating_add(work.max_children).min(plan.capacity);
        if work.max_children > 0 && program.count_births.is_some() {
            script.push_call(Callee::CountBirths, &[work.listed], 1);
        } else {
            script.command(Command::Set, [buffers::WANTED, work.asked, 0]);
        }
        script.command(Command::Begin, [0, 0, max]);
        script.refill_slot_lists(plan);
        let mut limit = buffers::SPAWN_COUNT;
        for (index, store) in plan.stores.iter().enumerate() {
            let List::Dead { starts_full, .. } = store.list else { continue };
            limit = counter_word(index, false);
            if work.is_first && starts_full {
                script.command(Command::Set, [limit, store.length, 0]);
            }
        }
        // Passes before the spawn pass may free slots for it.
        let passes: Vec<_> = work.passes().collect();
        let spawns_at = passes.iter().position(|(_, pass)| pass.is_spawn());
        let admitted_at = spawns_at.or(passes.iter().position(|(_, pass)| !pass.at_reset));
        let resets = passes.iter().take_while(|(_, pass)| pass.at_reset).count();
        for position in 0..=passes.len() {
            // The reset passes may read what the host filled, or clear it.
            if work.is_first && [0, resets].contains(&position) && !plan.start.is_empty() {
                let lengths = plan.start.iter().map(|it| plan.stores[it.member.store()].length);
                script.start_particles(work, Fill::NewBuffers, lengths.max().unwrap_or(0));
            }
            let Some(&(index, _)) = passes.get(position) else { break };
            if admitted_at == Some(position) && plan.takes_spawn_count() {
                script.command(Command::Admit, [limit, 0, 0]);
            }
            if spawns_at == Some(position) && plan.start.iter().any(|it| it.is_initial_data) {
                script.start_particles(work, Fill::InitialData, max);
            }
            script.call(index, with_births, max, work);
            if spawns_at == Some(position) && program.follows_spawn_pass {
                script.start_particles(work, Fill::Births, max);
            }
        }
        for substep in with_births + 1..work.substeps() {
            script.end_substep(work);
            script.add_substep(substep, work);
        }
        if plan.starts_particles() && max > 0 {
            script.give_births(work, max);
        }

        match plan.drawn.stores.first().filter(|_| !plan.keeps_slots()) {
            Some(&store) => script
                .command(Command::Keep, [script.counter(store, false), buffers::SLOTS_IN_USE, 0]),
            None if plan.starts_particles() && program.birth_slots == BirthSlots::InRing => {}
            None => script.command(Command::Set, [buffers::SLOTS_IN_USE, plan.capacity, 0]),
        }
        script.command(Command::Set, [buffers::CLOSED, work.is_closed.into(), 0]);
        script.pause();
        script
    }

    /// Adds what comes between one substep and the next.
    fn end_substep(&mut self, work: &KernelStep) {
        let plan = &work.program.plan;
        if plan.integrates {
            self.push_call(
                Callee::Integrate,
                &[],
                plan.capacity.div_ceil(ComputeStage::GROUP_THREADS),
            );
        }
        for (index, side) in cleared_sides(plan) {
            self.push_call(Callee::Clear(index), &[], groups_over_words(plan, index)).sides
                [index] = side;
        }
        for (word, value) in plan.after_first_substep() {
            self.command(Command::SetUniform, [(self.rows_word + word) as u32, value, 0]);
        }
    }

    /// Adds a substep that has no births.
    fn add_substep(&mut self, substep: u32, work: &KernelStep) {
        let plan = &work.program.plan;
        if plan.takes_spawn_count() {
            self.command(Command::Set, [buffers::SPAWN_COUNT, 0, 0]);
        }
        self.refill_slot_lists(plan);
        // A spawn pass gets no threads, but the lists that it is the first to add to are still cleared.
        work.passes().for_each(|(index, _)| self.call(index, substep, 0, work));
    }

    /// Sets the counter of each list of every slot back to its length.
    fn refill_slot_lists(&mut self, plan: &ExecutionPlan) {
        for (index, store) in plan.stores.iter().enumerate() {
            if store.list == List::EverySlot {
                self.command(Command::Set, [counter_word(index, false), store.length, 0]);
            }
        }
    }

    /// Takes slots for at most `max` births, as the kernel's host program would, and fills them.
    fn give_births(&mut self, work: &KernelStep, max: u32) {
        let plan = &work.program.plan;
        let admit_all = [buffers::SPAWN_COUNT, 0, 0];
        match work.program.birth_slots {
            BirthSlots::FromDeadList(store) => {
                self.command(Command::Admit, [self.counter(store, false), 0, 0]);
                self.command(Command::TakeBirths, [self.counter(store, false), 0, 0]);
            }
            BirthSlots::Appended(store) => {
                let list = [self.counter(store, false), 0, plan.capacity];
                self.command(Command::FitBirths, list);
                self.command(Command::Admit, admit_all);
                self.command(Command::AddBirths, list);
            }
            BirthSlots::InRing | BirthSlots::FromZero => {
                self.command(Command::Admit, admit_all);
                self.command(Command::AddBirths, [buffers::SLOTS_IN_USE, 0, plan.capacity]);
            }
        }
        self.start_particles(work, Fill::Births, max);
    }

    fn start_particles(&mut self, work: &KernelStep, fill: Fill, threads: u32) {
        let plan = &work.program.plan;
        let counter = match work.program.birth_slots {
            BirthSlots::FromDeadList(store) | BirthSlots::Appended(store) => {
                self.counter(store, false)
            }
            BirthSlots::InRing | BirthSlots::FromZero => 0,
        };
        let region = plan.scatter_region(&work.uniforms, work.transform.w_axis.truncate().into());
        let sides = region.low.iter().chain(&region.high).zip(0..);
        let record = [BirthDispatch {
            emitter: work.listed,
            fill: fill as u32,
            counter,
            threads,
            scatter_low: region.low.map(Option::unwrap_or_default),
            scatter_radius: region.radius,
            scatter_high: region.high.map(Option::unwrap_or_default),
            scatter_sides: sides.map(|(side, bit)| u32::from(side.is_some()) << bit).sum(),
        }];
        let record = bytemuck::cast_slice(&record);
        let groups = threads.div_ceil(ComputeStage::GROUP_THREADS);
        self.push_call(Callee::StartParticles, record, groups);
        // A pass may leave out what never changes when it writes the back buffer, so that is filled too.
        let is_paired =
            |store: usize| plan.stores[store].is_doubled && plan.stores[store].list == List::None;
        if (fill == Fill::NewBuffers || plan.starts_particles())
            && plan.start.iter().any(|it| is_paired(it.member.store()))
        {
            let call = self.push_call(Callee::StartParticles, record, groups);
            call.sides.iter_mut().enumerate().for_each(|(store, side)| *side ^= is_paired(store));
        }
    }

    /// Adds the dispatches of the plan's sort number `index`.
    fn sort(&mut self, index: usize, work: &KernelStep) {
        let plan = &work.program.plan;
        let sort = &plan.sorts[index];
        // The twin of `SortDispatch` in `shaders/full/sort.wgsl`.
        let mut dispatch = |phase: SortPhase, [size, stride]: [u32; 2], threads: u32| {
            let groups = threads.div_ceil(ComputeStage::GROUP_THREADS);
            self.push_call(Callee::Sort(index), &[phase as u32, size, stride], groups);
        };
        let keys = sort.starts.map_or(0, |it| plan.stores[it.store()].length);
        dispatch(SortPhase::Prepare, [0; 2], sort.count.max(keys));
        bitonic_stages(sort.count).for_each(|it| dispatch(SortPhase::Exchange, it, sort.count));
        dispatch(SortPhase::FindStarts, [0; 2], sort.count);
    }

    /// Where the next call's record goes.
    fn record_word(&self) -> usize {
        (1 + self.calls.len()) * ALIGNED_WORDS
    }

    fn push_call(&mut self, callee: Callee, record: &[u32], groups: u32) -> &mut Call {
        let (record_word, folds) = (self.record_word(), groups.div_ceil(MAX_GROUPS).max(1));
        self.words[record_word..][..record.len()].copy_from_slice(record);
        let (follows_commands, sides) = (self.pause(), self.sides.clone());
        let groups = [groups.div_ceil(folds), folds];
        self.calls.push_mut(Call { callee, follows_commands, record_word, groups, sides })
    }

    fn command(&mut self, command: Command, numbers: [u32; 3]) {
        self.words.push(command as u32);
        self.words.extend(numbers);
    }

    /// Whether there were any commands since the last pause.
    fn pause(&mut self) -> bool {
        let has_commands = self.words.len() > self.paused_at;
        if has_commands {
            self.command(Command::Pause, [0; 3]);
            self.paused_at = self.words.len();
        }
        has_commands
    }

    fn counter(&self, store: usize, is_spare: bool) -> u32 {
        counter_word(store, self.sides[store] != is_spare)
    }

    fn word_of(&self, count: Count) -> u32 {
        match count {
            Count::Spawn => buffers::SPAWN_COUNT,
            Count::Spawned => buffers::GRANTED_BEFORE,
            Count::Counter(store) => self.counter(store, false),
        }
    }

    /// Adds the pass that is number `index` of the plan, and its sorts. `max_spawned` bounds the spawn count.
    fn call(&mut self, index: usize, substep: u32, max_spawned: u32, work: &KernelStep) {
        let (plan, pass) = (&work.program.plan, &work.program.plan.passes[index]);
        if pass.only_displays && !pass.is_spawn() && substep + 1 < work.substeps() {
            return;
        }
        let entry = &work.program.kernel.entries()[pass.entry];
        let (group_threads, groups) = (entry.group_threads(), pass.extent.groups(entry.group_size));
        // A count that only the GPU knows gets groups for the most that it can be. Those past it end at once.
        let threads = match pass.extent {
            Extent::Threads(threads) => threads,
            Extent::Groups(_) | Extent::Grid(_) => {
                groups.iter().flatten().product::<u32>() * group_threads
            }
            Extent::Counted(Count::Counter(store)) => plan.stores[store].length,
            Extent::Counted(_) => max_spawned,
        };
        let group_count = threads.div_ceil(group_threads);
        let folds = group_count.div_ceil(MAX_GROUPS).max(1);
        let record = DispatchRecord {
            transform: work.transform.to_cols_array_2d(),
            groups: groups.unwrap_or([group_count, 1, 1]),
            threads,
            extent: if let Extent::Grid(size) = pass.extent { size } else { [u32::MAX; 3] },
            fold: group_count.div_ceil(folds),
            seed: work.seed,
            step: work.step as u32,
            salt: index as u32 + substep * plan.passes.len() as u32,
            is_spawn: pass.is_spawn().into(),
        };
        for (index, input) in plan.buffer_counts.iter().enumerate() {
            if pass.bindings.iter().any(|bound| bound.store == input.member.store()) {
                self.push_call(Callee::CopyCount(index), &[self.word_of(input.count)], 1);
            }
        }
        let record_word = self.record_word();
        if let Extent::Counted(count) = pass.extent {
            let target = record_word + std::mem::offset_of!(DispatchRecord, threads) / 4;
            self.command(Command::Copy, [self.word_of(count), target as u32, threads]);
        }
        for input in &plan.count_inputs {
            let command = if input.is_float { Command::CopyAsFloat } else { Command::Copy };
            self.command(
                command,
                [self.word_of(input.count), (self.rows_word + input.word) as u32, u32::MAX],
            );
        }
        for &(word, value) in &pass.constants {
            self.command(Command::SetUniform, [(self.rows_word + word) as u32, value, 0]);
        }
        for bound in &pass.clears {
            self.command(Command::Set, [self.counter(bound.store, bound.is_spare), 0, 0]);
        }
        self.push_call(Callee::Pass(index), bytemuck::cast_slice(&[record]), group_count);

        for bound in pass.bindings.iter().filter(|bound| bound.is_counter) {
            let store = &plan.stores[bound.store];
            if store.list != List::None {
                self.command(
                    Command::Clamp,
                    [self.counter(bound.store, bound.is_spare), 0, store.length],
                );
            }
        }
        pass.swaps.iter().for_each(|&store| self.sides[store] ^= true);
        for &(store, range) in pass.clamps.iter().filter(|_| group_count > 0) {
            self.push_call(Callee::Clamp(store, range), &[], groups_over_words(plan, store));
        }
        pass.sorts.iter().for_each(|&sort| self.sort(sort, work));
    }
}

/// The groups of a pass that loops over all the words of a store.
fn groups_over_words(plan: &ExecutionPlan, store: usize) -> u32 {
    let groups = (plan.stores[store].bytes / 4).div_ceil(ComputeStage::GROUP_THREADS.into());
    groups.min(MAX_GROUPS.into()) as u32
}

/// Each store that is zeroed before a substep, once for each of its sides.
pub(super) fn cleared_sides(plan: &ExecutionPlan) -> impl Iterator<Item = (usize, bool)> {
    let cleared = plan.stores.iter().enumerate().filter(|(_, store)| store.is_cleared);
    cleared.flat_map(|(index, store)| {
        [(index, false), (index, true)].into_iter().take(1 + usize::from(store.is_doubled))
    })
}
