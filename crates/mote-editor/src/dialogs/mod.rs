//! Modal dialogs.

pub mod backups;
pub mod new_kernel;
pub mod palette;
pub mod path;
pub mod relink;
pub mod rename;

use egui::{Align, Frame, Id, Key, Layout, Modal, Modifiers, Ui};

use crate::theme::{color, size};
use crate::widgets::{primary_button, text_button};

pub enum Outcome<T> {
    Pending,
    Cancelled,
    Chosen(T),
}

fn frame(ctx: &egui::Context) -> Frame {
    Frame::popup(&ctx.global_style()).corner_radius(10).inner_margin(18)
}

/// Esc cancels.
pub fn modal<T>(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Outcome<T>,
) -> Outcome<T> {
    let modal =
        Modal::new(Id::unique(("dialog", title))).frame(frame(ctx)).backdrop_color(color::BACKDROP);
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(size::PADDING);
        ui.heading(title);
        contents(ui)
    });
    if ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        Outcome::Cancelled
    } else {
        shown.inner
    }
}

/// The row at the foot of a dialog, filled from the right.
pub fn buttons<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(size::GAP);
    ui.spacing_mut().button_padding.x = 14.0;
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner).inner
}

/// Enter gives the first answer, so it must be one that loses nothing. An answer of `None` cancels.
pub fn ask<T: Copy>(
    ctx: &egui::Context,
    title: &str,
    text: &str,
    answers: &[(&str, Option<T>)],
) -> Outcome<T> {
    modal(ctx, title, 420.0, |ui| {
        ui.colored_label(color::TEXT_DIM, text);
        let enter = ui.memory(|memory| memory.focused().is_none())
            && ui.input(|input| input.key_pressed(Key::Enter));
        buttons(ui, |ui| {
            let mut outcome = Outcome::Pending;
            for (index, (label, answer)) in answers.iter().enumerate() {
                let button =
                    if index == 0 { primary_button(ui, label) } else { text_button(ui, label) };
                if button.clicked() || (enter && index == 0) {
                    outcome = answer.map_or(Outcome::Cancelled, Outcome::Chosen);
                }
            }
            outcome
        })
    })
}
