//! Internal to Mote: the `cargo xtask` commands.
//!
//! This crate has no dependencies, so that it starts at once on a machine that can build nothing else yet.

mod dist;
mod race;
mod setup;

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    path::Path,
    process::{self, Command, ExitCode, ExitStatus},
};

use setup::Purpose;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Commands:
  run [--release] [ARGS]  Build Mote and open the editor. ARGS go to `mote`.
  test [ARGS]             Run the tests. ARGS go to `cargo test`.
  dist [--debug]          Build an archive that runs with no checkout, in target/dist.
  race [MOTE PEER]        Time Mote beside bevy_hanabi. It builds both, unless given the programs.
  setup                   Only install the system packages that those need.
  art [WORDS]             Make the textures, models and vector fields under effects/.
                          With WORDS, only those whose path holds one.
  gallery [WORDS]         Draw the library's images in docs/images, or those whose name holds a word.

The first two install what is missing on Debian and Ubuntu, and name it elsewhere.";

/// First arguments with which `mote` opens no window.
const WINDOWLESS: &[&str] =
    &["check", "fmt", "simulate", "render", "bake", "pack", "bench", "help"];

/// The error is a message for the user.
type Outcome<T = ()> = Result<T, String>;

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();
    let outcome = match command.to_str() {
        Some("run") => run(&arguments),
        Some("test") => test(&arguments),
        Some("dist") if arguments.iter().all(|it| it == "--debug") => {
            let profile = if arguments.is_empty() { "release" } else { "dev" };
            setup::provide(Purpose::Build).and_then(|()| dist::dist(profile))
        }
        Some("race") => race::race(&arguments),
        Some("setup") => setup::provide(Purpose::Test),
        Some(job @ ("art" | "gallery")) => {
            finish(cargo("run").args(["--package", "mote-art", "--", job]).args(&arguments))
        }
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
        Some((first, rest)) if first == "--release" => ("release", rest),
        _ => ("dev", arguments),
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

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies in crates/")
}

/// Cargo on this workspace. The working folder stays the user's, so that their paths hold.
fn cargo(verb: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([verb, "--locked", "--manifest-path"]).arg(workspace().join("Cargo.toml"));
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

fn status(command: &mut Command) -> Outcome<ExitStatus> {
    command.status().map_err(|error| format!("cannot start {}: {error}", name(command)))
}

fn name(command: &Command) -> impl Display {
    Path::new(command.get_program()).file_name().unwrap_or_default().display()
}
