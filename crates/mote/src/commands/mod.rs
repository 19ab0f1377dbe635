//! One file for each command. docs/commands.md describes them.

mod bake;
mod bench;
mod check;
mod export;
mod fmt;
mod mv;
mod pack;
mod render;
mod simulate;

use crate::Options;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check effects, scenes, kernels and packs. Needs no GPU.
    Check(check::Check),
    /// Rewrite files in the saved form, with defaults left out. Needs no GPU.
    Fmt(fmt::Fmt),
    /// Move or rename a file or folder, and update all that names it. Needs no GPU.
    Mv(mv::Move),
    /// Point all that names a missing file at another. Needs no GPU.
    Relink(mv::Relink),
    /// Print the state at a time as JSON.
    Simulate(simulate::Simulate),
    /// Draw an image, a numbered sequence or an animation.
    Render(render::Render),
    /// Bake a flipbook sheet, for any engine.
    Bake(bake::Bake),
    /// Write the fluids as OpenVDB, for one time or a numbered sequence.
    Export(export::Export),
    /// Write one self-contained file for a game. Needs no GPU.
    Pack(pack::Pack),
    /// Time an effect, a scene, a pack or a built-in scenario, and print one line of JSON.
    Bench(bench::Bench),
}

impl Command {
    pub fn run(self, options: &Options) -> anyhow::Result<()> {
        match self {
            Self::Check(command) => command.run(options),
            Self::Fmt(command) => command.run(),
            Self::Mv(command) => command.run(options),
            Self::Relink(command) => command.run(options),
            Self::Simulate(command) => command.run(options),
            Self::Render(command) => command.run(options),
            Self::Bake(command) => command.run(options),
            Self::Export(command) => command.run(options),
            Self::Pack(command) => command.run(options),
            Self::Bench(command) => command.run(options),
        }
    }
}
