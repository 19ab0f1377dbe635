use mote_runtime::Budget;

use super::rig::*;

fn budget(particles: u64) -> Budget {
    let mut budget = Budget::default();
    budget.particles = Some(particles);
    budget
}

#[test]
fn exactly_as_many_move_as_were_asked_for() {
    for count in [1, 63, 64, 65, 257, 7328, 65_537] {
        let mut rig = Rig::emitter(&format!("emission: [Burst(count: {count})], speed: 2"));
        let particles = rig.at(0.1);
        assert!(particles.iter().map(|it| it.id).eq(0..count));
        particles.iter().for_each(|it| assert_near(it.position.length(), 0.2, 1e-5));
        assert_eq!(rig.engine().stats().reserved, count.next_multiple_of(64));
    }
}

#[test]
fn five_hundred_emitters_all_emit() {
    let emitter =
        |at| format!(r#"Emitter(name: "{at}", emission: [Continuous(rate: {})])"#, 2 * at);
    let emitters: Vec<_> = (1..=500).map(emitter).collect();
    let all = Rig::new(&format!("emitters: [{}]", emitters.join(","))).all_at(0.5);
    assert!(all.iter().map(Vec::len).eq(1..=500));
}

#[test]
fn an_emitter_is_not_disturbed_by_others() {
    let own = r#"Emitter(name: "own", emission: [Continuous(rate: 900)], lifetime: (0.1, 0.9), forces: [Gravity()])"#;
    let other = r#"Emitter(name: "other", emission: [Burst(count: 999, repeat: Forever)], lifetime: (0, 0.3))"#;
    let alone = Rig::new(&format!("emitters: [{own}]")).at(2.0);
    assert_eq!(Rig::new(&format!("emitters: [{own}, {other}]")).all_at(2.0)[0], alone);

    let mut rig = Rig::new(&format!("emitters: [{other}, {own}]"));
    assert_eq!(rig.all_at(2.0)[1], alone);
    rig.seek(0.5);
    for emitters in [format!("{own}, {other}"), own.into(), format!("{other}, {own}")] {
        rig.all();
        rig.load(&bundle(&format!("emitters: [{emitters}]"))).unwrap();
        rig.advance(0.5);
    }
    assert_eq!(rig.all()[1], alone);
}

#[test]
fn a_thousand_instances_come_and_go_and_leave_nothing() {
    let mut game = Game::new();
    let keeper =
        game.start(&one("emission: [Burst(count: 100)], lifetime: 99, speed: 0, shape: Sphere()"));
    let kept = game.particles(keeper);
    let effect = game.load(&one("emission: [Burst(count: 130), Continuous(rate: 600)]"));
    let mut playing = std::collections::VecDeque::new();
    for _ in 0..1000 {
        playing.push_back(game.spawn(&effect));
        game.frames(1);
        if playing.len() > 5 {
            game.engine.remove(playing.pop_front().unwrap());
        }
    }
    let alive: Vec<_> = playing.iter().map(|id| game.particles(*id).len()).collect();
    assert_eq!(alive, [180, 170, 160, 150, 140]);
    playing.into_iter().for_each(|id| game.engine.remove(id));
    assert_eq!(game.engine.stats().reserved, 128);
    assert!(
        game.particles(keeper).iter().map(|it| it.position).eq(kept.iter().map(|it| it.position))
    );
}

#[test]
fn a_full_pool_drops_new_births_and_counts_them() {
    let mut rig = Rig::emitter("emission: [Burst(count: 1000, period: 2, repeat: Forever)]");
    rig.set_budget(budget(200));
    assert!(rig.at(0.5).iter().map(|it| it.id).eq(0..256));
    assert_eq!((rig.stats(0).spawned, rig.stats(0).dropped), (256, 744));
    assert!(rig.at(2.5).iter().map(|it| it.id).eq(256..512));
}

#[test]
fn under_a_budget_the_lower_priority_yields() {
    let mut game = Game::new();
    game.engine.set_budget(budget(1280));
    let [low, high] =
        [(); 2].map(|()| game.start(&one("emission: [Continuous(rate: 1800)], lifetime: 0.5")));
    game.instance(high).set_priority(1);
    game.frames(120);
    assert!(game.stats(high).alive > 850 && game.stats(low).alive < 400, "{:?}", game.stats(high));
}

#[test]
fn room_is_kept_for_a_higher_priority_that_sleeps() {
    let mut game = Game::new();
    game.engine.set_budget(budget(1024));
    let important = game.start(&one(r#"emission: [OnTrigger(name: "go", count: 128)]"#));
    game.instance(important).set_priority(1);
    game.start(&one("emission: [Continuous(rate: 9000)], lifetime: 9"));
    game.frames(20);
    game.instance(important).trigger("go");
    game.frames(2);
    assert_eq!(game.stats(important).alive, 128);
}

#[test]
fn the_pool_grows_and_shrinks_while_particles_live_on() {
    let keeper = r#"Emitter(name: "keeper", emission: [Continuous(rate: 30)], lifetime: 99, forces: [Gravity()])"#;
    let flood =
        r#"Emitter(name: "flood", emission: [Burst(count: 200000)], start: 0.5, lifetime: 0.05)"#;
    let alone = Rig::new(&format!("emitters: [{keeper}]")).at(9.0);
    let mut rig = Rig::new(&format!("emitters: [{keeper}, {flood}]"));
    assert_eq!(rig.all_at(0.5)[1].len(), 200_000);
    let flooded = rig.engine().stats().allocated_bytes;
    assert_eq!(rig.at(9.0), alone);
    assert_eq!(rig.stats(1).reserved, 0);
    assert!(rig.engine().stats().allocated_bytes < flooded - 6_400_000 + 300_000);
}

#[test]
fn the_memory_comes_back_when_all_instances_sleep() {
    let mut game = Game::new();
    game.start(&one("emission: [Burst(count: 300000)], lifetime: 0.02"));
    let flooded = game.engine.stats().allocated_bytes;
    game.frames(4);
    (0..9).for_each(|_| game.frame(1.0));
    assert!(game.engine.stats().allocated_bytes <= flooded - 9_600_000);
}

#[test]
fn a_steady_stream_holds_little_more_than_its_longest_life() {
    let mut rig = Rig::emitter("emission: [Continuous(rate: 6400)], lifetime: (0.25, 0.5)");
    rig.play(3.0, 60.0);
    rig.at(3.1);
    assert!(rig.stats(0).reserved <= 3200 + 256, "{:?}", rig.stats(0));
}
