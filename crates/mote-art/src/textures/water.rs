//! Water in the air and on the ground.

use glam::{FloatExt, IVec3, Vec2};

use crate::{
    math::{bell, distance_to_segment, saturating, smooth},
    noise::{ENDLESS, Rng, cells, fractal, fractal3},
    sheet::{Paint, Sheet, Texel},
};

pub const RIPPLE: Sheet = Sheet::single(128, Paint::Mask(ripple));
/// A drop's crown from the side, rising from the cell's foot and breaking up.
pub const SPLASH: Sheet = Sheet { cell: [64; 2], grid: [4, 2], paint: Paint::Mask(splash) };
/// Four clots of white water that fray into drops.
pub const SPRAY: Sheet = Sheet { cell: [256; 2], grid: [2, 2], paint: Paint::Shaded(spray) };
pub const BUBBLE: Sheet = Sheet::single(64, Paint::Mask(bubble));

fn ripple(texel: Texel) -> f32 {
    let radius = texel.at.length();
    let crests = bell(radius - 0.88, 0.04)
        + 0.5 * bell(radius - 0.66, 0.035)
        + 0.2 * bell(radius - 0.45, 0.03);
    crests * (0.7 + 0.45 * fractal(texel.in_noise(Vec2::splat(1.6)), 1)) * texel.round_fade(0.93)
}

fn splash(texel: Texel) -> f32 {
    let age = texel.phase + 0.12;
    let mut rng = Rng::new(5);
    let jet = |index: u32| {
        let side = index as f32 / 5.0 - 1.0 + rng.between(-0.08, 0.08);
        let launch = Vec2::new(0.75 * side, rng.between(1.7, 3.6) - 0.6 * side * side);
        let flown =
            |time: f32| Vec2::new(0.2 * side, -0.9) + launch * time - Vec2::Y * 1.9 * time * time;
        let tip = flown(age);
        let stem = distance_to_segment(texel.at, flown(age * age * 0.9), tip);
        0.9 * bell(texel.at.distance(tip), 0.04) + 0.25 * (1.0 - age) * bell(stem, 0.045)
    };
    let light = (0..11).map(jet).sum::<f32>();
    saturating(1.6 * light)
        * smooth(1.15, 0.6, age)
        * smooth(1.0, 0.9, texel.at.abs().max_element())
}

fn spray(texel: Texel) -> Vec2 {
    let place = texel.in_noise(Vec2::new(2.6, 1.5));
    let warp = fractal3(place, 3);
    let body = bell((texel.at + 0.25 * warp.truncate()).length(), 0.52);
    let ropes = fractal(place * 2.0 + 0.5 * warp, 4);
    let thickness = body * smooth(-0.7, 0.7, ropes + body - 0.55);
    let drops = |scale: f32| {
        let nearest =
            cells(texel.in_noise(Vec2::new(scale, 0.7 * scale)), IVec3::splat(ENDLESS))[0];
        smooth(0.0, -0.14, nearest - 0.5 * (thickness + 0.35 * body).min(1.0).powf(0.4))
    };
    let alpha = saturating(1.3 * thickness + 0.7 * drops(17.0) + 0.6 * drops(37.0));
    Vec2::new(0.55.lerp(1.0, smooth(-0.6, 0.5, ropes)), alpha * texel.round_fade(0.75))
}

fn bubble(texel: Texel) -> f32 {
    let radius = texel.at.length() / 0.9;
    let glints = bell(texel.at.distance(Vec2::new(-0.35, 0.45)), 0.16)
        + 0.3 * bell(texel.at.distance(Vec2::new(0.35, -0.5)), 0.22);
    (0.04 + 0.7 * radius.powi(7) + glints) * texel.coverage(texel.at.length() - 0.9)
}
