//! Strips leave a gap at a teleport, and nowhere else.

use std::time::Duration;

use glam::Vec3;
use mote_runtime::{Engine, Transform};
use mote_stage::Frame;

use super::harness::*;

fn trail(fields: &str, segments: u32) -> TestScene {
    let trail = format!(
        "seconds: 0.5, segments: {segments}, texture: \"white\", width_over_length: Curve()"
    );
    TestScene::of([emitter(
        &format!("lifetime: 9, {fields}"),
        &format!("size: 0.25, form: Hidden, trail: Trail({trail})"),
    )])
}

/// At 3 m/s, it leaves (1.5, 1) after 0.5 s and goes on from (-1.5, -1).
#[track_caller]
fn assert_wraps(scene: &TestScene, time: f32) {
    let image = scene.clone().at(time.into()).render();
    let travelled = (time - 0.5) * 3.0;
    image.assert_bounds([-1.5, -1.125, 1.5, 1.125]);
    let row =
        |y: f32| (-64..64).filter(|x| image.at(*x as f32 / PIXELS_PER_METRE, y).x > 0.0).count();
    let metres = [1.0, 0.5, 0.0, -0.5, -1.0].map(|y| row(y) as f32 / PIXELS_PER_METRE);
    let expected = [1.5 - travelled, 0.0, 0.0, 0.0, travelled];
    assert!(
        metres.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04),
        "{metres:?} at {time} s"
    );
}

#[test]
fn a_trail_ends_where_a_kernel_teleports_its_particle_and_resumes_where_it_arrives() {
    let source = "fn update(p: ptr<function, Particle>, ctx: Context) {
        if p.position.x > 1.49 { p.position = vec3f(-1.5, -1.0, 0.0); }
    }";
    for segments in [4, 7, 30] {
        let scene =
            trail(&format!("{KERNEL}, {RIGHTWARD}, position: (0, 1, 0), speed: 3"), segments);
        let scene = scene.kernel(source);
        [0.51, 0.53, 0.6, 0.7, 0.85].into_iter().for_each(|time| assert_wraps(&scene, time));
    }
}

#[test]
fn a_full_kernel_s_trail_has_the_same_gap() {
    let source = "struct Body { position: vec3f }
        @group(0) @binding(0) var<storage, read_write> particles: array<Body>;
        @compute @workgroup_size(1) fn init() { particles[0].position = vec3f(0.0, 1.0, 0.0); }
        @compute @workgroup_size(1) fn update() {
            if particles[0].position.x > 1.49 { particles[0].position = vec3f(-1.5, -1.0, 0.0); }
            particles[0].position.x += 0.05;
        }";
    let image = trail("full_kernel: FullKernel(file: \"k\", capacity: 1)", 12)
        .kernel(source)
        .at(0.75)
        .render();
    assert_eq!(
        [(1.2, 1.0), (0.0, 0.0), (-1.2, -1.0)].map(|(x, y)| image.at(x, y).x),
        [1.0, 0.0, 1.0]
    );
}

#[test]
fn a_kernel_that_animates_the_position_keeps_its_whole_trail() {
    let source =
        "fn update(p: ptr<function, Particle>, ctx: Context) { p.position.x = p.age * 3.0 - 1.5; }";
    for segments in [4, 30] {
        let image = trail(KERNEL, segments).kernel(source).at(1.0).render();
        image.assert_bounds([0.0, -0.125, 1.5, 0.125]);
        assert_eq!(image.sum().x, 48.0 * 8.0);
    }
}

#[test]
fn a_ribbon_breaks_at_each_teleport_of_its_instance() {
    let fields = format!("{RIGHTWARD}, speed: 2, lifetime: 9, emission: [Continuous(rate: 30)]");
    let scene = TestScene::of([emitter(&fields, "size: 0.25, texture: \"white\", form: Ribbon()")]);
    let image = scene.play(|gpu, stage, _| {
        let mut engine = Engine::new(&gpu.device, &gpu.queue);
        let effect = scene.compile(&engine);
        let id = engine.spawn(&effect, Transform::IDENTITY);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for y in [1.0, 0.0, -1.0] {
            engine.instance_mut(id).unwrap().teleport(Transform::at(Vec3::new(-1.0, y, 0.0)));
            engine.advance(Duration::from_millis(250));
            engine.simulate(&mut encoder);
        }
        let frame = Frame::new(gpu, scene.size);
        let view = stage.begin(gpu, &mut encoder, &frame, &scene.camera, &scene.settings);
        engine.draw(&mut encoder, &view);
        gpu.queue.submit([encoder.finish()]);
        Rendering(stage.capture_linear(gpu, &frame).unwrap())
    });
    assert_eq!([(0.25, 1.0), (-0.25, 0.0), (-0.75, -1.0)].map(|(x, y)| image.at(x, y).x), [1.0; 3]);
    for x in -64..64 {
        assert_eq!([0.5, -0.5].map(|y| image.at(x as f32 / PIXELS_PER_METRE, y).x), [0.0; 2]);
    }
}

#[test]
fn a_ribbon_breaks_where_keyframes_make_its_own_emitter_jump() {
    let ribbon = |y: f32, jump: f32| {
        let keys = format!(
            "Keyframe(value: (-1, {y}, 0), interpolation: Linear), Keyframe(time: 0.5, value: (-0.5, {y}, 0), interpolation: Step),
            Keyframe(time: 0.51, value: ({jump}, {y}, 0), interpolation: Linear), Keyframe(time: 1, value: (1, {y}, 0))"
        );
        let fields = format!(
            r#"emission: [Continuous(rate: 20)], lifetime: 9, keyframes: {{"position": Track(keys: [{keys}])}}"#
        );
        emitter(&fields, "size: 0.25, blend: Alpha, texture: \"white\", form: Ribbon()")
    };
    let image = TestScene::of([ribbon(1.0, 0.5), ribbon(-1.0, -0.5)]).at(1.0).render();
    [-0.7, 0.8].into_iter().for_each(|x| image.assert_at(x, 1.0, WHITE));
    image.assert_at(0.0, 1.0, CLEAR);
    image.assert_at(-0.45, -1.0, WHITE);
}
