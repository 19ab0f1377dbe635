//! The arithmetic on a cell's pixels. All are linear, with premultiplied alpha.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec4};
use image::{ImageBuffer, Pixel, Rgba, Rgba32FImage};

/// The share of a cell's side over which bloom fades out toward the edge.
const GLOW_FADE: f32 = 0.15;

/// Below this alpha, half floats are too coarse to be divided by it.
pub const MIN_COVERAGE: f32 = 1.0 / 255.0;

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
    let along = |at: u32, side: u32| ramp(at.min(side - 1 - at), side, GLOW_FADE);
    along(x, width) * along(y, height)
}

/// Fades the image out over these shares of its size: at its left and top, then at its right and bottom.
pub fn fade_edges(image: &mut Rgba32FImage, [low, high]: [Vec2; 2]) {
    let along = |side: u32, low: f32, high: f32| -> Vec<f32> {
        (0..side).map(|at| ramp(at, side, low) * ramp(side - 1 - at, side, high)).collect()
    };
    let (columns, rows) =
        (along(image.width(), low.x, high.x), along(image.height(), low.y, high.y));
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        pixel.0 = (Vec4::from(pixel.0) * columns[x as usize] * rows[y as usize]).into();
    }
}

/// A smoothstep from 0 at the outermost pixel to 1 at `share` of the side. With no share it is 1 throughout.
fn ramp(from_edge: u32, side: u32, share: f32) -> f32 {
    let t = if share > 0.0 { (from_edge as f32 / (side as f32 * share)).min(1.0) } else { 1.0 };
    t * t * (3.0 - 2.0 * t)
}

/// The brightest of red, green and blue.
pub fn peak(pixel: &Rgba<f32>) -> f32 {
    Vec4::from(pixel.0).truncate().max_element()
}

/// The least value that `share` of the total weight does not exceed, from pairs of value and weight.
pub fn weighted_quantile(samples: impl Iterator<Item = (f32, f32)>, share: f64) -> Option<f32> {
    let mut samples: Vec<_> = samples.filter(|(_, weight)| *weight >= MIN_COVERAGE).collect();
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = share * samples.iter().map(|(_, weight)| f64::from(*weight)).sum::<f64>();
    let reached = samples.iter().find(|(_, weight)| {
        left -= f64::from(*weight);
        left <= 0.0
    });
    reached.or(samples.last()).map(|(value, _)| *value)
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

/// An opaque sheet of vectors. `encode` gets each pixel's vector unpremultiplied, or in a clear
/// pixel a smooth continuation of those around it. An empty cell gives zero.
pub fn data_sheet(
    mut sheet: Rgba32FImage,
    [width, height]: [u32; 2],
    encode: impl Fn(Vec3) -> Vec3,
) -> Rgba32FImage {
    let (columns, rows) = (sheet.width() / width, sheet.height() / height);
    for (left, top) in (0..columns * rows).map(|at| (at % columns * width, at / columns * height)) {
        let place = |at: u32| (left + at % width, top + at / width);
        let pixel = |(x, y)| Vec4::from(sheet.get_pixel(x, y).0);
        let covered = |it: Vec4| if it.w < MIN_COVERAGE { Vec4::ZERO } else { it };
        let cell: Vec<_> = (0..width * height).map(place).map(pixel).map(covered).collect();
        for (at, vector) in (0..).zip(push_pull(&cell, [width, height].map(|it| it as usize), 0.0))
        {
            let (x, y) = place(at);
            sheet.put_pixel(x, y, Rgba(encode(vector).extend(1.0).into()));
        }
    }
    sheet
}

/// Unpremultiplies an image, and fills its holes from ever coarser copies. The fill follows coverage,
/// so the space around a lone spark takes the smoke's values. `pull` is the coarser copy's weight where there is no hole.
fn push_pull(image: &[Vec4], [width, height]: [usize; 2], pull: f32) -> Vec<Vec3> {
    /// Below this coverage, a coarse pixel takes more from the next level than from itself.
    const SPARSE: f32 = 0.05;
    if let [pixel] = image {
        return vec![if pixel.w > 0.0 { pixel.truncate() / pixel.w } else { Vec3::ZERO }];
    }
    let [half_width, half_height] = [width, height].map(|side| side.div_ceil(2));
    let mut half = vec![Vec4::ZERO; half_width * half_height];
    for (at, pixel) in image.iter().enumerate() {
        half[at / width / 2 * half_width + at % width / 2] += *pixel / 4.0;
    }
    let coarse = push_pull(&half, [half_width, half_height], SPARSE);

    // The two coarse pixels around a fine one, the nearer first.
    let around = |at: usize, side: usize| {
        [
            at / 2,
            if at.is_multiple_of(2) {
                (at / 2).saturating_sub(1)
            } else {
                (at / 2 + 1).min(side - 1)
            },
        ]
    };
    let filled = |(at, pixel): (usize, &Vec4)| {
        let ([x, far_x], [y, far_y]) =
            (around(at % width, half_width), around(at / width, half_height));
        let row = |y: usize| coarse[y * half_width + x].lerp(coarse[y * half_width + far_x], 0.25);
        let smooth = row(y).lerp(row(far_y), 0.25);
        if pixel.w > 0.0 { (pixel.truncate() + smooth * pull) / (pixel.w + pull) } else { smooth }
    };
    image.iter().enumerate().map(filled).collect()
}

/// Divides by alpha. Below [`MIN_COVERAGE`] the result is zero.
pub fn unpremultiply(pixel: &Rgba<f32>) -> Rgba<f32> {
    let alpha = pixel.0[3];
    Rgba(if alpha < MIN_COVERAGE { [0.0; 4] } else { (Vec4::from(pixel.0) / alpha).into() })
}
