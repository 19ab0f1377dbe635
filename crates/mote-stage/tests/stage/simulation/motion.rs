use glam::Vec3;

use super::rig::*;

const UP: &str = "emission: [Burst(count: 1)], shape: Disc(radius: 0), lifetime: 9";

#[test]
fn gravity_and_drag_are_exact() {
    let thrown =
        Rig::emitter(&format!("{UP}, speed: 10, forces: [Gravity(acceleration: (0, -10, 0))]"))
            .at(1.0);
    assert_at(thrown[0].position, [0.0, 5.0, 0.0], 1e-4);

    let dragged = Rig::emitter(&format!("{UP}, forces: [Drag(rate: 2)]")).at(1.0);
    assert_near(dragged[0].velocity.y, (-2f32).exp(), 1e-5);
    assert_near(dragged[0].position.y, (1.0 - (-2f32).exp()) / 2.0, 1e-5);

    for rate in [0.5f32, 40.0, 5000.0] {
        let forces = format!("forces: [Gravity(acceleration: (0, -10, 0)), Drag(rate: {rate})]");
        let falling = Rig::emitter(&format!("{UP}, speed: 0, {forces}")).at(1.0);
        let taken_up = 1.0 - (-rate).exp();
        assert_near(falling[0].velocity.y * rate, -10.0 * taken_up, 1e-3);
        assert_near(falling[0].position.y * rate, -10.0 * (1.0 - taken_up / rate), 1e-3);
    }
}

#[test]
fn a_particle_born_between_steps_is_advanced_by_its_own_age() {
    let particles =
        Rig::emitter("emission: [Continuous(rate: 70)], shape: Disc(radius: 0), speed: 3").at(0.5);
    assert_eq!(particles.len(), 35);
    for (particle, k) in particles.iter().zip(1u8..) {
        let age = 0.5 - f32::from(k) / 70.0;
        assert_near(particle.age, age, 1e-6);
        assert_at(particle.position, Vec3::Y * 3.0 * age, 1e-5);
    }
}

#[test]
fn a_lifetime_ends_on_its_step() {
    for (lifetime, steps) in [(0.1, 6), (0.3, 18), (0.7, 42), (1.1, 66)] {
        let mut rig = Rig::emitter(&format!("emission: [Burst(count: 3)], lifetime: {lifetime}"));
        assert_eq!([steps - 1, steps].map(|step| rig.at(f64::from(step) / 60.0).len()), [3, 0]);
    }
}

#[test]
fn zeroes_make_nothing_non_finite() {
    let shapes = [
        "Sphere(radius: 0)",
        "Hemisphere(radius: 0)",
        "Cone(angle: 0)",
        "Cone(angle: 180)",
        "Box(size: (0, 0, 0), surface: true)",
        "Ring(radius: 0, arc: 0)",
        "Line(length: 0)",
        "Torus(radius: 0, tube_radius: 0)",
    ];
    let forces = "forces: [Gravity(acceleration: (0, 0, 0)), Drag(rate: 0), Wind(rate: 0), CurlNoise(strength: 0),
        Attractor(range: 0, core: 0), Attractor(core: 0), Vortex(axis: (0, 0, 0), core: 0, pull: 1, range: 0),
        Vortex(core: 0), Orbit(axis: (0, 0, 0)), SpeedLimit(speed: 0), KillSphere(position: (9, 9, 9), radius: 0),
        KillBox(position: (9, 9, 9), size: (0, 0, 0))]";
    let meeting = "collision: Collision(), neighbors: Neighbors(separation: 1, alignment: 1, cohesion: 1, collision_radius: 0.1)";
    let emitters = shapes.iter().zip(0..).flat_map(|(shape, at)| {
        let common = format!("shape: {shape}, emission: [Burst(count: 20, period: 0), Distance()], speed: {}", at % 2);
        [
            format!(r#"Emitter(name: "a{at}", {common}, {forces}, scale: (0, 0, 0), look: Look(size: 0))"#),
            format!(r#"Emitter(name: "b{at}", {common}, {forces}, {meeting}, rotation: (180, 0, 0))"#),
            format!(r#"Emitter(name: "c{at}", {common}, {forces}, lifetime: 0, duration: 0)"#),
        ]
    });
    let colliders = "colliders: [Plane(), Sphere(radius: 0), Box(size: (0, 0, 0)), Capsule(radius: 0, length: 0)]";
    let emitters = emitters.collect::<Vec<_>>().join(",");
    let (bundle, warnings) =
        diagnosed(&format!("Effect(version: 1, {colliders}, emitters: [{emitters}])"), &[]);
    assert_eq!(warnings.len(), 2 * 3 * shapes.len());
    assert!(warnings.iter().all(|it| it.message.contains("axis: points nowhere")));
    let mut rig = Rig::of(&bundle);
    for (index, particles) in rig.all_at(0.5).iter().enumerate() {
        assert_eq!(
            (rig.stats(index).spawned, rig.stats(index).non_finite),
            (20, 0),
            "emitter {index}"
        );
        assert_eq!(particles.len(), if index % 3 == 2 { 0 } else { 20 }, "emitter {index}");
        assert!(particles.iter().all(|it| it.position.is_finite() && it.velocity.is_finite()));
    }
}
