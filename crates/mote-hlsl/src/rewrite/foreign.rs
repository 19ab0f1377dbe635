//! Drops what a file holds for other shader stages and other tools, so that it need not be edited.

use std::collections::BTreeSet;

use mote_kernel::KernelKind;
use mote_kernel::source::{Token, is_at};

use super::refuse_unsupported;
use crate::declarations::{Declaration, DeclarationKind, declarations};

/// Drops an effect file's `technique` blocks, and the annotations in `float x < string UIName = "X"; > = 1;`.
pub(super) fn without_effect_syntax(tokens: &[Token]) -> Vec<Token> {
    let (mut kept, mut index, mut depth) = (Vec::with_capacity(tokens.len()), 0, 0);
    while let Some(token) = tokens.get(index) {
        let rest = &tokens[index..];
        let is_annotation =
            token.is("<") && is_at(rest, 3, "=") && rest[1..3].iter().all(Token::is_name);
        let end = if is_annotation {
            rest.windows(2).position(|pair| pair[0].is(";") && pair[1].is(">")).map(|at| at + 1)
        } else if depth == 0 && ["technique", "technique10", "technique11"].contains(&&*token.text)
        {
            let open = rest.iter().position(|token| token.is("{") || token.is(";"));
            open.filter(|&open| rest[open].is("{"))
                .and_then(|open| mote_kernel::source::closing(rest, open))
        } else {
            None
        };
        if end.is_none() {
            depth += token.nesting();
            kept.push(token.clone());
        }
        index += end.unwrap_or(0) + 1;
    }
    kept
}

/// Drops the functions and resources that Mote cannot run and that `roots` never reach, such as a
/// pixel shader, or a library's helper that takes a derivative. Other unused code is still checked.
pub(crate) fn without_unused_foreign_code(
    tokens: &[Token],
    roots: &[&str],
    declared: &BTreeSet<String>,
    kind: KernelKind,
) -> Vec<Token> {
    let all = declarations(tokens);
    let names: Vec<Vec<&str>> =
        all.iter().map(|it| it.names().iter().map(|name| &*name.text).collect()).collect();
    let is_droppable = |it: &Declaration<'_>| {
        matches!(it.kind, DeclarationKind::Function | DeclarationKind::Struct) || it.is_resource()
    };
    let is_foreign = |it: &Declaration<'_>| {
        it.has("maxvertexcount") || refuse_unsupported(it.tokens, declared, kind).is_err()
    };

    // A declaration can only mention those before it, but for a function that has a prototype.
    let mut reached: BTreeSet<&str> = roots.iter().copied().collect();
    let mut is_used = vec![false; all.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (index, it) in all.iter().enumerate().rev() {
            if !is_used[index]
                && (!is_droppable(it) || names[index].iter().any(|name| reached.contains(name)))
            {
                (is_used[index], has_grown) = (true, true);
                reached.extend(it.tokens.iter().map(|token| &*token.text));
            }
        }
    }
    let (mut kept, mut dropped) = (Vec::with_capacity(tokens.len()), BTreeSet::<&str>::new());
    for (index, it) in all.iter().enumerate() {
        if !is_used[index]
            && (is_foreign(it) || it.tokens.iter().any(|token| dropped.contains(&*token.text)))
        {
            dropped.extend(&names[index]);
        } else {
            kept.extend_from_slice(it.tokens);
        }
    }
    kept
}
