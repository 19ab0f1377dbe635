//! Records one step of a full kernel's passes.

use std::ops::Range;

use mote_kernel::full::{List, PassBinding};

use super::{
    buffers::{KernelBuffers, counter_word},
    script::{Call, DispatchRecord, Script},
    work::KernelStep,
};
use crate::{
    gpu::{ComputeStage, Dispatch},
    gpu_util,
    records::{self, PAGE_SLOTS},
    sim::plan::{OwnPasses, PassContext, PoolBuffers},
};

impl OwnPasses for KernelStep {
    fn label(&self) -> &'static str {
        "full_kernel"
    }

    fn record(&self, PassContext { uploader, encoder, pipelines, uniforms }: PassContext<'_>) {
        let (program, buffers, shared) = (&*self.program, &self.buffers, pipelines.script());
        let script = Script::new(self);
        uniforms.fill(uploader, encoder, &script.words);
        let device = &uploader.device;
        if program.debug_bytes() > 0 {
            encoder.clear_buffer(
                &buffers.state,
                KernelBuffers::DEBUG_OFFSET,
                Some(program.debug_bytes()),
            );
        }

        let mut pass = gpu_util::compute_pass(encoder, program.kernel.name());
        let beside_state = |other: &wgpu::Buffer| {
            let resources = [buffers.state.as_entire_binding(), other.as_entire_binding()];
            gpu_util::group(device, "full kernel script", &shared.layout, resources)
        };
        for (index, store) in program.plan.stores.iter().enumerate() {
            if self.is_first && store.list == (List::Dead { starts_full: true }) {
                let groups =
                    store.length.div_ceil(ComputeStage::GROUP_THREADS).min(u16::MAX.into());
                dispatch(
                    &mut pass,
                    &shared.fill_list,
                    &beside_state(buffers.side(index, false)),
                    [groups, 1],
                );
            }
        }
        let commands = beside_state(&uniforms.buffer);
        for call in &script.calls {
            if call.follows_commands {
                dispatch(&mut pass, &shared.run_script, &commands, [1, 1]);
            }
            if call.groups[0] > 0 {
                let group = self.bind(device, &uniforms.buffer, call, script.rows_word);
                pass.set_bind_group(1, program.textures.as_ref(), &[]);
                dispatch(
                    &mut pass,
                    &program.entries[call.pass.entry].pipeline,
                    &group,
                    call.groups,
                );
            }
        }
        dispatch(&mut pass, &shared.run_script, &commands, [1, 1]);
    }

    fn export<'a>(
        &'a self,
        listed: Range<u32>,
        PoolBuffers { pool, pages, emitters }: PoolBuffers<'a>,
    ) -> Option<Dispatch<'a>> {
        let stores = self.program.plan.drawn.stores.iter();
        let sources = stores.map(|&store| self.buffers.side(store, self.sides_after[store]));
        let buffers: Vec<_> =
            [pool, pages, emitters, &self.buffers.state].into_iter().chain(sources).collect();
        let count = listed.len() as u32;
        let uniforms = records::DispatchRange {
            first: listed.start,
            count,
            table: 0,
            table_length: self.program.slots(),
        };
        let mut export = self.program.export.as_ref()?.dispatch(
            u64::from(count) * u64::from(PAGE_SLOTS),
            uniforms,
            &buffers,
        );
        export.caches_bind_group = false;
        Some(export)
    }
}

impl KernelStep {
    fn bind(
        &self,
        device: &wgpu::Device,
        script: &wgpu::Buffer,
        call: &Call<'_>,
        rows_word: usize,
    ) -> wgpu::BindGroup {
        let (program, buffers) = (&*self.program, &self.buffers);
        let part = |buffer, offset: u64, bytes: u64| {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset,
                size: wgpu::BufferSize::new(bytes),
            })
        };
        let own = call.pass.bindings.iter().map(|&PassBinding { store, is_counter, is_spare }| {
            let side = call.sides[store] != is_spare;
            match is_counter {
                true => part(&buffers.state, u64::from(counter_word(store, side)) * 4, 4),
                false => buffers.side(store, side).as_entire_binding(),
            }
        });
        let uniforms = [
            part(script, call.record_word as u64 * 4, size_of::<DispatchRecord>() as u64),
            part(script, rows_word as u64 * 4, size_of_val(&*self.uniforms) as u64),
        ];
        let debug = (program.debug_bytes() > 0)
            .then(|| part(&buffers.state, KernelBuffers::DEBUG_OFFSET, program.debug_bytes()));
        let (name, layout) = (
            &program.kernel.entries()[call.pass.entry].name,
            &program.entries[call.pass.entry].layout,
        );
        gpu_util::group(device, name, layout, uniforms.into_iter().chain(own).chain(debug))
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
