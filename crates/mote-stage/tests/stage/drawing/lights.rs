//! Point lights, six-way light maps and the shadows of smoke.

use glam::{Vec3, Vec4};
use mote_runtime::{Engine, Lighting, PointLight, Transform};
use mote_stage::Frame;

use super::harness::*;

/// The middle of the pixel that `Rendering::at` reads for a point on its corner.
const HALF_PIXEL: f32 = 0.5 / PIXELS_PER_METRE;
const WALL: &str = "Plane(normal: (0, 0, 1))";
const MATTE: &str = "texture: \"white\", size: 4, light: Light(translucency: 0)";

fn lamp(position: [f32; 3], fields: &str, look: &str) -> String {
    let [x, y, z] = position;
    let look = format!("form: Hidden, point_light: PointLight({fields}), {look}");
    emitter(&format!("position: ({x}, {y}, {z})"), &look)
}

fn lit_by(scene: TestScene, to_sun: Vec3, sun: f32) -> TestScene {
    scene.with(|it| {
        (it.lighting, it.ground) = (Lighting::new(to_sun, Vec3::splat(sun), Vec3::ZERO), Vec3::ONE)
    })
}

/// White and matte surfaces in the plane z = 0: the stage, and particles that are lit by tile and by pixel.
fn surfaces(others: &[String]) -> [TestScene; 3] {
    let card = |blend| {
        let card = emitter("", &format!("form: Flat(normal: (0, 0, 1)), blend: {blend}, {MATTE}"));
        TestScene::of(others.iter().cloned().chain([card]))
    };
    [TestScene::of(others.to_vec()).among(WALL), card("Alpha"), card("Cutout()")]
}

fn in_the_dark(lamps: &[String]) -> [Rendering; 3] {
    surfaces(lamps).map(|scene| lit_by(scene, Vec3::Z, 0.0).render())
}

#[test]
fn a_light_falls_with_the_square_of_the_distance_and_the_cosine() {
    for distance in [1.0, 2.0, 4.0f32] {
        let place = [HALF_PIXEL, -HALF_PIXEL, distance];
        for image in in_the_dark(&[lamp(place, "intensity: 4, range: 20", "color: (2, 1, 0, 0.5)")])
        {
            let facing = 4.0 / (distance * distance);
            assert_near(image.at(0.0, 0.0).x, facing, 0.02);
            assert_near(image.at(0.0, 0.0).y, facing / 2.0, 0.02);
            assert_eq!(image.at(0.0, 0.0).z, 0.0);
            assert_near(image.at(1.5, 0.0).x, 4.0 * distance / distance.hypot(1.5).powi(3), 0.02);
        }
    }
}

#[test]
fn an_opaque_mesh_keeps_that_law_as_the_light_map_takes_over_from_its_pixels() {
    let form = "form: Mesh(file: \"cube\", facing: Upright), blend: Cutout()";
    let cube = emitter(
        "position: (0, 0, -0.25)",
        &format!("{form}, size: 0.5, light: Light(translucency: 0)"),
    );
    for distance in [0.5, 1.25, 3.0, 6.0f32] {
        let lamp = lamp(
            [HALF_PIXEL + distance, -HALF_PIXEL, distance],
            &format!("intensity: {}, range: 99", distance * distance),
            "",
        );
        let image = lit_by(TestScene::of([lamp, cube.clone()]), Vec3::Z, 0.0).render();
        for x in [0.0, 0.1875] {
            assert_near(
                image.at(x, 0.0).x,
                (distance / distance.hypot(distance - x)).powi(3),
                0.02,
            );
        }
    }
}

#[test]
fn a_light_fades_smoothly_to_nothing_at_its_range() {
    for image in in_the_dark(&[lamp([0.0, 0.0, 1.0], "range: 2", "")]) {
        // The range meets the wall 1.73 m from the middle.
        let row: Vec<_> =
            (0..62).map(|pixel| image.at(pixel as f32 / PIXELS_PER_METRE, 0.0).x).collect();
        assert!(row.is_sorted_by(|near, far| near >= far), "{row:?}");
        assert!(row[48] > 0.01 && row[54] < 0.004, "{row:?}");
        assert_eq!(row[60], 0.0);
    }
}

