//! A fluid, in the form that the solver and the renderer read.

use std::sync::Arc;

use glam::{DVec3, UVec3};
use mote_effect::{ClosedSides, Collider, DrivenField, Effect, Fluid, Force, ParameterNumbers};

use super::{context::LoadError, encoding::curve_samples};
use crate::{
    draw::VolumeLook,
    gpu::{HeapData, max_binding_bytes},
    transform::Transform,
};

/// A grid of this many cells takes about 12 GB, which is as much as a desktop card can be expected to have.
const MAX_CELLS: u64 = 516 * 516 * 516;

/// All about a fluid that parameters can change.
#[derive(Debug)]
pub(crate) struct FluidSettings {
    pub fluid: Fluid,
    /// Without the ghost cells.
    pub cells: UVec3,
    /// From cell coordinates to the effect's space.
    pub to_effect: Transform,
    /// A bit for each closed side, from the low X, Y and Z to the high ones.
    pub closed_sides: u32,
    pub look: Arc<VolumeLook>,
}

impl FluidSettings {
    /// A look that has not changed is taken from `previous`.
    pub fn new(fluid: Fluid, previous: Option<&Self>) -> Self {
        let (cells, side) = (UVec3::from(fluid.cells()), fluid.cell_side());
        let turned = Transform::from_document([0.0; 3], fluid.rotation, side);
        let to_center = turned.rotation.as_dquat() * (cells.as_dvec3() / 2.0 + 1.0) * side;
        let translation = (DVec3::from(fluid.position) - to_center).as_vec3();
        let closed_sides = match fluid.closed_sides {
            ClosedSides::Open => 0,
            ClosedSides::Floor => 0b000_010,
            ClosedSides::Chimney => 0b101_111,
            ClosedSides::All => 0b111_111,
        };
        let kept = previous.filter(|it| it.fluid.look == fluid.look).map(|it| it.look.clone());
        let look = kept.unwrap_or_else(|| Arc::new(VolumeLook::new(&fluid.look)));
        Self { fluid, cells, to_effect: Transform { translation, ..turned }, closed_sides, look }
    }
}

/// One of a fluid's sources that names an emitter.
#[derive(Debug)]
pub(crate) struct CompiledSource {
    /// Its index in the fluid's sources, and the emitter's in the effect.
    pub entry: usize,
    pub emitter: usize,
    /// The samples of the particles' size over life, and of the source's own curve.
    pub curves: [Option<Arc<HeapData>>; 2],
    /// About the widest that its particles get, which decides how many threads share each.
    pub width: f32,
}

#[derive(Debug)]
pub(crate) struct CompiledFluid {
    /// As the document has it, with the fields that parameters drive.
    document: Fluid,
    fields: Vec<DrivenField>,
    /// For the parameter values that the effect was compiled with.
    pub settings: Arc<FluidSettings>,
    pub sources: Vec<CompiledSource>,
    /// Each emitter that it carries, with which of that emitter's fluid forces does so.
    pub carried: Vec<(usize, u32)>,
    pub colliders: Arc<HeapData>,
    /// Whether more of those than a ground plane stand in for a level.
    pub has_stand_in_walls: bool,
}

impl CompiledFluid {
    /// The emitters of `effect` have `parameters` applied, and its fluids do not.
    pub(super) fn new(
        effect: &Effect,
        index: usize,
        parameters: &[ParameterNumbers],
        colliders: &Arc<HeapData>,
    ) -> Self {
        let (document, fields) = (&effect.fluids[index], effect.driven_fluid_fields(index));
        let sources = document.sources.iter().enumerate().filter_map(|(entry, source)| {
            let emitter = effect.emitter_named(&source.emitter.0)?;
            let look = &effect.emitters[emitter].look;
            let growth = (0..=8).map(|at| look.size_over_life.sample(f64::from(at) / 8.0).abs());
            let width = look.size.min.abs().max(look.size.max.abs()) * growth.fold(0.0, f64::max);
            let curves = [&look.size_over_life, &source.over_life].map(curve_samples);
            Some(CompiledSource { entry, emitter, curves, width: width as f32 })
        });
        let carried = effect.carried_by(document).map(|(emitter, force)| {
            let earlier = effect.emitters[emitter].forces[..force].iter();
            (emitter, earlier.filter(|it| matches!(it, Force::Fluid { .. })).count() as u32)
        });
        Self {
            settings: Arc::new(FluidSettings::new(document.driven_by(&fields, parameters), None)),
            sources: sources.collect(),
            carried: carried.collect(),
            colliders: colliders.clone(),
            has_stand_in_walls: effect
                .colliders
                .iter()
                .any(|it| it.is_stand_in() && !matches!(it, Collider::Plane { .. })),
            document: document.clone(),
            fields,
        }
    }

    /// The settings for an instance's own parameter values. They are `current`, if that still holds.
    pub fn settings_for(
        &self,
        parameters: &[ParameterNumbers],
        current: &Arc<FluidSettings>,
    ) -> Arc<FluidSettings> {
        if self.fields.is_empty() {
            return self.settings.clone();
        }
        match self.document.driven_by(&self.fields, parameters) {
            fluid if fluid == current.fluid => current.clone(),
            fluid => Arc::new(FluidSettings::new(fluid, Some(current))),
        }
    }

    /// Refuses a grid that is too large for the device, and names the highest resolution that is not.
    pub(super) fn check_size(&self, device: &wgpu::Device) -> Result<(), LoadError> {
        let (fluid, limits) = (&self.settings.fluid, GridLimits::of(device));
        if !fluid.enabled || limits.allow(self.settings.cells) {
            return Ok(());
        }
        let resolutions = Vec::from_iter(1..fluid.resolution.min(limits.side));
        let fitting = resolutions.partition_point(|&resolution| {
            limits.allow(Fluid { resolution, size: fluid.size, ..Fluid::default() }.cells().into())
        });
        let (name, cells) = (fluid.name.clone(), fluid.cells());
        Err(LoadError::FluidTooLarge { fluid: name, cells, resolution: fitting as u32 })
    }
}

/// The largest grid that a device holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridLimits {
    side: u32,
    pub cells: u64,
}

impl GridLimits {
    pub fn of(device: &wgpu::Device) -> Self {
        // The largest buffer has the fuel and the push: a word for each cell, and four for eight of them.
        let cells = (max_binding_bytes(device) / 6).min(MAX_CELLS);
        Self { side: device.limits().max_texture_dimension_3d.min(2048), cells }
    }

    /// What a grid counts for, with its ghost cells, in whole blocks of push.
    pub fn cost(cells: UVec3) -> u64 {
        cells.to_array().map(|side| u64::from(side + 2).next_multiple_of(2)).iter().product()
    }

    pub fn allow(self, cells: UVec3) -> bool {
        cells.max_element() + 2 <= self.side && Self::cost(cells) <= self.cells
    }
}
