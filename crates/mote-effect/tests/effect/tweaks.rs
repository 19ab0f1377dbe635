//! Tweaks of one placed copy.

use std::path::Path;

use mote_effect::{Document, Effect, Overrides, Tweak, Value};

const SPARKS: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "More", drives: [Drive(field: "emission[0].count")])],
    emitters: [
        Emitter(name: "sparks", duration: 2, emission: [Burst(count: 100)], lifetime: (1, 2)),
        Emitter(name: "smoke", emission: [Continuous(rate: 5)]),
    ])"#;

fn tweaks(list: &str) -> Vec<Tweak> {
    let text = format!("Scene(version: 1, instances: [Instance(tweaks: [{list}])])");
    let read = Document::parse(Path::new("scene"), text).unwrap().content;
    assert_eq!(Document::parse(Path::new("saved"), read.to_ron()).unwrap().content, read);
    read.scene().unwrap().instances[0].tweaks.clone()
}

#[test]
fn a_tweak_plays_as_the_same_edit_of_the_effect_would() {
    let effect = Effect::from_ron(SPARKS).unwrap();
    for (tweak, from, to) in [
        (r#"field: "emission[0].count", value: 50"#, "count: 100", "count: 50"),
        (r#"field: "duration""#, "duration: 2,", ""),
        (r#"field: "enabled", value: false"#, "duration: 2", "duration: 2, enabled: false"),
        (r#"field: "lifetime", value: 3"#, "(1, 2)", "3"),
        (r#"field: "lifetime[0]", value: 4"#, "(1, 2)", "4"),
        (r#"field: "position[1]", value: 4"#, "(1, 2)", "(1, 2), position: (0, 4, 0)"),
        (r#"field: "look.color", value: (1, 0, 0)"#, "(1, 2)", "(1, 2), look: (color: (1, 0, 0))"),
        (
            r#"field: "speed_over_life", value: Curve(scale: 2)"#,
            "(1, 2)",
            "(1, 2), speed_over_life: Curve(scale: 2)",
        ),
    ] {
        let list = tweaks(&format!(r#"Tweak(emitter: "sparks", {tweak})"#));
        let edited = Effect::from_ron(&SPARKS.replace(from, to)).unwrap();
        assert_eq!(effect.check_tweak(&list[0], &()), Ok(()));
        assert_eq!(*effect.tweaked(&list, &()), edited, "{tweak}");
    }
}

#[test]
fn parameters_apply_to_the_tweaked_value_of_every_emitter_that_has_the_field() {
    let effect = Effect::from_ron(SPARKS).unwrap();
    let list = tweaks(r#"Tweak(field: "emission[0].count", value: 20)"#);
    let doubled = Overrides::from([("More".to_owned(), Value::Number(2.0))]);
    let wanted = Effect::from_ron(&SPARKS.replace("count: 100", "count: 40")).unwrap();
    assert_eq!(*effect.tweaked(&list, &()).driven(&doubled, &()), wanted);
}

#[test]
fn a_tweak_that_does_not_fit_says_why_and_changes_nothing() {
    let effect = Effect::from_ron(SPARKS).unwrap();
    for (tweak, at, problem) in [
        (r#"emitter: "ash", field: "start", value: 1"#, "emitter", "no emitter is named"),
        (r#"emitter: "smoke", field: "emission[0].count", value: 1"#, "field", "has no"),
        (r#"field: "emission[3].count", value: 1"#, "field", "has no `emission[3]`"),
        (r#"field: "[", value: 1"#, "field", "is not a path"),
        (r#"field: "look.texture", value: "a.png""#, "field", "a tweak cannot set"),
        (r#"field: "emission[0].count", value: -1"#, "value", "at least 0"),
        (r#"field: "emission[0].count", value: 1.5"#, "value", "whole number"),
        (r#"field: "position", value: (1, 2)"#, "value", "3 numbers"),
        (r#"field: "position[0]", value: true"#, "value", "must be a number"),
        (r#"field: "start""#, "value", "must be a number"),
    ] {
        let list = tweaks(&format!("Tweak({tweak})"));
        let fault = effect.check_tweak(&list[0], &()).unwrap_err();
        assert!(fault.field.to_string() == at && fault.problem.contains(problem), "{fault}");
        assert_eq!(*effect.tweaked(&list, &()), effect, "{tweak}");
    }
}
