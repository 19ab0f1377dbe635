use crate::project::{Project, WIND, emitter};

#[test]
fn a_sound_project_passes_with_no_gpu() {
    let project = Project::new();
    project
        .write("shaders/kernels/wind.wgsl", format!("#include \"lib/gust.wgsl\"\n{WIND}"))
        .write("shaders/kernels/lib/gust.wgsl", "const GUST = 2.0;")
        .write("shaders/kernels/.wind.wgsl", "a swap file")
        .write("fx/a.ron", emitter(r#"kernels: [Kernel(file: "wind.wgsl")]"#))
        .write("yard.ron", r#"Scene(version: 1, instances: [Instance(effect: "fx/a.ron")])"#);
    let said = project.run("check . --adapter none", 0);
    assert_eq!(said, ("Checked 3 files: 0 errors, 0 warnings\n".into(), String::new()));
}

#[test]
fn every_fault_is_told_once_at_its_place() {
    let project = Project::new();
    let uses_wind = emitter(r#"kernels: [Kernel(file: "wind.wgsl")]"#);
    project
        .write("k/wind.wgsl", WIND.replace("ctx.dt", "step_size"))
        .write("k/typo.wgsl", WIND.replace("update", "updat"))
        .write("a.ron", &uses_wind)
        .write("b.ron", &uses_wind)
        .write("c.ron", emitter(r#"name: "火花", lifetime: -1"#))
        .write("d.ron", emitter(r#"look: Look(texture: "gone.png")"#));
    let (summary, _) = project.run("--kernels k check .", 1);
    assert_eq!(summary, "Checked 5 files: 3 errors, 1 warning\n");
    let places = [
        "wind.wgsl:5:89: error",
        "c.ron:2:23: error",
        "d.ron:2:21: error",
        "typo.wgsl:1:1: warning",
    ];
    project.expect("check . --kernels k", 1, &places);
    project.expect("check a.ron", 1, &["a.ron:2:24", "cannot find the kernel"]);
    project.expect("check gone.ron", 1, &["gone.ron:1:1", "cannot read"]);
    project.expect("check a.ron --kernels gone", 1, &["kernel folder gone"]);
}

/// Positions alone.
const BARE_TRIANGLE: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "bare.bin", "byteLength": 36}]}"#;

#[test]
fn what_plays_but_can_hardly_be_meant_is_a_warning() {
    let project = Project::new();
    let fields =
        "forces: [Orbit(axis: (0, 0, 0))]),\n(name: \"dust\", emission: [OnHit(of: \"emitter\")]";
    project.write("a.ron", emitter(fields));
    project.expect("check a.ron", 0, &["a.ron:2:22: warning", "a.ron:3:37: warning", "never hits"]);

    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    project.write("bare.bin", corners.as_flattened()).write("bare.gltf", BARE_TRIANGLE);
    let bare = r#"form: Mesh(file: "bare.gltf")"#;
    for (fields, advice) in [
        ("look: Look(form: Flat(normal: (0, 0, 0)))", "form.normal: points nowhere"),
        ("look: Look(form: Axis(axis: (0, 0, 0)))", "form.axis: points nowhere"),
        ("look: Look(form: Surface)", "no surface to follow"),
        ("look: Look(flipbook: Flipbook(columns: 3, rows: 2, frames: 7))", "only 6 frames"),
        (&format!(r#"look: Look({bare}, texture: "builtin:textures/leaf.png")"#), "has no UVs"),
    ] {
        project.write("a.ron", emitter(fields)).expect("check a.ron", 0, &["warning", advice]);
    }
}

#[test]
fn wrong_usage_ends_with_status_2() {
    for arguments in ["check", "fmt", "--nonsense", "a.ron check b.ron", "pack a.ron --set x"] {
        assert_eq!(Project::new().run(arguments, 2).0, "");
    }
}

#[test]
fn all_that_ships_is_sound_and_formatted() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let effects = mote_assets::built_in::names(mote_effect::FileKind::Effect);
    let effects = effects.iter().map(|name| name.replace(mote_effect::BUILT_IN_PREFIX, "effects/"));
    let mut format = Project::new().command("fmt --check");
    format.args(effects);
    for mut command in [Project::new().command("check effects shaders/kernels"), format] {
        let output = command.current_dir(&root).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success());
    }
}

#[test]
fn a_reader_that_has_left_does_not_change_the_status() {
    let project = Project::new();
    project.write("bad.ron", emitter("lifetime: -1"));
    project.write("noted.ron", format!("// A note.\n{}", emitter("")));
    for (arguments, status) in [("check bad.ron", 1), ("pack bad.ron", 1), ("fmt noted.ron", 0)] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = project.command(arguments);
        command.stdout(unread.try_clone().unwrap()).stderr(unread);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}

#[test]
fn a_kernel_that_its_emitter_gives_nothing_to_do_is_a_warning() {
    let project = Project::new();
    let walk = "void update(inout Particle p, Context ctx) { p.size = first_neighbor().found; }";
    let spawn = "struct P { float3 pos; float life; }; RWStructuredBuffer<P> all;
        [numthreads(1, 1, 1)] void Emit(uint id : SV_DispatchThreadID) { all[id].life = 1; }";
    project.write("walk.hlsl", walk).write("spawn.compute", spawn);
    for (kernel, need, warning) in [
        (r#"kernels: [Kernel(file: "walk.hlsl")]"#, "neighbors: Neighbors()", "no `neighbors`"),
        (
            r#"full_kernel: FullKernel(file: "spawn.compute", passes: [Pass(entry: "Emit", threads: SpawnCount)])"#,
            "emission: [Burst()]",
            "no `emission`",
        ),
    ] {
        project.write("a.ron", emitter(kernel)).expect("check a.ron", 0, &[warning]);
        project.write("a.ron", emitter(&format!("{kernel}, {need}")));
        assert_eq!(project.run("check a.ron", 0).1, "");
    }
}

#[test]
fn a_kernel_is_not_opened_as_an_effect() {
    let project = Project::new();
    project.write("wind.wgsl", WIND);
    for arguments in ["wind.wgsl", "simulate wind.wgsl --time 1"] {
        let (_, said) = project.run(arguments, 1);
        assert!(said.contains("this is a kernel") && said.matches("error").count() == 1, "{said}");
    }
}
