//! Lists of compute passes. Each pass binds a few words of uniforms and then storage buffers.

use bytemuck::Pod;
use smallvec::SmallVec;
use wgpu::BufferUsages;

use super::buffer::{GrowableBuffer, Uploader};
use crate::{
    gpu_util::{self, BindingKind},
    timer::Timer,
};

/// No device allows fewer workgroups along one dimension.
const MAX_GROUPS: u32 = 65_535;
/// No device asks for a larger alignment of uniform bindings.
const UNIFORM_STRIDE: usize = 256;
const UNIFORM_BYTES: usize = 48;
/// A bind group keeps its buffers alive, so one that this many recordings have not used is dropped.
const BIND_GROUP_LIFETIME: u64 = 4;

/// A compute pipeline with the layout of its first bind group.
#[derive(Clone, Debug)]
pub(crate) struct ComputeStage {
    /// Its entry point, which is also its name in the profiler.
    pub label: &'static str,
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
    pub group_threads: u32,
}

impl ComputeStage {
    /// The workgroup size of the engine's shaders, unless one says otherwise.
    pub const GROUP_THREADS: u32 = 256;

    pub fn layout(
        device: &wgpu::Device,
        label: &str,
        buffers: &[BindingKind],
    ) -> wgpu::BindGroupLayout {
        let slots = [&[BindingKind::DynamicUniform], buffers].concat();
        gpu_util::layout(device, label, wgpu::ShaderStages::COMPUTE, &slots)
    }

    pub fn new(
        device: &wgpu::Device,
        files: &[&str],
        label: &'static str,
        buffers: &[BindingKind],
    ) -> Self {
        let layout = Self::layout(device, label, buffers);
        let module = gpu_util::module(device, label, files);
        let pipeline = gpu_util::compute(device, "particles", &module, label, &[&layout], &[]);
        Self { label, layout, pipeline, group_threads: Self::GROUP_THREADS }
    }

    /// A dispatch of at least `threads` threads.
    pub fn dispatch<'a>(
        &'a self,
        threads: u64,
        uniforms: impl Pod,
        buffers: &[&'a wgpu::Buffer],
    ) -> Dispatch<'a> {
        let mut bytes = [0; UNIFORM_BYTES];
        bytes[..size_of_val(&uniforms)].copy_from_slice(bytemuck::bytes_of(&uniforms));
        Dispatch {
            stage: self,
            uniforms: bytes,
            groups: threads.div_ceil(self.group_threads.into()) as u32,
            buffers: SmallVec::from_slice(buffers),
            textures: None,
            caches_bind_group: true,
        }
    }
}

pub(crate) struct Dispatch<'a> {
    stage: &'a ComputeStage,
    uniforms: [u8; UNIFORM_BYTES],
    groups: u32,
    buffers: SmallVec<[&'a wgpu::Buffer; 8]>,
    /// What an artist's kernels sample.
    pub textures: Option<&'a wgpu::BindGroup>,
    /// False where each instance binds buffers of its own, which would flood the cache.
    pub caches_bind_group: bool,
}

pub(crate) enum Pass<'a> {
    Dispatch(Dispatch<'a>),
    /// Work that binds its own resources, such as a sort, with its name in the profiler.
    Custom(&'static str, Box<dyn Fn(&mut wgpu::ComputePass<'_>) + 'a>),
}

impl<'a> From<Dispatch<'a>> for Pass<'a> {
    fn from(dispatch: Dispatch<'a>) -> Self {
        Self::Dispatch(dispatch)
    }
}

struct CachedBindGroup {
    layout: wgpu::BindGroupLayout,
    buffers: Vec<wgpu::Buffer>,
    group: wgpu::BindGroup,
    last_used: u64,
}

/// Records lists of passes. A list's data and its passes' uniforms reach the GPU in one copy.
pub(crate) struct PassRecorder {
    upload: GrowableBuffer,
    bind_groups: Vec<CachedBindGroup>,
    recordings: u64,
}

impl PassRecorder {
    pub fn new(device: &wgpu::Device, label: &'static str) -> Self {
        let upload =
            GrowableBuffer::new(device, label, BufferUsages::UNIFORM | BufferUsages::STORAGE);
        Self { upload, bind_groups: Vec::new(), recordings: 0 }
    }

    /// The buffer that starts with the data of the last recording.
    pub fn uploaded(&self) -> &wgpu::Buffer {
        &self.upload.buffer
    }

    /// Makes room for the next recording, and gives the buffer that will start with its `data`.
    pub fn reserve(
        &mut self,
        device: &wgpu::Device,
        data: &[&[u8]],
        max_passes: usize,
    ) -> wgpu::Buffer {
        let old_size = self.upload.buffer.size();
        self.upload.fit(device, (uniforms_offset(data) + max_passes * UNIFORM_STRIDE) as u64);
        if self.upload.buffer.size() != old_size {
            self.release_buffers();
        }
        self.upload.buffer.clone()
    }

