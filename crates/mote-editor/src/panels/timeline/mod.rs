//! The ruler, the playhead and a track for each emitter or instance, with its keyframes and triggers.

mod keys;
mod track;
mod triggers;

use egui::{
    Align2, CursorIcon, PointerButton, Rangef, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};

use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::document::TrackId;
use crate::panels::command_widgets::menu;
use crate::playback::{MAX_TIME, STEP};
use crate::theme::{self, color, size};
use crate::widgets::{compact, paint_icon, paint_text, round_step, rows, snapped};

const RULER: f32 = 24.0;
/// The seconds that are shown of an endless effect.
const ENDLESS_SPAN: f64 = 10.0;
const NAMES: f32 = 130.0;
/// The margin before time 0, so that a handle there can be dragged.
const LEAD: f32 = 12.0;

/// Converts between seconds and screen X.
#[derive(Clone, Copy)]
struct TimeScale {
    x: Rangef,
    first: f64,
    seconds: f64,
}

impl TimeScale {
    fn per_point(&self) -> f64 {
        self.seconds / f64::from(self.x.span().max(1.0))
    }

    /// Held to a little past the edges, so that an endless span has an end to draw.
    fn x_of(&self, time: f64) -> f32 {
        (self.x.min + ((time - self.first) / self.per_point()) as f32)
            .clamp(self.x.min - 50.0, self.x.max + 50.0)
    }

    fn time_at(&self, x: f32) -> f64 {
        self.first + f64::from(x - self.x.min) * self.per_point()
    }

    fn major_tick(&self) -> f64 {
        round_step(self.per_point() * 70.0)
    }

    /// To the nearest small tick, unless Shift is down.
    fn snap(&self, ui: &Ui, time: f64) -> f64 {
        let free = ui.input(|input| input.modifiers.shift);
        snapped(time, if free { 0.001 } else { self.major_tick() / 10.0 }).clamp(0.0, MAX_TIME)
    }
}

#[derive(Clone, Copy, Default)]
struct Zoom {
    first: f64,
    seconds: f64,
    /// Until the user zooms or pans, the view fits the effect.
    by_hand: bool,
}

#[derive(PartialEq)]
enum Row {
    FiredTriggers,
    Item(usize),
    Keys(TrackId),
    SavedTriggers(usize),
}

fn list_rows(cx: &PanelContext<'_>) -> Vec<Row> {
    let document = &cx.tab.document;
    let fired = (!cx.tab.playback.triggers.is_empty()).then_some(Row::FiredTriggers);
    let mut rows =
        Vec::from_iter(fired.into_iter().chain(document.parameter_tracks().map(Row::Keys)));
    for &index in &cx.tab.derived.outline.listed {
        rows.push(Row::Item(index));
        rows.extend(document.tracks_of(index).map(Row::Keys));
        let has_triggers =
            document.instances().get(index).is_some_and(|it| !it.triggers.is_empty());
        rows.extend(has_triggers.then_some(Row::SavedTriggers(index)));
    }
    rows
}

/// Lays out a row that is not an item's own, with its name, and gives its lane.
fn sub_row(ui: &mut Ui, icon: lucide_icons::Icon, name: &str, is_indented: bool) -> Rect {
    let (_, row) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW + 2.0));
    let (names, lane) = row.split_left_right_at_x(row.left() + NAMES);
    let left = names.left() + if is_indented { 30.0 } else { 15.0 };
    paint_icon(ui, pos2(left, names.center().y), icon, 10.0, color::TEXT_FAINT);
    let text = Rect::from_x_y_ranges(left + 11.0..=names.right() - size::GAP, names.y_range());
    paint_text(ui, text, name, theme::small(), color::TEXT_DIM);
    lane
}

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let panel = ui.max_rect();
    if panel.width() < NAMES + 4.0 * LEAD || panel.height() < RULER {
        return;
    }
    let lanes = panel.with_min_x(panel.left() + NAMES);
    let listed = list_rows(cx);
    let scale = zoomed(ui, lanes, cx, &listed);
    let (ruler, tracks) = lanes.split_top_bottom_at_y(lanes.top() + RULER);
    ui.painter().rect_filled(tracks, 0, color::WELL);
    paint_ticks(ui, ruler, tracks, &scale);
    let step = format!("Step {}", mote_runtime::authoring::step_at(cx.tab.playback.time()));
    ui.painter().text(
        pos2(panel.left() + 12.0, ruler.center().y),
        Align2::LEFT_CENTER,
        step,
        theme::small(),
        color::TEXT_FAINT,
    );
    scrub(ui, ruler, &scale, cx);

    ui.add_space(RULER + 2.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let content = cx.tab.document.content().clone();
    // An emitter's times are on the effect's clock, which a prewarm has set ahead of the playhead's.
    let own_scale = TimeScale {
        first: scale.first + content.effect().map_or(0.0, |effect| effect.prewarm),
        ..scale
    };
    let wheel = egui::scroll_area::ScrollSource {
        mouse_wheel: !ui.rect_contains_pointer(lanes),
        ..Default::default()
    };
    let area = egui::ScrollArea::vertical().scroll_source(wheel);
    let active = cx.tab.document.selected_index().map(Row::Item);
    let active = active.and_then(|active| listed.iter().position(|row| *row == active));
    rows(ui, area, size::ROW + 2.0, listed.len(), active, false, |ui, row| match &listed[row] {
        Row::FiredTriggers => triggers::show_fired(ui, cx, &scale),
        Row::Item(index) => track::show(ui, cx, &own_scale, &content, *index),
        Row::Keys(id) => keys::show(ui, cx, &scale, id),
        Row::SavedTriggers(index) => triggers::show_saved(ui, cx, &scale, *index),
    });
    loop_range(ui, ruler, tracks, &scale, cx);
    paint_playhead(ui, lanes, &scale, cx);
}

