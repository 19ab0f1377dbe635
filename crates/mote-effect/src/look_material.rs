//! What a particle's surface is made of.

use crate::{Curve, Key, TextureFile, choice, record};

choice! {
    /// How a particle combines with what is behind it.
    pub enum Blend {
        /// Adds light, as fire and sparks do.
        Additive,
        /// Covers what is behind by its alpha, as smoke does.
        Alpha,
        /// Adds its colour and covers by its alpha, each apart, so one particle can go from fire to smoke.
        Premultiplied,
        /// Tints and darkens what is behind, as a stain does.
        Multiply,
        /// Is solid or absent, pixel by pixel, and hides other particles as the level does.
        Cutout {
            /// Pixels with less alpha than this are left out.
            threshold: f64 = 0.5 => between(0.0, 1.0),
        },
        /// Bends the image behind it, as heat and shockwaves do. Alpha scales the bend.
        Distortion {
            /// How far the image is pushed, measured at the particle.
            strength: f64 = 0.1 => unit("m").slider(-0.5, 0.5),
            /// Which way each pixel is pushed. Without it, away from the particle's middle.
            normal_map: Option<TextureFile> = None,
        },
    }
}

record! {
    /// A texture cut into frames, row by row from the top left.
    pub struct Flipbook {
        /// Frames across the sheet.
        columns: u32 = 1 => slider(1.0, 16.0).limits(1.0, 256.0),
        /// Frames down the sheet.
        rows: u32 = 1 => slider(1.0, 16.0).limits(1.0, 256.0),
        /// How many frames to use, where the last row is not full. Without it, all of them.
        frames: Option<u32> = None => slider(1.0, 64.0).limits(1.0, 65536.0),
        /// Loops at this rate; 0 holds one frame. Without it, the sheet plays once over each life.
        fps: Option<f64> = None => unit("/s").slider(0.0, 60.0).limits(0.0, 1000.0),
        /// Starts each particle on a random frame.
        random_start: bool = false,
        /// Fades each frame into the next.
        blend_frames: bool = false,
        /// A sheet that says how each frame moves into the next, so that they blend without ghosts.
        motion_vectors: Option<TextureFile> = None,
        /// The share of a frame's width that the longest motion vector stands for.
        motion_strength: f64 = 0.1 => slider(0.0, 0.5).limits(-16.0, 16.0),
    }
}

record! {
    /// Eats a particle away from its thinnest parts.
    pub struct Erosion {
        /// How much is gone, from birth at 0 to death at 1. At 1 nothing is left.
        over_life: Curve = Curve { keys: vec![Key::new(0.0, 0.0), Key::new(1.0, 1.0)], ..Curve::default() },
        /// How gradual the eaten edge is.
        softness: f64 = 0.2 => between(0.0, 1.0),
        /// A tiling texture whose dark parts go first. Without it, faint parts go first.
        noise: Option<TextureFile> = None,
        /// Slides the noise right and up, in repeats a second.
        noise_scroll: [f64; 2] = [0.0; 2] => unit("/s").slider(-2.0, 2.0),
    }
}
