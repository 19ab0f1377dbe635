//! Material kernels through the commands: checking, parameters, packs and bakes.

use std::fs;

use crate::{
    bake::bake,
    project::{FRONT, Project, WIND, emitter, still},
};

const GLOW: &str = "float gain = 0.25;
Texture2D swatch;
SamplerState state;
float4 shade(Surface s) { return float4(swatch.Sample(state, s.uv).rgb * gain, 1); }";

const EFFECT: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "Gain", drives: [Drive(field: "look.material.values.gain")])],
    emitters: [Emitter(emission: [Burst(count: 1)], speed: 0, lifetime: 10,
        look: Look(size: 2, material: Kernel(file: "glow.hlsl", values: {"swatch": "yellow.png"})))])"#;

#[test]
fn a_material_follows_its_parameter_in_a_pack_with_no_sources_and_in_a_bake() {
    let project = Project::new();
    project.write("src/a.ron", EFFECT).write("src/glow.hlsl", GLOW);
    project.swatch("src/yellow.png", [255, 255, 0, 255]).run("pack src/a.ron --out a.motepack", 0);
    let sheet = bake(&project, "src/a.ron --grid 1x1 --start 1 --end 2");
    assert_eq!(sheet.get_pixel(24, 24).0[..3], [0.25, 0.25, 0.0]);

    fs::remove_dir_all(project.path("src")).unwrap();
    let options = format!("--set Gain=2 --time 1 --size 8x8 --raw {FRONT}");
    project.run(&format!("render a.motepack {options} --out a.exr"), 0);
    assert_eq!(project.image("a.exr").into_rgb32f().get_pixel(4, 4).0, [0.5, 0.5, 0.0]);
}

#[test]
fn a_material_that_is_broken_or_misplaced_is_reported_at_its_place() {
    let project = Project::new();
    let hot = "static float heat; // @attribute\nfloat4 shade(Surface s) { return heat; }";
    project.write("hot.hlsl", hot).write("bad.hlsl", hot.replace("n heat", "n haet"));
    project.write("wind.wgsl", WIND);
    let check = |text: String, status, message| {
        project.write("a.ron", text).expect("check a.ron", status, &[message]);
    };
    check(still("material: Kernel(file: \"bad.hlsl\")"), 1, "bad.hlsl:2:34");
    check(still("material: Kernel(file: \"wind.wgsl\")"), 1, "is a hook kernel");
    check(emitter("kernels: [Kernel(file: \"hot.hlsl\")]"), 1, "is a material");
    check(still("trail: Trail(material: Kernel(file: \"hot.hlsl\"))"), 0, "the attribute `heat`");
}

#[test]
fn an_include_with_a_helper_named_shade_is_not_taken_for_a_material() {
    let project = Project::new();
    project.write("lighting.hlsl", "float3 shade(float3 normal) { return normal; }");
    project
        .write("lit.hlsl", "struct Surface { float3 n; }; float3 shade(Surface s) { return s.n; }");
    project.write("wind.wgsl", WIND).run("check .", 0);
}
