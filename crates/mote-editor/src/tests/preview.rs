//! The editor with a GPU behind its viewport.

use mote_stage::Gpu;

use super::*;
use crate::renderer::EditorRenderer;

struct GpuApp {
    app: App,
    renderer: EditorRenderer,
    gpu: Gpu,
}

impl GpuApp {
    /// Paused at `time`, with the table of particles open.
    fn new(emitter: &str, kernel: &str, time: &str) -> Self {
        let project = Project::new();
        project.write("kernels/own.wgsl", kernel);
        project.write("fire.ron", &format!("Effect(version: 1, emitters: [Emitter({emitter})])"));
        Self::of(project.start(Some("fire.ron")), time)
    }

    fn of(mut app: App, time: &str) -> Self {
        let gpu = Gpu::new(None).unwrap();
        let renderer =
            EditorRenderer::new(&gpu, wgpu::TextureFormat::Rgba8Unorm, &mut app.editor().session);
        app.click("Particles");
        app.enter("Time", time);
        Self { app, renderer, gpu }
    }

    #[track_caller]
    fn until(&mut self, what: &str, done: impl Fn(&App) -> bool) {
        let (ctx, deadline) =
            (self.app.harness.ctx.clone(), Instant::now() + Duration::from_secs(120));
        loop {
            let session = &mut self.app.editor().session;
            session.viewport.pixels = None;
            self.renderer.simulate(&ctx, session).unwrap();
            self.gpu.wait().unwrap();
            self.app.harness.step();
            if self.renderer.preview.is_current() && done(&self.app) {
                return;
            }
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn numbers(&mut self) -> Vec<f32> {
        self.app.editor().session.tab.stats.table = None;
        self.until("the table", |app| app.session().tab.stats.table.is_some());
        self.app.session().tab.stats.table.as_ref().unwrap().numbers.clone()
    }
}

#[test]
fn an_edit_while_paused_refreshes_the_frame_and_a_seek_forgets_live_edits() {
    let mut playing = GpuApp::new(
        "emission: [Burst(count: 50)], lifetime: 99, forces: [Drag(rate: 1)]",
        "",
        "0.5",
    );
    let speed = |numbers: &[f32]| glam::Vec3::from_slice(&numbers[3..]).length();
    let first = playing.numbers();
    playing.app.enter("Rate", "2");
    assert!((speed(&playing.numbers()) - (-1f32).exp()).abs() < 1e-4);

    playing.app.press(Key::Space);
    playing.app.enter("Rate", "1");
    playing.until("it to play on", |app| app.session().tab.playback.time() > 0.6);
    playing.app.enter("Time", "0.5");
    assert_eq!(playing.numbers(), first);
}

#[test]
fn the_table_shows_attributes_and_debug_values_and_finds_a_nan_that_is_long_gone() {
    let kernel = "var<private> heat: f32 = 7.0; // @attribute
        fn update(p: ptr<function, Particle>, ctx: Context) {
            heat = max(heat, 1.0);
            debug(heat * 2.0);
            if p.id >= 30u && ctx.time > 0.74 { p.velocity.x = bitcast<f32>(0x7fc00000u + p.id); }
        }";
    let emitter =
        r#"emission: [Burst(count: 40)], lifetime: 9, kernels: [Kernel(file: "own.wgsl")]"#;
    let mut playing = GpuApp::new(emitter, kernel, "2");
    playing.until("the count", |app| app.shows("10 removed for a NaN"));
    playing.until("the debug value", |app| app.shows("heat * 2.0   own.wgsl:4; 14; 14; 30; 0"));
    assert!(
        playing.app.shows("lifetime; heat")
            && playing.app.shows("9.000; 7.000")
            && playing.app.shows("1 problem")
    );
    playing.app.click("Go back to the first: particle 30");
    playing.until("the culprit", |app| app.shows("40 in emitter"));
    assert_eq!((playing.app.session().tab.playback.time() * 60.0).round(), 44.0);
}

#[test]
fn in_a_scene_the_table_lists_one_emitter_of_the_selected_instance() {
    let project = Project::new();
    project.write(
        "fire.ron",
        r#"Effect(version: 1, emitters: [Emitter(name: "few", emission: [Burst(count: 2)], speed: 0),
            Emitter(name: "many", emission: [Burst(count: 5)], speed: 0)])"#,
    );
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(name: "off", effect: "fire.ron", enabled: false),
            Instance(name: "east", effect: "fire.ron", position: (3, 0, 0)), Instance(effect: "fire.ron")])"#,
    );
    let mut playing = GpuApp::of(project.start(Some("camp.ron")), "0.5");
    playing.app.click("east");
    playing.until("the first emitter", |app| app.shows("2 in fire / few"));
    playing.app.choose("Listed emitter", "many");
    playing.until("the second", |app| app.shows("5 in fire / many"));
    assert_eq!(playing.numbers()[..3], [3.0, 0.0, 0.0]);
    playing.app.click("off");
    assert!(playing.app.shows("is not playing"));
}

