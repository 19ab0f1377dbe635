//! Buttons and check boxes.

use egui::{
    Align2, Color32, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::paint::paint_icon;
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

pub(super) fn paint_control(ui: &Ui, response: &Response, rect: Rect, fill: Color32) {
    let outline = if response.has_focus() { Stroke::new(1.0, color::ACCENT) } else { Stroke::NONE };
    ui.painter().rect(rect, size::RADIUS, fill, outline, StrokeKind::Inside);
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

pub fn text_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(egui::Button::new(label).min_size(vec2(0.0, size::HEADER)))
}

/// The button that a dialog recommends.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    let text = egui::RichText::new(label).font(theme::strong()).color(color::TEXT_ON_ACCENT);
    ui.add(egui::Button::new(text).fill(color::ACCENT).min_size(vec2(0.0, size::HEADER)))
}
