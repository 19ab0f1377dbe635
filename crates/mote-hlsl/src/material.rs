//! What an HLSL material kernel needs around its `shade` and `displace`, before translation and after.

use mote_kernel::source::{Origin, SourceFault, Token, generated};
use mote_kernel::{Language, wgsl};

use crate::declarations::{Declaration, declarations};
use crate::prelude::hlsl;

const ENTRY: &str = include_str!("../../../shaders/hlsl/material.hlsl");
const WRAPPERS: &str = include_str!("../../../shaders/hlsl/material.wgsl");

/// The intrinsics that only a pixel shader has.
pub(crate) const PIXEL_INTRINSICS: [&str; 8] =
    ["ddx", "ddy", "ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse", "fwidth", "SampleBias"];

/// The names of `shade` and, if it is defined, of `displace`.
pub(crate) fn find_functions(tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
    let (all, mut found) = (declarations(tokens), Vec::new());
    if let Some(name) = all.iter().flat_map(Declaration::names).find(|name| name.is("Surface")) {
        let problem = "Mote declares `Surface` for a material kernel: remove or rename this one";
        return Err(name.fault(problem));
    }
    for function in all.iter().filter(|it| it.is_definition()) {
        for name in function.names().into_iter().filter(|it| it.is("shade") || it.is("displace")) {
            check_signature(function, name)?;
            found.push(name.clone());
        }
    }
    Ok(found)
}

fn check_signature(function: &Declaration<'_>, name: &Token) -> Result<(), SourceFault> {
    let parameters = function.parameters();
    let says = |word| matches!(parameters[..], [only] if only.iter().any(|token| token.is(word)));
    let (is_right, form) = if name.is("shade") {
        let returns_color = function.type_name().text.ends_with('4');
        (says("Surface") && returns_color, "float4 shade(Surface s)")
    } else {
        let writes = says("inout") || (says("in") && says("out"));
        (says("Vertex") && writes, "void displace(inout Vertex v)")
    };
    let problem = || name.fault(format!("`{}` must be declared as `{form}`", name.text));
    is_right.then_some(()).ok_or_else(problem)
}

/// The entry point that calls the `functions`. A fault in it is placed at the first one's name.
pub(crate) fn entry(functions: &[Token]) -> Vec<Token> {
    let tokens = hlsl(ENTRY, functions.first().map_or(Origin::TOP, |name| name.origin));
    if functions.iter().any(|name| name.is("displace")) {
        return tokens;
    }
    let all = declarations(&tokens).into_iter();
    let kept = all.filter(|it| !it.is_named("mote_vertex") && !it.is_named("mote_displace"));
    without_calls(&kept.flat_map(|it| it.tokens).cloned().collect::<Vec<_>>(), &["mote_displace"])
}

/// Completes the translated `tokens`. The entry point is left with only the initialisers, so that
/// `displace` does not reach the derivatives that `shade` takes.
pub(crate) fn with_wrappers(tokens: &[Token], functions: &[Token]) -> Vec<Token> {
    let mut tokens = without_calls(tokens, &["f_mote_shade", "f_mote_displace"]);
    for name in functions {
        let wrappers = generated(WRAPPERS, Language::Wgsl, name.origin);
        let own = wgsl::items(&wrappers).into_iter().filter(|item| item.is_named(&name.text));
        tokens.extend(own.flat_map(|item| item.tokens).cloned());
    }
    tokens
}

/// Drops each statement `name();`.
fn without_calls(mut tokens: &[Token], names: &[&str]) -> Vec<Token> {
    let mut kept = Vec::with_capacity(tokens.len());
    loop {
        tokens = match tokens {
            [name, _, _, end, rest @ ..] if names.contains(&&*name.text) && end.is(";") => rest,
            [first, rest @ ..] => {
                kept.push(first.clone());
                rest
            }
            [] => return kept,
        };
    }
}
