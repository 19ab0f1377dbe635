//! An effect's colliders, as triangles for the stage to draw.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Quat, Vec3};
use mote_effect::Collider;
use mote_runtime::{
    Transform,
    authoring::{Model, Resources},
};

/// An endless plane is drawn to this far from the origin.
const PLANE_REACH: f32 = 2000.0;
/// The facets around a sphere's equator.
const FACETS: u32 = 96;

/// The surfaces of `colliders`, for [`Stage::set_level`](super::Stage::set_level). A missing model is left out.
pub fn level_triangles(colliders: &[Collider], resources: &Resources) -> Vec<[Vec3; 3]> {
    let mut all = Vec::new();
    let mut add = |place: Transform, triangles: &mut dyn Iterator<Item = [Vec3; 3]>| {
        all.extend(triangles.map(|corners| corners.map(|it| place.point(it))));
    };
    let pose = Transform::from_document;
    for collider in colliders {
        match *collider {
            Collider::Plane { height, normal, .. } => {
                let normal = vector(normal).normalize_or(Vec3::Y);
                let rotation = Quat::from_rotation_arc(Vec3::Y, normal);
                add(Transform { rotation, ..Transform::at(normal * height as f32) }, &mut plane());
            }
            Collider::Sphere { position, radius, .. } => {
                add(pose(position, [0.0; 3], 1.0), &mut capsule(radius as f32, 0.0));
            }
            Collider::Box { position, rotation, size, .. } => {
                add(pose(position, rotation, 1.0), &mut Model::cuboid(vector(size)).triangles());
            }
            Collider::Capsule { position, rotation, radius, length, .. } => {
                add(pose(position, rotation, 1.0), &mut capsule(radius as f32, length as f32));
            }
            Collider::Mesh { ref file, position, rotation, scale, .. } => {
                if let Some(model) = resources.model(file) {
                    add(pose(position, rotation, scale), &mut model.triangles());
                }
            }
        }
    }
    all
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    DVec3::from(numbers).as_vec3()
}

/// Rings that widen outward, since one huge triangle's depth would be too coarse near the effect.
fn plane() -> impl Iterator<Item = [Vec3; 3]> {
    let radii = (0..6).rev().map(|ring| PLANE_REACH / 4f32.powi(ring));
    turned([0.0].into_iter().chain(radii).map(|radius| [radius, 0.0]).collect(), 8)
}

fn capsule(radius: f32, length: f32) -> impl Iterator<Item = [Vec3; 3]> {
    let rings = FACETS / 4;
    let top = (0..=rings).map(|ring| {
        let (sin, cos) = (ring as f32 / rings as f32 * FRAC_PI_2).sin_cos();
        [radius * sin, radius * cos + length / 2.0]
    });
    let bottom = top.clone().rev().map(|[out, up]| [out, -up]);
    turned(top.chain(bottom).collect(), FACETS)
}

/// Sweeps an outline, as distances from the Y axis and heights, around that axis.
fn turned(outline: Vec<[f32; 2]>, facets: u32) -> impl Iterator<Item = [Vec3; 3]> {
    let corner = move |[out, up]: [f32; 2], facet: u32| {
        let (sin, cos) = ((facet % facets) as f32 / facets as f32 * TAU).sin_cos();
        Vec3::new(out * sin, up, out * cos)
    };
    let quads =
        (1..outline.len()).flat_map(move |ring| (0..facets).map(move |facet| (ring, facet)));
    quads.flat_map(move |(ring, facet)| {
        let [[a, b], [c, d]] = [outline[ring - 1], outline[ring]]
            .map(|point| [corner(point, facet), corner(point, facet + 1)]);
        [[a, c, b], [b, c, d]]
    })
}
