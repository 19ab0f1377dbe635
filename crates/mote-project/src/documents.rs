//! The file names in an effect or a scene after a move. The schema says which fields hold them.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use mote_effect::{
    BUILT_IN_PREFIX, Content, Described, FieldPath, FileKind, FileReference, Texture, TextureFile,
    Value,
};
use mote_kernel::{KernelPath, SearchPath};

use crate::{Relocation, mentions::includes, relocation::Lookup};

impl Relocation {
    /// The content as it has to read after the move, or `None` if it can stay. Its paths start from
    /// `folder`, and it is kept in `file` if it has been saved.
    pub fn new_content(
        &self,
        content: &Content,
        file: Option<&Path>,
        folder: &Path,
    ) -> Option<Content> {
        let beside = self.beside(file, folder);
        let lookup = self.with_kernel_folder(&beside);
        let search = SearchPath::new(Some(folder), self.kernel_folder.as_deref());
        let (mut value, mut is_changed) = (content.to_value(), false);
        // A scene names a few effects thousands of times.
        let mut renamed = HashMap::new();
        for FileReference { field, kind, name } in content.file_references() {
            if name.is_empty() || name.starts_with(BUILT_IN_PREFIX) {
                continue;
            }
            let kernel = (kind == FileKind::Kernel).then(|| search.find(&name, &mut Vec::new()));
            if let Some(Some(KernelPath::Disk(kernel))) = &kernel {
                is_changed |= self.set_moved_defaults(&mut value, &field, kernel, &search, &beside);
            }
            let new = renamed.entry((kind, name)).or_insert_with_key(|(_, name)| match &kernel {
                None => self.rename_path(name, &beside),
                Some(None) => self.rename_missing(name, &lookup),
                Some(Some(KernelPath::Disk(file))) => self.rename(name, file, &lookup),
                // A file of its name would take the built-in kernel's place.
                Some(Some(KernelPath::BuiltIn(_))) => {
                    self.find_after(name, &lookup).map(|_| format!("{BUILT_IN_PREFIX}{name}"))
                }
            });
            if let (Some(new), Some(slot)) = (new, value.get_mut(&field)) {
                (*slot, is_changed) = (Value::Text(new.clone()), true);
            }
        }
        is_changed.then(|| Content::from_value(&value))?
    }

    /// A kernel's `@default` texture is a path from each effect that uses it, so only a value in
    /// the effect can follow it. Returns whether any was set.
    fn set_moved_defaults(
        &self,
        document: &mut Value,
        file_field: &FieldPath,
        kernel: &Path,
        search: &SearchPath,
        beside: &Lookup,
    ) -> bool {
        let values = FieldPath(file_field[..file_field.len() - 1].to_vec()).then("values");
        let Some(Value::Map(values)) = document.get_mut(&values) else { return false };
        let (count, mut cache) = (values.len(), self.default_textures.borrow_mut());
        let defaults = cache.entry(kernel.to_owned());
        for (uniform, name) in defaults.or_insert_with(|| self.read_defaults(kernel, search)).iter()
        {
            if let Some(new) = self.rename_path(name, beside) {
                values
                    .entry(uniform.clone())
                    .or_insert(Texture { file: TextureFile(new) }.to_value());
            }
        }
        values.len() > count
    }

    fn read_defaults(&self, kernel: &Path, search: &SearchPath) -> Vec<(String, String)> {
        if !may_default_to_file(kernel, search, &mut HashSet::new()) {
            return Vec::new();
        }
        let file = KernelPath::Disk(kernel.to_owned());
        let compiled = self.compiler.compile(&file, search, &Default::default());
        let fields = compiled.kernel.iter().flat_map(|kernel| kernel.fields());
        let defaults = fields.filter_map(|field| {
            Some((field.name.clone(), Texture::from_value(&field.default)?.file.0))
        });
        defaults
            .filter(|(_, name)| !name.is_empty() && !name.starts_with(BUILT_IN_PREFIX))
            .collect()
    }
}

/// A quick look at a kernel and its includes, which spares compiling nearly all kernels.
fn may_default_to_file(file: &Path, search: &SearchPath, seen: &mut HashSet<PathBuf>) -> bool {
    let source = KernelPath::Disk(file.to_owned());
    let text = source.read().unwrap_or_default();
    let mut defaults = text.split("@default(").skip(1).filter_map(|it| it.split(')').next());
    let is_file = |name: &Path| FileKind::Texture.is_of(name) || FileKind::VectorField.is_of(name);
    seen.insert(crate::real_path(file))
        && (defaults.any(|it| is_file(it.trim_matches(['"', ' ']).as_ref()))
            || includes(text.as_bytes()).into_iter().any(|span| {
                let found = search.find_include_of(&text[span], &source);
                found.is_some_and(|it| {
                    it.on_disk().is_some_and(|it| may_default_to_file(it, search, seen))
                })
            }))
}
