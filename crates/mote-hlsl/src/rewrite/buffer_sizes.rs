//! `sizeof`, and a structured buffer's `Length` and `GetDimensions`, as DirectX gives them.
//!
//! glslang has no `Length`, and its stride is that of a padded layout. DirectX packs a structure tightly.

use std::collections::BTreeMap;

use mote_kernel::source::{Token, closing, is_at, spell, split};

use crate::declarations::{Declaration, DeclarationKind, declarations};
use crate::prelude::hlsl;

/// HLSL expressions for sizes in bytes, by the name of a type or of a buffer.
type Sizes = BTreeMap<String, String>;

pub(super) fn buffer_sizes(tokens: &[Token]) -> Vec<Token> {
    let (mut types, mut strides) = (Sizes::new(), Sizes::new());
    let mut rewritten = Vec::with_capacity(tokens.len());
    for declaration in declarations(tokens) {
        rewritten.append(&mut with_calls(with_sizes(declaration.tokens, &types), &strides));
        let Declaration { kind, tokens: own, head } = declaration;
        let size = match kind {
            DeclarationKind::Struct => struct_size(&declaration, &types),
            DeclarationKind::Typedef => own.get(head + 1).and_then(|it| type_size(it, &types)),
            _ => None,
        };
        types.extend(declaration.names().first().map(|name| name.text.to_string()).zip(size));
        if !(declaration.is_resource() && own[head].text.ends_with("StructuredBuffer")) {
            continue;
        }
        let Some(stride) = own.get(head + 2).and_then(|it| type_size(it, &types)) else { continue };
        for name in declaration.names() {
            let buffer = &name.text;
            if tokens.windows(3).any(|run| run[0].is(buffer) && is_query(run)) {
                let body = format!("uint n, stride; {buffer}.GetDimensions(n, stride); return n;");
                let function = format!("uint mote_length_{buffer}() {{ {body} }}");
                rewritten.append(&mut hlsl(&function, name.origin));
                strides.insert(buffer.to_string(), stride.clone());
            }
        }
    }
    rewritten
}

/// Replaces each `sizeof(T)`.
fn with_sizes(tokens: &[Token], types: &Sizes) -> Vec<Token> {
    let mut tokens = tokens.to_vec();
    for index in (0..tokens.len()).rev() {
        if let [keyword, open, ty, close, ..] = &tokens[index..]
            && keyword.is("sizeof")
            && open.is("(")
            && close.is(")")
            && let Some(size) = type_size(ty, types)
        {
            let size = hlsl(&format!("((uint){size})"), keyword.origin);
            tokens.splice(index..index + 4, size);
        }
    }
    tokens
}

fn is_query(run: &[Token]) -> bool {
    run[1].is(".") && (run[2].is("Length") || run[2].is("GetDimensions"))
}

/// Replaces each query of a buffer in `strides`.
fn with_calls(mut tokens: Vec<Token>, strides: &Sizes) -> Vec<Token> {
    for index in (0..tokens.len().saturating_sub(2)).rev() {
        let name = tokens[index].clone();
        let Some(stride) = strides.get(&*name.text) else { continue };
        if !tokens.get(index..index + 3).is_some_and(is_query) {
            continue;
        }
        let code = |text: String| hlsl(&text, name.origin);
        let length = code(format!("mote_length_{}()", name.text));
        if tokens[index + 2].is("Length") {
            tokens.splice(index..index + 3, length);
        } else if is_at(&tokens, index + 3, "(")
            && let Some(close) = closing(&tokens, index + 3)
            && let [count, bytes] = *split(&tokens[index + 4..close], ",")
        {
            let (equals, comma) = ([name.respelt("=")], [name.respelt(",")]);
            let both = [count, &equals, &length, &comma, bytes, &equals, &code(stride.clone())];
            let both = both.concat();
            tokens.splice(index..=close, both);
        }
    }
    tokens
}

/// The bytes of a scalar, vector or matrix.
pub(super) fn built_in_size(ty: &Token) -> Option<u8> {
    let scalars = ["float", "int", "uint", "bool", "dword"];
    scalars.iter().find_map(|scalar| match ty.text.strip_prefix(scalar)?.as_bytes() {
        [] => Some(4),
        [width @ b'1'..=b'4'] => Some(4 * (width - b'0')),
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Some(4 * (rows - b'0') * (columns - b'0'))
        }
        _ => None,
    })
}

fn type_size(ty: &Token, types: &Sizes) -> Option<String> {
    built_in_size(ty).map(|bytes| bytes.to_string()).or_else(|| types.get(&*ty.text).cloned())
}

fn struct_size(declaration: &Declaration<'_>, types: &Sizes) -> Option<String> {
    let mut terms = vec!["0".to_owned()];
    for member in declaration.members().iter().filter(|it| it.kind == DeclarationKind::Variable) {
        let element = type_size(member.type_name(), types)?;
        for declarator in split(&member.tokens[member.after_type()..], ",") {
            let (mut term, mut open) = (element.clone(), 1);
            while is_at(declarator, open, "[") {
                let close = closing(declarator, open)?;
                term += &format!(" * ({})", spell(&declarator[open + 1..close]));
                open = close + 1;
            }
            terms.push(term);
        }
    }
    Some(format!("({})", terms.join(" + ")))
}
