//! What surrounds the effect in the viewport. The document saves all but the level, drawing and preview motion.

use egui::Ui;
use lucide_icons::Icon;
use mote_effect::{Backdrop, Color, Described, FieldPath, Stage, ToneMap};
use mote_stage::Camera;

use crate::action::Action;
use crate::command::Command;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::files::preferences::StagePreferences;
use crate::paths::name_of;
use crate::preview_motion::{MotionPath, PreviewMotion};
use crate::theme::size;
use crate::widgets::{
    self, Number, Row, checkbox, dropdown, menu_entry, section, sectioned, select, text_button,
};

const fn solid(red: f64, green: f64, blue: f64) -> Backdrop {
    Backdrop::Solid { color: Color([red, green, blue, 1.0]) }
}

const fn sky([a, b, c]: [f64; 3], [d, e, f]: [f64; 3]) -> Backdrop {
    Backdrop::Sky { zenith: Color([a, b, c, 1.0]), horizon: Color([d, e, f, 1.0]) }
}

const BACKGROUNDS: [(&str, Backdrop); 7] = [
    ("Studio", Backdrop::Studio),
    ("Black", solid(0.0, 0.0, 0.0)),
    ("Grey", solid(0.18, 0.18, 0.18)),
    ("White", solid(1.0, 1.0, 1.0)),
    ("Daylight", sky([0.12, 0.25, 0.6], [0.5, 0.6, 0.72])),
    ("Dusk", sky([0.02, 0.035, 0.1], [0.3, 0.13, 0.07])),
    ("Night", sky([0.003, 0.005, 0.014], [0.012, 0.02, 0.04])),
];

/// The sun's height and colour, and the ambient light, that go with each sky.
const SKY_LIGHTS: [(&str, f64, [f64; 3], [f64; 3]); 3] = [
    ("Daylight", 48.0, [1.6, 1.45, 1.2], [0.02, 0.02, 0.02]),
    ("Dusk", 10.0, [0.9, 0.42, 0.18], [0.02, 0.02, 0.03]),
    ("Night", 35.0, [0.08, 0.12, 0.22], [0.012, 0.016, 0.028]),
];

const TONE_MAPS: [(&str, ToneMap); 4] = [
    ("ACES", ToneMap::Aces),
    ("AgX", ToneMap::AgX),
    ("Khronos neutral", ToneMap::Neutral),
    ("None", ToneMap::Off),
];

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    if let Some((level, _)) = cx.level() {
        let scene = level.document.name();
        return sectioned(ui, |ui| {
            ui.add_space(size::PADDING);
            ui.weak(format!(
                "The effect is shown in the light of {scene}, whose tab sets the stage."
            ));
            if text_button(ui, "Go to the scene").clicked() {
                cx.run(Command::EditInPlace);
            }
        });
    }
    let saved = cx.tab.document.content().stage();
    let (mut stage, mut drawing, mut edited_motion) =
        (saved.clone(), cx.preferences.stage, cx.tab.view.motion);
    sectioned(ui, |ui| {
        if section(ui, "Surroundings") {
            surroundings(ui, &mut stage);
            level(ui, cx);
        }
        if section(ui, "Light") {
            stage_number(ui, "Sun heading", "sun_heading", &mut stage.sun_heading);
            stage_number(ui, "Sun height", "sun_height", &mut stage.sun_height);
            color(ui, "Sun", help("sun"), &mut stage.sun);
            color(ui, "Ambient", help("ambient"), &mut stage.ambient);
            flag(ui, "Shadows", help("shadows"), &mut stage.shadows);
        }
        if section(ui, "Camera") {
            camera(ui, cx, &mut stage);
        }
        if section(ui, "Drawing") {
            flag(ui, "Anti-aliasing", help("anti_aliasing"), &mut stage.anti_aliasing);
            let help = "Tiles skip what thick smoke hides. Quads use the rasteriser, which shades every layer.";
            let paths = [("Automatic", None), ("Quads", Some(false)), ("Tiles", Some(true))];
            let rect = Row::new(ui, "Blend with", help).field;
            select(ui, rect, "Blend with", &paths, &mut drawing.tiles);
            let most = mote_runtime::DrawOptions::MOST_COMPUTE_PIXELS.into();
            let pixels = Number::new("Compute up to").unit("px").within(0.0..=most);
            let help =
                "Additive particles up to this wide are painted by compute. 0 draws all as quads.";
            number(ui, pixels, help, &mut drawing.compute_pixels);
        }
        if cx.tab.document.effect().is_some() && section(ui, "Preview motion") {
            motion(ui, &mut edited_motion);
        }
        ui.add_space(size::PADDING);
        if text_button(ui, "Reset the stage").clicked() {
            (stage, drawing, edited_motion) =
                (Stage::default(), StagePreferences::default(), PreviewMotion::default());
            cx.send(Action::ClearPreviewLevel);
        }
    });
    // Each field is set apart, so that the comments beside the others stay.
    if stage != *saved {
        let (before, after) = (saved.to_value(), stage.to_value());
        for name in Stage::record_kind().field_names {
            let field = FieldPath::default().then(*name);
            if let Some(value) = after.get(&field).filter(|it| Some(*it) != before.get(&field)) {
                let path = FieldPath::default().then("stage").then(*name);
                cx.edit("Stage", Edit::Set { path, value: value.clone() });
            }
        }
    }
    if drawing != cx.preferences.stage {
        cx.send(Action::SetStage(drawing));
    }
    if edited_motion != cx.tab.view.motion {
        cx.send(Action::SetMotion(edited_motion));
    }
}

