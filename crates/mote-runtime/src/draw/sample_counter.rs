//! Reads back how many samples a view's blended quads took.

use std::sync::{Arc, Mutex, PoisonError};

use wgpu::BufferUsages;

use super::tile_buffers::{BinBuffers, SAMPLE_BYTES};
use crate::gpu_util;

/// A sample is one pixel of one quad. Opaque particles and splats are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SampleCounts {
    /// Tiles count theirs. For the rasteriser it is the quads' area, as if the level hid none.
    pub shaded: u64,
    /// The quads' area on screen, which is what a rasteriser would shade.
    pub covered: u64,
}

/// Clones share the latest counts.
#[derive(Clone, Debug, Default)]
pub struct SampleCounter(Arc<Mutex<Option<SampleCounts>>>);

impl SampleCounter {
    /// The counts of the latest view that has come since the last call.
    pub fn take(&self) -> Option<SampleCounts> {
        self.replace(None)
    }

    fn replace(&self, counts: Option<SampleCounts>) -> Option<SampleCounts> {
        std::mem::replace(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), counts)
    }

    /// Records the readback of a view's counts, and zeroes them for the next. With no `bins`, nothing was drawn.
    pub(super) fn read(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        bins: Option<&BinBuffers>,
    ) {
        let bytes = SAMPLE_BYTES.end - SAMPLE_BYTES.start;
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = gpu_util::buffer(device, "sample counts", bytes, usage);
        if let Some(BinBuffers { binning, .. }) = bins {
            encoder.copy_buffer_to_buffer(binning, SAMPLE_BYTES.start, &staging, 0, bytes);
            encoder.clear_buffer(binning, SAMPLE_BYTES.start, Some(bytes));
        }
        let (counter, mapped) = (self.clone(), staging.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |_| {
            let Ok(bytes) = mapped.get_mapped_range(..) else { return };
            let [shaded, covered, rasterised, _]: [u64; 4] = bytemuck::pod_read_unaligned(&bytes);
            let counts =
                SampleCounts { shaded: shaded + rasterised, covered: covered + rasterised };
            counter.replace(Some(counts));
        });
    }
}
