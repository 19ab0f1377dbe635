//! What a click on a row of the outliner or the timeline does to the selection.

use egui::Ui;

use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Selection;

/// Selects a row's `items`. Ctrl adds or removes them, and Shift reaches them from the active item.
pub fn click_row(ui: &Ui, cx: &PanelContext<'_>, items: &[usize]) {
    let (modifiers, outline) = (ui.input(|input| input.modifiers), &cx.tab.derived.outline);
    let before = cx.tab.document.selection();
    let mut selection = if modifiers.command { before.clone() } else { Selection::default() };
    let ends = [before.active(), items.first().copied(), items.last().copied()];
    match ends.map(|item| outline.position(item?)) {
        [Some(anchor), Some(first), Some(last)] if modifiers.shift => {
            selection.activate(outline.listed[anchor]);
            selection.extend(outline.listed[anchor.min(first)..=anchor.max(last)].iter().copied());
        }
        _ => selection.toggle(items),
    }
    cx.send(Action::SetSelection(selection));
}
