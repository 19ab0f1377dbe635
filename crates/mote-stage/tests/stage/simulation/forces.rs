use glam::{Vec3, Vec3Swizzles};
use mote_runtime::authoring::Particle;

use super::rig::*;

const ONE: &str = "emission: [Burst(count: 1)], shape: Disc(radius: 0)";
const CLOUD: &str =
    "emission: [Burst(count: 20000)], shape: Box(size: (8, 8, 8)), speed: 0, lifetime: 9";

fn after(seconds: f64, fields: &str) -> Particle {
    Rig::emitter(&format!("{ONE}, {fields}")).at(seconds).remove(0)
}

#[test]
fn wind_carries_particles_at_its_rate() {
    let blown = after(1.0, "speed: 0, lifetime: 9, forces: [Wind(velocity: (4, 0, 0), rate: 2)]");
    assert_at(blown.velocity, Vec3::X * 4.0 * (1.0 - (-2f32).exp()), 1e-4);
}

#[test]
fn strength_and_speed_follow_their_curves() {
    let ramp = "Curve(keys: [(0, 0), (1, 1)])";
    let pulled = after(
        1.0,
        &format!(
            "speed: 0, lifetime: 2, forces: [Gravity(acceleration: (8, 0, 0), over_life: {ramp})]"
        ),
    );
    assert_at(pulled.velocity, [2.0, 0.0, 0.0], 1e-3);
    let dragged = after(1.0, &format!("lifetime: 2, forces: [Drag(rate: 4, over_life: {ramp})]"));
    assert_near(dragged.velocity.y, (-1f32).exp(), 1e-3);
    let paced = after(1.0, &format!("speed: 8, lifetime: 2, speed_over_life: {ramp}"));
    assert_at(paced.position, [0.0, 2.0, 0.0], 1e-3);
}

#[test]
fn an_attractor_pulls_within_its_range_and_a_vortex_whirls() {
    let pulled = |rest| {
        after(
            0.5,
            &format!("speed: 0, forces: [Attractor(position: (100, 0, 0), strength: 4{rest})]"),
        )
    };
    assert_at(pulled("").velocity, [2.0, 0.0, 0.0], 1e-3);
    assert_at(pulled(", range: 200").velocity, [1.0, 0.0, 0.0], 1e-2);
    assert_eq!(pulled(", range: 99").velocity, Vec3::ZERO);
    let whirled =
        after(0.5, "speed: 0, forces: [Vortex(position: (-100, 0, 0), strength: 4, pull: 2)]");
    assert_at(whirled.velocity, [-1.0, 0.0, -2.0], 1e-2);
}

#[test]
fn an_orbit_keeps_its_radius_and_rate() {
    let circling =
        after(10.25, "speed: 1, lifetime: 99, forces: [Orbit(position: (-2, 0, 0), rate: 360)]");
    assert_at(circling.position, [-2.0, 10.25, -2.0], 2e-2);
}

#[test]
fn an_orbit_keeps_its_radius_at_any_pace() {
    let orbit = "speed: 0, lifetime: 99, forces: [Orbit(position: (-1, 0, 0), rate: 90)]";
    assert_at(
        after(3.0, &format!("{orbit}, speed_over_life: Curve(scale: 2)")).position,
        [-2.0, 0.0, 0.0],
        2e-3,
    );
}

#[test]
fn an_attractor_adds_no_energy() {
    let fields =
        "speed: 3, lifetime: 99, forces: [Attractor(position: (-1, 0, 0), strength: 9, core: 0)]";
    assert_near(after(10.0, fields).position.distance(-Vec3::X), 1.0, 0.01);
}

#[test]
fn a_speed_limit_holds() {
    let falling = after(2.0, "speed: 0, lifetime: 9, forces: [Gravity(), SpeedLimit(speed: 3)]");
    assert_at(falling.velocity, [0.0, -3.0, 0.0], 1e-4);
}