#[test]
fn lights_keep_their_own_colours_and_leave_unlit_particles_alone() {
    let lamps = [
        lamp([-1.0, 0.0, 0.8], "range: 1.6", "color: (1, 0, 0, 1)"),
        lamp([1.0, 0.0, 0.8], "range: 1.6", "color: (0, 0, 1, 1)"),
    ];
    for image in in_the_dark(&lamps) {
        assert!(image.at(-1.0, 0.0).x > 1.4 && image.at(-1.0, 0.0).z == 0.0);
        assert!(image.at(1.0, 0.0).z > 1.4 && image.at(1.0, 0.0).x == 0.0);
    }
    let unlit = emitter("", "texture: \"white\", size: 4, blend: Alpha");
    TestScene::of(lamps.into_iter().chain([unlit])).render().assert_at(1.0, 0.0, WHITE);
}

#[test]
fn a_light_reaches_a_material_and_a_ribbon() {
    let lamp = lamp([0.0, 0.0, 2.0], "intensity: 4", "");
    let material = emitter("", &format!("material: Kernel(file: \"k\"), blend: Alpha, {MATTE}"));
    let scene = TestScene::of([lamp.clone(), material])
        .kernel("fn shade(s: Surface) -> vec4f { return vec4f(0.5, 1, 0, 1); }");
    lit_by(scene, Vec3::Z, 0.0).render().assert_at(0.0, 0.0, [0.5, 1.0, 0.0, 1.0]);

    let fields =
        format!("emission: [Continuous(rate: 4)], position: (-2, 0, 0), speed: 4, {RIGHTWARD}");
    let look =
        "form: Ribbon(), texture: \"white\", size: 1, blend: Alpha, light: Light(translucency: 0)";
    let image =
        lit_by(TestScene::of([lamp, emitter(&fields, look)]).at(0.9), Vec3::Z, 0.0).render();
    assert_near(image.at(0.0, 0.0).x, 1.0, 0.04);
    assert_near(image.at(-1.0, 0.0).x, 8.0 / 5f32.powf(1.5), 0.04);
}

/// The light on the wall from a small ball of lights that share an intensity of 4.
fn swarm(count: u32) -> Rendering {
    let fields = format!(
        "emission: [Burst(count: {count})], position: (0, 0, 2), shape: Sphere(radius: 0.2)"
    );
    let look =
        format!("form: Hidden, point_light: PointLight(intensity: {})", 4.0 / f64::from(count));
    let mut scene = lit_by(TestScene::of([emitter(&fields, &look)]).among(WALL), Vec3::Z, 0.0);
    scene.size = [9; 2];
    scene.render()
}

#[test]
fn past_the_budget_the_total_light_is_kept_with_no_jump_and_is_repeatable() {
    let middle = |count| swarm(count).at(0.0, 0.0).x;
    for count in [4096, 6000, 9000, 100_000] {
        assert_near(middle(count), 1.0, 0.04);
    }
    for count in [4096, 8192] {
        assert_near(middle(count + 1), middle(count), 0.002);
    }
    assert!(swarm(20_000) == swarm(20_000));
}

