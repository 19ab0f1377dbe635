//! Rewrites a document's file references for another folder, so that each name still leads to the same file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mote_effect::{
    BUILT_IN_PREFIX, Canonical, Content, Described, Effect, FileKind, Texture, Value,
    nearest_kernel_folder, relative_path,
};
use mote_kernel::{KernelPath, SearchPath};

use super::Loader;

impl Loader {
    /// The content as it must read in `to`, to use the files that it uses in `from`.
    pub fn moved(&self, content: &Content, from: &Path, to: &Path) -> Content {
        if real(from) == real(to) {
            return content.clone();
        }
        let old = SearchPath::new(Some(from), self.kernel_folder.as_deref());
        let new = SearchPath {
            effect_folder: Some(to.to_owned()),
            kernel_folder: self.lasting_kernel_folder(from, to),
        };
        let content = self.with_default_textures_set(content, &old);
        let mut names = content.file_references().into_iter().map(|reference| reference.name);
        content.moved(from, to).with_files_renamed(|reference| {
            let name = names.next().filter(|_| reference.kind == FileKind::Kernel)?;
            let kernel = find(&old, &name)?;
            // The editor's own search counts too, since the kernel goes on playing after the save.
            let at_once = SearchPath::new(Some(to), self.kernel_folder.as_deref());
            let keeps_name =
                [&new, &at_once].iter().all(|search| find(search, &name).as_ref() == Some(&kernel));
            Some(match kernel {
                _ if keeps_name => name,
                KernelPath::Disk(file) => relative_path(&file, to),
                KernelPath::BuiltIn(_) => format!("{BUILT_IN_PREFIX}{name}"),
            })
        })
    }

    /// The kernel folder that an effect in `to` has from any working folder. One that `--kernels`
    /// names counts only within the project: the nearest folder that holds both it and `from`.
    fn lasting_kernel_folder(&self, from: &Path, to: &Path) -> Option<PathBuf> {
        let (from, to) = (real(from), real(to));
        let named = self.kernel_folder.as_deref().map(real).filter(|kernels| {
            let project = kernels.ancestors().find(|folder| from.starts_with(folder));
            project.is_some_and(|project| to.starts_with(project))
        });
        named.or_else(|| nearest_kernel_folder(&to))
    }

    /// A kernel's `@default` texture is a path from the effect. Only as a value can it be renamed.
    fn with_default_textures_set(&self, content: &Content, search: &SearchPath) -> Content {
        let Some(effect) = content.effect() else { return content.clone() };
        let set_defaults = |name: &str, values: &mut BTreeMap<String, Value>| {
            let kernel = find(search, name).and_then(|found| self.compiled.get(found.on_disk()?));
            for field in kernel.iter().flat_map(|kernel| kernel.fields()) {
                let file = Texture::from_value(&field.default).unwrap_or_default().file;
                if !file.is_empty() && !file.starts_with(BUILT_IN_PREFIX) {
                    values.entry(field.name.clone()).or_insert_with(|| field.default.clone());
                }
            }
        };
        let mut effect = Effect::clone(effect);
        for emitter in &mut effect.emitters {
            emitter.kernels.iter_mut().for_each(|it| set_defaults(&it.file, &mut it.values));
            emitter.material_kernels_mut().for_each(|(file, values)| set_defaults(file, values));
            emitter.full_kernel.iter_mut().for_each(|it| set_defaults(&it.file, &mut it.values));
        }
        effect.into()
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonical().unwrap_or_else(|_| path.to_owned())
}

fn find(search: &SearchPath, name: &str) -> Option<KernelPath> {
    Some(match search.find(name, &mut Vec::new())? {
        KernelPath::Disk(file) => KernelPath::Disk(real(&file)),
        built_in => built_in,
    })
}
