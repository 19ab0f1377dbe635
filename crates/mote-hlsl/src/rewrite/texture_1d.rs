//! Reads a `Texture1D` as a row of a `Texture2D`, since its image comes from a file like any other.

use std::collections::BTreeSet;

use mote_kernel::source::{Token, closing, is_at, split};

use crate::declarations::declarations;
use crate::prelude::hlsl;

pub(super) fn as_rows(tokens: &[Token]) -> Vec<Token> {
    let (mut textures, mut rewritten) = (BTreeSet::new(), Vec::with_capacity(tokens.len()));
    for declaration in declarations(tokens) {
        let mut own = declaration.tokens.to_vec();
        if declaration.is_resource() && declaration.type_name().is("Texture1D") {
            textures.extend(declaration.names().into_iter().map(|name| &*name.text));
            own[declaration.head] = own[declaration.head].respelt("Texture2D");
        } else {
            for index in (1..own.len()).rev() {
                if textures.contains(&*own[index].text) && !own[index - 1].is(".") {
                    add_second_coordinate(&mut own, index);
                }
            }
        }
        rewritten.append(&mut own);
    }
    rewritten
}

/// Mends the arguments of the use of the texture that is named at `index`.
fn add_second_coordinate(tokens: &mut Vec<Token>, index: usize) -> Option<()> {
    let is_method = is_at(tokens, index + 1, ".") && is_at(tokens, index + 3, "(");
    let open = if is_method { index + 3 } else { index + 1 };
    let close = (is_method || is_at(tokens, open, "[")).then(|| closing(tokens, open))??;
    let mut arguments: Vec<_> =
        split(&tokens[open + 1..close], ",").into_iter().map(<[Token]>::to_vec).collect();
    let (position, before, after) = match (is_method, &*tokens[index + 2].text) {
        (false, _) => (0, "uint2(", ", 0)"),
        (_, "Load") => (0, "((int2)(", ")).xxy * int3(1, 0, 1)"),
        // The longer form starts with a mip level.
        (_, "GetDimensions") => (usize::from(arguments.len() > 1), "", ", mote_ignored"),
        _ => (1, "float2((float)(", "), 0.5)"),
    };
    let (argument, name) = (arguments.get_mut(position)?, &tokens[index]);
    *argument = [&hlsl(before, name.origin), &argument[..], &hlsl(after, name.origin)].concat();
    let arguments = arguments.join(&name.respelt(","));
    tokens.splice(open + 1..close, arguments);
    Some(())
}
