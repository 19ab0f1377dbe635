//! An effect and its emitters.

use crate::{Emission, Force, Kernel, Look, Ranged, Shape, limits, record};

/// The version of the file format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

record! {
    /// A group of emitters that play together.
    pub struct Effect {
        /// Changes every random choice in the effect.
        seed: u32 = 0,
        /// The emitters, each with a name of its own.
        emitters: Vec<Emitter> = Vec::new() => max_length(limits::EMITTERS),
    }
}

record! {
    /// A source of particles, with how they move and look.
    pub struct Emitter {
        /// Unique in the effect.
        name: String = "emitter".to_owned() => section("Emitter"),
        /// When off, the emitter makes no new particles.
        enabled: bool = true,
        /// Changes this emitter's random choices. Without it, the name decides them.
        seed: Option<u32> = None,
        /// Where the emitter stands in the effect.
        position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
        /// Turns the shape and its headings about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
        /// Stretches the shape. Speeds and sizes stay as they are.
        scale: [f64; 3] = [1.0; 3] => slider(0.0, 10.0),
        /// When the emitter begins, on the effect's clock.
        start: f64 = 0.0 => unit("s").non_negative(10.0).section("Emission"),
        /// How long it emits. Without it, there is no end.
        duration: Option<f64> = None => unit("s").non_negative(10.0),
        /// When particles are born. The entries add up.
        emission: Vec<Emission> = Vec::new(),
        /// Where particles are born, and which way they head.
        shape: Shape = Shape::Point => section("Birth"),
        /// How long each particle lives.
        lifetime: Ranged = Ranged::exactly(1.0) => unit("s").non_negative(10.0),
        /// The speed at birth, along the heading.
        speed: Ranged = Ranged::exactly(1.0) => unit("m/s").slider(0.0, 20.0),
        /// What pushes the particles.
        forces: Vec<Force> = Vec::new() => section("Motion"),
        /// Kernels that run on each particle, in this order.
        kernels: Vec<Kernel> = Vec::new() => max_length(16).section("Kernels"),
        /// How the particles are drawn.
        look: Look = Look::default() => section("Look"),
    }
}

impl Effect {
    pub fn emitter_named(&self, name: &str) -> Option<usize> {
        self.emitters.iter().position(|emitter| emitter.name == name)
    }

    /// Renames an emitter and leaves its particles as they were.
    pub fn rename_emitter(&mut self, index: usize, name: &str) {
        let emitter = &mut self.emitters[index];
        if emitter.name != name {
            emitter.seed = Some(emitter.effective_seed());
            name.clone_into(&mut emitter.name);
        }
    }

    /// When the last particle has died by its lifetime, in seconds. `None` if the effect goes on.
    pub fn end_time(&self) -> Option<f64> {
        let mut ends = self.emitters.iter().filter(|emitter| emitter.enabled).map(|emitter| {
            emitter.last_birth_time().map(|last_birth| last_birth + emitter.lifetime.max)
        });
        ends.try_fold(0.0, |latest: f64, end| Some(latest.max(end?)))
    }
}

impl Emitter {
    /// `seed`, or else the FNV-1a hash of the name. Saved effects depend on this exact hash.
    pub fn effective_seed(&self) -> u32 {
        let hash = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        self.seed.unwrap_or_else(|| self.name.bytes().fold(0x811c_9dc5, hash))
    }

    /// The length of a burst's cycle, given its `period` field.
    pub fn burst_period(&self, period: Option<f64>) -> f64 {
        period.unwrap_or(self.lifetime.max.max(limits::SHORTEST_PERIOD))
    }

    /// The latest that the emitter can make a particle, in seconds. `None` if it never stops.
    pub fn last_birth_time(&self) -> Option<f64> {
        let spans = self.emission.iter().map(|emission| emission.span(self));
        let span = spans.fold(0.0, f64::max).min(self.duration.unwrap_or(f64::INFINITY));
        span.is_finite().then_some(self.start + span)
    }
}
