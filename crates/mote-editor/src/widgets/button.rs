//! Buttons, check boxes and dropdowns.

use egui::{
    Align2, Color32, Popup, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

use super::{paint_icon, paint_text, split_right};
use crate::theme::{self, color, size};

pub struct IconButton<'a> {
    icon: Icon,
    name: &'a str,
    on: Option<bool>,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self { icon, name, on: None }
    }

    /// Makes it a switch, lit while `on`.
    pub fn on(self, on: bool) -> Self {
        Self { on: Some(on), ..self }
    }

    /// Shows it in `rect`, with its name as its tooltip.
    pub fn at(self, ui: &Ui, rect: Rect) -> Response {
        let response = ui.interact(rect, ui.make_persistent_id(self.name), Sense::CLICK);
        self.paint(ui, &response);
        response.on_hover_text(self.name)
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        response.widget_info(|| WidgetInfo {
            selected: self.on,
            ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.name)
        });
        let (fill, tint) = match (self.on, response.hovered()) {
            (Some(true), _) => (color::SELECTED, color::ACCENT),
            (_, true) => (color::CONTROL_HOVER, color::TEXT),
            _ => (Color32::TRANSPARENT, color::TEXT_DIM),
        };
        ui.painter().rect_filled(response.rect, size::RADIUS, fill);
        let glyph = if response.rect.height() > size::ROW { 15.0 } else { 13.0 };
        paint_icon(ui, response.rect.center(), self.icon, glyph, tint);
    }
}

impl egui::Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = ui.allocate_response(Vec2::splat(size::HEADER), Sense::CLICK);
        self.paint(ui, &response);
        response
    }
}

fn paint_control(ui: &Ui, response: &Response, rect: Rect, fill: Color32) {
    let outline = if response.has_focus() { Stroke::new(1.0, color::ACCENT) } else { Stroke::NONE };
    ui.painter().rect(rect, size::RADIUS, fill, outline, StrokeKind::Inside);
}

fn control_fill(response: &Response) -> Color32 {
    if response.hovered() { color::CONTROL_HOVER } else { color::CONTROL }
}

pub fn checkbox(ui: &mut Ui, rect: Rect, name: &str, on: &mut bool) -> bool {
    let response = ui.interact(
        rect.with_max_x(rect.left() + size::ROW),
        ui.make_persistent_id(name),
        Sense::click(),
    );
    *on ^= response.clicked();
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *on, name));
    let square = Align2::LEFT_CENTER.anchor_size(rect.left_center(), Vec2::splat(16.0));
    paint_control(ui, &response, square, if *on { color::ACCENT } else { color::CONTROL_HOVER });
    if *on {
        let tick = [vec2(-4.0, 0.0), vec2(-1.2, 3.0), vec2(4.0, -3.0)]
            .map(|offset| square.center() + offset);
        ui.painter().line(tick.to_vec(), Stroke::new(1.8, color::TEXT_ON_ACCENT));
    }
    response.clicked()
}

/// A field that shows `current`, and opens `entries` under itself.
pub fn dropdown(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    current: &str,
    entries: impl FnOnce(&mut Ui),
) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, name)
    });
    paint_control(ui, &response, rect, control_fill(&response));
    let (text, arrow) = split_right(rect, size::ROW - 2.0);
    paint_text(ui, text.with_min_x(text.left() + 6.0), current, theme::body(), color::TEXT);
    paint_icon(ui, arrow.center(), Icon::ChevronDown, 12.0, color::TEXT_DIM);
    Popup::menu(&response).gap(2.0).show(|ui| {
        ui.set_min_width(rect.width() - 14.0);
        egui::ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, entries);
    });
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

pub fn text_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(egui::Button::new(label).min_size(vec2(0.0, size::HEADER)))
}

/// The button that a dialog recommends.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    let text = egui::RichText::new(label).font(theme::strong()).color(color::TEXT_ON_ACCENT);
    ui.add(egui::Button::new(text).fill(color::ACCENT).min_size(vec2(0.0, size::HEADER)))
}
