//! A pack's table of contents. Packs outlive releases: a field may be added here, but none changed.

use std::{collections::BTreeMap, ops::Range};

use mote_kernel::Portable;
use serde::{Deserialize, Serialize};

use crate::resources::rig::{ChannelTarget, Interpolation};

/// A part of the bytes that follow the index.
pub type Span = Range<usize>;

/// The values that `span` covers. `None` if it lies outside `bytes`.
pub fn values<T: bytemuck::Pod>(bytes: &[u8], span: &Span) -> Option<Vec<T>> {
    bytes.get(span.clone()).map(bytemuck::pod_collect_to_vec)
}

/// Adds values to `bytes`, and gives their span.
pub fn append<T: bytemuck::Pod>(bytes: &mut Vec<u8>, values: &[T]) -> Span {
    const { assert!(cfg!(target_endian = "little")) };
    let start = bytes.len();
    bytes.extend_from_slice(bytemuck::cast_slice(values));
    start..bytes.len()
}

/// From the name that a document gives a file to its place in one of the index's lists.
pub type Names = BTreeMap<String, usize>;

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// The text of the scene file.
    pub scene: String,
    pub level: Option<usize>,
    pub effects: BTreeMap<String, Effect>,
    pub pictures: Vec<Picture>,
    pub models: Vec<Model>,
    pub fields: Vec<Field>,
    pub kernels: Vec<Portable>,
    /// A release that does not know these refuses their effects' `actors` too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rigs: Vec<Rig>,
}

impl Index {
    /// The earliest version whose readers know all that this index holds. They skip unknown fields,
    /// so only the version can stop them from playing a pack with a part missing.
    pub fn version(&self) -> u32 {
        if self.models.iter().any(|model| model.colors.is_some()) { 2 } else { 1 }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Effect {
    /// The text of the effect file.
    pub text: String,
    pub pictures: Names,
    pub models: Names,
    pub fields: Names,
    pub kernels: Names,
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub rigs: Names,
}

#[derive(Serialize, Deserialize)]
pub struct Picture {
    pub size: [u32; 2],
    /// 8 or 16 for whole numbers, 32 for floats.
    pub bits: u32,
    pub channels: Span,
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    /// Eight floats each: position, normal and UV.
    pub vertices: Span,
    /// Three `u32`s each.
    pub triangles: Span,
    /// Four floats for each vertex: linear RGBA. Left out where all are white. Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colors: Option<Span>,
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub resolution: [u32; 3],
    pub bounds: [[f32; 3]; 2],
    /// Three floats each.
    pub vectors: Span,
}

/// An actor's model.
#[derive(Serialize, Deserialize)]
pub struct Rig {
    pub model: Model,
    /// Consecutive triangles, each with its place in `materials`.
    pub parts: Vec<(Range<u32>, Option<usize>)>,
    pub materials: Vec<Material>,
    pub nodes: Vec<Node>,
    /// Each joint's node, and the columns of its inverse bind matrix.
    pub joints: Vec<(u32, [f32; 12])>,
    /// A vertex, a joint and a weight each.
    pub influences: Span,
    /// Each with its weight at rest.
    pub morph_targets: Vec<(String, f32)>,
    /// A vertex, a morph target, and offsets of the position and the normal each.
    pub displacements: Span,
    pub clips: Vec<(String, Vec<Channel>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<u32>,
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Channel {
    pub target: ChannelTarget,
    pub interpolation: Interpolation,
    /// Both hold floats.
    pub times: Span,
    pub values: Span,
}

#[derive(Serialize, Deserialize)]
pub struct Material {
    pub base_color: [f32; 4],
    pub emissive: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub alpha_cutoff: f32,
    pub unlit: bool,
    /// Places in the index's pictures.
    pub textures: [Option<usize>; 4],
    /// 0 to repeat, 1 to mirror and 2 to clamp.
    pub wrap: [usize; 2],
    pub nearest: bool,
}
