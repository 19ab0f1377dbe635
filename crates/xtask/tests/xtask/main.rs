//! The tests of `cargo xtask` and of the workspace's structure, in one binary.
#![allow(clippy::unwrap_used)]

mod module_cycles;
#[cfg(unix)]
mod run;
