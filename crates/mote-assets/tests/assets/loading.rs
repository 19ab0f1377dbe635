use std::{fs, path::PathBuf, sync::Arc};

use glam::{UVec3, Vec3};
use mote_assets::{Assets, LoadedAssets, built_in};
use mote_effect::{Canonical, Document, FileKind, Overrides, Value};
use mote_kernel::Compiler;
use mote_runtime::authoring::Resources;

use crate::models::{SQUARE, square_data};

const WIND: &str = "struct Params {
    strength: f32, // @default(4)
}
var<uniform> params: Params;
fn update(p: ptr<function, Particle>, ctx: Context) { p.velocity.x += params.strength; }";

const FIELD: &str = "2,1,1,\r\n-1,-1,-1,\r\n1,1,1,\r\n1,2,3,\r\n4.5,5,6e0,\r\n";

struct Project {
    folder: tempfile::TempDir,
    assets: Assets,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("火 花").tempdir().unwrap();
        Self { folder, assets: Assets::new(Compiler::default(), None) }
    }

    fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        self.assets.forget(std::slice::from_ref(&path));
        path
    }

    /// What was loaded, and the messages without the folder's name.
    fn load(&mut self, text: &str) -> (LoadedAssets, Vec<String>) {
        let document = Document::parse(&self.folder.path().join("a.ron"), text.into()).unwrap();
        let loaded = self.assets.load(&document.content, document.folder());
        let folder = format!("{}{}", self.folder.path().display(), std::path::MAIN_SEPARATOR);
        let messages = loaded.located(&document).into_iter();
        (loaded, messages.map(|message| message.to_string().replace(&folder, "")).collect())
    }
}

fn emitter(fields: &str) -> String {
    format!("Effect(version: 1, emitters: [Emitter(\n{fields})])")
}

fn resources(loaded: &LoadedAssets) -> &Resources {
    &loaded.bundle.lone_effect().unwrap().resources
}

#[test]
fn a_file_is_read_again_only_when_it_or_its_buffer_changes() {
    let mut project = Project::new();
    let model = project.write("art/square.gltf", SQUARE);
    let buffer = project.write("art/square data.bin", square_data());
    let text = emitter(r#"shape: Mesh(file: "art\square.gltf")"#);
    let square = |loaded: &LoadedAssets| resources(loaded).models["art/square.gltf"].clone();

    let (first, messages) = project.load(&text);
    assert_eq!((messages, &first.watched), (vec![], &vec![buffer, model]));
    assert!(Arc::ptr_eq(&square(&first), &square(&project.load(&text).0)));
    project.write("art/square data.bin", square_data());
    assert!(!Arc::ptr_eq(&square(&first), &square(&project.load(&text).0)));
}

#[test]
fn missing_and_broken_files_are_located_and_the_rest_loads() {
    let mut project = Project::new();
    project.write("flow.fga", FIELD);
    project.write("rock.glb", "nonsense");
    let (loaded, messages) = project.load(&emitter(
        r#"look: Look(texture: "gone.png"), shape: Mesh(file: "rock.glb"),
forces: [VectorField(file: "flow.fga")], kernels: [Kernel(file: "gone.wgsl")]"#,
    ));
    let starts = [
        "a.ron:3:65: error: emitters[0].kernels[0].file: cannot find the kernel \"gone.wgsl\"",
        "a.ron:2:21: error: emitters[0].look.texture: cannot find \"gone.png\"",
        "rock.glb:1:1: error: this is not a glTF model",
    ];
    assert_eq!(messages.len(), starts.len(), "{messages:?}");
    assert!(messages.iter().zip(starts).all(|(it, start)| it.starts_with(start)), "{messages:?}");
    assert!(loaded.watched.contains(&project.folder.path().join("gone.png")));

    let field = &resources(&loaded).fields["flow.fga"];
    assert_eq!(
        (field.resolution(), field.bounds()),
        (UVec3::new(2, 1, 1), [-Vec3::ONE, Vec3::ONE])
    );
    assert_eq!(field.vectors(), [Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.5, 5.0, 6.0)]);
}

