//! The texture generators. Most textures are white or grey, so that an effect's colour decides their hue.

mod cloud;
pub mod fire;
pub mod light;
pub mod magic;
pub mod nature;
pub mod smoke;
pub mod stylized;
pub mod water;
