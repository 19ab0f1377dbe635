//! Each generated shape as a parametric surface.
//!
//! `u` runs along the sweep, anticlockwise about +Y, and passes +Z at 0.5. `v` runs across it, from the
//! top or the inner edge. Seen from outside or from above, a texture is then upright and not mirrored.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;
use mote_effect::{Curve, MeshShape};

/// The angle that one segment covers by default: 48 to a circle.
const SEGMENT_DEGREES: f64 = 7.5;

/// The point of `shape` at (`u`, `v`), for a particle of size 1.
pub fn position(shape: &MeshShape, u: f64, v: f64) -> DVec3 {
    let swept =
        |arc: f64, width: f64, y: f64| cylindrical((u - 0.5) * arc.to_radians(), width * 0.5, y);
    let band = |arc, width: f64, rise: f64| swept(arc, 1.0 - width * (1.0 - v), rise * v);
    let cap = |reach: f64| swept(360.0, (v * reach).sin(), (v * reach).cos() * 0.5);
    match shape {
        MeshShape::Ring { width, rise } => band(360.0, *width, *rise),
        MeshShape::Arc { arc, width, rise } => band(*arc, *width, *rise),
        MeshShape::Crescent { arc, width, widest_at, rise } => {
            let from_tip = (u / widest_at).min((1.0 - u) / (1.0 - widest_at));
            // The outer edge stays a level circle, and the inner one meets it at the tips.
            let inward = (from_tip * FRAC_PI_2).sin() * (1.0 - v);
            swept(*arc, 1.0 - width * inward, rise * (1.0 - inward))
        }
        MeshShape::Disc { .. } => band(360.0, 1.0, 0.0),
        MeshShape::Cylinder { height, arc } => swept(*arc, 1.0, height * (1.0 - v)),
        MeshShape::Cone { height, top, bottom } => {
            swept(360.0, top + (bottom - top) * v, height * (1.0 - v))
        }
        MeshShape::Sphere => cap(PI),
        MeshShape::Dome { reach } => cap(reach.to_radians()),
        MeshShape::Lathe { profile, height, arc } => {
            swept(*arc, profile.sample(1.0 - v), height * (1.0 - v))
        }
        MeshShape::Spiral { turns, height, profile, band, band_over_length, lean, .. } => {
            let across = (0.5 - v) * band * band_over_length.sample(u);
            let (outward, upward) = lean.to_radians().sin_cos();
            let radius = profile.sample(u) * 0.5 + across * outward;
            cylindrical(u * turns * TAU, radius, height * u + across * upward)
        }
        MeshShape::Plane => DVec3::new(u - 0.5, 0.0, v - 0.5),
    }
}

fn cylindrical(angle: f64, radius: f64, y: f64) -> DVec3 {
    DVec3::new(angle.sin() * radius, y, angle.cos() * radius)
}

/// The segments along `u` and the rows along `v` that make a shape look smooth.
pub fn default_divisions(shape: &MeshShape, twist_degrees: f64) -> [u32; 2] {
    let (degrees, rows) = match shape {
        MeshShape::Ring { .. } => (360.0, 2),
        MeshShape::Arc { arc, .. } => (*arc, 2),
        // A quad that tapers bends its texture along the diagonal, which small quads hide.
        MeshShape::Crescent { arc, .. } => (arc.max(120.0) * 2.0, 4),
        MeshShape::Disc { .. } | MeshShape::Cone { .. } => (360.0, 8),
        MeshShape::Cylinder { arc, .. } => (*arc, 4),
        MeshShape::Sphere => (360.0, 24),
        MeshShape::Dome { reach } => (360.0, (reach / SEGMENT_DEGREES).ceil() as u32),
        MeshShape::Lathe { arc, .. } => (*arc, 16),
        MeshShape::Spiral { turns, .. } => ((turns.abs() * 360.0).max(180.0), 1),
        MeshShape::Plane => return [16, 16],
    };
    let steps = |degrees: f64| (degrees.abs() / SEGMENT_DEGREES).ceil() as u32;
    [steps(degrees).max(1), rows.max(steps(twist_degrees)).max(1)]
}

/// The values of `u`, and of `v`, at which a shape's curves have keys.
pub fn key_lines(shape: &MeshShape) -> [Vec<f64>; 2] {
    let places = |curve: &Curve| curve.keys.iter().map(|key| key.at).collect::<Vec<_>>();
    match shape {
        MeshShape::Lathe { profile, .. } => {
            [Vec::new(), places(profile).iter().map(|at| 1.0 - at).collect()]
        }
        MeshShape::Spiral { profile, band_over_length, .. } => {
            [[places(profile), places(band_over_length)].concat(), Vec::new()]
        }
        _ => Default::default(),
    }
}
