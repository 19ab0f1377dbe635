//! The known cause of a crash of the compiler, at its place.

use mote_kernel::source::{Fault, Token, closing, is_at, split};

use crate::declarations::{Declaration, declarations};

/// A variable that is given to an `inout` parameter of another type.
///
/// Types are found by name with no regard to scope, so this only explains a crash and refuses nothing.
pub(crate) fn mismatched_inout(tokens: &[Token]) -> Option<Fault> {
    declarations(tokens).iter().filter(|it| it.is_definition()).find_map(|function| {
        let [name] = *function.names() else { return None };
        let mut calls = (0..tokens.len())
            .filter(|&index| tokens[index].is(&name.text) && is_at(tokens, index + 1, "("));
        calls.find_map(|call| mismatch_in_call(tokens, call, function))
    })
}

fn mismatch_in_call(tokens: &[Token], call: usize, function: &Declaration<'_>) -> Option<Fault> {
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
        "half" => Some("float"),
        name @ ("float" | "int" | "uint" | "bool") => Some(name),
        _ => None,
    }
}
