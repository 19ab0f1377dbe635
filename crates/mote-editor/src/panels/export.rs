//! Baking the effect into a flipbook sheet, with a preview that plays it.

use egui::{Color32, Rect, Sense, Ui, Vec2, pos2, vec2};
use lucide_icons::Icon;
use mote_effect::{BakeCamera, Described, FieldPath, Value};
use mote_stage::Camera;

use super::inspector::Form;
use crate::action::Action;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::export::{BakedSheet, Phase};
use crate::paths::name_of;
use crate::theme::{color, size};
use crate::widgets::color::paint_checkers;
use crate::widgets::{
    IconButton, compact, paint_icon, primary_button, sectioned, select, split_right, text_button,
};

const PREVIEW_HEIGHT: f32 = 190.0;
const BACKDROPS: [(&str, Option<Color32>); 4] = [
    ("Over black", Some(Color32::BLACK)),
    ("Over grey", Some(Color32::from_gray(118))),
    ("Over white", Some(Color32::WHITE)),
    ("Over checks", None),
];

#[derive(Clone, Copy)]
struct PreviewState {
    backdrop: Option<Color32>,
    whole_sheet: bool,
}

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let settings = cx.tab.document.content().bake_settings();
    egui::Frame::NONE.inner_margin(size::PADDING).show(ui, |ui| {
        preview(ui, cx.export.baked.as_ref());
        buttons(ui, cx);
        let help = "Bakes from the viewport's direction, or with perspective from its very place.";
        if text_button(ui, "Use the viewport's view").on_hover_text(help).clicked() {
            let camera = as_in_viewport(&settings.camera, &cx.tab.view.camera);
            cx.edit("Bake camera", Edit::set(settings_path().then("camera"), &camera));
        }
    });
    if let Value::Record(record) = settings.to_value() {
        sectioned(ui, |ui| Form::new(cx).sections(ui, &record, &settings_path()));
    }
}

fn settings_path() -> FieldPath {
    FieldPath::default().then("bake")
}

/// The same kind of camera as `old`, with numbers short enough to read in the file.
fn as_in_viewport(old: &BakeCamera, viewport: &Camera) -> BakeCamera {
    let rounded = |number: f32| (f64::from(number) * 1000.0).round() / 1000.0;
    match *old {
        BakeCamera::Fit { crop, .. } => {
            BakeCamera::Fit { yaw: rounded(viewport.yaw), pitch: rounded(viewport.pitch), crop }
        }
        BakeCamera::Perspective { .. } => BakeCamera::Perspective {
            position: viewport.eye().to_array().map(rounded),
            target: viewport.target.to_array().map(rounded),
        },
    }
}

fn preview(ui: &mut Ui, baked: Option<&BakedSheet>) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(0.0), PREVIEW_HEIGHT), Sense::hover());
    ui.painter().rect_filled(rect, size::RADIUS, color::WELL);
    let Some((baked, texture)) = baked.and_then(|it| Some((it, it.texture.as_ref()?))) else {
        return paint_icon(ui, rect.center(), Icon::Film, 26.0, color::BORDER);
    };
    let id = ui.make_persistent_id("viewing");
    let first = PreviewState { backdrop: Some(Color32::BLACK), whole_sheet: false };
    let mut viewing = ui.data(|data| data.get_temp(id)).unwrap_or(first);
    let settings = &baked.request.settings;
    let (grid, cell_size) = (
        vec2(settings.columns as f32, settings.rows as f32),
        Vec2::from(settings.cell_size().map(|it| it as f32)),
    );
    let cell =
        (ui.input(|input| input.time) * settings.frame_rate()) as u64 % u64::from(settings.cells());
    let corner = vec2(
        (cell % u64::from(settings.columns)) as f32,
        (cell / u64::from(settings.columns)) as f32,
    );
    let (mut part, mut label) = (
        Rect::from_min_size((corner / grid).to_pos2(), Vec2::splat(1.0) / grid),
        format!("Cell {}", cell + 1),
    );
    if viewing.whole_sheet {
        (part, label) =
            (Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), "The whole sheet".to_owned());
    } else {
        ui.request_repaint();
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &label));
    let pixels = part.size() * grid * cell_size;
    let place = Rect::from_center_size(rect.center(), pixels * (rect.size() / pixels).min_elem());
    match viewing.backdrop {
        Some(fill) => drop(ui.painter().rect_filled(place, 0, fill)),
        None => paint_checkers(ui, place),
    }
    let caption = format!(
        "{} × {} px, {} fps",
        grid.x * cell_size.x,
        grid.y * cell_size.y,
        compact(settings.frame_rate())
    );
    ui.painter().image(texture.id(), place, part, Color32::WHITE);

    let (_, row) = ui.allocate_space(vec2(rect.width(), size::ROW));
    let (row, toggle) = split_right(row, size::ROW + 3.0);
    let (text, menu) = split_right(row, 104.0);
    crate::widgets::paint_text(ui, text, &caption, crate::theme::small(), color::TEXT_DIM);
    select(ui, menu, "Backdrop", &BACKDROPS, &mut viewing.backdrop);
    let sheet = IconButton::new(Icon::LayoutGrid, "Show the whole sheet").on(viewing.whole_sheet);
    viewing.whole_sheet ^= sheet.at(ui, split_right(toggle, size::ROW).1).clicked();
    ui.data_mut(|data| data.insert_temp(id, viewing));
}

fn buttons(ui: &mut Ui, cx: &PanelContext<'_>) {
    let unsound = cx
        .tab
        .loaded
        .problems
        .iter()
        .any(|it| it.is_error())
        .then(|| "mend the effect's problems first".to_owned());
    let request = cx.bake_request();
    let obstacle = request.settings.check().err().or(unsound);
    let export = &cx.export;
    ui.horizontal(|ui| {
        if let Some((task, share)) = export.progress() {
            if task == Phase::Baking && text_button(ui, "Cancel").clicked() {
                cx.send(Action::CancelBake);
            }
            ui.add(
                egui::ProgressBar::new(share as f32)
                    .text(format!("{task:?}"))
                    .corner_radius(size::RADIUS)
                    .fill(color::SELECTED),
            );
            return;
        }
        if ui.add_enabled(obstacle.is_none(), |ui: &mut Ui| primary_button(ui, "Bake")).clicked() {
            cx.send(Action::Bake);
        }
        if ui
            .add_enabled(export.baked.is_some(), |ui: &mut Ui| text_button(ui, "Save the sheet…"))
            .clicked()
        {
            cx.send(Action::SaveSheet);
        }
        let is_saved = export.baked.as_ref().is_some_and(|baked| baked.saved_at.is_some());
        if is_saved
            && text_button(ui, "Play it")
                .on_hover_text("Opens a new effect that plays the saved sheet.")
                .clicked()
        {
            cx.send(Action::PlaySheet);
        }
    });
    match (obstacle.as_ref().or(export.failure.as_ref()), &export.baked) {
        (Some(cause), _) => drop(ui.colored_label(color::ERROR, format!("Cannot export: {cause}"))),
        (_, Some(baked)) if baked.request != request => {
            drop(ui.colored_label(color::WARNING, "Something has changed since this was baked."))
        }
        (_, Some(BakedSheet { saved_at: Some(path), .. })) => {
            drop(ui.colored_label(color::TEXT_DIM, format!("Saved as {}", name_of(path))))
        }
        _ => {}
    }
    if !request.hidden_emitters.is_empty() {
        let note = "Muted emitters are left out here, but only those under Hide are saved with the effect.";
        ui.colored_label(color::TEXT_DIM, note);
    }
}
