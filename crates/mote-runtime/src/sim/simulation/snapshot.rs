//! Reads particles back, for commands, tests and the editor's table. Playing never does.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Quat, Vec3};
use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    clock::STEPS_PER_SECOND,
    compile::CompiledEmitter,
    gpu_util,
    records::{Counters, EMITTER_NEW_STREAMS, EmitterSettings, PAGE_SLOTS, ROW_BYTES},
    sim::{emitter::EmitterState, store::InstanceId},
    transform::Transform,
};

const SLOTS: usize = PAGE_SLOTS as usize;
const COUNTERS_ROWS: usize = size_of::<Counters>() / 16;
const SETTINGS_ROWS: usize = size_of::<EmitterSettings>() / 16;

/// A living particle as the last step left it, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Particle {
    pub id: u64,
    pub position: Vec3,
    /// `position` before it is rounded, which shows far from the origin.
    pub precise_position: DVec3,
    pub velocity: Vec3,
    pub age: f32,
    pub lifetime: f32,
    /// The base colour and size, where a kernel or a parent sets them.
    pub color: Option<[f32; 4]>,
    pub size: Option<f32>,
    /// The scale, the rotation in degrees and the flipbook frame, where a kernel sets them.
    pub scale: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub frame: Option<f32>,
    /// About how large it is drawn, before the instance's scale.
    pub shown_size: f32,
    /// About where the middle of what is drawn is. A mesh may stand on its particle.
    pub shown_center: Vec3,
    /// The rows of its kernels' own attributes.
    pub attributes: Vec<[u32; 4]>,
}

#[derive(Debug)]
struct CopiedEmitter {
    compiled: Arc<CompiledEmitter>,
    has_all_streams: bool,
    instance: Transform,
    id_limit: u64,
    /// The first id of each page.
    pages: Vec<u64>,
}

/// Some instances' pages, on their way to a buffer that can be mapped.
#[derive(Debug)]
pub struct Snapshot {
    /// For each emitter with pages, holds its counters, its settings and then its pages.
    pub staging: wgpu::Buffer,
    instances: Vec<Vec<CopiedEmitter>>,
}

/// Ranges of buffers, to be copied end to end.
#[derive(Default)]
struct Copies<'a>(Vec<(&'a wgpu::Buffer, Range<u64>)>);

impl<'a> Copies<'a> {
    fn push(&mut self, source: &'a wgpu::Buffer, start: u64, bytes: u64) {
        match self.0.last_mut() {
            Some((last, range)) if *last == source && range.end == start => range.end += bytes,
            _ => self.0.push((source, start..start + bytes)),
        }
    }
}

impl Simulation {
    /// Records a copy of the particles of `instances`. Of an emitter with more than `max_pages`, evenly spaced pages are taken.
    pub fn snapshot(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        instances: &[InstanceId],
        max_pages: u32,
    ) -> Snapshot {
        let (mut copies, mut all) = (Copies::default(), Vec::new());
        for instance in instances.iter().filter_map(|id| self.instance(*id)) {
            let stepped = [instance.motion.stepped(); 2];
            let parent = |index| {
                instance.actors.as_ref().map_or(stepped, |it| it.parent_transforms(index, stepped))
                    [1]
            };
            let copied =
                instance.emitters.iter().enumerate().map(|(index, emitter)| CopiedEmitter {
                    compiled: emitter.state.compiled.clone(),
                    has_all_streams: emitter.state.flags & EMITTER_NEW_STREAMS == 0,
                    instance: parent(index),
                    id_limit: emitter.state.pages.id_limit(),
                    pages: self.copy_emitter(&emitter.state, max_pages, &mut copies),
                });
            all.push(copied.collect());
        }
        let bytes = copies.0.iter().map(|(_, range)| range.end - range.start).sum::<u64>().max(16);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging =
            gpu_util::buffer(&self.gpu.uploader.device, "particle snapshot", bytes, usage);
        let mut offset = 0;
        for (source, range) in copies.0 {
            encoder.copy_buffer_to_buffer(
                source,
                range.start,
                &staging,
                offset,
                range.end - range.start,
            );
            offset += range.end - range.start;
        }
        Snapshot { staging, instances: all }
    }

    /// Gives the first ids of the pages that it copies.
    fn copy_emitter<'a>(
        &'a self,
        emitter: &EmitterState,
        max_pages: u32,
        copies: &mut Copies<'a>,
    ) -> Vec<u64> {
        let (buffers, streams) = (&self.gpu.buffers, emitter.pages.streams());
        if emitter.pages.pages() == 0 {
            return Vec::new();
        }
        let counters_bytes = size_of::<Counters>() as u64;
        copies.push(
            &buffers.counters.buffer,
            u64::from(emitter.row) * counters_bytes,
            counters_bytes,
        );
        let settings = self.world.emitters.rows.get(emitter.row).settings;
        copies.push(
            &self.gpu.heap.buffer.buffer,
            u64::from(settings) * 16,
            size_of::<EmitterSettings>() as u64,
        );
        let pages = emitter.pages.spans().iter().flat_map(|span| {
            (0..span.pages).map(move |at| {
                (span.first_id + u64::from(at * PAGE_SLOTS), span.row + at * streams)
            })
        });
        let pages = pages.step_by(emitter.pages.pages().div_ceil(max_pages.max(1)) as usize);
        let first_ids = pages.map(|(first_id, row)| {
            copies.push(
                &buffers.pool.buffer,
                u64::from(row) * ROW_BYTES,
                u64::from(streams) * ROW_BYTES,
            );
            first_id
        });
        first_ids.collect()
    }
}

