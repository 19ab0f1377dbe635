//! Tests on pixels: effects are played, drawn, and read back as linear light.

mod blending;
mod compute_path;
mod counts;
mod forms;
mod hosts;
mod materials;
mod pictures;
mod strips;
mod studio;
mod views;
