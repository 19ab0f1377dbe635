//! The first values that Mote can give to the members of a full kernel's buffers.

use super::MOST_SLOTS;
use crate::choice;

choice! {
    /// What Mote puts in one member of a new particle.
    pub enum Start {
        /// A point of the emitter's shape.
        Position,
        /// The same, but a `Point` counts as a region that suits the kernel: its bounds, or else a ball.
        Scattered,
        /// Where the particle would have been a step or substep before its birth, for Verlet integration.
        Previous,
        /// A random point of a box, such as a texture's texels, with one corner at 0.
        Spread {
            /// The box's size along X.
            x: f64 = 1.0,
            /// Along Y.
            y: f64 = 1.0,
            /// Along Z.
            z: f64 = 0.0,
        },
        /// The slot's place in a sheet that starts at the emitter, with rows along X. They follow each other along Z, or along Y in two dimensions.
        Sheet {
            /// The slots in a row.
            width: u32 = 32 => slider(1.0, 1024.0).limits(1.0, MOST_SLOTS),
            /// The distance between neighbours.
            spacing: f64 = 0.1,
        },
        /// The slot at one end of an edge of the `Sheet`, for a list of springs. A vector gets both ends.
        Edge {
            /// Which end.
            end: u32 = 0 => limits(0.0, 1.0),
        } as tuple,
        /// The length of that edge.
        EdgeLength,
        /// The slot at one corner of a triangle of the `Sheet`. A vector gets all three.
        Triangle {
            /// Which corner.
            corner: u32 = 0 => limits(0.0, 2.0),
        } as tuple,
        /// The shape's heading, at the emitter's speed.
        Velocity,
        /// The shape's heading, of length 1.
        Heading,
        /// The heading's angle on the XY plane, in radians.
        Angle,
        /// The emitter's speed.
        Speed,
        /// The emitter's lifetime.
        Lifetime,
        /// The effect's clock, in seconds.
        Time,
        /// The look's colour.
        Color,
        /// The look's size.
        Size,
        /// The number of the particle's slot. In a list, it makes a list of every slot.
        Index,
        /// The capacity, for a member that holds the number of particles.
        Capacity,
        /// Floats from 0 up to 1, or integers of random bits.
        Random,
        /// A random number for each component, from `min` up to `max`. An integer is rounded down.
        Range {
            /// The lowest.
            min: f64 = 0.0,
            /// What all stay below.
            max: f64 = 1.0,
        },
        /// This number, in every component.
        Number {
            /// The number.
            value: f64 = 0.0,
        } as tuple,
        /// A number for each component.
        Vector {
            /// The first component.
            x: f64 = 0.0,
            /// The second.
            y: f64 = 0.0,
            /// The third.
            z: f64 = 0.0,
            /// The fourth.
            w: f64 = 0.0,
        },
    }
}
