use image::{GenericImageView, Rgba32FImage};
use mote_effect::{Blend, Form};

use crate::project::{FRONT, Project, emitter, still};

const CELL: u32 = 48;

fn cell(sheet: &Rgba32FImage, index: u32) -> Rgba32FImage {
    let columns = sheet.width() / CELL;
    sheet.view(index % columns * CELL, index / columns * CELL, CELL, CELL).to_image()
}

/// The sum of the differences in colour, as a share of the sum of `expected`'s.
pub fn difference(found: &Rgba32FImage, expected: &Rgba32FImage) -> f32 {
    let pairs =
        found.pixels().zip(expected.pixels()).flat_map(|(a, b)| a.0.into_iter().zip(b.0).take(3));
    let (error, total) =
        pairs.fold((0.0, 0.0), |(error, total), (a, b)| (error + (a - b).abs(), total + b));
    error / total
}

/// The fewest clear pixels between anything that shows and the edge of its cell.
pub fn margin(sheet: &Rgba32FImage) -> u32 {
    let from_edge = |at: u32| (at % CELL).min(CELL - 1 - at % CELL);
    let lit = sheet.enumerate_pixels().filter(|(.., pixel)| pixel.0.iter().any(|it| *it > 1e-3));
    lit.map(|(x, y, _)| from_edge(x).min(from_edge(y))).min().unwrap()
}

pub fn bake(project: &Project, arguments: &str) -> Rgba32FImage {
    project.run(&format!("bake {arguments} --cell {CELL} --raw --out sheet.exr"), 0);
    project.image("sheet.exr").into_rgba32f()
}

fn render(project: &Project, arguments: &str) -> Rgba32FImage {
    project.run(&format!("render {arguments} --size {CELL}x{CELL} --raw --out live.exr"), 0);
    project.image("live.exr").into_rgba32f()
}

pub fn description(project: &Project) -> serde_json::Value {
    serde_json::from_slice(&project.read("sheet.json")).unwrap()
}

