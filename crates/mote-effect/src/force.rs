//! What pushes particles.

use crate::{Curve, FieldFile, FluidName, choice, limits};

choice! {
    /// Something that changes a particle's motion. Places and axes are in the emitter's own space.
    pub enum Force {
        /// A steady pull.
        Gravity {
            /// The pull, in the world's axes.
            acceleration: [f64; 3] = [0.0, -9.81, 0.0] => unit("m/s²").slider(-20.0, 20.0),
            /// Multiplies the pull, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Slows particles down.
        Drag {
            /// After t seconds, exp(-rate × t) of the speed is left.
            rate: f64 = 1.0 => unit("/s").non_negative(10.0),
            /// Multiplies the rate, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Moving air, which carries particles along.
        Wind {
            /// The air's velocity, in the world's axes.
            velocity: [f64; 3] = [2.0, 0.0, 0.0] => unit("m/s").slider(-20.0, 20.0),
            /// How fast particles take it up. Light things have a high rate.
            rate: f64 = 1.0 => unit("/s").non_negative(10.0),
            /// Multiplies the rate, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Swirls that neither gather nor thin particles, as in smoke. With drag, they follow the swirls.
        CurlNoise {
            /// How hard the largest swirls push.
            strength: f64 = 3.0 => unit("m/s²").slider(0.0, 50.0),
            /// The width of the largest swirls.
            size: f64 = 1.0 => unit("m").slider(0.05, 10.0).limits(1e-4, limits::MAGNITUDE),
            /// Layers of noise, each half the size of the last.
            octaves: u32 = 1 => between(1.0, 8.0),
            /// Each layer's strength, as a share of the last's.
            roughness: f64 = 0.5 => between(0.0, 1.0),
            /// How the pattern drifts.
            scroll: [f64; 3] = [0.0; 3] => unit("m/s").slider(-5.0, 5.0),
            /// Multiplies the strength, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Perlin noise, which also gathers particles into strands and clumps.
        Noise {
            /// How hard the largest features push.
            strength: f64 = 3.0 => unit("m/s²").slider(0.0, 50.0),
            /// The width of the largest features.
            size: f64 = 1.0 => unit("m").slider(0.05, 10.0).limits(1e-4, limits::MAGNITUDE),
            /// Layers of noise, each half the size of the last.
            octaves: u32 = 1 => between(1.0, 8.0),
            /// Each layer's strength, as a share of the last's.
            roughness: f64 = 0.5 => between(0.0, 1.0),
            /// How the pattern drifts.
            scroll: [f64; 3] = [0.0; 3] => unit("m/s").slider(-5.0, 5.0),
            /// Multiplies the strength, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Pulls particles toward a point.
        Attractor {
            /// The point.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// The pull. Below 0 it pushes away.
            strength: f64 = 5.0 => unit("m/s²").slider(-50.0, 50.0),
            /// The pull fades evenly to nothing at this distance. Without it, it never fades.
            range: Option<f64> = None => unit("m").non_negative(20.0),
            /// Within this distance the pull eases off, so that the centre is calm.
            core: f64 = 0.1 => unit("m").non_negative(2.0),
            /// Multiplies the strength, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Pulls particles onto a sphere's surface, from inside and outside. They slide freely over it.
        Spring {
            /// The sphere's centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// The sphere's radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// The pull for each metre from the surface.
            stiffness: f64 = 25.0 => unit("/s²").non_negative(200.0),
            /// Brakes the motion to and from the surface. Under twice the root of the stiffness, particles overshoot.
            damping: f64 = 6.0 => unit("/s").non_negative(30.0),
            /// Multiplies both, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Whirls particles about an axis, as a tornado does.
        Vortex {
            /// A point on the axis.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// The axis. Particles turn anticlockwise, seen from its tip.
            axis: [f64; 3] = [0.0, 1.0, 0.0] => slider(-1.0, 1.0),
            /// The push around the axis.
            strength: f64 = 5.0 => unit("m/s²").slider(-50.0, 50.0),
            /// The pull toward the axis.
            pull: f64 = 0.0 => unit("m/s²").slider(-50.0, 50.0),
            /// Both fade evenly to nothing at this distance from the axis. Without it, they never fade.
            range: Option<f64> = None => unit("m").non_negative(20.0),
            /// Within this distance both ease off, so that the eye is calm.
            core: f64 = 0.1 => unit("m").non_negative(2.0),
            /// Multiplies both, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Carries particles round an axis at an exact rate. They keep their motion along and toward it.
        Orbit {
            /// A point on the axis.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// The axis. Particles turn anticlockwise, seen from its tip.
            axis: [f64; 3] = [0.0, 1.0, 0.0] => slider(-1.0, 1.0),
            /// How fast they go round.
            rate: f64 = 90.0 => unit("°/s").slider(-720.0, 720.0),
            /// Multiplies the rate, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// A grid of vectors made in another tool.
        VectorField {
            /// An .fga file.
            file: FieldFile = FieldFile::default(),
            /// Moves the field's box. Outside the box, the field does nothing.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Turns it about X, then Y, then Z.
            rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
            /// Multiplies the box that the file gives. Use 0.01 for a file in centimetres.
            scale: f64 = 1.0 => slider(0.01, 10.0).limits(1e-6, 1e6),
            /// Swaps the file's Y and Z, as files made for Unreal Engine need.
            z_up: bool = false,
            /// Multiplies the vectors.
            strength: f64 = 1.0 => slider(0.0, 20.0),
            /// At 0 the vectors are accelerations. Above 0 they are a wind, taken up at this rate.
            follow: f64 = 0.0 => unit("/s").non_negative(20.0),
            /// Multiplies the effect, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Carries particles on a fluid's gas, while they are inside its box.
        Fluid {
            /// One of the effect's fluids.
            name: FluidName = FluidName::default(),
            /// How fast particles take up the gas's velocity. Light things have a high rate.
            rate: f64 = 10.0 => unit("/s").non_negative(30.0),
            /// Multiplies the rate, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Holds particles under a speed.
        SpeedLimit {
            /// The highest speed.
            speed: f64 = 5.0 => unit("m/s").non_negative(50.0),
            /// Multiplies the limit, from birth at 0 to death at 1.
            over_life: Curve = Curve::default(),
        },
        /// Kills particles where they enter a sphere.
        KillSphere {
            /// Its centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Its radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// Kills where they leave it instead.
            outside: bool = false,
        },
        /// Kills particles where they enter a box.
        KillBox {
            /// Its centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Turns it about X, then Y, then Z.
            rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
            /// Its full width, height and depth.
            size: [f64; 3] = [1.0; 3] => unit("m").non_negative(20.0),
            /// Kills where they leave it instead.
            outside: bool = false,
        },
    }
}

impl Force {
    pub fn gravity(acceleration: [f64; 3]) -> Self {
        Self::Gravity { acceleration, over_life: Curve::default() }
    }

    pub fn drag(rate: f64) -> Self {
        Self::Drag { rate, over_life: Curve::default() }
    }
}
