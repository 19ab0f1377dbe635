//! The list of an effect's emitters and fluids, or of a scene's instances in their groups.

mod dragging;
mod switches;

use egui::{Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mote_effect::Content;

use super::selecting::click_row;
use crate::action::Action;
use crate::command::Command::*;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::panels::command_widgets::{command_button, menu};
use crate::paths::stem_of;
use crate::session::OutlineRow;
use crate::theme::{self, color, size};
use crate::widgets::{
    IconButton, TextBox, empty_state, paint_icon, paint_text, rows, search_box, split_right,
    start_typing,
};

/// An effect with fewer emitters than this has no search box.
const SEARCHABLE: usize = 8;
/// How far the members of a group stand in from the other rows, in points.
const INDENT: f32 = 14.0;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let (document, view, outline) = (&cx.tab.document, &cx.tab.view, &cx.tab.derived.outline);
    egui::Frame::NONE.inner_margin(size::GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), size::HEADER),
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| {
                for command in [Delete, Duplicate, cx.add_command()] {
                    command_button(ui, cx, command);
                }
                document_row(ui, cx);
            },
        );
        let mut search = view.outline.search.clone();
        if document.scene().is_some() || document.item_count() >= SEARCHABLE || !search.is_empty() {
            ui.add_space(2.0);
            if search_box(ui, "Search the outliner", &mut search).changed() {
                cx.send(Action::SearchOutliner(search));
            }
            ui.add_space(2.0);
        }
        match (document.item_count(), document.content()) {
            (0, Content::Effect(_)) => empty_state(ui, Icon::Sparkles, "Add an emitter with +"),
            (0, Content::Scene(_)) => {
                empty_state(ui, Icon::MapPin, "Click an effect in the library")
            }
            _ if outline.rows.is_empty() => empty_state(ui, Icon::Search, "Nothing has that name"),
            _ => {}
        }
        let renamed_group = view.group_to_rename.as_ref().and_then(|group| {
            let is_it = |row: &_| matches!(row, OutlineRow::Group { name, .. } if name == group);
            outline.rows.iter().position(is_it)
        });
        rows(
            ui,
            egui::ScrollArea::vertical(),
            size::HEADER,
            outline.rows.len(),
            renamed_group.or_else(|| outline.row_of(document.selected_index()?)),
            view.wants_rename || renamed_group.is_some(),
            |ui, row| match &outline.rows[row] {
                OutlineRow::Group { name, members, is_open } => {
                    group_row(ui, cx, name, members, *is_open)
                }
                OutlineRow::Item(index) => item_row(ui, cx, *index),
            },
        );
    });
}

fn row(ui: &mut Ui, name: &str, selected: bool) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), size::HEADER));
    let response = ui.interact(rect, ui.make_persistent_id("row"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, selected, name));
    if selected || response.contains_pointer() {
        ui.painter().rect_filled(
            rect,
            size::RADIUS,
            if selected { color::SELECTED } else { color::LINE },
        );
    }
    response
}

fn document_row(ui: &mut Ui, cx: &PanelContext<'_>) {
    let (kind, icon) = if cx.tab.document.scene().is_some() {
        ("Scene", Icon::Map)
    } else {
        ("Effect", Icon::Sparkles)
    };
    let response = row(ui, kind, cx.tab.document.selected_index().is_none());
    dragging::group(ui, cx, &response, "");
    paint_icon(ui, response.rect.left_center() + vec2(13.0, 0.0), icon, 13.0, color::TEXT_DIM);
    let text = response.rect.with_min_x(response.rect.left() + 27.0);
    paint_text(ui, text, stem_of(&cx.tab.document.name()), theme::strong(), color::TEXT);
    if response
        .on_hover_text(format!("The settings of the whole {}", kind.to_lowercase()))
        .clicked()
    {
        cx.send(Action::Select(None));
    }
}

/// A row that stands for `items`, with its clicks and its menu.
fn selectable_row(ui: &mut Ui, cx: &PanelContext<'_>, name: &str, items: &[usize]) -> Response {
    let selected = items.iter().all(|&index| cx.tab.document.selection().contains(index));
    let response = row(ui, name, selected);
    if response.clicked() || (response.secondary_clicked() && !selected) {
        click_row(ui, cx, items);
    }
    response.context_menu(|ui| {
        let own: &[&[_]] = match cx.tab.document.content() {
            Content::Effect(_) => &[&[Mute, Solo]],
            Content::Scene(_) => {
                &[&[Group, Ungroup, Hide, Lock], &[SelectSameEffect, DropToLevel, Frame, Fire]]
            }
        };
        let common: &[&[_]] = &[&[Rename, Duplicate, Delete], &[Cut, Copy, Paste]];
        menu(ui, cx, &[common, own].concat())
    });
    response
}

