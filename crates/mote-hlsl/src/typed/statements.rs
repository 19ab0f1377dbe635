//! The statements of a function.

use mote_kernel::source::{Token, is_at};

use super::cursor::{take, take_brackets, take_until, take_words};
use super::{Lowering, MAX_DEPTH, Scope, TOO_DEEP, is_numeric_type};
use crate::declarations::{DeclarationKind, MODIFIERS, declarations};
use crate::rewrite::statement_end;

impl Lowering {
    pub(super) fn statements(&mut self, tokens: &[Token]) -> Vec<Token> {
        let (mut lowered, mut rest) = (Vec::with_capacity(tokens.len()), tokens);
        // For each open scope, how many tokens are left when it ends.
        let mut scope_ends = Vec::new();
        while let Some(first) = rest.first().filter(|_| self.fault.is_none()) {
            while scope_ends.pop_if(|end| rest.len() <= *end).is_some() {
                self.frame.scopes.pop();
            }
            if scope_ends.len() == MAX_DEPTH {
                self.refuse(first, TOO_DEEP);
            } else if first.is("{") || first.is("for") {
                scope_ends.push(rest.len().saturating_sub(statement_end(rest, 0)));
                self.frame.scopes.push(Scope::new());
            }
            let before = rest;
            let part = self.statement_part(&mut rest);
            rest = &before[(before.len() - rest.len()).max(1)..];
            lowered.extend(part.unwrap_or_else(|| before[..before.len() - rest.len()].to_vec()));
        }
        lowered
    }

    /// Takes a simple statement, or the head of a compound one, off `rest`. `None` if what was taken stays as it is.
    fn statement_part(&mut self, rest: &mut &[Token]) -> Option<Vec<Token>> {
        let first = rest.first()?.clone();
        match &*first.text {
            "{" | "}" | ";" | ":" | "else" | "do" | "default" => None,
            "[" => take_brackets(rest, "[").and(None),
            "case" => {
                let label = self.whole_expression(&take_until(rest, &[":"])[1..])?;
                Some([vec![first], label.tokens].concat())
            }
            "if" | "while" | "switch" | "for" => {
                take(rest, &first.text);
                let (open, mut inside, close) = take_brackets(rest, "(")?;
                let mut lowered = vec![first, open.clone()];
                while !inside.is_empty() {
                    lowered.extend(self.simple_statement(&mut inside));
                }
                lowered.push(close.clone());
                Some(lowered)
            }
            _ => Some(self.simple_statement(rest)),
        }
    }

    /// Takes everything up to and with the next `;`.
    fn simple_statement(&mut self, rest: &mut &[Token]) -> Vec<Token> {
        let whole = *rest;
        let (code, end) = (take_until(rest, &[";", "}"]), take(rest, ";"));
        let whole = &whole[..whole.len() - rest.len()];
        let lowered = match code {
            [] => None,
            [keyword, value @ ..] if keyword.is("return") => {
                self.whole_expression(value).map(|value| {
                    let value = self.converted(value, &self.frame.result.clone());
                    [keyword.clone()].into_iter().chain(value.tokens).chain(end.cloned()).collect()
                })
            }
            [keyword, ..] if keyword.is("struct") && is_at(code, 2, "{") => {
                let all = declarations(whole);
                let local = all.first().filter(|it| it.kind == DeclarationKind::Struct);
                local.and_then(|it| self.structure(it, None)).map(|_| Vec::new())
            }
            _ if self.is_declaration(code) => self.local_variables(whole),
            [first, ..] => self.whole_expression(code).map(|value| {
                // glslang takes a statement that starts with a type for a declaration.
                let value =
                    if is_numeric_type(&first.text) { value.parenthesised() } else { value };
                value.tokens.into_iter().chain(end.cloned()).collect()
            }),
        };
        lowered.unwrap_or_else(|| whole.to_vec())
    }

    fn is_declaration(&mut self, mut code: &[Token]) -> bool {
        take_words(&mut code, &MODIFIERS);
        is_at(code, 0, "typedef")
            || (self.type_name(&mut code).is_some() && code.first().is_some_and(Token::is_name))
    }
}
