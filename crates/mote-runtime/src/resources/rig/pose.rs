//! Where an actor's nodes stand at one moment.

use glam::{Affine3A, Quat, Vec3, Vec4};

/// A node's place within its parent: it scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeTransform {
    /// In the parent's units.
    pub translation: Vec3,
    /// The turn about the node's origin.
    pub rotation: Quat,
    /// Along the node's own axes.
    pub scale: Vec3,
}

impl NodeTransform {
    /// The node coincides with its parent.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Any shear is lost. A mirror becomes a negative scale along X.
    pub fn from_matrix(matrix: Affine3A) -> Self {
        let axes = [0, 1, 2].map(|axis| Vec3::from(matrix.matrix3.col(axis)));
        let mut scale = Vec3::from(axes.map(Vec3::length));
        scale.x *= if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        // A flattened axis has no direction of its own, but the other two still give it one.
        let [x, y, z] = [0, 1, 2].map(|axis| (axes[axis] / scale[axis]).try_normalize());
        let x = x.or_else(|| y?.cross(z?).try_normalize()).unwrap_or(Vec3::X);
        let y = y.or_else(|| Some(z?.cross(x))).and_then(|y| y.reject_from(x).try_normalize());
        let y = y.unwrap_or_else(|| x.cross(Vec3::Z).try_normalize().map_or(Vec3::Y, |it| -it));
        let rotation = Quat::from_mat3(&glam::Mat3::from_cols(x, y, x.cross(y))).normalize();
        Self { translation: matrix.translation.into(), rotation, scale }
    }

    /// From the node's space to its parent's.
    pub fn matrix(&self) -> Affine3A {
        let rotation = unit_rotation(self.rotation.into());
        Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

/// Quantized and interpolated quaternions are only nearly of length 1.
pub(super) fn unit_rotation(numbers: Vec4) -> Quat {
    Quat::from_vec4(numbers.normalize_or(Vec4::W))
}

/// One pose of an actor. Start from [`Rig::rest_pose`](super::Rig::rest_pose).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActorPose {
    /// One for each of [`Rig::node_names`](super::Rig::node_names).
    pub nodes: Vec<NodeTransform>,
    /// One for each of [`Rig::morph_target_names`](super::Rig::morph_target_names).
    pub weights: Vec<f32>,
}

impl ActorPose {
    /// Each joint turns within its parent, so a limb's end follows an arc. A `fraction` past 1 carries the motion on.
    pub(crate) fn toward(&self, other: &Self, fraction: f32) -> Self {
        let node = |(a, b): (&NodeTransform, &NodeTransform)| {
            let [from, to] = [a, b].map(|it| unit_rotation(it.rotation.into()));
            let blend = NodeTransform {
                translation: a.translation + (b.translation - a.translation) * fraction,
                rotation: from.slerp(to, fraction),
                scale: a.scale + (b.scale - a.scale) * fraction,
            };
            if a == b { *a } else { blend }
        };
        let weights = self.weights.iter().zip(&other.weights);
        Self {
            nodes: self.nodes.iter().zip(&other.nodes).map(node).collect(),
            weights: weights.map(|(a, b)| a + (b - a) * fraction).collect(),
        }
    }

    /// How much all its numbers differ from another pose's, to compare the speeds of two frames.
    pub(crate) fn difference(&self, other: &Self) -> f32 {
        let node = |(a, b): (&NodeTransform, &NodeTransform)| {
            let turn = (a.rotation - b.rotation).length().min((a.rotation + b.rotation).length());
            a.translation.distance(b.translation) + turn + a.scale.distance(b.scale)
        };
        let weights = self.weights.iter().zip(&other.weights).map(|(a, b)| (a - b).abs());
        self.nodes.iter().zip(&other.nodes).map(node).chain(weights).sum()
    }
}
