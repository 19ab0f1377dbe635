//! The declarations of a WGSL module, found without parsing their insides.

use std::collections::{BTreeSet, HashMap};

use crate::source::{Token, closing, is_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Function,
    Struct,
    Variable,
    /// A `const` or an `override`.
    Constant,
    Alias,
    /// A directive, an assertion, or something for naga to refuse.
    Other,
}

/// One declaration at the top level.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub kind: ItemKind,
    pub tokens: &'a [Token],
    /// The index of the keyword, which the attributes stand before.
    pub keyword: usize,
    name: Option<usize>,
}

pub fn items(mut tokens: &[Token]) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let mut keyword = 0;
        while is_at(tokens, keyword, "@") {
            keyword += 2;
            if is_at(tokens, keyword, "(") {
                keyword = closing(tokens, keyword).map_or(tokens.len(), |close| close + 1);
            }
        }
        let kind = match tokens.get(keyword).map_or("", |token| &*token.text) {
            "fn" => ItemKind::Function,
            "struct" => ItemKind::Struct,
            "var" => ItemKind::Variable,
            "const" | "override" => ItemKind::Constant,
            "alias" => ItemKind::Alias,
            _ => ItemKind::Other,
        };
        let mut depth = 0;
        let last = tokens.iter().position(|token| {
            depth += token.nesting();
            depth <= 0 && (token.is(";") || token.is("}"))
        });
        let own;
        (own, tokens) = tokens.split_at(last.map_or(tokens.len(), |last| last + 1));
        let name = match is_at(own, keyword + 1, "<") {
            true => own
                .iter()
                .skip(keyword)
                .position(|token| token.is(">"))
                .map(|close| keyword + close + 1),
            false => Some(keyword + 1),
        };
        let name = name
            .filter(|&name| kind != ItemKind::Other && own.get(name).is_some_and(Token::is_name));
        items.push(Item { kind, tokens: own, keyword: keyword.min(own.len() - 1), name });
    }
    items
}

impl<'a> Item<'a> {
    pub fn name(&self) -> Option<&'a Token> {
        self.name.map(|index| &self.tokens[index])
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name().is_some_and(|token| token.is(name))
    }

    /// Whether the token at `index` may name a declaration at the top level, as a member or an attribute cannot.
    ///
    /// Locals count too. Renaming one along with the global that it hides changes nothing.
    pub fn is_reference(&self, index: usize) -> bool {
        let before =
            |distance: usize, text| index >= distance && self.tokens[index - distance].is(text);
        let is_member =
            before(1, ".") || (self.kind == ItemKind::Struct && is_at(self.tokens, index + 1, ":"));
        let is_attribute = before(1, "@") || (before(3, "@") && before(2, "builtin"));
        self.tokens[index].is_name() && !is_member && !is_attribute
    }

    pub fn references(&self) -> impl Iterator<Item = &'a str> {
        (0..self.tokens.len())
            .filter(|&index| self.is_reference(index))
            .map(|index| &*self.tokens[index].text)
    }

    /// The tokens, with each reference respelt that `rename` has a new name for.
    pub fn renamed(&self, rename: impl Fn(&str) -> Option<String>) -> Vec<Token> {
        let respell = |(index, token): (usize, &Token)| {
            let name = self.is_reference(index).then(|| rename(&token.text)).flatten();
            name.map_or_else(|| token.clone(), |name| token.respelt(&name))
        };
        self.tokens.iter().enumerate().map(respell).collect()
    }
}

/// The names of the items that `roots` lead to, and every other name that those items mention.
pub fn reachable<'a>(
    items: &[Item<'a>],
    roots: impl IntoIterator<Item = &'a str>,
) -> BTreeSet<&'a str> {
    let by_name: HashMap<&str, &Item<'a>> =
        items.iter().filter_map(|item| Some((&*item.name()?.text, item))).collect();
    let mut pending: Vec<&str> = roots.into_iter().collect();
    let mut reached = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(by_name.get(name).into_iter().flat_map(|item| item.references()));
        }
    }
    reached
}
