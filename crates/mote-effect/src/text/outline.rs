//! The source positions of the fields in a RON text, which the ron crate does not keep.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use super::{
    SyntaxError, document_kinds,
    tokens::{is_comment, tokens},
};
use crate::{FORMAT_VERSION, FileKind, Kind, Place, Step, explain_merge_marker, limits};

/// The fields and list entries of a text, by byte offset. Scanning accepts faulty syntax, so that
/// a newer version is noticed first; ron then reports the faults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    /// In the order written, so the entries inside one follow it.
    entries: Vec<OutlineEntry>,
    pub is_scene: bool,
    /// Scanning stopped at the nesting limit, in a text of a newer version.
    pub is_cut_short: bool,
    /// The value of the outermost record's `version`.
    pub version: Option<Range<usize>>,
    /// The insides of the quoted paths.
    pub paths: Vec<Range<usize>>,
    /// The ends of the types' and variants' names that no brackets follow.
    pub bare_names: Vec<usize>,
}

#[derive(Clone, Debug)]
struct OutlineEntry {
    depth: usize,
    step: Step,
    value_offset: usize,
}

/// An open bracket.
#[derive(Default)]
struct OpenBracket {
    commas: usize,
    /// The index of the entry being read.
    entry: Option<usize>,
    /// `Some(...)` is no step in a path.
    transparent: bool,
    /// A kernel's `values`, where a texture or a vector field may be given as a bare path.
    holds_uniforms: bool,
}

static PATH_FIELDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let records = document_kinds().into_iter().flat_map(|kind| match kind {
        Kind::Record(record) => std::slice::from_ref(record),
        Kind::Choice(choice) => choice.variants.as_slice(),
        _ => &[],
    });
    let fields = records.flat_map(|record| &record.fields).filter(|field| match &field.kind {
        Kind::Optional(kind) => matches!(**kind, Kind::File(_)),
        kind => matches!(kind, Kind::File(_)),
    });
    fields.map(|field| field.name.as_str()).collect()
});

impl Outline {
    pub fn scan(text: &str) -> Result<Self, SyntaxError> {
        let mut outline = Self::default();
        let mut groups: Vec<OpenBracket> = Vec::new();
        let (mut previous, mut field) = ("", "");
        for span in tokens(text) {
            let token = &text[span.clone()];
            if is_comment(token) {
                continue;
            }
            if let Some(message) = explain_merge_marker(&text[span.start..]) {
                return Err(SyntaxError { place: Place::at_byte(text, span.start), message });
            }
            if matches!(token, "(" | ":") && is_type_name(previous) {
                outline.bare_names.pop();
            } else if is_type_name(token) {
                outline.bare_names.push(span.end);
            }
            let depth = groups.iter().filter(|group| !group.transparent).count();
            match (token, groups.last_mut()) {
                (")" | "]" | "}", _) => drop(groups.pop()),
                (",", Some(group)) => {
                    (group.commas, group.entry, field) = (group.commas + 1, None, "");
                }
                (":", Some(OpenBracket { entry: Some(entry), .. })) => {
                    outline.entries[*entry].step = previous.trim_matches('"').into();
                    field = previous;
                }
                (_, Some(OpenBracket { entry: Some(entry), .. })) if previous == ":" => {
                    outline.entries[*entry].value_offset = span.start;
                    if depth == 1 && field == "version" {
                        outline.version.get_or_insert(span.clone());
                    }
                }
                (_, Some(group @ OpenBracket { entry: None, transparent: false, .. })) => {
                    group.entry = Some(outline.entries.len());
                    let step = Step::Index(group.commas);
                    outline.entries.push(OutlineEntry { depth, step, value_offset: span.start });
                }
                _ => {}
            }
            let is_uniforms_file = || {
                groups.last().is_some_and(|group| group.holds_uniforms)
                    && FileKind::of_uniform(token.trim_matches('"')).is_some()
            };
            if token.starts_with('"') && (PATH_FIELDS.contains(field) || is_uniforms_file()) {
                outline.paths.push(span.clone());
            }
            if matches!(token, "(" | "[" | "{") {
                outline.is_scene |= groups.is_empty() && previous == "Scene";
                groups.push(OpenBracket {
                    transparent: previous == "Some",
                    holds_uniforms: token == "{" && field == "values",
                    ..OpenBracket::default()
                });
                // A newer version may nest deeper, and is refused by its number instead.
                if groups.len() > limits::NESTING {
                    if outline
                        .version
                        .clone()
                        .is_some_and(|at| text[at].parse() != Ok(FORMAT_VERSION))
                    {
                        outline.is_cut_short = true;
                        break;
                    }
                    let message = format!("brackets nest over the limit of {}", limits::NESTING);
                    return Err(SyntaxError { place: Place::at_byte(text, span.start), message });
                }
            }
            previous = token;
        }
        Ok(outline)
    }

    /// Like [`Outline::offset_of`] for each path, with one pass over the entries.
    pub fn offsets_of<'a>(&self, paths: impl Iterator<Item = &'a [Step]>) -> Vec<usize> {
        let (mut children, mut open) = (HashMap::new(), Vec::<usize>::new());
        for (index, entry) in self.entries.iter().enumerate() {
            while open.pop_if(|last| self.entries[*last].depth >= entry.depth).is_some() {}
            children.entry((open.last().copied(), &entry.step)).or_insert(index);
            open.push(index);
        }
        let offset = |path: &[Step]| {
            let descend = |at: &mut Option<usize>, step| {
                *at = Some(*children.get(&(*at, step))?);
                *at
            };
            path.iter().scan(None, descend).last().map_or(0, |at| self.entries[at].value_offset)
        };
        paths.map(offset).collect()
    }

    /// Where the value at `path` starts, or failing that the nearest value around it.
    pub fn offset_of(&self, path: &[Step]) -> usize {
        let (mut offset, mut rest) = (0, self.entries.as_slice());
        for (depth, step) in (1..).zip(path) {
            let mut inside = rest.iter().take_while(|entry| entry.depth >= depth);
            let Some(found) = inside.position(|entry| entry.depth == depth && entry.step == *step)
            else {
                break;
            };
            (offset, rest) = (rest[found].value_offset, &rest[found + 1..]);
        }
        offset
    }
}

fn is_type_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_uppercase())
        && !token.starts_with("NaN")
        && token != "None"
}
