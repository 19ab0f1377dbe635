//! The time from asking for a moment to having its picture.

use std::time::{Duration, Instant};

use mote_playback::Player;
use mote_stage::Gpu;

use super::{Bench, Figures, scenes, screen::Screen};

const SECONDS: f64 = 10.0;

pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let (screen, bundle) = (Screen::new(bench, gpu), scenes::bundle(bench)?);
    let mut player = Player::new(gpu);
    player.keep_checkpoints_within(Player::CHECKPOINT_BYTES);
    let seek = |player: &mut Player, time| {
        let start = Instant::now();
        player.seek(time);
        player.work(Duration::MAX)?;
        screen.show(gpu, |encoder, view| player.draw(encoder, view), None);
        gpu.wait().map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    // Loading again is an edit, after which no checkpoint is left. The first round builds the pipelines.
    let mut replays = Vec::new();
    for _ in 0..6 {
        player.load(&bundle)?;
        replays.push(seek(&mut player, SECONDS)?);
    }
    let scattered =
        (0..bench.frames).map(|number| (f64::from(number) * 0.618_034).fract() * SECONDS);
    let mut seeks = scattered.map(|time| seek(&mut player, time)).collect::<Result<Vec<_>, _>>()?;
    figures.add_percentile("seek_ms_median", &mut seeks, 50);
    figures.add_percentile("seek_ms_max", &mut seeks, 100);
    figures.add_percentile("seek_to_end_after_edit_ms_median", &mut replays[1..], 50);
    figures.add("checkpoint_bytes", player.checkpoint_bytes());
    screen.save(bench, gpu)
}
