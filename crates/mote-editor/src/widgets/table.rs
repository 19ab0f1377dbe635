//! Table rows of numbers.

use egui::{Align2, Color32, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::paint::paint_text;
use crate::theme::{self, color, size};

pub const LINE: f32 = 19.0;

/// A name on the left and right-aligned numbers after it. Its accessible name is the whole line.
pub struct TableRow<'a> {
    pub name: &'a str,
    pub tint: Color32,
    pub figures: &'a [(String, Color32)],
    /// One for each figure. The last serves for any more.
    pub widths: &'a [f32],
    /// A bar behind the line, as a share of its width.
    pub bar: Option<(f64, Color32)>,
}

impl<'a> TableRow<'a> {
    pub fn new(name: &'a str, figures: &'a [(String, Color32)], widths: &'a [f32]) -> Self {
        Self { name, tint: color::TEXT_DIM, figures, widths, bar: None }
    }

    pub fn header(ui: &mut Ui, name: &str, titles: &[&str], widths: &[f32]) {
        let titles: Vec<_> = titles.iter().map(|it| (it.to_string(), color::TEXT_FAINT)).collect();
        let line = TableRow { tint: color::TEXT_FAINT, ..TableRow::new(name, &titles, widths) };
        let rect = line.show(ui).rect;
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, color::LINE));
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width().max(0.0), LINE), Sense::CLICK);
        response.widget_info(|| {
            let cells = self.figures.iter().map(|(text, _)| text.as_str());
            let cells: Vec<_> = std::iter::once(self.name).chain(cells).collect();
            WidgetInfo::labeled(Role::Row, true, cells.join("; "))
        });
        if let Some((share, tint)) = self.bar {
            let width = rect.width() * share.clamp(0.0, 1.0) as f32;
            let bar = Rect::from_min_size(rect.min, vec2(width, LINE)).shrink2(vec2(0.0, 1.0));
            ui.painter().rect_filled(bar, 2, tint.gamma_multiply(0.16));
        }
        let mut rest = rect.shrink2(vec2(size::GAP, 0.0));
        for (index, (text, tint)) in self.figures.iter().enumerate().rev() {
            ui.painter().text(
                rest.right_center(),
                Align2::RIGHT_CENTER,
                text,
                theme::small(),
                *tint,
            );
            rest.max.x -= self.widths[index.min(self.widths.len() - 1)];
        }
        paint_text(ui, rest, self.name, theme::small(), self.tint);
        response
    }
}

/// `1.5 MiB`.
pub fn bytes(count: u64) -> String {
    let power = (count.max(1).ilog2() / 10).min(3);
    let amount = count as f64 / 1024f64.powi(power as i32);
    let decimals = usize::from(power > 0 && amount < 100.0);
    format!("{amount:.decimals$} {}", ["B", "KiB", "MiB", "GiB"][power as usize])
}
