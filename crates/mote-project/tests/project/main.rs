//! Moves and relinks in a folder of real files.
#![allow(clippy::unwrap_used)]

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use mote_effect::Canonical;
use mote_project::{MoveError, Project, find_root, scan};

struct Folder(tempfile::TempDir);

impl Folder {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonical().unwrap().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn project(&self) -> Project {
        Project { root: self.path(""), kernel_folder: None, compiler: Default::default() }
    }

    fn mv(&self, from: &str, to: &str) -> Result<(), MoveError> {
        self.project().plan_move(&self.path(from), &self.path(to))?.apply()
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let listing = scan(&self.path(""));
        let all = listing.files.into_iter().chain(listing.folders).chain([self.path(".mote-move")]);
        all.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}

fn effect(fields: &str) -> String {
    format!("// Mine.\r\nEffect(version:1,\r\n\temitters: [ Emitter({fields}) ]) // End.")
}

fn textured(name: &str) -> String {
    effect(&format!("speed: 1.50, look: Look(texture: Some(\"{name}\") /* soft */)"))
}

fn with_kernel(name: &str) -> String {
    effect(&format!("kernels: [Kernel(file: \"{name}\")]"))
}

#[test]
fn a_rename_changes_the_names_and_not_a_byte_more() {
    let marked = |text: String| format!("\u{feff}{text}");
    let folder = Folder::of(&[
        ("art/smoke.png", ""),
        ("art/smoke.png.meta", "guid"),
        ("other/smoke.png", ""),
        ("fx/a.ron", &marked(textured("../art/smoke.png"))),
        ("b.ron", &textured(r"Art\Smoke.png")),
        ("other/c.ron", &textured("smoke.png")),
    ]);
    let users = folder.project().users_of(&folder.path("art/smoke.png")).unwrap();
    assert_eq!(users, ["b.ron", "fx/a.ron"].map(|it| folder.path(it)));
    folder.mv("art/smoke.png", "fx/火 花/puff.png").unwrap();
    assert_eq!(folder.read("fx/a.ron"), marked(textured("火 花/puff.png")));
    assert_eq!(folder.read("b.ron"), textured("fx/火 花/puff.png"));
    assert_eq!(folder.read("other/c.ron"), textured("smoke.png"));
    assert_eq!(folder.read("fx/火 花/puff.png.meta"), "guid");
}

#[test]
fn a_moved_effect_or_folder_keeps_its_own_files_and_its_scenes() {
    let scene = |name: &str| format!("Scene(version: 1, instances: [(effect: \"{name}\")])");
    let folder = Folder::of(&[
        ("fx/smoke.png", ""),
        ("fx/a.ron", &textured("smoke.png")),
        ("fx/b.ron", &textured("../missing.png")),
        ("fx/c.ron", &textured("builtin:textures/glow.png")),
        ("camp.ron", &scene("fx/a.ron")),
    ]);
    folder.mv("fx", "art/fire").unwrap();
    assert_eq!(folder.read("art/fire/a.ron"), textured("smoke.png"));
    assert_eq!(folder.read("art/fire/b.ron"), textured("../../missing.png"));
    assert_eq!(folder.read("art/fire/c.ron"), textured("builtin:textures/glow.png"));
    assert_eq!(folder.read("camp.ron"), scene("art/fire/a.ron"));
    folder.mv("art/fire/a.ron", "torch.ron").unwrap();
    assert_eq!(folder.read("torch.ron"), textured("art/fire/smoke.png"));
    assert_eq!(folder.read("camp.ron"), scene("torch.ron"));
}

#[test]
fn kernels_and_includes_get_the_shortest_name_that_finds_them() {
    let folder = Folder::of(&[
        ("shaders/kernels/wind.wgsl", "#include \"lib/noise.wgsl\" // Ours.\n"),
        ("shaders/kernels/lib/noise.wgsl", ""),
        ("fx/a.ron", &with_kernel("wind.wgsl")),
        ("fx/b.ron", &with_kernel("tornado.wgsl")),
    ]);
    folder.mv("shaders/kernels/wind.wgsl", "shaders/kernels/air/gust.wgsl").unwrap();
    assert_eq!(folder.read("fx/a.ron"), with_kernel("air/gust.wgsl"));
    folder.mv("shaders/kernels/lib/noise.wgsl", "shaders/kernels/air/hash.wgsl").unwrap();
    assert_eq!(folder.read("shaders/kernels/air/gust.wgsl"), "#include \"hash.wgsl\" // Ours.\n");
    folder.mv("fx/a.ron", "a.ron").unwrap();
    assert_eq!(folder.read("a.ron"), with_kernel("air/gust.wgsl"));
    folder.mv("shaders", "code").unwrap();
    assert_eq!(folder.read("a.ron"), with_kernel("code/kernels/air/gust.wgsl"));
}

#[test]
fn a_kernel_that_would_be_shadowed_is_named_more_exactly() {
    let folder = Folder::of(&[
        ("shaders/kernels/wind.wgsl", ""),
        ("new/a.wgsl", ""),
        ("new/b.wgsl", ""),
        ("fx/a.ron", &with_kernel("wind.wgsl")),
        ("fx/b.ron", &with_kernel("tornado.wgsl")),
    ]);
    folder.mv("new/a.wgsl", "fx/wind.wgsl").unwrap();
    folder.mv("new/b.wgsl", "fx/tornado.wgsl").unwrap();
    assert_eq!(folder.read("fx/a.ron"), with_kernel("../shaders/kernels/wind.wgsl"));
    assert_eq!(folder.read("fx/b.ron"), with_kernel("builtin:tornado.wgsl"));
}

#[test]
fn a_kernels_default_texture_is_followed_by_a_value() {
    let kernel = "var map: texture_2d<f32>; // @default(\"map.png\")
        fn update(p: ptr<function, Particle>, ctx: Context) { p.age += textureLoad(map, vec2i(0), 0).x; }";
    let folder =
        Folder::of(&[("k.wgsl", kernel), ("map.png", ""), ("a.ron", &with_kernel("k.wgsl"))]);
    folder.mv("map.png", "art/map.png").unwrap();
    let kernels =
        r#"kernels: [Kernel(file: "k.wgsl", values: {"map": Texture(file: "art/map.png")})]"#;
    assert_eq!(folder.read("a.ron"), effect(kernels));
}

#[test]
fn models_keep_their_buffers_materials_and_images() {
    let json = |uri: &str| {
        format!(r#"{{"images": [{{"uri" : "{uri}"}}, {{"uri":"data:,a"}}], "n": "uri"}}"#)
    };
    let glb = |uri: &str| {
        let json = format!("{:1$}", json(uri), json(uri).len().next_multiple_of(4));
        let [whole, own] = [json.len() + 24, json.len()].map(|it| (it as u32).to_le_bytes());
        [&b"glTF\x02\0\0\0"[..], &whole, &own, b"JSON", json.as_bytes(), b"REST"].concat()
    };
    let folder = Folder::of(&[
        ("old wall.png", ""),
        ("a.gltf", &json("old%20wall.png")),
        ("c.obj", "mtllib c.mtl\nv 0 0 0\n"),
        ("c.mtl", "map_Kd old wall.png\r\n"),
    ]);
    fs::write(folder.path("b.glb"), glb("old%20wall.png")).unwrap();
    folder.mv("old wall.png", "art/new walls.png").unwrap();
    folder.mv("c.obj", "models/c.obj").unwrap();
    assert_eq!(folder.read("a.gltf"), json("art/new%20walls.png"));
    assert_eq!(fs::read(folder.path("b.glb")).unwrap(), glb("art/new%20walls.png"));
    assert_eq!(folder.read("c.mtl"), "map_Kd art/new walls.png\r\n");
    assert_eq!(folder.read("models/c.obj"), "mtllib ../c.mtl\nv 0 0 0\n");
}

#[test]
fn a_relink_mends_every_file_that_names_the_missing_one() {
    let folder = Folder::of(&[
        ("art/puff.tga", ""),
        ("shaders/kernels/gust.wgsl", ""),
        ("a.ron", &textured("smoke.png")),
        ("fx/b.ron", &textured("../smoke.png")),
        ("fx/c.ron", &with_kernel("lost_wind.wgsl")),
    ]);
    let relink = |missing, found| {
        folder.project().plan_relink(&folder.path(missing), &folder.path(found))?.apply()
    };
    assert!(matches!(relink("smoke.png", "a.ron"), Err(MoveError::OtherKind(_))));
    relink("smoke.png", "art/puff.tga").unwrap();
    relink("shaders/kernels/lost_wind.wgsl", "shaders/kernels/gust.wgsl").unwrap();
    assert_eq!(folder.read("a.ron"), textured("art/puff.tga"));
    assert_eq!(folder.read("fx/b.ron"), textured("../art/puff.tga"));
    assert_eq!(folder.read("fx/c.ron"), with_kernel("gust.wgsl"));
}

#[test]
fn a_move_that_is_refused_or_fails_changes_nothing() {
    let used = textured("art/a.png");
    let folder =
        Folder::of(&[("art/a.png", ""), ("art/b.png", ""), ("y.ron", &used), ("z.ron", &used)]);
    let before = folder.snapshot();
    for (from, to, message) in [
        ("art/c.png", "d.png", "does not exist"),
        ("art/a.png", "art/b.png", "already exists"),
        ("art/a.png", "../a.png", "not inside the project"),
        ("art", "art/inner", "into itself"),
        ("art/a.png", "art/a.jpg", "keep its extension"),
        ("art/a.png", "what?/a.png", "Windows allows"),
        ("art/a.png", ".a.png", "hidden"),
        // Only the rename itself fails, after both effects have been rewritten.
        ("art/a.png", "art/b.png/a.png", "b.png"),
    ] {
        let error = folder.mv(from, to).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(folder.snapshot(), before, "{error}");
    }

    let plan = folder.project().plan_move(&folder.path("art/a.png"), &folder.path("new/a.png"));
    fs::write(folder.path("z.ron"), format!("{used}\n")).unwrap();
    let before = folder.snapshot();
    assert!(matches!(plan.unwrap().apply(), Err(MoveError::Changed(_))));
    let mut permissions = folder.path("z.ron").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("z.ron"), permissions).unwrap();
    assert!(matches!(folder.mv("art/a.png", "a.png"), Err(MoveError::ReadOnly(_))));
    assert_eq!(folder.snapshot(), before);
}

#[test]
fn a_faulty_document_is_warned_of_only_if_it_names_the_file() {
    let folder =
        Folder::of(&[("a.png", ""), ("bad.ron", "Effect(\"a.png\""), ("game.ron", "(hp: 3)")]);
    let plan = folder.project().plan_move(&folder.path("a.png"), &folder.path("b.png")).unwrap();
    let warned: Vec<_> = plan.warnings.iter().map(|it| &it.file).collect();
    assert_eq!(warned, [&folder.path("bad.ron")]);
}

#[test]
fn a_journal_past_its_rename_is_completed_and_one_cut_short_is_dropped() {
    let header = r#"{"rename":["a.png","b.png"],"new_folders":[],"files":[["c.ron",3,3]]}"#;
    for (journal, is_complete) in [("\noldnew", Some(true)), ("\nold", None), ("", None)] {
        let journal = format!("{header}{journal}");
        let folder = Folder::of(&[("b.png", ""), ("c.ron", "new"), (".mote-move", &journal)]);
        let recovered = mote_project::recover(&folder.path("deep/gone.ron")).unwrap();
        assert_eq!(recovered.map(|it| it.is_complete), is_complete);
        assert!(folder.read("c.ron") == "new" && !folder.path(".mote-move").exists());
    }
}

#[test]
fn the_root_is_the_marked_folder_and_a_scan_skips_what_is_generated() {
    let folder = Folder::of(&[
        (".git/HEAD", ""),
        ("game/shaders/kernels/a.wgsl", ""),
        ("vfx/mote.project", ""),
        ("target/CACHEDIR.TAG", ""),
    ]);
    assert_eq!(find_root(&folder.path("game/shaders")), Some(folder.path("")));
    assert_eq!(find_root(&folder.path("vfx/new")), Some(folder.path("vfx")));
    let mut files = scan(&folder.path("")).files;
    files.sort();
    let names: Vec<_> = files.iter().filter_map(|it| Path::file_name(it)).collect();
    assert_eq!(names, ["a.wgsl", "mote.project"]);
}
