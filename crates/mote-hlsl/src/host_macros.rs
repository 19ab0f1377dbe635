//! Group sizes and array lengths that a host program gives as macros, as in `[numthreads(THREADS_X, 1, 1)]`.

use std::collections::BTreeSet;

use mote_kernel::source::{SourceFault, Token, closing, is_at, split};

use crate::declarations::declarations;
use crate::types::is_numeric_type;

/// One row of a size that suits every GPU.
const ASSUMED: [&str; 3] = ["64", "1", "1"];
const ASSUMED_LENGTH: &str = "64";

/// A macro with an assumed value for each name in a size that is neither defined nor `declared`.
/// Those of the entry point `entry`, and of arrays, are warned of.
pub(crate) fn assumed_macros(
    tokens: &[Token],
    entry: &Token,
    declared: &BTreeSet<String>,
    warnings: &mut Vec<SourceFault>,
) -> Vec<(String, String)> {
    let mut macros: Vec<(String, String)> = Vec::new();
    let mut assume = |name: &Token, value: &str, is_warned_of: bool| {
        if declared.contains(&*name.text) {
            return;
        }
        let known = macros.iter().position(|(known, _)| name.is(known));
        let index = known.unwrap_or_else(|| {
            macros.push((name.text.to_string(), value.to_owned()));
            macros.len() - 1
        });
        let (own, value) = &macros[index];
        let message = format!(
            "`{own}` is not defined, so it is taken as {value}: give its value in the full kernel's `defines`"
        );
        if is_warned_of && warnings.iter().all(|it| it.message != message) {
            warnings.push(name.fault(message));
        }
    };
    for function in declarations(tokens) {
        let attributes = &function.tokens[..function.head];
        let keyword = attributes.iter().position(|it| it.text.eq_ignore_ascii_case("numthreads"));
        let sizes = keyword.and_then(|at| attributes.get(at + 2..closing(attributes, at + 1)?));
        for (size, value) in split(sizes.unwrap_or_default(), ",").into_iter().zip(ASSUMED) {
            variables(size).for_each(|name| assume(name, value, function.is_named(&entry.text)));
        }
    }
    array_lengths(tokens).for_each(|name| assume(name, ASSUMED_LENGTH, true));
    macros
}

/// The names in capitals that are in the length of an array, which some code goes on to use.
fn array_lengths(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let is_type = |ty: &Token| {
        is_numeric_type(&ty.text)
            || tokens.array_windows().any(|[it, name]| it.is("struct") && name.is(&ty.text))
    };
    let lengths = tokens.array_windows().enumerate().filter_map(move |(at, [ty, array, open])| {
        let is_array = open.is("[") && array.is_name() && ty.is_name() && is_type(ty);
        let is_used = || tokens.iter().filter(|it| it.is(&array.text)).nth(1).is_some();
        (is_array && is_used()).then(|| tokens.get(at + 3..closing(tokens, at + 2)?))?
    });
    // A name that is given a value anywhere is a constant, perhaps a local one.
    let is_constant =
        |own: &Token| tokens.array_windows().any(|[name, next]| name.is(&own.text) && next.is("="));
    lengths
        .flat_map(variables)
        .filter(move |it| !it.text.contains(char::is_lowercase) && !is_constant(it))
}

/// The names in an expression that are not those of functions, types or members.
fn variables(size: &[Token]) -> impl Iterator<Item = &Token> {
    let is_variable = |&at: &usize| {
        let is_qualified = at > 0 && (size[at - 1].is(".") || size[at - 1].is("::"));
        let is_followed = is_at(size, at + 1, "(") || is_at(size, at + 1, "::");
        size[at].is_name() && !is_qualified && !is_followed && !is_numeric_type(&size[at].text)
    };
    (0..size.len()).filter(is_variable).map(|at| &size[at])
}
