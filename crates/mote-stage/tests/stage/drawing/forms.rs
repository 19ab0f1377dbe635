//! Sprites and meshes.

use glam::Vec3;
use mote_runtime::authoring::{Model, Vertex};

use super::harness::*;

const CARD: &str = "size: 1, texture: \"quadrants\", blend: Alpha";

fn card(look: &str) -> TestScene {
    TestScene::sprite(&format!("{CARD}, {look}"))
}

#[test]
fn a_billboard_is_as_wide_as_its_size_and_faces_the_camera() {
    for eye in [[0.0, 0.0, DISTANCE], [-DISTANCE, 0.0, 0.0], [0.0, DISTANCE, 0.0]] {
        let image = card("").from(eye).render();
        image.assert_bounds([-0.5, -0.5, 0.5, 0.5]);
        for ((x, y), color) in
            [(-0.3, 0.3), (0.3, 0.3), (-0.3, -0.3), (0.3, -0.3)].into_iter().zip(QUADRANTS)
        {
            image.assert_at(x, y, color);
        }
    }
    card("aspect: 2").render().assert_bounds([-0.5, -1.0, 0.5, 1.0]);
}

#[test]
fn without_a_texture_it_is_a_soft_round_dot() {
    let image = TestScene::sprite("size: 2").render();
    image.assert_at(0.0, 0.0, [1.0, 1.0, 1.0, 0.0]);
    assert!((0.4..0.7).contains(&image.at(0.5, 0.0).x));
    image.assert_at(0.8, 0.8, CLEAR);
}

#[test]
fn a_sprite_turns_anticlockwise_about_its_pivot() {
    card("pivot: (0, -0.5)").render().assert_bounds([-0.5, 0.0, 0.5, 1.0]);
    card("pivot: (0, -0.5), angle: 90").render().assert_bounds([-1.0, -0.5, 0.0, 0.5]);
    card("spin: 180").at(0.5).render().assert_at(-0.3, 0.3, GREEN);
    let slowing = "spin: 480, spin_over_life: Curve(keys: [(0, 1), (1, 0)])";
    let image = card(slowing).at(0.5).render();
    image.assert_bounds([-0.5, -0.5, 0.5, 0.5]);
    image.assert_at(-0.3, 0.3, WHITE);
}

#[test]
fn a_stretched_sprite_trails_along_its_velocity_with_its_top_leading() {
    let scene = |time| {
        let look =
            "size: 0.25, texture: \"quadrants\", blend: Alpha, form: Stretched(seconds: 0.5)";
        TestScene::of([emitter(&format!("{RIGHTWARD}, speed: 2"), look)]).at(time).render()
    };
    let image = scene(0.75);
    image.assert_bounds([0.375, -0.125, 1.625, 0.125]);
    image.assert_at(1.4, 0.06, RED);
    image.assert_at(0.6, -0.06, WHITE);
    scene(0.25).assert_bounds([-0.125, -0.125, 0.625, 0.125]);
}

#[test]
fn a_sprite_on_an_axis_turns_only_about_it() {
    let upright = card("form: Axis()");
    upright.clone().from([DISTANCE, 0.0, 0.0]).render().assert_bounds([-0.5, -0.5, 0.5, 0.5]);
    let steep = upright.from([0.0, DISTANCE * 0.866, DISTANCE * 0.5]).render().bounds();
    assert_near(steep.w - steep.y, 0.5, 0.1);
    card("form: Axis(axis: (-1, 0, 0))").render().assert_at(-0.3, 0.3, GREEN);
}

#[test]
fn a_flat_sprite_lies_in_its_plane_and_shows_on_the_floor() {
    assert_eq!(card("form: Flat()").render().sum().w, 0.0);
    let above = card("form: Flat()").from([0.0, DISTANCE, 0.0]).among("Plane(height: 0)").render();
    above.assert_at(-0.3, 0.3, RED);
    above.assert_at(0.3, -0.3, WHITE);
    card("form: Flat(normal: (0, 0, 1))").render().assert_bounds([-0.5, -0.5, 0.5, 0.5]);
}

