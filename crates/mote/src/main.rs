//! The `mote` program: the editor, and the commands that need no window.

// A double click opens no console. `terminal` finds the one that a command was typed in.
#![cfg_attr(not(test), windows_subsystem = "windows")]

mod arguments;
mod bake_args;
mod commands;
mod console;
mod input;
mod playback;
mod progress;
mod render_args;
mod terminal;

use std::{env, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, error::ErrorKind};
use commands::Command;
use mote_kernel::Compiler;

/// An editor for GPU particle effects. With no command, it opens the editor.
#[derive(Parser)]
#[command(
    name = "mote",
    version,
    override_usage = "mote [OPTIONS] [FILE]\n       mote [OPTIONS] <COMMAND>"
)]
struct Cli {
    /// The effect or scene to open. Without one, the last tabs open, or else a built-in effect plays.
    file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

/// What every command takes.
#[derive(clap::Args)]
struct Options {
    /// The kernel folder [default: the nearest shaders/kernels above the effect, else above the working folder]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    kernels: Option<PathBuf>,
    /// Use the GPU whose name contains this [default: the fastest]
    #[arg(long, global = true, value_name = "NAME", display_order = 100)]
    adapter: Option<String>,
}

impl Options {
    fn for_editor(&self, file: Option<PathBuf>) -> anyhow::Result<mote_editor::Options> {
        let (kernel_folder, adapter) = (self.kernels.clone(), self.adapter.clone());
        let compiler = Compiler::with_hlsl(self.hlsl()?.with_spare_process());
        Ok(mote_editor::Options { file, kernel_folder, adapter, compiler })
    }

    fn compiler(&self) -> anyhow::Result<Compiler> {
        self.hlsl().map(Compiler::with_hlsl)
    }

    fn hlsl(&self) -> anyhow::Result<mote_hlsl::Hlsl> {
        if let Some(folder) = self.kernels.as_ref().filter(|folder| !folder.is_dir()) {
            anyhow::bail!("the kernel folder {} does not exist", folder.display());
        }
        Ok(mote_hlsl::Hlsl::new(env::current_exe()?))
    }
}

fn main() -> ExitCode {
    // The HLSL compiler runs in a second copy of this program, where a crash or hang costs nothing.
    if env::args_os().nth(1).is_some_and(|first| first == mote_hlsl::SUBCOMMAND) {
        return mote_hlsl::serve();
    }
    terminal::attach();
    let Cli { file, options, command } = Cli::parse();
    if let (Some(file), Some(_)) = (&file, &command) {
        let message = format!("{} must follow the command, not stand before it", file.display());
        Cli::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    console::start_log();
    let outcome = match command {
        Some(command) => {
            quiet_mesa();
            command.run(&options)
        }
        None => edit(file, &options).inspect_err(|error| {
            if terminal::is_absent() {
                mote_editor::show_failure(&format!("{error:#}"));
            }
        }),
    };
    outcome.map_or_else(console::failure, |()| ExitCode::SUCCESS)
}

/// With no desktop session, a layer of Mesa's that only reorders the GPUs prints a line that starts
/// "error:" while it looks for one. A command picks its GPU itself.
#[allow(unsafe_code)]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn edit(file: Option<PathBuf>, options: &Options) -> anyhow::Result<()> {
    mote_editor::run(options.for_editor(file)?).map_err(|error| match error {
        mote_editor::Error::File(diagnostic) => diagnostic.into(),
        error => error.into(),
    })
}
