use std::io::Cursor;

use image::{AnimationDecoder, codecs::png::PngDecoder};

use crate::project::{FRONT, Project, emitter, still};

const FOUNTAIN: &str = "position: (30, 4, -9), emission: [Continuous(rate: 300)], shape: Cone(), speed: 5,
    forces: [Gravity(), CurlNoise()], look: Look(size: 0.2, blend: Alpha, color: (1, 0.5, 0.1, 0.5))";

#[test]
fn raw_images_hold_the_particles_own_light_at_any_width() {
    let project = Project::new();
    project
        .swatch("white.png", [255; 4])
        .write("a.ron", still(r#"size: 900, texture: "white.png", color: (0.5, 4, 0)"#));
    for width in [1, 65, 333] {
        project
            .run(&format!("render a.ron --time 0 --raw {FRONT} --size {width}x7 --out a.png"), 0);
        let image = project.image("a.png").into_rgba8();
        assert_eq!(image.dimensions(), (width, 7));
        assert!(image.pixels().all(|pixel| pixel.0 == [188, 255, 0, 255]), "{width}");
    }
    project.run(&format!("render a.ron --time 0 --raw {FRONT} --size 8x8 --out a.exr"), 0);
    assert_eq!(project.image("a.exr").into_rgba32f().get_pixel(3, 3).0, [0.5, 4.0, 0.0, 1.0]);
}

#[test]
fn the_default_camera_frames_the_effect() {
    let project = Project::new();
    project
        .write("a.ron", emitter(FOUNTAIN))
        .run("render a.ron --time 0.9 --raw --size 96x64 --out a.png", 0);
    let image = project.image("a.png").into_rgb8();
    let lit: Vec<_> = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]).collect();
    assert!(lit.len() > 150, "{}", lit.len());
    assert!(lit.iter().all(|(x, y, _)| (1..95).contains(x) && (1..63).contains(y)));
}

#[test]
fn a_sequence_frames_what_a_late_trigger_sets_off() {
    let project = Project::new();
    let burst = r#"position: (30, 4, -9), emission: [OnTrigger(name: "go", count: 200)]"#;
    project.write("a.ron", emitter(burst));
    project
        .run("render a.ron --trigger go@3 --frames 7..8 --fps 2 --raw --size 96x64 --out a.png", 0);
    let image = project.image("a_0007.png").into_rgb8();
    let lit = image.pixels().filter(|pixel| pixel.0 != [0; 3]).count();
    assert!(lit > 150, "{lit}");
}

#[test]
fn a_stray_spark_or_a_faint_haze_does_not_loosen_the_framing() {
    let project = Project::new();
    let text = r#"Effect(version: 1, emitters: [
        Emitter(name: "ball", emission: [Burst(count: 2000)], shape: Sphere(), look: Look(size: 0.2)),
        Emitter(name: "stray", emission: [Burst(count: 1)], position: (9, 7, 0)),
        Emitter(name: "haze", emission: [Burst(count: 1)], look: Look(size: 20, color: (0.01, 0.01, 0.01))),
    ])"#;
    project.write("a.ron", text).run("render a.ron --time 0 --raw --size 96x64 --out a.png", 0);
    let image = project.image("a.png").into_rgb8();
    let is_bright = |y: &u32| (0..96).any(|x| image.get_pixel(x, *y).0[0] > 128);
    let rows: Vec<_> = (0..64).filter(is_bright).collect();
    assert!(rows.len() > 44 && rows[0] > 0 && rows[rows.len() - 1] < 63, "{rows:?}");
}

#[test]
fn a_sequence_in_two_halves_equals_the_whole_and_its_animation() {
    let project = Project::new();
    project.write("a.ron", emitter(FOUNTAIN));
    for job in [
        "0..8 --out whole/f.png",
        "4..=7 --out parts/f_####.png",
        "0..4 --out parts/f.png",
        "0..8 --out a.apng",
    ] {
        project.run(&format!("render a.ron --size 64x48 --fps 7 --frames {job}"), 0);
    }
    let names: Vec<_> = (0..8).map(|frame| format!("f_000{frame}.png")).collect();
    assert_eq!([project.list("whole"), project.list("parts")], [names.clone(), names.clone()]);
    let animation = PngDecoder::new(Cursor::new(project.read("a.apng"))).unwrap().apng().unwrap();
    let frames = animation.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), names.len());
    assert!(frames.windows(2).all(|pair| pair[0].buffer() != pair[1].buffer()));
    for (name, frame) in names.iter().zip(frames) {
        assert!(
            project.read(&format!("whole/{name}")) == project.read(&format!("parts/{name}")),
            "{name}"
        );
        assert!(*frame.buffer() == project.image(&format!("whole/{name}")).into_rgba8(), "{name}");
        assert_eq!(frame.delay().numer_denom_ms(), (1000, 7));
    }
}

#[test]
#[cfg(unix)]
fn a_cancelled_sequence_leaves_only_whole_images() {
    let project = Project::new();
    project.write("a.ron", emitter(FOUNTAIN));
    let mut command =
        project.command("render a.ron --size 64x48 --frames 0..100000 --out out/f.png");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !project.path("out/f_0002.png").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let interrupt = ["-c", "kill -INT $0", &child.id().to_string()];
    assert!(std::process::Command::new("sh").args(interrupt).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cancelled")
    );
    for name in project.list("out") {
        assert_eq!(project.image(&format!("out/{name}")).width(), 64);
    }
}

#[test]
fn a_scene_with_more_emitters_than_any_gpu_holds_is_refused() {
    let project = Project::new();
    let emitters: String = (0..4000).map(|it| format!("Emitter(name: \"e{it}\"),")).collect();
    let instances = "Instance(effect: \"a.ron\"),".repeat(8000);
    project
        .write("a.ron", format!("Effect(version: 1, emitters: [{emitters}])"))
        .write("crowd.ron", format!("Scene(version: 1, instances: [{instances}])"));
    project.expect("simulate crowd.ron --time 0", 1, &["32000000 emitters", "limit of"]);
}

#[test]
fn what_cannot_be_rendered_is_refused_and_nothing_is_written() {
    let project = Project::new();
    project.write("a.ron", still("")).write("b.ron", still(r#"texture: "gone.png""#));
    project.expect("render b.ron --time 0 --out a.png", 1, &["b.ron:2:", "gone.png"]);
    project.expect(
        "render a.ron --time 0 --size 100000x1 --out a.png",
        1,
        &["100000×1", "limit of"],
    );
    project.expect("render a.ron --time 0 --out gone/a.png", 1, &["gone/a.png", "folder"]);
    project.expect("render a.ron --time 0 --size 0x4 --out a.png", 2, &["--size"]);
    project.expect("render a.ron --time 0 --out a.bmp", 2, &[".png or .exr"]);
    project.expect("render a.ron --frames 5..2 --out a.png", 2, &["--frames"]);
    project.expect("render a.ron --frames 0..999999 --out a.png", 2, &["3600"]);
    assert_eq!(project.list("."), ["a.ron", "b.ron"]);
}
