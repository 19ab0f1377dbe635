//! `mote pack`.

use std::{
    io::Write,
    path::{Path, PathBuf, absolute},
    sync::mpsc,
    time::{Duration, SystemTime},
};

use mote_assets::Assets;
use mote_editor::Watcher;
use mote_effect::{BUILT_IN_PREFIX, Diagnostic, FileKind, write_atomically};
use mote_export::SourceFiles;

use crate::{
    Options,
    console::{self, WrongUsage},
    input::{Input, PACK_EXTENSION},
};

/// A program may save a file in several writes, so the files are read once they have been left alone for this long.
const QUIET: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Pack {
    #[command(flatten)]
    input: Input,
    /// The pack to write [default: FILE, ending in .motepack]
    #[arg(long, short, value_name = "PACK")]
    out: Option<PathBuf>,
    /// Keep running, and write the pack again whenever FILE or a file that it uses changes
    #[arg(long)]
    watch: bool,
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
        } else if self.watch && built_in.is_some() {
            let message =
                "a built-in effect never changes; save a copy from the editor, and watch that";
            return Err(WrongUsage(message.into()).into());
        }
        let assets = Assets::new(options.compiler()?, options.kernels.clone());
        let mut packer =
            Packer { input: &self.input, out, assets, sources: Vec::new(), written: Vec::new() };
        // Packing reports a file that is not there.
        if self.watch && file.is_file() { packer.watch() } else { packer.pack() }
    }
}

struct Packer<'a> {
    input: &'a Input,
    out: PathBuf,
    assets: Assets,
    /// The files that the last attempt read or looked for.
    sources: Vec<PathBuf>,
    written: Vec<u8>,
}

impl Packer<'_> {
    /// Leaves alone a pack that would be the same, so that a change to a comment reloads nothing.
    fn pack(&mut self) -> anyhow::Result<()> {
        let bundle = self.input.load_into(&mut self.assets, &mut self.sources)?;
        SourceFiles::new(self.sources.clone()).check_output(&self.out)?;
        let pack = mote_runtime::Pack::from(bundle);
        let bytes = pack.to_bytes().map_err(|error| Diagnostic::error(&self.input.file, error))?;
        if bytes != self.written || !self.out.exists() {
            write_atomically(&self.out, |file| file.write_all(&bytes)).map_err(|error| {
                Diagnostic::error(&self.out, format!("cannot write the pack: {error}"))
            })?;
            self.written = bytes;
        }
        Ok(console::list(std::slice::from_ref(&self.out))?)
    }

    /// Runs until the program is ended. After an error in the sources, the last good pack stays.
    fn watch(&mut self) -> anyhow::Result<()> {
        SourceFiles::new([self.input.file.clone()]).check_output(&self.out)?;
        let (wake, woken) = mpsc::channel();
        let mut watcher = Watcher::new(move || _ = wake.send(()))?;
        console::say(format_args!("Watching {}. Ctrl+C ends it.", self.input.file.display()));
        loop {
            let read_at = SystemTime::now();
            if let Err(error) = self.pack() {
                console::failure(error);
                console::say(format_args!("{} was left as it is.", self.out.display()));
            }
            watcher.watch(self.sources.iter().flat_map(absolute), read_at);
            let mut stale = Vec::new();
            while stale.is_empty() {
                let changed = next_changes(&mut watcher, &woken)?;
                let is_stale =
                    |file: &&PathBuf| absolute(file).is_ok_and(|it| changed.contains(&it));
                stale.extend(self.sources.iter().filter(is_stale).cloned());
            }
            self.assets.forget(&stale);
        }
    }
}

/// Waits until some files have changed, and have then been left alone.
fn next_changes(watcher: &mut Watcher, woken: &mpsc::Receiver<()>) -> anyhow::Result<Vec<PathBuf>> {
    let mut changed = Vec::new();
    loop {
        woken.try_iter().count();
        watcher.rewatch(Vec::new());
        if let Some((folder, cause)) = &watcher.failure {
            return Err(Diagnostic::error(folder, format!("cannot watch it: {cause}")).into());
        }
        let more = watcher.changed();
        match (changed.is_empty(), more.is_empty()) {
            (true, true) => woken.recv()?,
            (false, true) => return Ok(changed),
            (_, false) => changed.extend(more),
        }
        std::thread::sleep(QUIET);
    }
}
