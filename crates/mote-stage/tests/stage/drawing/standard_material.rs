//! The standard material, on pixels. A card is 2 m wide, so its UV at (x, y) is (0.5 + x / 2, 0.5 − y / 2).

use std::sync::Arc;

use glam::{Vec3, Vec4};
use mote_runtime::authoring::Model;

use super::harness::*;

/// Its value at u is u.
const RAMP: &str = "Noise(texture: \"slope\", random_start: false)";

fn shaded(look: &str, parts: &str) -> TestScene {
    TestScene::sprite(&format!("size: 2, {look}, material: Standard({parts})"))
        .texture("slope", [64, 1], |x, _| [x as u8 * 4 + 2, 0, 0, 255])
        .texture("half", [1, 1], |_, _| [128, 128, 128, 255])
        .texture("orange", [1, 1], |_, _| [255, 188, 0, 255])
}

fn card(texture: &str, parts: &str) -> TestScene {
    shaded(&format!("blend: Alpha, texture: \"{texture}\""), parts)
}

#[test]
fn with_no_parts_it_is_the_plain_look() {
    for look in [
        "color: (1, 0.5, 0.25, 0.5)",
        "blend: Alpha, texture: \"ramp\", erosion: Erosion(), scroll: (0.5, 0)",
        "blend: Premultiplied, texture: \"ramp\", color: (1, 0.5, 0, 0.25)",
        "texture: \"quadrants\", flipbook: Flipbook(columns: 2, rows: 2)",
        "blend: Alpha, form: GeneratedMesh(facing: Camera, fade_edges: (0.5, 0.5))",
    ] {
        let plain = TestScene::sprite(&format!("size: 2, {look}")).at(0.3).render();
        assert!(plain.difference(&shaded(look, "").at(0.3).render()) < 0.002, "{look}");
    }
}

#[test]
fn the_texture_tiles_and_is_offset_right_and_up() {
    let tiled = card("quadrants", "mapping: Mapping(tiling: (2, 1))").render();
    tiled.assert_at(0.25, 0.5, RED);
    tiled.assert_at(-0.25, 0.5, GREEN);
    let moved = card("quadrants", "mapping: Mapping(offset: (0.25, 0.25))").render();
    moved.assert_at(0.25, 0.75, RED);
    moved.assert_at(-0.75, 0.25, WHITE);
    let clamped = card("quadrants", "mapping: Mapping(offset: (0.25, 0.25), wrap: Clamp)").render();
    clamped.assert_at(-0.75, -0.75, BLUE);
}

#[test]
fn the_texture_slides_by_a_curve_and_passes_once() {
    let curve = "slide_over_life: Curve(keys: [(0, 0), (0.5, 0.75), (1, 1)])";
    let mapping = format!("mapping: Mapping(offset: (-1, 0), slide: (2, 0), wrap: Once, {curve})");
    card("white", &mapping).at(0.25).render().assert_bounds([-1.0, -1.0, 0.5, 1.0]);
    card("white", &mapping).at(0.5).render().assert_bounds([0.0, -1.0, 1.0, 1.0]);
}

#[test]
fn polar_coordinates_run_clockwise_and_outward_with_no_seam() {
    let image = card("quadrants", "mapping: Mapping(polar: true, wrap: Once)").render();
    image.assert_at(0.25, 0.0, RED);
    image.assert_at(-0.25, 0.0, GREEN);
    image.assert_at(0.75, 0.0, BLUE);
    image.assert_at(0.9, 0.9, CLEAR);
    image.assert_at(0.01, 0.75, BLUE);
    image.assert_at(-0.01, 0.75, WHITE);
}

#[test]
fn a_second_texture_multiplies_or_adds_and_scrolls() {
    let with = |fields: &str| card("orange", &format!("second_texture: SecondTexture({fields})"));
    with("texture: \"quadrants\"").render().assert_at(0.5, 0.5, [0.0, 0.5, 0.0, 1.0]);
    with("texture: \"quadrants\", amount: 0.5").render().assert_at(0.5, 0.5, [0.5, 0.5, 0.0, 1.0]);
    with("texture: \"quadrants\", combine: Add").render().assert_at(
        -0.5,
        -0.5,
        [1.0, 0.5, 1.0, 1.0],
    );
    with("texture: \"quadrants\", scroll: (1, 0)").at(0.25).render().assert_at(0.25, 0.5, RED);
}

#[test]
fn a_mask_stays_in_place_and_can_be_inverted() {
    let parts = "mapping: Mapping(offset: (0.5, 0)), mask: Mask(texture: \"slope\")";
    card("white", parts).render().assert_at(-0.5, 0.0, [0.25; 4]);
    card("white", "mask: Mask(texture: \"ramp\", invert: true)")
        .render()
        .assert_at(-0.5, 0.0, [0.75; 4]);
}

#[test]
fn two_panning_noises_fade_it_by_their_mean() {
    let fade = "noise_fade: NoiseFade(low: 0, high: 1)";
    let panning = RAMP.replace(')', ", scroll: (0.5, 0))");
    card("white", &format!("noise: {panning}, {fade}"))
        .at(0.5)
        .render()
        .assert_at(0.0, 0.0, [0.25; 4]);
    let both = format!("noise: {panning}, second_noise: Noise(texture: \"white\"), {fade}");
    card("white", &both).at(0.5).render().assert_at(0.0, 0.0, [0.625; 4]);
    let narrow = format!("noise: {RAMP}, noise_fade: NoiseFade(low: 0.5, high: 1)");
    card("white", &narrow).render().assert_at(0.49, 0.0, [0.49; 4]);
}

