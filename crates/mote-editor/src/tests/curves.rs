//! The curve and gradient editors.

use mote_effect::Key as CurveKey;

use super::*;

fn keys(app: &App) -> &[CurveKey] {
    &app.emitter().look.size_over_life.keys
}

#[test]
fn a_key_is_added_dragged_typed_and_deleted() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Size over life");
    assert!(!app.is_modified());
    let middle = app.rect("Size over life curve").center();
    app.clicks_at(middle, PointerButton::Primary, 2);
    let added = keys(&app)[1];
    assert!(keys(&app).len() == 3 && (added.value - 0.5).abs() < 0.02, "{added:?}");

    app.harness.input_mut().events.push(Event::ModifiersChanged(Modifiers::SHIFT));
    app.drag_from(middle, vec2(40.0, -10.0));
    app.harness.input_mut().events.push(Event::ModifiersChanged(Modifiers::NONE));
    assert!(keys(&app)[1].at > added.at && keys(&app)[1].value == added.value);

    app.enter("Key value", "3");
    app.enter("Key position", "1/4");
    assert_eq!(keys(&app)[1], CurveKey::new(0.25, 3.0));
    app.press(Key::Delete);
    assert_eq!((keys(&app).len(), app.names().len()), (2, 2));
}

#[test]
fn an_editor_opened_at_the_panels_foot_is_scrolled_into_sight() {
    for (row, editor) in [("Size over life", "curve"), ("Color over life", "gradient")] {
        let mut app = App::on(TWO_EMITTERS);
        app.harness.set_size(vec2(1500.0, app.rect(row).bottom() + 40.0));
        app.settle();
        app.click(row);
        assert!(app.rect(&format!("{row} {editor}")).bottom() < app.rect("No problems").top());
    }
}

#[test]
fn a_preset_sets_the_shape_and_leaves_the_multiplier() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Size over life multiplier", "2");
    app.click("Size over life");
    app.choose("Preset", "Fall");
    assert_eq!(app.emitter().look.size_over_life.sample(0.25), 1.5);
}

#[test]
fn alpha_stops_are_edited_apart_from_colour_stops() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Color over life");
    let lane = app.rect("Color over life gradient").center_top() + vec2(0.0, 10.0);
    app.clicks_at(lane, PointerButton::Primary, 2);
    app.enter("Stop alpha", "0.25");
    app.enter("Stop position", "0.4");
    let gradient = &app.emitter().look.color_over_life;
    assert_eq!(gradient.alphas, [[0.0, 1.0], [0.4, 0.25], [1.0, 1.0]]);
    assert!(gradient.colors.is_empty());
}

#[test]
fn delete_after_a_choice_of_tangents_removes_the_key_and_not_the_emitter() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Size over life");
    app.clicks_at(app.rect("Size over life curve").center(), PointerButton::Primary, 2);
    app.choose("Tangents", "Flat");
    app.press(Key::Delete);
    assert_eq!((keys(&app).len(), app.names().len()), (2, 2));
}
