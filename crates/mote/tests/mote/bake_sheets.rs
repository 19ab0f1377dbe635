//! Saved bake settings, engines' conventions, the fit's crop, and the sheets beside the colour sheet.

use image::Rgba32FImage;

use crate::{
    bake::{bake, description, margin},
    project::{FRONT, Project},
};

/// One particle that stands still, unless `fields` give it a speed.
fn particle(name: &str, [x, y, z]: [f32; 3], fields: &str, look: &str) -> String {
    let speed = if fields.contains("speed") { "" } else { "speed: 0," };
    format!(
        "Emitter(name: {name:?}, position: ({x}, {y}, {z}), shape: Disc(radius: 0), {speed} {fields}
            emission: [Burst(count: 1)], look: Look({look}))"
    )
}

fn project(bake: &str, emitters: &[String]) -> Project {
    let (project, emitters) = (Project::new(), emitters.join(","));
    project.swatch("white.png", [255; 4]);
    project.write(
        "a.ron",
        format!("Effect(version: 1, bake: BakeSettings({bake}), emitters: [{emitters}])"),
    );
    project
}

fn sheet(project: &Project, suffix: &str) -> Rgba32FImage {
    project.image(&format!("sheet_{suffix}.exr")).into_rgba32f()
}

const PUFF: &str = "size: 1.5, blend: Alpha, color: (0.5, 0.5, 0.5, 0.9)";
const CARD: &str = r#"size: 1, texture: "white.png", blend: Alpha"#;

