//! The view of motion vectors. The view is 4 m wide, so 1 m/s is a quarter of a view a second.

use std::sync::Arc;

use glam::{Quat, Vec3};
use mote_runtime::{Show, Transform};

use super::harness::*;

fn moving(fields: &str, look: &str) -> TestScene {
    let scene = TestScene::of([emitter(fields, &format!("texture: \"white\", {look}"))]);
    scene.at(0.5).with(|it| it.drawing.show = Show::Motion)
}

/// Checks the velocity at a point, in metres a second to the right and up.
#[track_caller]
fn assert_velocity(image: &Rendering, [x, y]: [f32; 2], [right, up]: [f32; 2]) {
    image.assert_at(x, y, [right / 4.0, -up / 4.0, 0.0, 1.0]);
}

#[test]
fn a_sprite_has_its_travel_growth_spin_and_scroll() {
    let sprite = |fields, look| moving(fields, &format!("size: 2, {look}")).render();
    assert_velocity(&sprite("shape: Cone(angle: 0), speed: 2", ""), [0.0, 1.0], [0.0, 2.0]);
    let growing = "size_over_life: Curve(keys: [(0, 0), (1, 2)])";
    assert_velocity(&sprite("", growing), [0.8, 0.0], [1.6, 0.0]);
    assert_velocity(&sprite("", "spin: 180"), [0.5, 0.0], [0.0, 1.57]);
    assert_velocity(&sprite("", "scroll: (0.5, -1)"), [0.3, 0.3], [1.0, -2.0]);
}

#[test]
fn a_sprite_spins_and_grows_about_its_pivot() {
    assert_velocity(
        &moving("", "size: 1, spin: 180, angle: -90, pivot: (0, -1)").render(),
        [0.0, 1.0],
        [-std::f32::consts::PI, 0.0],
    );
    let growing = "size: 1, pivot: (0, -1), size_over_life: Curve(keys: [(0, 0), (1, 2)])";
    assert_velocity(&moving("", growing).render(), [0.0, 1.0], [0.0, 2.0]);
}

/// With the model `card`: a unit square in the plane z = 0.
fn with_card(mut scene: TestScene) -> Rendering {
    let card = mote_runtime::authoring::Model::cuboid(Vec3::new(1.0, 1.0, 1e-4));
    scene.resources.models.insert("card".into(), Arc::new(card));
    scene.render()
}

#[test]
fn a_mesh_has_its_spin_and_growth() {
    for blend in ["Cutout()", "Alpha"] {
        let look = |look: &str| format!("size: 2, blend: {blend}, {look}");
        let growing = "form: Mesh(file: \"card\", facing: Upright), size_over_life: Curve(keys: [(0, 0), (1, 2)])";
        assert_velocity(&with_card(moving("", &look(growing))), [0.8, -0.5], [1.6, -1.0]);
    }
    // The emitter's +Y points at the camera, and the cube's near face is at z = 0.
    let look = "size: 2, blend: Cutout(), form: Mesh(file: \"cube\", facing: Upright), spin: 180";
    let image = moving("rotation: (90, 0, 0), position: (0, 0, -1)", look).render();
    assert_velocity(&image, [0.5, 0.0], [0.0, 1.57]);
}

#[test]
fn what_points_along_its_velocity_turns_with_it() {
    // After half a second it is at the origin, going right at 1 m/s and turning down at 2 radians a second.
    let fields =
        "shape: Cone(angle: 0), rotation: (0, 0, -45), position: (-0.5, -0.25, 0), speed: 1.41421,
        forces: [Gravity(acceleration: (0, -2, 0))]";
    let image = moving(fields, "size: 2, form: Stretched(seconds: 0)").render();
    assert_velocity(&image, [0.5, 0.0], [1.0, -1.0]);
    let mesh =
        "size: 0.1, aspect: 20, blend: Cutout(), form: Mesh(file: \"cube\", facing: Velocity)";
    assert_velocity(&moving(fields, mesh).render(), [0.5, 0.0], [1.0, -1.0]);
}

#[test]
fn strips_move_with_their_particles() {
    let fields = format!("{RIGHTWARD}, position: (-1, 0, 0), speed: 4");
    let stream = format!("{fields}, emission: [Continuous(rate: 20)]");
    assert_velocity(&moving(&stream, "size: 1, form: Ribbon()").render(), [0.0, 0.2], [4.0, 0.0]);
    let trail = "size: 1, form: Hidden, size_over_life: Curve(keys: [(0, 0), (1, 2)]),
        trail: Trail(seconds: 0.4, texture: \"white\", width_over_length: Curve())";
    assert_velocity(&moving(&fields, trail).render(), [0.0, 0.3], [4.0, 0.6]);
}

#[test]
fn an_instance_carries_and_turns_its_local_particles() {
    let scene = moving("space: Local", "size: 2, form: Flat(normal: (0, 0, 1))");
    let path = |seconds: f64| {
        let mut place = Transform::at(Vec3::X * (seconds as f32 - 0.5) * 2.0);
        place.rotation = Quat::from_rotation_z(seconds as f32);
        place
    };
    let image = scene.play(|gpu, stage, player| {
        player.set_path(Some(Arc::new(path)));
        player.settle().unwrap();
        let image = scene.draw(gpu, stage, player);
        player.set_path(None);
        image
    });
    assert_velocity(&image, [0.8, 0.0], [2.0, 0.8]);
}

#[test]
fn what_a_material_displaces_moves_with_it() {
    let material = "blend: Alpha, material: Kernel(file: \"m\")";
    let displacing = |change: &str, fields: &str, form: &str| {
        let source = format!(
            "fn shade(s: Surface) -> vec4f {{ return vec4f(1.0); }}
            fn displace(v: ptr<function, Vertex>) {{ {change}; }}"
        );
        moving(fields, &format!("size: 1, form: {form}, {material}"))
            .kernel_named("m", &source)
            .render()
    };
    let card = "GeneratedMesh(shape: Plane, facing: Camera)";
    let clocks = "v.position += vec3f(v.time, v.age + v.life, 0.0)";
    assert_velocity(&displacing(clocks, "", card), [0.5, 1.0], [1.0, 2.0]);
    // A shear turns travel to the right into a rise.
    let (shear, travel) = ("v.position.y += 0.5 * v.position.x", format!("{RIGHTWARD}, speed: 2"));
    assert_velocity(&displacing(shear, &travel, card), [1.0, 0.5], [2.0, 1.0]);
    let stream = format!("{travel}, emission: [Continuous(rate: 20)]");
    assert_velocity(
        &displacing("v.position.y += v.time", &stream, "Ribbon()"),
        [0.5, 0.5],
        [2.0, 1.0],
    );
}
