//! Internal to Mote: the `cargo xtask` commands.
//!
//! This crate has no dependencies, so that it starts at once on a machine that can build nothing else yet.

mod dist;
mod hosts;
mod notices;
mod python;
mod race;
mod setup;
mod targets;
mod wine;

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    path::{Path, PathBuf},
    process::{self, Command, ExitCode, ExitStatus, Stdio},
};

use setup::Purpose;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Commands:
  run [--debug] [ARGS]    Build Mote and open the editor. ARGS go to `mote`.
                          With --debug it builds sooner, and runs much slower.
  test [ARGS]             Run the tests. ARGS go to `cargo test`.
  dist [--debug] [--target TRIPLE]
                          Build an archive that runs with no checkout, in target/dist.
  wine                    Build for Windows, and check the archive and run the tests under Wine.
  web [--debug] [--serve] Build the JavaScript package, and a gallery of the library in target/gallery.
  web-check               Lint the JavaScript package, and run its tests in headless Chromium.
  bevy                    Run the Bevy plug-in's tests and its windowless example.
  race [MOTE PEER]        Time Mote beside bevy_hanabi. It builds both, unless given the programs.
  clippy-targets          Run clippy on the code that Windows, macOS and the web compile.
  lint-python             Run ruff and mypy on the scripts in benches/.
  setup                   Only install the system packages that `run` and `test` need.
  art [WORDS]             Make the textures, models and vector fields under effects/.
                          With WORDS, only those whose path holds one.
  gallery [WORDS]         Draw the library's images in docs/images, or those whose name holds a word.

Most commands install what is missing on Debian and Ubuntu, and name it elsewhere.";

/// First arguments with which `mote` opens no window.
const WINDOWLESS: &[&str] = &[
    "check", "fmt", "mv", "relink", "simulate", "render", "bake", "export", "pack", "bench", "help",
];

/// The error is a message for the user.
type Outcome<T = ()> = Result<T, String>;

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();
    let outcome = match command.to_str() {
        Some("run") => run(&arguments),
        Some("test") => test(&arguments),
        Some("dist") => dist::Options::parse(&arguments)
            .and_then(|options| dist::dist(&options))
            .map(|built| println!("{}", built.archive.display())),
        Some("wine") => wine::check(),
        Some("web") => hosts::web(&arguments),
        Some("web-check") => hosts::check_web(),
        Some("bevy") => hosts::check_bevy(),
        Some("race") => race::race(&arguments),
        Some("clippy-targets") => targets::clippy(),
        Some("lint-python") => python::lint(),
        Some("setup") => setup::provide(Purpose::Test),
        Some("art") => finish(mote_art("art").args(&arguments)),
        Some("gallery") => gallery(&arguments),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |message| {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &[OsString]) -> Outcome {
    let (profile, arguments) = match arguments.split_first() {
        Some((first, rest)) if first == "--debug" => ("dev", rest),
        Some((first, rest)) if first == "--release" => ("release", rest),
        _ => ("release", arguments),
    };
    let mut command = cargo("run");
    command.args(["--package", "mote", "--profile", profile, "--"]).args(arguments);
    if setup::has_display()
        || arguments.first().is_some_and(|first| WINDOWLESS.iter().any(|it| first == it))
    {
        setup::provide(Purpose::Run)?;
        return exit_with(&mut command);
    }
    setup::provide(Purpose::RunUnseen)?;
    eprintln!("There is no display, so Mote runs on a virtual one. Ctrl+C ends it.");
    exit_with(
        Command::new("xvfb-run")
            .args(["--auto-servernum", "--server-args=-screen 0 1920x1080x24"])
            .arg(command.get_program())
            .args(command.get_args()),
    )
}

fn test(arguments: &[OsString]) -> Outcome {
    setup::provide(Purpose::Test)?;
    finish(cargo("test").args(["--workspace", "--no-fail-fast"]).args(arguments))
}

fn mote_art(job: &str) -> Command {
    let mut command = cargo("run");
    command.args(["--package", "mote-art", "--", job]);
    command
}

/// With no `words` to choose images by, it also makes the README's animation.
fn gallery(words: &[OsString]) -> Outcome {
    finish(mote_art("gallery").args(words))?;
    if !words.is_empty() {
        return Ok(());
    }
    setup::provide_programs(&[("img2webp", "webp")])?;
    finish(&mut mote_art("animation"))?;
    let frames = workspace().join("target/animation").read_dir().into_iter().flatten().flatten();
    let mut frames: Vec<_> = frames.map(|entry| entry.path()).collect();
    frames.sort();
    let mut encode = Command::new("img2webp");
    encode.args(["-lossy", "-q", "55", "-m", "6", "-d", "50"]).args(frames);
    finish(encode.arg("-o").arg(workspace().join("docs/images/gallery.webp")))
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies in crates/")
}

/// Cargo on this workspace. The working folder stays the user's, so that their paths hold.
fn cargo(verb: &str) -> Command {
    let mut command = cargo_in(workspace(), verb);
    command.arg("--locked");
    command
}

/// Cargo on the workspace in `folder`.
fn cargo_in(folder: &Path, verb: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([verb, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    // `cargo run` describes xtask in these. Build scripts that watch them would run again.
    let describes_xtask =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(describes_xtask)) {
        command.env_remove(name);
    }
    command
}

/// Runs a program to its end, on this one's input and output.
fn finish(command: &mut Command) -> Outcome {
    match status(command)? {
        status if status.success() => Ok(()),
        status => Err(format!("{} failed ({status})", name(command))),
    }
}

/// Like [`finish`], and ends this program with that one's status, which scripts read.
fn exit_with(command: &mut Command) -> Outcome {
    process::exit(status(command)?.code().unwrap_or(1))
}

/// Runs a program to its end, and returns what it printed.
fn output(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output();
    match output.map_err(|error| format!("cannot start {}: {error}", name(command)))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => Err(format!("{} failed ({})", name(command), output.status)),
    }
}

fn status(command: &mut Command) -> Outcome<ExitStatus> {
    command.status().map_err(|error| format!("cannot start {}: {error}", name(command)))
}

fn name(command: &Command) -> impl Display {
    Path::new(command.get_program()).file_name().unwrap_or_default().display()
}

/// The paths under a key in cargo's JSON, which is all that xtask reads of it.
fn json_paths<'a>(json: &'a str, key: &str) -> impl Iterator<Item = PathBuf> + 'a {
    let values: Vec<_> = json.split(&format!("\"{key}\":\"")).skip(1).collect();
    values.into_iter().filter_map(|rest| Some(rest.split_once('"')?.0.replace("\\\\", "\\").into()))
}
