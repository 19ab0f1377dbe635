//! The effect, scene or pack that a command works on.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use mote_assets::Assets;
use mote_effect::{Diagnostic, refuse_lfs_pointer};
use mote_export::SourceFiles;
use mote_runtime::{Pack, authoring::Bundle};

use crate::{
    Options,
    arguments::{self, ParameterSetting},
    console,
};

pub const PACK_EXTENSION: &str = "motepack";

#[derive(clap::Args)]
pub struct Input {
    /// An effect, a scene or a pack. builtin:NAME.ron is one of Mote's own.
    pub file: PathBuf,
    /// Set a parameter, as in Intensity=2 or Tint=1,0.5,0.2. In a scene, INSTANCE.NAME sets it for one instance.
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::setting)]
    set: Vec<ParameterSetting>,
}

impl Input {
    pub fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), set: Vec::new() }
    }

    /// Prints every problem, and fails if any is an error: a command plays no placeholders.
    pub fn load(&self, options: &Options) -> anyhow::Result<Bundle> {
        Ok(self.read(options)?.0)
    }

    /// Like [`Input::load`], for a command that writes files, which must not replace these.
    pub fn load_with_sources(&self, options: &Options) -> anyhow::Result<(Bundle, SourceFiles)> {
        self.read(options).map(|(bundle, files)| (bundle, SourceFiles::new(files)))
    }

    fn read(&self, options: &Options) -> anyhow::Result<(Bundle, Vec<PathBuf>)> {
        let mut files = Vec::new();
        let mut assets = Assets::new(options.compiler()?, options.kernels.clone());
        Ok((self.load_into(&mut assets, &mut files)?, files))
    }

    /// Like [`Input::load`], through a cache. It keeps `files` as the list of those that the cache depends on, even if it fails.
    pub fn load_into(
        &self,
        assets: &mut Assets,
        files: &mut Vec<PathBuf>,
    ) -> anyhow::Result<Bundle> {
        files.extend(files.is_empty().then(|| self.file.clone()));
        recover_move(&self.file)?;
        let mut bundle = if is_pack(&self.file) {
            read_pack(&self.file)?.bundle().clone()
        } else {
            let document = Assets::open(&self.file)?;
            let loaded = assets.load(&document.content, document.folder());
            *files = [std::slice::from_ref(&self.file), &loaded.watched].concat();
            console::report(&loaded.located(&document))?;
            loaded.bundle
        };
        for setting in &self.set {
            apply(setting, &mut bundle).map_err(|problem| {
                Diagnostic::error(&self.file, format!("--set {}: {problem}", setting.name))
            })?;
        }
        Ok(bundle)
    }
}

/// Settles any move that was interrupted in the project that holds `path`, so that no command reads half of one.
pub fn recover_move(path: &Path) -> Result<(), mote_project::MoveError> {
    mote_project::recover(path).map(|recovered| recovered.into_iter().for_each(console::say))
}

pub fn is_pack(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(PACK_EXTENSION))
}

pub fn read_pack(file: &Path) -> Result<Pack, Diagnostic> {
    let unreadable = |error| Diagnostic::error(file, format!("cannot read the file: {error}"));
    let bytes = std::fs::read(file).map_err(unreadable)?;
    refuse_lfs_pointer(&bytes).map_err(unreadable)?;
    Pack::from_bytes(&bytes).map_err(|error| Diagnostic::error(file, error))
}

/// Overrides the parameter in each instance that has it.
fn apply(
    ParameterSetting { name, value }: &ParameterSetting,
    bundle: &mut Bundle,
) -> Result<(), String> {
    let (mut applied, mut first_problem) = (false, None);
    for instance in &mut Arc::make_mut(&mut bundle.scene).instances {
        let Some(prepared) = bundle.effects.get(&*instance.effect) else { continue };
        let own_name = name.strip_prefix(&instance.name).and_then(|rest| rest.strip_prefix('.'));
        match prepared.effect.parameter_named(own_name.unwrap_or(name)) {
            Ok(parameter) => {
                parameter.check(value)?;
                instance.set_override(&parameter.name, value.clone());
                applied = true;
            }
            Err(problem) => drop(first_problem.get_or_insert(problem)),
        }
    }
    if applied { Ok(()) } else { Err(first_problem.unwrap_or("the scene is empty".into())) }
}