fn surroundings(ui: &mut Ui, stage: &mut Stage) {
    let rect = Row::new(
        ui,
        "Background",
        "An effect should read against both dark and light. A sky brings its own sun.",
    )
    .field;
    let preset = BACKGROUNDS.iter().find(|(_, it)| *it == stage.backdrop);
    dropdown(ui, rect, "Background", preset.map_or("Custom", |it| it.0), |ui| {
        for (name, backdrop) in BACKGROUNDS {
            if menu_entry(ui, (backdrop == stage.backdrop).then_some(Icon::Check), name, "")
                .clicked()
            {
                stage.backdrop = backdrop;
                if let Some(&(_, height, sun, ambient)) = SKY_LIGHTS.iter().find(|it| it.0 == name)
                {
                    stage.sun_height = height;
                    [stage.sun, stage.ambient] =
                        [sun, ambient].map(|[r, g, b]| Color([r, g, b, 1.0]));
                }
            }
        }
    });
    match &mut stage.backdrop {
        Backdrop::Studio => {}
        Backdrop::Solid { color: solid } => color(ui, "Background color", "", solid),
        Backdrop::Sky { zenith, horizon } => {
            color(ui, "Zenith", "The sky's light from straight above.", zenith);
            color(ui, "Horizon", "The sky's light at the horizon, and the haze.", horizon);
        }
    }
    flag(ui, "Grid", help("grid"), &mut stage.grid);
    color(ui, "Ground", help("ground"), &mut stage.ground);
    stage_number(ui, "Gloss", "gloss", &mut stage.gloss);
}

