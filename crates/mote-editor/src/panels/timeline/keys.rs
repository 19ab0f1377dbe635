//! The row of one animated value: its curve, and its keyframes, which are selected, dragged and deleted here.

use std::sync::Arc;

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use mote_effect::{Described, Extrapolation, Interpolation, Keyframe, Track, Value};

use super::{TimeScale, paint_time_tag, sub_row};
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::TrackId;
use crate::panels::inspector::field_label;
use crate::session::KeyId;
use crate::theme::color;
use crate::widgets::{heading, menu_entry, paint_diamond, snapped, title};

/// How near the pointer has to be to pick a key, in points.
const PICK_RADIUS: f32 = 7.0;
/// The points between two samples of a curve.
const CURVE_STEP: f32 = 3.0;

/// Each frame of a drag works from the tracks as they began, so a key that is passed over comes back.
struct KeyDrag {
    /// The playhead's time of the key that is held.
    start_time: f64,
    /// Each track without its selected keys, and those keys.
    lifted: Vec<(TrackId, Track, Vec<Keyframe>)>,
}

struct KeyRow<'a> {
    cx: &'a PanelContext<'a>,
    scale: &'a TimeScale,
    id: &'a TrackId,
    track: &'a Track,
    /// The playhead's time at which the track's clock stands at 0.
    origin: f64,
    lane: Rect,
}

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>, scale: &TimeScale, id: &TrackId) {
    let document = &cx.tab.document;
    let (label, owner) = match id {
        TrackId::Item(index, name) => {
            let label = name.strip_prefix("overrides.").map_or_else(|| field_label(name), title);
            (label, document.item_name(*index))
        }
        TrackId::Parameter(index) => {
            let parameter = document.effect().map(|effect| &effect.parameters[*index]);
            (parameter.map(|it| it.name.clone()).unwrap_or_default(), "the effect")
        }
    };
    let lane = sub_row(ui, Icon::Diamond, &label, matches!(id, TrackId::Item(..)));
    let Some(track) = document.track(id) else { return };
    let response = ui.interact(lane, ui.make_persistent_id("keys"), Sense::CLICK | Sense::DRAG);
    let name = format!("{label} of {owner}");
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Row, true, format!("Keys of {name}"))
    });
    let row = KeyRow { cx, scale, id, track, origin: document.track_origin(id), lane };
    row.paint_curve(ui);
    row.paint_keys(ui, &name, response.hover_pos().and_then(|it| row.key_near(it)));
    if !matches!(id, TrackId::Item(index, _) if document.is_locked(*index) || cx.locks_emitters()) {
        row.select(ui, &response);
        row.drag(ui, &response);
        response.context_menu(|ui| row.menu(ui));
    }
}

