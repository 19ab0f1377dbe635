//! A full kernel's settings, completed with what Mote guesses from its code.

use std::sync::Arc;

use mote_effect::{FieldPath, FullKernel, Step};
use mote_kernel::Kernel;

/// The settings that are shown: the document's own, with a guess for all that it leaves out.
pub struct GuessedSettings {
    pub kernel: Arc<Kernel>,
    pub settings: FullKernel,
    pub path: FieldPath,
}

impl GuessedSettings {
    /// The names in the kernel that the text at `path` may hold.
    pub fn choices(&self, path: &[Step]) -> Option<Vec<String>> {
        self.kernel.choices(&self.settings, path.strip_prefix(&self.path[..])?)
    }
}
