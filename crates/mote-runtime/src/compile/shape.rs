//! Shapes, as `shaders/simulate/shapes.wgsl` reads them.

use std::sync::Arc;

use mote_effect::Shape;

use super::{
    context::{Context, LoadError},
    encoding::Encoding,
};
use crate::{gpu::HeapData, resources::area_distribution};

const POINT: u32 = 0;
const BALL: u32 = 1;
const CONE: u32 = 2;
const BOX: u32 = 3;
const RING: u32 = 4;
const TORUS: u32 = 5;
const MESH: u32 = 6;
const SEGMENT: u32 = 16;
const PATH: u32 = 17;
const SKIN: u32 = 18;

pub(super) struct PackedShape {
    pub kind: u32,
    /// Three numbers that the kind names.
    pub size: [f64; 3],
    pub surface_only: bool,
    pub mesh: Option<Arc<HeapData>>,
}

pub(super) fn pack(shape: &Shape, cx: Context<'_>) -> Result<PackedShape, LoadError> {
    let mut mesh = None;
    let (kind, size, surface_only) = match *shape {
        Shape::Point => (POINT, [0.0; 3], false),
        Shape::Sphere { radius, surface } => (BALL, [radius, 2.0, 0.0], surface),
        Shape::Hemisphere { radius, surface } => (BALL, [radius, 1.0, 0.0], surface),
        Shape::Disc { radius } => (CONE, [radius, 0.0, 0.0], false),
        Shape::Cone { angle, radius } => {
            (CONE, [radius, 1.0 - angle.to_radians().cos(), 0.0], false)
        }
        Shape::Box { size, surface } => (BOX, size, surface),
        Shape::Line { length } => (BOX, [length, 0.0, 0.0], false),
        Shape::Segment { radius, places, outward, .. } => {
            (SEGMENT, [radius, places.unwrap_or(0).into(), outward.into()], false)
        }
        Shape::Path { radius, places, outward } => {
            (PATH, [radius, places.unwrap_or(0).into(), outward.into()], false)
        }
        Shape::Ring { radius, width, arc } => (RING, [radius, width, arc], false),
        Shape::Torus { radius, tube_radius, surface } => {
            (TORUS, [radius, tube_radius, 0.0], surface)
        }
        Shape::Skin { .. } => (SKIN, [0.0; 3], false),
        Shape::Mesh { ref file } => {
            let distribution = |model| {
                cx.policy.require(
                    model,
                    |it: &crate::resources::Model| &it.heap_data.areas,
                    area_distribution,
                )
            };
            mesh = cx.resources.model(file).map(distribution).transpose()?;
            (if mesh.is_some() { MESH } else { POINT }, [0.0; 3], false)
        }
    };
    Ok(PackedShape { kind, size, surface_only, mesh })
}

/// Which of [`PackedShape::size`] a field of a shape starts at, and its encoding.
pub(super) fn locate(field: &str) -> Option<(usize, Encoding)> {
    match field {
        "radius" | "size" | "length" => Some((0, Encoding::Floats)),
        "width" | "tube_radius" | "places" => Some((1, Encoding::Floats)),
        "angle" => Some((1, Encoding::CapHeight)),
        "arc" => Some((2, Encoding::Floats)),
        _ => None,
    }
}
