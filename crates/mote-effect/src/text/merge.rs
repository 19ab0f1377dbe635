//! Carries an edit over to a text in its author's own layout, so that only what changed is rewritten.
//!
//! It is a three-way merge of syntax trees. `typed` is the file, `old` is the same document in the
//! saved form, and `new` is the edited document in the saved form. Where `old` and `new` agree,
//! `typed` is kept byte for byte.

use std::collections::{HashMap, VecDeque};

use super::{
    syntax::{Entry, Group, Node},
    tokens::{is_comment, tokens},
    write::INDENT,
};

/// All three texts end their lines with `\n`. The caller checks that the result reads as `new` does.
pub(crate) fn merge(typed: &str, old: &str, new: &str) -> Option<String> {
    let root = Node::parse(typed)?;
    let indent = root.text.lines().skip(1).map(indent_of).find(|it| !it.is_empty());
    let mut merger =
        Merger { new_text: new, indent: indent.unwrap_or(INDENT), out: typed[..root.start].into() };
    merger.value(&root, &Node::parse(old)?, &Node::parse(new)?);
    Some(merger.out + &typed[root.start + root.text.len()..])
}

/// One entry of a merged group.
#[derive(Clone, Copy)]
enum Merged<'a> {
    /// The typed entry at this index, with its old and new values unless it stays as it is.
    Kept(usize, Option<[&'a Node<'a>; 2]>),
    Added(&'a Entry<'a>),
}

struct Merger<'a> {
    new_text: &'a str,
    /// One level of the typed text's indentation.
    indent: &'a str,
    out: String,
}

impl Merger<'_> {
    fn value(&mut self, typed: &Node<'_>, old: &Node<'_>, new: &Node<'_>) {
        if old.text == new.text {
            return self.out.push_str(typed.text);
        }
        let merged = match (&typed.group, &old.group, &new.group) {
            (Some(typed), ..) if typed.name == "Some" && new.text != "None" => {
                Some((typed, vec![Merged::Kept(0, Some([old, new]))]))
            }
            (Some(typed), Some(old), Some(new)) => {
                match_entries(typed, old, new).map(|it| (typed, it))
            }
            _ => None,
        };
        match merged.filter(|(typed, entries)| !typed.entries.is_empty() && !entries.is_empty()) {
            Some((typed, entries)) => self.group(typed, &entries),
            None => self.push_new(new.text, new),
        }
    }

    fn group(&mut self, typed: &Group<'_>, entries: &[Merged<'_>]) {
        self.out.push_str(typed.opening);
        let has_last_comma = typed.entries.last().is_some_and(|it| it.has_comma);
        let mut is_kept = vec![false; typed.entries.len()];
        for entry in entries {
            if let Merged::Kept(index, _) = entry {
                is_kept[*index] = true;
            }
        }
        let (mut previous, mut trail) = (None, typed.opening);
        for (position, entry) in entries.iter().enumerate() {
            let comma = if position + 1 < entries.len() || has_last_comma { "," } else { "" };
            match *entry {
                Merged::Kept(index, change) => {
                    let own = &typed.entries[index];
                    self.push_space(kept_lead(typed, index, position, &is_kept), trail);
                    self.out.push_str(own.label);
                    match change {
                        Some([old, new]) => self.value(&own.value, old, new),
                        None => self.out.push_str(own.value.text),
                    }
                    self.out.extend([own.before_comma, comma, own.trail]);
                    (previous, trail) = (Some(index), own.trail);
                }
                Merged::Added(new) => {
                    let next = entries[position..].iter().find_map(|it| match it {
                        Merged::Kept(index, _) => Some(*index),
                        Merged::Added(_) => None,
                    });
                    let neighbor = if position == 0 { 0 } else { next.or(previous).unwrap_or(0) };
                    let space = space_before(&typed.entries[neighbor]);
                    let comments = new.lead.trim_start();
                    let needs_line = comments.contains('\n') && !space.contains('\n');
                    let space = if space.is_empty() && position > 0 { " " } else { space };
                    self.push_space(space, if needs_line { "//" } else { trail });
                    for part in [comments, new.label, new.value.text, new.before_comma] {
                        self.push_new(part, &new.value);
                    }
                    self.out.push_str(comma);
                    self.push_new(new.trail, &new.value);
                    trail = new.trail;
                }
            }
        }
        self.push_space(typed.closing, trail);
    }

    /// Writes `space`, with a line break first if `before` ends in a comment that would swallow what follows.
    fn push_space(&mut self, space: &str, before: &str) {
        let is_open = tokens(before).last().is_some_and(|it| before[it].starts_with("//"));
        if is_open && !space.trim_start_matches([' ', '\t']).starts_with('\n') {
            let indent = indent_at(&self.out, self.out.len()).to_owned();
            self.out.extend(["\n", &indent, space.trim_start()]);
        } else {
            self.out.push_str(space);
        }
    }

    /// Writes a part of the new text that is at the depth of `node`, indented as the typed text is.
    fn push_new(&mut self, text: &str, node: &Node<'_>) {
        let Some((first, rest)) = text.split_once('\n') else { return self.out.push_str(text) };
        let own = indent_at(self.new_text, node.start);
        let wanted = indent_at(&self.out, self.out.len()).to_owned();
        self.out.push_str(first);
        for line in rest.split('\n') {
            self.out.push('\n');
            let Some(line) = line.strip_prefix(own) else {
                self.out.push_str(line);
                continue;
            };
            let code = line.trim_start_matches(INDENT);
            let levels = (line.len() - code.len()) / INDENT.len();
            self.out.extend([&wanted, &self.indent.repeat(levels), code]);
        }
    }
}

