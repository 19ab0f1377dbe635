//! Small additive particles drawn by compute look as they do as quads.

use super::harness::*;

const CLOUD: &str = "emission: [Burst(count: 3000)], shape: Box(size: (4.4, 4.4, 2)), speed: 1";
const TINTED: &str = "color: (2, 0.5, 0.1, 0.5), other_color: (0.1, 0.5, 2, 1)";

fn by(compute_pixels: f32, scene: &TestScene) -> Rendering {
    scene.clone().with(|it| it.drawing.compute_pixels = compute_pixels).render()
}

/// The two never agree to the bit, which shows that each path ran.
#[track_caller]
fn assert_paths_agree(scene: &TestScene, name: &str) {
    for baseline in [false, true] {
        let scene = TestScene { baseline, ..scene.clone() };
        let (quads, computed) = (by(0.0, &scene), by(6.0, &scene));
        let difference = quads.difference(&computed);
        assert!(difference > 0.0 && difference < 0.02, "{name}: {difference}");
        assert!(
            ((computed.sum() - quads.sum()).abs() - quads.sum() * 0.004).max_element() <= 0.0,
            "{name}: {} and {}",
            computed.sum(),
            quads.sum()
        );
    }
}

#[test]
fn both_paths_give_the_same_picture() {
    for look in [
        "",
        "texture: \"quadrants\", angle: (0, 360), aspect: 0.7, pivot: (0.3, 0)",
        "texture: \"quadrants\", flipbook: Flipbook(columns: 2, rows: 2, blend_frames: true, random_start: true)",
        "texture: \"ramp\", scroll: (1, 0), near_fade: 5",
        "form: Stretched(seconds: 0.05)",
        "form: Flat(normal: (1, 1, 1))",
    ] {
        let cloud = emitter(CLOUD, &format!("size: (0.01, 0.2), {TINTED}, {look}"));
        assert_paths_agree(&TestScene { size: [150, 101], ..TestScene::of([cloud]).at(0.3) }, look);
    }
}

#[test]
fn both_paths_are_hidden_and_softened_by_the_level_and_by_opaque_particles() {
    for look in ["", "soft_edge: 1"] {
        let solid = emitter(
            "position: (1, 1, 1)",
            "size: 1.5, texture: \"white\", color: (0, 0, 0, 1), blend: Cutout()",
        );
        let scene = TestScene::of([emitter(CLOUD, &format!("size: 0.1, {TINTED}, {look}")), solid]);
        assert_paths_agree(&scene.among("Plane(normal: (1, 0, 1))"), look);
    }
}

#[test]
fn smoke_covers_the_sparks_behind_it_on_both_paths() {
    let smoke = "texture: \"white\", color: (0, 0, 0, 0.9), blend: Alpha";
    for (fields, look) in [
        ("emission: [Burst(count: 60)], shape: Box(size: (4, 4, 2))", "size: (0.05, 0.6)"),
        ("position: (1, 0, 0)", "size: 3"),
        ("position: (1, 0, -2)", "size: 3, layer: 1"),
        ("position: (0, -0.5, 0.5)", "size: 3, form: Flat()"),
    ] {
        let sparks = emitter(CLOUD, &format!("size: 0.1, {TINTED}"));
        let smoky = TestScene::of([sparks.clone(), emitter(fields, &format!("{smoke}, {look}"))]);
        assert_paths_agree(&smoky, look);
        assert!(TestScene::of([sparks]).render().difference(&smoky.render()) > 0.05, "{look}");
    }
}

#[test]
fn a_growing_particle_does_not_pop_at_the_change() {
    for step in 0..9 {
        let scene = TestScene::of([emitter(
            "position: (0.01, 0.02, 0)",
            &format!("size: {}", (3.6 + 0.1 * step as f32) / PIXELS_PER_METRE),
        )]);
        assert!(by(0.0, &scene).difference(&by(4.0, &scene)) < 0.01, "step {step}");
    }
}

#[test]
fn a_whole_effect_on_one_pixel_neither_wraps_nor_changes_hue() {
    for baseline in [false, true] {
        let pile = |color: &str| {
            let look = format!("size: 0.03125, texture: \"white\", color: {color}");
            let fields = "emission: [Burst(count: 40000)], position: (0.015, -0.015, 0)";
            TestScene { baseline, ..TestScene::of([emitter(fields, &look)]) }
                .render()
                .at(0.0, 0.0)
                .truncate()
                .to_array()
        };
        assert_eq!(pile("(1, 0, 0.25, 1)"), [40_000.0, 0.0, 10_000.0]);
        assert_eq!(pile("(60000, 0, 0, 1)"), [65_504.0, 0.0, 0.0]);
        assert_eq!(pile("(0, 300, 300, 1)"), [0.0, 65_504.0, 65_504.0]);
    }
}

#[test]
fn faint_particles_add_up_and_each_drawing_starts_clean() {
    let fields = "emission: [Burst(count: 50000)], shape: Box(size: (1, 1, 0))";
    let faint = emitter(fields, "size: 0.03125, texture: \"white\", color: (0.00002, 0, 1, 1)");
    let images = TestScene::of([faint]).render_many(3);
    assert_near(images[0].sum().x, 1.0, 0.05);
    assert!(images[1] == images[0] && images[2] == images[0]);
}

#[test]
fn smoke_that_reaches_behind_the_camera_covers_sparks_too() {
    let floor =
        "size: 20, form: Flat(), texture: \"white\", color: (0, 0, 0, 1), blend: Alpha, layer: 1";
    let scene =
        TestScene::of([emitter(CLOUD, "size: 0.1"), emitter("position: (0, -0.1, 0)", floor)]);
    assert!(by(0.0, &scene).difference(&by(6.0, &scene)) < 0.02);
}
