//! Colliders that move with their entities.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use mote_runtime::{ColliderId, ColliderShape, Engine};

use crate::convert;

/// A shape that follows this entity's transform, and stops and pushes the particles of every emitter with `collision`.
///
/// It sweeps from its last place in each frame. Insert it again to have it jump.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct MovingCollider(pub ColliderShape);

impl From<Sphere> for MovingCollider {
    fn from(sphere: Sphere) -> Self {
        Self(ColliderShape::sphere(sphere.radius))
    }
}

impl From<Capsule3d> for MovingCollider {
    fn from(capsule: Capsule3d) -> Self {
        Self(ColliderShape::capsule(capsule.radius, 2.0 * capsule.half_length))
    }
}

impl From<Cuboid> for MovingCollider {
    fn from(cuboid: Cuboid) -> Self {
        Self(ColliderShape::cuboid(convert::vec3(cuboid.size())))
    }
}

/// The engine's colliders, by their entities in the main world.
#[derive(Default)]
pub struct AddedColliders(EntityHashMap<ColliderId>);

pub fn sync_colliders(
    (InMut(engine), InMut(added)): (InMut<Engine>, InMut<AddedColliders>),
    colliders: Query<(Entity, Ref<MovingCollider>, Ref<GlobalTransform>)>,
) {
    let is_stale = |entity: &Entity, _: &mut _| {
        !colliders.get(*entity).is_ok_and(|(_, it, _)| !it.is_changed())
    };
    added.0.extract_if(is_stale).for_each(|(_, id)| engine.remove_collider(id));
    for (entity, collider, place) in &colliders {
        match added.0.get(&entity) {
            Some(id) if place.is_changed() => engine.move_collider(*id, convert::transform(&place)),
            Some(_) => {}
            None => {
                _ = added
                    .0
                    .insert(entity, engine.add_collider(&collider.0, convert::transform(&place)))
            }
        }
    }
}
