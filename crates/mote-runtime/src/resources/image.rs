//! Decoded textures, as a host hands them over.

use std::{fmt, sync::Arc};

/// RGBA channels, row by row from the top left.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Channels {
    /// 8 bits each, with straight alpha: sRGB where the texture is used as colour, plain numbers where it is a normal map.
    Bytes(Vec<u8>),
    /// 16 bits each, read like [`Channels::Bytes`].
    Words(Vec<u16>),
    /// Linear light, which may exceed 1, with premultiplied alpha as in an EXR file.
    Floats(Vec<f32>),
}

/// A texture's pixels. Clones share the pixels.
#[derive(Clone)]
pub struct Image {
    size: [u32; 2],
    channels: Arc<Channels>,
}

impl Image {
    /// The most pixels along either side.
    pub const MAX_SIDE: u32 = 8192;

    /// `None` unless both sides are from 1 to [`Image::MAX_SIDE`] and there are four channels a pixel.
    pub fn new(size: [u32; 2], channels: Channels) -> Option<Self> {
        let count = match &channels {
            Channels::Bytes(all) => all.len(),
            Channels::Words(all) => all.len(),
            Channels::Floats(all) => all.len(),
        };
        let fits = size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (fits && count == (size[0] * size[1] * 4) as usize)
            .then(|| Self { size, channels: Arc::new(channels) })
    }

    /// A magenta chequerboard, to stand in for a texture that is missing or broken.
    pub fn placeholder() -> Self {
        const SIDE: u32 = 32;
        let pixel = |at: u32| match (at % SIDE / 8 + at / SIDE / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [48, 0, 48, 255],
        };
        let channels = Channels::Bytes((0..SIDE * SIDE).flat_map(pixel).collect());
        Self { size: [SIDE; 2], channels: Arc::new(channels) }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether it has a clone.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.channels) > 1
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.channels, &other.channels)
    }

    /// The stored values.
    pub fn channels(&self) -> &Channels {
        &self.channels
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && (self.is_same(other) || self.channels == other.channels)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}×{})", self.size[0], self.size[1])
    }
}
