//! Tracks of keyframes, and the documents that hold them.

use std::path::Path;

use mote_effect::{
    Document, Effect, Extrapolation, Interpolation, Keyframe, Keyframes, Overrides, ParameterValue,
    Track, Value,
};
use proptest::prelude::*;

fn track(keys: &[(f64, f64)], interpolation: &Interpolation, after: Extrapolation) -> Track {
    let key = |&(time, value): &(f64, f64)| Keyframe {
        time,
        value: Value::Number(value),
        interpolation: interpolation.clone(),
    };
    Track { keys: keys.iter().map(key).collect(), after }
}

#[test]
fn each_interpolation_has_its_value_a_quarter_of_the_way_and_holds_outside_the_keys() {
    for (interpolation, wanted) in [
        (Interpolation::Linear, 26.0),
        (Interpolation::Smooth, 20.0),
        (Interpolation::EaseIn, 14.0),
        (Interpolation::EaseOut, 38.0),
        (Interpolation::Step, 10.0),
    ] {
        let track = track(&[(1.0, 10.0), (5.0, 74.0)], &interpolation, Extrapolation::Hold);
        let values = [0.0, 1.0, 2.0, 5.0, 9.0].map(|time| track.sample(time)[0]);
        assert_eq!(values, [10.0, 10.0, wanted, 74.0, 74.0], "{interpolation:?}");
        assert_eq!(track.jumps_between(4.9, 5.0), interpolation == Interpolation::Step);
    }
}

#[test]
fn a_track_loops_or_swings_after_its_last_key() {
    let ramp = |after| track(&[(1.0, 0.0), (3.0, 8.0)], &Interpolation::Linear, after);
    let values = |track: &Track| [0.0, 2.5, 3.5, 5.5].map(|time| track.sample(time)[0]);
    let (looped, swung) = (ramp(Extrapolation::Loop), ramp(Extrapolation::PingPong));
    assert_eq!((values(&looped), values(&swung)), ([0.0, 6.0, 2.0, 2.0], [0.0, 6.0, 6.0, 2.0]));
    assert!(looped.jumps_between(2.9, 3.1) && !looped.jumps_between(3.1, 4.9));
    assert!(!swung.jumps_between(2.9, 3.1));
    assert_eq!([ramp(Extrapolation::Hold).end_time(), looped.end_time()], [3.0, f64::INFINITY]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_smooth_curve_meets_its_keys_has_no_corner_and_never_overshoots(
        spans in prop::collection::vec((0.1..3.0f64, -50.0..50.0f64), 2..8),
        share in 0.0..1.0f64,
    ) {
        let mut now = 0.0;
        let keys: Vec<_> = spans.iter().map(|(span, value)| { now += span; (now, *value) }).collect();
        let track = track(&keys, &Interpolation::Smooth, Extrapolation::Hold);
        let at = |time| track.sample(time)[0];
        for pair in keys.windows(2) {
            let [(start, from), (end, to)] = [pair[0], pair[1]];
            prop_assert_eq!(at(start), from);
            let between = at(start + (end - start) * share);
            prop_assert!(from.min(to) - 1e-9 <= between && between <= from.max(to) + 1e-9);
            let [into, out] = [at(end) - at(end - 1e-4), at(end + 1e-4) - at(end)].map(|it| it / 1e-4);
            prop_assert!((into - out).abs() < 10.0, "{into} and {out}");
        }
    }
}

const KEYED: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "Heat", value: Number(default: 1, max: 3), drives: [Drive(field: "look.size")],
        keyframes: Track(keys: [Keyframe(value: 0, interpolation: Linear), Keyframe(time: 2, value: 4)]))],
    emitters: [Emitter(duration: 1, emission: [Burst(count: 1)], keyframes: {
        "look.size": Track(keys: [Keyframe(value: 2, interpolation: Linear), Keyframe(time: 2, value: (4, 6))]),
        "lifetime": Track(keys: [Keyframe(value: 1), Keyframe(time: 1, value: 7), Keyframe(time: 2, value: 2)]),
    })])"#;

