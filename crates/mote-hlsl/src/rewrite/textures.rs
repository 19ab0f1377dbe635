//! Lowers writable textures, and those of the scene's depth and normals, to buffers.
//!
//! WGSL can read and write a texture in one pass only if it has one channel, and has no atomics on
//! it. A buffer has neither limit, keeps full precision, and is copied by checkpoints like any other.

use std::collections::{BTreeMap, BTreeSet};

use mote_kernel::full::{
    SIZE_PREFIX, names_depth_buffer, names_normal_buffer, names_one_state, names_projection,
};
use mote_kernel::source::{SourceFault, Token, closing, is_at, spell, split};
use mote_kernel::{Label, Sampling};

use crate::declarations::{Declaration, declarations};
use crate::prelude::hlsl;

const SAMPLING: &str = include_str!("../../../../shaders/hlsl/sampling.hlsl");
const GATHER: &str = include_str!("../../../../shaders/hlsl/gather.hlsl");
const SCENE_DEPTH: &str = include_str!("../../../../shaders/hlsl/scene_depth.hlsl");
const SCENE_NORMALS: &str = include_str!("../../../../shaders/hlsl/scene_normals.hlsl");
const CHANNELS: [&str; 4] = ["Red", "Green", "Blue", "Alpha"];

/// The number of coordinates of a texture type that can be lowered.
pub(super) fn dimensions(ty: &Token) -> Option<usize> {
    match &*ty.text {
        "RWTexture1D" => Some(1),
        "RWTexture2D" | "Texture2D" => Some(2),
        "RWTexture3D" | "Texture3D" | "RWTexture2DArray" => Some(3),
        _ => None,
    }
}

/// What a lowered texture holds.
#[derive(Clone, Copy, PartialEq)]
enum Content<'a> {
    /// Texels of the kernel's own.
    State,
    Depth,
    /// They are worked out from the depth texture with this name.
    Normals(&'a str),
}

struct Lowered<'a> {
    name: &'a str,
    declaration: &'a Declaration<'a>,
    dimensions: usize,
    content: Content<'a>,
}

impl Lowered<'_> {
    fn buffer(&self) -> &str {
        if let Content::Normals(depth) = self.content { depth } else { self.name }
    }

    /// The uniform with its size.
    fn size(&self) -> String {
        format!("{SIZE_PREFIX}{}", self.buffer())
    }

    fn element(&self) -> String {
        if self.content == Content::Depth { "float".to_owned() } else { element(self.declaration) }
    }

    /// What stands before and after an `int3` to give the texel there.
    fn access(&self) -> [String; 2] {
        match self.content {
            Content::State => {
                [format!("{}[mote_texel(", self.name), format!(", {})]", self.size())]
            }
            _ => [format!("mote_read_{}(", self.name), ")".to_owned()],
        }
    }

    /// The functions that read it, gather from it and, if it holds floats, sample it.
    fn functions(&self) -> String {
        let element = self.element();
        let scalar = element.trim_end_matches(['2', '3', '4']);
        let width = (2..=4).find(|it| element == format!("{scalar}{it}")).unwrap_or(1);
        let functions = match (self.content, scalar) {
            (Content::Depth, _) => [SCENE_DEPTH, SAMPLING, GATHER].concat(),
            (Content::Normals(_), _) => [SCENE_NORMALS, SAMPLING, GATHER].concat(),
            (_, "float") => [SAMPLING, GATHER].concat(),
            (_, "int" | "uint") => GATHER.to_owned(),
            _ => String::new(),
        };
        let ([read_start, read_end], size) = (self.access(), self.size());
        let words = [
            ("ELEMENT", &*element),
            ("SCALAR", scalar),
            ("CHANNELS", &"rgba"[..width]),
            ("READ_START", &read_start),
            ("READ_END", &read_end),
            ("SIZE", &size),
            ("DEPTH", self.buffer()),
            ("TEXTURE", self.name),
        ];
        filled_in(&functions, &words)
    }
}

/// Replaces each word of a template, but none in what it puts in: a texture's name may hold any of them.
fn filled_in(template: &str, words: &[(&str, &str)]) -> String {
    let Some(((word, value), rest)) = words.split_first() else { return template.to_owned() };
    template.split(word).map(|part| filled_in(part, rest)).collect::<Vec<_>>().join(value)
}

