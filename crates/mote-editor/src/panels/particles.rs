//! The living particles of the selected emitter, and what its kernels pass to `debug`.

use egui::{Color32, Ui};
use lucide_icons::Icon;
use mote_kernel::DebugReading;

use crate::files::name_of;
use crate::measures::{EmitterFigures, Table};
use crate::session::Session;
use crate::theme::{color, size};
use crate::widgets::table::{LINE, Line};
use crate::widgets::{compact, empty_state, grouped};

const NUMBER_WIDTH: f32 = 56.0;
const ID_WIDTH: f32 = 70.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some((index, _)) = session.document.selected_emitter() else {
        return empty_state(ui, Icon::Table, "Select an emitter to list its particles");
    };
    let measures = &mut session.measures;
    measures.wanted.table = Some(index);
    egui::Frame::NONE.inner_margin(size::PADDING).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(table) = measures.table.as_ref().filter(|table| table.emitter == index) {
            debug_lines(ui, &measures.debug);
            let jump =
                summary(ui, table, &measures.emitters.get(index).cloned().unwrap_or_default());
            rows(ui, table, jump);
        }
    });
}

/// Numbers side by side, in the colour of an error if one is not finite.
pub fn numbers(values: impl Iterator<Item = f64> + Clone) -> (String, Color32) {
    let tint = if values.clone().all(f64::is_finite) { color::TEXT } else { color::ERROR };
    (values.map(compact).collect::<Vec<_>>().join(",  "), tint)
}

fn debug_lines(ui: &mut Ui, readings: &[DebugReading]) {
    const FIGURE: &[f32] = &[200.0, 200.0, 80.0];
    if readings.is_empty() {
        return;
    }
    Line::header(ui, "Debug value", &["Least", "Greatest", "Calls", "Not finite"], FIGURE);
    for DebugReading { site, calls, non_finite, min, max, .. } in readings {
        let name = format!("{}   {}:{}", site.expression, name_of(&site.file), site.line);
        let faults = if *non_finite > 0 { color::ERROR } else { color::TEXT_FAINT };
        let figures = [
            numbers(min.iter().copied()),
            numbers(max.iter().copied()),
            (grouped((*calls).into()), color::TEXT_DIM),
            (grouped((*non_finite).into()), faults),
        ];
        Line::new(&name, &figures, FIGURE).show(ui);
    }
    ui.add_space(size::PADDING);
}

/// Gives the row to scroll to, when the user asks for it.
fn summary(ui: &mut Ui, table: &Table, figures: &EmitterFigures) -> Option<usize> {
    let shown = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * size::PADDING;
        let (listed, name) = (table.ids.len() as u64, &figures.name);
        let of = if listed * 10 < figures.alive * 9 {
            format!(" of {}", grouped(figures.alive))
        } else {
            String::new()
        };
        ui.colored_label(color::TEXT_DIM, format!("{}{of} in {name}", grouped(listed)));
        if figures.non_finite > 0 {
            ui.colored_label(
                color::ERROR,
                format!("{} removed for a NaN or an infinity", grouped(figures.non_finite)),
            );
        }
        let Some(row) = table.first_non_finite_row() else {
            ui.weak("Every number here is finite");
            return None;
        };
        let text = format!("Go to the first NaN or infinity: particle {}", table.ids[row]);
        ui.link(egui::RichText::new(text).color(color::ERROR)).clicked().then_some(row)
    });
    shown.inner
}

fn rows(ui: &mut Ui, table: &Table, jump: Option<usize>) {
    let widths: Vec<_> =
        table.columns.iter().map(|(_, count)| *count as f32 * NUMBER_WIDTH + 16.0).collect();
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.set_width(ID_WIDTH + widths.iter().sum::<f32>());
        let titles = table.columns.iter().map(|(name, _)| name.as_str());
        Line::header(ui, "id", &titles.collect::<Vec<_>>(), &widths);
        let mut area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(row) = jump {
            area = area.vertical_scroll_offset(row as f32 * LINE);
        }
        area.show_rows(ui, LINE, table.ids.len(), |ui, rows| {
            for row in rows {
                let mut rest = table.row(row);
                let cells = table.columns.iter().map(|(_, count)| {
                    let cell = rest.split_off(..*count).unwrap_or_default();
                    numbers(cell.iter().map(|number| f64::from(*number)))
                });
                Line::new(&table.ids[row].to_string(), &cells.collect::<Vec<_>>(), &widths)
                    .show(ui);
            }
        });
    });
}
