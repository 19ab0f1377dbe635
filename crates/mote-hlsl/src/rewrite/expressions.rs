//! Repairs within expressions and types.

use std::collections::BTreeSet;

use mote_kernel::source::{SourceFault, Token, TokenKind, integer, is_at};

use super::RENAMED;
use crate::intrinsics::is_pure_intrinsic;
use crate::prelude::hlsl;
use crate::types::is_numeric_type;

/// `unsigned int3` is `uint3`.
pub(super) fn unsigned_int(tokens: Vec<Token>) -> Vec<Token> {
    let mut rewritten: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        match rewritten.last_mut().filter(|last| last.is("unsigned")) {
            Some(last)
                if token
                    .text
                    .strip_prefix("int")
                    .is_some_and(|width| matches!(width, "" | "1" | "2" | "3" | "4")) =>
            {
                *last = last.respelt(&format!("u{}", token.text));
            }
            Some(last) => {
                *last = last.respelt("uint");
                rewritten.push(token);
            }
            None => rewritten.push(token),
        }
    }
    rewritten
}

/// glslang prefers its own `noise`, which crashes it, to the artist's.
pub(super) fn own_noise(mut tokens: Vec<Token>, declared: &BTreeSet<String>) -> Vec<Token> {
    for index in 0..tokens.len() {
        if tokens[index].is("noise") && is_at(&tokens, index + 1, "(") && declared.contains("noise")
        {
            tokens[index] = tokens[index].respelt(&format!("{RENAMED}noise"));
        }
    }
    tokens
}

fn character_code(literal: &str) -> Option<u8> {
    match *literal.strip_prefix('\'')?.as_bytes() {
        [b'\\', b'n', _] => Some(b'\n'),
        [b'\\', b'r', _] => Some(b'\r'),
        [b'\\', b't', _] => Some(b'\t'),
        [b'\\', b'0', _] => Some(0),
        [.., plain, _] => Some(plain),
        _ => None,
    }
}

/// The lexer keeps the swizzle of `1.xxx` in the number. This makes it `(1).xxx`.
fn with_swizzle_apart(token: Token) -> Vec<Token> {
    let dot = [".x", ".r"].iter().filter_map(|it| token.text.find(it)).min();
    match dot.filter(|_| token.kind == TokenKind::Number).map(|at| token.text.split_at(at)) {
        Some((number, swizzle)) => hlsl(&format!("({number}){swizzle}"), token.origin),
        None => vec![token],
    }
}

/// A character is its code, `1f` and `0.5L` are floats, and an integer from 2³¹ up is unsigned.
/// glslang makes that negative, which breaks most random generators.
pub(crate) fn plain_literals(tokens: Vec<Token>) -> Vec<Token> {
    let mut tokens: Vec<Token> = tokens.into_iter().flat_map(with_swizzle_apart).collect();
    for index in 0..tokens.len() {
        if let Some(code) = character_code(&tokens[index].text) {
            tokens[index] = tokens[index].respelt(&code.to_string());
        }
        let double = tokens[index].text.strip_suffix(['l', 'L']).filter(|it| integer(it).is_none());
        if let Some(float) = double.filter(|_| tokens[index].kind == TokenKind::Number) {
            tokens[index] = tokens[index].respelt(float);
        }
        let whole = tokens[index].text.strip_suffix(['f', 'F']);
        if let Some(whole) = whole.filter(|it| it.parse::<u64>().is_ok()) {
            tokens[index] = tokens[index].respelt(&format!("{whole}.0"));
        }
        let Some(value) =
            integer(&tokens[index].text).filter(|_| tokens[index].kind == TokenKind::Number)
        else {
            continue;
        };
        let is_least_int = value == 1 << 31
            && index > 0
            && tokens[index - 1].is("-")
            && !tokens[index].text.contains(['u', 'U', 'x']);
        if value > u64::from(u32::MAX) {
            // As in `state / 4294967296`, where it can only be meant as a float.
            tokens[index] = tokens[index].respelt(&format!("{value}.0"));
        } else if (value >= 1 << 31 && !is_least_int) || tokens[index].text.contains(['u', 'U']) {
            tokens[index] = tokens[index].respelt(&format!("{value}u"));
        }
    }
    tokens
}

