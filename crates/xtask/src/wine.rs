//! Builds the Windows archive on Linux, checks its programs under Wine, and runs the tests there.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{
    Outcome, dist, finish, output,
    setup::{self, Purpose},
    targets::{self, MINGW_GCC, WINDOWS},
    workspace,
};

/// The libraries that are part of Windows 10, other than those whose names start with `api-ms-win-`.
const SYSTEM_LIBRARIES: &str = "advapi32 bcrypt bcryptprimitives combase comctl32 dcomp dwmapi dxgi gdi32 imm32 \
    kernel32 msvcrt ntdll ole32 oleaut32 rpcrt4 setupapi shell32 shlwapi user32 userenv uxtheme ws2_32";
/// The test binaries whose code differs between systems: they read, write, watch or start things.
const TESTS: [&str; 4] = ["effect", "kernel", "assets", "project"];
const PATIENCE: Duration = Duration::from_secs(300);

const EFFECT: &str = r#"Effect(version: 1, emitters: [Emitter(emission: [Burst(count: 123)], lifetime: 3000,
    speed: 0, shape: Sphere(radius: 0.5), kernels: [Kernel(file: "lift.hlsl")])])"#;
const KERNEL: &str = "void update(inout Particle p, Context ctx) { p.position.y = 2.5; }";

pub fn check() -> Outcome {
    setup::provide(Purpose::Test)?;
    setup::provide_programs(&[("wine", "wine"), ("xwd", "x11-apps"), ("convert", "imagemagick")])?;
    let built = dist::dist(&dist::Options { is_debug: true, target: WINDOWS.into() })?;
    let wine = Wine::start()?;
    finish(Command::new("bsdtar").arg("-xf").arg(&built.archive).current_dir(&wine.project))?;
    let unpacked = wine.project.join(built.folder.file_name().unwrap_or_default());
    let [exe, com] = ["mote.exe", "mote.com"].map(|name| unpacked.join(name));
    check_headers(&exe, "(Windows GUI)")?;
    check_headers(&com, "(Windows CUI)")?;
    write(&wine.project.join("lift.ron"), EFFECT)?;
    write(&wine.project.join("lift.hlsl"), KERNEL)?;
    check_commands(&wine, &exe)?;
    check_commands(&wine, &com)?;
    check_editor(&wine, &exe)?;

    let mut tests = targets::cargo_for("test", WINDOWS)?;
    targets::without_optimising(targets::with_mingw(&mut tests)?);
    wine.configure(&mut tests).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    finish(
        tests.args(["--workspace", "--no-fail-fast"]).args(TESTS.map(|it| format!("--test={it}"))),
    )
}

fn check_headers(program: &Path, subsystem: &str) -> Outcome {
    let headers = output(Command::new("x86_64-w64-mingw32-objdump").arg("-p").arg(program))?;
    expect(&format!("{} is {subsystem}", program.display()), headers.contains(subsystem))?;
    let imports = headers.lines().filter_map(|line| line.trim().strip_prefix("DLL Name: "));
    let is_foreign = |name: &String| {
        let mut system = SYSTEM_LIBRARIES.split_whitespace();
        !name.starts_with("api-ms-win-") && !system.any(|it| *name == format!("{it}.dll"))
    };
    let foreign: Vec<_> = imports.map(str::to_lowercase).filter(is_foreign).collect();
    expect(&format!("it needs no DLL but Windows's own {foreign:?}"), foreign.is_empty())
}

fn check_commands(wine: &Wine, program: &Path) -> Outcome {
    let run = |arguments: &str| output(wine.command(program).args(arguments.split(' ')));
    let simulated =
        run("simulate lift.ron --time 0.5 --particles")?.replace(char::is_whitespace, "");
    expect(
        "simulate runs an HLSL kernel",
        simulated.contains("\"alive\":123") && simulated.contains(",2.5,"),
    )?;
    let packed = run("pack lift.ron --out lift.motepack")?;
    expect("pack prints its file", packed.trim() == "lift.motepack")?;
    run("render lift.motepack --time 0.5 --size 64x64 --out lift.png")?;
    expect("render writes a picture", fs::remove_file(wine.project.join("lift.png")).is_ok())?;
    let failed = wine.command(program).args(["check", "missing.ron"]).output();
    let is_reported = failed.is_ok_and(|it| {
        it.status.code() == Some(1) && String::from_utf8_lossy(&it.stderr).contains("missing.ron")
    });
    expect("a failure has its message and status", is_reported)
}

