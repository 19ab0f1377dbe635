//! What a render queue's materials need, and the ladders of shader variants that serve them.
//!
//! Each level of a ladder includes those before it, so that few variants serve all mixes of effects.

use super::{
    records::*,
    shaders::{FormLevel, TRIANGLE_FEATURES},
};

/// How much of the material function a fragment shader has. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShadingLevel {
    Dots,
    Textured,
    Shaded,
    Full,
}

impl ShadingLevel {
    pub fn features(self) -> u32 {
        // Without a texture or light, the first two change nothing. The third only shapes the quad,
        // and the last only blends it.
        const DOTS: u32 = FEATURE_WRAP | FEATURE_FLAT | FEATURE_EXTRAS | FEATURE_MULTIPLY;
        const TEXTURED: u32 = DOTS | FEATURE_TEXTURE | FEATURE_STRIP | FEATURE_BEAM;
        const SHADED: u32 = TEXTURED
            | FEATURE_MESH
            | FEATURE_FRAME_BLEND
            | FEATURE_SOFT_EDGE
            | FEATURE_EROSION
            | FEATURE_LIGHT;
        [DOTS, TEXTURED, SHADED, u32::MAX][self as usize]
    }

    pub fn least_with(features: u32) -> Self {
        let mut lean = [Self::Dots, Self::Textured, Self::Shaded].into_iter();
        lean.find(|level| features & !level.features() == 0).unwrap_or(Self::Full)
    }
}

pub fn least_forms_with(features: u32) -> FormLevel {
    match (features & FEATURE_STRIP, features & (FEATURE_MESH | FEATURE_DECAL | FEATURE_EXTRAS)) {
        (0, 0) => FormLevel::Sprites,
        (0, _) => FormLevel::Meshes,
        _ if features & FEATURE_BEAM != 0 => FormLevel::Beams,
        _ => FormLevel::Strips,
    }
}

/// The union of what one queue's materials need.
#[derive(Debug, Clone, Copy, Default)]
pub struct QueueNeeds {
    pub features: u32,
    pub has_ribbons: bool,
    /// Whether the view has distortion, which bends some of this queue.
    pub is_distorted: bool,
    /// The features of the materials that cover what is behind them, if there are any.
    pub occluder_features: Option<u32>,
    /// The features of the materials that can be splatted, if there are any.
    pub splat_features: Option<u32>,
    /// Whether any material cannot be splatted.
    pub has_quads: bool,
}

impl QueueNeeds {
    pub fn add(&mut self, material: &Material) {
        self.features |= material.features;
        self.has_ribbons |= material.form == FORM_RIBBON;
        if material.blend != BLEND_ADDITIVE {
            *self.occluder_features.get_or_insert(0) |= material.features;
        }
        if material.options & OPTION_SPLAT == 0 {
            self.has_quads = true;
        } else {
            *self.splat_features.get_or_insert(0) |= material.features;
        }
    }

    /// The needs of two effects that are drawn together.
    pub fn union(self, other: Self) -> Self {
        let either = |a: Option<u32>, b: Option<u32>| a.into_iter().chain(b).reduce(|a, b| a | b);
        Self {
            features: self.features | other.features,
            has_ribbons: self.has_ribbons | other.has_ribbons,
            is_distorted: self.is_distorted | other.is_distorted,
            occluder_features: either(self.occluder_features, other.occluder_features),
            splat_features: either(self.splat_features, other.splat_features),
            has_quads: self.has_quads | other.has_quads,
        }
    }

    /// The features of the least tile shader that serves these needs: a level of shading, and
    /// only those parts that are used. Each part costs registers, and time to compile.
    pub fn tile_features(&self) -> u32 {
        const KERNELS: u32 =
            FEATURE_KERNEL | FEATURE_DISPLACE | FEATURE_DEPTH_BEHIND | FEATURE_READS_COLOR;
        // Thick smoke is a fifth faster without these. They go together to keep the variants few.
        const EROSION_AND_MULTIPLY: u32 = FEATURE_EROSION | FEATURE_NOISE | FEATURE_MULTIPLY;
        const PARTS: [u32; 5] =
            [TRIANGLE_FEATURES, KERNELS, EROSION_AND_MULTIPLY, FEATURE_VOLUMES, FEATURE_DISTORTED];
        let features = self.features | if self.is_distorted { FEATURE_DISTORTED } else { 0 };
        let parts: u32 = PARTS.iter().filter(|&part| features & part != 0).sum();
        let any_part: u32 = PARTS.iter().sum();
        let lit = ShadingLevel::Shaded.features();
        let textured = lit & !FEATURE_LIGHT;
        let least = match parts & !FEATURE_DISTORTED {
            0 => ShadingLevel::Dots.features(),
            // Each save of a kernel rebuilds this shader, so it has no code for textures unless a look needs it.
            _ if parts & (KERNELS | EROSION_AND_MULTIPLY) == KERNELS => {
                textured & !(FEATURE_TEXTURE | FEATURE_FRAME_BLEND)
            }
            _ => textured,
        };
        let mut levels = [least, textured, lit].into_iter();
        let level = levels.find(|level| features & !any_part & !level == 0);
        level.map_or(!any_part | EROSION_AND_MULTIPLY, |level| level & !any_part) | parts
    }

    /// Equal for needs that take the same pipelines, alone and together with any others.
    pub fn levels(&self) -> impl Eq + use<> {
        let Self { features, occluder_features, splat_features, .. } = *self;
        // Only the tile shaders with kernels have a level without textures, and another effect may bring a kernel.
        let with_kernel = Self { features: features | FEATURE_KERNEL, ..*self };
        let tiles = [self.tile_features(), with_kernel.tile_features()];
        let own = (ShadingLevel::least_with(features), tiles, least_forms_with(features));
        let flags = features & (FEATURE_MULTIPLY | FEATURE_KERNEL | FEATURE_DISPLACE);
        let splats = splat_features.map(|it| (ShadingLevel::least_with(it), least_forms_with(it)));
        (
            own,
            flags,
            self.has_ribbons,
            self.is_distorted,
            occluder_features.map(least_forms_with),
            splats,
        )
    }

    pub fn is_empty(&self) -> bool {
        !self.has_quads && self.splat_features.is_none()
    }
}
