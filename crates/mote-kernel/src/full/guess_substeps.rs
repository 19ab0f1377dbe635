//! Guesses how many substeps keep a solver of stiff forces stable, and at its real pace.

use mote_effect::{FullKernel, Input, STEPS_PER_SECOND};

use super::{
    Full,
    aliases::Aliases,
    guess_threads::number_in,
    roles::{POSITION, has_velocity},
    tracer::Source,
};
use crate::names::has_word;
use crate::uniforms::UniformLayout;

/// Host programs usually step a fluid at about 240 Hz, and springs at about 500 Hz.
const FOR_PRESSURE: u32 = 4;
const FOR_SPRINGS: u32 = 8;
/// As many as an effect may give.
const MAX_SUBSTEPS: u32 = 256;
/// A point of cloth has a spring along each axis and diagonal, and four against bending.
const SPRINGS_PER_POINT: f64 = 12.0;
/// Semi-implicit Euler is stable while the step times a spring's rate is under 2.
const SAFE_RATE_TIMES_STEP: f64 = 1.5;
/// How much shorter a step the explicit method needs, for light damping to outweigh the energy that it adds.
const EXPLICIT_MARGIN: f64 = 16.0;
const STIFFNESS: &str = "spring springs stiffness ks";

impl Full {
    /// The settings must have their inputs.
    pub(super) fn guess_substeps(&self, settings: &FullKernel, uniforms: &UniformLayout) -> u32 {
        let flows = || self.step_flows(settings);
        // A neighbour's position may be read under another name, such as a predicted one.
        let sums_density = flows().filter(|flow| flow.has_loop).any(|flow| {
            let mut stores = flow.assignments.iter().filter(|it| {
                it.sources.iter().filter_map(Source::member).any(|it| has_word(it, POSITION))
            });
            stores.any(|it| has_word(&it.member, "density densities rho pressure pressures"))
        });
        let particles = Aliases::particles(settings);
        let mut reading_neighbors = flows().filter(|flow| {
            flow.indices.iter().any(|it| particles.has(&it.buffer) && it.is_own() && !it.is_id)
        });
        if !settings.inputs.values().any(|input| *input == Input::Step) {
            let has_springs = reading_neighbors.any(|it| !it.operands.rest_lengths.is_empty());
            return if has_springs { self.substeps_for_own_step(settings) } else { 1 };
        }
        let has_springs = self.edge_list(settings).is_some()
            || reading_neighbors
                .any(|it| it.uniforms().into_iter().any(|it| has_word(it, STIFFNESS)));
        // A fluid has a stiffness too, which is that of its pressure.
        match (has_springs, sums_density) {
            (_, true) => FOR_PRESSURE,
            (true, _) => self.substeps_for_springs(settings, uniforms),
            _ => 1,
        }
    }

    /// For a kernel whose step is a constant in its code: as many as add up to Mote's.
    fn substeps_for_own_step(&self, settings: &FullKernel) -> u32 {
        let [position, velocity] = Aliases::motion(settings);
        let rates = self.step_flows(settings).flat_map(|flow| &flow.rates);
        let moves = rates.filter(|it| position.are_in(&it.target) && velocity.are_in(&it.amount));
        let step =
            moves.filter(|it| it.variables == 1).filter_map(|it| it.factor).fold(0.0, f64::max);
        let count = if step > 0.0 { (1.0 / (STEPS_PER_SECOND * step)).round() } else { 1.0 };
        (count as u32).clamp(1, MAX_SUBSTEPS)
    }

    /// Enough for the stiffest spring and the strongest damper among the uniforms.
    fn substeps_for_springs(&self, settings: &FullKernel, uniforms: &UniformLayout) -> u32 {
        let largest = |wanted: &dyn Fn(&str) -> bool| {
            let names = self.step_flows(settings).flat_map(|flow| flow.uniforms());
            let values =
                names.filter(|it| wanted(it)).filter_map(|it| number_in(it, settings, uniforms));
            values.map(f64::abs).filter(|it| *it > 0.0).reduce(f64::max)
        };
        let is_inverse = |name: &str| has_word(name, "inv inverse");
        let is_damper = |name: &str| has_word(name, "kd damp damping damper");
        let mass = largest(&|it| has_word(it, "mass") && !is_inverse(it));
        let inverse_mass = largest(&|it| has_word(it, "mass") && is_inverse(it));
        let per_mass = SPRINGS_PER_POINT * inverse_mass.or(mass.map(f64::recip)).unwrap_or(1.0);
        let stiffness = largest(&|it| has_word(it, STIFFNESS) && !is_damper(it)).unwrap_or(0.0);
        // A move by the old velocity and half the acceleration feeds energy into the springs in each step.
        let is_explicit =
            has_velocity(settings) && self.step_flows(settings).any(|flow| flow.squares_step);
        let margin = if is_explicit { EXPLICIT_MARGIN } else { 1.0 };
        let rate = (margin * (stiffness * per_mass).sqrt())
            .max(largest(&is_damper).unwrap_or(0.0) * per_mass);
        let count = (rate / SAFE_RATE_TIMES_STEP / STEPS_PER_SECOND).ceil() as u32;
        count.clamp(FOR_SPRINGS, MAX_SUBSTEPS).next_power_of_two()
    }
}
