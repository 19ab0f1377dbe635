//! A collider on its own, for the list that all instances' particles meet.

use std::sync::Arc;

use glam::Vec3;
use mote_effect::{Collider, Space};

use super::{
    colliders::{Level, LevelError, PackedCollider, list},
    context::{Context, LoadError, collect_all},
};
use crate::{
    gpu::HeapData,
    resources::{Model, build_bvh},
    transform::Transform,
};

/// The largest length of a shape, in metres.
const MAX_LENGTH: f32 = 1e9;

/// The shape of a collider that a game [adds](crate::Engine::add_collider) and moves. It is solid from both
/// sides. Clones share it. A length that is negative or not a number counts as 0.
#[derive(Clone, Debug)]
pub struct ColliderShape {
    /// A list of this one collider.
    pub(crate) data: Arc<HeapData>,
    /// The centre and radius of a sphere around it.
    pub(crate) bounds: (Vec3, f32),
    /// False for an effect's collider that stays in the world.
    pub(crate) follows_owner: bool,
}

fn usable(length: f32) -> f32 {
    if length > 0.0 { length.min(MAX_LENGTH) } else { 0.0 }
}

impl ColliderShape {
    /// An endless plane through the origin, which faces +Y.
    pub fn plane() -> Self {
        Self::of(PackedCollider::plane(Vec3::Y, 0.0), true)
    }

    /// A sphere about the origin.
    pub fn sphere(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// A cylinder along Y with round ends. `length` leaves out the ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let end = Vec3::Y * usable(length) / 2.0;
        Self::of(PackedCollider::capsule(-end, end, usable(radius).into()), true)
    }

    /// A box about the origin, of this full width, height and depth.
    pub fn cuboid(size: Vec3) -> Self {
        Self::of_model(&Model::cuboid(size.map(usable)))
    }

    /// Builds a BVH over `triangles`, as [`Level::new`] does.
    pub fn mesh(triangles: &[[Vec3; 3]]) -> Result<Self, LevelError> {
        Ok(Self::of_model(&Level::model_of(triangles)?))
    }

    fn of_model(model: &Model) -> Self {
        Self::of(PackedCollider::mesh(build_bvh(model), Transform::IDENTITY), true)
    }

    fn of(packed: PackedCollider, follows_owner: bool) -> Self {
        Self { bounds: packed.bounds, data: list(&[packed]), follows_owner }
    }

    /// Those of an effect's colliders that are `shared`, other than actors.
    pub(super) fn shared_in(
        colliders: &[Collider],
        cx: Context<'_>,
    ) -> Result<Vec<Self>, LoadError> {
        let shapes = colliders.iter().filter(|it| it.is_shared()).map(|collider| {
            let packed = PackedCollider::new(collider, cx)?;
            Ok(packed.map(|it| Self::of(it, *collider.space() == Space::Local)))
        });
        Ok(collect_all(shapes)?.into_iter().flatten().collect())
    }
}
