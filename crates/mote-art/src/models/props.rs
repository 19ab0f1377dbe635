//! Models that particles are drawn as. Each is about a unit across.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{
    math::smooth,
    mesh::Mesh,
    noise::{Rng, fractal3},
};

pub fn rock() -> Mesh {
    Mesh::boulder(2, &mut Rng::new(4)).bent(|it| it * Vec3::new(1.25, 0.8, 1.0))
}

/// A rifle's spent cartridge.
pub fn casing() -> Mesh {
    Mesh::lathe(
        8,
        &[(0.0, 0.4), (0.07, 0.5), (0.07, 0.36), (0.11, 0.28), (0.12, -0.5), (0.0, -0.5)],
    )
}

/// It stands on the origin, and each face has the whole texture.
pub fn crystal() -> Mesh {
    let mut crystal = Mesh::default();
    for side in 0..5 {
        crystal.add(Mesh::patch([1, 2], |uv| {
            let corner = (side + uv.x as usize) % 5;
            let (sin, cos) = (corner as f32 * TAU / 5.0).sin_cos();
            let shoulder = [0.66, 0.55, 0.72, 0.5, 0.62][corner];
            let (radius, height) =
                [(0.0, 1.0), (0.15, shoulder), (0.1, 0.0)][(uv.y * 2.0) as usize];
            Vec3::new(radius * sin, height, radius * cos)
        }));
    }
    crystal
}

/// A curled card for `leaf.png`.
pub fn leaf() -> Mesh {
    Mesh::patch([2, 2], |uv| {
        let at = uv - 0.5;
        Vec3::new(at.x, -at.y, 0.3 * at.x.abs() - 0.5 * at.y * at.y)
    })
}

/// Leaning logs in a ring of stones. Across `hearth.png`, u is how much of the fire's heat a vertex gets.
pub fn hearth() -> Mesh {
    const FIRE: Vec3 = Vec3::new(0.0, 0.35, 0.0);
    let (mut hearth, mut rng) = (Mesh::default(), Rng::new(8));
    for index in 0..7 {
        let turn = Quat::from_rotation_y(index as f32 * TAU / 7.0 + rng.between(-0.2, 0.2));
        let lean = Quat::from_rotation_x(-rng.between(0.75, 1.15));
        let (radius, length) = (rng.between(0.04, 0.058), rng.between(0.48, 0.6));
        let outline = [(0.0, 1.0), (0.75, 1.0), (1.0, 0.66), (1.0, 0.33), (1.0, 0.0), (0.0, 0.0)];
        let log = Mesh::lathe(7, &outline.map(|(wide, high)| (wide * radius, high * length)))
            .mapped(|at, uv| Vec2::new(0.05 + 0.9 * at.y / length, 0.01 + 0.48 * uv.x))
            .placed(Affine3A::from_rotation_translation(
                turn * lean,
                turn * Vec3::new(0.0, 0.03, 0.41),
            ));
        hearth.add(log.bent(|it| it + 0.014 * fractal3(it * 9.0, 1)));
    }
    for index in 0..13 {
        let turn = Quat::from_rotation_y(index as f32 * TAU / 13.0);
        let center = turn * Vec3::new(0.0, 0.045, rng.between(0.56, 0.61));
        let size = Vec3::new(0.31, 0.2, 0.22) * rng.between(0.8, 1.15);
        let stone = Mesh::boulder(3, &mut rng)
            .placed(Affine3A::from_scale_rotation_translation(size, turn, center));
        hearth.add(stone.mapped(|at, uv| {
            let facing = (at - center).normalize().dot((FIRE - at).normalize());
            Vec2::new(0.03 + 0.94 * smooth(-1.1, 0.9, facing), 0.55 + 0.4 * uv.y)
        }));
    }
    hearth
}
