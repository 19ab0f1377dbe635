//! `mote pack`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use mote_effect::{BUILT_IN_PREFIX, Diagnostic, FileKind, write_atomically};

use crate::{
    Options,
    console::{self, WrongUsage},
    input::{Input, PACK_EXTENSION},
};

#[derive(clap::Args)]
pub struct Pack {
    #[command(flatten)]
    input: Input,
    /// The pack to write [default: FILE, ending in .motepack]
    #[arg(long, short, value_name = "PACK")]
    out: Option<PathBuf>,
}

impl Pack {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        let file = &self.input.file;
        let built_in = file.to_str().and_then(|name| name.strip_prefix(BUILT_IN_PREFIX));
        let source = built_in.map_or(file.as_path(), Path::new);
        let out = self.out.unwrap_or_else(|| source.with_extension(PACK_EXTENSION));
        if FileKind::Effect.is_of(&out) {
            let message = format!("{} names an effect; end it in .{PACK_EXTENSION}", out.display());
            return Err(WrongUsage(message).into());
        }
        let (bundle, sources) = self.input.load_with_sources(options)?;
        sources.check_output(&out)?;
        let pack = mote_runtime::Pack::from(bundle);
        let bytes = pack.to_bytes().map_err(|error| Diagnostic::error(file, error))?;
        write_atomically(&out, |file| file.write_all(&bytes))
            .map_err(|error| Diagnostic::error(&out, format!("cannot write the pack: {error}")))?;
        Ok(console::list(&[out])?)
    }
}
