//! Negative sizes, aspects and widths mirror what they draw.

use super::harness::*;

/// Each way to a negative size, with where the texture's quadrants then are.
const MIRRORS: [(&str, [[f32; 4]; 4]); 5] = [
    ("size: -SIZE", [GREEN, RED, WHITE, BLUE]),
    ("size: SIZE, size_over_life: Curve(keys: [(0, -1), (1, -1)])", [GREEN, RED, WHITE, BLUE]),
    ("size: -SIZE, size_over_life: Curve(scale: -1)", QUADRANTS),
    ("size: SIZE, aspect: -1", [BLUE, WHITE, RED, GREEN]),
    ("size: -SIZE, aspect: -1", [WHITE, BLUE, GREEN, RED]),
];

#[track_caller]
fn assert_quadrants(image: &Rendering, offset: f32, colors: [[f32; 4]; 4], name: &str) {
    for ((x, y), color) in
        [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].into_iter().zip(colors)
    {
        let found = image.at(x * offset, y * offset).truncate();
        assert!(
            found.abs_diff_eq(glam::Vec3::from_slice(&color), 0.05),
            "{name}: {found} at {x}, {y}"
        );
    }
}

#[test]
fn every_sprite_form_is_mirrored() {
    for form in ["Billboard", "Stretched(seconds: 0)", "Axis()", "Flat(normal: (0, 0, 1))"] {
        for (mirror, colors) in MIRRORS {
            let look = format!("{}, form: {form}", mirror.replace("SIZE", "1"));
            let image = TestScene::sprite(&format!("texture: \"quadrants\", blend: Alpha, {look}"))
                .render();
            image.assert_bounds([-0.5, -0.5, 0.5, 0.5]);
            assert_quadrants(&image, 0.3, colors, &look);
        }
    }
}

#[test]
fn a_sprite_drawn_by_compute_is_mirrored() {
    for (mirror, colors) in MIRRORS {
        let scene = TestScene::sprite(&format!(
            "texture: \"quadrants\", {}",
            mirror.replace("SIZE", "0.25")
        ));
        assert_quadrants(
            &scene.with(|it| it.drawing.compute_pixels = 16.0).render(),
            0.08,
            colors,
            mirror,
        );
    }
}

#[test]
fn a_size_that_a_kernel_writes_can_mirror() {
    let scene = TestScene::of([emitter(KERNEL, "texture: \"quadrants\", blend: Cutout()")]);
    let scene =
        scene.kernel("fn spawn(p: ptr<function, Particle>, ctx: Context) { p.size = -1.0; }");
    assert_quadrants(&scene.render(), 0.3, MIRRORS[0].1, "kernel");
}

#[test]
fn a_mesh_is_mirrored_and_still_lit_from_outside() {
    let render = |look: &str| {
        let mesh =
            "form: Mesh(file: \"cube\", facing: Upright), texture: \"quadrants\", blend: Cutout()";
        TestScene::sprite(&format!("{mesh}, light: Light(), {look}")).render()
    };
    let (plain, sideways, upside_down) =
        (render("size: 1"), render("size: -1"), render("size: 1, aspect: -1"));
    assert!(plain.difference(&sideways) > 0.3);
    for (x, y) in [(-0.3, 0.3), (0.3, 0.3), (0.3, -0.3)] {
        sideways.assert_at(-x, y, plain.at(x, y).into());
        upside_down.assert_at(x, -y, plain.at(x, y).into());
    }
}

#[test]
fn a_negative_width_mirrors_a_strip_across_its_spine() {
    let render = |size: f32, trail: &str| {
        let trail =
            format!("trail: Trail(seconds: 1, blend: Alpha, texture: \"quadrants\", {trail})");
        let fields = format!("{RIGHTWARD}, position: (-1, 0, 0), speed: 2, lifetime: 2");
        TestScene::of([emitter(&fields, &format!("size: {size}, form: Hidden, {trail}"))])
            .at(1.0)
            .render()
    };
    let plain = render(1.0, "width_over_length: Curve()");
    assert_ne!(plain.at(0.5, 0.3), plain.at(0.5, -0.3));
    for mirrored in [
        render(-1.0, "width_over_length: Curve()"),
        render(1.0, "width_over_length: Curve(scale: -1)"),
        render(1.0, "width_over_length: Curve(), width: -1"),
    ] {
        mirrored.assert_at(0.5, -0.3, plain.at(0.5, 0.3).into());
        mirrored.assert_at(-0.5, 0.3, plain.at(-0.5, -0.3).into());
    }
}
