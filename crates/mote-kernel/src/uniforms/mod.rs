//! A kernel's uniforms: their inspector rows, and their packed form on the GPU.
//!
//! Mote lays them out itself and generates the code that loads them, so no language's packing rules apply.

mod annotations;
mod pack;
mod reflect;

use std::collections::BTreeMap;

pub(crate) use annotations::Annotations;
use mote_effect::{Field, Value};
pub use pack::{Packed, ValueFault};
pub(crate) use reflect::UniformAccess;

use crate::wgsl::Lanes;

/// Four words of packed uniforms.
pub type Row = [u32; 4];

/// An effect's values for one kernel, by the uniforms' names.
pub type Values = BTreeMap<String, Value>;

/// The bind group of a kernel's textures and samplers.
pub const TEXTURE_GROUP: u32 = 1;

/// Samples of a curve or gradient, both ends included. `shaders/library/ramps.wgsl` reads them.
const RAMP_SAMPLES: usize = 129;

/// How a sampler reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub nearest: bool,
    pub clamp: bool,
    pub mirror: bool,
}

impl Sampling {
    /// As the `SAMPLER_` constants of `shaders/draw/material_host.wgsl` read it.
    pub(crate) fn bits(self) -> u32 {
        u32::from(self.nearest) | u32::from(self.clamp) << 1 | u32::from(self.mirror) << 2
    }
}

/// What one binding of [`TEXTURE_GROUP`] holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureUse {
    /// A 2D texture. An empty name is plain white. A `raw` one is data, and is not decoded from sRGB.
    Texture {
        file: String,
        raw: bool,
    },
    Sampler(Sampling),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UniformType {
    Lanes(Lanes),
    /// `count` vectors, each in a row of its own: WGSL's columns, or HLSL's rows.
    Matrix {
        count: usize,
        vector: Lanes,
    },
    Curve,
    Gradient,
    Texture {
        raw: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Uniform {
    pub field: Field,
    pub shape: UniformType,
    pub first_word: usize,
}

/// One binding of [`TEXTURE_GROUP`].
#[derive(Debug, PartialEq)]
enum Binding {
    /// The uniform with this index.
    Texture(usize),
    Sampler(String, Sampling),
}

#[derive(Debug, Default)]
pub(crate) struct UniformLayout {
    pub list: Vec<Uniform>,
    words: usize,
    bindings: Vec<Binding>,
}

impl UniformLayout {
    pub fn rows(&self) -> usize {
        self.words.div_ceil(4)
    }

    /// `None` for a binding that holds a texture.
    pub fn sampling(&self, binding: usize) -> Option<Sampling> {
        match self.bindings[binding] {
            Binding::Sampler(_, sampling) => Some(sampling),
            Binding::Texture(_) => None,
        }
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }
}
