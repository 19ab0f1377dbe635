//! What is done to a particle's texture.

use glam::Vec3;

use super::harness::*;

fn card(texture: &str, look: &str) -> TestScene {
    TestScene::sprite(&format!("size: 2, blend: Alpha, texture: \"{texture}\", {look}"))
}

#[test]
fn a_soft_edge_fades_toward_the_level() {
    let red = |look| {
        let scene = TestScene::sprite(&format!("size: 2, texture: \"white\", {look}"));
        let dark =
            scene.with(|it| (it.lighting.sun, it.lighting.ambient) = (Vec3::ZERO, Vec3::ZERO));
        dark.among("Plane(height: -0.5, normal: (0, 0, 1))").render().at(0.0, 0.0).x
    };
    assert_eq!((red(""), red("soft_edge: 0.4")), (1.0, 1.0));
    assert_near(red("soft_edge: 1"), 0.5, 0.01);
    card("white", "soft_edge: 100").render().assert_at(0.0, 0.0, WHITE);
}

#[test]
fn a_particle_fades_near_the_camera() {
    for (distance, alpha) in [(5.0, 1.0), (3.0, 0.5), (1.9, 0.0)] {
        card("white", "near_fade: 4")
            .from([0.0, 0.0, distance])
            .render()
            .assert_at(0.0, 0.0, [alpha; 4]);
    }
}

fn sunlit(light: &str, to_sun: Vec3) -> Rendering {
    let scene = card("white", &format!("light: Light({light})")).at(0.5);
    let scene = scene.texture("leftward", [1, 1], |_, _| [0, 128, 128, 255]).texture(
        "upward",
        [1, 1],
        |_, _| [128, 255, 128, 255],
    );
    scene.with(|it| it.lighting = mote_runtime::Lighting::new(to_sun, Vec3::X, Vec3::Z)).render()
}

#[test]
fn a_lit_sprite_is_shaded_as_a_ball_by_sun_and_ambient() {
    let image = sunlit("translucency: 0", Vec3::X);
    image.assert_at(0.5, 0.0, [0.5, 0.0, 1.0, 1.0]);
    image.assert_at(-0.5, 0.0, [0.0, 0.0, 1.0, 1.0]);
    let warming = sunlit("translucency: 0, amount: Curve(keys: [(0, 0), (1, 1)])", Vec3::X);
    warming.assert_at(-0.5, 0.0, [0.5, 0.5, 1.0, 1.0]);
}

#[test]
fn translucency_lets_the_sun_through_from_behind() {
    assert_eq!(sunlit("translucency: 0", Vec3::NEG_Z).at(0.0, 0.0).x, 0.0);
    assert!(sunlit("translucency: 1", Vec3::NEG_Z).at(0.0, 0.0).x > 0.25);
}

#[test]
fn a_normal_map_has_red_right_and_green_up() {
    let sun = |map, to_sun| {
        sunlit(&format!("translucency: 0, normal_map: \"{map}\""), to_sun).at(0.5, -0.5).x
    };
    assert!(sun("leftward", Vec3::NEG_X) > 0.99 && sun("leftward", Vec3::X) == 0.0);
    assert!(sun("upward", Vec3::Y) > 0.99 && sun("upward", Vec3::NEG_Y) == 0.0);
}

#[test]
fn erosion_eats_the_faint_parts_first() {
    let at = |time| card("ramp", "erosion: Erosion(softness: 0)").at(time).render();
    at(0.0).assert_at(-0.5, 0.0, [0.25; 4]);
    at(0.5).assert_bounds([0.0, -1.0, 1.0, 1.0]);
    at(0.5).assert_at(0.5, 0.0, [0.75; 4]);
}

#[test]
fn erosion_can_follow_a_scrolling_noise() {
    let at = |time| {
        let erosion = "erosion: Erosion(over_life: Curve(scale: 0.5), softness: 0, noise: \"halves\", noise_scroll: (1, 0))";
        card("white", erosion)
            .texture("halves", [64, 1], |x, _| [(x / 32 * 255) as u8; 4])
            .at(time)
            .render()
    };
    assert_near(at(0.0).sum().w, 64.0 * 32.0, 0.04);
    assert!(at(0.0).difference(&at(0.5)) > 1.8);
}

#[test]
fn a_texture_scrolls_right_and_up() {
    card("quadrants", "scroll: (1, 0)").at(0.25).render().assert_at(0.25, 0.5, RED);
    card("quadrants", "scroll: (0, 1)").at(0.25).render().assert_at(-0.5, 0.25, BLUE);
}

#[test]
fn distortion_pushes_what_is_behind_it() {
    let through = |blend: &str| {
        let behind = "position: (0, 0, -0.02)";
        let square = emitter(behind, "size: 1, texture: \"white\", blend: Alpha");
        let lens = emitter("", &format!("size: 3, texture: \"white\", blend: Distortion({blend})"));
        TestScene::of([square, lens])
            .texture("rightward", [1, 1], |_, _| [255, 128, 128, 255])
            .render()
    };
    through("strength: 0").assert_bounds([-0.5, -0.5, 0.5, 0.5]);
    through("strength: 0.5, normal_map: \"rightward\"").assert_bounds([0.0, -0.5, 1.0, 0.5]);
    through("strength: 0.5").assert_bounds([-0.75, -0.75, 0.75, 0.75]);
}
