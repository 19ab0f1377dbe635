//! The knight's surfaces: mail and cloth that bend with the bones, under plates that each follow one.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::skeleton::{index_of, position_of};
use crate::{math::smooth, mesh::Mesh};

/// A name, a linear colour, metalness, roughness and emission.
type Material = (&'static str, [f32; 3], f32, f32, [f32; 3]);

pub const MATERIALS: [Material; 7] = [
    ("steel", [0.46, 0.48, 0.52], 0.6, 0.36, [0.0; 3]),
    ("mail", [0.05, 0.052, 0.06], 0.3, 0.62, [0.0; 3]),
    ("brass", [0.72, 0.45, 0.13], 0.65, 0.34, [0.0; 3]),
    ("cloth", [0.3, 0.014, 0.02], 0.0, 0.85, [0.0; 3]),
    ("leather", [0.085, 0.04, 0.02], 0.0, 0.6, [0.0; 3]),
    ("shadow", [0.003, 0.003, 0.004], 0.0, 1.0, [0.0; 3]),
    ("ember", [0.02, 0.01, 0.005], 0.0, 1.0, [1.0, 0.2, 0.02]),
];
const STEEL: usize = 0;
const MAIL: usize = 1;
const BRASS: usize = 2;
const CLOTH: usize = 3;
const LEATHER: usize = 4;
const SHADOW: usize = 5;
const EMBER: usize = 6;

const SIDES: u16 = 20;

/// One smooth surface of one material.
pub struct Piece {
    pub mesh: Mesh,
    pub material: usize,
    /// From the top down, each node with the height at which it has all the weight.
    pub bones: Vec<(usize, f32)>,
}

impl Piece {
    /// A vertex's two joints, and the weight of the second.
    pub fn influences(&self, position: Vec3) -> ([usize; 2], f32) {
        let below = self.bones.partition_point(|(_, height)| *height > position.y);
        let [upper, lower] =
            [below.saturating_sub(1), below.min(self.bones.len() - 1)].map(|it| self.bones[it]);
        let weight = if upper.0 == lower.0 { 0.0 } else { smooth(upper.1, lower.1, position.y) };
        ([upper.0, lower.0], weight)
    }
}

#[derive(Default)]
struct Armory {
    pieces: Vec<Piece>,
    bones: Vec<(usize, f32)>,
    /// Takes a piece from the space that it is modelled in to the knight's.
    frame: Affine3A,
}

impl Armory {
    fn on(&mut self, node: &str) -> &mut Self {
        self.along(&[(node, 0.0)])
    }

    fn along(&mut self, nodes: &[(&str, f32)]) -> &mut Self {
        self.bones = nodes.iter().map(|(name, height)| (index_of(name), *height)).collect();
        self
    }

    fn add(&mut self, material: usize, mesh: Mesh) -> &mut Self {
        let mut mesh = mesh.placed(self.frame);
        if self.frame.matrix3.determinant() < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.pieces.push(Piece { mesh, material, bones: self.bones.clone() });
        self
    }

    /// A plate, with a rolled brass edge along its last section.
    fn plate(&mut self, sections: &[Section], bend: impl Fn(Vec3) -> Vec3) -> &mut Self {
        self.add(STEEL, loft(sections).bent(&bend));
        self.add(BRASS, rim(sections[sections.len() - 1], 0.006).bent(&bend))
    }
}

/// An ellipse: its height, its half width along X and along Z, and where its middle lies along Z.
type Section = [f32; 4];

fn on_ellipse([y, wide, deep, forward]: Section, turns: f32) -> Vec3 {
    let (sin, cos) = (turns * TAU).sin_cos();
    Vec3::new(wide * sin, y, forward + deep * cos)
}

/// A Catmull-Rom spline through the sections, from the first at 0 to the last at 1.
fn section_at(sections: &[Section], along: f32) -> Section {
    let place = along * (sections.len() - 1) as f32;
    let (index, last) = ((place as usize).min(sections.len() - 2), sections.len() - 1);
    let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, (index + 2).min(last)]
        .map(|it| glam::Vec4::from(sections[it]));
    let t = place - index as f32;
    (b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))))
        .into()
}

