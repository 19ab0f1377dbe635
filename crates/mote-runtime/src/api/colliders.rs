//! A game's own colliders, which the colliding particles of every instance meet.

use super::engine::Engine;
use crate::{compile::ColliderShape, sim::ColliderId, transform::Transform};

impl Engine {
    /// Adds a collider that stops and pushes the particles of every emitter with `collision`.
    /// Unlike a [level](Self::set_level), it can move, and it leaves stand-ins in place.
    pub fn add_collider(&mut self, shape: &ColliderShape, place: Transform) -> ColliderId {
        self.simulation.add_collider(shape, place)
    }

    /// Moves it. It sweeps all the way from its last place, however far that is, turning the short way.
    /// A transform that is not finite is ignored.
    pub fn move_collider(&mut self, id: ColliderId, place: Transform) {
        self.simulation.move_collider(id, place, false);
    }

    /// Moves it without touching what lies between.
    pub fn teleport_collider(&mut self, id: ColliderId, place: Transform) {
        self.simulation.move_collider(id, place, true);
    }

    /// Takes it away from the next step on.
    pub fn remove_collider(&mut self, id: ColliderId) {
        self.simulation.remove_collider(id);
    }
}
