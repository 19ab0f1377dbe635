//! Records one step of a full kernel's passes.

use glam::{Mat4, Vec3};
use mote_kernel::full::{Bound, List, Moment};
use wgpu::BufferUsages;

use super::{
    Buffers, Task,
    buffers::counter_word,
    script::{Call, DispatchRecord, Script},
};
use crate::{
    Transform,
    clock::STEPS_PER_SECOND,
    loading::FullProgram,
    memory::{Table, Uploader},
    records::{self, GROUP_THREADS},
    step::shaders,
    wiring::{self, Slot},
};

/// Where and when a run takes its step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub step: u64,
    pub seed: u32,
    /// From the emitter's space to simulation space.
    pub place: Transform,
    pub stretch: Vec3,
}

impl Setting {
    pub(super) fn matrix(&self) -> Mat4 {
        let Transform { translation, rotation, scale } = self.place;
        Mat4::from_scale_rotation_translation(self.stretch * scale, rotation, translation)
    }
}

/// What all full kernels share.
pub(crate) struct FullStepper {
    script: Table,
    layout: wgpu::BindGroupLayout,
    follow_script: wgpu::ComputePipeline,
    fill_list: wgpu::ComputePipeline,
}

impl FullStepper {
    pub fn new(device: &wgpu::Device) -> Self {
        let label = "full kernel script";
        let layout = wiring::layout(device, label, wgpu::ShaderStages::COMPUTE, &[Slot::Write; 2]);
        let module = wiring::module(device, label, shaders::FULL_SCRIPT);
        let [follow_script, fill_list] = ["follow_script", "fill_list"]
            .map(|entry| wiring::compute(device, "full kernel", &module, entry, &[&layout], &[]));
        let script = Table::new(device, label, BufferUsages::STORAGE | BufferUsages::UNIFORM);
        Self { script, layout, follow_script, fill_list }
    }

    pub fn encode(
        &mut self,
        (uploader, encoder): (&mut Uploader, &mut wgpu::CommandEncoder),
        program: &FullProgram,
        task: &Task,
        setting: &Setting,
    ) {
        let mut rows = program.rows.clone();
        program.plan.feed(&moment(task, setting), &mut rows);
        let script = Script::new(program, task, setting, &rows);
        self.script.fill(uploader, encoder, &script.words);
        let (device, buffers) = (&uploader.device, &task.buffers);
        if program.debug_bytes() > 0 {
            encoder.clear_buffer(
                &buffers.state,
                Buffers::DEBUG_OFFSET,
                Some(program.debug_bytes()),
            );
        }

        let mut pass = wiring::compute_pass(encoder, program.kernel.name());
        let beside_state = |other: &wgpu::Buffer| {
            let resources = [buffers.state.as_entire_binding(), other.as_entire_binding()];
            wiring::group(device, "full kernel script", &self.layout, resources)
        };
        for (index, store) in program.plan.stores.iter().enumerate() {
            if task.is_first && store.list == (List::Dead { starts_full: true }) {
                let groups = store.length.div_ceil(GROUP_THREADS).min(u16::MAX.into());
                dispatch(
                    &mut pass,
                    &self.fill_list,
                    &beside_state(buffers.side(index, false)),
                    [groups, 1],
                );
            }
        }
        let orders = beside_state(&self.script.buffer);
        for call in &script.calls {
            if call.follows_orders {
                dispatch(&mut pass, &self.follow_script, &orders, [1, 1]);
            }
            if call.groups[0] > 0 {
                let group = self.bind(device, program, buffers, call, script.rows_word);
                pass.set_bind_group(1, program.textures.as_ref(), &[]);
                dispatch(
                    &mut pass,
                    &program.entries[call.pass.entry].pipeline,
                    &group,
                    call.groups,
                );
            }
        }
        dispatch(&mut pass, &self.follow_script, &orders, [1, 1]);
    }

    fn bind(
        &self,
        device: &wgpu::Device,
        program: &FullProgram,
        buffers: &Buffers,
        call: &Call<'_>,
        rows_word: usize,
    ) -> wgpu::BindGroup {
        let part = |buffer, offset: u64, bytes: u64| {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset,
                size: wgpu::BufferSize::new(bytes),
            })
        };
        let own = call.pass.bindings.iter().map(|&Bound { store, is_counter, is_spare }| {
            let side = call.latest[store] != is_spare;
            match is_counter {
                true => part(&buffers.state, u64::from(counter_word(store, side)) * 4, 4),
                false => buffers.side(store, side).as_entire_binding(),
            }
        });
        let uniforms = [
            part(
                &self.script.buffer,
                call.record_word as u64 * 4,
                size_of::<DispatchRecord>() as u64,
            ),
            part(&self.script.buffer, rows_word as u64 * 4, size_of_val(&*program.rows) as u64),
        ];
        let debug = (program.debug_bytes() > 0)
            .then(|| part(&buffers.state, Buffers::DEBUG_OFFSET, program.debug_bytes()));
        let name = &program.kernel.entries()[call.pass.entry].name;
        wiring::group(
            device,
            name,
            &program.entries[call.pass.entry].layout,
            uniforms.into_iter().chain(own).chain(debug),
        )
    }
}

fn dispatch(
    pass: &mut wgpu::ComputePass<'_>,
    pipeline: &wgpu::ComputePipeline,
    group: &wgpu::BindGroup,
    [x, y]: [u32; 2],
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.dispatch_workgroups(x, y, 1);
}

fn moment(task: &Task, setting: &Setting) -> Moment {
    let (Setting { step, seed, .. }, transform) = (*setting, setting.matrix());
    let step_seconds = 1.0 / STEPS_PER_SECOND as f64;
    let key = records::hash(seed ^ records::hash(step as u32));
    Moment {
        step_seconds: if task.stands_still { 0.0 } else { step_seconds },
        time: step as f64 * step_seconds,
        step: step as u32,
        random: [0, 1, 2, 3].map(|lane| records::hash(key ^ records::hash(lane))),
        transform: transform.to_cols_array_2d(),
        inverse_transform: transform.inverse_or_zero().to_cols_array_2d(),
    }
}
