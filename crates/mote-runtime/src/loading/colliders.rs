//! Colliders and collision settings, as `shaders/simulate/sweep.wgsl` and `collide.wgsl` read them.

use std::sync::Arc;

use glam::Vec3;
use mote_effect::{Collider, Collision, Neighbors};

use super::{Haste, LoadError, Work, bvh, direction, vector};
use crate::{
    Transform,
    memory::Blob,
    resources::{Model, Vertex},
};

const PLANE: u32 = 0;
const CAPSULE: u32 = 1;
const MESH: u32 = 2;

/// Geometry that the colliding particles of every instance meet.
#[derive(Clone, Debug)]
pub struct Level(pub(crate) Arc<Blob>);

/// Why some triangles make no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// There are none.
    #[error("the level has no triangles")]
    Empty,
    /// There are more than 1,500,000.
    #[error("the level is over the limit of {} triangles", Model::MAX_TRIANGLES)]
    TooLarge,
    /// A corner is NaN or infinite.
    #[error("triangle {triangle} of the level has a corner that is not finite")]
    NotFinite {
        /// The index of the first such triangle.
        triangle: usize,
    },
}

impl Level {
    /// Builds a tree over `triangles`, which are in world space and solid from both sides. For a
    /// large level that takes a while, and any thread may do it.
    pub fn new(triangles: &[[Vec3; 3]]) -> Result<Self, LevelError> {
        if triangles.len() > Model::MAX_TRIANGLES {
            return Err(LevelError::TooLarge);
        }
        if let Some(triangle) = triangles.iter().position(|it| !it.iter().all(|it| it.is_finite()))
        {
            return Err(LevelError::NotFinite { triangle });
        }
        let corner = |position: &Vec3| Vertex { position: *position, ..Vertex::default() };
        let indices = (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| at * 3 + corner));
        let model =
            Model::new(triangles.as_flattened().iter().map(corner).collect(), indices.collect())
                .ok_or(LevelError::Empty)?;
        Ok(Self::around(Arc::new(bvh::build(&model))))
    }

    pub(super) fn of(model: &Model, haste: Haste) -> Result<Self, LoadError> {
        tree(model, haste).map(Self::around)
    }

    fn around(tree: Arc<Blob>) -> Self {
        Self(list(&[mesh(tree, Transform::IDENTITY)]))
    }
}

/// A kind, its tree, and two rows.
type Entry = (u32, Option<Arc<Blob>>, (Vec3, f32), (Vec3, f32));

fn tree(model: &Model, haste: Haste) -> Result<Arc<Blob>, LoadError> {
    haste.once(&model.tree, || Arc::new(bvh::build(model))).cloned()
}

fn mesh(tree: Arc<Blob>, Transform { translation, rotation, scale }: Transform) -> Entry {
    (MESH, Some(tree), (translation, scale), (rotation.xyz(), rotation.w))
}

pub(super) fn colliders(all: &[Collider], work: &Work<'_>) -> Result<Arc<Blob>, LoadError> {
    let mut entries = Vec::new();
    for collider in all {
        entries.push(match collider {
            Collider::Plane { height, normal, .. } => {
                (PLANE, None, (direction(*normal), *height as f32), (Vec3::ZERO, 0.0))
            }
            Collider::Sphere { position, radius, .. } => {
                (CAPSULE, None, (vector(*position), *radius as f32), (vector(*position), 0.0))
            }
            Collider::Capsule { position, rotation, radius, length, .. } => {
                let place = Transform::from_document(*position, *rotation, length / 2.0);
                (
                    CAPSULE,
                    None,
                    (place.point(-Vec3::Y), *radius as f32),
                    (place.point(Vec3::Y), 0.0),
                )
            }
            Collider::Box { position, rotation, size, .. } => {
                let tree = Arc::new(bvh::build(&Model::cuboid(vector(*size))));
                mesh(tree, Transform::from_document(*position, *rotation, 1.0))
            }
            Collider::Mesh { file, position, rotation, scale, .. } => {
                let Some(model) = work.resources.model(file) else { continue };
                mesh(
                    tree(model, work.haste)?,
                    Transform::from_document(*position, *rotation, *scale),
                )
            }
        });
    }
    Ok(list(&entries))
}

fn list(entries: &[Entry]) -> Arc<Blob> {
    let mut blob = Blob::default();
    blob.push_words([entries.len() as u32, 0, 0, 0]);
    for (kind, tree, first, second) in entries {
        blob.push_words([*kind, 0, 0, 0]);
        blob.point_from_lane(1, tree.clone());
        blob.push_vector(first.0, first.1);
        blob.push_vector(second.0, second.1);
    }
    Arc::new(blob)
}

pub(super) fn collision(collision: &Collision, colliders: &Arc<Blob>) -> Arc<Blob> {
    let mut blob = Blob::default();
    blob.push_numbers([collision.bounce, collision.friction, collision.radius, 0.0]);
    blob.push_words([0, collision.kill.into(), 0, 0]);
    blob.point_from_lane(0, Some(colliders.clone()));
    Arc::new(blob)
}

/// As `shaders/simulate/grid.wgsl` describes it.
pub(super) fn neighbors(neighbors: &Neighbors) -> Arc<Blob> {
    let Neighbors { radius, separation, alignment, cohesion, collision_radius, bounce } =
        *neighbors;
    let mut blob = Blob::default();
    blob.push_numbers([radius.max(2.0 * collision_radius), separation, alignment, cohesion]);
    blob.push_numbers([collision_radius, bounce, 0.0, 0.0]);
    Arc::new(blob)
}