/// A tube through sections that run from the top down.
fn loft(sections: &[Section]) -> Mesh {
    let rows = if sections.len() == 2 { 1 } else { 2 * (sections.len() as u16 - 1) };
    Mesh::patch([SIDES, rows], |uv| on_ellipse(section_at(sections, uv.y), uv.x.fract()))
}

/// The part of a loft within `reach` turns of the front.
fn strip(sections: &[Section], reach: f32) -> Mesh {
    let cuts = [2 * (reach * 40.0).ceil() as u16, 3 * (sections.len() as u16 - 1)];
    Mesh::patch(cuts, |uv| on_ellipse(section_at(sections, uv.y), (2.0 * uv.x - 1.0) * reach))
}

fn rim([y, wide, deep, forward]: Section, radius: f32) -> Mesh {
    Mesh::patch([SIDES, 4], |uv| {
        let (out, up) = (uv.y.fract() * TAU).sin_cos();
        on_ellipse(
            [y + radius * up, wide + radius * out, deep + radius * out, forward],
            uv.x.fract(),
        )
    })
}

fn ball(center: [f32; 3], radii: [f32; 3]) -> Mesh {
    Mesh::patch([12, 8], |uv| {
        let (out, up) = (uv.y * PI).sin_cos();
        Vec3::from(center)
            + on_ellipse([up, out.max(0.0), out.max(0.0), 0.0], uv.x.fract()) * Vec3::from(radii)
    })
}

/// Draws the front out into a ridge, by this share of its depth.
fn keel(share: f32) -> impl Fn(Vec3) -> Vec3 {
    move |it| it.with_z(it.z + share * it.z.max(0.0) * (1.0 - it.x.abs() / it.z.max(1e-3)).max(0.0))
}

fn head(armory: &mut Armory) {
    let helm = [
        [1.86, 0.0, 0.0, 0.0],
        [1.842, 0.052, 0.06, 0.0],
        [1.795, 0.094, 0.107, 0.0],
        [1.73, 0.104, 0.119, 0.004],
        [1.655, 0.103, 0.125, 0.012],
        [1.585, 0.096, 0.11, 0.012],
    ];
    let band = |y: f32, half: f32| [y + half, y - half].map(|y| [y, 0.1065, 0.1225, 0.005]);
    armory.on("head").plate(&helm, keel(0.22));
    armory.add(SHADOW, strip(&band(1.727, 0.009), 0.19).bent(keel(0.22)));
    armory.add(BRASS, rim([1.748, 0.104, 0.119, 0.003], 0.007).bent(keel(0.22)));
    let nasal =
        helm[2..].iter().map(|[y, wide, deep, forward]| [*y, *wide, deep + 0.006, *forward]);
    armory.add(BRASS, strip(&nasal.collect::<Vec<_>>(), 0.014).bent(keel(0.22)));
    for (row, column) in (0..2).flat_map(|row| [-3, -2, -1, 1, 2, 3].map(|column| (row, column))) {
        let vent = [1.672 - 0.03 * row as f32, 0.104, 0.125, 0.012];
        let center =
            keel(0.22)(on_ellipse(vent, column as f32 * 0.026 + 0.02 * f32::signum(column as f32)));
        armory.add(SHADOW, ball(center.into(), [0.004, 0.009, 0.004]));
    }
    armory.add(BRASS, ball([0.0, 1.862, -0.01], [0.017, 0.028, 0.022]));
    for (side, length) in [(0.0, 1.0), (0.03, 0.85), (-0.03, 0.85), (0.0, 0.62)] {
        let feather = Mesh::patch([8, 12], |uv| {
            let angle = 0.15 + 2.7 * uv.y;
            let radius = 0.036 * (uv.y.powf(0.7) * PI).sin().max(0.0) + 0.004 * (1.0 - uv.y);
            let outward = Vec3::new(0.0, angle.sin(), angle.cos());
            let spine =
                outward * Vec3::new(0.0, 0.11, 0.15) * length - Vec3::Y * (0.15 * uv.y * uv.y);
            let (across, out) = (uv.x.fract() * TAU).sin_cos();
            let across = Vec3::X * (side * uv.y - 0.6 * radius * across);
            Vec3::new(0.0, 1.86, -0.01 - 0.148 * length) + spine + outward * radius * out + across
        });
        armory.add(CLOTH, feather);
    }
}

