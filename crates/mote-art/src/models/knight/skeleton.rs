//! The knight's nodes. At rest none is turned, and the arms hang straight down.

use glam::Vec3;

/// Each node's name, its parent's, and where it stands at rest. The knight's left is +X.
pub const NODES: [(&str, &str, [f32; 3]); 25] = [
    ("root", "", [0.0, 0.0, 0.0]),
    ("hips", "root", [0.0, 0.98, 0.0]),
    ("spine", "hips", [0.0, 1.1, 0.0]),
    ("chest", "spine", [0.0, 1.26, 0.0]),
    ("head", "chest", [0.0, 1.57, 0.0]),
    ("upper_arm.L", "chest", [0.235, 1.45, 0.0]),
    ("forearm.L", "upper_arm.L", [0.235, 1.17, 0.0]),
    ("hand.L", "forearm.L", [0.235, 0.91, 0.0]),
    ("upper_arm.R", "chest", [-0.235, 1.45, 0.0]),
    ("forearm.R", "upper_arm.R", [-0.235, 1.17, 0.0]),
    ("hand.R", "forearm.R", [-0.235, 0.91, 0.0]),
    ("thigh.L", "hips", [0.1, 0.95, 0.0]),
    ("shin.L", "thigh.L", [0.1, 0.52, 0.0]),
    ("foot.L", "shin.L", [0.1, 0.09, 0.0]),
    ("thigh.R", "hips", [-0.1, 0.95, 0.0]),
    ("shin.R", "thigh.R", [-0.1, 0.52, 0.0]),
    ("foot.R", "shin.R", [-0.1, 0.09, 0.0]),
    ("cape.1", "chest", [0.0, 1.47, -0.14]),
    ("cape.2", "cape.1", [0.0, 1.14, -0.2]),
    ("cape.3", "cape.2", [0.0, 0.8, -0.24]),
    ("sword", "hand.R", [-0.235, 0.845, 0.0]),
    ("blade.base", "sword", [-0.235, 0.845, 0.12]),
    ("blade.tip", "sword", [-0.235, 0.845, 1.0]),
    ("torch", "hand.R", [-0.235, 0.845, 0.0]),
    ("flame", "torch", [-0.235, 0.845, 0.43]),
];

pub fn index_of(name: &str) -> usize {
    NODES.iter().position(|node| node.0 == name).expect("the knight has the node")
}

pub fn position_of(name: &str) -> Vec3 {
    NODES[index_of(name)].2.into()
}

/// A node's place within its parent.
pub fn rest_translation(index: usize) -> Vec3 {
    let (_, parent, position) = NODES[index];
    Vec3::from(position) - if parent.is_empty() { Vec3::ZERO } else { position_of(parent) }
}
