//! What stands among the particles: the level and stand-ins as solids, and other colliders as outlines.

use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec3};
use mote_effect::{Collider, Space};
use mote_runtime::Transform;
use mote_runtime::authoring::{Bundle, Resources};

use super::geometry::{Geometry, Placement, box_corners};
use super::planes::{self, PAD_RADIUS, Plane};

/// The most shapes that are drawn. Their transforms then fit the smallest limit on a storage binding.
const MAX_PLACEMENTS: usize = 1 << 20;

/// The level and the colliders of a bundle, in world space and grouped by mesh.
#[derive(Clone, Debug, Default)]
pub struct Scenery {
    pub(super) batches: Vec<SceneryBatch>,
    placements: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Solid,
    Outline,
}

/// Copies of one mesh, which one instanced draw covers.
#[derive(Clone, Debug)]
pub(super) struct SceneryBatch {
    pub geometry: Geometry,
    pub style: Style,
    pub placements: Vec<Placement>,
}

impl Scenery {
    /// Stand-ins are left out if the bundle has a level, as they are from the simulation.
    pub fn new(bundle: &Bundle) -> Self {
        let mut scenery = Self::default();
        let fixed = Placement { to_world: DAffine3::IDENTITY, owner: None };
        if let Some(level) = &bundle.level {
            scenery.push(Geometry::Model(level.clone()), Style::Solid, fixed);
        }
        let (mut planes, mut origins, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (index, instance, prepared) in bundle.playing() {
            let to_world = pose(instance.position, instance.rotation, [instance.scale; 3]);
            let is_first_of_effect = seen.insert(&instance.effect);
            origins.push(to_world.translation);
            for collider in &prepared.effect.colliders {
                let parent = match collider.space() {
                    _ if collider.is_stand_in() && bundle.level.is_some() => continue,
                    _ if scenery.placements + planes.len() >= MAX_PLACEMENTS => break,
                    Space::Local => Placement { to_world, owner: Some(index) },
                    // Each instance meets a world plane near itself, and any other shape in one place.
                    Space::World if is_first_of_effect => fixed,
                    Space::World if matches!(collider, Collider::Plane { .. }) => fixed,
                    Space::World => continue,
                };
                match *collider {
                    Collider::Plane { height, normal, .. } => {
                        let plane = Plane::new(normal.into(), height, parent, to_world);
                        if collider.is_stand_in() {
                            planes.push(plane);
                        } else {
                            let disc = plane.placement(PAD_RADIUS * instance.scale / 2.0);
                            scenery.push(Geometry::Disc, Style::Outline, disc);
                        }
                    }
                    _ => scenery.push_collider(collider, &prepared.resources, parent),
                }
            }
        }
        let surfaces = match bundle.lone_effect() {
            Some(_) => planes.iter().map(|plane| (Geometry::Plane, plane.placement(1.0))).collect(),
            None => planes::floor_and_pads(&planes, &origins),
        };
        for (geometry, placement) in surfaces {
            scenery.push(geometry, Style::Solid, placement);
        }
        scenery.decode_textures(bundle);
        scenery
    }

    /// The editor makes its scenery on a worker thread, so this spares the thread that uploads it.
    fn decode_textures(&self, bundle: &Bundle) {
        let solids = self.solids().filter_map(|batch| match &batch.geometry {
            Geometry::Model(model) => Some(&**model),
            _ => None,
        });
        let rigs = bundle.effects.values().flat_map(|it| it.resources.rigs.values());
        for model in solids.chain(rigs.map(|rig| rig.model())) {
            let materials = model.parts().iter().filter_map(|part| part.material.as_ref());
            materials.flat_map(|it| it.textures.iter().flatten()).for_each(|image| _ = image.get());
        }
    }

    /// A lone effect's scenery, with its instance moved from the origin to `transform`.
    pub fn moved(&self, transform: Transform) -> Self {
        let moved = DAffine3::from_scale_rotation_translation(
            DVec3::splat(transform.scale.into()),
            transform.rotation.as_dquat(),
            transform.translation.as_dvec3(),
        );
        let mut scenery = self.clone();
        let placements = scenery.batches.iter_mut().flat_map(|batch| &mut batch.placements);
        for placement in placements.filter(|placement| placement.owner.is_some()) {
            placement.to_world = moved * placement.to_world;
        }
        scenery
    }

    /// Whether an endless plane takes the place of the ground at y = 0.
    pub fn has_floor(&self) -> bool {
        self.solids().any(|batch| batch.geometry == Geometry::Plane)
    }

    /// The box around the solids, other than endless planes.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let finite = self.solids().filter(|batch| batch.geometry != Geometry::Plane);
        let corners = finite.flat_map(|batch| {
            let corners = box_corners(batch.geometry.bounds());
            batch.placements.iter().flat_map(move |placement| {
                corners.map(|it| placement.to_world.transform_point3(it.as_dvec3()).as_vec3())
            })
        });
        corners.map(|it| [it; 2]).reduce(|[low, high], [it, _]| [low.min(it), high.max(it)])
    }

