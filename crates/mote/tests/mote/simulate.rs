use serde_json::json;

use crate::project::{Project, WIND, emitter};

#[test]
fn the_state_has_the_promised_keys_and_the_nearest_step() {
    let project = Project::new();
    project.write("a.ron", emitter(r#"name: "sparks", emission: [Continuous(rate: 100)], lifetime: 0.8, shape: Disc(radius: 0), speed: 2"#));
    let state = project.simulate("a.ron --time 1.005");
    let reserved = state["pool"]["reserved"].as_u64().unwrap();
    assert!((80..=256).contains(&reserved), "{reserved}");
    let counts = json!({"name": "sparks", "spawned": 100, "alive": 80, "dropped": 0, "non_finite": 0, "hits": 0});
    let pool = json!({"reserved": reserved, "bytes": reserved * 32});
    assert_eq!(state, json!({"time": 1.0, "pool": pool, "emitters": [counts], "fluids": []}));

    let state = project.simulate("a.ron --time 1 --particles");
    let particles = state["emitters"][0]["particles"].as_array().unwrap();
    assert!(particles.iter().map(|it| it["id"].as_u64().unwrap()).eq(20..100));
    let first = &particles[0];
    assert_eq!((&first["velocity"], &first["lifetime"]), (&json!([0.0, 2.0, 0.0]), &json!(0.8)));
    for (found, expected) in [(&first["age"], 0.79), (&first["position"][1], 1.58)] {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-4, "{first}");
    }
}

#[test]
fn the_frame_rate_changes_nothing_and_triggers_overlap() {
    let project = Project::new();
    let fields = r#"emission: [Continuous(rate: 33), OnTrigger(name: "pop")], lifetime: 2, forces: [Gravity(), CurlNoise()]"#;
    project.write("a.ron", emitter(fields));
    let arguments = "a.ron --time 1 --particles --trigger pop@0 --trigger pop@0.51";
    let expected = project.simulate(arguments);
    assert_eq!(expected["emitters"][0]["alive"], 233);
    for fps in ["0.3", "29.97", "144"] {
        assert_eq!(project.simulate(&format!("{arguments} --fps {fps}")), expected, "{fps}");
    }
    project.expect("simulate a.ron --time 1 --trigger pup@0", 1, &["\"pup\"", "\"pop\""]);
}

#[test]
fn a_full_pool_and_nan_are_counted_and_warned_of() {
    let project = Project::new();
    project
        .write("full.ron", emitter("emission: [Burst(count: 1000)]"))
        .write("nan.wgsl", WIND.replace("params.strength * ctx.dt", "sqrt(-params.strength)"))
        .write(
            "nan.ron",
            emitter(r#"emission: [Burst(count: 10)], kernels: [Kernel(file: "nan.wgsl")]"#),
        );
    let state = project.simulate("full.ron --time 0 --pool 100");
    let counts = [
        &state["pool"]["reserved"],
        &state["emitters"][0]["spawned"],
        &state["emitters"][0]["dropped"],
    ];
    assert_eq!(counts, [128, 128, 872]);
    project.expect("simulate full.ron --time 0 --pool 100", 0, &["warning", "dropped 872"]);
    assert_eq!(project.simulate("nan.ron --time 0.1")["emitters"][0]["non_finite"], 10);
    project.expect("simulate nan.ron --time 0.1", 0, &["warning", "lost 10", "NaN"]);
}

#[test]
fn a_scene_plays_each_instance_with_its_own_settings() {
    let project = Project::new();
    project
        .write(
            "fire.ron",
            r#"Effect(version: 1, emitters: [Emitter(emission: [Continuous(rate: 100)], lifetime: 5)],
                parameters: [Parameter(value: Number(max: 5), drives: [Drive(field: "emission[0].rate")])])"#,
        )
        .write(
            "yard.ron",
            r#"Scene(version: 1, thinning: Thinning(from: 10, until: 100), instances: [
                Instance(effect: "fire.ron"),
                Instance(effect: "fire.ron", enabled: false),
                Instance(name: "late", effect: "fire.ron", start: 0.5, position: (55, 0, 0)),
                Instance(effect: "fire.ron", overrides: {"Intensity": 3}, position: (500, 0, 0)),
            ])"#,
        );
    let spawned = |arguments: &str| {
        let state = project.simulate(&format!("{arguments} --time 2"));
        let pair = |it: &serde_json::Value| json!([it["instance"], it["spawned"]]);
        json!(state["emitters"].as_array().unwrap().iter().map(pair).collect::<Vec<_>>())
    };
    assert_eq!(spawned("fire.ron --set Intensity=2.5"), json!([[null, 500]]));
    assert_eq!(spawned("yard.ron"), json!([[0, 200], [2, 150], [3, 600]]));
    assert_eq!(
        spawned("yard.ron --set Intensity=2 --set late.Intensity=4"),
        json!([[0, 400], [2, 600], [3, 400]])
    );
    assert_eq!(spawned("yard.ron --thin-from 0,0,0"), json!([[0, 200], [2, 82], [3, 0]]));
}

