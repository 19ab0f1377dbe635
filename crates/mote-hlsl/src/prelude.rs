//! The code that wraps an artist's HLSL: corrected intrinsics, the helpers' signatures and the hooks' entry point.

use std::collections::BTreeSet;

use mote_kernel::library::{self, Helper};
use mote_kernel::source::{Macros, Origin, SourceFault, Token, generated, is_at, spell, split};
use mote_kernel::wgsl::{self, Item, ItemKind};
use mote_kernel::{CONTRACT, KernelKind, Language};

use crate::declarations::declarations;

const PRELUDE: &str = include_str!("../../../shaders/hlsl/prelude.hlsl");
const MATERIAL_PRELUDE: &str = include_str!("../../../shaders/hlsl/material_prelude.hlsl");
const UNITY_GLOBALS: &str = include_str!("../../../shaders/hlsl/unity_globals.hlsl");
const HOOKS_ENTRY: &str = include_str!("../../../shaders/hlsl/hooks.hlsl");

pub(crate) fn hlsl(text: &str, origin: Origin) -> Vec<Token> {
    generated(text, Language::Hlsl, origin)
}

pub(crate) struct Prelude {
    /// The macros that are expanded before the lowering.
    macros: Macros,
    pub code: Vec<Token>,
}

impl Prelude {
    /// Leaves out each macro whose name the artist has `declared`, or gives to a method in `tokens`.
    ///
    /// The second result has all the macros that stand for intrinsics. The lowering expands those that were
    /// left out, where types tell that a call means the intrinsic.
    pub fn new(
        tokens: &[Token],
        declared: &BTreeSet<String>,
        kind: KernelKind,
    ) -> Result<(Self, Macros), SourceFault> {
        let (mut macros, mut code) = (Macros::new(Language::Hlsl), Vec::new());
        let (mut intrinsics, methods) = (Macros::new(Language::Hlsl), method_names(tokens));
        let own = if kind == KernelKind::Material { MATERIAL_PRELUDE } else { "" };
        for line in
            hlsl(&format!("{PRELUDE}{own}"), Origin::TOP).chunk_by(|_, next| !next.starts_line)
        {
            match line {
                [hash, _, name, rest @ ..] if hash.is("#") => {
                    let is_function = rest.first().is_some_and(|it| it.is("(") && !it.spaced);
                    if is_function {
                        intrinsics.define(name, rest)?;
                    }
                    let is_taken = declared.contains(&*name.text)
                        || (is_function && methods.contains(&*name.text));
                    // Until it is expanded, `CBUFFER_START(name)` looks like a function's declaration.
                    if !is_taken || name.text.starts_with("CBUFFER") {
                        macros.define(name, rest)?;
                    }
                }
                _ => code.append(&mut macros.expand(line)?),
            }
        }
        Ok((Self { macros, code }, intrinsics))
    }

    pub fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
        self.macros.expand(tokens)
    }

    /// The declarations that `tokens` use.
    pub fn code_for(&self, tokens: &[Token]) -> Vec<Token> {
        let used: BTreeSet<&str> = tokens
            .iter()
            .map(|token| &*token.text)
            .filter(|text| text.starts_with("mote_"))
            .collect();
        let all = declarations(&self.code).into_iter();
        let wanted = all.filter(|declaration| {
            declaration.names().iter().any(|name| used.contains(&*name.text))
        });
        wanted.flat_map(|declaration| declaration.tokens).cloned().collect()
    }
}

/// The names that `tokens` call as methods, or declare after a type.
fn method_names(tokens: &[Token]) -> BTreeSet<&str> {
    let precedes_method = |it: &Token| match it.is_name() {
        true => !["return", "else", "do", "case"].contains(&&*it.text),
        false => it.is(".") || it.is("::"),
    };
    let uses = tokens.windows(3).filter(|run| run[2].is("(") && precedes_method(&run[0]));
    // A byte-address buffer has this method, and the macro serves for it too.
    uses.map(|run| &*run[1].text).filter(|name| *name != "InterlockedCompareStore").collect()
}

/// Declares Unity's implicit uniforms, where a full kernel uses them.
pub(crate) fn unity_globals(
    tokens: &[Token],
    declared: &BTreeSet<String>,
    kind: KernelKind,
) -> Vec<Token> {
    let is_used = |name: &str| !declared.contains(name) && tokens.iter().any(|it| it.is(name));
    // The prelude's macros work these two out from `_Time`.
    let uses_time = is_used("_SinTime") || is_used("_CosTime");
    let is_wanted = |name: &&str| {
        let is_implied = *name == "_Time" && uses_time && !declared.contains(*name);
        kind == KernelKind::Full && (is_used(name) || is_implied)
    };
    let all = hlsl(UNITY_GLOBALS, Origin::TOP);
    let all = declarations(&all).into_iter();
    let wanted = all.filter(|it| it.names().iter().any(|name| is_wanted(&&*name.text)));
    wanted.flat_map(|it| it.tokens).cloned().collect()
}

