//! Draws the actors that an engine has posed, as solids with their own materials.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DVec3};
use mote_runtime::{Rig, authoring::PosedActors, gpu_util};

use super::{
    geometry::Placement,
    materials::{GpuMaterial, MaterialUploader},
    pipelines::{MeshVertex, ScenePipelines},
    scenery_renderer::{bind, placement_record},
    shadows::CasterBounds,
};
use crate::Gpu;

#[derive(Debug, Default)]
pub(super) struct ActorRenderer {
    meshes: Vec<RigMesh>,
    /// The posed vertices and the placements.
    buffers: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    /// For each placement, its mesh and its first vertex.
    draws: Vec<(usize, u32)>,
    pub casters: Option<CasterBounds>,
    /// Counts the poses.
    pub serial: u64,
}

#[derive(Debug)]
struct RigMesh {
    rig: Arc<Rig>,
    indices: wgpu::Buffer,
    /// Each part is a range of the indices.
    parts: Vec<(Range<u32>, GpuMaterial)>,
}

impl RigMesh {
    fn new(gpu: &Gpu, pipelines: &ScenePipelines, rig: &Arc<Rig>) -> Self {
        // With no material an actor is white, so that it stands out from the ground.
        let mut uploader = MaterialUploader::new(gpu, &pipelines.material, true);
        let (model, usage) = (rig.model(), wgpu::BufferUsages::INDEX);
        let parts = uploader.parts(model.parts(), model.triangle_count() as u32 * 3);
        let indices = gpu_util::filled_buffer(
            &gpu.device,
            "actor",
            bytemuck::cast_slice(model.indices()),
            usage,
        );
        Self { rig: rig.clone(), indices, parts }
    }
}

impl ActorRenderer {
    /// A model that the last poses had too is not uploaded again.
    pub fn set(&mut self, gpu: &Gpu, pipelines: &ScenePipelines, posed: Option<PosedActors>) {
        let Some(PosedActors { vertices, actors }) = posed else {
            // The meshes wait for the next actor, which after a seek is most often the same.
            self.serial += u64::from(self.buffers.take().is_some());
            self.casters = None;
            return;
        };
        self.meshes.retain(|mesh| actors.iter().any(|it| Arc::ptr_eq(&it.rig, &mesh.rig)));
        self.draws.clear();
        let (mut records, mut low, mut high) = (Vec::new(), DVec3::INFINITY, DVec3::NEG_INFINITY);
        for actor in &actors {
            let known = self.meshes.iter().position(|mesh| Arc::ptr_eq(&mesh.rig, &actor.rig));
            let mesh = known.unwrap_or_else(|| {
                self.meshes.push(RigMesh::new(gpu, pipelines, &actor.rig));
                self.meshes.len() - 1
            });
            self.draws.push((mesh, actor.first_vertex));
            let to_world = DAffine3::from_scale_rotation_translation(
                DVec3::splat(actor.transform.scale.into()),
                actor.transform.rotation.as_dquat(),
                actor.transform.translation.as_dvec3(),
            );
            records.push(placement_record(&Placement { to_world, owner: None }, false));
            (low, high) =
                (low.min(actor.bounds[0].as_dvec3()), high.max(actor.bounds[1].as_dvec3()));
        }
        // Bounds that change in coarse steps keep the shadows' texels from crawling.
        let spacing = low.distance(high).max(1e-3).log2().ceil().exp2() / 2.0;
        let center = (low.midpoint(high) / spacing).round() * spacing;
        self.casters =
            Some(CasterBounds { center, radius: 1.9 * spacing }).filter(|_| center.is_finite());
        self.buffers =
            Some((vertices, bind(&gpu.device, pipelines, bytemuck::cast_slice(&records))));
        self.serial += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.buffers.is_none()
    }

    /// Groups 0 and 3 are the caller's.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: impl Fn(&GpuMaterial) -> wgpu::RenderPipeline,
    ) {
        let Some((vertices, placements)) = &self.buffers else { return };
        pass.set_bind_group(2, placements, &[]);
        for ((mesh, first_vertex), placement) in self.draws.iter().zip(0..) {
            let mesh = &self.meshes[*mesh];
            pass.set_vertex_buffer(
                0,
                vertices.slice(u64::from(*first_vertex) * size_of::<MeshVertex>() as u64..),
            );
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (range, material) in &mesh.parts {
                pass.set_pipeline(&pipeline(material));
                pass.set_bind_group(1, &material.group, &[]);
                pass.draw_indexed(range.clone(), 0, placement..placement + 1);
            }
        }
    }
}
