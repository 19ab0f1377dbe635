//! One storage buffer for all that the particles' passes only read: parameter blocks, curves, meshes,
//! BVHs, vector fields and posed actors. An address counts rows of four words, and 0 means none.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use bytemuck::Pod;
use glam::Vec3;

use super::{
    buffer::{GrowableBuffer, Uploader, max_binding_bytes},
    range_allocator::RangeAllocator,
};

type Row = [u32; 4];

const ROW_BYTES: u64 = size_of::<Row>() as u64;
/// Keeps the index of every word within 32 bits.
const MAX_ROWS: u64 = 1 << 30;
const MIN_GROWTH_ROWS: u32 = 4096;

enum Pointer {
    Shared(Arc<HeapData>),
    /// A row of the same data.
    Own(u32),
}

/// Rows for the heap, built on any thread. Some words are pointers, which get their addresses at upload.
pub(crate) struct HeapData {
    id: u64,
    rows: Vec<Row>,
    pointers: Vec<(usize, Pointer)>,
}

impl Default for HeapData {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), rows: Vec::new(), pointers: Vec::new() }
    }
}

impl HeapData {
    /// `values` is padded with zeros to a whole number of rows.
    pub fn of<T: Pod>(values: &[T]) -> Self {
        Self { rows: bytemuck::pod_collect_to_vec(values), ..Self::default() }
    }

    pub fn rows(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn words(&self) -> &[u32] {
        self.rows.as_flattened()
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        self.rows.as_flattened_mut()
    }

    pub fn push_words(&mut self, words: Row) {
        self.rows.push(words);
    }

    pub fn push_vector(&mut self, vector: Vec3, last: f32) {
        self.push_words(vector.extend(last).to_array().map(f32::to_bits));
    }

    /// Has a word hold the address of `target`. With no target it stays as it is.
    pub fn point_to(&mut self, word: usize, target: Option<Arc<Self>>) {
        self.pointers.extend(target.map(|target| (word, Pointer::Shared(target))));
    }

    /// Has a word hold the address of one of this data's own rows.
    pub fn point_to_row(&mut self, word: usize, row: u32) {
        self.pointers.push((word, Pointer::Own(row)));
    }
}

impl std::fmt::Debug for HeapData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HeapData({} rows)", self.rows.len())
    }
}

/// The device's largest storage binding has no room for more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HeapFull;

type FreeList = Arc<Mutex<Vec<Range<u32>>>>;

/// A private copy of some data, which its holder can [update in place](Heap::write).
/// Its rows are freed when the last clone is dropped.
#[derive(Clone, Debug)]
pub(crate) struct HeapBlock {
    pub address: u32,
    _allocation: Arc<Allocation>,
}

#[derive(Debug)]
struct Allocation {
    rows: Range<u32>,
    free_list: FreeList,
    /// Keeps alive what the block points to.
    _source: Arc<HeapData>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.free_list.lock().unwrap_or_else(PoisonError::into_inner).push(self.rows.clone());
    }
}

pub(crate) struct Heap {
    pub buffer: GrowableBuffer,
    allocator: RangeAllocator,
    max_rows: u32,
    /// By the data's id. An entry is freed some time after its data has been dropped.
    shared: HashMap<u64, (Weak<HeapData>, Range<u32>)>,
    free_list: FreeList,
    /// Pending uploads, as an address and its rows. Adjacent ones are merged.
    uploads: Vec<(u32, Vec<Row>)>,
    /// Pending (word index, value) pairs for `shaders/pool/scatter.wgsl`.
    word_updates: Vec<[u32; 2]>,
}

impl Heap {
    /// A row at a fixed address, whose first word points to the list of shared colliders.
    pub const ROOT_ROW: u32 = 4;

    pub fn new(device: &wgpu::Device) -> Self {
        let mut allocator = RangeAllocator::default();
        // A shader may read a few rows from address 0, and finds them zeroed.
        allocator.grow_to(Self::ROOT_ROW + 1);
        allocator.take(Self::ROOT_ROW + 1, 1);
        Self {
            buffer: GrowableBuffer::new(device, "heap", wgpu::BufferUsages::STORAGE),
            allocator,
            max_rows: (max_binding_bytes(device) / ROW_BYTES).min(MAX_ROWS) as u32,
            shared: HashMap::new(),
            free_list: FreeList::default(),
            uploads: Vec::new(),
            word_updates: Vec::new(),
        }
    }

    /// The address of the one shared copy of `data`, which holds for as long as `data` lives.
    pub fn share(&mut self, data: &Arc<HeapData>) -> Result<u32, HeapFull> {
        if let Some((_, rows)) = self.shared.get(&data.id) {
            return Ok(rows.start);
        }
        let rows = self.insert(data)?;
        self.shared.insert(data.id, (Arc::downgrade(data), rows.clone()));
        Ok(rows.start)
    }

