//! `mote bench`: times fixed scenes on the code path that the editor uses. docs/performance.md has the method.

mod drawing;
mod editor;
mod figures;
mod floor;
mod frames;
mod kernels;
mod scenes;
mod seek;

use std::path::PathBuf;

use clap::value_parser;
use figures::Figures;
use mote_runtime::DrawOptions;
use mote_stage::Gpu;

use crate::{Options, console};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Scenario {
    /// A frame with no particle pass
    Empty,
    /// A bare read and write of 32 bytes for each particle
    Floor,
    /// One emitter with gravity and drag, not drawn
    Simulate,
    /// The same, drawn additively
    Additive,
    /// The same, sorted and blended
    Alpha,
    /// The same, with the time of the sort alone
    Sort,
    /// Many instances of the additive effect, on a grid
    Emitters,
    /// Additive particles a pixel wide
    Dust,
    /// Large, lit, soft sprites, at full and at half resolution
    Smoke,
    /// Additive particles from 1 to 15 pixels wide, by compute and as quads
    Paths,
    /// Instances that wait for a trigger
    Dormant,
    /// The plain scene's step with its forces as a hook kernel in each language, and a full kernel
    Kernel,
    /// Particles in curl noise, not drawn
    Curl,
    /// Particles that bounce about a cave of 100,000 triangles, not drawn
    Collide,
    /// A flock with about 20 neighbours each, not drawn
    Flock,
    /// Seeks to scattered times in 10 s of an effect
    Seek,
    /// The whole editor, on a scene of many torches of three emitters each
    Editor,
    /// In the whole editor, from saving a kernel to its first picture
    Reload,
}

#[derive(clap::Args)]
pub struct Bench {
    scenario: Scenario,
    /// How many are alive at once, over all emitters [default: the scenario's own, mostly 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    particles: Option<u32>,
    /// How many instances `emitters`, `dormant` and `editor` have [default: 1000, 10000 and 2000]
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=1_000_000))]
    emitters: Option<u32>,
    /// How many frames are timed
    #[arg(long, value_name = "F", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// Save the last frame here
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Use one CPU thread. Mote's frames always do; this is for scripts that also drive the peer's benchmark
    #[arg(long)]
    serial: bool,
    /// Also give the time of each pass, which slows the whole a little
    #[arg(long)]
    passes: bool,
    /// Draw additive particles up to this many pixels wide by compute; 0 draws all as quads
    #[arg(long, value_name = "PIXELS", default_value_t = DrawOptions::default().compute_pixels as u32,
        value_parser = value_parser!(u32).range(..=DrawOptions::MOST_COMPUTE_PIXELS as i64))]
    compute_pixels: u32,
}

impl Bench {
    pub fn run(&self, options: &Options) -> anyhow::Result<()> {
        if self.emitters.is_some()
            && !matches!(self.scenario, Scenario::Emitters | Scenario::Dormant | Scenario::Editor)
        {
            return Err(console::WrongUsage(
                "only `emitters`, `dormant` and `editor` take --emitters".into(),
            )
            .into());
        }
        let gpu = Gpu::new(options.adapter.as_deref())?;
        let mut figures = Figures::default();
        figures.add("scenario", format!("{:?}", self.scenario).to_lowercase());
        figures.add("adapter", gpu.adapter.get_info().name);
        figures.add("particles", self.particles());
        figures.add("emitters", self.emitters());
        figures.add("frames", self.frames);
        figures.add("serial", self.serial);
        match self.scenario {
            Scenario::Floor => floor::run(self, &gpu, &mut figures)?,
            Scenario::Smoke => drawing::smoke(self, &gpu, &mut figures)?,
            Scenario::Paths => drawing::paths(self, &gpu, &mut figures)?,
            Scenario::Editor => editor::scene(self, options, &mut figures)?,
            Scenario::Reload => editor::reload(self, options, &mut figures)?,
            Scenario::Kernel => kernels::run(self, &gpu, &options.compiler()?, &mut figures)?,
            Scenario::Seek => seek::run(self, &gpu, &mut figures)?,
            _ => frames::run(self, &gpu, &mut figures)?,
        }
        Ok(console::output(|out| writeln!(out, "{figures}"))?)
    }

    fn particles(&self) -> u32 {
        match self.scenario {
            Scenario::Empty | Scenario::Dormant => 0,
            Scenario::Smoke => self.particles.unwrap_or(5000),
            Scenario::Flock => self.particles.unwrap_or(250_000),
            Scenario::Editor => 0,
            Scenario::Seek | Scenario::Reload => self.particles.unwrap_or(100_000),
            _ => self.particles.unwrap_or(1_000_000),
        }
    }

    fn emitters(&self) -> u32 {
        match self.scenario {
            Scenario::Empty | Scenario::Floor => 0,
            Scenario::Emitters => self.emitters.unwrap_or(1000),
            Scenario::Editor => self.emitters.unwrap_or(2000),
            Scenario::Dormant => self.emitters.unwrap_or(10_000),
            _ => 1,
        }
    }
}
