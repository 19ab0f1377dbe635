//! Saving in another folder, where every name must still lead to its file.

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
