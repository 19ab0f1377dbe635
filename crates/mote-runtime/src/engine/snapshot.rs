//! Reads particles back, for commands, tests and the editor's table. Playing never does.

use std::sync::Arc;

use glam::Vec3;
use wgpu::BufferUsages;

use super::Engine;
use crate::{
    InstanceId, Transform,
    clock::STEPS_PER_SECOND,
    loading::LoadedEmitter,
    records::{PAGE_SLOTS, ROW_BYTES, RUN_ADOPTING, Tally},
    wiring,
};

const SLOTS: usize = PAGE_SLOTS as usize;

/// A living particle as the last step left it, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Particle {
    pub id: u64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: f32,
    pub lifetime: f32,
    /// The base colour and size, where a kernel or a parent sets them.
    pub color: Option<[f32; 4]>,
    pub size: Option<f32>,
    /// About how large it is drawn, before the instance's scale.
    pub shown_size: f32,
    /// The rows of its kernels' own attributes.
    pub attributes: Vec<[u32; 4]>,
}

#[derive(Debug)]
struct Copied {
    emitter: Arc<LoadedEmitter>,
    holds_all_streams: bool,
    space: Transform,
    id_limit: u64,
    /// The first id of each page.
    pages: Vec<u64>,
}

/// Some instances' pages, on their way to a buffer that can be mapped.
#[derive(Debug)]
pub struct Snapshot {
    /// Holds each run's tally, padded to two rows of four words, and then its pages.
    pub staging: wgpu::Buffer,
    instances: Vec<Vec<Copied>>,
}

const TALLY_BYTES: u64 = 32;

impl Engine {
    /// Records a copy of the particles of `instances`. Of an emitter with more than `most_pages`, evenly spaced pages are taken.
    #[doc(hidden)]
    pub fn snapshot(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &[InstanceId],
        most_pages: u32,
    ) -> Snapshot {
        let state = &self.stepper.state;
        let (mut copies, mut all) = (Vec::new(), Vec::new());
        for instance in instances.iter().filter_map(|id| self.instance(*id)) {
            let copied = instance.runs.iter().map(|run| {
                let (streams, holding) = (run.emitter.streams, &run.holding);
                let tally = u64::from(run.tally) * size_of::<Tally>() as u64;
                copies.push((&state.tallies.buffer, tally, size_of::<Tally>() as u64, TALLY_BYTES));
                let pages = holding.spans().iter().flat_map(|span| {
                    let page = |at| {
                        (span.first_id + u64::from(at * PAGE_SLOTS), span.row + at * streams.count)
                    };
                    (0..span.pages).map(page)
                });
                let pages =
                    pages.step_by(holding.pages().div_ceil(most_pages.max(1)).max(1) as usize);
                let page_bytes = u64::from(streams.count) * ROW_BYTES;
                let first_ids = pages.map(|(first_id, row)| {
                    let from = u64::from(row) * ROW_BYTES;
                    match copies.last_mut() {
                        Some((source, start, bytes, room))
                            if **source == state.pool.buffer && *start + *bytes == from =>
                        {
                            (*bytes, *room) = (*bytes + page_bytes, *room + page_bytes);
                        }
                        _ => copies.push((&state.pool.buffer, from, page_bytes, page_bytes)),
                    }
                    first_id
                });
                let pose = instance.stepped_transform().around(&run.emitter.place);
                Copied {
                    emitter: run.emitter.clone(),
                    holds_all_streams: run.flags & RUN_ADOPTING == 0,
                    space: if run.emitter.local { pose } else { Transform::IDENTITY },
                    id_limit: holding.id_limit(),
                    pages: first_ids.collect(),
                }
            });
            all.push(copied.collect());
        }
        let bytes = copies.iter().map(|(.., room)| room).sum::<u64>().max(TALLY_BYTES);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = wiring::buffer(&self.device, "particle snapshot", bytes, usage);
        let mut offset = 0;
        for (source, start, bytes, room) in copies {
            encoder.copy_buffer_to_buffer(source, start, &staging, offset, bytes);
            offset += room;
        }
        Snapshot { staging, instances: all }
    }
}

impl Snapshot {
    /// From the contents of `staging`: for each instance and each of its emitters, the living in the order of their ids.
    pub fn particles(&self, bytes: &[u8]) -> Vec<Vec<Vec<Particle>>> {
        let rows: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(bytes);
        let mut rest = rows.as_slice();
        let mut read = |run: &Copied| {
            let page_rows = run.emitter.streams.count as usize * SLOTS;
            let (own, after) = rest.split_at(2 + run.pages.len() * page_rows);
            rest = after;
            let unborn = (run.id_limit as u32).wrapping_sub(own[0][0]);
            let spawned = run.id_limit.saturating_sub(unborn.into());
            let pages = own[2..].chunks(page_rows).zip(&run.pages);
            let slots = pages.flat_map(|(page, first_id)| {
                (*first_id..spawned).zip(0..SLOTS).map(move |(id, lane)| (id, &page[lane..]))
            });
            slots.filter_map(|(id, slot)| run.particle(id, slot)).collect()
        };
        self.instances.iter().map(|runs| runs.iter().map(&mut read).collect()).collect()
    }
}

impl Copied {
    fn particle(&self, id: u64, slot: &[[u32; 4]]) -> Option<Particle> {
        let LoadedEmitter { streams, largest_size, size_over_life, .. } = &*self.emitter;
        let bits = |stream: u32| slot[stream as usize * SLOTS];
        let values = |stream| bits(stream).map(f32::from_bits);
        let stored = |stream| (stream != 0 && self.holds_all_streams).then(|| values(stream));
        let ([x, y, z, steps], [vx, vy, vz, lifetime]) = (values(0), values(1));
        // The twin of `death_age` in `shaders/pool/particle.wgsl`.
        let death_age = lifetime * (60.0 * (1.0 - 4e-7_f64)) as f32;
        let size = stored(streams.size).map(|[size, ..]| size);
        (0.0..death_age).contains(&steps).then(|| Particle {
            id,
            position: self.space.point(Vec3::new(x, y, z)),
            velocity: self.space.vector(Vec3::new(vx, vy, vz)),
            age: steps / STEPS_PER_SECOND as f32,
            lifetime,
            color: stored(streams.color),
            size,
            shown_size: size.map_or(*largest_size, f32::abs)
                * size_over_life.sample((steps / death_age).into()).abs() as f32,
            attributes: (0..streams.attribute_rows)
                .map(|row| bits(streams.attributes + row))
                .collect(),
        })
    }
}