const BLAST: &str = "Effect(version: 1, emitters: [
    Emitter(name: \"fire\", emission: [Burst(count: 40)], lifetime: 1.6, look: Look(size: 0.8, color: (4, 1, 0.2, 0.5))),
    Emitter(name: \"smoke\", emission: [Continuous(rate: 40)], duration: 1, look: Look(size: 1, blend: Alpha, color: (0.2, 0.2, 0.3, 0.6))),
    Emitter(name: \"sparks\", emission: [Burst(count: 30)], speed: 4, look: Look(size: 0.1, form: Stretched(seconds: 1))),
])";

/// A shipped effect, saved with no emitter that distorts.
fn undistorted(project: &Project, name: &str) {
    let document = mote_assets::built_in::document(&format!("builtin:{name}")).unwrap();
    let mut effect = mote_effect::Effect::clone(document.effect().unwrap());
    for emitter in &mut effect.emitters {
        if matches!(emitter.look.blend, Blend::Distortion { .. }) {
            (emitter.look.blend, emitter.look.form) = (Blend::Additive, Form::Hidden);
        }
    }
    project.write(name, effect.to_ron());
}

#[test]
fn over_black_grey_and_white_the_explosions_sheet_matches_the_live_effect() {
    let (project, view) = (Project::new(), "--camera 0,3,12 --target 0,2,0");
    undistorted(&project, "explosion.ron");
    let sheet = bake(&project, &format!("explosion.ron --grid 8x8 --start 0.1 --end 3.3 {view}"));
    for (index, grey) in [(3, 0.0), (13, 0.18), (30, 1.0)] {
        let mut over = cell(&sheet, index);
        assert!(over.pixels().any(|pixel| pixel.0[3] > 0.5));
        over.pixels_mut()
            .for_each(|pixel| pixel.0 = pixel.0.map(|light| light + grey * (1.0 - pixel.0[3])));
        let time = 0.1 + 0.05 * f64::from(index);
        let live = render(
            &project,
            &format!("explosion.ron --time {time} {view} --background {grey},{grey},{grey}"),
        );
        assert!(difference(&over, &live) < 0.01, "cell {index}: {}", difference(&over, &live));
    }
}

#[test]
fn the_campfire_bakes_to_an_unclipped_loop_with_no_seam() {
    let project = Project::new();
    let sheet = bake(&project, "builtin:campfire.ron --grid 4x4 --end 0.8 --loop");
    assert!(margin(&sheet) >= 1);
    let step = |index| difference(&cell(&sheet, (index + 1) % 16), &cell(&sheet, index));
    let largest = (0..15).map(step).fold(0.0, f32::max);
    assert!(step(15) > 0.0 && step(15) < 1.25 * largest, "{} {largest}", step(15));
}

#[test]
fn a_hidden_emitter_is_left_out_of_the_image_and_the_fit() {
    let project = Project::new();
    project.write("a.ron", BLAST);
    let sheet = bake(&project, "a.ron --grid 2x2 --hide sparks --hide fire");
    assert!(sheet.pixels().all(|pixel| pixel.0[0] <= 0.201) && margin(&sheet) <= 3);
    project.expect("bake a.ron --hide smog --out a.png", 1, &["\"smog\"", "\"smoke\""]);
}

#[test]
fn the_fitted_camera_fills_the_cells_and_clips_none() {
    let project = Project::new();
    project.write("a.ron", BLAST);
    let sheet = bake(&project, "a.ron --grid 4x4 --padding 2 --supersample 2");
    let margin = margin(&sheet);
    assert!((3..=6).contains(&margin), "{margin}");
    let json = description(&project);
    assert_eq!([&json["columns"], &json["frames"], &json["padding"]], [4, 16, 2]);
    assert_eq!([&json["end"], &json["fps"]], [2.0, 8.0]);
}

#[test]
fn alpha_and_light_are_stored_as_each_format_says() {
    let project = Project::new();
    project
        .swatch("white.png", [255; 4])
        .write(
            "half.ron",
            still(r#"size: 2, texture: "white.png", blend: Alpha, color: (1, 1, 1, 0.5)"#),
        )
        .write("glow.ron", still(r#"size: 2, texture: "white.png", color: (4, 0.5, 0)"#));
    let middle_and_corner = |arguments: &str| {
        project.run(&format!("bake {arguments} --grid 1x1 --cell 33 --raw {FRONT} --out a.png"), 0);
        let sheet = project.image("a.png").into_rgba8();
        [sheet.get_pixel(16, 16).0, sheet.get_pixel(0, 0).0]
    };
    assert_eq!(middle_and_corner("half.ron"), [[255, 255, 255, 128], [255, 255, 255, 0]]);
    assert_eq!(middle_and_corner("half.ron --premultiplied"), [[188, 188, 188, 128], [0; 4]]);
    assert_eq!(middle_and_corner("glow.ron --premultiplied")[0], [255, 188, 0, 0]);
    assert_eq!(bake(&project, "glow.ron --grid 1x1").get_pixel(24, 24).0, [4.0, 0.5, 0.0, 0.0]);
    // The quad is 2 m wide, and a pixel and a half is kept clear on each side.
    assert!((2.1..2.25).contains(&description(&project)["world_size"][0].as_f64().unwrap()));
}

#[test]
fn a_loop_goes_on_from_its_last_cell_into_its_first() {
    let project = Project::new();
    project.write("a.ron", emitter("emission: [Continuous(rate: 20)], look: Look(size: 1)"));
    let plain = bake(&project, &format!("a.ron --grid 4x3 --start 1 --end 2.5 {FRONT}"));
    let looped = bake(&project, &format!("a.ron --grid 4x2 --start 1 --end 2 --loop {FRONT}"));
    assert!(cell(&looped, 0) == cell(&plain, 8) && cell(&looped, 7) == cell(&plain, 7));
    let mut halfway = cell(&plain, 2);
    halfway.iter_mut().zip(cell(&plain, 10).iter()).for_each(|(a, b)| *a = (*a + b) / 2.0);
    assert!(difference(&cell(&looped, 2), &halfway) < 0.002);
    assert!(difference(&cell(&plain, 0), &cell(&plain, 8)) > 0.2);
}

#[test]
fn a_sheet_plays_back_and_its_motion_vectors_fill_in_between_cells() {
    let project = Project::new();
    let fields =
        "position: (-0.8, 0, 0), rotation: (0, 0, -90), shape: Disc(radius: 0), speed: 1.6,
        emission: [Burst(count: 1)], look: Look(size: 1.2, blend: Alpha)";
    project.write("a.ron", emitter(fields));
    let live = render(&project, &format!("a.ron --time 0.375 {FRONT}"));
    let [ghosted, slid] = ["", "--motion-vectors --normals"].map(|more| {
        bake(&project, &format!("a.ron --grid 2x2 {FRONT} --effect back.ron {more}"));
        difference(&render(&project, &format!("back.ron --time 0.375 {FRONT}")), &live)
    });
    assert!(slid < 0.1 && ghosted > 2.0 * slid, "{ghosted} {slid}");

    // It moves 0.4 m a cell, in a view 4.142 m wide.
    assert!((description(&project)["motion_strength"].as_f64().unwrap() - 0.0966).abs() < 0.002);
    let normals = cell(&project.image("sheet_normals.exr").into_rgba32f(), 2);
    let (right, above) = (normals.get_pixel(28, 24).0, normals.get_pixel(24, 19).0);
    assert!(right[0] > 0.7 && above[1] > 0.7 && right[3] == 1.0, "{right:?} {above:?}");
}

#[test]
fn what_cannot_be_baked_is_refused_and_nothing_is_written() {
    let project = Project::new();
    project.write("a.ron", still(""));
    project.expect(
        "bake a.ron --grid 64x64 --cell 4096 --out a.png",
        1,
        &["262144×262144", "limit of"],
    );
    project.expect("bake a.ron --start 2 --end 1 --out a.png", 2, &["after the start"]);
    project.expect("bake a.ron --cell 16 --padding 8 --out a.png", 2, &["padding"]);
    project.expect("bake a.ron --supersample 0 --out a.png", 2, &["supersample", "at least 1"]);
    project.expect("bake a.ron --effect a.ron --out a.png", 2, &["would replace the input a.ron"]);
    project.write("a.ron", emitter("emission: [Burst(count: 3)], lifetime: 9999"));
    project.expect("bake a.ron --out a.png", 2, &["a.ron lasts 9999 s", "3600"]);
    assert_eq!(project.list("."), ["a.ron"]);
}

#[test]
fn a_cell_too_large_to_enlarge_takes_its_samples_in_several_passes() {
    let project = Project::new();
    let look = r#"size: 1, texture: "white.png", blend: Cutout(), angle: 20"#;
    project.swatch("white.png", [255; 4]).write("a.ron", still(look));
    let sheet = |more: &str| {
        project.run(&format!("bake a.ron --grid 1x1 --raw {FRONT} {more} --out a.exr"), 0);
        project.image("a.exr").into_rgba32f()
    };
    // Enlarged eight times, the second is wider than any GPU's textures.
    let expected = sheet("--cell 16x16 --supersample 8");
    let middle = sheet("--cell 4112x16 --supersample 8").view(2048, 0, 16, 16).to_image();
    assert!(difference(&middle, &expected) < 0.01, "{}", difference(&middle, &expected));
    assert!(difference(&sheet("--cell 16x16"), &expected) > 0.05);
}
