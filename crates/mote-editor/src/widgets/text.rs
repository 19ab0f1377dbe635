//! Text entry that hands over its text once, when the user has finished.

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Frame, Id, Key, Margin, Rect, Response, Stroke, StrokeKind, TextEdit, Ui};
use lucide_icons::Icon;

use crate::theme::{self, color, size};

pub struct TextBox<'a> {
    id: Id,
    name: &'a str,
}

#[derive(Clone)]
struct Draft(String);

/// Opens the box or number field `id`, with its text selected.
pub fn start_typing(ui: &Ui, id: Id) {
    ui.data_mut(|data| data.remove::<Draft>(id));
    ui.memory_mut(|memory| memory.request_focus(id));
    ui.request_repaint();
}

impl<'a> TextBox<'a> {
    pub fn new(id: Id, name: &'a str) -> Self {
        Self { id, name }
    }

    /// Whether the box has the keyboard, or has lost it and still holds a draft to hand over.
    pub fn is_open(ui: &Ui, id: Id) -> bool {
        ui.memory_mut(|memory| {
            // Tab has to land here before the caller chooses what to draw.
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id) || memory.data.get_temp::<Draft>(id).is_some()
        })
    }

    /// Returns the new text on Enter or on leaving the box, if it differs. Esc drops it.
    pub fn show(self, ui: &mut Ui, rect: Rect, current: &str) -> Option<String> {
        let draft = ui.data(|data| data.get_temp::<Draft>(self.id));
        let focused = ui.memory(|memory| memory.has_focus(self.id));
        if focused && draft.is_none() {
            let mut state = TextEdit::load_state(ui, self.id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::default(), CCursor::new(current.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui, self.id);
        }
        // A draft is dropped if its box has been hidden since it was typed.
        let live = focused || ui.memory(|memory| memory.had_focus_last_frame(self.id));
        let last_shown = ui.data(|data| data.get_temp::<u64>(self.id));
        let fresh = last_shown.is_some_and(|pass| pass + 1 >= ui.cumulative_pass_nr());
        let mut text =
            draft.filter(|_| live || fresh).map_or_else(|| current.to_owned(), |draft| draft.0);

        let (fill, outline) =
            if focused { (color::WELL, color::ACCENT) } else { (color::CONTROL, color::CONTROL) };
        ui.painter().rect(rect, size::RADIUS, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
        let edit = TextEdit::singleline(&mut text)
            .id(self.id)
            .frame(Frame::NONE.inner_margin(Margin::symmetric(6, 0)))
            .align(Align2::LEFT_CENTER)
            .desired_width(rect.width());
        ui.place(rect, edit).accessible_name(self.name);

        if ui.memory(|memory| memory.has_focus(self.id)) {
            let pass = ui.cumulative_pass_nr();
            ui.data_mut(|data| {
                data.insert_temp(self.id, Draft(text));
                data.insert_temp(self.id, pass);
            });
            return None;
        }
        ui.data_mut(|data| data.remove::<Draft>(self.id));
        (text != current && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
    }
}

/// Shows the last `message` under the box `id` for a few seconds, or until the next click.
pub(super) fn feedback(ui: &Ui, id: Id, rect: Rect, message: Option<String>) {
    const SECONDS: f64 = 6.0;
    let (id, now) = (id.with("feedback"), ui.input(|input| input.time));
    if let Some(message) = message {
        ui.data_mut(|data| data.insert_temp(id, (message, now + SECONDS)));
    } else if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<(String, f64)>(id));
    }
    let shown = ui.data(|data| data.get_temp::<(String, f64)>(id));
    let Some((message, until)) = shown.filter(|(_, until)| now < *until) else { return };
    let area = egui::Area::new(id).order(egui::Order::Tooltip).interactable(false);
    area.fixed_pos(ui.clip_rect().clamp(rect.left_bottom() + egui::vec2(0.0, 2.0))).show(
        ui,
        |ui| {
            Frame::popup(ui.style()).stroke((1.0, color::WARNING)).show(ui, |ui| {
                ui.add(
                    egui::Label::new(egui::RichText::new(message).color(color::WARNING)).extend(),
                );
            });
        },
    );
    ui.request_repaint_after_secs((until - now) as f32);
}

/// A box across the panel whose text filters a list as it is typed.
pub fn search_box(ui: &mut Ui, name: &'static str, text: &mut String) -> Response {
    let lens = egui::RichText::new(Icon::Search.unicode())
        .font(theme::icon(13.0))
        .color(color::TEXT_FAINT);
    let frame = Frame::NONE
        .fill(color::WELL)
        .corner_radius(size::RADIUS)
        .inner_margin(Margin::symmetric(8, 5));
    let edit = TextEdit::singleline(text)
        .prefix(lens)
        .hint_text(name)
        .frame(frame)
        .desired_width(f32::INFINITY);
    ui.add(edit).accessible_name(name)
}
