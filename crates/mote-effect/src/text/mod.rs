//! The RON form of a [`Value`].

mod comments;
mod line_ending;
mod merge;
mod outline;
mod read;
mod syntax;
mod tokens;
mod typos;
mod write;

use std::path::Path;

pub use comments::Comments;
pub use line_ending::LineEnding;
pub(crate) use merge::merge;
pub(crate) use outline::Outline;
pub(crate) use read::read;
pub use typos::explain_merge_marker;
pub use write::value_to_ron;
pub(crate) use write::write_document;

use crate::{
    Described, Diagnostic, Effect, Field, Kind, Place, Scene, Value, check_field,
    kernel_use::kernel_value_records,
};

/// Text that is not RON, or not RON of the expected kind.
#[derive(Debug)]
pub(crate) struct SyntaxError {
    place: Place,
    message: String,
}

impl SyntaxError {
    pub(crate) fn in_file(self, file: &Path) -> Diagnostic {
        Diagnostic::error(file, self.message).at(self.place)
    }
}

/// Reads and checks a part of a document, such as an emitter from the clipboard.
/// `origin` names the text in messages.
pub fn value_from_ron(kind: &Kind, text: &str, origin: &Path) -> Result<Value, Diagnostic> {
    let text = &LineEnding::normalize(text);
    let outline = Outline::scan(text).map_err(|error| error.in_file(origin))?;
    let value = read(kind, text, &outline).map_err(|error| error.in_file(origin))?;
    check_field(&Field::new("", "", kind.clone(), Value::Absent), &value).map_err(|fault| {
        let place = Place::at_byte(text, outline.offset_of(&fault.field));
        Diagnostic::error(origin, fault).at(place)
    })?;
    Ok(value)
}

/// Every record and choice that a file can hold, each once, outer ones first.
pub(crate) fn document_kinds() -> Vec<Kind> {
    let mut kinds = Vec::new();
    visit_named_kinds(&Effect::kind(), &mut kinds);
    visit_named_kinds(&Scene::kind(), &mut kinds);
    kinds
}

/// Visits the record or choice that `kind` holds and all those inside it, each once.
fn visit_named_kinds(kind: &Kind, seen: &mut Vec<Kind>) {
    let records = match kind {
        _ if seen.contains(kind) => return,
        Kind::Optional(kind) | Kind::List(kind) | Kind::Map(kind) => {
            return visit_named_kinds(kind, seen);
        }
        Kind::Any => {
            for record in kernel_value_records() {
                visit_named_kinds(&Kind::Record(record), seen);
            }
            return;
        }
        Kind::Record(record) => std::slice::from_ref(*record),
        Kind::Choice(choice) => choice.variants.as_slice(),
        _ => return,
    };
    seen.push(kind.clone());
    for field in records.iter().flat_map(|record| &record.fields) {
        visit_named_kinds(&field.kind, seen);
    }
}