/// The index after the right side of an assignment, which starts at `start`.
pub(crate) fn value_end(tokens: &[Token], start: usize) -> usize {
    let (mut depth, mut choices) = (0, 0);
    let length = tokens[start..].iter().position(|token| {
        depth += token.nesting();
        choices += i32::from(token.is("?")) - i32::from(token.is(":"));
        depth < 0 || choices < 0 || token.is(";") || (depth == 0 && token.is(","))
    });
    length.map_or(tokens.len(), |length| start + length)
}

/// `m._m03_m13_m23` crashes glslang. It becomes a vector of single elements, or an assignment to each.
pub(super) fn matrix_swizzles(mut tokens: Vec<Token>) -> Result<Vec<Token>, SourceFault> {
    for index in (2..tokens.len()).rev() {
        let token = tokens[index].clone();
        let Some(elements) =
            swizzled_elements(&token).filter(|all| all.len() > 1 && tokens[index - 1].is("."))
        else {
            continue;
        };
        let start = variable_start(&tokens[..index - 1]).ok_or_else(|| {
            token.fault(
                "a swizzle of several matrix elements needs a variable: assign the matrix to one",
            )
        })?;
        let mut beside = tokens[..start].last().into_iter().chain(tokens.get(index + 1));
        if let Some(step) = beside.find(|it| it.is("++") || it.is("--")) {
            let advice = format!("write `{}= 1`", &step.text[..1]);
            return Err(step
                .fault(format!("`{}` on a matrix swizzle is not supported: {advice}", step.text)));
        }
        let code = |text: &str| hlsl(text, token.origin);
        let element = |(row, column): &(u8, u8)| {
            [&tokens[start..index], &code(&format!("_m{row}{column}"))].concat()
        };
        let all = elements.iter().map(element).collect::<Vec<_>>().join(&token.respelt(","));
        let vector = [code(&format!("float{}(", elements.len())), all, code(")")].concat();
        let operator = tokens.get(index + 1).map(|it| it.text.clone());
        let operator = operator.filter(|it| ["=", "+=", "-=", "*=", "/=", "%="].contains(&&**it));
        let (end, replacement) = if let Some(operator) = operator {
            let end = value_end(&tokens, index + 2);
            let mut all = code(&format!("(mote_elements.{} =", &"xyzw"[..elements.len()]));
            all.extend_from_slice(&tokens[index + 2..end]);
            for (name, axis) in elements.iter().zip(["x", "y", "z", "w"]) {
                let value = code(&format!("{operator} mote_elements.{axis}"));
                all.extend([code(","), element(name), value].concat());
            }
            // Reading the elements back in a statement of its own would look like a use of them.
            let is_statement = is_at(&tokens, end, ";")
                && start > 0
                && [";", "{", "}", ")", "else"].contains(&&*tokens[start - 1].text);
            all.extend(if is_statement { Vec::new() } else { [code(","), vector].concat() });
            (end, [all, code(")")].concat())
        } else {
            (index + 1, vector)
        };
        tokens.splice(start..end, replacement);
    }
    Ok(tokens)
}

/// The row and the column of each element that `_m00_m11` or `_11_22` names.
pub(crate) fn swizzled_elements(token: &Token) -> Option<Vec<(u8, u8)>> {
    let element = |part: &str| match *part.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    };
    let all: Vec<_> =
        token.text.strip_prefix('_')?.split('_').map(element).collect::<Option<_>>()?;
    (all.len() <= 4).then_some(all)
}

/// Where `a.b[i].c` starts, if `tokens` end with such a thing and evaluating it twice does no harm.
pub(crate) fn variable_start(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().rev() {
        let callee = tokens[..index].last().filter(|it| token.is("(") && it.is_name());
        let is_call =
            callee.is_some_and(|it| !is_pure_intrinsic(&it.text) && !is_numeric_type(&it.text));
        let ends_with_parentheses = depth == 0 && token.is(")");
        depth -= token.nesting();
        if is_call || ends_with_parentheses || ["++", "--", "="].contains(&&*token.text) {
            return None;
        } else if depth == 0 && token.is_name() && !(index > 0 && tokens[index - 1].is(".")) {
            return Some(index);
        }
    }
    None
}
