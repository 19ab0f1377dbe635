//! Converts decoded pixels to the runtime's forms: integers with straight alpha, or premultiplied floats.

use half::f16;
use image::DynamicImage;
use mote_runtime::authoring::{Channels, Image};

use super::TextureFault;

/// How a file's colours relate to its alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AlphaMode {
    Straight,
    Premultiplied,
}

impl AlphaMode {
    pub fn premultiplied_if(is_premultiplied: bool) -> Self {
        if is_premultiplied { Self::Premultiplied } else { Self::Straight }
    }
}

pub fn into_texture(image: DynamicImage, alpha: AlphaMode) -> Result<Image, TextureFault> {
    let size = [image.width(), image.height()];
    let channels = match image.color().bytes_per_pixel() / image.color().channel_count() {
        1 => Channels::Bytes(straight(image.into_rgba8().into_raw(), u8::MAX, alpha)),
        2 => Channels::Words(straight(image.into_rgba16().into_raw(), u16::MAX, alpha)),
        _ => Channels::Floats(premultiplied(image.into_rgba32f().into_raw(), alpha)),
    };
    Image::new(size, channels).ok_or(TextureFault::Size(size[0], size[1]))
}

fn straight<T: Copy + Into<u32> + TryFrom<u32>>(
    mut rgba: Vec<T>,
    max: T,
    alpha: AlphaMode,
) -> Vec<T> {
    if alpha == AlphaMode::Premultiplied {
        unpremultiply(&mut rgba, max);
    }
    rgba
}

/// Divides integer RGBA by its alpha, where `max` stands for 1.
pub fn unpremultiply<T: Copy + Into<u32> + TryFrom<u32>>(rgba: &mut [T], max: T) {
    for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        let alpha: u32 = (*alpha).into();
        for channel in color.iter_mut().filter(|_| alpha > 0) {
            let divided = ((*channel).into() * max.into() + alpha / 2) / alpha;
            *channel = T::try_from(divided).unwrap_or(max);
        }
    }
}

/// One NaN or infinite texel would spread through every mipmap, so those are replaced too.
fn premultiplied(mut rgba: Vec<f32>, mode: AlphaMode) -> Vec<f32> {
    let max = f16::MAX.to_f32();
    rgba.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-max, max) });
    for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        *alpha = alpha.clamp(0.0, 1.0);
        if mode == AlphaMode::Straight {
            color.iter_mut().for_each(|channel| *channel *= *alpha);
        }
    }
    rgba
}

pub fn without_alpha(image: DynamicImage) -> DynamicImage {
    match image {
        DynamicImage::ImageRgba8(_) => image.into_rgb8().into(),
        DynamicImage::ImageRgba16(_) => image.into_rgb16().into(),
        _ => image.into_rgb32f().into(),
    }
}

/// Each letter of `swizzle` is one of `rgba01`, and gives that channel's source.
pub fn swizzle(image: &mut DynamicImage, swizzle: [u8; 4]) {
    fn apply<T: Copy + Default>(rgba: &mut [T], one: T, swizzle: [u8; 4]) {
        let sources = swizzle.map(|it| b"rgba0".iter().position(|name| *name == it).unwrap_or(5));
        for pixel in rgba.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = *pixel;
            *pixel = sources.map(|at| [red, green, blue, alpha, T::default(), one][at]);
        }
    }
    match image {
        DynamicImage::ImageRgba8(image) => apply(image, u8::MAX, swizzle),
        DynamicImage::ImageRgba16(image) => apply(image, u16::MAX, swizzle),
        DynamicImage::ImageRgba32F(image) => apply(image, 1.0, swizzle),
        _ => {}
    }
}
