//! Hook kernels in both languages, on the GPU.

use glam::Vec3;
use mote_playback::Trigger;
use mote_runtime::TriggerPayload;

use crate::play::{GPU, Play, assert_near};

fn burst(count: u32, kernels: &str) -> String {
    format!(
        "Emitter(emission: [Burst(count: {count})], speed: 0, lifetime: 10, kernels: [{kernels}])"
    )
}

/// The two kernels as files, and a use of each with `values`.
fn pair(
    declarations: [&str; 2],
    bodies: [&str; 2],
    values: &str,
) -> [(&'static str, String, String); 2] {
    let wgsl = format!(
        "{}\nfn update(p: ptr<function, Particle>, ctx: Context) {{\n{}\n}}",
        declarations[0], bodies[0]
    );
    let files = [("test.wgsl", wgsl), ("test.hlsl", crate::updating(declarations[1], bodies[1]))];
    files.map(|(name, text)| (name, text, format!("Kernel(file: {name:?}, values: {{{values}}})")))
}

#[test]
fn a_hook_keeps_a_rotation_a_scale_and_a_frame() {
    let body = |vector| {
        format!(
            "set_rotation(p, get_rotation(p) + {vector}(60, 120, 0) * ctx.dt); set_frame(p, 3);
             set_scale(p, {vector}(1, 2, get_frame(p)));"
        )
    };
    for (name, text, kernel) in pair(["", ""], [&body("vec3f"), &body("float3")], "") {
        let particle = &Play::new(&burst(1, &kernel), &[(name, &text)]).at(0.5)[0];
        assert_near(particle.rotation.unwrap(), [30.0, 60.0, 0.0]);
        assert_near(particle.scale.unwrap(), [1.0, 2.0, 3.0]);
        assert_eq!((particle.frame, particle.size), (Some(3.0), None));
    }
}

#[test]
fn a_float_a_vector_and_a_float_read_back() {
    for (name, text, kernel) in pair(
        [
            "struct P { a: f32, b: vec3f, c: f32 }\nvar<uniform> u: P;",
            "cbuffer P { float a; float3 b; float c; };",
        ],
        [
            "p.position = u.b; p.color = vec4f(u.a, u.c, 0, 0);",
            "p.position = b; p.color = float4(a, c, 0, 0);",
        ],
        r#""a": 1, "b": (2, 3, 4), "c": 5"#,
    ) {
        let particle = &Play::new(&burst(1, &kernel), &[(name, &text)]).at(0.0)[0];
        assert_eq!(
            (particle.position.to_array(), particle.color),
            ([2.0, 3.0, 4.0], Some([1.0, 5.0, 0.0, 0.0]))
        );
    }
}

#[test]
fn every_kind_of_uniform_reaches_the_kernel() {
    for (name, text, kernel) in pair(
        [
            "var<uniform> n: i32;\nvar<uniform> on: bool;\nvar<uniform> mode: u32; // @choices(A, B, C)\nvar<uniform> tint: vec3f;
             var<uniform> rise: Curve;\nvar<uniform> fire: Gradient;\nvar map: texture_2d<f32>;\nvar heights: texture_2d<f32>; // @raw\nvar point_clamp: sampler;",
            "int n;\nbool on;\nuint mode; // @choices(A, B, C)\nfloat3 tint;
             Curve rise;\nGradient fire;\nTexture2D map;\nTexture2D<float> heights; // @raw\nSamplerState point_clamp;
             float4 read(Texture2D from, SamplerState how) { return from.Sample(how, float2(2, 0)); }",
        ],
        [
            "switch mode { case 2u: { p.position = vec3f(f32(n), f32(on), tint.g); } default: {} }
             p.color = vec4f(sample_curve(rise, 0.25), sample_gradient(fire, 0.5).b,
                 textureSampleLevel(map, point_clamp, vec2f(2, 0), 0).r, textureLoad(heights, vec2(1, 0), 0).r);",
            "switch (mode) { case 2: p.position = float3(n, on, tint.g); break; default: break; }
             p.color = float4(sample_curve(rise, 0.25), sample_gradient(fire, 0.5).b, read(map, point_clamp).r, heights[uint2(1, 0)]);",
        ],
        r#""n": -3, "on": true, "mode": "C", "tint": (0, 0.5, 0), "rise": Curve(keys: [(0, 0), (1, 8)]),
           "fire": Gradient(colors: [(0, 0, 0, 0), (1, 0, 0, 6)]), "map": "grey.png", "heights": Texture(file: "grey.png")"#,
    ) {
        let mut play = Play::empty(&GPU, &[(name, &text)]);
        image::GrayImage::from_raw(2, 1, vec![0, 188]).unwrap().save(play.folder.path().join("grey.png")).unwrap();
        play.load(&burst(1, &kernel)).unwrap();
        let particle = &play.at(0.0)[0];
        let [curve, gradient, decoded, raw] = particle.color.unwrap();
        assert_near(particle.position, [-3.0, 1.0, 0.5]);
        assert_near(Vec3::new(curve, gradient, 0.0), [2.0, 3.0, 0.0]);
        assert_near(Vec3::new(decoded, raw, 0.0), [0.5029, 188.0 / 255.0, 0.0]);
    }
}

#[test]
fn emitters_that_share_a_kernel_keep_their_own_textures() {
    let source = crate::updating("Texture2D map;", "p.position = map.Load(int3(0, 0, 0)).rgb;");
    let mut play = Play::empty(&GPU, &[("test.hlsl", &source)]);
    image::RgbImage::from_raw(1, 1, vec![255, 0, 0])
        .unwrap()
        .save(play.folder.path().join("red.png"))
        .unwrap();
    let red = burst(1, r#"Kernel(file: "test.hlsl", values: {"map": "red.png"})"#)
        .replace("Emitter(", "Emitter(name: \"red\", ");
    play.load(&format!("{red}, {}", burst(1, r#"Kernel(file: "test.hlsl")"#))).unwrap();
    let places: Vec<_> = play.all_at(0.0).iter().map(|particles| particles[0].position).collect();
    assert_eq!(places, [Vec3::X, Vec3::ONE]);
}

#[test]
fn a_stack_runs_in_order_across_languages_and_each_kernel_keeps_its_attributes() {
    let [(wgsl, double, first), (hlsl, add, second)] = pair(
        [
            "var<private> steps: f32 = 10.0; // @attribute\nfn amount() -> f32 { return 2.0; }",
            "static int steps = -5; // @attribute\nfloat amount() { return 1; }",
        ],
        [
            "steps += 1.0; p.position.x *= amount();",
            "steps--; p.position.x += amount(); if (p.id == 1 && steps < -6) kill(p);",
        ],
        "",
    );
    let mut play =
        Play::new(&burst(2, &format!("{first}, {second}")), &[(wgsl, &double), (hlsl, &add)]);
    let particles = play.at(2.0 / 60.0);
    assert_eq!((particles.len(), particles[0].position.x), (1, 7.0));
    let kernels = &play.bundle.lone_effect().unwrap().resources.kernels;
    let rows = &particles[0].attributes;
    assert_eq!(kernels[wgsl].attributes(rows), [("steps", vec![13.0])]);
    assert_eq!(
        kernels[hlsl].attributes(&rows[kernels[wgsl].attribute_rows()..]),
        [("steps", vec![-8.0])]
    );
}

#[test]
fn debug_reports_each_call_over_the_last_step() {
    for (name, text, kernel) in pair(
        ["", ""],
        [
            "debug(p.id); if p.id < 10 { debug(vec2f(-0.5 * f32(p.id), 2)); } if p.age < 0.1 { debug(-1); }",
            "debug(p.id); if (p.id < 10) debug(float2(-0.5 * p.id, 2)); if (p.age < 0.1) debug(-1);",
        ],
        "",
    ) {
        let mut play = Play::new(&burst(300, &kernel), &[(name, &text)]);
        play.at(0.5);
        let readings: Vec<_> =
            play.debugged().into_iter().map(|(_, calls, min, max)| (calls, min, max)).collect();
        assert_eq!(
            readings,
            [
                (300, vec![0.0], vec![299.0]),
                (10, vec![-4.5, 2.0], vec![0.0, 2.0]),
                (0, vec![], vec![])
            ]
        );
        assert_eq!(play.debugged()[0].0, "p.id");
    }
}

#[test]
fn the_portal_gives_the_same_particles_in_both_languages() {
    let [wgsl, hlsl] = ["wgsl", "hlsl"].map(|language| {
        let emitter = format!(
            r#"Emitter(position: (1, 2, 3), rotation: (0, 30, 0), emission: [Continuous(rate: 600)], lifetime: (1, 3),
                kernels: [Kernel(file: "portal.{language}", values: {{"pull": 2}})])"#
        );
        Play::new(&emitter, &[]).at(1.5)
    });
    assert!((600..880).contains(&wgsl.len()), "{} alive", wgsl.len());
    assert_eq!(wgsl.len(), hlsl.len());
    for (a, b) in wgsl.iter().zip(&hlsl) {
        assert_eq!(a.id, b.id);
        assert_near(a.position, b.position.to_array());
        assert!(
            glam::Vec4::from(a.color.unwrap()).abs_diff_eq(b.color.unwrap().into(), 1e-2),
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn every_helper_gives_the_same_numbers_in_both_languages() {
    let helpers = mote_kernel::library::helpers().iter();
    let calls =
        helpers.filter(|it| it.serves(mote_kernel::KernelKind::Hook)).filter_map(|helper| {
            let signature = mote_kernel::source::spell(helper.signature());
            let (parameters, result) = signature.split_once('(')?.1.split_once(") -> ")?;
            let argument = |ty: &str| match ty.split([',', '<']).next().unwrap_or_default() {
                "f32" => "0.7",
                "u32" => "3u",
                "i32" => "3",
                "vec3f" => "p.position",
                "Curve" => "curve",
                "Gradient" => "gradient",
                _ => "p",
            };
            let arguments: Vec<&str> = parameters.split(": ").skip(1).map(argument).collect();
            let as_vector = match result {
                "f32" => " * emitter_position()",
                "u32" => " % 1000u",
                "vec3f" | "vec4f" => ".xyz",
                _ => return None,
            };
            Some((format!("{}({}){as_vector}", helper.name, arguments.join(", ")), result == "u32"))
        });
    let calls: Vec<(String, bool)> = calls.collect();
    let bodies = [("vec3f", "f32"), ("(float3)", "(float)")].map(|(vector, float)| {
        let case = |(id, (call, is_whole)): (usize, &(String, bool))| {
            let value = if *is_whole { format!("{vector}({float}({call}))") } else { call.clone() };
            format!("if (p.id == {id}u) {{ p.position = {value}; }}\n")
        };
        calls.iter().enumerate().map(case).collect::<String>()
    });
    let uniforms = [
        "var<uniform> curve: Curve; var<uniform> gradient: Gradient;",
        "Curve curve; Gradient gradient;",
    ];
    let [wgsl, hlsl] = pair(uniforms, [&bodies[0], &bodies[1]], "").map(|(name, text, kernel)| {
        let emitter = burst(calls.len() as u32, &kernel)
            .replace("speed: 0", "position: (1, 2, 3), shape: Sphere()");
        Play::new(&emitter, &[(name, &text)]).at(0.0)
    });
    assert!(calls.len() > 32 && wgsl.len() == calls.len() && hlsl.len() == calls.len());
    for ((a, b), call) in wgsl.iter().zip(&hlsl).zip(&calls) {
        assert!(a.position.abs_diff_eq(b.position, 1e-4), "{call:?}: {a:?} {b:?}");
    }
}

#[test]
fn gather_settles_on_each_of_its_shapes() {
    type Distance = fn(Vec3) -> f32;
    let distances: [(&str, Distance); 2] = [
        ("Sphere", |at| at.length() - 1.5),
        ("Ring", |at| (at.x.hypot(at.z) - 1.125).hypot(at.y) - 0.375),
    ];
    for (shape, distance) in distances {
        let kernel = format!(r#"Kernel(file: "gather.hlsl", values: {{"shape": "{shape}"}})"#);
        let emitter = burst(100, &kernel).replace("speed: 0", "shape: Sphere(radius: 3)");
        let particles = Play::new(&emitter, &[]).at(5.0);
        assert!(
            particles.len() == 100 && particles.iter().all(|it| distance(it.position).abs() < 0.1),
            "{shape}"
        );
    }
}

#[test]
fn a_spawn_hook_reads_its_trigger_and_its_emitters_path() {
    let wgsl = "fn spawn(p: ptr<function, Particle>, ctx: Context) {
        let hit = birth_trigger();
        p.position = hit.position + path_position(0.25);
        p.velocity = hit.normal + path_direction(0.25) * path_length();
        p.color = vec4f(hit.color.rgb, f32(hit.fired));
    }";
    let hlsl = "void spawn(inout Particle p, Context ctx) {
        Trigger hit = birth_trigger();
        p.position = hit.position + path_position(0.25);
        p.velocity = hit.normal + path_direction(0.25) * path_length();
        p.color = float4(hit.color.rgb, hit.fired);
    }";
    for (name, text) in [("test.wgsl", wgsl), ("test.hlsl", hlsl)] {
        let emitter = format!(
            r#"Emitter(emission: [Burst(count: 1), OnTrigger(count: 1)], position: (0, 1, 0),
            path: Spline(points: [(0, 0, 0), (0, 0, 8)]), kernels: [Kernel(file: {name:?})])"#
        );
        let mut play = Play::new(&emitter, &[(name, text)]);
        let payload = TriggerPayload::at(Vec3::X * 5.0).with_normal(Vec3::X).with_color([3.0; 4]);
        play.player.add_trigger(Trigger { payload, ..Trigger::new("fire", 0.0) });
        let particles = play.at(0.0);
        assert_near(particles[0].position, [0.0, 2.0, 2.0]);
        assert_near(particles[0].velocity, [0.0, 1.0, 8.0]);
        assert_near(particles[1].position, [5.0, 1.0, 2.0]);
        assert_near(particles[1].velocity, [1.0, 0.0, 8.0]);
        let colors = [0, 1].map(|at| particles[at].color.unwrap());
        assert_eq!(colors, [[1.0, 1.0, 1.0, 0.0], [3.0, 3.0, 3.0, 1.0]]);
    }
}
