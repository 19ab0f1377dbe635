//! The effects that there are to open, borrow from or place.

use egui::{Rect, Response, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

use mote_effect::FileKind;

use crate::action::Action;
use crate::context::PanelContext;
use crate::library::AssetSource;
use crate::theme::{self, color, size};
use crate::widgets::{
    empty_state, heading, menu_entry, paint_icon, paint_text, scrolling, search_box,
};

const LEAST_TILE: f32 = 84.0;
const CAPTION: f32 = 18.0;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let id = ui.make_persistent_id("query");
    let mut query: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    egui::Frame::NONE.inner_margin(egui::Margin { bottom: 0, ..egui::Margin::same(6) }).show(
        ui,
        |ui| {
            search_box(ui, "Search the library", &mut query);
        },
    );
    ui.data_mut(|data| data.insert_temp(id, query.clone()));
    let query = query.to_lowercase().replace('_', " ");
    let matches = |origin: &AssetSource| {
        let name = origin.name().to_lowercase();
        query.split_whitespace().all(|word| name.contains(word))
    };
    let (files, folder) = (&cx.tab.loaded.available.files, cx.tab.document.folder());
    let named = |name: &str| AssetSource::named(folder, name);
    let near = files.iter().filter(|name| FileKind::Effect.is_of(name.as_ref()));
    let near: Vec<_> = near.map(|name| named(name)).filter(matches).collect();
    let placed = cx.tab.loaded.bundle.effects.keys().filter(|_| cx.tab.document.scene().is_some());
    let is_elsewhere = |it: &AssetSource| matches!(it, AssetSource::File(_)) && !near.contains(it);
    let placed: Vec<_> =
        placed.map(|name| named(name)).filter(is_elsewhere).filter(matches).collect();
    let built_in: Vec<_> = AssetSource::built_in().filter(matches).collect();
    let shelves =
        [("Placed from elsewhere", placed), ("In this folder", near), ("Built in", built_in)];
    if shelves.iter().all(|(_, origins)| origins.is_empty()) {
        return empty_state(ui, Icon::Search, "No effect has that name");
    }
    ui.add_space(-size::PADDING);
    scrolling(ui, |ui| {
        let width = ui.available_width().max(1.0);
        let across = (width / LEAST_TILE).floor().max(1.0);
        let side = ((width - size::GAP * (across - 1.0)) / across).floor();
        for (title, origins) in shelves {
            if !origins.is_empty() {
                heading(ui, title);
            }
            for row in origins.chunks(across as usize) {
                ui.horizontal(|ui| {
                    for origin in row {
                        let response = tile(ui, cx, origin, side);
                        act(&response, cx, origin);
                    }
                });
            }
        }
    });
}

fn tile(ui: &mut Ui, cx: &PanelContext<'_>, origin: &AssetSource, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::click());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let name = origin.name();
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListItem, true, &name));
    let picture = Rect::from_min_size(rect.min, Vec2::splat(side));
    ui.painter().rect_filled(picture, size::RADIUS, color::CHROME);
    match cx.thumbnail((FileKind::Effect, origin.clone())) {
        Some(texture) => {
            egui::Image::new(texture).corner_radius(size::RADIUS).paint_at(ui, picture)
        }
        None => paint_icon(ui, picture.center(), Icon::Sparkles, 18.0, color::BORDER),
    }
    let lit = response.hovered() || response.has_focus();
    if lit || cx.tab.view.placing.as_ref() == Some(origin) {
        let outline = (1.5, color::ACCENT);
        ui.painter().rect_stroke(picture, size::RADIUS, outline, egui::StrokeKind::Inside);
    }
    let tint = if lit { color::TEXT } else { color::TEXT_DIM };
    paint_text(ui, rect.with_min_y(picture.bottom()), &name, theme::small(), tint);
    response
}

fn act(tile: &Response, cx: &PanelContext<'_>, origin: &AssetSource) {
    let in_scene = cx.tab.document.scene().is_some();
    let mut action = None;
    tile.context_menu(|ui| {
        if menu_entry(ui, Some(Icon::FolderOpen), "Open", "").clicked() {
            action = Some(Action::Open(origin.clone()));
        }
        if !in_scene
            && menu_entry(ui, Some(Icon::Plus), "Add its emitters to this effect", "").clicked()
        {
            action = Some(Action::AddEmittersOf(origin.clone()));
        }
    });
    let hint = match in_scene {
        true => "Click, then click in the viewport to place it.",
        false => "Click to open. Right-click to add its emitters here.",
    };
    if tile.clone().on_hover_text(format!("{}\n{hint}", origin.name())).clicked() {
        action = Some(if in_scene {
            Action::StartPlacing(origin.clone())
        } else {
            Action::Open(origin.clone())
        });
    }
    action.into_iter().for_each(|action| cx.send(action));
}