impl KeyRow<'_> {
    fn center_of(&self, key: &Keyframe) -> Pos2 {
        pos2(self.scale.x_of(key.time + self.origin), self.lane.center().y)
    }

    fn key_near(&self, pointer: Pos2) -> Option<&Keyframe> {
        let distance = |key: &Keyframe| (self.center_of(key).x - pointer.x).abs();
        let near = self.track.keys.iter().filter(|key| distance(key) < PICK_RADIUS);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn is_selected(&self, key: &Keyframe) -> bool {
        self.cx.tab.view.selected_keys.iter().any(|(id, time)| id == self.id && *time == key.time)
    }

    /// Each number that changes, scaled to the row's height.
    fn paint_curve(&self, ui: &Ui) {
        let (painter, lane) = (ui.painter_at(self.lane), self.lane.shrink2(vec2(0.0, 4.0)));
        let width = match self.track.value_at(0.0) {
            Value::Numbers(numbers) => numbers.len(),
            _ => 1,
        };
        let places = (0..=(lane.width() / CURVE_STEP) as usize)
            .map(|it| lane.left() + it as f32 * CURVE_STEP);
        let samples: Vec<_> =
            places.map(|x| (x, self.track.sample(self.scale.time_at(x) - self.origin))).collect();
        for number in 0..width {
            let keyed = self.track.keys.iter().map(|key| self.track.sample(key.time)[number]);
            let (low, high) =
                keyed.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
            if low < high {
                let y = |value: f64| {
                    lane.bottom() - ((value - low) / (high - low)) as f32 * lane.height()
                };
                let tint =
                    color::AXES.get(number).filter(|_| width > 2).unwrap_or(&color::TEXT_DIM);
                let line = samples.iter().map(|(x, numbers)| pos2(*x, y(numbers[number])));
                painter.line(line.collect(), egui::Stroke::new(1.0, tint.gamma_multiply(0.6)));
            }
        }
    }

    fn paint_keys(&self, ui: &Ui, name: &str, hovered: Option<&Keyframe>) {
        let painter = ui.painter_at(self.lane);
        let keys = self.track.keys.iter().enumerate();
        for (index, key) in keys.filter(|(_, key)| self.lane.contains(self.center_of(key))) {
            let rect = Rect::from_center_size(self.center_of(key), vec2(9.0, 9.0));
            let mark = ui.interact(rect, ui.make_persistent_id(("key", index)), Sense::hover());
            mark.widget_info(|| egui::WidgetInfo {
                value: Some(key.time),
                ..egui::WidgetInfo::labeled(
                    egui::Role::Slider,
                    true,
                    format!("Key {} of {name}", index + 1),
                )
            });
            let fill = match (self.is_selected(key), hovered == Some(key)) {
                (true, _) => color::ACCENT,
                (_, true) => color::TEXT,
                _ => color::TEXT_DIM,
            };
            // A key that holds its value is square, as in other animation tools.
            if key.interpolation == Interpolation::Step {
                painter.rect(rect, 1, fill, (1.0, color::WELL), egui::StrokeKind::Outside);
            } else {
                paint_diamond(&painter, rect.center(), 6.0, fill, color::WELL);
            }
        }
        if hovered.is_some() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
    }

    /// A press selects a key, and a click also sends the playhead there. A double click beside the keys adds one.
    fn select(&self, ui: &Ui, response: &Response) {
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let (cx, key) = (self.cx, self.key_near(pointer));
        let (pressed, adds) =
            ui.input(|it| (it.pointer.any_pressed(), it.modifiers.shift || it.modifiers.command));
        let own: Option<KeyId> = key.map(|key| (self.id.clone(), key.time));
        if pressed {
            let mut keys = cx.tab.view.selected_keys.clone();
            match (own.clone(), key.is_some_and(|key| self.is_selected(key))) {
                (Some(own), true) if adds => keys.retain(|it| *it != own),
                (_, true) => {}
                (own, false) if adds => keys.extend(own),
                (own, false) => keys = Vec::from_iter(own),
            }
            cx.send(Action::SelectKeys(keys));
        }
        // A quick tap is pressed and clicked in one frame.
        if let Some(key) = key.filter(|_| response.clicked() && !adds) {
            cx.send(Action::SelectKeys(Vec::from_iter(own)));
            cx.send(Action::Seek(key.time + self.origin));
        } else if key.is_none() && response.double_clicked() {
            let (document, time) =
                (&cx.tab.document, self.scale.snap(ui, self.scale.time_at(pointer.x)));
            let Some(value) = document.animated_value(self.id, time) else { return };
            let track = document.track_with_key(self.id, time, value);
            cx.edit("Add Keyframe", document.set_tracks([(self.id.clone(), track)], time));
            cx.send(Action::SelectKeys(vec![(self.id.clone(), document.key_time(self.id, time))]));
        }
    }

    /// Moves all the selected keys, of any track. None is taken to before the timeline's start.
    fn drag(&self, ui: &Ui, response: &Response) {
        let (tab, id) = (&self.cx.tab, response.id);
        if response.drag_started_by(PointerButton::Primary) {
            let held = ui.input(|it| it.pointer.press_origin()).and_then(|it| self.key_near(it));
            let drag = held.map(|key| {
                Arc::new(KeyDrag {
                    start_time: key.time + self.origin,
                    lifted: tab.lift_selected_keys(),
                })
            });
            ui.data_mut(|data| data.insert_temp(id, drag));
        }
        let moved =
            response.total_drag_delta().filter(|_| response.dragged_by(PointerButton::Primary));
        let drag = ui.data(|data| data.get_temp::<Option<Arc<KeyDrag>>>(id)).flatten();
        let Some((moved, drag)) = moved.zip(drag) else { return };
        let wanted =
            self.scale.snap(ui, drag.start_time + f64::from(moved.x) * self.scale.per_point());
        let times =
            drag.lifted.iter().map(|(id, _, keys)| keys[0].time + tab.document.track_origin(id));
        let shift = (wanted - drag.start_time).max(-times.fold(f64::INFINITY, f64::min).max(0.0));
        let mut selected = Vec::new();
        let tracks = drag.lifted.iter().map(|(id, rest, keys)| {
            let mut track = rest.clone();
            for key in keys {
                let time = snapped(key.time + shift, 1e-4);
                track.insert(Keyframe { time, ..key.clone() });
                selected.push((id.clone(), time));
            }
            (id.clone(), track)
        });
        self.cx.edit("Move Keyframes", tab.document.set_tracks(tracks, tab.playback.time()));
        self.cx.send(Action::SelectKeys(selected));
        paint_time_tag(ui, response, drag.start_time + shift);
    }

    fn menu(&self, ui: &mut Ui) {
        let (cx, tab) = (self.cx, &self.cx.tab);
        let set_track = |label, track| {
            cx.edit(
                label,
                tab.document.set_tracks([(self.id.clone(), track)], tab.playback.time()),
            );
        };
        if let Some(key) = self.track.keys.iter().find(|key| self.is_selected(key)) {
            if let Some(chosen) = choose(ui, "To the next key", &key.interpolation) {
                let change =
                    |key| Some(Keyframe { interpolation: Interpolation::clone(&chosen), ..key });
                cx.edit("Interpolation", tab.edit_selected_keys(change));
            }
            if menu_entry(ui, Some(Icon::DiamondMinus), "Delete keyframes", "Delete").clicked() {
                cx.edit("Delete Keyframes", tab.edit_selected_keys(|_| None));
            }
        }
        if let Some(after) = choose::<Extrapolation>(ui, "After the last key", &self.track.after) {
            set_track("Extrapolation", Track { after, ..self.track.clone() });
        }
        if menu_entry(ui, Some(Icon::Trash2), "Remove all keyframes", "").clicked() {
            set_track("Delete Keyframes", Track::default());
        }
    }
}

/// A menu entry for each variant of a choice, under a heading.
fn choose<T: Described + PartialEq>(ui: &mut Ui, name: &str, current: &T) -> Option<T> {
    let mote_effect::Kind::Choice(choice) = T::kind() else { return None };
    heading(ui, name);
    let mut chosen = None;
    for variant in &choice.variants {
        let value = T::from_value(&variant.default_value())?;
        let entry =
            menu_entry(ui, (value == *current).then_some(Icon::Check), &title(variant.name), "");
        if entry.on_hover_text(&variant.doc).clicked() {
            chosen = Some(value);
        }
    }
    chosen
}
