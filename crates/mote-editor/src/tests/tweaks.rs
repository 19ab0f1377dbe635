//! Making one placed copy differ: tweaks, parameters and their handles.

use mote_effect::Value;

use super::selection::open_scene;
use super::*;

const SPARKS: &str = r#"Effect(version: 1,
    parameters: [
        Parameter(name: "Reach", value: Number(max: 3), drives: [Drive(field: "shape.radius")]),
        Parameter(name: "Goal", value: Vector(default: (0, 0, 1)), drives: [Drive(field: "forces[0].position", how: Add)]),
    ],
    emitters: [Emitter(name: "sparks", duration: 2, emission: [Burst(count: 100)], shape: Disc(radius: 1), forces: [Attractor()])],
)"#;

fn yard(tweaks: &str) -> App {
    let project = Project::new();
    project.write("sparks.ron", SPARKS);
    let scene = format!(
        r#"Scene(version: 1, instances: [
            Instance(name: "a", effect: "sparks.ron", scale: 2, tweaks: [{tweaks}]),
            Instance(name: "b", effect: "sparks.ron", position: (5, 0, 0))])"#
    );
    open_scene(&project, &scene)
}

impl App {
    fn tweaks(&self) -> Vec<Vec<(String, Option<Value>)>> {
        self.each(|it| it.tweaks.iter().map(|it| (it.field.clone(), it.value.clone())).collect())
    }
}

fn count(count: f64) -> Vec<(String, Option<Value>)> {
    vec![("emission[0].count".to_owned(), Some(Value::Number(count)))]
}

#[test]
fn one_copy_gets_a_smaller_burst_that_is_marked_saved_reverted_and_undone() {
    let mut app = yard("");
    app.select(&["a"]);
    assert!(!app.shows("Revert"));
    app.click("Tweaks of sparks");
    assert!(!app.shows("Count"));
    app.click("Tweaks of sparks");
    app.drag("Count", vec2(-20.0, 0.0));
    app.undo_once();
    app.enter("Count", "50");
    assert_eq!(app.tweaks(), [count(50.0), vec![]]);
    app.press_with(CTRL, Key::S);
    let tweak = r#"Tweak(emitter: "sparks", field: "emission[0].count", value: 50)"#;
    assert!(app.project.read("yard.ron").contains(tweak));
    assert_eq!(app.project.read("sparks.ron"), SPARKS);

    app.click("Revert Count");
    assert!(app.tweaks()[0].is_empty() && !app.shows("Revert"));
    app.undo_once();
    app.enter("Count", "100");
    assert!(app.tweaks()[0].is_empty());
    app.undo_once();
    app.click("Set duration");
    app.enter("Lifetime", "3");
    let timing = [("duration".into(), None), ("lifetime".into(), Some(Value::Number(3.0)))];
    assert_eq!(app.tweaks()[0][1..], timing);
    assert_eq!(app.session().tab.end_time(), Some(3.0));
    app.click("Revert all tweaks");
    assert!(app.tweaks()[0].is_empty());
}

#[test]
fn several_copies_are_tweaked_and_given_parameters_together() {
    let mut app = yard(r#"Tweak(emitter: "sparks", field: "emission[0].count", value: 50)"#);
    app.select(&["a", "b"]);
    assert!(app.is_mixed("Count"));
    app.enter("Count", "/=2");
    assert_eq!(app.tweaks(), [count(25.0), count(50.0)]);
    app.undo_once();
    app.enter("Reach", "2");
    assert_eq!(app.each(|it| it.overrides["Reach"].clone()), [2.0; 2].map(Value::Number));
    app.click("Revert Reach");
    assert!(!app.is_modified());
}

#[test]
fn a_row_wins_over_a_tweak_of_every_emitter() {
    let mut app = yard(r#"Tweak(field: "emission[0].count", value: 50)"#);
    app.select(&["a"]);
    app.click("Revert Count");
    assert_eq!(app.tweaks()[0], [count(50.0), count(100.0)].concat());
}

#[test]
fn a_tweak_whose_field_has_gone_is_reported_and_kept() {
    let mut app = yard(r#"Tweak(emitter: "sparks", field: "emission[0].count", value: 50)"#);
    app.select(&["a"]);
    app.project.write("sparks.ron", &SPARKS.replace("Burst(count: 100)", "Continuous(rate: 9)"));
    app.until("the warning", |app| app.shows("Ignored: emitter \"sparks\" has no"));
    assert!(app.session().tab.problems().any(|it| it.to_string().contains("tweak is ignored")));
    app.enter("Rate", "4");
    assert_eq!(app.tweaks()[0][..1], count(50.0));
    app.undo_once();
    app.click("Remove sparks › emission[0].count");
    assert!(app.tweaks()[0].is_empty());
    app.undo_once();
}

#[test]
fn handles_set_a_radius_and_a_position_in_the_instances_own_space() {
    let mut app = yard("");
    app.select(&["a"]);
    app.drag_between([-2.0, 0.0, 0.0], [-3.0, 0.0, 0.0]);
    assert_eq!(app.each(|it| it.overrides.get("Reach").cloned()), [Some(Value::Number(1.5)), None]);
    app.undo_once();
    app.drag_between([0.0, 0.0, 2.0], [-2.0, 0.0, 3.0]);
    assert_eq!(app.instances()[0].overrides["Goal"], Value::Numbers(vec![-1.0, 0.0, 1.5]));
    app.undo_once();

    let mut app = open_scene(&Project::new(), SPARKS);
    app.click("Designer");
    app.drag_between([-1.0, 0.0, 0.0], [-4.0, 0.0, 0.0]);
    assert_eq!(app.effect().parameters[0].field().default, Value::Number(3.0));
}