fn element(texture: &Declaration<'_>) -> String {
    let inner = texture.tokens.get(texture.head + 2..texture.after_type().saturating_sub(1));
    let plain = inner.unwrap_or_default().iter().filter(|it| !it.is("unorm") && !it.is("snorm"));
    let plain: Vec<Token> = plain.cloned().collect();
    if plain.is_empty() { "float4".to_owned() } else { spell(&plain) }
}

/// Each writable texture, each read-only one that is another name for such a texture, and those of the scene.
fn to_lower<'a>(
    all: &'a [Declaration<'a>],
    labels: &BTreeMap<String, Label>,
) -> BTreeMap<&'a str, Lowered<'a>> {
    let textures = all.iter().filter(|it| it.is_resource()).flat_map(|declaration| {
        let count = dimensions(declaration.type_name());
        declaration
            .names()
            .into_iter()
            .filter_map(move |name| Some((&*name.text, declaration, count?)))
    });
    let is_writable = |it: &Declaration<'_>| it.type_name().text.starts_with("RW");
    let says = |name: &str, word| labels.get(name).is_some_and(|it| it.comment.contains(word));
    let projects = all.iter().flat_map(|it| it.tokens).any(|it| names_projection(&it.text));
    let may_be_scene = |name, declaration: &Declaration<'_>| {
        declaration.type_name().is("Texture2D")
            && element(declaration).starts_with("float")
            && !(says(name, "@default") || says(name, "@state"))
    };
    let is_depth =
        |name, it: &Declaration<'_>| may_be_scene(name, it) && names_depth_buffer(name, projects);
    let depth = textures.clone().find(|(name, it, _)| is_depth(name, it)).map(|it| it.0);
    let lowered = textures.clone().filter_map(|(name, declaration, dimensions)| {
        let mut writable = textures.clone().filter(|it| is_writable(it.1) && it.2 == dimensions);
        let is_state = is_writable(declaration)
            || says(name, "@state")
            || !element(declaration).starts_with("float")
            || (!says(name, "@default") && writable.any(|it| names_one_state(it.0, name)));
        let content = match depth {
            _ if is_state => Content::State,
            _ if is_depth(name, declaration) => Content::Depth,
            Some(depth) if may_be_scene(name, declaration) && names_normal_buffer(name) => {
                Content::Normals(depth)
            }
            _ => return None,
        };
        Some((name, Lowered { name, declaration, dimensions, content }))
    });
    let mut lowered: BTreeMap<_, _> = lowered.collect();
    // A depth texture that is the twin of a writable one is not the scene's.
    let has_depth = depth.is_some_and(|it| lowered[it].content == Content::Depth);
    lowered.retain(|_, it| has_depth || !matches!(it.content, Content::Normals(_)));
    lowered
}

/// Lowers the textures, and gives their labels their types.
pub(super) fn as_buffers(
    tokens: &[Token],
    labels: &mut BTreeMap<String, Label>,
) -> Result<Vec<Token>, SourceFault> {
    let all = declarations(tokens);
    let lowered = to_lower(&all, labels);
    let (mut declared, mut rewritten) = (BTreeSet::new(), Vec::with_capacity(tokens.len()));
    let mut in_scope = BTreeMap::new();
    for declaration in &all {
        let ty = declaration.type_name();
        if dimensions(ty).is_none() || !declaration.is_resource() {
            rewritten.append(&mut lower_uses(declaration.tokens.to_vec(), &in_scope, labels)?);
            continue;
        }
        for name in declaration.names() {
            let Some(texture) = lowered.get(&*name.text) else {
                let code = format!("{}<{}> {};", ty.text, element(declaration), name.text);
                rewritten.append(&mut hlsl(&code, name.origin));
                continue;
            };
            in_scope.insert(texture.name, texture);
            // The normals may be declared before the depth that they come from.
            let owner = &lowered[texture.buffer()];
            let (element, size) = (owner.element(), owner.size());
            let mut needs =
                vec![format!("RWStructuredBuffer<{element}> {}; uint3 {size};", owner.name)];
            if texture.content != Content::State {
                needs
                    .push("uint mote_scene_depth_is_standard, mote_scene_starts_at_bottom;".into());
            }
            if let Content::Normals(_) = texture.content {
                needs.push(
                    "uint mote_scene_normals_are_unsigned; float4x4 mote_scene_view_projection;"
                        .into(),
                );
            }
            needs.retain(|it| declared.insert(it.clone()));
            rewritten.append(&mut hlsl(&(needs.concat() + &texture.functions()), name.origin));
        }
    }
    for texture in lowered.values().filter(|it| it.name == it.buffer()) {
        let label = labels.entry(texture.name.to_owned()).or_default();
        label.buffer_type = texture.declaration.type_name().text.to_string();
        label.is_depth = texture.content == Content::Depth;
    }
    Ok(rewritten)
}

