//! Runes, lightning and other unearthly light.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{IVec3, Vec2, Vec3};

use crate::{
    math::{bell, distance_to_segment, saturating, sector, smooth},
    noise::{ENDLESS, Rng, cells, fractal, tiling},
    sheet::{Paint, Sheet, Texel},
};

pub const RUNE_CIRCLE: Sheet = Sheet::single(1024, Paint::Mask(rune_circle));
pub const RUNES: Sheet = Sheet { cell: [64; 2], grid: [4, 4], paint: Paint::Mask(single_rune) };
/// Four forked bolts, from the cell's top to its foot.
pub const BOLT: Sheet = Sheet { cell: [256, 512], grid: [4, 1], paint: Paint::Mask(bolt) };
/// Braided filaments for ribbons and trails. It tiles from left to right.
pub const ENERGY_STRIP: Sheet =
    Sheet { cell: [512, 128], grid: [1, 1], paint: Paint::Mask(energy_strip) };
/// A honeycomb with bright seams, four cells across and four rows down. It tiles.
pub const HEXAGONS: Sheet = Sheet::single(256, Paint::Mask(hexagons));
/// Streaks that wind into a dark eye.
pub const SWIRL: Sheet = Sheet::single(512, Paint::Mask(swirl));
/// For `crystal.glb`: bright edges and flaws, and a foot in shadow.
pub const CRYSTAL: Sheet = Sheet::single(128, Paint::Shaded(crystal));

fn hexagons(texel: Texel) -> f32 {
    // Cells are one unit wide, and every other row is shifted by half a cell.
    let period = Vec2::new(1.0, 3f32.sqrt());
    let at = texel.at * Vec2::new(2.0, period.y);
    let to_seam = |shift: Vec2| {
        let offset = ((at + shift).rem_euclid(period) - period / 2.0).abs();
        0.5 - offset.x.max(offset.dot(period / 2.0))
    };
    let distance = to_seam(Vec2::ZERO).max(to_seam(period / 2.0));
    0.04 + 0.76 * smooth(0.028, 0.008, distance) + 0.2 * smooth(0.2, 0.0, distance)
}

/// The distance to an invented letter: a stave with a few twigs, within -1 to 1.
fn rune(at: Vec2, letter: u32) -> f32 {
    let mut rng = Rng::new(letter + 40);
    let mut knot =
        || (rng.between(-1.49, 1.49).round() * 0.5, rng.between(-2.49, 2.49).round() * 0.45);
    let (stave, _) = knot();
    let mut nearest = distance_to_segment(at, Vec2::new(stave, -0.9), Vec2::new(stave, 0.9));
    for side in [0.5, -0.5] {
        let ((_, from), (_, elbow), (end, to)) = (knot(), knot(), knot());
        let elbow = Vec2::new(if stave == side { -side } else { side }, (from + elbow) * 0.5);
        nearest = nearest
            .min(distance_to_segment(at, Vec2::new(stave, from), elbow))
            .min(distance_to_segment(at, elbow, Vec2::new(end, (to + elbow.y) * 0.5)));
    }
    nearest
}

fn single_rune(texel: Texel) -> f32 {
    let distance = rune(texel.at / 0.68, texel.frame) * 0.68;
    texel.coverage(distance - 0.05).max(0.25 * bell(distance, 0.17))
}

fn rune_circle(texel: Texel) -> f32 {
    let (at, radius) = (texel.at, texel.at.length());
    let circle = |size: f32, weight: f32| (radius - size).abs() - weight;
    let (letter, upright) = sector(at, 30);
    let letters = rune((upright - Vec2::Y * 0.838) / 0.052, letter) * 0.052 - 0.0035;
    let ticks = distance_to_segment(sector(at, 120).1, Vec2::Y * 0.722, Vec2::Y * 0.748) - 0.001;

    // An eight-pointed star, with a lettered medallion on each point.
    let (point, upright) = sector(at, 8);
    let from_medallion = upright - Vec2::Y * 0.6;
    let medallion = from_medallion.length() - 0.095;
    let square = |at: Vec2| (at.abs().max_element() - 0.6 * FRAC_1_SQRT_2).abs() - 0.002;
    let diamond = square(Vec2::splat(FRAC_1_SQRT_2).rotate(at));
    let star = square(at).min(diamond).min(circle(0.6, 0.001)).max(-medallion);
    let seal =
        (medallion.abs() - 0.003).min(rune(from_medallion / 0.055, 50 + point) * 0.055 - 0.004);
    let petal = |offset: f32| {
        let center = Vec2::from_angle(offset * TAU / 8.0) * 0.18;
        (at.distance(center) - 0.18).abs() - 0.0014
    };
    let flower = (0..8).map(|it| petal(it as f32)).fold(circle(0.362, 0.002), f32::min);

    let rings = [
        circle(0.945, 0.005),
        circle(0.92, 0.0012),
        circle(0.757, 0.003),
        circle(0.71, 0.0012),
        circle(0.385, 0.001),
    ];
    let distance = rings.into_iter().chain([letters, ticks, star, seal]).fold(flower, f32::min);
    texel.coverage(distance).max(0.16 * bell(distance, 0.016))
}

