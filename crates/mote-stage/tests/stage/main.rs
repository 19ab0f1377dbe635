//! The tests that simulate or draw on a GPU, in one binary.
#![allow(clippy::unwrap_used)]

mod actors;
mod device;
mod drawing;
mod scenery;
mod simulation;
