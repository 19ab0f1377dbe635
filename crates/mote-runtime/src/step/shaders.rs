//! The WGSL files that make up each of the step's modules.

use crate::{loading::Tier, wiring::files};

pub const LIST_PAGES: &[&str] = files!["pool/records", "pool/list_pages"];
pub const REPACK: &[&str] = files!["pool/records", "pool/repack"];
pub const ADMIT: &[&str] = files!["pool/records", "simulate/admit"];
pub const CENSUS: &[&str] = files!["pool/records", "simulate/outcome", "simulate/census"];
pub const COUNT_CHILDREN: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/particle",
    "simulate/link",
    "simulate/count_children",
];
pub const BUILD_GRID: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/particle",
    "simulate/grid",
    "simulate/build_grid",
    "simulate/meet_neighbors",
];
pub const FULL_SCRIPT: &[&str] = files!["pool/records", "full/state", "full/script"];
/// The sources of one kernel follow.
pub const FULL_EXPORT: &[&str] = files![
    "library/hash",
    "pool/records",
    "pool/pose",
    "pool/particle",
    "pool/store",
    "full/state",
    "full/export"
];

const EVERY_STEP: &[&str] = files![
    "library/hash",
    "library/noise",
    "library/contract",
    "pool/records",
    "pool/pose",
    "pool/particle",
    "pool/store",
    "simulate/outcome",
    "simulate/shapes",
    "simulate/birth",
    "simulate/integrate",
    "simulate/host",
    "simulate/step",
];
const RICH: &[&str] = files![
    "simulate/link",
    "simulate/child",
    "simulate/forces",
    "simulate/grid",
    "simulate/neighbors"
];
const COLLIDING: &[&str] = files!["simulate/sweep", "simulate/collide"];

/// A driver spends as long on code that an override turns off as on the rest, and an artist waits
/// for it at each save. So a tier is given only its own files.
pub fn step(tier: Tier, linked_kernels: &str) -> Vec<&str> {
    let rich = if tier >= Tier::Rich { RICH } else { files!["simulate/without_forces"] };
    let colliding =
        if tier >= Tier::Colliding { COLLIDING } else { files!["simulate/without_collision"] };
    [EVERY_STEP, rich, colliding, &[linked_kernels]].concat()
}
