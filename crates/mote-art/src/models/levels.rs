//! Small levels for the effects to play in.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{
    math::smooth,
    mesh::Mesh,
    noise::{Rng, fractal},
};

fn standing(scale: f32, turn: f32, at: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(turn), at)
}

fn ground(side: f32, cuts: u16, height: impl Fn(Vec2) -> f32) -> Mesh {
    Mesh::patch([cuts; 2], |uv| {
        let at = (uv - 0.5) * side;
        Vec3::new(at.x, height(at), at.y)
    })
}

/// A unit tall.
fn pine() -> Mesh {
    let outline = [
        (0.0, 1.0),
        (0.12, 0.7),
        (0.06, 0.71),
        (0.19, 0.42),
        (0.1, 0.44),
        (0.26, 0.14),
        (0.03, 0.17),
        (0.035, -0.1),
    ];
    Mesh::lathe(7, &outline)
}

/// Two sheets 2 cm thick that meet in a ridge along X, on the origin.
fn gable(length: f32, reach: f32, drop: f32) -> Mesh {
    let mut roof = Mesh::block([-length / 2.0, -0.02, -reach], [length / 2.0, 0.0, 0.0]);
    roof.add(Mesh::block([-length / 2.0, -0.02, 0.0], [length / 2.0, 0.0, reach]));
    roof.bent(|it| it - Vec3::Y * drop * it.z.abs() / reach)
}

/// Level ground, with three steps that rise toward -Z from 1 m behind the middle, and broken pillars.
pub fn steps() -> Mesh {
    let mut court = ground(44.0, 1, |_| 0.0);
    for step in 0..3 {
        let (inset, top) = (0.6 * step as f32, 0.22 * (step + 1) as f32);
        court.add(Mesh::block(
            [inset - 4.5, top - 0.22, inset - 8.0],
            [4.5 - inset, top, -1.0 - inset],
        ));
    }
    for (x, height) in [(-2.6, 2.9), (2.6, 1.7)] {
        let pillar = [(0.0, height), (0.3, height), (0.34, 0.95), (0.46, 0.85), (0.46, 0.66)];
        court.add(Mesh::lathe(10, &pillar).bent(|it| it + Vec3::new(x, 0.0, -3.0)));
    }
    court
}

/// A paved yard 44 m square. In its middle a shelter's roof, 2 cm thick, covers 6 m along X by
/// 4.4 m, with its eaves 2.6 m up. Houses close the far sides, and a lamp stands at (4.5, 3.4, 2).
pub fn courtyard() -> Mesh {
    let mut yard = ground(44.0, 1, |_| 0.0);
    yard.add(gable(6.0, 2.2, 0.9).bent(|it| it + Vec3::Y * 3.5));
    yard.add(Mesh::block([-2.7, 0.0, -1.9], [2.7, 0.15, 1.9]));
    for z in [-1.7, 1.7] {
        yard.add(Mesh::block([-2.7, 2.55, z - 0.07], [2.7, 2.72, z + 0.07]));
        for x in [-2.5, 0.0, 2.5] {
            yard.add(Mesh::block([x - 0.07, 0.15, z - 0.07], [x + 0.07, 2.55, z + 0.07]));
        }
    }
    yard.add(Mesh::block([-2.0, 0.55, -1.2], [2.0, 0.62, -0.7]));
    for x in [-1.7, 1.7] {
        yard.add(Mesh::block([x - 0.06, 0.15, -1.15], [x + 0.06, 0.55, -0.75]));
    }

    let post = [(0.0, 3.2), (0.1, 3.2), (0.035, 3.05), (0.05, 0.8), (0.11, 0.7), (0.13, 0.0)];
    for outline in [&post[..], &[(0.0, 3.8), (0.32, 3.58), (0.0, 3.58)]] {
        yard.add(Mesh::lathe(8, outline).bent(|it| it + Vec3::new(4.5, 0.0, 2.0)));
    }
    let barrel = [(0.0, 0.9), (0.3, 0.9), (0.37, 0.6), (0.37, 0.3), (0.3, 0.0)];
    for (x, z) in [(-3.9, 2.4), (-4.6, 1.9), (6.5, -4.0)] {
        yard.add(Mesh::lathe(12, &barrel).bent(|it| it + Vec3::new(x, 0.0, z)));
    }
    for (size, turn, at) in [
        (1.1, 0.3, [-5.6, 0.0, -0.5]),
        (0.7, 0.9, [-5.5, 1.1, -0.5]),
        (0.9, -0.2, [5.2, 0.0, -3.6]),
    ] {
        yard.add(Mesh::block([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]).placed(standing(
            size,
            turn,
            at.into(),
        )));
    }

    let mut rng = Rng::new(2);
    for (side, index) in (0..2).flat_map(|side| (0..5).map(move |index| (side, index))) {
        let height = rng.between(4.0, 7.0);
        let mut house = Mesh::block([-3.4, 0.0, -3.0], [3.4, height, 3.0]);
        house.add(gable(7.2, 3.5, 2.1).bent(|it| it + Vec3::Y * (height + 1.8)));
        house.add(Mesh::block([1.2, height, 0.4], [2.0, height + 2.6, 1.2]));
        house.add(Mesh::block([-1.0, 0.0, 3.0], [1.0, 0.2, 3.8]));
        house.add(Mesh::block([-1.1, 2.3, 3.0], [1.1, 2.4, 3.9]));
        let turn = side as f32 * TAU / 4.0;
        let at = Vec3::new(7.0 * (index - 2) as f32, 0.0, rng.between(-14.5, -13.0));
        yard.add(house.placed(standing(1.0, turn, Quat::from_rotation_y(turn) * at)));
    }
    yard
}

