//! The noise and the forks of a beam.

use crate::{Ranged, limits, record};

record! {
    /// Pushes a beam from side to side. Its two ends stay where they are.
    pub struct BeamNoise {
        /// How far the largest bends stray.
        amplitude: f64 = 0.25 => unit("m").non_negative(2.0),
        /// The distance between the largest bends.
        size: f64 = 1.0 => unit("m").slider(0.1, 5.0).limits(1e-3, limits::MAGNITUDE),
        /// Layers of noise, each half the size of the last.
        octaves: u32 = 4 => between(1.0, 8.0),
        /// Each layer's amplitude, as a share of the last's.
        roughness: f64 = 0.55 => between(0.0, 1.0),
        /// From sharp corners at 0 to round waves at 1.
        smoothness: f64 = 0.0 => between(0.0, 1.0),
        /// How often it jumps to a new shape, with new forks.
        strikes: f64 = 0.0 => unit("/s").slider(0.0, 30.0).limits(0.0, 1000.0),
        /// How often each bend swings from side to side and back.
        writhe: f64 = 1.0 => unit("/s").slider(0.0, 10.0).limits(0.0, 1000.0),
        /// How fast the bends travel toward the particle.
        scroll: f64 = 0.0 => unit("m/s").slider(-20.0, 20.0).limits(-1e4, 1e4),
    }
}

record! {
    /// Thinner beams that branch off, and taper to nothing.
    pub struct Forks {
        /// How many leave the beam.
        count: u32 = 3 => between(0.0, 16.0),
        /// How many smaller ones leave each of those.
        twigs: u32 = 1 => between(0.0, 4.0),
        /// A fork's length, as a share of what it leaves.
        length: Ranged = Ranged::new(0.15, 0.35) => slider(0.0, 1.0).limits(0.0, 10.0),
        /// How far it turns from what it leaves.
        angle: Ranged = Ranged::new(20.0, 50.0) => unit("°").between(0.0, 180.0),
        /// Its width at its root, as a share of what it leaves.
        width: f64 = 0.5 => slider(0.0, 1.0).limits(0.0, 10.0),
        /// Its alpha, as a share of what it leaves.
        opacity: f64 = 0.7 => between(0.0, 1.0),
        /// The straight pieces of each.
        segments: u32 = 12 => between(1.0, 64.0),
    }
}
