//! One file for each command. docs/commands.md describes them.

mod check;
mod fmt;
mod pack;

use crate::Options;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check effects, scenes, kernels and packs. Needs no GPU.
    Check(check::Check),
    /// Rewrite files as the editor would save them. Needs no GPU.
    Fmt(fmt::Fmt),
    /// Write one self-contained file for a game. Needs no GPU.
    Pack(pack::Pack),
}

impl Command {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        match self {
            Self::Check(command) => command.run(options),
            Self::Fmt(command) => command.run(),
            Self::Pack(command) => command.run(options),
        }
    }
}
