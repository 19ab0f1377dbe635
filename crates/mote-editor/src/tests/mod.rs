//! The whole editor without a window, driven as a user would: by the labels on its controls.

mod actors;
mod backups;
mod clipboard;
mod comments;
mod curves;
mod designer;
mod export;
mod fluids;
mod history;
mod inspector;
mod keyframes;
mod materials;
mod panels;
mod paths;
mod preview;
mod project;
mod recovery;
mod reload;
mod save_as;
mod selection;
mod tabs;
mod tweaks;
mod window;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use mote_effect::{Canonical, Effect, Emitter};
use tempfile::TempDir;

use crate::editor::Editor;
use crate::files::UserFolders;
use crate::options::Options;
use crate::session::Session;

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_ALT: Modifiers = CTRL.plus(Modifiers::ALT);

const TWO_EMITTERS: &str = r#"Effect(version: 1, emitters: [
    Emitter(name: "sparks", duration: 2, emission: [Continuous(rate: 100)], shape: Sphere(radius: 1)),
    Emitter(name: "smoke", start: 1, emission: [Burst(count: 30, waves: 2, period: 2)]),
])"#;

/// A temporary folder that holds a project and the user's settings.
#[derive(Clone)]
struct Project(Arc<TempDir>);

impl Project {
    fn new() -> Self {
        let project = Self(Arc::new(tempfile::tempdir().unwrap()));
        fs::create_dir_all(project.path("kernels")).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonical().unwrap().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn start(&self, file: Option<&str>) -> App {
        self.start_with(file, Some("kernels"))
    }

    fn start_with(&self, file: Option<&str>, kernel_folder: Option<&str>) -> App {
        // Tall enough for the whole inspector. A tenth of a second a frame would never make a double click.
        let builder = Harness::builder().with_size(vec2(1500.0, 2600.0)).with_step_dt(1.0 / 60.0);
        let show = |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            editor.iter_mut().for_each(|editor| editor.show(ui));
        };
        let mut harness = builder.allow_missing_glyphs().build_ui_state(show, None);
        let options = Options {
            file: file.map(|name| self.path(name)),
            kernel_folder: kernel_folder.map(|name| self.path(name)),
            ..Options::default()
        };
        let folders = UserFolders::inside(&self.path("user/settings"));
        *harness.state_mut() = Some(Editor::new(&harness.ctx, &options, folders).unwrap());
        let mut app = App { harness, project: self.clone() };
        app.until("the first load", |app| {
            let library = &app.session().library;
            app.session().tab.loaded.is_ready() && library.is_listed()
        });
        app.settle();
        app
    }
}

/// Dropping it is a crash: nothing is asked, and nothing is tidied up.
struct App {
    harness: Harness<'static, Option<Editor>>,
    project: Project,
}

impl App {
    /// An editor on `fire.ron`, which holds `text`.
    fn on(text: &str) -> Self {
        let project = Project::new();
        project.write("fire.ron", text);
        project.start(Some("fire.ron"))
    }

    fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn session(&self) -> &Session {
        &self.harness.state().as_ref().unwrap().session
    }

    fn effect(&self) -> &Effect {
        self.session().tab.document.effect().unwrap()
    }

    fn emitter(&self) -> &Emitter {
        self.session().tab.document.selected_emitter().unwrap().1
    }

    fn names(&self) -> Vec<&str> {
        self.effect().emitters.iter().map(|emitter| emitter.name.as_str()).collect()
    }

    fn is_modified(&self) -> bool {
        self.session().tab.document.is_modified()
    }

    fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// Lets time pass, so that the next click is not taken for half of a double one.
    fn pause(&mut self) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.harness.step();
        self.harness.input_mut().time = None;
    }

    /// Shows frames until another thread has made `done` true.
    #[track_caller]
    fn until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    /// A row's label has the same name as its control, and a menu or dialog wins over what is behind it.
    fn find<'a>(&'a self, label: &'a str) -> Option<Node<'a>> {
        let nodes = self.harness.query_all_by_label(label);
        nodes.max_by_key(|node| match node.accesskit_node().role() {
            Role::Label => 0,
            Role::DisclosureTriangle => 1,
            Role::Tab => 2,
            Role::MenuItem => 4,
            _ => 3,
        })
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        let Some(node) = self.find(label) else { panic!("nothing is labelled {label:?}") };
        node.rect()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    fn clicks_at(&mut self, pos: Pos2, button: PointerButton, clicks: usize) {
        self.pause();
        for pressed in [true, false].repeat(clicks) {
            self.button(pos, button, pressed);
        }
        self.settle();
    }

    fn click_at(&mut self, pos: Pos2) {
        self.clicks_at(pos, PointerButton::Primary, 1);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center());
    }

    /// Opens a menu or dropdown and clicks one of its entries.
    #[track_caller]
    fn choose(&mut self, menu: &str, entry: &str) {
        self.click(menu);
        self.click(entry);
    }

    /// Presses at `from` and moves by `by`, over several frames.
    fn hold(&mut self, from: Pos2, by: Vec2) {
        self.pause();
        self.button(from, PointerButton::Primary, true);
        for share in [0.25, 0.5, 0.75, 1.0] {
            self.harness.event(Event::PointerMoved(from + by * share));
            self.harness.step();
        }
    }

    fn drag_from(&mut self, from: Pos2, by: Vec2) {
        self.hold(from, by);
        self.button(from + by, PointerButton::Primary, false);
        self.settle();
    }

    #[track_caller]
    fn drag(&mut self, label: &str, by: Vec2) {
        self.drag_from(self.rect(label).center(), by);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn write_line(&mut self, text: &str) {
        self.write(text);
        self.press(Key::Enter);
    }

    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press_with(CTRL, Key::A);
        self.write_line(text);
    }

    /// Answers the dialog that asks for a typed path.
    fn enter_path(&mut self, name: &str) {
        self.press_with(CTRL, Key::A);
        self.write_line(self.project.path(name).to_str().unwrap());
    }

    /// Runs a command through the palette.
    fn command(&mut self, name: &str) {
        self.press_with(CTRL, Key::K);
        self.write_line(name);
    }

    fn drop_file(&mut self, name: &str) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(self.project.path(name))));
        self.settle();
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// A hook kernel with one uniform, `strength`, whose default is `default`.
fn push_kernel(default: u32) -> String {
    format!(
        "struct Params {{\n    strength: f32, // @range(0, 20) @default({default})\n}}\n\
         var<uniform> params: Params;\n\
         fn update(p: ptr<function, Particle>, ctx: Context) {{\n    p.velocity.x += params.strength * ctx.dt;\n}}\n"
    )
}

const WITH_KERNEL: &str =
    r#"Effect(version: 1, emitters: [Emitter(kernels: [Kernel(file: "push.wgsl")])])"#;
