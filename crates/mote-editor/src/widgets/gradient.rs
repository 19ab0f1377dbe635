//! The gradient editor: alpha stops above the bar, colour stops below it.

use egui::{
    Color32, CursorIcon, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, lerp, pos2,
    vec2,
};
use mote_effect::{Gradient, limits};

use super::color::{displayed, paint_checkers, paint_shaded};
use super::format::snapped;
use super::menu::{dropdown, menu_entry};
use super::number::Number;
use super::row::columns;
use crate::theme::{color, size};

const LANE: f32 = 17.0;
const BAR: f32 = 28.0;
const REACH: f32 = 7.0;

type GradientPreset = (&'static str, &'static [[f64; 4]], &'static [[f64; 2]]);

/// From dark to white-hot, as a gradient map wants. The presets for a life run the other way.
pub const FIRE_MAP: &[[f64; 4]] = &[
    [0.0, 0.05, 0.0, 0.0],
    [0.35, 1.2, 0.08, 0.01],
    [0.7, 5.0, 1.6, 0.15],
    [1.0, 14.0, 11.0, 6.0],
];
const ICE_MAP: &[[f64; 4]] = &[
    [0.0, 0.02, 0.0, 0.1],
    [0.35, 0.03, 0.15, 1.5],
    [0.7, 0.6, 3.0, 6.0],
    [1.0, 11.0, 14.0, 17.0],
];

const PRESETS: [GradientPreset; 8] = [
    ("White", &[], &[]),
    ("Fade out", &[], &[[0.0, 1.0], [1.0, 0.0]]),
    ("Fade in and out", &[], &[[0.0, 0.0], [0.15, 1.0], [0.6, 1.0], [1.0, 0.0]]),
    (
        "Fire",
        &[[0.0, 4.0, 3.0, 1.4], [0.3, 3.0, 0.9, 0.1], [1.0, 0.4, 0.02, 0.0]],
        &[[0.5, 1.0], [1.0, 0.0]],
    ),
    (
        "Smoke",
        &[[0.0, 0.08, 0.08, 0.08], [1.0, 0.4, 0.4, 0.42]],
        &[[0.0, 0.0], [0.15, 0.6], [1.0, 0.0]],
    ),
    (
        "Plasma",
        &[[0.0, 1.5, 3.0, 4.0], [0.4, 0.2, 0.7, 3.0], [1.0, 0.8, 0.05, 1.2]],
        &[[0.6, 1.0], [1.0, 0.0]],
    ),
    ("Fire map", FIRE_MAP, &[]),
    ("Ice map", ICE_MAP, &[]),
];

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Color(usize),
    Alpha(usize),
}

fn paint_bar(ui: &Ui, rect: Rect, gradient: &Gradient) {
    paint_checkers(ui, rect);
    paint_shaded(ui, rect, [96, 1], |at, _| displayed(&gradient.sample(at.into())));
}

/// A miniature of the gradient, as a button.
pub fn thumbnail(ui: &mut Ui, rect: Rect, name: &str, gradient: &Gradient) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    ui.painter().rect_filled(
        rect,
        size::RADIUS,
        if response.hovered() { color::CONTROL_HOVER } else { color::CONTROL },
    );
    paint_bar(ui, rect.shrink(4.0), gradient);
    response
}

pub fn editor(ui: &mut Ui, name: &str, gradient: &mut Gradient) -> bool {
    // A lane with no stops shows two, which become real when that lane is edited.
    let mut draft = gradient.clone();
    if draft.colors.is_empty() {
        draft.colors = vec![[0.0, 1.0, 1.0, 1.0], [1.0; 4]];
    }
    if draft.alphas.is_empty() {
        draft.alphas = vec![[0.0, 1.0], [1.0; 2]];
    }
    let shown = draft.clone();
    let id = ui.make_persistent_id((name, "gradient"));
    let mut selected =
        ui.data(|data| data.get_temp::<Option<Stop>>(id)).flatten().filter(|stop| match *stop {
            Stop::Color(index) => index < draft.colors.len(),
            Stop::Alpha(index) => index < draft.alphas.len(),
        });

    let (_, frame) = ui.allocate_space(vec2(ui.available_width().max(0.0), BAR + 2.0 * LANE + 6.0));
    let response = ui.interact(frame, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("{name} gradient")));
    let bar = frame.shrink2(vec2(12.0, LANE + 3.0));
    pointer(ui, &response, bar, &mut draft, &mut selected);
    ui.painter().rect_filled(frame, size::RADIUS, color::WELL);
    paint_bar(ui, bar, &draft);
    for (index, [at, rgb @ ..]) in draft.colors.iter().enumerate() {
        paint_stop(ui, bar, *at, 1.0, displayed(rgb), selected == Some(Stop::Color(index)));
    }
    for (index, &[at, alpha]) in draft.alphas.iter().enumerate() {
        let grey = Color32::from_gray((alpha * 255.0) as u8);
        paint_stop(ui, bar, at, -1.0, grey, selected == Some(Stop::Alpha(index)));
    }
    let controls = controls(ui, &mut draft, &mut selected);
    if super::keys::take_delete(ui, frame.union(controls), id) {
        match selected.take() {
            Some(Stop::Color(index)) => _ = draft.colors.remove(index),
            Some(Stop::Alpha(index)) => _ = draft.alphas.remove(index),
            None => {}
        }
    }
    if selected.is_none() {
        response.on_hover_text("Alpha stops are above the bar and colour stops below.\nDouble-click adds one, and Delete removes it.");
    }
    ui.data_mut(|data| data.insert_temp(id, selected));
    let changed = draft != shown;
    if draft.colors != shown.colors {
        gradient.colors = draft.colors;
    }
    if draft.alphas != shown.alphas {
        gradient.alphas = draft.alphas;
    }
    changed
}

