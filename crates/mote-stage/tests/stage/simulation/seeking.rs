use std::time::Duration;

use super::rig::*;

/// Collisions, children, neighbours and a kernel, all on.
const EVERYTHING: &str = r#"
    colliders: [Plane(), Box(position: (0, 0.5, 0), rotation: (10, 20, 30)), Sphere(position: (1, 0, 0), radius: 0.6)],
    emitters: [
        Emitter(name: "sparks", emission: [Continuous(rate: 500), Burst(count: 90, waves: 4, repeat: Forever)],
            position: (0, 2, 0), speed: (1, 4), lifetime: (0.3, 1.2), forces: [Gravity(), CurlNoise()],
            collision: Collision(bounce: 0.5, friction: 0.1), kernels: [Kernel(file: "embers.wgsl")],
            neighbors: Neighbors(radius: 0.3, separation: 2, alignment: 1, cohesion: 1, collision_radius: 0.03)),
        Emitter(name: "puffs", emission: [OnHit(of: "sparks", count: 2, probability: 0.5), OnDeath(of: "sparks")],
            lifetime: (0.1, 0.5), collision: Collision(), neighbors: Neighbors(separation: 1)),
        Emitter(name: "dust", emission: [AlongPath(of: "puffs", rate: 10, inherit: Inherit(velocity: 0.5))], lifetime: 0.2),
    ]"#;

#[test]
fn with_everything_on_the_frame_rate_changes_no_particle() {
    let mut rig = Rig::new(EVERYTHING);
    let sought = rig.all_at(2.0);
    assert!(sought.iter().all(|particles| particles.len() > 200) && rig.stats(0).hits > 200);
    for fps in [7.0, 30.0, 144.0] {
        assert!(rig.play(2.0, fps) == sought, "at {fps} fps");
        assert!((0..3).all(|emitter| rig.stats(emitter).dropped == 0));
    }
}

#[test]
fn seeking_from_checkpoints_equals_playing() {
    let mut rig = Rig::new(EVERYTHING);
    let times = [0.0, 0.5, 0.52, 1.21, 1.9, 2.5];
    let played = times.map(|time| rig.all_at(time));
    let mut budget = 1 << 30;
    for _ in 0..2 {
        rig.keep_checkpoints(budget);
        rig.play(2.0, 60.0);
        for at in [3, 1, 5, 0, 4, 2, 2, 1] {
            assert!(rig.all_at(times[at]) == played[at], "at {} s", times[at]);
        }
        assert!((1..=budget).contains(&rig.checkpoint_bytes()));
        budget = rig.checkpoint_bytes() * 2 / 3;
    }
}

#[test]
fn a_long_seek_spreads_over_frames_and_gives_way_to_the_next() {
    let mut rig = Rig::emitter("emission: [Continuous(rate: 60)], lifetime: 2");
    let wanted = rig.at(1.0);
    rig.seek(3000.0);
    rig.work(Duration::ZERO).unwrap();
    assert!(rig.is_busy() && (1.01..2.0).contains(&rig.reached()));
    assert_eq!(rig.at(1.0), wanted);
    assert!(!rig.is_busy());
}

#[test]
fn an_edit_while_paused_refreshes_the_paused_frame() {
    let dragged =
        |rate| bundle(&one(&format!("emission: [Burst(count: 5)], forces: [Drag(rate: {rate})]")));
    let wanted = Rig::of(&dragged(9)).at(0.6);
    let mut rig = Rig::of(&dragged(1));
    rig.keep_checkpoints(1 << 30);
    assert_ne!(rig.at(0.6), wanted);
    rig.edit(dragged(9));
    assert_eq!(rig.at(0.6), wanted);
}
