use glam::{Vec3, Vec3Swizzles};
use mote_runtime::authoring::Particle;

use super::rig::*;

const MANY: &str = "emission: [Burst(count: 40000)], speed: 2";

/// Every heading has the same speed, whatever the shape.
fn births(fields: &str) -> Vec<Particle> {
    let particles = Rig::emitter(&format!("{MANY}, {fields}")).at(0.0);
    particles.iter().for_each(|particle| assert_near(particle.velocity.length(), 2.0, 1e-4));
    particles
}

#[track_caller]
fn assert_share(particles: &[Particle], wanted: f32, test: impl Fn(&Particle) -> bool) {
    // Four standard deviations, which is nothing where all or none must pass.
    let within = 4.0 * (wanted * (1.0 - wanted) / particles.len() as f32).sqrt();
    assert_near(share(particles, test), wanted, within);
}

#[test]
fn round_shapes_are_even() {
    let point = births("shape: Point");
    assert_share(&point, 0.25, |it| it.velocity.y > 1.0);
    assert_share(&point, 0.25, |it| it.velocity.x < -1.0);

    let ball = births("shape: Sphere(radius: 2)");
    assert_share(&ball, 0.125, |it| it.position.length() < 1.0);
    assert_share(&ball, 1.0, |it| it.position.normalize().dot(it.velocity) > 1.999);

    let dome = births("shape: Hemisphere(radius: 2, surface: true)");
    assert_share(&dome, 1.0, |it| {
        (it.position.length() - 2.0).abs() < 1e-4 && it.position.y >= 0.0
    });
    assert_share(&dome, 0.5, |it| it.position.y > 1.0);

    let disc = births("shape: Disc(radius: 2)");
    assert_share(&disc, 0.25, |it| it.position.length() < 1.0);
    assert_share(&disc, 1.0, |it| it.position.y == 0.0 && it.velocity.xz() == glam::Vec2::ZERO);

    let cone = births("shape: Cone(angle: 60)");
    assert_share(&cone, 0.268, |it| it.velocity.angle_between(Vec3::Y) < 30f32.to_radians());
    assert_share(&cone, 1.0, |it| it.velocity.angle_between(Vec3::Y) < 60.01f32.to_radians());
}

#[test]
fn boxes_lines_rings_and_tori_are_even() {
    let solid = births("shape: Box(size: (2, 4, 6))");
    assert_share(&solid, 0.125, |it| it.position.abs().cmplt(Vec3::new(0.5, 1.0, 1.5)).all());
    let faces = births("shape: Box(size: (2, 4, 6), surface: true)");
    assert_share(&faces, 24.0 / 44.0, |it| it.position.x.abs() == 1.0);

    let line = births("shape: Line(length: 4)");
    assert_share(&line, 0.25, |it| it.position.x > 1.0 && it.position.yz() == glam::Vec2::ZERO);

    let arc = births("shape: Ring(radius: 2, width: 2, arc: 90)");
    assert_share(&arc, 1.0, |it| {
        it.position.x > -1e-4 && it.position.z < 1e-4 && it.position.y == 0.0
    });
    assert_share(&arc, 3.0 / 8.0, |it| it.position.length() < 2.0);

    let torus = births("shape: Torus(radius: 2, tube_radius: 1, surface: true)");
    let from_core = |it: &Particle| glam::vec2(it.position.xz().length() - 2.0, it.position.y);
    assert_share(&torus, 1.0, |it| (from_core(it).length() - 1.0).abs() < 1e-4);
    assert_share(&torus, 0.5 + 0.5 / std::f32::consts::PI, |it| from_core(it).x > 0.0);
}

#[test]
fn an_emitter_turns_and_stretches_its_shape() {
    let line = births(
        "shape: Line(length: 1), scale: (6, 1, 1), rotation: (90, 0, 90), position: (0, 0, 5)",
    );
    assert_share(&line, 1.0 / 3.0, |it| it.position.y > 1.0);
    assert_share(&line, 1.0, |it| it.velocity.z > 1.999 && (it.position.z - 5.0).abs() < 1e-4);
}

#[test]
fn a_mesh_gives_births_by_area_along_its_normals() {
    let floor = [Vec3::ZERO, Vec3::Z, Vec3::X];
    let wall = [Vec3::ZERO, Vec3::X, Vec3::Y * 3.0].map(|corner| corner + Vec3::Z * 5.0);
    let fields = one(&format!(r#"{MANY}, shape: Mesh(file: "a.glb")"#));
    let particles = Rig::of(&bundle_with(&fields, &[("a.glb", &glb(&[floor, wall]))])).at(0.0);
    assert_share(&particles, 0.25, |it| it.position.y == 0.0 && it.velocity.y > 1.999);
    assert_share(&particles, 0.75, |it| it.position.z == 5.0 && it.velocity.z > 1.999);
    assert_share(&particles, 0.25, |it| it.position.x > 0.5);
}

#[test]
fn a_stretched_surface_is_still_even_by_area() {
    let cube = glb(&mote_runtime::authoring::Model::placeholder().triangles().collect::<Vec<_>>());
    for shape in [r#"Mesh(file: "a.glb")"#, "Box(surface: true)"] {
        let fields = one(&format!("{MANY}, shape: {shape}, scale: (10, 1, 1)"));
        let particles = Rig::of(&bundle_with(&fields, &[("a.glb", &cube)])).at(0.0);
        assert_share(&particles, 2.0 / 42.0, |it| it.position.x.abs() == 5.0);
    }
}

#[test]
fn ranges_are_uniform_and_independent() {
    let particles =
        Rig::emitter("emission: [Burst(count: 40000)], speed: (1, 3), lifetime: (2, 6)").at(0.0);
    assert_share(&particles, 0.125, |it| it.velocity.length() < 2.0 && it.lifetime > 5.0);
}

#[test]
fn duplicates_and_second_instances_differ() {
    let twins = r#"emitters: [Emitter(name: "a", emission: [Burst()]), Emitter(name: "b", emission: [Burst()])]"#;
    let differ =
        |a: &[Particle], b: &[Particle]| a.iter().zip(b).all(|(a, b)| a.velocity != b.velocity);
    let all = Rig::new(twins).all_at(0.0);
    assert!(differ(&all[0], &all[1]));
    assert!(differ(&all[0], &Rig::new(&format!("seed: 1, {twins}")).at(0.0)));

    let mut game = Game::new();
    let [first, second] = [(); 2].map(|()| game.start(twins));
    assert!(differ(&game.particles(first), &game.particles(second)));
}

#[test]
fn a_mirrored_shape_mirrors_its_headings() {
    for shape in ["Hemisphere(surface: true)", "Cone()", "Disc()"] {
        let born = |scale| {
            Rig::emitter(&format!("emission: [Burst(count: 50)], shape: {shape}, scale: {scale}"))
                .at(0.0)
        };
        for (plain, mirrored) in born("(1, 1, 1)").iter().zip(born("(-1, -1, 1)")) {
            let mirror = Vec3::new(-1.0, -1.0, 1.0);
            assert_at(mirrored.position, plain.position * mirror, 1e-5);
            assert_at(mirrored.velocity, plain.velocity * mirror, 1e-5);
        }
    }
}
