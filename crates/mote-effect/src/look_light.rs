//! How particles take light, and how they give it.

use crate::{Color, Curve, TextureFile, record};

record! {
    /// Shading by the sun, the ambient light and point lights.
    pub struct Light {
        /// From its own colour at 0 to fully shaded at 1, over life: a fireball can cool into lit smoke.
        amount: Curve = Curve::default(),
        /// How much light passes through to the far side, as in smoke.
        translucency: f64 = 0.3 => between(0.0, 1.0),
        /// The surface's slopes, with green up, in the texture's layout. Without it, a sprite is shaded as a ball.
        normal_map: Option<TextureFile> = None,
        /// Light maps that take the place of the normal and the translucency. Without it, those two shade it.
        six_way: Option<SixWay> = None,
        /// How much sunlight each particle blocks, as a soft ball. At 1, an opaque one lets a third through its middle.
        shadow: f64 = 0.0 => slider(0.0, 4.0).limits(0.0, 100.0),
    }
}

record! {
    /// How a sprite looks when lit from each of six sides, in two textures with the flipbook's layout.
    pub struct SixWay {
        /// Lit from the right, top and back in red, green and blue. Its alpha serves a look with no texture.
        map_a: TextureFile = TextureFile::default(),
        /// Lit from the left, bottom and front in red, green and blue. Its alpha is how much it glows.
        map_b: TextureFile = TextureFile::default(),
        /// The colour of that glow.
        emission: Color = Color([0.0, 0.0, 0.0, 1.0]),
    }
}

record! {
    /// Makes each particle a light of its own colour, times its alpha.
    pub struct PointLight {
        /// What a white surface gives back when it faces a white particle from 1 m. It falls with the square of the distance.
        intensity: f64 = 1.0 => slider(0.0, 20.0).limits(0.0, 1e9),
        /// The light fades smoothly to nothing at this distance.
        range: f64 = 10.0 => unit("m").slider(0.0, 30.0).limits(0.0, 1e6),
        /// The size of the source. Nearer than this, the light grows no stronger.
        radius: f64 = 0.05 => unit("m").slider(0.0, 2.0).limits(0.0, 1e6),
    }
}
