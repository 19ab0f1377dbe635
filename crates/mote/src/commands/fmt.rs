//! `mote fmt`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mote_effect::{Backup, Diagnostic, Document, backup_path, limits, save_atomically};

use crate::console;

#[derive(clap::Args)]
pub struct Fmt {
    /// Effects or scenes. One that loses its comments is first kept as FILE.bak.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if any file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> anyhow::Result<()> {
        let errors: Vec<_> = self.files.iter().filter_map(|file| self.format(file).err()).collect();
        Ok(console::report(&errors)?)
    }

    fn format(&self, file: &Path) -> Result<(), Diagnostic> {
        let document = Document::load(file)?;
        let text = document.content.to_ron();
        if fs::read(file).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        if self.check {
            return Err(Diagnostic::error(file, "the file is not formatted"));
        }
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(Diagnostic::error(file, "formatted, it would be larger than Mote reads"));
        }
        let mut backup = Backup::Skip;
        if let Some(place) = document.first_comment() {
            let kept = backup_path(file);
            let message = format!("formatting drops comments; {} keeps them", kept.display());
            console::say(Diagnostic::warning(file, message).at(place));
            backup = Backup::Keep;
        }
        save_atomically(file, text.as_bytes(), backup)
            .map_err(|error| Diagnostic::error(file, format!("cannot write the file: {error}")))
    }
}