fn pointer(
    ui: &Ui,
    response: &Response,
    bar: Rect,
    gradient: &mut Gradient,
    selected: &mut Option<Stop>,
) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let (snap, pressed, origin) = ui.input(|input| {
        (input.modifiers.command, input.pointer.primary_pressed(), input.pointer.press_origin())
    });
    let origin = origin.unwrap_or(pointer);
    let in_alpha_lane = origin.y < bar.center().y;
    let nearest = |places: Vec<f64>| {
        let distances = places
            .into_iter()
            .map(|at| (lerp(bar.x_range(), at as f32) - origin.x).abs())
            .enumerate();
        distances
            .filter(|(_, distance)| *distance < REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    };
    let under = if in_alpha_lane {
        nearest(gradient.alphas.iter().map(|stop| stop[0]).collect()).map(Stop::Alpha)
    } else {
        nearest(gradient.colors.iter().map(|stop| stop[0]).collect()).map(Stop::Color)
    };
    if under.is_some() {
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
    if pressed {
        *selected = under;
    }
    let share = ((pointer.x - bar.left()) / bar.width().max(1.0)).clamp(0.0, 1.0);
    let at = snapped(share.into(), if snap { 0.05 } else { 0.001 });
    let room = gradient.alphas.len().max(gradient.colors.len()) < limits::LIST_LENGTH;
    if response.double_clicked() && under.is_none() && room {
        let [red, green, blue, alpha] = gradient.sample(at).map(|channel| snapped(channel, 1e-4));
        *selected = Some(if in_alpha_lane {
            Stop::Alpha(insert(&mut gradient.alphas, [at, alpha]))
        } else {
            Stop::Color(insert(&mut gradient.colors, [at, red, green, blue]))
        });
    }
    if response.dragged() {
        *selected = selected.map(|stop| move_stop(gradient, stop, at));
    }
}

fn insert<const N: usize>(stops: &mut Vec<[f64; N]>, stop: [f64; N]) -> usize {
    let index = stops.partition_point(|other| other[0] < stop[0]);
    stops.insert(index, stop);
    index
}

/// A stop may pass its neighbours, so this gives its new place in the list.
fn move_stop(gradient: &mut Gradient, stop: Stop, at: f64) -> Stop {
    fn within<const N: usize>(stops: &mut Vec<[f64; N]>, index: usize, at: f64) -> usize {
        if stops[index][0] == at {
            return index;
        }
        let mut stop = stops.remove(index);
        stop[0] = at;
        insert(stops, stop)
    }
    match stop {
        Stop::Color(index) => Stop::Color(within(&mut gradient.colors, index, at)),
        Stop::Alpha(index) => Stop::Alpha(within(&mut gradient.alphas, index, at)),
    }
}

/// `side` is 1 below the bar and -1 above it.
fn paint_stop(ui: &Ui, bar: Rect, at: f64, side: f32, fill: Color32, selected: bool) {
    let tip = pos2(lerp(bar.x_range(), at as f32), bar.center().y + side * (BAR / 2.0 + 1.0));
    let outline = [(0.0, 0.0), (5.0, 5.0), (5.0, 14.0), (-5.0, 14.0), (-5.0, 5.0)]
        .map(|(x, y)| tip + vec2(x, y) * side);
    let stroke = if selected {
        Stroke::new(2.0, color::ACCENT)
    } else {
        Stroke::new(1.0, color::TEXT_FAINT)
    };
    ui.painter().add(Shape::convex_polygon(outline.to_vec(), fill, stroke));
}

fn controls(ui: &mut Ui, gradient: &mut Gradient, selected: &mut Option<Stop>) -> Rect {
    let (_, row) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
    let cells: Vec<_> = columns(row, 3).collect();
    dropdown(ui, cells[0], "Preset", "Presets", |ui| {
        for (name, colors, alphas) in PRESETS {
            if menu_entry(ui, None, name, "").clicked() {
                (*gradient, *selected) =
                    (Gradient { colors: colors.to_vec(), alphas: alphas.to_vec() }, None);
            }
        }
    });
    let Some(stop) = *selected else { return row };
    let mut at = match stop {
        Stop::Color(index) => {
            let [at, rgb @ ..] = &mut gradient.colors[index];
            super::color::field(ui, cells[2], "Stop colour", rgb);
            *at
        }
        Stop::Alpha(index) => {
            let [at, alpha] = &mut gradient.alphas[index];
            Number::new("Stop alpha").unit("alpha").within(0.0..=1.0).show(ui, cells[2], alpha);
            *at
        }
    };
    if Number::new("Stop position").unit("at").limits(0.0..=1.0).show(ui, cells[1], &mut at) {
        *selected = Some(move_stop(gradient, stop, at));
    }
    row
}
