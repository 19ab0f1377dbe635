//! The rendered image, and the controls that overlay it.

mod aiming;
mod dropping;
mod gizmo;
mod knob;
mod markers;
mod navigation;
mod parameter_handles;
mod placing;
mod point_handles;
mod projection;
mod shapes;
mod slice_bar;

use egui::{
    Align2, Color32, Frame, Layout, Rect, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2,
    vec2,
};
use glam::Vec3;
use lucide_icons::Icon;

use crate::action::{Action, Demand};
use crate::command::Command::{self, *};
use crate::context::PanelContext;
use crate::layout::Panel;
use crate::panels::command_widgets::command_button;
use crate::paths::name_of;
use crate::preview_motion::MotionPath;
use crate::theme::{self, color, size};
use markers::PointerUse;
use projection::Projection;

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
    let pixels = (rect.size() * ui.pixels_per_point()).round();
    if pixels.min_elem() < 1.0 {
        return;
    }
    cx.demand(Demand::Viewport([pixels.x as u32, pixels.y as u32]));
    let view = ui.interact(rect, ui.make_persistent_id("view"), Sense::CLICK | Sense::DRAG);
    view.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Picture"));
    if let Some(picture) = cx.viewport.texture {
        ui.painter().image(
            picture,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    // The camera moves first, so that the handles are drawn with the same camera as this frame's image.
    let mut camera = cx.tab.view.camera;
    let held = view.id.with("held");
    // Placing an effect and aiming a trigger both take every click.
    let placing = cx.tab.view.placing.is_some() || cx.tab.view.aim.is_some();
    let stands_still = cx.tab.motion().path == MotionPath::Still;
    let shows_handles = cx.preferences.gizmos && stands_still && !cx.locks_emitters();
    let drags = view.dragged_by(egui::PointerButton::Primary);
    let drags_handle = drags && ui.data(|data| data.get_temp(held)).unwrap_or(false);
    let may_box = cx.tab.view.box_select && shows_handles && !placing;
    // A drag stays what it began as, though Alt is let go before the button.
    let orbits = view.id.with("orbits");
    if view.drag_started() {
        let alt = ui.input(|input| input.modifiers.alt);
        ui.data_mut(|data| data.insert_temp(orbits, alt));
    }
    let is_boxing =
        drags && may_box && !drags_handle && ui.data(|data| data.get_temp(orbits)) != Some(true);
    if !drags_handle && !is_boxing {
        navigation::navigate(ui, &view, &mut camera);
    }
    if camera != cx.tab.view.camera {
        cx.send(Action::SetCamera(camera));
    }
    let projection = Projection::new(camera, rect);
    let local = cx.effect_transform().map_or(projection, |it| projection.inside(it));
    let in_parent = cx.tab.parent_of_selection().map_or(local, |it| local.inside(it));
    let mut on_handle = false;
    if shows_handles && !placing {
        on_handle = point_handles::show(ui, &view, &in_parent, cx);
        on_handle |= gizmo::show(ui, &view, &in_parent, cx, on_handle);
    }
    if cx.preferences.gizmos && stands_still && !placing {
        on_handle |= parameter_handles::show(ui, &view, &local, cx, on_handle);
    }
    ui.data_mut(|data| data.insert_temp(held, on_handle));
    if shows_handles {
        let pointer_use = match (placing, is_boxing, on_handle) {
            (true, ..) => PointerUse::Placing,
            (_, true, _) => PointerUse::Boxing,
            (.., true) => PointerUse::OnHandle,
            _ => PointerUse::Free,
        };
        markers::show(ui, &view, &local, cx, pointer_use);
    }
    if cx.tab.view.placing.is_some() {
        placing::show(ui, &view, &projection, cx);
    } else if placing {
        aiming::show(ui, &view, &projection, cx);
    }
    dropping::show(ui, &view, &projection, cx);

    if cx.viewport.shows_guide && cx.level().is_none() {
        frame_guide(ui, &projection, cx);
    }

    let inside = rect.shrink(size::PADDING);
    toolbar(
        ui,
        inside,
        Layout::left_to_right(egui::Align::Min),
        cx,
        &[BoxSelect, MoveTool, RotateTool, ScaleTool, OwnPivots, Snap],
    );
    let mut views = vec![Command::Frame, Grid, Colliders, Gizmos, Wireframe, Overdraw];
    if cx.allows(Slices) {
        views.push(Slices);
        if let Some(slice) = cx.viewport.shown_slice() {
            slice_bar::show(ui, inside, cx, slice);
        }
    }
    toolbar(ui, inside, Layout::right_to_left(egui::Align::Min), cx, &views);
    aiming::buttons(ui, inside, cx);
    compass(ui, inside.left_bottom() + vec2(32.0, -32.0), &camera, cx);
    banners(ui, inside.with_min_y(inside.top() + 40.0), cx);
    if let Some(reached) = cx.tab.playback.reached {
        let share = (reached / cx.tab.playback.time().max(1e-6)).clamp(0.0, 1.0) as f32;
        let bar = Rect::from_min_size(
            rect.left_bottom() - vec2(0.0, 3.0),
            vec2(rect.width() * share, 3.0),
        );
        ui.painter().rect_filled(bar, 0, color::ACCENT);
    }
}

/// What a cell of the flipbook covers, in the plane of the bake's target.
fn frame_guide(ui: &Ui, projection: &Projection, cx: &PanelContext<'_>) {
    let (painter, rect, export) = (ui.painter_at(projection.rect), projection.rect, &cx.export);
    let stroke = egui::Stroke::new(1.0, color::ACCENT);
    if let Some(guide) = export.guide() {
        let corners = guide.corners();
        projection.paint_line(&painter, &[0, 1, 2, 3, 0].map(|corner| corners[corner]), stroke);
        // A few far-flung sparks can put the whole outline out of sight.
        let caption = format!("A cell covers {:.1} × {:.1} m", guide.size.x, guide.size.y);
        let foot = rect.center_bottom() - vec2(0.0, size::PADDING);
        painter.text(foot, Align2::CENTER_BOTTOM, caption, theme::body(), color::ACCENT);
    }
}

fn toolbar(ui: &mut Ui, rect: Rect, layout: Layout, cx: &PanelContext<'_>, commands: &[Command]) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS).inner_margin(2).show(
        &mut ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &command in commands {
                command_button(ui, cx, command);
            }
        },
    );
}

