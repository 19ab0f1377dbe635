//! Every particle is drawn once, and nothing makes a pixel that is not a number.

use super::harness::*;

/// Each particle adds exactly 1 to one pixel, or to four a quarter each.
fn unit_dots(count: u32, look: &str) -> String {
    let fields = format!("emission: [Burst(count: {count})], shape: Box(size: (3.9, 3.9, 0))");
    emitter(&fields, &format!("size: 0.03125, texture: \"white\", {look}"))
}

#[test]
fn exactly_as_many_are_drawn_as_live_by_each_path() {
    for count in [1, 63, 64, 65, 257, 7328, 65_537] {
        for (blend, compute_pixels) in
            [("", 4.0), ("", 0.0), ("blend: Premultiplied, color: (1, 1, 1, 0)", 0.0)]
        {
            // Corners that snap to the rasteriser's grid could otherwise leave a sprite with no pixel.
            let scene = TestScene::of([unit_dots(count, blend)])
                .with(|it| it.drawing.compute_pixels = compute_pixels);
            let drawn = scene.render().sum().x;
            assert!(
                (drawn - count as f32).abs() <= count as f32 * 2e-4,
                "{drawn} of {count}, {blend} {compute_pixels}"
            );
        }
    }
}

#[test]
fn more_quads_than_one_batch_holds_are_drawn() {
    let scene =
        TestScene::of([unit_dots(1_100_000, "")]).with(|it| it.drawing.compute_pixels = 0.0);
    assert_near(scene.render().sum().x, 1.1e6, 1e-4);
}

#[test]
fn five_hundred_emitters_are_all_drawn() {
    let emitters = (0..500).map(|index| {
        unit_dots(3, if index % 2 == 0 { "" } else { "blend: Premultiplied, color: (1, 1, 1, 0)" })
    });
    assert_near(TestScene::of(emitters).render().sum().x, 1500.0, 1e-3);
}

#[test]
fn nothing_degenerate_makes_a_pixel_that_is_not_a_number() {
    let forms = [
        "Billboard",
        "Stretched()",
        "Stretched(seconds: 0)",
        "Axis(axis: (0, 0, 0))",
        "Axis(axis: (0, 0, 1))",
        "Flat(normal: (0, 0, 0))",
        "Flat(normal: (0, -1, 0))",
        "Surface",
        "Ribbon()",
        "Ribbon(normal: (0, 0, 0))",
        "Mesh(file: \"cube\", facing: Velocity)",
    ];
    let looks = [
        "size: 0.5, light: Light(), soft_edge: 1, blend: Alpha, trail: Trail(lit: true)",
        "size: 0, min_pixels: 0, trail: Trail(seconds: 0, width: 0)",
        "aspect: 0, erosion: Erosion(softness: 0), blend: Cutout(threshold: 0), light: Light()",
        "size: 0.5, blend: Distortion()",
        "size: 0.05",
    ];
    // Still, straight at the camera, straight up and down, dead at birth, and at the eye itself.
    let motions = [
        "speed: 0",
        "speed: 9, rotation: (90, 0, 0)",
        "speed: 1",
        "speed: -1",
        "lifetime: 0",
        "position: (0, 0, 5)",
    ];
    for motion in motions {
        let fields = format!("emission: [Continuous(rate: 8)], shape: Cone(angle: 0), {motion}");
        let emitters = forms
            .iter()
            .flat_map(|form| looks.map(|look| emitter(&fields, &format!("form: {form}, {look}"))));
        let scene = TestScene::of(emitters).at(0.7);
        for eye in [[0.0, 0.0, 5.0], [0.0, 5.0, 0.0]] {
            let image = scene.clone().from(eye).render();
            assert!(image.pixels().all(|pixel| pixel.is_finite()), "{motion} from {eye:?}");
            assert!(image.sum().x > 0.0 || !motion.starts_with("speed"), "{motion} from {eye:?}");
        }
    }
}