fn torso(armory: &mut Armory) {
    let body = [
        [1.62, 0.05, 0.055, 0.0],
        [1.53, 0.065, 0.065, 0.0],
        [1.47, 0.19, 0.095, 0.0],
        [1.3, 0.165, 0.105, 0.0],
        [1.12, 0.135, 0.098, 0.0],
        [0.98, 0.16, 0.11, 0.0],
        [0.84, 0.13, 0.09, 0.0],
        [0.82, 0.0, 0.0, 0.0],
    ];
    let spine = [("head", 1.62), ("chest", 1.52), ("chest", 1.26), ("spine", 1.12), ("hips", 1.0)];
    armory.along(&spine).add(MAIL, loft(&body));
    let cuirass = [
        [1.535, 0.085, 0.078, 0.0],
        [1.49, 0.17, 0.112, 0.004],
        [1.39, 0.196, 0.142, 0.012],
        [1.27, 0.178, 0.136, 0.012],
        [1.16, 0.15, 0.112, 0.004],
    ];
    armory.on("chest").plate(&cuirass, keel(0.14));
    armory.plate(
        &[[1.575, 0.072, 0.076, 0.0], [1.54, 0.082, 0.086, 0.0], [1.505, 0.125, 0.116, 0.006]],
        keel(0.1),
    );
    armory.add(BRASS, ball([0.0, 1.37, 0.17], [0.03, 0.04, 0.012]));
    armory.on("spine").plate(&[[1.18, 0.143, 0.105, 0.002], [1.1, 0.152, 0.114, 0.002]], keel(0.1));
    armory.on("hips").add(LEATHER, loft(&[[1.1, 0.154, 0.118, 0.0], [1.05, 0.163, 0.125, 0.0]]));
    armory.add(BRASS, ball([0.0, 1.073, 0.122], [0.034, 0.03, 0.012]));
    armory.plate(&[[1.06, 0.156, 0.118, 0.0], [0.985, 0.185, 0.138, 0.0]], keel(0.06));
    armory.plate(&[[1.0, 0.175, 0.128, 0.0], [0.925, 0.202, 0.148, 0.0]], keel(0.06));

    let cape = Mesh::patch([28, 14], |uv| {
        let (across, down) = (1.0 - 2.0 * uv.x, uv.y);
        let width = 0.13 + 0.1 * smooth(0.0, 0.2, down) + 0.13 * down;
        let folds = 0.028 * down.sqrt() * (across * 11.0 + 1.5 * down).sin();
        let depth =
            0.105 + 0.07 * smooth(0.0, 0.16, down) + 0.1 * down - 0.07 * across * across + folds;
        let hem = 1.0 - 0.07 * across * across;
        Vec3::new(across * width, 1.53 - 1.08 * down * hem, -depth)
    });
    let chain = [("chest", 1.5), ("cape.1", 1.33), ("cape.2", 0.98), ("cape.3", 0.62)];
    armory.along(&chain).add(CLOTH, cape);
}

