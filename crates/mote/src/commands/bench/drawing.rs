//! Ways of drawing, timed against each other on one paused moment.

use mote_playback::Player;
use mote_runtime::{DrawOptions, authoring::Timer};
use mote_stage::Gpu;

use super::{
    Bench, Figures, scenes,
    screen::{DRAW, Screen},
};

/// The population is steady by then.
const MOMENT: f64 = 3.0;
const WARM_UP_FRAMES: u32 = 3;
/// The slower way can take a large part of a second a frame.
const MAX_FRAMES: u32 = 15;

/// Thick smoke at full and at half resolution.
pub fn smoke(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let (mut screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    player.load(&scenes::bundle(bench)?)?;
    pause(&mut player)?;
    for (key, half) in [("gpu_draw_ms_median", false), ("gpu_draw_half_resolution_ms_median", true)]
    {
        screen.options().half_resolution = half;
        time(bench, gpu, &screen, &mut player, figures, key)?;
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

/// Additive particles of each width, by compute and as quads.
pub fn paths(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let (mut screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    for pixels in [1, 2, 3, 4, 6, 8, 12, 15] {
        player.load(&scenes::sheet_of_dots(bench, pixels)?)?;
        pause(&mut player)?;
        for (path, threshold) in [("compute", DrawOptions::MOST_COMPUTE_PIXELS), ("quads", 0.0)] {
            screen.options().compute_pixels = threshold;
            time(bench, gpu, &screen, &mut player, figures, &format!("{pixels}px_{path}_ms"))?;
        }
    }
    screen.save(bench, gpu)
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
    let mut times = Vec::new();
    for number in 0..WARM_UP_FRAMES + bench.frames.min(MAX_FRAMES) {
        screen.show(gpu, |encoder, view| player.draw(encoder, view), timer.as_ref());
        gpu.wait()?;
        let timings = timer.iter().filter_map(Timer::take).flatten();
        times.extend(timings.filter(|it| it.0 == DRAW && number >= WARM_UP_FRAMES).map(|it| it.1));
    }
    Ok(times)
}

pub fn pause(player: &mut Player) -> anyhow::Result<()> {
    player.seek(MOMENT);
    Ok(player.settle()?)
}
