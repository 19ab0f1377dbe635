//! Tests on pixels: effects are played, drawn, and read back as linear light.

mod blending;
mod compute_path;
mod counts;
mod forms;
mod hosts;
mod joins;
mod limits;
mod materials;
mod mirroring;
mod motion;
mod pictures;
mod strips;
mod studio;
mod teleports;
mod views;