/// The box that renames a row, which a double click or a command opens. Returns whether it is open.
fn name_box(
    ui: &mut Ui,
    cx: &PanelContext<'_>,
    (row, text): (&Response, Rect),
    (name, is_asked_for): (&str, bool),
    rename: impl FnOnce(String) -> Edit,
) -> bool {
    let id = ui.make_persistent_id("name");
    if is_asked_for || (row.double_clicked() && ui.input(|input| input.modifiers.is_none())) {
        start_typing(ui, id);
        cx.send(Action::RenameStarted);
    }
    let is_open = TextBox::is_open(ui, id);
    let rect = text.with_min_x(text.left() - 6.0).shrink2(vec2(0.0, 2.0));
    if is_open && let Some(name) = TextBox::new(id, "New name").show(ui, rect, name) {
        cx.edit("Rename", rename(name));
    }
    is_open
}

fn group_row(ui: &mut Ui, cx: &PanelContext<'_>, name: &str, members: &[usize], is_open: bool) {
    let (document, response) = (&cx.tab.document, selectable_row(ui, cx, name, members));
    dragging::group(ui, cx, &response, name);
    let (arrow, verb) =
        if is_open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
    let button = response.rect.with_max_x(response.rect.left() + size::ROW).shrink(2.0);
    if IconButton::new(arrow, &format!("{verb} {name}")).at(ui, button).clicked() {
        cx.send(Action::FoldGroup(name.to_owned()));
    }
    let has_selected = members.iter().any(|&index| document.selection().contains(index));
    let tint = if has_selected { color::ACCENT } else { color::TEXT_DIM };
    paint_icon(ui, response.rect.left_center() + vec2(28.0, 0.0), Icon::Folder, 12.0, tint);
    let mut text = response.rect.with_min_x(response.rect.left() + 41.0);
    // Members that a search has left out are renamed too.
    let rename = |new: String| {
        let all = (0..document.item_count()).filter(|&index| document.group_of(index) == name);
        document.set_each(all, "group", &new.trim().to_owned())
    };
    let is_asked_for = cx.tab.view.group_to_rename.as_deref() == Some(name);
    if name_box(ui, cx, (&response, text), (name, is_asked_for), rename) {
        return;
    }
    if !switches::of_instances(ui, cx, &mut text, (name, members), response.contains_pointer()) {
        switches::figure(ui, &mut text, members.len() as u64);
    }
    paint_text(ui, text, name, theme::strong(), color::TEXT);
}

fn item_row(ui: &mut Ui, cx: &PanelContext<'_>, index: usize) {
    let document = &cx.tab.document;
    let (name, is_active) = (document.item_name(index), document.selected_index() == Some(index));
    let response = selectable_row(ui, cx, name, &[index]);
    dragging::item(ui, cx, &response, index);

    let indent = if document.group_of(index).is_empty() { 0.0 } else { INDENT };
    let (live, dot) =
        (cx.tab.is_active(index), response.rect.left_center() + vec2(25.0 + indent, 0.0));
    if document.fluid_at(index).is_some() {
        let tint = if live { cx.tab.item_color(index) } else { color::TEXT_FAINT };
        paint_icon(ui, dot, Icon::Flame, 12.0, tint);
    } else if live {
        ui.painter().circle_filled(dot, 4.0, cx.tab.item_color(index));
    } else {
        ui.painter().circle_stroke(dot, 3.5, (1.0, color::TEXT_FAINT));
    }
    let mut text = response.rect.with_min_x(dot.x + 12.0);
    let is_asked_for = is_active && cx.tab.view.wants_rename;
    let rename = |name| Edit::Rename { index, name };
    if name_box(ui, cx, (&response, text), (name, is_asked_for), rename) {
        return;
    }
    let (hovered, loaded) = (response.contains_pointer(), &cx.tab.loaded);
    let (troubled, tweaked) = match document.content() {
        Content::Effect(effect) => {
            switches::of_emitter(ui, cx, &mut text, index, hovered);
            (effect.emitters.get(index).is_some_and(|it| loaded.has_broken_kernel(it)), false)
        }
        Content::Scene(scene) => {
            switches::of_instances(ui, cx, &mut text, (name, &[index]), hovered);
            let instance = &scene.instances[index];
            let is_missing = loaded.is_ready() && loaded.effect(&instance.effect).is_none();
            (is_missing, !instance.tweaks.is_empty() || !instance.overrides.is_empty())
        }
    };
    for (shown, icon, tint) in [
        (troubled, Icon::TriangleAlert, color::ERROR),
        (tweaked, Icon::SlidersHorizontal, color::HANDLE),
    ] {
        if shown {
            let mark;
            (text, mark) = split_right(text, size::ROW);
            paint_icon(ui, mark.center(), icon, 12.0, tint);
        }
    }
    let tint = match live {
        _ if is_active && document.selection().len() > 1 => color::ACCENT,
        true => color::TEXT,
        false => color::TEXT_FAINT,
    };
    paint_text(ui, text, name, theme::body(), tint);
}
