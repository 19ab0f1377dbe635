//! The step's compute passes, each of which takes a `Batch` and then storage buffers.

use std::ops::Range;

use crate::{
    memory::{Table, Uploader},
    records::{Batch, GROUP_THREADS},
    timer::Timer,
    wiring::{self, Slot},
};

/// No device allows fewer workgroups along one dimension.
const MOST_GROUPS: u32 = 65_535;
/// No device asks for a larger alignment of uniform bindings.
const BATCH_STRIDE: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub label: &'static str,
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
    /// In each workgroup.
    pub threads: u32,
}

impl Stage {
    pub fn layout(device: &wgpu::Device, label: &str, buffers: &[Slot]) -> wgpu::BindGroupLayout {
        let slots = [&[Slot::Uniform], buffers].concat();
        wiring::layout(device, label, wgpu::ShaderStages::COMPUTE, &slots)
    }

    /// A stage for each of a module's entry points.
    pub fn all<const N: usize>(
        device: &wgpu::Device,
        files: &[&str],
        entries: [&'static str; N],
        buffers: &[Slot],
    ) -> [Self; N] {
        let layout = Self::layout(device, entries[0], buffers);
        let module = wiring::module(device, entries[0], files);
        entries.map(|label| {
            let pipeline = wiring::compute(device, "particles", &module, label, &[&layout], &[]);
            Self { label, layout: layout.clone(), pipeline, threads: GROUP_THREADS }
        })
    }

    /// Covers `items` with `threads_each` threads for each.
    pub(super) fn over(
        &self,
        items: Range<u32>,
        threads_each: u32,
        buffers: &[&wgpu::Buffer],
    ) -> Dispatch {
        let count = items.end - items.start;
        let threads = u64::from(count) * u64::from(threads_each);
        Dispatch {
            stage: self.clone(),
            batch: Batch { first: items.start, count, ..Batch::default() },
            groups: threads.div_ceil(self.threads.into()) as u32,
            buffers: buffers.iter().copied().cloned().collect(),
            textures: None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Dispatch {
    stage: Stage,
    batch: Batch,
    groups: u32,
    buffers: Vec<wgpu::Buffer>,
    /// What its kernels sample.
    pub textures: Option<wgpu::BindGroup>,
}

impl Dispatch {
    /// Sets the length of the table that it searches.
    pub fn searching(mut self, length: usize) -> Self {
        self.batch.searched = length as u32;
        self
    }
}

/// Records dispatches.
pub(crate) struct Dispatcher {
    batches: Table,
    /// With it, each dispatch is a pass of its own, and is timed.
    pub timer: Option<Timer>,
}

impl Dispatcher {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { batches: Table::new(device, "batches", wgpu::BufferUsages::UNIFORM), timer: None }
    }

    /// Records `dispatches` as one pass. `after` is called after each with its stage's label.
    pub(super) fn encode(
        &mut self,
        (uploader, encoder): (&mut Uploader, &mut wgpu::CommandEncoder),
        label: &str,
        dispatches: &[Dispatch],
        mut after: impl FnMut(&str, &mut wgpu::ComputePass<'_>),
    ) {
        let mut batches = vec![0; dispatches.len() * BATCH_STRIDE];
        for (bytes, dispatch) in batches.chunks_mut(BATCH_STRIDE).zip(dispatches) {
            bytes[..size_of::<Batch>()].copy_from_slice(bytemuck::bytes_of(&dispatch.batch));
        }
        self.batches.fill(uploader, encoder, &batches);

        let mut record = |pass: &mut wgpu::ComputePass<'_>, index: usize| {
            let Dispatch { stage, groups, buffers, textures, .. } = &dispatches[index];
            let batch = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.batches.buffer,
                offset: (index * BATCH_STRIDE) as u64,
                size: wgpu::BufferSize::new(size_of::<Batch>() as u64),
            });
            let resources =
                [batch].into_iter().chain(buffers.iter().map(|it| it.as_entire_binding()));
            pass.set_bind_group(
                0,
                &wiring::group(&uploader.device, stage.label, &stage.layout, resources),
                &[],
            );
            pass.set_bind_group(mote_kernel::TEXTURE_GROUP, textures.as_ref(), &[]);
            pass.set_pipeline(&stage.pipeline);
            let rows = groups.div_ceil(MOST_GROUPS);
            pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
            after(stage.label, pass);
        };
        let named =
            |label| wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
        let with_work = (0..dispatches.len()).filter(|index| dispatches[*index].groups > 0);
        if self.timer.is_some() {
            for (index, label) in with_work.map(|index| (index, dispatches[index].stage.label)) {
                Timer::measure(self.timer.as_ref(), encoder, label, |encoder| {
                    record(&mut encoder.begin_compute_pass(&named(label)), index);
                });
            }
        } else {
            let mut pass = encoder.begin_compute_pass(&named(label));
            with_work.for_each(|index| record(&mut pass, index));
        }
    }
}
