//! Shaping functions that the textures and models share.

use glam::{FloatExt, Vec2};

/// From 0 at `from` to 1 at `to`, smoothly. `from` may be the greater.
pub fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let share = f32::inverse_lerp(from, to, value).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A bell curve: 1 at no distance, and about a third at `width`.
pub fn bell(distance: f32, width: f32) -> f32 {
    (-(distance / width).powi(2)).exp()
}

/// Rises as `amount` does at first, and never passes 1.
pub fn saturating(amount: f32) -> f32 {
    1.0 - (-amount).exp()
}

pub fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// Which of `count` equal sectors holds a point, and the point turned so that this sector lies along +Y.
pub fn sector(point: Vec2, count: u32) -> (u32, Vec2) {
    let width = std::f32::consts::TAU / count as f32;
    let index = (point.x.atan2(point.y) / width).round();
    (index.rem_euclid(count as f32) as u32, Vec2::from_angle(index * width).rotate(point))
}