#[test]
fn a_host_gives_its_own_lights_and_reads_those_of_particles() {
    let card = emitter("", &format!("blend: Alpha, {MATTE}"));
    let scene = TestScene::of([
        card,
        lamp([0.0, 0.0, 1.0], "intensity: 2, range: 7", "color: (0, 0, 1, 0.25)"),
    ]);
    let scene = lit_by(scene, Vec3::Z, 0.0);
    scene.play(|gpu, stage, _| {
        let (mut engine, frame) =
            (Engine::new(&gpu.device, &gpu.queue), Frame::new(gpu, scene.size));
        let effect = scene.compile(&engine);
        let place = Vec3::new(1000.0, 0.0, 0.0);
        let id = engine.spawn(&effect, Transform::at(place));
        let camera = mote_stage::Camera { target: place, ..scene.camera };
        let own = [
            PointLight::new(Vec3::NAN, Vec3::ONE, 10.0),
            PointLight::new(place + Vec3::Z * 2.0, Vec3::X * 4.0, 10.0),
        ];
        let run_frame = |engine: &mut Engine| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            engine.simulate(&mut encoder);
            let mut view = stage.begin(gpu, &mut encoder, &frame, &camera, &scene.settings);
            view.lights = &own;
            let read = engine.read_lights(&mut encoder, &view).to_vec();
            engine.draw(&mut encoder, &view);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait().unwrap();
            read
        };
        assert_eq!(run_frame(&mut engine), []);
        let [light] = run_frame(&mut engine)[..] else { panic!("not one light") };
        assert!(light.position.abs_diff_eq(place + Vec3::Z, 1e-3));
        assert_eq!((light.color, light.range), (Vec3::Z * 0.5, 7.0));
        Rendering(stage.capture_linear(gpu, &frame).unwrap()).assert_at(
            0.0,
            0.0,
            [1.0, 0.0, 0.5, 1.0],
        );
        engine.remove(id);
        assert_eq!(run_frame(&mut engine), []);
    });
}

fn six_way(look: &str, others: &[String]) -> TestScene {
    let maps = "SixWay(map_a: \"a\", map_b: \"b\", emission: (0, 0, 2, 1))";
    let sprite =
        emitter("", &format!("size: 2, blend: Alpha, light: Light(six_way: {maps}), {look}"));
    TestScene::of(others.iter().cloned().chain([sprite]))
        .texture("a", [1, 1], |_, _| [255, 204, 153, 255])
        .texture("b", [1, 1], |_, _| [102, 51, 26, 51])
}

#[test]
fn six_way_maps_answer_to_light_from_each_direction() {
    // Right, top, back, left, bottom and front.
    let directions = [Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z];
    for (to_light, stored) in directions.into_iter().zip([1.0, 0.8, 0.6, 0.4, 0.2, 0.1]) {
        let wanted = [stored, stored, stored + 0.4, 1.0];
        lit_by(six_way("", &[]), to_light, 1.0).render().assert_at(0.0, 0.0, wanted);
        let lamp = lamp((to_light * 3.0).into(), "intensity: 9, range: 20", "");
        lit_by(six_way("", &[lamp]), Vec3::Y, 0.0).render().assert_at(0.0, 0.0, wanted);
    }
    // The maps turn and mirror with the sprite.
    for (look, stored) in [("angle: 90", 0.2), ("aspect: -1, angle: 90", 0.8)] {
        assert_near(lit_by(six_way(look, &[]), Vec3::X, 1.0).render().at(0.0, 0.0).x, stored, 0.02);
    }
}

#[test]
fn smoke_shadows_the_ground_and_other_particles_where_the_sun_says() {
    let puff = emitter(
        "position: (1, 0, 2)",
        "form: Hidden, size: 1.6, color: (1, 1, 1, 0.5), light: Light(shadow: 4)",
    );
    for scene in surfaces(&[puff]) {
        let image = lit_by(scene, Vec3::new(1.0, 0.0, 1.0), 2f32.sqrt()).render();
        assert_near(image.at(-1.0, 0.0).x, (-2f32).exp(), 0.06);
        for [x, y] in [[1.0, 0.0], [0.3, 0.0], [-1.0, 1.0]] {
            image.assert_at(x, y, WHITE);
        }
    }
}

#[test]
fn smoke_shadows_its_own_far_side() {
    let puff = |shadow| {
        let look = format!(
            "size: 2, texture: \"white\", blend: Alpha, light: Light(translucency: 1, shadow: {shadow})"
        );
        lit_by(TestScene::sprite(&look), Vec3::X, 1.0).render()
    };
    let (plain, shadowed) = (puff(0), puff(2));
    let share = |x| -> Vec4 { shadowed.at(x, 0.0) / plain.at(x, 0.0) };
    assert!(share(0.9).x > 0.95 && share(-0.8).x < 0.16);
    assert_near(share(0.0).x, (-1f32).exp(), 0.05);
}
