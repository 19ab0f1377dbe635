//! Decals, projected toward -Z onto a wall at z = 0 or onto a slope through the origin.

use super::harness::*;

const WALL: &str = "Plane(normal: (0, 0, 1))";
/// It comes toward the camera on the right, at 45°.
const SLOPE: &str = "Plane(normal: (-1, 0, 1))";
const CARD: &str = "size: 2, texture: \"quadrants\"";

fn decal(z: f32, form: &str, look: &str) -> String {
    let fields = format!("position: (0, 0, {z}), rotation: (90, 0, 0)");
    emitter(&fields, &format!("form: Decal({form}), {look}"))
}

/// What the decal adds to the bare level.
fn added(scene: TestScene) -> Rendering {
    let bare = scene.clone().at(2.0).render();
    let mut image = scene.render();
    for (pixel, level) in image.0.pixels_mut().zip(bare.0.pixels()) {
        let light = |at: usize| Some(pixel[at] - level[at]).filter(|it| it.abs() > 0.01);
        pixel.0 = std::array::from_fn(|at| light(at).unwrap_or(0.0));
    }
    image
}

fn light(color: [f32; 4]) -> [f32; 4] {
    [color[0], color[1], color[2], 0.0]
}

#[test]
fn a_decal_lies_upright_on_the_level_and_nowhere_else() {
    let image = added(TestScene::of([decal(0.3, "", CARD)]).among(WALL));
    image.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
    for ((x, y), color) in
        [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].into_iter().zip(QUADRANTS)
    {
        image.assert_at(x, y, light(color));
    }
    assert_eq!(TestScene::of([decal(0.3, "", CARD)]).render().sum().x, 0.0);
}

#[test]
fn a_decal_fades_by_depth_and_by_angle() {
    // Seven eighths of the depth, and of the angle, is the middle of the fade.
    for (z, form, level, share) in [
        (0.875, "depth: 1", WALL, 0.5),
        (-1.1, "depth: 1", WALL, 0.0),
        (0.0, "depth: 2, max_angle: 51.43", SLOPE, 0.5),
        (0.0, "depth: 2, max_angle: 44", SLOPE, 0.0),
    ] {
        let image = added(TestScene::of([decal(z, form, CARD)]).among(level));
        image.assert_at(-0.3, 0.3, [share, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn a_wrapped_decal_keeps_its_size_on_a_slope() {
    // Its sides are at x = z = ±0.707 when wrapped, and at ±1 when not. The camera is 4.828 m away.
    for (wrap, left, right) in [(true, -0.617, 0.828), (false, -0.828, 1.261)] {
        let form = format!("depth: 2, wrap: {wrap}");
        let bounds = added(TestScene::of([decal(0.0, &form, CARD)]).among(SLOPE)).bounds();
        assert!((bounds.x - left).abs() < 0.04 && (bounds.z - right).abs() < 0.04, "{bounds}");
    }
}

#[test]
fn a_decal_shows_with_the_camera_inside_its_box() {
    let scene = TestScene::of([decal(0.0, "depth: 9", CARD)]).among(WALL);
    added(scene).assert_bounds([-1.0, -1.0, 1.0, 1.0]);
}

#[test]
fn a_decal_lies_beneath_other_particles() {
    let blue = "size: 1, texture: \"white\", color: (0, 0, 1, 0.5), blend: Alpha";
    let under = decal(0.3, "", &format!("{CARD}, blend: Alpha"));
    let image = TestScene::of([emitter("position: (0, 0, 0.1)", blue), under]).among(WALL).render();
    image.assert_at(-0.3, 0.3, [0.5, 0.0, 0.5, 1.0]);
}

#[test]
fn a_decal_leaves_solid_particles_unmarked() {
    let solid = "size: 0.5, texture: \"white\", color: (0, 0, 1, 1), blend: Cutout()";
    let emitters = [emitter("position: (-0.5, 0.5, 0.1)", solid), decal(0.0, "", CARD)];
    TestScene::of(emitters).among(WALL).render().assert_at(-0.5, 0.5, BLUE);
}

#[test]
fn decals_blend_in_the_order_of_their_layers_and_take_a_material() {
    let white = "size: 2, texture: \"white\"";
    let stain =
        decal(0.0, "", &format!("{white}, color: (0.5, 0.25, 1, 1), blend: Multiply, layer: 1"));
    let slid = "material: Standard(mapping: Mapping(offset: (0.5, 0)))";
    let paint = decal(0.0, "", &format!("{CARD}, blend: Alpha, {slid}"));
    let image = TestScene::of([stain, paint]).among(WALL).render();
    image.assert_at(-0.5, 0.5, [0.0, 0.25, 0.0, 1.0]);
    image.assert_at(-0.5, -0.5, [0.5, 0.25, 1.0, 1.0]);
}

#[test]
fn a_decal_is_projected_into_the_surface_that_its_parent_hit() {
    let shot = "position: (0, 0, 1), shape: Cone(angle: 0), rotation: (-90, 0, 0), speed: 10,
        collision: Collision(kill: true)";
    let mark = "emission: [OnHit(of: \"e0\", inherit: Inherit(normal: true))]";
    let emitters =
        [emitter(shot, "form: Hidden"), emitter(mark, &format!("form: Decal(), {CARD}"))];
    let image = added(TestScene::of(emitters).among(WALL).at(0.5));
    image.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
    image.assert_at(0.5, 0.5, light(GREEN));
}
