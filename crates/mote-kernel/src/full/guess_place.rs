//! Guesses how a host program laid its particles out: over a texture, as a sheet of cloth, or in the emitter's shape.

use mote_effect::{FullKernel, Start, Threads};

use super::roles::has_velocity;
use super::{
    Full,
    aliases::Aliases,
    data_flow::Index,
    guess_threads::{WIDTH, number_in},
    tracer::{Formula, Source},
};
use crate::names::{has_word, rank};
use crate::uniforms::UniformLayout;

impl Full {
    pub(super) fn guess_place(&self, settings: &FullKernel, uniforms: &UniformLayout) -> Start {
        let position = Aliases::position(settings);
        // Particles at one point would stay together in a force field, or divide by their distance.
        let must_scatter = self.flows(settings).iter().any(|it| position.are_in(&it.0.transformed));
        let has_velocity = has_velocity(settings);
        let limits = self.scatter_plan(settings, uniforms);
        // Rain that only falls and wraps around has nothing else to set its drops apart.
        let is_held = limits.has_bounds() || (limits.has_wall() && !has_velocity);
        // Without a velocity of their own, particles that are placed from an anchor would never part.
        let is_anchored = !self.carries_position(settings)
            && self.step_flows(settings).any(|it| position.are_set(it));
        // The same goes for those whose move comes from a texture, which is blank until the effect picks an image.
        let mut sources =
            self.step_flows(settings).flat_map(|it| position.assignments(it)).flatten();
        let is_drifting = !has_velocity && sources.any(|it| matches!(it, Source::Texture(_)));
        let in_shape = if must_scatter || is_held || is_anchored || is_drifting {
            Start::Scattered
        } else {
            Start::Position
        };
        let laid_out = self.over_texels(&position, settings);
        let laid_out = laid_out.or_else(|| self.as_sheet(settings, uniforms));
        laid_out.or_else(|| self.as_linked_sheet(settings)).unwrap_or(in_shape)
    }

    /// For agents whose position is in texels, from the corner of a texture.
    pub(super) fn over_texels(&self, position: &Aliases, settings: &FullKernel) -> Option<Start> {
        self.flows(settings).into_iter().find_map(|(flow, _)| {
            // Half the size, added to the position, puts 0 at the texture's centre.
            let is_from_corner = |index: &&Index| {
                let mut halved = flow.operands.halved.iter().filter(|it| it.uniform().is_some());
                position.are_in(&index.terms) && !halved.any(|it| index.sources.contains(it))
            };
            let mut indices = flow.indices.iter().filter(is_from_corner);
            let size = indices.find_map(|index| settings.sizes.get(&index.buffer))?;
            let [x, y, z] = [size.width, size.height, size.depth]
                .map(|it| if it > 1 { it.into() } else { 0.0 });
            Some(Start::Spread { x, y, z })
        })
    }

    /// For masses that springs of one length hold together.
    fn as_sheet(&self, settings: &FullKernel, uniforms: &UniformLayout) -> Option<Start> {
        let flows = self.flows(settings);
        let main = Aliases::particles(settings);
        let indices =
            || flows.iter().flat_map(|it| &it.0.indices).filter(|it| main.has(&it.buffer));
        // Forces between all pairs say nothing of a layout.
        let is_among_all = |it: &Index| !it.sources.iter().any(Source::varies);
        let has_neighbors = indices().any(|it| it.is_own() && !it.is_id);
        if !has_neighbors || indices().any(is_among_all) {
            return None;
        }
        let operands = || flows.iter().map(|it| &it.0.operands);
        let read = || flows.iter().flat_map(|it| it.0.uniforms());
        let value = |it: &Formula| it.evaluate(&|name| number_in(name, settings, uniforms));
        let of_grid = settings.passes.iter().find_map(|pass| match pass.threads {
            Threads::Grid { width, .. } => width,
            _ => None,
        });
        let width = of_grid.or_else(|| {
            let by_name = read().filter(|name| rank(name, WIDTH).is_some());
            let by_name = by_name.filter_map(|name| number_in(name, settings, uniforms));
            let divisors = operands().flat_map(|it| &it.divides_id).filter_map(value);
            let strides = indices().flat_map(|it| &it.scales).filter_map(|it| value(&it.0));
            let mut all = divisors.chain(by_name).chain(strides);
            all.find(|it| (2.0..=8192.0).contains(it)).map(|it| it as u32)
        });
        // A chain has no width to tell it from other kernels, so there the name must say what the length is.
        let by_use = operands().flat_map(|it| &it.rest_lengths).filter_map(value);
        let by_name = read().filter(|name| {
            has_word(name, "rest resting spring segment")
                && has_word(name, "length lengths len distance dist")
        });
        let by_name = by_name.filter_map(|name| number_in(name, settings, uniforms));
        let lengths = by_use.filter(|_| width.is_some()).chain(by_name);
        // The longer springs are those along diagonals and those against bending.
        let spacing = lengths.filter(|it| *it > 0.0).min_by(f64::total_cmp)?;
        Some(Start::Sheet { width: width.unwrap_or(settings.capacity), spacing })
    }
}
