//! Textures, flipbooks, and what an export holds.

use mote_runtime::authoring::{Channels, Image};

use super::harness::*;

#[test]
fn an_export_holds_what_was_drawn() {
    let card = |look: &str| {
        TestScene::sprite(&format!("size: 1, {look}"))
            .texture("grey", [3, 3], |_, _| [128, 128, 128, 255])
    };
    assert_eq!(card("texture: \"grey\", blend: Alpha").render().png(), [128, 128, 128, 255]);
    assert_eq!(
        card("texture: \"white\", blend: Alpha, color: (1, 1, 1, 0.5)").render().png(),
        [255, 255, 255, 128]
    );
    assert_eq!(
        card("texture: \"white\", color: (4, 0.5, 0, 1)")
            .over(0.0)
            .render()
            .at(0.0, 0.0)
            .to_array(),
        [4.0, 0.5, 0.0, 1.0]
    );
}

#[test]
fn deep_textures_are_srgb_and_float_ones_are_linear() {
    for (channels, wanted) in [
        (Channels::Words(vec![0xbc00, 0, 0xffff, 0xffff]), [0.5, 0.0, 1.0, 1.0]),
        (Channels::Floats(vec![4.0, 0.25, f32::NAN, 0.5]), [4.0, 0.25, 0.0, 0.5]),
    ] {
        let mut scene = TestScene::sprite("size: 1, texture: \"deep\", blend: Alpha");
        scene.resources.textures.insert("deep".into(), Image::new([1, 1], channels).unwrap());
        scene.render().assert_at(0.0, 0.0, wanted);
    }
}

#[test]
fn mipmaps_average_light_and_clear_texels_lend_no_colour() {
    let chequer =
        |x: u32, y: u32| if (x + y).is_multiple_of(2) { [255, 0, 0, 255] } else { [0, 255, 0, 0] };
    let image = TestScene::sprite("size: 0.41, texture: \"fine\", blend: Alpha")
        .texture("fine", [256, 256], chequer)
        .render();
    for x in [-0.15, -0.1, 0.0, 0.07, 0.15] {
        image.assert_at(x, x, [0.5, 0.0, 0.0, 0.5]);
    }
}

/// A sheet in which each cell's alpha is its number, from 1, in fifty-firsts.
fn numbered(columns: u32, rows: u32, cell: u32, look: &str) -> TestScene {
    let scene = TestScene::sprite(&format!("blend: Alpha, texture: \"sheet\", {look}"));
    scene.texture("sheet", [columns * cell, rows * cell], |x, y| {
        [255, 255, 255, (y / cell * columns + x / cell + 1) as u8 * 5]
    })
}

/// The one cell that a picture shows, from 0.
#[track_caller]
fn cell_in(image: &Rendering) -> f32 {
    let middle = image.at(0.0, 0.0).w;
    assert!(
        image.pixels().all(|it| it.w == 0.0 || (it.w - middle).abs() < 0.002),
        "another cell bleeds in"
    );
    middle * 51.0 - 1.0
}

#[test]
fn a_flipbook_shows_the_right_cell_with_no_bleed() {
    for (columns, rows, cell, size) in [(3, 2, 16, 3.0), (3, 3, 50, 0.1), (7, 7, 9, 0.7)] {
        let count = columns * rows;
        let scene = numbered(
            columns,
            rows,
            cell,
            &format!("size: {size}, flipbook: Flipbook(columns: {columns}, rows: {rows})"),
        );
        let middles = (0..count)
            .step_by(1 + count as usize / 10)
            .map(|index| (f64::from(index) + 0.5) / f64::from(count));
        for time in middles.chain([0.0, 0.5, 0.999]) {
            let shown = cell_in(&scene.clone().at(time).render()).round();
            assert_eq!(
                f64::from(shown),
                (time * f64::from(count)).floor(),
                "{columns}×{rows} at {time}"
            );
        }
    }
}

#[test]
fn a_flipbook_can_loop_at_a_rate_stop_short_and_blend() {
    let cell = |flipbook: &str, time| {
        let look = format!("size: 1, flipbook: Flipbook(columns: 3, rows: 2, {flipbook})");
        cell_in(&numbered(3, 2, 16, &look).at(time).render())
    };
    assert_near(cell("fps: 10", 0.85), 2.0, 0.01);
    assert_near(cell("fps: 10, frames: 5", 0.85), 3.0, 0.01);
    assert_near(cell("fps: 10, blend_frames: true", 0.825), 2.25, 0.01);
    assert_near(cell("blend_frames: true", 0.95), 5.0, 0.01);
}

