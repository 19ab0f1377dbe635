//! What the commands refuse to replace.

use std::{collections::BTreeMap, fs};

use crate::project::{FRONT, Project, WIND, emitter};

const QUICK_BAKE: &str = "bake smoke.ron --grid 1x1 --cell 8 --raw --camera 0,0,5 --target 0,0,0";

const TRIANGLE: &str = r#"{"asset": {"version": "2.0"},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 9}],
    "buffers": [{"uri": "level.bin", "byteLength": 9}]}"#;

fn sources() -> Project {
    let project = Project::new();
    let fields = r#"emission: [Burst(count: 1)], kernels: [Kernel(file: "push.wgsl")],
        look: Look(texture: "smoke.png", flipbook: Flipbook(motion_vectors: "f_0002.png"))"#;
    let scene =
        r#"Scene(version: 1, level: "level.gltf", instances: [Instance(effect: "smoke.ron")])"#;
    project
        .write("smoke.ron", emitter(fields))
        .write("scene.ron", scene)
        .write("push.wgsl", r#"#include "wind.wgsl""#)
        .write("wind.wgsl", WIND)
        .write("level.gltf", TRIANGLE)
        .write("level.bin", [0, 0, 0, 1, 0, 0, 0, 0, 1])
        .swatch("smoke.png", [255; 4])
        .swatch("f_0002.png", [128; 4]);
    project
}

/// Checks that the command is refused, and that no file has changed, come or gone.
#[track_caller]
fn assert_refused(project: &Project, arguments: &str, status: i32, message: &str) {
    let files = || -> BTreeMap<_, _> {
        let read = |name: String| Some((name.clone(), fs::read(project.path(&name)).ok()?));
        project.list(".").into_iter().filter_map(read).collect()
    };
    let before = files();
    project.expect(arguments, status, &[message]);
    assert!(files() == before, "{arguments}");
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let project = sources();
    project.run("pack smoke.ron", 0);
    fs::hard_link(project.path("smoke.png"), project.path("twin_normals.png")).unwrap();
    for arguments in [
        "bake smoke.ron --out smoke.png",
        "bake smoke.ron --out Smoke.PNG",
        "bake smoke.ron --out twin.png --normals",
        "bake scene.ron --out a.png --effect smoke.ron",
        "render smoke.ron --time 0 --out ./smoke.png",
        "render scene.ron --time 0 --out twin_normals.png",
        "render smoke.ron --frames 0..4 --out f.png",
        "render smoke.ron --frames 0..4 --out new/../f_####.png",
        "pack smoke.ron --out push.wgsl",
        "pack smoke.ron --out wind.wgsl",
        "pack scene.ron --out level.gltf",
        "pack scene.ron --out level.bin",
        "pack smoke.motepack",
    ] {
        assert_refused(&project, arguments, 2, "would replace the input");
    }
    project.run(&format!("render smoke.ron --frames 0..2 --size 8x8 {FRONT} --out f.png"), 0);
}

#[test]
#[cfg(unix)]
fn a_symbolic_link_hides_neither_an_input_nor_another_output() {
    let project = sources();
    project.swatch("a.png", [0; 4]);
    for (target, link) in [("smoke.png", "link.png"), (".", "here"), ("a.png", "a.json")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_refused(&project, "bake smoke.ron --out link.png", 2, "the input");
    assert_refused(&project, "render smoke.ron --time 0 --out here/smoke.png", 2, "the input");
    assert_refused(&project, "bake smoke.ron --out a.png", 2, "the same file");
}

#[test]
fn two_outputs_may_not_share_a_name() {
    let project = sources();
    for name in ["a.png", "./a.json", "A_normals.png"] {
        let arguments = format!("bake smoke.ron --out a.png --normals --effect {name}");
        assert_refused(&project, &arguments, 2, "the same file");
    }
}

#[test]
fn a_bake_replaces_its_own_side_files_and_no_others() {
    let project = sources();
    for format in ["png", "tga", "exr"] {
        let all = format!("{QUICK_BAKE} --out a.{format} --motion-vectors --effect back.ron");
        project.run(&all, 0);
        project.run(&format!("{QUICK_BAKE} --out a.{format}"), 0);
        project.run(&all, 0);

        let edited = String::from_utf8(project.read("back.ron")).unwrap() + "// Keep this.\n";
        for (name, bytes) in [
            ("a.json", br#"{"sheet": "notes"}"#.to_vec()),
            (&format!("a_motion.{format}"), project.read("smoke.png")),
            ("back.ron", edited.into()),
        ] {
            let baked = project.read(name);
            project.write(name, bytes);
            assert_refused(&project, &all, 2, &format!("{name} would be replaced"));
            project.write(name, baked);
        }
    }
}

#[test]
fn a_bake_that_cannot_write_one_file_writes_none() {
    let project = sources();
    project.swatch("a.png", [9; 4]);
    fs::create_dir(project.path("a.json")).unwrap();
    assert_refused(&project, &format!("{QUICK_BAKE} --out a.png"), 1, "a.json");
    // No check beforehand sees that this name is too long.
    let arguments = format!("{QUICK_BAKE} --out b.png --effect {}.ron", "e".repeat(300));
    project.swatch("b.png", [9; 4]);
    assert_refused(&project, &arguments, 1, "cannot write");
}

#[test]
fn a_bake_replaces_the_unmarked_sheets_that_the_first_release_described() {
    let (project, arguments) = (sources(), format!("{QUICK_BAKE} --out a.png --normals"));
    project.run(&arguments, 0);
    let description = String::from_utf8(project.read("a.json")).unwrap();
    project.write("a.json", description.replace(r#""generator": "Mote","#, ""));
    project.swatch("a_normals.png", [9; 4]).run(&arguments, 0);
    assert_eq!(project.image("a_normals.png").width(), 8);
}
