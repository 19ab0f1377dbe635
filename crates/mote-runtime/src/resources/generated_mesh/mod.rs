//! Tessellates the meshes that a look describes with numbers.

mod surfaces;

use std::{
    f64::consts::TAU,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use glam::{DQuat, DVec2, DVec3, DVec4, Vec3Swizzles};
use mote_effect::{Form, Gradient, MeshShape};

use super::{Model, Vertex};

/// The straight pieces that make up the S-curve of an edge fade.
const FADE_STEPS: u32 = 4;
/// The most grid lines that one gradient or shape adds at its keys.
const MAX_KEY_LINES: usize = 32;
/// The most quads in the regular grids of all of a mesh's strands.
const MAX_QUADS: u32 = 65_536;

/// The meshes that some look still holds. Equal settings share one, so a parameter that compiles a
/// look every frame tessellates and uploads nothing.
static IN_USE: Mutex<Vec<(Form, Weak<Model>)>> = Mutex::new(Vec::new());

/// The model of a [`Form::GeneratedMesh`]. `None` for any other form.
pub(crate) fn generated_model(form: &Form) -> Option<Arc<Model>> {
    let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    in_use.retain(|(_, model)| model.strong_count() > 0);
    let known = in_use.iter().find(|(it, _)| it == form).and_then(|(_, model)| model.upgrade());
    known.or_else(|| {
        let model = Arc::new(Grid::new(form)?.tessellate()?);
        in_use.push((form.clone(), Arc::downgrade(&model)));
        Some(model)
    })
}

/// One of a surface's two directions.
struct Axis<'a> {
    /// The coordinates that have vertices, from 0 to 1.
    lines: Vec<f64>,
    fade: [f64; 2],
    color: &'a Gradient,
}

impl<'a> Axis<'a> {
    /// Fades and keys get lines of their own, so that they do not depend on `divisions`.
    fn new(divisions: u32, keys: Vec<f64>, fade: [f64; 2], color: &'a Gradient) -> Self {
        let evenly = |count: u32| (0..=count).map(move |at| f64::from(at) / f64::from(count));
        let fades = evenly(FADE_STEPS).flat_map(|at| [at * fade[0], 1.0 - at * fade[1]]);
        let stops = color.colors.iter().map(|it| it[0]).chain(color.alphas.iter().map(|it| it[0]));
        let keys = keys.into_iter().take(MAX_KEY_LINES).chain(stops.take(MAX_KEY_LINES));
        let mut lines: Vec<_> = evenly(divisions).chain(fades).chain(keys).collect();
        lines.sort_by(f64::total_cmp);
        lines.dedup_by(|later, earlier| *later - *earlier < 1e-6);
        Self { lines, fade, color }
    }

    fn color_at(&self, at: f64) -> DVec4 {
        let ramp = |distance: f64, length: f64| {
            let share = if distance < length { distance / length } else { 1.0 };
            share * share * (3.0 - 2.0 * share)
        };
        let alpha = ramp(at, self.fade[0]) * ramp(1.0 - at, self.fade[1]);
        DVec4::from(self.color.sample(at)) * DVec3::ONE.extend(alpha)
    }
}

struct Grid<'a> {
    shape: &'a MeshShape,
    along: Axis<'a>,
    across: Axis<'a>,
    /// In radians.
    twist: f64,
    swap_uv: bool,
    strands: u32,
}

impl<'a> Grid<'a> {
    fn new(form: &'a Form) -> Option<Self> {
        let Form::GeneratedMesh {
            shape,
            fade_ends,
            fade_edges,
            color_along,
            color_across,
            twist,
            swap_uv,
            segments,
            rows,
            facing: _,
        } = form
        else {
            return None;
        };
        let strands = match shape {
            MeshShape::Spiral { strands, .. } => (*strands).max(1),
            _ => 1,
        };
        let [default_segments, default_rows] = surfaces::default_divisions(shape, *twist);
        let segments = segments.unwrap_or(default_segments).max(1);
        let rows = rows.unwrap_or(default_rows).min(MAX_QUADS / segments / strands).max(1);
        let [keys_along, keys_across] = surfaces::key_lines(shape);
        Some(Self {
            shape,
            along: Axis::new(segments, keys_along, *fade_ends, color_along),
            across: Axis::new(rows, keys_across, *fade_edges, color_across),
            twist: twist.to_radians(),
            swap_uv: *swap_uv,
            strands,
        })
    }

    fn position(&self, at: DVec2) -> DVec3 {
        DQuat::from_rotation_y(self.twist * (1.0 - at.y))
            * surfaces::position(self.shape, at.x, at.y)
    }

    /// By central differences, taken just inside the edge, where a pole or a tip still has a direction.
    fn normal(&self, at: DVec2) -> DVec3 {
        const STEP: f64 = 1e-4;
        let at = at.clamp(DVec2::splat(STEP), DVec2::splat(1.0 - STEP));
        let tangent =
            |axis: DVec2| self.position(at + axis * STEP) - self.position(at - axis * STEP);
        tangent(DVec2::Y).cross(tangent(DVec2::X)).normalize_or_zero()
    }

    fn vertex(&self, at: DVec2, strand: DQuat) -> Vertex {
        let uv = match self.shape {
            MeshShape::Disc { planar_uv: true } => {
                surfaces::position(self.shape, at.x, at.y).xz() + 0.5
            }
            _ => at,
        };
        Vertex {
            position: (strand * self.position(at)).as_vec3(),
            normal: (strand * self.normal(at)).as_vec3(),
            uv: if self.swap_uv { DVec2::new(uv.y, uv.x) } else { uv }.as_vec2(),
            color: (self.along.color_at(at.x) * self.across.color_at(at.y)).as_vec4(),
        }
    }

    fn tessellate(&self) -> Option<Model> {
        let (columns, rows) = (self.along.lines.len() as u32, self.across.lines.len() as u32);
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for strand in 0..self.strands {
            let turn = DQuat::from_rotation_y(TAU * f64::from(strand) / f64::from(self.strands));
            let first = vertices.len() as u32;
            for &v in &self.across.lines {
                let row = self.along.lines.iter().map(|&u| self.vertex(DVec2::new(u, v), turn));
                vertices.extend(row);
            }
            for (row, column) in (1..rows).flat_map(|row| (1..columns).map(move |it| (row, it))) {
                let below = first + row * columns + column;
                let above = below - columns;
                triangles.extend([[above - 1, below - 1, below], [above - 1, below, above]]);
            }
        }
        // Poles and tips leave triangles with no area. One is kept, since a model cannot be empty.
        let first = triangles[0];
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|at| vertices[at as usize].position);
            (b - a).cross(c - a).length() > 1e-12
        });
        if triangles.is_empty() {
            triangles.push(first);
        }
        Model::new(vertices, triangles)
    }
}

#[cfg(test)]
mod tests;
