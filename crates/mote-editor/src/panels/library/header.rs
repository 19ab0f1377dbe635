//! The library's search box, its filter by kind, and the path of the folder that it shows.

use egui::{Align, Layout, Popup, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use mote_effect::FileKind;

use super::item::accept_moves;
use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::library::Filter;
use crate::panels::assets::icon_of;
use crate::paths::name_of;
use crate::theme::{self, color, size};
use crate::widgets::{IconButton, menu_entry, paint_icon, search_box, split_right};

const KINDS: [(Option<FileKind>, &str); 6] = [
    (None, "All files"),
    (Some(FileKind::Effect), "Effects and scenes"),
    (Some(FileKind::Texture), "Textures"),
    (Some(FileKind::Model), "Models"),
    (Some(FileKind::Kernel), "Kernels"),
    (Some(FileKind::VectorField), "Vector fields"),
];

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let mut filter = cx.library.filter.clone();
    let margin = egui::Margin { bottom: 0, ..egui::Margin::same(6) };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let (_, row) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::HEADER));
        let (rest, layout) = split_right(row, size::HEADER);
        let (search, kind) = split_right(rest, size::HEADER);
        let mut left =
            ui.new_child(UiBuilder::new().max_rect(search.with_max_x(search.right() - 2.0)));
        search_box(&mut left, "Search the library", &mut filter.query);
        let icon = filter.kind.map_or(Icon::ListFilter, |kind| icon_of(Some(kind)));
        let button = IconButton::new(icon, "Filter by kind").on(filter.kind.is_some()).at(ui, kind);
        Popup::menu(&button).show(|ui| {
            for (kind, label) in KINDS {
                let icon = if kind == filter.kind { Icon::Check } else { icon_of(kind) };
                if menu_entry(ui, Some(icon), label, "").clicked() {
                    filter.kind = kind;
                }
            }
        });
        let is_list = cx.preferences.library_as_list;
        let (icon, name) = if is_list {
            (Icon::LayoutGrid, "Show as tiles")
        } else {
            (Icon::List, "Show as a list")
        };
        if IconButton::new(icon, name).at(ui, layout).clicked() {
            cx.send(Action::ListLibrary(!is_list));
        }
        breadcrumbs(ui, cx, &mut filter);
    });
    if filter != cx.library.filter {
        cx.send(Action::FilterLibrary(filter));
    }
}

/// A button for the root and for each folder down to the shown one. A file can be dropped on any.
fn breadcrumbs(ui: &mut Ui, cx: &PanelContext<'_>, filter: &mut Filter) {
    let Some(root) = cx.library.root() else {
        if ui.link("Open a project's folder…").clicked() {
            cx.run(Command::OpenProject);
        }
        return;
    };
    let shown = if filter.query.is_empty() { filter.folder.clone() } else { String::new() };
    let ends =
        shown.match_indices('/').map(|(at, _)| at).chain([shown.len()]).filter(|end| *end > 0);
    let folders: Vec<_> = [0].into_iter().chain(ends).map(|end| &shown[..end]).collect();
    let (_, row) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::ROW));
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(row).layout(Layout::left_to_right(Align::Center)));
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = size::GAP;
    for (depth, folder) in folders.iter().enumerate() {
        let (path, is_last) = (root.join(folder), depth + 1 == folders.len());
        if depth > 0 {
            let (_, gap) = ui.allocate_space(vec2(10.0, size::ROW));
            paint_icon(&ui, gap.center(), Icon::ChevronRight, 10.0, color::TEXT_FAINT);
        }
        let name = name_of(&path);
        let tint = if is_last { color::TEXT } else { color::TEXT_DIM };
        let button = egui::Button::new(RichText::new(&name).font(theme::small()).color(tint));
        // The folders that are still to come each keep an equal share of the row.
        let room = vec2(ui.available_width().max(0.0) / (folders.len() - depth) as f32, size::ROW);
        let crumb =
            ui.allocate_ui(room, |ui| ui.add(button.frame_when_inactive(false).truncate())).inner;
        let crumb = crumb.accessible_name(format!("Go to {name}"));
        accept_moves(&ui, cx, &crumb, &path);
        if crumb.on_hover_text(path.display().to_string()).clicked() {
            (filter.folder, filter.query) = ((*folder).to_owned(), String::new());
        }
    }
}
