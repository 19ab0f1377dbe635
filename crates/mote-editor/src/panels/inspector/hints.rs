//! Links under the settings that show nothing until something is set elsewhere.

use egui::Ui;
use mote_effect::{Collider, FieldPath, Value};

use super::form::{Form, Slot};
use crate::document::Edit;
use crate::session::{MotionPath, PreviewMotion};

impl Form<'_> {
    pub fn hint(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let Some(effect) = self.session.document.effect() else { return };
        match slot.field.name.as_str() {
            "collision" if *slot.value != Value::Absent && effect.colliders.is_empty() => {
                let help =
                    "The effect has no colliders, so its particles hit only a scene's level.";
                if ui.link("Nothing to hit. Add a ground plane").on_hover_text(help).clicked() {
                    let ground = vec![Collider::GROUND];
                    self.edit(
                        "Add Ground",
                        Edit::set(FieldPath::default().then("colliders"), &ground),
                    );
                }
            }
            "emission" if self.session.view.motion.path == MotionPath::Still => {
                let Value::List(entries) = slot.value else { return };
                let by_distance = entries
                    .iter()
                    .any(|it| matches!(it, Value::Record(it) if it.kind.name == "Distance"));
                let help = "The Stage panel has the path and its speed.";
                if by_distance
                    && ui
                        .link("Nothing moves. Preview along a circle")
                        .on_hover_text(help)
                        .clicked()
                {
                    (self.session.view.motion, self.session.view.wants_framing) =
                        (PreviewMotion::CIRCLING, true);
                }
            }
            _ => {}
        }
    }
}
