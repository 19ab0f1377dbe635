//! One file or folder of the library, as a tile or a row.

use std::path::Path;
use std::sync::Arc;

use egui::{Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mote_effect::FileKind;

use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::library::{Asset, AssetSource, Filter};
use crate::panels::assets::{dropped, paint_asset};
use crate::paths::stem_of;
use crate::theme::{self, color, size};
use crate::widgets::{menu_entry, paint_caption, paint_text};

pub const CAPTION: f32 = 18.0;

pub fn show(ui: &Ui, cx: &PanelContext<'_>, asset: &Arc<Asset>, rect: Rect, is_row: bool) {
    let response = ui.interact(rect, ui.make_persistent_id(&asset.source), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListItem, true, &asset.name));
    let is_selected = cx.library.selected.as_ref() == Some(&asset.source);
    let is_lit = response.hovered() || response.has_focus();
    let tint = if is_lit || is_selected { color::TEXT } else { color::TEXT_DIM };
    if is_selected || is_lit {
        let fill = if is_selected { color::SELECTED } else { color::CONTROL };
        ui.painter().rect_filled(rect, size::RADIUS, fill);
    }
    let picture = if is_row {
        let picture = Rect::from_min_size(rect.min, Vec2::splat(rect.height())).shrink(2.0);
        let text = rect.with_min_x(picture.right() + 6.0);
        let name = paint_text(ui, text, &asset.name, theme::body(), tint);
        let rest = text.with_min_x(name.right() + size::PADDING);
        if cx.library.filter.is_flat() && rest.width() > 24.0 {
            paint_text(ui, rest, &asset.folder, theme::small(), color::TEXT_FAINT);
        }
        picture
    } else {
        let picture = rect.with_max_y(rect.bottom() - CAPTION);
        let caption = rect.with_min_y(picture.bottom()).shrink2(vec2(2.0, 0.0));
        let is_effect = asset.kind == Some(FileKind::Effect);
        let name = if is_effect { &asset.name } else { stem_of(&asset.name) };
        paint_caption(ui, caption, name, theme::small(), tint);
        picture
    };
    paint_asset(ui, cx, asset, picture);
    if cx.tab.view.placing.as_ref() == Some(&asset.source) {
        ui.painter().rect_stroke(rect, size::RADIUS, (1.5, color::ACCENT), StrokeKind::Inside);
    }
    if response.drag_started_by(egui::PointerButton::Primary) {
        egui::DragAndDrop::set_payload(ui, asset.clone());
    }
    if let (None, Some(folder)) = (asset.kind, asset.path()) {
        accept_moves(ui, cx, &response, folder);
    }
    respond(response, cx, asset);
}

/// Moves a file or folder that is dropped on `target` into `folder`.
pub fn accept_moves(ui: &Ui, cx: &PanelContext<'_>, target: &Response, folder: &Path) {
    let can_move = |asset: &Asset| {
        asset.path().is_some_and(|it| it.parent() != Some(folder) && !folder.starts_with(it))
    };
    if target.contains_pointer()
        && let Some(asset) = dropped(ui, target.rect, can_move)
        && let Some((from, name)) = asset.path().and_then(|it| Some((it, it.file_name()?)))
    {
        cx.send(Action::MoveFile(from.to_owned(), folder.join(name)));
    }
}

