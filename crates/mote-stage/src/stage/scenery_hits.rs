//! Finds where a ray meets the level, a collider or an actor, and moves the colliders that keyframes carry.

use glam::{DAffine3, DVec3, Vec3};
use mote_effect::Scene;
use mote_runtime::authoring::Bundle;

use super::geometry::Geometry;
use super::scenery::{Scenery, pose, ray_hits_box, ray_triangle};

/// Where a ray has met the scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneryHit {
    pub position: DVec3,
    /// Of length 1, on the side that the ray came from.
    pub normal: DVec3,
    /// The index of the instance that carries the surface.
    pub owner: Option<usize>,
}

impl SceneryHit {
    fn new([from, direction]: [DVec3; 2], along: f64, normal: DVec3, owner: Option<usize>) -> Self {
        let normal = normal.normalize_or(DVec3::Y);
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Self { position: from + direction * along, normal, owner }
    }

    /// Where a ray first meets each actor of `bundle`, as it is posed and placed at `time`.
    pub fn on_actors(bundle: &Bundle, time: f64, from: DVec3, direction: DVec3) -> Vec<Self> {
        let mut hits = Vec::new();
        for (index, instance) in bundle.scene.instances.iter().enumerate() {
            let seconds = time - instance.start;
            let is_playing = instance.enabled && seconds >= 0.0;
            let Some(own) = bundle.effects.get(&*instance.effect).filter(|_| is_playing) else {
                continue;
            };
            for actor in &own.effect.actors {
                let Some(rig) = own.resources.rigs.get(&*actor.file) else { continue };
                let (position, rotation, scale) = instance.placement_at(seconds);
                let to_local = pose(position, rotation, [scale; 3]).inverse();
                let ray = [to_local.transform_point3(from), to_local.transform_vector3(direction)];
                let triangles = rig.triangles_at(actor, own.effect.prewarm + seconds);
                hits.extend(first_triangle(triangles, ray).map(|(along, normal)| {
                    let normal = to_local.matrix3.transpose() * normal;
                    Self::new([from, direction], along, normal, Some(index))
                }));
            }
        }
        hits
    }
}

impl Scenery {
    /// The first surface on a ray, be it solid or only outlined.
    pub fn hit(&self, from: DVec3, direction: DVec3) -> Option<SceneryHit> {
        let mut nearest: Option<(f64, SceneryHit)> = None;
        for batch in &self.batches {
            let bounds = (batch.placements.len() > 1 && batch.geometry != Geometry::Plane)
                .then(|| batch.geometry.bounds());
            for placement in &batch.placements {
                // An affine map keeps the ray's parameter, so hits in different spaces compare.
                let to_local = placement.to_world.inverse();
                let ray = [to_local.transform_point3(from), to_local.transform_vector3(direction)];
                if bounds.is_none_or(|bounds| ray_hits_box(ray, bounds))
                    && let Some((along, normal)) = first_hit(&batch.geometry, ray)
                    && nearest.is_none_or(|(best, _)| along < best)
                {
                    let normal = to_local.matrix3.transpose() * normal;
                    let hit = SceneryHit::new([from, direction], along, normal, placement.owner);
                    nearest = Some((along, hit));
                }
            }
        }
        nearest.map(|(_, hit)| hit)
    }

    /// The scenery of `scene` with each instance where its keyframes have it at `time`. `None` if they move none of it.
    pub fn at_time(&self, scene: &Scene, time: f64) -> Option<Self> {
        let carried = |owner: Option<usize>| scene.instances.get(owner?).filter(|it| it.moves());
        let mut placements = self.batches.iter().flat_map(|batch| &batch.placements);
        let mut scenery = placements.any(|it| carried(it.owner).is_some()).then(|| self.clone())?;
        for placement in scenery.batches.iter_mut().flat_map(|batch| &mut batch.placements) {
            let Some(instance) = carried(placement.owner) else { continue };
            let (position, rotation, scale) = instance.placement_at(time - instance.start);
            let at_rest: DAffine3 = pose(instance.position, instance.rotation, [instance.scale; 3]);
            placement.to_world =
                pose(position, rotation, [scale; 3]) * at_rest.inverse() * placement.to_world;
        }
        Some(scenery)
    }
}

/// The ray's parameter and the normal, in the geometry's own space. Round shapes are met exactly, not as facets.
fn first_hit(geometry: &Geometry, ray: [DVec3; 2]) -> Option<(f64, DVec3)> {
    let [from, direction] = ray;
    // Meets the unit sphere, or with `axes` flattened, the unit cylinder.
    let round = |axes: DVec3, half_height: f64| {
        let (offset, heading) = (from * axes, direction * axes);
        let middle = -offset.dot(heading) / heading.length_squared();
        let miss = (offset + heading * middle).length_squared();
        let half = ((1.0 - miss) / heading.length_squared()).sqrt();
        let is_on =
            |along: &f64| *along > 0.0 && (from.y + direction.y * along).abs() <= half_height;
        [middle - half, middle + half].into_iter().find(is_on).map(|it| (it, offset + heading * it))
    };
    match geometry {
        Geometry::Plane => {
            Some((-from.y / direction.y, DVec3::Y)).filter(|hit| hit.0 > 0.0 && hit.0.is_finite())
        }
        Geometry::Sphere => round(DVec3::ONE, f64::INFINITY),
        Geometry::Cylinder => round(DVec3::new(1.0, 0.0, 1.0), 0.5),
        _ => first_triangle(geometry.triangles(), ray),
    }
}

fn first_triangle(
    triangles: impl IntoIterator<Item = [Vec3; 3]>,
    ray: [DVec3; 2],
) -> Option<(f64, DVec3)> {
    let hits = triangles.into_iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| vertex.as_dvec3());
        Some((ray_triangle(ray, triangle)?, (b - a).cross(c - a)))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}
