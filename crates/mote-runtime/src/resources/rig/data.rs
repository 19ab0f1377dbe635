//! What a rig is made from, and the checks that let all other code index it freely.

use glam::{Affine3A, Vec3};
use mote_effect::list_names;

use super::{Channel, ChannelTarget, Clip, NodeTransform};
use crate::resources::Model;

/// The most joints that move one vertex.
pub(super) const MAX_INFLUENCES: usize = 255;

#[derive(Debug)]
pub struct RigData {
    pub nodes: Vec<RigNode>,
    /// Those of all its skins. A mesh with no skin has one of its own.
    pub joints: Vec<Joint>,
    /// All its meshes, before morphing and skinning.
    pub model: Model,
    /// Each vertex has at least one, and its weights sum to 1.
    pub influences: Vec<Influence>,
    pub morph_targets: Vec<MorphTarget>,
    pub displacements: Vec<Displacement>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub struct RigNode {
    pub name: String,
    pub parent: Option<u32>,
    pub rest: NodeTransform,
}

#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub node: u32,
    /// From the mesh's space to the node's.
    pub inverse_bind: Affine3A,
}

/// One joint's share in one vertex. Packs store this layout.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Influence {
    pub vertex: u32,
    pub joint: u32,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct MorphTarget {
    pub name: String,
    /// At rest.
    pub weight: f32,
}

/// What one morph target adds to one vertex at a weight of 1. Packs store this layout.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Displacement {
    pub vertex: u32,
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

impl RigData {
    /// The most nodes, and separately the most joints and morph targets.
    pub const MAX_NODES: usize = 1 << 16;
    /// The most displaced vertices, over all morph targets.
    pub const MAX_DISPLACEMENTS: usize = 1 << 21;

    /// The influences must be sorted by vertex.
    pub(super) fn check(&self) -> Result<(), String> {
        let counts = [self.nodes.len(), self.joints.len(), self.morph_targets.len()];
        if counts.iter().any(|count| *count > Self::MAX_NODES) {
            return Err(format!("it has over {} nodes, joints or morph targets", Self::MAX_NODES));
        }
        if let Some(node) = self.nodes.iter().find(|node| !node.rest.is_finite()) {
            return Err(format!("node {:?} has a number that is not finite", node.name));
        }
        for joint in &self.joints {
            let name = self.node_name(joint.node, "a skin")?;
            if !joint.inverse_bind.is_finite() {
                return Err(format!("the inverse bind matrix of joint {name:?} is not finite"));
            }
        }
        self.check_vertices()?;
        self.clips.iter().try_for_each(|clip| {
            clip.channels.iter().try_for_each(|channel| self.check_channel(clip, channel))
        })
    }

    fn check_vertices(&self) -> Result<(), String> {
        let vertices = self.model.vertices().len();
        let groups: Vec<_> = self.influences.chunk_by(|a, b| a.vertex == b.vertex).collect();
        let is_sound = |(group, vertex): (&&[Influence], u32)| {
            let is_known = |it: &Influence| (it.joint as usize) < self.joints.len();
            group[0].vertex == vertex
                && group.len() <= MAX_INFLUENCES
                && group.iter().all(|it| is_known(it) && it.weight.is_finite())
        };
        if groups.len() != vertices || !groups.iter().zip(0..).all(is_sound) {
            return Err(format!("a vertex needs from 1 to {MAX_INFLUENCES} finite joint weights"));
        }
        let is_sound = |it: &Displacement| {
            (it.vertex as usize) < vertices
                && (it.target as usize) < self.morph_targets.len()
                && it.position.is_finite()
                && it.normal.is_finite()
        };
        let has_weights = self.morph_targets.iter().all(|it| it.weight.is_finite());
        if !has_weights || !self.displacements.iter().all(is_sound) {
            return Err("a morph target has a number that is not finite".to_owned());
        }
        Ok(())
    }

    fn check_channel(&self, clip: &Clip, channel: &Channel) -> Result<(), String> {
        let user = format!("clip {:?}", clip.name);
        let subject = match channel.target {
            ChannelTarget::Translation(node)
            | ChannelTarget::Rotation(node)
            | ChannelTarget::Scale(node) => format!("node {:?}", self.node_name(node, &user)?),
            ChannelTarget::Weights { first, count } => {
                if first as usize + count as usize > self.morph_targets.len() {
                    return Err(format!("{user} animates a morph target that does not exist"));
                }
                "its morph targets".to_owned()
            }
        };
        let Channel { times, values, .. } = channel;
        let problem = if times.is_empty() {
            "has no keys".to_owned()
        } else if !times.iter().chain(values).all(|it| it.is_finite()) {
            "has a key that is not a finite number".to_owned()
        } else if !times.is_sorted() {
            "has keys that are out of order".to_owned()
        } else if values.len() != channel.expected_values() {
            format!("has {} numbers instead of {}", values.len(), channel.expected_values())
        } else {
            return Ok(());
        };
        Err(format!("{user} {problem} for {subject}"))
    }

    fn node_name(&self, node: u32, user: &str) -> Result<&str, String> {
        self.nodes.get(node as usize).map(|it| it.name.as_str()).ok_or_else(|| {
            let names = list_names(self.nodes.iter().map(|it| it.name.as_str()));
            format!("{user} names node {node}, but the file has {}: {names}", self.nodes.len())
        })
    }

    /// The nodes, with parents before their children.
    pub(super) fn node_order(&self) -> Result<Vec<u32>, String> {
        let (mut children, mut order) = (vec![Vec::new(); self.nodes.len()], Vec::new());
        for (node, index) in self.nodes.iter().zip(0..) {
            match node.parent {
                Some(parent) => {
                    self.node_name(parent, "a node's parent")?;
                    children[parent as usize].push(index);
                }
                None => order.push(index),
            }
        }
        let mut visited = 0;
        while let Some(&node) = order.get(visited) {
            order.append(&mut children[node as usize]);
            visited += 1;
        }
        let unreached = children.iter().flatten().map(|it| &*self.nodes[*it as usize].name);
        match order.len() == self.nodes.len() {
            true => Ok(order),
            false => Err(format!("these nodes hang in a loop: {}", list_names(unreached))),
        }
    }
}
