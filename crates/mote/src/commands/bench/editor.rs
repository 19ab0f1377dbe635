//! The scenarios that run the whole editor, interface and all.

use anyhow::anyhow;
use mote_editor::bench::{self, FrameTime};
use mote_kernel::{KernelKind, Language};

use super::{Bench, Figures};
use crate::Options;

const FRAMES_A_SAVE: u32 = 30;
const TEXTURED_LOOK: &str = "blend: Alpha, soft_edge: 0.5, texture: \"builtin:textures/smoke_4x4.png\", \
    flipbook: Flipbook(columns: 4, rows: 4, blend_frames: true)";

pub fn scene(bench: &Bench, options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    let (count, frames) = (bench.emitters() as usize, bench.frames as usize);
    let report = bench::scene(&options.for_editor(None)?, count, frames, bench.passes)
        .map_err(|error| anyhow!(error))?;
    let times = |part: fn(&FrameTime) -> f64| report.frames.iter().map(part).collect::<Vec<_>>();
    figures.add("alive", report.alive);
    figures.add_percentile("frame_ms_median", &mut times(|it| it.whole), 50);
    figures.add_percentile("frame_ms_p99", &mut times(|it| it.whole), 99);
    figures.add_percentile("cpu_interface_ms_median", &mut times(|it| it.interface), 50);
    figures.add_percentile("cpu_particles_ms_median", &mut times(|it| it.particles), 50);
    for (pass, milliseconds) in report.passes {
        figures.add_rounded(&format!("gpu_{}_ms", pass.replace(' ', "_")), milliseconds);
    }
    Ok(())
}

pub fn reload(bench: &Bench, options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    for (name, kernel, look) in [
        ("wgsl", (Language::Wgsl, KernelKind::Hook), ""),
        ("hlsl", (Language::Hlsl, KernelKind::Hook), ""),
        ("wgsl_material", (Language::Wgsl, KernelKind::Material), ""),
        ("hlsl_material", (Language::Hlsl, KernelKind::Material), ""),
        ("textured_material", (Language::Wgsl, KernelKind::Material), TEXTURED_LOOK),
    ] {
        let saves = bench.frames.div_ceil(FRAMES_A_SAVE) as usize;
        let report =
            bench::reload(&options.for_editor(None)?, kernel, look, bench.particles(), saves);
        let mut report = report.map_err(|error| anyhow!(error))?;
        let mut frames: Vec<_> = report.frames.iter().map(|it| it.whole).collect();
        for (statistic, percent) in [("median", 50), ("max", 100)] {
            figures.add_percentile(
                &format!("{name}_reload_ms_{statistic}"),
                &mut report.waits,
                percent,
            );
            figures.add_percentile(&format!("{name}_frame_ms_{statistic}"), &mut frames, percent);
        }
    }
    Ok(())
}

pub fn open(options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    let report = bench::open(&options.for_editor(None)?, "builtin:explosion.ron")
        .map_err(|error| anyhow!(error))?;
    figures.add_rounded("first_picture_ms", report.waits[0]);
    if let Some(slowest) = report.frames.iter().max_by(|a, b| a.whole.total_cmp(&b.whole)) {
        figures.add_rounded("frame_ms_max", slowest.whole);
        figures.add_rounded("its_cpu_interface_ms", slowest.interface);
        figures.add_rounded("its_cpu_particles_ms", slowest.particles);
    }
    Ok(())
}

pub fn library(bench: &Bench, options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    let mut report = bench::library(&options.for_editor(None)?, bench.frames as usize)
        .map_err(|error| anyhow!(error))?;
    figures.add_rounded("listing_ms", report.listing);
    figures.add_percentile("cpu_interface_ms_median", &mut report.frames, 50);
    figures.add_percentile("keystroke_ms_max", &mut report.keystrokes, 100);
    figures.add_rounded("rename_ms", report.rename);
    Ok(())
}
