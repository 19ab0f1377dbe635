//! Results go to standard output, and messages to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
};

use mote_effect::Diagnostic;
use mote_export::ExportError;
use mote_stage::Gpu;
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};

/// A failure whose causes have been printed already.
#[derive(Debug, thiserror::Error)]
#[error("see the errors above")]
pub struct Reported;

/// Flags that parse, but make no sense together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

/// Shows the libraries' errors and a change of adapter, or all down to the level that `MOTE_LOG` names.
pub fn start_log() {
    let level = std::env::var("MOTE_LOG").ok().and_then(|level| level.parse().ok());
    let shown = Targets::new()
        .with_default(level.unwrap_or(LevelFilter::ERROR))
        .with_target(Gpu::LOG_TARGET, LevelFilter::WARN);
    let log = tracing_subscriber::fmt::layer().with_writer(io::stderr).without_time();
    tracing_subscriber::registry().with(log).with(shown).init();
}

/// Prints a message. Unlike `eprintln!`, it does not panic when nobody reads any more.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message:#}");
}

/// Prints the diagnostics, and fails if any is an error.
pub fn report(diagnostics: &[Diagnostic]) -> Result<(), Reported> {
    diagnostics.iter().for_each(say);
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Reported) } else { Ok(()) }
}

pub fn failure(error: anyhow::Error) -> ExitCode {
    if let Some(diagnostic) = error.downcast_ref::<Diagnostic>() {
        say(diagnostic);
    } else if !error.is::<Reported>() {
        say(format_args!("error: {error}"));
    }
    use ExportError::{IsSource, SameOutput, Unrelated};
    let is_bad_name =
        matches!(error.downcast_ref(), Some(IsSource { .. } | SameOutput(..) | Unrelated(_)));
    ExitCode::from(if error.is::<WrongUsage>() || is_bad_name { 2 } else { 1 })
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub fn output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Prints the files that were written.
pub fn list(files: &[PathBuf]) -> io::Result<()> {
    output(|out| files.iter().try_for_each(|file| writeln!(out, "{}", file.display())))
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
