//! Linear colours that may be brighter than white: a hue, and an intensity in stops.

use egui::ecolor::{
    gamma_from_linear, gamma_u8_from_linear_f32, hsv_from_rgb, linear_from_gamma, rgb_from_hsv,
};
use egui::{
    Align2, Color32, Mesh, Popup, PopupCloseBehavior, Rect, Role, Sense, Stroke, Ui, WidgetInfo,
    lerp, vec2,
};

use super::format::snapped;
use super::number::Number;
use super::number_input::unbracketed;
use super::row::columns;
use super::text::TextBox;
use super::text::feedback;
use crate::theme::{self, color, size};

const PICKER_WIDTH: f32 = 232.0;

/// How many times brighter than a screen the colour is, or 1.
fn overshoot(rgb: &[f64]) -> f64 {
    rgb[..3].iter().copied().fold(1.0, f64::max)
}

/// The colour as a screen can show it, keeping its hue.
pub fn displayed(linear: &[f64]) -> Color32 {
    let channel =
        |index: usize| gamma_u8_from_linear_f32((linear[index] / overshoot(linear)) as f32);
    let alpha = linear.get(3).map_or(255, |alpha| (alpha * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(channel(0), channel(1), channel(2), alpha)
}

pub fn paint_checkers(ui: &Ui, rect: Rect) {
    const CELL: f32 = 5.5;
    let painter = ui.painter().with_clip_rect(rect);
    painter.rect_filled(rect, 0, color::WELL);
    let mut mesh = Mesh::default();
    for row in 0..(rect.height() / CELL).ceil() as usize {
        for column in (row % 2..(rect.width() / CELL).ceil() as usize).step_by(2) {
            let corner = rect.min + vec2(column as f32, row as f32) * CELL;
            mesh.add_colored_rect(Rect::from_min_size(corner, vec2(CELL, CELL)), color::BORDER);
        }
    }
    painter.add(mesh);
}

/// Paints `shade(u, v)` across `rect`, sampled on a grid of `cells`.
pub fn paint_shaded(ui: &Ui, rect: Rect, cells: [u32; 2], shade: impl Fn(f32, f32) -> Color32) {
    let [across, down] = cells;
    let mut mesh = Mesh::default();
    for row in 0..=down {
        for column in 0..=across {
            let at = vec2(column as f32 / across as f32, row as f32 / down as f32);
            mesh.colored_vertex(rect.lerp_inside(at), shade(at.x, at.y));
            if row > 0 && column > 0 {
                let here = row * (across + 1) + column;
                let above = here - across - 1;
                mesh.add_triangle(here, here - 1, above);
                mesh.add_triangle(above, here - 1, above - 1);
            }
        }
    }
    ui.painter().add(mesh);
}

/// A swatch of three or four channels that opens the picker.
pub fn field(ui: &mut Ui, rect: Rect, name: &str, linear: &mut [f64]) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, name));
    let opaque = displayed(&linear[..3]);
    ui.painter().rect_filled(rect, size::RADIUS, opaque);
    if linear.get(3).is_some_and(|&alpha| alpha < 1.0) {
        let clear = rect.with_min_x(rect.center().x);
        paint_checkers(ui, clear);
        ui.painter().rect_filled(clear, 0, displayed(linear));
    }
    if overshoot(linear) > 1.0 {
        let stops = format!("+{:.1} EV", overshoot(linear).log2());
        let ink = if opaque.intensity() > 0.45 { color::TEXT_ON_ACCENT } else { color::TEXT };
        ui.painter().text(
            rect.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            stops,
            theme::small(),
            ink,
        );
    }
    let popup = Popup::from_toggle_button_response(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(2.0).show(|ui| picker(ui, linear)).is_some_and(|shown| shown.inner)
}

/// The picker's own view of a colour. Grey has no hue and black no intensity, so it outlives the frame.
#[derive(Clone, Copy)]
struct PickerState {
    /// Of the sRGB values, as in any paint program.
    hsv: (f32, f32, f32),
    stops: f64,
    rgb: [f64; 3],
}

impl PickerState {
    fn of(rgb: [f64; 3]) -> Self {
        let shown =
            rgb.map(|channel| gamma_from_linear((channel / overshoot(&rgb)).max(0.0) as f32));
        Self { hsv: hsv_from_rgb(shown), stops: overshoot(&rgb).log2(), rgb }
    }

    fn mix(&mut self) {
        let base = rgb_from_hsv(self.hsv).map(linear_from_gamma);
        self.rgb = base.map(|channel| snapped(f64::from(channel) * self.stops.exp2(), 1e-4));
    }
}