fn zoomed(ui: &Ui, lanes: Rect, cx: &PanelContext<'_>, listed: &[Row]) -> TimeScale {
    let id = ui.make_persistent_id(("zoom", cx.tab.id));
    let mut zoom: Zoom = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let pressed = ui.input(|input| input.pointer.any_down());
    if !zoom.by_hand && (!pressed || zoom.seconds == 0.0) {
        let settled = cx.tab.document.emitters().iter().map(|it| {
            it.start + it.duration.unwrap_or(0.0) + (2.0 * it.lifetime.max).min(ENDLESS_SPAN)
        });
        let last_keys = listed.iter().filter_map(|row| {
            let Row::Keys(id) = row else { return None };
            Some(cx.tab.document.track(id)?.keys.last()?.time + cx.tab.document.track_origin(id))
        });
        let last_key = last_keys.fold(0.0, f64::max);
        // An edit may end the effect before a paused playhead. The view covers both.
        let with_playhead = |end: f64| (end * 1.1).max(cx.tab.playback.time());
        zoom.seconds = cx
            .tab
            .end_time()
            .map_or_else(|| settled.fold(ENDLESS_SPAN, f64::max), with_playhead)
            .max(last_key * 1.1)
            .clamp(0.5, MAX_TIME);
    }
    let x = Rangef::new(lanes.left() + LEAD, lanes.right() - LEAD);
    let scale = TimeScale { x, first: zoom.first, seconds: zoom.seconds };
    if let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(lanes)) {
        let (factor, slide) = ui.input(|input| {
            let dragged = if input.pointer.button_down(PointerButton::Middle) {
                input.pointer.delta().x
            } else {
                0.0
            };
            let wheel = input.smooth_scroll_delta();
            (f64::from((-wheel.y * 0.004).exp() / input.zoom_delta()), f64::from(dragged + wheel.x))
        });
        if factor != 1.0 || slide != 0.0 {
            let (anchor, seconds) =
                (scale.time_at(pointer.x), (zoom.seconds * factor).clamp(0.1, MAX_TIME));
            let first =
                anchor - (anchor - zoom.first) * seconds / zoom.seconds - slide * scale.per_point();
            zoom = Zoom { first: first.clamp(0.0, MAX_TIME), seconds, by_hand: true };
        }
    }
    // The view scrolls a page at a time to follow the playhead, unless the user has zoomed or panned.
    let time = cx.tab.playback.time();
    if !zoom.by_hand && !pressed {
        zoom.first = (time / zoom.seconds - 1e-3).floor().max(0.0) * zoom.seconds;
    }
    if zoom.by_hand {
        let corner = Rect::from_center_size(
            lanes.left_top() + vec2(-16.0, RULER / 2.0),
            egui::Vec2::splat(size::ROW - 2.0),
        );
        let fit =
            crate::widgets::IconButton::new(lucide_icons::Icon::MoveHorizontal, "Fit the timeline");
        zoom.by_hand = !fit.at(ui, corner).clicked();
    }
    ui.data_mut(|data| data.insert_temp(id, zoom));
    TimeScale { x, first: zoom.first, seconds: zoom.seconds }
}

fn paint_ticks(ui: &Ui, ruler: Rect, tracks: Rect, scale: &TimeScale) {
    let painter = ui.painter().with_clip_rect(ruler.union(tracks));
    let minor = scale.major_tick() / 5.0;
    for tick in (scale.first / minor).floor() as u64..=(scale.time_at(ruler.right()) / minor) as u64
    {
        let time = snapped(tick as f64 * minor, minor);
        let x = painter.round_to_pixel_center(scale.x_of(time));
        let major = tick % 5 == 0;
        painter.vline(
            x,
            ruler.bottom() - if major { 16.0 } else { 4.0 }..=ruler.bottom(),
            (1.0, color::BORDER),
        );
        if major {
            painter.vline(x, tracks.y_range(), (1.0, color::RAISED));
            let label = format!("{} s", compact(time));
            let label = painter.layout_no_wrap(label, theme::small(), color::TEXT_FAINT);
            let place =
                Align2::LEFT_CENTER.anchor_size(pos2(x + 4.0, ruler.center().y), label.size());
            // Cut off, "10 s" would read as "1".
            if ruler.contains_rect(place) {
                painter.galley(place.min, label, color::TEXT_FAINT);
            }
        }
    }
}

