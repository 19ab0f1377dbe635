//! The records and constants that a full kernel's script shares with its shaders.

use bytemuck::{Pod, Zeroable};

/// The twin of `FullDispatch` in `shaders/full/dispatch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DispatchRecord {
    pub transform: [[f32; 4]; 4],
    pub groups: [u32; 3],
    pub threads: u32,
    pub extent: [u32; 3],
    pub fold: u32,
    pub seed: u32,
    pub step: u32,
    pub salt: u32,
    pub is_spawn: u32,
}

/// The twin of the struct in `shaders/full/births.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BirthDispatch {
    pub emitter: u32,
    pub fill: u32,
    pub counter: u32,
    pub threads: u32,
    pub scatter_low: [f32; 3],
    pub scatter_radius: f32,
    pub scatter_high: [f32; 3],
    pub scatter_sides: u32,
}

/// The twins of the constants in `shaders/full/births.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fill {
    Births,
    NewBuffers,
    InitialData,
}

/// The twins of the constants in `shaders/full/script.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Pause,
    Begin,
    Set,
    Clamp,
    Admit,
    Copy,
    CopyAsFloat,
    Keep,
    AddBirths,
    TakeBirths,
    FitBirths,
    SetUniform,
}

/// The twins of the constants in `shaders/full/sort.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum SortPhase {
    Prepare,
    Exchange,
    FindStarts,
}
