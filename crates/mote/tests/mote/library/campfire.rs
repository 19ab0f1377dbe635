use glam::Vec3;
use mote_runtime::authoring::Bundle;

use super::{Set, cold, facing, placed, shipped};

fn with(overrides: &str) -> Bundle {
    placed("campfire", [format!("overrides: {{{overrides}}}")])
}

#[test]
fn it_is_burning_in_its_first_frame_and_exposes_four_values() {
    let bundle = shipped("campfire");
    let effect = &bundle.lone_effect().unwrap().effect;
    let names: Vec<_> = effect.parameters.iter().map(|it| &it.name).collect();
    assert_eq!(names, ["Intensity", "Scale", "Tint", "Wind"]);
    assert!(effect.parameters.iter().all(|it| it.drives.len() >= 3));

    let mut set = Set::playing(&bundle);
    set.seek(0.0);
    assert!(set.all_stats().iter().all(|it| it.alive > 0));
    assert!(set.particles("smoke")[0].iter().any(|it| it.age > 3.0));
}

#[test]
fn each_exposed_value_does_what_it_says() {
    let smoke_and_light = |overrides: &str| {
        let mut set = Set::playing(&cold(with(overrides)));
        set.seek(3.0);
        let smoke = set.particles("smoke").swap_remove(0);
        let middle = smoke.iter().map(|it| it.position).sum::<Vec3>() / smoke.len() as f32;
        let image = set.render(&facing([0.0, 1.0, 5.0], [0.0, 1.0, 0.0]));
        (middle, image.pixels().map(|it| Vec3::from_slice(&it.0)).sum::<Vec3>())
    };
    let (smoke, light) = smoke_and_light("");
    assert!(light.x > 3.0 * light.z);
    assert!(smoke_and_light(r#""Intensity": 2"#).1.x > 1.5 * light.x);
    assert!((1.7..2.3).contains(&(smoke_and_light(r#""Scale": 2"#).0.y / smoke.y)));
    assert!(smoke_and_light(r#""Wind": (0, 0, -3)"#).0.z < smoke.z - 1.5);
    let tinted = smoke_and_light(r#""Tint": (0.05, 0.3, 1, 1)"#).1;
    assert!(tinted.z > 3.0 * tinted.x);
}

#[test]
fn dragging_intensity_never_restarts_it() {
    let mut set = Set::playing(&with(""));
    set.play(3);
    let young = set.particles("smoke")[0].last().unwrap().clone();
    for notch in 1..=15 {
        set.0.player.edit(with(&format!(r#""Intensity": {}"#, 1.0 + 0.1 * f64::from(notch))));
        set.play(1);
    }
    let smoke = set.particles("smoke").swap_remove(0);
    let same = smoke.iter().find(|it| it.id == young.id).unwrap();
    assert!((same.age - young.age - 0.5).abs() < 1e-3);

    let before = set.stats("flames")[0].spawned;
    set.play(30);
    assert!(set.stats("flames")[0].spawned - before > 24, "the rate is still about 12");
}

#[test]
fn copies_do_not_flicker_in_step() {
    let brightness = |seed: u32| {
        let mut set = Set::playing(&placed("campfire", [format!("seed: {seed}")]));
        let camera = facing([0.0, 1.0, 3.0], [0.0, 0.7, 0.0]);
        let mut look = || {
            set.play(3);
            set.render(&camera).pixels().map(|it| it.0[0]).sum::<f32>()
        };
        let series: Vec<_> = (0..40).map(|_| look()).collect();
        series.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()
    };
    let [first, second] = [1, 2].map(brightness);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let correlation = dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt();
    assert!(correlation < 0.5, "{correlation}");
}

#[test]
fn of_fifty_in_the_camp_far_ones_thin_out_and_then_sleep() {
    let camp = cold(shipped("camp"));
    let eye = Vec3::new(0.0, 2.0, 70.0);
    let embers = |viewer| {
        let mut set = Set::playing(&camp);
        set.0.player.set_viewer(viewer);
        set.seek(1.0);
        set.stats("embers").iter().map(|it| it.spawned as f64).collect::<Vec<_>>()
    };
    let (whole, thinned) = (embers(None), embers(Some(eye)));
    assert_eq!(whole.len(), 50);
    let thinning = camp.effects.values().next().unwrap().effect.thinning.clone().unwrap();
    for ((instance, whole), thinned) in camp.scene.instances.iter().zip(whole).zip(&thinned) {
        let distance = eye.as_dvec3().distance(instance.position.into());
        // The burst of 18 is kept whole, and the stream keeps 24 alive over their life of 2.8 s.
        let wanted = match thinning.share(distance) {
            0.0 => 0.0,
            share => 18.0 + ((whole - 18.0) * share).max(24.0 / 2.8),
        };
        assert!((thinned - wanted).abs() < 2.0, "{thinned} of {whole} at {distance} m");
    }
    assert!((1..25).contains(&thinned.iter().filter(|it| **it == 0.0).count()));
}
