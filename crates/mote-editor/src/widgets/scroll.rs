//! The bodies of panels: scroll areas, long lists and the empty state.

use egui::{Rect, Ui};
use lucide_icons::Icon;

use crate::theme::{self, color};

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
            egui::RichText::new(icon.unicode()).font(theme::icon(22.0)).color(color::TEXT_FAINT),
        );
        ui.label(egui::RichText::new(text).color(color::TEXT_FAINT));
    });
}
