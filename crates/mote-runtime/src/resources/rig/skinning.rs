//! Skins a rig on the CPU, for picking.

use glam::{Affine3A, Vec3};

use super::{ActorPose, RigData};

/// Each vertex, morphed and then skinned by the matrices of the joints.
pub(super) fn skinned_positions(
    data: &RigData,
    pose: &ActorPose,
    joints: &[Affine3A],
) -> Vec<Vec3> {
    let mut morphed: Vec<_> = data.model.vertices().iter().map(|it| it.position).collect();
    for it in &data.displacements {
        morphed[it.vertex as usize] += it.position * pose.weights[it.target as usize];
    }
    let mut skinned = vec![Vec3::ZERO; morphed.len()];
    for it in &data.influences {
        let moved = joints[it.joint as usize].transform_point3(morphed[it.vertex as usize]);
        skinned[it.vertex as usize] += moved * it.weight;
    }
    skinned
}
