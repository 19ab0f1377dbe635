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

    let (ctx, path) = (app.harness.ctx.clone(), app.project.path("sheet.png"));
    app.editor().session.export.save(&ctx, path.clone());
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
    app.editor().session.view.picture = Some(egui::TextureId::User(0));
    app.until("the frame", |app| app.session().export.guide().is_some());
    let guide = app.session().export.guide().unwrap();
    assert!(guide.camera.target.distance(glam::Vec3::X * 9.0) < 1.0, "{guide:?}");
    app.click("Bake");
    app.until("the sheet", |app| app.session().export.baked.is_some());
    assert_eq!(app.session().export.baked.as_ref().unwrap().sheets.guide, guide);
}
