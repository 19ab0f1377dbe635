//! What a birth takes from the skin.

use glam::{Quat, Vec3};
use mote_runtime::{Pack, authoring::Particle};

use super::figures::{Figure, halves_png, with_arm};
use crate::simulation::rig::*;

fn born(actor_fields: &str, skin_fields: &str, fields: &str, time: f64) -> Vec<Particle> {
    let emitter = format!(
        r#"shape: Skin(actor: "arm", {skin_fields}), emission: [Burst(count: 8000)], {fields}"#
    );
    Rig::of(&with_arm(actor_fields, &one(&emitter))).at(time)
}

#[test]
fn births_are_even_by_posed_area() {
    // The forearm is three times as long as at rest.
    let particles = born(r#"clip: "Reach""#, "", "speed: 0", 0.0);
    for metre in [0.0, 1.0, 2.0, 3.0] {
        assert_near(
            share(&particles, |it| (metre..metre + 1.0).contains(&it.position.x)),
            0.25,
            0.02,
        );
    }
    assert_near(share(&particles, |it| it.position.y > 0.05), 0.25, 0.02);
}

#[test]
fn a_birth_leaves_along_the_normal_with_the_skins_velocity() {
    for particle in born("rotation: (-90, 0, 0)", "offset: 0.1", "speed: 2", 0.0) {
        assert_at(particle.velocity, [0.0, 2.0, 0.0], 0.01);
        assert_near(particle.position.y, 0.1, 1e-3);
    }
    let fields = "speed: 0, inherit_velocity: 0.5, start: 0.5";
    for particle in born(r#"clip: "Spin""#, "", fields, 0.5) {
        let turning = (Vec3::Y * std::f32::consts::TAU).cross(particle.position);
        // It is the mean velocity over the step.
        assert_at(particle.velocity, turning * 0.5, 0.03 * turning.length() + 1e-3);
    }
}

#[test]
fn masks_weigh_the_births() {
    for (masks, in_outer_half, in_last_quarter) in [
        ("", 0.5, 0.25),
        (r#"Bones(nodes: ["elbow"])"#, 0.875, 0.5),
        (r#"Bones(nodes: ["shoulder"])"#, 0.5, 0.25),
        (r#"Bones(nodes: ["shoulder"], children: false)"#, 0.125, 0.0),
        (r#"Bones(nodes: ["elbow"], invert: true)"#, 0.125, 0.0),
        ("VertexColor(channel: Red)", 0.75, 0.4375),
        (r#"Texture(file: "halves.png", channel: Red)"#, 0.0, 0.0),
        (r#"Texture(file: "halves.png", channel: Red, invert: true)"#, 1.0, 0.5),
        (
            r#"Texture(file: "halves.png", channel: Red, invert: true), VertexColor(channel: Red)"#,
            1.0,
            0.583,
        ),
    ] {
        let particles = born("", &format!("masks: [{masks}]"), "speed: 0", 0.0);
        let got = [1.0, 1.5].map(|x| share(&particles, |it| it.position.x > x));
        let is_near = (got[0] - in_outer_half).abs().max((got[1] - in_last_quarter).abs()) < 0.02;
        assert!(is_near && particles.len() == 8000, "{masks}: {got:?} of {}", particles.len());
    }
    assert_eq!(born("", "masks: [VertexColor(channel: Green, invert: true)]", "", 0.1), []);
}

#[test]
fn a_birth_takes_the_colour_of_material_texture_and_vertices() {
    let particles =
        born("", "take_color: true", "speed: 0, look: Look(color: (1, 1, 3, 0.5))", 0.0);
    for particle in particles.iter().filter(|it| (it.position.x - 1.0).abs() > 0.01) {
        let ([red, green, blue, alpha], x) = (particle.color.unwrap(), particle.position.x);
        let wanted = if x < 1.0 { [x / 2.0, 0.5, 3.0] } else { [0.0, 0.0, 3.0] };
        assert_at(Vec3::new(red, green, blue), wanted, 0.01);
        assert_eq!(alpha, 0.5);
    }
}

#[test]
fn a_stuck_particle_rides_on_its_spot_until_it_is_let_go() {
    let at = |time| {
        let fields = "speed: 3, lifetime: 1.02, forces: [Wind(velocity: (0, 0, 0), rate: 0.001)]";
        born(r#"clip: "Spin""#, "stick: 0.5", fields, time)
    };
    let (first, stuck, free) = (at(0.0), at(0.25), at(0.9));
    for ((first, stuck), free) in first.iter().zip(stuck).zip(free) {
        let turned = Quat::from_rotation_y(90_f32.to_radians()) * first.position;
        assert_at(stuck.position, turned, 1e-4);
        // It left just after half a turn, when the skin faced −Z.
        assert_at(free.velocity, [0.0, 0.0, -3.0], 0.4);
    }
}

#[test]
fn a_hook_reads_its_spot_on_the_skin() {
    let hook = "fn spawn(p: ptr<function, Particle>, ctx: Context) {
        p.velocity = vec3f(skin_rest_position().x, skin_uv().x, skin_normal().y);
    }";
    let fields = r#"actors: [Actor(name: "arm", file: "arm.glb", position: (4, 0, 0), rotation: (-90, 0, 0))],
        emitters: [Emitter(shape: Skin(actor: "arm"), emission: [Burst(count: 99)], kernels: [Kernel(file: "k.wgsl")])]"#;
    let (arm, halves) = (Figure::arm().glb(), halves_png());
    let files = [("arm.glb", &arm[..]), ("halves.png", &halves), ("k.wgsl", hook.as_bytes())];
    let particles = Rig::of(&bundle_with(fields, &files)).at(0.0);
    assert_eq!(particles.len(), 99);
    for Particle { position, velocity, .. } in particles {
        assert_at(velocity, [position.x - 4.0, (position.x - 4.0) / 2.0, 1.0], 1e-3);
    }
}

const EVERYTHING: &str = r#"colliders: [Actor(name: "arm")], emitters: [
    Emitter(name: "skin", emission: [Continuous(rate: 300)], inherit_velocity: 1, collision: Collision(),
        shape: Skin(actor: "arm", stick: 0.3, take_color: true, masks: [Texture(file: "halves.png")])),
    Emitter(name: "blade", emission: [Continuous(rate: 300), Distance()],
        attach: Attach(actor: "arm", node: "elbow", to_node: "tip")),
    Emitter(name: "rain", emission: [Continuous(rate: 900)], shape: Box(), position: (1, 0.2, -0.6),
        speed: 0, forces: [Wind(velocity: (0, 0, 4))], collision: Collision(bounce: 0.3, radius: 0.02))]"#;

#[test]
fn no_frame_rate_seek_or_pack_changes_a_particle() {
    let bundle = with_arm(r#"clip: "CUBICSPLINE""#, EVERYTHING);
    let mut rig = Rig::of(&bundle);
    let times = [0.4, 0.75, 1.3];
    let sought = times.map(|time| rig.all_at(time));
    assert!(sought[2].iter().all(|it| it.len() > 200) && rig.stats(2).hits > 50);
    rig.keep_checkpoints(1 << 28);
    for fps in [7.0, 144.0] {
        assert!(rig.play(1.3, fps) == sought[2], "at {fps} fps");
    }
    for at in [1, 0, 2, 1] {
        assert!(rig.all_at(times[at]) == sought[at], "at {} s", times[at]);
    }
    drop(rig);
    let pack = Pack::from_bytes(&Pack::from(bundle).to_bytes().unwrap()).unwrap();
    assert_eq!(pack.actors(), ["arm"]);
    assert!(Rig::of(pack.bundle()).all_at(1.3) == sought[2]);
}
