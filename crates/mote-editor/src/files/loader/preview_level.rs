//! The model that the Stage panel puts around a lone effect. It is no part of the document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mote_assets::Assets;
use mote_effect::Diagnostic;
use mote_runtime::authoring::Model;

#[derive(Default)]
pub struct PreviewLevel(Option<(PathBuf, Result<Arc<Model>, Diagnostic>)>);

impl PreviewLevel {
    /// Reads `file`, unless it is the one that was last read and is not among `changed`.
    pub fn load(
        &mut self,
        file: Option<&Path>,
        changed: &[PathBuf],
    ) -> Result<Option<Arc<Model>>, Diagnostic> {
        self.0 = file.map(|file| {
            let cached = self.0.take().filter(|(path, _)| path == file && !changed.contains(path));
            let read = || Assets::model(Path::new(""), &file.to_string_lossy()).map(Arc::new);
            cached.unwrap_or_else(|| (file.to_owned(), read()))
        });
        self.0.as_ref().map(|(_, model)| model.clone()).transpose()
    }
}
