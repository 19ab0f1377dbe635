//! Where each path leads once a file or folder has moved, worked out before it moves.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Path, PathBuf},
};

use mote_effect::FileFinder;
use mote_kernel::Compiler;

use crate::paths::{join, name_from, real_folder, real_path, with_slashes};

/// Its methods read the disk as it is before the move, so call them before applying the plan.
pub struct Relocation {
    pub(crate) from: PathBuf,
    pub(crate) to: PathBuf,
    /// False for a relink, where the file is at `to` already.
    pub(crate) moves_file: bool,
    /// As `--kernels` gives it.
    pub(crate) kernel_folder: Option<PathBuf>,
    pub(crate) compiler: Compiler,
    pub(crate) finder: RefCell<FileFinder>,
    /// Each kernel file's texture uniforms that default to a file, with that file's name.
    pub(crate) default_textures: RefCell<HashMap<PathBuf, Vec<(String, String)>>>,
}

/// The folders in which one file's names are looked up, in order. The first is the file's own.
pub(crate) struct Lookup {
    pub before: Vec<PathBuf>,
    pub after: Vec<PathBuf>,
}

impl Relocation {
    /// Where the file or folder at `path` will be. `None` if it stays.
    pub fn new_path(&self, path: &Path) -> Option<PathBuf> {
        let path = real_path(path);
        path.starts_with(&self.from).then(|| self.after(&path))
    }

    pub(crate) fn after(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.from).map_or_else(|_| path.to_owned(), |rest| join(&self.to, rest))
    }

    /// What is now on disk for the thing that will be at `path`.
    fn source_of(&self, path: &Path) -> Option<PathBuf> {
        match path.strip_prefix(&self.to) {
            Ok(rest) if self.moves_file => Some(join(&self.from, rest)),
            _ => (!path.starts_with(&self.from)).then(|| path.to_owned()),
        }
    }

    /// For the plain relative paths of a file that is in `folder`, and moves or not.
    pub(crate) fn beside(&self, file: Option<&Path>, folder: &Path) -> Lookup {
        let folder = real_folder(folder);
        // A symbolic link's paths start beside its target, wherever the link goes.
        let own = file.map(real_path).filter(|file| file.parent() == Some(&folder));
        let after = own.and_then(|file| Some(self.after(&file).parent()?.to_owned()));
        Lookup { after: vec![after.unwrap_or_else(|| self.after(&folder))], before: vec![folder] }
    }

    /// For kernels and includes, which are also looked up in the kernel folder.
    pub(crate) fn with_kernel_folder(&self, own: &Lookup) -> Lookup {
        let nearest = |folder: &Path, is_folder: &dyn Fn(&Path) -> bool| {
            folder.ancestors().map(|it| it.join("shaders").join("kernels")).find(|it| is_folder(it))
        };
        let will_be_folder = |folder: &Path| {
            (self.to.starts_with(folder) && self.to != folder)
                || self.source_of(folder).is_some_and(|it| it.is_dir())
        };
        let (before, after) = match self.kernel_folder.as_deref().map(real_folder) {
            Some(given) => (Some(given.clone()), Some(given)),
            None => {
                (nearest(&own.before[0], &Path::is_dir), nearest(&own.after[0], &will_be_folder))
            }
        };
        Lookup {
            before: own.before.iter().cloned().chain(before).collect(),
            after: own.after.iter().cloned().chain(after).collect(),
        }
    }

    /// The file that `name` will lead to.
    pub(crate) fn find_after(&self, name: &str, lookup: &Lookup) -> Option<PathBuf> {
        let mut places = lookup.after.iter().map(|folder| join(folder, name));
        places.find(|place| self.source_of(place).is_some_and(|it| it.is_file()))
    }

    /// What a plain relative path has to become. One to a missing file goes on leading to the same place.
    pub(crate) fn rename_path(&self, name: &str, lookup: &Lookup) -> Option<String> {
        let found = self.finder.borrow_mut().find(&lookup.before[0], name);
        self.rename(name, &found.unwrap_or_else(|| lookup.before[0].join(name)), lookup)
    }

    /// What `name`, which now leads to `target`, has to become. `None` if it can stay.
    pub(crate) fn rename(&self, name: &str, target: &Path, lookup: &Lookup) -> Option<String> {
        let target = real_path(target);
        let (moved, found) = (self.after(&target), self.find_after(name, lookup));
        let is_shadowed = found.as_ref().is_some_and(|it| it.starts_with(&self.to));
        let is_untouched = moved == target && lookup.before == lookup.after && !is_shadowed;
        if is_untouched || found.as_ref() == Some(&moved) {
            return None;
        }
        let new = if Path::new(name).is_absolute() {
            with_slashes(&moved)
        } else {
            let inside = lookup.after.iter().filter(|folder| moved.starts_with(folder));
            let names = inside.map(|folder| name_from(folder, &moved));
            let working = names.filter(|it| self.find_after(it, lookup).as_ref() == Some(&moved));
            working.min_by_key(String::len).unwrap_or_else(|| name_from(&lookup.after[0], &moved))
        };
        (new != name).then_some(new)
    }

    /// What a kernel's or an include's name has to become, when it leads to nothing now.
    pub(crate) fn rename_missing(&self, name: &str, lookup: &Lookup) -> Option<String> {
        let mut places = lookup.before.iter().map(|folder| join(folder, name));
        let missing = places.find(|place| !self.moves_file && place.starts_with(&self.from))?;
        self.rename(name, &missing, lookup)
    }
}
