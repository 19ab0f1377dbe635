//! Births along segments and paths, and particles that follow a path.

use glam::{Quat, Vec3, vec3};
use mote_runtime::Transform;

use super::rig::*;

/// 3 m along X, and then 4 m up.
const CORNER: &str = "points: [(0, 0, 0), (3, 0, 0), (3, 4, 0)], smooth: false";

fn on_corner(metres: f32) -> Vec3 {
    vec3(metres.min(3.0), (metres - 3.0).max(0.0), 0.0)
}

/// One particle that follows the corner, unless `fields` has an emission.
fn follower(path: &str, fields: &str) -> String {
    let emission = if fields.contains("emission") { "" } else { "emission: [Burst(count: 1)]," };
    one(&format!("{emission} speed: 0, path: Spline({CORNER}, {path}), {fields}"))
}

#[test]
fn places_are_evenly_spaced_by_length_and_head_along_the_line() {
    let segment = "shape: Segment(from: (1, 0, 0), to: (1, 0, 8), places: 5), position: (0, 2, 0)";
    let particles = Rig::emitter(&format!("emission: [Burst(count: 7)], {segment}")).at(0.0);
    for (particle, z) in particles.iter().zip([0.0, 2.0, 4.0, 6.0, 8.0, 0.0, 2.0]) {
        assert_at(particle.position, [1.0, 2.0, z], 1e-5);
        assert_at(particle.velocity, Vec3::Z, 1e-5);
    }
    let path =
        format!("emission: [Burst(count: 8)], shape: Path(places: 8), path: Spline({CORNER})");
    let particles = Rig::emitter(&path).at(0.0);
    assert_eq!(particles.len(), 8);
    (0..8).for_each(|at| assert_at(particles[at].position, on_corner(at as f32), 1e-5));
    assert_at(particles[1].velocity, Vec3::X, 1e-5);
    assert_at(particles[6].velocity, Vec3::Y, 1e-5);

    // A closed path is 12 m long, and its last place is not its first again.
    let closed = path.replace("smooth", "closed: true, smooth").replace("8", "12");
    assert_at(Rig::emitter(&closed).at(0.0)[11].position, [0.6, 0.8, 0.0], 1e-5);
}

#[test]
fn random_births_are_even_by_length_and_keep_within_the_radius() {
    let fields = format!("emission: [Burst(count: 7000)], path: Spline({CORNER})");
    let bare = Rig::emitter(&format!("{fields}, shape: Path()")).at(0.0);
    assert_near(share(&bare, |it| it.position.y == 0.0), 3.0 / 7.0, 0.02);

    let tube = "emission: [Burst(count: 4000)], shape: Segment(radius: 0.5, outward: true)";
    let tube = Rig::emitter(tube).at(0.0);
    for it in &tube {
        let aside = it.position.with_x(0.0);
        assert!(aside.length() <= 0.5001 && it.position.x.abs() <= 1.0001);
        assert_at(it.velocity * aside.length(), aside, 1e-4);
    }
    assert_near(share(&tube, |it| it.position.with_x(0.0).length() < 0.25), 0.25, 0.03);
}

#[test]
fn a_follower_keeps_its_speed_round_corners_and_does_what_it_is_told_at_the_end() {
    for (at_end, wanted) in [
        ("Die", None),
        ("Stop", Some(([3.0, 4.0, 0.0], Vec3::ZERO))),
        ("Loop", Some(([1.0, 0.0, 0.0], Vec3::X * 4.0))),
        ("Release", Some(([3.0, 5.0, 0.0], Vec3::Y * 4.0))),
    ] {
        let follow = format!("follow: Follow(speed: 4, at_end: {at_end})");
        let mut rig = Rig::new(&follower(&follow, "lifetime: 9"));
        for (time, heading) in [(0.5, Vec3::X), (1.5, Vec3::Y)] {
            let particle = rig.at(time).remove(0);
            assert_at(particle.position, on_corner(time as f32 * 4.0), 1e-3);
            assert_at(particle.velocity, heading * 4.0, 1e-2);
        }
        let last = rig.at(2.0).pop();
        assert_eq!(last.is_some(), wanted.is_some(), "{at_end}");
        if let Some((particle, (position, velocity))) = last.zip(wanted) {
            assert_at(particle.position, position, 1e-3);
            assert_at(particle.velocity, velocity, 1e-2);
        }
    }
}

