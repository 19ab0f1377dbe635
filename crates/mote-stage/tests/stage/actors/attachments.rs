//! Emitters on nodes.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use mote_runtime::TriggerPayload;

use super::figures::{load, with_arm};
use crate::simulation::rig::*;

const ON_TIP: &str = r#"attach: Attach(actor: "arm", node: "tip")"#;

#[test]
fn the_node_carries_the_emitters_position_and_direction() {
    let fields = "position: (0.5, 1, 0), rotation: (0, 0, -90), shape: Cone(angle: 0), speed: 3,
        emission: [Burst(count: 1)], start: 0.25";
    let bundle = with_arm(r#"clip: "Spin""#, &one(&format!("{ON_TIP}, {fields}")));
    let particle = Rig::of(&bundle).at(0.25).remove(0);
    assert_at(particle.position, [0.0, 1.0, -2.5], 1e-4);
    assert_at(particle.velocity, [0.0, 0.0, -3.0], 1e-3);
}

#[test]
fn a_triggered_burst_is_at_the_node_unless_it_takes_the_triggers_position() {
    for (take_position, wanted) in [(false, [2.0, 0.0, 0.0]), (true, [0.0, 5.0, 0.0])] {
        let emission = format!("OnTrigger(count: 1, take_position: {take_position})");
        let bundle = with_arm("", &one(&format!("{ON_TIP}, speed: 0, emission: [{emission}]")));
        let mut game = Game::new();
        let id = game.spawn(&load(&game, &bundle));
        game.instance(id)
            .trigger_with("fire", TriggerPayload::at(Vec3::Y * 5.0).with_normal(Vec3::X));
        game.frames(2);
        assert_at(game.particles(id)[0].position, wanted, 1e-4);
    }
}

#[test]
fn local_particles_stay_with_the_node() {
    let fields = format!("{ON_TIP}, space: Local, speed: 0, emission: [Burst(count: 1)]");
    let bundle = with_arm(r#"clip: "Spin""#, &one(&fields));
    assert_at(Rig::of(&bundle).at(0.5)[0].position, [-2.0, 0.0, 0.0], 1e-4);
}

#[test]
fn births_within_a_step_follow_the_nodes_arc() {
    // A sixth of a turn in each step, whose chord would miss the arc by 27 cm.
    let fields = format!("{ON_TIP}, speed: 0, emission: [Continuous(rate: 3000)]");
    let particles = Rig::of(&with_arm(r#"clip: "Spin", speed: 10"#, &one(&fields))).at(0.1);
    assert!(particles.len() >= 299);
    for particle in particles {
        let wanted = Quat::from_rotation_y((0.1 - particle.age) * 10.0 * TAU) * Vec3::X * 2.0;
        assert_at(particle.position, wanted, 0.02);
    }
}

#[test]
fn births_spread_between_two_nodes_with_the_velocity_of_their_place() {
    let fields = r#"attach: Attach(actor: "arm", node: "elbow", to_node: "tip"), speed: 0,
        inherit_velocity: 1, start: 0.5, emission: [Burst(count: 2000)]"#;
    let particles = Rig::of(&with_arm(r#"clip: "Spin""#, &one(fields))).at(0.5);
    assert_near(share(&particles, |it| it.position.x < -1.75), 0.25, 0.03);
    for particle in particles {
        assert!((-2.001..-0.999).contains(&particle.position.x));
        assert_at(particle.velocity, (Vec3::Y * TAU).cross(particle.position), 0.2);
    }
}

#[test]
fn emission_by_distance_counts_the_nodes_way() {
    let fields = format!("{ON_TIP}, speed: 0, lifetime: 9, emission: [Distance(spacing: 0.1)]");
    let particles = Rig::of(&with_arm(r#"clip: "Spin""#, &one(&fields))).at(1.0);
    assert_near(particles.len() as f32, 2.0 * TAU / 0.1, 1.5);
}
