//! From a fluid's settings, in metres and seconds, to what one step's shaders read.

use glam::{DAffine3, DVec3, DVec4, Vec3};
use mote_effect::{Fluid, Source, Space};

use super::{
    FluidInput, FluidSimulator,
    grid::Grid,
    passes::Coupling,
    records::{
        FLUID_HAS_MOVING_WALLS, FLUID_HAS_PUSH, FLUID_HAS_WALLS, FLUID_IS_LOCAL,
        FLUID_MEETS_SHARED, FLUID_RUNS_FOR_PARTICLES, FluidDispatch, FluidStep,
    },
};
use crate::{
    clock::STEPS_PER_SECOND,
    compile::FluidSettings,
    records::{PAGE_SLOTS, hash},
    transform::Transform,
};

const STEP_SECONDS: f64 = 1.0 / STEPS_PER_SECOND as f64;
/// What the strongest source adds to a cell in a step counts as this many units. A word holds a million times that.
const DEPOSIT_STEPS: f64 = 4096.0;
/// A thread of `deposit_sources` takes about this many cells.
const CELLS_PER_LANE: f32 = 16.0;
/// A source has at least this many threads, in case a kernel makes its particles large, and at most that many.
const MIN_SOURCE_THREADS: u32 = 1 << 13;
const MAX_SOURCE_THREADS: u32 = 1 << 26;
/// Features of turbulence that drift by in a second.
const NOISE_DRIFT: DVec3 = DVec3::new(0.31, -0.9, 0.43);

/// What is left after one step, at a rate for each second.
fn kept_share(rate: f64) -> f64 {
    (-rate * STEP_SECONDS).exp()
}

/// Its smoke, heat, fuel and push for each step.
fn step_amounts(source: &Source) -> DVec4 {
    let amounts = DVec4::new(source.smoke, source.heat, source.fuel, source.push);
    amounts * source.over_life.scale.max(0.0) * STEP_SECONDS
}

fn deposit_units(fluid: &Fluid) -> DVec3 {
    let amounts = fluid.sources.iter().map(|it| step_amounts(it).truncate());
    amounts.fold(DVec3::splat(1e-12), DVec3::max) / DEPOSIT_STEPS
}

impl FluidSimulator {
    pub(super) fn linger_steps(&self) -> u32 {
        ((self.settings.fluid.linger / STEP_SECONDS).round() as u32).max(1)
    }

    pub(super) fn source_couplings(&self, input: &FluidInput<'_>) -> Vec<Coupling> {
        let FluidSettings { fluid, cells, to_effect, .. } = &*self.settings;
        let units = deposit_units(fluid).extend(1.0);
        let sources = self.compiled.sources.iter().zip(&self.curves);
        let couplings = sources.filter_map(|(source, &[size_curve, amount_curve])| {
            let particles = (input.particles)(source.emitter)?;
            let covered = Vec3::splat(source.width / to_effect.scale + 2.0).min(cells.as_vec3());
            let slots = particles.pages * PAGE_SLOTS;
            let lanes = (covered.element_product() / CELLS_PER_LANE) as u32;
            let uniforms = FluidDispatch {
                amounts: (step_amounts(&fluid.sources[source.entry]) / units).as_vec4(),
                emitter: particles.listed,
                lanes: lanes.max(MIN_SOURCE_THREADS / slots).min(MAX_SOURCE_THREADS / slots).max(1),
                size_scale: particles.size_scale,
                size_curve,
                amount_curve,
                ..FluidDispatch::default()
            };
            Some(Coupling { uniforms, pages: particles.pages })
        });
        couplings.collect()
    }

    pub(super) fn carried_couplings(&self, input: &FluidInput<'_>) -> Vec<Coupling> {
        let couplings = self.compiled.carried.iter().filter_map(|&(emitter, index)| {
            let particles = (input.particles)(emitter)?;
            let uniforms =
                FluidDispatch { index, emitter: particles.listed, lanes: 1, ..Default::default() };
            Some(Coupling { uniforms, pages: particles.pages })
        });
        couplings.collect()
    }

    /// Where the instance starts the step. After a teleport that is where it ends it, so that its colliders push nothing.
    pub(super) fn previous_instance(&self, (instance, teleports): (Transform, u16)) -> Transform {
        let stepped = self.stepped.filter(|(_, (_, old_teleports))| *old_teleports == teleports);
        stepped.map_or(instance, |(_, (previous, _))| previous)
    }

