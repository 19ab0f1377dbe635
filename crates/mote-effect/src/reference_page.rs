//! The tables of docs/effect-reference.md, made from the declarations.

use crate::{Field, Kind, RecordKind, Value, limits, text, value_to_ron};

/// Markdown with a section for each type of the effect and scene files.
pub fn reference_tables() -> String {
    let mut page = String::new();
    for kind in text::document_kinds() {
        match kind {
            Kind::Record(record) => page += &section("##", record),
            Kind::Choice(choice) => {
                page += &format!("\n## {}\n\n{}\n", choice.name, choice.doc);
                if choice.variants.iter().all(|variant| variant.fields.is_empty()) {
                    page += "\n| Value | Meaning |\n| --- | --- |\n";
                    let row = |variant: &RecordKind| {
                        format!("| `{}` | {} |\n", variant.name, variant.doc)
                    };
                    page.extend(choice.variants.iter().map(row));
                } else {
                    page.extend(choice.variants.iter().map(|variant| section("###", variant)));
                }
            }
            _ => {}
        }
    }
    page
}

fn section(level: &str, record: &RecordKind) -> String {
    let mut text = format!("\n{level} {}\n\n{}\n", record.name, record.doc);
    if record.positional {
        text += &format!("Written `{}({})`.\n", record.name, record.field_names.join(", "));
    }
    if !record.fields.is_empty() {
        text += "\n| Field | Holds | Default | Meaning |\n| --- | --- | --- | --- |\n";
    }
    for field in &record.fields {
        let default = match &field.default {
            Value::Absent => "none".to_owned(),
            value => format!("`{}`", value_to_ron(&field.kind, value)),
        };
        text += &format!("| `{}` | {} | {default} | {} |\n", field.name, holds(field), field.doc);
    }
    text
}

fn holds(field: &Field) -> String {
    let mut text = type_name(&field.kind);
    if !field.unit.is_empty() {
        text += &format!(", in {}", field.unit);
    }
    let (low, high) = (*field.limits.start(), *field.limits.end());
    match (low > -limits::MAGNITUDE, high < limits::MAGNITUDE) {
        (true, true) => text + &format!(", {low} to {high}"),
        (true, false) => text + &format!(", from {low}"),
        (false, true) => text + &format!(", up to {high}"),
        (false, false) => text,
    }
}

fn type_name(kind: &Kind) -> String {
    let link = |name: &str| format!("[{name}](#{})", name.to_lowercase());
    match kind {
        Kind::Record(record) => link(record.name),
        Kind::Choice(choice) => link(choice.name),
        Kind::Optional(kind) => type_name(kind),
        Kind::List(kind) => format!("a list, each {}", type_name(kind)),
        Kind::Map(kind) => format!("a map of names, each to {}", type_name(kind)),
        _ => kind.in_words(),
    }
}
