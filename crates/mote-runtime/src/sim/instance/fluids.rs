//! An instance's fluids.

use glam::Vec3;

use super::Instance;
use crate::{
    compile::CompiledEffect,
    draw::VolumeItem,
    gpu::{Heap, HeapFull},
    sim::{
        fluid::{FluidContext, FluidInput, FluidSimulator, FluidSnapshot, ListedParticles},
        plan::StepPlan,
    },
};

impl Instance {
    /// Matches its fluids to those of a new or edited effect. One keeps its gas if it keeps its name, or else its place.
    pub(super) fn match_fluids(
        &mut self,
        effect: &CompiledEffect,
        heap: &mut Heap,
    ) -> Result<(), HeapFull> {
        let mut old: Vec<_> = self.fluids.drain(..).filter(|_| !self.clears).map(Some).collect();
        let named = effect.fluids.iter().map(|compiled| {
            let name = &compiled.settings.fluid.name;
            old.iter_mut().find_map(|it| it.take_if(|it| it.name() == name))
        });
        let named: Vec<_> = named.collect();
        let fluids =
            effect.fluids.iter().zip(named).enumerate().map(|(index, (compiled, named))| {
                let mut fluid = FluidSimulator::new(
                    compiled,
                    named.or_else(|| old.get_mut(index)?.take()),
                    heap,
                )?;
                fluid.set_parameters(&self.parameters);
                Ok(fluid)
            });
        self.fluids = fluids.collect::<Result<_, _>>()?;
        Ok(())
    }

    pub(in crate::sim) fn has_running_fluids(&self) -> bool {
        self.fluids.iter().any(FluidSimulator::is_running)
    }

    /// Has its fluids plan the step that its emitters have just joined.
    pub(in crate::sim) fn plan_fluids(
        &mut self,
        plan: &StepPlan,
        meets_shared: bool,
        cx: &mut FluidContext<'_>,
    ) {
        let particles = |emitter: usize| {
            let state = &self.emitters.get(emitter)?.state;
            let is_listed = plan.targets.get(state.listed as usize)?.serial == state.serial;
            let (pages, size_scale) =
                (state.pages.pages(), state.compiled.size_over_life.scale as f32);
            (is_listed && pages > 0).then_some(ListedParticles {
                listed: state.listed,
                pages,
                size_scale,
            })
        };
        let input = FluidInput {
            step: self.next_step - 1,
            seed: self.mixed_seed,
            placement: (self.motion.stepped(), self.motion.teleports),
            particles: &particles,
            actor_colliders: self.actors.as_ref().map_or(0, |it| it.collider_list()),
            meets_shared,
        };
        self.fluids.iter_mut().for_each(|fluid| fluid.plan_step(&input, cx));
    }

    /// The fluids that a view draws. Among the hidden, their indices count on from the emitters'.
    pub(in crate::sim) fn volumes(&self) -> impl Iterator<Item = VolumeItem> {
        let fluids = self.fluids.iter().zip(self.emitters.len()..);
        let shown = fluids.filter(|(_, index)| !self.hidden_emitters.contains(index));
        shown.filter_map(|(fluid, _)| fluid.volume(self.transform(), self.look_back()?))
    }

    /// The lowest and the highest corner of a box around each fluid that runs.
    pub(crate) fn running_fluid_bounds(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.fluids.iter().filter_map(|fluid| fluid.bounds(self.motion.stepped()))
    }

    /// Records a copy of each of its fluids.
    pub(crate) fn snapshot_fluids(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        with_velocity: bool,
    ) -> Vec<FluidSnapshot> {
        let (fluids, transform) = (self.fluids.iter(), self.motion.stepped());
        fluids.map(|fluid| fluid.snapshot((device, encoder), transform, with_velocity)).collect()
    }
}
