//! The engine's buffers, and who owns which part of them.

mod extents;
mod heap;
mod pool;
mod upload;

pub(crate) use heap::{Blob, Heap, HeapFull};
pub use pool::Budget;
pub(crate) use pool::{Claim, Holding, Pool};
pub(crate) use upload::{Table, Uploader};
