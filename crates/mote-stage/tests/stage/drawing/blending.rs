//! Blends, and the one depth order.

use super::harness::*;

const HALF_RED: &str = "color: (1, 0, 0, 0.5), blend: Alpha";
const HALF_BLUE: &str = "color: (0, 0, 1, 0.5), blend: Alpha";
const RED_BEFORE_BLUE: [u8; 4] = [188, 0, 137, 255];
const BLUE_BEFORE_RED: [u8; 4] = [137, 0, 188, 255];

fn card(z: f32, look: &str) -> String {
    emitter(&format!("position: (0, 0, {z})"), &format!("size: 1, texture: \"white\", {look}"))
}

/// A red particle that has moved toward +Z, and a younger blue one behind it.
fn red_then_blue(look: &str) -> TestScene {
    let colors = "colors: [(0.3, 0, 0, 1), (0.4, 1, 0, 0)], alphas: [(0, 0.5)]";
    let fields = "emission: [Burst(count: 2, waves: 2)], shape: Cone(angle: 0), rotation: (90, 0, 0), speed: 1";
    let look = format!(
        "size: 1, texture: \"white\", blend: Alpha, color_over_life: Gradient({colors}), {look}"
    );
    TestScene::of([emitter(fields, &look)]).at(0.6).over(0.0)
}

#[test]
fn red_before_blue_is_the_same_in_one_emitter_or_two_and_reverses_from_behind() {
    let (red, blue) = (card(0.1, HALF_RED), card(-0.1, HALF_BLUE));
    for scene in
        [TestScene::of([red.clone(), blue.clone()]), TestScene::of([blue, red]), red_then_blue("")]
    {
        let scene = scene.over(0.0);
        assert_eq!(scene.render().png(), RED_BEFORE_BLUE);
        assert_eq!(scene.from([0.0, 0.0, -5.0]).render().png(), BLUE_BEFORE_RED);
    }
}

#[test]
fn an_emitter_can_order_by_age() {
    for eye in [5.0, -5.0] {
        let seen = |order| red_then_blue(order).from([0.0, 0.0, eye]).render().png();
        assert_eq!(seen("order: NewestInFront"), BLUE_BEFORE_RED);
        assert_eq!(seen("order: OldestInFront"), RED_BEFORE_BLUE);
    }
}

#[test]
fn a_layer_overrides_depth() {
    let scene = TestScene::of([card(-1.0, &format!("{HALF_BLUE}, layer: 1")), card(1.0, HALF_RED)]);
    assert_eq!(scene.over(0.0).render().png(), BLUE_BEFORE_RED);
}

#[test]
fn additive_and_other_textures_interleave_with_alpha() {
    let green = "size: 1, color: (0, 1, 0, 1), texture: \"quadrants\"";
    let scene = TestScene::of([card(0.1, HALF_RED), card(-0.1, HALF_BLUE), emitter("", green)]);
    scene.render().assert_at(0.25, 0.25, [0.5, 0.5, 0.25, 0.75]);
}

#[test]
fn a_thousand_particles_at_one_depth_give_one_picture() {
    let fields = "emission: [Burst(count: 1000)], shape: Box(size: (2, 2, 0))";
    let look = format!("size: 0.3, other_color: (0, 0, 1, 0.5), {HALF_RED}");
    let images = TestScene::of([emitter(fields, &look)]).render_many(100);
    assert!(images[0].sum().z > 500.0);
    assert!(images.iter().all(|image| *image == images[0]));
}

#[test]
fn each_blend_follows_its_formula() {
    for (blend, wanted) in [
        ("Additive", [0.9, 0.6, 0.5, 1.0]),
        ("Alpha", [0.65, 0.35, 0.25, 1.0]),
        ("Premultiplied", [1.05, 0.45, 0.25, 1.0]),
        ("Multiply", [0.45, 0.3, 0.25, 1.0]),
        ("Cutout(threshold: 0.4)", [0.8, 0.2, 0.0, 1.0]),
        ("Cutout(threshold: 0.6)", [0.5, 0.5, 0.5, 1.0]),
    ] {
        let scene =
            TestScene::of([card(0.0, &format!("color: (0.8, 0.2, 0, 0.5), blend: {blend}"))]);
        for baseline in [false, true] {
            TestScene { baseline, ..scene.clone().over(0.5) }.render().assert_at(0.0, 0.0, wanted);
        }
    }
}

#[test]
fn multiply_keeps_its_place_in_the_order_on_every_device_and_path() {
    let stain = card(0.1, "color: (0.5, 0.25, 2, 1), blend: Multiply");
    let others = [(0.0, "(1, 1, 1, 1), blend: Alpha"), (0.2, "(0, 0.5, 0, 1)")];
    let others = others.map(|(z, look)| card(z, &format!("color: {look}")));
    let scene = TestScene::of(others.into_iter().chain([stain])).over(0.0);
    for path in [mote_runtime::DrawPath::Quads, mote_runtime::DrawPath::Tiles] {
        for baseline in [false, true] {
            let scene = TestScene { baseline, ..scene.clone() }.with(|it| it.drawing.path = path);
            scene.render().assert_at(0.0, 0.0, [0.5, 0.75, 2.0, 1.0]);
        }
    }
}

#[test]
fn a_cut_out_hides_particles_behind_it_whatever_their_layer() {
    let solid = emitter("", "size: 1, texture: \"ramp\", color: (0, 1, 0, 1), blend: Cutout()");
    let image =
        TestScene::of([solid, card(-0.1, "color: (1, 0, 0, 1), blend: Alpha, layer: 3")]).render();
    image.assert_at(-0.1, 0.0, RED);
    image.assert_at(0.1, 0.0, GREEN);
}

#[test]
fn each_kind_of_collider_hides_the_particles_behind_it() {
    for collider in [
        "Plane(height: 0.5, normal: (0, 0, 1))",
        "Sphere(position: (0, 0, 1), radius: 0.5)",
        "Box(position: (0.5, 0, 1), size: (0.2, 2, 0.2), rotation: (0, 0, 90))",
        "Capsule(position: (0.5, 0, 1), radius: 0.1, rotation: (0, 0, 90))",
        "Mesh(file: \"cube\", position: (0.7, 0, 1), scale: 1.6)",
    ] {
        let red = |z| {
            TestScene::of([card(z, "color: (1, 0, 0, 1)")]).among(collider).render().at(0.0, 0.0).x
        };
        assert!(red(0.0) < 0.1 && red(2.0) > 1.0, "{collider}");
    }
}