    /// Where a ray first hits a solid, from either side. The solids of instance `ignored` are passed through.
    pub fn raycast(&self, from: DVec3, direction: DVec3, ignored: Option<usize>) -> Option<DVec3> {
        let mut nearest = f64::INFINITY;
        for SceneryBatch { geometry, placements, .. } in self.solids() {
            let bounds = (placements.len() > 1).then(|| geometry.bounds());
            for placement in placements.iter().filter(|it| ignored.is_none() || it.owner != ignored)
            {
                // An affine map keeps the ray's parameter, so hits in different spaces compare.
                let to_local = placement.to_world.inverse();
                let ray = [to_local.transform_point3(from), to_local.transform_vector3(direction)];
                let hit = match geometry {
                    Geometry::Plane => Some(-ray[0].y / ray[1].y).filter(|hit| *hit > 0.0),
                    _ if bounds.is_some_and(|bounds| !ray_hits_box(ray, bounds)) => None,
                    _ => {
                        geometry.triangles().filter_map(|it| ray_triangle(ray, it)).reduce(f64::min)
                    }
                };
                nearest = hit.map_or(nearest, |hit| nearest.min(hit));
            }
        }
        nearest.is_finite().then(|| from + direction * nearest)
    }

    fn solids(&self) -> impl Iterator<Item = &SceneryBatch> {
        self.batches.iter().filter(|batch| batch.style == Style::Solid)
    }

    /// Adds any collider but a plane or an actor. A missing model is left out.
    fn push_collider(&mut self, collider: &Collider, resources: &Resources, parent: Placement) {
        let style = if collider.is_stand_in() { Style::Solid } else { Style::Outline };
        let mut push = |geometry, to_parent: DAffine3| {
            self.push(
                geometry,
                style,
                Placement { to_world: parent.to_world * to_parent, ..parent },
            )
        };
        match *collider {
            Collider::Plane { .. } | Collider::Actor { .. } => {}
            Collider::Sphere { position, radius, .. } => {
                push(Geometry::Sphere, pose(position, [0.0; 3], [radius; 3]))
            }
            Collider::Box { position, rotation, size, .. } => {
                push(Geometry::Cube, pose(position, rotation, size))
            }
            Collider::Capsule { position, rotation, radius, length, .. } => {
                push(Geometry::Cylinder, pose(position, rotation, [radius, length, radius]));
                for end in [-length / 2.0, length / 2.0] {
                    let cap = pose([0.0, end, 0.0], [0.0; 3], [radius; 3]);
                    push(Geometry::Sphere, pose(position, rotation, [1.0; 3]) * cap);
                }
            }
            Collider::Mesh { ref file, position, rotation, scale, .. } => {
                if let Some(model) = resources.model(file) {
                    push(Geometry::Model(model.clone()), pose(position, rotation, [scale; 3]));
                }
            }
        }
    }

    fn push(&mut self, geometry: Geometry, style: Style, placement: Placement) {
        self.placements += 1;
        match self.batches.iter_mut().find(|it| it.geometry == geometry && it.style == style) {
            Some(batch) => batch.placements.push(placement),
            None => {
                self.batches.push(SceneryBatch { geometry, style, placements: vec![placement] })
            }
        }
    }
}

/// A document's position, Euler angles in degrees and scale. A side of 0 stays invertible.
pub(super) fn pose(position: [f64; 3], degrees: [f64; 3], scale: [f64; 3]) -> DAffine3 {
    let [x, y, z] = degrees.map(f64::to_radians);
    DAffine3::from_scale_rotation_translation(
        DVec3::from(scale).max(DVec3::splat(1e-6)),
        DQuat::from_euler(EulerRot::XYZEx, x, y, z),
        position.into(),
    )
}

/// The slab test.
pub(super) fn ray_hits_box([from, direction]: [DVec3; 2], bounds: [Vec3; 2]) -> bool {
    let [low, high] = bounds.map(|corner| (corner.as_dvec3() - from) / direction);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element()
}

/// The Möller–Trumbore test, from either side. Gives the ray's parameter at the hit.
pub(super) fn ray_triangle([from, direction]: [DVec3; 2], triangle: [Vec3; 3]) -> Option<f64> {
    let [a, b, c] = triangle.map(|vertex| vertex.as_dvec3());
    let (first_edge, second_edge, offset) = (b - a, c - a, from - a);
    let (p, q) = (direction.cross(second_edge), offset.cross(first_edge));
    let uvt = DVec3::new(offset.dot(p), direction.dot(q), second_edge.dot(q)) / first_edge.dot(p);
    (uvt.cmpge(DVec3::ZERO).all() && uvt.x + uvt.y <= 1.0).then_some(uvt.z)
}
