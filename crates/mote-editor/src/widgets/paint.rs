//! Painting text, icons and plots.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Pos2, Rect, Ui};
use lucide_icons::Icon;

use crate::theme;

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

/// Paints a short text on a dark plate, so that it can be read over any picture.
pub fn paint_tag(painter: &egui::Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    let galley = painter.layout_no_wrap(text.to_owned(), theme::small(), color);
    let padding = egui::vec2(4.0, 1.0);
    let plate = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    painter.rect_filled(plate, theme::size::RADIUS, theme::color::OVERLAY);
    painter.galley(plate.min + padding, galley, color);
}

/// Like [`paint_text`], with the ellipsis in the middle, since files' names often differ only at their ends.
pub fn paint_caption(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) {
    let mut letters: Vec<_> = text.chars().collect();
    let width = |letter: char| ui.fonts_mut(|fonts| fonts.glyph_width(&font, letter));
    let mut excess = letters.iter().map(|it| width(*it)).sum::<f32>() - rect.width();
    if excess > 0.0 {
        excess += width('…') + 1.0;
        while excess > 0.0 && !letters.is_empty() {
            excess -= width(letters.remove((letters.len() - 1) / 2));
        }
        letters.insert(letters.len() / 2, '…');
    }
    paint_text(ui, rect, &String::from_iter(letters), font, color);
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

/// The mark of a keyframe.
pub fn paint_diamond(
    painter: &egui::Painter,
    center: Pos2,
    radius: f32,
    fill: Color32,
    outline: Color32,
) {
    let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
    let corners = corners.map(|corner| center + egui::Vec2::from(corner) * radius);
    painter.add(egui::Shape::convex_polygon(corners.to_vec(), fill, (1.0, outline)));
}
