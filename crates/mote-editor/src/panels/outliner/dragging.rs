//! Dragging rows to a new place in the list, or into a group.

use egui::{PointerButton, Response, StrokeKind, Ui};

use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::{color, size};

/// The items that are being dragged, in ascending order.
struct Dragged(Vec<usize>);

const LABEL: &str = "Reorder";

/// A selected row takes the rest of the selection along. Items that land beside it join its group.
pub fn item(ui: &Ui, cx: &PanelContext<'_>, row: &Response, index: usize) {
    let document = &cx.tab.document;
    if row.drag_started_by(PointerButton::Primary) {
        let selection = Some(document.selection()).filter(|it| it.contains(index));
        row.dnd_set_drag_payload(Dragged(selection.map_or_else(|| vec![index], |it| it.to_vec())));
    }
    let Some(pointer) = row.dnd_hover_payload::<Dragged>().and(ui.pointer_interact_pos()) else {
        return;
    };
    let below = pointer.y > row.rect.center().y;
    let edge = if below { row.rect.bottom() } else { row.rect.top() };
    ui.painter().hline(row.rect.x_range(), edge, (2.0, color::ACCENT));
    if let Some(Dragged(indices)) = row.dnd_release_payload::<Dragged>().as_deref() {
        if !indices.contains(&index) {
            join(cx, indices, document.group_of(index));
        }
        let gap = index + usize::from(below);
        let to = gap - indices.iter().filter(|&&moved| moved < gap).count();
        cx.edit(LABEL, Edit::Move { indices: indices.clone(), to });
    }
}

/// Items that land on this row join `group`, or leave theirs if it is empty.
pub fn group(ui: &Ui, cx: &PanelContext<'_>, row: &Response, group: &str) {
    if cx.tab.document.scene().is_some() && row.dnd_hover_payload::<Dragged>().is_some() {
        ui.painter().rect_stroke(row.rect, size::RADIUS, (1.5, color::ACCENT), StrokeKind::Inside);
        if let Some(Dragged(indices)) = row.dnd_release_payload::<Dragged>().as_deref() {
            join(cx, indices, group);
        }
    }
}

fn join(cx: &PanelContext<'_>, indices: &[usize], group: &str) {
    let document = &cx.tab.document;
    if document.scene().is_some() {
        cx.edit(LABEL, document.set_each(indices.iter().copied(), "group", &group.to_owned()));
    }
}
