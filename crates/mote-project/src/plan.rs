//! Works out all that a move or a relink has to change, and changes nothing.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mote_effect::{Canonical, Diagnostic, Document, FileKind, limits, read_text};
use mote_kernel::Compiler;

use crate::{
    MoveError, Relocation,
    journal::{Rewrite, Transaction},
    paths::{real_destination, real_folder, real_path},
    scan::{MAX_ENTRIES, scan},
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The folder whose files are searched for references, and what is needed to follow them.
#[derive(Clone)]
pub struct Project {
    pub root: PathBuf,
    /// As `--kernels` gives it.
    pub kernel_folder: Option<PathBuf>,
    pub compiler: Compiler,
}

pub struct MovePlan {
    pub relocation: Relocation,
    /// Files that may name what moves, but cannot be updated.
    pub warnings: Vec<Diagnostic>,
    root: PathBuf,
    rewrites: Vec<Rewrite>,
}

impl Project {
    /// Plans to move or rename a file or folder. `to` is its whole new path.
    pub fn plan_move(&self, from: &Path, to: &Path) -> Result<MovePlan, MoveError> {
        let (root, from, to) = (real_folder(&self.root), real_path(from), real_destination(to));
        if let Some(path) =
            [&from, &to].into_iter().find(|it| !it.starts_with(&root) || **it == root)
        {
            return Err(MoveError::Outside { path: path.clone(), root });
        }
        let lower = |path: &Path| path.as_os_str().to_ascii_lowercase();
        let changes_case = || {
            from != to
                && lower(&from) == lower(&to)
                && same_file::is_same_file(&from, &to).unwrap_or(false)
        };
        let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
        let is_relative_link = fs::read_link(&from).is_ok_and(|target| target.is_relative());
        if from.symlink_metadata().is_err() {
            Err(MoveError::Missing(from))
        } else if to.symlink_metadata().is_ok() && !changes_case() {
            Err(MoveError::Exists(to))
        } else if to.starts_with(&from) {
            Err(MoveError::IntoItself)
        } else if FileKind::of(&from).is_some()
            && from.is_file()
            && extension(&from) != extension(&to)
        {
            Err(MoveError::Extension(from))
        } else if is_relative_link && from.parent() != to.parent() {
            Err(MoveError::Link(from))
        } else {
            let mut new_parts = to.ancestors().take_while(|it| it.symlink_metadata().is_err());
            new_parts.try_for_each(check_name)?;
            self.plan(from, to, true)
        }
    }

    /// Plans to have everything that names the missing file or folder name `found` instead.
    pub fn plan_relink(&self, missing: &Path, found: &Path) -> Result<MovePlan, MoveError> {
        let (missing, found) = (real_path(missing), real_path(found));
        if missing.exists() {
            Err(MoveError::Exists(missing))
        } else if !found.exists() {
            Err(MoveError::Missing(found))
        } else if FileKind::of(&missing) != FileKind::of(&found) {
            Err(MoveError::OtherKind(found))
        } else {
            self.plan(missing, found, false)
        }
    }

    /// The other files that a rename of this file or folder would change.
    pub fn users_of(&self, path: &Path) -> Result<Vec<PathBuf>, MoveError> {
        let from = real_path(path);
        let mut name = std::ffi::OsString::from(".renamed ");
        name.push(from.file_name().unwrap_or_default());
        let plan = self.plan(from.clone(), from.with_file_name(name), true)?;
        Ok(plan.changed_files().filter(|it| !it.starts_with(&from)).map(PathBuf::from).collect())
    }

    fn plan(&self, from: PathBuf, to: PathBuf, moves_file: bool) -> Result<MovePlan, MoveError> {
        let relocation = Relocation {
            from,
            to,
            moves_file,
            kernel_folder: self.kernel_folder.clone(),
            compiler: self.compiler.clone(),
            finder: Default::default(),
            default_textures: Default::default(),
        };
        let root = real_folder(&self.root);
        let mut listing = scan(&root);
        if listing.is_cut_short {
            return Err(MoveError::TooLarge(MAX_ENTRIES));
        }
        listing.files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let mut plan = MovePlan { relocation, warnings: Vec::new(), root, rewrites: Vec::new() };
        listing.files.into_iter().for_each(|file| plan.visit(file));
        Ok(plan)
    }
}

impl MovePlan {
    /// The files whose content changes, at their paths before the move.
    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.rewrites.iter().map(|it| it.path.as_path())
    }

    /// The real paths that it moves from and to.
    pub fn paths(&self) -> [&Path; 2] {
        [&self.relocation.from, &self.relocation.to]
    }

    /// Makes all the changes, or none.
    pub fn apply(&self) -> Result<(), MoveError> {
        let is_read_only =
            |file: &&Path| file.metadata().is_ok_and(|it| it.permissions().readonly());
        let read_only: Vec<_> =
            self.changed_files().filter(is_read_only).map(PathBuf::from).collect();
        if !read_only.is_empty() {
            return Err(MoveError::ReadOnly(read_only));
        }
        let rename = self.relocation.moves_file.then(|| self.paths().map(PathBuf::from));
        Transaction::new(&self.root, rename, &self.rewrites).run()
    }

    fn visit(&mut self, path: PathBuf) {
        let from = &self.relocation.from;
        if let Some(target) = path.is_symlink().then(|| path.canonical().ok()).flatten() {
            if target.starts_with(from) && !path.starts_with(from) {
                let problem = "this symbolic link leads to what moves, and is not updated";
                self.warnings.push(Diagnostic::warning(&path, problem));
            }
            // Its target is visited under its own name.
            if target.starts_with(&self.root) {
                return;
            }
        }
        let change = if FileKind::Effect.is_of(&path) {
            self.new_document(&path)
        } else {
            self.relocation.new_bytes(&path).map_err(|error| Diagnostic::error(&path, error))
        };
        match change {
            Ok(Some([old, new])) => self.rewrites.push(Rewrite { path, old, new }),
            Ok(None) => {}
            Err(cause) => {
                let problem = format!("its references are not updated: {}", cause.message);
                self.warnings.push(Diagnostic::warning(&path, problem));
            }
        }
    }

    fn new_document(&self, path: &Path) -> Result<Option<[Vec<u8>; 2]>, Diagnostic> {
        let Relocation { from, to, .. } = &self.relocation;
        let text = read_text(path, limits::FILE_BYTES)?.to_lowercase();
        let names = |path: &Path| {
            path.file_name().is_some_and(|it| text.contains(&it.to_string_lossy().to_lowercase()))
        };
        // Reading a document costs far more than searching its text. A kernel is found by lookup
        // and has default textures, so its user may be affected without naming what moves.
        let is_named = path.starts_with(from) || names(from);
        let mut hidden_names = FileKind::Kernel.extensions().iter().chain(&["\\u{"]);
        if !is_named && !names(to) && !hidden_names.any(|it| text.contains(it)) {
            return Ok(None);
        }
        let document = match Document::load(path) {
            Ok(document) => document,
            Err(error) => return if is_named { Err(error) } else { Ok(None) },
        };
        let content = self.relocation.new_content(&document.content, Some(path), document.folder());
        let Some(content) = content else { return Ok(None) };
        let old = fs::read(path).map_err(|error| Diagnostic::error(path, error))?;
        let mark = if old.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let new = mark.to_owned() + &document.edited(&content, &document.comments());
        Ok(Some([old, new.into_bytes()]))
    }
}

/// A project is shared between systems, so a name has to work on all of them.
fn check_name(path: &Path) -> Result<(), MoveError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let problem = if name.starts_with(['.', '#', '~']) {
        "one that starts with . # or ~ is hidden"
    } else if name.contains(|it: char| it.is_control() || r#"<>:"\|?*"#.contains(it)) {
        r#"Windows allows none of < > : " \ | ? *"#
    } else if name.ends_with(['.', ' ']) {
        "Windows allows no dot or space at the end"
    } else {
        return Ok(());
    };
    Err(MoveError::Name(name.into_owned(), problem))
}
