//! The export panel.

use super::*;

/// The settings are part of the document, which is loaded again after each edit.
fn bake(app: &mut App) {
    app.until("the load", |app| {
        let tab = &app.session().tab;
        tab.loaded.content.as_ref() == Some(tab.document.content())
    });
    app.click("Bake");
}

#[test]
fn bake_settings_are_edits_that_undo_and_are_saved() {
    let project = Project::new();
    project
        .write("a.ron", "Effect(version: 1, bake: BakeSettings(rows: 2), emitters: [Emitter()])");
    let mut app = project.start(Some("a.ron"));
    app.press_with(CTRL, Key::B);
    app.enter("Columns", "3");
    app.click("Use the viewport's view");
    assert_ne!(app.session().bake_request().settings.camera.fit_or_default()[0], 0.0);
    app.press_with(CTRL, Key::Z);
    app.press_with(CTRL, Key::S);
    let text = std::fs::read_to_string(app.project.path("a.ron")).unwrap();
    assert!(text.contains("bake: BakeSettings(columns: 3, rows: 2)"), "{text}");
}

#[test]
fn a_sheet_is_baked_previewed_saved_and_played_back() {
    let mut app = App::on(
        "Effect(version: 1, emitters: [Emitter(emission: [Burst(count: 20)], lifetime: 0.5)])",
    );
    app.press_with(CTRL, Key::B);
    for (field, value) in [
        ("Columns", "3"),
        ("Rows", "2"),
        ("Cell width", "32"),
        ("Cell height", "16"),
        ("Start", "9"),
    ] {
        app.enter(field, value);
    }
    app.click("Set end");
    assert!(app.shows("must be after the start"));
    app.enter("Start", "0");
    app.click("Set end");
    bake(&mut app);
    app.until("the last cell to play", |app| app.shows("Cell 6"));
    assert!(!app.shows("has changed"));
    app.click("Use the viewport's view");
    assert!(app.shows("has changed"));

    let path = app.project.path("sheet.png");
    app.editor().save_sheet(path.clone());
    app.until("the file", |app| app.shows("Play it"));
    assert_eq!(image::image_dimensions(path).unwrap(), (96, 32));
    app.press_with(CTRL, Key::S);
    app.click("Play it");
    assert_eq!(app.emitter().look.texture.as_deref(), Some("sheet.png"));
    assert_eq!(app.emitter().lifetime.max, 0.5);
}

#[test]
fn the_fitted_frame_of_a_triggered_scene_shows_before_the_bake_and_is_the_one_baked() {
    let project = Project::new();
    project.write("fire.ron", "Effect(version: 1, emitters: [Emitter(emission: [OnTrigger()])])");
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "fire.ron", position: (9, 0, 0))])"#,
    );
    let mut app = project.start(Some("camp.ron"));
    app.press_with(CTRL, Key::B);
    app.click("Set end");
    for (field, value) in [("Columns", "3"), ("Rows", "1"), ("End", "0.5")] {
        app.enter(field, value);
    }
    app.editor().session.viewport.texture = Some(egui::TextureId::User(0));
    app.until("the frame", |app| app.session().export.guide().is_some());
    let guide = app.session().export.guide().unwrap();
    assert!(guide.camera.target.distance(glam::Vec3::X * 9.0) < 1.0, "{guide:?}");
    bake(&mut app);
    app.until("the sheet", |app| app.session().export.baked.is_some());
    assert_eq!(app.session().export.baked.as_ref().unwrap().sheets.view, guide);
}

#[test]
fn a_sheet_is_not_saved_over_the_effects_texture_or_an_unrelated_side_file() {
    let project = Project::new();
    image::RgbaImage::new(4, 4).save(project.path("smoke.png")).unwrap();
    project.write("notes.json", "{}");
    project.write(
        "a.ron",
        r#"Effect(version: 1, emitters: [Emitter(look: Look(texture: "smoke.png"))])"#,
    );
    let mut app = project.start(Some("a.ron"));
    app.press_with(CTRL, Key::B);
    for field in ["Columns", "Rows"] {
        app.enter(field, "1");
    }
    bake(&mut app);
    app.until("the sheet", |app| app.session().export.baked.is_some());
    for (name, refusal) in [("smoke.png", "replace the input"), ("notes.png", "notes.json would")] {
        let path = app.project.path(name);
        app.editor().save_sheet(path);
        app.until(refusal, |app| app.shows(refusal));
    }
    assert_eq!(image::image_dimensions(app.project.path("smoke.png")).unwrap(), (4, 4));
    assert!(!app.project.path("notes.png").exists());
}
