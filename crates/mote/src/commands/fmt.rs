//! `mote fmt`.

use std::path::{Path, PathBuf};

use mote_effect::{Diagnostic, Document, limits, save_atomically};

use crate::{console, input::recover_move};

#[derive(clap::Args)]
pub struct Fmt {
    /// Effects or scenes. Their comments and line endings are kept.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if any file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> anyhow::Result<()> {
        self.files.iter().try_for_each(|file| recover_move(file))?;
        let errors: Vec<_> = self.files.iter().filter_map(|file| self.format(file).err()).collect();
        Ok(console::report(&errors)?)
    }

    fn format(&self, file: &Path) -> Result<(), Diagnostic> {
        let document = Document::load(file)?;
        let text = document.formatted();
        if text == document.text {
            return Ok(());
        }
        if self.check {
            return Err(Diagnostic::error(file, "the file is not formatted"));
        }
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(Diagnostic::error(file, "formatted, it would be larger than Mote reads"));
        }
        save_atomically(file, text.as_bytes())
            .map_err(|error| Diagnostic::error(file, format!("cannot write the file: {error}")))
    }
}
