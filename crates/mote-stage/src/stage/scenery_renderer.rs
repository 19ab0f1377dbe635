//! Uploads a [`Scenery`] and draws it, with one instanced draw for each mesh.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use mote_runtime::gpu_util::{self, BindingKind, Raster};

use super::frame::Frame;
use super::geometry::{Geometry, Placement};
use super::scenery::{Scenery, SceneryBatch, Style};
use super::settings::{SceneryShading, StageSettings};

/// Keeps each buffer of a mesh well inside the smallest limit on a storage binding. It holds whole
/// triangles and whole segments.
const VERTICES_PER_BUFFER: usize = 3 << 20;

#[derive(Debug)]
pub(super) struct SceneryRenderer {
    solid: wgpu::RenderPipeline,
    outline: wgpu::RenderPipeline,
    buffer_layout: wgpu::BindGroupLayout,
    /// Each mesh, with its range of the placements.
    draws: Vec<(GpuMesh, Range<u32>)>,
    placements: Option<wgpu::BindGroup>,
    pub shading: SceneryShading,
}

#[derive(Debug)]
struct GpuMesh {
    geometry: Geometry,
    style: Style,
    center: Vec3,
    /// Each buffer of positions, with the number of vertices to draw from it.
    buffers: Vec<(wgpu::BindGroup, u32)>,
}

impl SceneryRenderer {
    pub fn new(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        uniform_layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let buffer_layout =
            gpu_util::layout(device, "scenery", wgpu::ShaderStages::VERTEX, &[BindingKind::Read]);
        let pipeline = |label, entries, blend: Option<wgpu::BlendState>| {
            let nearer = wgpu::CompareFunction::Greater;
            Raster {
                label,
                module,
                entries,
                groups: &[uniform_layout, &buffer_layout, &buffer_layout],
                constants: &[],
                format: Frame::COLOR_FORMAT,
                blend,
                depth: Some(gpu_util::depth_test(Frame::DEPTH_FORMAT, nearer, blend.is_none())),
            }
            .build(device)
        };
        let blended = Some(wgpu::BlendState::ALPHA_BLENDING);
        Self {
            solid: pipeline("solid scenery", ["solid_vertex", "solid_fragment"], None),
            outline: pipeline("collider outlines", ["outline_vertex", "outline_fragment"], blended),
            buffer_layout,
            draws: Vec::new(),
            placements: None,
            shading: SceneryShading::default(),
        }
    }

    /// A mesh that the last scenery had too is not uploaded again.
    pub fn upload(&mut self, device: &wgpu::Device, scenery: &Scenery) {
        let mut old = std::mem::take(&mut self.draws);
        let (mut records, mut sum) = (Vec::new(), DVec3::ZERO);
        for SceneryBatch { geometry, style, placements } in &scenery.batches {
            let kept =
                old.iter().position(|(it, _)| it.geometry == *geometry && it.style == *style);
            let mesh = match kept {
                Some(index) => old.swap_remove(index).0,
                None => self.upload_mesh(device, geometry, *style),
            };
            let first = records.len() as u32;
            for placement in placements {
                records.push(placement_record(placement, *geometry == Geometry::Plane));
                sum += placement.to_world.transform_point3(mesh.center.as_dvec3());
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
        self.placements =
            (!records.is_empty()).then(|| self.bind(device, bytemuck::cast_slice(&records)));
    }

    /// Group 0 has to hold the frame's uniforms.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, settings: &StageSettings) {
        let Some(placements) = &self.placements else { return };
        let styles = [
            (Style::Solid, &self.solid, settings.level),
            (Style::Outline, &self.outline, settings.collider_outlines),
        ];
        for (style, pipeline, _) in styles.into_iter().filter(|(.., shown)| *shown) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(2, placements, &[]);
            for (mesh, instances) in self.draws.iter().filter(|(mesh, _)| mesh.style == style) {
                for (positions, vertices) in &mesh.buffers {
                    pass.set_bind_group(1, positions, &[]);
                    pass.draw(0..*vertices, instances.clone());
                }
            }
        }
    }

    fn upload_mesh(&self, device: &wgpu::Device, geometry: &Geometry, style: Style) -> GpuMesh {
        // A segment's two ends are drawn as a quad of six vertices.
        let (positions, vertices_per_position) = match style {
            Style::Solid => (geometry.triangles().flatten().collect(), 1),
            Style::Outline => (geometry.outline().into_flattened(), 3),
        };
        let buffers = positions.chunks(VERTICES_PER_BUFFER).map(|part| {
            (
                self.bind(device, bytemuck::cast_slice(part)),
                part.len() as u32 * vertices_per_position,
            )
        });
        let [low, high] = geometry.bounds();
        let (geometry, center) = (geometry.clone(), low.midpoint(high));
        GpuMesh { geometry, style, center, buffers: buffers.collect() }
    }

    fn bind(&self, device: &wgpu::Device, bytes: &[u8]) -> wgpu::BindGroup {
        let buffer = gpu_util::filled_buffer(device, "scenery", bytes, wgpu::BufferUsages::STORAGE);
        gpu_util::group(device, "scenery", &self.buffer_layout, [buffer.as_entire_binding()])
    }
}

/// `Placement` in `scenery.wgsl`.
fn placement_record(Placement { to_world, .. }: &Placement, is_endless: bool) -> [Vec4; 4] {
    let rounded = to_world.translation.as_vec3();
    let remainder = (to_world.translation - rounded.as_dvec3()).as_vec3();
    let axis = |index: usize| to_world.matrix3.col(index).as_vec3().extend(remainder[index]);
    [axis(0), axis(1), axis(2), rounded.extend(is_endless.into())]
}
