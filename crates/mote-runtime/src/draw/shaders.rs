//! The WGSL files that make up each of drawing's modules.

use crate::wiring::files;

type Files = &'static [&'static str];

const COMMON: Files = files!["pool/records", "pool/pose", "draw/half_floats", "draw/common"];
const ITEMS: Files = files![
    "library/hash",
    "pool/particle",
    "draw/work",
    "draw/piece",
    "draw/sprite",
    "draw/strip",
    "draw/mesh",
    "draw/items",
];

pub fn gather() -> Vec<&'static str> {
    [COMMON, ITEMS, files!["draw/gather"]].concat()
}

pub fn pack() -> Vec<&'static str> {
    [COMMON, files!["draw/work", "draw/pack"]].concat()
}

pub fn raster(dual_source: bool) -> Vec<&'static str> {
    let first: Files = if dual_source { files!["draw/multiply"] } else { &[] };
    [first, COMMON, files!["draw/texels", "draw/dots", "draw/surface", "draw/material"]].concat()
}

fn canvas(wide: bool) -> Files {
    if wide { files!["draw/canvas", "draw/sums64"] } else { files!["draw/canvas", "draw/sums32"] }
}

pub fn splat(wide: bool) -> Vec<&'static str> {
    [COMMON, ITEMS, canvas(wide), files!["draw/texels", "draw/splat"]].concat()
}

pub fn develop(wide: bool) -> Vec<&'static str> {
    [COMMON, canvas(wide), files!["draw/develop"]].concat()
}

pub fn halved() -> Vec<&'static str> {
    [COMMON, files!["draw/cover", "draw/halved"]].concat()
}

pub const DISTORT: Files = files!["draw/cover", "draw/distort"];
pub const ATLAS: Files = files!["draw/half_floats", "draw/cover", "draw/atlas"];

/// Every module, as a device with and without each optional feature gets it.
#[cfg(test)]
pub fn all() -> Vec<Vec<&'static str>> {
    let optional = [false, true].into_iter().flat_map(|on| [raster(on), splat(on), develop(on)]);
    optional.chain([gather(), pack(), halved(), DISTORT.into(), ATLAS.into()]).collect()
}