fn bolt(texel: Texel) -> f32 {
    const JOINTS: u32 = 48;
    let at = texel.at * Vec2::new(0.5, 1.0);
    let mut rng = Rng::new(texel.frame + 11);
    let wander = |seed: f32, y: f32| {
        let coarse = Vec3::new(y * 1.7, seed, 7.7 * texel.frame as f32);
        0.16 * fractal(coarse, 3) + 0.03 * fractal(coarse * 9.0, 2)
    };
    let trunk = |y: f32| wander(0.0, y) * smooth(-1.0, -0.6, y);
    // Only the joints beside a texel can be nearest to it.
    let distance = |path: &dyn Fn(f32) -> f32| {
        let joint = |offset: f32| {
            let y = ((at.y * JOINTS as f32 / 2.0).floor() + offset) * 2.0 / JOINTS as f32;
            Vec2::new(path(y), y)
        };
        let joints = [-1.0, 0.0, 1.0, 2.0].map(joint);
        joints.windows(2).map(|it| distance_to_segment(at, it[0], it[1])).fold(f32::MAX, f32::min)
    };
    let arc = |distance: f32, width: f32| bell(distance, width) + 0.1 * bell(distance, 5.0 * width);
    let mut light = arc(distance(&trunk), 0.0065);
    for fork in 1..8 {
        let (top, length) = (rng.between(-0.3, 0.9), rng.between(0.3, 0.8));
        let lean = rng.between(0.25, 0.6) * if fork % 2 == 0 { 1.0 } else { -1.0 };
        let own = |y: f32| wander(3.1 * fork as f32, y);
        let path = |y: f32| trunk(top) + lean * (top - y) + own(y) - own(top);
        let strength = smooth(top + 0.01, top - 0.01, at.y) * smooth(top - length, top, at.y);
        light += 0.55 * strength * arc(distance(&path), 0.0036);
    }
    light
        * smooth(1.0, 0.8, texel.at.y)
        * smooth(-1.0, -0.98, texel.at.y)
        * smooth(0.98, 0.8, texel.at.x.abs())
}

fn energy_strip(texel: Texel) -> f32 {
    let wave = |seed: f32, octaves| {
        tiling(
            Vec3::new(texel.at.x * 1.5, texel.at.y * 0.6, seed),
            IVec3::new(3, ENDLESS, ENDLESS),
            octaves,
        )
    };
    let filament = |index: u32| {
        let off = texel.at.y - 0.75 * wave(3.3 * index as f32, 2);
        (bell(off, 0.04) + 0.12 * bell(off, 0.18)) * smooth(-0.5, 0.5, wave(40.0 + index as f32, 1))
    };
    let light = (0..6).map(filament).sum::<f32>() + 0.12 * bell(texel.at.y, 0.4);
    saturating(0.8 * light) * smooth(0.98, 0.6, texel.at.y.abs())
}

fn swirl(texel: Texel) -> f32 {
    let radius = texel.at.length();
    let wound = Vec2::from_angle(2.6 * (radius + 0.02).ln()).rotate(texel.at / radius);
    let streaks = smooth(-0.35, 1.0, fractal((wound * 1.9).extend(radius * 2.2), 5));
    streaks * smooth(0.02, 0.7, radius) * texel.round_fade(0.7)
}

fn crystal(texel: Texel) -> Vec2 {
    let height = texel.at.y * 0.5 + 0.5;
    let [first, second] = cells(texel.in_noise(Vec2::new(1.0, 3.0)), IVec3::splat(ENDLESS));
    let flaws = 0.12 * bell(second - first, 0.05) + 0.15 * first;
    let edges = 0.5 * smooth(0.8, 1.0, texel.at.x.abs());
    Vec2::new((0.08 + flaws + edges) * (0.35 + height) + 0.5 * height.powi(5), 1.0)
}
