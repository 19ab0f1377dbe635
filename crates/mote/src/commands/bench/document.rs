//! Times a user's own effect, scene or pack.

use std::{collections::BTreeSet, ops::ControlFlow, path::Path, time::Duration};

use mote_export::OffscreenRenderer;
use mote_playback::Trigger;
use mote_runtime::authoring::Timer;
use mote_stage::{Gpu, Scenery};

use super::{Bench, Figures, frames, screen};
use crate::{Options, input::Input};

/// It is framed as `mote render` frames it. Each trigger fires at the start, and what ends plays again and again.
pub fn run(
    bench: &Bench,
    file: &Path,
    options: &Options,
    gpu: &Gpu,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    let (bundle, sources) = Input::of(file).load_with_sources(options)?;
    bench.png.iter().try_for_each(|png| sources.check_output(png))?;
    let mut renderer = OffscreenRenderer::new(gpu, &bundle)?;
    let triggers: BTreeSet<_> =
        bundle.effects.values().flat_map(|it| it.effect.trigger_names()).collect();
    for name in &triggers {
        renderer.player.add_trigger(Trigger::new(name, 0.0));
    }
    let mut screen = screen::Screen::new(bench, gpu);
    screen.camera =
        renderer.fit_camera(&renderer.framing_times(), screen::SIZE, None, &mut |_| {
            ControlFlow::Continue(())
        })?;
    screen.set_scenery(gpu, &Scenery::new(&bundle));

    let (player, timer) = (&mut renderer.player, Timer::new(&gpu.device, &gpu.queue));
    player.time_whole_steps(timer.clone());
    player.set_timer(timer.clone().filter(|_| bench.passes));
    player.seek(0.0);
    let (end, mut max_alive) = (bundle.end_time(), 0);
    frames::time(bench, gpu, timer.as_ref(), figures, || {
        let alive = frames::sum(player, |it| it.alive);
        max_alive = alive.max(max_alive);
        let is_spent = !triggers.is_empty() && alive == 0 && player.time() > 0.5;
        if is_spent || end.is_some_and(|end| triggers.is_empty() && player.time() >= end) {
            player.seek(0.0);
        }
        player.advance(1.0 / 60.0);
        player.work(Duration::MAX)?;
        screen.show_lit(gpu, player, timer.as_ref());
        Ok(())
    })?;
    screen.save(bench, gpu)?;
    figures.add("particles", max_alive);
    figures.add("emitters", player.instances().map(|(_, it)| it.emitters().len()).sum::<usize>());
    frames::add_counts(player, figures).map(drop)
}
