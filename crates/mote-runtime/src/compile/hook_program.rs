//! The pipelines of `update_particles` for one stack of hook kernels.

use std::sync::{Arc, OnceLock};

use mote_kernel::{Kernel, Linked, TextureUse, Values};

use super::{pipelines::BuiltStage, shaders};
use crate::{gpu::ComputeStage, gpu_util, records::PAGE_SLOTS};

/// How much of the shader a pipeline keeps. Each variant includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Variant {
    /// Constant gravity and drag, analytic shapes and kernels.
    Plain,
    /// Varying forces, mesh shapes, children, neighbours, trails and ribbons.
    Extended,
    /// Colliders.
    Colliding,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Extended, Self::Colliding];

    pub fn files(self, linked_kernels: &str) -> Vec<&str> {
        shaders::update(self >= Self::Extended, self >= Self::Colliding, linked_kernels)
    }
}

#[derive(Debug)]
pub(crate) struct HookProgram {
    pub linked: Linked,
    label: String,
    /// At their defaults, since only their kinds matter here.
    textures: Vec<TextureUse>,
    variants: [OnceLock<BuiltStage>; 3],
}

impl HookProgram {
    pub(super) fn new(stack: &[Arc<Kernel>]) -> Self {
        let names = std::iter::once("update").chain(stack.iter().map(|kernel| kernel.name()));
        let label = names.collect::<Vec<_>>().join(" + ");
        let textures =
            stack.iter().flat_map(|kernel| kernel.pack(&Values::new()).textures).collect();
        Self { linked: mote_kernel::link(stack), label, textures, variants: Default::default() }
    }

    pub(super) fn stage(&self, variant: Variant) -> &OnceLock<BuiltStage> {
        &self.variants[variant as usize]
    }

    pub(super) fn build(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        variant: Variant,
    ) -> BuiltStage {
        const ENTRY: &str = "update_particles";
        let (label, linked) = (format!("{} ({variant:?})", self.label), &self.linked);
        let constants = [
            ("EXTENDED", variant >= Variant::Extended),
            ("COLLIDING", variant >= Variant::Colliding),
            ("HOOKS", linked.has_spawn || linked.has_update),
        ];
        let constants = constants.map(|(name, is_on)| (name, f64::from(is_on)));
        gpu_util::checked(device, || {
            let module = gpu_util::module(device, &label, &variant.files(&linked.wgsl));
            let textures = texture_layout(device, &self.textures);
            let groups: Vec<_> = [layout].into_iter().chain(&textures).collect();
            let pipeline = gpu_util::compute(device, &label, &module, ENTRY, &groups, &constants);
            ComputeStage {
                label: ENTRY,
                layout: layout.clone(),
                pipeline,
                group_threads: PAGE_SLOTS,
            }
        })
    }
}

/// The layout of the bind group for a kernel's textures and samplers, if it has any.
pub(super) fn texture_layout(
    device: &wgpu::Device,
    uses: &[TextureUse],
) -> Option<wgpu::BindGroupLayout> {
    let slot = |used: &TextureUse| match used {
        TextureUse::Texture { .. } => gpu_util::BindingKind::Texture,
        TextureUse::Volume { .. } => gpu_util::BindingKind::Volume,
        TextureUse::Sampler(_) => gpu_util::BindingKind::Sampler,
    };
    let slots: Vec<_> = uses.iter().map(slot).collect();
    (!uses.is_empty())
        .then(|| gpu_util::layout(device, "kernel textures", wgpu::ShaderStages::COMPUTE, &slots))
}
