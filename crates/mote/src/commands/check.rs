//! `mote check`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use mote_assets::Assets;
use mote_effect::{Canonical, Diagnostic, FileKind};
use mote_kernel::{Compiler, KernelPath, SearchPath};

use crate::{
    Options,
    console::{self, counted},
    input::{is_pack, read_pack, recover_move},
};

#[derive(clap::Args)]
pub struct Check {
    /// Files, or folders to look through
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let compiler = options.compiler()?;
        let mut checker = Checker {
            assets: Assets::new(compiler.clone(), options.kernels.clone()),
            compiler,
            kernel_folder: options.kernels.as_deref(),
            files: 0,
            diagnostics: Vec::new(),
            reported: HashSet::new(),
            used: HashSet::new(),
            includes: Vec::new(),
        };
        for path in &self.paths {
            recover_move(path)?;
            let before = checker.files;
            if path.is_dir() {
                checker.folder(path)
            } else {
                checker.file(path)
            }
            if checker.files == before {
                checker
                    .add([Diagnostic::warning(path, "there is no effect, scene or kernel here")]);
            }
        }
        checker.note_unused_includes();

        let outcome = console::report(&checker.diagnostics);
        let errors = checker.diagnostics.iter().filter(|it| it.is_error()).count();
        let warnings = counted(checker.diagnostics.len() - errors, "warning");
        let (files, errors) = (counted(checker.files, "file"), counted(errors, "error"));
        console::output(|out| writeln!(out, "Checked {files}: {errors}, {warnings}"))?;
        Ok(outcome?)
    }
}

struct Checker<'a> {
    compiler: Compiler,
    assets: Assets,
    kernel_folder: Option<&'a Path>,
    files: usize,
    diagnostics: Vec<Diagnostic>,
    /// The same diagnostics, with their files' real paths.
    reported: HashSet<Diagnostic>,
    /// The real paths of the files that a kernel or an effect has read.
    used: HashSet<PathBuf>,
    /// Shader files in the folders that are no kernels themselves.
    includes: Vec<PathBuf>,
}

impl Checker<'_> {
    fn folder(&mut self, folder: &Path) {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = match entries {
            Ok(entries) => entries,
            Err(error) => {
                return self
                    .add([Diagnostic::error(folder, format!("cannot read the folder: {error}"))]);
            }
        };
        // Text editors mark their lock and backup files with `#` and `~`.
        entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '#', '~']));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            // Links to folders are not followed, so a loop of them does no harm.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let unsettled = recover_move(&path).err();
                self.add(unsettled.map(|error| Diagnostic::error(&path, error)));
                self.folder(&path);
            } else if FileKind::Kernel.is_of(&path) {
                let kernel = KernelPath::Disk(path.clone());
                match kernel.kind(&self.search(&path)) {
                    None if kernel.read().is_ok() || !path.is_file() => self.includes.push(path),
                    _ => self.file(&path),
                }
            } else if FileKind::Effect.is_of(&path) || is_pack(&path) {
                self.file(&path);
            }
        }
    }

    fn file(&mut self, path: &Path) {
        self.files += 1;
        let (diagnostics, read) = if FileKind::Kernel.is_of(path) {
            let file = KernelPath::Disk(path.to_owned());
            let compiled = self.compiler.compile(&file, &self.search(path), &Default::default());
            (compiled.diagnostics, compiled.watched)
        } else if is_pack(path) {
            (Vec::from_iter(read_pack(path).err()), Vec::new())
        } else {
            match Assets::open(path) {
                Ok(document) => {
                    let loaded = self.assets.load(&document.content, document.folder());
                    (loaded.located(&document), loaded.watched)
                }
                Err(error) => (vec![error], Vec::new()),
            }
        };
        self.used.extend(read.iter().filter_map(|file| file.canonical().ok()));
        self.add(diagnostics);
    }

    fn search(&self, kernel: &Path) -> SearchPath {
        SearchPath::new(kernel.parent(), self.kernel_folder)
    }

    /// A kernel whose hook is misspelt looks like an include, and must not pass in silence.
    fn note_unused_includes(&mut self) {
        for path in std::mem::take(&mut self.includes) {
            if !path.canonical().is_ok_and(|real| self.used.contains(&real)) {
                let message = "not checked: it has no `spawn`, `update`, `shade` or compute entry point, and no kernel here includes it";
                self.add([Diagnostic::warning(path, message)]);
            }
        }
    }

    /// A kernel's fault is reported once, however many effects use it and by whatever path.
    fn add(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for new in diagnostics {
            let file = new.file.canonical().unwrap_or_else(|_| new.file.clone());
            if self.reported.insert(Diagnostic { file, ..new.clone() }) {
                self.diagnostics.push(new);
            }
        }
    }
}
