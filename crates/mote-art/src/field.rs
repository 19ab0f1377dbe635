//! Vector fields, and their .fga files.

use glam::{UVec3, Vec3};

use crate::{
    math::{bell, smooth},
    noise::fractal3,
};

pub struct FieldGrid {
    resolution: UVec3,
    bounds: [Vec3; 2],
    vector: fn(Vec3) -> Vec3,
}

/// A whirlwind's air: in along the ground, up a widening spiral, and out and down again.
pub const WHIRL: FieldGrid = FieldGrid {
    resolution: UVec3::new(16, 10, 16),
    bounds: [Vec3::new(-4.0, -0.5, -4.0), Vec3::new(4.0, 5.5, 4.0)],
    vector: whirl,
};

fn whirl(point: Vec3) -> Vec3 {
    let radius = point.x.hypot(point.z);
    let outward = point.with_y(0.0).normalize_or_zero();
    let wall = 0.7 + 0.3 * point.y;
    let around = 4.5 * (radius / wall) / (1.0 + 0.6 * (radius / wall).powi(2));
    let inward = 2.0 * smooth(0.0, 1.5, radius) * smooth(4.5, 0.0, point.y) + 0.35 * radius;
    let up = 2.8 * bell(radius, 1.5 * wall) * smooth(5.5, 2.5, point.y);
    Vec3::Y.cross(outward) * around - outward * inward
        + Vec3::Y * up
        + 0.9 * fractal3(point * 0.6, 1)
}

impl FieldGrid {
    pub fn fga(&self) -> String {
        let (size, [low, high]) = (self.resolution, self.bounds);
        let cells = (0..size.element_product()).map(|index| {
            let cell = UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y);
            (self.vector)(low + (high - low) * (cell.as_vec3() + 0.5) / size.as_vec3())
        });
        let rows = [low, high]
            .into_iter()
            .chain(cells)
            .map(|it| format!("{:.2},{:.2},{:.2},\n", it.x, it.y, it.z));
        format!("{},{},{},\n{}", size.x, size.y, size.z, rows.collect::<String>())
    }
}
