//! Builds the archive that runs on a machine with no Rust and no checkout.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Outcome, cargo, finish, json_paths, notices, output,
    setup::{self, Purpose},
    targets, workspace,
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The program has the effects and kernels built in. These copies are for reading and editing.
const CONTENTS: [&str; 9] = [
    "README.md",
    "CHANGELOG.md",
    "CREDITS.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "assets/fonts/LICENSE.txt",
    "docs",
    "effects",
    "shaders/kernels",
];

pub struct Options {
    pub is_debug: bool,
    pub target: String,
}

impl Options {
    pub fn parse(arguments: &[OsString]) -> Outcome<Self> {
        let mut options = Self { is_debug: false, target: targets::host()? };
        let mut arguments = arguments.iter().map(|it| it.to_string_lossy());
        while let Some(argument) = arguments.next() {
            match &*argument {
                "--debug" => options.is_debug = true,
                "--target" => {
                    options.target = arguments.next().ok_or("--target needs a triple")?.into()
                }
                _ => return Err(format!("dist takes --debug and --target TRIPLE, not {argument}")),
            }
        }
        Ok(options)
    }
}

/// An archive, and the folder that it holds.
pub struct Built {
    pub archive: PathBuf,
    pub folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    /// With the name that archives have for it.
    fn of(target: &str) -> Outcome<(Self, &'static str)> {
        let known = [
            ("-linux-", (Self::Linux, "linux")),
            ("-apple-darwin", (Self::MacOs, "macos")),
            ("-windows-", (Self::Windows, "windows")),
        ];
        let found = known.into_iter().find(|(mark, _)| target.contains(mark));
        found
            .map(|it| it.1)
            .ok_or_else(|| format!("{target} is no target for Linux, macOS or Windows"))
    }
}

pub fn dist(options: &Options) -> Outcome<Built> {
    let (system, system_name) = System::of(&options.target)?;
    let programs = build(options, system)?;
    let architecture = options.target.split('-').next().unwrap_or_default();
    let name = format!("mote-{VERSION}-{system_name}-{architecture}");
    let dist = workspace().join("target/dist");
    let (folder, notices) = (dist.join(&name), notices::for_target(&options.target)?);
    let gather = || {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        for program in &programs {
            let place = match system {
                System::Windows if program.ends_with("mote-console.exe") => "mote.com",
                System::Windows => "mote.exe",
                System::MacOs => "Mote.app/Contents/MacOS/mote",
                System::Linux => "mote",
            };
            copy(program, &folder.join(place))?;
        }
        if system == System::MacOs {
            describe_bundle(&folder.join("Mote.app/Contents"))?;
        }
        CONTENTS.iter().try_for_each(|part| copy(&workspace().join(part), &folder.join(part)))?;
        fs::write(folder.join("THIRD-PARTY.txt"), notices)
    };
    gather().map_err(|error| format!("cannot fill {}: {error}", folder.display()))?;
    if system == System::MacOs && cfg!(target_os = "macos") {
        // macOS calls a bundle damaged unless its signature covers the whole. This one names no developer.
        finish(
            Command::new("codesign").args(["--force", "--sign", "-"]).arg(folder.join("Mote.app")),
        )?;
    }

    let archive = format!("{name}.{}", if system == System::Linux { "tar.gz" } else { "zip" });
    // The `tar` of Windows and macOS is bsdtar. GNU's cannot write a zip.
    let tar = if cfg!(target_os = "linux") && system != System::Linux { "bsdtar" } else { "tar" };
    if tar == "bsdtar" {
        setup::provide_programs(&[("bsdtar", "libarchive-tools")])?;
    }
    finish(Command::new(tar).args(["-a", "-c", "-f", &archive, &name]).current_dir(&dist))?;
    Ok(Built { archive: dist.join(archive), folder })
}

/// Returns the programs.
fn build(Options { is_debug, target }: &Options, system: System) -> Outcome<Vec<PathBuf>> {
    setup::provide(Purpose::Build)?;
    let mut build = if *target == targets::host()? {
        cargo("build")
    } else {
        targets::cargo_for("build", target)?
    };
    if target == targets::WINDOWS && cfg!(target_os = "linux") {
        targets::with_mingw(&mut build)?;
        if *is_debug {
            targets::without_optimising(&mut build);
        }
    }
    build.args(["--package", "mote", "--profile", if *is_debug { "dev" } else { "release" }]);
    if system == System::Windows {
        build.args(["--package", "mote-console"]);
    }
    if target == "x86_64-pc-windows-msvc" {
        build.args(["--features", "mote/static-dxc"]);
    }
    let built = output(build.args(["--message-format", "json-render-diagnostics"]))?;
    Ok(json_paths(&built, "executable").collect())
}

/// Writes the files that make a folder a macOS application.
fn describe_bundle(contents: &Path) -> io::Result<()> {
    let properties = include_str!("../../../assets/Info.plist").replace("{VERSION}", VERSION);
    fs::write(contents.join("Info.plist"), properties)?;
    // An icon file is a chunk of chunks, each a tag and a big-endian length that counts those 8 bytes.
    let chunk =
        |tag: &[u8], data: &[u8]| [tag, &(data.len() as u32 + 8).to_be_bytes(), data].concat();
    let png_of_256_pixels = chunk(b"ic08", include_bytes!("../../../assets/icon.png"));
    fs::create_dir_all(contents.join("Resources"))?;
    fs::write(contents.join("Resources/Mote.icns"), chunk(b"icns", &png_of_256_pixels))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop)
}