fn respond(response: Response, cx: &PanelContext<'_>, asset: &Asset) {
    let places = asset.kind == Some(FileKind::Effect) && cx.tab.document.scene().is_some();
    response.context_menu(|ui| menu(ui, cx, asset));
    let response = response.on_hover_ui(|ui| {
        ui.label(egui::RichText::new(&asset.name).font(theme::strong()));
        ui.weak(match (asset.path(), cx.library.root()) {
            (Some(path), Some(root)) => {
                path.strip_prefix(root).unwrap_or(path).display().to_string()
            }
            _ => asset.source.reference(cx.tab.document.folder()),
        });
        let hint = match asset.kind {
            None => "Double-click to open. Drop files on it to move them.",
            _ if places => "Drag it into the viewport, or click it and then click there.",
            Some(FileKind::Effect) => {
                "Double-click to open. Drag it into the viewport to add its emitters."
            }
            Some(_) => "Drag it onto a field, or into the viewport.",
        };
        ui.colored_label(color::TEXT_DIM, hint);
    });
    if response.clicked() || response.secondary_clicked() {
        cx.send(Action::SelectAsset(asset.source.clone()));
    }
    let by_key = response.clicked() && !response.clicked_by(egui::PointerButton::Primary);
    // egui reports a double click that soon follows another as a triple click.
    if response.double_clicked() || response.triple_clicked() || (by_key && !places) {
        open(asset).into_iter().for_each(|action| cx.send(action));
    } else if response.clicked() && places {
        cx.send(Action::ArmPlacing(asset.source.clone()));
    }
}

fn open(asset: &Asset) -> Option<Action> {
    Some(match (asset.kind, &asset.source) {
        (Some(FileKind::Effect), source) => Action::Open(source.clone()),
        (None, _) => {
            let folder = format!("{}/{}", asset.folder, asset.name);
            let folder = folder.trim_start_matches('/').to_owned();
            Action::FilterLibrary(Filter { folder, ..Filter::default() })
        }
        (_, AssetSource::File(path)) => Action::OpenExternally(path.clone()),
        (_, AssetSource::BuiltIn(_)) => return None,
    })
}

fn menu(ui: &mut Ui, cx: &PanelContext<'_>, asset: &Asset) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let entry = |ui: &mut Ui, icon, label, note, action: Action| {
        if menu_entry(ui, Some(icon), label, note).clicked() {
            cx.send(action);
        }
    };
    open(asset).into_iter().for_each(|action| entry(ui, Icon::FolderOpen, "Open", "", action));
    let source = asset.source.clone();
    match (asset.kind, cx.tab.document.scene()) {
        (None | Some(FileKind::VectorField), _) => {}
        (Some(FileKind::Effect), Some(_)) => {
            entry(ui, Icon::MapPin, "Place", "", Action::StartPlacing(source));
        }
        (Some(FileKind::Effect), None) => {
            entry(
                ui,
                Icon::Plus,
                "Add its emitters to this effect",
                "",
                Action::AddEmittersOf(source),
            );
        }
        (Some(FileKind::Model), _) => {
            entry(ui, Icon::Map, "Use as the level", "", Action::UseAsset(source))
        }
        (Some(_), Some(_)) => {}
        (Some(_), None) => {
            entry(ui, Icon::Plus, "Use in the selected emitter", "", Action::UseAsset(source));
        }
    }
    let Some(path) = asset.path() else { return };
    ui.separator();
    entry(ui, Icon::Pencil, "Rename or Move…", "F2", Action::RenameFile(path.to_owned()));
    if asset.kind.is_some() {
        entry(ui, Icon::CopyPlus, "Duplicate…", "", Action::DuplicateFile(path.to_owned()));
    }
    if cx.library.filter.is_flat() {
        entry(ui, Icon::Locate, "Go to its folder", "", Action::ShowInLibrary(path.to_owned()));
    }
    ui.separator();
    folder_entries(ui, cx);
}

/// The menu entries for the folder that the library shows.
pub fn folder_entries(ui: &mut Ui, cx: &PanelContext<'_>) {
    if let Some(folder) = cx.library.root().map(|root| root.join(&cx.library.filter.folder)) {
        if menu_entry(ui, Some(Icon::FolderPlus), "New Folder…", "").clicked() {
            cx.send(Action::NewFolder(folder.clone()));
        }
        if menu_entry(ui, Some(Icon::ExternalLink), "Open in the file manager", "").clicked() {
            cx.send(Action::OpenExternally(folder));
        }
    }
    crate::panels::command_widgets::menu(ui, cx, &[&[Command::OpenProject]]);
}