#[test]
fn a_drive_applies_to_the_keyed_value_and_a_parameter_keeps_to_its_range() {
    let effect = Effect::from_ron(KEYED).unwrap();
    let size_at = |overrides: &Overrides, time| {
        let numbers = effect.parameter_numbers_at(overrides, &Keyframes::new(), time);
        let size = effect.driven_by(&effect.driven_fields(&()), &numbers).emitters[0].look.size;
        [size.min, size.max]
    };
    let unset = Overrides::new();
    assert_eq!([size_at(&unset, 1.0), size_at(&unset, 2.0)], [[6.0, 8.0], [12.0, 18.0]]);
    assert_eq!(size_at(&[("Heat".to_owned(), Value::Number(0.5))].into(), 1.0), [1.5, 2.0]);
    assert_eq!(effect.emitters[0].at_time(1.0).lifetime.max, 7.0);
    assert!(effect.animated_end_time(&unset, &Keyframes::new()).unwrap() >= 7.0);
}

/// The editor drops dangling tracks before it checks an edit.
#[test]
fn a_keyed_parameter_whose_minimum_passes_its_maximum_is_refused() {
    let mut effect = Effect::from_ron(KEYED).unwrap();
    effect.parameters[0].value = ParameterValue::Number { default: 1.0, min: 5.0, max: 3.0 };
    effect.drop_dangling_tracks();
    assert_eq!(effect.check().unwrap_err().field.to_string(), "parameters[0].value.min");
}

#[test]
fn keyframes_and_triggers_are_saved_as_they_were_read() {
    let scene = r#"Scene(version: 1, instances: [Instance(triggers: [Trigger(time: 1, position: (1, 2, 3))], keyframes: {
        "overrides.Under fire": Track(keys: [Keyframe(value: true), Keyframe(time: 1, value: false)], after: Loop)})])"#;
    for text in [KEYED, scene] {
        let read = Document::parse(Path::new("a"), text.to_owned()).unwrap().content;
        assert!(read.to_ron().contains("Keyframe(time: 1, value: "));
        assert_eq!(Document::parse(Path::new("b"), read.to_ron()).unwrap().content, read);
    }
}

#[test]
fn a_track_that_does_not_fit_is_refused_with_its_line_and_cause() {
    let emitter =
        |track: &str| format!("Effect(version: 1, emitters: [Emitter(keyframes: {{\n{track}}})])");
    let instance =
        |track: &str| format!("Scene(version: 1, instances: [Instance(keyframes: {{\n{track}}})])");
    let one =
        |name: &str, value: &str| format!(r#""{name}": Track(keys: [Keyframe(value: {value})])"#);
    let crowd = "Keyframe(),".repeat(4097);
    for (text, problem) in [
        (emitter(&one("sped", "1")), "has no `sped`"),
        (emitter(&one("shape", "1")), "cannot be animated"),
        (emitter(&one("position[1]", "1")), "animate `position`"),
        (emitter(&one("position", "(1, 2)")), "3"),
        (emitter(&one("lifetime", "-1")), "must be"),
        (emitter(&one("speed", "\"fast\"")), "must be a flag, a number"),
        (emitter(r#""speed": Track()"#), "at least one keyframe"),
        (emitter(r#""speed": Track(keys: [Keyframe(time: 2), Keyframe(time: 1)])"#), "later than"),
        (emitter(&format!(r#""speed": Track(keys: [{crowd}])"#)), "096"),
        (instance(&one("start", "1")), "animates only"),
        (instance(&one("scale", "-1")), "must be"),
    ] {
        let error = Document::parse(Path::new("a.ron"), text).unwrap_err().to_string();
        assert!(error.contains("a.ron:2:") && error.contains(problem), "{error}");
    }
}