#[test]
fn a_stream_is_spaced_by_age_and_without_a_speed_takes_one_lifetime() {
    let stream = "emission: [Continuous(rate: 173)], lifetime: 2";
    let particles = Rig::new(&follower("follow: Follow()", stream)).at(3.0);
    assert!(particles.len() >= 345);
    particles.iter().for_each(|it| assert_at(it.position, on_corner(it.age * 3.5), 2e-3));

    let backward = Rig::new(&follower("follow: Follow(speed: -2)", "lifetime: 9")).at(0.5);
    assert_at(backward[0].position, [3.0, 3.0, 0.0], 1e-3);
}

#[test]
fn forces_move_a_follower_off_the_path_as_they_would_from_rest() {
    let fields = "lifetime: 9, forces: [Gravity(acceleration: (0, 0, 2))]";
    let particle = Rig::new(&follower("follow: Follow(speed: 4)", fields)).at(1.0).remove(0);
    assert_at(particle.position, [3.0, 1.0, 1.0], 2e-3);
    assert_at(particle.velocity, [0.0, 4.0, 2.0], 1e-2);
}

#[test]
fn a_child_is_born_where_its_parent_reaches_the_end() {
    let mut rig = Rig::new(&format!(
        r#"emitters: [
            Emitter(name: "a", emission: [Burst(count: 1)], speed: 0, lifetime: 9, path: Spline({CORNER}, follow: Follow(speed: 11))),
            Emitter(name: "b", emission: [OnDeath(of: "a", count: 1)], speed: 0, lifetime: 9)]"#
    ));
    let child = rig.all_at(1.0).remove(1).remove(0);
    assert_at(child.position, [3.0, 4.0, 0.0], 1e-3);
    assert_near(child.age, 1.0 - 7.0 / 11.0, 1e-3);
}

#[test]
fn the_path_goes_with_its_instance_and_carries_its_followers_along() {
    let place = Transform {
        translation: vec3(3000.0, 0.0, 0.0),
        rotation: Quat::from_rotation_y(90f32.to_radians()),
        scale: 2.0,
    };
    for space in ["World", "Local"] {
        let mut game = Game::new();
        let id = game
            .start(&follower("follow: Follow(speed: 4)", &format!("lifetime: 9, space: {space}")));
        game.frames(10);
        game.instance(id).teleport(place);
        game.frames(50);
        assert_at(game.particles(id)[0].position, [3000.0, 2.0, -6.0], 5e-3);
    }
}

#[test]
fn followers_are_the_same_at_any_frame_rate_and_from_any_checkpoint() {
    let mut rig = Rig::emitter(
        "emission: [Continuous(rate: 200)], shape: Path(radius: 0.1), lifetime: 1.5, forces: [CurlNoise()],
        path: Spline(closed: true, follow: Follow(speed: (-3, 6))), look: Look(trail: Trail())",
    );
    let sought = [0.7, 2.0].map(|time| rig.all_at(time));
    rig.keep_checkpoints(1 << 28);
    assert!(rig.play(2.0, 17.0) == sought[1] && rig.all_at(0.7) == sought[0]);
    assert_eq!(sought[0][0].len(), 140);
}

#[test]
fn a_game_moves_a_segments_ends_and_a_paths_points() {
    let parameter = |field| {
        format!(
            r#"parameters: [Parameter(name: "End", value: Vector(default: (0, 0, 0)), drives: [Drive(field: "{field}", how: Set)])]"#
        )
    };
    for (field, shape) in [
        ("shape.to", "shape: Segment(from: (0, 0, 0), places: 3)"),
        ("path.points[1]", "shape: Path(places: 3), path: Spline(points: [(0, 0, 0), (1, 0, 0)])"),
    ] {
        let mut game = Game::new();
        let emitter = one(&format!(r#"emission: [OnTrigger(count: 3)], speed: 0, {shape}"#));
        let id = game.start(&format!("{}, {emitter}", parameter(field)));
        game.engine.set_parameter(id, "End", vec3(2.0, 4.0, 6.0)).unwrap();
        game.frames(2);
        game.instance(id).trigger("fire");
        game.frames(2);
        assert_at(game.particles(id)[1].position, [1.0, 2.0, 3.0], 1e-3);
    }
}
