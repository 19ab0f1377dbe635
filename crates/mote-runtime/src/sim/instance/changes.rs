//! Brings an instance's emitters up to date with a new or edited effect, and with its parameters.

use std::sync::Arc;

use super::{EmitterInstance, Instance};
use crate::{
    compile::{Binding, CompiledEffect, CompiledEmitter, parameter_bit},
    gpu::{DirtyTable, Heap, HeapFull},
    records::{EMITTER_NEW_STREAMS, EmitterRow},
    sim::{actors::ActorMemory, emitter::EmitterState, pool::PageAllocator},
};

/// A row for every emitter of every instance.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct EmitterTable {
    pub rows: DirtyTable<EmitterRow>,
    next_serial: u32,
}

impl EmitterTable {
    fn add(&mut self, compiled: &Arc<CompiledEmitter>) -> EmitterInstance {
        self.next_serial = self.next_serial.wrapping_add(1);
        EmitterInstance::new(EmitterState::new(
            compiled.clone(),
            self.rows.allocate(),
            self.next_serial,
        ))
    }

    pub fn remove(&mut self, pool: &mut PageAllocator, mut emitter: EmitterInstance) {
        pool.release_all(&mut emitter.state.pages, 0);
        self.rows.free(emitter.state.row);
    }

    fn point_at(&mut self, emitter: &EmitterState, instance: u32, settings: u32) {
        let streams = emitter.compiled.streams.count;
        self.rows.set(
            emitter.row,
            EmitterRow { settings, instance, streams, actors: emitter.actor_binding },
        );
    }
}

/// What an instance needs of the simulation to apply its changes.
pub(in crate::sim) struct ChangeContext<'a> {
    pub pool: &'a mut PageAllocator,
    pub table: &'a mut EmitterTable,
    pub heap: &'a mut Heap,
    pub max_emitters: usize,
    /// The pool rows that emitters with new streams will take beyond their old ones. `None` if there are no such emitters.
    pub added_rows: Option<u64>,
}

impl Instance {
    pub(in crate::sim) fn has_new_emitters(&self) -> bool {
        self.incoming.is_some() || self.clears
    }

    pub(in crate::sim) fn has_new_parameters(&self) -> bool {
        self.changed_parameters != 0
    }

    /// Matches its emitters to those of its newest effect. `index` is its own in the store.
    /// If the device has no room for that effect, the old one plays on. If only its fluids do not fit, it plays without them.
    pub(in crate::sim) fn apply_effect(
        &mut self,
        index: u32,
        cx: &mut ChangeContext<'_>,
    ) -> Result<(), HeapFull> {
        let Some(effect) = self.incoming.take().or_else(|| self.effect.clone()) else {
            self.clears = false;
            return Ok(());
        };
        let fits =
            cx.table.rows.len() - self.emitters.len() + effect.emitters.len() <= cx.max_emitters;
        let share = |emitter: &Arc<CompiledEmitter>| {
            if fits { cx.heap.share(&emitter.block) } else { Err(HeapFull) }
        };
        let blocks = effect.emitters.iter().map(share).collect::<Result<Vec<_>, _>>();
        let with_actors = |blocks| {
            let has_actors = !effect.source.actors.is_empty();
            Ok((blocks, has_actors.then(|| ActorMemory::new(&effect, cx.heap)).transpose()?))
        };
        let (blocks, actors) = blocks.and_then(with_actors).inspect_err(|_| {
            // The values belong to the effect that was refused.
            self.parameters =
                self.effect.as_ref().map_or_else(Vec::new, |old| old.parameters.to_vec());
            self.playing = None;
            self.changed_parameters = u64::MAX;
        })?;

        let kept = self.take_matching(&effect, cx);
        for ((compiled, kept), block) in effect.emitters.iter().zip(kept).zip(blocks) {
            let emitter = kept.and_then(|emitter| cx.carry_over(emitter, compiled));
            let mut emitter = emitter.unwrap_or_else(|| cx.table.add(compiled));
            (emitter.state.compiled, emitter.state.block) = (compiled.clone(), None);
            compiled.schedule.reset_amounts(&mut emitter.state.emission);
            emitter.state.actor_binding =
                actors.as_ref().map_or(0, |it| it.binding(self.emitters.len()));
            cx.table.point_at(&emitter.state, index, block);
            self.emitters.push(emitter);
        }
        match actors {
            Some(memory) => self.actors.get_or_insert_default().bind(effect.clone(), memory),
            None => self.actors = None,
        }
        let fluids = self.match_fluids(&effect, cx.heap);
        (self.effect, self.clears, self.row_is_still) = (Some(effect), false, false);
        self.changed_parameters = u64::MAX;
        fluids
    }

    /// Takes out its emitters: for each of `effect`, the one that carries on as that. The rest are removed.
    fn take_matching(
        &mut self,
        effect: &CompiledEffect,
        cx: &mut ChangeContext<'_>,
    ) -> Vec<Option<EmitterInstance>> {
        let mut old: Vec<_> = self.emitters.drain(..).map(Some).collect();
        self.emitters.reserve_exact(effect.emitters.len());
        let mut kept = vec![None; effect.emitters.len()];
        // A renamed emitter is known by its seed.
        type Same = fn(&CompiledEmitter, &CompiledEmitter) -> bool;
        let tests: [Same; 2] = [|a, b| a.name == b.name, |a, b| a.seed == b.seed];
        for same in tests.into_iter().filter(|_| !self.clears) {
            for (index, compiled) in effect.emitters.iter().enumerate() {
                // An emitter is most often where it was.
                let first = index.min(old.len());
                let mut candidates = (first..old.len()).chain(0..first);
                if kept[index].is_none() {
                    kept[index] = candidates
                        .find_map(|at| old[at].take_if(|it| same(&it.state.compiled, compiled)));
                }
            }
        }
        old.into_iter().flatten().for_each(|emitter| cx.table.remove(cx.pool, emitter));
        kept
    }

