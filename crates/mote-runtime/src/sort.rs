//! A stable radix sort on the GPU, of `(key, value)` pairs whose count only the GPU knows.

use std::sync::OnceLock;

use wgpu::BufferUsages;

use crate::gpu_util::{self, BindingKind};

const DIGIT_BITS: u32 = 8;
const DIGITS: u64 = 1 << DIGIT_BITS;
const MAX_PASSES: u32 = u32::BITS / DIGIT_BITS;
/// The pairs that one workgroup takes, until there are [`MAX_SPANS`] workgroups and spans grow.
const SPAN: u32 = 2048;
const MAX_SPANS: u32 = 1024;
const SCAN_GROUPS: u32 = 32;
pub(crate) const PAIR_BYTES: u64 = 8;

/// The sort's pipelines and scratch tables. One serves any number of [`SortBuffers`].
#[derive(Debug, Clone)]
pub struct Sorter {
    layout: wgpu::BindGroupLayout,
    device: wgpu::Device,
    module: OnceLock<wgpu::ShaderModule>,
    /// One for each of [`Sorter::STAGES`].
    pipelines: [OnceLock<wgpu::ComputePipeline>; 3],
    shifts: [wgpu::Buffer; MAX_PASSES as usize],
    counts: wgpu::Buffer,
    offsets: wgpu::Buffer,
}

/// Room for the pairs of one sort, each an `array<vec2u>` of key and value.
#[derive(Debug)]
pub struct SortBuffers {
    pairs: [wgpu::Buffer; 2],
    passes: [wgpu::BindGroup; MAX_PASSES as usize],
}

impl Sorter {
    /// The entry points of one pass, in order.
    pub const STAGES: [&str; 3] = ["count", "scan", "scatter"];

    /// Builds the pipelines.
    pub fn new(device: &wgpu::Device) -> Self {
        let sorter = Self::deferred(device);
        sorter.missing_stages().for_each(|stage| _ = sorter.pipeline(stage));
        sorter
    }

    /// Leaves each pipeline to be built when it is first asked for.
    pub fn deferred(device: &wgpu::Device) -> Self {
        let slots = [
            BindingKind::Uniform,
            BindingKind::Read,
            BindingKind::Read,
            BindingKind::Write,
            BindingKind::Write,
            BindingKind::Write,
        ];
        let layout = gpu_util::layout(device, "sort", wgpu::ShaderStages::COMPUTE, &slots);
        let table = |label| {
            gpu_util::buffer(
                device,
                label,
                u64::from(MAX_SPANS + 1) * DIGITS * 4,
                BufferUsages::STORAGE,
            )
        };
        Self {
            device: device.clone(),
            module: OnceLock::new(),
            pipelines: Default::default(),
            shifts: std::array::from_fn(|pass| {
                gpu_util::filled_buffer(
                    device,
                    "sort shift",
                    bytemuck::bytes_of(&(pass as u32 * DIGIT_BITS)),
                    BufferUsages::UNIFORM,
                )
            }),
            counts: table("sort counts"),
            offsets: table("sort offsets"),
            layout,
        }
    }

    /// The indices in [`Sorter::STAGES`] of those with no pipeline yet.
    pub fn missing_stages(&self) -> impl Iterator<Item = usize> {
        (0..Self::STAGES.len()).filter(|&stage| self.pipelines[stage].get().is_none())
    }

    /// Builds the stage's pipeline if need be.
    pub fn pipeline(&self, stage: usize) -> &wgpu::ComputePipeline {
        self.pipelines[stage].get_or_init(|| {
            let compile = || gpu_util::module(&self.device, "sort", gpu_util::files!["sort/radix"]);
            let module = self.module.get_or_init(compile);
            gpu_util::compute(
                &self.device,
                "sort",
                module,
                Self::STAGES[stage],
                &[&self.layout],
                &[],
            )
        })
    }

    /// Makes room for `capacity` pairs. The first word of the storage buffer `count` says how many to sort.
    pub fn buffers(
        &self,
        device: &wgpu::Device,
        capacity: u32,
        count: &wgpu::Buffer,
    ) -> SortBuffers {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let size = u64::from(capacity.max(1)) * PAIR_BYTES;
        let pairs =
            ["sort pairs", "sort spare pairs"].map(|it| gpu_util::buffer(device, it, size, usage));
        let passes = std::array::from_fn(|pass| {
            let (from, to) = (&pairs[pass % 2], &pairs[1 - pass % 2]);
            let buffers = [&self.shifts[pass], count, from, to, &self.counts, &self.offsets];
            gpu_util::group(device, "sort", &self.layout, buffers.map(|it| it.as_entire_binding()))
        });
        SortBuffers { pairs, passes }
    }

