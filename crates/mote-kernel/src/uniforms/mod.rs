//! A kernel's uniforms: their inspector rows, and their packed form on the GPU.
//!
//! Mote lays them out itself and generates the code that loads them, so no language's packing rules apply.

mod access;
mod annotations;
mod arrays;
mod pack;
mod reflect;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use access::UniformAccess;
pub(crate) use annotations::Annotations;
use mote_effect::{Field, Value};
pub use pack::{Packed, ValueFault};

use crate::wgsl::Lanes;

/// Four words of packed uniforms.
pub type Row = [u32; 4];

/// An effect's values for one kernel, by the uniforms' names.
pub type Values = BTreeMap<String, Value>;

/// The bind group of a kernel's textures and samplers.
pub const TEXTURE_GROUP: u32 = 1;

/// Starts the name of the hidden uniform that holds the size of a writable texture.
pub const SIZE_PREFIX: &str = "mote_size_";

// The hidden uniforms of `shaders/hlsl/scene_depth.hlsl` and `scene_normals.hlsl`.
pub(crate) const DEPTH_IS_STANDARD: &str = "mote_scene_depth_is_standard";
pub(crate) const STARTS_AT_BOTTOM: &str = "mote_scene_starts_at_bottom";
pub(crate) const NORMALS_ARE_UNSIGNED: &str = "mote_scene_normals_are_unsigned";
pub(crate) const NORMALS_VIEW_PROJECTION: &str = "mote_scene_view_projection";

/// The default of a full kernel's texture that is named or used like a source of random numbers. It is never decoded from sRGB.
pub const RANDOM_TEXTURE: &str = "builtin:textures/random.png";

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

    /// From a sampler's annotations or, as in Unity, the words in its name.
    pub fn of(name: &str, comment: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let says = |word: &str| name.contains(word) || comment.contains(&format!("@{word}"));
        Self {
            nearest: says("nearest") || name.contains("point"),
            clamp: says("clamp"),
            mirror: says("mirror"),
        }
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
    /// A 3D texture, from a vector field or from an image of its slices.
    Volume {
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

impl UniformType {
    /// The components of a scalar or a vector, and 0 for all else.
    pub fn width(self) -> usize {
        if let Self::Lanes(lanes) = self { lanes.width } else { 0 }
    }
}

impl Uniform {
    /// Whether Mote has declared it, and so fills it.
    pub fn is_hidden(&self) -> bool {
        let name = &*self.field.name;
        name.starts_with(SIZE_PREFIX)
            || [DEPTH_IS_STANDARD, STARTS_AT_BOTTOM, NORMALS_ARE_UNSIGNED, NORMALS_VIEW_PROJECTION]
                .contains(&name)
    }
}

/// One binding of [`TEXTURE_GROUP`].
#[derive(Debug, PartialEq)]
enum Binding {
    /// The uniform with this index.
    Texture(usize),
    Volume(usize),
    Sampler(String, Sampling),
}

#[derive(Debug, Default)]
pub(crate) struct UniformLayout {
    pub list: Vec<Uniform>,
    /// The place of each name in `list`.
    indices: BTreeMap<String, usize>,
    words: usize,
    bindings: Vec<Binding>,
    /// The places in `list` of the two-dimensional textures that have no `@default`.
    blank_textures: BTreeSet<usize>,
}

impl UniformLayout {
    pub fn rows(&self) -> usize {
        self.words.div_ceil(4)
    }

    /// `None` for a binding that holds a texture.
    pub fn sampling(&self, binding: usize) -> Option<Sampling> {
        match self.bindings[binding] {
            Binding::Sampler(_, sampling) => Some(sampling),
            Binding::Texture(_) | Binding::Volume(_) => None,
        }
    }

    /// The vector and the index of the component that a name such as `clock.x` stands for.
    pub fn component(&self, name: &str) -> Option<(&Uniform, usize)> {
        let (vector, letter) = name.rsplit_once('.').filter(|(_, letter)| letter.len() == 1)?;
        let (vector, lane) = (self.find(vector)?, "xyzw".find(letter).or("rgba".find(letter))?);
        (vector.shape.width() > lane.max(1)).then_some((vector, lane))
    }

    /// The type and the first word of a uniform, or of one component.
    pub fn input_target(&self, name: &str) -> Option<(UniformType, usize)> {
        self.find(name).map(|whole| (whole.shape, whole.first_word)).or_else(|| {
            let (vector, lane) = self.component(name)?;
            let UniformType::Lanes(lanes) = vector.shape else { return None };
            Some((UniformType::Lanes(Lanes { width: 1, ..lanes }), vector.first_word + lane))
        })
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }
}
