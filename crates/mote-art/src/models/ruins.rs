//! A textured level with pits and terraces.

use glam::{IVec3, Vec2, Vec3};

use crate::{
    math::smooth,
    mesh::Mesh,
    noise::{Rng, tiling},
    sheet::{Paint, Sheet, Texel},
};

const STONES: Sheet = Sheet::single(512, Paint::Shaded(stone_color));
const STONE_NORMALS: Sheet = Sheet::single(256, Paint::Normals(stone_normal));
/// The metres that the textures cover.
const REPEAT: f32 = 4.8;

/// The distance to the nearest joint as a share of the texture, and a number from 0 to 1 for the stone.
fn masonry(at: Vec2) -> (f32, f32) {
    const COURSES: f32 = 8.0;
    let chipped = at * 0.5 + 0.004 * grain(at, 12, 2);
    let course = (chipped.y * COURSES).rem_euclid(COURSES);
    let mut rng = Rng::new(course as u32);
    let count = rng.between(4.0, 7.0).floor();
    let stone = (chipped.x * count + rng.between(0.0, 1.0)).rem_euclid(count);
    let to_joint = |place: f32, count: f32| (0.5 - (place.fract() - 0.5).abs()) / count;
    let own = Rng::new(100 + 8 * course as u32 + stone as u32).between(0.0, 1.0);
    (to_joint(course, COURSES).min(to_joint(stone, count)), own)
}

/// Noise with this many cells across the texture. It tiles.
fn grain(at: Vec2, cells: i32, octaves: u32) -> f32 {
    tiling((at * 0.5 * cells as f32).extend(0.5), IVec3::splat(cells), octaves)
}

fn stone_color(texel: Texel) -> Vec2 {
    let (to_joint, own) = masonry(texel.at);
    let face = (0.55 + 0.35 * own) * (1.0 + 0.3 * grain(texel.at, 6, 4));
    Vec2::new(face * (0.3 + 0.7 * smooth(0.001, 0.007, to_joint)), 1.0)
}

fn stone_normal(texel: Texel) -> Vec3 {
    let height = |at: Vec2| 0.008 * smooth(0.0, 0.012, masonry(at).0) + 0.004 * grain(at, 14, 2);
    let slope = |axis: Vec2| {
        let step = axis * texel.width;
        (height(texel.at + step) - height(texel.at - step)) / (2.0 * texel.width)
    };
    Vec3::new(-slope(Vec2::X), -slope(Vec2::Y), 1.0).normalize()
}

/// The floor's height at a point of the plan.
fn height(x: f32, z: f32) -> f32 {
    let from = |middle: f32| (x - middle).abs().max((z - 5.0).abs());
    match (x.abs(), z) {
        (..7.0, ..-13.0) => 3.6,
        (..15.0, ..-8.0) => 2.4,
        (..15.0, ..-3.0) => 1.2,
        _ if from(-7.0) < 3.0 => -3.0,
        _ if from(7.0) < 2.0 => -1.2,
        _ if from(7.0) < 3.0 => -0.6,
        _ => 0.0,
    }
}

/// A paved court with a pit 3 m deep at (-7, 5) and a stepped one at (7, 5). Three terraces rise toward -Z, 1.2 m each.
pub fn level() -> Mesh {
    let xs = [-60.0, -15.0, -10.0, -9.0, -7.0, -5.0, -4.0, 4.0, 5.0, 7.0, 9.0, 10.0, 15.0, 60.0];
    let zs = [-60.0, -20.0, -13.0, -8.0, -3.0, 2.0, 3.0, 7.0, 8.0, 60.0];
    let mut ruins = Mesh::default();
    for (x, z) in xs.windows(2).flat_map(|x| zs.windows(2).map(move |z| (x, z))) {
        let top = if z[1] <= -20.0 { 0.0 } else { height(f32::midpoint(x[0], x[1]), z[0] + 0.5) };
        ruins.add(Mesh::block([x[0], -4.0, z[0]], [x[1], top, z[1]]));
    }
    for (floor, edge) in [(0.0, -3.0), (1.2, -8.0), (2.4, -13.0)] {
        for step in [1.0, 2.0, 3.0] {
            let front = edge + 0.5 * (4.0 - step);
            ruins.add(Mesh::block([-2.4, floor, front - 0.5], [2.4, floor + 0.3 * step, front]));
        }
    }
    let mut rng = Rng::new(4);
    let rows = [(-11.0, &[5.0, 9.0, 13.0][..]), (-6.0, &[13.0]), (-18.0, &[2.4, 6.0])];
    for (z, across) in rows {
        for x in across.iter().flat_map(|x| [-x, *x]) {
            let (foot, tall) = (height(x, z), rng.between(1.8, 5.4));
            for (half, low, high) in [(0.7, 0.0, 0.6), (0.5, 0.6, tall)] {
                ruins.add(Mesh::block(
                    [x - half, foot + low, z - half],
                    [x + half, foot + high, z + half],
                ));
            }
        }
    }
    // The stone is damp and mossy toward the bottom of a pit.
    let tint = |at: Vec3| {
        Vec3::new(0.12, 0.16, 0.1).lerp(Vec3::new(0.42, 0.36, 0.29), smooth(-3.5, 0.0, at.y))
    };
    Mesh { textures: Some([&STONES, &STONE_NORMALS]), ..ruins.box_mapped(REPEAT).painted(tint) }
}