/// The function that stands for a method, and how many arguments lie between its coordinates and its offset.
fn sampling(method: &str) -> Option<(&'static str, usize)> {
    let channel = method.strip_prefix("Gather");
    match method {
        "Sample" => Some(("sample", 0)),
        "SampleLevel" => Some(("sample", 1)),
        "SampleGrad" => Some(("sample", 2)),
        _ => channel.filter(|it| it.is_empty() || CHANNELS.contains(it)).map(|_| ("gather", 0)),
    }
}

fn lower_uses(
    mut tokens: Vec<Token>,
    lowered: &BTreeMap<&str, &Lowered<'_>>,
    labels: &BTreeMap<String, Label>,
) -> Result<Vec<Token>, SourceFault> {
    for index in (1..tokens.len()).rev() {
        let name = tokens[index].clone();
        let Some(texture) = lowered.get(&*name.text).filter(|_| !tokens[index - 1].is(".")) else {
            continue;
        };
        let is_method = is_at(&tokens, index + 1, ".") && is_at(&tokens, index + 3, "(");
        let open = if is_method { index + 3 } else { index + 1 };
        let close = (is_method || is_at(&tokens, open, "[")).then(|| closing(&tokens, open));
        let Some(close) = close.flatten() else { continue };
        let code = |text: &str| hlsl(text, name.origin);
        let (own, size, count) = (texture.name, texture.size(), texture.dimensions);
        let padding = ", 0".repeat(3 - count);
        let arguments = split(&tokens[open + 1..close], ",");
        let method = if is_method { &*tokens[index + 2].text } else { "Load" };
        let unsupported = || {
            let problem =
                "a writable texture has `[]`, `Load`, `SampleLevel`, `Gather` and `GetDimensions`";
            name.fault(format!("this `{method}` is not supported: {problem}"))
        };
        let replacement = match (method, &*arguments) {
            ("Load", [at, ..]) => {
                let cast = ["int", "int2", "int3"][count - 1];
                let [start, end] = texture.access();
                let before = code(&format!("{start}int3(({cast})("));
                [&before, *at, &code(&format!("){padding}){end}"))].concat()
            }
            (_, [[sampler], at, more @ ..])
                if method.starts_with("Sample") || method.starts_with("Gather") =>
            {
                let is_possible = |it: &(&str, usize)| it.0 == "sample" || count == 2;
                let (function, skipped) =
                    sampling(method).filter(is_possible).ok_or_else(unsupported)?;
                let comment = labels.get(&*sampler.text).map_or("", |label| &label.comment);
                let Sampling { nearest, clamp, mirror } = Sampling::of(&sampler.text, comment);
                let cast = ["float", "float2", "float3"][count - 1];
                let mut call = code(&format!("mote_{function}_{own}(float3(({cast})("));
                call.extend([*at, &code(&format!("){padding})"))].concat());
                if let Some(offset) = more.get(skipped) {
                    let after = code(&format!("){padding}) / {size}"));
                    call.extend([&code(&format!("+ float3(({cast})(")), *offset, &after].concat());
                }
                let channel = CHANNELS.iter().position(|it| method.ends_with(it)).unwrap_or(0);
                let mode = if method.starts_with("Gather") {
                    channel.to_string()
                } else {
                    nearest.to_string()
                };
                [call, code(&format!(", {mode}, {clamp}, {mirror})"))].concat()
            }
            ("GetDimensions", all) if all.len() == count || all.len() == count + 2 => {
                // The longer form starts with a mip level, and ends with the number of levels.
                let values = ["x", "y", "z"][..count].iter().map(|axis| format!("{size}.{axis}"));
                let targets = all[usize::from(all.len() > count)..].iter();
                let assignments = targets.zip(values.chain(["1".to_owned()]));
                let assign = |(target, value): (&&[Token], String)| {
                    [*target, &code(&format!("= {value}"))].concat()
                };
                assignments.map(assign).collect::<Vec<_>>().join(&name.respelt(","))
            }
            _ => return Err(unsupported()),
        };
        tokens.splice(index..=close, replacement);
    }
    Ok(tokens)
}
