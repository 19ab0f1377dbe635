//! Snow, leaves and fish.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, Vec4};

use crate::{
    math::{bell, distance_to_segment, sector, smooth},
    noise::{Rng, fractal},
    sheet::{Paint, Sheet, Texel},
};

pub const SNOWFLAKE: Sheet = Sheet { cell: [128; 2], grid: [2, 2], paint: Paint::Mask(snowflake) };
/// A maple leaf, with its stalk at the foot.
pub const LEAF: Sheet = Sheet::single(128, Paint::Shaded(leaf));
/// One beat of a sardine's tail, with its head at the top.
pub const FISH: Sheet = Sheet { cell: [32, 128], grid: [8, 1], paint: Paint::Color(fish) };

fn snowflake(texel: Texel) -> f32 {
    let at = sector(texel.at, 6).1.abs();
    let mut rng = Rng::new(texel.frame + 3);
    let plate = at.dot(Vec2::new(0.5, 0.866)) - rng.between(0.12, 0.3);
    let arm = distance_to_segment(at, Vec2::ZERO, Vec2::Y * 0.88) - 0.022;
    let twig = |index: u32| {
        let root = 0.26 + 0.15 * index as f32 + rng.between(-0.03, 0.03);
        let length = rng.between(0.45, 1.0) * (0.75 * root).min(0.7 * (0.95 - root));
        let tip = Vec2::Y * root + Vec2::new(0.866, 0.5) * length;
        distance_to_segment(at, Vec2::Y * root, tip) - 0.018
    };
    let ice = (0..4).map(twig).fold(arm.min(plate.abs() - 0.014), f32::min);
    texel.coverage(ice).max(0.45 * texel.coverage(plate)).max(0.25 * bell(ice, 0.05))
}

fn leaf(texel: Texel) -> Vec2 {
    const LOBES: [(f32, f32); 3] = [(0.0, 1.35), (0.8, 1.15), (1.65, 0.8)];
    let at = Vec2::new(texel.at.x.abs(), texel.at.y + 0.42);
    let (mut blade, mut veins) = (f32::MAX, f32::MAX);
    for (angle, length) in LOBES {
        let place = Vec2::from_angle(angle).rotate(at);
        let along = (place.y / length).clamp(0.0, 1.0);
        let teeth = 1.0 + 0.22 * ((along * 6.0).fract() - 0.5);
        let width = 0.22 * length * (PI * along).sin().max(0.0) * teeth;
        blade = blade.min((place.x.abs() - width).max(place.y - length).max(-place.y));
        veins = veins.min(distance_to_segment(place, Vec2::ZERO, Vec2::Y * length));
    }
    let stalk = distance_to_segment(at, Vec2::ZERO, Vec2::Y * -0.5) - 0.02;
    let mottle = 0.75 + 0.3 * fractal(texel.in_noise(Vec2::splat(3.0)), 3);
    Vec2::new(
        mottle * (1.0 - 0.55 * bell(veins.min(stalk), 0.025)),
        texel.coverage(blade.min(stalk)),
    )
}

fn fish(texel: Texel) -> Vec4 {
    const BACK: Vec3 = Vec3::new(0.04, 0.13, 0.22);
    const FLANK: Vec3 = Vec3::new(0.85, 0.95, 1.0);
    // From 0 at the nose to 1 at the tips of the tail.
    let along = 0.5 - texel.at.y * 0.52;
    let aside =
        texel.at.x - (0.03 + 0.25 * along * along) * (TAU * (0.8 * along - texel.phase)).sin();
    let girth = 0.08 + 0.6 * (PI * (along / 0.84).clamp(0.0, 1.0).powf(0.72)).sin().max(0.0);
    let body =
        texel.coverage(aside.abs() - girth) * smooth(0.0, 0.02, along) * smooth(0.86, 0.82, along);
    let fork = (aside.abs() - 3.3 * (along - 0.79)).max(5.5 * (along - 0.9) - aside.abs());
    let tail = 0.8 * texel.coverage(fork) * smooth(1.0, 0.97, along);
    let across = aside / girth;
    let sheen = 0.45.lerp(1.0, bell(across - 0.15, 0.45)) * smooth(-0.8, -0.1, across);
    let eye = bell(Vec2::new(aside * 0.13, along - 0.08).length(), 0.017);
    (BACK.lerp(FLANK, sheen * smooth(0.95, 0.6, along)) * (1.0 - eye)).extend(body.max(tail))
}
