//! `#define`, and the expansion of what it defines.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{SourceFault, Token, TokenKind, closing, generated, is_at, spell, split};
use crate::Language;

/// Tokens that the macros of one kernel may make. It stops a macro that doubles itself at each level.
const MAX_EXPANDED_TOKENS: usize = 1_000_000;
const MAX_ARGUMENT_DEPTH: usize = 100;

struct Macro {
    /// `None` for a macro that takes no brackets.
    parameters: Option<Vec<Arc<str>>>,
    body: Vec<Token>,
}

enum PendingToken {
    Token(Token),
    /// The innermost active macro's replacement ends here.
    End,
}

pub struct Macros {
    language: Language,
    defined: HashMap<Arc<str>, Rc<Macro>>,
    /// The macros being replaced, which do not expand within themselves.
    active: Vec<Arc<str>>,
    made: usize,
}

impl Macros {
    pub fn new(language: Language) -> Self {
        Self { language, defined: HashMap::new(), active: Vec::new(), made: 0 }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// Defines `name` from the rest of its `#define` line.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), SourceFault> {
        let mut definition = Macro { parameters: None, body: rest.to_vec() };
        if let Some(open) = rest.first().filter(|token| token.is("(") && !token.spaced) {
            let close = closing(rest, 0)
                .ok_or_else(|| open.fault("this macro's parameters are never closed"))?;
            let lists = if close > 1 { split(&rest[1..close], ",") } else { Vec::new() };
            let parameters = lists.into_iter().map(|parameter| match parameter {
                [token] if token.is_name() => Ok(token.text.clone()),
                [token] if token.is("...") => Ok("__VA_ARGS__".into()),
                _ => Err(parameter
                    .first()
                    .unwrap_or(open)
                    .fault("expected the name of a macro parameter")),
            });
            definition = Macro {
                parameters: Some(parameters.collect::<Result<_, _>>()?),
                body: rest[close + 1..].to_vec(),
            };
        }
        self.defined.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    pub fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
        self.expand_nested(tokens, 0, false)
    }

    /// Like [`Self::expand`], but leaves the name after each `defined`, which may itself come from a macro.
    pub fn expand_condition(&mut self, tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
        self.expand_nested(tokens, 0, true)
    }

    fn expand_nested(
        &mut self,
        tokens: &[Token],
        depth: usize,
        is_condition: bool,
    ) -> Result<Vec<Token>, SourceFault> {
        let mut pending: Vec<PendingToken> =
            tokens.iter().rev().cloned().map(PendingToken::Token).collect();
        let mut expanded = Vec::with_capacity(tokens.len());
        let mut after_macro = false;
        while let Some(next) = pending.pop() {
            let PendingToken::Token(mut token) = next else {
                self.active.pop();
                after_macro = true;
                continue;
            };
            token.spaced |= std::mem::take(&mut after_macro);
            token.is_unexpandable |= self.active.contains(&token.text);
            let definition = self
                .defined
                .get(&token.text)
                .filter(|_| !token.is_unexpandable)
                .filter(|_| !(is_condition && awaits_defined_name(&expanded)))
                .cloned();
            let Some(definition) =
                definition.filter(|found| found.parameters.is_none() || opens_call(&pending))
            else {
                token.is_unexpandable &= depth > 0;
                expanded.push(token);
                continue;
            };
            if depth > MAX_ARGUMENT_DEPTH || self.active.len() > MAX_ARGUMENT_DEPTH {
                return Err(
                    token.fault(format!("macros are nested more than {MAX_ARGUMENT_DEPTH} deep"))
                );
            }
            let arguments = match &definition.parameters {
                Some(parameters) => self.take_arguments(&token, parameters, &mut pending)?,
                None => Vec::new(),
            };
            let replacement = self.substitute(&token, &definition, &arguments, depth)?;
            self.active.push(token.text);
            pending.push(PendingToken::End);
            pending.extend(replacement.into_iter().rev().map(PendingToken::Token));
        }
        Ok(expanded)
    }

