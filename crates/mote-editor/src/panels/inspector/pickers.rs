//! Choosing a texture, model or other file, by its preview.

use std::path::Path;

use egui::{Rect, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mote_effect::{BUILT_IN_PREFIX, Described, FileKind, Kind, Texture, Value};

use super::field_ref::FieldRef;
use super::form::Form;
use crate::action::Action;
use crate::library::AssetSource;
use crate::paths::name_of;
use crate::session::FileField;
use crate::theme::{self, color, size};
use crate::widgets::{dropdown, heading, menu_entry, paint_icon, paint_text};

const TILE: f32 = 64.0;
const COLUMNS: usize = 4;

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
        let mut rect = rect;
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
        dropdown(ui, rect, &slot.label, &shown, |ui| {
            if menu_entry(
                ui,
                Some(if current.is_empty() { Icon::Check } else { Icon::X }),
                &nothing,
                "",
            )
            .clicked()
            {
                self.cx.send(Action::SetFile(target.clone(), (!optional).then(String::new)));
            }
            if menu_entry(ui, Some(Icon::FolderOpen), "Browse…", "").clicked() {
                self.cx.send(Action::Browse(target.clone()));
            }
            let available = self.cx.tab.loaded.available.clone();
            let near =
                available.files.iter().filter(|name| kind.is_of(name.as_ref())).cloned().collect();
            for (title, names) in
                [("Beside the effect", near), ("Built in", mote_assets::built_in::names(kind))]
            {
                if let Some(name) = self.tiles(ui, title, kind, &names, current) {
                    self.cx.send(Action::SetFile(target.clone(), Some(name)));
                }
            }
        });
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
                    paint_text(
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
