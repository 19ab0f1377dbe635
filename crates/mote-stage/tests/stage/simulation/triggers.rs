//! Triggers that carry a position, a normal and a colour.

use glam::{Quat, Vec3, vec3};
use mote_playback::Trigger;
use mote_runtime::{Transform, TriggerPayload};

use super::rig::*;

/// One particle for each hit, which leaves at 2 m/s along the shape's up.
fn jet(entry: &str, fields: &str) -> String {
    one(&format!(
        r#"emission: [OnTrigger(name: "hit", count: 1, {entry})], position: (0, 7, 0),
        shape: Cone(angle: 0, radius: 0), speed: 2, lifetime: 9, {fields}"#
    ))
}

fn hit(time: f64, payload: TriggerPayload) -> Trigger {
    Trigger { payload, ..Trigger::new("hit", time) }
}

#[test]
fn one_instance_serves_every_hit_of_a_frame_each_at_its_own_place_and_normal() {
    let mut scattered = (1..).map(|nth: u16| (f32::from(nth) * 12.9898).sin() * 10.0);
    let mut vector = || Vec3::from_array([(); 3].map(|()| scattered.next().unwrap()));
    let hits: Vec<_> = (0..300).map(|_| (vector(), vector(), vector().abs().extend(1.0))).collect();
    let place = Transform {
        translation: vec3(5.0, 1.0, -3.0),
        rotation: Quat::from_rotation_z(1.0),
        scale: 1.5,
    };
    for space in ["World", "Local"] {
        let mut game = Game::new();
        let id = game.start(&jet("take_color: true", &format!("space: {space}")));
        game.instance(id).teleport(place);
        game.frames(1);
        for (position, normal, color) in &hits {
            let payload = TriggerPayload::at(*position).with_normal(*normal).with_color(*color);
            game.instance(id).trigger_with("hit", payload);
        }
        game.frames(30);
        let particles = game.particles(id);
        assert_eq!(particles.len(), hits.len());
        for (particle, (position, normal, color)) in particles.iter().zip(&hits) {
            assert_at(particle.velocity, normal.normalize() * 3.0, 2e-3);
            assert_at(particle.position, position + normal.normalize() * 1.5, 2e-3);
            assert!(color.abs_diff_eq(particle.color.unwrap().into(), 0.01), "{particle:?}");
        }
    }
}

#[test]
fn each_part_is_taken_only_if_it_is_given_and_wanted() {
    let whole = TriggerPayload::at(Vec3::Z).with_normal(Vec3::X).with_color([0.5, 0.25, 1.0, 1.0]);
    let broken = TriggerPayload::at(Vec3::NAN).with_normal(Vec3::ZERO).with_color([f32::NAN; 4]);
    for (entry, payload, place, color) in [
        ("", whole, [2.0, 0.0, 1.0], None),
        ("take_normal: false", whole, [0.0, 2.0, 1.0], None),
        ("take_position: false", whole, [2.0, 7.0, 0.0], None),
        ("take_color: true", whole, [2.0, 0.0, 1.0], Some([2.0, 1.0, 4.0, 1.0])),
        ("", TriggerPayload::at(Vec3::Z), [0.0, 2.0, 1.0], None),
        ("", TriggerPayload::default(), [0.0, 9.0, 0.0], None),
        ("take_color: true", broken, [0.0, 9.0, 0.0], Some([4.0, 4.0, 4.0, 1.0])),
    ] {
        let mut rig = Rig::new(&jet(entry, "look: Look(color: (4, 4, 4, 1))"));
        rig.add_trigger(hit(0.5, payload));
        let particle = rig.at(1.5).remove(0);
        assert_at(particle.position, place, 1e-4);
        assert_eq!(particle.color, color, "{entry}");
    }
}

