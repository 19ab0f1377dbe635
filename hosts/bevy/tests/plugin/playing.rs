//! Transforms, controls, collision and reloading.

use std::{fs, process::Child};

use bevy::{asset::AssetLoadFailedEvent, prelude::*};
use bevy_mote::{
    DespawnWhenFinished, MoteCollider, MoteEffect, MoteFinished, MotePack, MotePlayer, Stop,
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
