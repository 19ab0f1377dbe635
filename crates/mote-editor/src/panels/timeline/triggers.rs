//! Rows of triggers: those that the user has fired, and those that a scene's instance fires itself.

use egui::{Rect, Ui, pos2, vec2};
use lucide_icons::Icon;

use super::{TimeScale, drag_handle, sub_row};
use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::panels::command_widgets::menu;
use crate::theme::color;
use crate::widgets::{menu_entry, paint_icon, snapped};

/// The trigger at an index has been dragged to a time, or without one deleted.
type Change = (usize, Option<f64>);

pub fn show_fired(ui: &mut Ui, cx: &PanelContext<'_>, scale: &TimeScale) {
    let lane = sub_row(ui, Icon::Zap, "Fired", false);
    let fired = &cx.tab.playback.triggers;
    let marks = fired.iter().map(|it| (it.name.as_str(), it.time));
    let more = |ui: &mut Ui| menu(ui, cx, &[&[], &[Command::KeepTriggers, Command::ClearTriggers]]);
    if let Some((index, time)) = marks_in(ui, (lane, scale), "Fired trigger", marks, more) {
        let mut fired = fired.clone();
        match time {
            Some(time) => fired[index].time = time,
            None => drop(fired.remove(index)),
        }
        cx.send(Action::SetFiredTriggers(fired));
    }
}

pub fn show_saved(ui: &mut Ui, cx: &PanelContext<'_>, scale: &TimeScale, item: usize) {
    let (lane, document) = (sub_row(ui, Icon::Zap, "Triggers", true), &cx.tab.document);
    let (instance, path) = (&document.instances()[item], document.item_path(item).then("triggers"));
    let marks = instance.triggers.iter().map(|it| (it.name.as_str(), instance.start + it.time));
    let name = format!("{}'s trigger", document.item_name(item));
    match marks_in(ui, (lane, scale), &name, marks, |_| {}).filter(|_| !instance.locked) {
        Some((index, Some(time))) => {
            let time = snapped(time - instance.start, 1e-4).max(0.0);
            cx.edit("Move Trigger", Edit::set(path.then(index).then("time"), &time));
        }
        Some((index, None)) => {
            let order = (0..instance.triggers.len()).filter(|it| *it != index).collect();
            cx.edit("Delete Trigger", Edit::Rearrange { path, order });
        }
        None => {}
    }
}

/// A mark for each of the names and times. `more` adds to their menus.
fn marks_in<'a>(
    ui: &Ui,
    (lane, scale): (Rect, &TimeScale),
    label: &str,
    marks: impl Iterator<Item = (&'a str, f64)>,
    more: impl Fn(&mut Ui),
) -> Option<Change> {
    let mut change = None;
    for (index, (name, time)) in marks.enumerate() {
        let center = pos2(scale.x_of(time), lane.center().y);
        if !lane.contains(center) {
            continue;
        }
        let rect = Rect::from_center_size(center, vec2(12.0, 16.0));
        let (mark, moved) = drag_handle(ui, rect, &format!("{label} {}", index + 1), scale, time);
        let tint = if mark.hovered() { color::TEXT } else { color::ACCENT };
        paint_icon(ui, center, Icon::Zap, 13.0, tint);
        change = moved.map(|time| (index, Some(time))).or(change);
        mark.on_hover_text(name).context_menu(|ui| {
            if menu_entry(ui, Some(Icon::Trash2), "Delete trigger", "").clicked() {
                change = Some((index, None));
            }
            more(ui);
        });
    }
    change
}