impl Snapshot {
    /// From the contents of `staging`: for each instance and each of its emitters, the living in the order of their ids.
    pub fn particles(&self, bytes: &[u8]) -> Vec<Vec<Vec<Particle>>> {
        let rows: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(bytes);
        let mut rest = rows.as_slice();
        self.instances
            .iter()
            .map(|emitters| emitters.iter().map(|it| it.read(&mut rest)).collect())
            .collect()
    }
}

impl CopiedEmitter {
    /// Takes its own rows from the front of `rows`.
    fn read(&self, rows: &mut &[[u32; 4]]) -> Vec<Particle> {
        if self.pages.is_empty() {
            return Vec::new();
        }
        let page_rows = self.compiled.streams.count as usize * SLOTS;
        let [counters, settings, pages] =
            [COUNTERS_ROWS, SETTINGS_ROWS, self.pages.len() * page_rows]
                .map(|count| rows.split_off(..count).unwrap_or_default());
        let counters: Counters = bytemuck::pod_read_unaligned(bytemuck::cast_slice(counters));
        let settings: EmitterSettings =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(settings));
        let unborn = (self.id_limit as u32).wrapping_sub(counters.spawned);
        let spawned = self.id_limit.saturating_sub(unborn.into());
        let slots = pages.chunks(page_rows).zip(&self.pages).flat_map(|(page, first_id)| {
            (*first_id..spawned).zip(0..SLOTS).map(move |(id, lane)| (id, &page[lane..]))
        });
        // Stored positions are relative to `origin`, along the axes of `space`.
        let (mut origin, mut space) = (counters.anchor.as_dvec3(), Transform::IDENTITY);
        if self.compiled.is_local {
            origin = self.instance.translation.as_dvec3()
                + self.instance.vector(settings.position).as_dvec3();
            space.rotation = self.instance.rotation * Quat::from_array(settings.rotation);
            space.scale = self.instance.scale;
        }
        let size = settings.size[0].abs().max(settings.size[1].abs());
        let offset =
            self.instance.vector(Quat::from_array(settings.rotation) * self.compiled.bounds.center);
        slots
            .filter_map(|(id, slot)| self.particle(id, slot, (origin, space), size, offset))
            .collect()
    }

    fn particle(
        &self,
        id: u64,
        slot: &[[u32; 4]],
        (origin, space): (DVec3, Transform),
        largest_size: f32,
        shown_offset: Vec3,
    ) -> Option<Particle> {
        let CompiledEmitter { streams, size_over_life, hold_at, .. } = &*self.compiled;
        let bits = |stream: u32| slot[stream as usize * SLOTS];
        let values = |stream| bits(stream).map(f32::from_bits);
        let stored = |stream| (stream != 0 && self.has_all_streams).then(|| values(stream));
        let ([x, y, z, steps], [vx, vy, vz, lifetime]) = (values(0), values(1));
        // The twin of `death_age` in `shaders/pool/particle.wgsl`.
        let death_age = lifetime * (60.0 * (1.0 - 4e-7_f64)) as f32;
        let size = stored(streams.size).map(|[size, ..]| size);
        // The twin of `life_fraction_of` in `shaders/pool/extras.wgsl`.
        let life =
            hold_at.zip(stored(streams.life)).map_or(steps / death_age, |(hold_at, record)| {
                let whole = (record[2] * STEPS_PER_SECOND as f32).max(1e-20);
                (steps / whole).min(hold_at).max(1.0 - (death_age - steps) / whole)
            });
        let scale = stored(streams.scale).map(|[x, y, z, _]| Vec3::new(x, y, z));
        let drawn_size = size.map_or(largest_size, f32::abs)
            * scale.map_or(1.0, |it| it.abs().max_element())
            * size_over_life.sample(life.into()).abs() as f32;
        let turned = stored(streams.rotation);
        let precise_position = origin + space.vector(Vec3::new(x, y, z)).as_dvec3();
        let position = precise_position.as_vec3();
        let to_beam_start = self.compiled.bounds.beam.map_or(Vec3::ZERO, |(start, is_relative)| {
            if is_relative {
                self.instance.vector(start)
            } else {
                self.instance.point(start) - position
            }
        });
        let beam_side = to_beam_start.abs().max_element() / self.instance.scale;
        (0.0..death_age).contains(&steps).then(|| Particle {
            id,
            position,
            precise_position,
            velocity: space.vector(Vec3::new(vx, vy, vz)),
            age: steps / STEPS_PER_SECOND as f32,
            lifetime,
            color: stored(streams.color),
            size,
            scale,
            rotation: turned.map(|[x, y, z, _]| Vec3::new(x, y, z)),
            frame: turned.map(|it| it[3]).filter(|frame| *frame >= 0.0),
            shown_size: (drawn_size * self.compiled.bounds.side).max(beam_side),
            shown_center: position + shown_offset * drawn_size + to_beam_start / 2.0,
            attributes: (0..streams.attribute_rows)
                .map(|row| bits(streams.attributes + row))
                .collect(),
        })
    }
}
