//! Records one step of a full kernel's passes.

use std::ops::Range;

use mote_kernel::Normalized;
use mote_kernel::full::{List, PassBinding};

use super::{
    buffers::{KernelBuffers, Sides},
    layouts::DispatchRecord,
    script::{Call, Callee, Script, cleared_sides},
};
use crate::{
    compile::{LinkedStage, counter_word},
    gpu::{ComputeStage, Dispatch, Pass, Uploader},
    gpu_util,
    records::{self, PAGE_SLOTS},
    sim::plan::{OwnPasses, PassContext, PoolBuffers},
};

/// The size that `ComputeStage` gives the binding of its uniforms.
const STAGE_UNIFORM_BYTES: u64 = 48;

pub(super) struct KernelPasses {
    pub device: wgpu::Device,
    pub buffers: KernelBuffers,
    pub script: Script,
    /// The engine's copy of the depth buffer, if the kernel reads it.
    pub depth: Option<wgpu::Buffer>,
    /// Whether the buffers are new.
    pub is_first: bool,
}

impl OwnPasses for KernelPasses {
    fn upload(&self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        uploader.write(encoder, &self.buffers.script, 0, bytemuck::cast_slice(&self.script.words));
        for (store, side) in cleared_sides(&self.script.program.plan).filter(|_| !self.is_first) {
            encoder.clear_buffer(self.buffers.side(store, side), 0, None);
        }
        let debug_bytes = self.script.program.debug_bytes();
        if debug_bytes > 0 {
            encoder.clear_buffer(
                &self.buffers.state,
                KernelBuffers::DEBUG_OFFSET,
                Some(debug_bytes),
            );
        }
    }

    fn simulate<'a>(&'a self, context: PassContext<'a>) -> Pass<'a> {
        Pass::Custom("full_kernel", Box::new(move |pass| self.record(pass, context)))
    }

    fn export<'a>(&'a self, listed: Range<u32>, context: PassContext<'a>) -> Option<Dispatch<'a>> {
        let (program, PoolBuffers { pool, pages, emitters }) = (&self.script.program, context.pool);
        let export = program.export.as_ref()?;
        let shared = [pool, pages, emitters, &self.buffers.state].into_iter();
        let heap = program.links.collides.then_some(context.heap);
        let buffers: Vec<_> =
            shared.chain(heap).chain(self.stores(export, &self.script.sides)).collect();
        let count = listed.len() as u32;
        let uniforms = records::DispatchRange { first: listed.start, count, ..Default::default() };
        let mut export =
            export.stage.dispatch(u64::from(count) * u64::from(PAGE_SLOTS), uniforms, &buffers);
        export.caches_bind_group = false;
        Some(export)
    }
}

impl KernelPasses {
    fn store(&self, store: usize, side: bool) -> &wgpu::Buffer {
        let depth = self.depth.as_ref().filter(|_| self.script.program.plan.stores[store].is_depth);
        depth.unwrap_or(self.buffers.side(store, side))
    }

