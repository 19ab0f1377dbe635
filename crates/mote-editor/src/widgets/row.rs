//! Rows, sections and columns: the layout that every panel of settings shares.

use egui::{Id, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::paint::{paint_icon, paint_text};
use crate::theme::{self, color, size};

/// A label, and the room for its control.
pub struct Row {
    pub label: Response,
    pub field: Rect,
}

impl Row {
    pub fn new(ui: &mut Ui, label: &str, tooltip: &str) -> Self {
        Self::tinted(ui, label, tooltip, color::TEXT_DIM)
    }

    pub fn tinted(ui: &mut Ui, label: &str, tooltip: &str, tint: egui::Color32) -> Self {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
        // Measured from the panel's edge, so that the controls of indented rows stay in line.
        let panel = ui.clip_rect();
        let split = (panel.left() + (panel.width() * 0.38).clamp(84.0, 190.0))
            .max(rect.left())
            .min(rect.right());
        let (text, field) = rect.split_left_right_at_x(split);
        paint_text(ui, text.with_max_x(split - size::GAP), label, theme::body(), tint);
        let response = ui.interact(text, ui.make_persistent_id(("label", label)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, label));
        let label = response.on_hover_ui(|ui| {
            ui.label(egui::RichText::new(label).font(theme::strong()));
            if !tooltip.is_empty() {
                ui.colored_label(color::TEXT_DIM, tooltip);
            }
        });
        Self { label, field }
    }
}

/// A heading that collapses the rows under it. Returns whether it is open.
pub fn section(ui: &mut Ui, title: &str) -> bool {
    let id = ui.make_persistent_id(("section", title));
    ui.add_space(2.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::HEADER));
    let header = ui.interact(rect, id, Sense::CLICK);
    let sought = ui
        .data_mut(|data| data.remove_temp::<bool>(Id::unique(("sought section", title))))
        .is_some();
    if sought {
        // Asking for a whole view's height puts the heading at the top.
        let page =
            Rect::from_min_size(rect.min, vec2(0.0, ui.clip_rect().height() - 2.0 * size::GAP));
        ui.scroll_to_rect_animation(page, None, egui::style::ScrollAnimation::none());
    }
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(true);
    let open = sought || was_open != header.clicked();
    ui.data_mut(|data| data.insert_temp(id, open));
    header.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, title));
    ui.painter().hline(ui.clip_rect().x_range(), rect.top() - 1.0, (1.0, color::CHROME));
    let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
    ui.painter().rect_filled(band, 0, if header.hovered() { color::LINE } else { color::RAISED });
    let arrow = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    paint_icon(ui, rect.left_center() + vec2(5.0, 0.0), arrow, 13.0, color::TEXT_FAINT);
    paint_text(ui, rect.with_min_x(rect.left() + 17.0), title, theme::strong(), color::TEXT);
    open
}

/// A strip of links, each of which opens the [`section`] of its name and scrolls to it.
pub fn section_links(ui: &mut Ui, titles: &[&str]) {
    let (_, strip) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
    let names: Vec<_> = titles
        .iter()
        .map(|it| {
            ui.painter().layout_no_wrap(it.to_string(), theme::small(), egui::Color32::PLACEHOLDER)
        })
        .collect();
    let spare = (strip.width() - size::GAP - names.iter().map(|it| it.size().x).sum::<f32>())
        / titles.len() as f32;
    let mut left = strip.left() + size::GAP / 2.0;
    for (title, name) in titles.iter().zip(names) {
        let rect = Rect::from_min_size(
            pos2(left, strip.top()),
            vec2(name.size().x + spare.max(size::GAP), size::ROW),
        );
        left = rect.right();
        let link = ui.interact(rect, ui.make_persistent_id(("link", title)), Sense::CLICK);
        link.widget_info(|| WidgetInfo::labeled(Role::Link, true, format!("Go to {title}")));
        ui.painter().galley(
            rect.center() - name.size() / 2.0,
            name,
            if link.hovered() { color::ACCENT } else { color::TEXT_FAINT },
        );
        if link.clicked() {
            ui.data_mut(|data| data.insert_temp(Id::unique(("sought section", *title)), true));
        }
    }
}

/// A quiet title over a group of rows or menu entries.
pub fn heading(ui: &mut Ui, title: &str) {
    let (_, rect) = ui.allocate_space(vec2(0.0, 18.0));
    paint_text(
        ui,
        rect.with_max_x(ui.max_rect().right()),
        title,
        theme::small(),
        color::TEXT_FAINT,
    );
}

/// Cuts `width` off the right of `rect`.
pub fn split_right(rect: Rect, width: f32) -> (Rect, Rect) {
    rect.split_left_right_at_x((rect.right() - width).max(rect.left()))
}

/// Divides `rect` into equal columns.
pub fn columns(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    const GAP: f32 = 3.0;
    let pitch = (rect.width() + GAP) / count as f32;
    (0..count).map(move |index| {
        let left = rect.left() + pitch * index as f32;
        Rect::from_min_size(
            pos2(left.round(), rect.top()),
            vec2((pitch - GAP).round().max(0.0), rect.height()),
        )
    })
}
