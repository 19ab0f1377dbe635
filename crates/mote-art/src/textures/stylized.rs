//! Crisp, graphic textures for generated meshes and decals.

use std::{f32::consts::TAU, sync::LazyLock};

use glam::{IVec3, Vec2};

use crate::{
    math::{bell, distance_to_segment, smooth},
    noise::{ENDLESS, Rng, cells, fractal},
    sheet::{Paint, Sheet, Texel},
};

/// A blade's smear: its head is on the right, and its cutting edge along the bottom.
pub const SLASH: Sheet = Sheet { cell: [512, 256], grid: [1, 1], paint: Paint::Mask(slash) };
/// Level strokes that taper at both ends. It tiles.
pub const SPEED_LINES: Sheet = Sheet::single(512, Paint::Mask(speed_lines));
/// Round lumps with dark creases between them. It tiles.
pub const BILLOWS: Sheet = Sheet::single(256, Paint::Number(billows));
/// Forked cracks that run out from an impact. They fade outward, so erosion draws them back in.
pub const CRACKS: Sheet = Sheet::single(768, Paint::Mask(cracks));

fn slash(texel: Texel) -> f32 {
    // From the head to the tail, and from the cutting edge inward.
    let Vec2 { x: back, y: inward } = texel.at * Vec2::new(-0.5, 0.5) + 0.5;
    let behind_head = back - 0.02 - 0.2 * inward * inward;
    let fibres = fractal(Vec2::new(back * 0.7, inward * 15.0).extend(3.3), 3);
    let reach = (1.0 - inward).powf(0.8) * (0.72 + 0.55 * fibres).clamp(0.15, 0.92);
    let body = (1.0 - behind_head / reach.max(1e-3)).clamp(0.0, 1.0).powf(0.8);
    let edge = bell(inward - 0.05, 0.09 * (1.0 - back) + 1e-3) * smooth(0.98, 0.3, back);
    let outline = smooth(0.0, 0.015, behind_head) * smooth(0.01, 0.03, inward);
    (body * (0.85 - 0.5 * inward)).max(edge) * outline
}

fn speed_lines(texel: Texel) -> f32 {
    let mut rng = Rng::new(71);
    let stroke = |index: u32| {
        let middle = Vec2::new(rng.between(-1.0, 1.0), index as f32 / 13.0 + rng.between(0.0, 0.1));
        let (length, weight) = (rng.between(0.35, 0.95), rng.between(0.0, 1.0).powi(3));
        let offset = (texel.at - middle + 1.0).rem_euclid(Vec2::splat(2.0)) - 1.0;
        let along = (offset.x / length).clamp(-1.0, 1.0);
        let half_width = (0.008 + 0.05 * weight) * (1.0 - along * along) * (1.0 + 0.6 * along);
        let brightness = rng.between(0.5, 1.0) * (0.7 + 0.3 * along);
        let inside = smooth(0.0, texel.width, half_width);
        texel.coverage(offset.y.abs() - half_width) * inside * brightness
    };
    (0..26).map(stroke).fold(0.0, f32::max)
}

fn billows(texel: Texel) -> f32 {
    let lumps = |count: i32| {
        let point = ((texel.at * 0.5 + 0.5) * count as f32).extend(0.5);
        let [nearest, _] = cells(point, IVec3::new(count, count, ENDLESS));
        1.0 - nearest * nearest * 1.25
    };
    lumps(4) * 0.8 + lumps(9) * 0.2
}

/// One straight piece of a crack, with its half width.
type CrackSegment = (Vec2, Vec2, f32);

fn grow_crack(
    all: &mut Vec<CrackSegment>,
    rng: &mut Rng,
    mut at: Vec2,
    angle: f32,
    mut width: f32,
) {
    while width > 0.0012 && at.length() < 0.86 {
        let next = at + Vec2::from_angle(angle + rng.between(-0.75, 0.75)) * rng.between(0.04, 0.1);
        all.push((at, next, width));
        if rng.chance(0.3) {
            let side = if rng.chance(0.5) { 0.9 } else { -0.9 };
            grow_crack(all, rng, next, angle + side, width * 0.42);
        }
        (at, width) = (next, width * 0.85 - 0.0003);
    }
}

fn cracks(texel: Texel) -> f32 {
    static SEGMENTS: LazyLock<Vec<CrackSegment>> = LazyLock::new(|| {
        let (mut all, mut rng) = (Vec::new(), Rng::new(19));
        for spoke in 0..9 {
            let angle = (spoke as f32 + rng.between(-0.25, 0.25)) * TAU / 9.0;
            let width = rng.between(0.014, 0.026);
            grow_crack(&mut all, &mut rng, Vec2::from_angle(angle) * 0.03, angle, width);
        }
        all
    });
    let outside =
        |&(from, to, width): &CrackSegment| distance_to_segment(texel.at, from, to) - width;
    let distance = SEGMENTS.iter().map(outside).fold(1.0, f32::min);
    let line = texel.coverage(distance).max(0.14 * bell(distance.max(0.0), 0.03));
    line * (1.0 - 0.7 * texel.at.length()) * texel.round_fade(0.85)
}
