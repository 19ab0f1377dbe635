//! The particles' lights, on their way back to a host. Nothing waits for them.

use std::{
    collections::VecDeque,
    sync::mpsc::{self, Receiver, TryRecvError},
};

use glam::{DMat4, Mat4};
use wgpu::BufferUsages;

use super::gather::{LIST_HEADER_BYTES, LightGatherer, list_bytes};
use crate::{
    draw::{records::LightSource, view::PointLight},
    gpu_util,
};

/// With this many copies under way, the GPU is far behind, and no more are asked for.
const MAX_PENDING: usize = 8;

#[derive(Debug)]
struct Pending {
    staging: wgpu::Buffer,
    /// Says whether mapping succeeded. It hangs up if the encoder is never submitted.
    mapped: std::sync::Mutex<Receiver<bool>>,
    camera_to_world: DMat4,
}

#[derive(Debug, Default)]
pub struct LightReadback {
    pending: VecDeque<Pending>,
    spare: Option<wgpu::Buffer>,
    latest: Vec<PointLight>,
}

impl LightReadback {
    /// Records a copy of the lights that were just gathered for a view with none of the host's.
    pub fn request(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        gatherer: &LightGatherer,
        world_to_camera: Mat4,
    ) {
        self.receive();
        let Some((list, most)) = gatherer.light_list() else { return self.clear() };
        if self.pending.len() >= MAX_PENDING {
            return;
        }
        let bytes = list_bytes(most.next_power_of_two()).min(list.size());
        let staging = self.spare.take().filter(|it| it.size() == bytes).unwrap_or_else(|| {
            let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
            gpu_util::buffer(device, "light readback", bytes, usage)
        });
        encoder.copy_buffer_to_buffer(list, 0, &staging, 0, bytes);
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
            _ = sender.send(result.is_ok());
        });
        let camera_to_world = world_to_camera.as_dmat4().inverse();
        self.pending.push_back(Pending { staging, mapped: mapped.into(), camera_to_world });
    }

    /// For when no particle is a light.
    pub fn clear(&mut self) {
        self.pending.clear();
        self.latest.clear();
    }

    /// The newest lights that have arrived.
    pub fn latest(&self) -> &[PointLight] {
        &self.latest
    }

    fn receive(&mut self) {
        while let Some(Pending { staging, mapped, camera_to_world }) = self.pending.front_mut() {
            match mapped.get_mut().map_or(Err(TryRecvError::Disconnected), |it| it.try_recv()) {
                Err(TryRecvError::Empty) => return,
                Ok(true) => {
                    if let Ok(bytes) = staging.get_mapped_range(..) {
                        self.latest.clear();
                        self.latest.extend(decode(&bytes, *camera_to_world));
                    }
                    staging.unmap();
                    self.spare = Some(staging.clone());
                }
                _ => {}
            }
            self.pending.pop_front();
        }
    }
}

fn decode(list: &[u8], camera_to_world: DMat4) -> impl Iterator<Item = PointLight> {
    let count: u32 = bytemuck::pod_read_unaligned(&list[..4]);
    let records = list[LIST_HEADER_BYTES as usize..].chunks_exact(size_of::<LightSource>());
    let lights = records.take(count as usize).map(move |bytes| {
        let LightSource { position, range, color, radius } = bytemuck::pod_read_unaligned(bytes);
        let position = camera_to_world.transform_point3(position.as_dvec3()).as_vec3();
        PointLight { position, color, range, radius }
    });
    // A part of a fluid with no flames keeps its place in the list.
    lights.filter(|light| light.range > 0.0)
}
