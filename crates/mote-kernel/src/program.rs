//! The common form of both languages before checking: WGSL tokens, and the artist's names and comments.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::source::{Origin, SourceFault, Sources, Token, is_at};
use crate::wgsl::{self, ItemKind};
use crate::{DebugSite, Language, number_debug_calls};

/// A variable or a struct's member, as the artist declared it.
///
/// Packs store it, and an older pack lacks the fields that came later.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub name: String,
    pub comment: String,
    /// Whether a struct's members are named without this name before them.
    pub transparent: bool,
    /// The HLSL type of a buffer, which says how it is meant to be used. Empty in WGSL.
    pub buffer_type: String,
    /// The modifier of a writable texture's element type.
    pub normalized: Option<Normalized>,
    /// Whether it is a texture that stands for the scene's depth buffer.
    pub is_depth: bool,
    /// Whether a thread may change its own copy of a uniform, as in HLSL.
    pub may_be_written: bool,
    /// For an entry point, the number of its file among those of a joined kernel.
    pub file: usize,
    #[serde(skip)]
    pub origin: Origin,
}

/// The range of a normalized texture format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Normalized {
    /// From 0 to 1.
    Unorm,
    /// From -1 to 1.
    Snorm,
}

impl Label {
    pub fn new(name: &Token, sources: &Sources) -> Self {
        let comment = sources.comment_at(name.origin);
        Self { name: name.text.to_string(), comment, origin: name.origin, ..Self::default() }
    }

    pub(crate) fn fault(&self, message: impl Into<String>) -> SourceFault {
        SourceFault::new(self.origin, message)
    }
}

/// One WGSL module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    #[serde(with = "as_text")]
    pub tokens: Vec<Token>,
    /// By the name in `tokens`: `name`, or `Struct.member`.
    pub labels: BTreeMap<String, Label>,
}

impl Program {
    pub(crate) fn from_wgsl(tokens: Vec<Token>, sources: &Sources) -> Self {
        let mut labels = BTreeMap::new();
        for item in wgsl::items(&tokens) {
            let Some(name) = item.name() else { continue };
            if item.kind == ItemKind::Variable {
                labels.insert(
                    name.text.to_string(),
                    Label { transparent: true, ..Label::new(name, sources) },
                );
            }
            if item.kind == ItemKind::Function && item.keyword > 0 {
                labels.insert(name.text.to_string(), Label::new(name, sources));
            }
            for (index, member) in item.tokens.iter().enumerate() {
                if item.kind == ItemKind::Struct && is_at(item.tokens, index + 1, ":") {
                    labels.insert(
                        format!("{}.{}", name.text, member.text),
                        Label::new(member, sources),
                    );
                }
            }
        }
        Self { tokens, labels }
    }
}

/// A kernel file in WGSL.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Translation {
    /// One, but for a full HLSL kernel, which has one for each entry point.
    pub programs: Vec<Program>,
    pub debug_sites: Vec<DebugSite>,
    #[serde(skip)]
    pub warnings: Vec<SourceFault>,
}

impl Translation {
    pub(crate) fn from_wgsl(
        sources: &mut Sources,
        defines: &[(String, String)],
    ) -> Result<Self, SourceFault> {
        let mut tokens = sources.preprocess(defines)?.tokens;
        let mut debug_sites = Vec::new();
        if !wgsl::items(&tokens).iter().any(|item| item.is_named("debug")) {
            tokens = number_debug_calls(&tokens, sources, &mut debug_sites)?;
        }
        let programs = vec![Program::from_wgsl(tokens, sources)];
        Ok(Self { programs, debug_sites, warnings: Vec::new() })
    }
}

/// All that [`Kernel::from_portable`](crate::Kernel::from_portable) needs: no files and no HLSL compiler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portable {
    pub name: String,
    pub language: Language,
    pub description: String,
    pub translation: Translation,
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Language;
    use crate::source::{Origin, Token, generated, spell};

    pub fn serialize<S: Serializer>(tokens: &[Token], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&spell(tokens))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Token>, D::Error> {
        String::deserialize(deserializer).map(|text| generated(&text, Language::Wgsl, Origin::TOP))
    }
}
