//! What pushes particles.

use crate::choice;

choice! {
    /// Something that changes a particle's motion.
    pub enum Force {
        /// A steady pull.
        Gravity {
            /// The pull, in the world's axes.
            acceleration: [f64; 3] = [0.0, -9.81, 0.0] => unit("m/s²").slider(-20.0, 20.0),
        },
        /// Slows particles down.
        Drag {
            /// After t seconds, exp(-rate × t) of the speed is left.
            rate: f64 = 1.0 => unit("/s").non_negative(10.0),
        },
    }
}
