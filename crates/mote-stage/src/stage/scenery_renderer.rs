//! Uploads a [`Scenery`] and draws it, with one instanced draw for each part of each mesh.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use mote_runtime::{authoring::Vertex, gpu_util};
use wgpu::BufferUsages;

use super::geometry::{Geometry, Placement, box_corners};
use super::materials::{GpuMaterial, MaterialUploader};
use super::pipelines::{MeshVertex, Pass, ScenePipelines};
use super::scenery::{Scenery, SceneryBatch, Style};
use super::settings::SceneryShading;
use super::shadows::CasterBounds;
use crate::Gpu;

/// Keeps each buffer of an outline well inside the smallest limit on a storage binding. It holds whole segments.
const POSITIONS_PER_BUFFER: usize = 3 << 20;

#[derive(Debug, Default)]
pub(super) struct SceneryRenderer {
    /// Each mesh, with its range of the placements.
    draws: Vec<(GpuMesh, Range<u32>)>,
    placements: Option<wgpu::BindGroup>,
    pub shading: SceneryShading,
    /// `None` if the only solids are endless planes, which have no edges and cast no shadow.
    pub casters: Option<CasterBounds>,
    /// Counts the uploads.
    pub serial: u64,
}

#[derive(Debug)]
struct GpuMesh {
    geometry: Geometry,
    style: Style,
    bounds: [Vec3; 2],
    buffers: MeshBuffers,
}

#[derive(Debug)]
enum MeshBuffers {
    /// Each part is a range of the indices.
    Solid { vertices: wgpu::Buffer, indices: wgpu::Buffer, parts: Vec<(Range<u32>, GpuMaterial)> },
    /// Each buffer of positions, with the number of vertices to draw from it.
    Outline(Vec<(wgpu::BindGroup, u32)>),
}

impl SceneryRenderer {
    /// A mesh that the last scenery had too is not uploaded again.
    pub fn upload(&mut self, gpu: &Gpu, pipelines: &ScenePipelines, scenery: &Scenery) {
        let mut old = std::mem::take(&mut self.draws);
        let (mut records, mut sum) = (Vec::new(), DVec3::ZERO);
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for SceneryBatch { geometry, style, placements } in &scenery.batches {
            let kept =
                old.iter().position(|(it, _)| it.geometry == *geometry && it.style == *style);
            let mesh = match kept {
                Some(index) => old.swap_remove(index).0,
                None => upload_mesh(gpu, pipelines, geometry, *style),
            };
            let (first, is_endless) = (records.len() as u32, *geometry == Geometry::Plane);
            for placement in placements {
                let to_world = |point: Vec3| placement.to_world.transform_point3(point.as_dvec3());
                records.push(placement_record(placement, is_endless));
                sum += to_world(mesh.bounds[0].midpoint(mesh.bounds[1]));
                if *style == Style::Solid && !is_endless {
                    for corner in box_corners(mesh.bounds).map(to_world) {
                        (low, high) = (low.min(corner), high.max(corner));
                    }
                }
            }
            self.draws.push((mesh, first..records.len() as u32));
        }
        let first_of = |geometry| {
            let mut solids = scenery.batches.iter().filter(|batch| batch.style == Style::Solid);
            solids.find(|batch| batch.geometry == geometry)?.placements.first()
        };
        let floor = first_of(Geometry::Disc).and(first_of(Geometry::Plane));
        self.shading = SceneryShading {
            center: (sum / records.len().max(1) as f64).as_vec3(),
            floor_under_pads: floor.map(|floor| floor.to_world.translation.y as f32),
        };
        let casters = CasterBounds { center: low.midpoint(high), radius: low.distance(high) / 2.0 };
        self.casters = casters.radius.is_finite().then_some(casters);
        self.placements = (!records.is_empty())
            .then(|| bind(&gpu.device, pipelines, bytemuck::cast_slice(&records)));
        self.serial += 1;
    }

    pub fn has_solids(&self) -> bool {
        self.draws.iter().any(|(mesh, _)| mesh.style == Style::Solid)
    }

