//! A library file's picture, and dragging it between panels.

use std::sync::Arc;

use egui::{DragAndDrop, Frame, Rect, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mote_effect::FileKind;

use crate::context::PanelContext;
use crate::library::Asset;
use crate::theme::{color, size};
use crate::widgets::paint_icon;

/// `None` is a folder.
pub fn icon_of(kind: Option<FileKind>) -> Icon {
    match kind {
        None => Icon::Folder,
        Some(FileKind::Effect) => Icon::Sparkles,
        Some(FileKind::Texture) => Icon::Image,
        Some(FileKind::Model) => Icon::Box,
        Some(FileKind::Kernel) => Icon::FileCode,
        Some(FileKind::VectorField) => Icon::Wind,
    }
}

/// Its thumbnail, or an icon until there is one.
pub fn paint_asset(ui: &Ui, cx: &PanelContext<'_>, asset: &Asset, rect: Rect) {
    if asset.kind.is_some() {
        ui.painter().rect_filled(rect, size::RADIUS, color::CHROME);
    }
    match asset.kind.and_then(|kind| cx.thumbnail((kind, asset.source.clone()))) {
        Some(picture) => {
            let fitted = picture.size * (rect.size() / picture.size).min_elem();
            let image = egui::Image::new(picture).corner_radius(size::RADIUS);
            image.paint_at(ui, Rect::from_center_size(rect.center(), fitted));
        }
        None => {
            let tint = if asset.kind.is_some() { color::TEXT_FAINT } else { color::TEXT_DIM };
            paint_icon(
                ui,
                rect.center(),
                icon_of(asset.kind),
                (rect.height() / 3.0).clamp(14.0, 22.0),
                tint,
            );
        }
    }
}

/// What is being dragged out of the library.
pub fn dragged(ui: &Ui) -> Option<Arc<Asset>> {
    DragAndDrop::payload::<Arc<Asset>>(ui).map(|it| Arc::clone(&*it))
}

/// Outlines `rect` while a file that it `accepts` is dragged, and returns one that is let go in it.
pub fn dropped(ui: &Ui, rect: Rect, accepts: impl FnOnce(&Asset) -> bool) -> Option<Arc<Asset>> {
    let asset = dragged(ui).filter(|asset| accepts(asset))?;
    let is_over = ui.rect_contains_pointer(rect);
    let stroke =
        if is_over { (2.0, color::ACCENT) } else { (1.0, color::ACCENT.gamma_multiply(0.5)) };
    ui.painter().rect_stroke(rect, size::RADIUS, stroke, StrokeKind::Inside);
    let is_dropped = is_over && ui.input(|input| input.pointer.primary_released());
    is_dropped.then(|| DragAndDrop::clear_payload(ui)).map(|()| asset)
}

/// The label that follows the pointer.
pub fn show_dragged(ui: &Ui, cx: &PanelContext<'_>) {
    let Some((asset, pointer)) = dragged(ui).zip(ui.pointer_latest_pos()) else { return };
    let area = egui::Area::new(ui.make_persistent_id("dragged")).order(egui::Order::Tooltip);
    area.interactable(false).fade_in(false).fixed_pos(pointer + vec2(14.0, 14.0)).show(ui, |ui| {
        Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
            ui.horizontal(|ui| {
                let (_, picture) = ui.allocate_space(Vec2::splat(size::HEADER));
                paint_asset(ui, cx, &asset, picture);
                ui.add(egui::Label::new(&asset.name).extend());
            });
        });
    });
}
