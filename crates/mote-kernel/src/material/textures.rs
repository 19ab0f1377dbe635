//! Rewrites a material's textures, samplers and `discard` into calls of `shaders/library/atlas_textures.wgsl`.

use std::collections::BTreeSet;

use super::SLOT_ROWS;
use crate::{
    Language, Program,
    checked::CheckedModule,
    library::linked_name,
    source::{SourceFault, Token, closing, generated, is_at, split},
    uniforms::{UniformAccess, UniformLayout},
    wgsl::{self, Item, ItemKind},
};

/// A built-in function, the library's that replaces it, and the type that each argument is converted to.
/// A last argument that is left out is that type's zero.
const FUNCTIONS: [(&str, &str, &[&str]); 7] = [
    ("textureSample", "atlas_sample", &["", "", "", "vec2i"]),
    ("textureSampleBias", "atlas_sample_bias", &["", "", "", "", "vec2i"]),
    ("textureSampleLevel", "atlas_sample_level", &["", "", "", "", "vec2i"]),
    ("textureSampleGrad", "atlas_sample_grad", &["", "", "", "", "", "vec2i"]),
    ("textureLoad", "atlas_load", &["", "vec2i", "u32"]),
    ("textureDimensions", "atlas_dimensions", &["", "u32"]),
    ("textureNumLevels", "atlas_levels", &[""]),
];

pub(super) fn refuse_unsupported(
    program: &Program,
    checked: &CheckedModule<'_>,
    reached: &BTreeSet<&str>,
) -> Result<(), SourceFault> {
    let is_refused = |token: &&Token| {
        ["textureGather", "textureSampleBaseClampToEdge"].contains(&&*token.text)
            && !checked.declares(&token.text)
    };
    let items = wgsl::items(&program.tokens).into_iter();
    let items = items.filter(|item| item.name().is_some_and(|name| reached.contains(&*name.text)));
    items.flat_map(|item| item.tokens).find(is_refused).map_or(Ok(()), |token| {
        Err(token.fault(format!("a material has no `{}`: sample or load the texels", token.text)))
    })
}

/// The statements that fill the textures and samplers named in `reached`.
pub(super) fn loads(
    uniforms: &UniformLayout,
    access: &UniformAccess,
    reached: &BTreeSet<&str>,
) -> String {
    let load = |(name, index): (&str, usize)| {
        let variable = CheckedModule::linked_name(name);
        match uniforms.sampling(index) {
            Some(sampling) => format!("    {variable}.mode = {}u;\n", sampling.bits()),
            None => format!("    {variable}.row = {}u;\n", uniforms.rows() + index * SLOT_ROWS),
        }
    };
    access.bindings().filter(|(name, _)| reached.contains(name)).map(load).collect()
}

pub(super) fn lowered(item: &Item<'_>, checked: &CheckedModule<'_>) -> Vec<Token> {
    let mut tokens = lower(item.tokens, checked);
    // Only a texture or a sampler is declared with no address space.
    if item.kind == ItemKind::Variable && !is_at(&tokens, 1, "<") {
        tokens.splice(1..1, generated("<private>", Language::Wgsl, tokens[0].origin));
    }
    tokens
}

fn lower(tokens: &[Token], checked: &CheckedModule<'_>) -> Vec<Token> {
    let (mut lowered, mut index) = (Vec::<Token>::with_capacity(tokens.len()), 0);
    while let Some(token) = tokens.get(index) {
        let code = |text: &str| generated(text, Language::Wgsl, token.origin);
        let is_member = index > 0 && tokens[index - 1].is(".");
        let name = if is_member || checked.declares(&token.text) { "" } else { &token.text };
        let function = FUNCTIONS.iter().find(|it| it.0 == name && is_at(tokens, index + 1, "("));
        if let Some(((_, replacement, types), close)) = function.zip(closing(tokens, index + 1)) {
            let arguments = split(&tokens[index + 2..close], ",");
            lowered.push(token.respelt(&linked_name(replacement)));
            for (position, ty) in types.iter().enumerate() {
                lowered.extend(code(&format!("{} {ty}(", if position == 0 { "(" } else { "," })));
                lowered.extend(lower(arguments.get(position).copied().unwrap_or(&[]), checked));
                lowered.extend(code(")"));
            }
            lowered.extend(code(")"));
            index = close;
        } else if name == "texture_2d" {
            lowered.push(token.respelt(&linked_name("AtlasTexture")));
            index += tokens[index..].iter().position(|token| token.is(">")).unwrap_or(0);
        } else if name == "sampler" && is_type_position(tokens, index) {
            lowered.push(token.respelt(&linked_name("AtlasSampler")));
        } else if name == "discard" {
            lowered.push(token.respelt("host_discard"));
            lowered.extend(code("()"));
        } else {
            lowered.push(token.clone());
        }
        index += 1;
    }
    lowered
}

/// A parameter may itself be named `sampler`.
fn is_type_position(tokens: &[Token], index: usize) -> bool {
    (index > 0 && tokens[index - 1].is(":")) || is_at(tokens, 0, "alias")
}
