//! Level of detail by distance.

use crate::record;

record! {
    /// How a placed effect makes fewer particles as the camera leaves it.
    pub struct Thinning {
        /// Within this distance, it makes all its particles.
        from: f64 = 40.0 => unit("m").non_negative(200.0),
        /// Beyond this distance, it sleeps.
        until: f64 = 160.0 => unit("m").non_negative(1000.0),
    }
}

impl Thinning {
    /// The share of its births that an instance makes at `distance` from the camera. At 0 it sleeps.
    pub fn share(&self, distance: f64) -> f64 {
        if distance > self.until {
            return 0.0;
        }
        // An effect's area on screen falls with the square of the distance, but so few particles
        // would flicker. A tenth stays until it sleeps.
        let t = (distance - self.from) / (self.until - self.from).max(f64::MIN_POSITIVE);
        1.0 - 0.9 * t.clamp(0.0, 1.0)
    }
}
