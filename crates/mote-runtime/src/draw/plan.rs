//! Sorts a view's runs into queues, and lays out each queue's work.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Show,
    appearance::{Appearance, Detail, Part, Queue},
    records::*,
};

/// Quads are built and drawn a batch at a time, which bounds their memory.
pub const LEAST_BATCH: u32 = 1 << 20;
/// Even an empty batch takes time, so past this many they grow.
const FEW_BATCHES: u32 = 8;
/// A sort key has room for this many bits of layer before depth loses any precision.
const LEAST_LAYER_BITS: u32 = 4;

/// One emitter of one instance, to be drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DrawnRun<'a> {
    pub appearance: &'a Arc<Appearance>,
    /// Its index among the run records.
    pub run: u32,
    pub pages: u32,
}

/// All that a view is drawn from.
#[derive(Debug, Default)]
pub(crate) struct Troupe<'a> {
    /// Those of every emitter, with particles or without. They alone choose the shaders and the
    /// atlas, so the picture does not depend on when dead pages came back, and an emitter that starts
    /// late causes no upload.
    pub appearances: Vec<&'a Arc<Appearance>>,
    /// In the order that particles at one depth are drawn.
    pub runs: Vec<DrawnRun<'a>>,
}

/// What one queue draws in one view.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// As `work.wgsl` describes them.
    pub drawables: Vec<[u32; 4]>,
    pub tiles: u32,
    pub ribbon_points: u32,
    pub batch_size: u32,
    pub detail: Detail,
    pub sorted: bool,
    pub multiplies: bool,
    /// Whether it needs more than the lean shaders, which make only sprites.
    pub every_form: bool,
    /// Whether it has looks that the compute path can draw, and looks that it cannot.
    pub has_splats: bool,
    pub has_quads: bool,
    pub splat_detail: Detail,
    /// Whether some runs were left out for want of room.
    pub overflows: bool,
    /// Distinct, and rising.
    layers: Vec<i32>,
}

/// What a view and its device ask of a plan.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rules {
    pub show: Show,
    pub multiply_interleaves: bool,
    /// The most that a queue takes.
    pub max_items: u32,
    pub max_batch: u32,
}

impl Rules {
    fn queue(self, own: Queue) -> Queue {
        match own {
            Queue::Multiplied if self.multiply_interleaves || self.show != Show::Color => {
                Queue::Blended
            }
            Queue::SolidQuads | Queue::Distortion if self.show.is_geometry() => Queue::Blended,
            _ => own,
        }
    }
}

/// `first_look` places an appearance in the wardrobe.
pub(super) fn plan(
    troupe: &Troupe<'_>,
    first_look: impl Fn(&Arc<Appearance>) -> u32,
    rules: Rules,
) -> BTreeMap<Queue, Plan> {
    let mut plans = BTreeMap::<_, Plan>::new();
    for part in troupe.appearances.iter().flat_map(|appearance| &appearance.parts) {
        let queue = rules.queue(part.queue);
        plans.entry(queue).or_default().provide_for(part, queue, rules.show);
    }
    for run in &troupe.runs {
        for (part, look) in run.appearance.parts.iter().zip(first_look(run.appearance)..) {
            let plan = plans.entry(rules.queue(part.queue)).or_default();
            plan.add(run, part, look, rules.max_items / TILE);
        }
    }
    plans.values_mut().for_each(|plan| plan.finish(rules.max_batch));
    plans
}

impl Plan {
    fn provide_for(&mut self, part: &Part, queue: Queue, show: Show) {
        let covers = part.record.flags & ADDITIVE == 0 || show != Show::Color;
        self.sorted |= queue == Queue::Blended && covers && !show.is_geometry();
        self.detail = self.detail.max(part.detail());
        self.multiplies |= part.queue == Queue::Multiplied;
        self.every_form |= part.record.form >= FORM_RIBBON || show == Show::Motion;
        if part.record.flags & SPLATS == 0 {
            self.has_quads = true;
        } else {
            self.splat_detail = self.splat_detail.max(part.detail());
        }
        if let Err(rank) = self.layers.binary_search(&part.layer) {
            self.layers.insert(rank, part.layer);
        }
    }

    fn add(&mut self, run: &DrawnRun<'_>, part: &Part, look: u32, max_tiles: u32) {
        let wanted = run.pages.saturating_mul(part.record.pieces);
        let is_ribbon = part.record.form == FORM_RIBBON;
        let points = if is_ribbon { run.pages * TILE + 1 } else { 0 };
        // A ribbon's point takes four times the room of an item's key, in a buffer that holds more besides.
        let room = max_tiles.saturating_sub(self.tiles + (self.ribbon_points + points) * 4 / TILE);
        let tiles = wanted.min(room);
        self.overflows |= tiles < wanted;
        if tiles > 0 {
            let rank = self.layers.partition_point(|&lower| lower < part.layer) as u32;
            self.drawables.push([
                self.tiles,
                look | rank << LOOK_BITS,
                run.run,
                self.ribbon_points,
            ]);
            self.tiles += tiles;
            self.ribbon_points += points;
            self.has_splats |= part.record.flags & SPLATS != 0;
        }
    }

    fn finish(&mut self, max_batch: u32) {
        let wanted = self.items().div_ceil(FEW_BATCHES).next_multiple_of(LEAST_BATCH);
        self.batch_size = wanted.min(max_batch).max(LEAST_BATCH);
        let first_point = self.first_point();
        self.drawables.iter_mut().for_each(|drawable| drawable[3] += first_point);
    }

    /// The bits at the top of a sort key that hold the layer.
    pub fn layer_bits(&self) -> u32 {
        self.layers.len().next_power_of_two().ilog2().max(LEAST_LAYER_BITS)
    }

    /// The most quads that it can draw.
    pub fn items(&self) -> u32 {
        self.tiles * TILE
    }

    pub fn blocks(&self) -> u32 {
        self.tiles.div_ceil(THREADS)
    }

    pub fn batches(&self) -> u32 {
        self.items().div_ceil(self.batch_size)
    }

    /// The most quads in a batch, rounded up to whole instances.
    pub fn batch_quads(&self, batch: u32) -> u32 {
        (self.items() - batch * self.batch_size)
            .min(self.batch_size)
            .next_multiple_of(QUADS_PER_INSTANCE)
    }

    fn first_point(&self) -> u32 {
        1 + self.drawables.len() as u32 + self.tiles + self.blocks()
    }

    pub fn first_staged(&self) -> u32 {
        self.first_point() + self.ribbon_points
    }

    /// The `vec4`s of `work` that it uses.
    pub fn work_len(&self) -> u32 {
        self.first_staged() + self.batch_quads(0) / 4
    }
}
