//! Declarations of variables, members and typedefs.

use mote_kernel::source::{Token, is_at};

use super::cursor::{take, take_brackets, take_name, take_until, take_words};
use super::templates::describe;
use super::{Lowering, Name, Symbol, Value};
use crate::declarations::MODIFIERS;
use crate::prelude::hlsl;
use crate::rewrite::RENAMED;
use crate::types::Type;

/// Names that DirectX's compilers allow for a variable, and glslang does not.
const RESERVED: [&str; 9] =
    ["long", "short", "char", "signed", "line", "point", "triangle", "linear", "centroid"];

impl Lowering {
    /// Lowers a declaration with its `;`, and binds its names. A struct's `static` member has an `owner`,
    /// which starts its name.
    pub(super) fn variables(
        &mut self,
        mut rest: &[Token],
        owner: Option<&Name>,
    ) -> Option<Vec<Token>> {
        let whole = rest;
        let typedef = take(&mut rest, "typedef");
        let mut modifiers = take_words(&mut rest, &MODIFIERS).to_vec();
        let place = rest.first()?;
        let base = self.type_name(&mut rest)?;
        modifiers.extend_from_slice(take_words(&mut rest, &["const"]));
        let says = |word| modifiers.iter().any(|it| it.is(word));
        let is_const = says("const") && !says("uniform");
        let (element, own_lengths) = base.declared();
        let mut lowered: Vec<Token> = typedef.into_iter().cloned().chain(modifiers).collect();
        lowered.extend(self.spelt(&element, place));
        loop {
            let name = take_name(&mut rest)?;
            let (mut ty, lengths) = self.array_lengths(base.clone(), &mut rest)?;
            let own = match owner {
                Some(owner) => name.respelt(&format!("{owner}_{}", name.text)),
                None => self.variable_name(name),
            };
            lowered.push(own.clone());
            lowered.extend([lengths, hlsl(&own_lengths, name.origin)].concat());
            if is_at(rest, 0, ":") || is_at(rest, 0, "{") {
                lowered.extend_from_slice(take_until(&mut rest, &["=", ",", ";"]));
            }
            let (mut is_constant, mut numbers) = (false, None);
            if let Some(equals) = take(&mut rest, "=") {
                let value = self.initial_value(&mut rest, &ty)?;
                is_constant = is_const && value.is_constant;
                (ty, numbers) = (value.ty, value.numbers.filter(|_| is_const));
                lowered.push(equals.clone());
                lowered.extend(value.tokens);
            }
            let symbol = match ty {
                _ if typedef.is_some() => Symbol::Type(ty),
                Type::Resource(kind, Some(inner)) if &*kind == "ConstantBuffer" => {
                    Symbol::Variable(Value::new(vec![own], *inner))
                }
                _ => Symbol::Variable(Value {
                    is_constant,
                    numbers,
                    is_writable: !is_const,
                    ..Value::new(vec![own], ty)
                }),
            };
            self.bind(&name.text, symbol);
            if rest.first().is_some_and(Token::is_name) {
                self.refuse_missing_semicolon(&whole[whole.len() - rest.len() - 1]);
            }
            let end = take(&mut rest, ",").or_else(|| take(&mut rest, ";"))?;
            lowered.push(end.clone());
            if end.is(";") {
                return Some(lowered);
            }
        }
    }

