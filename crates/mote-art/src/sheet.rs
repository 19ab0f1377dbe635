//! A texture as a function of each texel, and its PNG file.

use glam::{UVec2, Vec2, Vec3, Vec4};
use image::{
    ExtendedColorType, ImageEncoder, ImageResult,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use rayon::prelude::*;

use crate::math::smooth;

/// The input of a texture's generator function.
#[derive(Clone, Copy)]
pub struct Texel {
    /// From -1 to 1 across the cell, with +Y up.
    pub at: Vec2,
    /// The cell's number, row by row.
    pub frame: u32,
    /// From 0 in the first cell to 1 in the one after the last.
    pub phase: f32,
    /// The texel's width, in the units of `at`.
    pub width: f32,
}

impl Texel {
    /// The place in a slice of noise that is this cell's own.
    pub fn in_noise(self, scale: Vec2) -> Vec3 {
        (self.at * scale).extend(7.7 * self.frame as f32)
    }

    /// How much of the texel a shape covers, given the distance out of it.
    pub fn coverage(self, distance: f32) -> f32 {
        smooth(self.width, -self.width, distance)
    }

    /// Falls to 0 at the circle that touches the cell's sides, so that no sprite shows its edge.
    pub fn round_fade(self, from: f32) -> f32 {
        smooth(0.98, from, self.at.length())
    }
}

/// Colours are linear, and alpha is straight.
pub enum Paint {
    /// White, with this alpha.
    Mask(fn(Texel) -> f32),
    /// A mask in 16 bits, whose faint tail a bright colour would otherwise show as bands.
    Glow(fn(Texel) -> f32),
    /// A grey and an alpha.
    Shaded(fn(Texel) -> Vec2),
    Color(fn(Texel) -> Vec4),
    /// Four numbers, stored as they are.
    Data(fn(Texel) -> Vec4),
    /// Unit vectors, with +Y up.
    Normals(fn(Texel) -> Vec3),
    /// A number, stored as it is.
    Number(fn(Texel) -> f32),
}

pub struct Sheet {
    /// The texels across and down a cell.
    pub cell: [u32; 2],
    /// The cells across and down the sheet.
    pub grid: [u32; 2],
    pub paint: Paint,
}

impl Sheet {
    pub const fn single(side: u32, paint: Paint) -> Self {
        Self { cell: [side; 2], grid: [1; 2], paint }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from(self.cell) * UVec2::from(self.grid)
    }

    /// The red, green, blue and alpha that the file holds for a pixel, from 0 to 1.
    pub fn stored(&self, pixel: UVec2) -> Vec4 {
        let cell = UVec2::from(self.cell);
        let frame = (pixel / cell).dot(UVec2::new(1, self.grid[0]));
        let share = ((pixel % cell).as_vec2() + 0.5) / cell.as_vec2();
        let texel = Texel {
            at: (share * 2.0 - 1.0) * Vec2::new(1.0, -1.0),
            frame,
            phase: frame as f32 / (self.grid[0] * self.grid[1]) as f32,
            width: 2.0 / cell.x as f32,
        };
        let srgb = |color: Vec4| color.truncate().map(to_srgb).extend(color.w);
        let stored = match self.paint {
            Paint::Mask(paint) | Paint::Glow(paint) => Vec3::ONE.extend(paint(texel)),
            Paint::Shaded(paint) => srgb(glam::Vec2Swizzles::xxxy(paint(texel))),
            Paint::Color(paint) => srgb(paint(texel)),
            Paint::Data(paint) => paint(texel),
            Paint::Normals(paint) => (paint(texel) * 0.5 + 0.5).extend(1.0),
            Paint::Number(paint) => Vec3::splat(paint(texel)).extend(1.0),
        };
        assert!(stored.is_finite(), "pixel {pixel} is {stored}");
        stored.clamp(Vec4::ZERO, Vec4::ONE)
    }

    pub fn png(&self) -> ImageResult<Vec<u8>> {
        let (format, channels): (_, &[usize]) = match self.paint {
            Paint::Mask(_) | Paint::Shaded(_) => (ExtendedColorType::La8, &[0, 3]),
            Paint::Glow(_) => (ExtendedColorType::La16, &[0, 3]),
            Paint::Color(_) | Paint::Data(_) => (ExtendedColorType::Rgba8, &[0, 1, 2, 3]),
            Paint::Normals(_) => (ExtendedColorType::Rgb8, &[0, 1, 2]),
            Paint::Number(_) => (ExtendedColorType::L8, &[0]),
        };
        let size = self.size();
        let values = (0..size.element_product()).into_par_iter().flat_map_iter(|index| {
            let stored = self.stored(UVec2::new(index % size.x, index / size.x));
            channels.iter().map(move |&channel| stored[channel])
        });
        let bytes: Vec<u8> = match format {
            ExtendedColorType::La16 => {
                values.flat_map_iter(|it| ((it * 65535.0).round() as u16).to_ne_bytes()).collect()
            }
            _ => values.map(|it| (it * 255.0).round() as u8).collect(),
        };
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive)
            .write_image(&bytes, size.x, size.y, format)?;
        Ok(file)
    }
}

fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
