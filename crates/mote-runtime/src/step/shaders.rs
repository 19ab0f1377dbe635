//! The WGSL files that make up each of the step's modules.

use crate::wiring::files;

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
/// The linked kernels follow.
pub const STEP: &[&str] = files![
    "library/hash",
    "library/noise",
    "library/contract",
    "pool/records",
    "pool/pose",
    "pool/particle",
    "pool/store",
    "simulate/outcome",
    "simulate/link",
    "simulate/shapes",
    "simulate/birth",
    "simulate/integrate",
    "simulate/forces",
    "simulate/sweep",
    "simulate/collide",
    "simulate/grid",
    "simulate/neighbors",
    "simulate/host",
    "simulate/step",
];
