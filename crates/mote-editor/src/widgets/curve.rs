//! The curve editor.

use egui::{
    Align2, CursorIcon, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use mote_effect::{Curve, CurveBlend, Key, limits};

use super::format::{round_step, snapped};
use super::menu::{dropdown, menu_entry, select};
use super::number::{Number, compact};
use super::row::columns;
use crate::theme::{self, color, size};

const HEIGHT: f32 = 140.0;
const REACH: f32 = 9.0;
const TANGENT_LENGTH: f32 = 30.0;

type CurvePreset = (&'static str, CurveBlend, &'static [(f64, f64)]);

const PRESETS: [CurvePreset; 10] = [
    ("Constant", CurveBlend::Linear, &[]),
    ("Rise", CurveBlend::Linear, &[(0.0, 0.0), (1.0, 1.0)]),
    ("Fall", CurveBlend::Linear, &[(0.0, 1.0), (1.0, 0.0)]),
    ("Swell", CurveBlend::Smooth, &[(0.0, 0.0), (0.08, 0.4), (0.35, 0.8), (1.0, 1.0)]),
    ("Hold, then fall", CurveBlend::Smooth, &[(0.0, 1.0), (0.6, 1.0), (1.0, 0.0)]),
    ("Wait, then rise", CurveBlend::Linear, &[(0.0, 0.0), (0.3, 0.0), (1.0, 1.0)]),
    ("Valley", CurveBlend::Linear, &[(0.0, 1.0), (0.5, 0.0), (1.0, 1.0)]),
    ("Bell", CurveBlend::Smooth, &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
    ("Pop", CurveBlend::Smooth, &[(0.0, 0.0), (0.1, 1.0), (0.4, 0.35), (1.0, 0.0)]),
    (
        "Flicker",
        CurveBlend::Smooth,
        &[(0.0, 1.0), (0.2, 0.3), (0.4, 0.9), (0.6, 0.2), (0.8, 0.6), (1.0, 0.0)],
    ),
];

#[derive(Clone, Copy)]
enum CurveHandle {
    Key(Key),
    /// 0 for the slope in, 1 for the slope out.
    Tangent(usize),
}

#[derive(Clone, Copy, Default)]
struct State {
    selected: Option<usize>,
    /// What is held, and the span of values then shown. The plot does not refit under a drag.
    drag: Option<(CurveHandle, [f64; 2])>,
}

struct Plot {
    rect: Rect,
    values: [f64; 2],
}

impl Plot {
    fn fitting(rect: Rect, curve: &Curve) -> Self {
        let values = curve
            .keys
            .iter()
            .fold([0.0f64, 1.0], |[low, high], key| [low.min(key.value), high.max(key.value)]);
        Self { rect, values }
    }

    fn place(&self, at: f64, value: f64) -> Pos2 {
        let height = (value - self.values[0]) / (self.values[1] - self.values[0]);
        self.rect.lerp_inside(vec2(at as f32, 1.0 - height as f32))
    }

    /// Converts a screen offset to `(at, value)`.
    fn span(&self, moved: Vec2) -> (f64, f64) {
        let share = moved / self.rect.size().max(Vec2::splat(1.0));
        (f64::from(share.x), f64::from(-share.y) * (self.values[1] - self.values[0]))
    }

    fn line(&self, curve: &Curve) -> Vec<Pos2> {
        let shape = Curve { scale: 1.0, ..curve.clone() };
        let steps = (self.rect.width() / 2.0).max(2.0) as u32;
        (0..=steps)
            .map(|step| f64::from(step) / f64::from(steps))
            .map(|at| self.place(at, shape.sample(at)))
            .collect()
    }

    /// The ends of a key's two tangents. The first key has none in, and the last none out.
    fn tangents(&self, curve: &Curve, index: usize) -> impl Iterator<Item = (usize, Pos2)> {
        let (key, slopes) = (curve.keys[index], curve.slopes(index));
        let sides = [index > 0, index + 1 < curve.keys.len()]
            .map(|has| has && curve.blend != CurveBlend::Step);
        (0..2).filter(move |&side| sides[side]).map(move |side| {
            let from = self.place(key.at, key.value);
            let along = (self.place(key.at + 1.0, key.value + slopes[side]) - from).normalized();
            (side, from + along * [-TANGENT_LENGTH, TANGENT_LENGTH][side])
        })
    }
}

/// A miniature of the curve, as a button.
pub fn thumbnail(ui: &mut Ui, rect: Rect, name: &str, curve: &Curve) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    ui.painter().rect_filled(
        rect,
        size::RADIUS,
        if response.hovered() { color::CONTROL_HOVER } else { color::CONTROL },
    );
    let line = Plot::fitting(rect.shrink(5.0), curve).line(curve);
    let tint = if curve.is_flat() { color::TEXT_FAINT } else { color::ACCENT };
    ui.painter().with_clip_rect(rect).line(line, Stroke::new(1.5, tint));
    response
}

pub fn editor(ui: &mut Ui, name: &str, curve: &mut Curve) -> bool {
    // A curve with no keys shows two, which become real at the first edit.
    let mut draft = curve.clone();
    if draft.keys.is_empty() {
        draft.keys = vec![Key::new(0.0, 1.0), Key::new(1.0, 1.0)];
    }
    let shown = draft.clone();
    let id = ui.make_persistent_id((name, "curve"));
    let mut state: State = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    state.selected = state.selected.filter(|&index| index < draft.keys.len());

    let (_, frame) = ui.allocate_space(vec2(ui.available_width().max(0.0), HEIGHT));
    let response = ui.interact(frame, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("{name} curve")));
    let mut plot = Plot::fitting(
        Rect::from_min_max(frame.min + vec2(32.0, 14.0), frame.max - vec2(12.0, 14.0)),
        &draft,
    );
    state.drag = state.drag.filter(|_| response.is_pointer_button_down_on());
    plot.values = state.drag.map_or(plot.values, |(_, values)| values);
    pointer(ui, &response, &plot, &mut draft, &mut state);
    paint(ui, frame, &plot, &draft, state.selected);
    let controls = controls(ui, &mut draft, &mut state);
    if super::keys::take_delete(ui, frame.union(controls), id)
        && let Some(index) = state.selected.take()
    {
        draft.keys.remove(index);
    }
    if state.selected.is_none() {
        response.on_hover_text("Double-click adds a key, and Delete removes it.\nShift locks an axis, Ctrl snaps, Esc cancels.");
    }
    ui.data_mut(|data| data.insert_temp(id, state));
    let changed = draft != shown;
    if changed {
        *curve = draft;
    }
    changed
}

