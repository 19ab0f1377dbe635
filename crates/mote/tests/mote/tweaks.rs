//! Tweaks of placed copies, through the commands and packs.

use crate::project::{Project, WIND};

const SPARKS: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "More", drives: [Drive(field: "emission[0].count")])],
    emitters: [Emitter(name: "sparks", emission: [Burst(count: 100)], speed: 0, kernels: [Kernel(file: "wind.wgsl")])])"#;

const YARD: &str = r#"Scene(version: 1, instances: [
    Instance(effect: "sparks.ron"),
    Instance(effect: "sparks.ron", tweaks: [Tweak(emitter: "sparks", field: "emission[0].count", value: 50)]),
    Instance(effect: "sparks.ron", overrides: {"More": 1.5}, hidden: true, tweaks: [
        Tweak(emitter: "sparks", field: "emission[0].count", value: 50),
        Tweak(emitter: "sparks", field: "kernels[0].values.strength", value: -4),
    ]),
])"#;

fn yard() -> Project {
    let project = Project::new();
    project.write("sparks.ron", SPARKS).write("wind.wgsl", WIND).write("yard.ron", YARD);
    project
}

#[test]
fn a_tweak_changes_only_its_own_instance_in_a_scene_and_in_its_pack() {
    let project = yard();
    project.run("pack yard.ron --out yard.motepack", 0);
    for file in ["yard.ron", "yard.motepack"] {
        let state = project.simulate(&format!("{file} --time 0.5 --particles"));
        let emitters = [0, 1, 2].map(|index| &state["emitters"][index]);
        assert_eq!(emitters.map(|it| it["alive"].as_u64().unwrap()), [100, 50, 75], "{file}");
        let blows_right = emitters.map(|it| it["particles"][0]["position"][0].as_f64() > Some(0.0));
        assert_eq!(blows_right, [true, true, false], "{file}");
    }
}

#[test]
fn a_tweak_whose_field_has_gone_is_reported_and_kept() {
    let project = yard();
    project.write("sparks.ron", SPARKS.replace("name: \"sparks\"", "name: \"embers\""));
    let messages = ["yard.ron:3:", "this tweak is ignored", "no emitter is named \"sparks\""];
    project.expect("check yard.ron", 0, &messages);
    assert_eq!(project.simulate("yard.ron --time 0.5")["emitters"][1]["alive"], 100);
    project.run("fmt yard.ron", 0);
    assert_eq!(String::from_utf8(project.read("yard.ron")).unwrap().matches("Tweak(").count(), 3);
}
