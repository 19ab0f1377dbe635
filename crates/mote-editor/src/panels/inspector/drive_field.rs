//! Choosing the field that a parameter drives, from a list with the inspector's own names and a search.

use egui::{Key, Rect, Ui};
use lucide_icons::Icon;
use mote_effect::{FieldPath, Step};

use crate::library::searchable;
use crate::widgets::{menu_entry, or_none, search_dropdown, title};

/// `Emission 1 › Rate` for `emission[0].rate`.
pub fn label(field: &str) -> String {
    let Ok(path) = field.parse::<FieldPath>() else { return or_none(field).to_owned() };
    let mut label = String::new();
    for (at, step) in path.iter().enumerate() {
        let is_color = || {
            path[..at].last().is_some_and(|it| matches!(it, Step::Name(it) if it.contains("color")))
        };
        match step {
            Step::Name(name) if name == "values" => {}
            Step::Name(name) if at == 0 => label += &title(name),
            Step::Name(name) => label += &format!(" › {}", title(name)),
            Step::Index(index @ 0..4) if at + 1 == path.len() => {
                label.extend([' ', if is_color() { b"RGBA" } else { b"XYZW" }[*index].into()]);
            }
            Step::Index(index) => label += &format!(" {}", index + 1),
        }
    }
    label
}

/// `fields` is called only while the list is open. Enter takes the first that matches the search.
pub fn pick_field(
    ui: &mut Ui,
    rect: Rect,
    current: &str,
    fields: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    search_dropdown(ui, rect, "Field", &label(current), "Search the fields", |ui, query| {
        let (query, mut chosen) = (searchable(query), None);
        let mut enter = !query.is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
        for field in fields() {
            let label = label(&field);
            let key = searchable(&label);
            // Single components would make the list three times as long, so they wait for a search.
            let is_listed = !query.is_empty() || !field.ends_with(']') || field == current;
            if is_listed && query.split_whitespace().all(|word| key.contains(word)) {
                let entry = menu_entry(ui, (field == current).then_some(Icon::Check), &label, "");
                if entry.on_hover_text(&field).clicked() || std::mem::take(&mut enter) {
                    chosen = Some(field);
                }
            }
        }
        chosen
    })
}