    /// Works out the fields that the changed parameters drive, and writes each to its bindings.
    pub(in crate::sim) fn apply_parameters(
        &mut self,
        index: u32,
        cx: &mut ChangeContext<'_>,
    ) -> Result<(), HeapFull> {
        let (changed, values) = (std::mem::take(&mut self.changed_parameters), &self.parameters);
        self.fluids.iter_mut().for_each(|fluid| fluid.set_parameters(values));
        let previous = self.playing.as_ref().map_or(values, |playing| &playing.previous);
        // Only a position and a rotation are needed one step earlier.
        let earlier = |field: &mote_effect::DrivenField| {
            let mut numbers = [0.0; 3];
            field.evaluate(previous, &mut numbers);
            numbers
        };
        let mut has_new_lifetimes = changed == u64::MAX;
        for emitter in &mut self.emitters {
            let (simulator, state) = emitter.parts();
            let mask = state.compiled.bindings.block_mask & changed;
            if mask != 0 && state.block.is_none() {
                let differs = |(at, compiled): (usize, &mote_effect::ParameterNumbers)| {
                    parameter_bit(at) & mask != 0
                        && (values[at] != *compiled || previous[at] != *compiled)
                };
                if state.compiled.parameters.iter().enumerate().any(differs) {
                    let block = cx.heap.copy(&state.compiled.block)?;
                    cx.table.point_at(state, index, block.address);
                    state.block = Some(block);
                }
            }
            for bound in
                state.compiled.bindings.fields.iter().filter(|bound| bound.mask & changed != 0)
            {
                let numbers = &mut [0.0; 4][..bound.field.width()];
                bound.field.evaluate(values, numbers);
                for binding in &bound.bindings {
                    match *binding {
                        Binding::Block(first, encoding) => {
                            let (words, length) = encoding.encode(numbers);
                            state
                                .block
                                .iter()
                                .for_each(|block| cx.heap.write(block, first, &words[..length]));
                        }
                        Binding::Previous(first, encoding) => {
                            let (words, length) = encoding.encode(&earlier(&bound.field));
                            state
                                .block
                                .iter()
                                .for_each(|it| cx.heap.write(it, first, &words[..length]));
                        }
                        Binding::Positions => {
                            let ends = [&earlier(&bound.field)[..], &*numbers];
                            **state.emission.positions.get_or_insert_default() =
                                ends.map(|it| glam::DVec3::from_slice(it).as_vec3());
                        }
                        Binding::FullKernel(first, encoding) => {
                            let (words, length) = encoding.encode(numbers);
                            simulator.set_uniforms(first as usize, &words[..length]);
                        }
                        Binding::Amount(entry) => state.emission.sources[entry].amount = numbers[0],
                        Binding::Lifetime => {
                            (state.emission.lifetime, has_new_lifetimes) = (numbers[1] as f32, true)
                        }
                        Binding::Enabled => state.emission.enabled = numbers[0] == 1.0,
                    }
                }
            }
        }
        if has_new_lifetimes {
            self.update_descendant_lifetimes();
        }
        Ok(())
    }

    /// Tells each parent emitter how long its descendants can live, which is how far back a refill must go.
    fn update_descendant_lifetimes(&mut self) {
        let Some(effect) = self.effect.as_ref().filter(|it| it.has_parents) else { return };
        self.emitters.iter_mut().for_each(|it| it.state.emission.descendant_lifetime = 0.0);
        for &child in effect.order.iter().rev() {
            let compiled = &effect.emitters[child];
            let horizon = compiled.schedule.horizon_seconds(&self.emitters[child].state.emission);
            for event in &compiled.parent_events {
                let longest = &mut self.emitters[event.parent].state.emission.descendant_lifetime;
                *longest = longest.max(horizon as f32);
            }
        }
    }
}

impl ChangeContext<'_> {
    /// `None` if the emitter's particles cannot live on as `compiled`.
    fn carry_over(
        &mut self,
        mut emitter: EmitterInstance,
        compiled: &CompiledEmitter,
    ) -> Option<EmitterInstance> {
        let (simulator, state) = emitter.parts();
        let added = compiled.streams.count.saturating_sub(state.pages.streams());
        let added_rows =
            self.added_rows.unwrap_or(0) + u64::from(added) * u64::from(state.pages.pages());
        let continues = simulator.set_program(&compiled.program)
            && state.compiled.is_local == compiled.is_local;
        if !continues || !self.pool.could_hold(added_rows) {
            self.table.remove(self.pool, emitter);
            return None;
        }
        if state.compiled.streams != compiled.streams {
            (state.needs_repacking, self.added_rows) = (true, Some(added_rows));
            state.flags |= EMITTER_NEW_STREAMS;
        }
        Some(emitter)
    }
}
