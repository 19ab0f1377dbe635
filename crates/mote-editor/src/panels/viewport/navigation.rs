//! Moving the camera with the mouse and keys.

use egui::{Key, PointerButton, Response, Ui};
use glam::{Vec2, Vec3};
use mote_stage::Camera;

const DEGREES_PER_POINT: f32 = 0.3;
const ZOOM_PER_POINT: f32 = 0.003;

const FLIGHT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

pub fn navigate(ui: &Ui, view: &Response, camera: &mut Camera) {
    let drag = Vec2::new(view.drag_delta().x, view.drag_delta().y);
    let (modifiers, right_down) =
        ui.input(|input| (input.modifiers, input.pointer.secondary_down()));
    // Once a key has made the right button fly, the mouse looks around until the button is let go.
    let was_flying = ui.data(|data| data.get_temp(view.id)).unwrap_or(false);
    let held = right_down && view.is_pointer_button_down_on();
    let heading: Vec3 = ui.input(|input| {
        FLIGHT_KEYS
            .iter()
            .filter(|(key, _)| held && input.key_down(*key))
            .map(|(_, way)| *way)
            .sum()
    });
    let flying = held && (was_flying || heading != Vec3::ZERO);
    ui.data_mut(|data| data.insert_temp(view.id, flying));

    let turn = drag * DEGREES_PER_POINT;
    if flying {
        camera.look_around(-turn.x, turn.y);
        let speed = camera.distance.max(1.0) * if modifiers.shift { 2.5 } else { 0.7 };
        camera
            .fly(heading.normalize_or_zero() * speed * ui.input(|input| input.stable_dt.min(0.1)));
        ui.request_repaint();
    } else if view.dragged_by(PointerButton::Middle) || (view.dragged() && modifiers.shift) {
        camera.pan(drag, view.rect.height());
    } else if view.dragged() {
        camera.orbit(-turn.x, turn.y);
    }
    if view.contains_pointer() {
        let factor = ui.input(|input| {
            (-input.smooth_scroll_delta().y * ZOOM_PER_POINT).exp() / input.zoom_delta()
        });
        camera.zoom(factor);
    }
}
