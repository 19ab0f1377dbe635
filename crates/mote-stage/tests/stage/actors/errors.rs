//! A mistake in an actor's name, clip, node or file says what there is.

use serde_json::json;

use super::figures::{Figure, halves_png};
use crate::simulation::rig::*;

const NODES: &str = r#""body", "shoulder", "elbow", "tip""#;

fn problem(figure: &Figure, actor_fields: &str, fields: &str) -> String {
    let text = format!(
        "Effect(version: 1,\nactors: [Actor(name: \"arm\", file: \"arm.glb\", {actor_fields})],\n{fields})"
    );
    let (_, found) = diagnosed(&text, &[("arm.glb", &figure.glb()), ("halves.png", &halves_png())]);
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].to_string()
}

#[track_caller]
fn assert_says(problem: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| problem.contains(part)), "{problem}");
}

#[test]
fn a_missing_clip_node_or_actor_lists_those_there_are() {
    let arm = Figure::arm();
    let clips = r#""arm.glb" has no clip "Run"; it has "Spin", "Slide", "Reach", "STEP""#;
    assert_says(&problem(&arm, r#"clip: "Run""#, ""), &["test.ron:2:", clips]);
    for fields in [
        r#"attach: Attach(actor: "arm", node: "hand")"#,
        r#"attach: Attach(actor: "arm", node: "tip", to_node: "hand")"#,
        r#"shape: Skin(actor: "arm", masks: [Bones(nodes: ["tip", "hand"])])"#,
    ] {
        assert_says(&problem(&arm, "", &one(fields)), &["test.ron:3:", r#"no node "hand""#, NODES]);
    }
    for fields in [
        one(r#"attach: Attach(actor: "leg", node: "tip")"#),
        one(r#"shape: Skin(actor: "leg")"#),
        one(r#"look: Look(form: Actor(actor: "leg"))"#),
        r#"colliders: [Actor(name: "leg")]"#.to_owned(),
    ] {
        assert_says(
            &problem(&arm, "", &fields),
            &["test.ron:3:", r#"named "leg""#, r#"has "arm""#],
        );
    }
}

#[test]
fn a_bad_rig_says_what_is_wrong_and_what_the_file_has() {
    for (pointer, value, parts) in [
        ("/skins/0/joints", json!([1, 9]), ["node 9 as a joint", NODES]),
        ("/skins/0/joints", json!([1]), ["names joint 1", r#"has 1: "shoulder""#]),
        ("/skins/0/joints", json!([1, 2, 3]), ["2 inverse bind matrices", r#""elbow", "tip""#]),
        ("/animations/0/samplers/0/interpolation", json!("EASE"), [r#""Spin""#, "CUBICSPLINE"]),
        ("/animations/0/channels/0/target/node", json!(17), [r#""Spin""#, "17"]),
        ("/animations/1/channels/0/sampler", json!(3), [r#""Slide""#, "sampler 3"]),
    ] {
        let mut arm = Figure::arm();
        *arm.json.pointer_mut(pointer).unwrap() = value;
        assert_says(&problem(&arm, "", ""), &["arm.glb", parts[0], parts[1]]);
    }
}
