//! Keeps appearances on the GPU.
//!
//! A new appearance is appended, which is all that an edit costs. When dead ones have piled up, or a
//! picture is new, the living are laid out afresh in new buffers. Nothing that an earlier draw in the
//! same submission reads is ever overwritten.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use wgpu::BufferUsages;

use super::{
    appearance::{Appearance, Part},
    atlas::{Atlas, AtlasMaker, SheetSource},
    records::{FLAT_CURVE, Look},
    table::Table,
};
use crate::wiring;

const LOOK_BYTES: u64 = size_of::<Look>() as u64;
/// Room for a drag in the inspector to go on for some seconds between two layings out.
const SPARE_LOOKS: usize = 256;

#[derive(Debug)]
pub struct Wardrobe {
    pub looks: wgpu::Buffer,
    pub table: Table,
    pub atlas: Atlas,
    atlas_maker: AtlasMaker,
    /// Each appearance's first look, by its address, which the weak pointer keeps from being reused.
    places: HashMap<usize, (Weak<Appearance>, u32)>,
    used_looks: u32,
}

impl Wardrobe {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let atlas_maker = AtlasMaker::new(device);
        Self {
            looks: looks_buffer(device, SPARE_LOOKS),
            table: Table::new(device),
            atlas: atlas_maker.make(device, queue, Vec::new()),
            atlas_maker,
            places: HashMap::new(),
            used_looks: 0,
        }
    }

    /// The index of the look for an admitted appearance's first part. The others follow it.
    pub fn first_look(&self, appearance: &Arc<Appearance>) -> u32 {
        self.places[&address(appearance)].1
    }

    /// Puts on the GPU whichever of these are not yet there.
    pub fn admit<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        wanted: impl Iterator<Item = &'a Arc<Appearance>>,
    ) {
        let mut new: Vec<_> =
            wanted.filter(|it| !self.places.contains_key(&address(it))).cloned().collect();
        if new.is_empty() {
            return;
        }
        new.sort_by_key(address);
        new.dedup_by_key(|it| address(it));
        let fits = (u64::from(self.used_looks) + parts(&new).count() as u64) * LOOK_BYTES
            <= self.looks.size();
        let only_curves = parts(&new).all(|part| {
            part.sheets().all(|sheet| self.atlas.find(sheet).is_some())
                && part.model.iter().all(|it| self.table.holds(it))
        });
        if !(fits && only_curves) {
            new.extend(self.places.drain().filter_map(|(_, (appearance, _))| appearance.upgrade()));
            self.start_afresh(device, queue, &new);
        }

        let mut records = Vec::new();
        for appearance in &new {
            let first = self.used_looks + records.len() as u32;
            self.places.insert(address(appearance), (Arc::downgrade(appearance), first));
            records.extend(appearance.parts.iter().map(|part| self.place(device, part)));
        }
        queue.write_buffer(
            &self.looks,
            u64::from(self.used_looks) * LOOK_BYTES,
            bytemuck::cast_slice(&records),
        );
        self.used_looks += records.len() as u32;
        self.table.upload(device, queue);
    }

    fn start_afresh(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        living: &[Arc<Appearance>],
    ) {
        self.looks = looks_buffer(device, parts(living).count() * 2 + SPARE_LOOKS);
        self.used_looks = 0;
        self.table = Table::new(device);
        let mut sheets: Vec<SheetSource> = Vec::new();
        for sheet in parts(living).flat_map(Part::sheets) {
            if !sheets.contains(sheet) {
                sheets.push(sheet.clone());
            }
        }
        if !self.atlas.holds_exactly(&sheets) {
            self.atlas = self.atlas_maker.make(device, queue, sheets);
        }
    }

    fn place(&mut self, device: &wgpu::Device, part: &Part) -> Look {
        let find = |source: &Option<SheetSource>| {
            source.as_ref().and_then(|it| self.atlas.find(it)).unwrap_or_default()
        };
        let mut look = Look {
            texture: find(&part.texture),
            normal_map: find(&part.normal_map),
            noise: find(&part.noise),
            motion: find(&part.motion),
            ..part.record
        };
        let first_curve = self.table.push(part.curves.iter().copied());
        for curve in look.curves_mut().into_iter().filter(|curve| **curve != FLAT_CURVE) {
            *curve += first_curve - 1;
        }
        match part.model.as_ref().map(|model| self.table.place_model(device, model)) {
            Some(Some(place)) => look.first_vertex = place,
            Some(None) => {
                tracing::warn!(
                    "a mesh particle's {} triangles do not fit on this GPU, and are not drawn",
                    look.triangles
                );
                look.triangles = 0;
            }
            None => {}
        }
        look
    }
}

fn address(appearance: &Arc<Appearance>) -> usize {
    Arc::as_ptr(appearance).addr()
}

fn parts(appearances: &[Arc<Appearance>]) -> impl Iterator<Item = &Part> {
    appearances.iter().flat_map(|appearance| &appearance.parts)
}

fn looks_buffer(device: &wgpu::Device, count: usize) -> wgpu::Buffer {
    wiring::buffer(
        device,
        "looks",
        count as u64 * LOOK_BYTES,
        BufferUsages::STORAGE | BufferUsages::COPY_DST,
    )
}
