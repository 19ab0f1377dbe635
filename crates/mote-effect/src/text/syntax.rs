//! A concrete syntax tree of RON text, in which every space and comment belongs to some node.

use std::ops::Range;

use super::tokens::{is_comment, tokens};

/// A value, as it is written.
pub(super) struct Node<'a> {
    pub start: usize,
    pub text: &'a str,
    pub group: Option<Group<'a>>,
}

/// A value with brackets. Its text is `opening`, each entry, then `closing`.
pub(super) struct Group<'a> {
    /// The record's or variant's name, if one is written.
    pub name: &'a str,
    /// Through the opening bracket, and any comment that ends its line.
    pub opening: &'a str,
    pub entries: Vec<Entry<'a>>,
    pub closing: &'a str,
}

/// A field, or an entry of a list, map or tuple. Its text is these parts, in order.
pub(super) struct Entry<'a> {
    /// The spaces and comments before it.
    pub lead: &'a str,
    /// The key, its colon and what follows that. Empty in a list or tuple.
    pub label: &'a str,
    pub value: Node<'a>,
    pub before_comma: &'a str,
    pub has_comma: bool,
    /// The comments that end its line, and those aligned under them.
    pub trail: &'a str,
    /// The start of `label`, without the colon.
    pub key: Option<&'a str>,
}

impl<'a> Node<'a> {
    /// The outermost value of a text that has been read as a document, which bounds its nesting.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parser = Parser { text, tokens: tokens(text).collect(), next: 0 };
        while parser.peek(0)? == "#" {
            while parser.take()?.1 != "]" {}
        }
        parser.value()
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    next: usize,
}

impl<'a> Parser<'a> {
    /// A coming token, not counting comments.
    fn peek(&self, ahead: usize) -> Option<&'a str> {
        let coming = self.tokens[self.next..].iter().map(|span| &self.text[span.clone()]);
        coming.filter(|token| !is_comment(token)).nth(ahead)
    }

    /// The next token that is no comment, with its offset.
    fn take(&mut self) -> Option<(usize, &'a str)> {
        loop {
            let span = self.tokens.get(self.next)?.clone();
            self.next += 1;
            if !is_comment(&self.text[span.clone()]) {
                return Some((span.start, &self.text[span]));
            }
        }
    }

    /// Where the last token taken ends.
    fn end(&self) -> usize {
        self.tokens[self.next - 1].end
    }

    fn value(&mut self) -> Option<Node<'a>> {
        let (start, first) = self.take()?;
        let name = match first {
            "(" | "[" | "{" => "",
            _ if self.peek(0) == Some("(") => self.take().map(|_| first)?,
            _ => return Some(Node { start, text: first, group: None }),
        };
        self.take_trail();
        let (opening, mut entries) = (&self.text[start..self.end()], Vec::new());
        while !matches!(self.peek(0)?, ")" | "]" | "}") {
            entries.push(self.entry()?);
        }
        let closing_start = self.end();
        self.take()?;
        let group =
            Group { name, opening, entries, closing: &self.text[closing_start..self.end()] };
        Some(Node { start, text: &self.text[start..self.end()], group: Some(group) })
    }

    fn entry(&mut self) -> Option<Entry<'a>> {
        let lead_start = self.end();
        let key = if self.peek(1) == Some(":") { self.take() } else { None };
        if key.is_some() {
            self.take();
        }
        let value = self.value()?;
        let (start, value_end) = (key.map_or(value.start, |(start, _)| start), self.end());
        let comma = if self.peek(0) == Some(",") { self.take() } else { None };
        let trail_start = self.end();
        self.take_trail();
        Some(Entry {
            lead: &self.text[lead_start..start],
            label: &self.text[start..value.start],
            value,
            before_comma: &self.text[value_end..comma.map_or(value_end, |(start, _)| start)],
            has_comma: comma.is_some(),
            trail: &self.text[trail_start..self.end()],
            key: key.map(|(_, key)| key),
        })
    }

    /// Takes the comments that end this line, and the `//` lines that continue them.
    fn take_trail(&mut self) {
        let (text, tokens) = (self.text, &self.tokens);
        let is = |at: usize, start: &str| {
            tokens.get(at).is_some_and(|span| text[span.clone()].starts_with(start))
        };
        let breaks_before = |at: usize| {
            tokens.get(at).map_or(1, |it| text[tokens[at - 1].end..it.start].matches('\n').count())
        };
        let column =
            |at: usize| text[..tokens[at].start].chars().rev().take_while(|it| *it != '\n').count();
        let mut end = self.next;
        while (is(end, "//") || is(end, "/*")) && breaks_before(end) == 0 {
            end += 1;
        }
        if end > self.next && breaks_before(end) > 0 {
            while is(end - 1, "//")
                && is(end, "//")
                && breaks_before(end) == 1
                && column(end) == column(end - 1)
            {
                end += 1;
            }
            self.next = end;
        }
    }
}
