//! Repairs within expressions and types.

use std::collections::BTreeSet;

use mote_kernel::source::{SourceFault, Token, TokenKind, closing, integer, is_at};

use super::{PRODUCT_MARK, RENAMED};
use crate::prelude::hlsl;

/// `unsigned int3` is `uint3`.
pub(crate) fn unsigned_int(tokens: Vec<Token>) -> Vec<Token> {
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

/// An integer from 2³¹ up is unsigned. glslang makes it negative, which breaks most random generators.
pub(super) fn unsigned_literals(mut tokens: Vec<Token>) -> Vec<Token> {
    for index in 0..tokens.len() {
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

/// glslang folds `%` of two float constants to nonsense. Where an operand is visibly a float constant, the
/// divisor gets a variable added, so that the GPU works it out.
pub(super) fn unfolded_remainders(tokens: &[Token]) -> Vec<Token> {
    let is_float_type = |token: &Token| token.text.starts_with("float");
    let constants: BTreeSet<&str> = tokens
        .windows(3)
        .filter(|run| run[0].is("const") && is_float_type(&run[1]))
        .map(|run| &*run[2].text)
        .collect();
    let is_float = |token: &Token| {
        (token.kind == TokenKind::Number && integer(&token.text).is_none())
            || is_float_type(token)
            || constants.contains(&*token.text)
    };
    wrap_right_operands(tokens, "+ mote_zero", |index, end| {
        tokens[index].is("%") && tokens[product_start(tokens, index)..end].iter().any(is_float)
    })
}

/// glslang makes `a * b` of two matrices a `mul`. Where both operands are visibly matrices, the
/// right one is multiplied by a variable, by which the SPIR-V's repair knows the product.
pub(super) fn marked_matrix_products(tokens: &[Token]) -> Vec<Token> {
    let names = matrix_names(tokens);
    let has_matrix = |side: &[Token]| {
        side.iter().any(|token| is_matrix_type(token) || names.contains(&*token.text))
    };
    wrap_right_operands(tokens, &format!("* {PRODUCT_MARK}"), |index, end| {
        (tokens[index].is("*") || tokens[index].is("*="))
            && has_matrix(&tokens[index..end])
            && has_matrix(&tokens[product_start(tokens, index)..index])
    })
}

pub(crate) fn is_matrix_type(token: &Token) -> bool {
    token.is("matrix") || matches!(token.text.as_bytes(), [.., b'1'..=b'4', b'x', b'1'..=b'4'])
}

/// The names that are declared anywhere as matrices.
pub(crate) fn matrix_names(tokens: &[Token]) -> BTreeSet<&str> {
    let declared = tokens.windows(2).filter(|pair| is_matrix_type(&pair[0]) && pair[1].is_name());
    declared.map(|pair| &*pair[1].text).collect()
}

/// Makes `op x` into `op (x suffix)` wherever `wanted` accepts the operator's index and the operand's end.
fn wrap_right_operands(
    tokens: &[Token],
    suffix: &str,
    wanted: impl Fn(usize, usize) -> bool,
) -> Vec<Token> {
    let (mut rewritten, mut ends) = (Vec::with_capacity(tokens.len()), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        rewritten.push(token.clone());
        while ends.pop_if(|end| *end == index + 1).is_some() {
            rewritten.append(&mut hlsl(&format!("{suffix})"), token.origin));
        }
        if ["%", "*", "*="].contains(&&*token.text) {
            let end = operand_end(tokens, index + 1);
            if end > index + 1 && wanted(index, end) {
                rewritten.push(token.respelt("("));
                ends.push(end);
            }
        }
    }
    rewritten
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

/// The index after the unary expression that starts at `index`.
pub(super) fn operand_end(tokens: &[Token], mut index: usize) -> usize {
    let is_value = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Number);
    while tokens.get(index).is_some_and(|token| ["-", "+", "!", "~"].contains(&&*token.text)) {
        index += 1;
    }
    // A name may follow brackets because they are a cast.
    while let Some(token) = tokens.get(index) {
        index = match &*token.text {
            "(" | "[" => closing(tokens, index).map_or(tokens.len(), |close| close + 1),
            "." | "++" | "--" => index + 1,
            _ if is_value(token) => index + 1,
            _ => break,
        };
    }
    index
}

/// The index where the chain of `*`, `/` and `%` that ends before `end` starts.
fn product_start(tokens: &[Token], end: usize) -> usize {
    let mut depth = 0;
    let before = tokens[..end].iter().rposition(|token| {
        depth -= token.nesting();
        let continues = token.kind != TokenKind::Symbol
            || ["*", "/", "%", ".", "(", "["].contains(&&*token.text);
        depth < 0 || token.is("}") || (depth == 0 && !continues)
    });
    before.map_or(0, |before| before + 1)
}

/// `m._m03_m13_m23` crashes glslang. It becomes a vector of single elements, or an assignment to each.
pub(super) fn matrix_swizzles(mut tokens: Vec<Token>) -> Result<Vec<Token>, SourceFault> {
    for index in (2..tokens.len()).rev() {
        let token = tokens[index].clone();
        let Some(elements) = swizzled_elements(&token).filter(|_| tokens[index - 1].is(".")) else {
            continue;
        };
        let start = variable_start(&tokens[..index - 1]).ok_or_else(|| {
            token.fault(
                "a swizzle of several matrix elements needs a variable: assign the matrix to one",
            )
        })?;
        let code = |text: &str| hlsl(text, token.origin);
        let element = |name: &String| [&tokens[start..index], &code(name)].concat();
        let operator = tokens.get(index + 1).map(|it| it.text.clone());
        let operator = operator.filter(|it| ["=", "+=", "-=", "*=", "/="].contains(&&**it));
        let (end, replacement) = if let Some(operator) = operator {
            let end = value_end(&tokens, index + 2);
            let mut all = code(&format!("(mote_elements.{} =", &"xyzw"[..elements.len()]));
            all.extend_from_slice(&tokens[index + 2..end]);
            for (name, axis) in elements.iter().zip(["x", "y", "z", "w"]) {
                let value = code(&format!("{operator} mote_elements.{axis}"));
                all.extend([code(","), element(name), value].concat());
            }
            (end, all)
        } else {
            let all = elements.iter().map(element).collect::<Vec<_>>().join(&token.respelt(","));
            (index + 1, [code(&format!("float{}(", elements.len())), all].concat())
        };
        tokens.splice(start..end, [replacement, code(")")].concat());
    }
    Ok(tokens)
}

/// `_m00` and `_m11`, from `_m00_m11`.
fn swizzled_elements(token: &Token) -> Option<Vec<String>> {
    let is_element = |part: &str| {
        let digits = part.strip_prefix('m').unwrap_or(part);
        digits.len() == 2 && digits.bytes().all(|digit| (b'0'..=b'4').contains(&digit))
    };
    let parts: Vec<&str> = token.text.strip_prefix('_')?.split('_').collect();
    ((2..=4).contains(&parts.len()) && parts.iter().all(|part| is_element(part)))
        .then(|| parts.iter().map(|part| format!("_{part}")).collect())
}

/// Where `a.b[i].c` starts, if `tokens` end with such a thing and evaluating it twice does no harm.
pub(super) fn variable_start(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().rev() {
        depth -= token.nesting();
        if ["(", ")", "++", "--", "="].contains(&&*token.text) {
            return None;
        } else if depth == 0 && token.is_name() && !(index > 0 && tokens[index - 1].is(".")) {
            return Some(index);
        }
    }
    None
}