    /// Lowers a declaration in a function. `static` variables become globals, since a function is copied
    /// for each type of object and each resource that it is called with, and the copies must share them.
    pub(super) fn local_variables(&mut self, tokens: &[Token]) -> Option<Vec<Token>> {
        let modifiers = take_words(&mut &*tokens, &MODIFIERS);
        let says = |word| modifiers.iter().any(|it| it.is(word));
        // Such an initial value could not move out of the function.
        let is_local = |name: &Token| {
            let symbol = self.frame.scopes.iter().rev().find_map(|it| it.get(&name.text));
            matches!(symbol, Some(Symbol::Variable(it)) if it.tokens[0].is(&name.text) || it.is_of_this)
        };
        let names_local = tokens.iter().skip_while(|it| !it.is("=")).any(is_local);
        if !says("static") || says("const") || names_local {
            return self.variables(tokens, None);
        }
        // Each instance of a template has its own.
        let key = format!("{:p} {}", tokens.as_ptr(), describe(self.frame.scopes.first()?));
        let count = self.static_locals.len();
        let owner = self.static_locals.entry(key).or_insert(count);
        let (is_new, owner) = (*owner == count, format!("mote_static{owner}").into());
        let global = self.variables(tokens, Some(&owner))?;
        if is_new {
            self.output.extend(global);
        }
        Some(hlsl(";", tokens[0].origin))
    }

    /// glslang would take the next name for one more variable of the same type.
    pub(super) fn refuse_missing_semicolon(&mut self, last: &Token) {
        self.refuse(last, format!("expected `;` after `{}`", last.text));
    }

    /// A local variable gets another name if glslang would take its own for a keyword or a type,
    /// or if it would hide a global that `::name` reaches.
    pub(super) fn variable_name(&self, name: &Token) -> Token {
        let clashes = RESERVED.contains(&&*name.text)
            || self.structs.contains_key(&name.text)
            || (self.qualified_names.contains(&name.text) && self.globals.contains_key(&name.text));
        match clashes && self.frame.result != Type::Unknown {
            true => name.respelt(&format!("{RENAMED}{}", name.text)),
            false => name.clone(),
        }
    }

    /// The result has the type `ty`, with any length that was left out.
    pub(super) fn initial_value(&mut self, rest: &mut &[Token], ty: &Type) -> Option<Value> {
        let whole = *rest;
        if let Some(list) = self.constructor_as_list(rest, ty) {
            return Some(list);
        }
        let Some((open, ..)) = take_brackets(rest, "{") else {
            let value = self.assignment(rest)?;
            return Some(self.converted(value, ty));
        };
        let mut items = Vec::new();
        let as_written = self.list_items(&mut &*whole, &mut items)?;
        let is_constant = items.iter().all(|it| it.is_constant);
        let list = self.list(items, ty, open).unwrap_or_else(|| Value::new(as_written, ty.clone()));
        Some(Value { is_constant, ..list })
    }

    /// Takes an initial value such as `int2x2(1, 2, 3, 4)` off `rest`. As a list it stays a constant, which a uniform needs.
    fn constructor_as_list(&mut self, rest: &mut &[Token], ty: &Type) -> Option<Value> {
        let (name, mut after) = rest.split_first()?;
        (ty.is_emulated_matrix() && Type::numeric(&name.text).as_ref() == Some(ty)).then_some(())?;
        let mut call = take_until(&mut after, &[",", ";"]);
        let items = self.arguments(&mut call).filter(|_| call.is_empty())?;
        let is_constant = items.iter().all(|it| it.is_constant);
        let list = self.list(items, ty, name)?;
        *rest = after;
        Some(Value { is_constant, ..list })
    }

    /// Takes a list in braces off `rest`, and adds the items at every depth to `items`.
    fn list_items(&mut self, rest: &mut &[Token], items: &mut Vec<Value>) -> Option<Vec<Token>> {
        let (open, mut inside, close) = take_brackets(rest, "{")?;
        let mut lowered = vec![open.clone()];
        while !inside.is_empty() {
            if is_at(inside, 0, "{") {
                lowered.extend(self.list_items(&mut inside, items)?);
            } else {
                let item = self.assignment(&mut inside)?;
                lowered.extend_from_slice(&item.tokens);
                items.push(item);
            }
            if !inside.is_empty() {
                lowered.push(take(&mut inside, ",")?.clone());
            }
        }
        lowered.push(close.clone());
        Some(lowered)
    }
}
