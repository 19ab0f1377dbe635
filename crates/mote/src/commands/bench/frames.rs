//! Times whole frames, one at a time: each is finished before the next begins.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use glam::Vec3;
use mote_playback::Player;
use mote_runtime::authoring::Timer;
use mote_stage::Gpu;

use super::{
    Bench, Figures, Scenario, drawing, scenes,
    screen::{DRAW, Screen},
};

/// Four simulated seconds. The population is steady after 2.5.
pub const WARM_UP_FRAMES: u32 = 240;

/// Warms up, and then times `frame`, which submits one frame's work.
pub fn time(
    bench: &Bench,
    gpu: &Gpu,
    timer: Option<&Timer>,
    figures: &mut Figures,
    frame: impl FnMut() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    time_after(WARM_UP_FRAMES, bench, gpu, timer, figures, frame)
}

/// The same with a warm-up of any number of frames.
pub fn time_after(
    warm_up: u32,
    bench: &Bench,
    gpu: &Gpu,
    timer: Option<&Timer>,
    figures: &mut Figures,
    mut frame: impl FnMut() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let [mut wall, mut cpu, mut simulate, mut draw] = [const { Vec::new() }; 4];
    let mut passes = BTreeMap::<_, Vec<_>>::new();
    for number in 0..warm_up.saturating_add(bench.frames) {
        let start = Instant::now();
        frame()?;
        let submitted = start.elapsed();
        gpu.wait()?;
        if number < warm_up {
            continue;
        }
        wall.push(start.elapsed().as_secs_f64() * 1e3);
        cpu.push(submitted.as_secs_f64() * 1e3);
        if let Some(timings) = timer.and_then(Timer::take) {
            let of = |wanted| timings.iter().find(|it| it.0 == wanted).map_or(0.0, |it| it.1);
            simulate.push(of(Player::SIMULATE));
            draw.push(of(DRAW));
            timings
                .into_iter()
                .for_each(|(label, time)| passes.entry(label).or_default().push(time));
        }
    }
    figures.add_percentile("wall_ms_median", &mut wall, 50);
    figures.add_percentile("wall_ms_p95", &mut wall, 95);
    figures.add_percentile("cpu_ms_median", &mut cpu, 50);
    figures.add_percentile("gpu_simulate_ms_median", &mut simulate, 50);
    figures.add_percentile("gpu_draw_ms_median", &mut draw, 50);
    figures.add_percentile("gpu_draw_ms_p95", &mut draw, 95);
    if let Some(times) = passes.get_mut("sort") {
        figures.add_percentile("gpu_sort_ms_median", times, 50);
    }
    for (label, times) in passes.iter_mut().filter(|_| bench.passes) {
        figures.add_percentile(&format!("pass {label}"), times, 50);
    }
    Ok(())
}

pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let (mut screen, timer) = (Screen::new(bench, gpu), Timer::new(&gpu.device, &gpu.queue));
    let timer = timer.as_ref();
    if bench.scenario() == Some(Scenario::Empty) {
        time(bench, gpu, timer, figures, || {
            screen.show(gpu, |_, _| {}, timer);
            Ok(())
        })?;
        figures.add("alive", 0);
        return screen.save(bench, gpu);
    }

    let mut player = Player::new(gpu);
    player.load(&scenes::bundle(bench)?)?;
    player.time_whole_steps(timer.cloned());
    if bench.passes || bench.scenario() == Some(Scenario::Sort) {
        player.set_timer(timer.cloned());
    }
    time(bench, gpu, timer, figures, || {
        player.advance(1.0 / 60.0);
        player.work(Duration::MAX)?;
        screen.show(gpu, |encoder, view| player.draw(encoder, view), timer);
        Ok(())
    })?;
    screen.save(bench, gpu)?;
    if matches!(bench.scenario(), Some(Scenario::Additive | Scenario::Dust)) {
        screen.options().compute_pixels = 0.0;
        drawing::time(bench, gpu, &screen, &mut player, figures, "gpu_draw_as_quads_ms_median")?;
    }
    count(bench, &mut player, figures)
}

/// One of the figures, summed over every emitter of every instance.
pub fn sum(player: &Player, of: fn(mote_runtime::EmitterStats) -> u64) -> u64 {
    let emitters = player.instances().flat_map(|(_, instance)| instance.emitters());
    emitters.map(|(_, stats)| of(stats)).sum()
}

/// Adds the counts of particles and memory, and returns the number alive.
pub fn add_counts(player: &mut Player, figures: &mut Figures) -> anyhow::Result<u64> {
    player.settle()?;
    let (alive, pool) = (sum(player, |it| it.alive), player.engine().stats());
    figures.add("alive", alive);
    figures.add("dropped", sum(player, |it| it.dropped));
    figures.add("reserved", pool.reserved);
    figures.add("gpu_bytes", pool.allocated_bytes);
    if alive > 0 {
        figures.add_rounded("gpu_bytes_per_particle", pool.allocated_bytes as f64 / alive as f64);
    }
    Ok(alive)
}

fn count(bench: &Bench, player: &mut Player, figures: &mut Figures) -> anyhow::Result<()> {
    let alive = add_counts(player, figures)?;
    match bench.scenario() {
        Some(Scenario::Collide | Scenario::Actor) => {
            let before = sum(player, |it| it.hits);
            player.advance(1.0 / 60.0);
            player.settle()?;
            let hits = sum(player, |it| it.hits) - before;
            figures.add_rounded("share_hitting", hits as f64 / alive.max(1) as f64);
        }
        Some(Scenario::Flock) => {
            let all: Vec<_> =
                player.particles()?.concat().concat().iter().map(|it| it.position).collect();
            let near =
                |own: &Vec3| all.iter().filter(|it| it.distance(*own) <= scenes::SIGHT).count() - 1;
            let counts: Vec<_> =
                all.iter().step_by(all.len().div_ceil(500).max(1)).map(near).collect();
            let mean = counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64;
            figures.add_rounded("neighbors_mean", mean);
        }
        _ => {}
    }
    Ok(())
}
