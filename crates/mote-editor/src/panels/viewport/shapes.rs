//! The outline of each birth shape, and the handles that resize it. All is in the emitter's own space.

use glam::{DVec3, Vec3};
use mote_effect::{Described, Field, Force, Shape, Value};

use super::projection::arc;

/// How far a cone's sides are drawn.
const CONE_REACH: f32 = 1.0;

/// A point that slides along a line and sets one number of a record.
#[derive(Clone, Copy)]
pub struct ShapeHandle {
    pub field: &'static str,
    /// Which number, where the field is a vector.
    pub component: usize,
    pub at: Vec3,
    /// How far the handle moves when the number grows by one.
    pub per_unit: Vec3,
}

impl ShapeHandle {
    /// The handle's number in `shape`, a value of the shape's record.
    pub fn number<'a>(&self, shape: &'a mut Value) -> Option<&'a mut f64> {
        match shape.get_mut(&[self.field.into()])? {
            Value::Number(number) => Some(number),
            Value::Numbers(numbers) => numbers.get_mut(self.component),
            _ => None,
        }
    }

    /// The declaration of the handle's field.
    pub fn declaration(&self, shape: &Shape) -> Option<&'static Field> {
        let Value::Record(record) = shape.to_value() else { return None };
        record.kind.fields.iter().find(|field| field.name == self.field)
    }
}

#[derive(Default)]
pub struct ShapeOutline {
    pub lines: Vec<Vec<Vec3>>,
    pub handles: Vec<ShapeHandle>,
}

impl ShapeOutline {
    pub fn of(shape: &Shape) -> Self {
        let mut outline = Self::default();
        match *shape {
            Shape::Sphere { radius, .. } => outline.ball(radius as f32, 360.0),
            Shape::Hemisphere { radius, .. } => outline.ball(radius as f32, 180.0),
            Shape::Disc { radius, .. } => outline.disc(radius as f32, 360.0),
            Shape::Cone { angle, radius, .. } => outline.cone(angle as f32, radius as f32),
            Shape::Box { size, .. } => {
                outline.cuboid(Vec3::from(size.map(|side| side as f32 / 2.0)))
            }
            Shape::Ring { radius, width, arc, .. } => {
                let (radius, half, sweep) = (radius as f32, width as f32 / 2.0, arc as f32);
                outline.circle(0.0, radius - half, sweep);
                outline.circle(0.0, radius + half, sweep);
                outline.handle("radius", Vec3::X * radius, Vec3::X);
                outline.handle("width", Vec3::NEG_Z * (radius + half), Vec3::NEG_Z / 2.0);
            }
            Shape::Line { length, .. } => {
                let end = Vec3::X * length as f32 / 2.0;
                outline.lines.push(vec![-end, end]);
                outline.handle("length", end, Vec3::X / 2.0);
                outline.handle("length", -end, Vec3::NEG_X / 2.0);
            }
            Shape::Torus { radius, tube_radius, .. } => {
                outline.torus(radius as f32, tube_radius as f32)
            }
            _ => {}
        }
        outline
    }

    /// Marks where the forces that have a place act.
    pub fn of_forces(forces: &[Force]) -> Vec<Vec<Vec3>> {
        let mut lines = Vec::new();
        const MARK: f32 = 0.12;
        let vector = |numbers: [f64; 3]| DVec3::from(numbers).as_vec3();
        for force in forces {
            let mut own = Self::default();
            let position = match *force {
                Force::Attractor { position, range, .. } => {
                    own.ball(range.map_or(MARK, |it| it as f32), 360.0);
                    position
                }
                Force::KillSphere { position, radius, .. } => {
                    own.ball(radius as f32, 360.0);
                    position
                }
                Force::KillBox { position, rotation, size, .. } => {
                    own.cuboid(vector(size) / 2.0);
                    let turn = mote_runtime::Transform::from_document([0.0; 3], rotation, 1.0);
                    own.lines.iter_mut().flatten().for_each(|point| *point = turn.point(*point));
                    position
                }
                Force::Vortex { position, axis, .. } | Force::Orbit { position, axis, .. } => {
                    let axis = vector(axis).normalize_or(Vec3::Y);
                    let (first, second) = axis.any_orthonormal_pair();
                    own.lines = vec![
                        vec![-axis, axis],
                        arc(Vec3::ZERO, first * 3.0 * MARK, second * 3.0 * MARK, 300.0),
                    ];
                    position
                }
                _ => continue,
            };
            own.lines.iter_mut().flatten().for_each(|point| *point += vector(position));
            lines.extend(own.lines);
        }
        lines
    }

    fn handle(&mut self, field: &'static str, at: Vec3, per_unit: Vec3) {
        self.handles.push(ShapeHandle { field, component: 0, at, per_unit });
    }

    fn circle(&mut self, height: f32, radius: f32, degrees: f32) {
        self.lines.push(arc(Vec3::Y * height, Vec3::X * radius, Vec3::NEG_Z * radius, degrees));
    }

    /// A disc's handles are on the negative axes, clear of the gizmo's arrows, which point the positive ways.
    fn disc(&mut self, radius: f32, degrees: f32) {
        self.circle(0.0, radius, degrees);
        for way in [Vec3::NEG_X, Vec3::NEG_Z] {
            self.handle("radius", way * radius, way);
        }
    }

    fn ball(&mut self, radius: f32, degrees: f32) {
        self.disc(radius, 360.0);
        self.lines.extend(
            [Vec3::X, Vec3::Z].map(|way| arc(Vec3::ZERO, way * radius, Vec3::Y * radius, degrees)),
        );
    }

    fn cone(&mut self, angle: f32, radius: f32) {
        self.disc(radius, 360.0);
        let (out, up) = angle.to_radians().sin_cos();
        let rim = |way: Vec3| way * (radius + out * CONE_REACH) + Vec3::Y * up * CONE_REACH;
        self.circle(up * CONE_REACH, radius + out * CONE_REACH, 360.0);
        self.lines.extend(
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| vec![way * radius, rim(way)]),
        );
        self.handle(
            "angle",
            rim(Vec3::X),
            Vec3::new(up, -out, 0.0) * CONE_REACH * 1f32.to_radians(),
        );
    }

    fn cuboid(&mut self, half: Vec3) {
        for axis in 0..3 {
            let [along, first, second] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half);
            for corner in [first + second, first - second, second - first, -first - second] {
                self.lines.push(vec![corner - along, corner + along]);
            }
            self.handles.extend([1.0, -1.0].map(|side| ShapeHandle {
                field: "size",
                component: axis,
                at: along * side,
                per_unit: Vec3::AXES[axis] * side / 2.0,
            }));
        }
    }

    fn torus(&mut self, radius: f32, tube: f32) {
        self.disc(radius, 360.0);
        self.circle(0.0, radius + tube, 360.0);
        self.circle(0.0, radius - tube, 360.0);
        let sections = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|way| arc(way * radius, way * tube, Vec3::Y * tube, 360.0));
        self.lines.extend(sections);
        self.handle("tube_radius", Vec3::X * radius + Vec3::Y * tube, Vec3::Y);
    }
}
