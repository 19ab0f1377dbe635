//! Reads the files that a document names: textures, models, vector fields, kernels and placed effects.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.

mod actors;
pub mod built_in;
mod cache;
mod kernels;
mod loaded;
mod loader;
mod location;
mod model;
mod texture;
mod vector_field;

pub use loaded::{KernelState, LoadedAssets};
pub use loader::Assets;
pub use texture::{TextureError, TextureFault, decode_texture, load_texture};
