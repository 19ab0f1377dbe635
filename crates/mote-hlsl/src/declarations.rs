//! The declarations at the top level of HLSL, found without parsing their insides.

use mote_kernel::source::{Token, closing, is_at, split};

/// The words that may stand before the type of a variable, a member, a parameter or a function.
pub(crate) const MODIFIERS: [&str; 22] = [
    "in",
    "out",
    "inout",
    "static",
    "const",
    "uniform",
    "extern",
    "shared",
    "groupshared",
    "volatile",
    "precise",
    "row_major",
    "column_major",
    "globallycoherent",
    "nointerpolation",
    "linear",
    "centroid",
    "noperspective",
    "sample",
    "inline",
    "unorm",
    "snorm",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclarationKind {
    Function,
    Struct,
    /// A `cbuffer` or `tbuffer`.
    Block,
    Variable,
    Typedef,
    /// A namespace, or something for the compiler to refuse.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration<'a> {
    pub kind: DeclarationKind,
    pub tokens: &'a [Token],
    /// The index of the type or keyword, after the attributes and modifiers.
    pub head: usize,
}

pub(crate) fn declarations(mut tokens: &[Token]) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    while !tokens.is_empty() {
        let mut head = 0;
        if tokens[0].is("template") {
            head = after_angle_brackets(tokens, 1);
        }
        while let Some(token) =
            tokens.get(head).filter(|token| token.is("[") || MODIFIERS.contains(&&*token.text))
        {
            head = if token.is("[") { closing(tokens, head).unwrap_or(head) } else { head } + 1;
        }
        let head = head.min(tokens.len() - 1);
        let telling = tokens[head..]
            .iter()
            .find(|token| ["(", "=", ":", "{", ";", "["].contains(&&*token.text));
        let kind = match &*tokens[head].text {
            "struct" | "class" | "interface"
                if telling.is_some_and(|token| token.is("{") || token.is(":")) =>
            {
                DeclarationKind::Struct
            }
            "cbuffer" | "tbuffer" => DeclarationKind::Block,
            "typedef" => DeclarationKind::Typedef,
            "namespace" => DeclarationKind::Other,
            _ if telling.is_some_and(|token| token.is("(")) => DeclarationKind::Function,
            _ if tokens[head].is_name() => DeclarationKind::Variable,
            _ => DeclarationKind::Other,
        };
        let ends_at_brace = matches!(
            kind,
            DeclarationKind::Function | DeclarationKind::Block | DeclarationKind::Other
        ) || (tokens[head].is("interface")
            && telling.is_some_and(|it| it.is("{")));
        let mut depth = 0;
        let last = tokens.iter().position(|token| {
            depth += token.nesting();
            depth <= 0 && (token.is(";") || (ends_at_brace && token.is("}")))
        });
        let own;
        (own, tokens) = tokens.split_at(last.map_or(tokens.len(), |last| last + 1));
        found.push(Declaration { kind, tokens: own, head: head.min(own.len() - 1) });
    }
    found
}

/// The index after the `<...>` at `open`, or `open` itself if there is none.
fn after_angle_brackets(tokens: &[Token], open: usize) -> usize {
    if !is_at(tokens, open, "<") {
        return open;
    }
    let mut depth = 0;
    let close = tokens[open..].iter().position(|token| {
        depth +=
            i32::from(token.is("<")) - i32::from(token.is(">")) - 2 * i32::from(token.is(">>"));
        depth <= 0
    });
    close.map_or(tokens.len(), |close| open + close + 1)
}

impl<'a> Declaration<'a> {
    pub fn type_name(&self) -> &'a Token {
        &self.tokens[self.head]
    }

    /// Whether a modifier or an attribute is `word`, in any case.
    pub fn has(&self, word: &str) -> bool {
        self.tokens[..self.head].iter().any(|token| token.text.eq_ignore_ascii_case(word))
    }

    /// The index after the type, with its `<...>`.
    pub fn after_type(&self) -> usize {
        after_angle_brackets(self.tokens, self.head + 1)
    }

    /// The names that it declares. For a block, they are its members'.
    pub fn names(&self) -> Vec<&'a Token> {
        let names: Vec<&Token> = match self.kind {
            DeclarationKind::Struct => self.tokens.get(self.head + 1).into_iter().collect(),
            DeclarationKind::Function => self
                .bracket("(")
                .and_then(|open| {
                    // A template's specialisation has its arguments after the name.
                    let is_name = |&at: &usize| after_angle_brackets(self.tokens, at + 1) == open;
                    (0..open).rfind(|at| self.tokens[*at].is_name() && is_name(at))
                })
                .map(|at| &self.tokens[at])
                .into_iter()
                .collect(),
            DeclarationKind::Typedef => {
                let end = self.bracket("[").unwrap_or(self.tokens.len());
                self.tokens[..end].iter().rfind(|token| token.is_name()).into_iter().collect()
            }
            DeclarationKind::Block => {
                return self.members().iter().flat_map(Declaration::names).collect();
            }
            DeclarationKind::Variable => split(&self.tokens[self.after_type()..], ",")
                .iter()
                .filter_map(|part| part.iter().find(|it| !it.is("const")))
                .collect(),
            DeclarationKind::Other => Vec::new(),
        };
        names.into_iter().filter(|token| token.is_name()).collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names().iter().any(|token| token.is(name))
    }

    fn bracket(&self, opener: &str) -> Option<usize> {
        (self.head..self.tokens.len()).find(|&index| self.tokens[index].is(opener))
    }

    /// What stands inside the first `opener` after the head.
    fn inside(&self, opener: &str) -> &'a [Token] {
        let range =
            self.bracket(opener).and_then(|open| Some(open + 1..closing(self.tokens, open)?));
        range.map_or(&[], |range| &self.tokens[range])
    }

    /// The members of a struct or a block.
    pub fn members(&self) -> Vec<Declaration<'a>> {
        declarations(self.inside("{"))
    }

    /// The parameters of a function.
    pub fn parameters(&self) -> Vec<&'a [Token]> {
        split(self.inside("("), ",").into_iter().filter(|parameter| !parameter.is_empty()).collect()
    }

    pub fn is_definition(&self) -> bool {
        self.kind == DeclarationKind::Function
            && self.tokens.last().is_some_and(|last| last.is("}"))
    }

    /// Whether it declares buffers, textures or samplers.
    pub fn is_resource(&self) -> bool {
        self.kind == DeclarationKind::Variable
            && (is_buffer(self.type_name()) || is_texture_or_sampler(self.type_name()))
    }
}

pub(crate) fn is_buffer(type_name: &Token) -> bool {
    let plain =
        ["RW", "Append", "Consume"].iter().find_map(|prefix| type_name.text.strip_prefix(prefix));
    ["StructuredBuffer", "ByteAddressBuffer"].contains(&plain.unwrap_or(&type_name.text))
}

pub(crate) fn is_texture_or_sampler(type_name: &Token) -> bool {
    let name =
        type_name.text.trim_start_matches("RW").trim_end_matches("Array").trim_end_matches("MS");
    let shape = name.strip_prefix("Texture").or_else(|| name.strip_prefix("sampler"));
    matches!(shape, Some("1D" | "2D" | "3D" | "Cube" | "CUBE"))
        || matches!(name, "sampler" | "SamplerState" | "SamplerComparisonState")
}
