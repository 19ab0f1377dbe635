//! The controls of the view that shows a plane through each fluid.

use egui::{Frame, Layout, Rect, Ui, UiBuilder, vec2};
use mote_runtime::{FluidField, FluidSlice};

use crate::action::Action;
use crate::context::PanelContext;
use crate::theme::{color, size};
use crate::widgets::{Number, select};

const FIELDS: [(&str, FluidField); 6] = [
    ("Smoke", FluidField::Smoke),
    ("Heat", FluidField::Heat),
    ("Fuel", FluidField::Fuel),
    ("Flame", FluidField::Flame),
    ("Speed", FluidField::Speed),
    ("Velocity", FluidField::Velocity),
];
const AXES: [(&str, usize); 3] = [("Across X", 0), ("Across Y", 1), ("Across Z", 2)];
/// The width of each of its three controls, in points.
const CONTROL_WIDTH: f32 = 96.0;

/// It stands at the bottom of `rect`, in the middle.
pub fn show(ui: &mut Ui, rect: Rect, cx: &PanelContext<'_>, slice: FluidSlice) {
    let size = vec2(3.0 * CONTROL_WIDTH + 4.0 * size::GAP, size::ROW + 2.0 * size::GAP);
    let bar = Rect::from_center_size(rect.center_bottom() - vec2(0.0, size.y / 2.0), size);
    let mut ui = ui.new_child(
        UiBuilder::new().max_rect(bar).layout(Layout::left_to_right(egui::Align::Center)),
    );
    let frame =
        Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS).inner_margin(size::GAP);
    frame.show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.x = size::GAP;
        let [field, axis, at] =
            [(); 3].map(|()| ui.allocate_space(vec2(CONTROL_WIDTH, size::ROW)).1);
        let (mut edited, mut share) = (slice, f64::from(slice.at));
        select(ui, field, "Slice field", &FIELDS, &mut edited.field);
        select(ui, axis, "Slice axis", &AXES, &mut edited.axis);
        if Number::new("Slice position").within(0.0..=1.0).show(ui, at, &mut share) {
            edited.at = share as f32;
        }
        if edited != slice {
            cx.send(Action::SetSlice(edited));
        }
    });
}
