//! A parameter that is set in place gives the particles that a document with that value gives.

use std::sync::Arc;

use glam::{Quat, Vec3};
use mote_effect::{ParameterValue, Value};
use mote_runtime::{InstanceId, Pack, Transform};

use super::rig::*;

const EMITTER: &str = r#"emission: [Continuous(rate: 40), Burst(count: 5)], shape: Cone(angle: 20, radius: 0.3),
    position: (0, 1, 0), rotation: (10, 0, 20), lifetime: (0.3, 0.6), speed: (1, 2),
    forces: [Gravity(), Drag(), CurlNoise(), Vortex(axis: (1, 1, 0)), Spring()], collision: Collision(radius: 0.7),
    kernels: [Kernel(file: "k.wgsl")], look: Look(size: 0.2, trail: Trail())"#;
const KERNEL: &[u8] = b"struct Settings { push: f32 }
    var<uniform> settings: Settings;
    fn update(p: ptr<function, Particle>, ctx: Context) { p.velocity.x += settings.push * ctx.dt; }";

/// Three instances of an effect: one with its parameter "P" set to `value`, one of a document that
/// has been edited to that value, and one that is left alone.
fn set_edited_and_untouched(game: &mut Game, effect_fields: &str, value: f64) -> [InstanceId; 3] {
    let bundle = bundle_with(effect_fields, &[("k.wgsl", KERNEL)]);
    let mut edited = bundle.clone();
    for prepared in edited.effects.values_mut() {
        let value = match prepared.effect.parameters[0].value {
            ParameterValue::Toggle { .. } => Value::Flag(value == 1.0),
            _ => Value::Number(value),
        };
        let mut effect = prepared.driven(&[("P".to_owned(), value)].into()).into_owned();
        effect.parameters.clear();
        prepared.effect = Arc::new(effect);
    }
    let [effect, edited] = [bundle, edited].map(|it| game.engine.load(&Pack::from(it)).unwrap());
    let ids = [&effect, &edited, &effect].map(|effect| game.spawn(effect));
    ids.into_iter().for_each(|id| game.instance(id).set_seed(1));
    game.engine.set_parameter(ids[0], "P", value).unwrap();
    ids
}

/// The `parameters` of an effect whose "P" is added to one field of an emitter.
fn adding_to(emitter: &str, field: &str) -> String {
    format!(
        r#"parameters: [Parameter(name: "P", value: Number(default: 0, max: 100),
            drives: [Drive(emitter: "{emitter}", field: "{field}", how: Add)])]"#
    )
}

#[test]
fn a_parameter_set_on_one_instance_matches_an_edit_and_leaves_the_others_alone() {
    let fields = [
        "emission[0].rate",
        "emission[1].count",
        "shape.angle",
        "shape.radius",
        "position[1]",
        "rotation",
        "scale",
        "lifetime",
        "speed",
        "forces[0].acceleration",
        "forces[1].rate",
        "forces[2].strength",
        "forces[3].axis[0]",
        "forces[4].radius",
        "collision.radius",
        "kernels[0].values.push",
        "look.size",
        "look.aspect",
    ];
    for field in fields {
        let parameter = format!(
            r#"Parameter(name: "P", value: Number(default: 0, max: 3), drives: [Drive(field: "{field}", how: Add)])"#
        );
        let text = format!("parameters: [{parameter}], colliders: [Plane()], {}", one(EMITTER));
        let mut game = Game::new();
        let ids = set_edited_and_untouched(&mut game, &text, 2.0);
        game.frame(0.25);
        let [set, edited, untouched] = ids.map(|id| game.particles(id));
        assert_eq!(set, edited, "{field}");
        assert_ne!(set, untouched, "{field}");
    }
}

