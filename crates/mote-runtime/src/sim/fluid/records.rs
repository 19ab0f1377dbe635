//! The structs and constants that the solver shares with `shaders/fluid`, which documents them.

use glam::{UVec3, UVec4, Vec3, Vec4};

use crate::{gpu::gpu_structs, records::Pose};

pub const MAX_LEVELS: u32 = 12;
pub const COARSEST_SIDE: u32 = 8;
pub const SUMMED_LAYERS: u32 = 16;
pub const WALL_RUN: u32 = 16;

pub const FLUID_HAS_WALLS: u32 = 1;
pub const FLUID_HAS_PUSH: u32 = 2;
pub const FLUID_RUNS_FOR_PARTICLES: u32 = 4;
pub const FLUID_MEETS_SHARED: u32 = 8;
pub const FLUID_HAS_MOVING_WALLS: u32 = 16;
pub const FLUID_IS_LOCAL: u32 = 32;

/// Holds a `FluidStatus`, which only shaders read and write.
pub const STATUS_BYTES: u64 = 32;

gpu_structs! {
    struct FluidStep {
        to_effect, instance, previous_instance, to_previous: Pose,
        cells: UVec3,
        step: u32,
        up: Vec3,
        buoyancy: f32,
        wind: Vec3,
        drag: f32,
        kept: Vec4,
        deposit_units: Vec3,
        weight: f32,
        noise_offset: Vec3,
        noise_frequency, turbulence, vorticity, ignition, burn_share: f32,
        burn_heat, burn_smoke, expansion: f32,
        linger_steps, colliders, level, actors, closed_sides: u32,
        unused: UVec3,
        flags: u32,
        levels: [UVec4; MAX_LEVELS as usize],
    }

    struct FluidDispatch {
        amounts: Vec4,
        index, emitter, lanes: u32,
        size_scale: f32,
        size_curve, amount_curve: u32,
        unused: [u32; 2],
    }
}

#[test]
fn the_shaders_have_the_same_records_and_constants() {
    let modules = crate::compile::FluidModule::ALL.map(|it| it.files());
    let modules = crate::shader_tests::Modules::of(modules);
    modules.assert_layouts(LAYOUTS);
    assert!(modules.layout("FluidStatus").0 as u64 <= STATUS_BYTES);
    for (name, value) in [
        ("MAX_LEVELS", MAX_LEVELS),
        ("COARSEST_SIDE", COARSEST_SIDE),
        ("SUMMED_LAYERS", SUMMED_LAYERS),
        ("WALL_RUN", WALL_RUN),
        ("FLUID_HAS_WALLS", FLUID_HAS_WALLS),
        ("FLUID_MEETS_SHARED", FLUID_MEETS_SHARED),
        ("FLUID_HAS_MOVING_WALLS", FLUID_HAS_MOVING_WALLS),
        ("FLUID_IS_LOCAL", FLUID_IS_LOCAL),
        ("FLUID_HAS_PUSH", FLUID_HAS_PUSH),
        ("FLUID_RUNS_FOR_PARTICLES", FLUID_RUNS_FOR_PARTICLES),
    ] {
        assert_eq!(modules.constant(name), Some(value), "{name}");
    }
}
