//! One buffer for all that emitters read and never write: settings, curves, uniforms, meshes, fields.
//!
//! Shaders bind it twice, as `Emitter` records and as plain rows, so every blob starts on a multiple
//! of that record's size.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, Weak},
};

use bytemuck::Pod;
use glam::Vec3;
use mote_effect::Curve;

use super::{Table, Uploader, extents::Extents};
use crate::records::{CURVE_SAMPLES, Emitter};

const UNIT_ROWS: u32 = (size_of::<Emitter>() / 16) as u32;
const UNIT_BYTES: u64 = size_of::<Emitter>() as u64;

/// Rows of four words, some of which are to hold the places of other blobs.
#[derive(Default)]
pub(crate) struct Blob {
    rows: Vec<[u32; 4]>,
    pointers: Vec<(usize, Arc<Blob>)>,
}

impl Blob {
    /// `records` must be a whole number of rows.
    pub fn of<T: Pod>(records: &[T]) -> Self {
        Self { rows: bytemuck::pod_collect_to_vec(records), pointers: Vec::new() }
    }

    /// For `heap_curve`. A curve that is 1 everywhere needs none.
    pub fn of_curve(curve: &Curve) -> Option<Arc<Self>> {
        let sample = |index| curve.sample(index as f64 / (CURVE_SAMPLES - 1) as f64) as f32;
        let is_one = curve.is_flat() && curve.scale == 1.0;
        (!is_one).then(|| Arc::new(Self::of(&std::array::from_fn::<_, CURVE_SAMPLES, _>(sample))))
    }

    pub fn push_words(&mut self, words: [u32; 4]) {
        self.rows.push(words);
    }

    pub fn push_numbers(&mut self, numbers: [f64; 4]) {
        self.push_words(numbers.map(|number| (number as f32).to_bits()));
    }

    pub fn push_vector(&mut self, vector: Vec3, last: f32) {
        self.push_words(vector.extend(last).to_array().map(f32::to_bits));
    }

    /// Has the word at byte `offset` point at `target`. With no target it stays as it is.
    pub fn point_from(&mut self, offset: usize, target: Option<Arc<Self>>) {
        self.pointers.extend(target.map(|target| (offset / 4, target)));
    }

    /// Like [`Blob::point_from`], for a word of the last row.
    pub fn point_from_lane(&mut self, lane: usize, target: Option<Arc<Self>>) {
        self.point_from((self.rows.len() - 1) * 16 + lane * 4, target);
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blob({} rows)", self.rows.len())
    }
}

/// The device's largest storage binding has no room for a blob.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HeapFull;

pub(crate) struct Heap {
    pub table: Table,
    units: Extents,
    /// By address, which the weak pointer keeps from being used again.
    placed: HashMap<usize, (Weak<Blob>, Range<u32>)>,
}

impl Heap {
    pub fn new(device: &wgpu::Device) -> Self {
        let mut units = Extents::default();
        // Place 0 means none, and stays zeroed.
        units.grow_to(1);
        units.take(1, 1);
        let table = Table::new(device, "heap", wgpu::BufferUsages::STORAGE);
        Self { table, units, placed: HashMap::new() }
    }

    /// Frees the room of the blobs that have been dropped.
    pub fn sweep(&mut self) {
        for (_, (_, units)) in self.placed.extract_if(|_, (blob, _)| blob.strong_count() == 0) {
            self.units.give_back(units);
        }
    }

    /// The index among the `Emitter` records of the one at `place`.
    pub fn emitter_index(place: u32) -> u32 {
        place / UNIT_ROWS
    }

    /// The blob's first row, for as long as it lives. It is uploaded if it is new here.
    pub fn place(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        blob: &Arc<Blob>,
    ) -> Result<u32, HeapFull> {
        let address = Arc::as_ptr(blob).addr();
        if let Some((_, units)) = self.placed.get(&address) {
            return Ok(units.start * UNIT_ROWS);
        }
        let mut rows = std::borrow::Cow::from(&blob.rows);
        for (word, target) in &blob.pointers {
            rows.to_mut().as_flattened_mut()[*word] = self.place(uploader, encoder, target)?;
        }
        let length = (rows.len() as u32).div_ceil(UNIT_ROWS).max(1);
        let units = self.units.take(length, 1).or_else(|| {
            let most = (Table::most_bytes(&uploader.device) / UNIT_BYTES) as u32;
            let capacity = self.units.capacity();
            self.units.grow_to((capacity + length + (capacity / 4).max(256)).min(most));
            self.units.take(length, 1)
        });
        let units = units.ok_or(HeapFull)?;
        self.table.grow(&uploader.device, encoder, u64::from(self.units.capacity()) * UNIT_BYTES);
        let offset = u64::from(units.start) * UNIT_BYTES;
        uploader.write(encoder, &self.table.buffer, offset, bytemuck::cast_slice(&rows));
        let place = units.start * UNIT_ROWS;
        self.placed.insert(address, (Arc::downgrade(blob), units));
        Ok(place)
    }
}