#[test]
fn kill_volumes_catch_even_the_fastest() {
    let alive =
        |force| Rig::emitter(&format!("{ONE}, speed: 600, forces: [{force}]")).at(0.1).len();
    assert_eq!(alive("KillSphere(position: (0, 25, 0), radius: 0.1)"), 0);
    assert_eq!(alive("KillSphere(position: (0.2, 25, 0), radius: 0.1)"), 1);
    assert_eq!(alive("KillBox(position: (0, 25, 0), size: (1, 0.01, 1))"), 0);
    assert_eq!(alive("KillBox(size: (1, 100, 1), outside: true)"), 0);
    assert_eq!(alive("KillBox(position: (4, 25, 0), size: (1, 9, 1), rotation: (0, 0, 90))"), 0);
    assert_eq!(alive("KillSphere(radius: 61, outside: true)"), 1);
}

/// How unevenly the particles fill the middle of the cloud: the variance of cells' counts over their mean.
fn clumping(particles: &[Particle]) -> f32 {
    let mut cells = [0f32; 512];
    for cell in particles.iter().map(|it| (it.position * 2.0 + 4.0).floor().as_ivec3()) {
        if cell.min_element() >= 0 && cell.max_element() < 8 {
            cells[(cell.x + 8 * cell.y + 64 * cell.z) as usize] += 1.0;
        }
    }
    let mean = cells.iter().sum::<f32>() / 512.0;
    cells.iter().map(|count| (count - mean).powi(2)).sum::<f32>() / 512.0 / mean
}

#[test]
fn curl_noise_does_not_gather_particles_as_perlin_noise_does() {
    let flow = |noise| {
        Rig::emitter(&format!(
            "{CLOUD}, forces: [{noise}(strength: 100, size: 2), Drag(rate: 100)]"
        ))
        .at(1.5)
    };
    let (curled, plain) = (flow("CurlNoise"), flow("Noise"));
    assert!(share(&curled, |it| it.velocity.length() > 0.2) > 0.8);
    assert!(
        clumping(&curled) < 1.3 && clumping(&plain) > 2.0,
        "{} {}",
        clumping(&curled),
        clumping(&plain)
    );
}

#[test]
fn noise_scrolls_and_octaves_add_detail() {
    let flow =
        |rest| after(1.0, &format!("speed: 0, lifetime: 9, forces: [CurlNoise({rest})]")).position;
    assert_eq!(flow("octaves: 3, roughness: 0"), flow(""));
    assert!(flow("octaves: 3").distance(flow("")) > 0.01);
    assert!(flow("scroll: (2, 0, 0)").distance(flow("")) > 0.01);
}

#[test]
fn a_vector_field_is_blended_within_its_box() {
    let field = b"2,1,1,\n-2,-1,-1,\n2,1,1,\n0,0,2,\n0,0,6,\n";
    let sampled = |rest: &str| {
        let fields = format!(r#"{ONE}, speed: 0, forces: [VectorField(file: "a.fga", {rest})]"#);
        Rig::of(&bundle_with(&one(&fields), &[("a.fga", field)])).at(0.25).remove(0).velocity
    };
    assert_at(sampled("position: (-0.5, 0, 0)"), [0.0, 0.0, 1.25], 1e-4);
    assert_at(sampled("z_up: true, strength: 2"), Vec3::Z.xzy() * 2.0, 1e-4);
    assert_at(sampled("follow: 1000, scale: 5"), [0.0, 0.0, 4.0], 1e-3);
    assert_at(sampled("position: (0, 0, 0.5), rotation: (0, 90, 0)"), [1.25, 0.0, 0.0], 1e-2);
    assert_eq!(sampled("position: (2.1, 0, 0)"), Vec3::ZERO);
}

#[test]
fn a_spring_pulls_particles_onto_its_sphere_as_a_damped_oscillator() {
    // Critically damped, from rest a metre outside: x = (1 + 5t) exp(-5t).
    let spring = "speed: 0, lifetime: 9, forces: [Spring(position: (0, -3, 0), radius: 2, stiffness: 25, damping: 10)]";
    assert_near(after(0.4, spring).position.y, 3.0 * (-2f32).exp() - 1.0, 0.005);
    for settings in ["", ", stiffness: 1e6, damping: 2000"] {
        let cloud =
            Rig::emitter(&format!("{CLOUD}, forces: [Spring(radius: 2{settings})]")).at(4.0);
        assert_eq!(
            share(&cloud, |it| (it.position.length() - 2.0).abs() < 1e-3),
            1.0,
            "{settings}"
        );
    }
}
