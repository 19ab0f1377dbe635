//! Keys that a widget takes before any command sees them.

use egui::{Rect, Ui};

/// Whether Delete was pressed for the editor in `rect`, where the last click fell. If so, no command sees the key.
pub fn take_delete(ui: &Ui, rect: Rect, id: egui::Id) -> bool {
    let id = id.with("clicked last");
    let pressed_at = ui.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()));
    // A press in one of the editor's own menus or pickers does not leave it.
    let in_popup = |at| ui.layer_id_at(at).is_some_and(|it| it.order == egui::Order::Foreground);
    if pressed_at.is_some_and(|at| !in_popup(at)) {
        let inside = ui.rect_contains_pointer(rect);
        ui.data_mut(|data| data.insert_temp(id, inside));
    }
    ui.data(|data| data.get_temp(id)).unwrap_or(false)
        && !ui.text_edit_focused()
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Delete))
}

/// The key that a Mac calls delete is Backspace, and a laptop has no other.
pub fn treat_mac_backspace_as_delete(ui: &Ui) {
    if ui.os() != egui::os::OperatingSystem::Mac || ui.text_edit_focused() {
        return;
    }
    ui.input_mut(|input| {
        for event in &mut input.events {
            if let egui::Event::Key { key: key @ egui::Key::Backspace, modifiers, .. } = event {
                *key = egui::Key::Delete;
                // Finder and Unity delete with Cmd held.
                (modifiers.command, modifiers.mac_cmd) = (false, false);
            }
        }
    });
}
