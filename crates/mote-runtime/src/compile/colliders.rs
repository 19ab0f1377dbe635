//! Lists of colliders, as `shaders/simulate/sweep.wgsl` reads them.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mote_effect::{Collider, Space};

use super::context::{BuildPolicy, Context, LoadError, collect_all};
use crate::{
    gpu::HeapData,
    resources::{Model, Vertex, build_bvh, bvh_bounds},
    transform::Transform,
};

const PLANE: u32 = 0;
const CAPSULE: u32 = 1;
const MESH: u32 = 2;
const ACTOR: u32 = 3;

const LOCAL: u32 = 1;
const STAND_IN: u32 = 2;

/// Geometry that the colliding particles of every instance meet. It takes the place of their effects' stand-ins.
#[derive(Clone, Debug)]
pub struct Level(pub(crate) Arc<HeapData>);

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
    /// Builds a BVH over `triangles`, which are in world space and solid from both sides. For a
    /// large level that takes a while, and any thread may do it.
    pub fn new(triangles: &[[Vec3; 3]]) -> Result<Self, LevelError> {
        Ok(Self::of_bvh(build_bvh(&Self::model_of(triangles)?)))
    }

    pub(super) fn model_of(triangles: &[[Vec3; 3]]) -> Result<Model, LevelError> {
        if triangles.len() > Model::MAX_TRIANGLES {
            return Err(LevelError::TooLarge);
        }
        if let Some(triangle) = triangles.iter().position(|it| !it.iter().all(|it| it.is_finite()))
        {
            return Err(LevelError::NotFinite { triangle });
        }
        let corner = |position: &Vec3| Vertex { position: *position, ..Vertex::default() };
        let indices = (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| at * 3 + corner));
        Model::new(triangles.as_flattened().iter().map(corner).collect(), indices.collect())
            .ok_or(LevelError::Empty)
    }

    pub(crate) fn of(model: &Arc<Model>, policy: &BuildPolicy) -> Result<Self, LoadError> {
        bvh(model, policy).map(Self::of_bvh)
    }

    fn of_bvh(bvh: Arc<HeapData>) -> Self {
        Self(list(&[PackedCollider::mesh(bvh, Transform::IDENTITY)]))
    }
}

pub(super) struct PackedCollider {
    kind: u32,
    bvh: Option<Arc<HeapData>>,
    flags: u32,
    /// `sweep_collider` says what these hold for each kind.
    rows: [(Vec3, f32); 2],
    /// The centre and radius of a sphere around it. A plane's is endless.
    pub bounds: (Vec3, f32),
}

impl PackedCollider {
    pub fn mesh(bvh: Arc<HeapData>, transform: Transform) -> Self {
        let Transform { translation, rotation, scale } = transform;
        let rows = [(translation, scale), (rotation.xyz(), rotation.w)];
        let [low, high] = bvh_bounds(&bvh);
        let bounds = (transform.point(low.midpoint(high)), low.distance(high) / 2.0 * scale);
        Self { kind: MESH, bvh: Some(bvh), flags: 0, rows, bounds }
    }

    pub fn capsule(start: Vec3, end: Vec3, radius: f64) -> Self {
        let rows = [(start, radius as f32), (end, 0.0)];
        let bounds = (start.midpoint(end), start.distance(end) / 2.0 + radius as f32);
        Self { kind: CAPSULE, bvh: None, flags: 0, rows, bounds }
    }

    pub fn plane(normal: Vec3, height: f32) -> Self {
        let rows = [(normal, height), (Vec3::ZERO, 0.0)];
        Self { kind: PLANE, bvh: None, flags: 0, rows, bounds: (Vec3::ZERO, f32::INFINITY) }
    }

    /// `None` for a model that is missing, and for an actor, which each instance lists for itself.
    pub fn new(collider: &Collider, cx: Context<'_>) -> Result<Option<Self>, LoadError> {
        let vector = |numbers: &[f64; 3]| DVec3::from(*numbers).as_vec3();
        let mut packed = match collider {
            Collider::Plane { height, normal, .. } => {
                Self::plane(DVec3::from(*normal).normalize_or(DVec3::Y).as_vec3(), *height as f32)
            }
            Collider::Actor { .. } => return Ok(None),
            Collider::Sphere { position, radius, .. } => {
                Self::capsule(vector(position), vector(position), *radius)
            }
            Collider::Capsule { position, rotation, radius, length, .. } => {
                let pose = Transform::from_document(*position, *rotation, length / 2.0);
                Self::capsule(pose.point(-Vec3::Y), pose.point(Vec3::Y), *radius)
            }
            Collider::Box { position, rotation, size, .. } => {
                let bvh = build_bvh(&Model::cuboid(vector(size)));
                Self::mesh(bvh, Transform::from_document(*position, *rotation, 1.0))
            }
            Collider::Mesh { file, position, rotation, scale, .. } => {
                let Some(model) = cx.resources.model(file) else { return Ok(None) };
                Self::mesh(
                    bvh(model, cx.policy)?,
                    Transform::from_document(*position, *rotation, *scale),
                )
            }
        };
        packed.flags |= if *collider.space() == Space::Local { LOCAL } else { 0 };
        packed.flags |= if collider.is_stand_in() { STAND_IN } else { 0 };
        Ok(Some(packed))
    }
}

fn bvh(model: &Arc<Model>, policy: &BuildPolicy) -> Result<Arc<HeapData>, LoadError> {
    policy.require(model, |it| &it.heap_data.bvh, build_bvh)
}

pub(super) fn pack(colliders: &[Collider], cx: Context<'_>) -> Result<Arc<HeapData>, LoadError> {
    let packed = collect_all(colliders.iter().map(|collider| PackedCollider::new(collider, cx)))?;
    Ok(list(&packed.into_iter().flatten().collect::<Vec<_>>()))
}

/// A list of the actors that are posed at these addresses.
pub(crate) fn actor_list(posed: &[u32]) -> Arc<HeapData> {
    let rows = posed.iter().flat_map(|address| [[ACTOR, *address, 0, 0], [0; 4], [0; 4]]);
    Arc::new(HeapData::of(
        &[[posed.len() as u32, 0, 0, 0]].into_iter().chain(rows).collect::<Vec<_>>(),
    ))
}

pub(super) fn list(colliders: &[PackedCollider]) -> Arc<HeapData> {
    let mut data = HeapData::of(&[colliders.len() as u32]);
    for PackedCollider { kind, bvh, flags, rows, .. } in colliders {
        data.point_to(data.rows() as usize * 4 + 1, bvh.clone());
        data.push_words([*kind, 0, *flags, 0]);
        rows.iter().for_each(|(vector, last)| data.push_vector(*vector, *last));
    }
    Arc::new(data)
}