#[test]
fn a_bad_field_is_refused_at_its_place() {
    let mut project = Project::new();
    for (from, to, expected) in [
        ("4.5", "NaN", "f.fga:5:1: error: \"NaN\" is not a finite number, in vector 2 of 2"),
        ("2,1,1", "3,1,1", "f.fga:5:11: error: the file ends before vector 3 of 3"),
        ("2,1,1", "1,1,1", "f.fga:5:1: error: there are more vectors than 1×1×1 cells hold"),
        ("2,1,1", "0,1,1", "f.fga:1:1: error: the resolution, 0×1×1, must be whole numbers from 1"),
        (
            "2,1,1",
            "999,999,999",
            "f.fga:1:1: error: 999×999×999 cells are over the limit of 2097152",
        ),
        (
            "-1,-1,-1",
            "1,-1,-1",
            "f.fga:3:1: error: the box, from [1, -1, -1] to [1, 1, 1], has no volume",
        ),
    ] {
        project.write("f.fga", FIELD.replacen(from, to, 1));
        assert_eq!(project.load(&emitter(r#"forces: [VectorField(file: "f.fga")]"#)).1, [expected]);
    }
}

#[test]
fn a_broken_or_missing_kernel_leaves_the_last_good_one_marked_stale() {
    let mut project = Project::new();
    let text = emitter(r#"kernels: [Kernel(file: "wind.wgsl")]"#);
    let file = project.write("shaders/kernels/wind.wgsl", WIND).canonical().unwrap();
    let good = resources(&project.load(&text).0).kernels["wind.wgsl"].clone();

    for broken in [Some(WIND.replace("+=", "+= nope +")), Some(String::new()), None] {
        broken.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        project.assets.forget(std::slice::from_ref(&file));
        let (loaded, messages) = project.load(&text);
        assert!(loaded.kernels["wind.wgsl"].stale && messages.len() == 1, "{messages:?}");
        assert!(Arc::ptr_eq(&resources(&loaded).kernels["wind.wgsl"], &good));
        assert!(loaded.watched.contains(&file));
    }
    project.write("shaders/kernels/wind.wgsl", WIND);
    let (loaded, messages) = project.load(&text);
    assert!(!loaded.kernels["wind.wgsl"].stale && messages.is_empty());
}

#[test]
fn a_parameter_drives_a_uniform_from_the_kernels_default() {
    let mut project = Project::new();
    project.write("wind.wgsl", WIND);
    let text = r#"Effect(version: 1, emitters: [Emitter(kernels: [Kernel(file: "wind.wgsl")])],
        parameters: [Parameter(drives: [Drive(field: "kernels[0].values.strength")])])"#;
    let (loaded, _) = project.load(text);
    let overrides = Overrides::from([("Intensity".into(), Value::Number(1.5))]);
    let driven = loaded.bundle.lone_effect().unwrap().driven(&overrides);
    assert_eq!(driven.emitters[0].kernels[0].values["strength"], Value::Number(6.0));

    let (_, messages) = project.load(&text.replace("strength", "power"));
    assert!(messages[0].starts_with("a.ron:2:54: warning") && messages[0].contains("`power`"));
}

#[test]
fn a_scene_loads_each_effect_once_and_reports_faults_in_their_own_files() {
    let mut project = Project::new();
    project.write("square.gltf", SQUARE);
    project.write("square data.bin", square_data());
    project.write("fx/fire.ron", emitter(r#"look: Look(texture: "flame.png")"#));
    project.write("other.ron", "Scene(version: 1)");
    let (loaded, messages) = project.load(
        r#"Scene(version: 1, level: "square.gltf", instances: [
Instance(effect: "fx/fire.ron"), Instance(effect: "fx/fire.ron", overrides: {"Heat": 2}),
Instance(effect: "other.ron"), Instance(effect: "fx/fire.ron", enabled: false)])"#,
    );
    assert_eq!(loaded.bundle.playing().map(|(index, ..)| index).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(loaded.bundle.level.unwrap().triangle_count(), 2);
    let places: Vec<_> = messages.iter().filter_map(|it| it.split(": ").next()).collect();
    assert_eq!(places, ["a.ron:3:18", "a.ron:2:86", "fx/fire.ron:2:21"], "{messages:?}");
}

#[test]
fn every_built_in_document_loads_in_an_empty_folder() {
    let (mut project, names) = (Project::new(), built_in::names(FileKind::Effect));
    assert!(!names.is_empty());
    for name in names {
        let (_, messages) = project.load(&built_in::document(&name).unwrap().content.to_ron());
        // HLSL needs the `mote` program, whose own tests play these.
        assert!(messages.iter().all(|it| it.contains("no HLSL compiler")), "{name}: {messages:?}");
    }
}

fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(2, 2).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The fields of an emitter that names a file of every kind.
const EVERY_KIND: &str = r#"look: Look(texture: "art/smoke.png"), shape: Mesh(file: "art/square.gltf"),
    forces: [VectorField(file: "art/flow.fga")], kernels: [Kernel(file: "wind.wgsl")]"#;

/// An effect, and all that it needs.
fn every_kind() -> [(&'static str, Vec<u8>); 7] {
    [
        ("fire.ron", emitter(EVERY_KIND).into()),
        ("art/smoke.png", png()),
        ("art/square.gltf", SQUARE.into()),
        ("art/square data.bin", square_data()),
        ("art/flow.fga", FIELD.into()),
        ("wind.wgsl", r#"#include "parts/wind.wgsl""#.into()),
        ("parts/wind.wgsl", WIND.into()),
    ]
}

const PLACED: &str = r#"Scene(version: 1, instances: [Instance(effect: "fire.ron")])"#;

#[track_caller]
fn assert_all_load(project: &mut Project) {
    let (loaded, messages) = project.load(PLACED);
    assert!(messages.is_empty(), "{messages:?}");
    let Resources { textures, models, fields, kernels, .. } =
        &loaded.bundle.effects["fire.ron"].resources;
    assert_eq!([textures.len(), models.len(), fields.len(), kernels.len()], [1; 4]);
}

#[test]
fn every_kind_of_file_is_found_in_another_letter_case() {
    let mut project = Project::new();
    every_kind().into_iter().for_each(|(name, it)| drop(project.write(&name.to_uppercase(), it)));
    assert_all_load(&mut project);
    let built_in = r#"shape: Mesh(file: "builtin:Models/Courtyard.glb"), kernels: [Kernel(file: "Embers.wgsl")]"#;
    assert_eq!(project.load(&emitter(built_in)).1, [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_two_files_match_is_refused_unless_one_is_exact() {
    let mut project = Project::new();
    let text = emitter(r#"look: Look(texture: "art/smoke.png")"#);
    project.write("art/other.png", png());
    project.write("Art/Smoke.png", png());
    assert_eq!(project.load(&text).1, [""; 0]);
    project.write("art/SMOKE.png", png());
    let (_, messages) = project.load(&text);
    assert!(messages[0].contains("could be Art/Smoke.png or art/SMOKE.png"), "{messages:?}");
    project.write("art/smoke.png", png());
    assert_eq!(project.load(&text).1, [""; 0]);
}

#[test]
#[cfg(unix)]
fn a_linked_file_finds_the_files_beside_the_real_one() {
    use std::os::unix::fs::symlink;
    let links: [&[_]; 2] =
        [&["fire.ron"], &["art/smoke.png", "art/square.gltf", "art/flow.fga", "wind.wgsl"]];
    for linked in links {
        let mut project = Project::new();
        fs::create_dir(project.folder.path().join("art")).unwrap();
        for (name, bytes) in every_kind() {
            let real = project.write(&format!("library/{name}"), &bytes);
            if linked.contains(&name) {
                symlink(real, project.folder.path().join(name)).unwrap();
            } else if name == "fire.ron" {
                project.write(name, bytes);
            }
        }
        assert_all_load(&mut project);
    }
}

#[test]
#[cfg(unix)]
fn a_project_whose_files_are_all_links_into_a_store_loads() {
    let mut project = Project::new();
    for (index, (name, bytes)) in every_kind().into_iter().enumerate() {
        let (real, link) =
            (project.write(&format!("store/{index}"), bytes), project.write(name, ""));
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(real, link).unwrap();
    }
    assert_all_load(&mut project);
}

#[test]
fn a_git_lfs_pointer_is_named_as_one_for_every_kind_of_file() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:abab\nsize 12345\n";
    for (stub, _) in every_kind() {
        let mut project = Project::new();
        every_kind().into_iter().for_each(|(name, bytes)| drop(project.write(name, bytes)));
        project.write(stub, pointer);
        let (_, messages) = project.load(PLACED);
        let is_told = |it: &String| it.contains("Git LFS") && it.replace('\\', "/").contains(stub);
        assert!(messages.iter().any(is_told), "{stub}: {messages:?}");
    }
}

#[test]
fn many_faults_are_placed_as_each_is_alone() {
    for separator in [",", ",\n", ", /* é */\r\n\n"] {
        let one = |it| {
            format!(r#"Emitter(name: "é{it}", look: Look(texture: "{it}.png"), shape: Mesh())"#)
        };
        let emitters: Vec<_> = (0..20).map(one).collect();
        let text = format!("Effect(version: 1, emitters: [{}])", emitters.join(separator));
        let document = Document::parse("a.ron".as_ref(), text.clone()).unwrap();
        let (loaded, _) = Project::new().load(&text);
        let alone: Vec<_> = loaded.faults.iter().map(|(_, it)| document.locate(it).place).collect();
        let together: Vec<_> = loaded.located(&document).into_iter().map(|it| it.place).collect();
        assert!(alone.len() >= 40 && together == alone, "{together:?}");
    }
}
