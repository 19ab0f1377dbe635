//! Finds the files that a document names, as they come from another system or from version control.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    io,
    path::{Component, Path, PathBuf},
};

use crate::{Canonical, Content, FileKind};

/// Matches names in any letter case. It lists each folder once, so keep one for a batch of names.
#[derive(Debug, Default)]
pub struct FileFinder {
    /// Each folder's entries, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, Vec<OsString>>>,
}

impl FileFinder {
    /// The file that `name` leads to from `folder`: as it is spelt, or else the only one that differs in letter case.
    pub fn find(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let exact = folder.join(name);
        if exact.is_file() {
            return Some(exact);
        }
        <[_; 1]>::try_from(self.in_any_case(folder, name)).ok().map(|[only]| only)
    }

    /// Every file that `name` leads to from `folder`, when letter case is ignored.
    pub fn in_any_case(&mut self, folder: &Path, name: &str) -> Vec<PathBuf> {
        let mut paths = vec![folder.to_owned()];
        for component in Path::new(name).components() {
            let Component::Normal(wanted) = component else {
                paths.iter_mut().for_each(|path| path.push(component));
                continue;
            };
            let wanted = wanted.to_string_lossy().to_lowercase();
            let mut matches = Vec::new();
            for path in paths {
                let listing = self.listings.entry(path.clone()).or_insert_with(|| list(&path));
                matches.extend(listing.get(&wanted).into_iter().flatten().map(|it| path.join(it)));
            }
            if matches.len() > 1 {
                // Links to one place count once.
                let mut seen = HashSet::new();
                matches.sort();
                matches.retain(|path| path.canonical().is_ok_and(|real| seen.insert(real)));
            }
            paths = matches;
        }
        paths.retain(|path| path.is_file());
        paths
    }
}

fn list(folder: &Path) -> HashMap<String, Vec<OsString>> {
    let mut listing = HashMap::<_, Vec<_>>::new();
    for entry in Path::new(".").join(folder).read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        listing.entry(name.to_string_lossy().to_lowercase()).or_default().push(name);
    }
    listing
}

pub(crate) fn own_folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder of the real file, if `file` is a symbolic link.
pub fn link_target_folder(file: &Path) -> Option<PathBuf> {
    let real = file.is_symlink().then(|| file.canonical().ok())??;
    real.parent().map(Path::to_owned)
}

impl Content {
    /// The folder that its paths start from, when it was read from `file`.
    ///
    /// Through a symbolic link that is the real file's folder. But git-annex and build systems link
    /// every file into a store, so the link's own folder serves if more of the named files are there.
    pub fn base_folder(&self, file: &Path) -> PathBuf {
        let own = own_folder(file);
        let Some(real) = link_target_folder(file) else { return own.to_owned() };
        let (references, mut finder) = (self.file_references(), FileFinder::default());
        let mut found_from = |folder: &Path| {
            let kernels = nearest_kernel_folder(folder);
            let found = references.iter().filter(|reference| {
                let kernels = kernels.as_deref().filter(|_| reference.kind == FileKind::Kernel);
                let mut folders = [folder].into_iter().chain(kernels);
                folders.any(|folder| finder.find(folder, &reference.name).is_some())
            });
            found.count()
        };
        if found_from(own) > found_from(&real) { own.to_owned() } else { real }
    }
}

/// The nearest `shaders/kernels` in or above `folder`.
pub fn nearest_kernel_folder(folder: &Path) -> Option<PathBuf> {
    let start = Path::new(".").join(folder).canonical().ok()?;
    start.ancestors().map(|it| it.join("shaders").join("kernels")).find(|it| it.is_dir())
}

/// Fails if a file that starts with these bytes is the stub that Git leaves when Git LFS has not fetched it.
pub fn refuse_lfs_pointer(start: &[u8]) -> io::Result<()> {
    if start.starts_with(b"version https://git-lfs.github.com/spec/") {
        let problem = "it is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`";
        return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    }
    Ok(())
}
