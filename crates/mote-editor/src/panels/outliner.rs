//! The list of an effect's emitters, or of a scene's instances.

use egui::{Align2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mote_effect::Content;

use crate::action::Action;
use crate::command::Command::*;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::panels::command_widgets::{command_button, menu};
use crate::paths::stem_of;
use crate::theme::{self, color, size};
use crate::widgets::{
    IconButton, TextBox, empty_state, grouped, paint_icon, paint_text, rows, split_right,
    start_typing,
};

/// The payload of a row that is being dragged to a new place.
struct Dragged(usize);

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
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
        let content = cx.tab.document.content().clone();
        match (cx.tab.document.item_count(), &content) {
            (0, Content::Effect(_)) => empty_state(ui, Icon::Sparkles, "Add an emitter with +"),
            (0, Content::Scene(_)) => {
                empty_state(ui, Icon::MapPin, "Click an effect in the library")
            }
            _ => {}
        }
        let (count, selected) = (cx.tab.document.item_count(), cx.tab.document.selected_index());
        rows(
            ui,
            egui::ScrollArea::vertical(),
            size::HEADER,
            count,
            selected,
            cx.tab.view.wants_rename,
            |ui, index| item_row(ui, cx, &content, index),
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

fn item_row(ui: &mut Ui, cx: &PanelContext<'_>, content: &Content, index: usize) {
    let name = cx.tab.document.item_name(index).to_owned();
    let selected = cx.tab.document.selected_index() == Some(index);
    let response = row(ui, &name, selected);
    if response.clicked() || response.secondary_clicked() {
        cx.send(Action::Select(Some(index)));
    }
    let switches: &[_] = if content.effect().is_some() { &[Mute, Solo] } else { &[Frame, Fire] };
    response.context_menu(|ui| {
        menu(ui, cx, &[&[Rename, Duplicate, Delete], &[Cut, Copy, Paste], switches])
    });
    reorder(ui, cx, &response, index);

    let (live, dot) = (cx.tab.is_active(index), response.rect.left_center() + vec2(25.0, 0.0));
    if live {
        ui.painter().circle_filled(dot, 4.0, cx.tab.item_color(index));
    } else {
        ui.painter().circle_stroke(dot, 3.5, (1.0, color::TEXT_FAINT));
    }
    let mut text = response.rect.with_min_x(response.rect.left() + 37.0);
    let name_box = ui.make_persistent_id("name");
    if response.double_clicked() || (selected && cx.tab.view.wants_rename) {
        start_typing(ui, name_box);
        cx.send(Action::RenameStarted);
    }
    if TextBox::is_open(ui, name_box) {
        let rect = text.with_min_x(text.left() - 6.0).shrink2(vec2(0.0, 2.0));
        if let Some(name) = TextBox::new(name_box, "New name").show(ui, rect, &name) {
            cx.edit("Rename", Edit::Rename { index, name });
        }
        return;
    }
    let troubled = match content {
        Content::Effect(effect) => {
            emitter_switches(ui, cx, &mut text, index, response.contains_pointer());
            cx.tab.loaded.has_broken_kernel(&effect.emitters[index])
        }
        Content::Scene(scene) => {
            cx.tab.loaded.is_ready()
                && cx.tab.loaded.effect(&scene.instances[index].effect).is_none()
        }
    };
    if troubled {
        let mark;
        (text, mark) = split_right(text, size::ROW);
        paint_icon(ui, mark.center(), Icon::TriangleAlert, 12.0, color::ERROR);
    }
    paint_text(ui, text, &name, theme::body(), if live { color::TEXT } else { color::TEXT_FAINT });
}

/// Mute and solo, or else the count of particles. They take their room from the right of `text`.
fn emitter_switches(ui: &Ui, cx: &PanelContext<'_>, text: &mut Rect, index: usize, hovered: bool) {
    let name = cx.tab.document.item_name(index);
    let (muted, soloed) =
        (cx.tab.view.visibility.muted.contains(name), cx.tab.view.visibility.soloed.contains(name));
    if hovered || muted || soloed {
        let mute_icon = if muted { Icon::EyeOff } else { Icon::Eye };
        for (icon, verb, on, toggle) in [
            (mute_icon, "Mute", muted, Action::ToggleMute(name.to_owned())),
            (Icon::Headphones, "Solo", soloed, Action::ToggleSolo(name.to_owned())),
        ] {
            let button;
            (*text, button) = split_right(*text, size::ROW + 2.0);
            let label = format!("{verb} {name}");
            if IconButton::new(icon, &label).on(on).at(ui, button.shrink(2.0)).clicked() {
                cx.send(toggle);
            }
        }
    } else if let Some(figures) = cx.tab.stats.emitters.get(index) {
        let (end, count) = (text.right_center() - vec2(size::PADDING, 0.0), grouped(figures.alive));
        text.max.x = ui
            .painter()
            .text(end, Align2::RIGHT_CENTER, count, theme::small(), color::TEXT_FAINT)
            .left();
    }
}

fn reorder(ui: &Ui, cx: &PanelContext<'_>, row: &Response, index: usize) {
    if row.drag_started_by(egui::PointerButton::Primary) {
        row.dnd_set_drag_payload(Dragged(index));
    }
    let Some(pointer) = row.dnd_hover_payload::<Dragged>().and(ui.pointer_interact_pos()) else {
        return;
    };
    let below = pointer.y > row.rect.center().y;
    ui.painter().hline(
        row.rect.x_range(),
        if below { row.rect.bottom() } else { row.rect.top() },
        (2.0, color::ACCENT),
    );
    if let Some(Dragged(from)) = row.dnd_release_payload::<Dragged>().as_deref() {
        let gap = index + usize::from(below);
        cx.edit("Reorder", Edit::Move { indices: vec![*from], to: gap - usize::from(*from < gap) });
    }
}