fn pointer(ui: &Ui, response: &Response, plot: &Plot, curve: &mut Curve, state: &mut State) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let (modifiers, pressed, origin) = ui.input(|input| {
        (input.modifiers, input.pointer.primary_pressed(), input.pointer.press_origin())
    });
    let origin = origin.unwrap_or(pointer);
    let distance = |key: &Key| plot.place(key.at, key.value).distance(origin);
    let nearest = curve.keys.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    let key = nearest.filter(|(_, distance)| *distance < REACH).map(|(index, _)| index);
    let tangent = state.selected.and_then(|index| {
        plot.tangents(curve, index).find(|(_, end)| end.distance(origin) < REACH)
    });
    if key.is_some() || tangent.is_some() {
        ui.set_cursor_icon(CursorIcon::Grab);
    }
    if pressed {
        state.selected = key.or(state.selected.filter(|_| tangent.is_some()));
        let grip = key
            .map(|index| CurveHandle::Key(curve.keys[index]))
            .or(tangent.map(|(side, _)| CurveHandle::Tangent(side)));
        state.drag = grip.map(|grip| (grip, plot.values));
    }
    let fine = round_step((plot.values[1] - plot.values[0]) / 1000.0);
    let (at_step, value_step) = if modifiers.command { (0.05, fine * 50.0) } else { (0.001, fine) };
    if response.double_clicked() && key.is_none() && curve.keys.len() < limits::LIST_LENGTH {
        let (at, height) = plot.span(pointer - plot.rect.left_bottom());
        let key = Key::new(
            snapped(at.clamp(0.0, 1.0), at_step),
            snapped(plot.values[0] + height, value_step),
        );
        let index = curve.keys.partition_point(|other| other.at <= key.at);
        curve.keys.insert(index, key);
        state.selected = Some(index);
    }
    let (Some(index), Some((grip, _)), true) = (state.selected, state.drag, response.dragged())
    else {
        return;
    };
    match grip {
        CurveHandle::Key(start) => {
            let moved = pointer - origin;
            let (across, up) = plot.span(moved);
            let sideways = moved.x.abs() > moved.y.abs();
            let room = room(curve, index);
            let key = &mut curve.keys[index];
            *key = start;
            if !modifiers.shift || sideways {
                key.at = snapped(start.at + across, at_step).clamp(*room.start(), *room.end());
            }
            if !modifiers.shift || !sideways {
                key.value = snapped(start.value + up, value_step);
            }
        }
        CurveHandle::Tangent(side) => {
            let (key, mut slopes) = (curve.keys[index], curve.slopes(index));
            let (across, up) =
                plot.span((pointer - plot.place(key.at, key.value)) * [-1.0, 1.0][side]);
            let slope = snapped(up / across.max(0.005), 0.01);
            let broken = modifiers.alt || key.slopes.is_some_and(|[into, out]| into != out);
            slopes[side] = slope;
            curve.keys[index].slopes = Some(if broken { slopes } else { [slope; 2] });
        }
    }
}

