//! What distance leaves of an effect, and what comes back with the camera.

use glam::Vec3;

use super::rig::*;

/// How many are alive after half a second, seen from where a tenth of the births are kept.
fn alive_far_away(emitter_fields: &str) -> usize {
    let mut rig = Rig::emitter(emitter_fields);
    rig.set_viewer(Some(Vec3::Z * 159.99));
    rig.at(0.5).len()
}

#[test]
fn an_emitter_of_few_particles_keeps_them_all() {
    assert_eq!(alive_far_away("emission: [Burst(count: 1)]"), 1);
    assert_eq!(alive_far_away("emission: [Burst(count: 12)]"), 12);
    assert_eq!(alive_far_away("emission: [Continuous(rate: 10)]"), 5);
    assert_eq!(alive_far_away("emission: [Burst(count: 1000)]"), 100);
}

#[test]
fn ribbons_and_emitters_that_opt_out_keep_every_birth() {
    assert_eq!(
        alive_far_away("emission: [Continuous(rate: 1000)], look: Look(form: Ribbon())"),
        500
    );
    assert_eq!(alive_far_away("emission: [Continuous(rate: 1000)], thin: false"), 500);
}

#[test]
fn what_would_still_be_alive_is_there_when_the_camera_returns() {
    for (away, count) in [(500.0, 1), (500.0, 1000), (150.0, 1000)] {
        let mut game = Game::new();
        let fields = format!(
            "emission: [Burst(count: {count})], shape: Cone(angle: 0), speed: 2, lifetime: 60"
        );
        let id = game.spawn(&game.load(&one(&fields)));
        game.engine.thin_from(Vec3::Z * away);
        game.frames(89);
        assert!(game.particles(id).len() <= count / 5);
        game.engine.thin_from(Vec3::ZERO);
        game.frames(1);
        let particles = game.particles(id);
        assert_eq!(particles.len(), count, "from {away} m");
        for particle in particles {
            assert_near(particle.age, 1.5, 1e-3);
            assert_near(particle.position.y, 3.0, 1e-2);
        }
    }
}

#[test]
fn a_stream_returns_at_its_full_size_and_a_spent_burst_not_at_all() {
    let mut game = Game::new();
    let stream = game.spawn(&game.load(&one("emission: [Continuous(rate: 200)], lifetime: 1")));
    let burst = game.spawn(&game.load(&one("emission: [Burst(count: 200)], lifetime: 1")));
    game.engine.thin_from(Vec3::Z * 500.0);
    game.frames(120);
    game.engine.thin_from(Vec3::ZERO);
    game.frames(1);
    assert_near(game.particles(stream).len() as f32, 200.0, 2.0);
    assert_eq!(game.particles(burst).len(), 0);
}