    /// `pipeline` gives the pipeline for a part of a mesh, or `None` to leave it out. Groups 0 and 3 are the caller's.
    pub fn draw_solids(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: impl Fn(&Geometry, &GpuMaterial) -> Option<wgpu::RenderPipeline>,
    ) {
        for (mesh, instances) in &self.draws {
            let MeshBuffers::Solid { vertices, indices, parts } = &mesh.buffers else { continue };
            pass.set_bind_group(2, self.placements.as_ref(), &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for (range, material) in parts {
                let Some(pipeline) = pipeline(&mesh.geometry, material) else { continue };
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(1, &material.group, &[]);
                pass.draw_indexed(range.clone(), 0, instances.clone());
            }
        }
    }

    /// Group 0 has to hold the frame's uniforms.
    pub fn draw_outlines(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &ScenePipelines,
        samples: u32,
    ) {
        for (mesh, instances) in &self.draws {
            let MeshBuffers::Outline(buffers) = &mesh.buffers else { continue };
            pass.set_pipeline(&pipelines.get(Pass::Outline, samples));
            pass.set_bind_group(2, self.placements.as_ref(), &[]);
            for (positions, vertices) in buffers {
                pass.set_bind_group(1, positions, &[]);
                pass.draw(0..*vertices, instances.clone());
            }
        }
    }
}

fn upload_mesh(
    gpu: &Gpu,
    pipelines: &ScenePipelines,
    geometry: &Geometry,
    style: Style,
) -> GpuMesh {
    let buffers = match style {
        Style::Solid => upload_solid(gpu, pipelines, geometry),
        Style::Outline => {
            let positions = geometry.outline().into_flattened();
            // A segment's two ends are drawn as a quad of six vertices.
            let upload = |part: &[Vec3]| {
                (bind(&gpu.device, pipelines, bytemuck::cast_slice(part)), part.len() as u32 * 3)
            };
            MeshBuffers::Outline(positions.chunks(POSITIONS_PER_BUFFER).map(upload).collect())
        }
    };
    GpuMesh { geometry: geometry.clone(), style, bounds: geometry.bounds(), buffers }
}

fn upload_solid(gpu: &Gpu, pipelines: &ScenePipelines, geometry: &Geometry) -> MeshBuffers {
    let convert = |it: &Vertex| MeshVertex {
        position: it.position.into(),
        normal: it.normal.into(),
        uv: it.uv.into(),
        color: it.color.into(),
    };
    let (vertices, indices, own_parts, has_colors): (Vec<_>, Vec<_>, &[_], _) = match geometry {
        Geometry::Model(model) => (
            model.vertices().iter().map(convert).collect(),
            model.indices().concat(),
            model.parts(),
            model.has_colors(),
        ),
        _ => {
            let vertex = |position| Vertex {
                position,
                normal: geometry.normal_at(position),
                ..Vertex::default()
            };
            let vertices: Vec<_> =
                geometry.triangles().flatten().map(|it| convert(&vertex(it))).collect();
            let indices = (0..vertices.len() as u32).collect();
            (vertices, indices, &[], false)
        }
    };
    let mut uploader = MaterialUploader::new(gpu, &pipelines.material, has_colors);
    let parts = uploader.parts(own_parts, indices.len() as u32);
    let buffer = |bytes, usage| gpu_util::filled_buffer(&gpu.device, "scenery", bytes, usage);
    MeshBuffers::Solid {
        vertices: buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
        parts,
    }
}

pub(super) fn bind(
    device: &wgpu::Device,
    pipelines: &ScenePipelines,
    bytes: &[u8],
) -> wgpu::BindGroup {
    let buffer = gpu_util::filled_buffer(device, "scenery", bytes, BufferUsages::STORAGE);
    gpu_util::group(device, "scenery", &pipelines.buffer, [buffer.as_entire_binding()])
}

/// `Placement` in `placement.wgsl`.
pub(super) fn placement_record(
    Placement { to_world, .. }: &Placement,
    is_endless: bool,
) -> [Vec4; 4] {
    let rounded = to_world.translation.as_vec3();
    let remainder = (to_world.translation - rounded.as_dvec3()).as_vec3();
    let axis = |index: usize| to_world.matrix3.col(index).as_vec3().extend(remainder[index]);
    [axis(0), axis(1), axis(2), rounded.extend(is_endless.into())]
}
