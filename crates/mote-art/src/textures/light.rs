//! Glows, flares and streaks.

use glam::Vec2;

use crate::{
    math::{bell, saturating, smooth},
    noise::fractal,
    sheet::{Paint, Sheet, Texel},
};

/// A hot point with a long, faint halo.
pub const GLOW: Sheet = Sheet::single(128, Paint::Glow(glow));
/// A four-pointed glint.
pub const FLARE: Sheet = Sheet::single(128, Paint::Glow(flare));
/// Four bursts of uneven rays.
pub const FLASH: Sheet = Sheet { cell: [256; 2], grid: [2, 2], paint: Paint::Shaded(flash) };
/// A spark, with its head at the top.
pub const STREAK: Sheet = Sheet { cell: [32, 128], grid: [1, 1], paint: Paint::Mask(streak) };
/// A shaft of light, from the cell's foot.
pub const BEAM: Sheet = Sheet::single(128, Paint::Glow(beam));
/// A sharp front with a ragged wake inside it.
pub const SHOCKWAVE: Sheet = Sheet::single(512, Paint::Mask(shockwave));

fn halo(distance: f32, core: f32) -> f32 {
    (1.0 + (distance / core).powi(2)).powf(-1.1)
}

fn glow(texel: Texel) -> f32 {
    halo(texel.at.length(), 0.17) * texel.round_fade(0.15)
}

fn flare(texel: Texel) -> f32 {
    let cross = |at: Vec2, reach: f32| {
        let (along, aside) = (at.abs().max_element(), at.abs().min_element());
        let left = (1.0 - along / reach).max(0.0);
        left.powf(2.5) * bell(aside, 0.012 + 0.035 * left.powi(4))
    };
    let diagonal = Vec2::ONE.normalize().rotate(texel.at);
    let light = cross(texel.at, 0.97) + 0.3 * cross(diagonal, 0.5) + halo(texel.at.length(), 0.085);
    light * texel.round_fade(0.5)
}

fn flash(texel: Texel) -> Vec2 {
    let radius = texel.at.length();
    let around =
        (texel.at.normalize_or_zero() * 2.6).extend(5.3 * texel.frame as f32 + 0.2 * radius);
    let reach = 0.3 + 0.75 * smooth(-0.3, 1.0, fractal(around, 4));
    let rays = (1.0 - radius / reach).max(0.0).powf(2.2);
    let light = saturating(1.3 * rays + 1.5 * halo(radius, 0.09)) * texel.round_fade(0.4);
    Vec2::splat(light.sqrt())
}

fn streak(texel: Texel) -> f32 {
    let along = texel.at.y * 0.5 + 0.5;
    bell(texel.at.x, 0.2 + 0.3 * along)
        * smooth(0.0, 0.85, along)
        * smooth(1.0, 0.86, along)
        * smooth(1.0, 0.7, texel.at.x.abs())
}

fn beam(texel: Texel) -> f32 {
    let along = texel.at.y * 0.5 + 0.5;
    let shafts = 0.65 + 0.55 * fractal(texel.in_noise(Vec2::new(3.5, 0.15)), 3);
    shafts
        * smooth(1.0, 0.0, texel.at.x.abs()).powi(2)
        * smooth(0.0, 0.06, along)
        * (1.0 - along).powi(2)
}

fn shockwave(texel: Texel) -> f32 {
    let (radius, heading) = (texel.at.length(), texel.at.normalize_or_zero());
    let behind = 0.92 + 0.014 * fractal((heading * 3.0).extend(0.0), 3) - radius;
    let rays = smooth(-0.7, 0.9, fractal((heading * 9.0).extend(radius * 3.5), 4));
    let wake = (-behind.max(0.0) / (0.03 + 0.11 * rays)).exp() * (0.25 + 0.5 * rays);
    (0.5 * bell(behind - 0.008, 0.012) + wake)
        * smooth(-0.02, 0.008, behind)
        * smooth(0.25, 0.6, radius)
}
