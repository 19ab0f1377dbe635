//! Times scopes of a frame on the GPU, and hands the figures over when they come.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::BufferUsages;

use crate::gpu_util;

/// Scopes past this many in a frame are not timed.
const MAX_SCOPES: usize = 1024;

/// Milliseconds for each label, summed over one frame, in the order of their first use.
pub type Timings = Vec<(&'static str, f64)>;

/// Clones add to the same frame.
#[derive(Clone, Debug)]
pub struct Timer {
    device: wgpu::Device,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    milliseconds_per_tick: f64,
    /// Only where timestamps can be written by passes alone, as on Apple's GPUs: a pass that does nothing else.
    marker: Option<wgpu::ComputePipeline>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Debug, Default)]
struct Shared {
    labels: Vec<&'static str>,
    latest: Option<Timings>,
}

impl Timer {
    /// `None` if the device cannot write timestamps.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        let has = |feature| device.features().contains(feature);
        let marker = || {
            let module =
                gpu_util::module(device, "timer", &["@compute @workgroup_size(1) fn mark() {}"]);
            gpu_util::compute(device, "timer", &module, "mark", &[], &[])
        };
        let count = 2 * MAX_SCOPES as u32;
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        has(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            device: device.clone(),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: gpu_util::buffer(device, "timestamps", u64::from(count) * 8, usage),
            milliseconds_per_tick: f64::from(queue.get_timestamp_period()) / 1e6,
            marker: (!has(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)).then(marker),
            shared: Arc::default(),
        })
    }

    /// Records `work`, and times it if there is a timer.
    pub fn measure<T>(
        timer: Option<&Self>,
        encoder: &mut wgpu::CommandEncoder,
        label: &'static str,
        work: impl FnOnce(&mut wgpu::CommandEncoder) -> T,
    ) -> T {
        let claim = |timer: &Self| {
            let labels = &mut timer.lock().labels;
            labels.push(label);
            labels.truncate(MAX_SCOPES + 1);
            (labels.len() <= MAX_SCOPES).then(|| 2 * (labels.len() as u32 - 1))
        };
        let Some((timer, first)) = timer.and_then(|timer| Some((timer, claim(timer)?))) else {
            return work(encoder);
        };
        timer.write_timestamp(encoder, first);
        let result = work(encoder);
        timer.write_timestamp(encoder, first + 1);
        result
    }

    fn write_timestamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let Some(marker) = &self.marker else {
            return encoder.write_timestamp(&self.queries, index);
        };
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: Some("timestamp"), timestamp_writes };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        // A driver may drop a pass that has no work.
        pass.set_pipeline(marker);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Ends the frame, in an encoder that is submitted after all those that were measured.
    pub fn finish_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut labels = std::mem::take(&mut self.lock().labels);
        labels.truncate(MAX_SCOPES);
        if labels.is_empty() {
            return;
        }
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = gpu_util::buffer(&self.device, "timings", labels.len() as u64 * 16, usage);
        encoder.resolve_query_set(&self.queries, 0..2 * labels.len() as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &staging, 0, staging.size());
        let (timer, mapped) = (self.clone(), staging.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |_| {
            let Ok(bytes) = mapped.get_mapped_range(..) else { return };
            let stamps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes);
            let mut timings = Timings::new();
            for (label, [start, end]) in labels.into_iter().zip(stamps) {
                let milliseconds = end.saturating_sub(start) as f64 * timer.milliseconds_per_tick;
                match timings.iter_mut().find(|(known, _)| *known == label) {
                    Some((_, sum)) => *sum += milliseconds,
                    None => timings.push((label, milliseconds)),
                }
            }
            timer.lock().latest = Some(timings);
        });
    }

    /// The latest frame that has come since the last call.
    pub fn take(&self) -> Option<Timings> {
        self.lock().latest.take()
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
