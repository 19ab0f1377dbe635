//! The meshes that scenery is made of, as triangles and as outlines.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use mote_runtime::authoring::Model;

/// The radius to which an endless plane is drawn, in metres.
const PLANE_RADIUS: f32 = 2000.0;
/// The facets around a round shape.
const FACETS: u32 = 64;
/// Finding creases takes a hash table of edges, so a larger model is outlined by its box.
const MAX_CREASE_TRIANGLES: usize = 50_000;
/// The cosine of the least angle between two triangles at which their edge is a crease.
const CREASE_COSINE: f32 = 0.85;

/// A mesh in its own space. The primitives are centred on the origin, about the Y axis.
#[derive(Clone, Debug)]
pub(super) enum Geometry {
    Model(Arc<Model>),
    /// With sides of 1.
    Cube,
    /// With a radius of 1.
    Sphere,
    /// With a radius and a length of 1, and open ends.
    Cylinder,
    /// With a radius of 1.
    Disc,
    /// Endless: the vertex shader keeps its centre under the camera.
    Plane,
}

/// One copy of a mesh in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub to_world: DAffine3,
    /// The index of the one instance that carries it.
    pub owner: Option<usize>,
}

/// Models are compared by identity.
impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Model(model), Self::Model(other)) => Arc::ptr_eq(model, other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Geometry {
    pub fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        let (profile, facets) = match self {
            Self::Model(model) => return Box::new(model.triangles()),
            Self::Cube => {
                let triangles: Vec<_> = Model::cuboid(Vec3::ONE).triangles().collect();
                return Box::new(triangles.into_iter());
            }
            Self::Sphere => {
                let angles = (0..=FACETS / 2).map(|ring| ring as f32 / (FACETS / 2) as f32 * PI);
                (angles.map(|angle| angle.sin_cos().into()).collect(), FACETS)
            }
            Self::Cylinder => (vec![[1.0, 0.5], [1.0, -0.5]], FACETS),
            Self::Disc => (vec![[0.0, 0.0], [1.0, 0.0]], FACETS),
            // Rings that widen outward: one huge triangle's depth would be too coarse near the camera.
            Self::Plane => {
                let radii = (0..6).rev().map(|ring| PLANE_RADIUS / 4f32.powi(ring));
                ([0.0].into_iter().chain(radii).map(|radius| [radius, 0.0]).collect(), 8)
            }
        };
        Box::new(revolve(profile, facets))
    }

    /// The normal at a primitive's vertex, or zero where its faces are flat.
    pub fn normal_at(&self, position: Vec3) -> Vec3 {
        match self {
            Self::Model(_) | Self::Cube => Vec3::ZERO,
            Self::Sphere => position,
            Self::Cylinder => position.with_y(0.0),
            Self::Disc | Self::Plane => Vec3::Y,
        }
    }

    /// The lowest and highest corner of the box around the triangles.
    pub fn bounds(&self) -> [Vec3; 2] {
        let grow = |[low, high]: [Vec3; 2], point| [low.min(point), high.max(point)];
        self.triangles().flatten().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }

    /// Line segments that show the shape and hide little behind it.
    pub fn outline(&self) -> Vec<[Vec3; 2]> {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        match self {
            Self::Model(model) => {
                let bounds = model.bounds();
                let mut lines = match model.triangle_count() {
                    ..=MAX_CREASE_TRIANGLES => creases(model),
                    _ => box_edges(bounds),
                };
                lines.extend(cross_sections(model, bounds[0].midpoint(bounds[1])));
                lines
            }
            Self::Cube => box_edges([Vec3::splat(-0.5), Vec3::splat(0.5)]),
            Self::Sphere => [circle(x, y), circle(y, z), circle(z, x)].concat(),
            Self::Cylinder => [x, -x, z, -z].map(|side| [side - y / 2.0, side + y / 2.0]).to_vec(),
            Self::Disc | Self::Plane => {
                [circle(z, x), vec![[-x, x], [-z, z], [Vec3::ZERO, y / 8.0]]].concat()
            }
        }
    }
}

/// Sweeps a profile, given as distances from the Y axis and heights, around that axis.
fn revolve(profile: Vec<[f32; 2]>, facets: u32) -> impl Iterator<Item = [Vec3; 3]> {
    let vertex = move |[radius, height]: [f32; 2], facet: u32| {
        let (sin, cos) = ((facet % facets) as f32 / facets as f32 * TAU).sin_cos();
        Vec3::new(radius * sin, height, radius * cos)
    };
    let quads =
        (1..profile.len()).flat_map(move |ring| (0..facets).map(move |facet| (ring, facet)));
    quads.flat_map(move |(ring, facet)| {
        let [[a, b], [c, d]] = [profile[ring - 1], profile[ring]]
            .map(|point| [vertex(point, facet), vertex(point, facet + 1)]);
        [[a, c, b], [b, c, d]]
    })
}

fn circle(first_axis: Vec3, second_axis: Vec3) -> Vec<[Vec3; 2]> {
    let point = |facet: u32| {
        let (sin, cos) = (facet as f32 / FACETS as f32 * TAU).sin_cos();
        first_axis * cos + second_axis * sin
    };
    (0..FACETS).map(|facet| [point(facet), point(facet + 1)]).collect()
}

pub(super) fn box_corners([low, high]: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        Vec3::select(glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), high, low)
    })
}

fn box_edges(bounds: [Vec3; 2]) -> Vec<[Vec3; 2]> {
    let corners = box_corners(bounds);
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    edges.filter(|[from, to]| from != to).map(|edge| edge.map(|index| corners[index])).collect()
}

/// The edges that belong to one triangle, or at which two meet at an angle.
fn creases(model: &Model) -> Vec<[Vec3; 2]> {
    let mut unmatched = HashMap::new();
    let mut lines = Vec::new();
    for [a, b, c] in model.triangles() {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for edge in [[a, b], [b, c], [c, a]] {
            // Vertices are split at UV seams, so edges are matched by position.
            let mut key = edge.map(|point| (point + 0.0).to_array().map(f32::to_bits));
            key.sort_unstable();
            match unmatched.remove(&key) {
                None => drop(unmatched.insert(key, (edge, normal))),
                Some((_, other)) if normal.dot(other).abs() < CREASE_COSINE => lines.push(edge),
                Some(_) => {}
            }
        }
    }
    lines.extend(unmatched.into_values().map(|(edge, _)| edge));
    lines
}

/// Where the three axis planes through `center` cut the model. A smooth model has no other lines.
fn cross_sections(model: &Model, center: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    model.triangles().flat_map(move |[a, b, c]| {
        (0..3).filter_map(move |axis| {
            let mut crossings = [[a, b], [b, c], [c, a]].into_iter().filter_map(|[from, to]| {
                let [start, end] = [from, to].map(|point| point[axis] - center[axis]);
                ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)))
            });
            Some([crossings.next()?, crossings.next()?])
        })
    })
}
