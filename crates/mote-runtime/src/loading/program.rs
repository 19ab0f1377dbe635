//! The step's pipelines for one stack of hook kernels.

use std::sync::{Arc, OnceLock};

use mote_kernel::{Kernel, Linked, TextureUse, Values};

use super::textures::texture_layout;
use crate::{step::shaders, wiring};

/// How much of the step's shader a pipeline keeps. Each tier includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// Steady gravity and drag, analytic shapes and kernels.
    Plain,
    /// Varying forces, mesh shapes, children and neighbours.
    Rich,
    /// Colliders.
    Colliding,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Rich, Self::Colliding];
}

/// A pipeline, or why the driver refused it.
type Built = Result<wgpu::ComputePipeline, String>;

#[derive(Debug)]
pub(crate) struct Program {
    pub linked: Linked,
    label: String,
    /// At their defaults, since only their kinds matter here.
    textures: Vec<TextureUse>,
    tiers: [OnceLock<Built>; 3],
}

impl Program {
    pub(super) fn new(stack: &[Arc<Kernel>]) -> Self {
        let names = std::iter::once("step").chain(stack.iter().map(|kernel| kernel.name()));
        let label = names.collect::<Vec<_>>().join(" + ");
        let textures =
            stack.iter().flat_map(|kernel| kernel.pack(&Values::new()).textures).collect();
        Self { linked: mote_kernel::link(stack), label, textures, tiers: Default::default() }
    }

    pub(super) fn pipeline(&self, tier: Tier) -> &OnceLock<Built> {
        &self.tiers[tier as usize]
    }

    pub(super) fn build(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        tier: Tier,
    ) -> Built {
        let label = format!("{} ({tier:?})", self.label);
        let constants = [("RICH", Tier::Rich), ("COLLIDING", Tier::Colliding)]
            .map(|(name, from)| (name, f64::from(tier >= from)));
        wiring::checked(device, || {
            let module = wiring::module(device, &label, &shaders::step(tier, &self.linked.wgsl));
            let textures = texture_layout(device, &self.textures);
            let groups: Vec<_> = [layout].into_iter().chain(&textures).collect();
            wiring::compute(device, &label, &module, "take_step", &groups, &constants)
        })
    }
}