    /// Drops the cached bind groups, so that buffers which have been replaced are freed.
    pub fn release_buffers(&mut self) {
        self.bind_groups.clear();
    }

    /// Uploads `data`, for which room must have been [reserved](Self::reserve), and records `passes`
    /// in order. With a timer each is a wgpu pass of its own, and is timed.
    pub fn record(
        &mut self,
        (uploader, encoder): (&mut Uploader, &mut wgpu::CommandEncoder),
        (label, timer): (&str, Option<&Timer>),
        data: &[&[u8]],
        passes: &[Pass<'_>],
    ) {
        let data_bytes: usize = data.iter().map(|part| part.len()).sum();
        let first_uniform = uniforms_offset(data);
        let mut uniforms = vec![0; first_uniform - data_bytes + passes.len() * UNIFORM_STRIDE];
        for (bytes, pass) in
            uniforms[first_uniform - data_bytes..].chunks_mut(UNIFORM_STRIDE).zip(passes)
        {
            if let Pass::Dispatch(dispatch) = pass {
                bytes[..UNIFORM_BYTES].copy_from_slice(&dispatch.uniforms);
            }
        }
        uploader.write_parts(encoder, &self.upload.buffer, &[data, &[&uniforms]].concat());

        self.recordings += 1;
        self.bind_groups.retain(|cached| cached.last_used + BIND_GROUP_LIFETIME > self.recordings);
        let offsets = (first_uniform as u32..).step_by(UNIFORM_STRIDE);
        let has_work =
            |(pass, _): &(&Pass<'_>, u32)| !matches!(pass, Pass::Dispatch(it) if it.groups == 0);
        let mut with_work = passes.iter().zip(offsets).filter(has_work).peekable();
        if timer.is_some() {
            for (pass, offset) in with_work {
                let (Pass::Dispatch(Dispatch { stage: ComputeStage { label, .. }, .. })
                | Pass::Custom(label, _)) = pass;
                Timer::measure(timer, encoder, label, |encoder| {
                    self.record_one(
                        &uploader.device,
                        &mut gpu_util::compute_pass(encoder, label),
                        pass,
                        offset,
                    );
                });
            }
        } else if with_work.peek().is_some() {
            let mut shared = gpu_util::compute_pass(encoder, label);
            with_work.for_each(|(pass, offset)| {
                self.record_one(&uploader.device, &mut shared, pass, offset)
            });
        }
    }

    fn record_one(
        &mut self,
        device: &wgpu::Device,
        into: &mut wgpu::ComputePass<'_>,
        pass: &Pass<'_>,
        offset: u32,
    ) {
        match pass {
            Pass::Custom(_, record) => record(into),
            Pass::Dispatch(dispatch) => {
                into.set_pipeline(&dispatch.stage.pipeline);
                into.set_bind_group(0, &self.bind_group(device, dispatch), &[offset]);
                if let Some(textures) = dispatch.textures {
                    into.set_bind_group(mote_kernel::TEXTURE_GROUP, textures, &[]);
                }
                let rows = dispatch.groups.div_ceil(MAX_GROUPS);
                into.dispatch_workgroups(dispatch.groups.div_ceil(rows), rows, 1);
            }
        }
    }

    fn bind_group(&mut self, device: &wgpu::Device, dispatch: &Dispatch<'_>) -> wgpu::BindGroup {
        let Dispatch { stage, buffers, .. } = dispatch;
        let matches = |cached: &&mut CachedBindGroup| {
            cached.layout == stage.layout && cached.buffers.iter().eq(buffers.iter().copied())
        };
        if let Some(cached) = self.bind_groups.iter_mut().find(matches) {
            cached.last_used = self.recordings;
            return cached.group.clone();
        }
        let uniforms = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.upload.buffer,
            offset: 0,
            size: wgpu::BufferSize::new(UNIFORM_BYTES as u64),
        });
        let resources =
            [uniforms].into_iter().chain(buffers.iter().map(|it| it.as_entire_binding()));
        let group = gpu_util::group(device, stage.label, &stage.layout, resources);
        if dispatch.caches_bind_group {
            self.bind_groups.push(CachedBindGroup {
                layout: stage.layout.clone(),
                buffers: buffers.iter().copied().cloned().collect(),
                group: group.clone(),
                last_used: self.recordings,
            });
        }
        group
    }
}

fn uniforms_offset(data: &[&[u8]]) -> usize {
    data.iter().map(|part| part.len()).sum::<usize>().next_multiple_of(UNIFORM_STRIDE)
}
