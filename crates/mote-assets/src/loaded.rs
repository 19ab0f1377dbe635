//! The result of loading a document's assets.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use mote_effect::{Diagnostic, Document, Fault, FieldPath, Severity};
use mote_kernel::Kernel;
use mote_runtime::authoring::Bundle;

/// The compile state of a kernel that an effect names.
#[derive(Clone, Debug, Default)]
pub struct KernelState {
    /// The last version that compiled.
    pub kernel: Option<Arc<Kernel>>,
    /// Whether the file has since broken or gone.
    pub stale: bool,
    /// `None` for a kernel that is built in or missing.
    pub path: Option<PathBuf>,
}

/// All that a document needs to play, and what is wrong with it.
#[derive(Clone, Debug, Default)]
pub struct LoadedAssets {
    pub bundle: Bundle,
    /// Problems in the document's own fields, such as one that names a missing file.
    pub faults: Vec<(Severity, Fault)>,
    /// Problems in the files that the document names.
    pub diagnostics: Vec<Diagnostic>,
    /// The state of each kernel, by the name that effects give it.
    pub kernels: BTreeMap<String, KernelState>,
    /// The files that were read or looked for. When one changes, call [`Assets::forget`](crate::Assets::forget) and load again.
    pub watched: Vec<PathBuf>,
}

impl LoadedAssets {
    /// Every problem, with the faults at their places in the document that was loaded.
    pub fn located(&self, document: &Document) -> Vec<Diagnostic> {
        let faults: Vec<_> = self.faults.iter().map(|(_, fault)| fault).collect();
        let located = document.locate_all(&faults).into_iter().zip(&self.faults);
        let located = located.map(|(it, (severity, _))| Diagnostic { severity: *severity, ..it });
        located.chain(self.diagnostics.iter().cloned()).collect()
    }

    pub(crate) fn error(&mut self, field: FieldPath, problem: impl Into<String>) {
        self.faults.push((Severity::Error, Fault::new(field, problem)));
    }

    pub(crate) fn warn(&mut self, field: FieldPath, problem: impl Into<String>) {
        self.faults.push((Severity::Warning, Fault::new(field, problem)));
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
