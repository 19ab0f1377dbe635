//! Lays a [`Value`] out as RON, the way a person would: short things on one line, defaults left out.

use super::comments::{Comments, is_inline};
use crate::{
    Effect, Emitter, FORMAT_VERSION, Kind, Parameter, Record, Scene, Step, Value,
    number::format_number,
};

const LINE_WIDTH: usize = 100;
pub(super) const INDENT: &str = "    ";

/// A part of a document, in the form that [`value_from_ron`](crate::value_from_ron) reads.
pub fn value_to_ron(kind: &Kind, value: &Value) -> String {
    LayoutNode::of(kind, value, &Comments::default()).into_text()
}

pub(crate) fn write_document(kind: &Kind, content: &Value, comments: &Comments) -> String {
    let mut root = LayoutNode::of(kind, content, comments);
    let version =
        LayoutNode::word(FORMAT_VERSION.to_string(), comments.of_entry(&"version".into()));
    root.entries.insert(0, version.labelled("version"));
    root.into_text() + "\n"
}

/// A word, or entries between an opening and a closing bracket.
struct LayoutNode<'a> {
    /// With its colon and space. Empty in a list.
    label: String,
    opening: String,
    entries: Vec<LayoutNode<'a>>,
    /// Empty for a word.
    closing: &'static str,
    wrap: Wrap,
    comments: &'a Comments,
    /// Comments on parts of the value that are not written. They go above the closing bracket, or above a word.
    displaced: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wrap {
    Never,
    IfTooWide,
    /// One entry a line, however short they are.
    Always,
}

impl<'a> LayoutNode<'a> {
    fn word(opening: String, comments: &'a Comments) -> Self {
        let (label, entries, displaced) = (String::new(), Vec::new(), comments.inner_lines());
        Self { label, opening, entries, closing: "", wrap: Wrap::Never, comments, displaced }
    }

    fn group(
        opening: &str,
        entries: impl Iterator<Item = Self>,
        closing: &'static str,
        comments: &'a Comments,
    ) -> Self {
        let entries: Vec<_> = entries.collect();
        let has_comment_lines = !comments.above_closing.is_empty()
            || comments.after_opening.iter().any(|it| !entries.is_empty() || !is_inline(it));
        let wrap = if has_comment_lines || entries.iter().any(Self::needs_own_line) {
            Wrap::Always
        } else if entries.is_empty() {
            Wrap::Never
        } else {
            Wrap::IfTooWide
        };
        let (label, opening) = (String::new(), opening.to_owned());
        Self { label, opening, entries, closing, wrap, comments, displaced: Vec::new() }
    }

    fn needs_own_line(&self) -> bool {
        self.wrap == Wrap::Always
            || !self.comments.above.is_empty()
            || !self.displaced.is_empty()
            || !self.comments.after.iter().all(|comment| is_inline(comment))
    }

    fn labelled(self, label: &str) -> Self {
        Self { label: format!("{label}: "), ..self }
    }

    fn of(kind: &Kind, value: &Value, comments: &'a Comments) -> Self {
        let inner = match kind {
            Kind::Optional(kind) => return Self::of(kind, value, comments),
            Kind::List(kind) | Kind::Map(kind) => kind,
            _ => kind,
        };
        let at = |index: usize| comments.of_entry(&index.into());
        match value {
            Value::Absent => Self::word("None".to_owned(), comments),
            Value::Flag(flag) => Self::word(flag.to_string(), comments),
            Value::Number(value) => Self::word(format_number(*value), comments),
            Value::Numbers(numbers) => match (kind, numbers.as_slice()) {
                (Kind::Ranged, [min, max]) if min == max && !comments.has_inner() => {
                    Self::word(format_number(*min), comments)
                }
                _ => {
                    let entry =
                        |(index, it): (usize, &f64)| Self::word(format_number(*it), at(index));
                    let mut node =
                        Self::group("(", numbers.iter().enumerate().map(entry), ")", comments);
                    if node.wrap == Wrap::IfTooWide {
                        node.wrap = Wrap::Never;
                    }
                    node
                }
            },
            Value::Text(text) => Self::word(quoted(text), comments),
            Value::List(list) => {
                let entry = |(index, entry)| Self::of(inner, entry, at(index));
                Self::group("[", list.iter().enumerate().map(entry), "]", comments)
            }
            Value::Map(map) => {
                let entry = |(name, value): (&String, _)| {
                    let comments = comments.of_entry(&name.as_str().into());
                    Self::of(inner, value, comments).labelled(&quoted(name))
                };
                let mut node = Self::group("{", map.iter().map(entry), "}", comments);
                // A uniform or an override at its default has no entry, so its comments go under its name.
                for (step, unset) in &comments.entries {
                    if let Step::Name(name) = step
                        && !map.contains_key(name)
                    {
                        node.displaced.push(format!("// {}:", quoted(name)));
                        node.displaced.extend(unset.all_lines());
                        node.wrap = Wrap::Always;
                    }
                }
                node
            }
            // Where any kind may stand, a record is known by a field's name. A parameter is set by its own.
            Value::Record(record) => {
                let keep_first_field =
                    *kind == Kind::Any || record.kind == Parameter::record_kind();
                Self::record(record, keep_first_field, comments)
            }
        }
    }