#[test]
fn a_surface_sprite_lies_on_what_its_parent_hit() {
    let thrown = "position: (0, 0, 1), shape: Cone(angle: 0), rotation: (-90, 0, 0), speed: 10, collision: Collision(kill: true)";
    let mark = "emission: [OnHit(of: \"e0\", inherit: Inherit(normal: true))]";
    let emitters =
        [emitter(thrown, "form: Hidden"), emitter(mark, &format!("{CARD}, form: Surface"))];
    let scene =
        TestScene::of(emitters).among("Plane(normal: (0, 0, 1))").with(|it| it.level = false);
    assert_eq!(scene.clone().at(0.05).render().sum().w, 0.0);
    scene.at(0.5).render().assert_bounds([-0.5, -0.5, 0.5, 0.5]);
}

#[test]
fn a_thin_particle_keeps_its_brightness_as_it_crosses_pixels() {
    let total = |x: f32, least: f32| {
        let look = format!("size: 0.01, texture: \"white\", min_pixels: {least}");
        TestScene::of([emitter(&format!("position: ({x}, 0.015, 0)"), &look)]).render().sum().x
    };
    for x in [0.002, 0.01, 0.016, 0.027] {
        assert_near(total(x, 1.0), 0.32 * 0.32, 0.01);
        assert_near(total(x, 3.0), 0.32 * 0.32, 0.01);
    }
    assert_eq!((total(0.002, 0.0), total(0.016, 0.0)), (0.0, 1.0));
}

#[test]
fn size_and_colour_follow_life() {
    let look = "size: 2, texture: \"white\", size_over_life: Curve(keys: [(0, 0), (1, 1)]),
        color_over_life: Gradient(colors: [(0, 8, 0, 0), (1, 0, 0, 8)], alphas: [(0, 1), (1, 0)])";
    let image = TestScene::sprite(look).at(0.25).render();
    image.assert_bounds([-0.25, -0.25, 0.25, 0.25]);
    image.assert_at(0.0, 0.0, [4.5, 0.0, 1.5, 0.0]);
    assert_eq!(TestScene::sprite(look).at(1.01).render().sum().z, 0.0);
}

#[test]
fn particles_spread_between_two_colours_gradients_or_curves() {
    let total = |look: &str| {
        let fields = "emission: [Burst(count: 2000)], shape: Box(size: (3, 3, 0))";
        let look = format!("size: 0.0625, texture: \"white\", color: (1, 0, 1, 1), {look}");
        TestScene::of([emitter(fields, &look)]).render().sum() / (2000.0 * 4.0)
    };
    assert_near(total("other_color: (0, 0, 1, 1)").x, 0.5, 0.06);
    assert_near(total("other_color_over_life: Gradient(colors: [(0, 1, 1, 0)])").z, 0.5, 0.06);
    assert_near(total("other_size_over_life: Curve(scale: 2)").x, 7.0 / 3.0, 0.06);
}

#[test]
fn a_picture_shows_the_exact_time_between_steps() {
    let bullet = emitter(&format!("{RIGHTWARD}, speed: 60"), CARD);
    TestScene::of([bullet]).at(1.25 / 60.0).render().assert_bounds([0.75, -0.5, 1.75, 0.5]);
}

fn cube(fields: &str, facing: &str, look: &str) -> String {
    emitter(fields, &format!("size: 1, form: Mesh(file: \"cube\", facing: {facing}), {look}"))
}

#[test]
fn an_opaque_mesh_is_lit_and_depth_tested() {
    let solid = cube("", "Upright", "blend: Cutout(), angle: 45, light: Light(translucency: 0)");
    let glow = emitter("", "size: 3, texture: \"white\", color: (0, 0, 9, 1)");
    let image = TestScene::of([solid, glow]).with(|it| it.lighting.to_sun = glam::Vec3::X).render();
    let (shaded, sunny) = (image.at(-0.3, 0.0), image.at(0.3, 0.0));
    assert_near(sunny.x - shaded.x, 0.707, 0.02);
    assert!(sunny.z < 1.0 && image.at(1.0, 0.0).z == 9.0);
}

#[test]
fn a_blended_mesh_shows_both_its_sides() {
    let glass = cube("", "Upright", "blend: Alpha, color: (1, 1, 1, 0.5)");
    TestScene::of([glass]).render().assert_at(0.1, 0.2, [0.75; 4]);
}

