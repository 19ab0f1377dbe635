//! One emitter's track: when it emits, when it bursts, and how long its particles outlast it.

use egui::{Rect, Sense, Shape, Ui, pos2, vec2};
use mote_effect::{Content, Emission, Emitter, FieldPath, Value, limits};

use super::{NAMES, TimeScale, drag_handle};
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::panels::selecting::click_row;
use crate::theme::{self, color, size};
use crate::widgets::{paint_text, snapped};

/// Waves nearer together than this many points are not drawn one by one.
const CLOSEST_WAVES: f64 = 7.0;

pub fn show(
    ui: &mut Ui,
    cx: &PanelContext<'_>,
    scale: &TimeScale,
    content: &Content,
    index: usize,
) {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(0.0), size::ROW + 2.0), Sense::CLICK);
    let name = &cx.tab.document.item_name(index).to_owned();
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Row, true, format!("Track of {name}"))
    });
    let selected = cx.tab.document.selection().contains(index);
    if selected {
        ui.painter().rect_filled(row, 0, color::TEXT.gamma_multiply(0.05));
    }
    let tint = if cx.tab.is_active(index) { cx.tab.item_color(index) } else { color::TEXT_FAINT };
    let (names, lane) = row.split_left_right_at_x(row.left() + NAMES);
    ui.painter().circle_filled(names.left_center() + vec2(15.0, 0.0), 3.0, tint);
    let text =
        Rect::from_x_y_ranges(names.left() + 26.0..=names.right() - size::GAP, names.y_range());
    paint_text(ui, text, name, theme::body(), if selected { color::TEXT } else { color::TEXT_DIM });

    let mut lane_ui = ui.new_child(egui::UiBuilder::new().max_rect(lane));
    lane_ui.shrink_clip_rect(lane);
    let (path, clicked, grabbed) = (cx.tab.document.item_path(index), response.clicked(), false);
    let mut track =
        Track { ui: &lane_ui, cx, scale, lane, tint, name, index, path, clicked, grabbed };
    match content {
        // A fluid's time is its sources', so its bar cannot be dragged.
        Content::Effect(_) if let Some(fluid) = cx.tab.document.fluid_at(index) => {
            if let Some([start, end]) = cx.tab.span_of_fluid(fluid) {
                lane_ui.painter().rect_filled(
                    track.span(start, end, 10.0),
                    5,
                    tint.gamma_multiply(0.35),
                );
            }
        }
        Content::Effect(effect) => {
            let emitter = &effect.emitters[index];
            let last_birth = track.cx.tab.last_birth_of_emitter(index).unwrap_or(emitter.start);
            track.emitter_bar(emitter, last_birth);
            (0..emitter.emission.len()).for_each(|entry| track.waves(emitter, entry));
        }
        Content::Scene(scene) => {
            let end = track.cx.tab.end_of_instance(index).unwrap_or(f64::INFINITY);
            track.bar(scene.instances[index].start, end, Rect::NOTHING);
        }
    }
    if track.clicked {
        click_row(ui, cx, &[index]);
    } else if track.grabbed && !selected {
        cx.send(Action::Select(Some(index)));
    }
}

struct Track<'a> {
    ui: &'a Ui,
    cx: &'a PanelContext<'a>,
    scale: &'a TimeScale,
    lane: Rect,
    tint: egui::Color32,
    name: &'a str,
    index: usize,
    path: FieldPath,
    clicked: bool,
    /// Whether a drag has just begun on it.
    grabbed: bool,
}

