//! The strip of open documents, under the menus.

use egui::{CornerRadius, Frame, Margin, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mote_effect::FileKind;

use super::assets::dropped;
use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::session::Tab;
use crate::theme::{self, color, size};
use crate::widgets::{IconButton, menu_entry, paint_icon, paint_text, split_right};

/// A tab's width beside its name, for its icon and its close button.
const TRIMMINGS: f32 = 56.0;
/// Crowded tabs narrow to this, and then the strip scrolls.
const NARROWEST: f32 = 110.0;
const WIDEST: f32 = 240.0;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let frame = Frame::NONE.fill(color::CHROME).inner_margin(Margin {
        left: 4,
        right: 4,
        top: 0,
        bottom: 2,
    });
    egui::Panel::top("tab bar").frame(frame).show_separator_line(false).show(ui, |ui| {
        let strip = ui.max_rect().with_max_y(ui.max_rect().top() + size::HEADER);
        let share = ((strip.width() - 2.0 * size::HEADER) / cx.tabs().count() as f32)
            .clamp(NARROWEST, WIDEST);
        let seen = ui.make_persistent_id("front seen");
        let last =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(seen), cx.tab.id));
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = egui::ScrollArea::horizontal();
        area.scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    let shown: Vec<_> =
                        cx.tabs().map(|tab| (tab.id, show_tab(ui, cx, tab, share))).collect();
                    for (position, (id, response)) in shown.iter().enumerate() {
                        if *id == cx.tab.id && last != *id {
                            response.scroll_to_me(None);
                        }
                        // It takes a neighbour's place once the pointer has passed that one's middle.
                        if let Some(pointer) =
                            response.interact_pointer_pos().filter(|_| response.dragged())
                        {
                            let others = shown.iter().filter(|(other, _)| other != id);
                            let place =
                                others.filter(|(_, it)| it.rect.center().x < pointer.x).count();
                            if place != position {
                                cx.send(Action::MoveTab(*id, place));
                            }
                        }
                    }
                    if ui
                        .add(IconButton::new(Icon::Plus, "New tab"))
                        .on_hover_text(Command::New.help())
                        .clicked()
                    {
                        cx.run(Command::New);
                    }
                });
            },
        );
        if let Some(asset) = dropped(ui, strip, |it| it.kind == Some(FileKind::Effect)) {
            cx.send(Action::Open(asset.source.clone()));
        }
    });
}

fn show_tab(ui: &mut Ui, cx: &PanelContext<'_>, tab: &Tab, widest: f32) -> Response {
    let (name, is_front) = (tab.document.name(), tab.id == cx.tab.id);
    let text = ui.painter().layout_no_wrap(name.clone(), theme::body(), color::TEXT).size().x;
    let (_, rect) = ui.allocate_space(vec2((text.ceil() + TRIMMINGS).min(widest), size::HEADER));
    let response = ui.interact(rect, ui.make_persistent_id(tab.id), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_front, &name));
    let is_pointed_at = ui.rect_contains_pointer(rect);
    if is_front || is_pointed_at {
        let fill = if is_front { color::CONTROL } else { color::RAISED };
        ui.painter().rect_filled(rect, CornerRadius::same(size::PANEL_RADIUS), fill);
    }
    let icon = match (tab.document.scene(), tab.view.in_place) {
        (Some(_), _) => Icon::Map,
        (_, Some(_)) => Icon::MapPin,
        _ => Icon::Sparkles,
    };
    let tint = if is_front { color::ACCENT } else { color::TEXT_FAINT };
    paint_icon(ui, rect.left_center() + vec2(15.0, 0.0), icon, 12.0, tint);
    let (label, end) = split_right(rect, size::HEADER);
    let tint = if is_front { color::TEXT } else { color::TEXT_DIM };
    paint_text(ui, label.with_min_x(rect.left() + 27.0), &name, theme::body(), tint);
    let close = Rect::from_center_size(end.center(), vec2(18.0, 18.0));
    let mut closes = response.middle_clicked();
    if tab.document.is_modified() && !is_pointed_at {
        ui.painter().circle_filled(end.center(), 3.5, tint);
    } else if is_front || is_pointed_at {
        let label = format!("Close {name}");
        closes |= ui
            .new_child(egui::UiBuilder::new().id_salt(tab.id))
            .scope(|ui| IconButton::new(Icon::X, &label).at(ui, close).clicked())
            .inner;
    }
    response.context_menu(|ui| menu(ui, cx, tab));
    if closes {
        cx.send(Action::CloseTab(tab.id));
    } else if response.clicked() || response.drag_started() {
        cx.send(Action::ShowTab(tab.id));
    }
    let place =
        tab.document.path().map_or("Not saved yet".to_owned(), |it| it.display().to_string());
    response.on_hover_text(place)
}

fn menu(ui: &mut Ui, cx: &PanelContext<'_>, tab: &Tab) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut entries = vec![
        (Icon::X, "Close", Action::CloseTab(tab.id)),
        (Icon::X, "Close other saved tabs", Action::CloseOtherTabs(tab.id)),
    ];
    if let Some(path) = tab.document.path() {
        entries.push((Icon::Pencil, "Rename or Move…", Action::RenameFile(path.to_owned())));
        entries.push((Icon::Locate, "Show in the library", Action::ShowInLibrary(path.to_owned())));
    }
    if tab.view.in_place.is_some() {
        entries.push((Icon::Sparkles, "Show without the scene", Action::ShowAlone(tab.id)));
    }
    for (icon, label, action) in entries {
        if menu_entry(ui, Some(icon), label, "").clicked() {
            cx.send(action);
        }
    }
}
