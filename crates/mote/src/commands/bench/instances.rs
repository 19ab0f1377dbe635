//! Many instances of a three-emitter effect, through the API that a game calls.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use glam::Vec3;
use mote_effect::Effect;
use mote_playback::Player;
use mote_runtime::{
    Engine, InstanceId, Pack, Transform,
    authoring::{Bundle, EffectBundle, EngineExt, Timer},
};
use mote_stage::{Camera, Gpu};

use super::{Bench, Figures, frames, screen};

const METRES_APART: f32 = 2.0;
const FRAME: Duration = Duration::from_nanos(16_666_666);

/// Times the instances left alone, and then each moved and given a parameter in every frame.
pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let effect = Arc::new(Effect::from_ron(include_str!("sparkler.ron"))?);
    let mut engine = Engine::new(&gpu.device, &gpu.queue);
    let effect = engine
        .load(&Pack::from(Bundle::single(EffectBundle { effect, ..EffectBundle::default() })))?;
    let side = bench.emitters().isqrt();
    let spawn = |index: u32| {
        let home =
            Vec3::new((index % side) as f32 - side as f32 / 2.0, 0.0, -((index / side) as f32))
                * METRES_APART;
        (engine.spawn(&effect, Transform::at(home)), home)
    };
    let instances: Vec<(InstanceId, Vec3)> = (0..bench.emitters()).map(spawn).collect();

    let (mut screen, timer) =
        (screen::Screen::new(bench, gpu), Timer::new(&gpu.device, &gpu.queue));
    // From here all of them are in view.
    let width = side as f32 * METRES_APART;
    screen.camera =
        Camera::looking_at(Vec3::new(0.0, 0.6, 0.5) * width, Vec3::NEG_Z * 0.35 * width);
    engine.set_timer(timer.clone().filter(|_| bench.passes));
    let mut seconds = 0.0_f32;
    let mut frame = |is_animated: bool| {
        seconds += FRAME.as_secs_f32();
        let (sine, cosine) = (seconds * 2.0).sin_cos();
        for (id, home) in instances.iter().filter(|_| is_animated) {
            engine.set_parameter(*id, "Intensity", 1.0 + 0.25 * sine)?;
            let moved = Transform::at(*home + Vec3::new(cosine, 0.0, sine) * 0.5);
            engine.instance_mut(*id).into_iter().for_each(|it| it.set_transform(moved));
        }
        engine.advance(FRAME);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        Timer::measure(timer.as_ref(), &mut encoder, Player::SIMULATE, |encoder| {
            engine.simulate(encoder)
        });
        gpu.queue.submit([encoder.finish()]);
        anyhow::Ok(screen.show(gpu, |encoder, view| engine.draw(encoder, view), timer.as_ref()))
    };
    for (prefix, is_animated) in [("", false), ("animated_", true)] {
        let mut own = Figures::default();
        frames::time(bench, gpu, timer.as_ref(), &mut own, || frame(is_animated).map(drop))?;
        // As in a game, the GPU takes one frame while the CPU records the next.
        let (started, mut in_flight) = (Instant::now(), None);
        for _ in 0..bench.frames {
            in_flight
                .replace(frame(is_animated)?)
                .into_iter()
                .try_for_each(|earlier| gpu.wait_for(earlier))?;
        }
        gpu.wait()?;
        own.add_rounded("pipelined_fps", f64::from(bench.frames) / started.elapsed().as_secs_f64());
        figures.append(prefix, own);
    }

    let emitters =
        instances.iter().filter_map(|(id, _)| engine.instance(*id)).flat_map(|it| it.emitters());
    figures.add("alive", emitters.map(|(_, stats)| stats.alive).sum::<u64>());
    figures.add("gpu_bytes", engine.stats().allocated_bytes);
    screen.save(bench, gpu)
}
