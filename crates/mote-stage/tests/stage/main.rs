//! The stage's tests, in one binary.
#![allow(clippy::unwrap_used)]

mod assets;
mod device;
mod drawing;
mod models;
mod pictures;
mod scenery;
mod simulation;
