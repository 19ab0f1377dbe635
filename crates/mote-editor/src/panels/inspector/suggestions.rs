//! Links under the settings that show nothing until something is set elsewhere.

use egui::Ui;
use mote_effect::{Collider, Collision, Described, Emission, FieldPath, Value};

use super::field_ref::FieldRef;
use super::form::Form;
use crate::action::Action;
use crate::command::Command;
use crate::document::Edit;
use crate::preview_motion::{MotionPath, PreviewMotion, has_keyed_motion};

impl Form<'_> {
    pub fn suggestion(&self, ui: &mut Ui, slot: &FieldRef<'_>) {
        let cx = self.cx;
        let Some(effect) = cx.tab.document.effect() else { return };
        self.suggest_actor(ui, slot);
        let has_nothing_to_hit = effect.colliders.is_empty() && cx.viewport.level.is_none();
        if has_nothing_to_hit && Collision::from_value(slot.value).is_some() {
            let help = "The effect has no colliders, so its particles hit only a scene's level.";
            if ui.link("Nothing to hit. Add a ground plane").on_hover_text(help).clicked() {
                let colliders = FieldPath::default().then("colliders");
                cx.edit("Add Ground", Edit::set(colliders, &vec![Collider::GROUND]));
            }
        }
        let Value::List(entries) = slot.value else { return };
        let is_distance = |it| matches!(Emission::from_value(it), Some(Emission::Distance { .. }));
        if cx.tab.view.motion.path == MotionPath::Still
            && entries.iter().any(is_distance)
            && !has_keyed_motion(effect)
        {
            let help = "The Stage panel has the path and its speed.";
            if ui.link("Nothing moves. Preview along a circle").on_hover_text(help).clicked() {
                cx.send(Action::SetMotion(PreviewMotion::CIRCLING));
                cx.run(Command::Frame);
            }
        }
    }
}
