//! Controls that know nothing of the document. Each fills the rectangle that it is given, so rows line up,
//! has an accessible name, and reports a change only when the user made one.

mod button;
pub mod color;
pub mod curve;
mod expression;
pub mod gradient;
mod menu;
mod number;
mod number_input;
mod row;
pub mod table;
mod text;

pub use button::{IconButton, checkbox, primary_button, text_button};
pub use menu::{dropdown, menu_entry, one_of, or_none, select};
pub use number::{Number, compact};
pub use number_input::{Arity, NumberInput};
pub use row::{Row, columns, heading, section, section_links, split_right};
pub use text::{TextBox, search_box, start_typing};

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Pos2, Rect, Ui};
use lucide_icons::Icon;

use crate::theme::{self, color as tone};

pub fn paint_icon(ui: &Ui, center: Pos2, icon: Icon, size: f32, color: Color32) {
    ui.painter().text(center, Align2::CENTER_CENTER, icon.unicode(), theme::icon(size), color);
}

/// Paints one line from the left of `rect`, cut short with an ellipsis, and returns its rectangle.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let taken = Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size());
    ui.painter().galley(taken.min, galley, color);
    taken
}

/// A panel's contents, scrolling inside the usual margin.
pub fn scrolling<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.content_margin(theme::size::PADDING).show(ui, contents).inner
}

/// Like [`scrolling`], for contents that begin with a heading, which touches the top edge.
pub fn sectioned(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    scrolling(ui, |ui| {
        ui.add_space(-theme::size::PADDING - 2.0);
        contents(ui);
    });
}

/// A long list of equal rows, which scrolls to the `selected` one when that changes or when `reveal` is set.
pub fn rows(
    ui: &mut Ui,
    area: egui::ScrollArea,
    height: f32,
    count: usize,
    selected: Option<usize>,
    reveal: bool,
    mut row: impl FnMut(&mut Ui, usize),
) {
    let seen = ui.make_persistent_id("selection seen");
    let moved = ui
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or(seen, selected), selected))
        != selected;
    let pitch = height + ui.spacing().item_spacing.y;
    area.auto_shrink(false).min_scrolled_height(0.0).show_rows(ui, height, count, |ui, shown| {
        if let Some(index) = selected.filter(|_| moved || reveal) {
            let top = ui.cursor().top() + (index as f32 - shown.start as f32) * pitch;
            let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height);
            ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
        }
        for index in shown {
            ui.push_id(index, |ui| row(ui, index));
        }
    });
}

/// What a panel shows in place of a list with nothing in it.
pub fn empty_state(ui: &mut Ui, icon: Icon, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 30.0).clamp(0.0, 120.0));
        ui.label(
            egui::RichText::new(icon.unicode()).font(theme::icon(22.0)).color(tone::TEXT_FAINT),
        );
        ui.label(egui::RichText::new(text).color(tone::TEXT_FAINT));
    });
}

/// `size_over_life` as "Size over life", and `_MaxSpeed` as "Max speed".
pub fn title(name: &str) -> String {
    if name == "fps" {
        return "FPS".to_owned();
    }
    let mut title = String::new();
    let mut previous = '_';
    for letter in name.trim_start_matches('_').chars() {
        match letter {
            '_' => title.push(' '),
            _ if title.is_empty() => title.extend(letter.to_uppercase()),
            _ if letter.is_uppercase() && previous.is_lowercase() => {
                title.push(' ');
                title.extend(letter.to_lowercase());
            }
            _ => title.push(letter),
        }
        previous = letter;
    }
    title
}

/// A count with its thousands apart: 1,234,567.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 particle", or "1,234 particles".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The least of 1, 2, 5, 10, 20 and so on, at any scale, that is no less than `at_least`.
pub fn round_step(at_least: f64) -> f64 {
    let decade = 10f64.powf(at_least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|step| step * decade)
        .find(|&step| step >= at_least)
        .unwrap_or(decade * 10.0)
}

/// The nearest multiple of `step`, as the short decimal that a person would type.
pub fn snapped(value: f64, step: f64) -> f64 {
    let decimals = (2.0 - step.log10().floor()).clamp(0.0, 15.0) as usize;
    // Adding zero turns -0 into 0.
    egui::emath::round_to_decimals((value / step).round() * step, decimals) + 0.0
}

/// Paints a plotted line, with a faint fill of its colour down to `floor`.
pub fn paint_area(painter: &egui::Painter, line: &[Pos2], floor: f32, tint: Color32) {
    let mut wash = egui::Mesh::default();
    for (index, point) in (0..).zip(line) {
        wash.colored_vertex(*point, tint.gamma_multiply(0.12));
        wash.colored_vertex(egui::pos2(point.x, floor), tint.gamma_multiply(0.02));
        if index > 0 {
            wash.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            wash.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(wash);
    painter.line(line.to_vec(), egui::Stroke::new(1.5, tint));
}

/// Whether Delete was pressed for the editor in `rect`, where the last click fell. If so, no command sees the key.
fn take_delete(ui: &Ui, rect: Rect, id: egui::Id) -> bool {
    let id = id.with("clicked last");
    let pressed_at = ui.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()));
    // A press in one of the editor's own menus or pickers does not leave it.
    let in_popup = |at| ui.layer_id_at(at).is_some_and(|it| it.order == egui::Order::Foreground);
    if pressed_at.is_some_and(|at| !in_popup(at)) {
        let inside = ui.rect_contains_pointer(rect);
        ui.data_mut(|data| data.insert_temp(id, inside));
    }
    ui.data(|data| data.get_temp(id)).unwrap_or(false)
        && !ui.text_edit_focused()
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Delete))
}
