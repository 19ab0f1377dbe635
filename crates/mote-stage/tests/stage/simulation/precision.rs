//! Far from the origin, and after a long time.

use mote_runtime::Budget;

use super::rig::*;

const SLOW: &str = "rotation: (0, 0, -90), shape: Cone(angle: 0), emission: [Burst(count: 1)], lifetime: 10, speed: 0.02";

fn scene_at(x: f64, effect: &str) -> Rig {
    let scene = format!(
        r#"Scene(version: 1, instances: [Instance(effect: "a.ron", position: ({x}, 0, 0))])"#
    );
    Rig::of(&document_with(
        &scene,
        &[("a.ron", format!("Effect(version: 1, {effect})").as_bytes())],
    ))
}

#[test]
fn a_slow_particle_moves_as_far_a_hundred_kilometres_out() {
    for x in [1100.0, 1e4, 1e5] {
        let by_emitter = Rig::emitter(&format!("position: ({x}, 1, 0), {SLOW}")).at(2.0).remove(0);
        let by_instance = scene_at(x, &one(SLOW)).at(2.0).remove(0);
        for particle in [by_emitter, by_instance] {
            assert_near((particle.precise_position.x - x) as f32, 0.04, 0.0004);
        }
    }
}

#[test]
fn a_particle_rests_close_to_the_floor_ten_kilometres_out() {
    let drop = "emission: [Burst(count: 1)], speed: 0, lifetime: 9, position: (0, 1, 0), forces: [Gravity()], collision: Collision(bounce: 0)";
    for (collider, top) in [("Plane()", 0.0), ("Plane(space: World)", 0.0), ("Box()", 0.5)] {
        let rest =
            scene_at(1e4, &format!("colliders: [{collider}], {}", one(drop))).at(2.0).remove(0);
        assert!((0.0..0.002).contains(&(rest.position.y - top)), "{collider}: {}", rest.position);
    }
}

#[test]
fn particles_and_their_trails_stay_put_while_their_instance_travels() {
    let mut game = Game::new();
    let id = game.start(&one(
        "emission: [Burst(count: 1)], speed: 0, lifetime: 9, look: Look(trail: Trail())",
    ));
    for frame in 1..=20 {
        game.instance(id)
            .set_transform(mote_runtime::Transform::at(glam::Vec3::X * 25.0 * frame as f32));
        game.frames(1);
    }
    assert_at(game.particles(id)[0].position, [0.0; 3], 1e-4);
}

#[test]
fn an_orbit_keeps_its_radius_for_ten_minutes() {
    let orbit = "emission: [Burst(count: 1)], lifetime: 1e9, speed: 0, position: (1, 0, 0), forces: [Orbit(position: (-1, 0, 0), rate: 90)]";
    let mut rig = Rig::emitter(orbit);
    rig.seek(600.0);
    rig.work(std::time::Duration::MAX).unwrap();
    // That is a thousandth in an hour.
    assert_near(rig.all()[0][0].position.length(), 1.0, 1e-3 / 6.0);
}

#[test]
fn every_birth_is_spawned_or_dropped() {
    let mut rig = Rig::emitter(
        "emission: [Burst(count: 1000000000, period: 0.001, repeat: Forever)], lifetime: 0.01",
    );
    rig.set_budget(Budget::particles(640));
    rig.at(0.5);
    let stats = rig.stats(0);
    assert_eq!(stats.spawned + stats.dropped, 501 * 1_000_000_000);
}
