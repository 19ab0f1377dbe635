//! When particles are born.

use crate::{Curve, Kind, choice, limits, record, schema::describe};

choice! {
    /// One source of births.
    pub enum Emission {
        /// A steady stream. Birth k, from 1, is at `start + k / rate`.
        Continuous {
            /// Births a second.
            rate: f64 = 100.0 => unit("/s").non_negative(10_000.0),
            /// Multiplies the rate, from 0 at the start of each period to 1 at its end.
            over_time: Curve = Curve::default(),
            /// How long `over_time` takes before it begins again. Without it, the emitter's duration, or else 1 s.
            period: Option<f64> = None => unit("s").slider(0.1, 10.0).limits(limits::SHORTEST_PERIOD, limits::MAGNITUDE),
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
        /// Evenly spaced along the way that the emitter travels.
        Distance {
            /// The way between one birth and the next.
            spacing: f64 = 0.1 => unit("m").slider(0.01, 2.0).limits(1e-6, limits::MAGNITUDE),
        },
        /// A burst each time that the game, or the editor, fires a trigger.
        OnTrigger {
            /// The trigger's name.
            name: String = "fire".to_owned() => no_reset(),
            /// Births each time.
            count: u32 = 100 => non_negative(10_000.0),
            /// Centres the shape on the trigger's position, if it has one.
            take_position: bool = true,
            /// The shape's up, and a flat particle, follow the trigger's normal, if it has one.
            take_normal: bool = true,
            /// The trigger's colour, if it has one, multiplies the particles'.
            take_color: bool = false,
        },
        /// Where a particle of another emitter dies. The shape is centred there.
        OnDeath {
            /// The parent emitter.
            of: EmitterName = EmitterName::default(),
            /// Births for each death.
            count: u32 = 1 => slider(0.0, 100.0).limits(0.0, limits::CHILDREN),
            /// The chance that a death gives any.
            probability: f64 = 1.0 => between(0.0, 1.0),
            /// What the children take from their parent.
            inherit: Inherit = Inherit::default(),
        },
        /// Where a particle of another emitter hits a collider. The shape is centred there.
        OnHit {
            /// The parent emitter.
            of: EmitterName = EmitterName::default(),
            /// Births for each hit.
            count: u32 = 1 => slider(0.0, 100.0).limits(0.0, limits::CHILDREN),
            /// The chance that a hit gives any.
            probability: f64 = 1.0 => between(0.0, 1.0),
            /// What the children take from their parent.
            inherit: Inherit = Inherit::default(),
        },
        /// A steady stream from each particle of another emitter. The shape is centred on it.
        AlongPath {
            /// The parent emitter.
            of: EmitterName = EmitterName::default(),
            /// Births a second, for each parent.
            rate: f64 = 30.0 => unit("/s").slider(0.0, 500.0).limits(0.0, limits::CHILDREN),
            /// The share of the parents that give any.
            probability: f64 = 1.0 => between(0.0, 1.0),
            /// What the children take from their parent.
            inherit: Inherit = Inherit::default(),
        },
    }
}

record! {
    /// What a particle takes from its parent.
    pub struct Inherit {
        /// The share of the parent's velocity that is added to the child's. After a hit, that is the bounce.
        velocity: f64 = 0.0 => slider(0.0, 1.0),
        /// The parent's base colour multiplies the child's.
        color: bool = false,
        /// The colour that the parent shows at that moment multiplies the child's. The child keeps its own alpha.
        shown_color: bool = false,
        /// The parent's base size multiplies the child's, so a child of size 1 is as large.
        size: bool = false,
        /// The size that the parent shows at that moment multiplies the child's.
        shown_size: bool = false,
        /// The shape's up, and a flat particle, follow the normal of the surface that the parent hit.
        normal: bool = false,
    }
}

impl Inherit {
    /// Whether it depends on how far through its life the parent is.
    pub fn follows_life(&self) -> bool {
        self.shown_color || self.shown_size
    }
}

/// The name of another emitter of the same effect. Empty until one is chosen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmitterName(pub String);

describe!(EmitterName, Kind::EmitterName, Text, |name| name.0.clone(), |text| {
    Some(Self(text.clone()))
});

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
    /// A steady stream of `rate` births a second.
    pub fn continuous(rate: f64) -> Self {
        Self::Continuous { rate, over_time: Curve::default(), period: None }
    }

    /// The emitter whose particles give these births.
    pub fn parent(&self) -> Option<&str> {
        match self {
            Self::OnDeath { of, .. } | Self::OnHit { of, .. } | Self::AlongPath { of, .. } => {
                Some(&of.0)
            }
            _ => None,
        }
    }

    /// What these births take from their parent, if they have one.
    pub fn inherit(&self) -> Option<&Inherit> {
        match self {
            Self::OnDeath { inherit, .. }
            | Self::OnHit { inherit, .. }
            | Self::AlongPath { inherit, .. } => Some(inherit),
            _ => None,
        }
    }

    /// Whether these births can be given the normal of a surface.
    pub fn takes_normal(&self) -> bool {
        matches!(self, Self::OnTrigger { take_normal: true, .. })
            || self.inherit().is_some_and(|it| it.normal)
    }

    pub(crate) fn parent_mut(&mut self) -> Option<&mut EmitterName> {
        match self {
            Self::OnDeath { of, .. } | Self::OnHit { of, .. } | Self::AlongPath { of, .. } => {
                Some(of)
            }
            _ => None,
        }
    }
}
