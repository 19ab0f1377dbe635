//! Finds what the machine lacks, and installs it where that is possible.

use std::{env, fs, path::Path, process::Command, sync::LazyLock};

use crate::{Outcome, finish};

/// Each purpose needs all that the ones before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Build,
    Run,
    /// Running where there is no display.
    RunUnseen,
    Test,
}

/// How to detect that a prerequisite is installed.
enum Probe {
    Program(&'static str),
    Library(&'static str),
    CppCompiler,
    VulkanDriver,
    ChineseFont,
    PythonWithVenv,
}

struct Prerequisite {
    from: Purpose,
    what: &'static str,
    debian_package: &'static str,
    sign: Probe,
}

/// What Linux needs. Windows and macOS have their graphics built in, and a C++ compiler beside Rust's linker.
const NEEDS: &[Prerequisite] = {
    use {Probe::*, Purpose::*};
    const fn need(
        from: Purpose,
        what: &'static str,
        package: &'static str,
        sign: Probe,
    ) -> Prerequisite {
        Prerequisite { from, what, debian_package: package, sign }
    }
    &[
        need(Build, "a C++ compiler, for the HLSL compiler", "g++", CppCompiler),
        need(Run, "the Vulkan loader", "libvulkan1", Library("libvulkan.so.1")),
        need(Run, "a Vulkan driver", "mesa-vulkan-drivers", VulkanDriver),
        need(Run, "libX11-xcb", "libx11-xcb1", Library("libX11-xcb.so.1")),
        need(Run, "libXcursor", "libxcursor1", Library("libXcursor.so.1")),
        need(Run, "libXi", "libxi6", Library("libXi.so.6")),
        need(Run, "libxkbcommon-x11", "libxkbcommon-x11-0", Library("libxkbcommon-x11.so.0")),
        need(RunUnseen, "Xvfb, a virtual display", "xvfb", Program("Xvfb")),
        need(RunUnseen, "xauth, for that display", "xauth", Program("xauth")),
        need(Test, "xdotool, which drives the window test", "xdotool", Program("xdotool")),
        need(Test, "a font with Chinese characters", "fonts-wqy-microhei", ChineseFont),
    ]
};

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub fn provide(purpose: Purpose) -> Outcome {
    provide_all(NEEDS.iter().filter(|need| need.from <= purpose))
}

/// For the programs that only one command needs, each with its Debian package.
pub fn provide_programs(programs: &[(&'static str, &'static str)]) -> Outcome {
    let need = |&(what, debian_package): &(&'static str, &'static str)| Prerequisite {
        from: Purpose::Build,
        what,
        debian_package,
        sign: Probe::Program(what),
    };
    provide_all(programs.iter().map(need).collect::<Vec<_>>().iter())
}

pub fn provide_python() -> Outcome {
    let (what, debian_package) = ("Python, with venv", "python3-venv");
    let sign = Probe::PythonWithVenv;
    provide_all([Prerequisite { from: Purpose::Build, what, debian_package, sign }].iter())
}

fn provide_all<'a>(needs: impl Iterator<Item = &'a Prerequisite>) -> Outcome {
    let missing: Vec<_> =
        needs.filter(|need| cfg!(target_os = "linux") && !need.sign.is_there()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("This machine lacks:");
    for need in &missing {
        eprintln!("  {} (Debian's {})", need.what, need.debian_package);
    }
    if !Path::new("/etc/debian_version").exists() {
        eprintln!("Install those with your system's package manager. Trying without them.");
        return Ok(());
    }
    let packages: Vec<_> = missing.iter().map(|need| need.debian_package).collect();
    let by_hand = format!("apt-get install {}", packages.join(" "));
    eprintln!("Installing them now: {by_hand}");
    install(&packages).map_err(|cause| format!("{cause}; as root, run `{by_hand}`"))
}

fn install(packages: &[&str]) -> Outcome {
    let is_root = output_of("id", "-u").trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]);
        // A machine that has just started is often still updating itself.
        command.args(["-o", "DPkg::Lock::Timeout=300"]);
        command
    };
    // One unreachable source fails the update, though the packages may well be in another.
    if let Err(cause) = finish(apt_get().arg("update")) {
        eprintln!("warning: the package lists may be out of date: {cause}");
    }
    finish(apt_get().args(["install", "--no-install-recommends"]).args(packages))
}

impl Probe {
    fn is_there(&self) -> bool {
        static LIBRARIES: LazyLock<String> = LazyLock::new(|| output_of("/sbin/ldconfig", "-p"));
        let is_set = |name| env::var_os(name).is_some();
        match self {
            Self::Program(name) => env::split_paths(&env::var_os("PATH").unwrap_or_default())
                .any(|folder| folder.join(name).is_file()),
            Self::Library(name) => LIBRARIES.split_whitespace().any(|word| word == *name),
            Self::CppCompiler => is_set("CXX") || Self::Program("c++").is_there(),
            Self::VulkanDriver => {
                let folders = ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"];
                is_set("VK_DRIVER_FILES")
                    || is_set("VK_ICD_FILENAMES")
                    || folders.iter().any(|folder| holds_file(Path::new(folder), &[".json"]))
            }
            // Debian's own Python lacks this module.
            Self::PythonWithVenv => {
                !output_of("python3", "-cimport ensurepip; print(1)").is_empty()
            }
            Self::ChineseFont => {
                holds_file(Path::new("/usr/share/fonts"), &["wqy", "CJK", "SourceHan"])
            }
        }
    }
}

/// Whether a file in or under the folder has one of `marks` in its name.
fn holds_file(folder: &Path, marks: &[&str]) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            return holds_file(&entry.path(), marks);
        }
        marks.iter().any(|mark| entry.file_name().to_string_lossy().contains(mark))
    })
}

/// Empty if the program cannot be run.
fn output_of(program: &str, argument: &str) -> String {
    let output = Command::new(program).arg(argument).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