    /// From cell coordinates to those of the last step. A teleport takes the gas along.
    fn to_previous(&self, (instance, teleports): (Transform, u16)) -> Transform {
        let FluidSettings { fluid, to_effect, .. } = &*self.settings;
        let Some((old_box, (old_instance, old_teleports))) = self.stepped else {
            return Transform::IDENTITY;
        };
        let has_moved = (old_box, old_instance) != (*to_effect, instance);
        if !has_moved || fluid.space == Space::Local || teleports != old_teleports {
            return Transform::IDENTITY;
        }
        let to_world = |instance: Transform, grid: Transform| instance.affine() * grid.affine();
        let change: DAffine3 =
            to_world(old_instance, old_box).inverse() * to_world(instance, *to_effect);
        let (scale, rotation, translation) = change.to_scale_rotation_translation();
        Transform {
            translation: translation.as_vec3(),
            rotation: rotation.as_quat(),
            scale: scale.x as f32,
        }
    }

    /// `level` is the heap address of the level's colliders.
    pub(super) fn step_uniforms(
        &self,
        input: &FluidInput<'_>,
        grid: &Grid,
        level: u32,
    ) -> FluidStep {
        let FluidSettings { fluid, cells, to_effect, closed_sides, .. } = &*self.settings;
        let (instance, combustion) = (input.placement.0, &fluid.combustion);
        let from_world = (instance.rotation * to_effect.rotation).inverse();
        let has_colliders = self.compiled.colliders.rows() > 1 || level != 0;
        let previous = self.previous_instance(input.placement);
        // Gas is advected by the velocity of the step before, so a wall counts as moving for one step more.
        let is_moving = previous != instance || self.has_moved;
        let walls_move = input.has_moving_walls() || (has_colliders && is_moving);
        let flags = [
            (has_colliders || walls_move || *closed_sides != 0, FLUID_HAS_WALLS),
            (walls_move, FLUID_HAS_MOVING_WALLS),
            (fluid.space == Space::Local, FLUID_IS_LOCAL),
            (fluid.sources.iter().any(|it| it.push > 0.0), FLUID_HAS_PUSH),
            (input.meets_shared, FLUID_MEETS_SHARED),
            (self.compiled.sources.is_empty(), FLUID_RUNS_FOR_PARTICLES),
        ];
        let seeded =
            DVec3::from([0, 1, 2].map(|axis| f64::from(hash(input.seed ^ axis) % 4096) / 64.0));
        let rates = [fluid.smoke_fade, fluid.cooling, fluid.fuel_fade, combustion.flame_fade];
        let mut step = FluidStep {
            to_effect: (*to_effect).into(),
            instance: instance.into(),
            previous_instance: Transform {
                translation: previous.translation - instance.translation,
                ..previous
            }
            .into(),
            to_previous: self.to_previous(input.placement).into(),
            cells: *cells,
            step: input.step as u32,
            up: from_world * Vec3::Y,
            buoyancy: fluid.buoyancy as f32,
            wind: from_world * DVec3::from(fluid.wind).as_vec3(),
            drag: (1.0 - kept_share(fluid.drag)) as f32,
            kept: DVec4::from(rates.map(kept_share)).as_vec4(),
            deposit_units: deposit_units(fluid).as_vec3(),
            weight: fluid.weight as f32,
            noise_offset: (seeded + NOISE_DRIFT * input.step as f64 * STEP_SECONDS).as_vec3(),
            noise_frequency: to_effect.scale / fluid.turbulence_size as f32,
            turbulence: fluid.turbulence as f32,
            vorticity: fluid.vorticity as f32,
            ignition: combustion.ignition as f32,
            burn_share: (1.0 - kept_share(combustion.rate)) as f32,
            burn_heat: combustion.heat as f32,
            burn_smoke: combustion.smoke as f32,
            expansion: combustion.expansion as f32,
            linger_steps: self.linger_steps(),
            colliders: self.colliders,
            level,
            actors: input.actor_colliders,
            closed_sides: *closed_sides,
            flags: flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum(),
            ..FluidStep::default()
        };
        step.levels[..grid.scratch.levels.len()].copy_from_slice(&grid.scratch.levels);
        step
    }
}
