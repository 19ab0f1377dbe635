//! How particles are drawn.

use crate::{Color, Curve, Gradient, PictureFile, Ranged, choice, record};

record! {
    /// How an emitter's particles are drawn.
    pub struct Look {
        /// The width of a particle.
        size: Ranged = Ranged::exactly(0.1) => unit("m").non_negative(2.0),
        /// Multiplies the size, from birth at 0 to death at 1.
        size_over_life: Curve = Curve::default(),
        /// The base colour. Values above 1 glow.
        color: Color = Color::WHITE,
        /// Each particle takes a random colour between `color` and this one.
        other_color: Option<Color> = None,
        /// Multiplies the colour, from birth at 0 to death at 1.
        color_over_life: Gradient = Gradient::default(),
        /// How a particle combines with what is behind it.
        blend: Blend = Blend::Additive,
        /// The picture on each particle. Without it, a soft round dot.
        texture: Option<PictureFile> = None,
    }
}

choice! {
    /// How a particle combines with what is behind it.
    pub enum Blend {
        /// Adds light, as fire and sparks do.
        Additive,
        /// Covers what is behind by its alpha, as smoke does.
        Alpha,
    }
}
