//! A forgotten `;` after a declaration. glslang takes the next name for one more variable of that type.

use std::collections::BTreeSet;

use mote_kernel::source::{SourceFault, Token, TokenKind, closing, is_at};

const SCALARS: [&str; 5] = ["float", "int", "uint", "bool", "dword"];

pub(crate) fn refuse_missing_semicolons(tokens: &[Token]) -> Result<(), SourceFault> {
    let structs = tokens.windows(2).filter(|pair| pair[0].is("struct")).map(|pair| &*pair[1].text);
    let types: BTreeSet<&str> =
        structs.chain(["Particle", "Context", "Neighbor", "Curve", "Gradient"]).collect();
    let is_type = |token: &Token| {
        types.contains(&*token.text)
            || SCALARS.contains(&token.text.trim_end_matches(['1', '2', '3', '4', 'x']))
    };
    for (index, run) in tokens.windows(2).enumerate() {
        let starts = index == 0
            || [";", "{", "}", "const", "static", "uniform", "groupshared"]
                .contains(&&*tokens[index - 1].text);
        if starts && is_type(&run[0]) && run[1].is_name() && !is_at(tokens, index + 2, "(") {
            check_declarators(&tokens[index + 1..], is_type)?;
        }
    }
    Ok(())
}

/// In a list of variables and their values, no name follows a finished value.
fn check_declarators(
    tokens: &[Token],
    is_type: impl Fn(&Token) -> bool,
) -> Result<(), SourceFault> {
    let (mut index, mut after_value) = (0, false);
    while let Some(token) = tokens.get(index).filter(|token| !token.is(";") && token.nesting() >= 0)
    {
        if token.is_name() && after_value {
            let before = &tokens[index - 1];
            return Err(before.fault(format!("expected `;` after `{}`", before.text)));
        }
        let end = if token.nesting() > 0 { closing(tokens, index).unwrap_or(index) } else { index };
        // A typedef's name may stand in a cast too.
        let is_cast = token.is("(")
            && !after_value
            && end == index + 2
            && (is_type(&tokens[index + 1])
                || !tokens.get(end + 1).is_some_and(|next| next.starts_line));
        // `const float a, const float b` are parameters.
        if token.is(",") && tokens.get(index + 2).is_some_and(Token::is_name) {
            break;
        }
        after_value = !is_cast && (token.kind != TokenKind::Symbol || token.nesting() > 0);
        index = end + 1;
    }
    Ok(())
}
