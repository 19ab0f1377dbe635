//! Sizes, scales, damaged settings and foreign scripts.

use super::*;
use crate::layout::Panel;

#[test]
fn a_click_counts_though_a_slow_frame_parts_its_press_and_release() {
    let mut app = App::on(TWO_EMITTERS);
    let row = app.rect("smoke").center();
    app.button(row, PointerButton::Primary, true);
    app.pause();
    app.button(row, PointerButton::Primary, false);
    app.settle();
    assert_eq!(app.emitter().name, "smoke");
}

#[test]
fn every_panel_survives_any_size_and_the_layout_comes_back() {
    let mut app = App::on(TWO_EMITTERS);
    app.harness.set_pixels_per_point(1.25);
    app.settle();
    app.harness.set_size(vec2(1280.0, 720.0));
    app.settle();
    let before = app.rect("sparks");
    for panel in Panel::ALL {
        app.editor().actions.push(crate::action::Action::ShowPanel(panel));
        for size in [[0.0, 0.0], [1.0, 1.0], [9000.0, 100.0], [230.0, 290.0], [1280.0, 720.0]] {
            app.harness.set_size(size.into());
            app.settle();
        }
    }

    assert_eq!(app.rect("sparks"), before);
    assert!(!app.is_modified());
}

#[test]
fn damaged_settings_give_the_first_layout() {
    for damage in [
        "",
        "{\"layout\": {\"Spl",
        "[]",
        r#"{"layout": {"Tabs": {"panels": [], "front": 4}}, "zoom": 0}"#,
    ] {
        let project = Project::new();
        project.write("user/settings/editor.json", damage);
        let app = project.start(None);
        assert!(app.shows("Inspector") && app.shows("Playhead"), "{damage}");
    }
}

#[test]
fn a_typed_path_opens_a_file() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("火 花/煙.ron", "Effect(version: 1, seed: 9)");
    app.press_with(CTRL_ALT, Key::O);
    app.enter_path("火 花/煙.ron");
    assert_eq!(app.editor().title(), "煙.ron - Mote");
}

#[test]
fn chinese_names_show_as_text() {
    let app = App::on(r#"Effect(version: 1, emitters: [Emitter(name: "火花")])"#);
    let found = app.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&crate::theme::body(), "火花"));
    assert!(found, "install a Chinese font, such as fonts-wqy-microhei");
}
