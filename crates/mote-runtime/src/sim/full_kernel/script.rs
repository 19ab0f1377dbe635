//! What is uploaded for one step of a full kernel: its uniforms, and the commands that keep its counters.

use bytemuck::{Pod, Zeroable};
use mote_kernel::full::{Count, Extent, List, PlannedPass};

use super::{
    buffers::{self, ALIGNED_WORDS, Sides, counter_word},
    work::KernelStep,
};
use crate::compile::FullProgram;

/// No device allows fewer workgroups along one dimension.
const MAX_GROUPS: u32 = 65_535;

/// The twin of `FullDispatch` in `shaders/full/dispatch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DispatchRecord {
    transform: [[f32; 4]; 4],
    groups: [u32; 3],
    threads: u32,
    fold: u32,
    seed: u32,
    step: u32,
    salt: u32,
}

/// The twins of the constants in `shaders/full/script.wgsl`.
#[derive(Clone, Copy)]
enum Command {
    Pause,
    Begin,
    Set,
    Clamp,
    Admit,
    Copy,
    CopyAsFloat,
    Keep,
}

/// One pass that runs in this step.
pub(super) struct Call<'a> {
    pub pass: &'a PlannedPass,
    /// Whether commands must be carried out before it.
    pub follows_commands: bool,
    /// Where the script has its `DispatchRecord`.
    pub record_word: usize,
    pub groups: [u32; 2],
    pub sides: Sides,
}

/// The place of the next command comes first, then a record for each pass, the rows, and the commands.
pub(super) struct Script<'a> {
    pub words: Vec<u32>,
    pub calls: Vec<Call<'a>>,
    pub rows_word: usize,
    program: &'a FullProgram,
    sides: Sides,
    /// The length of `words` after the last pause.
    paused_at: usize,
}

impl<'a> Script<'a> {
    pub fn new(work: &'a KernelStep) -> Self {
        let (program, plan) = (&*work.program, &work.program.plan);
        let rows_word = (1 + plan.passes.len()) * ALIGNED_WORDS;
        let mut words = vec![0; rows_word];
        words.extend(work.uniforms.as_flattened());
        words[0] = words.len() as u32;
        let mut script = Self {
            paused_at: words.len(),
            words,
            calls: Vec::new(),
            rows_word,
            program,
            sides: work.sides_before.clone(),
        };

        let max = work.asked.min(plan.capacity);
        script.command(Command::Begin, [0, 0, max]);
        let mut limit = buffers::SPAWN_COUNT;
        for (index, store) in plan.stores.iter().enumerate() {
            let List::Dead { starts_full } = store.list else { continue };
            limit = counter_word(index, false);
            if work.is_first && starts_full {
                script.command(Command::Set, [limit, store.length, 0]);
            }
        }
        // Passes before the spawn pass may free slots for it.
        let passes: Vec<_> = work.passes().collect();
        let spawns =
            passes.iter().position(|(_, pass)| pass.extent == Extent::Counted(Count::Spawn));
        let admitted_at = spawns.or(passes.iter().position(|(_, pass)| !pass.at_reset));
        for (position, &(index, pass)) in passes.iter().enumerate() {
            if admitted_at == Some(position) && plan.takes_spawn_count() {
                script.command(Command::Admit, [limit, work.asked, 0]);
            }
            script.call(index, pass, max, work);
        }

        match plan.drawn.stores.first().filter(|_| !program.keeps_slots) {
            Some(&store) => script
                .command(Command::Keep, [script.counter(store, false), buffers::SLOTS_IN_USE, 0]),
            None => script.command(Command::Set, [buffers::SLOTS_IN_USE, plan.capacity, 0]),
        }
        script.command(Command::Set, [buffers::CLOSED, work.is_closed.into(), 0]);
        script.pause();
        script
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

    /// Adds the pass that is number `index` of the plan. `max_spawned` bounds the spawn count.
    fn call(&mut self, index: usize, pass: &'a PlannedPass, max_spawned: u32, work: &KernelStep) {
        let plan = &self.program.plan;
        let group_threads = self.program.kernel.entries()[pass.entry].group_threads();
        // A count that only the GPU knows gets groups for the most that it can be. Those past it end at once.
        let threads = match pass.extent {
            Extent::Threads(threads) => threads,
            Extent::Groups(groups) => groups.iter().product::<u32>() * group_threads,
            Extent::Counted(Count::Counter(store)) => plan.stores[store].length,
            Extent::Counted(_) => max_spawned,
        };
        let group_count = threads.div_ceil(group_threads);
        let folds = group_count.div_ceil(MAX_GROUPS).max(1);
        let record = DispatchRecord {
            transform: work.transform.to_cols_array_2d(),
            groups: if let Extent::Groups(groups) = pass.extent {
                groups
            } else {
                [group_count, 1, 1]
            },
            threads,
            fold: group_count.div_ceil(folds),
            seed: work.seed,
            step: work.step as u32,
            salt: index as u32,
        };
        let record_word = (1 + index) * ALIGNED_WORDS;
        let record_words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&record));
        self.words[record_word..][..record_words.len()].copy_from_slice(record_words);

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
        for bound in &pass.clears {
            self.command(Command::Set, [self.counter(bound.store, bound.is_spare), 0, 0]);
        }
        let (follows_commands, sides) = (self.pause(), self.sides.clone());
        self.calls.push(Call {
            pass,
            follows_commands,
            record_word,
            groups: [record.fold, folds],
            sides,
        });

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
    }
}
