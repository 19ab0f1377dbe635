//! Tests of the `mote` program, in one binary.
#![allow(clippy::unwrap_used)]

mod bake;
mod bake_sheets;
mod bench;
mod check;
mod embedding;
mod fluids;
mod fmt;
mod library;
mod live_link;
mod materials;
mod moving;
mod outputs;
mod pack;
mod project;
mod releases;
mod render;
mod simulate;
mod tweaks;
mod window;
