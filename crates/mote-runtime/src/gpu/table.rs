//! A dense table that lives on the CPU and the GPU, of which only the changed rows are uploaded.

use bytemuck::Pod;

use super::buffer::{GrowableBuffer, Uploader};

/// Changes are tracked for runs of this many rows.
const CHUNK_ROWS: usize = 64;
/// Each upload is a copy command, so past this many they are merged into one.
const MAX_UPLOADS: usize = 8;

/// Rows keep their index until they are removed, and free indices are used again.
#[derive(Clone, Debug, Default)]
pub(crate) struct DirtyTable<T> {
    rows: Vec<T>,
    free: Vec<u32>,
    dirty_chunks: Vec<bool>,
    is_dirty: bool,
}

impl<T: Pod> DirtyTable<T> {
    /// The rows in use.
    pub fn len(&self) -> usize {
        self.rows.len() - self.free.len()
    }

    /// One more than the highest index that has been in use.
    pub fn extent(&self) -> usize {
        self.rows.len()
    }

    /// Gives the index of a row, which the caller is to [set](Self::set).
    pub fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.rows.push(T::zeroed());
            self.dirty_chunks.resize(self.rows.len().div_ceil(CHUNK_ROWS), false);
            self.rows.len() as u32 - 1
        })
    }

    pub fn free(&mut self, index: u32) {
        self.free.push(index);
        if self.len() == 0 {
            // New rows then come in rising order again.
            (self.rows, self.free, self.dirty_chunks) = Default::default();
        }
    }

    pub fn get(&self, index: u32) -> &T {
        &self.rows[index as usize]
    }

    #[inline]
    pub fn set(&mut self, index: u32, row: T) {
        self.rows[index as usize] = row;
        self.dirty_chunks[index as usize / CHUNK_ROWS] = true;
        self.is_dirty = true;
    }

    pub fn mark_all_dirty(&mut self) {
        self.dirty_chunks.fill(true);
        self.is_dirty = true;
    }

    /// Brings `buffer` up to date.
    pub fn upload(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &mut GrowableBuffer,
    ) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        let capacity = self.rows.len().next_power_of_two() * size_of::<T>();
        buffer.grow(&uploader.device, encoder, capacity as u64);
        let (mut ranges, mut start) = (Vec::new(), 0);
        for chunks in self.dirty_chunks.chunk_by(PartialEq::eq) {
            let end = (start + chunks.len() * CHUNK_ROWS).min(self.rows.len());
            ranges.extend(chunks[0].then_some(start..end));
            start = end;
        }
        if ranges.len() > MAX_UPLOADS {
            ranges[0].end = ranges[ranges.len() - 1].end;
            ranges.truncate(1);
        }
        for range in ranges {
            let offset = (range.start * size_of::<T>()) as u64;
            uploader.write(
                encoder,
                &buffer.buffer,
                offset,
                bytemuck::cast_slice(&self.rows[range]),
            );
        }
        self.dirty_chunks.fill(false);
    }
}