fn scrub(ui: &Ui, ruler: Rect, scale: &TimeScale, cx: &PanelContext<'_>) {
    let response = ui.interact(ruler, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, cx.tab.playback.time(), "Playhead"));
    response.context_menu(|ui| {
        menu(ui, cx, &[&[Command::LoopFromHere, Command::LoopToHere, Command::ClearLoopRange]])
    });
    let held = response.clicked() || ui.input(|input| input.pointer.primary_down());
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| held) {
        let time = (scale.time_at(pointer.x) / STEP).round().max(0.0) * STEP;
        if cx.tab.playback.playing || time != cx.tab.playback.time() {
            cx.send(Action::Seek(time));
        }
    }
}

/// A handle at `start_time` that slides along the time axis. While it is dragged, returns its new time.
fn drag_handle(
    ui: &Ui,
    rect: Rect,
    name: &str,
    scale: &TimeScale,
    start_time: f64,
) -> (Response, Option<f64>) {
    let id = ui.make_persistent_id(name);
    let response = ui
        .interact(rect, id, Sense::CLICK | Sense::DRAG)
        .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo {
        value: Some(start_time),
        ..WidgetInfo::labeled(Role::Slider, true, name)
    });
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(id, start_time));
    }
    let moved = response.total_drag_delta().filter(|_| response.dragged_by(PointerButton::Primary));
    let time = moved.zip(ui.data(|data| data.get_temp::<f64>(id)));
    let time = time.map(|(moved, start_time)| {
        scale.snap(ui, start_time + f64::from(moved.x) * scale.per_point())
    });
    time.into_iter().for_each(|time| paint_time_tag(ui, &response, time));
    (response, time)
}

/// Shows `time` above what is being dragged.
fn paint_time_tag(ui: &Ui, dragged: &Response, time: f64) {
    let Some(pointer) = dragged.interact_pointer_pos() else { return };
    let painter = ui.layer_painter(egui::LayerId::new(egui::Order::Tooltip, dragged.id));
    let label = painter.layout_no_wrap(format!("{} s", compact(time)), theme::small(), color::TEXT);
    let foot = pos2(pointer.x, dragged.rect.top() - 6.0);
    let place = Align2::CENTER_BOTTOM.anchor_size(foot, label.size());
    painter.rect_filled(place.expand2(vec2(6.0, 3.0)), size::RADIUS, color::CONTROL_HOVER);
    painter.galley(place.min, label, color::TEXT);
}

fn loop_range(ui: &Ui, ruler: Rect, tracks: Rect, scale: &TimeScale, cx: &PanelContext<'_>) {
    let Some(range) = cx.tab.playback.range else { return };
    let painter = ui.painter().with_clip_rect(ruler.union(tracks));
    let [start, end] = range.map(|time| scale.x_of(time));
    painter.rect_filled(
        Rect::from_x_y_ranges(start..=end, ruler.y_range()),
        0,
        color::ACCENT.gamma_multiply(0.12),
    );
    for outside in [tracks.with_max_x(start), tracks.with_min_x(end)] {
        painter.rect_filled(outside, 0, color::CHROME.gamma_multiply(0.6));
    }
    for (index, (x, name)) in [(start, "Loop start"), (end, "Loop end")].into_iter().enumerate() {
        let handle = Rect::from_x_y_ranges(x - 4.0..=x + 4.0, ruler.y_range());
        painter.rect_filled(handle.shrink2(vec2(2.5, 2.0)), 1, color::ACCENT.gamma_multiply(0.7));
        if let (_, Some(time)) = drag_handle(ui, handle.intersect(ruler), name, scale, range[index])
        {
            cx.send(Action::SetLoopBound(index, time));
        }
    }
}

fn paint_playhead(ui: &Ui, lanes: Rect, scale: &TimeScale, cx: &PanelContext<'_>) {
    let painter = ui.painter().with_clip_rect(lanes);
    let tip = pos2(scale.x_of(cx.tab.playback.time()), lanes.top() + RULER);
    if let Some(reached) = cx.tab.playback.reached {
        painter.hline(lanes.left()..=scale.x_of(reached), tip.y - 1.0, (2.0, color::ACCENT));
    }
    painter.vline(tip.x, tip.y..=lanes.bottom(), (1.5, color::ACCENT));
    let head = [(0.0, 1.0), (-5.0, -5.0), (-5.0, -11.0), (5.0, -11.0), (5.0, -5.0)]
        .map(|(x, y)| tip + vec2(x, y));
    painter.add(Shape::convex_polygon(head.to_vec(), color::ACCENT, Stroke::NONE));
}
