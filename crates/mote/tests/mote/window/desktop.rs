//! The editor on an X display of its own, driven with xdotool.
//!
//! Its controls are found in the log that `MOTE_WIDGET_LOG` asks for, and its pixels in the display's frame buffer.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::project::Project;

const SIZE: [u32; 2] = [1000, 900];
const PATIENCE: Duration = Duration::from_secs(120);

/// A child that ends with the test, however that ends.
struct Running(Child);

impl Running {
    /// `None` if it has not ended in good time.
    fn wait(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + PATIENCE;
        while self.0.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        self.0.try_wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub struct Desktop<'a> {
    editor: Option<Running>,
    _server: Running,
    display: String,
    project: &'a Project,
}

impl<'a> Desktop<'a> {
    pub fn new(project: &'a Project) -> Self {
        // The library is closed, since on a software adapter its thumbnails would take longer than the test.
        let tabs = |panels: &[&str]| json!({"Tabs": {"panels": panels, "front": 0}});
        let split =
            |stacked, parts| json!({"Split": {"stacked": stacked, "share": 0.7, "parts": parts}});
        let left = split(true, [tabs(&["Viewport"]), tabs(&["Timeline", "Problems", "Particles"])]);
        let layout = split(false, [left, tabs(&["Inspector"])]);
        let settings = json!({"window_points": SIZE, "gizmos": false, "layout": layout});
        project.write("user/config/mote/editor.json", settings.to_string());
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", SIZE[0], SIZE[1])).arg("-fbdir").arg(project.path("user"));
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("Xvfb is needed; `cargo xtask test` installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { editor: None, _server: server, display: format!(":{}", number.trim()), project }
    }

    /// Any editor that is still running is killed first.
    pub fn start(&mut self, arguments: &str, scale: &str) {
        self.editor = None;
        fs::remove_file(self.project.path("user/widgets.json")).ok();
        let mut command = self.project.command(arguments);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", scale);
        for (name, path) in [
            ("MOTE_WIDGET_LOG", "user/widgets.json"),
            ("XDG_CONFIG_HOME", "user/config"),
            ("XDG_DATA_HOME", "user/data"),
            ("XDG_RUNTIME_DIR", "user"),
            ("XDG_CACHE_HOME", "user/cache"),
        ] {
            command.env(name, self.project.path(path));
        }
        self.editor = Some(Running(command.spawn().unwrap()));
        self.until_shown("Playhead");
        // With no window manager, nothing else gives the window the keyboard.
        self.on_window("windowfocus --sync");
    }

    pub fn xdotool(&self, arguments: &str) {
        let mut command = Command::new("xdotool");
        let status = command.args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is needed").success(), "xdotool {arguments}");
    }

    pub fn on_window(&self, action: &str) {
        self.xdotool(&format!("search --name Mote {action}"));
    }

    /// What the last frame showed. Null before the first.
    pub fn frame(&self) -> Value {
        let bytes = fs::read(self.project.path("user/widgets.json"));
        bytes.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !done(self) {
            let ended = self.editor.as_mut().unwrap().0.try_wait().unwrap();
            assert!(ended.is_none(), "the editor ended with {ended:?} before {what}");
            assert!(Instant::now() < deadline, "gave up waiting for {what} in {}", self.frame());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The control with this name, and not the label of its row.
    pub fn widget(&self, name: &str) -> Option<Value> {
        let frame = self.frame();
        let named = frame["widgets"].as_array()?.iter().filter(|it| it["name"] == name);
        named.max_by_key(|it| it["role"] != "Label").cloned()
    }

    pub fn shows(&self, text: &str) -> bool {
        let frame = self.frame();
        let mut widgets = frame["widgets"].as_array().into_iter().flatten();
        widgets.any(|it| it["name"].as_str().unwrap().contains(text))
    }

    #[track_caller]
    pub fn until_shown(&mut self, text: &str) {
        self.until(text, |desktop| desktop.shows(text));
    }

    /// The effect is playing, so frames keep coming.
    pub fn let_frames_pass(&mut self) {
        let first = self.frame()["frame"].as_u64().unwrap();
        self.until("more frames", |desktop| desktop.frame()["frame"].as_u64() > Some(first + 2));
    }

    pub fn act(&mut self, arguments: &str) {
        self.xdotool(arguments);
        self.let_frames_pass();
    }

    #[track_caller]
    pub fn point_at(&mut self, name: &str) {
        self.until(name, |desktop| desktop.widget(name).is_some());
        self.let_frames_pass();
        let pixels = &self.widget(name).unwrap()["pixels"];
        let [x, y] = [0, 1].map(|axis| {
            (pixels[axis].as_f64().unwrap() + pixels[axis + 2].as_f64().unwrap()) / 2.0
        });
        assert!(x < SIZE[0].into() && y < SIZE[1].into(), "{name} is out of sight");
        self.act(&format!("mousemove {x:.0} {y:.0}"));
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.point_at(name);
        self.act("click 1");
    }

    #[track_caller]
    pub fn drag(&mut self, name: &str, pixels: i32) {
        self.point_at(name);
        let step = format!("mousemove_relative -- {} 0", pixels / 2);
        for action in ["mousedown 1", &step, &step, "mouseup 1"] {
            self.act(action);
        }
    }

    /// Which of red, green and blue are lit in the middle of the viewport.
    pub fn lit(&self) -> [bool; 3] {
        // An XWD file: a header of big-endian words, a palette, then blue, green, red and a spare byte for each pixel.
        let screen = self.project.read("user/Xvfb_screen0");
        let word = |index: usize| {
            u32::from_be_bytes(screen[4 * index..][..4].try_into().unwrap()) as usize
        };
        let viewport = &self.widget("Picture").unwrap()["pixels"];
        let [x, y] = [0, 1].map(|axis| {
            (viewport[axis].as_f64().unwrap() + viewport[axis + 2].as_f64().unwrap()) as usize / 2
        });
        let pixel = &screen[word(0) + 12 * word(19) + y * word(12) + 4 * x..];
        [2, 1, 0].map(|channel| pixel[channel] > 128)
    }

    #[track_caller]
    pub fn until_lit(&mut self, wanted: [bool; 3]) {
        self.until(&format!("red, green and blue to be {wanted:?}"), |desktop| {
            desktop.lit() == wanted
        });
    }

    /// Sends the editor a signal, and checks that it ends by that signal.
    pub fn end_with(&mut self, signal: i32) {
        let mut editor = self.editor.take().unwrap();
        let kill = format!("kill -{signal} {}", editor.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(editor.wait().and_then(|status| status.signal()), Some(signal));
    }

    pub fn quit(&mut self) {
        self.xdotool("key ctrl+q");
        let status = self.editor.take().unwrap().wait();
        assert_eq!(status.and_then(|status| status.code()), Some(0));
    }
}
