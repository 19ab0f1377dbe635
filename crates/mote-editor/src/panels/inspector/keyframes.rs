//! The keyframe controls of a row: a diamond beside an animated field, and the entries of its menu.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use mote_effect::{Step, Track, Value};

use super::form::Form;
use crate::document::{TrackId, is_numeric};
use crate::theme::color;
use crate::widgets::{menu_entry, paint_diamond};

impl Form<'_> {
    /// The track for the field at `path`, if it is a value that keyframes can hold.
    pub fn track_for(&self, path: &[Step], value: &Value) -> Option<TrackId> {
        let id = TrackId::of_field(path).filter(|_| is_numeric(value))?;
        let document = &self.cx.tab.document;
        let is_open = match id {
            TrackId::Item(index, _) => !self.cx.locks_emitters() && !document.is_locked(index),
            TrackId::Parameter(_) => true,
        };
        is_open.then_some(id)
    }

    /// A diamond in the margin of an animated field. It is filled on a key, and a click adds or removes that.
    pub fn key_button(&self, ui: &Ui, label: Rect, name: &str, (id, value): (&TrackId, &Value)) {
        if self.cx.tab.document.track(id).is_none() {
            return;
        }
        let rect = Rect::from_center_size(label.left_center() - vec2(6.0, 0.0), vec2(11.0, 14.0));
        let button = ui.interact(rect, ui.make_persistent_id(("key", name)), Sense::CLICK);
        let is_on_key = self.key_at_playhead(id).is_some();
        button.widget_info(|| {
            let name = format!("Keyframe of {name}");
            egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_on_key, name)
        });
        let fill = if is_on_key { color::WARNING } else { color::PANEL };
        paint_diamond(ui.painter(), rect.center(), 4.0, fill, color::WARNING);
        let hint = "Animated: an edit sets a keyframe at the playhead. Click to add or remove one.";
        if button.on_hover_text(hint).clicked() {
            self.toggle_key(id, value);
        }
    }

    pub fn key_menu(&self, ui: &mut Ui, id: &TrackId, value: &Value) {
        let (icon, label) = match self.key_at_playhead(id) {
            Some(_) => (Icon::DiamondMinus, "Remove keyframe"),
            None => (Icon::DiamondPlus, "Add keyframe"),
        };
        if menu_entry(ui, Some(icon), label, "").clicked() {
            self.toggle_key(id, value);
        }
        let is_animated = self.cx.tab.document.track(id).is_some();
        if is_animated && menu_entry(ui, Some(Icon::Trash2), "Remove all keyframes", "").clicked() {
            self.set_track("Delete Keyframes", id, Track::default());
        }
    }

    fn key_at_playhead(&self, id: &TrackId) -> Option<usize> {
        let document = &self.cx.tab.document;
        document.track(id)?.key_at(document.key_time(id, self.cx.tab.playback.time()))
    }

    fn toggle_key(&self, id: &TrackId, value: &Value) {
        let (document, time) = (&self.cx.tab.document, self.cx.tab.playback.time());
        match document.track(id).cloned().zip(self.key_at_playhead(id)) {
            Some((mut track, index)) => {
                track.keys.remove(index);
                self.set_track("Delete Keyframes", id, track);
            }
            None => {
                self.set_track(
                    "Add Keyframe",
                    id,
                    document.track_with_key(id, time, value.clone()),
                );
            }
        }
    }

    fn set_track(&self, label: &str, id: &TrackId, track: Track) {
        let tab = &self.cx.tab;
        self.cx.edit(label, tab.document.set_tracks([(id.clone(), track)], tab.playback.time()));
    }
}