/// The helpers that `tokens` use.
pub(crate) fn helpers_for(
    tokens: &[Token],
    declared: &BTreeSet<String>,
    kind: KernelKind,
) -> Vec<&'static Helper> {
    let is_use = |&index: &usize| match library::helpers()
        .iter()
        .find(|helper| tokens[index].is(helper.name))
    {
        Some(helper) if helper.item.kind == ItemKind::Function => is_at(tokens, index + 1, "("),
        Some(helper) if helper.item.kind == ItemKind::Struct => {
            tokens.get(index + 1).is_some_and(Token::is_name)
        }
        found => found.is_some(),
    };
    let names = (0..tokens.len()).filter(|&index| tokens[index].is_name());
    library::needed(names.filter(is_use).map(|index| &*tokens[index].text), declared, kind)
}

/// The contract and the helpers as HLSL. The functions are empty, and the library's own take their place later.
pub(crate) fn signatures(helpers: &[&Helper], kind: KernelKind) -> Vec<Token> {
    let contract = generated(
        if kind == KernelKind::Hook { CONTRACT } else { "" },
        Language::Wgsl,
        Origin::TOP,
    );
    let items = wgsl::items(&contract).into_iter().chain(helpers.iter().map(|helper| helper.item));
    hlsl(&items.map(|item| signature(&item)).collect::<String>(), Origin::TOP)
}

fn signature(item: &Item<'_>) -> String {
    let (tokens, name) = (item.tokens, &item.tokens[1].text);
    let position = |text| tokens.iter().position(|token| token.is(text));
    // Each name with its type. A pointer's type holds a comma, and is the part that follows it.
    let typed = |list: &[Token]| -> Vec<(String, String)> {
        let parts = split(list, ",").into_iter().filter(|part| is_at(part, 1, ":"));
        parts.map(|part| (part[0].text.to_string(), hlsl_type(&part[2].text))).collect()
    };
    match item.kind {
        ItemKind::Struct => {
            let members = typed(&tokens[3..tokens.len() - 1]).into_iter();
            format!(
                "struct {name} {{ {} }};",
                members.map(|(name, ty)| format!("{ty} {name};")).collect::<String>()
            )
        }
        ItemKind::Function => {
            // `const` passes by value, as the library's functions expect.
            let parameter = |(name, ty): (String, String)| match ty.as_str() {
                "ptr" => format!("inout Particle {name}_"),
                _ => format!("const {ty} {name}_"),
            };
            let parameters: Vec<String> =
                typed(&tokens[3..position(")").unwrap_or(3)]).into_iter().map(parameter).collect();
            match position("->").map(|arrow| hlsl_type(&tokens[arrow + 1].text)) {
                Some(result) => {
                    format!("{result} {name}({}) {{ return ({result})0; }}", parameters.join(", "))
                }
                None => format!("void {name}({}) {{}}", parameters.join(", ")),
            }
        }
        _ => format!("static const float {}", spell(&tokens[1..])),
    }
}

fn hlsl_type(wgsl: &str) -> String {
    let scalar = |letter| match letter {
        b'f' => "float",
        b'i' => "int",
        _ => "uint",
    };
    match *wgsl.as_bytes() {
        [letter, b'3', b'2'] => scalar(letter).to_owned(),
        [b'v', b'e', b'c', width, letter] => format!("{}{}", scalar(letter), char::from(width)),
        _ => wgsl.to_owned(),
    }
}

/// The entry point that calls the `hooks`. A fault in a call is placed at that hook's name.
pub(crate) fn hooks_entry(hooks: &[Token]) -> Result<Vec<Token>, SourceFault> {
    let mut macros = Macros::new(Language::Hlsl);
    for hook in ["spawn", "update"] {
        let call = if hooks.iter().any(|defined| defined.is(hook)) {
            format!("{hook}(p, ctx)")
        } else {
            String::new()
        };
        let definition = hlsl(&format!("MOTE_{}(p, ctx) {call}", hook.to_uppercase()), Origin::TOP);
        macros.define(&definition[0], &definition[1..])?;
    }
    macros.expand(&hlsl(HOOKS_ENTRY, hooks.first().map_or(Origin::TOP, |hook| hook.origin)))
}
