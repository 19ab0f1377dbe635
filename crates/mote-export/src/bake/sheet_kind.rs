//! The sheets that a bake can write beside its colour sheet.

use mote_effect::{BakeSettings, TargetEngine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SheetKind {
    Motion,
    Normals,
    Emissive,
    Depth,
    SixWayA,
    SixWayB,
    Packed,
}

impl SheetKind {
    pub const ALL: [Self; 7] = [
        Self::Motion,
        Self::Normals,
        Self::Emissive,
        Self::Depth,
        Self::SixWayA,
        Self::SixWayB,
        Self::Packed,
    ];

    /// Whether the settings ask for this sheet's file.
    pub fn is_written(self, settings: &BakeSettings) -> bool {
        match self {
            Self::Motion => settings.motion_vectors,
            Self::Normals => settings.normals,
            Self::Emissive => settings.emissive,
            Self::Depth => settings.depth,
            Self::SixWayA | Self::SixWayB => settings.six_way,
            Self::Packed => settings.pack.is_some(),
        }
    }

    /// What its file's name adds to the colour sheet's, after an underscore.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Normals => "normals",
            Self::Emissive => "emissive",
            Self::Depth => "depth",
            Self::SixWayA => "six_a",
            Self::SixWayB => "six_b",
            Self::Packed => "packed",
        }
    }

    /// The key of its file's name in the JSON description.
    pub fn key(self) -> &'static str {
        if self == Self::Motion { "motion_vectors" } else { self.suffix() }
    }
}

/// Engines add a motion vector to the UVs, and only Unity's V runs up.
pub fn is_motion_green_up(engine: &TargetEngine) -> bool {
    *engine == TargetEngine::Unity
}

/// Only Unreal takes DirectX-style normal maps.
pub fn is_normal_green_up(engine: &TargetEngine) -> bool {
    *engine != TargetEngine::Unreal
}