    fn take_arguments(
        &mut self,
        call: &Token,
        parameters: &[Arc<str>],
        pending: &mut Vec<PendingToken>,
    ) -> Result<Vec<Vec<Token>>, SourceFault> {
        let variadic = parameters.last().is_some_and(|last| &**last == "__VA_ARGS__");
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = match pending.pop() {
                Some(PendingToken::Token(token)) => token,
                Some(PendingToken::End) => {
                    self.active.pop();
                    continue;
                }
                None => {
                    return Err(call.fault(format!(
                        "the arguments of the macro `{}` are never closed",
                        call.text
                    )));
                }
            };
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            match &*token.text {
                ")" if depth == 0 => break,
                "(" if depth == 1 => {}
                "," if depth == 1 && !(variadic && arguments.len() + 1 == parameters.len()) => {
                    arguments.push(std::mem::take(&mut argument));
                }
                _ => argument.push(token),
            }
        }
        if !(parameters.is_empty() && argument.is_empty()) {
            arguments.push(argument);
        }
        if variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (name, wanted, given) = (&call.text, parameters.len(), arguments.len());
            return Err(call.fault(format!(
                "the macro `{name}` takes {wanted} arguments, but is given {given}"
            )));
        }
        self.spend(call, arguments.iter().map(Vec::len).sum())?;
        Ok(arguments)
    }

    /// A macro's body with its arguments in place. The body's own tokens get the call's source location.
    fn substitute(
        &mut self,
        call: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, SourceFault> {
        let body = &definition.body;
        let argument_for = |token: &Token| {
            let index =
                definition.parameters.as_ref()?.iter().position(|name| *name == token.text)?;
            arguments.get(index)
        };
        let mut replacement: Vec<Token> = Vec::new();
        let (mut left_is_empty, mut after_argument) = (true, true);
        for (index, token) in body.iter().enumerate() {
            let follows = |text| index > 0 && body[index - 1].is(text);
            if token.is("##")
                || (token.is("#") && body.get(index + 1).and_then(argument_for).is_some())
            {
                continue;
            }
            let own = Token { origin: call.origin, ..token.clone() };
            let argument = argument_for(token);
            let mut piece = match argument {
                None => vec![own],
                Some(argument) if follows("#") => {
                    vec![Token {
                        kind: TokenKind::Quoted,
                        ..own.respelt(&format!("{:?}", spell(argument)))
                    }]
                }
                Some(argument) if follows("##") || is_at(body, index + 1, "##") => argument.clone(),
                Some(argument) => self.expand_nested(argument, depth + 1, false)?,
            };
            if let Some(first) = piece.first_mut() {
                first.spaced |= after_argument || argument.is_some();
            }
            after_argument = argument.is_some();
            let piece_is_empty = piece.is_empty();
            if follows("##")
                && !left_is_empty
                && !piece_is_empty
                && let Some(left) = replacement.pop()
            {
                let pasted = format!("{}{}", left.text, piece[0].text);
                self.spend(call, pasted.len())?;
                piece.splice(..1, generated(&pasted, self.language, left.origin));
            }
            left_is_empty = piece_is_empty && (left_is_empty || !follows("##"));
            self.spend(call, piece.len() + 1)?;
            replacement.append(&mut piece);
        }
        Ok(replacement)
    }

    fn spend(&mut self, call: &Token, tokens: usize) -> Result<(), SourceFault> {
        self.made += tokens;
        if self.made > MAX_EXPANDED_TOKENS {
            return Err(
                call.fault(format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens"))
            );
        }
        Ok(())
    }
}

fn awaits_defined_name(expanded: &[Token]) -> bool {
    let mut before = expanded.iter().rev().skip_while(|token| token.is("("));
    before.next().is_some_and(|token| token.is("defined"))
}

fn opens_call(pending: &[PendingToken]) -> bool {
    let next = pending.iter().rev().find(|next| matches!(next, PendingToken::Token(_)));
    matches!(next, Some(PendingToken::Token(token)) if token.is("("))
}
