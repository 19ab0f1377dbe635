//! Finds the statement that crashes the compiler, by compiling less and less of the source.

use std::ops::Range;

use mote_kernel::source::{Origin, Token};

use crate::declarations::{Declaration, declarations};
use crate::prelude::hlsl;

/// The place of the first statement with which `crashes` is true. `None` if it is true with no statement at all.
pub(crate) fn first_crashing_statement(
    tokens: &[Token],
    crashes: impl Fn(&[Token]) -> bool,
) -> Option<Origin> {
    let all = declarations(tokens);
    let statements: Vec<(usize, Range<usize>)> = (all.iter().enumerate())
        .flat_map(|(index, it)| statements(it).into_iter().map(move |range| (index, range)))
        .collect();
    let counts: Vec<usize> = (0..=statements.len()).collect();
    let fewest = counts.partition_point(|&count| !crashes(&cut(&all, &statements[..count])));
    let (function, range) = statements.get(fewest.checked_sub(1)?)?;
    Some(all[*function].tokens[range.start].origin)
}

/// The index of the `{` of a function that the artist wrote.
fn body(declaration: &Declaration<'_>) -> Option<usize> {
    let open = declaration.tokens.iter().position(|token| token.is("{"))?;
    (declaration.is_definition() && declaration.tokens[open].origin != Origin::TOP).then_some(open)
}

/// The tokens up to each `;` of a function, at any depth. The head of a block goes with its first statement.
fn statements(function: &Declaration<'_>) -> Vec<Range<usize>> {
    let Some(open) = body(function) else { return Vec::new() };
    let (mut found, mut start, mut parentheses) = (Vec::new(), open + 1, 0);
    for (index, token) in function.tokens.iter().enumerate().skip(start) {
        parentheses += i32::from(token.is("(")) - i32::from(token.is(")"));
        if token.is("}") && index == start {
            start += 1;
        } else if token.is(";") && parentheses == 0 {
            found.push(std::mem::replace(&mut start, index + 1)..index + 1);
        }
    }
    found
}

/// The source with only the statements in `kept`. Every function stays, and returns zero where it was cut short.
fn cut(all: &[Declaration<'_>], kept: &[(usize, Range<usize>)]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (index, declaration) in all.iter().enumerate() {
        let Some(open) = body(declaration) else {
            tokens.extend_from_slice(declaration.tokens);
            continue;
        };
        let last = kept.iter().rfind(|(function, _)| *function == index);
        let own = &declaration.tokens[..last.map_or(open + 1, |(_, range)| range.end)];
        let blocks =
            own.iter().map(|it| i32::from(it.is("{")) - i32::from(it.is("}"))).sum::<i32>();
        let ty = &declaration.type_name().text;
        let result = if &**ty == "void" { String::new() } else { format!("return ({ty})0;") };
        let closers = "} ".repeat((blocks - 1).max(0) as usize);
        tokens.extend_from_slice(own);
        tokens.append(&mut hlsl(&format!("{closers}{result} }}"), Origin::TOP));
    }
    tokens
}
