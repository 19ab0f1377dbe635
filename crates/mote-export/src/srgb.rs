//! Converts linear, premultiplied colour to 8-bit sRGB.

use image::{Rgba, Rgba32FImage, RgbaImage};

/// Converts linear, premultiplied light to what a PNG holds.
///
/// Straight alpha cannot add light without hiding anything, so a glow gets the least alpha that carries it.
pub fn to_straight_srgb(image: &Rgba32FImage) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        let alpha = alpha.max(red).max(green).max(blue).clamp(f32::MIN_POSITIVE, 1.0);
        let [red, green, blue] = [red, green, blue].map(|light| encode_srgb(light / alpha));
        Rgba([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
    })
}

/// Like [`to_straight_srgb`], for a PNG whose colours stay multiplied by their alpha, in linear light.
pub(crate) fn to_premultiplied_srgb(image: &Rgba32FImage) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        let [red, green, blue] = [red, green, blue].map(encode_srgb);
        Rgba([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
    })
}

fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
