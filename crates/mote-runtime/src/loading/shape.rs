//! Shapes, as `shaders/simulate/shapes.wgsl` reads them.

use std::sync::Arc;

use glam::Vec3;
use mote_effect::Shape;

use super::{LoadError, Work};
use crate::{memory::Blob, resources::Model};

const POINT: u32 = 0;
const BALL: u32 = 1;
const CONE: u32 = 2;
const BOX: u32 = 3;
const RING: u32 = 4;
const TORUS: u32 = 5;
const MESH: u32 = 6;

pub(super) struct PackedShape {
    pub kind: u32,
    /// Three numbers that the kind names, and whether births keep to the surface.
    pub size: [f32; 4],
    pub mesh: Option<Arc<Blob>>,
}

pub(super) fn pack(shape: &Shape, work: &Work<'_>) -> Result<PackedShape, LoadError> {
    let mut mesh = None;
    let (kind, [x, y, z], surface) = match *shape {
        Shape::Point => (POINT, [0.0; 3], false),
        Shape::Sphere { radius, surface } => (BALL, [radius, 2.0, 0.0], surface),
        Shape::Hemisphere { radius, surface } => (BALL, [radius, 1.0, 0.0], surface),
        Shape::Disc { radius } => (CONE, [radius, 0.0, 0.0], false),
        Shape::Cone { angle, radius } => {
            (CONE, [radius, 1.0 - angle.to_radians().cos(), 0.0], false)
        }
        Shape::Box { size, surface } => (BOX, size, surface),
        Shape::Line { length } => (BOX, [length, 0.0, 0.0], false),
        Shape::Ring { radius, width, arc } => {
            (RING, [(radius - width / 2.0).max(0.0), radius + width / 2.0, arc / 360.0], false)
        }
        Shape::Torus { radius, tube_radius, surface } => {
            (TORUS, [radius, tube_radius, 0.0], surface)
        }
        Shape::Mesh { ref file } => {
            if let Some(model) = work.resources.model(file) {
                mesh = Some(work.haste.once(&model.by_area, || Arc::new(by_area(model)))?.clone());
            }
            (if mesh.is_some() { MESH } else { POINT }, [0.0; 3], false)
        }
    };
    Ok(PackedShape { kind, size: [x, y, z, surface.into()].map(|number| number as f32), mesh })
}

fn by_area(model: &Model) -> Blob {
    let area = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).length()
    };
    let whole = model.triangles().map(area).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut blob = Blob::default();
    blob.push_words([model.triangle_count() as u32, 0, 0, 0]);
    let mut so_far = 0.0;
    for corners in model.triangles() {
        so_far += area(corners);
        corners.into_iter().for_each(|corner| blob.push_vector(corner, (so_far / whole) as f32));
    }
    blob
}
