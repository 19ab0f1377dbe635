//! The live picture, and the controls that float over it.

mod gizmo;
mod navigation;
mod placing;
mod projection;
mod shapes;

use egui::{
    Align2, Color32, Frame, Layout, Rect, Response, RichText, Role, Sense, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use glam::{DVec3, Vec3};
use lucide_icons::Icon;

use crate::bars::command_button;
use crate::command::Command::{self, *};
use crate::files::name_of;
use crate::layout::Panel;
use crate::session::{MotionPath, Request, Session};
use crate::theme::{self, color, size};
use projection::Projection;

const MARKER_REACH: f32 = 16.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
    let pixels = (rect.size() * ui.pixels_per_point()).round();
    if pixels.min_elem() < 1.0 {
        return;
    }
    session.view.pixels = Some([pixels.x as u32, pixels.y as u32]);
    let view = ui.interact(rect, ui.make_persistent_id("view"), Sense::CLICK | Sense::DRAG);
    view.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Picture"));
    if let Some(picture) = session.view.picture {
        ui.painter().image(
            picture,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    // The camera moves first, so that the handles are drawn from where the picture will be.
    let held = view.id.with("held");
    if !(view.dragged_by(egui::PointerButton::Primary)
        && ui.data(|data| data.get_temp(held)).unwrap_or(false))
    {
        navigation::navigate(ui, &view, &mut session.view.camera);
    }
    let projection = Projection { camera: session.view.camera, rect };
    let placing = session.view.placing.is_some();
    let stands_still = session.motion().path == MotionPath::Still;
    let shows_handles = session.preferences.gizmos && stands_still && !session.guards_emitters();
    let on_handle = shows_handles && !placing && gizmo::show(ui, &view, &projection, session);
    ui.data_mut(|data| data.insert_temp(held, on_handle));
    if shows_handles {
        markers(ui, &view, &projection, session, on_handle || placing);
    }
    if placing {
        placing::show(ui, &view, &projection, session);
    }

    if session.view.shows_guide {
        frame_guide(ui, &projection, session);
    }

    let inside = rect.shrink(size::PADDING);
    toolbar(
        ui,
        inside,
        Layout::left_to_right(egui::Align::Min),
        session,
        &[MoveTool, RotateTool, ScaleTool, Snap],
    );
    toolbar(
        ui,
        inside,
        Layout::right_to_left(egui::Align::Min),
        session,
        &[Command::Frame, Grid, Colliders, Gizmos, Wireframe, Overdraw],
    );
    triggers(ui, inside, session);
    compass(ui, inside.left_bottom() + vec2(32.0, -32.0), session);
    banners(ui, inside.with_min_y(inside.top() + 40.0), session);
    if let Some(reached) = session.playback.reached {
        let share = (reached / session.playback.time().max(1e-6)).clamp(0.0, 1.0) as f32;
        let bar = Rect::from_min_size(
            rect.left_bottom() - vec2(0.0, 3.0),
            vec2(rect.width() * share, 3.0),
        );
        ui.painter().rect_filled(bar, 0, color::ACCENT);
    }
}

/// A dot for each emitter or instance that is not selected. A click selects it.
fn markers(
    ui: &Ui,
    view: &Response,
    projection: &Projection,
    session: &mut Session,
    pointer_is_taken: bool,
) {
    let (painter, document) = (ui.painter_at(view.rect), &session.document);
    let positions = document
        .emitters()
        .iter()
        .map(|it| it.position)
        .chain(document.instances().iter().map(|it| it.position));
    let places =
        positions.enumerate().filter(|(index, _)| document.selected_index() != Some(*index));
    let places = places
        .filter_map(|(index, at)| Some((index, projection.place(DVec3::from(at).as_vec3())?)));
    let places: Vec<_> = places.filter(|(_, place)| view.rect.contains(*place)).collect();
    for (index, place) in &places {
        painter.circle(*place, 3.0, session.tint_of(*index), (1.0, color::CHROME));
    }
    let Some(pointer) = view.hover_pos().filter(|_| !pointer_is_taken && !view.dragged()) else {
        return;
    };
    let nearest =
        places.into_iter().min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
    let nearest = nearest.filter(|(_, place)| place.distance(pointer) < MARKER_REACH);
    if let Some((index, place)) = nearest {
        painter.circle_stroke(place, 6.0, (1.0, color::TEXT));
        painter.text(
            place + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            document.item_name(index),
            theme::small(),
            color::TEXT,
        );
    }
    if view.clicked() && (nearest.is_some() || document.scene().is_some()) {
        session.requests.push(Request::Select(nearest.map(|(index, _)| index)));
    }
}

/// What a cell of the flipbook holds: the camera's view, or else what was fitted.
fn frame_guide(ui: &Ui, projection: &Projection, session: &Session) {
    let (painter, rect, export) =
        (ui.painter_at(projection.rect), projection.rect, &session.export);
    let stroke = egui::Stroke::new(1.0, color::ACCENT);
    if !export.fits {
        let [width, height] = export.settings.picture_size().map(|side| side as f32);
        let cell = Rect::from_center_size(rect.center(), vec2(width / height, 1.0) * rect.height());
        for outside in [rect.with_max_x(cell.left()), rect.with_min_x(cell.right())] {
            painter.rect_filled(outside, 0, color::BACKDROP);
        }
        painter.rect_stroke(cell, 0, stroke, egui::StrokeKind::Inside);
    } else if let Some(guide) = export.guide() {
        let corners = guide.corners();
        projection.paint_line(&painter, &[0, 1, 2, 3, 0].map(|corner| corners[corner]), stroke);
        // A few far-flung sparks can put the whole outline out of sight.
        let caption = format!("A cell covers {:.1} × {:.1} m", guide.size.x, guide.size.y);
        let foot = rect.center_bottom() - vec2(0.0, size::PADDING);
        painter.text(foot, Align2::CENTER_BOTTOM, caption, theme::body(), color::ACCENT);
    }
}

/// A button for each trigger, in the lower right corner.
fn triggers(ui: &mut Ui, rect: Rect, session: &mut Session) {
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::bottom_up(egui::Align::Max)));
    let mut fired = None;
    for name in session.trigger_names().into_iter().rev() {
        let icon = RichText::new(Icon::Zap.unicode()).font(theme::icon(13.0)).color(color::ACCENT);
        let button =
            ui.add(egui::Button::new((icon, name))).accessible_name(format!("Fire {name}"));
        if button.on_hover_text("Fire this trigger. T fires them all.").clicked() {
            fired = Some(name.to_owned());
        }
    }
    if let Some(name) = fired {
        session.fire(name);
    }
}

