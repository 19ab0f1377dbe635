//! Keyframes on emitters, parameters and instances.

use glam::{Vec3, vec3};
use mote_runtime::{Pack, Transform, authoring::Bundle};

use super::rig::*;

/// A track that goes steadily from one value at 0 s to another at 1 s.
fn ramp(from: &str, to: &str) -> String {
    format!(
        "Track(keys: [Keyframe(value: {from}, interpolation: Linear), Keyframe(time: 1, value: {to})])"
    )
}

const STREAM: &str = "emission: [Continuous(rate: 150)], speed: 0, lifetime: 9";

fn scene(effect_fields: &str, instance_fields: &str) -> Bundle {
    let effect = format!("Effect(version: 1, {effect_fields})");
    let scene =
        format!(r#"Scene(version: 1, instances: [Instance(effect: "a.ron", {instance_fields})])"#);
    document_with(&scene, &[("a.ron", effect.as_bytes())])
}

/// An effect whose "Lift" is the height at which it emits. That goes from 0 to 4 m in a second.
fn lifted() -> String {
    format!(
        r#"parameters: [Parameter(name: "Lift", value: Number(default: 1, max: 50), keyframes: {},
            drives: [Drive(field: "position[1]", how: Set)])], {}"#,
        ramp("0", "4"),
        one(STREAM)
    )
}

#[test]
fn each_birth_is_where_the_keys_had_the_emitter_at_its_own_moment() {
    let keys = format!(r#"keyframes: {{"position": {}}}"#, ramp("(0, 0, 0)", "(6, 3, 0)"));
    let emitter = one(&format!("{STREAM}, inherit_velocity: 1, {keys}"));
    for bundle in [bundle(&emitter), scene(&one(&format!("{STREAM}, inherit_velocity: 1")), &keys)]
    {
        let particles = Rig::of(&bundle).at(0.9);
        assert_eq!(particles.len(), 135);
        // Each has flown on with the emitter's velocity, so all are still beside it.
        particles.iter().for_each(|it| assert_at(it.position, [5.4, 2.7, 0.0], 2e-3));
    }
    let particles = Rig::emitter(&format!("{STREAM}, {keys}")).at(1.5);
    for it in &particles {
        assert_at(it.position, vec3(6.0, 3.0, 0.0) * (1.5 - it.age).min(1.0), 1e-3);
    }
}

#[test]
fn nothing_is_born_along_a_jump() {
    let keys = r#"keyframes: {"position": Track(keys: [
        Keyframe(value: (0, 0, 0), interpolation: Step), Keyframe(time: 0.5, value: (9, 0, 0))])}"#;
    let fields = format!("{}, inherit_velocity: 1", STREAM.replace("150", "1200"));
    for bundle in [bundle(&one(&format!("{fields}, {keys}"))), scene(&one(&fields), keys)] {
        let particles = Rig::of(&bundle).at(1.0);
        let at = |x: f32| share(&particles, |it| it.position.distance(Vec3::X * x) < 1e-3);
        assert_near(at(0.0) + at(9.0), 1.0, 1e-6);
        assert_near(at(9.0), 0.5, 0.02);
    }
}

#[test]
fn a_keyed_rate_gives_its_integral_and_a_keyed_flag_switches() {
    let rate = format!(r#"{STREAM}, keyframes: {{"emission[0].rate": {}}}"#, ramp("0", "600"));
    // Each step takes the rate at its end: 10 + 20 + … + 600, a sixtieth of a second each, and then 600 a second.
    let counts = [1.0, 2.0].map(|time| Rig::emitter(&rate).at(time).len());
    assert!(counts[0].abs_diff(305) <= 1 && counts[1] == counts[0] + 600, "{counts:?}");

    let flag = r#"keyframes: {"enabled": Track(keys: [Keyframe(value: false),
        Keyframe(time: 1, value: true), Keyframe(time: 1.4, value: false)])}"#;
    let mut rig = Rig::emitter(&format!("emission: [Continuous(rate: 60)], lifetime: 9, {flag}"));
    assert_eq!([0.9, 3.0].map(|time| rig.at(time).len()), [0, 24]);
}

