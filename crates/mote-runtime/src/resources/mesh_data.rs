//! A model's triangles in the heap. Collision and emission share one copy.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::model::Model;
use crate::gpu::HeapData;

/// Along the triangle's normal, and twice as long as its area.
pub(super) fn area_vector(vertices: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = vertices.map(|vertex| vertex.as_dvec3());
    (b - a).cross(c - a)
}

/// Three rows a triangle, in the model's order. Each is a vertex, and their `w`s make up the unit normal.
pub(super) fn triangle_data(model: &Model) -> Arc<HeapData> {
    let build = || {
        let mut data = HeapData::default();
        for vertices in model.triangles() {
            let normal = area_vector(vertices).normalize_or_zero().as_vec3();
            (0..3).for_each(|axis| data.push_vector(vertices[axis], normal[axis]));
        }
        Arc::new(data)
    };
    model.heap_data.triangles.get_or_init(build).clone()
}

/// The cumulative distribution of the triangles' areas, as `place_on_mesh` in `shaders/simulate/shapes.wgsl` reads it.
pub(crate) fn area_distribution(model: &Model) -> Arc<HeapData> {
    let areas = || model.triangles().map(|vertices| area_vector(vertices).length());
    let whole = areas().sum::<f64>().max(f64::MIN_POSITIVE);
    let shares = areas().scan(0.0, |sum, area| {
        *sum += area;
        Some(((*sum / whole) as f32).to_bits())
    });
    let words: Vec<_> =
        [model.triangle_count() as u32, 0, 0, 0].into_iter().chain(shares).collect();
    let mut data = HeapData::of(&words);
    data.point_to(1, Some(triangle_data(model)));
    Arc::new(data)
}
