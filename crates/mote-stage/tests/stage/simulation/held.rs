//! Particles that live until their effect stops.

use mote_runtime::{Stop, authoring::EngineExt};

use super::rig::*;

const ONE: &str = "emission: [Burst(count: 1)], lifetime: 0.5";

#[test]
fn a_held_particle_lives_the_rest_of_its_life_after_a_stop() {
    for (hold_at, frames_left) in [(0.6, 12), (1.0, 0)] {
        let mut game = Game::new();
        let id =
            game.start(&one(&format!("{ONE}, until_stopped: UntilStopped(hold_at: {hold_at})")));
        game.frames(60);
        assert_near(game.particles(id)[0].age, 1.0, 0.02);
        game.instance(id).stop(Stop::Drain);
        game.frames(frames_left.max(1) - 1);
        assert_eq!(game.particles(id).len(), 1);
        game.frames(3);
        assert_eq!(game.particles(id).len(), 0);
        game.frames(3);
        assert!(game.instance(id).is_finished());
    }
}

#[test]
fn its_duration_lets_it_go_and_a_seek_finds_it_as_it_was() {
    let fields = format!(
        "{ONE}, duration: 1, until_stopped: UntilStopped(), shape: Cone(angle: 0),
         speed_over_life: Curve(keys: [(0, 0), (1, 2)])"
    );
    let held = bundle(&one(&fields));
    assert_eq!(held.end_time(), Some(1.25));
    let mut rig = Rig::of(&held);
    // It reaches 1 m/s in 0.25 s, having gone 0.125 m, and keeps that speed.
    let before = rig.at(0.75);
    assert_near(before[0].position.y, 0.625, 0.002);
    assert_eq!((rig.at(1.2).len(), rig.at(1.3).len()), (1, 0));
    assert_eq!(rig.at(0.75), before);
    assert_eq!(bundle(&one(&format!("{ONE}, until_stopped: UntilStopped()"))).end_time(), None);
}

#[test]
fn one_that_was_due_while_its_instance_slept_is_there_when_it_wakes() {
    let mut game = Game::new();
    let effect = game.load(&one(&format!("{ONE}, until_stopped: UntilStopped()")));
    let id = game.spawn(&effect);
    game.instance(id).set_density(0.0);
    game.frames(90);
    game.instance(id).set_density(1.0);
    game.frames(30);
    assert_near(game.particles(id)[0].age, 2.0, 0.02);
}

#[test]
fn a_hook_sees_the_held_life_and_can_still_kill() {
    let kernel = b"fn update(p: ptr<function, Particle>, ctx: Context) {
        p.size = life_fraction(p);
        if p.age > 1.0 { kill(p); }
    }";
    let fields = format!(
        "{ONE}, until_stopped: UntilStopped(hold_at: 0.4), kernels: [Kernel(file: \"k.wgsl\")]"
    );
    let mut rig = Rig::of(&bundle_with(&one(&fields), &[("k.wgsl", kernel)]));
    assert_near(rig.at(0.1)[0].size.unwrap(), 0.2, 1e-4);
    assert_near(rig.at(0.9)[0].size.unwrap(), 0.4, 1e-4);
    assert_eq!(rig.at(1.1), []);
}

#[test]
fn one_whose_instance_sleeps_pauses_until_it_wakes_or_stops() {
    let mut game = Game::new();
    let id = game.start(&one(&format!("{ONE}, until_stopped: UntilStopped()")));
    game.frames(60);
    game.instance(id).set_density(0.0);
    game.frames(120);
    // It went on for its lifetime of 0.5 s.
    assert_near(game.particles(id)[0].age, 1.5, 0.04);
    assert_eq!(game.engine.awake_instances(), 0);
    game.instance(id).set_density(1.0);
    game.frames(60);
    let [woken] = &*game.particles(id) else { panic!("it was lost, or born again") };
    assert_near(woken.age, 2.5, 0.04);

    game.instance(id).set_density(0.0);
    game.frames(60);
    game.instance(id).stop(Stop::Drain);
    game.frames(30);
    assert!(game.instance(id).is_finished());
}
