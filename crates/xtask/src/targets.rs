//! Cargo for a target other than this machine's own, with a standard library for it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Outcome, cargo, finish, output, setup, workspace};

pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub const WEB: &str = "wasm32-unknown-unknown";
pub const MACOS: &str = "aarch64-apple-darwin";
pub const MINGW_GCC: &str = "x86_64-w64-mingw32-gcc-posix";

/// Cargo on this workspace, building for `target` into [`folder`].
///
/// Its standard library comes from rustup. Where rustup has none to give, cargo builds one from source.
pub fn cargo_for(verb: &str, target: &str) -> Outcome<Command> {
    let mut command = cargo(verb);
    command.args(["--target", target, "--target-dir"]).arg(folder());
    let sysroot = PathBuf::from(rustc(&["--print", "sysroot"])?);
    if !sysroot.join("lib/rustlib").join(target).is_dir() && !rustup_adds(target) {
        let panic = if target.starts_with("wasm") { "panic_abort" } else { "panic_unwind" };
        command.arg(format!("-Zbuild-std=std,{panic}")).env("RUSTC_BOOTSTRAP", "1");
        // Cargo has no stable way to name the source, and this one leaves the toolchain as it is.
        command.env("__CARGO_TESTS_ONLY_SRC_ROOT", standard_library_source(&sysroot)?);
    }
    Ok(command)
}

/// Has cargo build [`WINDOWS`] on Linux. The C++ library needs the flavour of MinGW that has POSIX threads.
pub fn with_mingw(command: &mut Command) -> Outcome<&mut Command> {
    const CXX: &str = "x86_64-w64-mingw32-g++-posix";
    setup::provide_programs(&[(CXX, "g++-mingw-w64-x86-64-posix")])?;
    command.env("CC_x86_64_pc_windows_gnu", MINGW_GCC).env("CXX_x86_64_pc_windows_gnu", CXX);
    Ok(command.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER", MINGW_GCC))
}

/// Spares cargo the time of optimising dependencies, which the dev profile otherwise does.
pub fn without_optimising(command: &mut Command) -> &mut Command {
    command.args(["--config", "profile.dev.package.\"*\".opt-level=0"])
}

/// It is apart from the usual one, since build scripts run again whenever `RUSTC_BOOTSTRAP` changes.
pub fn folder() -> PathBuf {
    workspace().join("target/cross")
}

/// The target that rustc builds for by default.
pub fn host() -> Outcome<String> {
    rustc(&["--print", "host-tuple"])
}

/// Runs clippy on all the code that Windows, macOS and the web compile.
pub fn clippy() -> Outcome {
    for target in [WINDOWS, MACOS] {
        let mut command = cargo_for("clippy", target)?;
        // Nothing is linked, so the C and C++ libraries need no compiler for that system.
        for tool in ["CC", "CXX", "AR"] {
            command.env(format!("{tool}_{}", target.replace('-', "_")), "true");
        }
        without_optimising(&mut command).env("SDKROOT", folder());
        finish(command.args(["--workspace", "--all-targets", "--", "-D", "warnings"]))?;
    }
    let mut command = cargo_for("clippy", WEB)?;
    without_optimising(&mut command).args(["--package", "mote-web", "--", "-D", "warnings"]);
    // A `File` has nothing to close on this target, so clippy would object to each one that is dropped early.
    finish(command.args(["-A", "clippy::drop_non_drop"]))
}

fn rustup_adds(target: &str) -> bool {
    let mut rustup = Command::new("rustup");
    rustup.args(["target", "add", target]).env("RUSTUP_MAX_RETRIES", "0").stderr(Stdio::null());
    rustup.status().is_ok_and(|status| status.success())
}

/// The toolchain's own copy, or else conda-forge's of the same version.
fn standard_library_source(sysroot: &Path) -> Outcome<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    if sysroot.join(LIBRARY).is_dir() {
        return Ok(sysroot.join(LIBRARY));
    }
    let version = rustc(&["--version"])?.split(' ').nth(1).unwrap_or_default().to_owned();
    let installed = from_conda_forge("rust-src", &version).map_err(|cause| {
        format!(
            "rustup cannot add that target, and the standard library's source is missing: {cause}"
        )
    })?;
    Ok(installed.join(LIBRARY))
}

/// Installs one package without its dependencies, the first time, and returns the folder that holds it.
pub fn from_conda_forge(package: &str, version: &str) -> Outcome<PathBuf> {
    let prefix = workspace().join(format!("target/tools/{package}-{version}"));
    let finished = prefix.join(".installed");
    if !finished.exists() {
        let mut install = Command::new("micromamba");
        install.args(["create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge"]);
        finish(install.arg("--prefix").arg(&prefix).arg(format!("{package}={version}")))?;
        fs::write(&finished, "")
            .map_err(|error| format!("cannot write {}: {error}", finished.display()))?;
    }
    Ok(prefix)
}

fn rustc(arguments: &[&str]) -> Outcome<String> {
    Ok(output(Command::new("rustc").args(arguments))?.trim().to_owned())
}