#[test]
fn a_replay_gives_the_same_hits_at_any_frame_rate_and_from_any_checkpoint() {
    let mut rig = Rig::emitter(
        r#"emission: [OnTrigger(name: "hit", count: 20)], shape: Cone(angle: 60), lifetime: 3, forces: [CurlNoise()]"#,
    );
    for (time, x) in [(0.101, 1.0), (0.102, 2.0), (0.102, 3.0), (0.9, 4.0), (1.4, 5.0)] {
        rig.add_trigger(hit(time, TriggerPayload::at(Vec3::X * x).with_normal(vec3(x, 1.0, 0.0))));
    }
    let times = [0.1, 0.12, 1.0, 2.0];
    let sought = times.map(|time| rig.all_at(time));
    assert_eq!(sought.each_ref().map(|it| it[0].len()), [0, 60, 80, 100]);
    rig.keep_checkpoints(1 << 28);
    for fps in [7.0, 144.0] {
        assert!(rig.play(2.0, fps) == sought[3], "at {fps} fps");
    }
    for at in [2, 0, 3, 1] {
        assert!(rig.all_at(times[at]) == sought[at], "at {} s", times[at]);
    }
}

#[test]
fn a_scene_fires_its_own_triggers_in_the_instances_space_and_on_its_clock() {
    let effect = format!("Effect(version: 1, prewarm: 1, {})", jet("take_color: true", ""));
    let scene = r#"Scene(version: 1, instances: [Instance(effect: "a.ron", start: 1,
        position: (10, 0, 0), rotation: (0, 0, 90), scale: 2, triggers: [
            Trigger(name: "hit", time: 0.75),
            Trigger(name: "hit", time: 0.25, position: (1, 0, 0), normal: (5, 0, 0), color: (1, 0, 0, 1)),
        ])])"#;
    let mut rig = Rig::of(&document_with(scene, &[("a.ron", effect.as_bytes())]));
    assert_eq!([1.2, 1.25, 1.75].map(|time| rig.at(time).len()), [0, 1, 2]);
    let particles = rig.at(2.0);
    assert_at(particles[0].position, [10.0, 5.0, 0.0], 1e-4);
    assert_at(particles[1].position, [-5.0, 0.0, 0.0], 1e-4);
    assert_eq!(particles[0].color, Some([1.0, 0.0, 0.0, 1.0]));
    assert_eq!(rig.play(2.0, 11.0)[0], particles);

    let (_, said) = diagnosed(
        &scene.replace("\"hit\", time: 0.75", "\"hot\""),
        &[("a.ron", effect.as_bytes())],
    );
    assert!(said.len() == 1 && said[0].message.contains("\"hot\""), "{said:?}");
}

#[test]
fn a_hit_beside_the_viewer_is_whole_however_far_away_the_instance_stands() {
    let mut game = Game::new();
    let emitter = one(r#"emission: [OnTrigger(name: "hit", count: 50)], lifetime: 9"#);
    let id = game.start(&format!("thinning: Thinning(from: 10, until: 20), {emitter}"));
    game.instance(id).set_density(0.0);
    game.frames(3);
    game.instance(id).trigger("hit");
    game.instance(id).trigger_with("hit", TriggerPayload::at(Vec3::X * 500.0));
    game.frames(3);
    assert_eq!(game.stats(id).alive, 50);
}

#[test]
fn sparks_from_a_hit_on_a_collider_stay_on_the_side_of_its_normal() {
    let emitter = one(
        r#"emission: [OnTrigger(name: "hit", count: 200)], shape: Sphere(radius: 0.3), speed: 3, lifetime: 9, collision: Collision()"#,
    );
    let mut rig = Rig::new(&format!("colliders: [Sphere(radius: 2)], {emitter}"));
    rig.add_trigger(hit(0.1, TriggerPayload::at(Vec3::X * 2.0).with_normal(Vec3::X)));
    let particles = rig.at(0.4);
    assert_eq!(particles.len(), 200);
    assert_eq!(share(&particles, |it| it.position.length() > 1.999), 1.0);
}