/// What stands before a typed entry that now has `position` in its group.
fn kept_lead<'a>(typed: &Group<'a>, index: usize, position: usize, is_kept: &[bool]) -> &'a str {
    let lead = typed.entries[index].lead;
    if !lead.trim().is_empty() || (index, position) == (0, 0) {
        return lead;
    }
    if position == 0 {
        return space_before(&typed.entries[0]);
    }
    if lead.contains('\n') {
        return lead;
    }
    // It starts the line that a removed entry started.
    let removed = (1..index).rev().take_while(|&other| !is_kept[other]);
    let line =
        removed.map(|other| space_before(&typed.entries[other])).find(|it| it.contains('\n'));
    line.unwrap_or(if index == 0 { " " } else { lead })
}

/// The line break and indentation before an entry, or else the spaces.
fn space_before<'a>(entry: &Entry<'a>) -> &'a str {
    match entry.lead.rfind('\n') {
        Some(at) => &entry.lead[at..=at + indent_of(&entry.lead[at + 1..]).len()],
        None => indent_of(entry.lead),
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The indentation of the line that holds `offset`.
fn indent_at(text: &str, offset: usize) -> &str {
    indent_of(&text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..])
}

fn comments<const N: usize>(parts: [&str; N]) -> Vec<&str> {
    let all = parts.into_iter().flat_map(|part| tokens(part).map(move |span| &part[span]));
    all.filter(|token| is_comment(token)).collect()
}

fn has_same_comments(old: &Entry<'_>, new: &Entry<'_>) -> bool {
    let [old, new] = [old, new].map(|it| comments([it.lead, it.label, it.before_comma, it.trail]));
    old == new
}

/// `None` if the group has to be written anew.
fn match_entries<'a>(
    typed: &'a Group<'a>,
    old: &'a Group<'a>,
    new: &'a Group<'a>,
) -> Option<Vec<Merged<'a>>> {
    if old.name != new.name
        || comments([old.opening, old.closing]) != comments([new.opening, new.closing])
    {
        return None;
    }
    if typed.entries.first()?.key.is_some() {
        return Some(match_keys(typed, old, new));
    }
    let (count, is_tuple) = (typed.entries.len(), typed.closing.ends_with(')'));
    let sources = if is_tuple {
        // A colour may be typed without its alpha.
        let untyped = |group: &Group<'a>| {
            Some(Vec::from_iter(group.entries.get(count..)?.iter().map(|it| it.value.text)))
        };
        (untyped(old)? == untyped(new)?).then(|| (0..count).map(Some).collect())?
    } else {
        (old.entries.len() == count).then(|| match_list(&old.entries, &new.entries))?
    };
    let merged = sources.into_iter().zip(&new.entries).map(|(source, new)| {
        match source.filter(|&index| has_same_comments(&old.entries[index], new)) {
            Some(index) => Merged::Kept(index, Some([&old.entries[index].value, &new.value])),
            None => Merged::Added(new),
        }
    });
    Some(merged.collect())
}

/// Typed fields keep their order, and a new one follows the field that it follows in the saved form.
fn match_keys<'a>(typed: &'a Group<'a>, old: &'a Group<'a>, new: &'a Group<'a>) -> Vec<Merged<'a>> {
    let find = |group: &'a Group<'a>, key| group.entries.iter().find(|it| it.key == key);
    let mut merged = Vec::new();
    for (index, own) in typed.entries.iter().enumerate() {
        // A field that is typed at its default is in neither saved form until it changes.
        let entry = match (find(old, own.key), find(new, own.key)) {
            (None, None) => Merged::Kept(index, None),
            (Some(_), None) => continue,
            (old, Some(new)) if has_same_comments(old.unwrap_or(own), new) => {
                Merged::Kept(index, Some([&old.unwrap_or(own).value, &new.value]))
            }
            (_, Some(new)) => Merged::Added(new),
        };
        merged.push((own.key, entry));
    }
    let mut next = 0;
    for entry in &new.entries {
        match merged.iter().position(|(key, _)| *key == entry.key) {
            Some(at) => next = at + 1,
            None if find(old, entry.key).is_some_and(|it| it.value.text == entry.value.text) => {}
            None => {
                merged.insert(next, (entry.key, Merged::Added(entry)));
                next += 1;
            }
        }
    }
    merged.into_iter().map(|(_, entry)| entry).collect()
}

/// The old index of each new entry: that of an equal one, else of one with its name, else of one of its type.
fn match_list<'a>(old: &[Entry<'a>], new: &[Entry<'a>]) -> Vec<Option<usize>> {
    let (mut sources, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    let identity = |entry: &Entry<'a>, pass: u8| {
        let group = entry.value.group.as_ref();
        Some(match pass {
            0 => (entry.value.text, comments([entry.lead, entry.trail])),
            1 => (group?.entries.iter().find(|it| it.key == Some("name"))?.value.text, Vec::new()),
            _ => (group.map_or("", |it| it.name), Vec::new()),
        })
    };
    for pass in 0..3 {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (index, entry) in old.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            if let Some(identity) = identity(entry, pass) {
                free.entry(identity).or_default().push_back(index);
            }
        }
        for (source, entry) in sources.iter_mut().zip(new).filter(|(it, _)| it.is_none()) {
            *source = identity(entry, pass).and_then(|it| free.get_mut(&it)?.pop_front());
            source.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    sources
}