#[test]
fn noise_distorts_the_texture() {
    // A white noise pushes u by the whole strength, so the middle line moves a quarter of the card left.
    let parts =
        "noise: Noise(texture: \"white\"), uv_distortion: UvDistortion(strength: (0.25, 0))";
    let image = card("quadrants", parts).render();
    image.assert_at(-0.6, 0.5, RED);
    image.assert_at(-0.4, 0.5, GREEN);
}

#[test]
fn a_gradient_maps_brightness_to_colour() {
    let gradient = "gradient_map: Gradient(colors: [(0, 1, 0, 0), (1, 0, 0, 1)])";
    // At a brightness and an alpha of 0.75, the gradient gives (0.25, 0, 0.75).
    card("ramp", gradient).render().assert_at(0.49, 0.0, [0.1875, 0.0, 0.5625, 0.75]);
}

#[test]
fn noise_dissolves_it_behind_a_hot_edge() {
    let dissolve = "dissolve: Dissolve(softness: 0, edge_width: 0.25, edge_color: (0, 0, 3))";
    let at = |time| card("white", &format!("noise: {RAMP}, {dissolve}")).at(time).render();
    at(0.0).assert_at(-0.9, 0.0, WHITE);
    // At 0.6 of its life the cut is at 0.6 × 1.25 − 0.25 = 0.5. Half way across the edge, the heat is a quarter.
    at(0.6).assert_bounds([0.0, -1.0, 1.0, 1.0]);
    let edge = at(0.6).at(0.24, 0.0).lerp(at(0.6).at(0.26, 0.0), 0.5);
    assert!(edge.abs_diff_eq(Vec4::new(0.75, 0.75, 1.5, 1.0), 0.04), "{edge}");
    at(0.6).assert_at(0.6, 0.0, WHITE);
}

#[test]
fn a_dissolve_travels_along_its_direction_and_noise_tears_it() {
    let dissolve = |fields| format!("dissolve: Dissolve(softness: 0, edge_width: 0, {fields})");
    card("white", &dissolve("direction: (0, -1)"))
        .at(0.25)
        .render()
        .assert_bounds([-1.0, -1.0, 1.0, 0.5]);
    // Half of u and half of a white noise reach 0.75 at the middle.
    let torn = format!(
        "noise: Noise(texture: \"white\"), {}",
        dissolve("direction: (1, 0), roughness: 0.5")
    );
    card("white", &torn).at(0.75).render().assert_bounds([0.0, -1.0, 1.0, 1.0]);
    card("ramp", &dissolve("")).at(0.25).render().assert_bounds([-0.5, -1.0, 1.0, 1.0]);
}

#[test]
fn fresnel_colours_and_fades_toward_the_outline() {
    let image =
        card("white", "fresnel: Fresnel(power: 1, color: (0, 0, 1), center_alpha: 0.5)").render();
    image.assert_at(0.0, 0.0, [0.5; 4]);
    // The rim is 0.28 there, so the alpha is 0.64, and red and green are 0.72 of that.
    image.assert_at(0.6, 0.0, [0.46, 0.46, 0.64, 0.64]);
}

#[test]
fn it_glows_where_it_meets_the_level() {
    let blue = |width: f32| {
        let parts = format!("intersection: Intersection(width: {width}, color: (0, 0, 2))");
        let scene = card("orange", &parts).among("Plane(height: -0.5, normal: (0, 0, 1))");
        scene.render().at(0.0, 0.0).z
    };
    assert_eq!(blue(0.4), 0.0);
    assert_near(blue(1.0), 0.5, 0.02);
}

#[test]
fn vertex_colour_multiplies_dissolves_or_is_ignored() {
    let render = |parts: &str| {
        let mut scene = shaded(
            "blend: Cutout(threshold: 0.1), form: Mesh(file: \"cube\", facing: Upright)",
            parts,
        );
        let cube = Model::cuboid(Vec3::ONE);
        let mut vertices = cube.vertices().to_vec();
        vertices.iter_mut().for_each(|it| it.color = Vec4::new(1.0, 0.5, 0.0, 0.4));
        let cube = Model::new(vertices, cube.indices().into()).unwrap();
        scene.resources.models.insert("cube".into(), Arc::new(cube));
        scene.at(0.5).render()
    };
    render("dissolve: Dissolve(edge_width: 0)").assert_at(0.0, 0.0, [1.0, 0.5, 0.0, 1.0]);
    render("vertex_color: Ignore").assert_at(0.0, 0.0, WHITE);
    render("dissolve: Dissolve(edge_width: 0), vertex_color: Dissolve").assert_at(0.0, 0.0, CLEAR);
}

#[test]
fn vertices_are_offset_along_their_normals_by_the_noise() {
    // A ball of radius r, seen from the camera's distance d, spans r / sqrt(1 − r² / d²) of the plane z = 0.
    let reach = |parts: &str| {
        shaded("form: GeneratedMesh(shape: Sphere)", parts).at(0.5).render().bounds().z
    };
    let offset =
        "vertex_offset: VertexOffset(distance: 1, over_life: Curve(keys: [(0, 0), (1, 1)]))";
    assert_near(reach(offset), 1.578, 0.03);
    assert_near(reach(&format!("noise: Noise(texture: \"half\"), {offset}")), 1.022, 0.03);
}