impl Track<'_> {
    fn span(&self, from: f64, to: f64, height: f32) -> Rect {
        let y = self.lane.center().y;
        Rect::from_x_y_ranges(
            self.scale.x_of(from)..=self.scale.x_of(to),
            y - height / 2.0..=y + height / 2.0,
        )
    }

    fn drag_handle(&mut self, rect: Rect, part: &str, start_time: f64) -> Option<f64> {
        let (response, time) =
            drag_handle(self.ui, rect, &format!("{part} of {}", self.name), self.scale, start_time);
        self.clicked |= response.clicked();
        self.grabbed |= response.drag_started();
        time.filter(|_| !self.cx.tab.document.is_locked(self.index))
    }

    fn set(&self, label: &str, path: FieldPath, seconds: f64) {
        self.cx.edit(label, Edit::set(path, &snapped(seconds, 1e-4)));
    }

    /// Moves this track's start to `time`. If it is selected, the rest of the selection keeps in step with it.
    fn slide_to(&self, time: f64) {
        let document = &self.cx.tab.document;
        let start_of = |index: usize| match document.content() {
            Content::Effect(effect) => effect.emitters[index].start,
            Content::Scene(scene) => scene.instances[index].start,
        };
        let moved = match document.selection().contains(self.index) {
            true => document
                .unlocked_selection()
                .filter(|it| document.fluid_at(*it).is_none())
                .collect(),
            false => vec![self.index],
        };
        let earliest = moved.iter().map(|&index| start_of(index)).fold(f64::INFINITY, f64::min);
        let shift = (time - start_of(self.index)).max(-earliest);
        let starts = moved.into_iter().map(|index| {
            let start = snapped(start_of(index) + shift, 1e-4);
            (document.item_path(index).then("start"), Value::Number(start))
        });
        self.cx.edit("Start", Edit::SetAll(starts.collect()));
    }

    /// A bar that slides as a whole, by itself or by its `tail`.
    fn bar(&mut self, start: f64, end: f64, tail: Rect) -> Rect {
        let (bar, painter) = (self.span(start, end, 16.0), self.ui.painter());
        painter.rect_filled(tail, 3, self.tint.gamma_multiply(0.25));
        let (fill, outline) =
            (color::WELL.lerp_to_gamma(self.tint, 0.42), (1.0, self.tint.gamma_multiply(0.8)));
        painter.rect(bar, size::RADIUS, fill, outline, egui::StrokeKind::Inside);
        if let Some(time) = self.drag_handle(bar.union(tail), "Span", start) {
            self.slide_to(time);
        }
        bar
    }

    fn emitter_bar(&mut self, emitter: &Emitter, last_birth: f64) {
        let Emitter { start, duration, .. } = *emitter;
        let end = duration.map_or(last_birth, |duration| start + duration);
        let bar =
            self.bar(start, end, self.span(last_birth, emitter.last_death_time(last_birth), 6.0));
        let edge = |x: f32| Rect::from_x_y_ranges(x - 4.0..=x + 4.0, bar.y_range());
        if let Some(time) = self.drag_handle(edge(bar.left()), "Start", start) {
            let time = if duration.is_some() { time.min(end) } else { time };
            self.set("Start", self.path.then("start"), time);
            if duration.is_some() {
                self.set("Start", self.path.then("duration"), end - time);
            }
        }
        // An endless bar is given an end by pulling it in from the edge of the view.
        if duration.is_some() || end.is_infinite() {
            let x = if end.is_infinite() { self.scale.x.max } else { bar.right() };
            self.ui.painter().vline(x - 4.0, bar.y_range().shrink(4.0), (1.5, self.tint));
            if let Some(time) = self.drag_handle(
                edge(x - 2.0),
                "End",
                if end.is_finite() { end } else { self.scale.time_at(x) },
            ) {
                self.set("Duration", self.path.then("duration"), (time - start).max(0.0));
            }
        }
    }

    /// Dragging the first wave moves the emitter's start, and dragging a later one stretches the period.
    fn waves(&mut self, emitter: &Emitter, entry: usize) {
        let Emission::Burst { waves, period, repeat, .. } = &emitter.emission[entry] else {
            return;
        };
        let (start, waves) = (emitter.start, f64::from(*waves));
        let apart = (emitter.burst_period(*period) / waves).max(1e-9);
        let count = repeat.cycles().map_or(f64::INFINITY, |cycles| f64::from(cycles) * waves);
        let end = emitter.duration.map_or(f64::INFINITY, |duration| start + duration);
        let stride = (CLOSEST_WAVES * self.scale.per_point() / apart).ceil().max(1.0);
        let first =
            ((self.scale.time_at(self.lane.left()) - start) / apart / stride).floor().max(0.0)
                * stride;
        let last_time = end.min(self.scale.time_at(self.lane.right()));
        let shown = (0..1000).map(|step| first + f64::from(step) * stride);
        for wave in shown.take_while(|wave| *wave < count && start + wave * apart <= last_time) {
            let time = start + wave * apart;
            let center = pos2(self.scale.x_of(time), self.lane.center().y);
            let corners = [vec2(0.0, -6.5), vec2(5.5, 0.0), vec2(0.0, 6.5), vec2(-5.5, 0.0)]
                .map(|corner| center + corner);
            self.ui.painter().add(Shape::convex_polygon(
                corners.to_vec(),
                self.tint,
                (1.0, color::WELL),
            ));
            let part = format!("Wave {} of burst {}", wave + 1.0, entry + 1);
            match self.drag_handle(Rect::from_center_size(center, vec2(11.0, 14.0)), &part, time) {
                Some(time) if wave == 0.0 => self.slide_to(time),
                Some(time) => {
                    let period = ((time - start) / wave * waves).max(limits::SHORTEST_PERIOD);
                    self.set(
                        "Period",
                        self.path.then("emission").then(entry).then("period"),
                        period,
                    );
                }
                None => {}
            }
        }
    }
}