/// Modelled about the limb's own axis, with +X outward.
fn arm(armory: &mut Armory, side: &str) {
    let [upper, fore, hand] = ["upper_arm", "forearm", "hand"].map(|it| format!("{it}.{side}"));
    let round = |y: f32, radius: f32| [y, radius, radius, 0.0];
    let sleeve =
        [(1.49, 0.04), (1.42, 0.06), (1.3, 0.053), (1.17, 0.044), (1.08, 0.044), (0.9, 0.03)];
    let bones = [(&*upper, 1.22), (&*fore, 1.12), (&*fore, 0.94), (&*hand, 0.89)];
    armory.along(&bones).add(MAIL, loft(&sleeve.map(|(y, radius)| round(y, radius))));
    let sloped = |it: Vec3| it + Vec3::new(0.012, -0.3 * it.x, 0.0);
    let dome = [(1.548, 0.0), (1.535, 0.048), (1.495, 0.088), (1.43, 0.102)];
    armory.on(&upper).plate(&dome.map(|(y, radius)| round(y, radius)), sloped);
    armory.plate(&[round(1.45, 0.084), round(1.385, 0.088)], sloped);
    armory.plate(&[round(1.4, 0.072), round(1.34, 0.076)], sloped);
    armory.add(STEEL, loft(&[round(1.34, 0.061), round(1.225, 0.054)]));
    armory.on(&fore).add(STEEL, ball([0.0, 1.17, -0.014], [0.052, 0.052, 0.056]));
    armory.add(BRASS, ball([0.05, 1.17, -0.005], [0.008, 0.034, 0.034]));
    armory.add(STEEL, loft(&[round(1.12, 0.051), round(1.06, 0.052), round(0.94, 0.038)]));
    armory
        .on(&hand)
        .add(STEEL, loft(&[round(0.975, 0.058), round(0.93, 0.041), round(0.895, 0.036)]));
    armory.add(BRASS, rim(round(0.975, 0.058), 0.005));
    armory.add(STEEL, ball([0.012, 0.865, 0.0], [0.032, 0.052, 0.047]));
    for finger in 0..4 {
        armory.add(
            LEATHER,
            ball([-0.004, 0.835, 0.023 * (finger as f32 - 1.5)], [0.036, 0.03, 0.013]),
        );
    }
    armory.add(LEATHER, ball([-0.022, 0.86, 0.042], [0.014, 0.032, 0.016]));
}

fn leg(armory: &mut Armory, side: &str) {
    let [thigh, shin, foot] = ["thigh", "shin", "foot"].map(|it| format!("{it}.{side}"));
    let round = |y: f32, radius: f32| [y, radius, radius, 0.0];
    let hose =
        [(0.98, 0.07), (0.86, 0.084), (0.68, 0.069), (0.52, 0.054), (0.36, 0.05), (0.08, 0.036)];
    let bones = [("hips", 0.98), (&*thigh, 0.86), (&*thigh, 0.58), (&*shin, 0.46)];
    armory.along(&bones).add(MAIL, loft(&hose.map(|(y, radius)| round(y, radius))));
    armory.on(&thigh).plate(&[[0.95, 0.085, 0.1, 0.006], [0.8, 0.098, 0.108, 0.012]], keel(0.1));
    armory.add(
        STEEL,
        loft(&[
            [0.82, 0.087, 0.092, 0.004],
            [0.7, 0.078, 0.083, 0.004],
            [0.57, 0.064, 0.066, 0.002],
        ])
        .bent(keel(0.12)),
    );
    armory.on(&shin).add(STEEL, ball([0.0, 0.52, 0.018], [0.06, 0.062, 0.062]).bent(keel(0.15)));
    armory.add(BRASS, ball([0.058, 0.52, 0.005], [0.008, 0.038, 0.038]));
    let greave = [
        [0.465, 0.058, 0.06, 0.0],
        [0.36, 0.063, 0.071, -0.009],
        [0.21, 0.046, 0.049, 0.0],
        [0.115, 0.048, 0.054, 0.002],
    ];
    armory.plate(&greave, keel(0.18));
    // The sabaton is lofted from the toe back, and then laid down.
    let sabaton = [
        (0.215, 0.0, 0.008),
        (0.18, 0.027, 0.02),
        (0.11, 0.048, 0.034),
        (0.02, 0.048, 0.062),
        (-0.05, 0.042, 0.058),
        (-0.07, 0.0, 0.03),
    ];
    let sections = sabaton.map(|(z, wide, high)| [z, wide, high, -high]);
    armory.on(&foot).add(
        STEEL,
        loft(&sections).bent(|it| Vec3::new(it.x, (-1.15 * it.z - 0.014).max(0.0), it.y)),
    );
}

