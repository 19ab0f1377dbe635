//! A texture as a material asks the atlas for it.

use std::sync::LazyLock;

use crate::resources::Image;

/// It is shared, so that compiling a look again uploads nothing.
pub static MISSING_IMAGE: LazyLock<Image> = LazyLock::new(Image::placeholder);

/// What a texture's stored values mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Straight,
    Premultiplied,
    /// Not a colour: a normal map, noise or motion vectors.
    Data,
}

/// An image, as one material uses it.
#[derive(Debug, Clone, PartialEq)]
pub struct TextureSource {
    pub grid: [u32; 2],
    pub encoding: Encoding,
    pub image: Image,
}
