//! Actors and blades on pixels. The camera sees 4 m of the plane z = 0.

use glam::Vec3;
use mote_runtime::authoring::Bundle;

use super::figures::with_arm;
use crate::{drawing::harness::*, simulation::rig::one};

/// The arm turns in the plane that the camera sees, and is edge on.
const FLAT_SPIN: &str = r#"clip: "Spin", rotation: (90, 0, 0), scale: 0.9, visible: false"#;
const BODY: &str = "emission: [Burst(count: 1)], speed: 0, space: Local";

fn render(bundle: &Bundle, time: f64) -> Rendering {
    let scene = TestScene::of([]).with(|it| it.lighting.ambient = Vec3::ONE);
    scene.play(|gpu, _, player| {
        let mut stage = mote_stage::Stage::new(gpu);
        player.load(bundle).unwrap();
        player.seek(time);
        player.settle().unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        player.show_actors(&mut encoder, &mut stage);
        gpu.queue.submit([encoder.finish()]);
        scene.draw(gpu, &stage, player)
    })
}

#[test]
fn the_stage_shows_the_posed_actor_with_its_material() {
    let shown = render(&with_arm(r#"clip: "Reach", position: (-1, 1, 0), scale: 0.5"#, ""), 0.0);
    shown.assert_bounds([-1.0, 0.95, 1.0, 1.05]);
    let (left, right) = (shown.at(-0.6, 0.99), shown.at(0.5, 0.99));
    assert!(left.y > 0.3 * left.z && right.y < 0.2 * right.z && right.z > 0.5, "{left} {right}");
    assert_eq!(render(&with_arm("visible: false", ""), 0.0).max().w, 0.0);
}

#[test]
fn an_emitter_draws_the_actor_through_a_material_kernel() {
    let look = r#"form: Actor(actor: "arm"), blend: Cutout(), material: Kernel(file: "m")"#;
    let actor = r#"clip: "Reach", position: (-2, 0, 0), visible: false"#;
    let mut prepared = with_arm(actor, &one(BODY)).lone_effect().unwrap().clone();
    let source = "fn shade(s: Surface) -> vec4f { return vec4f(s.color.rgb, step(s.rest_position.x, 1.5)); }";
    let styled = TestScene::of([emitter(BODY, look)]).kernel_named("m", source);
    std::sync::Arc::make_mut(&mut prepared.effect).emitters = styled.effect().emitters;
    prepared.resources.kernels = styled.resources.kernels;
    let drawn = render(&Bundle::single(prepared), 0.2);
    drawn.assert_bounds([-2.0, -0.1, 0.5, 0.1]);
    drawn.assert_at(-1.5, 0.0, [0.25, 0.5, 1.0, 1.0]);
    drawn.assert_at(0.0, 0.0, BLUE);
}

#[test]
fn a_blades_ribbon_fills_the_arc_between_its_nodes_up_to_the_blade() {
    let fields = r#"attach: Attach(actor: "arm", node: "elbow", to_node: "tip"), speed: 0,
        emission: [Continuous(rate: 240)], look: Look(form: Ribbon(), blend: Alpha, texture: "halves.png")"#;
    let bundle = with_arm(FLAT_SPIN, &one(fields));
    // On a step, and between two.
    for time in [0.25, 0.208] {
        let (drawn, swept) = (render(&bundle, time), time as f32 * 360.0);
        let alpha = |radius: f32, degrees: f32| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            drawn.at(radius * cos, radius * sin).w
        };
        for degrees in [4.0, 20.0, 45.0, swept - 3.0] {
            let across = [0.83, 0.97, 1.73, 1.87].map(|radius| alpha(radius, degrees).round());
            assert_eq!(across, [0.0, 1.0, 1.0, 0.0], "at {degrees}° of {swept}°");
        }
        assert_eq!(alpha(1.5, swept + 3.0), 0.0);
    }
}
