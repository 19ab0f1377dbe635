//! Dropdowns, and the lines of a menu.

use egui::{Align2, Popup, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::button::paint_control;
use super::paint::{paint_icon, paint_text};
use super::row::split_right;
use crate::theme::{self, color, size};

/// A field that shows `current`, and opens `entries` under itself.
pub fn dropdown(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    current: &str,
    entries: impl FnOnce(&mut Ui),
) -> Response {
    let response = dropdown_button(ui, rect, name, current);
    Popup::menu(&response).gap(2.0).show(|ui| {
        ui.set_min_width(rect.width() - 14.0);
        egui::ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, entries);
    });
    response
}

/// A dropdown with a search box over its entries, which are given its text and return the choice.
pub fn search_dropdown<T>(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    current: &str,
    hint: &'static str,
    entries: impl FnOnce(&mut Ui, &str) -> Option<T>,
) -> Option<T> {
    let response = dropdown_button(ui, rect, name, current);
    let id = response.id.with("query");
    let mut query: String =
        ui.data(|data| data.get_temp(id)).filter(|_| !response.clicked()).unwrap_or_default();
    let popup = Popup::menu(&response)
        .gap(2.0)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_width((rect.width() - 14.0).max(300.0));
        super::text::search_box(ui, hint, &mut query).request_focus();
        ui.data_mut(|data| data.insert_temp(id, query.clone()));
        let area = egui::ScrollArea::vertical().max_height(380.0).min_scrolled_height(380.0);
        area.show(ui, |ui| entries(ui, &query)).inner.inspect(|_| ui.close())
    });
    shown?.inner
}

fn dropdown_button(ui: &Ui, rect: Rect, name: &str, current: &str) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, name)
    });
    let fill = if response.hovered() { color::CONTROL_HOVER } else { color::CONTROL };
    paint_control(ui, &response, rect, fill);
    let (text, arrow) = split_right(rect, size::ROW - 2.0);
    paint_text(ui, text.with_min_x(text.left() + 6.0), current, theme::body(), color::TEXT);
    paint_icon(ui, arrow.center(), Icon::ChevronDown, 12.0, color::TEXT_DIM);
    response
}

/// A line of a menu: an icon, a label, and a dim note such as a shortcut.
pub fn menu_entry(ui: &mut Ui, icon: Option<Icon>, label: &str, note: &str) -> Response {
    let width =
        |text: &str, font| ui.painter().layout_no_wrap(text.to_owned(), font, color::TEXT).size().x;
    let note_width = width(note, theme::small());
    let wanted = width(label, theme::body()) + note_width + 56.0;
    let (rect, response) = ui.allocate_at_least(vec2(wanted, size::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), label));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::RADIUS, color::CONTROL_HOVER);
    }
    if let Some(icon) = icon {
        let tint = if matches!(icon, Icon::Check) { color::ACCENT } else { color::TEXT_DIM };
        paint_icon(ui, rect.left_center() + vec2(13.0, 0.0), icon, 13.0, tint);
    }
    paint_text(ui, rect.with_min_x(rect.left() + 28.0), label, theme::body(), color::TEXT);
    let end = rect.right_center() - vec2(size::PADDING, 0.0);
    ui.painter().text(end, Align2::RIGHT_CENTER, note, theme::small(), color::TEXT_FAINT);
    response
}

/// A dropdown that sets `value` to one of a few named ones.
pub fn select<T: Clone + PartialEq>(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    options: &[(&str, T)],
    value: &mut T,
) {
    let current = options.iter().find(|(_, it)| it == value).map_or("Custom", |(label, _)| label);
    dropdown(ui, rect, name, current, |ui| {
        for (label, option) in options {
            if menu_entry(ui, (*label == current).then_some(Icon::Check), label, "").clicked() {
                value.clone_from(option);
            }
        }
    });
}

/// A dropdown of names, which are listed only while it is open.
pub fn one_of(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    current: &str,
    names: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let mut chosen = None;
    dropdown(ui, rect, name, or_none(current), |ui| {
        for name in names() {
            if menu_entry(ui, (name == current).then_some(Icon::Check), or_none(&name), "")
                .clicked()
            {
                chosen = Some(name);
            }
        }
    });
    chosen
}

pub fn or_none(name: &str) -> &str {
    if name.is_empty() { "None" } else { name }
}