fn shade_of(hsv: (f32, f32, f32)) -> Color32 {
    let [red, green, blue] = rgb_from_hsv(hsv).map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

fn picker(ui: &mut Ui, linear: &mut [f64]) -> bool {
    let before = linear.to_vec();
    let id = ui.make_persistent_id("picker");
    let rgb = [linear[0], linear[1], linear[2]];
    let kept = ui.data(|data| data.get_temp::<PickerState>(id)).filter(|state| state.rgb == rgb);
    let mut state = kept.unwrap_or_else(|| PickerState::of(rgb));
    let (hue, saturation, value) = state.hsv;

    let square = |across, down: f32| shade_of((hue, across, 1.0 - down));
    if let Some(at) = pad(ui, "Saturation and value", 140.0, vec2(saturation, 1.0 - value), square)
    {
        state.hsv = (hue, at.x, 1.0 - at.y);
        state.mix();
    }
    if let Some(at) = pad(ui, "Hue", 14.0, vec2(hue, 0.5), |hue, _| shade_of((hue, 1.0, 1.0))) {
        state.hsv.0 = at.x;
        state.mix();
    }
    let intensity = Number::new("Intensity").unit("EV").slider(0.0..=8.0).limits(-16.0..=16.0);
    let rect = labelled(ui, "Intensity");
    if intensity.show(ui, rect, &mut state.stops) {
        state.mix();
    }
    if let Some(alpha) = linear.get_mut(3) {
        let rect = labelled(ui, "Alpha");
        Number::new("Alpha").within(0.0..=1.0).show(ui, rect, alpha);
    }
    for (index, rect) in columns(labelled(ui, "Linear"), 3).enumerate() {
        let number = Number {
            stripe: Some(color::AXES[index]),
            ..Number::new(["Red", "Green", "Blue"][index])
        };
        if number.limits(0.0..=65504.0).show_component(ui, rect, &mut state.rgb, index) {
            state = PickerState::of(state.rgb);
        }
    }
    let shown = shade_of(state.hsv);
    let rect = labelled(ui, "sRGB");
    let hex = format!("#{:02X}{:02X}{:02X}", shown.r(), shown.g(), shown.b());
    let typed = TextBox::new(id.with("hex"), "Hex").show(ui, rect, &hex).map(|it| parse_srgb(&it));
    if let Some(Some(bytes)) = &typed {
        state.hsv = hsv_from_rgb([0, 1, 2].map(|index| f32::from(bytes[index]) / 255.0));
        state.mix();
        if let (Some(alpha), Some(&byte)) = (linear.get_mut(3), bytes.get(3)) {
            *alpha = snapped(f64::from(byte) / 255.0, 1e-3);
        }
    }
    let refusal = (typed == Some(None)).then(|| "Type #FF8000, or 255, 128, 0".to_owned());
    feedback(ui, id, rect, refusal);
    ui.data_mut(|data| data.insert_temp(id, state));
    linear[..3].copy_from_slice(&state.rgb);
    *linear != before
}

/// Three or four bytes, from hex digits or from a list of three.
fn parse_srgb(text: &str) -> Option<Vec<u8>> {
    let text = unbracketed(text.trim()).0;
    if text.contains([',', ' ']) {
        let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
        let bytes: Vec<u8> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
        // `1, 0, 0` is more likely red than almost black.
        return (bytes.len() == 3 && bytes.iter().max() != Some(&1)).then_some(bytes);
    }
    let digits = text.trim_start_matches('#').chars().map(|it| Some(it.to_digit(16)? as u8));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    match digits.len() {
        // Without its #, `128` is more likely a grey level than short hex.
        3 | 4 if text.starts_with('#') => Some(digits.iter().map(|digit| digit * 17).collect()),
        6 | 8 => Some(digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()),
        _ => None,
    }
}

fn labelled(ui: &mut Ui, label: &str) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(PICKER_WIDTH, size::ROW));
    super::paint::paint_text(ui, rect, label, theme::body(), color::TEXT_DIM);
    rect.with_min_x(rect.left() + 62.0)
}

/// A shaded area with a ring at `at`. Returns the place that is being pressed, from 0 to 1 each way.
fn pad(
    ui: &mut Ui,
    name: &str,
    height: f32,
    at: egui::Vec2,
    shade: impl Fn(f32, f32) -> Color32,
) -> Option<egui::Vec2> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(PICKER_WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    paint_shaded(ui, rect, [24, 8], shade);
    let ring = egui::pos2(lerp(rect.x_range(), at.x), lerp(rect.y_range(), at.y));
    ui.painter().circle_stroke(ring, 5.0, Stroke::new(3.5, Color32::from_black_alpha(150)));
    ui.painter().circle_stroke(ring, 6.0, Stroke::new(1.5, Color32::WHITE));
    let pointer = response.interact_pointer_pos()?;
    Some((rect.clamp(pointer) - rect.min) / rect.size())
}
