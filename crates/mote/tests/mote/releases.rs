//! Work saved by a release opens whole, and plays as it did, in every later one.
//!
//! Each folder under `releases/` is named after a release, which wrote its files and is the only
//! thing that ever may. `NAME.json` is what `mote simulate NAME.ron --time 1.2 --particles` printed.

use std::{fs, path::Path};

use serde_json::Value;

use crate::project::Project;

/// Another adapter rounds differently, and bounces magnify that.
const TOLERANCE: f64 = 0.004;

fn release(name: &str) -> Project {
    let project = Project::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mote/releases").join(name);
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        project.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    project
}

/// Each emitter's counts and particles, now and as the release gave them.
fn emitters(project: &Project, file: &str, saved: &str) -> Vec<(Value, Value)> {
    let saved: Value = serde_json::from_slice(&project.read(saved)).unwrap();
    let now = project.simulate(&format!("{file} --time 1.2 --particles"));
    let [now, saved] = [now, saved].map(|state| state["emitters"].as_array().unwrap().clone());
    assert_eq!(now.len(), saved.len());
    now.into_iter().zip(saved).collect()
}

/// Later releases may add keys.
fn assert_same(now: &Value, saved: &Value, path: &str) {
    match (now, saved) {
        (_, Value::Object(fields)) => {
            for (key, saved) in fields {
                assert_same(&now[key], saved, &format!("{path}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(saved)) if now.len() == saved.len() => {
            for (index, (now, saved)) in now.iter().zip(saved).enumerate() {
                assert_same(now, saved, &format!("{path}[{index}]"));
            }
        }
        (Value::Number(now), Value::Number(saved)) => {
            let difference = (now.as_f64().unwrap() - saved.as_f64().unwrap()).abs();
            assert!(difference <= TOLERANCE, "{path} is {now}, and was {saved}");
        }
        _ => assert_eq!(now, saved, "{path}"),
    }
}

#[test]
fn the_effect_of_ecd1668_plays_as_it_did_from_its_files_and_its_pack() {
    let project = release("ecd1668");
    project.run("fmt --check effect.ron scene.ron", 0);
    for file in ["effect.ron", "effect.motepack"] {
        for (now, saved) in emitters(&project, file, "effect.json") {
            assert_same(&now, &saved, &format!("{file} {}", saved["name"]));
        }
    }
}

/// Colliders now follow their instance, which changes the two emitters that depend on them.
#[test]
fn the_scene_of_ecd1668_plays_as_it_did_but_for_its_colliders() {
    let project = release("ecd1668");
    for file in ["scene.ron", "scene.motepack"] {
        for (now, saved) in emitters(&project, file, "scene.json") {
            match saved["name"].as_str().unwrap() {
                "sparks" => assert_eq!(now["spawned"], saved["spawned"]),
                "puffs" => {}
                name => assert_same(&now, &saved, &format!("{file} {name}")),
            }
        }
    }
}

#[test]
fn the_changelogs_upgrade_step_gives_the_scene_of_ecd1668_its_colliders_back() {
    let project = release("ecd1668");
    let effect = String::from_utf8(project.read("effect.ron")).unwrap();
    let upgraded = effect
        .replace("Plane()", "Plane(space: World, stand_in: false)")
        .replace("Sphere(position", "Sphere(space: World, position")
        .replace(" Box(position", " Box(space: World, position");
    for (now, saved) in emitters(project.write("effect.ron", upgraded), "scene.ron", "scene.json") {
        assert_same(&now, &saved, &saved["name"].to_string());
    }
}
