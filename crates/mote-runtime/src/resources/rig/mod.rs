//! An actor's model: its nodes, skin, morph targets and clips.

mod clip;
mod data;
mod gpu_data;
mod mask;
mod pose;
mod skinning;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

pub use clip::{Channel, ChannelTarget, Clip, Interpolation};
pub use data::{Displacement, Influence, Joint, MorphTarget, RigData, RigNode};
use glam::{Affine3A, BVec3, Vec3};
pub(crate) use gpu_data::{DrawnPart, bvh_data, color_data, drawn_parts, skin_data};
pub(crate) use mask::{SkinMasks, mask_data};
use mote_effect::Actor;
pub use pose::{ActorPose, NodeTransform};

use super::Model;
use crate::{gpu::HeapData, transform::Transform};

/// A clip whose ends put some node further apart than this share of the model's size jumps when it loops.
const JUMP_SHARE: f32 = 0.25;

/// The skeleton, skin and clips of an actor's model.
///
/// Nodes are numbered as in the glTF file, so a game that loads the same file needs no look-up.
pub struct Rig {
    data: RigData,
    /// The nodes, with parents before their children.
    order: Vec<u32>,
    /// The box around the vertices that each joint moves, before skinning.
    joint_bounds: Vec<[Vec3; 2]>,
    /// How far each morph target moves a vertex at most.
    morph_reach: Vec<f32>,
    /// For each clip, its length and whether looping it is a teleport.
    clip_timing: Vec<(f32, bool)>,
    pub(crate) built: RigGpuData,
}

/// A rig as the GPU reads it. Each part is built when an effect first needs it.
#[derive(Default)]
pub(crate) struct RigGpuData {
    pub skin: OnceLock<Arc<HeapData>>,
    /// With the number of nodes.
    pub bvh: OnceLock<(Arc<HeapData>, u32)>,
    pub colors: OnceLock<Arc<HeapData>>,
    pub parts: OnceLock<Arc<[DrawnPart]>>,
}

impl Rig {
    /// The error says what is wrong with the data.
    #[doc(hidden)]
    pub fn new(mut data: RigData) -> Result<Self, String> {
        data.influences.sort_by_key(|it| it.vertex);
        data.displacements.sort_by_key(|it| it.vertex);
        data.check()?;
        let mut joint_bounds = vec![[Vec3::INFINITY, Vec3::NEG_INFINITY]; data.joints.len()];
        for Influence { vertex, joint, .. } in &data.influences {
            let ([low, high], vertex) =
                (&mut joint_bounds[*joint as usize], data.model.vertices()[*vertex as usize]);
            (*low, *high) = (low.min(vertex.position), high.max(vertex.position));
        }
        let mut morph_reach = vec![0.0_f32; data.morph_targets.len()];
        for Displacement { target, position, .. } in &data.displacements {
            let reach = &mut morph_reach[*target as usize];
            *reach = reach.max(position.length());
        }
        let (order, built) = (data.node_order()?, RigGpuData::default());
        let mut rig =
            Self { data, order, joint_bounds, morph_reach, clip_timing: Vec::new(), built };
        let rest = rig.rest_pose();
        let [low, high] = rig.bounds(&rest, &rig.node_matrices(&rest, Affine3A::IDENTITY));
        if !(low.is_finite() && high.is_finite()) {
            return Err("its rest pose puts a vertex at infinity".to_owned());
        }
        let timing = |clip: &Clip| {
            let [first, last] = [0.0, clip.duration()]
                .map(|time| rig.node_matrices(&rig.pose_at(clip, time), Affine3A::IDENTITY));
            let mut gaps =
                first.iter().zip(last).map(|(a, b)| a.translation.distance(b.translation));
            (clip.duration(), gaps.any(|gap| gap > JUMP_SHARE * low.distance(high)))
        };
        rig.clip_timing = rig.data.clips.iter().map(timing).collect();
        Ok(rig)
    }

    #[doc(hidden)]
    pub fn data(&self) -> &RigData {
        &self.data
    }

    /// Its triangles before skinning, with their materials.
    #[doc(hidden)]
    pub fn model(&self) -> &Model {
        &self.data.model
    }