#[test]
fn faulty_input_gives_status_1_wrong_usage_2_and_neither_a_result() {
    let project = Project::new();
    project
        .write("a.ron", emitter(""))
        .write("b.ron", emitter(r#"kernels: [Kernel(file: "gone.hlsl")]"#));
    for (arguments, status, message) in [
        ("b.ron --time 1", 1, "b.ron:2:24"),
        ("a.ron --time 1 --adapter no-such-card", 1, "no-such-card"),
        ("a.ron --time -1", 2, "from 0 to 3600"),
        ("a.ron --time 1e9", 2, "from 0 to 3600"),
        ("a.ron --time NaN", 2, "from 0 to 3600"),
        ("a.ron --time 1 --fps 0", 2, "frames a second"),
        ("a.ron", 2, "--time"),
    ] {
        let (stdout, stderr) = project.run(&format!("simulate {arguments}"), status);
        assert!(stdout.is_empty() && stderr.contains(message), "{arguments}: {stderr}");
    }
}

#[test]
fn a_kernels_attributes_and_debug_values_are_listed_and_counters_are_warned_of() {
    let project = Project::new();
    let kernel = "var<private> heat: f32; // @attribute
fn spawn(p: ptr<function, Particle>, ctx: Context) { heat = f32(p.id) * 2.5; }
fn update(p: ptr<function, Particle>, ctx: Context) {
    debug(heat);
}";
    project
        .write("heat.wgsl", kernel)
        .write(
            "a.ron",
            emitter(r#"emission: [Burst(count: 3)], kernels: [Kernel(file: "heat.wgsl")]"#),
        )
        .write(
            "full.ron",
            emitter(r#"full_kernel: FullKernel(file: "fountain.compute", capacity: 64)"#),
        );
    let state = project.simulate("a.ron --time 0.1 --particles");
    assert_eq!(state["emitters"][0]["particles"][2]["attributes"], json!({"heat": [5.0]}));
    let debug = &state["emitters"][0]["debug"][0];
    assert_eq!([&debug["line"], &debug["calls"]], [4, 3]);
    assert_eq!([&debug["min"], &debug["max"]], [&json!([0.0]), &json!([5.0])]);
    project.expect(
        "simulate full.ron --time 0.1",
        0,
        &["warning", "fountain.compute uses counters"],
    );
}

#[test]
fn a_kernel_gets_the_camera_of_a_simulation_and_of_a_single_frame() {
    let project = Project::new();
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Follow() { positions[0] += (_WorldSpaceCameraPos - float3(0, 0, 2)) / 60; }";
    let fields = r#"full_kernel: FullKernel(file: "k.compute", capacity: 1, start: {}), look: Look(size: 1)"#;
    project.write("k.compute", source).write("a.ron", emitter(fields));
    let view = "a.ron --time 1 --camera 30,0,2 --target 30,0,0";
    let state = project.simulate(&format!("{view} --particles"));
    let x = state["emitters"][0]["particles"][0]["position"][0].as_f64().unwrap();
    assert!((x - 30.0).abs() < 1e-3, "{x}");
    project.run(&format!("render {view} --raw --size 16x16 --out a.png"), 0);
    assert!(project.image("a.png").to_rgb8()[(8, 8)][0] > 200);
}

#[test]
fn a_trigger_carries_a_position_a_normal_and_a_colour() {
    let project = Project::new();
    let fields = r#"emission: [OnTrigger(name: "hit", count: 1, take_color: true)], shape: Disc(radius: 0), lifetime: 2"#;
    project.write("a.ron", emitter(fields));
    let hits =
        "--trigger hit@0:1,2,3:-4,0,0:0.5,0,0 --trigger hit@0:-1,0,0 --trigger hit@0:::0,2,0,0.5";
    let state = project.simulate(&format!("a.ron --time 0 --particles {hits}"));
    let particles = state["emitters"][0]["particles"].as_array().unwrap();
    let rounded = |list: &serde_json::Value| -> Vec<f64> {
        list.as_array()
            .unwrap()
            .iter()
            .map(|it| (it.as_f64().unwrap() * 1e4).round() / 1e4)
            .collect()
    };
    let all = |key: &str| particles.iter().map(|it| rounded(&it[key])).collect::<Vec<_>>();
    assert_eq!(all("position"), [[1.0, 2.0, 3.0], [-1.0, 0.0, 0.0], [0.0; 3]]);
    assert_eq!(all("velocity"), [[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_eq!(all("color"), [[0.5, 0.0, 0.0, 1.0], [1.0; 4], [0.0, 2.0, 0.0, 0.5]]);
    for wrong in ["1,2", "1,2,x", "1,2,nan", "1,2,3:0,1,0:1,1,1:9"] {
        project.expect(
            &format!("simulate a.ron --time 0 --trigger hit@0:{wrong}"),
            2,
            &["--trigger"],
        );
    }
}

#[test]
fn keyframes_play_and_set_takes_their_place() {
    let project = Project::new();
    project.write(
        "a.ron",
        r#"Effect(version: 1, parameters: [Parameter(name: "Lift", value: Number(max: 9), drives: [Drive(field: "position[1]", how: Set)],
            keyframes: Track(keys: [Keyframe(value: 0, interpolation: Linear), Keyframe(time: 1, value: 8)]))],
            emitters: [Emitter(start: 0.5, emission: [Burst(count: 1)], speed: 0)])"#,
    );
    for (arguments, height) in [("", 4.0), ("--set Lift=2", 2.0)] {
        let state = project.simulate(format!("a.ron --time 1 --particles {arguments}").trim());
        assert_eq!(state["emitters"][0]["particles"][0]["position"][1], height);
    }
}
