//! The known causes of a crash of the compiler, at their places.
//!
//! Types are found by name with no regard to scope, so these only explain a crash and refuse nothing.

use mote_kernel::source::{SourceFault, Token, closing, is_at, split};

use crate::declarations::{Declaration, declarations};
use crate::rewrite::{is_matrix_type, matrix_names, may_be_computed_scalar, value_end};

pub(crate) fn cause(tokens: &[Token]) -> Option<SourceFault> {
    mismatched_inout(tokens).or_else(|| thin_matrix(tokens)).or_else(|| scalar_as_matrix(tokens))
}

fn thin_matrix(tokens: &[Token]) -> Option<SourceFault> {
    let is_thin = |ty: &&Token| matches!(ty.text.as_bytes(), [.., b'1', b'x', _] | [.., b'1']);
    let ty =
        tokens.iter().filter(|token| token.is_name() && is_matrix_type(token)).find(is_thin)?;
    Some(ty.fault(format!("`{}` is not supported: write a vector", ty.text)))
}

/// A scalar that is assigned to a matrix, or returned as one.
fn scalar_as_matrix(tokens: &[Token]) -> Option<SourceFault> {
    let matrices = matrix_names(tokens);
    declarations(tokens).iter().filter(|it| it.is_definition()).find_map(|function| {
        let tokens = function.tokens;
        let place = (1..tokens.len()).find(|&index| {
            let wants_matrix = match &*tokens[index].text {
                "=" => matrices.contains(&*tokens[index - 1].text),
                "return" => is_matrix_type(function.type_name()),
                _ => false,
            };
            wants_matrix
                && may_be_computed_scalar(
                    &tokens[index + 1..value_end(tokens, index + 1)],
                    &matrices,
                )
        })?;
        Some(
            tokens[place]
                .fault("a scalar needs a cast to fill a matrix here, as in `(float3x3)(a + b)`"),
        )
    })
}

/// A variable that is given to an `inout` parameter of another type.
fn mismatched_inout(tokens: &[Token]) -> Option<SourceFault> {
    declarations(tokens).iter().filter(|it| it.is_definition()).find_map(|function| {
        let [name] = *function.names() else { return None };
        let mut calls = (0..tokens.len())
            .filter(|&index| tokens[index].is(&name.text) && is_at(tokens, index + 1, "("));
        calls.find_map(|call| mismatch_in_call(tokens, call, function))
    })
}

fn mismatch_in_call(
    tokens: &[Token],
    call: usize,
    function: &Declaration<'_>,
) -> Option<SourceFault> {
    let arguments = split(&tokens[call + 2..closing(tokens, call + 1)?], ",");
    function.parameters().into_iter().zip(arguments).find_map(|pair| {
        let ([mode, wanted, _], [variable]) = pair else { return None };
        let declares = |pair: &&[Token]| scalar(&pair[0]).is_some() && pair[1].is(&variable.text);
        let given = &tokens[..call].windows(2).rfind(declares)?[0];
        (mode.is("inout") && scalar(wanted)? != scalar(given)?).then(|| {
            let (name, wanted) = (&variable.text, &wanted.text);
            variable.fault(format!(
                "an `inout {wanted}` cannot take a variable of type `{}`: declare `{name}` as `{wanted}`",
                given.text
            ))
        })
    })
}

fn scalar(ty: &Token) -> Option<&str> {
    match ty.text.trim_end_matches(['1', '2', '3', '4']) {
        name @ ("float" | "int" | "uint" | "bool") => Some(name),
        _ => None,
    }
}
