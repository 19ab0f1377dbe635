//! The living particles of the selected emitter or instance, and what its kernels pass to `debug`.

use egui::{Color32, Ui, vec2};
use lucide_icons::Icon;
use mote_kernel::DebugReading;

use crate::action::{Action, Demand};
use crate::context::PanelContext;
use crate::paths::name_of;
use crate::playback::STEP;
use crate::stats::{EmitterId, ParticleTable, TracedParticle};
use crate::theme::{color, size};
use crate::widgets::table::{LINE, TableRow};
use crate::widgets::{compact, empty_state, grouped, select};

const NUMBER_WIDTH: f32 = 56.0;
const ID_WIDTH: f32 = 70.0;
const CHOOSER_WIDTH: f32 = 200.0;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let document = &cx.tab.document;
    if document.selected_emitter().is_none() && document.selected_instance().is_none() {
        let item = if document.scene().is_some() { "instance" } else { "emitter" };
        return empty_state(ui, Icon::Table, &format!("Select an {item} to list its particles"));
    }
    egui::Frame::NONE.inner_margin(size::PADDING).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        match choose_source(ui, cx) {
            Some((source, clock_start)) => list(ui, cx, source, clock_start),
            None => empty_state(ui, Icon::Table, "This instance is not playing"),
        }
    });
}

/// The emitter to list, and the playhead's time at which its effect's clock reads 0.
fn choose_source(ui: &mut Ui, cx: &PanelContext<'_>) -> Option<(EmitterId, f64)> {
    let index = cx.tab.document.selected_index()?;
    if let Some(effect) = cx.tab.document.effect() {
        return Some((EmitterId { instance: 0, emitter: index }, -effect.prewarm));
    }
    let instance = cx.tab.document.instances().get(index).filter(|it| it.enabled && !it.hidden)?;
    let effect = cx.tab.loaded.effect(&instance.effect)?;
    let names: Vec<_> = effect.emitters.iter().map(|it| it.name.as_str()).zip(0..).collect();
    let id = ui.make_persistent_id(("emitter", &*instance.effect));
    let chosen: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut emitter = chosen.min(names.len().checked_sub(1)?);
    let (_, rect) =
        ui.allocate_space(vec2(ui.available_width().clamp(0.0, CHOOSER_WIDTH), size::ROW));
    select(ui, rect, "Listed emitter", &names, &mut emitter);
    ui.data_mut(|data| data.insert_temp(id, emitter));
    let start = (instance.start / STEP).round() * STEP;
    Some((EmitterId { instance: index, emitter }, start - effect.prewarm))
}

fn list(ui: &mut Ui, cx: &PanelContext<'_>, source: EmitterId, clock_start: f64) {
    let stats = &cx.tab.stats;
    cx.demand(Demand::ParticleTable(source));
    let Some(table) = stats.table.as_ref().filter(|table| table.source == source) else {
        return;
    };
    debug_lines(ui, &table.debug);
    super::kernel_textures::show(ui, &table.textures);
    let figures = &table.emitter;
    let traced = stats.traced.as_ref().filter(|it| it.source == source);
    let marked = traced.and_then(|it| table.ids.binary_search(&it.id).ok());
    // The table may still be that of the later time, which lacks the particle.
    let scroll_pending = ui.make_persistent_id("scroll pending");
    let mut jump =
        marked.filter(|_| ui.data_mut(|data| data.remove_temp::<bool>(scroll_pending)).is_some());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * size::PADDING;
        jump = jump.or(summary(ui, table));
        if figures.non_finite > 0 {
            ui.colored_label(
                color::ERROR,
                format!("{} removed for a NaN or an infinity", grouped(figures.non_finite)),
            );
        }
        if let Some((id, step)) = figures.first_non_finite
            && ui
                .link(format!("Go back to the first: particle {id}"))
                .on_hover_text("Pauses one step before it was removed.")
                .clicked()
        {
            ui.data_mut(|data| data.insert_temp(scroll_pending, true));
            cx.send(Action::TraceParticle(TracedParticle { source, id }));
            cx.send(Action::Seek(clock_start + (step as f64 - 1.0) * STEP));
        }
    });
    rows(ui, table, jump, marked);
}

