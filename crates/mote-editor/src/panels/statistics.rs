//! What the effect costs: by emitter, by pass and over time.

use egui::{Align2, Color32, Rect, Ui, UiBuilder, vec2};

use crate::action::{Action, Demand};
use crate::context::PanelContext;
use crate::stats::{FrameSample, PoolStats, Stats};
use crate::theme::{self, color, size};
use crate::widgets::table::{LINE, TableRow, bytes};
use crate::widgets::{compact, grouped, paint_area, paint_text, scrolling, title};

/// A panel at least this wide shows its three sections side by side.
const WIDE: f32 = 700.0;
const PLOT_HEIGHT: f32 = 44.0;

type Section = fn(&mut Ui, &PanelContext<'_>);

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    cx.demand(Demand::GpuTimings);
    scrolling(ui, |ui| {
        let parts: [(f32, Section); 3] = [(0.46, emitters), (0.24, passes), (0.3, plots)];
        let room = ui.available_rect_before_wrap();
        let mut left = room.left();
        for (share, part) in parts {
            let width = (room.width() - 4.0 * size::PADDING) * share;
            let rect = match room.width() >= WIDE {
                true => Rect::from_x_y_ranges(left..=left + width, room.y_range()),
                false => ui.available_rect_before_wrap(),
            };
            left += width + 2.0 * size::PADDING;
            ui.scope_builder(UiBuilder::new().max_rect(rect), |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                part(ui, cx);
            });
        }
    });
}

fn emitters(ui: &mut Ui, cx: &PanelContext<'_>) {
    const FIGURE: &[f32] = &[62.0];
    pool_meter(ui, cx.tab.stats.pool);
    TableRow::header(ui, "Emitter", &["Alive", "Peak", "Dropped", "Memory", "Share"], FIGURE);
    for (index, emitter) in cx.tab.stats.emitters.iter().enumerate() {
        let dropped = if emitter.dropped > 0 { color::WARNING } else { color::TEXT_FAINT };
        let figures = [
            (grouped(emitter.alive), color::TEXT),
            (grouped(emitter.peak), color::TEXT_DIM),
            (grouped(emitter.dropped), dropped),
            (bytes(emitter.bytes), color::TEXT_DIM),
            (format!("{:.0}%", emitter.share * 100.0), color::TEXT_DIM),
        ];
        let tint = cx.tab.derived.colors.of(emitter.effect.as_ref().unwrap_or(&emitter.name));
        let bar = Some((emitter.share, tint));
        if (TableRow { bar, ..TableRow::new(&emitter.name, &figures, FIGURE) }).show(ui).clicked()
            && cx.tab.document.effect().is_some()
            && emitter.effect.is_none()
        {
            cx.send(Action::Select(Some(index)));
        }
    }
}

fn pool_meter(ui: &mut Ui, pool: PoolStats) {
    let PoolStats { used_bytes, allocated_bytes, budget_bytes } = pool;
    let [used, allocated, budget] = [used_bytes, allocated_bytes, budget_bytes].map(bytes);
    let figures = [(format!("{used} used of {allocated}; budget {budget}"), color::TEXT_DIM)];
    TableRow::new("Pool", &figures, &[0.0]).show(ui).on_hover_text(
        "The pool grows and shrinks by itself. Births are dropped only once it has reached its budget.",
    );
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), 5.0));
    let share = used_bytes as f32 / allocated_bytes.max(1) as f32;
    let tint = if used_bytes * 10 > budget_bytes * 9 { color::WARNING } else { color::GOOD };
    ui.painter().rect_filled(rect, 2, color::CONTROL);
    ui.painter().rect_filled(rect.with_max_x(egui::lerp(rect.x_range(), share.min(1.0))), 2, tint);
    ui.add_space(size::GAP);
}

fn passes(ui: &mut Ui, cx: &PanelContext<'_>) {
    let stats = &cx.tab.stats;
    let total = stats.gpu_milliseconds();
    TableRow::header(ui, "Samples", &[""], &[0.0]);
    for (name, count, help) in [
        (
            "Covered",
            stats.samples.covered,
            "The blended quads' area in pixels, with every layer counted. Small additive particles that are drawn by compute are left out.",
        ),
        (
            "Shaded",
            stats.samples.shaded,
            "How many of those were shaded. Tiles skip the layers that cannot show.",
        ),
    ] {
        TableRow::new(name, &[(grouped(count), color::TEXT)], &[90.0]).show(ui).on_hover_text(help);
    }
    if stats.passes.is_empty() {
        return TableRow::header(ui, "GPU time", &["not measured"], &[70.0]);
    }
    TableRow::header(ui, "GPU time", &[&format!("{total:.2} ms")], &[60.0]);
    for (name, milliseconds) in &stats.passes {
        let figures = [(format!("{milliseconds:.2} ms"), color::TEXT)];
        let bar = Some((milliseconds / total.max(1e-9), color::ACCENT));
        TableRow { bar, ..TableRow::new(&title(name), &figures, &[60.0]) }.show(ui);
    }
}

fn plots(ui: &mut Ui, cx: &PanelContext<'_>) {
    let stats = &cx.tab.stats;
    plot(ui, stats, "Particles", "", color::ITEM_PALETTE[1], |sample| sample.alive);
    plot(ui, stats, "GPU", " ms", color::ACCENT, |sample| sample.gpu_milliseconds);
    plot(ui, stats, "Frame", " ms", color::GOOD, |sample| sample.frame_milliseconds);
}

fn plot(
    ui: &mut Ui,
    stats: &Stats,
    name: &str,
    unit: &str,
    tint: Color32,
    of: fn(&FrameSample) -> f64,
) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), PLOT_HEIGHT));
    ui.add_space(size::GAP);
    let painter = ui.painter().with_clip_rect(rect);
    painter.rect_filled(rect, size::RADIUS, color::WELL);
    let now = of(&stats.sample(stats.frame_milliseconds().unwrap_or_default()));
    let highest = stats.history.iter().map(of).fold(now, f64::max);
    let (caption, area) = rect.shrink2(vec2(6.0, 1.0)).split_top_bottom_at_y(rect.top() + LINE);
    let points = stats.history.iter().rev().enumerate().map(|(age, sample)| {
        let height = of(sample) / highest.max(1e-9);
        area.lerp_inside(vec2(
            1.0 - age as f32 / (stats.history.len().max(2) - 1) as f32,
            1.0 - height as f32,
        ))
    });
    paint_area(&painter, &points.collect::<Vec<_>>(), area.bottom(), tint);
    let text =
        |value: f64| if unit.is_empty() { grouped(value as u64) } else { compact(value) + unit };
    paint_text(ui, caption, &format!("{name}  {}", text(now)), theme::small(), color::TEXT_DIM);
    let most = format!("most {}", text(highest));
    painter.text(
        caption.right_center(),
        Align2::RIGHT_CENTER,
        most,
        theme::small(),
        color::TEXT_FAINT,
    );
}
