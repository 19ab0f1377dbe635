//! The surroundings that the editor and `mote render` show a document in. Games ignore them.

use crate::{Color, choice, record};

record! {
    /// The surroundings, light and camera that the editor and `mote render` use. Games ignore them.
    pub struct Stage {
        /// What lies behind everything.
        backdrop: Backdrop = Backdrop::Studio,
        /// Lines on the ground, a metre apart.
        grid: bool = true,
        /// The colour of stand-in colliders, and of a level's surfaces that have no material.
        ground: Color = Color([0.06, 0.065, 0.075, 1.0]),
        /// How glossy those surfaces are, from matte at 0 to wet at 1.
        gloss: f64 = 0.0 => between(0.0, 1.0),
        /// Where the sun stands, turning from +Z toward +X.
        sun_heading: f64 = -48.0 => unit("°").slider(-180.0, 180.0),
        /// The sun's angle above the horizon.
        sun_height: f64 = 48.0 => unit("°").between(-90.0, 90.0),
        /// What a white surface gives back when it faces the sun.
        sun: Color = Color([1.0, 0.92, 0.8, 1.0]),
        /// The light that comes from all around, besides that of a `Sky`.
        ambient: Color = Color([0.16, 0.19, 0.26, 1.0]),
        /// Whether the level and the stand-ins cast shadows from the sun.
        shadows: bool = true,
        /// Smooths the edges of the level and the stand-ins.
        anti_aliasing: bool = true,
        /// Each stop doubles the light.
        exposure: f64 = 0.0 => unit("EV").slider(-6.0, 6.0).limits(-24.0, 24.0),
        /// How light brighter than the screen is shown.
        tone_map: ToneMap = ToneMap::Aces,
        /// The share of light that spreads into a glow.
        bloom: f64 = 0.16 => between(0.0, 1.0),
        /// How far the glow spreads, from a tight halo to a veil over the whole view.
        bloom_spread: f64 = 0.62 => between(0.0, 1.0),
        /// Only light above this level glows.
        bloom_threshold: f64 = 0.0 => slider(0.0, 4.0).limits(0.0, 1000.0),
        /// The view that the document opens on and is rendered from. Without it, the particles are framed.
        camera: Option<StageCamera> = None,
    }
}

choice! {
    /// What lies behind everything on the stage.
    pub enum Backdrop {
        /// A dark gradient with a faint horizon.
        Studio,
        /// One colour.
        Solid {
            /// Linear light.
            color: Color = Color([0.0, 0.0, 0.0, 1.0]),
        },
        /// A gradient that also lights the level and lit particles, and shows in glossy surfaces.
        Sky {
            /// The light from straight above.
            zenith: Color = Color([0.12, 0.25, 0.6, 1.0]),
            /// The light from the horizon, and the colour of the haze.
            horizon: Color = Color([0.5, 0.6, 0.72, 1.0]),
        },
    }
}

choice! {
    /// How light brighter than the screen is shown.
    pub enum ToneMap {
        /// Filmic, with deep blacks. Bright fire goes through yellow to white.
        Aces,
        /// Softer, and keeps each hue as it pales to white.
        AgX,
        /// Khronos PBR Neutral, which leaves colours nearly as they are until they are bright.
        Neutral,
        /// None: each channel clips at 1.
        Off,
    }
}

impl Copy for ToneMap {}

record! {
    /// A saved view.
    pub struct StageCamera {
        /// Where the camera stands.
        position: [f64; 3] = [3.4, 2.8, 5.9] => unit("m").slider(-50.0, 50.0),
        /// What it looks at.
        target: [f64; 3] = [0.0, 1.0, 0.0] => unit("m").slider(-50.0, 50.0),
    }
}
