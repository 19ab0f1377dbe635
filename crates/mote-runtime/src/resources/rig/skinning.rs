//! Skins a rig on the CPU, for picking and for the rest pose.

use glam::{Affine3A, Vec3};

use super::{ActorPose, Rig};

impl Rig {
    /// Each vertex, morphed and then skinned, with `root` as the parent of the nodes that have none.
    pub(super) fn skinned_positions(&self, pose: &ActorPose, root: Affine3A) -> Vec<Vec3> {
        let joints: Vec<_> = self.joint_matrices(&self.node_matrices(pose, root)).collect();
        let mut morphed: Vec<_> = self.model().vertices().iter().map(|it| it.position).collect();
        for it in &self.data.displacements {
            morphed[it.vertex as usize] += it.position * pose.weights[it.target as usize];
        }
        let mut skinned = vec![Vec3::ZERO; morphed.len()];
        for it in &self.data.influences {
            let moved = joints[it.joint as usize].transform_point3(morphed[it.vertex as usize]);
            skinned[it.vertex as usize] += moved * it.weight;
        }
        skinned
    }
}
