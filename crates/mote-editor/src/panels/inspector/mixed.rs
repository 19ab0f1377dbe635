//! The mark on a control whose value differs among the selected items.

use egui::{Align2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use mote_effect::Kind;

use super::field_ref::FieldRef;
use crate::theme::{self, color, size};
use crate::widgets::{MIXED, TextBox, paint_text};

/// Covers the value that a control shows, which is only the active item's. The control still takes the clicks.
pub fn mark_mixed(ui: &Ui, rect: Rect, slot: &FieldRef<'_>) {
    let mark = ui.interact(
        rect,
        ui.make_persistent_id(("mixed", matches!(slot.kind, Kind::Optional(_)))),
        Sense::hover(),
    );
    mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{} is mixed", slot.label)));
    let painter = ui.painter();
    match slot.kind {
        Kind::Flag | Kind::Optional(_) if !is_file(slot.kind) => {
            let square = Align2::LEFT_CENTER.anchor_size(rect.left_center(), Vec2::splat(16.0));
            painter.rect_filled(square, size::RADIUS, color::CONTROL_HOVER);
            painter.hline(square.x_range().shrink(4.0), square.center().y, (2.0, color::TEXT));
        }
        Kind::List(_) | Kind::Map(_) => {
            let end = rect.right_center() - vec2(size::PADDING, 0.0);
            painter.text(end, Align2::RIGHT_CENTER, MIXED, theme::small(), color::TEXT_DIM);
        }
        Kind::Text if TextBox::is_open(ui, ui.make_persistent_id(&slot.label)) => {}
        _ => {
            // A dropdown's arrow, or the end of a swatch, stays in sight.
            let cover = rect.with_max_x((rect.right() - size::ROW).max(rect.left()));
            painter.rect_filled(cover, size::RADIUS, color::CONTROL);
            paint_text(ui, cover.shrink2(vec2(6.0, 0.0)), MIXED, theme::body(), color::TEXT_FAINT);
        }
    }
}

fn is_file(kind: &Kind) -> bool {
    matches!(kind, Kind::Optional(inner) if matches!(**inner, Kind::File(_)))
}
