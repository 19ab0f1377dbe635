//! The number field: drag it, or click and type an expression.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, CornerRadius, CursorIcon, Id, Rect, Response, Role, Sense, Ui, WidgetInfo,
    vec2,
};

use super::expression::Target;
use super::format::snapped;
use super::number_input::{self, Arity, NumberInput, constrained};
use super::paint::paint_text;
use super::text::feedback;
use super::text::{TextBox, start_typing};
use crate::theme::{self, color, size};

/// What a control shows in place of values that differ.
pub const MIXED: &str = "Mixed";

#[derive(Clone)]
pub struct Number<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    /// The span that dragging covers. Typing may pass it.
    pub slider: Option<RangeInclusive<f64>>,
    /// The span that nothing passes.
    pub limits: RangeInclusive<f64>,
    pub whole: bool,
    /// A fixed number of decimals, for a value that runs.
    pub decimals: Option<usize>,
    /// Whether the slider shows as a bar behind the number.
    pub bar: bool,
    /// A stripe down the left edge, for an axis.
    pub stripe: Option<Color32>,
}

/// A drag keeps its own unrounded value, so that slow movement adds up.
#[derive(Clone, Copy)]
struct NumberDrag {
    start: f64,
    exact: f64,
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            unit: "",
            slider: None,
            limits: f64::MIN..=f64::MAX,
            whole: false,
            decimals: None,
            bar: true,
            stripe: None,
        }
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    pub fn slider(self, slider: RangeInclusive<f64>) -> Self {
        Self { slider: Some(slider), ..self }
    }

    pub fn limits(self, limits: RangeInclusive<f64>) -> Self {
        Self { limits, ..self }
    }

    /// A slider that typing cannot pass.
    pub fn within(self, span: RangeInclusive<f64>) -> Self {
        self.slider(span.clone()).limits(span)
    }

    pub fn show(&self, ui: &mut Ui, rect: Rect, value: &mut f64) -> bool {
        let Some(NumberInput::One(wanted)) = self.input(ui, rect, *value, Arity::Scalar) else {
            return false;
        };
        std::mem::replace(value, wanted) != wanted
    }

    /// Shows one component of `vector`. A whole vector that is typed or pasted replaces them all.
    pub fn show_component(
        &self,
        ui: &mut Ui,
        rect: Rect,
        vector: &mut [f64],
        index: usize,
    ) -> bool {
        let before = vector.to_vec();
        match self.input(ui, rect, vector[index], Arity::Vector(vector.len())) {
            Some(NumberInput::One(value)) => vector[index] = value,
            Some(NumberInput::All(values)) => vector.copy_from_slice(&values),
            None => {}
        }
        *vector != before
    }

    /// What the user has dragged or typed in place of `value`. If text is refused, or cannot be
    /// taken as it is, a message under the box says so.
    pub fn input(&self, ui: &mut Ui, rect: Rect, value: f64, arity: Arity) -> Option<NumberInput> {
        let id = ui.make_persistent_id(self.name);
        let mut message = None;
        let input = if TextBox::is_open(ui, id) {
            let typed = TextBox::new(id, self.name).show(ui, rect, &value.to_string());
            typed.and_then(|text| self.parse(&text, value, arity, &mut message))
        } else {
            let dragged = self.slide(ui, id, rect, value, None);
            dragged.map(|value| NumberInput::One(constrained(value, self.whole, &self.limits).0))
        };
        feedback(ui, id, rect, message);
        input
    }

    pub(super) fn parse(
        &self,
        text: &str,
        current: f64,
        arity: Arity,
        message: &mut Option<String>,
    ) -> Option<NumberInput> {
        let target = Target { current, unit: self.unit, whole: self.whole };
        let parsed = number_input::parse(text, arity, target);
        let parsed = parsed.map_err(|refusal| *message = Some(refusal)).ok()?;
        let mut constrain = |value| {
            let (value, reason) = constrained(value, self.whole, &self.limits);
            *message = message.take().or(reason);
            value
        };
        Some(match parsed {
            NumberInput::One(value) => NumberInput::One(constrain(value)),
            NumberInput::All(values) => {
                NumberInput::All(values.into_iter().map(constrain).collect())
            }
        })
    }

    /// The box while it is not being typed into. Returns the value that it is dragged to.
    /// With a `mixed` tooltip, it stands for several values that differ, and shows none of them.
    pub(super) fn slide(
        &self,
        ui: &Ui,
        id: Id,
        rect: Rect,
        value: f64,
        mixed: Option<&str>,
    ) -> Option<f64> {
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo {
            value: mixed.is_none().then_some(value),
            current_text_value: mixed.map(|_| MIXED.to_owned()),
            ..WidgetInfo::labeled(Role::SpinButton, true, self.name)
        });
        if response.clicked() {
            start_typing(ui, id);
        }
        self.paint(ui, &response, mixed.is_none().then_some(value));
        let response = match mixed {
            Some(tooltip) => response.on_hover_text(tooltip),
            None => response,
        };
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        self.dragged(ui, id, &response, value)
    }

    fn dragged(&self, ui: &Ui, id: Id, response: &Response, value: f64) -> Option<f64> {
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(id, NumberDrag { start: value, exact: value }));
        }
        let moved = f64::from(response.drag_delta().x);
        if moved == 0.0 || !response.dragged_by(egui::PointerButton::Primary) {
            return None;
        }
        let mut drag: NumberDrag = ui.data(|data| data.get_temp(id))?;
        let modifiers = ui.input(|input| input.modifiers);
        let per_point = self.per_point(drag.exact, response.rect.width())
            * if modifiers.shift { 0.1 } else { 1.0 };
        // A value that was typed past the slider's end is not pulled back by a touch.
        let span = self
            .slider
            .as_ref()
            .filter(|slider| slider.contains(&drag.start))
            .unwrap_or(&self.limits);
        drag.exact = (drag.exact + moved * per_point).max(*span.start()).min(*span.end());
        ui.data_mut(|data| data.insert_temp(id, drag));
        let step =
            10f64.powf(per_point.log10().floor() + if modifiers.command { 2.0 } else { 0.0 });
        Some(snapped(drag.exact, step).max(*span.start()).min(*span.end()))
    }

    /// Without a slider, the speed follows the size of the value, so that 0.02 and 200,000 are both in reach.
    fn per_point(&self, value: f64, width: f32) -> f64 {
        match &self.slider {
            Some(slider) if slider.end() > slider.start() => {
                let even = (slider.end() - slider.start()) / f64::from(width.max(150.0));
                // A wide slider from zero, such as a rate's, still has to reach its small values.
                let wide = *slider.start() >= 0.0 && *slider.end() >= 1000.0;
                if wide { even.min((value * 0.02).max(0.25)) } else { even }
            }
            _ => (value.abs() * 0.005).max(if self.whole { 0.1 } else { 0.01 }),
        }
    }

    fn paint(&self, ui: &Ui, response: &Response, value: Option<f64>) {
        let (rect, painter) = (response.rect, ui.painter());
        let lit = response.hovered() || response.dragged();
        painter.rect_filled(
            rect,
            size::RADIUS,
            if lit { color::CONTROL_HOVER } else { color::CONTROL },
        );
        if let Some((slider, value)) = self
            .slider
            .as_ref()
            .filter(|slider| self.bar && slider.end() > slider.start())
            .zip(value)
        {
            let x = |value| {
                rect.left()
                    + egui::remap_clamp(value, slider.clone(), 0.0..=1.0) as f32 * rect.width()
            };
            let filled = Rect::from_x_y_ranges(
                egui::Rangef::new(x(0.0), x(value)).as_positive(),
                rect.y_range(),
            );
            let fill = if response.dragged() {
                color::ACCENT.gamma_multiply(0.4)
            } else {
                color::CONTROL_FILL
            };
            painter.with_clip_rect(filled).rect_filled(rect, size::RADIUS, fill);
        }
        if let Some(stripe) = self.stripe {
            let edge = Rect::from_min_size(rect.min, vec2(2.0, rect.height()));
            painter.with_clip_rect(edge).rect_filled(
                rect,
                CornerRadius::same(size::RADIUS),
                stripe,
            );
        }
        let inside = rect.shrink2(vec2(6.0, 0.0));
        let (text, tint) = match (value, self.decimals) {
            (Some(value), Some(decimals)) => (format!("{value:.decimals$}"), color::TEXT),
            (Some(value), None) => (compact(value), color::TEXT),
            (None, _) => (MIXED.to_owned(), color::TEXT_FAINT),
        };
        let taken = paint_text(ui, inside.with_max_x(rect.right()), &text, theme::body(), tint);
        let unit = painter.layout_no_wrap(self.unit.to_owned(), theme::small(), color::TEXT_DIM);
        let place = Align2::RIGHT_CENTER.anchor_size(inside.right_center(), unit.size());
        if place.left() > taken.right() + 2.0 {
            painter.galley(place.min, unit, color::TEXT_DIM);
        }
    }
}

/// A number to about four figures, with no trailing zeros.
pub fn compact(value: f64) -> String {
    let size = value.abs();
    if size != 0.0 && !(1e-4..1e12).contains(&size) {
        return format!("{value:.2e}").replace(".00e", "e");
    }
    let decimals = if size == 0.0 { 0.0 } else { (3.0 - size.log10().floor()).clamp(0.0, 5.0) };
    (egui::emath::round_to_decimals(value, decimals as usize) + 0.0).to_string()
}
