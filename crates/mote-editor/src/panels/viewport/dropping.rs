//! Files that are dragged from the library into the viewport.

use egui::{Align2, Frame, Response, Ui, vec2};
use mote_effect::FileKind;

use super::placing;
use super::projection::Projection;
use crate::action::Action;
use crate::context::PanelContext;
use crate::library::Asset;
use crate::panels::assets::{dragged, dropped};
use crate::theme::{color, size};

pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) {
    let Some((outcome, asset)) = dragged(ui).and_then(|it| Some((outcome(cx, &it)?, it))) else {
        return;
    };
    let is_dropped = dropped(ui, view.rect, |_| true).is_some();
    let Some(pointer) = ui.pointer_latest_pos().filter(|_| ui.rect_contains_pointer(view.rect))
    else {
        return;
    };
    let area =
        egui::Area::new(view.id.with("drop")).interactable(false).pivot(Align2::CENTER_BOTTOM);
    area.fade_in(false).fixed_pos(view.rect.center_bottom() - vec2(0.0, 2.0 * size::PADDING)).show(
        ui,
        |ui| {
            let frame = Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS);
            frame
                .inner_margin(vec2(10.0, 5.0))
                .show(ui, |ui| ui.add(egui::Label::new(outcome).extend()));
        },
    );
    let source = asset.source.clone();
    match (asset.kind, cx.tab.document.scene()) {
        (Some(FileKind::Effect), Some(_)) => {
            let position = placing::mark(ui, projection, cx, pointer);
            if let Some(position) = position.filter(|_| is_dropped) {
                cx.send(Action::Place(source, position));
            }
        }
        _ if !is_dropped => {}
        (Some(FileKind::Effect), None) => cx.send(Action::AddEmittersOf(source)),
        _ => cx.send(Action::UseAsset(source)),
    }
}

/// What a drop would do, in words. `None` if the viewport has no use for the file.
fn outcome(cx: &PanelContext<'_>, asset: &Asset) -> Option<String> {
    let (name, document) = (&asset.name, &cx.tab.document);
    Some(match (asset.kind?, document.scene()) {
        (FileKind::Effect, Some(_)) => format!("Place {name}"),
        (FileKind::Model, Some(_)) => format!("Make {name} the level"),
        (FileKind::Model, None) if cx.level().is_none() => format!("Preview in {name}"),
        _ if cx.locks_emitters() => return None,
        (FileKind::Effect, None) => format!("Add the emitters of {name}"),
        (FileKind::Texture | FileKind::Kernel, None) => {
            format!("Use {name} in {}", document.selected_emitter()?.1.name)
        }
        _ => return None,
    })
}
