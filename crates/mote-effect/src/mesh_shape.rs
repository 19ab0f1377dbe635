//! The meshes that Mote generates from a few numbers.

use crate::{Curve, CurveBlend, Key, choice};

choice! {
    /// The shape of a generated mesh. Each is as wide as the particle's size, and its lengths are multiples of that.
    pub enum MeshShape {
        /// A flat band in a full circle, for shockwaves and auras.
        Ring {
            /// The band's width, as a share of the radius.
            width: f64 = 0.3 => between(0.0, 1.0),
            /// Lifts the outer edge, which makes a dish.
            rise: f64 = 0.0 => slider(-0.5, 0.5),
        },
        /// Part of a ring, centred on +Z.
        Arc {
            /// How much of the circle it covers.
            arc: f64 = 180.0 => unit("°").between(0.0, 360.0),
            /// The band's width, as a share of the radius.
            width: f64 = 0.3 => between(0.0, 1.0),
            /// Lifts the outer edge, which makes a dish.
            rise: f64 = 0.0 => slider(-0.5, 0.5),
        },
        /// An arc that narrows to a point at each end, for slashes.
        Crescent {
            /// How much of the circle it covers.
            arc: f64 = 200.0 => unit("°").between(0.0, 360.0),
            /// Its greatest width, as a share of the radius.
            width: f64 = 0.5 => between(0.0, 1.0),
            /// Where it is widest, from its start at 0 to its end at 1.
            widest_at: f64 = 0.5 => between(0.05, 0.95),
            /// Lifts the outer edge, which makes a dish.
            rise: f64 = 0.0 => slider(-0.5, 0.5),
        },
        /// A flat circle.
        Disc {
            /// Lays the texture on flat, as on a sprite. When off, it wraps round the centre.
            planar_uv: bool = false,
        },
        /// An open tube that stands on the particle, for beams and pillars.
        Cylinder {
            /// Its height, as a multiple of its width.
            height: f64 = 1.0 => slider(0.0, 5.0),
            /// How much of the circle it covers.
            arc: f64 = 360.0 => unit("°").between(0.0, 360.0),
        },
        /// An open cone that stands on the particle, for blasts and jets.
        Cone {
            /// Its height, as a multiple of the particle's size.
            height: f64 = 1.0 => slider(0.0, 5.0),
            /// Its width at the top.
            top: f64 = 1.0 => non_negative(1.0),
            /// Its width at the bottom.
            bottom: f64 = 0.0 => non_negative(1.0),
        },
        /// A ball about the particle.
        Sphere,
        /// The top of a ball about the particle, for shields.
        Dome {
            /// How far down from the top it reaches. 90° is half the ball.
            reach: f64 = 90.0 => unit("°").between(0.0, 180.0),
        },
        /// A profile turned about +Y, standing on the particle, for funnels and flames.
        Lathe {
            /// The width, from the bottom at 0 to the top at 1.
            profile: Curve = smooth(&[(0.0, 0.3), (0.35, 0.25), (1.0, 1.0)]),
            /// Its height, as a multiple of the particle's size.
            height: f64 = 1.0 => slider(0.0, 5.0),
            /// How much of the circle it covers.
            arc: f64 = 360.0 => unit("°").between(0.0, 360.0),
        },
        /// Bands that wind about +Y, rising from the particle.
        Spiral {
            /// How often each band goes round. Negative turns wind clockwise.
            turns: f64 = 2.0 => slider(-5.0, 5.0).limits(-32.0, 32.0),
            /// How far it rises, as a multiple of the particle's size. At 0 it is a flat swirl.
            height: f64 = 1.0 => slider(0.0, 5.0),
            /// The coil's width, from its start at 0 to its end at 1.
            profile: Curve = Curve::default(),
            /// The band's width, as a multiple of the particle's size.
            band: f64 = 0.15 => non_negative(1.0),
            /// Multiplies the band's width, from its start at 0 to its end at 1.
            band_over_length: Curve = smooth(&[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
            /// Leans the band's top outward. At 0° it stands like a wall, and at 90° it lies like a ramp.
            lean: f64 = 0.0 => unit("°").between(-90.0, 90.0),
            /// How many bands there are, evenly spaced.
            strands: u32 = 1 => slider(1.0, 8.0).limits(1.0, 16.0),
        },
        /// A flat square, for banners and water that a material moves.
        Plane,
    }
}

impl MeshShape {
    pub(crate) const RING: Self = Self::Ring { width: 0.3, rise: 0.0 };
}

fn smooth(keys: &[(f64, f64)]) -> Curve {
    let keys = keys.iter().map(|&(at, value)| Key::new(at, value)).collect();
    Curve { keys, blend: CurveBlend::Smooth, ..Curve::default() }
}
