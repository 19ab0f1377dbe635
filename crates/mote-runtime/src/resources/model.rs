//! Triangles, for drawing, colliding with and emitting from.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use glam::{Vec2, Vec3, Vec4};

use super::ModelPart;
use crate::gpu::HeapData;

/// One vertex of a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// Zero where the model gives none, and the triangle's own serves.
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear, with straight alpha. White where the model gives none.
    pub color: Vec4,
}

impl Default for Vertex {
    fn default() -> Self {
        Self { position: Vec3::ZERO, normal: Vec3::ZERO, uv: Vec2::ZERO, color: Vec4::ONE }
    }
}

/// A whole file's triangles in one space. A triangle's front is the side from which its vertices run anticlockwise.
pub struct Model {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    parts: Vec<ModelPart>,
    pub(crate) heap_data: ModelHeapData,
}

/// A model as the simulation reads it. Each part is built when an effect first needs it.
#[derive(Default)]
pub(crate) struct ModelHeapData {
    /// The other two both point into this.
    pub triangles: OnceLock<Arc<HeapData>>,
    pub bvh: OnceLock<Arc<HeapData>>,
    pub areas: OnceLock<Arc<HeapData>>,
}

impl Model {
    /// The most triangles in a model. Its BVH then fits a binding of 128 MiB.
    pub const MAX_TRIANGLES: usize = 1_500_000;

    /// `None` unless there are from 1 to [`Self::MAX_TRIANGLES`] triangles, each index names a
    /// vertex and every number is finite.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Option<Self> {
        let indexed = triangles.as_flattened().iter().all(|&at| (at as usize) < vertices.len());
        let finite = vertices.iter().all(|it| {
            it.position.is_finite()
                && it.normal.is_finite()
                && it.uv.is_finite()
                && it.color.is_finite()
        });
        ((1..=Self::MAX_TRIANGLES).contains(&triangles.len()) && indexed && finite).then_some(
            Self { vertices, triangles, parts: Vec::new(), heap_data: ModelHeapData::default() },
        )
    }

    /// A box about the origin, with the whole texture on each face.
    pub fn cuboid(size: Vec3) -> Self {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (normal, across) = (Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3]);
            let first = vertices.len() as u32;
            vertices.extend([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
                let on_face = across * (uv.x - 0.5) + normal.cross(across) * (uv.y - 0.5);
                Vertex { position: (normal * 0.5 + on_face) * size, normal, uv, color: Vec4::ONE }
            }));
            triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|at| first + at)));
        }
        Self { vertices, triangles, parts: Vec::new(), heap_data: ModelHeapData::default() }
    }

    /// Gives its triangles their materials. The parts follow one another, and cover them all.
    pub fn with_parts(self, parts: Vec<ModelPart>) -> Self {
        Self { parts, ..self }
    }

    /// Empty for a model that did not come from a glTF file.
    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    /// Stands in for a model that is missing or broken.
    pub fn placeholder() -> Self {
        Self::cuboid(Vec3::ONE)
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Whether any vertex is other than opaque white.
    pub fn has_colors(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.color != Vec4::ONE)
    }

    pub fn indices(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// The positions of each triangle's vertices.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|at| self.vertices[at as usize].position))
    }

    /// Three for each triangle, each with a unit normal.
    pub fn triangle_vertices(&self) -> impl Iterator<Item = Vertex> {
        self.triangles.iter().zip(self.triangles()).flat_map(|(indices, [a, b, c])| {
            let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let vertices = indices.map(|at| self.vertices[at as usize]);
            vertices.map(|vertex| Vertex { normal: vertex.normal.normalize_or(flat), ..vertex })
        })
    }

    /// The lowest and highest corner of the box around the triangles.
    pub fn bounds(&self) -> [Vec3; 2] {
        let grow = |[low, high]: [Vec3; 2], point| [low.min(point), high.max(point)];
        self.triangles().flatten().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} triangles)", self.triangles.len())
    }
}