fn camera(ui: &mut Ui, cx: &PanelContext<'_>, stage: &mut Stage) {
    let rect = Row::new(ui, "Saved view", help("camera")).field;
    let (now, saved) = (cx.tab.view.camera.to_saved(), Camera::saved_in(stage));
    let state = match saved {
        None => "None",
        Some(_) if stage.camera.as_ref() == Some(&now) => "This view",
        Some(_) => "Another view",
    };
    dropdown(ui, rect, "Saved view", state, |ui| {
        if menu_entry(ui, Some(Icon::Camera), "Save this view", "").clicked() {
            stage.camera = Some(now);
        }
        let Some(saved) = saved else { return };
        if menu_entry(ui, None, "Go to the saved view", "").clicked() {
            cx.send(Action::SetCamera(saved));
        }
        if menu_entry(ui, None, "Forget the saved view", "").clicked() {
            stage.camera = None;
        }
    });
    stage_number(ui, "Exposure", "exposure", &mut stage.exposure);
    let rect = Row::new(ui, "Tone mapping", help("tone_map")).field;
    select(ui, rect, "Tone mapping", &TONE_MAPS, &mut stage.tone_map);
    stage_number(ui, "Bloom", "bloom", &mut stage.bloom);
    stage_number(ui, "Bloom spread", "bloom_spread", &mut stage.bloom_spread);
    stage_number(ui, "Bloom threshold", "bloom_threshold", &mut stage.bloom_threshold);
}

fn level(ui: &mut Ui, cx: &PanelContext<'_>) {
    // A scene has a level of its own.
    if cx.tab.document.scene().is_some() {
        return;
    }
    let rect = Row::new(
        ui,
        "Level",
        "A model to judge the effect against. It takes the place of the stand-in colliders.",
    )
    .field;
    let current = cx.viewport.level.as_deref().map_or_else(|| "None".to_owned(), name_of);
    dropdown(ui, rect, "Level", &current, |ui| {
        if menu_entry(ui, cx.viewport.level.is_none().then_some(Icon::Check), "None", "").clicked()
        {
            cx.send(Action::ClearPreviewLevel);
        }
        if menu_entry(ui, Some(Icon::FolderOpen), "Browse…", "").clicked() {
            cx.send(Action::ChoosePreviewLevel);
        }
    });
}

fn motion(ui: &mut Ui, motion: &mut PreviewMotion) {
    let rect = Row::new(
        ui,
        "Path",
        "Carries the whole effect about, facing along -Z, as a game would a projectile.",
    )
    .field;
    let paths =
        [("Still", MotionPath::Still), ("Line", MotionPath::Line), ("Circle", MotionPath::Circle)];
    select(ui, rect, "Path", &paths, &mut motion.path);
    if motion.path != MotionPath::Still {
        let speed = Number::new("Travel speed").unit("m/s").slider(0.0..=50.0).limits(0.0..=1e4);
        number(ui, speed, "", &mut motion.metres_per_second);
        let across =
            Number::new(if motion.path == MotionPath::Line { "Length" } else { "Diameter" });
        number(
            ui,
            across.unit("m").slider(0.1..=50.0).limits(0.1..=1e5),
            "",
            &mut motion.metres_across,
        );
    }
}

fn number(ui: &mut Ui, number: Number<'_>, tooltip: &str, value: &mut f64) {
    let rect = Row::new(ui, number.name, tooltip).field;
    number.show(ui, rect, value);
}

fn flag(ui: &mut Ui, name: &str, tooltip: &str, on: &mut bool) {
    let rect = Row::new(ui, name, tooltip).field;
    checkbox(ui, rect, name, on);
}

fn color(ui: &mut Ui, name: &str, tooltip: &str, color: &mut Color) {
    let rect = Row::new(ui, name, tooltip).field;
    widgets::color::field(ui, rect, name, &mut color.0[..3]);
}

fn declared(name: &str) -> Option<&'static mote_effect::Field> {
    Stage::record_kind().fields.iter().find(|field| field.name == name)
}

fn help(name: &str) -> &'static str {
    declared(name).map_or("", |field| &field.doc)
}

/// A row with the unit, range and description that the stage's field `name` is declared with.
fn stage_number(ui: &mut Ui, label: &str, name: &str, value: &mut f64) {
    if let Some(field) = declared(name) {
        let row = Number::new(label).unit(&field.unit).limits(field.limits.clone());
        number(ui, Number { slider: field.slider.clone(), ..row }, &field.doc, value);
    }
}
