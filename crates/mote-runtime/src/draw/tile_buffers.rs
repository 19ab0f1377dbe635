//! The buffers in which quads are binned, as `shaders/tiles/binning.wgsl` lays them out.

use std::ops::Range;

use wgpu::BufferUsages;

use super::records::{MAX_BINS, MAX_QUAD_GROUPS, SPARE_PAIRS, TILE_PIXELS, WORK_ENTRY_BYTES};
use crate::{
    gpu_util,
    sort::{SortBuffers, Sorter},
};

const FIRST_BIN_BYTE: u64 = 64;
const BIN_BYTES: u64 = 16;
const FIRST_SAMPLE_BYTE: u64 = FIRST_BIN_BYTE + MAX_BINS as u64 * BIN_BYTES;
/// Where the counts of samples are.
pub const SAMPLE_BYTES: Range<u64> = FIRST_SAMPLE_BYTE..FIRST_SAMPLE_BYTE + 32;
pub const FIRST_ENTRY_BYTE: u64 = SAMPLE_BYTES.end + MAX_QUAD_GROUPS as u64 * 64;

#[derive(Debug)]
pub struct BinBuffers {
    pub binning: wgpu::Buffer,
    pub pairs: SortBuffers,
}

impl BinBuffers {
    /// With room for a batch of `quads`, which take `entries` between them.
    pub fn new(device: &wgpu::Device, sorter: &Sorter, quads: u32, entries: u32) -> Self {
        let bytes = FIRST_ENTRY_BYTE + u64::from(entries) * WORK_ENTRY_BYTES;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let binning = gpu_util::buffer(device, "binning", bytes, usage);
        Self { pairs: sorter.buffers(device, max_pairs(quads), &binning), binning }
    }

    /// Readies them for a batch in a view of `size`.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder, size: [u32; 2]) {
        let bins = bin_count(size, first_bin_level(size));
        encoder.clear_buffer(&self.binning, 0, Some(FIRST_BIN_BYTE + u64::from(bins) * BIN_BYTES));
    }
}

/// The most pairs of a bin and a quad that a batch makes.
pub fn max_pairs(quads: u32) -> u32 {
    (2 * quads + SPARE_PAIRS).min(quads * super::records::MAX_MEAN_PAIRS)
}

/// The finest level whose bins a 16-bit sort key can number.
pub fn first_bin_level(size: [u32; 2]) -> u32 {
    (0..).take_while(|&level| bin_count(size, level) > MAX_BINS).count() as u32
}

fn bin_count(size: [u32; 2], level: u32) -> u32 {
    size.map(|side| side.div_ceil(TILE_PIXELS << level)).iter().product()
}

#[test]
fn the_binning_buffer_is_laid_out_as_in_the_shaders() {
    let modules = crate::shader_tests::Modules::of([super::shaders::Module::Pairs.files()]);
    let members = modules.layout("Binning").1;
    let offset = |name| members.iter().find(|it| it.0 == name).unwrap().1 as u64;
    let wanted = [FIRST_BIN_BYTE, SAMPLE_BYTES.start, FIRST_ENTRY_BYTE];
    assert_eq!(["bins", "samples", "entries"].map(offset), wanted);
    assert_eq!([[1920, 1080], [2560, 1440], [3840, 2160]].map(first_bin_level), [0, 0, 1]);
}
