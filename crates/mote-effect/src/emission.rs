//! When particles are born.

use crate::{Emitter, choice, limits};

choice! {
    /// One source of births.
    pub enum Emission {
        /// A steady stream. Birth k, from 1, is at `start + k / rate`.
        Continuous {
            /// Births a second.
            rate: f64 = 100.0 => unit("/s").non_negative(10_000.0),
        },
        /// Many particles at once, or in waves.
        Burst {
            /// Births in a cycle, over all its waves.
            count: u32 = 100 => non_negative(10_000.0),
            /// How many evenly spaced waves share the count.
            waves: u32 = 1 => slider(1.0, 20.0).limits(1.0, limits::WAVES),
            /// The length of a cycle. Without it, the longest lifetime.
            period: Option<f64> = None => unit("s").non_negative(10.0),
            /// How many cycles there are.
            repeat: Repeat = Repeat::Once,
        },
    }
}

choice! {
    /// How many cycles a burst has.
    pub enum Repeat {
        /// One cycle.
        Once,
        /// A number of cycles, a period apart.
        Times {
            /// Cycles in all.
            cycles: u32 = 2 => non_negative(20.0),
        } as tuple,
        /// Cycles for as long as the emitter emits.
        Forever,
    }
}

impl Repeat {
    /// `None` without end.
    pub fn cycles(&self) -> Option<u32> {
        match self {
            Self::Once => Some(1),
            Self::Times { cycles } => Some(*cycles),
            Self::Forever => None,
        }
    }
}

impl Emission {
    /// Seconds from the emitter's start to this entry's last birth, were the duration endless.
    pub(crate) fn span(&self, emitter: &Emitter) -> f64 {
        match self {
            Self::Continuous { .. } => f64::INFINITY,
            Self::Burst { waves, period, repeat, .. } => {
                repeat.cycles().map_or(f64::INFINITY, |cycles| {
                    let periods = f64::from(cycles) - 1.0 / f64::from(*waves);
                    periods.max(0.0) * emitter.burst_period(*period)
                })
            }
        }
    }
}
