//! Adds the inner braces that HLSL lets an array's initial values leave out.

use mote_kernel::source::{Token, TokenKind, closing, integer, is_at, split};

use crate::prelude::hlsl;

/// Rewrites `float2 a[2] = { 1, 2, 3, 4 }` as `float2 a[2] = { { 1, 2 }, { 3, 4 } }`, and likewise for arrays of arrays.
pub(super) fn nested_lists(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in (2..tokens.len()).rev() {
        let Some((lengths, open)) = array_at(&tokens, at) else { continue };
        let Some(close) = closing(&tokens, open) else { continue };
        let mut items = split(&tokens[open + 1..close], ",");
        items.retain(|item| !item.is_empty());
        let is_number = |item: &&[Token]| {
            item.iter()
                .all(|it| matches!(it.kind, TokenKind::Number | TokenKind::Symbol) && !it.is("{"))
        };
        // The items in each element, in each of its elements, and so on.
        let mut groups =
            lengths[1..].iter().copied().collect::<Option<Vec<_>>>().unwrap_or_default();
        let elements = lengths[0].map(|outer| outer * groups.iter().product::<usize>());
        let has_components = items.iter().all(is_number) && elements != Some(items.len());
        groups.extend(vector_width(&tokens[at - 2]).filter(|_| has_components));
        let is_flat = items.iter().all(|item| !item[0].is("{"));
        if is_flat && !groups.is_empty() && items.len().is_multiple_of(groups.iter().product()) {
            let nested = nest(&items, &groups);
            tokens.splice(open + 1..close, nested);
        }
    }
    tokens
}

/// The lengths and the opening brace, if the `[` at this token is that of `TYPE NAME[..][..] = {`. A length that is no plain number is `None`.
fn array_at(tokens: &[Token], mut at: usize) -> Option<(Vec<Option<usize>>, usize)> {
    (tokens.get(at)?.is("[") && tokens[at - 2..at].iter().all(Token::is_name)).then_some(())?;
    let mut lengths = Vec::new();
    while is_at(tokens, at, "[") {
        let close = closing(tokens, at)?;
        let length =
            integer(&tokens[at + 1].text).filter(|it| close == at + 2 && (1..=4096).contains(it));
        lengths.push(length.map(|it| it as usize));
        at = close + 1;
    }
    let is_known = lengths.len() <= 4 && lengths[1..].iter().all(Option::is_some);
    (is_known && is_at(tokens, at, "=") && is_at(tokens, at + 1, "{")).then_some((lengths, at + 1))
}

fn vector_width(ty: &Token) -> Option<usize> {
    let width = ["float", "int", "uint"].iter().find_map(|it| ty.text.strip_prefix(it))?;
    width.parse().ok().filter(|it| (2..=4).contains(it))
}

/// The items with commas between them, and braces around each run of `groups`.
fn nest(items: &[&[Token]], groups: &[usize]) -> Vec<Token> {
    let Some(origin) = items.first().map(|item| item[0].origin) else { return Vec::new() };
    let element = |run: &[&[Token]]| match groups {
        [] => run.concat(),
        [_, inner @ ..] => [hlsl("{", origin), nest(run, inner), hlsl("}", origin)].concat(),
    };
    items.chunks(groups.iter().product()).map(element).collect::<Vec<_>>().join(&*hlsl(",", origin))
}
