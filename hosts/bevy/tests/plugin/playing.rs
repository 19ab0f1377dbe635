//! Transforms, controls, collision and reloading.

use std::{fs, process::Child};

use bevy::{asset::AssetLoadFailedEvent, prelude::*};
use bevy_mote::{
    DespawnWhenFinished, Hit, MoteCollider, MoteEffect, MoteFinished, MotePack, MotePlayer,
    MovingCollider, Stop,
};

use crate::game::*;

const TINT: &str = r#"parameters: [Parameter(name: "Tint", value: Color(), drives: [Drive(field: "look.color")])]"#;

#[test]
fn an_effect_follows_its_parent_and_ends_with_its_entity() {
    with_game(|game| {
        let parent = game.spawn((Transform::IDENTITY, Visibility::default()));
        let local =
            square("a", "size: 0.3, color: (1, 0, 0, 1)", "space: Local, position: (0, 0.5, 0)");
        game.play("local", &format!("emitters: [{local}]"), ChildOf(parent));
        game.picture().assert_at(0.0, 0.5, RED);
        let turned = Transform::from_xyz(0.0, -1.0, 0.0)
            .with_rotation(Quat::from_rotation_z(90_f32.to_radians()));
        game.entity(parent).insert(turned.with_scale(Vec3::splat(2.0)));
        game.picture().assert_at(0.0, 0.5, BLACK).assert_at(-1.25, -1.25, RED);
        game.entity(parent).insert(Visibility::Hidden);
        game.picture().assert_at(-1.0, -1.0, BLACK);
        game.entity(parent).insert(Visibility::Visible);
        game.picture().assert_at(-1.0, -1.0, RED);
        game.entity(parent).despawn();
        game.picture().assert_at(-1.0, -1.0, BLACK);
    });
}

#[test]
fn parameters_and_triggers_that_come_early_wait_for_the_effect() {
    with_game(|game| {
        let burst = square("a", "size: 0.5", "").replace("Burst(", "OnTrigger(name: \"pop\", ");
        let mut player = MotePlayer::default()
            .with_parameter("Tint", LinearRgba::GREEN)
            .with_parameter("None", 1.0);
        player.trigger("pop");
        player.trigger("none");
        let effect = game.play("burst", &format!("{TINT}, emitters: [{burst}]"), player);
        game.picture().assert_at(0.0, 0.0, GREEN);

        game.entity(effect).insert(Transform::from_xyz(1.0, 0.0, 0.0));
        game.player(effect).trigger("pop");
        game.player(effect).set_parameter("Tint", Color::srgb(0.735, 0.0, 0.0));
        game.picture().assert_at(0.0, 0.0, RED / 2.0).assert_at(1.0, 0.0, RED / 2.0);
        assert_eq!(game.player(effect).alive(), 2);

        game.player(effect).restart();
        game.player(effect).trigger("pop");
        game.picture().assert_at(0.0, 0.0, BLACK).assert_at(1.0, 0.0, RED / 2.0);
    });
}

#[test]
fn a_stopped_effect_finishes_once_and_is_despawned() {
    #[derive(Resource)]
    struct Finishes(u32);
    with_game(|game| {
        let effect = game.play(
            "brief",
            "emitters: [Emitter(emission: [Continuous(rate: 60)], lifetime: 0.1)]",
            (),
        );
        game.app.insert_resource(Finishes(0));
        game.entity(effect)
            .observe(|_: On<MoteFinished>, mut count: ResMut<Finishes>| count.0 += 1);
        game.run(20);
        assert_eq!(game.app.world().resource::<Finishes>().0, 0);
        game.player(effect).stop(Stop::Drain);
        game.run(25);
        assert_eq!(game.app.world().resource::<Finishes>().0, 1);
        game.entity(effect).insert(DespawnWhenFinished);
        game.run(1);
        assert!(game.app.world().get_entity(effect).is_err());
    });
}

#[test]
fn particles_collide_with_marked_meshes() {
    with_game(|game| {
        let falls = "forces: [Gravity()], collision: Collision(bounce: 0)";
        let drop = square("a", "size: 0.3, color: (1, 0, 0, 1)", falls);
        let effect = game.play("drop", &format!("emitters: [{drop}]"), ());
        let root =
            game.spawn((Transform::from_xyz(0.0, -1.0, 0.0), Visibility::Hidden, MoteCollider));
        let floor = game.spawn_mesh(Plane3d::default(), default(), Transform::IDENTITY);
        game.entity(floor).insert(ChildOf(root));
        game.run(10);
        game.player(effect).restart();
        game.run(45);
        game.picture().assert_at(0.0, -0.92, RED);
        game.entity(root).remove::<MoteCollider>();
        game.run(45);
        game.picture().assert_at(0.0, -0.92, BLACK);
    });
}