#[test]
fn saved_settings_bake_the_same_files_as_flags_and_flags_replace_them() {
    let emitters = [particle("a", [0.0; 3], "", PUFF), particle("b", [3.0, 0.0, 0.0], "", PUFF)];
    let saved = r#"columns: 2, rows: 1, cell_width: 16, cell_height: 16, end: 0.5, format: Tga,
        camera: Fit(yaw: 20), hide: ["b"], engine: Unreal, normals: true"#;
    let (saved, plain) = (project(saved, &emitters), project("", &emitters));
    saved.run("bake a.ron", 0);
    let flags = "--grid 2x1 --cell 16 --end 0.5 --yaw 20 --hide b --engine unreal --normals";
    plain.run(&format!("bake a.ron {flags} --out a_sheet.tga"), 0);
    for name in ["a_sheet.tga", "a_sheet_normals.tga", "a_sheet.json"] {
        assert!(saved.read(name) == plain.read(name), "{name}");
    }

    saved.run("pack a.ron --out a.motepack", 0);
    saved.run("bake a.motepack --cell 8 --normals=false --out b.png", 0);
    assert_eq!((saved.image("b.png").width(), saved.path("b_normals.png").exists()), (16, false));
    project(r#"hide: ["c"]"#, &emitters).expect("bake a.ron", 1, &["bake.hide", "\"c\""]);
    plain.expect("bake a.ron --engine source", 2, &["unity"]);
    plain.expect("bake a.ron --pack red,green", 2, &["four channels"]);
    plain.expect("bake a.ron --out a.jpg", 2, &[".tga"]);
}

#[test]
fn a_tga_holds_what_a_png_does() {
    let project = project("", &[particle("a", [0.5, 0.5, 0.0], "", "size: 2, color: (1, 0.2, 0)")]);
    for format in ["png", "tga"] {
        project.run(
            &format!("bake a.ron --grid 1x1 --cell 16 {FRONT} --emissive --out a.{format}"),
            0,
        );
    }
    for name in ["a", "a_emissive"] {
        let [png, tga] =
            ["png", "tga"].map(|it| project.image(&format!("{name}.{it}")).into_rgba8());
        assert!(png == tga, "{name}");
    }
}

#[test]
fn each_engine_gets_green_pointing_its_own_way() {
    let project = project("", &[particle("rising", [0.0; 3], "speed: 0.3,", PUFF)]);
    for (engine, motion_up, normals_up) in [
        ("mote", false, true),
        ("unity", true, true),
        ("unreal", false, false),
        ("godot", false, true),
    ] {
        let sheets = "--motion-vectors --normals --pack motion-y,normal-y,one,alpha";
        let color = bake(&project, &format!("a.ron --grid 1x1 {FRONT} --engine {engine} {sheets}"));
        let above = |suffix| sheet(&project, suffix).get_pixel(24, 20).0;
        let (motion, normal) = (above("motion")[1], above("normals")[1]);
        assert!((motion - f32::from(motion_up)).abs() < 0.02, "{engine}: {motion}");
        assert!(if normals_up { normal > 0.65 } else { normal < 0.35 }, "{engine}: {normal}");
        assert_eq!(above("packed"), [motion, normal, 1.0, color.get_pixel(24, 20)[3]]);
        assert_eq!(description(&project)["engine"], engine);
    }
}

#[test]
fn one_fast_spark_neither_sets_the_framing_nor_flattens_the_motion_vectors() {
    let puff = particle("puff", [0.0; 3], "speed: 0.3,", PUFF);
    let spark = particle(
        "spark",
        [0.0; 3],
        "speed: 30, rotation: (0, 0, -90),",
        "size: 0.08, color: (9, 9, 9)",
    );
    let measure = |emitters: &[String], more: &str| {
        let project = project("", emitters);
        assert!(margin(&bake(&project, &format!("a.ron --grid 4x2 --motion-vectors {more}"))) >= 1);
        let json = description(&project);
        [&json["world_size"][0], &json["motion_strength"]].map(|it| it.as_f64().unwrap())
    };
    let (both, alone) = ([puff.clone(), spark], measure(&[puff], ""));
    let ratios = |[size, strength]: [f64; 2]| [size / alone[0], strength / alone[1]];
    let cropped = ratios(measure(&both, ""));
    assert!(cropped.iter().all(|it| (0.85..1.15).contains(it)), "{cropped:?}");
    assert!(ratios(measure(&both, "--crop 0"))[0] > 10.0);
}

#[test]
fn the_emissive_sheet_holds_glows_that_are_not_hidden_and_no_smoke() {
    let glow = r#"size: 1, texture: "white.png", color: (4, 2, 0)"#;
    let project = project(
        "",
        &[
            particle("bare", [-1.0, 0.0, 0.0], "", glow),
            particle("veiled", [1.0, 0.0, -0.01], "", glow),
            particle("smoke", [1.0, 0.0, 0.0], "", &format!("{CARD}, color: (1, 1, 1, 0.75)")),
        ],
    );
    bake(&project, &format!("a.ron --grid 1x1 {FRONT} --emissive"));
    let emissive = sheet(&project, "emissive");
    assert_eq!(
        [12, 36].map(|x| emissive.get_pixel(x, 24).0),
        [[4.0, 2.0, 0.0, 1.0], [1.0, 0.5, 0.0, 1.0]]
    );

    project.run(&format!("bake a.ron --grid 1x1 --cell 48 {FRONT} --emissive --out sheet.png"), 0);
    assert_eq!(description(&project)["emissive_strength"], 4.0);
    assert_eq!(
        project.image("sheet_emissive.png").into_rgba8().get_pixel(12, 24).0,
        [255, 188, 0, 255]
    );
}

#[test]
fn the_depth_sheet_runs_from_the_nearest_to_the_farthest_in_metres() {
    let small = r#"size: 0.4, texture: "white.png", blend: Alpha"#;
    let at = |name, x: f32, z| particle(name, [x, 0.0, z], "", small);
    let project =
        project("", &[at("near", -0.5, 2.0), at("middle", 0.0, 0.0), at("far", 0.5, -2.0)]);
    bake(&project, "a.ron --grid 1x1 --depth");
    let depth = sheet(&project, "depth");
    let greys = [7, 24, 41].map(|x| depth.get_pixel(x, 24)[0]);
    assert!(greys.iter().zip([0.0, 0.5, 1.0]).all(|(a, b)| (a - b).abs() < 0.04), "{greys:?}");
    let range = &description(&project)["depth_range"];
    assert!(
        (range[1].as_f64().unwrap() - range[0].as_f64().unwrap() - 4.0).abs() < 0.15,
        "{range}"
    );
}

/// Toward each light from a camera on +Z, in the order of the maps' channels.
const DIRECTIONS: [(&str, [f32; 3]); 6] = [
    ("right", [1.0, 0.0, 0.0]),
    ("top", [0.0, 1.0, 0.0]),
    ("back", [0.0, 0.0, -1.0]),
    ("left", [-1.0, 0.0, 0.0]),
    ("bottom", [0.0, -1.0, 0.0]),
    ("front", [0.0, 0.0, 1.0]),
];

fn six_way(emitters: &[String], view: &str) -> impl Fn(u32, u32) -> [f32; 8] + use<> {
    let project = project("", emitters);
    bake(&project, &format!("a.ron --grid 1x1 --six-way {view}"));
    let [a, b] = ["six_a", "six_b"].map(|suffix| sheet(&project, suffix));
    move |x, y| {
        let ([right, top, back, alpha], [left, bottom, front, glow]) =
            (a.get_pixel(x, y).0, b.get_pixel(x, y).0);
        [right, top, back, left, bottom, front, alpha, glow]
    }
}

#[test]
fn an_occluder_shadows_only_the_six_way_map_of_its_own_direction() {
    let haze = particle("haze", [0.0; 3], "", "size: 0.6, blend: Alpha, color: (1, 1, 1, 0.3)");
    let view = "--camera 0,0,8 --target 0,0,0";
    let alone = six_way(std::slice::from_ref(&haze), view)(24, 24);
    assert!(alone[..6].iter().all(|it| *it > 0.75) && alone[7] == 0.0, "{alone:?}");
    // An occluder at the back or front would share the haze's pixel, so the next test has those.
    for (index, (name, toward)) in
        DIRECTIONS.into_iter().enumerate().filter(|(_, it)| it.1[2] == 0.0)
    {
        let wall = particle("wall", toward.map(|it| it * 2.0), "", CARD);
        let lit = six_way(&[haze.clone(), wall], view)(24, 24);
        for other in 0..6 {
            let share = lit[other] / alone[other];
            assert!(if other == index { share < 0.6 } else { share > 0.9 }, "{name}: {lit:?}");
        }
    }
}

#[test]
fn a_dense_puff_is_bright_on_the_side_of_each_light_whichever_way_the_camera_faces() {
    let dense = [0, 1, 2].map(|it| particle(&it.to_string(), [0.0; 3], "", PUFF));
    for view in ["", "--yaw 90 --pitch 40"] {
        let at = six_way(&dense, view);
        let middle = at(24, 24);
        for (channel, [x, y]) in [(0, [33, 24]), (1, [24, 14]), (3, [14, 24]), (4, [24, 33])] {
            let (near, far) = (at(x, y)[channel], at(47 - x, 47 - y)[channel]);
            assert!(near > 0.7 && near > 1.5 * far, "{}: {near} {far}", DIRECTIONS[channel].0);
        }
        // From behind, only the thin rim lets light through. From the front, the middle is lit.
        assert!(middle[2] < 0.3 && at(43, 24)[2] > 0.7, "{middle:?} {:?}", at(43, 24));
        assert!(middle[5] > 0.8 && middle[6] > 0.95, "{middle:?}");
    }
}

#[test]
fn a_glow_is_six_way_emission_and_casts_no_shadow() {
    let haze = particle("haze", [0.0; 3], "", "size: 0.6, blend: Alpha, color: (1, 1, 1, 0.3)");
    let glow = particle(
        "glow",
        [1.0, 0.0, 0.0],
        "",
        r#"size: 1, texture: "white.png", color: (0.5, 0.2, 0)"#,
    );
    let at = six_way(&[haze, glow], FRONT);
    assert!(at(24, 24)[0] > 0.75, "{:?}", at(24, 24));
    assert_eq!(at(36, 24), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 1.0]);
}
