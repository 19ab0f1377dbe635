//! The editor in a real window.
#![cfg(target_os = "linux")]

mod desktop;

use desktop::Desktop;

use crate::project::{Project, emitter};

const KERNEL: &str = "shaders/kernels/paint.wgsl";
const PAINT: &str = "struct Params {
    green: f32, // @range(0, 1)
}
var<uniform> params: Params;
fn update(p: ptr<function, Particle>, ctx: Context) {
    let green = step(0.2, params.green);
    p.color = vec4f(1.0 - green, green, 0.0, 1.0);
}
";

const WHITE: [bool; 3] = [true; 3];
const RED: [bool; 3] = [true, false, false];
const GREEN: [bool; 3] = [false, true, false];
const CYAN: [bool; 3] = [false, true, true];

/// One white particle that stands still, where the camera looks.
fn lamp(fields: &str) -> Project {
    let project = Project::new();
    let lamp = "position: (0, 1, 0), emission: [Burst(count: 1)], lifetime: 3000, speed: 0, look: Look(size: 1, blend: Cutout()),";
    // A tone map would mix the channels.
    let effect = emitter(&format!("{lamp} {fields}"))
        .replace("emitters:", "stage: Stage(tone_map: Off), emitters:");
    project.write("lamp.ron", effect).write("shaders/kernels/notes.txt", "");
    project
}

#[test]
fn a_kernel_is_dropped_in_tuned_broken_mended_and_saved() {
    let project = lamp("");
    let mut desktop = Desktop::new(&project);
    desktop.start("lamp.ron", "1");
    assert_eq!(desktop.frame()["title"], "lamp.ron - Mote");
    desktop.until_lit(WHITE);

    project.write(KERNEL, PAINT);
    desktop.click("Go to Kernels");
    desktop.click("Add to kernels");
    desktop.click("paint.wgsl");
    desktop.until_lit(RED);
    assert_eq!(desktop.frame()["title"], "lamp.ron* - Mote");

    let clock = |desktop: &Desktop<'_>| desktop.widget("Time").unwrap()["number"].as_f64().unwrap();
    let before = clock(&desktop);
    desktop.drag("Green", 80);
    desktop.until_lit(GREEN);
    assert!(clock(&desktop) > before, "an edit restarted the effect");
    let green = desktop.widget("Green").unwrap()["number"].clone();

    project.write(KERNEL, PAINT.replace("0.0, 1.0", "blue, 1.0"));
    desktop.until_shown("paint.wgsl is stale");
    desktop.click("1 problem");
    desktop.until_shown("paint.wgsl:7:41");
    assert_eq!(desktop.lit(), GREEN);

    project.write(KERNEL, PAINT.replace("0.0, 1.0", "1.0, 1.0"));
    desktop.until_lit(CYAN);
    assert!(desktop.shows("No problems") && !desktop.shows("stale"));

    desktop.click("Timeline");
    desktop.act("key ctrl+s");
    desktop.until("the save", |desktop| desktop.frame()["title"] == "lamp.ron - Mote");
    assert!(
        String::from_utf8(project.read("lamp.ron"))
            .unwrap()
            .contains(&format!(r#""green": {green}"#))
    );
    desktop.quit();

    desktop.start("lamp.ron", "1");
    desktop.until_lit(CYAN);
    assert_eq!(desktop.widget("Green").unwrap()["number"], green);
    assert!(!desktop.shows("Recover"));
}

#[test]
fn each_texture_that_a_kernel_writes_is_shown_and_offered_to_looks() {
    let source = "RWTexture2D<float> heat; RWTexture3D<int> counts;
        [numthreads(8, 8, 1)] void Warm(uint3 id : SV_DispatchThreadID) { heat[id.xy] = id.x * 0.5; }
        [numthreads(4, 4, 4)] void Count(uint3 id : SV_DispatchThreadID) { counts[id] = (int)id.z - 2; }";
    let project = Project::new();
    let fields = r#"full_kernel: FullKernel(file: "own.compute", sizes: {"heat": TextureSize(width: 8, height: 4)})"#;
    project.write("own.compute", source).write("a.ron", emitter(fields));
    let mut desktop = Desktop::new(&project);
    desktop.start("a.ron", "1");
    desktop.click("Particles");
    desktop.until_shown("8 × 4\n0.000 to 3.500");
    desktop.until_shown("32 × 32 × 32\n-2 to 29");
    let side = |name: &str, edges: [usize; 2]| {
        let picture = desktop.widget(&format!("Texture {name}")).unwrap();
        let [from, to] = edges.map(|edge| picture["pixels"][edge].as_f64().unwrap());
        to - from
    };
    assert_eq!(
        (side("heat", [0, 2]), side("heat", [1, 3]), side("counts", [1, 3])),
        (96.0, 48.0, 96.0)
    );

    desktop.click("Go to Material");
    desktop.click("Texture");
    desktop.until_shown("kernel:heat");
    assert!(!desktop.shows("kernel:counts"));
}

#[test]
fn the_window_survives_any_size() {
    let project = lamp(r#"kernels: [Kernel(file: "paint.wgsl")]"#);
    project.write(KERNEL, PAINT);
    let mut desktop = Desktop::new(&project);
    desktop.start("lamp.ron", "1.25");
    desktop.until_lit(RED);
    for size in ["1 1", "9000 100", "60 700", "1000 700"] {
        desktop.on_window(&format!("windowsize {size}"));
        desktop.let_frames_pass();
    }
    desktop.until_lit(RED);
}

#[test]
fn a_signal_in_the_middle_of_a_drag_loses_nothing() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A signal that this process ignores, as under `nohup`, is ignored by the editor too.
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    let ignored = u64::from_str_radix(ignored.trim(), 16).unwrap();
    let signals = [SIGTERM, SIGHUP, SIGINT].into_iter().filter(|it| ignored >> (it - 1) & 1 == 0);

    let project = lamp("");
    let mut desktop = Desktop::new(&project);
    let start = |desktop: &Desktop<'_>| desktop.widget("Start").unwrap()["number"].clone();
    desktop.start("lamp.ron", "1");
    for signal in signals {
        let before = start(&desktop);
        desktop.point_at("Start");
        for action in ["mousedown 1", "mousemove_relative 10 0", "mousemove_relative 10 0"] {
            desktop.act(action);
        }
        let dragged = start(&desktop);
        assert_ne!(dragged, before);
        desktop.end_with(signal);
        desktop.xdotool("mouseup 1");

        desktop.start("lamp.ron", "1");
        desktop.click("Recover");
        assert_eq!(start(&desktop), dragged, "signal {signal}");
    }
}
