use std::sync::Arc;

use glam::Vec3;
use mote_playback::Trigger;
use mote_runtime::{Stop, Transform, authoring::EngineExt};

use super::rig::*;

#[test]
fn counts_do_not_follow_the_frame_rate() {
    let mut rig = Rig::new(
        r#"emitters: [
            Emitter(name: "slow", emission: [Continuous(rate: 0.5)], lifetime: 100),
            Emitter(name: "brief", emission: [Continuous(rate: 100)], duration: 2, lifetime: 100),
            Emitter(name: "none", emission: [Continuous(rate: 0)]),
        ]"#,
    );
    let runs = [30.0, 60.0, 144.0].map(|fps| rig.play(10.0, fps));
    assert_eq!(runs[0].iter().map(Vec::len).collect::<Vec<_>>(), [5, 200, 0]);
    assert!(runs[0] == runs[1] && runs[1] == runs[2]);
}

#[test]
fn a_stall_gives_no_flood() {
    let mut game = Game::new();
    let id = game.start(&one("emission: [Continuous(rate: 100)]"));
    game.frame(10.0);
    while game.engine.steps_behind() > 0 {
        assert!(game.stats(id).alive <= 101);
        game.frame(0.0);
    }
    assert_eq!((game.stats(id).spawned, game.stats(id).alive), (1000, 100));
}

fn gaps_along_x(game: &Game, id: mote_runtime::InstanceId) -> Vec<f32> {
    game.particles(id).windows(2).map(|pair| pair[1].position.x - pair[0].position.x).collect()
}

fn fly_along_x(game: &mut Game, id: mote_runtime::InstanceId, speed: f32, fps: u32) {
    for frame in 1..=fps {
        game.instance(id).set_transform(Transform::at(Vec3::X * speed * frame as f32 / fps as f32));
        game.frame(1.0 / f64::from(fps));
    }
}

#[test]
fn a_moving_emitter_spreads_its_births_evenly() {
    let mut game = Game::new();
    for fps in [30, 60, 144] {
        let id = game.start(&one("emission: [Continuous(rate: 600)], speed: 0, lifetime: 9"));
        fly_along_x(&mut game, id, 60.0, fps);
        let gaps = gaps_along_x(&game, id);
        assert_eq!(gaps.len(), 599);
        gaps.into_iter().for_each(|gap| assert_near(gap, 0.1, 1e-3));
    }
}

#[test]
fn births_by_distance_are_even_and_a_teleport_leaves_no_streak() {
    let mut game = Game::new();
    let id = game.start(&one("emission: [Distance(spacing: 0.3)], speed: 0, lifetime: 9"));
    fly_along_x(&mut game, id, 200.0, 30);
    let gaps = gaps_along_x(&game, id);
    assert_eq!(gaps.len(), 665);
    gaps.into_iter().for_each(|gap| assert_near(gap, 0.3, 0.003));

    game.instance(id).teleport(Transform::at(Vec3::Y * 500.0));
    game.frames(5);
    assert_eq!(game.stats(id).spawned, 666);
}