/// The positions that a key may take without passing its neighbours.
fn room(curve: &Curve, index: usize) -> std::ops::RangeInclusive<f64> {
    let at = |index: usize, otherwise| curve.keys.get(index).map_or(otherwise, |key| key.at);
    at(index.wrapping_sub(1), 0.0)..=at(index + 1, 1.0)
}

fn paint(ui: &Ui, frame: Rect, plot: &Plot, curve: &Curve, selected: Option<usize>) {
    let painter = ui.painter().with_clip_rect(frame);
    painter.rect_filled(frame, size::RADIUS, color::WELL);
    for quarter in 0..=4 {
        painter.vline(
            plot.place(f64::from(quarter) / 4.0, 0.0).x,
            frame.y_range(),
            (1.0, color::RAISED),
        );
    }
    let step = round_step((plot.values[1] - plot.values[0]) / 4.0);
    for line in (plot.values[0] / step).ceil() as i64..=(plot.values[1] / step).floor() as i64 {
        let y = plot.place(0.0, line as f64 * step).y;
        painter.hline(
            plot.rect.left()..=frame.right(),
            y,
            (1.0, if line == 0 { color::BORDER } else { color::RAISED }),
        );
        let label = compact(line as f64 * step);
        painter.text(
            pos2(plot.rect.left() - 8.0, y),
            Align2::RIGHT_CENTER,
            label,
            theme::small(),
            color::TEXT_FAINT,
        );
    }
    let line = plot.line(curve);
    super::paint::paint_area(&painter, &line, plot.place(0.0, 0.0).y, color::ACCENT);
    for (index, key) in curve.keys.iter().enumerate() {
        let place = plot.place(key.at, key.value);
        if selected == Some(index) {
            for (_, end) in plot.tangents(curve, index) {
                painter.line_segment([place, end], (1.0, color::TEXT_DIM));
                painter.circle_filled(end, 3.0, color::TEXT);
            }
            painter.circle(place, 4.5, color::TEXT, (1.5, color::ACCENT));
        } else {
            painter.circle(place, 3.5, color::WELL, (1.5, color::ACCENT));
        }
    }
}

/// The rows under the plot. Returns their rectangle.
fn controls(ui: &mut Ui, curve: &mut Curve, state: &mut State) -> Rect {
    let (_, first) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
    let cells: Vec<_> = columns(first, 2).collect();
    dropdown(ui, cells[0], "Preset", "Presets", |ui| {
        for (name, blend, keys) in PRESETS {
            if menu_entry(ui, None, name, "").clicked() {
                curve.keys = keys.iter().map(|&(at, value)| Key::new(at, value)).collect();
                (curve.blend, state.selected) = (blend, None);
            }
        }
    });
    let blends = [
        ("Linear", CurveBlend::Linear),
        ("Smooth", CurveBlend::Smooth),
        ("Step", CurveBlend::Step),
    ];
    select(ui, cells[1], "Between keys", &blends, &mut curve.blend);
    let Some(index) = state.selected else { return first };
    let (_, second) = ui.allocate_space(first.size());
    let cells: Vec<_> = columns(second, 3).collect();
    let at = Number::new("Key position").unit("at").limits(room(curve, index));
    at.show(ui, cells[0], &mut curve.keys[index].at);
    Number::new("Key value").unit("value").show(ui, cells[1], &mut curve.keys[index].value);
    let mode = match curve.keys[index].slopes {
        None => "Automatic",
        Some([0.0, 0.0]) => "Flat",
        Some([into, out]) if into == out => "Aligned",
        Some(_) => "Broken",
    };
    dropdown(ui, cells[2], "Tangents", mode, |ui| {
        let mut straight = Curve { blend: CurveBlend::Linear, ..curve.clone() };
        straight.keys[index].slopes = None;
        let [into, out] = straight.slopes(index).map(|slope| snapped(slope, 0.01));
        let even = snapped((into + out) / 2.0, 0.01);
        for (name, slopes) in [
            ("Automatic", None),
            ("Flat", Some([0.0; 2])),
            ("Aligned", Some([even; 2])),
            ("Broken", Some([into, out])),
        ] {
            if menu_entry(ui, (name == mode).then_some(Icon::Check), name, "").clicked() {
                curve.keys[index].slopes = slopes;
            }
        }
    });
    first.union(second)
}
