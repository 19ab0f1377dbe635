//! Choosing a texture, model or other file, by its preview.

use std::path::Path;
use std::sync::Arc;

use egui::{Rect, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mote_effect::{BUILT_IN_PREFIX, Described, FileKind, Kind, Texture, Value};

use super::field_ref::FieldRef;
use super::form::Form;
use crate::action::Action;
use crate::library::{Asset, AssetSource, searchable};
use crate::panels::assets::dropped;
use crate::paths::name_of;
use crate::session::FileField;
use crate::theme::{self, color, size};
use crate::widgets::{heading, menu_entry, paint_caption, paint_icon, search_dropdown};

const TILE: f32 = 64.0;
const COLUMNS: usize = 4;
/// How many tiles each heading of the list has at most.
const MAX_OFFERED: usize = 100;

impl Form<'_> {
    pub fn file(&self, ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>, kind: FileKind) {
        let texture = Texture::from_value(slot.value);
        let current = match (slot.value, &texture) {
            (Value::Text(name), _) => name.as_str(),
            (_, Some(texture)) => &texture.file,
            _ => "",
        };
        let target = FileField {
            path: slot.path.clone(),
            label: slot.label.clone(),
            kind,
            in_texture: texture.is_some(),
        };
        let optional = matches!(slot.field.kind, Kind::Optional(_));
        let nothing =
            if optional { crate::widgets::title(slot.absent_label) } else { "None".to_owned() };
        let (whole, mut rect) = (rect, rect);
        if !current.is_empty() && kind != FileKind::VectorField {
            let square = Rect::from_min_size(rect.min, Vec2::splat(size::ROW));
            self.paint_preview(ui, square, kind, current);
            ui.interact(square, ui.make_persistent_id("preview"), egui::Sense::hover())
                .on_hover_ui(|ui| {
                    let (_, large) = ui.allocate_space(Vec2::splat(2.0 * TILE));
                    self.paint_preview(ui, large, kind, current);
                    ui.weak(current);
                });
            rect = rect.with_min_x((square.right() + 3.0).min(rect.right()));
        }
        let shown = if current.is_empty() { nothing.clone() } else { short_name(current) };
        let folder = self.cx.tab.document.folder();
        let chosen =
            search_dropdown(ui, rect, &slot.label, &shown, "Search the files", |ui, query| {
                let clear = Action::SetFile(target.clone(), (!optional).then(String::new));
                let mut entries = vec![
                    (if current.is_empty() { Icon::Check } else { Icon::X }, &*nothing, clear),
                    (Icon::FolderOpen, "Browse…", Action::Browse(target.clone())),
                ];
                let missing = self.cx.tab.loaded.missing.iter().find(|it| it.name == current);
                entries.extend(
                    missing.map(|it| (Icon::Unlink, "Relink…", Action::Relink(it.clone()))),
                );
                let file = Some(folder.join(current)).filter(|file| file.is_file());
                entries.extend(
                    file.map(|it| (Icon::Locate, "Show in the library", Action::ShowInLibrary(it))),
                );
                let mut chosen = None;
                for (icon, label, action) in entries.into_iter().filter(|_| query.is_empty()) {
                    if menu_entry(ui, Some(icon), label, "").clicked() {
                        chosen = Some(action);
                    }
                }
                let is_drawn = kind == FileKind::Texture && slot.path.contains(&"look".into());
                let written = if is_drawn { self.kernel_textures() } else { Vec::new() };
                let name = self.offered_files(ui, kind, written, current, query);
                name.map(|name| Action::SetFile(target.clone(), Some(name))).or(chosen)
            });
        let dropped = dropped(ui, whole, |it| it.kind == Some(kind));
        let dropped = dropped.map(|it| Action::SetFile(target, Some(it.source.reference(folder))));
        chosen.or(dropped).into_iter().for_each(|action| self.cx.send(action));
    }

    /// The files of a kind that match the search, nearest first. Returns the name of one that is picked.
    fn offered_files(
        &self,
        ui: &mut Ui,
        kind: FileKind,
        mut kernel_textures: Vec<String>,
        current: &str,
        query: &str,
    ) -> Option<String> {
        let (query, folder) = (searchable(query), self.cx.tab.document.folder());
        let matches =
            |name: &String| query.split_whitespace().all(|word| searchable(name).contains(word));
        kernel_textures.retain(matches);
        let near: Vec<_> = self
            .cx
            .tab
            .loaded
            .available
            .files
            .iter()
            .filter(|name| kind.is_of(name.as_ref()) && matches(name))
            .take(MAX_OFFERED)
            .cloned()
            .collect();
        let names = |assets: &[Arc<Asset>]| -> Vec<_> {
            let found = assets
                .iter()
                .filter(|it| it.kind == Some(kind) && it.matches(query.split_whitespace()));
            let names = found.map(|it| it.source.reference(folder));
            names.filter(|name| !near.contains(name)).take(MAX_OFFERED).collect()
        };
        let (others, built_in) = (names(&self.cx.library.index().assets), names(Asset::built_in()));
        let groups = [
            ("Written by kernels", kernel_textures),
            ("Beside the document", near),
            ("In the project", others),
            ("Built in", built_in),
        ];
        let enter = !query.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen =
            groups.iter().find_map(|(_, names)| names.first()).filter(|_| enter).cloned();
        for (title, names) in &groups {
            chosen = self.tiles(ui, title, kind, names, current).or(chosen);
            if names.len() == MAX_OFFERED {
                ui.weak("Search to find the others.");
            }
        }
        chosen
    }

    /// The names under which a look can draw what the effect's full kernels write.
    fn kernel_textures(&self) -> Vec<String> {
        let used = self.cx.tab.document.emitters().iter().filter_map(|it| it.full_kernel.as_ref());
        let plans = used.filter_map(|it| self.cx.tab.loaded.full_kernel(it)?.plan(it).ok());
        plans.flat_map(|plan| plan.drawable_textures()).collect()
    }

    fn tiles(
        &self,
        ui: &mut Ui,
        title: &str,
        kind: FileKind,
        names: &[String],
        current: &str,
    ) -> Option<String> {
        let mut chosen = None;
        if !names.is_empty() {
            heading(ui, title);
        }
        for names in names.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for name in names {
                    let (tile, response) =
                        ui.allocate_exact_size(vec2(TILE + 6.0, TILE + 22.0), egui::Sense::click());
                    response.widget_info(|| {
                        egui::WidgetInfo::labeled(egui::Role::MenuItem, true, name)
                    });
                    if name == current || response.hovered() {
                        ui.painter().rect_filled(
                            tile,
                            size::RADIUS,
                            if name == current { color::SELECTED } else { color::CONTROL_HOVER },
                        );
                    }
                    let (picture, caption) =
                        tile.shrink(3.0).split_top_bottom_at_y(tile.top() + 3.0 + TILE);
                    self.paint_preview(ui, picture, kind, name);
                    paint_caption(
                        ui,
                        caption,
                        crate::paths::stem_of(name),
                        theme::small(),
                        color::TEXT_DIM,
                    );
                    if response.on_hover_text(name).clicked() {
                        chosen = Some(name.clone());
                    }
                }
            });
        }
        chosen
    }

    fn paint_preview(&self, ui: &Ui, rect: Rect, kind: FileKind, name: &str) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        ui.painter().rect_filled(rect, size::RADIUS, color::CHROME);
        match self.cx.thumbnail((kind, AssetSource::named(self.cx.tab.document.folder(), name))) {
            Some(picture) => {
                let fitted = picture.size * (rect.size() / picture.size).min_elem();
                egui::Image::new(picture)
                    .corner_radius(size::RADIUS)
                    .paint_at(ui, Rect::from_center_size(rect.center(), fitted));
            }
            None => paint_icon(ui, rect.center(), Icon::File, 13.0, color::TEXT_FAINT),
        }
    }
}

fn short_name(name: &str) -> String {
    name_of(Path::new(name.strip_prefix(BUILT_IN_PREFIX).unwrap_or(name)))
}