    fn stores<'a>(
        &'a self,
        stage: &'a LinkedStage,
        sides: &'a Sides,
    ) -> impl Iterator<Item = &'a wgpu::Buffer> {
        stage.stores.iter().map(|&store| self.buffers.side(store, sides[store]))
    }

    fn record(&self, pass: &mut wgpu::ComputePass<'_>, context: PassContext<'_>) {
        let (program, buffers, shared) =
            (&*self.script.program, &self.buffers, context.pipelines.script());
        let beside_state = |other: wgpu::BindingResource<'_>| {
            let resources = [buffers.state.as_entire_binding(), other];
            gpu_util::group(&self.device, "full kernel script", &shared.layout, resources)
        };
        for (index, store) in program.plan.stores.iter().enumerate() {
            if self.is_first && matches!(store.list, List::Dead { starts_full: true, .. }) {
                let groups =
                    store.length.div_ceil(ComputeStage::GROUP_THREADS).min(u16::MAX.into());
                let list =
                    beside_state(part(buffers.side(index, false), 0, u64::from(store.length) * 4));
                dispatch(pass, &shared.fill_list, (&list, &[]), [groups, 1]);
            }
        }
        let commands = beside_state(buffers.script.as_entire_binding());
        let of_births = |stage| (stage, self.buffers_of_births(context));
        for call in &self.script.calls {
            if call.follows_commands {
                dispatch(pass, &shared.run_script, (&commands, &[]), [1, 1]);
            }
            let own = match call.callee {
                _ if call.groups[0] == 0 => continue,
                Callee::CountBirths => program.count_births.as_ref().map(of_births),
                Callee::StartParticles => program.start.as_ref().map(of_births),
                Callee::Sort(index) => Some((&program.sorts[index], Vec::new())),
                Callee::CopyCount(index) => {
                    Some((&program.copy_counts[index], vec![&buffers.state]))
                }
                Callee::Integrate => program.integrate.as_ref().map(|it| (it, Vec::new())),
                Callee::Clear(store) | Callee::Clamp(store, _) => {
                    let pipeline = match call.callee {
                        Callee::Clamp(_, Normalized::Unorm) => &shared.clamp_unorm,
                        Callee::Clamp(_, Normalized::Snorm) => &shared.clamp_snorm,
                        _ => &shared.clear_buffer,
                    };
                    let buffer = buffers.side(store, call.sides[store]);
                    let group = beside_state(buffer.as_entire_binding());
                    dispatch(pass, pipeline, (&group, &[]), call.groups);
                    continue;
                }
                Callee::Pass(index) => {
                    for &store in &program.plan.passes[index].copies {
                        self.copy_to_back(pass, store, call.sides[store], context);
                    }
                    let stage = &program.entries[program.plan.passes[index].entry];
                    pass.set_bind_group(1, program.textures.as_ref(), &[]);
                    dispatch(
                        pass,
                        &stage.pipeline,
                        (&self.bind_pass(index, call), &[]),
                        call.groups,
                    );
                    continue;
                }
            };
            if let Some((own, shared)) = own {
                let (group, offset) =
                    (self.bind_own(own, call, shared), call.record_word as u32 * 4);
                dispatch(pass, &own.stage.pipeline, (&group, &[offset]), call.groups);
            }
        }
        dispatch(pass, &shared.run_script, (&commands, &[]), [1, 1]);
    }

    /// Copies one side of a ping-pong store to the other. It is a dispatch, since a compute pass can hold no copy command.
    fn copy_to_back(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        store: usize,
        front: bool,
        context: PassContext<'_>,
    ) {
        let shared = context.pipelines.script();
        let sides = [front, !front].map(|side| self.buffers.side(store, side));
        let groups = (sides[0].size() / 4).div_ceil(ComputeStage::GROUP_THREADS.into());
        let resources = sides.map(wgpu::Buffer::as_entire_binding);
        let group = gpu_util::group(&self.device, "ping-pong copy", &shared.layout, resources);
        dispatch(pass, &shared.copy_buffer, (&group, &[]), [groups.min(u16::MAX.into()) as u32, 1]);
    }

    fn buffers_of_births<'a>(&'a self, context: PassContext<'a>) -> Vec<&'a wgpu::Buffer> {
        let PassContext {
            pool: PoolBuffers { pool, pages, emitters }, heap, births, scratch, ..
        } = context;
        let parents = self.script.program.links.has_parents.then_some([pool, pages, scratch]);
        let shared = [emitters, heap, births, &self.buffers.state]
            .into_iter()
            .chain(parents.into_iter().flatten());
        shared.collect()
    }

    /// Binds one of Mote's own stages: its record in the script, `shared`, and then the kernel's stores.
    fn bind_own<'a>(
        &'a self,
        own: &'a LinkedStage,
        call: &'a Call,
        shared: Vec<&'a wgpu::Buffer>,
    ) -> wgpu::BindGroup {
        let buffers = shared
            .into_iter()
            .chain(self.stores(own, &call.sides))
            .map(wgpu::Buffer::as_entire_binding);
        let resources =
            [part(&self.buffers.script, 0, STAGE_UNIFORM_BYTES)].into_iter().chain(buffers);
        gpu_util::group(&self.device, own.stage.label, &own.stage.layout, resources)
    }

    fn bind_pass(&self, index: usize, call: &Call) -> wgpu::BindGroup {
        let (program, buffers) = (&*self.script.program, &self.buffers);
        let pass = &program.plan.passes[index];
        let own = pass.bindings.iter().map(|&PassBinding { store, is_counter, is_spare }| {
            let side = call.sides[store] != is_spare;
            match is_counter {
                true => part(&buffers.state, u64::from(counter_word(store, side)) * 4, 4),
                false => self.store(store, side).as_entire_binding(),
            }
        });
        let uniforms = [
            part(&buffers.script, call.record_word as u64 * 4, size_of::<DispatchRecord>() as u64),
            part(
                &buffers.script,
                self.script.rows_word as u64 * 4,
                size_of_val(&*program.rows) as u64,
            ),
        ];
        let debug = (program.debug_bytes() > 0)
            .then(|| part(&buffers.state, KernelBuffers::DEBUG_OFFSET, program.debug_bytes()));
        let (name, layout) =
            (&program.kernel.entries()[pass.entry].name, &program.entries[pass.entry].layout);
        gpu_util::group(&self.device, name, layout, uniforms.into_iter().chain(own).chain(debug))
    }
}

fn part(buffer: &wgpu::Buffer, offset: u64, bytes: u64) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset,
        size: wgpu::BufferSize::new(bytes),
    })
}

fn dispatch(
    pass: &mut wgpu::ComputePass<'_>,
    pipeline: &wgpu::ComputePipeline,
    (group, offsets): (&wgpu::BindGroup, &[u32]),
    [x, y]: [u32; 2],
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, offsets);
    pass.dispatch_workgroups(x, y, 1);
}
