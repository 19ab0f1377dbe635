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

    /// The address of its pixels, which its clones share.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.channels).addr()
    }

    /// The stored texel at `uv`, which repeats. Whole numbers are scaled to lie from 0 to 1.
    pub(crate) fn nearest(&self, uv: glam::Vec2) -> glam::Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let side = self.size[axis];
            ((uv[axis].rem_euclid(1.0) * side as f32) as u32).min(side - 1)
        });
        let first = (y * self.size[0] + x) as usize * 4;
        glam::Vec4::from([0, 1, 2, 3].map(|lane| match &*self.channels {
            Channels::Bytes(all) => f32::from(all[first + lane]) / 255.0,
            Channels::Words(all) => f32::from(all[first + lane]) / 65535.0,
            Channels::Floats(all) => all[first + lane],
        }))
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
