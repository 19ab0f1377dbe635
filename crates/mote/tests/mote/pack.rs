use std::{fs, sync::Arc};

use mote_runtime::{Pack, PackError};

use crate::project::{Project, WIND};

const EFFECT: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "Gust", drives: [Drive(field: "kernels[0].values.strength")])],
    emitters: [Emitter(
        emission: [Continuous(rate: 200), OnTrigger(name: "pop")],
        shape: Mesh(file: "triangle.gltf"),
        forces: [VectorField(file: "lift.fga")],
        kernels: [Kernel(file: "wind.wgsl")],
        look: Look(size: 0.2, texture: "dot.png"),
    )])"#;

/// The corners (0, 0, 0), (1, 0, 0) and (0, 0, 1).
const TRIANGLE: &str = r#"{"asset": {"version": "2.0"},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 9}],
    "buffers": [{"uri": "data:application/octet-stream;base64,AAAAAQAAAAAB", "byteLength": 9}]}"#;

/// Under `src/`, an effect with a file of each kind, and a scene of it and its twin.
fn sources() -> Project {
    let project = Project::new();
    project
        .write("src/a.ron", EFFECT)
        .write("src/twin.ron", EFFECT)
        .write("src/wind.wgsl", WIND.replace("ctx.dt;", "ctx.dt; debug(p.age);"))
        .write("src/triangle.gltf", TRIANGLE)
        .write("src/lift.fga", "1,1,1, -9,-9,-9, 9,9,9, 0,2,0")
        .write(
            "src/yard.ron",
            r#"Scene(version: 1, level: "triangle.gltf", instances: [
                Instance(effect: "a.ron"), Instance(name: "far", effect: "twin.ron", position: (2, 0, 0))])"#,
        );
    let dot = image::RgbaImage::from_fn(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 9, 255].into());
    dot.save(project.path("src/dot.png")).unwrap();
    project
}

#[test]
fn a_pack_holds_shared_files_once_and_is_the_same_each_time() {
    let project = sources();
    assert_eq!(
        project.run("pack src/yard.ron --set far.Gust=2 --out a.motepack", 0).0,
        "a.motepack\n"
    );
    project.run("pack ./src/../src/yard.ron --set far.Gust=2", 0);
    assert_eq!(project.read("a.motepack"), project.read("src/yard.motepack"));
    fs::remove_dir_all(project.path("src")).unwrap();
    project.run("check a.motepack", 0);

    let pack = Pack::from_bytes(&project.read("a.motepack")).unwrap();
    assert_eq!((pack.parameters(), pack.triggers()), (vec!["Gust"], vec!["pop"]));
    let bundle = pack.bundle();
    assert_eq!(bundle.playing().map(|(_, it, _)| it.overrides.len()).collect::<Vec<_>>(), [0, 1]);
    let level = bundle.level.as_ref().unwrap();
    assert!(
        bundle.effects.values().all(|it| Arc::ptr_eq(&it.resources.models["triangle.gltf"], level))
    );
}

#[test]
fn vertex_colours_reach_a_pack_and_only_they_raise_its_version() {
    let project = sources();
    let packed = || {
        project.run("pack src/a.ron", 0);
        let bytes = project.read("src/a.motepack");
        let pack = Pack::from_bytes(&bytes).unwrap();
        let model = &pack.bundle().lone_effect().unwrap().resources.models["triangle.gltf"];
        (bytes[8], model.vertices()[1].color.to_array())
    };
    assert_eq!(packed(), (1, [1.0; 4]));
    project.write("src/triangle.gltf", TRIANGLE.replace("\"POS", "\"COLOR_0\": 0, \"POS"));
    assert_eq!(packed(), (2, [1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_damaged_or_newer_pack_is_a_typed_error() {
    let project = sources();
    project.run("pack src/a.ron", 0);
    let whole = project.read("src/a.motepack");
    for length in 8..whole.len() {
        assert!(
            matches!(Pack::from_bytes(&whole[..length]), Err(PackError::Damaged(_))),
            "{length}"
        );
    }
    // Before these stand the header, and gzip's own, whose date and system mean nothing.
    for at in 22..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        match Pack::from_bytes(&bytes) {
            Ok(unharmed) => assert_eq!(unharmed.to_bytes().unwrap(), whole, "{at}"),
            Err(error) => assert!(matches!(error, PackError::Damaged(_)), "{at}: {error}"),
        }
    }
    assert_eq!(Pack::from_bytes(EFFECT.as_bytes()).unwrap_err(), PackError::NotAPack);
    let newer = [&whole[..8], &[7, 0, 0, 0]].concat();
    assert_eq!(Pack::from_bytes(&newer).unwrap_err(), PackError::Newer { version: 7 });
    project.write("b.motepack", "version https://git-lfs.github.com/spec/v1\n");
    project.expect("check b.motepack", 1, &["Git LFS"]);
    project.write("b.motepack", newer).expect(
        "check b.motepack",
        1,
        &["b.motepack:1:1", "version 7"],
    );
}

#[test]
fn nothing_is_packed_from_faulty_input() {
    let project = sources();
    project.expect("pack src/a.ron --set Gale=1", 1, &["no parameter \"Gale\"; it has Gust"]);
    project.expect("pack src/a.ron --set Gust=9", 1, &["--set Gust: must be at most 2"]);
    project.expect("pack src/a.ron --out src/a.ron", 2, &["names an effect"]);
    project.write("src/dot.png", "junk").expect("pack src/a.ron", 1, &["dot.png:1:1: error"]);
    assert!(!project.path("src/a.motepack").exists());
}

#[test]
fn a_pack_plays_as_its_sources_did_when_they_are_gone() {
    let project = sources();
    let play = |file: &str| {
        project.run(&format!("render {file} --time 0.6 --size 64x64 --out a.exr"), 0);
        let state = project.simulate(&format!("{file} --time 0.6 --particles"));
        (state["emitters"][1]["particles"].clone(), project.read("a.exr"))
    };
    let expected = play("src/yard.ron --set far.Gust=2");
    assert_eq!(expected.0.as_array().unwrap().len(), 120);
    project.run("pack src/yard.ron --set far.Gust=2 --out a.motepack", 0);
    fs::remove_dir_all(project.path("src")).unwrap();
    assert!(play("a.motepack") == expected);
}

/// The file was written by the first release, and is never to be written again.
#[test]
fn a_pack_of_the_first_release_still_plays() {
    let project = Project::new();
    project.write("old.motepack", include_bytes!("version_1.motepack"));
    let state = project.simulate("old.motepack --time 0.5 --particles --set Push=2");
    let [hooked, full] = [0, 1].map(|index| &state["emitters"][index]);
    assert_eq!([&hooked["alive"], &full["alive"]], [10, 50]);
    // Each second a WGSL hook adds 4 along X, a vector field 2 along Y, and an HLSL hook 3 × Push along Z.
    let velocity = hooked["particles"][0]["velocity"].as_array().unwrap();
    for (found, expected) in velocity.iter().zip([2.0, 1.0, 3.0]) {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-3, "{velocity:?}");
    }
}
