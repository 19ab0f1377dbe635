//! A game poses the actor.

use glam::{Affine3A, Quat, Vec3};
use mote_runtime::{PoseError, Transform};

use super::figures::{load, with_arm};
use crate::simulation::rig::*;

#[test]
fn a_games_joints_and_morph_weights_replace_the_clip() {
    let mut game = Game::new();
    let fields =
        r#"shape: Skin(actor: "arm", stick: 1), emission: [Burst(count: 500)], lifetime: 9"#;
    let effect = load(&game, &with_arm(r#"clip: "Slide""#, &one(fields)));
    let (id, rig) = (game.spawn(&effect), effect.rig("arm").unwrap());
    assert_eq!(rig.morph_target_names().collect::<Vec<_>>(), ["curl", "widen"]);
    let mut pose = rig.rest_pose();
    let raised = Affine3A::from_rotation_z(90_f32.to_radians());
    rig.set_from_model_space(&mut pose, |node| {
        (Some(node) == rig.node("shoulder")).then_some(raised)
    });
    pose.weights[1] = 4.0;
    game.instance(id).teleport(Transform { translation: Vec3::Z * 7.0, ..Transform::IDENTITY });
    game.instance(id).set_pose("arm", &pose).unwrap();
    game.frames(3);
    let points = |game: &Game| game.particles(id).into_iter().map(|it| it.position);
    assert_at(points(&game).reduce(Vec3::min).unwrap(), [-0.5, 0.0, 7.0], 0.03);
    assert_at(points(&game).reduce(Vec3::max).unwrap(), [0.5, 2.0, 7.0], 0.03);

    game.instance(id).clear_pose("arm");
    game.frames(27);
    assert_at(points(&game).reduce(Vec3::max).unwrap(), [2.0, 0.1, 7.5], 0.04);
}

#[test]
fn a_trail_follows_the_joints_arc_at_any_frame_rate() {
    let fields =
        r#"attach: Attach(actor: "arm", node: "tip"), speed: 0, emission: [Continuous(rate: 600)]"#;
    let bundle = with_arm("", &one(fields));
    for fps in [10_u16, 30, 144] {
        let mut game = Game::new();
        let effect = load(&game, &bundle);
        let (id, mut pose) = (game.spawn(&effect), effect.rig("arm").unwrap().rest_pose());
        for frame in 0..=fps / 2 {
            pose.nodes[1].rotation = Quat::from_rotation_z(6.0 * f32::from(frame) / f32::from(fps));
            game.instance(id).set_pose("arm", &pose).unwrap();
            game.frame(if frame == 0 { 0.0 } else { 1.0 / f64::from(fps) });
        }
        let particles = game.particles(id);
        assert!(particles.len() >= 299);
        for pair in particles.windows(2) {
            assert_near(pair[0].position.length(), 2.0, 1e-3);
            assert_near(pair[0].position.distance(pair[1].position), 12.0 / 600.0, 1e-3);
        }
    }
}

#[test]
fn an_unusable_pose_is_refused() {
    let mut game = Game::new();
    let effect = load(&game, &with_arm("", &one("")));
    let (id, mut pose) = (game.spawn(&effect), effect.rig("arm").unwrap().rest_pose());
    let unknown = game.instance(id).set_pose("leg", &pose).unwrap_err();
    assert_eq!(unknown.to_string(), r#"no actor is named "leg"; the effect's `actors` has "arm""#);
    pose.nodes[2].scale.y = f32::NAN;
    assert_eq!(game.instance(id).set_pose("arm", &pose), Err(PoseError::NotFinite("elbow".into())));
    pose.nodes.pop();
    let wrong_size = PoseError::WrongSize { given: [3, 2], wanted: [4, 2] };
    assert_eq!(game.instance(id).set_pose("arm", &pose), Err(wrong_size));
}
