//! What the source calls its declarations, for the inspector and for messages.

use std::collections::{BTreeMap, BTreeSet};

use mote_kernel::source::{Origin, Sources, Token, is_at};
use mote_kernel::{Label, Normalized};

use crate::declarations::{Declaration, DeclarationKind, declarations, is_buffer};
use crate::rewrite;

/// Adds a label for each global and member, and the place of each function.
pub(crate) fn describe(
    tokens: &[Token],
    sources: &Sources,
    labels: &mut BTreeMap<String, Label>,
    functions: &mut BTreeMap<String, Origin>,
) {
    let all = declarations(tokens);
    let transparent = transparent_buffers(&all);
    for declaration in &all {
        let type_name = declaration.type_name();
        for name in declaration.names() {
            match declaration.kind {
                DeclarationKind::Function => {
                    functions.insert(rewrite::original_name(&name.text).to_owned(), name.origin);
                }
                DeclarationKind::Struct => {
                    for member in declaration.members().iter().flat_map(Declaration::names) {
                        labels.insert(
                            format!("{}.{}", name.text, member.text),
                            Label::new(member, sources),
                        );
                    }
                }
                _ => {
                    let buffer_type = if is_buffer(type_name) {
                        type_name.text.to_string()
                    } else {
                        String::new()
                    };
                    let transparent = transparent.contains(&*name.text);
                    // The lowering by type drops the word, so an earlier label may be all that has it.
                    let normalized = (declaration.tokens.iter())
                        .find_map(|it| match &*it.text {
                            "unorm" => Some(Normalized::Unorm),
                            "snorm" => Some(Normalized::Snorm),
                            _ => None,
                        })
                        .or_else(|| labels.get(&*name.text)?.normalized);
                    labels.insert(
                        name.text.to_string(),
                        Label { buffer_type, transparent, normalized, ..Label::new(name, sources) },
                    );
                }
            }
        }
    }
}

/// The `ConstantBuffer`s whose members go by their own names: those that share none with a global or an earlier one.
fn transparent_buffers<'a>(all: &[Declaration<'a>]) -> BTreeSet<&'a str> {
    let variables = || all.iter().filter(|it| it.kind == DeclarationKind::Variable);
    let is_buffer = |it: &&Declaration<'_>| it.type_name().is("ConstantBuffer");
    let others = variables().filter(|it| !is_buffer(it) && !it.has("static"));
    let others =
        others.filter(|it| !it.is_resource() || it.type_name().text.starts_with("Texture"));
    let mut taken: BTreeSet<&str> =
        others.flat_map(Declaration::names).map(|it| &*it.text).collect();
    let mut transparent = BTreeSet::new();
    for buffer in variables().filter(is_buffer) {
        let is_its_type = |it: &&Declaration<'_>| {
            it.kind == DeclarationKind::Struct
                && it.names().iter().any(|name| is_at(buffer.tokens, buffer.head + 2, &name.text))
        };
        let members = all.iter().filter(is_its_type).flat_map(Declaration::members);
        let members: BTreeSet<&str> =
            members.flat_map(|it| it.names()).map(|it| &*it.text).collect();
        for name in buffer.names() {
            if taken.is_disjoint(&members) {
                taken.extend(&members);
                transparent.insert(&*name.text);
            }
        }
    }
    transparent
}
