//! The scenarios that run the whole editor, interface and all.

use anyhow::anyhow;
use mote_editor::bench;
use mote_kernel::Language;

use super::{Bench, Figures};
use crate::Options;

const PLACED_EFFECT: &str = "builtin:sparks.ron";
const FRAMES_A_SAVE: u32 = 30;

pub fn scene(bench: &Bench, options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    let report = bench::scene(
        &options.for_editor(None)?,
        PLACED_EFFECT,
        bench.emitters() as usize,
        bench.frames as usize,
    );
    let mut report = report.map_err(|error| anyhow!(error))?;
    figures.add("effect", PLACED_EFFECT);
    figures.add("alive", report.alive);
    figures.add_percentile("frame_ms_median", &mut report.frames, 50);
    figures.add_percentile("frame_ms_p99", &mut report.frames, 99);
    Ok(())
}

pub fn reload(bench: &Bench, options: &Options, figures: &mut Figures) -> anyhow::Result<()> {
    for (name, language) in [("wgsl", Language::Wgsl), ("hlsl", Language::Hlsl)] {
        let saves = bench.frames.div_ceil(FRAMES_A_SAVE) as usize;
        let report = bench::reload(&options.for_editor(None)?, language, bench.particles(), saves);
        let mut report = report.map_err(|error| anyhow!(error))?;
        for (statistic, percent) in [("median", 50), ("max", 100)] {
            figures.add_percentile(
                &format!("{name}_reload_ms_{statistic}"),
                &mut report.reloads,
                percent,
            );
            figures.add_percentile(
                &format!("{name}_frame_ms_{statistic}"),
                &mut report.frames,
                percent,
            );
        }
    }
    Ok(())
}