/// Modelled along +Y from the middle of the grip.
fn weapons(armory: &mut Armory) {
    let outline = [(1.0, 0.0), (0.9, 0.022), (0.2, 0.03), (0.085, 0.033)];
    armory.on("sword");
    for facet in 0..4 {
        let blade = Mesh::patch([1, 3], |uv| {
            let (y, wide) = outline[(uv.y * 3.0).round() as usize];
            on_ellipse([y, 0.2 * wide, wide, 0.0], (facet as f32 + uv.x) / 4.0)
        });
        armory.add(STEEL, blade);
    }
    armory.add(
        BRASS,
        ball([0.0, 0.075, 0.0], [0.016, 0.014, 0.125]).bent(|it| it + Vec3::Y * 1.6 * it.z * it.z),
    );
    armory.add(LEATHER, Mesh::lathe(8, &[(0.015, 0.07), (0.017, -0.02), (0.014, -0.1)]));
    armory.add(BRASS, ball([0.0, -0.115, 0.0], [0.018, 0.027, 0.027]));

    armory
        .on("torch")
        .add(LEATHER, Mesh::lathe(8, &[(0.024, 0.36), (0.018, 0.0), (0.013, -0.16), (0.0, -0.17)]));
    armory.add(EMBER, ball([0.0, 0.41, 0.0], [0.037, 0.062, 0.037]));
    armory.add(MAIL, Mesh::lathe(10, &[(0.046, 0.405), (0.04, 0.35), (0.022, 0.31)]));
    armory.add(BRASS, rim([0.405, 0.046, 0.046, 0.0], 0.005));
}

/// A heater shield, strapped to the outside of the left forearm.
fn shield(armory: &mut Armory) {
    let face = |at: Vec2, lift: f32| {
        let width = 0.19 * (1.0 - smooth(0.25, 1.75, at.y) * 2.0).max(0.0).powf(0.6);
        let across = (1.0 - 2.0 * at.x) * width;
        Vec3::new(0.085 + lift - 1.1 * across * across, 1.29 - 0.5 * at.y, across)
    };
    let region = |low: Vec2, high: Vec2, lift: f32| {
        Mesh::patch([8, 12], |uv| face(low + uv * (high - low), lift))
    };
    armory.on("forearm.L").add(BRASS, region(Vec2::ZERO, Vec2::ONE, 0.0));
    armory.add(LEATHER, region(Vec2::ZERO, Vec2::ONE, -0.008));
    armory.add(CLOTH, region(Vec2::new(0.05, 0.035), Vec2::new(0.95, 0.955), 0.003));
    armory.add(BRASS, region(Vec2::new(0.455, 0.03), Vec2::new(0.545, 0.96), 0.006));
    armory.add(BRASS, region(Vec2::new(0.04, 0.28), Vec2::new(0.96, 0.345), 0.0065));
}

pub fn pieces() -> Vec<Piece> {
    let mut armory = Armory::default();
    head(&mut armory);
    torso(&mut armory);
    for (side, sign) in [("L", 1.0), ("R", -1.0)] {
        let frame = |node: &str| {
            let x = position_of(&format!("{node}.{side}")).x;
            Affine3A::from_translation(Vec3::X * x)
                * Affine3A::from_scale(Vec3::new(sign, 1.0, 1.0))
        };
        armory.frame = frame("hand");
        arm(&mut armory, side);
        if side == "L" {
            shield(&mut armory);
        }
        armory.frame = frame("foot");
        leg(&mut armory, side);
    }
    armory.frame =
        Affine3A::from_rotation_translation(Quat::from_rotation_x(PI / 2.0), position_of("sword"));
    weapons(&mut armory);
    armory.pieces
}
