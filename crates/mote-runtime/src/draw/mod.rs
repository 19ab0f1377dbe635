//! From the particle pool to pixels.

mod image;
mod view;

pub use image::{Channels, Image};
pub use view::{Lighting, View};
