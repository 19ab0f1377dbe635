//! A folder of files to run `mote` in.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

pub const WIND: &str = "struct Params {
    strength: f32, // @default(4)
}
var<uniform> params: Params;
fn update(p: ptr<function, Particle>, ctx: Context) { p.velocity.x += params.strength * ctx.dt; }
";

/// An effect of one emitter, whose fields start on the second line.
pub fn emitter(fields: &str) -> String {
    format!("Effect(version: 1, emitters: [Emitter(\n{fields})])")
}

/// An effect of one particle that stands still at the origin for 10 s.
pub fn still(look: &str) -> String {
    emitter(&format!("emission: [Burst(count: 1)], speed: 0, lifetime: 10, look: Look({look})"))
}

/// Sees 4.14 m across a square image, at the origin.
pub const FRONT: &str = "--camera 0,0,5 --target 0,0,0";

pub struct Project(tempfile::TempDir);

impl Project {
    /// The folder's name has what breaks careless handling of paths.
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("火 花 #").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mote"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Runs `mote`, checks its exit status, and gives its standard output and standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str, expected_status: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(expected_status), "mote {arguments}\n{stderr}");
        (stdout, stderr)
    }

    /// The JSON that `mote simulate` prints.
    #[track_caller]
    pub fn simulate(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("simulate {arguments}"), 0).0).unwrap()
    }

    /// An image that `mote` wrote, with its stored values.
    pub fn image(&self, name: &str) -> image::DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// Writes a texture of one colour.
    pub fn swatch(&self, name: &str, color: [u8; 4]) -> &Self {
        image::RgbaImage::from_pixel(4, 4, color.into()).save(self.path(name)).unwrap();
        self
    }

    /// Checks that `mote` ends with this status and says each of these things.
    #[track_caller]
    pub fn expect(&self, arguments: &str, status: i32, messages: &[&str]) {
        let (_, stderr) = self.run(arguments, status);
        for message in messages {
            assert!(
                stderr.replace('\\', "/").contains(message),
                "mote {arguments}: no {message:?} in\n{stderr}"
            );
        }
    }
}
