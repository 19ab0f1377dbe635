//! `mote bench`: times a file or a fixed scene, on the code path that the editor and games use. docs/performance.md has the method.

mod actors;
mod document;
mod drawing;
mod editor;
mod figures;
mod floor;
mod fluid;
mod frames;
mod instances;
mod kernels;
mod materials;
mod scenes;
mod screen;
mod seek;

use std::path::PathBuf;

use clap::{ValueEnum, value_parser};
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
    /// Instances of three emitters through a game's API: left alone, then each moved and given a parameter
    Instances,
    /// Additive particles a pixel wide
    Dust,
    /// Large, lit, soft sprites, beside the same as quads
    Smoke,
    /// The same smoke under the sun alone, among 4,096 point lights, and shadowing itself
    Lights,
    /// Thirty of the library's explosions at their thickest, beside the same as quads
    Explosions,
    /// Particles from 1 to 60 pixels wide: as splats, as quads and in tiles
    Paths,
    /// Sorted sprites of 16 emitters: with no material, with one, and with 16
    Materials,
    /// Instances that wait for a trigger
    Dormant,
    /// The plain scene's step with its forces as a hook kernel in each language, and a full kernel
    Kernel,
    /// Particles in curl noise, not drawn
    Curl,
    /// Particles that bounce about a cave of 100,000 triangles, not drawn
    Collide,
    /// A million births a second on a waving skin of 50,000 triangles, not drawn
    Skin,
    /// Particles that swarm against that skin, not drawn
    Actor,
    /// A flock with about 20 neighbours each, not drawn
    Flock,
    /// Balls that collide with each other on a floor, not drawn
    Pile,
    /// A fire on a cubic grid that fills the view: its step, and its drawing
    Fluid,
    /// Seeks to scattered times in 10 s of an effect
    Seek,
    /// The whole editor, on a scene of many torches of three emitters each
    Editor,
    /// In the whole editor, from saving a hook kernel or a material to its first picture
    Reload,
    /// In the whole editor, from opening the explosion to its first picture
    Open,
    /// In the whole editor, listing and searching a project of 10,000 files, and a rename in it
    Library,
}

#[derive(Clone)]
enum Subject {
    Scenario(Scenario),
    File(PathBuf),
}

/// A word with neither an extension nor a folder is a scenario's name.
fn subject(text: &str) -> Result<Subject, String> {
    if text.contains(['.', '/', '\\', ':']) {
        return Ok(Subject::File(text.into()));
    }
    Scenario::from_str(text, false)
        .map(Subject::Scenario)
        .map_err(|_| format!("give a file, or one of these:{}", scenario_list()))
}

fn scenario_list() -> String {
    let values = Scenario::value_variants().iter().filter_map(Scenario::to_possible_value);
    values
        .map(|it| {
            format!(
                "\n  {:<10} {}",
                it.get_name(),
                it.get_help().map(ToString::to_string).unwrap_or_default()
            )
        })
        .collect()
}

#[derive(clap::Args)]
#[command(after_help = format!("Scenarios:{}", scenario_list()))]
pub struct Bench {
    /// An effect, a scene or a pack, or the name of a scenario
    #[arg(value_name = "FILE|SCENARIO", value_parser = subject)]
    subject: Subject,
    /// How many are alive at once, over all emitters [default: the scenario's own, mostly 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    particles: Option<u32>,
    /// How many instances `emitters`, `instances`, `dormant` and `editor` have [default: 1000, 2000, 10000 and 2000]
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=1_000_000))]
    emitters: Option<u32>,
    /// The cells along each side of the grid of `fluid` [default: 128]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(4..=1_000_000))]
    resolution: Option<u32>,
    /// How many frames `fluid` plays before any is timed [default: 240]
    #[arg(long, value_name = "F")]
    warm_up: Option<u32>,
    /// How many frames are timed
    #[arg(long, value_name = "F", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// Save the last frame here
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Also give the time of each pass, which slows the whole a little
    #[arg(long)]
    passes: bool,
    /// Draw additive particles up to this many pixels wide by compute; 0 draws all as quads
    #[arg(long, value_name = "PIXELS", default_value_t = DrawOptions::default().compute_pixels as u32,
        value_parser = value_parser!(u32).range(..=DrawOptions::MOST_COMPUTE_PIXELS as i64))]
    compute_pixels: u32,
    /// How to draw blended particles
    #[arg(long, value_enum, default_value_t = PathChoice::Auto)]
    path: PathChoice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PathChoice {
    Auto,
    Quads,
    Tiles,
}