/// The world's axes as the camera sees them. A click looks along one.
fn compass(ui: &Ui, center: egui::Pos2, camera: &mote_stage::Camera, cx: &PanelContext<'_>) {
    let to_view = camera.rotation().inverse();
    let mut axes = [(0, "X", ViewSide), (1, "Y", ViewTop), (2, "Z", ViewFront)]
        .map(|axis| (to_view * Vec3::AXES[axis.0], axis));
    axes.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    for (seen, (axis, letter, command)) in axes {
        let tip = center + vec2(seen.x, -seen.y) * 24.0;
        let knob = ui.interact(
            Rect::from_center_size(tip, vec2(15.0, 15.0)),
            ui.make_persistent_id(letter),
            Sense::CLICK,
        );
        knob.widget_info(|| WidgetInfo::labeled(Role::Button, true, command.label()));
        ui.painter().line_segment([center, tip], (1.5, color::AXES[axis]));
        ui.painter().circle_filled(
            tip,
            7.0,
            if knob.hovered() { color::TEXT } else { color::AXES[axis] },
        );
        ui.painter().text(
            tip,
            Align2::CENTER_CENTER,
            letter,
            egui::FontId { size: 9.5, ..theme::strong() },
            color::CHROME,
        );
        if knob.on_hover_text(command.label()).clicked() {
            cx.run(command);
        }
    }
}

/// Banners for placing and editing in place, and for missing files and kernels that are stale or held back.
fn banners(ui: &mut Ui, rect: Rect, cx: &PanelContext<'_>) {
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(egui::Align::Min)));
    if let Some(source) = &cx.tab.view.placing {
        let text = format!("Click to place {}. Esc ends.", source.name());
        if banner(&mut ui, Icon::MapPin, color::ACCENT, &text, "Done") {
            cx.send(Action::StopPlacing);
        }
        placing::variation_bar(&mut ui, cx);
    } else if let Some(aim) = &cx.tab.view.aim {
        let text = format!("Click a surface to fire “{}” there. Esc ends.", aim.trigger);
        if banner(&mut ui, Icon::Crosshair, color::ACCENT, &text, "Done") {
            cx.send(Action::SetAim(None));
        }
        aiming::color_bar(&mut ui, cx, aim);
    }
    if let Some((level, _)) = cx.level() {
        let text = format!("Editing every copy of {}.", cx.tab.document.name());
        if banner(
            &mut ui,
            Icon::SquarePen,
            color::ACCENT,
            &text,
            &format!("Back to {}", level.document.name()),
        ) {
            cx.run(EditInPlace);
        }
    }
    if let [first, others @ ..] = &cx.tab.loaded.missing[..] {
        let text = match others.len() {
            0 => format!("{} is missing.", name_of(&first.path)),
            more => format!("{} and {more} more are missing.", name_of(&first.path)),
        };
        if banner(&mut ui, Icon::Unlink, color::ERROR, &text, "Relink…") {
            cx.send(Action::Relink(first.clone()));
        }
    }
    for (name, kernel) in &cx.tab.loaded.kernels {
        let name = name_of(name.as_ref());
        let held = kernel.path.as_ref().filter(|path| cx.preferences.held_kernels.contains(*path));
        let (text, verb, action) = match held {
            Some(path) => (
                format!("{name} is held back: it may have stopped the GPU."),
                "Run it",
                Action::ReleaseKernel(path.clone()),
            ),
            None if kernel.stale => (
                format!("{name} is stale: its last good version is running."),
                "Show problems",
                Action::ShowPanel(Panel::Problems),
            ),
            None => continue,
        };
        if banner(&mut ui, Icon::TriangleAlert, color::WARNING, &text, verb) {
            cx.send(action);
        }
    }
}

/// Returns whether its link was clicked.
fn banner(ui: &mut Ui, icon: Icon, tint: Color32, text: &str, link: &str) -> bool {
    let frame = Frame::NONE
        .fill(color::OVERLAY)
        .corner_radius(size::PANEL_RADIUS)
        .inner_margin(vec2(10.0, 3.0));
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = size::PADDING;
        ui.label(RichText::new(icon.unicode()).font(theme::icon(13.0)).color(tint));
        ui.label(text);
        ui.link(link).clicked()
    };
    frame.stroke((1.0, tint.gamma_multiply(0.5))).show(ui, |ui| ui.horizontal(contents).inner).inner
}