#[test]
fn a_burst_shows_at_once_and_triggered_ones_overlap() {
    let mut rig = Rig::emitter("emission: [Burst(count: 100)], position: (1, 2, 3), speed: 9");
    let first = rig.at(0.0);
    assert_eq!(first.len(), 100);
    assert!(first.iter().all(|it| it.position == Vec3::new(1.0, 2.0, 3.0) && it.age == 0.0));

    let mut game = Game::new();
    let effect = game.load(&one(r#"emission: [OnTrigger(name: "fire", count: 100)], lifetime: 2"#));
    let id = game.spawn(&effect);
    game.instance(id).trigger("fire");
    game.frame(0.0);
    assert_eq!(game.stats(id).alive, 100);
    game.frames(30);
    game.instance(id).trigger("fire");
    game.instance(id).trigger("another");
    game.frames(30);
    let particles = game.particles(id);
    assert_eq!(particles.len(), 200);
    assert_near(particles[0].age, 1.0, 1e-5);
    assert_near(particles[199].age, 0.5, 1e-5);
}

#[test]
fn an_instance_that_has_long_been_idle_answers_on_time() {
    let mut game = Game::new();
    let emission = r#"emission: [OnTrigger(name: "go", count: 1), Distance(spacing: 1)]"#;
    let id = game.start(&one(&format!("{emission}, speed: 0")));
    game.frames(100);
    game.frame(9.0);
    assert!(game.engine.steps_behind() == 0, "sleeping takes no steps");
    game.instance(id).trigger("go");
    game.frames(6);
    assert_near(game.particles(id)[0].age, 0.1, 1e-4);

    game.frames(100);
    assert_eq!(game.engine.stats().reserved, 0);
    game.instance(id).set_transform(Transform::at(Vec3::X * 4.5));
    game.frames(3);
    let ages = game.particles(id).iter().map(|it| it.age * 60.0).collect::<Vec<_>>();
    assert!(ages.len() == 4 && ages.iter().all(|steps| (2.0..3.0).contains(steps)), "{ages:?}");
}

#[test]
fn each_trigger_bursts_where_it_was_fired_even_if_a_stop_follows() {
    let mut game = Game::new();
    let id = game.start(&one(
        r#"emission: [OnTrigger(name: "hit", count: 1)], speed: 0, position: (0, 1, 0)"#,
    ));
    for x in [1.0, 2.0, 3.0] {
        game.instance(id).teleport(Transform::at(Vec3::X * x));
        game.instance(id).trigger("hit");
        game.frame(if x == 2.0 { 0.004 } else { 0.0 });
    }
    game.instance(id).stop(Stop::Drain);
    game.instance(id).trigger("hit");
    assert!(!game.instance(id).is_finished());
    game.frames(4);
    let places: Vec<_> = game.particles(id).iter().map(|it| it.position).collect();
    assert_eq!(places, [1.0, 2.0, 3.0].map(|x| Vec3::new(x, 1.0, 0.0)));

    let effect = game.load(&one("emission: [Burst(count: 5), Continuous()]"));
    let brief = game.spawn(&effect);
    game.instance(brief).stop(Stop::Drain);
    game.frames(9);
    assert_eq!(game.stats(brief).spawned, 5);
}

#[test]
fn a_single_move_does_not_overshoot_at_a_high_frame_rate() {
    let mut game = Game::new();
    let id = game.start(&one("emission: [Distance(spacing: 0.099)], speed: 0"));
    game.frames(3);
    game.instance(id).set_transform(Transform::at(Vec3::X));
    (0..20).for_each(|_| game.frame(1.0 / 240.0));
    let particles = game.particles(id);
    assert!(
        particles.len() == 10 && particles.iter().all(|it| it.position.x <= 1.0),
        "{particles:?}"
    );
}

#[test]
fn a_placed_effect_holds_nothing_until_its_start() {
    let effect = format!("Effect(version: 1, {})", one("emission: [Burst(count: 9)]"));
    let scene = r#"Scene(version: 1, instances: [Instance(effect: "a.ron", start: 2)])"#;
    let mut rig = Rig::of(&document_with(scene, &[("a.ron", effect.as_bytes())]));
    assert_eq!((rig.at(1.9).len(), rig.engine().stats().reserved), (0, 0));
    assert_eq!(rig.at(2.0).len(), 9);
    assert_near(rig.at(2.5)[0].age, 0.5, 1e-6);
}

#[test]
fn a_trigger_fires_again_in_a_replay() {
    let mut rig = Rig::emitter(r#"emission: [OnTrigger(name: "go", count: 7)], lifetime: 5"#);
    rig.add_trigger(Trigger::new("go", 0.26));
    let played = rig.play(1.0, 24.0);
    assert_near(played[0][6].age, 0.74, 1e-5);
    assert_eq!([0.25, 16.0 / 60.0].map(|time| rig.at(time).len()), [0, 7]);
    assert_eq!(rig.all_at(1.0), played);
}

#[test]
fn bursts_repeat_in_waves_until_the_duration_ends() {
    let burst = "emission: [Burst(count: 10, waves: 3, period: 1.5, repeat: Forever)]";
    let mut rig = Rig::emitter(&format!("{burst}, start: 0.5, duration: 3, lifetime: 99"));
    let counts = [0.49, 0.5, 1.0, 1.5, 2.0, 9.0].map(|time| rig.at(time - 0.009).len());
    assert_eq!(counts, [0, 4, 7, 10, 14, 20]);
}

#[test]
fn a_rate_follows_its_curve_and_a_live_change_is_integrated() {
    let ramp = "emission: [Continuous(rate: 200, over_time: Curve(keys: [(0, 0), (1, 1)]))]";
    let mut rig = Rig::emitter(&format!("{ramp}, duration: 2, lifetime: 9"));
    assert_eq!([1.0, 3.0].map(|time| rig.at(time).len()), [50, 200]);

    rig.load(&bundle(&one("emission: [Continuous(rate: 10.5)], lifetime: 9"))).unwrap();
    let before = rig.at(1.0);
    rig.load(&bundle(&one("emission: [Continuous(rate: 100.5)], lifetime: 9"))).unwrap();
    rig.advance(1.0);
    let after = rig.all().remove(0);
    assert_eq!((before.len(), after.len()), (10, 111));
    assert_eq!(after[3].velocity, before[3].velocity);
    assert_eq!(rig.at(2.0).len(), 201, "a seek replays the document as it now stands");
}

#[test]
fn a_prewarmed_effect_begins_as_if_it_had_played() {
    let emitter = one("emission: [Continuous(rate: 50)], lifetime: (1, 3), forces: [Gravity()]");
    let played = Rig::new(&emitter).at(2.5);
    assert_eq!(Rig::new(&format!("prewarm: 2, {emitter}")).at(0.5), played);
}

#[test]
fn a_stopped_instance_drains_or_clears() {
    let mut game = Game::new();
    let [draining, clearing] =
        [(); 2].map(|()| game.start(&one("emission: [Continuous(rate: 120)]")));
    game.frames(30);
    game.instance(draining).stop(Stop::Drain);
    game.instance(clearing).stop(Stop::Clear);
    game.frames(2);
    assert_eq!([draining, clearing].map(|id| game.particles(id).len()), [60, 0]);
    assert_eq!([draining, clearing].map(|id| game.instance(id).is_finished()), [false, true]);
    game.frames(60);
    assert!(game.instance(draining).is_finished());
    assert_eq!(game.engine.stats().reserved, 0);
}

#[test]
fn local_particles_follow_the_emitter_and_world_ones_inherit_its_velocity() {
    let mut rig = Rig::new(
        r#"emitters: [
            Emitter(name: "local", space: Local, emission: [Burst(count: 1)], shape: Disc(radius: 0), lifetime: 9),
            Emitter(name: "world", inherit_velocity: 0.5, start: 0.5, emission: [Burst(count: 1)], speed: 0),
        ]"#,
    );
    let rotation = glam::Quat::from_rotation_z(90f32.to_radians());
    let path = move |time: f64| Transform {
        translation: Vec3::Z * 8.0 * time as f32,
        rotation,
        scale: 2.0,
    };
    rig.set_path(Some(Arc::new(path)));
    let all = rig.all_at(1.0);
    assert_at(all[0][0].position, [-2.0, 0.0, 8.0], 1e-4);
    assert_at(all[1][0].position, [0.0, 0.0, 6.0], 1e-3);
    assert_at(all[1][0].velocity, [0.0, 0.0, 4.0], 1e-3);
}

#[test]
fn density_thins_births_and_far_instances_sleep() {
    let effect =
        format!("Effect(version: 1, {})", one("emission: [Continuous(rate: 100)], lifetime: 9"));
    let instance = |x| format!(r#"Instance(effect: "a.ron", position: ({x}, 0, 0))"#);
    let instances = [0, 15, 21].map(instance).join(",");
    let scene = format!(
        "Scene(version: 1, thinning: Thinning(from: 10, until: 20), instances: [{instances}])"
    );
    let mut rig = Rig::of(&document_with(&scene, &[("a.ron", effect.as_bytes())]));
    let mut counts = |eye| {
        rig.set_viewer(eye);
        rig.all_at(1.0);
        rig.particles().unwrap().iter().map(|it| it[0].len()).collect::<Vec<_>>()
    };
    assert_eq!(counts(None), [100; 3]);
    assert_eq!(counts(Some(Vec3::ZERO)), [100, 55, 0]);
    assert_eq!(rig.instances().last().unwrap().1.emitters().next().unwrap().1.reserved, 0);
}

#[test]
fn a_ribbon_with_two_emissions_is_born_in_time_order() {
    let ribbon =
        "emission: [Continuous(rate: 170), Continuous(rate: 230)], look: Look(form: Ribbon())";
    let ages: Vec<_> = Rig::emitter(ribbon).at(0.5).iter().map(|it| it.age).collect();
    assert_eq!(ages.len(), 200);
    assert!(ages.is_sorted_by(|older, newer| *older >= newer - 1e-6));
}
