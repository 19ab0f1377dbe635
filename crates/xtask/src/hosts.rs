//! Builds and checks what is under `hosts/`: the JavaScript package, and the Bevy plug-in.

use std::{
    env::consts::EXE_SUFFIX,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Outcome, cargo, cargo_in, finish, json_paths, output,
    setup::{self, Purpose},
    targets::{self, WEB},
    workspace,
};

/// Builds the package, and a static gallery of the library that uses it.
pub fn web(arguments: &[OsString]) -> Outcome {
    if let Some(unknown) = arguments.iter().find(|it| *it != "--debug" && *it != "--serve") {
        return Err(format!("`web` takes --debug and --serve, not {}", unknown.display()));
    }
    let has = |flag: &str| arguments.iter().any(|it| it == flag);
    setup::provide(Purpose::Build)?;
    build_package(if has("--debug") { "dev" } else { "web" })?;

    let site = workspace().join("target/gallery");
    let emptied = if site.exists() { fs::remove_dir_all(&site) } else { Ok(()) };
    emptied
        .and_then(|()| fs::create_dir_all(site.join("packs")))
        .map_err(|error| format!("cannot empty {}: {error}", site.display()))?;
    finish(cargo("run").args(["--package", "mote-art", "--", "packs"]).arg(site.join("packs")))?;
    let tool = |name| finish(Command::new("node").arg(package().join(name)).arg(&site));
    tool("tools/gallery.js")?;
    println!("{}", site.display());
    if has("--serve") { tool("tools/serve.js") } else { Ok(()) }
}

/// Lints and type-checks the package, and runs its tests in headless Chromium.
pub fn check_web() -> Outcome {
    setup::provide(Purpose::Run)?;
    if std::env::var_os("CHROMIUM").is_none() {
        setup::provide_programs(&[("chromium", "chromium")])?;
    }
    build_package("dev")?;
    finish(npm().args(["run", "check"]))?;
    finish(npm().arg("test").env("MOTE", build_mote()?))
}

/// Runs the plug-in's tests, and its example that checks its own pixels.
pub fn check_bevy() -> Outcome {
    setup::provide(Purpose::Run)?;
    let (mote, plugin) = (build_mote()?, workspace().join("hosts/bevy"));
    finish(Command::new(cargo("fmt").get_program()).args(["fmt", "--check"]).current_dir(&plugin))?;
    let on_plugin = |verb| {
        // The lock file is not held to, since it also lists what mote-runtime depends on.
        let mut command = cargo_in(&plugin, verb);
        // Bevy asks for a later Rust than it needs.
        command
            .args(["--ignore-rust-version", "--target-dir"])
            .arg(workspace().join("target/bevy"));
        command.env("MOTE", &mote);
        command
    };
    finish(&mut on_plugin("test"))?;
    let picture = workspace().join("target/bevy/headless.png");
    finish(on_plugin("run").args(["--example", "headless", "--"]).arg(picture))
}

fn package() -> PathBuf {
    workspace().join("hosts/web")
}

fn npm() -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(package());
    command
}

/// Fills the package's `wasm` and `dist` folders.
fn build_package(profile: &str) -> Outcome {
    setup::provide_programs(&[("npm", "npm")])?;
    let mut build = targets::cargo_for("build", WEB)?;
    finish(targets::without_optimising(&mut build).args([
        "--package",
        "mote-web",
        "--profile",
        profile,
    ]))?;
    let folder = if profile == "dev" { "debug" } else { profile };
    let module = targets::folder().join(WEB).join(folder).join("mote_web.wasm");

    let mut bindgen = cargo_in(&package().join("bindgen"), "run");
    bindgen.args(["--locked", "--target-dir"]).arg(workspace().join("target/bindgen"));
    finish(bindgen.arg("--").arg(module).arg(package().join("wasm")))?;
    finish(npm().args(["ci", "--no-audit", "--no-fund"]))?;
    finish(npm().args(["run", "build"]))
}

/// Builds the `mote` program as `cargo xtask test` does, so that no dependency is built twice.
fn build_mote() -> Outcome<PathBuf> {
    let mut build = cargo("test");
    build.args(["--workspace", "--test", "mote", "--no-run"]);
    let built = output(build.args(["--message-format", "json-render-diagnostics"]))?;
    let name = format!("mote{EXE_SUFFIX}");
    let mut programs = json_paths(&built, "executable");
    programs.find(|it| it.ends_with(Path::new(&name))).ok_or("cargo built no program".into())
}
