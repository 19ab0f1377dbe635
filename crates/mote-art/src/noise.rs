//! Seeded random numbers and noise.

use std::sync::LazyLock;

use glam::{FloatExt, IVec3, Vec2, Vec3};

fn hash(mut bits: u32) -> u32 {
    for _ in 0..2 {
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x45d9_f3b5).wrapping_add(0x9e37_79b9);
    }
    bits ^ (bits >> 15)
}

fn hash_cell(cell: IVec3) -> u32 {
    hash(
        cell.to_array()
            .iter()
            .fold(0, |bits: u32, &it| bits.wrapping_mul(0x0019_660d).wrapping_add(it as u32)),
    )
}

/// A vector within -1 to 1 from a hash's bits.
fn vector_of(bits: u32) -> Vec3 {
    Vec3::from([0, 10, 20].map(|shift| ((bits >> shift) & 1023) as f32)) / 511.5 - 1.0
}

/// A stream of random numbers.
pub struct Rng(u32);

impl Rng {
    pub fn new(seed: u32) -> Self {
        Self(hash(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x632b_e5ab);
        low.lerp(high, (hash(self.0) >> 8) as f32 / (1 << 24) as f32)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// Each part within -1 to 1.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    pub fn heading(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }
}

/// A period too long to be seen.
pub const ENDLESS: i32 = 1 << 12;

/// Blends the values at a cell's corners.
fn blend_corners(weight: Vec3, corner: impl Fn(IVec3) -> f32) -> f32 {
    let edge = |y, z| corner(IVec3::new(0, y, z)).lerp(corner(IVec3::new(1, y, z)), weight.x);
    let face = |z| edge(0, z).lerp(edge(1, z), weight.y);
    face(0).lerp(face(1), weight.z)
}

fn perlin(point: Vec3, period: IVec3) -> f32 {
    let (low, within) = (point.floor().as_ivec3().rem_euclid(period), point - point.floor());
    let weight = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    1.4 * blend_corners(weight, |corner| {
        let cell = IVec3::select((low + corner).cmpeq(period), IVec3::ZERO, low + corner);
        vector_of(hash_cell(cell)).dot(within - corner.as_vec3())
    })
}

/// Layers of Perlin noise, each twice as fine and half as strong, that repeat every `period`.
/// It stays roughly within -1 to 1.
pub fn tiling(point: Vec3, period: IVec3, octaves: u32) -> f32 {
    (0..octaves)
        .map(|octave| {
            let scale = 1 << octave;
            perlin(point * scale as f32 + 0.37 + 5.3 * octave as f32, period * scale) / scale as f32
        })
        .sum()
}

pub fn fractal(point: Vec3, octaves: u32) -> f32 {
    tiling(point, IVec3::splat(ENDLESS), octaves)
}

/// Three unrelated fractal noises.
pub fn fractal3(point: Vec3, octaves: u32) -> Vec3 {
    Vec3::from([0.0, 31.4, 67.9].map(|shift| fractal(point + shift, octaves)))
}

/// The distances to the nearest two of some scattered points, one in each unit cell.
pub fn cells(point: Vec3, period: IVec3) -> [f32; 2] {
    let home = point.floor().as_ivec3();
    (0..27).fold([f32::MAX; 2], |[first, second], index| {
        let cell = home + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1;
        let site = cell.as_vec3() + 0.5 + 0.45 * vector_of(hash_cell(cell.rem_euclid(period)));
        let distance = site.distance(point);
        [first.min(distance), second.min(first.max(distance))]
    })
}

/// Round bulges about a unit apart: 1 on their tops, and about 0 in the creases between them.
///
/// Marching rays asks for it a billion times, so it is read from a repeating grid.
pub fn billows(point: Vec3) -> f32 {
    const SIDE: i32 = 64;
    const PERIOD: i32 = 5;
    const DENSITY: f32 = SIDE as f32 / PERIOD as f32;
    static GRID: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let place = |at| IVec3::new(at % SIDE, at / SIDE % SIDE, at / SIDE / SIDE).as_vec3();
        let bulge = |at| 1.0 - 1.4 * cells(place(at) / DENSITY, IVec3::splat(PERIOD))[0].powi(2);
        (0..SIDE.pow(3)).map(bulge).collect()
    });
    let (grid, place) = (&*GRID, point * DENSITY + 1024.0);
    let low = place.as_ivec3();
    blend_corners(place - low.as_vec3(), |corner| {
        let at = (low + corner) & (SIDE - 1);
        grid[(at.x + SIDE * (at.y + SIDE * at.z)) as usize]
    })
}
