//! Readies the simulation's buffers for drawing.

use std::sync::Arc;

use glam::Vec3;

use super::Simulation;
use crate::{
    draw::{CompiledLook, VolumeItem},
    resources::Image,
    sim::store::InstanceStore,
};

impl Simulation {
    /// The images that stand for kernel textures in the looks of the view that was just prepared, each with its content.
    pub fn take_kernel_textures(&mut self) -> Vec<(Image, wgpu::TextureView)> {
        self.instance_textures.finish()
    }

    /// The look of every emitter, with particles or without.
    pub fn looks(&self) -> impl Iterator<Item = &Arc<CompiledLook>> {
        self.world
            .instances
            .effects()
            .flat_map(|effect| &effect.emitters)
            .map(|emitter| &emitter.look)
    }

    pub fn has_fluids(&self) -> bool {
        self.world.has_fluids()
    }

    /// The fluids that a view draws.
    pub fn volumes(&mut self) -> Vec<VolumeItem> {
        let mut volumes = Vec::new();
        if self.has_fluids() {
            let InstanceStore { entries, now, .. } = &mut self.world.instances;
            for instance in entries.iter_mut().flatten().map(|it| &mut it.instance) {
                if instance.has_running_fluids() {
                    instance.follow_clock(*now);
                    volumes.extend(instance.volumes());
                }
            }
        }
        volumes
    }

    /// Readies the pool for a view whose positions are relative to `origin`.
    ///
    /// `draw` is given each emitter to draw, in order: its look, its index in the list, and a bound on
    /// the slots that it has used. `needs_motion` asks for each instance's transform a step earlier.
    pub fn prepare_view(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        origin: Vec3,
        needs_motion: bool,
        mut draw: impl FnMut(&Arc<CompiledLook>, u32, u32),
    ) {
        if self.world.pool.held_slots() == 0 {
            return;
        }
        self.world.instances.tidy();
        if !std::mem::replace(&mut self.listing_is_complete, true) {
            self.list_for_views(encoder);
        }
        let InstanceStore { entries, awake, now, .. } = &mut self.world.instances;
        self.view_instances.resize(entries.len().next_multiple_of(2), [0; 2]);
        self.view_poses.clear();
        let mut is_empty = true;
        for index in awake.iter().map(|id| id.index() as usize) {
            let Some(instance) = entries[index].as_mut().map(|it| &mut it.instance) else {
                continue;
            };
            instance.follow_clock(*now);
            self.view_instances[index] = [0; 2];
            let Some(look_back) = instance.look_back() else { continue };
            self.view_instances[index][0] = look_back.to_bits();
            if !(instance.row_is_still && instance.motion.is_still()) {
                let transform = instance.transform();
                let earlier = if needs_motion { instance.previous_transform() } else { transform };
                self.view_poses.push([earlier.into(), transform.into()]);
                self.view_instances[index][1] = self.view_poses.len() as u32;
            }
            let has_kernels = instance.has_full_kernels();
            if has_kernels {
                let pipelines = &self.gpu.pipelines;
                self.instance_textures.add_instance(instance, &self.device, encoder, pipelines);
            }
            for emitter in
                instance.shown_emitters().filter(|it| !it.state.compiled.look.is_hidden())
            {
                let state = &emitter.state;
                let look = &state.compiled.look;
                let look = if has_kernels { self.instance_textures.look(look) } else { look };
                draw(look, state.listed, emitter.simulator().used_slots(state));
                is_empty = false;
            }
        }
        if !is_empty {
            let view_data = [
                bytemuck::cast_slice(&self.view_instances),
                bytemuck::cast_slice(&self.view_poses),
            ];
            self.gpu.prepare_view(encoder, origin, view_data);
        }
        self.gpu.uploader.finish(encoder);
    }

    fn list_for_views(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.plan.reset(self.max_binding_bytes);
        let InstanceStore { entries, awake, .. } = &mut self.world.instances;
        for id in awake {
            let Some(entry) = &mut entries[id.index() as usize] else { continue };
            let step = entry.instance.last_step().unwrap_or(0);
            for emitter in
                entry.instance.emitters.iter_mut().filter(|it| it.state.pages.pages() > 0)
            {
                self.plan.add_drawn(&mut emitter.state, step);
            }
        }
        self.plan.finish();
        self.gpu.list_for_views(encoder, &self.plan);
    }
}
