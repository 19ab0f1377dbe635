//! A corner of a crypt, for the knight to walk in.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use crate::{mesh::Mesh, noise::Rng};

/// From the middle to each wall.
const ROOM: f32 = 2.3;
const COURSE: f32 = 0.4;

/// A block with joints around it, of a colour of its own. Its corners are a little out of true.
fn stone(low: [f32; 3], high: [f32; 3], rng: &mut Rng) -> Mesh {
    let corners: [Vec3; 8] = std::array::from_fn(|_| rng.vector() * 0.009);
    let (low, high) = (Vec3::from(low) + 0.012, Vec3::from(high) - 0.012);
    let color =
        Vec3::new(0.27, 0.25, 0.23) * rng.between(0.6, 1.15) + Vec3::X * rng.between(0.0, 0.03);
    let corner = |it: Vec3| corners[it.cmpgt(low.midpoint(high)).bitmask() as usize];
    Mesh::block(low.into(), high.into()).bent(|it| it + corner(it)).painted(|_| color)
}

fn mortar(low: [f32; 3], high: [f32; 3]) -> Mesh {
    Mesh::block(low, high).painted(|_| Vec3::splat(0.035))
}

/// It faces +Z from behind the middle, and has two piers that carry an arch.
fn wall(rng: &mut Rng) -> Mesh {
    let mut wall = mortar([-ROOM - 0.4, 0.0, -0.4], [7.0, 9.0 * COURSE, -0.05]);
    for course in 0..9 {
        let (mut left, foot) = (-ROOM - rng.between(0.0, 0.4), course as f32 * COURSE);
        while left < 6.2 {
            let (right, front) = (left + rng.between(0.6, 1.1), rng.between(0.0, 0.03));
            wall.add(stone([left, foot, -0.2], [right, foot + COURSE, front], rng));
            left = right;
        }
    }
    for (x, course) in [-1.15, 1.15].into_iter().flat_map(|x| (0..5).map(move |it| (x, it))) {
        let (half, foot) = (if course % 4 == 0 { 0.25 } else { 0.19 }, course as f32 * COURSE);
        wall.add(stone([x - half, foot, -0.1], [x + half, foot + COURSE, half + 0.04], rng));
    }
    for voussoir in 0..9 {
        let bent = |it: Vec3| {
            let (sin, cos) = (it.x / 3.6 * PI).sin_cos();
            Vec3::new(-cos * it.y, 5.0 * COURSE + sin * it.y, it.z)
        };
        let start = voussoir as f32 * 0.4;
        wall.add(stone([start, 0.96, -0.1], [start + 0.4, 1.34, 0.22], rng).bent(bent));
    }
    wall.bent(|it| it - Vec3::Z * ROOM)
}

/// Flagstones, with walls toward -Z and -X.
pub fn crypt() -> Mesh {
    let (mut crypt, mut rng) = (mortar([-2.8, -0.2, -2.8], [7.0, -0.03, 7.0]), Rng::new(5));
    for row in 0..10 {
        let (mut left, back) = (-ROOM - rng.between(0.1, 0.4), row as f32 * 0.9 - ROOM - 0.1);
        while left < 5.8 {
            let right = left + rng.between(0.7, 1.3);
            crypt.add(stone([left, -0.1, back], [right, 0.006, back + 0.9], &mut rng));
            left = right;
        }
    }
    crypt.add(wall(&mut rng));
    let mirrored = Affine3A::from_scale_rotation_translation(
        Vec3::new(-1.0, 1.0, 1.0),
        Quat::from_rotation_y(PI / 2.0),
        Vec3::ZERO,
    );
    let mut side = wall(&mut rng).placed(mirrored);
    side.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    crypt.add(side);
    crypt
}
