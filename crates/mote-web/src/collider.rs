//! Colliders that the page moves.

use glam::Vec3;
use mote_runtime::{ColliderId, ColliderShape};
use wasm_bindgen::prelude::*;

use crate::{engine::Engine, instance::transform};

#[wasm_bindgen]
pub struct Collider(ColliderId);

#[wasm_bindgen]
impl Engine {
    /// `sizes` are none for a plane, a capsule's radius and length, or a box's three sides.
    pub fn add_collider(&mut self, sizes: &[f32], place: &[f32]) -> Collider {
        let shape = match *sizes {
            [radius, length] => ColliderShape::capsule(radius, length),
            [x, y, z] => ColliderShape::cuboid(Vec3::new(x, y, z)),
            _ => ColliderShape::plane(),
        };
        Collider(self.runtime.add_collider(&shape, transform(place)))
    }

    pub fn move_collider(&mut self, collider: &Collider, place: &[f32], teleports: bool) {
        match teleports {
            true => self.runtime.teleport_collider(collider.0, transform(place)),
            false => self.runtime.move_collider(collider.0, transform(place)),
        }
    }

    pub fn remove_collider(&mut self, collider: Collider) {
        self.runtime.remove_collider(collider.0);
    }
}
