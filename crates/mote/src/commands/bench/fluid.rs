//! Times the step and the drawing of a fire on a cubic grid, which fills the view.

use std::{sync::Arc, time::Duration};

use glam::Vec3;
use mote_effect::Effect;
use mote_playback::Player;
use mote_runtime::authoring::{Bundle, EffectBundle, Timer};
use mote_stage::{Camera, Gpu};

use super::{Bench, Figures, frames, screen::Screen};

const DEFAULT_RESOLUTION: u32 = 128;

pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let mut effect = Effect::from_ron(include_str!("fluid.ron"))?;
    effect.fluids[0].resolution = bench.resolution.unwrap_or(DEFAULT_RESOLUTION);
    figures.add("resolution", effect.fluids[0].resolution);
    let (mut screen, mut player) = (Screen::new(bench, gpu), Player::new(gpu));
    screen.camera = Camera::looking_at(Vec3::new(2.0, 2.4, 5.6), Vec3::Y * 2.0);
    player.load(&Bundle::single(EffectBundle {
        effect: Arc::new(effect),
        ..EffectBundle::default()
    }))?;
    // A software adapter takes seconds to draw a frame, so it draws only the last of the warm-up.
    let warm_up = bench.warm_up.unwrap_or(frames::WARM_UP_FRAMES);
    let drawn = if gpu.is_software() { warm_up.min(1) } else { warm_up };
    for _ in drawn..warm_up {
        player.advance(1.0 / 60.0);
        player.settle()?;
    }
    let timer = Timer::new(&gpu.device, &gpu.queue);
    player.time_whole_steps(timer.clone());
    player.set_timer(timer.clone().filter(|_| bench.passes));
    frames::time_after(drawn, bench, gpu, timer.as_ref(), figures, || {
        player.advance(1.0 / 60.0);
        player.work(Duration::MAX)?;
        screen.show_lit(gpu, &mut player, timer.as_ref());
        Ok(())
    })?;
    screen.save(bench, gpu)?;
    for fluid in player.fluids(false)?.concat() {
        let filled = fluid.all().filter(|cell| fluid.gas(*cell).max_element() > 0.0).count();
        figures.add_rounded(
            "share_with_gas",
            filled as f64 / f64::from(fluid.cells.element_product()),
        );
    }
    frames::add_counts(&mut player, figures).map(drop)
}
