//! Menus and buttons that run named commands.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::command::Command::{self, PlayPause, Redo, Undo};
use crate::context::PanelContext;
use crate::theme::{self, color};
use crate::widgets::{IconButton, menu_entry};

/// The commands of a menu, with a line between each group and the next.
pub fn menu(ui: &mut Ui, cx: &PanelContext<'_>, groups: &[&[Command]]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let edit = match command {
                Undo => cx.tab.document.undo_label(),
                Redo => cx.tab.document.redo_label(),
                _ => None,
            };
            let label = edit.map_or_else(
                || command.label().to_owned(),
                |edit| format!("{} {edit}", command.label()),
            );
            let icon = if cx.is_on(command) == Some(true) { Icon::Check } else { command.icon() };
            let entry =
                |ui: &mut Ui| menu_entry(ui, Some(icon), &label, &command.shortcut_text(ui));
            if ui.add_enabled(cx.allows(command), entry).on_hover_text(command.help()).clicked() {
                cx.run(command);
            }
        }
    }
}

pub fn command_button(ui: &mut Ui, cx: &PanelContext<'_>, command: Command) {
    let icon =
        if command == PlayPause && cx.tab.playback.playing { Icon::Pause } else { command.icon() };
    let button = IconButton::new(icon, command.label());
    let button = match cx.is_on(command) {
        Some(on) => button.on(on),
        None => button,
    };
    let response = ui.add_enabled(cx.allows(command), button).on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(command.label()).font(theme::strong()));
            ui.weak(command.shortcut_text(ui));
        });
        ui.colored_label(color::TEXT_DIM, command.help());
    });
    if response.clicked() {
        cx.run(command);
    }
}
