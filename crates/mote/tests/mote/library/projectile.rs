use std::sync::Arc;

use glam::Vec3;
use mote_effect::Collider;
use mote_runtime::Transform;

use super::{Set, edited, facing, placed, shipped};

fn fly(set: &mut Set, path: impl Fn(f32) -> Vec3 + Send + Sync + 'static) {
    set.0.player.set_path(Some(Arc::new(move |time| Transform::at(path(time as f32)))));
    set.seek(0.0);
}

#[test]
fn at_200_metres_a_second_and_30_frames_the_smoke_is_evenly_spaced() {
    let mut set = Set::playing(&shipped("projectile"));
    fly(&mut set, |time| Vec3::X * 200.0 * time);
    set.play(3);
    let smoke = set.particles("smoke").swap_remove(0);
    assert!(smoke.len() >= 99);
    for pair in smoke.windows(2) {
        let gap = pair[0].position.distance(pair[1].position);
        assert!((gap / 0.2 - 1.0).abs() < 0.05, "{gap} m");
    }
    assert!(set.particles("head")[0].iter().all(|it| it.position.distance(Vec3::X * 20.0) < 0.01));
}

#[test]
fn the_trail_outlives_the_head() {
    let mut set = Set::playing(&edited(shipped("projectile"), |it| it.duration = Some(0.5)));
    fly(&mut set, |time| Vec3::X * 20.0 * time.min(0.5));
    set.seek(0.8);
    let alive = |emitter| set.stats(emitter)[0].alive;
    assert_eq!([alive("head"), alive("corona"), alive("glint")], [0; 3]);
    assert!(alive("ribbon") > 10 && alive("smoke") > 40);
}

#[test]
fn two_hundred_ribbons_never_cross_link() {
    // Two bundles of lanes, 12 m apart. Neighbours in the list are on opposite sides.
    let lanes = (0..200).map(|lane| {
        format!(
            "position: (0, {}, {})",
            if lane % 2 == 0 { 6 } else { -6 },
            -0.01 * f64::from(lane)
        )
    });
    let ribbons = edited(placed("projectile", lanes), |it| it.enabled = it.name == "ribbon");
    let mut set = Set::playing(&ribbons);
    fly(&mut set, |time| Vec3::X * 20.0 * time);
    set.play(12);
    let image = set.render(&facing([4.0, 0.0, 20.0], [4.0, 0.0, 0.0]));
    let light = |rows: std::ops::Range<usize>| {
        image.rows().take(rows.end).skip(rows.start).flatten().map(|it| it.0[2]).sum::<f32>()
    };
    assert!(light(0..32) > 100.0 && light(96..128) > 100.0);
    assert_eq!(light(32..96), 0.0);
}

#[test]
fn meeting_a_wall_it_flashes_and_throws_sparks_about_the_normal() {
    let normal = Vec3::new(-0.8, 0.0, 0.6);
    let mut bundle = shipped("projectile");
    let wall = Collider::Plane {
        height: -4.0,
        normal: normal.as_dvec3().into(),
        space: mote_effect::Space::World,
        stand_in: false,
        shared: false,
    };
    bundle
        .effects
        .values_mut()
        .for_each(|it| Arc::make_mut(&mut it.effect).colliders = vec![wall.clone()]);
    // At 20 m/s the wall lies just where one feeler hands over to the next, and both may touch it.
    for (speed, flashes) in [(20.0, 1..=2), (21.0, 1..=1), (47.0, 1..=1), (200.0, 1..=1)] {
        let mut set = Set::playing(&bundle);
        fly(&mut set, move |time| Vec3::X * speed * time);
        set.seek(f64::from(5.0 / speed) + 0.04);
        assert!(flashes.contains(&set.stats("impact flash")[0].spawned), "at {speed} m/s");
        assert!(set.particles("impact flash")[0][0].position.distance(Vec3::X * 5.0) < 0.01);
        let sparks = set.particles("impact sparks").swap_remove(0);
        let heading = sparks.iter().map(|it| it.velocity).sum::<Vec3>().normalize();
        assert!(sparks.len() >= 120 && heading.dot(normal) > 0.97, "{heading}");
    }
}