    fn record(record: &Record, keep_first_field: bool, comments: &'a Comments) -> Self {
        let kind = record.kind;
        if kind.fields.is_empty() && !comments.has_inner() {
            return Self::word(kind.name.to_owned(), comments);
        }
        let entries = record.fields().enumerate().filter_map(|(index, (field, value))| {
            if kind.positional {
                return Some(Self::of(&field.kind, value, comments.of_entry(&index.into())));
            }
            let comments = comments.of_field(&field.name);
            let written =
                *value != field.default || !comments.is_empty() || (keep_first_field && index == 0);
            written.then(|| Self::of(&field.kind, value, comments).labelled(&field.name))
        });
        let mut node = Self::group(&format!("{}(", kind.name), entries, ")", comments);
        let is_document = [Effect::record_kind(), Scene::record_kind()].contains(&kind);
        if is_document || kind == Emitter::record_kind() {
            node.wrap = Wrap::Always;
        }
        node
    }

    /// Everything up to and including the opening bracket.
    fn write_head(&self, text: &mut String) {
        let spaced = |comment: &'a String| [comment.as_str(), " "];
        text.extend(self.comments.before.iter().flat_map(spaced));
        text.push_str(&self.label);
        text.extend(self.comments.after_label.iter().flat_map(spaced));
        text.push_str(&self.opening);
    }

    fn write_flat(&self, text: &mut String) {
        self.write_head(text);
        if !self.closing.is_empty() {
            text.push_str(&self.comments.after_opening.join(" "));
        }
        for (index, entry) in self.entries.iter().enumerate() {
            text.push_str(if index > 0 { ", " } else { "" });
            entry.write_flat(text);
            text.extend(entry.comments.after.iter().flat_map(|comment| [" ", comment]));
        }
        text.push_str(self.closing);
    }

    fn into_text(self) -> String {
        let mut text = String::new();
        self.write_on_own_lines(0, true, "", &mut text);
        write_comment_lines(&self.comments.below, 0, false, &mut text);
        text.trim_matches('\n').to_owned()
    }

    /// Starts a new line. `is_first` says that only an opening bracket stands above.
    fn write_on_own_lines(&self, depth: usize, is_first: bool, comma: &str, text: &mut String) {
        let is_word = self.closing.is_empty();
        let above = self.comments.above.iter().chain(self.displaced.iter().filter(|_| is_word));
        write_comment_lines(above, depth, is_first, text);
        start_line(depth, text);
        self.write_value(depth, text);
        text.push_str(comma);
        write_trailing(&self.comments.after, text);
    }

    fn write_value(&self, depth: usize, text: &mut String) {
        let is_bare = self.entries.is_empty() && !self.comments.has_inner();
        if self.wrap != Wrap::Always || is_bare {
            let start = text.len();
            self.write_flat(text);
            let fits = depth * INDENT.len() + text[start..].chars().count() < LINE_WIDTH;
            if fits || is_bare || self.wrap == Wrap::Never {
                return;
            }
            text.truncate(start);
        }
        self.write_head(text);
        write_trailing(&self.comments.after_opening, text);
        for (index, entry) in self.entries.iter().enumerate() {
            entry.write_on_own_lines(depth + 1, index == 0, ",", text);
        }
        let last_lines = self.comments.above_closing.iter().chain(&self.displaced);
        write_comment_lines(last_lines, depth + 1, self.entries.is_empty(), text);
        start_line(depth, text);
        text.push_str(self.closing);
    }
}

fn start_line(depth: usize, text: &mut String) {
    text.push('\n');
    text.extend(std::iter::repeat_n(INDENT, depth));
}

/// An empty entry is a blank line, which is left out directly under an opening bracket.
fn write_comment_lines<'a>(
    lines: impl IntoIterator<Item = &'a String>,
    depth: usize,
    is_first: bool,
    text: &mut String,
) {
    for line in lines.into_iter().skip_while(|line| is_first && line.is_empty()) {
        start_line(if line.is_empty() { 0 } else { depth }, text);
        text.push_str(line);
    }
}

/// Ends the line with these comments. Those after a `//` comment continue it, aligned under it.
fn write_trailing(comments: &[String], text: &mut String) {
    let mut column = None;
    for comment in comments {
        match column {
            Some(column) => text.extend(["\n", &" ".repeat(column)]),
            None => text.push(' '),
        }
        if comment.starts_with("//") {
            column = Some(text.chars().rev().take_while(|&it| it != '\n').count());
        }
        text.push_str(comment);
    }
}

/// Uses only the escapes that a path may hold too.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() => quoted.extend(character.escape_unicode()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