#[test]
fn vertex_colours_multiply_the_colour_and_the_alpha() {
    // A card that goes from opaque red on the left to clear blue on the right.
    let vertex = |(x, y): (f32, f32)| Vertex {
        position: [x, y, 0.0].into(),
        color: if x < 0.0 { RED } else { [0.0, 0.0, 1.0, 0.0] }.into(),
        ..Default::default()
    };
    let vertices = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(vertex);
    let model =
        std::sync::Arc::new(Model::new(vertices.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap());
    for (blend, left, right) in [
        ("Alpha", [1.125, 0.0, 0.1875, 0.75], [0.125, 0.0, 0.1875, 0.25]),
        ("Additive", [1.125, 0.0, 0.1875, 0.0], [0.125, 0.0, 0.1875, 0.0]),
        ("Cutout()", [1.5, 0.0, 0.25, 1.0], CLEAR),
    ] {
        let mut scene =
            TestScene::of([cube("", "Upright", &format!("blend: {blend}, color: (2, 1, 1, 1)"))]);
        scene.resources.models.insert("cube".into(), model.clone());
        let image = scene.render();
        image.assert_at(-0.5, 0.3, left);
        image.assert_at(0.5, 0.3, right);
    }
}

#[test]
fn a_mesh_tumbles_or_points_along_its_velocity() {
    let scene = |facing, look: &str, time| {
        let mesh = cube(
            &format!("{RIGHTWARD}, speed: 0.001"),
            facing,
            &format!("blend: Cutout(), {look}"),
        );
        TestScene::of([mesh]).at(time).render()
    };
    assert!(scene("Tumble", "spin: 90", 0.1).difference(&scene("Tumble", "spin: 90", 0.6)) > 0.05);
    assert!(scene("Tumble", "", 0.1).difference(&scene("Tumble", "", 0.6)) < 0.01);
    scene("Velocity", "aspect: 2", 0.1).assert_bounds([-1.115, -0.558, 1.115, 0.558]);
}

#[test]
fn a_missing_texture_or_model_is_a_placeholder() {
    TestScene::sprite("size: 2, texture: \"absent\", blend: Alpha").render().assert_at(
        -0.75,
        0.75,
        [1.0, 0.0, 1.0, 1.0],
    );
    TestScene::sprite("size: 1, form: Mesh(file: \"absent\"), blend: Cutout()")
        .render()
        .assert_at(0.0, 0.0, WHITE);
}

#[test]
fn a_small_dot_keeps_its_light_and_a_thin_one_fades_toward_its_ends() {
    for pixels in [0.5, 1.0, 1.5, 2.0, 3.0, 8.0] {
        let fields = "emission: [Burst(count: 2000)], shape: Box(size: (3, 3, 0))";
        let dots = emitter(fields, &format!("size: {}", pixels / PIXELS_PER_METRE));
        assert_near(
            TestScene::of([dots]).render().sum().x / 2000.0,
            pixels * pixels * 0.2618,
            0.02,
        );
    }
    let thin =
        TestScene::of([emitter("position: (0.01, 0, 0)", "size: 0.02, aspect: 100")]).render();
    let middle = 0.64 * 0.2618 / 0.5333;
    assert_near(thin.at(0.01, 0.0).x, middle, 0.02);
    assert_near(thin.at(0.01, 0.89).x, middle * (1.0 - 0.89 * 0.89f32).powi(2), 0.02);
}

#[test]
fn a_mesh_that_stops_keeps_its_heading() {
    let fields = format!(
        "{RIGHTWARD}, position: (-1, 0, 0), speed: 10, lifetime: 9, collision: Collision(bounce: 0, friction: 1)"
    );
    let arrow =
        emitter(&fields, "form: Mesh(file: \"cube\", facing: Velocity), size: 0.1, aspect: 10");
    let scene =
        TestScene::of([arrow]).among("Plane(normal: (-1, 0, 0))").with(|it| it.level = false);
    scene.at(1.0).render().assert_bounds([-0.5, -0.05, 0.5, 0.05]);
}

#[test]
fn a_slow_sprite_is_drawn_where_it_is_a_hundred_kilometres_out() {
    let middle = |x: f32, time| {
        let slow = emitter(
            &format!("{RIGHTWARD}, position: ({x}, 0, 0), speed: 0.02, lifetime: 9"),
            "size: 0.03",
        );
        let camera =
            mote_stage::Camera::looking_at(Vec3::new(x, 0.0, DISTANCE / 16.0), Vec3::X * x);
        let image = TestScene { camera, ..TestScene::of([slow]).at(time) }.render();
        let moment: f32 =
            image.0.enumerate_pixels().map(|(x, _, pixel)| x as f32 * pixel.0[0]).sum();
        moment / image.sum().x / (PIXELS_PER_METRE * 16.0)
    };
    assert_near(middle(1e5, 2.0) - middle(1e5, 0.0), 0.04, 0.01);
}
