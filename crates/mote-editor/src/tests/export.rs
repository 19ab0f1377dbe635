//! The export panel.

use super::*;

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
    assert!(app.shows("must be after the start") && !app.is_modified());
    app.enter("Start", "0");
    app.click("Bake");
    app.until("the last cell to play", |app| app.shows("Cell 6"));
    assert!(!app.shows("has changed"));
    app.choose("Camera", "As in the viewport");
    assert!(app.shows("has changed"));

    let path = app.project.path("sheet.png");
    app.editor().save_sheet(path.clone());
    app.until("the file", |app| app.shows("Play it"));
    assert_eq!(image::image_dimensions(path).unwrap(), (96, 32));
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
    for (field, value) in [("Columns", "3"), ("Rows", "1"), ("End", "0.5")] {
        app.enter(field, value);
    }
    app.editor().session.viewport.texture = Some(egui::TextureId::User(0));
    app.until("the frame", |app| app.session().export.guide().is_some());
    let guide = app.session().export.guide().unwrap();
    assert!(guide.camera.target.distance(glam::Vec3::X * 9.0) < 1.0, "{guide:?}");
    app.click("Bake");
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
    app.click("Bake");
    app.until("the sheet", |app| app.session().export.baked.is_some());
    for (name, refusal) in [("smoke.png", "replace the input"), ("notes.png", "notes.json would")] {
        let path = app.project.path(name);
        app.editor().save_sheet(path);
        app.until(refusal, |app| app.shows(refusal));
    }
    assert_eq!(image::image_dimensions(app.project.path("smoke.png")).unwrap(), (4, 4));
    assert!(!app.project.path("notes.png").exists());
}
