//! What surrounds the effect in the viewport. None of it is saved with the effect.

use egui::Ui;
use lucide_icons::Icon;

use crate::action::Action;
use crate::context::PanelContext;
use crate::files::preferences::StagePreferences;
use crate::paths::name_of;
use crate::preview_motion::{MotionPath, PreviewMotion};
use crate::theme::size;
use crate::widgets::{
    self, Number, Row, checkbox, dropdown, menu_entry, section, sectioned, select, text_button,
};

const BACKGROUNDS: [(&str, Option<[f64; 3]>); 5] = [
    ("Studio", None),
    ("Black", Some([0.0; 3])),
    ("Grey", Some([0.18; 3])),
    ("White", Some([1.0; 3])),
    ("Daylight", Some([0.25, 0.45, 0.8])),
];

pub fn show(ui: &mut Ui, cx: &PanelContext<'_>) {
    let (mut edited_look, mut edited_motion) = (cx.preferences.stage, cx.tab.view.motion);
    sectioned(ui, |ui| {
        let look = &mut edited_look;
        if section(ui, "Surroundings") {
            surroundings(ui, cx, look);
        }
        if section(ui, "Light") {
            let heading = Number::new("Sun heading").unit("°").slider(-180.0..=180.0);
            number(
                ui,
                heading,
                "Where the sun stands, turning from +Z toward +X.",
                &mut look.sun_heading_degrees,
            );
            let height = Number::new("Sun height").unit("°").within(-90.0..=90.0);
            number(ui, height, "The sun's angle above the horizon.", &mut look.sun_height_degrees);
            color(ui, "Sun", "The sun's light on lit particles and on the level.", &mut look.sun);
            color(ui, "Ambient", "The light that comes from all around.", &mut look.ambient);
        }
        if section(ui, "Camera") {
            let exposure =
                Number::new("Exposure").unit("EV").slider(-6.0..=6.0).limits(-16.0..=16.0);
            number(ui, exposure, "Each stop doubles the light.", &mut look.exposure_stops);
            number(
                ui,
                Number::new("Bloom").within(0.0..=1.0),
                "The share of light that spreads into a glow.",
                &mut look.bloom,
            );
            flag(
                ui,
                "Tone mapping",
                "Rolls highlights off, where otherwise they clip.",
                &mut look.tone_map,
            );
        }
        if section(ui, "Drawing") {
            let help = "Draws blended quads at half the size, which speeds thick smoke up.";
            flag(ui, "Half resolution", help, &mut look.half_resolution);
            let most = mote_runtime::DrawOptions::MOST_COMPUTE_PIXELS.into();
            let pixels = Number::new("Compute up to").unit("px").within(0.0..=most);
            let help =
                "Additive particles up to this wide are painted by compute. 0 draws all as quads.";
            number(ui, pixels, help, &mut look.compute_pixels);
        }
        if cx.tab.document.effect().is_some() && section(ui, "Preview motion") {
            motion(ui, &mut edited_motion);
        }
        ui.add_space(size::PADDING);
        if text_button(ui, "Reset the stage").clicked() {
            (*look, edited_motion) = Default::default();
            cx.send(Action::ClearPreviewLevel);
        }
    });
    if edited_look != cx.preferences.stage {
        cx.send(Action::SetStage(edited_look));
    }
    if edited_motion != cx.tab.view.motion {
        cx.send(Action::SetMotion(edited_motion));
    }
}

fn surroundings(ui: &mut Ui, cx: &PanelContext<'_>, look: &mut StagePreferences) {
    let rect =
        Row::new(ui, "Background", "An effect should read against both dark and light.").field;
    select(ui, rect, "Background", &BACKGROUNDS, &mut look.background);
    if let Some(background) = &mut look.background {
        color(ui, "Background color", "", background);
    }
    flag(ui, "Grid", "Lines on the ground, a metre apart.", &mut look.grid);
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

fn color(ui: &mut Ui, name: &str, tooltip: &str, rgb: &mut [f64; 3]) {
    let rect = Row::new(ui, name, tooltip).field;
    widgets::color::field(ui, rect, name, rgb);
}