#[test]
fn a_parameter_on_a_parents_size_curve_reaches_the_child_that_inherits_it() {
    let text = format!(
        r#"{}, emitters: [
            Emitter(name: "child", emission: [OnDeath(of: "parent", inherit: Inherit(shown_size: true))]),
            Emitter(name: "parent", emission: [Burst(count: 1)], lifetime: 0.1, look: Look(size: 2))]"#,
        adding_to("parent", "look.size_over_life.scale")
    );
    let mut game = Game::new();
    let ids = set_edited_and_untouched(&mut game, &text, 2.0);
    game.frame(0.25);
    for (id, size) in ids.into_iter().zip([0.6, 0.6, 0.2]) {
        assert_near(game.particles(id)[0].size.unwrap(), size, 1e-5);
    }
}

#[test]
fn an_emitter_that_a_parameter_moves_off_the_axis_emits_by_distance_as_it_turns() {
    let emitter = one(r#"name: "tip", emission: [Distance(spacing: 0.1)]"#);
    let mut game = Game::new();
    let text = format!("{}, {emitter}", adding_to("tip", "position[0]"));
    let ids = set_edited_and_untouched(&mut game, &text, 2.0);
    for frame in 0..10 {
        let rotation = Quat::from_rotation_y(frame as f32 * 0.1);
        for id in ids {
            game.instance(id).set_transform(Transform { rotation, ..Transform::IDENTITY });
        }
        game.frames(1);
    }
    let [set, edited, _] = ids.map(|id| game.particles(id));
    assert!(edited.len() > 15);
    assert_eq!(set.len(), edited.len());
}

#[test]
fn children_that_a_parameter_keeps_alive_are_there_when_the_camera_returns() {
    let emitters = r#"emitters: [
        Emitter(name: "smoke", emission: [OnDeath(of: "shell")], lifetime: 0.1),
        Emitter(name: "shell", emission: [Burst(count: 10)], lifetime: 0.1)]"#;
    let mut game = Game::new();
    let text = format!("{}, {emitters}", adding_to("smoke", "lifetime"));
    let ids = set_edited_and_untouched(&mut game, &text, 5.0);
    game.engine.thin_from(Vec3::Z * 500.0);
    game.frames(60);
    game.engine.thin_from(Vec3::ZERO);
    game.frames(2);
    assert_eq!(ids.map(|id| game.particles(id).len()), [10, 10, 0]);
}

#[test]
fn a_parameter_that_turns_inheritance_on_reaches_the_parent() {
    let text = r#"
        parameters: [Parameter(name: "P", value: Toggle(default: false),
            drives: [Drive(emitter: "splash", field: "emission[0].inherit.shown_size", how: Set)])],
        colliders: [Plane()],
        emitters: [
            Emitter(name: "splash", emission: [OnDeath(of: "drop")], speed: 0),
            Emitter(name: "drop", emission: [Burst(count: 1)], position: (0, 0.1, 0), speed: 0,
                lifetime: 10, forces: [Gravity()], collision: Collision(kill: true),
                look: Look(size_over_life: Curve(keys: [(0, 1), (1, 0)])))]"#;
    let mut game = Game::new();
    let ids = set_edited_and_untouched(&mut game, text, 1.0);
    game.frame(0.25);
    let [set, edited, _] = ids.map(|id| game.particles(id));
    assert!(edited[0].size.unwrap() > 0.0);
    assert_eq!(set, edited);
}

#[test]
fn particles_that_a_parameter_can_stop_store_their_headings() {
    for (field, value) in [("forces[0].rate", 60.0), ("lifetime", 60.0)] {
        let emitter = one(
            r#"name: "dart", emission: [Burst(count: 1)], forces: [Drag(rate: 1)], look: Look(form: Stretched())"#,
        );
        let mut game = Game::new();
        let text = format!("{}, {emitter}", adding_to("dart", field));
        let ids = set_edited_and_untouched(&mut game, &text, value);
        game.frames(1);
        let [set, edited, _] = ids.map(|id| game.stats(id).bytes);
        assert_eq!([set, edited], [64 * 48; 2], "{field}");
    }
}
