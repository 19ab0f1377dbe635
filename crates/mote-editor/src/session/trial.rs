//! Tells when the GPU has survived the kernels that were last changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Clones share one outcome.
#[derive(Clone, Default)]
pub struct KernelTrial(Arc<AtomicBool>);

impl KernelTrial {
    pub fn pass(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn has_passed(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