fn check_editor(wine: &Wine, program: &Path) -> Outcome {
    let log = wine.project.join("widgets.json");
    let mut command = wine.command(program);
    command.arg("lift.ron").env("MOTE_WIDGET_LOG", "widgets.json");
    let mut editor =
        Running(command.spawn().map_err(|error| format!("cannot start wine: {error}"))?);
    let shows = |text: &str| fs::read_to_string(&log).is_ok_and(|frame| frame.contains(text));
    let xdotool = |arguments: &str| {
        finish(wine.configure(&mut Command::new("xdotool")).args(arguments.split(' ')))
    };

    until("the editor plays the effect", || shows("123 particles") && shows("No problems"))?;
    write(&wine.project.join("lift.hlsl"), &KERNEL.replace("2.5", "height"))?;
    until("it notices a broken kernel", || shows("1 problem"))?;
    write(&wine.project.join("lift.hlsl"), &KERNEL.replace("2.5", "1"))?;
    until("it reloads the mended one", || shows("No problems"))?;
    xdotool("mousemove 600 300 search --name Mote windowfocus --sync key shift+a")?;
    until("a key adds an emitter", || shows("lift.ron* - Mote"))?;
    xdotool("key ctrl+s")?;
    let saved = || fs::read_to_string(wine.project.join("lift.ron")).unwrap_or_default();
    until("it saves", || saved().matches("Emitter(").count() == 2 && shows("lift.ron - Mote"))?;

    let [dump, picture] = ["editor.xwd", "editor.png"].map(|name| folder().join(name));
    finish(wine.configure(&mut Command::new("xwd")).args(["-root", "-silent", "-out"]).arg(&dump))?;
    finish(Command::new("convert").args([&dump, &picture]))?;
    println!("A screenshot is in {}", picture.display());
    xdotool("key ctrl+q")?;
    until("it quits", || editor.0.try_wait().is_ok_and(|it| it.is_some_and(|it| it.success())))
}

/// A child that ends with the check, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// A Wine prefix and a virtual display of their own, and an empty folder to work in.
struct Wine {
    project: PathBuf,
    display: String,
    _server: Running,
}

impl Wine {
    fn start() -> Outcome<Self> {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1280x800x24",
        ]);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.map_err(|error| format!("cannot start Xvfb: {error}"))?);
        let number =
            server.0.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let display = format!(":{}", number.ok_or("Xvfb did not start")?);
        // Outside the checkout, whose own kernel folder would otherwise be found.
        let project = env::temp_dir().join(format!("mote wine {}", std::process::id()));
        for folder in [&project, &folder()] {
            fs::create_dir_all(folder)
                .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        }
        let wine = Self { project, display, _server: server };
        finish(wine.command(Path::new("wineboot")).arg("--init"))?;
        // An editor that an earlier check killed would be offered for recovery.
        for user in
            fs::read_dir(folder().join("prefix/drive_c/users")).into_iter().flatten().flatten()
        {
            for settings in ["AppData/Local/mote", "AppData/Roaming/mote"] {
                fs::remove_dir_all(user.path().join(settings)).ok();
            }
        }

        // Wine 8 lacks the library that Rust takes random numbers from. This one forwards to an older function.
        let exports = folder().join("bcryptprimitives.def");
        write(&exports, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")?;
        let library = folder().join("prefix/drive_c/windows/system32/bcryptprimitives.dll");
        finish(Command::new(MINGW_GCC).arg("-shared").arg(exports).arg("-o").arg(library))?;
        Ok(wine)
    }

    fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("WINEPREFIX", folder().join("prefix")).env("WINEDEBUG", "-all");
        // Without those two, a new prefix offers to download .NET and a browser.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml=").env("LC_ALL", "C.UTF-8");
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY")
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new("wine");
        self.configure(&mut command).arg(program).current_dir(&self.project);
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.configure(&mut Command::new("wineserver")).arg("--kill").status().ok();
        fs::remove_dir_all(&self.project).ok();
    }
}

fn folder() -> PathBuf {
    workspace().join("target/wine")
}

fn write(file: &Path, text: &str) -> Outcome {
    fs::write(file, text).map_err(|error| format!("cannot write {}: {error}", file.display()))
}

fn expect(claim: &str, holds: bool) -> Outcome {
    if !holds {
        return Err(format!("this does not hold: {claim}"));
    }
    println!("ok: {claim}");
    Ok(())
}

fn until(claim: &str, mut holds: impl FnMut() -> bool) -> Outcome {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        if Instant::now() > deadline {
            return expect(claim, false);
        }
        thread::sleep(Duration::from_millis(100));
    }
    expect(claim, true)
}
