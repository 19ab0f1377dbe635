//! A particle's size and rotation on each of its three axes.

use crate::{Curve, Key, Ranged, record};

record! {
    /// Stretches a particle along its own axes. A sprite's X is right, its Y is up and its Z faces the viewer.
    pub struct SizeByAxis {
        /// Multiplies the size along X.
        x: Ranged = Ranged::exactly(1.0) => slider(0.0, 4.0),
        /// Multiplies the size along Y.
        y: Ranged = Ranged::exactly(1.0) => slider(0.0, 4.0),
        /// Multiplies the size along Z.
        z: Ranged = Ranged::exactly(1.0) => slider(0.0, 4.0),
        /// Multiplies `x`, from birth at 0 to death at 1.
        x_over_life: Curve = Curve::default(),
        /// Multiplies `y`, from birth at 0 to death at 1.
        y_over_life: Curve = Curve::default(),
        /// Multiplies `z`, from birth at 0 to death at 1.
        z_over_life: Curve = Curve::default(),
    }
}

record! {
    /// Turns a particle from the way it faces: about X, then Y, then Z. Its `angle` and `spin` turn with it.
    pub struct RotationByAxis {
        /// The angle about X at birth.
        x: Ranged = Ranged::exactly(0.0) => unit("°").slider(-180.0, 180.0),
        /// The angle about Y at birth.
        y: Ranged = Ranged::exactly(0.0) => unit("°").slider(-180.0, 180.0),
        /// The angle about Z at birth.
        z: Ranged = Ranged::exactly(0.0) => unit("°").slider(-180.0, 180.0),
        /// How fast the angle about X grows.
        x_spin: Ranged = Ranged::exactly(0.0) => unit("°/s").slider(-360.0, 360.0),
        /// How fast the angle about Y grows.
        y_spin: Ranged = Ranged::exactly(0.0) => unit("°/s").slider(-360.0, 360.0),
        /// How fast the angle about Z grows.
        z_spin: Ranged = Ranged::exactly(0.0) => unit("°/s").slider(-360.0, 360.0),
        /// Degrees added about X, from birth at 0 to death at 1. Set the multiplier to the whole turn.
        x_over_life: Curve = no_turn(),
        /// Degrees added about Y, from birth at 0 to death at 1. Set the multiplier to the whole turn.
        y_over_life: Curve = no_turn(),
        /// Degrees added about Z, from birth at 0 to death at 1. Set the multiplier to the whole turn.
        z_over_life: Curve = no_turn(),
    }
}

/// A ramp that adds nothing until it is given a multiplier.
fn no_turn() -> Curve {
    Curve { keys: vec![Key::new(0.0, 0.0), Key::new(1.0, 1.0)], scale: 0.0, ..Curve::default() }
}
