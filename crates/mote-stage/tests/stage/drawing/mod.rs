//! Tests on pixels: effects are played, drawn, and read back as linear light.

mod axes;
mod beams;
mod blending;
mod compute_path;
mod counts;
mod decals;
mod fluids;
mod forms;
mod generated_meshes;
pub mod harness;
mod hosts;
mod joins;
mod lights;
mod limits;
mod material_kernels;
mod materials;
mod mirroring;
mod motion;
mod multisampling;
mod standard_material;
mod strips;
mod teleports;
mod textures;
mod tiles;
mod views;
