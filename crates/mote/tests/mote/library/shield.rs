//! The shield stops shots wherever it stands.

use glam::Vec3;

use super::{Set, placed};

#[test]
fn placed_and_scaled_it_stops_every_shot_and_each_ripple_starts_on_its_surface() {
    let mut set = Set::playing(&placed("shield", ["position: (30, 0, -5), scale: 1.5".to_owned()]));
    set.seek(3.0);
    let [shots, ripples, dome] = ["shots", "ripples", "dome"].map(|name| set.stats(name)[0]);
    assert!(ripples.spawned >= 5 && ripples.spawned == shots.spawned - shots.alive);
    assert_eq!(dome.alive, 1);
    for ripple in &set.particles("ripples")[0] {
        let radius = ripple.position.distance(Vec3::new(30.0, 0.0, -5.0));
        assert!((radius - 3.0).abs() < 0.02, "{radius}");
    }
}
