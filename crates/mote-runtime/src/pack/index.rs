//! A pack's table of contents. Packs outlive releases: a field may be added here, but none changed.

use std::{collections::BTreeMap, ops::Range};

use mote_kernel::Portable;
use serde::{Deserialize, Serialize};

/// A part of the bytes that follow the index.
pub type Span = Range<usize>;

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