#[test]
fn a_flipbook_can_start_each_particle_on_a_random_frame() {
    let total = |random: bool| {
        let fields = "emission: [Burst(count: 2000)], shape: Box(size: (3, 3, 0))";
        let look = format!(
            "size: 0.0625, texture: \"quadrants\", flipbook: Flipbook(columns: 2, rows: 2, random_start: {random})"
        );
        TestScene::of([emitter(fields, &look)]).render().sum() / (2000.0 * 4.0)
    };
    assert_eq!(total(false).z, 0.0);
    assert!(total(true).truncate().abs_diff_eq(glam::Vec3::splat(0.5), 0.04));
}

#[test]
fn motion_vectors_slide_one_frame_into_the_next() {
    let bar = |x: u32, _| {
        [255, 255, 255, if (8..24).contains(&x) || (104..120).contains(&x) { 255 } else { 0 }]
    };
    let halfway = |flipbook: &str| {
        let look = format!(
            "size: 2, blend: Alpha, texture: \"bar\", flipbook: Flipbook(columns: 2, {flipbook})"
        );
        let scene = TestScene::sprite(&look).texture("bar", [128, 64], bar);
        scene.texture("rightward", [2, 1], |_, _| [255, 128, 0, 255]).at(0.25).render()
    };
    halfway("blend_frames: true").assert_at(-0.5, 0.0, [0.5; 4]);
    let slid = halfway("motion_vectors: \"rightward\", motion_strength: 0.5");
    slid.assert_bounds([-0.25, -1.0, 0.25, 1.0]);
    slid.assert_at(0.0, 0.0, WHITE);
}

#[test]
#[ignore = "needs the PngSuite samples beside the workspace"]
fn each_kind_of_png_is_drawn_as_it_is_stored() {
    let samples =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/png");
    for (name, centre) in [
        ("basn6a08", [4u8, 255, 0, 131]),
        ("basn2c08", [239, 255, 255, 255]),
        ("basn4a08", [123, 123, 123, 131]),
        ("basn3p08", [1, 255, 1, 255]),
        ("tbbn3p08", [158, 158, 158, 255]),
        ("basn0g16", [175, 175, 175, 255]),
        ("basn6a16", [0, 0, 255, 247]),
        ("s01n3p01", [0, 0, 255, 255]),
    ] {
        let mut scene = TestScene::sprite("size: 1, blend: Alpha, texture: \"sample\"");
        let picture = mote_assets::load_texture(&samples.join(name).with_extension("png"));
        scene.resources.textures.insert("sample".into(), picture.unwrap());
        assert_eq!(scene.render().png(), centre, "{name}");
    }
}

#[test]
fn a_squashed_texture_stays_sharp_along_its_length() {
    let stripes = |_, y: u32| [255, 255, 255, (y / 4 % 2 * 255) as u8];
    let scene = TestScene::sprite("size: 0.25, aspect: 8, blend: Alpha, texture: \"stripes\"");
    let image = scene.texture("stripes", [64, 64], stripes).render();
    image.assert_at(0.0, 0.95, CLEAR);
    image.assert_at(0.0, 0.82, WHITE);
}

#[test]
fn a_texture_is_the_same_to_the_bit_whatever_else_is_in_the_atlas() {
    let speckled =
        |x: u32, y: u32| (x * 7919 + y * 104_729).wrapping_mul(0x9e37_79b9).to_le_bytes();
    let cloud = emitter(
        "emission: [Burst(count: 40)], shape: Box(size: (3, 3, 3))",
        "size: (0.3, 2), angle: (0, 360), blend: Alpha, texture: \"speckled\"",
    );
    let beside = |side| {
        let later = emitter("start: 9", "texture: \"other\"");
        let scene = TestScene::of([cloud.clone(), later]).texture("speckled", [32, 32], speckled);
        scene.texture("other", [side; 2], |_, _| [9; 4]).render()
    };
    assert!(beside(1) == beside(512));
}
