//! Buffers, uploads and compute passes. Nothing here knows of particles.

mod buffer;
mod compute;
mod heap;
mod layout;
mod range_allocator;
mod table;

pub(crate) use buffer::{GrowableBuffer, Uploader, max_binding_bytes};
pub(crate) use compute::{ComputeStage, Dispatch, Pass, PassRecorder};
pub(crate) use heap::{Heap, HeapBlock, HeapData, HeapFull};
#[cfg(test)]
pub(crate) use layout::StructLayout;
pub(crate) use layout::{HeapField, gpu_structs, heap_loader};
pub(crate) use range_allocator::RangeAllocator;
pub(crate) use table::DirtyTable;

/// Builds one pipeline, BVH or texture. Jobs are independent, so any threads may run them at once.
pub type BuildJob = Box<dyn FnOnce() + Send>;
