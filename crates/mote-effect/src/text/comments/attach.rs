//! Decides which value each comment of a text describes.
//!
//! A comment on a line of its own describes the entry below it, and one that ends a line describes
//! what stands before it. A block comment in mid-line describes what follows, unless a comma or a
//! closing bracket comes first.

use std::{ops::Range, sync::Arc};

use super::{Comments, is_inline};
use crate::{
    Step,
    text::tokens::{is_comment, tokens},
};

/// `text` has `\n` line endings, and its nesting is within the limit.
pub(super) fn read(text: &str) -> Comments {
    let mut parser =
        CommentParser { text, tokens: tokens(text), token: "", end: 0, pending: Vec::new() };
    parser.advance();
    // An attribute, such as `#![enable(implicit_some)]`.
    while parser.token == "#" {
        while !matches!(parser.token, "]" | "") {
            parser.advance();
        }
        parser.advance();
    }
    let mut root = Comments::default();
    parser.distribute(None, Some(&mut root.before), &mut root.above);
    parser.entry(&mut root);
    parser.distribute(Some(&mut root.after), None, &mut root.below);
    root
}

/// A comment that has been read and not yet attached.
struct PendingComment<'a> {
    text: &'a str,
    /// No code stands before it on its line.
    starts_line: bool,
    /// The next token follows on its line, and is not a comma or a closing bracket.
    leads_token: bool,
    blank_line_above: bool,
    blank_line_below: bool,
    /// Where a `//` comment starts, in characters.
    column: Option<usize>,
}

struct CommentParser<'a, Tokens> {
    text: &'a str,
    tokens: Tokens,
    /// The next token that is not a comment. Empty at the end of the text.
    token: &'a str,
    /// Where the last token or comment ended.
    end: usize,
    pending: Vec<PendingComment<'a>>,
}

impl<Tokens: Iterator<Item = Range<usize>>> CommentParser<'_, Tokens> {
    /// Moves to the next token, and adds the comments on the way to `pending`.
    fn advance(&mut self) {
        let (first, mut starts_line) = (self.pending.len(), self.end == 0);
        // The comments from this one on share a line with what is read next.
        let mut on_this_line = first;
        loop {
            let span = self.tokens.next().unwrap_or(self.text.len()..self.text.len());
            let newlines = self.text[self.end..span.start].matches('\n').count();
            (self.token, self.end) = (&self.text[span.clone()], span.end);
            if newlines > 0 {
                (starts_line, on_this_line) = (true, self.pending.len());
            }
            if let Some(last) = self.pending[first..].last_mut() {
                last.blank_line_below = newlines > 1;
            }
            if !is_comment(self.token) {
                break;
            }
            self.pending.push(PendingComment {
                text: self.token.trim_end(),
                starts_line,
                leads_token: false,
                blank_line_above: newlines > 1,
                blank_line_below: false,
                column: self.token.starts_with("//").then(|| column_of(self.text, span.start)),
            });
            if !is_inline(self.token) {
                (starts_line, on_this_line) = (true, self.pending.len());
            }
        }
        for comment in &mut self.pending[on_this_line..] {
            comment.leads_token = !matches!(self.token, "," | ")" | "]" | "}");
        }
    }

    /// Shares the comments between two entries among the end of the line before them (`trailing`),
    /// the start of the next entry (`leading`), and lines of their own.
    fn distribute(
        &mut self,
        mut trailing: Option<&mut Vec<String>>,
        mut leading: Option<&mut Vec<String>>,
        lines: &mut Vec<String>,
    ) {
        // A `//` comment directly under a trailing one continues it, unless the next entry starts
        // in that column too.
        let mut continued_column = None;
        let has_line_comment = self.pending.iter().any(|comment| comment.column.is_some());
        let next_column =
            has_line_comment.then(|| column_of(self.text, self.end - self.token.len()));
        for comment in self.pending.drain(..) {
            let text = comment.text.to_owned();
            let continues = continued_column.take().is_some_and(|it| comment.column == Some(it))
                && !comment.blank_line_above;
            let has_room = |slot: &[String]| slot.last().is_none_or(|last| is_inline(last));
            match (&mut trailing, &mut leading) {
                (_, Some(slot)) if comment.leads_token => slot.push(text),
                (Some(slot), _) if continues || (!comment.starts_line && has_room(slot)) => {
                    continued_column = comment.column.filter(|_| comment.column != next_column);
                    slot.push(text);
                }
                _ => {
                    if comment.blank_line_above && lines.last().is_none_or(|last| !last.is_empty())
                    {
                        lines.push(String::new());
                    }
                    lines.push(text);
                    if comment.blank_line_below {
                        lines.push(String::new());
                    }
                }
            }
        }
        if leading.is_none() {
            lines.pop_if(|last| last.is_empty());
        }
    }

    /// Reads a value and its label, up to the comma or bracket that ends it. Returns the label.
    fn entry(&mut self, comments: &mut Comments) -> Option<Step> {
        // `Some(...)` is not written back, so it is no level of the tree.
        let (mut label, mut previous, mut open_somes) = (None, "", 0);
        loop {
            let token = self.token;
            match token {
                "," if open_somes > 0 => {}
                ")" if open_somes > 0 => open_somes -= 1,
                "," | ")" | "]" | "}" | "" => return label,
                _ => {
                    for PendingComment { text, .. } in self.pending.drain(..) {
                        let Comments { after_label, above, .. } = comments;
                        if is_inline(text) { after_label } else { above }.push(text.to_owned());
                    }
                    match token {
                        "(" if previous == "Some" => open_somes += 1,
                        "(" | "[" | "{" => self.group(comments),
                        ":" => {
                            let key = previous.contains('"').then(|| ron::from_str(previous).ok());
                            label = Some(Step::Name(
                                key.flatten().unwrap_or_else(|| previous.to_owned()),
                            ));
                        }
                        _ => {}
                    }
                }
            }
            previous = token;
            self.advance();
        }
    }

    /// Reads from an opening bracket up to its closing one.
    fn group(&mut self, comments: &mut Comments) {
        let mut last: Option<(Step, Comments)> = None;
        self.advance();
        for index in 0.. {
            while self.token == "," {
                self.advance();
            }
            let is_closed = matches!(self.token, ")" | "]" | "}" | "");
            let mut next = Comments::default();
            let trailing =
                last.as_mut().map_or(&mut comments.after_opening, |(_, it)| &mut it.after);
            if is_closed {
                self.distribute(Some(trailing), None, &mut comments.above_closing);
            } else {
                self.distribute(Some(trailing), Some(&mut next.before), &mut next.above);
            }
            if let Some((step, entry)) = last.take().filter(|(_, entry)| !entry.is_empty()) {
                comments.entries.insert(step, Arc::new(entry));
            }
            if is_closed {
                return;
            }
            last = Some((self.entry(&mut next).unwrap_or(Step::Index(index)), next));
        }
    }
}

fn column_of(text: &str, offset: usize) -> usize {
    text[..offset].chars().rev().take_while(|&character| character != '\n').count()
}