#[test]
fn a_lost_device_is_reported_and_a_new_one_plays_on_without_the_kernel() {
    let kernel = "fn update(p: ptr<function, Particle>, ctx: Context) { p.position.x = 7.0; }";
    let emitter = r#"emission: [Burst(count: 1)], speed: 0, kernels: [Kernel(file: "own.wgsl")]"#;
    let mut playing = GpuApp::new(emitter, kernel, "0.5");
    assert_eq!(playing.numbers()[0], 7.0);
    playing.app.enter("Name", "kept");

    let GpuApp { mut app, mut renderer, gpu } = playing;
    gpu.device.destroy();
    let (ctx, editor) = (app.harness.ctx.clone(), app.editor());
    let mut draw = || {
        let mut output = egui::FullOutput::default();
        renderer
            .frame(&mut output, |renderer, _| renderer.simulate(&ctx, &mut editor.session))
            .err()
    };
    let cause = (0..100).find_map(|_| draw()).expect("the loss went unnoticed");
    editor.device_lost(&cause);

    let mut playing = GpuApp::of(app, "0.5");
    assert_eq!(playing.numbers()[0], 0.0);
    assert!(playing.app.shows("own.wgsl is held back") && playing.app.shows("1 in kept"));
    playing.app.click("Run it");
    playing.until("the kernel", |app| app.shows("0; 7.000"));
}

#[test]
fn a_kernel_that_has_run_a_step_is_not_blamed_for_a_kill() {
    let emitter = r#"emission: [Burst(count: 1)], kernels: [Kernel(file: "own.wgsl")]"#;
    let mut playing = GpuApp::new(emitter, &push_kernel(1), "0.1");
    playing.until("the trial", |app| app.session().kernel_trial.is_none());
    assert!(playing.app.session().viewport.frames_simulated < 5);
    let project = playing.app.project.clone();
    drop(playing);
    assert!(project.start(Some("fire.ron")).session().preferences.held_kernels.is_empty());
}

#[test]
fn each_tab_gets_its_own_frame_back_and_an_effect_in_place_plays_at_its_instance() {
    let mut playing = GpuApp::new("emission: [Burst(count: 5)], lifetime: 99", "", "0.5");
    let alone = playing.numbers();
    playing.app.project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "fire.ron", position: (-9, 0, 0)),
            Instance(name: "right", effect: "fire.ron", position: (9, 0, 0), start: 3)])"#,
    );
    playing.app.drop_file("camp.ron");
    playing.app.enter("Time", "4");
    playing.until("the scene", |app| app.session().tab.stats.alive() == 10);
    playing.app.show_tab("fire.ron");
    assert_eq!(playing.numbers(), alone);

    playing.app.show_tab("camp.ron");
    playing.app.click("right");
    playing.app.press(Key::P);
    playing.app.enter("Count", "7");
    playing.until("both copies", |app| app.session().tab.stats.alive() == 14);
    assert!((playing.numbers()[0] - 9.0).abs() < 0.1);
}

#[test]
fn scrubbing_replays_clicked_triggers_exactly_until_a_restart() {
    let emitter = r#"emission: [OnTrigger(name: "hit", count: 3)], shape: Cone(angle: 40), lifetime: 99, forces: [CurlNoise()]"#;
    let mut playing = GpuApp::new(emitter, "", "0.5");
    playing.app.press_with(Modifiers::SHIFT, Key::T);
    for place in [glam::Vec3::X, glam::Vec3::Z] {
        playing.until("the playhead", |_| true);
        playing.app.click_at(playing.app.place_of(place * 0.3));
    }
    playing.until("it to play on", |app| app.session().tab.playback.time() > 1.0);
    playing.app.press(Key::Space);
    let (live, time) = (playing.numbers(), playing.app.session().tab.playback.time());
    assert!(playing.app.shows("6 in emitter"));
    playing.app.enter("Time", "0.2");
    playing.until("no particle", |app| !app.shows("6 in emitter"));
    playing.app.enter("Time", &time.to_string());
    assert_eq!(playing.numbers(), live);
    playing.app.click("Timeline");
    assert!(playing.app.shows("Fired trigger 2"));
    playing.app.press(Key::Home);
    assert!(!playing.app.shows("Fired trigger"));
}