#[test]
fn a_trigger_bursts_at_its_hit_in_its_colour() {
    with_game(|game| {
        let burst = square("a", "size: 0.5", "")
            .replace("Burst(", "OnTrigger(name: \"hit\", take_color: true, ");
        let effect = game.play("hits", &format!("emitters: [{burst}]"), ());
        for (x, color) in [(-1.0, LinearRgba::RED), (1.0, LinearRgba::BLUE)] {
            let hit = Hit { position: Some(Vec3::X * x), color: Some(color.into()), ..default() };
            game.player(effect).trigger_with("hit", hit);
        }
        game.picture()
            .assert_at(-1.0, 0.0, RED)
            .assert_at(0.0, 0.0, BLACK)
            .assert_at(1.0, 0.0, BLUE);
    });
}

#[test]
fn a_moving_collider_pushes_a_particle() {
    with_game(|game| {
        let still =
            square("a", "size: 0.3, color: (1, 0, 0, 1)", "collision: Collision(bounce: 0)");
        game.play("pushed", &format!("emitters: [{still}]"), ());
        let paddle = game.spawn((
            MovingCollider::from(Cuboid::from_length(1.0)),
            Transform::from_xyz(-1.0, 0.0, 0.0),
        ));
        game.picture().assert_at(0.0, 0.0, RED);
        for step in 1..=20 {
            game.entity(paddle).insert(Transform::from_xyz(step as f32 * 0.03 - 1.0, 0.0, 0.0));
            game.run(1);
        }
        let picture = game.picture();
        picture.assert_at(0.0, 0.0, BLACK);
        assert!((3..20).any(|step| picture.at(step as f32 / 10.0, 0.0) == RED));
    });
}

#[test]
fn an_actor_follows_the_joints_that_it_is_bound_to() {
    with_game(|game| {
        let torch = r#"space: Local, attach: Attach(actor: "hero", node: "hand.R")"#;
        let torch = square("torch", "size: 0.2, color: (0, 1, 0, 1)", torch);
        let fields = format!(
            r#"actors: [Actor(name: "hero", file: "builtin:models/knight.glb")],
            emitters: [{torch}, Emitter(name: "skin", shape: Skin(actor: "hero"), emission: [Continuous(rate: 9000)],
                speed: 0, lifetime: 0.05, look: Look(size: 0.1, color: (1, 0, 0, 1)))]"#
        );
        let effect = game.play("actor", &fields, Transform::from_xyz(-1.0, -1.0, 0.0));
        let middle_of_skin = |picture: &Picture| {
            let lit: Vec<_> = picture.pixels().zip(0..).filter(|(it, _)| it.x > 0.2).collect();
            assert!(lit.len() > 100);
            let column =
                lit.iter().map(|(_, at)| (at % SIDE) as f32).sum::<f32>() / lit.len() as f32;
            (column / SIDE as f32 - 0.5) * METRES
        };
        assert!((middle_of_skin(&game.picture()) + 1.0).abs() < 0.2);

        let root = game.spawn(Transform::from_xyz(1.0, -1.0, 0.0));
        let hips =
            game.spawn((Name::new("hips"), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(root)));
        game.spawn((Name::new("hand.R"), Transform::from_xyz(-0.8, 0.5, 0.0), ChildOf(hips)));
        game.player(effect).bind_actor("hero", root);
        let picture = game.picture();
        assert!((middle_of_skin(&picture) - 1.0).abs() < 0.3);
        assert!(picture.at(0.2, 0.5).y > 0.9);

        game.player(effect).unbind_actor("hero");
        assert!((middle_of_skin(&game.picture()) + 1.0).abs() < 0.2);
    });
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn with_mote_pack_watch_a_save_changes_the_running_game() {
    with_game(|game| {
        let fields = |color: &str| {
            format!(
                "{TINT}, emitters: [{}]",
                square("a", &format!("size: 0.5, color: {color}"), "")
            )
        };
        let player = MotePlayer::default().with_parameter("Tint", LinearRgba::rgb(1.0, 0.0, 1.0));
        let effect = game.play("live", &fields("(1, 1, 0, 1)"), player);
        let _watch = Running(game.mote().args(["pack", "live.ron", "--watch"]).spawn().unwrap());
        game.picture().assert_at(0.0, 0.0, RED);
        // A restart would show the particle at the new place.
        game.entity(effect).insert(Transform::from_xyz(1.0, 0.0, 0.0));

        game.write("live", &fields("(0, 1, 1, 1)"));
        game.run_until("the save shows", |game| game.picture().at(0.0, 0.0) != RED);
        game.picture().assert_at(0.0, 0.0, BLUE).assert_at(1.0, 0.0, BLACK);

        fs::write(game.folder.join("live.motepack"), "no pack").unwrap();
        let id = game.entity(effect).get::<MoteEffect>().unwrap().id();
        game.run_until("the bad pack is reported", |game| {
            let mut failures =
                game.app.world_mut().resource_mut::<Messages<AssetLoadFailedEvent<MotePack>>>();
            failures
                .drain()
                .any(|it| it.id == id && it.error.to_string().contains("not a Mote pack"))
        });
        game.picture().assert_at(0.0, 0.0, BLUE);
    });
}
