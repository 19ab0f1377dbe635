//! The buttons that fire triggers, and firing one by a click on the level or a collider.

use egui::{CursorIcon, Key, Layout, Rect, Response, RichText, Stroke, Ui, UiBuilder, vec2};
use glam::{DVec3, Vec3};
use lucide_icons::Icon;
use mote_stage::SceneryHit;

use super::projection::{Projection, arc};
use crate::action::Action;
use crate::context::PanelContext;
use crate::session::Aim;
use crate::theme::{self, color, size};
use crate::widgets::{self, IconButton};

/// A button for each trigger, in the lower right corner, and one beside it that has clicks fire it.
pub fn buttons(ui: &mut Ui, rect: Rect, cx: &PanelContext<'_>) {
    let aim = cx.tab.view.aim.as_ref();
    for (row, name) in cx.tab.trigger_names().into_iter().rev().enumerate() {
        let bottom = rect.bottom() - row as f32 * (size::HEADER + size::GAP);
        let row = Rect::from_x_y_ranges(rect.x_range(), bottom - size::HEADER..=bottom);
        let (rest, switch) = widgets::split_right(row, size::HEADER);
        let is_aimed = aim.is_some_and(|it| it.trigger == name);
        ui.painter().rect_filled(switch, size::RADIUS, color::OVERLAY);
        let label = format!("Fire {name} by click");
        if IconButton::new(Icon::Crosshair, &label).on(is_aimed).at(ui, switch).clicked() {
            let color = aim.map_or([1.0; 4], |it| it.color);
            cx.send(Action::SetAim((!is_aimed).then(|| Aim { trigger: name.to_owned(), color })));
        }
        let rest = rest.with_max_x((rest.right() - 2.0).max(rest.left()));
        let layout = Layout::right_to_left(egui::Align::Center);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rest).layout(layout));
        let icon = RichText::new(Icon::Zap.unicode()).font(theme::icon(13.0)).color(color::ACCENT);
        let button = egui::Button::new((icon, name)).min_size(vec2(0.0, size::HEADER));
        let button = ui.add(button).accessible_name(format!("Fire {name}"));
        if button.on_hover_text("Fire this trigger. T fires them all.").clicked() {
            cx.send(Action::FireTrigger(name.to_owned()));
        }
    }
}

/// Marks the surface under the pointer, or else the ground at y = 0, and fires there on a click.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) {
    if view.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        return cx.send(Action::SetAim(None));
    }
    let Some(place) = view.hover_pos().filter(|_| !view.dragged()) else { return };
    let on_ground = || {
        let position = projection.on_plane(place, Vec3::ZERO, Vec3::Y)?.as_dvec3();
        Some(SceneryHit { position, normal: DVec3::Y, owner: None })
    };
    let ray = projection.ray(place).as_dvec3();
    let Some(hit) = cx.surface_on(projection.eye(), ray).or_else(on_ground) else { return };
    let (at, normal) = (hit.position.as_vec3(), hit.normal.as_vec3());
    let (radius, (first, second)) =
        (14.0 * projection.metres_per_point(at), normal.any_orthonormal_pair());
    for line in
        [arc(at, first * radius, second * radius, 360.0), vec![at, at + normal * radius * 2.0]]
    {
        projection.paint_line(&ui.painter_at(view.rect), &line, Stroke::new(1.5, color::ACCENT));
    }
    ui.set_cursor_icon(CursorIcon::Crosshair);
    if view.clicked() {
        cx.send(Action::FireAt(hit));
    }
}

/// The colour that each click's trigger carries.
pub fn color_bar(ui: &mut Ui, cx: &PanelContext<'_>, aim: &Aim) {
    let frame = egui::Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS);
    frame.inner_margin(vec2(10.0, 4.0)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = size::PADDING;
            ui.label("Color").on_hover_text("Tints the emitters that have Take color on.");
            let ((_, rect), mut aim) = (ui.allocate_space(vec2(72.0, size::ROW)), aim.clone());
            if widgets::color::field(ui, rect, "Trigger color", &mut aim.color) {
                cx.send(Action::SetAim(Some(aim)));
            }
        });
    });
}
