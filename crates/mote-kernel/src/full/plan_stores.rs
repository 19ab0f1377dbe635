//! Gives a full kernel's buffers their memory, which the names of a dead list or a ping-pong pair share.

use mote_effect::Fault;
use naga::ScalarKind;

use super::buffers::BufferDeclaration;
use super::plan::{DEPTH_SIDE, List, Planner, Store, field, unknown};
use super::{GUARD_ELEMENTS, Sheet};
use crate::{Language, Normalized};

impl Planner<'_> {
    pub(super) fn lay_out_stores(&mut self, language: Language) -> Result<(), Fault> {
        let (settings, buffers) = (self.settings, &self.full.buffers);
        // For each buffer, the first name of its memory.
        let mut first: Vec<usize> = (0..buffers.len()).collect();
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
            first[buffer] = dead[0];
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
            } else if read == write || dead.contains(&read) || dead.contains(&write) {
                return Err(Fault::new(
                    place,
                    "a pair needs two buffers, and neither may be a dead list",
                ));
            }
            // Pairs that share a name are all one state.
            let (kept, merged) = (first[read], first[write]);
            first.iter_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
            self.pairs.push([read, write]);
        }
        let owners: Vec<usize> =
            (0..buffers.len()).filter(|&buffer| first[buffer] == buffer).collect();
        self.store_of =
            first.iter().map(|first| owners.partition_point(|owner| owner < first)).collect();
        let mut lengths = vec![settings.capacity; owners.len()];
        // The lists of a sheet follow the capacity, as the sheet does.
        let start = settings.start.iter().flatten();
        let sheet = Sheet::among(start.clone().map(|it| it.1), settings.capacity);
        for (name, value) in start {
            let list = self.full.buffer_named(name.split('.').next().unwrap_or(name));
            let length = sheet.and_then(|it| it.list_length(value));
            if let Some((list, length)) =
                list.zip(length).filter(|it| !self.full.holds_particles(it.0, settings))
            {
                lengths[self.store_of[list]] = length.max(1);
            }
        }
        for (name, &length) in &settings.lengths {
            lengths[self.store_of[self.buffer(name, field("lengths").then(name.as_str()))?]] =
                length;
        }
        let mut sizes: Vec<_> = owners
            .iter()
            .map(|&it| buffers[it].is_depth.then_some([DEPTH_SIDE, DEPTH_SIDE, 1]))
            .collect();
        for (name, size) in &settings.sizes {
            let (place, size) =
                (field("sizes").then(name.as_str()), [size.width, size.height, size.depth]);
            let texture = self
                .full
                .buffer_named(name)
                .filter(|&it| buffers[it].is_texture() && !buffers[it].is_depth);
            let known = self.full.buffer_names(|it| it.is_texture() && !it.is_depth);
            let texture =
                texture.ok_or_else(|| unknown(place.clone(), "writable texture", name, &known))?;
            let size = std::array::from_fn(|axis| {
                if axis < buffers[texture].dimensions as usize { size[axis] } else { 1 }
            });
            if size.into_iter().map(f64::from).product::<f64>() > 1e9 {
                return Err(Fault::new(place, "a texture may have at most a billion texels"));
            } else if sizes[self.store_of[texture]].replace(size).is_some_and(|other| other != size)
            {
                return Err(Fault::new(place, "the two textures of a pair must have one size"));
            }
        }
        let guards = if language == Language::Hlsl { GUARD_ELEMENTS } else { 0 };
        for ((&owner, length), size) in owners.iter().zip(lengths).zip(sizes) {
            let (buffer, length) =
                (&buffers[owner], size.map_or(length, |it: [u32; 3]| it.iter().product()));
            let bytes = u64::from(buffer.header_bytes)
                + u64::from(buffer.stride) * u64::from(length + guards);
            self.stores.push(Store {
                name: buffer.name.clone(),
                length,
                bytes,
                header_bytes: buffer.header_bytes,
                stride: buffer.stride,
                channels: buffer
                    .members
                    .first()
                    .filter(|it| it.lanes.scalar == ScalarKind::Float)
                    .map_or(0, |it| it.lanes.width as u32),
                size,
                is_depth: buffer.is_depth,
                list: List::None,
                is_doubled: false,
                is_cleared: false,
            });
        }
        for (index, name) in settings.alive_lists.iter().flatten().enumerate() {
            let store = self.list(name, field("alive_lists").then(index))?;
            self.stores[store].list = List::Alive;
        }
        for (index, name) in settings.cleared.iter().flatten().enumerate() {
            let buffer = self.buffer(name, field("cleared").then(index))?;
            self.stores[self.store_of[buffer]].is_cleared = true;
        }
        for (index, name) in settings.clamped.iter().flatten().enumerate() {
            let known = self.full.buffer_names(BufferDeclaration::is_float_texture);
            let texture = self.full.buffer_named(name).filter(|_| known.contains(name));
            let what = "writable texture of floats named";
            let missing = || unknown(field("clamped").then(index), what, name, &known);
            let texture = texture.ok_or_else(missing)?;
            let range = buffers[texture].normalized.unwrap_or(Normalized::Unorm);
            self.clamped.push((self.store_of[texture], range));
        }
        if let Some(&buffer) = dead.first() {
            let store = self.list(&buffers[buffer].name, field("dead_list"))?;
            let store = &mut self.stores[store];
            store.list =
                List::Dead { starts_full: true, is_rebuilt: std::mem::take(&mut store.is_cleared) };
        }
        Ok(())
    }
}
