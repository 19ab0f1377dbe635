//! The project's files and the built-in ones, to open, place, drag onto a field, or rename.

mod header;
mod item;

use egui::{Key, Modifiers, Rect, Sense, Ui, Vec2, pos2, vec2};
use lucide_icons::Icon;

use crate::action::Action;
use crate::context::PanelContext;
use crate::library::{AssetSource, Section};
use crate::theme::{self, color, size};
use crate::widgets::{empty_state, paint_text};

const LEAST_TILE: f32 = 72.0;
const TITLE: f32 = 20.0;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let panel = ui.max_rect();
    header::show(ui, cx);
    let background =
        ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id("back"), Sense::CLICK);
    background.context_menu(|ui| item::folder_entries(ui, cx));
    if let Some(AssetSource::File(path)) = &cx.library.selected
        && ui.rect_contains_pointer(panel)
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F2))
    {
        cx.send(Action::RenameFile(path.clone()));
    }
    if cx.library.sections().is_empty() {
        let text = if !cx.library.is_listed() {
            "Listing the project…"
        } else if cx.library.filter.is_flat() {
            "No file matches"
        } else {
            "This folder is empty"
        };
        return empty_state(ui, Icon::Search, text);
    }
    // Each folder remembers how far it was scrolled, and each new search starts at the top.
    let filter = &cx.library.filter;
    let query = ui.make_persistent_id("query seen");
    let last = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(query), filter.query.clone())
    });
    let mut area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area = area.id_salt((filter.query.is_empty().then_some(&filter.folder), filter.kind));
    if last != filter.query && !filter.query.is_empty() {
        area = area.vertical_scroll_offset(0.0);
    }
    area.show(ui, |ui| {
        let room = ui.max_rect().shrink2(vec2(size::PADDING - 2.0, 0.0));
        let mut top = room.top();
        for section in cx.library.sections() {
            top = ui
                .push_id(&section.title, |ui| show_section(ui, cx, section, room.with_min_y(top)))
                .inner;
        }
        ui.expand_to_include_y(top + size::GAP);
    });
}

/// Lays out only the rows in sight. Returns where the section ends.
fn show_section(ui: &mut Ui, cx: &PanelContext<'_>, section: &Section, room: Rect) -> f32 {
    let (width, mut top) = (room.width().max(1.0), room.top());
    if !section.title.is_empty() {
        let title = Rect::from_min_size(room.min + vec2(2.0, 0.0), vec2(width, TITLE));
        paint_text(ui, title, &section.title, theme::small(), color::TEXT_FAINT);
        top += TITLE;
    }
    let is_list = cx.preferences.library_as_list || section.assets[0].kind.is_none();
    let across = if is_list { 1 } else { ((width / LEAST_TILE) as usize).max(1) };
    let side = ((width - size::GAP * (across - 1) as f32) / across as f32).floor();
    let (cell, gap) = match is_list {
        true => (vec2(side, size::ROW + 2.0), Vec2::ZERO),
        false => (vec2(side, side + item::CAPTION), Vec2::splat(size::GAP)),
    };
    let pitch = cell + gap;
    let place = |index: usize| {
        let corner =
            pos2(room.left(), top) + pitch * vec2((index % across) as f32, (index / across) as f32);
        Rect::from_min_size(corner, cell)
    };
    let selected =
        || section.assets.iter().position(|it| Some(&it.source) == cx.library.selected.as_ref());
    if let Some(index) = cx.library.wants_scroll.then(selected).flatten() {
        ui.scroll_to_rect_animation(place(index), None, egui::style::ScrollAnimation::none());
        cx.send(Action::SelectAsset(section.assets[index].source.clone()));
    }
    let row_at = |y: f32| ((y - top) / pitch.y).max(0.0);
    let first = row_at(ui.clip_rect().top()) as usize * across;
    let end = row_at(ui.clip_rect().bottom()).ceil() as usize * across;
    for (index, asset) in section.assets.iter().enumerate().take(end).skip(first) {
        item::show(ui, cx, asset, place(index), is_list);
    }
    top + section.assets.len().div_ceil(across) as f32 * pitch.y
}
