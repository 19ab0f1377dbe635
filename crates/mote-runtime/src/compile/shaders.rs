//! The WGSL files that make up each of the simulation's modules.

use std::sync::LazyLock;

use super::force_layout;
use crate::{
    gpu::{HeapField, heap_loader},
    gpu_util::files,
    records::EmitterSettings,
};

pub const REPACK: &[&str] = files!["pool/records", "pool/repack"];
pub const SCATTER: &[&str] = files!["pool/records", "pool/scatter"];
pub const ADMIT: &[&str] = files!["pool/records", "pool/admit_births", "simulate/admit"];
pub const REDUCE_COUNTERS: &[&str] =
    files!["pool/records", "simulate/outcome", "simulate/reduce_counters"];
pub const COUNT_CHILDREN: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/particle",
    "pool/extras",
    "simulate/events",
    "simulate/count_children",
];
pub const NEIGHBORS: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/particle",
    "pool/extras",
    "simulate/grid",
    "simulate/build_grid",
    "simulate/flock",
    "pool/actors",
    "pool/skin",
    "simulate/sweep",
    "simulate/sweep_actor",
    "simulate/colliders",
    "simulate/solve_contacts",
];
pub const STEP_ACTORS: &[&str] = files![
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/skin",
    "actors/jobs",
    "actors/skinning",
    "actors/pose_step",
    "actors/refit",
];
pub const VIEW_ACTORS: &[&str] = files![
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/skin",
    "actors/jobs",
    "actors/skinning",
    "actors/pose_view",
];
pub const FULL_SCRIPT: &[&str] = files!["pool/records", "full/state", "full/script"];
pub const SHOW_TEXTURE: &[&str] = files!["full/show_texture"];
pub const CAPTURE_DEPTH: &[&str] = files!["full/capture_depth"];
pub const FULL_COPY_COUNT: &[&str] = files!["pool/records", "full/members", "full/copy_count"];
pub const FULL_INTEGRATE: &[&str] = files!["pool/records", "full/members", "full/integrate"];
pub const FULL_SORT: &[&str] = files!["pool/records", "full/members", "full/sort"];
const EVERY_FULL_STAGE: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/particle",
    "pool/extras",
    "pool/actors",
    "pool/skin",
    "full/state",
    "full/members"
];

const PREPARE: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/actors",
    "pool/constant_forces",
    "pool/admit_births",
    "pool/prepare",
];
const EVERY_UPDATE: &[&str] = files![
    "library/hash",
    "library/contract",
    "pool/records",
    "pool/pose",
    "pool/heap",
    "pool/particle",
    "pool/extras",
    "pool/store",
    "simulate/outcome",
    "simulate/shapes",
    "simulate/path",
    "simulate/birth",
    "simulate/integrate",
    "simulate/extras",
    "simulate/host",
    "simulate/update",
];
const EXTENDED: &[&str] = files![
    "library/noise",
    "pool/actors",
    "pool/skin",
    "simulate/actor_births",
    "simulate/stick",
    "simulate/events",
    "simulate/child",
    "simulate/forces",
    "simulate/follow",
    "simulate/grid",
    "simulate/neighbors"
];
const COLLIDING: &[&str] =
    files!["simulate/sweep", "simulate/sweep_actor", "simulate/colliders", "simulate/collide"];

static SETTINGS_LOADER: LazyLock<String> = LazyLock::new(|| {
    let members = EmitterSettings::FIELDS.iter().map(HeapField::load);
    heap_loader("load_emitter_settings(address: u32)", "EmitterSettings", members)
});

pub fn prepare() -> Vec<&'static str> {
    [PREPARE, &[&SETTINGS_LOADER, &force_layout::WGSL.structs]].concat()
}

/// A driver spends as long on code that an override turns off as on the rest, and an artist waits
/// for it at each save. So a variant of `update_particles` is given only its own files.
pub fn update(is_extended: bool, collides: bool, linked_kernels: &str) -> Vec<&str> {
    let extended = match is_extended {
        true => [EXTENDED, &[&force_layout::WGSL.structs, &force_layout::WGSL.stages]].concat(),
        false => files!["simulate/without_forces", "simulate/without_actors"].to_vec(),
    };
    let colliding = if collides { COLLIDING } else { files!["simulate/without_collision"] };
    [EVERY_UPDATE, &extended, colliding, &[linked_kernels]].concat()
}

/// What is generated for one full kernel follows these files, and those of [`full_births`].
pub fn full_export(collides: bool) -> Vec<&'static str> {
    let own = files!["library/contract", "simulate/integrate", "full/collision"];
    let colliding = if collides {
        [COLLIDING, own].concat()
    } else {
        files!["full/without_collision"].to_vec()
    };
    [EVERY_FULL_STAGE, files!["pool/store", "full/export"], &colliding].concat()
}

pub fn full_births(has_parents: bool) -> Vec<&'static str> {
    let parents: &[&str] = match has_parents {
        true => files!["simulate/events", "simulate/child"],
        false => files!["full/without_parents"],
    };
    [
        EVERY_FULL_STAGE,
        files![
            "simulate/shapes",
            "simulate/path",
            "simulate/birth",
            "simulate/actor_births",
            "full/sheet",
            "full/births"
        ],
        parents,
    ]
    .concat()
}
