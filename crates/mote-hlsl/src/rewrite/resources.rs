//! Makes every use of a buffer, texture or sampler name a global, as WGSL needs.

use std::collections::{BTreeMap, BTreeSet};

use mote_kernel::source::{SourceFault, Token, closing, is_at, spell, split};

use crate::declarations::{
    Declaration, DeclarationKind, declarations, is_buffer, is_texture_or_sampler,
};
use crate::prelude::hlsl;

/// Joins a function's name to what tells its copies apart.
pub(crate) const COPY_MARK: &str = "_mote_for_";
const MAX_CALL_DEPTH: usize = 32;

/// Replaces each function that takes resources with a copy for each set of globals that it is called with.
pub(super) fn specialised_functions(tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
    let (generic, plain): (Vec<_>, Vec<_>) = declarations(tokens).into_iter().partition(|it| {
        it.kind == DeclarationKind::Function && it.parameters().into_iter().any(takes_resource)
    });
    let globals = plain.iter().filter(|it| it.is_resource()).flat_map(|it| {
        it.names().into_iter().map(|name| (&*name.text, element_of(&it.tokens[..it.after_type()])))
    });
    let mut specialiser = Specialiser {
        generic,
        globals: globals.collect(),
        made: BTreeSet::new(),
        output: Vec::with_capacity(tokens.len()),
    };
    plain.iter().try_for_each(|declaration| specialiser.emit(declaration.tokens.to_vec(), 0))?;
    Ok(specialiser.output)
}

fn takes_resource(parameter: &[Token]) -> bool {
    let before_name = parameter.split_last().map_or(&[][..], |(_, before)| before);
    before_name.iter().any(|token| is_buffer(token) || is_texture_or_sampler(token))
}

/// What stands in the angle brackets of a resource's type.
fn element_of(ty: &[Token]) -> &str {
    ty.windows(2).find(|pair| pair[1].is(">")).map_or("float4", |pair| &pair[0].text)
}

struct Specialiser<'a> {
    generic: Vec<Declaration<'a>>,
    /// Each with the type of its elements.
    globals: BTreeMap<&'a str, &'a str>,
    made: BTreeSet<String>,
    output: Vec<Token>,
}

impl Specialiser<'_> {
    /// Writes out the copies that a declaration calls, and then the declaration.
    fn emit(&mut self, mut tokens: Vec<Token>, depth: usize) -> Result<(), SourceFault> {
        let body = tokens.iter().position(|token| token.is("{")).unwrap_or(tokens.len());
        for index in (body..tokens.len()).rev() {
            let name = tokens[index].clone();
            if !is_at(&tokens, index + 1, "(") || tokens[index - 1].is(".") {
                continue;
            }
            let overloads = self.generic.iter().filter(|it| it.is_named(&name.text));
            let mut overloads: Vec<_> =
                overloads.filter(|it| it.is_definition()).copied().collect();
            let close = (!overloads.is_empty()).then(|| closing(&tokens, index + 1)).flatten();
            let Some(close) = close else { continue };
            let arguments = split(&tokens[index + 2..close], ",");
            let is_global =
                |it: &[Token]| matches!(it, [it] if self.globals.contains_key(&*it.text));
            overloads.retain(|function| {
                let mut parameters = function.parameters().into_iter().enumerate();
                parameters.all(|(at, parameter)| {
                    takes_resource(parameter) == arguments.get(at).is_some_and(|it| is_global(it))
                })
            });
            let has_elements = |function: &Declaration<'_>| {
                let mut pairs = function
                    .parameters()
                    .into_iter()
                    .zip(&arguments)
                    .filter(|it| takes_resource(it.0));
                pairs.all(|(parameter, argument)| {
                    self.globals[&*argument[0].text] == element_of(parameter)
                })
            };
            if overloads.iter().any(has_elements) {
                overloads.retain(has_elements);
            }
            let (resources, rest): (Vec<&[Token]>, Vec<_>) =
                arguments.iter().partition(|it| is_global(it));
            if overloads.is_empty() {
                continue;
            } else if depth == MAX_CALL_DEPTH {
                return Err(name.fault(format!("`{}` is nested in too many calls", name.text)));
            }
            let resources = resources.concat();
            let suffix: Vec<&str> = resources.iter().map(|it| &*it.text).collect();
            let copy = format!("{}{COPY_MARK}{}", name.text, suffix.join("_"));
            let rest = rest.join(&name.respelt(","));
            for function in overloads {
                // Of overloads that differ only in their resources' elements, the first serves.
                let parameters =
                    function.parameters().into_iter().filter(|it| !takes_resource(it)).map(spell);
                if self.made.insert(parameters.fold(copy.clone(), |key, it| key + &it)) {
                    self.emit(copy_of(&function, &copy, &resources), depth + 1)?;
                }
            }
            tokens.splice(index + 2..close, rest);
            tokens[index] = name.respelt(&copy);
        }
        self.output.append(&mut tokens);
        Ok(())
    }
}

/// The function under a new name, with `resources` in place of its resource parameters.
fn copy_of(function: &Declaration<'_>, name: &str, resources: &[Token]) -> Vec<Token> {
    let tokens = function.tokens;
    let open = (function.head..tokens.len()).find(|&at| tokens[at].is("(")).unwrap_or(1);
    let close = closing(tokens, open).unwrap_or(open);
    let (replaced, kept): (Vec<_>, Vec<_>) =
        function.parameters().into_iter().partition(|it| takes_resource(it));
    let body = (close..tokens.len()).map(|at| {
        let is_it =
            |parameter: &&[Token]| parameter.last().is_some_and(|it| it.is(&tokens[at].text));
        match replaced.iter().position(is_it).filter(|_| !tokens[at - 1].is(".")) {
            Some(index) => tokens[at].respelt(&resources[index].text),
            None => tokens[at].clone(),
        }
    });
    let heading = [tokens[open - 1].respelt(name), tokens[open].clone()];
    let parameters = kept.join(&tokens[open].respelt(","));
    [&tokens[..open - 1], &heading, &parameters, &body.collect::<Vec<_>>()].concat()
}

/// DirectX gives a texture's size as its `Length`. That becomes a call of `GetDimensions`.
pub(super) fn texture_lengths(tokens: &[Token]) -> Vec<Token> {
    let is_length = |run: &[Token]| run[1].is(".") && run[2].is("Length");
    let (mut rewritten, mut measured) = (Vec::with_capacity(tokens.len()), BTreeSet::new());
    for declaration in declarations(tokens) {
        let mut own = declaration.tokens.to_vec();
        for index in (0..own.len().saturating_sub(2)).rev() {
            if is_length(&own[index..]) && measured.contains(&own[index].text) {
                let call = hlsl(&format!("mote_length_{}()", own[index].text), own[index].origin);
                own.splice(index..index + 3, call);
            }
        }
        rewritten.append(&mut own);
        let (ty, parts) = match declaration.type_name().text.trim_start_matches("RW") {
            "Texture2D" => ("uint2", "size.x, size.y"),
            "Texture3D" => ("uint3", "size.x, size.y, size.z"),
            _ => continue,
        };
        for name in declaration.names() {
            let own = &name.text;
            if tokens.windows(3).any(|run| run[0].is(own) && is_length(run)) {
                let body = format!("{ty} size; {own}.GetDimensions({parts}); return size;");
                rewritten.append(&mut hlsl(
                    &format!("{ty} mote_length_{own}() {{ {body} }}"),
                    name.origin,
                ));
                measured.insert(own.clone());
            }
        }
    }
    rewritten
}
