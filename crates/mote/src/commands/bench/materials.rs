//! One scene of interleaved emitters, drawn with no material, with one, and with a different one on each emitter.

use std::{sync::Arc, time::Instant};

use anyhow::anyhow;
use mote_effect::Effect;
use mote_kernel::Compiler;
use mote_playback::Player;
use mote_runtime::authoring::{Bundle, EffectBundle};
use mote_stage::Gpu;

use super::{Bench, Figures, drawing, scenes, screen::Screen};

pub const EMITTERS: u32 = 16;
const SOURCE: &str = include_str!("../../../../../shaders/bench_kernels/material.wgsl");
/// Each technique is in half of these, as it is in half of all 16, so their mean cost is that of all.
const TIMED_ALONE: [u32; 4] = [0b0000, 0b0101, 0b1010, 0b1111];
const STANDARD: &str = "Standard(noise: Noise(texture: \"puff\", scroll: (0.3, 0.5)), \
    second_noise: Noise(texture: \"puff\", tiling: (2, 2)), uv_distortion: UvDistortion(), dissolve: Dissolve())";

pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let screen = Screen::new(bench, gpu);
    let kernel = |variant: u32| format!("Kernel(file: \"{variant}.wgsl\")");
    // Each case has an engine of its own, so that its pipeline has only its own kernels.
    let time = |material: &dyn Fn(u32) -> String| {
        let (bundle, mut player) = (bundle(bench, material)?, Player::new(gpu));
        let started = Instant::now();
        player.load(&bundle)?;
        let load = started.elapsed().as_secs_f64() * 1000.0;
        drawing::pause(&mut player)?;
        let mut times = drawing::frame_times(bench, gpu, &screen, &mut player)?;
        times.sort_by(f64::total_cmp);
        anyhow::Ok((times.get(times.len() / 2).copied(), load))
    };
    let (plain, _) = time(&|_| "Plain".to_owned())?;
    let (standard, _) = time(&|_| STANDARD.to_owned())?;
    let alone = TIMED_ALONE.map(|variant| time(&|_| kernel(variant)));
    let alone = alone.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    let one: Option<f64> = alone.iter().map(|(draw, _)| Some((*draw)? / alone.len() as f64)).sum();
    let (sixteen, load) = time(&kernel)?;
    let all = [
        ("gpu_draw_no_material_ms", plain),
        ("gpu_draw_standard_material_ms", standard),
        ("gpu_draw_1_material_ms", one),
        ("gpu_draw_16_materials_ms", sixteen),
        ("ratio_16_to_1", sixteen.zip(one).map(|(sixteen, one)| sixteen / one)),
        ("load_1_material_ms", alone.last().map(|(_, load)| *load)),
        ("load_16_materials_ms", Some(load)),
    ];
    for (key, value) in all {
        value.into_iter().for_each(|value| figures.add_rounded(key, value));
    }
    screen.save(bench, gpu)
}

/// All emitters fill the same volume, so the sort mixes their materials as finely as it can.
fn bundle(bench: &Bench, material: &dyn Fn(u32) -> String) -> anyhow::Result<Bundle> {
    let count = bench.particles().div_ceil(EMITTERS);
    let emitter = |index| {
        format!(
            "Emitter(name: \"{index}\", emission: [Burst(count: {count})], lifetime: (5, 20), speed: 0, \
            shape: Box(size: (12, 6, 3)), look: Look(size: (0.1, 0.5), blend: Alpha, texture: \"puff\", material: {})),",
            material(index)
        )
    };
    let emitters: String = (0..EMITTERS).map(emitter).collect();
    let effect = Effect::from_ron(&format!("Effect(version: 1, emitters: [{emitters}])"))?;
    let mut prepared = EffectBundle { effect: Arc::new(effect), ..EffectBundle::default() };
    prepared.resources.textures.extend(scenes::puff().map(|image| ("puff".to_owned(), image)));
    for variant in 0..EMITTERS {
        let name = format!("{variant}.wgsl");
        let source = format!("#define VARIANT {variant}\n{SOURCE}");
        let kernel = Compiler::default().compile_source(&name, &source).into_result();
        let kernel = kernel.map_err(|errors| anyhow!("{:#}", errors[0]))?;
        prepared.resources.kernels.insert(name, kernel);
    }
    Ok(Bundle::single(prepared))
}
