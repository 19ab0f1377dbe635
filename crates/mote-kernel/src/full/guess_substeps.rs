//! Guesses how many substeps keep a solver of stiff forces stable.

use mote_effect::{FullKernel, Input};

use super::{Full, aliases::Aliases, roles::POSITION, tracer::Source};
use crate::names::has_word;

/// Host programs usually step a fluid at about 240 Hz, and springs at about 500 Hz.
const FOR_PRESSURE: u32 = 4;
const FOR_SPRINGS: u32 = 8;

impl Full {
    /// The settings must have their inputs. A kernel that takes no step would only run faster with more substeps.
    pub(super) fn guess_substeps(&self, settings: &FullKernel) -> u32 {
        let takes_step = settings.inputs.values().any(|input| *input == Input::Step);
        if !takes_step {
            return 1;
        }
        let flows = || self.step_flows(settings);
        // A neighbour's position may be read under another name, such as a predicted one.
        let sums_density = flows().filter(|flow| flow.has_loop).any(|flow| {
            let mut stores = flow.assignments.iter().filter(|it| {
                it.sources.iter().filter_map(Source::member).any(|it| has_word(it, POSITION))
            });
            stores.any(|it| has_word(&it.member, "density densities rho pressure pressures"))
        });
        let particles = Aliases::particles(settings);
        let has_springs = flows().any(|flow| {
            let mut indices = flow.indices.iter().filter(|it| particles.has(&it.buffer));
            let reads_neighbors = indices.any(|it| it.is_own() && !it.is_id);
            reads_neighbors
                && flow
                    .uniforms()
                    .into_iter()
                    .any(|name| has_word(name, "spring springs stiffness ks"))
        });
        // A fluid has a stiffness too, which is that of its pressure.
        match (has_springs, sums_density) {
            (_, true) => FOR_PRESSURE,
            (true, _) => FOR_SPRINGS,
            _ => 1,
        }
    }
}
