//! The arithmetic on a cell's pixels. All are linear, with premultiplied alpha.

use std::collections::VecDeque;

use glam::Vec4;
use image::{ImageBuffer, Pixel, Rgba, Rgba32FImage};

/// The share of a cell's side over which bloom fades out toward the edge.
const GLOW_FADE: f32 = 0.15;

/// Box filter: adds each `factor` × `factor` block of `image` to one pixel of `sums`.
pub fn add_downsampled(sums: &mut Rgba32FImage, image: &Rgba32FImage, factor: u32) {
    for (x, y, pixel) in image.enumerate_pixels() {
        let sum = sums.get_pixel_mut(x / factor, y / factor);
        sum.0 = (Vec4::from(sum.0) + Vec4::from(pixel.0)).into();
    }
}

/// Interpolates each pixel toward `other`'s, by `share(x, y)`.
pub fn mix(image: &mut Rgba32FImage, other: &Rgba32FImage, share: impl Fn(u32, u32) -> f32) {
    for ((x, y, pixel), other) in image.enumerate_pixels_mut().zip(other.pixels()) {
        pixel.0 = Vec4::from(pixel.0).lerp(other.0.into(), share(x, y)).into();
    }
}

/// 0 at an image's edge, rising smoothly to 1. Bloom reaches the edge, and would show the cell's square.
pub fn vignette([width, height]: [u32; 2], x: u32, y: u32) -> f32 {
    let along = |at: u32, side: u32| {
        let t = (at.min(side - 1 - at) as f32 / (side as f32 * GLOW_FADE)).min(1.0);
        t * t * (3.0 - 2.0 * t)
    };
    along(x, width) * along(y, height)
}

/// Gives each clear pixel the colour of the nearest one in its cell that is not. Filtering and mipmaps
/// read clear pixels' colours, and would otherwise draw dark fringes.
pub fn dilate<T>(sheet: &mut ImageBuffer<Rgba<T>, Vec<T>>, [cell_width, cell_height]: [u32; 2])
where
    Rgba<T>: Pixel<Subpixel = T>,
    T: Copy + Default + PartialOrd,
{
    let width = sheet.width();
    let mut colored: Vec<_> = sheet.pixels().map(|pixel| pixel.0[3] > T::default()).collect();
    let seeds = sheet.enumerate_pixels().zip(&colored).filter(|(_, colored)| **colored);
    let mut front: VecDeque<_> = seeds.map(|((x, y, _), _)| (x, y)).collect();
    while let Some((x, y)) = front.pop_front() {
        let [red, green, blue, _] = sheet.get_pixel(x, y).0;
        for (to_x, to_y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
        {
            let in_cell =
                (to_x / cell_width, to_y / cell_height) == (x / cell_width, y / cell_height);
            if in_cell
                && !std::mem::replace(
                    &mut colored[to_y as usize * width as usize + to_x as usize],
                    true,
                )
            {
                sheet.put_pixel(to_x, to_y, Rgba([red, green, blue, T::default()]));
                front.push_back((to_x, to_y));
            }
        }
    }
}

/// An opaque sheet of vectors. `encode` gets each pixel's vector unpremultiplied and dilated over the
/// whole cell, or zero in an empty cell.
pub fn data_sheet(
    mut sheet: Rgba32FImage,
    cell: [u32; 2],
    encode: impl Fn(glam::Vec3) -> glam::Vec3,
) -> Rgba32FImage {
    sheet.pixels_mut().for_each(|pixel| *pixel = unpremultiply(pixel));
    dilate(&mut sheet, cell);
    for pixel in sheet.pixels_mut() {
        pixel.0 = encode(Vec4::from(pixel.0).truncate()).extend(1.0).into();
    }
    sheet
}

/// Divides by alpha. Below an alpha of 1/255 half floats are too coarse, so the result is zero.
pub fn unpremultiply(pixel: &Rgba<f32>) -> Rgba<f32> {
    let alpha = pixel.0[3];
    Rgba(if alpha < 1.0 / 255.0 { [0.0; 4] } else { (Vec4::from(pixel.0) / alpha).into() })
}