    /// Sorts [`SortBuffers::input`] into [`SortBuffers::output`], by rising key.
    ///
    /// Keys must fit in `key_bits`; each 8 bits fewer saves a pass. `estimated_count`
    /// only decides how many workgroups share the work. This replaces the pass's bind group 0.
    pub fn sort(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        buffers: &SortBuffers,
        estimated_count: u32,
        key_bits: u32,
    ) {
        let spans = estimated_count.div_ceil(SPAN).clamp(1, MAX_SPANS);
        for group in &buffers.passes[..pass_count(key_bits)] {
            pass.set_bind_group(0, group, &[]);
            for (stage, groups) in [spans, SCAN_GROUPS, spans].into_iter().enumerate() {
                pass.set_pipeline(self.pipeline(stage));
                pass.dispatch_workgroups(groups, 1, 1);
            }
        }
    }
}

impl SortBuffers {
    /// How many pairs fit.
    pub fn capacity(&self) -> u32 {
        (self.pairs[0].size() / PAIR_BYTES) as u32
    }

    /// Where the pairs to sort go. A sort overwrites it.
    pub fn input(&self) -> &wgpu::Buffer {
        &self.pairs[0]
    }

    /// The other buffer, which is free for any use between sorts.
    pub fn spare(&self) -> &wgpu::Buffer {
        &self.pairs[1]
    }

    /// Where a sort by `key_bits` leaves its result: the input itself, for 16 or 32 bits.
    pub fn output(&self, key_bits: u32) -> &wgpu::Buffer {
        &self.pairs[pass_count(key_bits) % 2]
    }
}

fn pass_count(key_bits: u32) -> usize {
    key_bits.div_ceil(DIGIT_BITS).min(MAX_PASSES) as usize
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    static GPU: LazyLock<(wgpu::Device, wgpu::Queue, Sorter)> = LazyLock::new(|| {
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
        let (device, queue) =
            pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
        let sorter = Sorter::new(&device);
        (device, queue, sorter)
    });

    /// Sorts in buffers with room to spare, whose zeroed tail would come first if it were read.
    fn check(keys: &[u32], estimated_count: u32, key_bits: u32) {
        let (device, queue, sorter) = &*GPU;
        let mut pairs: Vec<[u32; 2]> = keys.iter().zip(1..).map(|(&key, at)| [key, at]).collect();
        let count =
            gpu_util::buffer(device, "count", 4, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let buffers = sorter.buffers(device, keys.len() as u32 + 300, &count);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = gpu_util::buffer(device, "staging", buffers.input().size(), usage);
        queue.write_buffer(&count, 0, bytemuck::bytes_of(&(keys.len() as u32)));
        queue.write_buffer(buffers.input(), 0, bytemuck::cast_slice(&pairs));

        let mut encoder = device.create_command_encoder(&Default::default());
        sorter.sort(
            &mut encoder.begin_compute_pass(&Default::default()),
            &buffers,
            estimated_count,
            key_bits,
        );
        encoder.copy_buffer_to_buffer(buffers.output(key_bits), 0, &staging, 0, None);
        queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();

        pairs.sort_by_key(|pair| pair[0]);
        pairs.resize(buffers.capacity() as usize, [0; 2]);
        let bytes = staging.get_mapped_range(..).unwrap();
        let sorted: &[[u32; 2]] = bytemuck::cast_slice(&bytes);
        let first_wrong = sorted.iter().zip(&pairs).position(|(got, wanted)| got != wanted);
        assert_eq!(
            first_wrong,
            None,
            "{} keys of {key_bits} bits, guessed at {estimated_count}",
            keys.len()
        );
    }

    fn scrambled(count: u32) -> Vec<u32> {
        (0..count)
            .map(|at| at.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b))
            .collect()
    }

    #[test]
    fn sorts_at_each_block_size_and_either_side_of_it() {
        for size in [1, 32, 256, SPAN, 32 * SPAN] {
            for count in [size - 1, size, size + 1] {
                check(&scrambled(count), count, 32);
            }
        }
    }

    #[test]
    fn equal_keys_keep_their_order() {
        for key in [0, 0x1234_5678, u32::MAX] {
            check(&[key; 5000], 5000, 32);
        }
    }

    #[test]
    fn a_wrong_guess_at_the_count_changes_nothing() {
        check(&scrambled(9000), 0, 32);
        check(&scrambled(300_000), u32::MAX, 32);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn matches_a_stable_sort_on_the_cpu(
            keys in prop::collection::vec(any::<u32>(), 0..7000),
            varying_bits: u32,
            key_bits in 1..=32u32,
            estimated_count in 0..20_000u32,
        ) {
            let mask = varying_bits >> (32 - key_bits);
            check(&keys.iter().map(|key| key & mask).collect::<Vec<_>>(), estimated_count, key_bits);
        }
    }
}
