//! The tests of reading project files, in one binary. None needs a GPU.
#![allow(clippy::unwrap_used)]

mod loading;
mod models;
mod studio_textures;
mod textures;