fn toolbar(ui: &mut Ui, rect: Rect, layout: Layout, session: &mut Session, commands: &[Command]) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS).inner_margin(2).show(
        &mut ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &command in commands {
                command_button(ui, session, command);
            }
        },
    );
}

/// The world's axes as the camera sees them. A click looks along one.
fn compass(ui: &Ui, center: egui::Pos2, session: &mut Session) {
    let to_view = session.view.camera.rotation().inverse();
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
            session.run(command);
        }
    }
}

/// Says so when the picture is not what the files describe.
fn banners(ui: &mut Ui, rect: Rect, session: &mut Session) {
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(egui::Align::Min)));
    if let Some(origin) = &session.view.placing {
        let text = format!("Click to place {}. Esc ends.", origin.name());
        if banner(&mut ui, Icon::MapPin, color::ACCENT, &text, "Done") {
            session.view.placing = None;
        }
    }
    for (name, kernel) in &session.loaded.kernels {
        let name = name_of(name.as_ref());
        let held =
            kernel.path.as_ref().filter(|path| session.preferences.held_kernels.contains(*path));
        let (text, verb, request) = match held {
            Some(path) => (
                format!("{name} is held back: it may have stopped the GPU."),
                "Run it",
                Request::Release(path.clone()),
            ),
            None if kernel.stale => (
                format!("{name} is stale: its last good version is running."),
                "Show problems",
                Request::Show(Panel::Problems),
            ),
            None => continue,
        };
        if banner(&mut ui, Icon::TriangleAlert, color::WARNING, &text, verb) {
            session.requests.push(request);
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
