//! The files that a document names and that are not there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mote_effect::{BUILT_IN_PREFIX, Content, FileFinder, FileKind, FileReference};
use mote_kernel::SearchPath;
use mote_project::real_path;
use mote_runtime::authoring::Bundle;

#[derive(Clone, Debug, PartialEq)]
pub struct MissingFile {
    pub kind: FileKind,
    /// As its user writes it.
    pub name: String,
    /// Where it was expected.
    pub path: PathBuf,
    /// The placed effect that names it, unless the document itself does.
    pub user: Option<String>,
}

/// Each missing file once: the document's own, then those of the effects that it places.
pub fn missing_files(
    content: &Content,
    folder: &Path,
    bundle: &Bundle,
    kernel_folder: Option<&Path>,
) -> Vec<MissingFile> {
    let (mut missing, mut finder) = (Vec::<MissingFile>::new(), FileFinder::default());
    let placed = bundle.effects.iter().filter(|_| content.scene().is_some());
    let placed = placed.filter_map(|(name, prepared)| {
        let file = finder.find(folder, name)?;
        let content = Content::Effect(prepared.effect.clone());
        Some((Some(name), content.base_folder(&file), content))
    });
    let users: Vec<_> =
        [(None, folder.to_owned(), content.clone())].into_iter().chain(placed).collect();
    for (user, folder, content) in users {
        let (search, mut seen) = (SearchPath::new(Some(&folder), kernel_folder), HashSet::new());
        for FileReference { kind, name, .. } in content.file_references() {
            if name.is_empty() || name.starts_with(BUILT_IN_PREFIX) || !seen.insert(name.clone()) {
                continue;
            }
            let expected = if kind == FileKind::Kernel {
                let own = mote_effect::nearest_kernel_folder(&folder);
                let home = kernel_folder.or(own.as_deref()).unwrap_or(&folder);
                search.find(&name, &mut Vec::new()).is_none().then(|| home.join(&name))
            } else {
                finder.find(&folder, &name).is_none().then(|| folder.join(&name))
            };
            let Some(path) = expected.map(|it| real_path(&it)) else { continue };
            if missing.iter().all(|other| other.path != path) {
                missing.push(MissingFile { kind, name, path, user: user.cloned() });
            }
        }
    }
    missing
}