impl Bench {
    pub fn run(&self, options: &Options) -> anyhow::Result<()> {
        let refuse = |problem: &str| Err(console::WrongUsage(problem.into()).into());
        let has_instances = |it| {
            matches!(
                it,
                Scenario::Emitters | Scenario::Instances | Scenario::Dormant | Scenario::Editor
            )
        };
        if self.emitters.is_some() && !self.scenario().is_some_and(has_instances) {
            return refuse("only `emitters`, `instances`, `dormant` and `editor` take --emitters");
        }
        if self.resolution.or(self.warm_up).is_some() && self.scenario() != Some(Scenario::Fluid) {
            return refuse("only `fluid` takes --resolution and --warm-up");
        }
        let has_no_frame = |it| {
            use Scenario::*;
            matches!(it, Kernel | Editor | Reload | Open | Library)
        };
        if self.png.is_some() && self.scenario().is_some_and(has_no_frame) {
            return refuse("`kernel`, `editor`, `reload`, `open` and `library` take no --png");
        }
        if self.particles.is_some() && self.particles() == 0 {
            return refuse("this has its own number of particles, and takes no --particles");
        }
        let gpu = Gpu::new(options.adapter.as_deref())?;
        let mut figures = Figures::default();
        figures.add(
            "scenario",
            match &self.subject {
                Subject::Scenario(scenario) => format!("{scenario:?}").to_lowercase(),
                Subject::File(file) => file.display().to_string(),
            },
        );
        figures.add("adapter", gpu.adapter.get_info().name);
        figures.add("frames", self.frames);
        match &self.subject {
            Subject::Scenario(scenario) => {
                self.run_scenario(*scenario, options, &gpu, &mut figures)?
            }
            Subject::File(file) => document::run(self, file, options, &gpu, &mut figures)?,
        }
        Ok(console::output(|out| writeln!(out, "{figures}"))?)
    }

    fn run_scenario(
        &self,
        scenario: Scenario,
        options: &Options,
        gpu: &Gpu,
        figures: &mut Figures,
    ) -> anyhow::Result<()> {
        figures.add("particles", self.particles());
        figures.add("emitters", self.emitters());
        match scenario {
            Scenario::Floor => floor::run(self, gpu, figures),
            Scenario::Fluid => fluid::run(self, gpu, figures),
            Scenario::Smoke => drawing::smoke(self, gpu, figures),
            Scenario::Lights => drawing::lights(self, gpu, figures),
            Scenario::Explosions => drawing::explosions(self, options, gpu, figures),
            Scenario::Materials => materials::run(self, gpu, figures),
            Scenario::Paths => drawing::paths(self, gpu, figures),
            Scenario::Instances => instances::run(self, gpu, figures),
            Scenario::Editor => editor::scene(self, options, figures),
            Scenario::Reload => editor::reload(self, options, figures),
            Scenario::Open => editor::open(options, figures),
            Scenario::Library => editor::library(self, options, figures),
            Scenario::Kernel => kernels::run(self, gpu, &options.compiler()?, figures),
            Scenario::Seek => seek::run(self, gpu, figures),
            _ => frames::run(self, gpu, figures),
        }
    }

    /// `None` for a file.
    fn scenario(&self) -> Option<Scenario> {
        match self.subject {
            Subject::Scenario(scenario) => Some(scenario),
            Subject::File(_) => None,
        }
    }

    fn particles(&self) -> u32 {
        let Some(scenario) = self.scenario() else { return 0 };
        match scenario {
            Scenario::Empty | Scenario::Fluid | Scenario::Dormant => 0,
            Scenario::Materials => self.particles.unwrap_or(20_000),
            Scenario::Smoke | Scenario::Lights => self.particles.unwrap_or(5000),
            Scenario::Flock | Scenario::Pile => self.particles.unwrap_or(250_000),
            Scenario::Editor
            | Scenario::Explosions
            | Scenario::Instances
            | Scenario::Open
            | Scenario::Library => 0,
            Scenario::Seek | Scenario::Reload => self.particles.unwrap_or(100_000),
            _ => self.particles.unwrap_or(1_000_000),
        }
    }

    fn emitters(&self) -> u32 {
        let Some(scenario) = self.scenario() else { return 0 };
        match scenario {
            Scenario::Empty | Scenario::Floor => 0,
            Scenario::Emitters => self.emitters.unwrap_or(1000),
            Scenario::Editor | Scenario::Instances => self.emitters.unwrap_or(2000),
            Scenario::Materials => materials::EMITTERS,
            Scenario::Dormant => self.emitters.unwrap_or(10_000),
            _ => 1,
        }
    }
}
