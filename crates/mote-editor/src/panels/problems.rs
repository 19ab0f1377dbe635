//! What is wrong with the document's files, and where.

use egui::text::{LayoutJob, TextFormat};
use egui::{Frame, Margin, RichText, Ui};
use lucide_icons::Icon;
use mote_effect::{Diagnostic, Place};

use crate::action::Action;
use crate::context::PanelContext;
use crate::paths::name_of;
use crate::theme::{self, color, size};
use crate::widgets::{empty_state, menu_entry, scrolling, text_button};

/// How much of a long source line shows on either side of the fault, in characters.
const CONTEXT: usize = 70;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let problems: Vec<_> = cx.tab.problems().cloned().collect();
    if problems.is_empty() {
        return empty_state(ui, Icon::CircleCheck, "Nothing is wrong");
    }
    scrolling(ui, |ui| {
        for missing in &cx.tab.loaded.missing {
            ui.horizontal(|ui| {
                let name = name_of(&missing.path);
                if text_button(ui, "Relink…").accessible_name(format!("Relink {name}")).clicked()
                {
                    cx.send(Action::Relink(missing.clone()));
                }
                ui.add(egui::Label::new(format!("{name} is missing")).truncate());
            });
        }
        for (index, problem) in problems.iter().enumerate() {
            if index > 0 || !cx.tab.loaded.missing.is_empty() {
                ui.separator();
            }
            let document = &cx.tab.document;
            let item = cx.tab.loaded.problem_items.get(problem).copied();
            let item = item.filter(|item| *item < document.item_count());
            let heading = item.map(|item| format!("In {}", document.item_name(item)));
            let link = ui.push_id(index, |ui| show_diagnostic(ui, problem, heading)).inner;
            link.context_menu(|ui| {
                if menu_entry(ui, Some(Icon::Copy), "Copy message", "").clicked() {
                    ui.copy_text(format!("{problem:#}"));
                }
            });
            if link.clicked() {
                cx.send(match item {
                    Some(_) => Action::Select(item),
                    None => Action::OpenExternally(problem.file.clone()),
                });
            }
        }
    });
}

/// Returns the response of the heading, which by default is the place in the file.
pub fn show_diagnostic(
    ui: &mut Ui,
    problem: &Diagnostic,
    heading: Option<String>,
) -> egui::Response {
    let (icon, tint) = if problem.is_error() {
        (Icon::CircleX, color::ERROR)
    } else {
        (Icon::TriangleAlert, color::WARNING)
    };
    let place = problem
        .place
        .as_ref()
        .map(|place| format!(":{}:{}", place.line, place.column))
        .unwrap_or_default();
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing = egui::vec2(size::PADDING, size::GAP);
    let shown = ui.horizontal_top(|ui| {
        ui.label(RichText::new(icon.unicode()).font(theme::icon(14.0)).color(tint));
        ui.vertical(|ui| {
            let heading = heading.unwrap_or_else(|| format!("{}{place}", name_of(&problem.file)));
            let name = RichText::new(heading).font(theme::strong());
            let link =
                ui.link(name.color(color::TEXT)).on_hover_text(problem.file.display().to_string());
            ui.add(
                egui::Label::new(RichText::new(&problem.message).color(color::TEXT_DIM))
                    .selectable(true)
                    .wrap(),
            );
            if let Some(place) =
                problem.place.as_ref().filter(|place| !place.source_line.trim().is_empty())
            {
                let frame = Frame::NONE
                    .fill(color::WELL)
                    .corner_radius(size::RADIUS)
                    .inner_margin(Margin::symmetric(8, 5));
                frame.show(ui, |ui| {
                    ui.take_available_width();
                    ui.add(egui::Label::new(source_line(place, tint)).truncate());
                });
            }
            link
        })
    });
    shown.inner.inner
}

/// The line, with the word at the fault marked.
fn source_line(place: &Place, tint: egui::Color32) -> LayoutJob {
    let letters: Vec<char> = place
        .source_line
        .chars()
        .map(|it| if it.is_control() { ' ' } else { it })
        .chain([' '])
        .collect();
    let start = place.column.saturating_sub(1).min(letters.len() - 1);
    let word = letters[start..]
        .iter()
        .take(CONTEXT)
        .take_while(|it| it.is_alphanumeric() || **it == '_')
        .count();
    let end = start + word.max(1);
    let before: String = letters[start.saturating_sub(CONTEXT)..start].iter().collect();
    let format = |color| TextFormat::simple(theme::code(), color);
    let marked = TextFormat {
        background: tint.gamma_multiply(0.2),
        underline: (1.0, tint).into(),
        ..format(tint)
    };
    let mut line = LayoutJob::default();
    line.append(&format!("{}  ", place.line), 0.0, format(color::TEXT_FAINT));
    line.append(before.trim_start(), 0.0, format(color::TEXT));
    line.append(&String::from_iter(&letters[start..end]), 0.0, marked);
    line.append(&String::from_iter(letters[end..].iter().take(CONTEXT)), 0.0, format(color::TEXT));
    line
}
