//! Births and nodes against poses that are computed from the glTF specification.

use std::{fs, path::Path};

use glam::DVec3;

use super::{
    figures::{Figure, halves_png},
    reference::{Reference, area, distance_to},
};
use crate::simulation::rig::*;

/// Checks, at each clip and time, that births lie on the surface, that their mean is the surface's
/// centre of area, and that an attached emitter is at `node`. `size` is about the model's.
fn assert_poses(glb: &[u8], size: f64, node: &str, poses: &[(&str, f64)]) {
    const COUNT: usize = 2000;
    let reference = Reference::new(glb);
    for &(clip, time) in poses {
        let at_once = format!("speed: 0, start: {time}, emission: [Burst(count: {COUNT})]");
        let fields = format!(
            r#"actors: [Actor(name: "a", file: "a.glb", clip: {clip:?})], emitters: [
                Emitter(name: "skin", shape: Skin(actor: "a"), {at_once}),
                Emitter(name: "node", attach: Attach(actor: "a", node: {node:?}), {at_once})]"#
        );
        let bundle = bundle_with(&fields, &[("a.glb", glb), ("halves.png", &halves_png())]);
        let born = Rig::of(&bundle).all_at(time + 0.05);
        let (triangles, what) = (reference.triangles(clip, time), format!("{clip} at {time} s"));
        assert_eq!(born[0].len(), COUNT, "{what}");
        let points = || born[0].iter().map(|it| it.precise_position);
        for point in points() {
            let is_on = triangles.iter().any(|it| distance_to(it, point) < 2e-5 * size);
            assert!(is_on, "{what}: {point} is off the surface");
        }
        let moments = triangles.iter().map(|it| it.iter().sum::<DVec3>() / 3.0 * area(it));
        let center = moments.sum::<DVec3>() / triangles.iter().map(area).sum::<f64>();
        let mean = points().sum::<DVec3>() / COUNT as f64;
        assert!(mean.distance(center) < 0.025 * size, "{what}: the mean is {mean}, not {center}");
        let wanted = reference.node(clip, time, node).w_axis.truncate().as_vec3();
        assert_at(born[1][0].position, wanted, 2e-5 * size as f32);
    }
}

#[test]
fn skins_and_morph_targets_follow_each_kind_of_interpolation() {
    let poses =
        ["STEP", "LINEAR", "CUBICSPLINE"].map(|clip| [0.0, 0.15, 0.5, 0.9].map(|it| (clip, it)));
    assert_poses(&Figure::arm().glb(), 2.0, "tip", poses.as_flattened());
}

#[test]
#[ignore = "needs the shared samples"]
fn births_lie_on_the_fox_in_several_poses() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/gltf/Fox.glb");
    let glb = fs::read(path).unwrap();
    // The reference itself, against figures that were published with the samples.
    let head = Reference::new(&glb).node("Run", 0.5, "b_Head_05").w_axis.truncate();
    assert!(head.distance(DVec3::new(0.0, 48.33, 38.19)) < 0.02, "{head}");
    let poses = [
        ("Survey", 0.0),
        ("Survey", 2.1),
        ("Walk", 0.2),
        ("Walk", 0.55),
        ("Run", 0.5),
        ("Run", 0.95),
    ];
    assert_poses(&glb, 160.0, "b_Head_05", &poses);
}

#[test]
fn a_clip_loops_holds_and_plays_at_any_speed_from_any_place() {
    let tip_at = |actor_fields: &str| {
        let emitter = r#"attach: Attach(actor: "arm", node: "tip"), start: 1.25, speed: 0,
            emission: [Burst(count: 1)]"#;
        let bundle = super::figures::with_arm(actor_fields, &one(emitter));
        Rig::of(&bundle).at(1.3)[0].position
    };
    for (actor_fields, wanted) in [
        ("", [2.0, 0.0, 0.0]),
        (r#"clip: "Spin""#, [0.0, 0.0, -2.0]),
        (r#"clip: "Spin", repeat: false"#, [2.0, 0.0, 0.0]),
        (r#"clip: "Spin", speed: -1"#, [0.0, 0.0, 2.0]),
        (r#"clip: "Spin", clip_start: 0.25"#, [-2.0, 0.0, 0.0]),
        ("position: (1, 1, 1), rotation: (0, 0, 90), scale: 2", [1.0, 5.0, 1.0]),
    ] {
        assert_at(tip_at(actor_fields), wanted, 1e-4);
    }
}
