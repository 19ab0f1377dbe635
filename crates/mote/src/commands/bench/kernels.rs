//! Kernels, timed against the built-in forces that they copy.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use mote_effect::{Effect, FullKernel, Kernel, KernelFile};
use mote_kernel::{Compiler, KernelKind, Language, template};
use mote_playback::Player;
use mote_runtime::authoring::{Bundle, Timer};
use mote_stage::Gpu;

use super::{Bench, Figures, scenes};

const HOOKS: [(&str, &str); 2] = [
    ("wgsl", include_str!("../../../../../shaders/bench_kernels/fall.wgsl")),
    ("hlsl", include_str!("../../../../../shaders/bench_kernels/fall.hlsl")),
];
/// The population is steady by then.
const WARM_UP_SECONDS: f64 = 3.0;

/// The plain scene's step with its forces built in and as a hook in each language, and a full kernel with as many particles.
pub fn run(
    bench: &Bench,
    gpu: &Gpu,
    compiler: &Compiler,
    figures: &mut Figures,
) -> anyhow::Result<()> {
    let plain = scenes::bundle(bench)?;
    let mut time = |name: &str, bundle: &Bundle| time_steps(bench, gpu, bundle, figures, name);
    time("forces", &plain)?;
    for (language, source) in HOOKS {
        let file = KernelFile(format!("fall.{language}"));
        let bundle = with_kernel(&plain, compiler, &file, source, |emitter| {
            emitter.kernels = vec![Kernel { file: file.clone(), ..Kernel::default() }];
        })?;
        time(language, &bundle)?;
    }
    let file = KernelFile("fountain.hlsl".to_owned());
    let full = with_kernel(
        &plain,
        compiler,
        &file,
        template(Language::Hlsl, KernelKind::Full),
        |emitter| {
            // Its particles live half as long as the plain scene's.
            emitter.emission.extend_from_within(..);
            let capacity = bench.particles().saturating_add(bench.particles() / 20);
            emitter.full_kernel =
                Some(FullKernel { file: file.clone(), capacity, ..FullKernel::default() });
        },
    )?;
    time("full_kernel", &full)
}

fn with_kernel(
    plain: &Bundle,
    compiler: &Compiler,
    file: &str,
    source: &str,
    edit: impl Fn(&mut mote_effect::Emitter),
) -> anyhow::Result<Bundle> {
    let kernel = compiler.compile_source(file, source).into_result();
    let kernel = kernel.map_err(|errors| anyhow!("{:#}", errors[0]))?;
    let mut bundle = plain.clone();
    for prepared in bundle.effects.values_mut() {
        for emitter in &mut Arc::<Effect>::make_mut(&mut prepared.effect).emitters {
            emitter.forces.clear();
            edit(emitter);
        }
        prepared.resources.kernels.insert(file.to_owned(), kernel.clone());
    }
    Ok(bundle)
}

fn time_steps(
    bench: &Bench,
    gpu: &Gpu,
    bundle: &Bundle,
    figures: &mut Figures,
    name: &str,
) -> anyhow::Result<()> {
    let (mut player, timer) = (Player::new(gpu), Timer::new(&gpu.device, &gpu.queue));
    player.load(bundle)?;
    player.seek(WARM_UP_SECONDS);
    player.settle()?;
    player.time_whole_steps(timer.clone());
    let mut times = Vec::new();
    for _ in 0..bench.frames {
        player.advance(1.0 / 60.0);
        player.work(Duration::MAX)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        timer.iter().for_each(|timer| timer.finish_frame(&mut encoder));
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()?;
        let timings = timer.iter().filter_map(Timer::take).flatten();
        times.extend(timings.filter(|it| it.0 == Player::SIMULATE).map(|it| it.1));
    }
    figures.add_percentile(&format!("gpu_simulate_{name}_ms_median"), &mut times, 50);
    let emitters = player.instances().flat_map(|(_, instance)| instance.emitters());
    figures.add(&format!("alive_{name}"), emitters.map(|(_, stats)| stats.alive).sum::<u64>());
    Ok(())
}
