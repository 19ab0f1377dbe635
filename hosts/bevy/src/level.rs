//! The meshes that particles collide with.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use mote_runtime::{Level, LevelError};

use crate::convert;

/// Makes the meshes of this entity and its descendants part of the level, which takes the place of effects' stand-in colliders.
///
/// The whole level is rebuilt, on another thread, whenever one of them changes or moves. So it is for what stands still.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Default)]
pub struct MoteCollider;

/// Counts the levels that have been built.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LevelVersion(u64);

#[derive(Resource, Default)]
pub struct LevelBuilder {
    pub level: Option<Level>,
    pub version: LevelVersion,
    /// What the last build was of.
    meshes: Vec<(AssetId<Mesh>, GlobalTransform)>,
    has_modified_mesh: bool,
    task: Option<Task<Result<Level, LevelError>>>,
}

pub fn build_level(
    mut builder: ResMut<LevelBuilder>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    roots: Query<Entity, With<MoteCollider>>,
    children: Query<&Children>,
    placed: Query<(&Mesh3d, &GlobalTransform)>,
    assets: Res<Assets<Mesh>>,
) {
    for event in events.read() {
        builder.has_modified_mesh |= builder.meshes.iter().any(|(id, _)| event.is_modified(*id));
    }
    if let Some(task) = &mut builder.task {
        let Some(outcome) = check_ready(task) else { return };
        if let Some(error) = outcome.as_ref().err().filter(|it| **it != LevelError::Empty) {
            error!("the meshes with MoteCollider cannot be a level: {error}");
        }
        (builder.level, builder.task) = (outcome.ok(), None);
        builder.version.0 += 1;
    }
    // A mesh under two marked entities counts once.
    let mut entities: Vec<_> =
        roots.iter().flat_map(|root| children.iter_descendants(root).chain([root])).collect();
    entities.sort_unstable();
    entities.dedup();
    let loaded = entities
        .into_iter()
        .filter_map(|it| placed.get(it).ok())
        .filter(|(mesh, _)| assets.contains(mesh.id()));
    let meshes: Vec<_> = loaded.map(|(mesh, place)| (mesh.id(), *place)).collect();
    if !std::mem::take(&mut builder.has_modified_mesh) && meshes == builder.meshes {
        return;
    }
    let mut triangles = Vec::new();
    for (id, place) in &meshes {
        match assets.get(*id).map(Mesh::triangles) {
            Some(Ok(own)) => triangles.extend(
                own.map(|it| it.vertices.map(|at| convert::vec3(place.transform_point(at)))),
            ),
            Some(Err(error)) => warn!("particles cannot collide with the mesh {id}: {error}"),
            None => {}
        }
    }
    builder.meshes = meshes;
    builder.task = Some(AsyncComputeTaskPool::get().spawn(async move { Level::new(&triangles) }));
}
