//! Placing effects in a scene by clicking on its level.

use std::hash::{BuildHasher, RandomState};

use egui::{CursorIcon, Key, Pos2, Response, Stroke, Ui, vec2};
use glam::{DVec3, Vec3};
use mote_effect::{EffectFile, Instance};

use super::gizmo::POSITION_STEP;
use super::projection::{Projection, arc};
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::files::preferences::Variation;
use crate::theme::{color, size};
use crate::widgets::{Number, snapped};

/// The point of the level or of a stand-in under `place`, or else of the ground at y = 0.
fn ground_under(projection: &Projection, cx: &PanelContext<'_>, place: Pos2) -> Option<DVec3> {
    let on_ground = || Some(projection.on_plane(place, Vec3::ZERO, Vec3::Y)?.as_dvec3());
    projection.on_scenery(place, &cx.tab.loaded.scenery, None).or_else(on_ground)
}

/// Marks where a click would place the chosen effect, and places it on a click.
pub fn show(ui: &Ui, view: &Response, projection: &Projection, cx: &PanelContext<'_>) {
    if view.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        return cx.send(Action::StopPlacing);
    }
    let pointer = view.hover_pos().filter(|_| !view.dragged());
    let position = pointer.and_then(|place| mark(ui, projection, cx, place));
    if let Some((source, position)) =
        cx.tab.view.placing.as_ref().zip(position).filter(|_| view.clicked())
    {
        let effect = EffectFile(source.reference(cx.tab.document.folder()));
        let instance = Instance { effect, position, ..Instance::default() };
        cx.edit("Place", Edit::Place(varied(instance, cx.preferences.variation)));
    }
}

/// Draws a ring where an effect would land under `place`, and returns that position.
pub fn mark(
    ui: &Ui,
    projection: &Projection,
    cx: &PanelContext<'_>,
    place: Pos2,
) -> Option<[f64; 3]> {
    let mut ground = ground_under(projection, cx, place)?;
    if cx.preferences.snap != ui.input(|input| input.modifiers.command) {
        [ground.x, ground.z] = [ground.x, ground.z].map(|at| snapped(at, POSITION_STEP));
    }
    let (position, ground) = (ground.to_array().map(|at| snapped(at, 0.001)), ground.as_vec3());
    ui.set_cursor_icon(CursorIcon::Crosshair);
    let radius = 22.0 * projection.metres_per_point(ground);
    let ring = arc(ground, Vec3::X * radius, Vec3::Z * radius, 360.0);
    for line in [&ring[..], &[ground, ground + Vec3::Y * radius * 1.5]] {
        projection.paint_line(
            &ui.painter_at(projection.rect),
            line,
            Stroke::new(1.5, color::ACCENT),
        );
    }
    Some(position)
}

/// The instance with a random turn, scale and start.
fn varied(instance: Instance, variation: Variation) -> Instance {
    let random = RandomState::new();
    let [turn, scale, delay] = [0, 1, 2].map(|it| random.hash_one(it) as f64 / u64::MAX as f64);
    let growth = (2.0 * scale - 1.0) * variation.scale_percent / 100.0;
    Instance {
        rotation: [0.0, snapped((2.0 * turn - 1.0) * variation.turn_degrees, 1.0), 0.0],
        scale: snapped(1.0 + growth, 0.01).max(0.01),
        start: snapped(delay * variation.delay_seconds, 0.01).max(0.0),
        ..instance
    }
}

/// The settings for how much each placed copy differs.
pub fn variation_bar(ui: &mut Ui, cx: &PanelContext<'_>) {
    let mut variation = cx.preferences.variation;
    let Variation { turn_degrees, scale_percent, delay_seconds } = &mut variation;
    let rows = [
        ("Turn ±", Number::new("Vary turn").unit("°").within(0.0..=180.0), turn_degrees),
        ("Scale ±", Number::new("Vary scale").unit("%").within(0.0..=90.0), scale_percent),
        (
            "Delay",
            Number::new("Vary start").unit("s").slider(0.0..=10.0).limits(0.0..=3600.0),
            delay_seconds,
        ),
    ];
    let frame = egui::Frame::NONE.fill(color::OVERLAY).corner_radius(size::PANEL_RADIUS);
    frame.inner_margin(vec2(10.0, 4.0)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.label("Vary")
                .on_hover_text("Each copy gets a random turn, scale and start, up to these.");
            for (label, number, value) in rows {
                ui.add_space(size::GAP);
                ui.weak(label);
                let (_, rect) = ui.allocate_space(vec2(58.0, size::ROW));
                number.show(ui, rect, value);
            }
        });
    });
    if variation != cx.preferences.variation {
        cx.send(Action::SetVariation(variation));
    }
}