#[test]
fn an_instances_track_wins_over_its_override_and_that_over_the_effects_track() {
    let own = format!(r#"keyframes: {{"overrides.Lift": {}}}"#, ramp("10", "20"));
    let fixed = r#"overrides: {"Lift": 7}"#;
    for (fields, height) in
        [(String::new(), 2.0), (fixed.to_owned(), 7.0), (format!("{fixed}, {own}"), 15.0)]
    {
        let mut rig = Rig::of(&scene(&lifted(), &format!("start: 1, {fields}")));
        assert_near(rig.at(1.5).last().unwrap().position.y, height, 1e-3);
    }
}

#[test]
fn a_game_takes_over_from_the_keys_of_a_packed_scene() {
    let keys = format!(r#"keyframes: {{"position": {}}}"#, ramp("(0, 0, 0)", "(6, 0, 0)"));
    let bytes = Pack::from(scene(&lifted(), &keys)).to_bytes().unwrap();
    let mut game = Game::new();
    let loaded = game.engine.load_scene(&Pack::from_bytes(&bytes).unwrap()).unwrap();
    let id = game.engine.spawn_scene(&loaded)[0].1;
    let newest_after = |game: &mut Game, frames| {
        game.frames(frames);
        game.particles(id).last().unwrap().position
    };
    assert_at(newest_after(&mut game, 30), [3.0, 2.0, 0.0], 1e-3);
    game.engine.set_parameter(id, "Lift", 9.0).unwrap();
    assert_at(newest_after(&mut game, 6), [3.6, 9.0, 0.0], 1e-3);
    game.instance(id).teleport(Transform::IDENTITY);
    assert_at(newest_after(&mut game, 6), [0.0, 9.0, 0.0], 1e-3);
    game.engine.remove(id);
}

#[test]
fn keyed_values_are_the_same_at_any_frame_rate_and_from_any_checkpoint() {
    let swing = |from: &str, to: &str| {
        format!(
            "Track(keys: [Keyframe(time: 0.1, value: {from}), Keyframe(time: 0.73, value: {to})], after: PingPong)"
        )
    };
    let emitter = one(&format!(
        r#"emission: [Continuous(rate: 90)], shape: Path(), path: Spline(), lifetime: 1.5, forces: [CurlNoise()],
        keyframes: {{"rotation": {}, "forces[0].strength": {}, "emission[0].rate": {}, "speed": {}, "path.points[1]": {}}}"#,
        swing("(0, 0, 0)", "(20, 400, 0)"),
        swing("0", "9"),
        swing("20", "300"),
        swing("(1, 2)", "5"),
        swing("(0, 0, 0)", "(0, 3, 1)"),
    ));
    let keys = format!(
        r#"keyframes: {{"position": {}, "rotation": {}, "scale": {}}}"#,
        swing("(0, 0, 0)", "(5, 1, 0)"),
        swing("(0, 0, 0)", "(0, 0, 200)"),
        swing("1", "2")
    );
    let mut rig = Rig::of(&scene(&emitter, &keys));
    let times = [0.3, 0.75, 1.3, 2.0];
    let sought = times.map(|time| rig.all_at(time));
    assert!(sought[3][0].len() > 150);
    rig.keep_checkpoints(1 << 28);
    for fps in [7.0, 144.0] {
        assert!(rig.play(2.0, fps) == sought[3], "at {fps} fps");
    }
    for at in [2, 0, 3, 1] {
        assert!(rig.all_at(times[at]) == sought[at], "at {} s", times[at]);
    }
}

#[test]
fn an_instance_is_not_finished_while_a_key_may_yet_make_it_emit() {
    let mut game = Game::new();
    let id = game.start(&one(
        r#"duration: 0.5, lifetime: 0.1, emission: [Continuous(rate: 0)], keyframes: {"emission[0].rate": Track(keys: [
            Keyframe(value: 0, interpolation: Step), Keyframe(time: 0.3, value: 60)])}"#,
    ));
    game.frames(12);
    assert!(!game.instance(id).is_finished());
    game.frames(40);
    assert!(game.instance(id).is_finished() && game.stats(id).spawned >= 12);
}
