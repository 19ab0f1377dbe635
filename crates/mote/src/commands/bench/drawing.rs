//! Ways of drawing, timed against each other on one paused moment.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use glam::Vec3;
use mote_effect::{Instance, Scene};
use mote_playback::Player;
use mote_runtime::{
    DrawOptions, DrawPath,
    authoring::{SampleCounter, SampleCounts, Timer},
};
use mote_stage::{Camera, Gpu};

use super::{
    Bench, Figures, scenes,
    screen::{DRAW, Screen},
};
use crate::{Options, input::Input};

/// The population is steady by then.
const MOMENT: f64 = 3.0;
/// A GPU's clock drops while a pipeline is built, and takes a while to come back.
const WARM_UP: Duration = Duration::from_millis(300);
/// The slower way can take a large part of a second a frame.
const MAX_FRAMES: u32 = 15;
const EXPLOSIONS: u32 = 30;

pub fn smoke(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let mut player = Player::new(gpu);
    player.load(&scenes::bundle(bench)?)?;
    pause(&mut player)?;
    beside_quads(bench, gpu, Screen::new(bench, gpu), &mut player, figures)
}

/// The library's explosions in five rows that fill the view, at the moment when their quads cover the most.
pub fn explosions(
    bench: &Bench,
    options: &Options,
    gpu: &Gpu,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    let (mut bundle, _) =
        Input::of(Path::new("builtin:explosion.ron")).load_with_sources(options)?;
    let place = |index: u32| Instance {
        position: [(f64::from(index % 6) - 2.5) * 4.0, 0.0, (f64::from(index / 6) - 2.0) * 4.0],
        ..bundle.scene.instances[0].clone()
    };
    let instances = (0..EXPLOSIONS).map(place).collect();
    bundle.scene = Arc::new(Scene { instances, ..Scene::default() });
    let (mut screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    screen.camera = Camera::looking_at(Vec3::new(0.0, 13.0, 15.0), Vec3::Y * 2.0);
    player.load(&bundle)?;
    let mut thickest = (0, 0);
    for tenths in 1..=bench.frames.min(30) {
        player.seek(f64::from(tenths) / 10.0);
        player.settle()?;
        thickest = thickest.max((count_samples(gpu, &screen, &mut player)?.covered, tenths));
    }
    player.seek(f64::from(thickest.1) / 10.0);
    player.settle()?;
    figures.add_rounded("seconds", player.time());
    beside_quads(bench, gpu, screen, &mut player, figures)
}

/// Times the chosen path, counts its samples, and times the rasteriser.
fn beside_quads(
    bench: &Bench,
    gpu: &Gpu,
    mut screen: Screen,
    player: &mut Player,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    time(bench, gpu, &screen, player, figures, "gpu_draw_ms_median")?;
    let counts = count_samples(gpu, &screen, player)?;
    figures.add("samples_shaded", counts.shaded);
    figures.add("samples_covered", counts.covered);
    screen.save(bench, gpu)?;
    if bench.passes {
        return time_passes(gpu, &screen, player, figures);
    }
    screen.options().path = DrawPath::Quads;
    time(bench, gpu, &screen, player, figures, "gpu_draw_as_quads_ms_median")
}

/// Particles of each width, on each path that can draw them.
pub fn paths(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let (mut screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    for (blend, widths) in [("Additive", [1, 3, 8, 15]), ("Alpha", [1, 3, 15, 60])] {
        for pixels in widths {
            player.load(&scenes::sheet_of_dots(bench, pixels, blend)?)?;
            pause(&mut player)?;
            let key = |path| format!("{}_{pixels}px_{path}", blend.to_lowercase());
            let splats = ("splats_ms", DrawPath::Quads, DrawOptions::MOST_COMPUTE_PIXELS);
            let others = [("quads_ms", DrawPath::Quads, 0.0), ("tiles_ms", DrawPath::Tiles, 0.0)];
            for (name, path, threshold) in
                (blend == "Additive").then_some(splats).into_iter().chain(others)
            {
                (screen.options().path, screen.options().compute_pixels) = (path, threshold);
                time(bench, gpu, &screen, &mut player, figures, &key(name))?;
            }
            let SampleCounts { shaded, covered } = count_samples(gpu, &screen, &mut player)?;
            figures.add_rounded(&key("tiles_share_shaded"), shaded as f64 / covered.max(1) as f64);
        }
    }
    screen.save(bench, gpu)
}

/// Thick smoke under the sun, then with self-shadowing, then among lights. Every light of the longer range reaches all the smoke.
pub fn lights(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    const LIGHTS: u32 = 4096;
    let (screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    figures.add("lights", LIGHTS);
    for (key, shadow, range) in [
        ("gpu_draw_sun_ms_median", 0.0, None),
        ("gpu_draw_shadowed_ms_median", 0.1, None),
        ("gpu_draw_range_10_ms_median", 0.0, Some(10.0)),
        ("gpu_draw_ms_median", 0.0, Some(3.0)),
    ] {
        let lights = range.map(|it| scenes::lights(LIGHTS, it)).transpose()?.unwrap_or_default();
        player.load(&scenes::changed_smoke(bench, |effect| {
            effect.emitters[0].look.light.iter_mut().for_each(|light| light.shadow = shadow);
            effect.emitters.extend_from_slice(&lights);
        })?)?;
        pause(&mut player)?;
        time(bench, gpu, &screen, &mut player, figures, key)?;
    }
    screen.save(bench, gpu)
}

fn count_samples(gpu: &Gpu, screen: &Screen, player: &mut Player) -> anyhow::Result<SampleCounts> {
    let counter = SampleCounter::default();
    player.set_sample_counter(Some(counter.clone()));
    screen.show(gpu, |encoder, view| player.draw(encoder, view), None);
    gpu.wait()?;
    player.set_sample_counter(None);
    Ok(counter.take().unwrap_or_default())
}

fn time_passes(
    gpu: &Gpu,
    screen: &Screen,
    player: &mut Player,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    let (timer, mut passes) = (Timer::new(&gpu.device, &gpu.queue), BTreeMap::<_, Vec<_>>::new());
    player.set_timer(timer.clone());
    for _ in 0..MAX_FRAMES {
        screen.show(gpu, |encoder, view| player.draw(encoder, view), timer.as_ref());
        gpu.wait()?;
        for (label, time) in timer.iter().filter_map(Timer::take).flatten() {
            passes.entry(label).or_default().push(time);
        }
    }
    for (label, times) in &mut passes {
        figures.add_percentile(&format!("pass {label}"), times, 50);
    }
    Ok(())
}

/// Adds the median time on the GPU of drawing the player's present moment.
pub fn time(
    bench: &Bench,
    gpu: &Gpu,
    screen: &Screen,
    player: &mut Player,
    figures: &mut Figures,
    key: &str,
) -> anyhow::Result<()> {
    figures.add_percentile(key, &mut frame_times(bench, gpu, screen, player)?, 50);
    Ok(())
}

/// The milliseconds on the GPU of each drawing of the player's present moment. Empty on a GPU with no timer.
pub fn frame_times(
    bench: &Bench,
    gpu: &Gpu,
    screen: &Screen,
    player: &mut Player,
) -> anyhow::Result<Vec<f64>> {
    let timer = Timer::new(&gpu.device, &gpu.queue);
    player.set_timer(None);
    let mut draw = || {
        screen.show(gpu, |encoder, view| player.draw(encoder, view), timer.as_ref());
        gpu.wait()?;
        let timings = timer.iter().filter_map(Timer::take).flatten();
        anyhow::Ok(timings.filter(|it| it.0 == DRAW).map(|it| it.1).collect::<Vec<_>>())
    };
    // The first frame may build a pipeline.
    draw()?;
    let started = Instant::now();
    while started.elapsed() < WARM_UP {
        draw()?;
    }
    let mut times = Vec::new();
    for _ in 0..bench.frames.min(MAX_FRAMES) {
        times.extend(draw()?);
    }
    Ok(times)
}

pub fn pause(player: &mut Player) -> anyhow::Result<()> {
    player.seek(MOMENT);
    Ok(player.settle()?)
}
