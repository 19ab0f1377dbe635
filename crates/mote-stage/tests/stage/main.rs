//! The stage's tests, in one binary.
#![allow(clippy::unwrap_used)]

mod device;
mod pictures;
mod scenery;
