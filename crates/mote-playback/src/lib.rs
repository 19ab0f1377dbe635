//! Plays an effect or a scene on a timeline, with checkpoints and exact seeking.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.

mod player;

pub use player::{Player, Trigger};
