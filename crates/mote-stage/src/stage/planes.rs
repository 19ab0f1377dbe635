//! How a scene's stand-in planes are drawn.
//!
//! A plane is endless, so one instance's would hide every instance beneath it. Only the lowest level
//! floor is drawn endless. Every other plane is a pad: a disc around its own instance.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};

use super::geometry::{Geometry, Placement};

/// A pad's radius, in metres at a scale of 1, where no instance is beneath it.
pub(super) const PAD_RADIUS: f64 = 4.0;
const MIN_PAD_RADIUS: f64 = 0.5;
/// Planes and points nearer than this, in metres, are at one height.
const TOLERANCE: f64 = 1e-3;
/// Pads give way to this many of the lowest instances in each grid cell, which keeps the work linear.
const ORIGINS_PER_CELL: usize = 8;

/// A plane collider of one instance, in world space.
pub(super) struct Plane {
    /// The point of the plane that is nearest to the instance.
    center: DVec3,
    normal: DVec3,
    instance_scale: f64,
    owner: Option<usize>,
}

impl Plane {
    /// `normal` and `height` are in the space of `parent`.
    pub fn new(normal: DVec3, height: f64, parent: Placement, instance: DAffine3) -> Self {
        let normal = normal.normalize_or(DVec3::Y);
        let point = parent.to_world.transform_point3(normal * height);
        let normal = parent.to_world.transform_vector3(normal).normalize();
        let center = instance.translation + (point - instance.translation).project_onto(normal);
        Self { center, normal, instance_scale: instance.x_axis.length(), owner: parent.owner }
    }

    /// Lays a mesh that faces +Y in the plane.
    pub fn placement(&self, scale: f64) -> Placement {
        let rotation = DQuat::from_rotation_arc(DVec3::Y, self.normal);
        let to_world =
            DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, self.center);
        Placement { to_world, owner: self.owner }
    }

    fn is_horizontal(&self) -> bool {
        self.normal.xz().length() < 1e-6
    }
}

/// The surfaces for `planes`, in a scene whose instances stand at `origins`.
pub(super) fn floor_and_pads(planes: &[Plane], origins: &[DVec3]) -> Vec<(Geometry, Placement)> {
    let horizontal = planes.iter().filter(|plane| plane.is_horizontal());
    let lowest = horizontal.map(|it| it.center.y).chain(origins.iter().map(|it| it.y));
    let lowest = lowest.fold(f64::INFINITY, f64::min);
    let (floor, pads): (Vec<_>, Vec<_>) =
        planes.iter().partition(|it| it.is_horizontal() && it.center.y < lowest + TOLERANCE);
    let floor = floor.first().map(|first| {
        let owner = first.owner.filter(|_| floor.iter().all(|it| it.owner == first.owner));
        (Geometry::Plane, Placement { owner, ..first.placement(1.0) })
    });
    let grid = OriginGrid::new(if pads.is_empty() { &[] } else { origins });
    let pads = pads.into_iter().map(|pad| {
        let beneath = grid.near(pad.center).filter(|it| it.y < pad.center.y - TOLERANCE);
        let radius = beneath
            .map(|origin| origin.xz().distance(pad.center.xz()) / 2.0)
            .fold(PAD_RADIUS * pad.instance_scale, f64::min)
            .max(MIN_PAD_RADIUS * pad.instance_scale);
        (Geometry::Disc, pad.placement(radius))
    });
    floor.into_iter().chain(pads).collect()
}

/// A spatial hash over X and Z of the lowest instances.
struct OriginGrid(HashMap<[i64; 2], Vec<DVec3>>);

impl OriginGrid {
    fn new(origins: &[DVec3]) -> Self {
        let mut cells = HashMap::<_, Vec<_>>::new();
        for origin in origins {
            cells.entry(Self::cell(*origin)).or_default().push(*origin);
        }
        for cell in cells.values_mut() {
            cell.sort_by(|a, b| a.y.total_cmp(&b.y));
            cell.truncate(ORIGINS_PER_CELL);
        }
        Self(cells)
    }

    fn cell(point: DVec3) -> [i64; 2] {
        (point.xz() / (2.0 * PAD_RADIUS)).floor().as_i64vec2().into()
    }

    fn near(&self, point: DVec3) -> impl Iterator<Item = &DVec3> {
        let [x, z] = Self::cell(point);
        let cells = (x - 1..=x + 1).flat_map(move |x| (z - 1..=z + 1).map(move |z| [x, z]));
        cells.filter_map(|cell| self.0.get(&cell)).flatten()
    }
}
