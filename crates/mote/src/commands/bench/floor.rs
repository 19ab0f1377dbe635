//! The lower bound on a step's time: a bare read and write of 32 bytes for each particle.

use mote_playback::Player;
use mote_runtime::{
    authoring::Timer,
    gpu_util::{self, BindingKind},
};
use mote_stage::Gpu;

use super::{Bench, Figures, frames, screen};

pub fn run(bench: &Bench, gpu: &Gpu, figures: &mut Figures) -> anyhow::Result<()> {
    let device = &gpu.device;
    let bytes = u64::from(bench.particles()).next_multiple_of(64) * 32;
    let most = device.limits().max_storage_buffer_binding_size.min(device.limits().max_buffer_size);
    anyhow::ensure!(bytes <= most, "this GPU's largest buffer holds {} particles", most / 32);
    let rows = gpu_util::buffer(device, "floor", bytes, wgpu::BufferUsages::STORAGE);
    let layout =
        gpu_util::layout(device, "floor", wgpu::ShaderStages::COMPUTE, &[BindingKind::Write]);
    let module = gpu_util::module(
        device,
        "floor",
        &[include_str!("../../../../../shaders/bench/floor.wgsl")],
    );
    let pipeline = gpu_util::compute(device, "floor", &module, "touch", &[&layout], &[]);
    let group = gpu_util::group(device, "floor", &layout, [rows.as_entire_binding()]);
    let groups = bench.particles().div_ceil(256);
    let folds = groups.div_ceil(65_535);

    let (screen, timer) = (screen::Screen::new(bench, gpu), Timer::new(device, &gpu.queue));
    frames::time(bench, gpu, timer.as_ref(), figures, || {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("floor") };
        let mut encoder = device.create_command_encoder(&descriptor);
        Timer::measure(timer.as_ref(), &mut encoder, Player::SIMULATE, |encoder| {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("floor"), timestamp_writes: None };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(groups.div_ceil(folds), folds, 1);
        });
        gpu.queue.submit([encoder.finish()]);
        screen.show(gpu, |_, _| {}, timer.as_ref());
        Ok(())
    })?;
    figures.add("alive", bench.particles());
    screen.save(bench, gpu)
}
