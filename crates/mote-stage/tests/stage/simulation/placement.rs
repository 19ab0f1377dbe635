//! Colliders move, turn and scale with their instance, and stand-ins give way to a level.

use glam::{Quat, Vec3};
use mote_runtime::{Level, Transform};

use super::rig::*;

const DROP: &str = "emission: [Burst(count: 1)], speed: 0, lifetime: 99, position: (0, 1, 0),
    forces: [Gravity()], collision: Collision(bounce: 0, friction: 1)";

fn floor_at(y: f32) -> [[Vec3; 3]; 1] {
    [[Vec3::new(-90.0, y, -90.0), Vec3::new(90.0, y, -90.0), Vec3::new(0.0, y, 90.0)]]
}

/// Where the particle of an instance with these scene fields is after two seconds.
fn placed(effect: &str, scene_fields: &str, instance_fields: &str) -> Vec3 {
    let effect = format!("Effect(version: 1, {effect})");
    let scene = format!(
        r#"Scene(version: 1, {scene_fields} instances: [Instance(effect: "a.ron", {instance_fields})])"#
    );
    let files = [("a.ron", effect.as_bytes()), ("pit.glb", &glb(&floor_at(-3.0)))];
    Rig::of(&document_with(&scene, &files)).at(2.0)[0].position
}

fn dropped_on(collider: &str) -> String {
    format!("colliders: [{collider}], {}", one(DROP))
}

#[test]
fn an_instance_takes_its_floor_along() {
    assert_at(placed(&dropped_on("Plane()"), "", "position: (8, -3, 0)"), [8.0, -3.0, 0.0], 1e-3);
    assert_at(
        placed(&dropped_on("Plane(space: World)"), "", "position: (8, 2, 0)"),
        [8.0, 0.0, 0.0],
        1e-3,
    );
}

#[test]
fn a_level_replaces_stand_ins_and_no_other_collider() {
    for (collider, y) in [
        ("Plane()", -3.0),
        ("Plane(stand_in: false)", 0.0),
        ("Box()", 0.5),
        ("Box(stand_in: true)", -3.0),
    ] {
        assert_near(placed(&dropped_on(collider), r#"level: "pit.glb","#, "").y, y, 1e-3);
    }
    let mut game = Game::new();
    game.engine.set_level(Some(Level::new(&floor_at(-3.0)).unwrap()));
    let id = game.start(&dropped_on("Plane()"));
    game.frames(90);
    assert_near(game.particles(id)[0].position.y, -3.0, 1e-3);
}

#[test]
fn every_kind_of_collider_turns_and_scales_with_its_instance() {
    let thrown = "emission: [Burst(count: 1)], shape: Cone(angle: 0), position: (0.1, -2, 0.2), speed: 2, lifetime: 9,
        collision: Collision(bounce: 1, radius: 0.05)";
    let transform = Transform {
        translation: Vec3::new(70.0, -3.0, 5.0),
        rotation: Quat::from_rotation_z(40f32.to_radians()),
        scale: 2.5,
    };
    for collider in [
        "Plane(normal: (1, 2, 0))",
        "Sphere()",
        "Capsule(rotation: (0, 0, 70))",
        "Box(rotation: (20, 0, 0))",
    ] {
        let effect = format!("colliders: [{collider}], {}", one(thrown));
        let alone = placed(&effect, "", "");
        assert!(alone.distance(Vec3::new(0.1, 2.0, 0.2)) > 1.0, "it meets the {collider}");
        let moved = placed(&effect, "", "position: (70, -3, 5), rotation: (0, 0, 40), scale: 2.5");
        assert_at(moved, transform.point(alone), 0.01);
    }
}

#[test]
fn a_rising_instance_lifts_what_lies_on_its_collider() {
    let mut game = Game::new();
    let id = game.start(&dropped_on("Box(size: (2, 0.01, 2))"));
    game.frames(60);
    for frame in 1..=30 {
        game.instance(id).set_transform(Transform::at(Vec3::Y * 0.2 * frame as f32));
        game.frames(1);
        assert!(game.particles(id)[0].position.y > 0.2 * frame as f32, "frame {frame}");
    }
    assert_near(game.particles(id)[0].velocity.y, 12.0, 0.2);
}
