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
