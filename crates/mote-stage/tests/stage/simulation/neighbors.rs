use glam::Vec3;
use mote_runtime::authoring::Particle;

use super::rig::*;

#[test]
fn a_kernel_finds_exactly_the_neighbours_that_a_full_search_does() {
    let kernel = b"fn update(p: ptr<function, Particle>, ctx: Context) {
        p.size = 0.0;
        for (var other = first_neighbor(); other.found; other = next_neighbor()) { p.size += 1.0; }
    }";
    let emitter = |name, radius| {
        format!(
            r#"Emitter(name: "{name}", emission: [Burst(count: 1500)], shape: Box(size: (80, 1, 1)), speed: 0,
                neighbors: Neighbors(radius: {radius}), kernels: [Kernel(file: "count.wgsl")])"#
        )
    };
    let fields = format!("emitters: [{}, {}]", emitter("near", 0.3), emitter("far", 0.9));
    let all = Rig::of(&bundle_with(&fields, &[("count.wgsl", kernel)])).all_at(0.05);
    for (particles, radius) in all.iter().zip([0.3, 0.9]) {
        for own in particles {
            let near =
                particles.iter().filter(|other| other.position.distance(own.position) <= radius);
            assert_eq!(own.size, Some(near.count() as f32 - 1.0));
        }
    }
}

fn flock(settings: &str) -> Vec<Particle> {
    let birds = "emission: [Burst(count: 300)], shape: Sphere(radius: 1), speed: 0.5, lifetime: 9";
    Rig::emitter(&format!("{birds}, neighbors: Neighbors(radius: 2, {settings})")).at(1.0)
}

fn mean(particles: &[Particle], of: impl Fn(&Particle) -> f32) -> f32 {
    particles.iter().map(of).sum::<f32>() / particles.len() as f32
}

#[test]
fn each_rule_of_flocking_does_its_part() {
    let spread = |settings| mean(&flock(settings), |it| it.position.length());
    assert_near(spread(""), 1.25, 0.05);
    assert!(spread("separation: 0.05") > 1.6);
    assert!(spread("cohesion: 4") < 0.9);
    assert!(mean(&flock("alignment: 8"), |it| it.velocity.length()) < 0.1);
}

const BALLS: &str = r#"speed: 0, lifetime: 9, forces: [Gravity()], collision: Collision(radius: 0.05),
    neighbors: Neighbors(radius: 0.1, collision_radius: 0.05)"#;

#[test]
fn a_bin_of_balls_ten_deep_keeps_its_height_and_settles() {
    // At the 58% packing of poured balls between walls, 250 fill a bin half a metre square to 0.9 m.
    let poured = format!(
        "emission: [Burst(count: 250)], shape: Box(size: (0.39, 2.5, 0.39)), position: (0, 1.4, 0), {BALLS}"
    );
    let bin = "Box(position: (0, 3, 0), size: (0.5, 6, 0.5))";
    let pile = Rig::new(&format!("colliders: [{bin}], {}", one(&poured))).at(4.0);
    let nearest = |own: &Particle| {
        let others = pile.iter().filter(|other| other.id != own.id);
        others.map(|other| other.position.distance(own.position)).fold(f32::MAX, f32::min)
    };
    assert_near(mean(&pile, nearest), 0.095, 0.005);
    assert_near(2.0 * mean(&pile, |it| it.position.y), 0.9, 0.07);
    assert_near(mean(&pile, |it| it.velocity.length()), 0.0, 0.03);
}

#[test]
fn a_stack_of_ten_balls_sinks_by_under_two_centimetres() {
    let kernel = b"fn spawn(p: ptr<function, Particle>, ctx: Context) { p.position.y = 0.05 + 0.1 * f32(p.id); }";
    let balls =
        format!(r#"emission: [Burst(count: 10)], kernels: [Kernel(file: "a.wgsl")], {BALLS}"#);
    let fields = format!("colliders: [Plane()], {}", one(&balls));
    let stack = Rig::of(&bundle_with(&fields, &[("a.wgsl", kernel)])).at(3.0);
    assert_near(stack[9].position.y + 0.05, 0.99, 0.01);
}

#[test]
fn balls_born_on_one_spot_ease_apart_and_their_middle_stays() {
    let clump = "emission: [Burst(count: 60)], speed: 0, lifetime: 9, neighbors: Neighbors(collision_radius: 0.05)";
    let parted = Rig::emitter(clump).at(1.0);
    assert_eq!(share(&parted, |it| it.velocity.length() < 4.0), 1.0);
    assert!(mean(&parted, |it| it.position.length()) > 0.2);
    assert!(parted.iter().map(|it| it.velocity).sum::<Vec3>().length() / 60.0 < 0.3);
}

#[test]
fn two_particles_bounce_off_each_other() {
    let kernel = b"fn spawn(p: ptr<function, Particle>, ctx: Context) {
        let side = f32(p.id) * 2.0 - 1.0;
        p.position = vec3f(side, 0.0, 0.0);
        p.velocity = -2.0 * p.position;
    }";
    let fields = r#"emission: [Burst(count: 2)], lifetime: 9, kernels: [Kernel(file: "pair.wgsl")],
        neighbors: Neighbors(radius: 0.1, collision_radius: 0.25, bounce: 0.5)"#;
    let pair = Rig::of(&bundle_with(&one(fields), &[("pair.wgsl", kernel)])).at(1.0);
    assert_at(pair[0].velocity, -Vec3::X, 1e-4);
    assert_at(pair[1].velocity, Vec3::X, 1e-4);
}
