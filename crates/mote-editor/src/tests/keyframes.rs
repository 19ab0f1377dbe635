//! Keyframes in the inspector, the timeline and the viewport.

use glam::Vec3;
use mote_effect::{Extrapolation, Interpolation, Keyframes, Value};

use super::*;

const KEYED: &str = r#"Effect(version: 1, emitters: [Emitter(name: "sparks", duration: 4, keyframes: {
    "speed": Track(keys: [Keyframe(value: 1), Keyframe(time: 1, value: 5), Keyframe(time: 3, value: 2)]),
})])"#;

fn keys(tracks: &Keyframes, name: &str) -> Vec<(f64, Value)> {
    let keys = tracks.get(name).into_iter().flat_map(|track| &track.keys);
    keys.map(|key| (key.time, key.value.clone())).collect()
}

fn speeds(app: &App) -> Vec<(f64, f64)> {
    let number = |(time, value)| match value {
        Value::Number(number) => (time, number),
        other => panic!("{other:?}"),
    };
    keys(&app.emitter().keyframes, "speed").into_iter().map(number).collect()
}

fn key(nth: usize) -> String {
    format!("Key {nth} of Speed of sparks")
}

/// How far a second is along the timeline of [`KEYED`].
fn second(app: &App) -> Vec2 {
    app.rect(&key(2)).center() - app.rect(&key(1)).center()
}

#[test]
fn once_a_field_has_a_key_each_edit_sets_one_at_the_playhead() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Time", "0.5");
    app.label_menu("Rate", "Add keyframe");
    app.enter("Time", "1.5");
    app.enter("Rate", "300");
    app.enter("Rate", "400");
    let rates = |app: &App| keys(&app.emitter().keyframes, "emission[0].rate");
    assert_eq!(rates(&app), [(0.5, Value::Number(100.0)), (1.5, Value::Number(400.0))]);

    // The diamond keys the value that the field shows between two keys.
    app.enter("Time", "1");
    app.click("Keyframe of Rate");
    assert_eq!(rates(&app)[1], (1.0, Value::Number(250.0)));
    app.click("Keyframe of Rate");
    assert_eq!(rates(&app).len(), 2);
    app.press_with(CTRL, Key::S);
    assert_eq!(&Effect::from_ron(&app.project.read("fire.ron")).unwrap(), app.effect());

    app.label_menu("Rate", "Remove all keyframes");
    assert_eq!(app.emitter().emission, [mote_effect::Emission::continuous(250.0)]);
    assert!(app.emitter().keyframes.is_empty() && !app.shows("Keys of"));
    app.press_with(CTRL, Key::Z);
    assert_eq!(rates(&app).len(), 2);
}

#[test]
fn a_key_is_dragged_past_another_in_one_step_of_undo() {
    let mut app = App::on(KEYED);
    app.drag(&key(1), second(&app) * 2.0);
    assert_eq!(speeds(&app), [(1.0, 5.0), (2.0, 1.0), (3.0, 2.0)]);
    app.press_with(CTRL, Key::Z);
    assert!(!app.is_modified());
    app.drag(&key(2), second(&app) * -1.05);
    assert_eq!(speeds(&app), [(0.0, 5.0), (3.0, 2.0)]);
}

#[test]
fn keys_are_added_visited_and_deleted_on_the_timeline() {
    let mut app = App::on(KEYED);
    app.clicks_at(app.rect(&key(2)).center() + second(&app), PointerButton::Primary, 2);
    assert_eq!(speeds(&app)[2], (2.0, 3.5));
    app.click(&key(2));
    let time = |app: &App| app.session().tab.playback.time();
    assert_eq!(time(&app), 1.0);
    app.press(Key::Delete);
    assert_eq!(speeds(&app), [(0.0, 1.0), (2.0, 3.5), (3.0, 2.0)]);
    for (key, wanted) in [(Key::Period, 2.0), (Key::Period, 3.0), (Key::Comma, 2.0)] {
        app.press(key);
        assert_eq!(time(&app), wanted);
    }
}

#[test]
fn a_keys_menu_sets_its_interpolation_and_what_follows_the_last() {
    let mut app = App::on(KEYED);
    for entry in ["Step", "Ping pong"] {
        app.clicks_at(app.rect(&key(2)).center(), PointerButton::Secondary, 1);
        app.click(entry);
    }
    let track = &app.emitter().keyframes["speed"];
    let blends: Vec<_> = track.keys.iter().map(|key| key.interpolation.clone()).collect();
    assert_eq!(blends, [Interpolation::Smooth, Interpolation::Step, Interpolation::Smooth]);
    assert_eq!(track.after, Extrapolation::PingPong);
}

#[test]
fn a_track_follows_its_field_when_a_list_changes_and_goes_with_it() {
    let mut app = App::on(
        r#"Effect(version: 1, emitters: [Emitter(emission: [Burst(), Continuous()],
            keyframes: {"emission[1].rate": Track(keys: [Keyframe(value: 1)])})])"#,
    );
    app.click("Remove emission 1");
    assert!(app.emitter().keyframes.keys().eq(["emission[0].rate"]));
    app.choose("Emission 1", "Burst");
    assert!(app.emitter().keyframes.is_empty());
}

#[test]
fn in_a_scene_the_gizmo_and_the_parameters_set_keys_from_the_instances_start() {
    let project = Project::new();
    project.write("fire.ron", r#"Effect(version: 1, parameters: [Parameter(name: "Heat", drives: [Drive(field: "speed")])], emitters: [Emitter()])"#);
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "fire.ron", start: 1)])"#,
    );
    let mut app = project.start(Some("camp.ron"));
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.settle();
    app.click("Snap");
    app.click_at(app.place_of(Vec3::ZERO));
    app.enter("Time", "1");
    app.press(Key::K);
    app.label_menu("Heat", "Add keyframe");
    app.enter("Time", "3");
    app.drag_from(app.place_of(Vec3::ZERO), app.place_of(Vec3::X) - app.place_of(Vec3::ZERO));
    app.enter("Heat", "2");
    let (instance, at) = (&app.instances()[0], |x| Value::Numbers(vec![x, 0.0, 0.0]));
    assert_eq!(keys(&instance.keyframes, "position"), [(0.0, at(0.0)), (2.0, at(1.0))]);
    let heats = [(0.0, Value::Number(1.0)), (2.0, Value::Number(2.0))];
    assert_eq!(keys(&instance.keyframes, "overrides.Heat"), heats);
}

#[test]
fn an_emitter_that_keys_move_needs_no_preview_motion_to_emit_by_distance() {
    let app = App::on(
        r#"Effect(version: 1, emitters: [Emitter(emission: [Distance()],
            keyframes: {"position": Track(keys: [Keyframe(value: (0, 0, 0)), Keyframe(time: 1, value: (1, 0, 0))])})])"#,
    );
    assert!(app.session().tab.motion().as_path().is_none() && !app.shows("Nothing moves"));
}