    /// Makes a private copy of `data`. What it points to stays shared.
    pub fn copy(&mut self, data: &Arc<HeapData>) -> Result<HeapBlock, HeapFull> {
        let rows = self.insert(data)?;
        let (address, free_list) = (rows.start, self.free_list.clone());
        let allocation = Allocation { rows, free_list, _source: data.clone() };
        Ok(HeapBlock { address, _allocation: Arc::new(allocation) })
    }

    /// Makes a block of rows that hold anything until they are written.
    pub fn reserve(&mut self, rows: u32) -> Result<HeapBlock, HeapFull> {
        let rows = self.allocate(rows)?;
        let (address, free_list) = (rows.start, self.free_list.clone());
        let allocation = Allocation { rows, free_list, _source: Arc::default() };
        Ok(HeapBlock { address, _allocation: Arc::new(allocation) })
    }

    /// Queues updates of single words, as pairs of an index in the heap and a value.
    pub fn write_words(&mut self, updates: impl IntoIterator<Item = [u32; 2]>) {
        self.word_updates.extend(updates);
    }

    /// Queues an update of a block from its word `first` on. A word takes one update between two flushes.
    pub fn write(&mut self, block: &HeapBlock, first: u32, words: &[u32]) {
        let indices = block.address * 4 + first..;
        self.word_updates.extend(indices.zip(words).map(|(index, word)| [index, *word]));
    }

    /// Uploads the new data, and gives the updates of single words for the caller to scatter and clear.
    pub fn flush(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) -> (&wgpu::Buffer, &mut Vec<[u32; 2]>) {
        let bytes = u64::from(self.allocator.capacity()) * ROW_BYTES;
        self.buffer.grow(&uploader.device, encoder, bytes);
        for (address, rows) in self.uploads.drain(..) {
            let offset = u64::from(address) * ROW_BYTES;
            uploader.write(encoder, &self.buffer.buffer, offset, bytemuck::cast_slice(&rows));
        }
        (&self.buffer.buffer, &mut self.word_updates)
    }

    fn insert(&mut self, data: &HeapData) -> Result<Range<u32>, HeapFull> {
        // What it points to goes first, so that its own rows directly follow those of the last upload.
        let address = |(_, pointer): &(usize, Pointer)| match pointer {
            Pointer::Shared(target) => self.share(target),
            Pointer::Own(_) => Ok(0),
        };
        let addresses = data.pointers.iter().map(address).collect::<Result<Vec<_>, _>>()?;
        let range = self.allocate(data.rows().max(1))?;
        let follows = |(first, rows): &(u32, Vec<Row>)| first + rows.len() as u32 == range.start;
        if !self.uploads.last().is_some_and(follows) {
            self.uploads.push((range.start, Vec::new()));
        }
        if let Some((_, rows)) = self.uploads.last_mut() {
            let first = rows.len();
            rows.extend_from_slice(&data.rows);
            for ((word, pointer), address) in data.pointers.iter().zip(addresses) {
                rows[first..].as_flattened_mut()[*word] = match pointer {
                    Pointer::Shared(_) => address,
                    Pointer::Own(row) => range.start + row,
                };
            }
        }
        Ok(range)
    }

    fn allocate(&mut self, rows: u32) -> Result<Range<u32>, HeapFull> {
        if let Some(range) = self.allocator.take(rows, 1) {
            return Ok(range);
        }
        // Growing after a collection that freed little keeps collections rare.
        let capacity = self.allocator.capacity();
        let freed = self.collect_garbage();
        let reused = (freed > capacity / 8).then(|| self.allocator.take(rows, 1)).flatten();
        let range = reused.or_else(|| {
            let grown = capacity + rows + (capacity / 4).max(MIN_GROWTH_ROWS);
            self.allocator.grow_to(grown.min(self.max_rows));
            self.allocator.take(rows, 1)
        });
        range.ok_or(HeapFull)
    }

    /// Frees the rows of dropped blocks and data, and gives their number.
    fn collect_garbage(&mut self) -> u32 {
        let blocks =
            std::mem::take(&mut *self.free_list.lock().unwrap_or_else(PoisonError::into_inner));
        let dropped = self.shared.extract_if(|_, (data, _)| data.strong_count() == 0);
        let mut freed = 0;
        for rows in dropped.map(|(_, (_, rows))| rows).chain(blocks) {
            freed += rows.end - rows.start;
            self.allocator.give_back(rows);
        }
        freed
    }
}
