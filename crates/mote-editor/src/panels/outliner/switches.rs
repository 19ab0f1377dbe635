//! The buttons at the right of a row. Each takes its room from the row's `text`.

use egui::{Align2, Rect, Ui, vec2};
use lucide_icons::Icon;

use crate::action::Action;
use crate::context::PanelContext;
use crate::theme::{self, color, size};
use crate::widgets::{IconButton, grouped, split_right};

fn switch(ui: &Ui, text: &mut Rect, icon: Icon, label: &str, on: bool) -> bool {
    let button;
    (*text, button) = split_right(*text, size::ROW + 2.0);
    IconButton::new(icon, label).on(on).at(ui, button.shrink(2.0)).clicked()
}

/// A count in place of the buttons.
pub fn figure(ui: &Ui, text: &mut Rect, count: u64) {
    let (end, count) = (text.right_center() - vec2(size::PADDING, 0.0), grouped(count));
    text.max.x = ui
        .painter()
        .text(end, Align2::RIGHT_CENTER, count, theme::small(), color::TEXT_FAINT)
        .left();
}

/// Mute and solo, or else the count of particles.
pub fn of_emitter(ui: &Ui, cx: &PanelContext<'_>, text: &mut Rect, index: usize, hovered: bool) {
    let (name, visibility) = (cx.tab.document.item_name(index), &cx.tab.view.visibility);
    let (muted, soloed) = (visibility.muted.contains(name), visibility.soloed.contains(name));
    if hovered || muted || soloed {
        let eye = if muted { Icon::EyeOff } else { Icon::Eye };
        if switch(ui, text, eye, &format!("Mute {name}"), muted) {
            cx.send(Action::ToggleMute(name.to_owned()));
        }
        if switch(ui, text, Icon::Headphones, &format!("Solo {name}"), soloed) {
            cx.send(Action::ToggleSolo(name.to_owned()));
        }
    } else if let Some(figures) = cx.tab.stats.emitters.get(index) {
        figure(ui, text, figures.alive);
    }
}

/// Hide and lock, for one instance or all those of a group. Returns whether they are showing.
pub fn of_instances(
    ui: &Ui,
    cx: &PanelContext<'_>,
    text: &mut Rect,
    (name, items): (&str, &[usize]),
    hovered: bool,
) -> bool {
    let document = &cx.tab.document;
    let hidden = items.iter().all(|&index| document.is_hidden(index));
    let locked = items.iter().all(|&index| document.is_locked(index));
    if !(hovered || hidden || locked) {
        return false;
    }
    let hide = if hidden { (Icon::EyeOff, "Show") } else { (Icon::Eye, "Hide") };
    let lock = if locked { (Icon::Lock, "Unlock") } else { (Icon::LockOpen, "Lock") };
    for ((icon, verb), field, on) in [(hide, "hidden", hidden), (lock, "locked", locked)] {
        let label = format!("{verb} {name}");
        if !hovered && !on {
            text.max.x -= size::ROW + 2.0;
        } else if switch(ui, text, icon, &label, on) {
            cx.edit(&label, document.set_each(items.iter().copied(), field, &!on));
        }
    }
    true
}
