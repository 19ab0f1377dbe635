//! The shield stops shots wherever it stands.

use glam::Vec3;
use mote_playback::Trigger;
use mote_runtime::TriggerPayload;

use super::{Set, edited, facing, placed};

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

#[test]
fn each_hit_of_a_trigger_ripples_over_the_surface_from_its_own_place() {
    let fields = r#"rotation: (0, 70, 0), overrides: {"Under fire": false}"#;
    let shield =
        edited(placed("shield", [fields.to_owned()]), |it| it.enabled = it.name == "ripples");
    let mut set = Set::playing(&shield);
    let normals = [Vec3::new(0.6, 0.0, 0.8), Vec3::new(-0.6, 0.8, 0.0)];
    for normal in normals {
        let payload = TriggerPayload::at(normal * 2.0).with_normal(normal);
        set.0.player.add_trigger(Trigger { payload, ..Trigger::new("hit", 1.0) });
    }
    // Seen along its normal, a ripple is a ring about the middle of the image, and it grows.
    for (index, normal) in normals.into_iter().enumerate() {
        let radii = [1.1, 1.3].map(|time| {
            set.seek(time);
            assert!(set.particles("ripples")[0][index].position.distance(normal * 2.0) < 1e-4);
            let image = set.render(&facing((normal * 7.0).into(), [0.0; 3]));
            let peak = |ray: [i32; 2]| {
                let pixel = |at: i32| ray.map(|step| (64 + step * at) as u32);
                let light = |at: &i32| image.get_pixel(pixel(*at)[0], pixel(*at)[1])[2];
                (0..36).max_by(|a, b| light(a).total_cmp(&light(b))).unwrap()
            };
            let peaks = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(peak);
            assert!(peaks.iter().all(|it| it.abs_diff(peaks[0]) <= 3), "{peaks:?}");
            peaks[0]
        });
        assert!(radii[0] > 3 && radii[1] > radii[0] + 5, "{radii:?}");
    }
}
