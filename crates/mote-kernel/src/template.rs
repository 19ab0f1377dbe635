//! What "New kernel" writes.

use crate::{KernelKind, Language};

/// A commented kernel that works as it stands.
pub fn template(language: Language, kind: KernelKind) -> &'static str {
    match (language, kind) {
        (Language::Wgsl, KernelKind::Hook) => include_str!("../../../shaders/templates/hook.wgsl"),
        (Language::Hlsl, KernelKind::Hook) => include_str!("../../../shaders/templates/hook.hlsl"),
        (Language::Wgsl, KernelKind::Full) => include_str!("../../../shaders/templates/full.wgsl"),
        (Language::Hlsl, KernelKind::Full) => include_str!("../../../shaders/templates/full.hlsl"),
        (Language::Wgsl, KernelKind::Material) => {
            include_str!("../../../shaders/templates/material.wgsl")
        }
        (Language::Hlsl, KernelKind::Material) => {
            include_str!("../../../shaders/templates/material.hlsl")
        }
    }
}
