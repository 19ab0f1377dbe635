//! The coordinate space of particles and colliders.

use crate::choice;

choice! {
    /// The space that particles or colliders live in.
    pub enum Space {
        /// They stay where they are when their emitter or instance moves.
        World,
        /// They move, turn and scale with it.
        Local,
    }
}