    /// In the order of [`ActorPose::nodes`]. One with no name in the file is called "node 7".
    pub fn node_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.data.nodes.iter().map(|node| node.name.as_str())
    }

    /// The index of the first node with this name.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.node_names().position(|it| it == name)
    }

    /// The index of a node's parent. `None` for a root.
    pub fn parent(&self, node: usize) -> Option<usize> {
        Some(self.data.nodes.get(node)?.parent? as usize)
    }

    /// In the order of [`ActorPose::weights`].
    pub fn morph_target_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.data.morph_targets.iter().map(|target| target.name.as_str())
    }

    /// Each clip's name and its length in seconds.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.data.clips.iter().zip(&self.clip_timing).map(|(it, timing)| (&*it.name, timing.0))
    }

    /// The pose that the file stores, from which to build a game's own.
    pub fn rest_pose(&self) -> ActorPose {
        ActorPose {
            nodes: self.data.nodes.iter().map(|node| node.rest).collect(),
            weights: self.data.morph_targets.iter().map(|target| target.weight).collect(),
        }
    }

    /// The pose `seconds` into a clip, which holds past its ends. `None` if there is no such clip.
    pub fn sample(&self, clip: &str, seconds: f32) -> Option<ActorPose> {
        Some(self.pose_at(&self.data.clips[self.clip_index(clip)?], seconds))
    }

    /// Sets `pose` from each node's matrix in the model's space, for a game that has no local transforms at hand.
    /// A node for which `matrix_of` gives `None` keeps its transform within its parent.
    pub fn set_from_model_space(
        &self,
        pose: &mut ActorPose,
        matrix_of: impl Fn(usize) -> Option<Affine3A>,
    ) {
        pose.nodes.resize(self.data.nodes.len(), NodeTransform::IDENTITY);
        let mut matrices = vec![Affine3A::IDENTITY; pose.nodes.len()];
        for node in self.order.iter().map(|node| *node as usize) {
            let parent = self.parent(node).map_or(Affine3A::IDENTITY, |it| matrices[it]);
            if let Some(matrix) = matrix_of(node) {
                pose.nodes[node] = NodeTransform::from_matrix(parent.inverse() * matrix);
            }
            matrices[node] = parent * pose.nodes[node].matrix();
        }
    }

    fn clip_index(&self, name: &str) -> Option<usize> {
        self.data.clips.iter().position(|clip| clip.name == name)
    }

    fn pose_at(&self, clip: &Clip, seconds: f32) -> ActorPose {
        let mut pose = self.rest_pose();
        clip.apply(seconds, &mut pose);
        pose
    }

    /// The pose that an actor's settings give at a time of the effect.
    #[doc(hidden)]
    pub fn play(&self, actor: &Actor, seconds: f64) -> ActorPose {
        self.play_in_loop_of(actor, seconds, seconds).0
    }

    /// Like [`Rig::play`]. But if the clip jumps between `seconds` and `reference`, it gives the pose on the
    /// side of `reference`, and says so.
    pub(crate) fn play_in_loop_of(
        &self,
        actor: &Actor,
        seconds: f64,
        reference: f64,
    ) -> (ActorPose, bool) {
        let Some(index) = actor.clip.as_deref().and_then(|name| self.clip_index(name)) else {
            return (self.rest_pose(), false);
        };
        let (duration, jumps) = self.clip_timing[index];
        let [own, reference] = [seconds, reference].map(|it| actor.clip_start + it * actor.speed);
        let length = f64::from(duration);
        let loop_of =
            |time: f64| if actor.repeat && length > 0.0 { (time / length).floor() } else { 0.0 };
        let has_jumped = jumps && loop_of(own) != loop_of(reference);
        let time = own - length * loop_of(if has_jumped { reference } else { own });
        (self.pose_at(&self.data.clips[index], time as f32), has_jumped)
    }

    /// Takes an actor's model to its effect's space.
    #[doc(hidden)]
    pub fn placement(actor: &Actor) -> Affine3A {
        Transform::from_document(actor.position, actor.rotation, actor.scale).matrix()
    }

    /// Each node's matrix, with `root` as the parent of those that have none.
    #[doc(hidden)]
    pub fn node_matrices(&self, pose: &ActorPose, root: Affine3A) -> Vec<Affine3A> {
        let mut matrices = vec![root; pose.nodes.len()];
        for node in self.order.iter().map(|node| *node as usize) {
            matrices[node] =
                self.parent(node).map_or(root, |it| matrices[it]) * pose.nodes[node].matrix();
        }
        matrices
    }

    /// An actor's triangles at a time of its effect, in the effect's space.
    #[doc(hidden)]
    pub fn triangles_at(&self, actor: &Actor, seconds: f64) -> Vec<[Vec3; 3]> {
        let positions = self.skinned_positions(&self.play(actor, seconds), Self::placement(actor));
        self.data.model.indices().iter().map(|it| it.map(|at| positions[at as usize])).collect()
    }

    /// The matrices that skin the vertices, given those of the nodes.
    pub(crate) fn joint_matrices(&self, nodes: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
        self.data.joints.iter().map(|joint| nodes[joint.node as usize] * joint.inverse_bind)
    }

    /// A box around the posed skin, in the space of the nodes' matrices.
    pub(crate) fn bounds(&self, pose: &ActorPose, nodes: &[Affine3A]) -> [Vec3; 2] {
        let reaches = self.morph_reach.iter().zip(&pose.weights);
        let reach: f32 = reaches.map(|(reach, weight)| reach * weight.abs()).sum();
        let mut all = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        for (matrix, [low, high]) in self.joint_matrices(nodes).zip(&self.joint_bounds) {
            if low.cmple(*high) == BVec3::TRUE {
                let center = matrix.transform_point3(low.midpoint(*high));
                let half = matrix.matrix3.abs() * ((*high - *low) / 2.0 + reach);
                all = [all[0].min(center - half), all[1].max(center + half)];
            }
        }
        all
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rig({} nodes, {:?})", self.data.nodes.len(), self.data.model)
    }
}