/// A rock face that looks along +Z, with a notch 2 m wide and 6 m up for a stream.
pub fn cliff() -> Mesh {
    let mut cliff = Mesh::block([-1.6, 0.0, -7.0], [1.6, 5.9, -1.7]);
    let mut rng = Rng::new(6);
    for (column, tier) in (-6..=6).flat_map(|column: i32| (0..4).map(move |tier| (column, tier))) {
        let x = 1.25 * column as f32 + rng.between(-0.2, 0.2);
        let in_notch = column.abs() <= 1;
        let y = if in_notch {
            0.5 + 1.45 * tier as f32
        } else {
            0.6 + (2.05 - 0.06 * x.abs()) * tier as f32
        };
        let z = -1.9 + 0.045 * x * x + if in_notch { 0.0 } else { 0.9 - 0.35 * tier as f32 };
        let size = Vec3::new(2.2, if in_notch { 2.2 } else { 3.2 }, 2.2) * rng.between(0.85, 1.1);
        cliff.add(Mesh::boulder(2, &mut rng).bent(|it| it * size + Vec3::new(x, y, z)));
    }
    for (x, z, size) in
        [(-2.6, 2.2, 1.5), (2.4, 1.6, 1.9), (3.3, 3.4, 0.9), (-3.8, 3.6, 0.8), (0.9, 0.3, 1.5)]
    {
        cliff.add(Mesh::boulder(3, &mut rng).placed(standing(size, x, Vec3::new(x, 0.15, z))));
    }
    cliff
}

/// A fountain's round basin, 2.6 m to the inside of its rim, with a spout 0.45 m up.
pub fn basin() -> Mesh {
    let spout = [(0.0, 0.42), (0.2, 0.45), (0.09, 0.3), (0.12, 0.12), (0.35, 0.0)];
    let rim = [(2.6, 0.0), (2.6, 0.26), (2.65, 0.31), (2.9, 0.31), (2.95, 0.26), (2.88, 0.0)];
    let mut basin = Mesh::lathe(12, &spout);
    basin.add(Mesh::lathe(32, &rim));
    basin
}

/// A clearing among pines, on gently drifted ground.
pub fn pines() -> Mesh {
    let height = |at: Vec2| {
        0.9 * smooth(2.0, 12.0, at.length()) * (0.4 + fractal((at * 0.15).extend(0.0), 2))
    };
    let (mut wood, mut rng) = (ground(44.0, 22, height), Rng::new(9));
    for _ in 0..46 {
        let at = rng.heading() * rng.between(4.5, 19.0);
        let (size, turn) = (rng.between(3.5, 7.5), rng.between(0.0, TAU));
        // The side that cameras look from stays open.
        if at.x + at.y < 2.0 {
            wood.add(pine().placed(standing(size, turn, Vec3::new(at.x, height(at), at.y))));
        }
    }
    wood
}

/// A field, flat within 36 m of the origin, in a bowl of wooded hills. Tents stand in rings at 9.5, 17.5 and 25.5 m.
pub fn camp() -> Mesh {
    let height = |at: Vec2| {
        smooth(40.0, 70.0, at.length()) * (7.0 + 7.0 * fractal((at * 0.04).extend(0.0), 2))
    };
    let grass = |at: Vec3| {
        let trodden = smooth(0.3, -0.3, fractal(at * 0.12, 2) + at.length() / 40.0 - 0.6);
        Vec3::new(0.075, 0.11, 0.04).lerp(Vec3::new(0.17, 0.135, 0.09), trodden)
    };
    let canvases = [
        [0.62, 0.54, 0.4],
        [0.5, 0.1, 0.06],
        [0.55, 0.5, 0.42],
        [0.16, 0.26, 0.36],
        [0.6, 0.38, 0.12],
    ];
    let (mut camp, mut rng) = (ground(140.0, 28, height).painted(grass), Rng::new(12));
    for (radius, count) in [(9.5, 7), (17.5, 13), (25.5, 19)] {
        for index in 0..count {
            let turn = (index as f32 + rng.between(-0.2, 0.2)) * TAU / count as f32;
            let tent = if rng.chance(0.5) {
                Mesh::lathe(8, &[(0.0, 2.5), (1.4, 1.1), (1.5, 0.0)])
            } else {
                Mesh::lathe(4, &[(0.0, 1.9), (1.9, 0.0)])
            };
            // The canvas is muddy toward its hem.
            let canvas = Vec3::from(canvases[index % canvases.len()]);
            let tent = tent.painted(|at| canvas * (0.65 + 0.2 * at.y));
            camp.add(tent.placed(standing(
                1.0,
                turn,
                Quat::from_rotation_y(turn) * Vec3::Z * radius,
            )));
        }
    }
    for _ in 0..70 {
        let at = rng.heading() * rng.between(36.0, 60.0);
        let (size, turn) = (rng.between(6.0, 11.0), rng.between(0.0, TAU));
        let needles = |at: Vec3| Vec3::new(0.03, 0.07, 0.035) * (0.7 + at.y);
        camp.add(pine().painted(needles).placed(standing(
            size,
            turn,
            Vec3::new(at.x, height(at), at.y),
        )));
    }
    camp
}
