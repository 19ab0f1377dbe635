//! Saving in another folder, where every name must still lead to its file.

use mote_effect::Canonical;

use super::*;

#[test]
fn saving_in_another_folder_keeps_every_reference_and_the_history() {
    let project = Project::new();
    project.write("a/push.wgsl", &push_kernel(1));
    project.write("kernels/shared.wgsl", &push_kernel(1));
    project.write("火 花/keep", "");
    let text = r#"Effect(version: 1, emitters: [Emitter(
        kernels: [Kernel(file: "push.wgsl"), Kernel(file: "shared.wgsl")], look: Look(texture: "missing.png"))])"#;
    project.write("a/fire.ron", text);
    let mut app = project.start(Some("a/fire.ron"));
    app.enter("Speed", "7");
    app.press_with(CTRL_ALT, Key::S);
    app.enter_path("火 花/copy");
    let saved = project.read("火 花/copy.ron");
    for name in ["\"../a/push.wgsl\"", "\"shared.wgsl\"", "\"../a/missing.png\""] {
        assert!(saved.contains(name), "{saved}");
    }
    app.press_with(CTRL, Key::Z);
    assert_eq!(app.emitter().look.texture.as_deref(), Some("../a/missing.png"));
}

/// Includes a file from the kernel folder, and has a texture that is set and one that is left at its default.
const SAMPLING: &str = r#"#include "common.wgsl"
var given: texture_2d<f32>;
var usual: texture_2d<f32>; // @default("tex\usual.png")
fn update(p: ptr<function, Particle>, ctx: Context) {
    p.age += half(textureLoad(given, vec2i(0), 0).x + textureLoad(usual, vec2i(0), 0).x);
}
"#;

#[test]
fn outside_its_project_an_effect_still_has_its_kernels_includes_and_textures() {
    let project = Project::new();
    project.write("game/shaders/kernels/common.wgsl", "fn half(x: f32) -> f32 { return x / 2.0; }");
    project.write("game/shaders/kernels/more/sampling.wgsl", SAMPLING);
    project.write("game/fx/tex/keep", "");
    for name in ["game/fx/tex/noise.png", "game/fx/tex/usual.png"] {
        image::RgbaImage::new(2, 2).save(project.path(name)).unwrap();
    }
    // It would take the place of the built-in kernel.
    project.write("desktop/tornado.wgsl", "not a kernel");
    project.write("game/fx/fire.ron", r#"Effect(version: 1, emitters: [Emitter(emission: [Burst], kernels: [
        Kernel(file: "more/sampling.wgsl", values: {"given": "tex\noise.png"}), Kernel(file: "tornado.wgsl")])])"#);
    let problems =
        |app: &App| app.session().tab.problems().map(|it| it.to_string()).collect::<Vec<_>>();
    // With `--kernels`, and with the folder found above the effect.
    for named in [Some("game/shaders/kernels"), None] {
        let mut app = project.start_with(Some("game/fx/fire.ron"), named);
        assert_eq!(problems(&app), [""; 0]);
        app.press_with(CTRL_ALT, Key::S);
        app.enter_path("desktop\\copy");
        let copy = project.start_with(Some("desktop/copy.ron"), None);
        assert_eq!(problems(&copy), [""; 0], "{}", project.read("desktop/copy.ron"));
    }
}

#[test]
fn a_kernel_that_only_the_working_folder_would_find_gets_a_path() {
    // The tests run inside Mote's own repository, below its `shaders/kernels`.
    let project = Project::new();
    let kernels = mote_kernel::default_kernel_folder(None).unwrap();
    let effect = Effect::from_ron(&WITH_KERNEL.replace("push", "tornado")).unwrap().into();
    let loader =
        crate::files::loader::Loader::start(&egui::Context::default(), &Options::default());
    let moved = loader.moved(&effect, Path::new("."), &project.path(""));
    let file = project.path(&moved.file_references()[0].name);
    assert_eq!(file.canonical().unwrap(), kernels.join("tornado.wgsl"));
}