fn numbers(values: &[f64]) -> (String, Color32) {
    (values.iter().copied().map(compact).collect::<Vec<_>>().join(",  "), color::TEXT)
}

fn debug_lines(ui: &mut Ui, readings: &[DebugReading]) {
    const FIGURE: &[f32] = &[200.0, 200.0, 80.0];
    if readings.is_empty() {
        return;
    }
    TableRow::header(ui, "Debug value", &["Least", "Greatest", "Calls", "Not finite"], FIGURE);
    for DebugReading { site, calls, non_finite, min, max, .. } in readings {
        let name = format!("{}   {}:{}", site.expression, name_of(&site.file), site.line);
        let faults = if *non_finite > 0 { color::ERROR } else { color::TEXT_FAINT };
        let figures = [
            numbers(min),
            numbers(max),
            (grouped((*calls).into()), color::TEXT_DIM),
            (grouped((*non_finite).into()), faults),
        ];
        TableRow::new(&name, &figures, FIGURE).show(ui);
    }
    ui.add_space(size::PADDING);
}

/// Returns the row to scroll to, when the user asks for it.
fn summary(ui: &mut Ui, table: &ParticleTable) -> Option<usize> {
    let figures = &table.emitter;
    let (listed, name) = (table.ids.len() as u64, &figures.name);
    let of = if listed * 10 < figures.alive * 9 {
        format!(" of {}", grouped(figures.alive))
    } else {
        String::new()
    };
    ui.colored_label(color::TEXT_DIM, format!("{}{of} in {name}", grouped(listed)));
    let row = table.first_non_finite_row()?;
    let text = format!("Go to the first NaN or infinity: particle {}", table.ids[row]);
    ui.link(egui::RichText::new(text).color(color::ERROR)).clicked().then_some(row)
}

fn rows(ui: &mut Ui, table: &ParticleTable, jump: Option<usize>, marked: Option<usize>) {
    let titles = table.columns.iter().flat_map(|(name, count)| {
        let letters = if name == "color" { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] };
        letters.into_iter().take(*count).enumerate().map(move |(index, letter)| {
            match (index, count) {
                (_, 1) => name.clone(),
                (0, _) => format!("{name} {letter}"),
                _ => letter.to_owned(),
            }
        })
    });
    let titles: Vec<_> = titles.collect();
    let widths: Vec<_> =
        titles.iter().map(|title| NUMBER_WIDTH.max(title.len() as f32 * 6.0 + 20.0)).collect();
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.set_width(ui.available_width().max(ID_WIDTH + widths.iter().sum::<f32>()));
        let spare = (ui.available_width() - ID_WIDTH - widths.iter().sum::<f32>())
            / widths.len().max(1) as f32;
        let widths: Vec<_> = widths.iter().map(|width| width + spare).collect();
        TableRow::header(ui, "id", &titles.iter().map(String::as_str).collect::<Vec<_>>(), &widths);
        let mut area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(row) = jump {
            area = area.vertical_scroll_offset(row as f32 * LINE);
        }
        area.show_rows(ui, LINE, table.ids.len(), |ui, rows| {
            for row in rows {
                let cells = table.row(row).iter().map(|number| match number.abs() {
                    ..1e5 => (format!("{number:.3}"), color::TEXT),
                    size => (
                        format!("{number:.2e}"),
                        if size.is_finite() { color::TEXT } else { color::ERROR },
                    ),
                });
                let bar = (marked == Some(row)).then_some((1.0, color::ERROR));
                TableRow {
                    bar,
                    ..TableRow::new(
                        &table.ids[row].to_string(),
                        &cells.collect::<Vec<_>>(),
                        &widths,
                    )
                }
                .show(ui);
            }
        });
    });
}
