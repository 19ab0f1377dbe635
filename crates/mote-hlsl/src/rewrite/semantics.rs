//! Lets an entry point take one of the thread's ids under two names, which SPIR-V does not allow.

use mote_kernel::source::{Token, closing, split};

use crate::declarations::declarations;
use crate::entries::is_entry_point;
use crate::prelude::hlsl;

/// Of the parameters with one semantic, the widest stays. The others become variables.
pub(super) fn without_repeats(tokens: &[Token]) -> Vec<Token> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    for declaration in declarations(tokens) {
        let mended =
            is_entry_point(&declaration).then(|| mend(declaration.tokens, declaration.head));
        rewritten.append(&mut mended.flatten().unwrap_or_else(|| declaration.tokens.to_vec()));
    }
    rewritten
}

/// The type, the name and the semantic of a parameter.
fn parts(parameter: &[Token]) -> Option<(&Token, &Token, String)> {
    let [.., ty, name, colon, semantic] = parameter else { return None };
    colon.is(":").then(|| (ty, name, semantic.text.to_ascii_lowercase()))
}

/// `head` is where the function's heading starts, after its attributes.
fn mend(function: &[Token], head: usize) -> Option<Vec<Token>> {
    let open = head + function[head..].iter().position(|it| it.is("("))?;
    let close = closing(function, open)?;
    let body = close + function[close..].iter().position(|it| it.is("{"))?;
    let all = split(&function[open + 1..close], ",");
    let (mut kept, mut variables) = (Vec::new(), Vec::new());
    for &parameter in &all {
        let Some((ty, name, semantic)) = parts(parameter) else {
            kept.push(parameter);
            continue;
        };
        let alike = all.iter().filter_map(|it| parts(it)).filter(|it| it.2 == semantic);
        let (_, widest, _) =
            alike.max_by_key(|it| it.0.text.chars().last().filter(char::is_ascii_digit))?;
        match widest.is(&name.text) {
            true => kept.push(parameter),
            false => variables.extend(hlsl(
                &format!("{0} {1} = ({0}){2};", ty.text, name.text, widest.text),
                name.origin,
            )),
        }
    }
    let parameters = kept.join(&function[open].respelt(","));
    (!variables.is_empty()).then(|| {
        [
            &function[..=open],
            &parameters,
            &function[close..=body],
            &variables,
            &function[body + 1..],
        ]
        .concat()
    })
}
