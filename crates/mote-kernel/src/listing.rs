//! Lists the kernels on a search path, with their kinds and descriptions, without compiling them.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{
    KernelKind, KernelPath, Language, SearchPath,
    lookup::built_in_files,
    source::{Sources, Token},
};

/// Levels of folders that a listing looks into.
const MAX_FOLDER_DEPTH: usize = 8;

/// A kernel that an effect can name.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedKernel {
    /// As an effect file writes it.
    pub name: String,
    pub file: KernelPath,
    pub kind: KernelKind,
    pub description: String,
}

impl KernelPath {
    /// What sort of kernel the file is, without compiling it. `None` for a file that is only included.
    pub fn kind(&self, search: &SearchPath) -> Option<KernelKind> {
        self.kind_and_description(search).map(|(kind, _)| kind)
    }

    fn kind_and_description(&self, search: &SearchPath) -> Option<(KernelKind, String)> {
        let language = Language::of(&self.path())?;
        let mut sources = Sources::new(self.clone(), self.read().ok()?, language, search.clone());
        // An include may have a helper of its own that is named `shade`.
        let kind_of = |tokens: &[Token]| {
            KernelKind::of(tokens, language)
                .filter(|kind| *kind != KernelKind::Material || shades_a_surface(tokens))
        };
        let kind = kind_of(sources.raw_tokens())
            .or_else(|| kind_of(&sources.preprocess(&[]).ok()?.tokens))?;
        Some((kind, sources.description()))
    }
}

impl SearchPath {
    /// Every kernel that [`find`](Self::find) gives, by name.
    pub fn list(&self) -> Vec<ListedKernel> {
        let mut files = built_in_files();
        for (folder, depth) in [(&self.kernel_folder, MAX_FOLDER_DEPTH), (&self.effect_folder, 0)] {
            folder.iter().for_each(|folder| list_folder(folder, "", depth, &mut files));
        }
        let listed = files.into_iter().filter_map(|(name, file)| {
            let (kind, description) = file.kind_and_description(self)?;
            Some(ListedKernel { name, file, kind, description })
        });
        listed.collect()
    }
}

/// Whether a function named `shade` takes Mote's own `Surface`.
fn shades_a_surface(tokens: &[Token]) -> bool {
    let takes_surface = |at: usize| {
        tokens[at..].iter().take_while(|token| !token.is(")")).any(|token| token.is("Surface"))
    };
    (0..tokens.len()).any(|at| tokens[at].is("shade") && takes_surface(at))
        && !tokens.windows(2).any(|pair| pair[0].is("struct") && pair[1].is("Surface"))
}

fn list_folder(
    folder: &Path,
    prefix: &str,
    depth: usize,
    files: &mut BTreeMap<String, KernelPath>,
) {
    for entry in fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten() {
        // Text editors mark their swap, lock and backup files with these, or with another extension.
        let name =
            entry.file_name().into_string().ok().filter(|name| !name.starts_with(['.', '#', '~']));
        let Some(name) = name else { continue };
        let path = folder.join(&name);
        if path.is_file() {
            files.insert(format!("{prefix}{name}"), KernelPath::Disk(path));
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            list_folder(&path, &format!("{prefix}{name}/"), depth - 1, files);
        }
    }
}
