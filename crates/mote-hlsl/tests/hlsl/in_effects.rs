//! Full kernels within an effect: as parents and children, among colliders, and at triggers.

use std::sync::Arc;

use glam::Vec3;
use mote_playback::Trigger;
use mote_runtime::{TriggerPayload, authoring::Model};

use crate::{
    host::{MORTAL, MOVER, full, play},
    play::{GPU, Play, assert_near},
};

/// Only a flag tells of a death, and `Emit` refills the slot in the same step.
const REFILLED: &str = "
    struct Dot { float3 position; int alive; int steps; };
    RWStructuredBuffer<Dot> dots; AppendStructuredBuffer<uint> dead; ConsumeStructuredBuffer<uint> pool;
    [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {
        if (dots[id].alive && ++dots[id].steps == 5) { dots[id].alive = 0; dead.Append(id); }
    }
    [numthreads(8, 1, 1)] void Emit() { uint k = pool.Consume(); dots[k].alive = 1; dots[k].steps = 0; dots[k].position = emitter_position() + float3(0, 0, 2); }";

#[test]
fn a_slot_that_is_refilled_in_the_same_step_reports_its_death() {
    let child =
        r#"Emitter(name: "b", speed: 0, lifetime: 100, emission: [OnDeath(of: "a", count: 1)])"#;
    let parent = full(r#"name: "a", emission: [Continuous(rate: 60)]"#, "capacity: 5");
    let mut play = Play::new(&format!("{parent}, {child}"), &[("k.compute", REFILLED)]);
    let all = play.all_at(0.5);
    assert_eq!((play.stats().spawned, all[0].len(), all[1].len()), (30, 5, 25));
    all[1].iter().for_each(|it| assert_near(it.position, [0.0, 0.0, 2.0]));
}

#[test]
fn a_slot_that_is_refilled_in_the_same_step_starts_a_new_age() {
    let mut play = play(REFILLED, "emission: [Continuous(rate: 60)]", "capacity: 5");
    let mut steps: Vec<_> = play.at(0.5).iter().map(|it| (it.age * 60.0).round() as u32).collect();
    steps.sort_unstable();
    assert_eq!(steps, [0, 1, 2, 3, 4]);
}

#[test]
fn a_full_kernel_is_born_where_its_parent_dies() {
    let parent = r#"Emitter(name: "a", position: (7, 0, 0), speed: 0, lifetime: 0.2, emission: [Burst(count: 2)])"#;
    let child =
        full(r#"name: "b", speed: 0, emission: [OnDeath(of: "a", count: 3)]"#, "capacity: 8");
    for (source, place) in [(MOVER, [7.0, 0.0, 0.0]), (REFILLED, [7.0, 0.0, 2.0])] {
        let mut play = Play::new(&format!("{parent}, {child}"), &[("k.compute", source)]);
        assert_eq!(play.all_at(0.15)[1], []);
        let children = play.all_at(0.2).remove(1);
        assert_eq!(children.len(), 6);
        children.iter().for_each(|it| assert_near(it.position, place));
    }
}

#[test]
fn a_full_kernel_bounces_off_colliders_or_dies_on_them() {
    let falling = |collision: &str| {
        let fields = format!(
            r#"name: "a", position: (0, 1, 0), speed: 0, lifetime: 10, emission: [Burst(count: 4)], collision: {collision}"#
        );
        let parent = full(&fields, r#"capacity: 4, defines: {"GRAVITY": "10"}"#);
        let child =
            r#"Emitter(name: "b", speed: 0, lifetime: 100, emission: [OnHit(of: "a", count: 1)])"#;
        // The list of emitters is closed here, and the last bracket closes that of the colliders.
        Play::new(&format!("{parent}, {child}], colliders: [Plane()"), &[("k.compute", MORTAL)])
    };
    let mut play = falling("Collision(bounce: 0.5)");
    let all = play.all_at(0.6);
    assert_eq!((all[0].len(), all[1].len(), play.stats().hits), (4, 4, 4));
    assert!(all[0].iter().all(|it| (0.15..0.3).contains(&it.position.y)), "{:?}", all[0][0]);
    assert!(play.at(3.0).iter().all(|it| (0.0..0.01).contains(&it.position.y)));
    let counts: Vec<_> =
        falling("Collision(kill: true)").all_at(0.6).iter().map(Vec::len).collect();
    assert_eq!(counts, [0, 4]);
}

#[test]
fn a_full_kernel_lands_on_each_kind_of_collider_and_on_a_level() {
    let fields = "position: (0, 3, 0), speed: 0, lifetime: 10, emission: [Burst(count: 4)], collision: Collision(bounce: 0)";
    let emitter = full(fields, r#"capacity: 4, defines: {"GRAVITY": "10"}"#);
    let assert_rests = |play: &mut Play, what: &str| {
        let heights: Vec<_> = play.at(1.0).iter().map(|it| it.position.y).collect();
        assert!(
            heights.len() == 4 && heights.iter().all(|it| (1.0..1.02).contains(it)),
            "{what}: {heights:?}"
        );
    };
    let mut play = Play::empty(&GPU, &[("k.compute", MORTAL)]);
    for collider in
        ["Sphere(radius: 1)", "Box(size: (2, 2, 2))", "Capsule(radius: 1, rotation: (0, 0, 90))"]
    {
        play.load(&format!("{emitter}], colliders: [{collider}")).unwrap();
        assert_rests(&mut play, collider);
    }
    let (rock, cube) = ("builtin:models/rock.glb", Arc::new(Model::cuboid(Vec3::splat(2.0))));
    play.load(&format!("{emitter}], colliders: [Mesh(file: {rock:?})")).unwrap();
    play.bundle
        .effects
        .values_mut()
        .for_each(|it| drop(it.resources.models.insert(rock.into(), cube.clone())));
    play.player.load(&play.bundle).unwrap();
    assert_rests(&mut play, "a mesh");
    // The level takes the place of this stand-in.
    play.load(&format!("{emitter}], colliders: [Plane(height: 2)")).unwrap();
    play.bundle.level = Some(cube);
    play.player.load(&play.bundle).unwrap();
    assert_rests(&mut play, "the level");
}

#[test]
fn a_collision_that_kills_a_particle_with_no_timer_frees_its_slot() {
    let source = "struct Dot { float3 position; bool alive; };
        RWStructuredBuffer<Dot> dots; ConsumeStructuredBuffer<uint> pool;
        [numthreads(8, 1, 1)] void Emit() { uint k = pool.Consume(); dots[k].alive = true; dots[k].position = float3(k, 1, 0); }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) { if (dots[id].alive) dots[id].position.y -= 0.3; }";
    let emitter =
        full("emission: [Continuous(rate: 60)], collision: Collision(kill: true)", "capacity: 8");
    let mut play = Play::new(&format!("{emitter}], colliders: [Plane()"), &[("k.compute", source)]);
    assert_eq!(play.at(1.0).len(), 3);
    assert_eq!((play.stats().spawned, play.stats().dropped, play.stats().hits), (60, 0, 57));
}

#[test]
fn a_death_in_a_list_of_particles_is_placed_by_its_timer() {
    let timers = [
        ("float life;", "d.life = 0.105 + 0.1 * id", "(d.life -= dt) > 0"),
        ("float age, lifetime;", "d.lifetime = 0.105 + 0.1 * id", "(d.age += dt) < d.lifetime"),
    ];
    for (members, birth, survives) in timers {
        let source = format!(
            "struct Dot {{ float3 position; {members} }}; float dt;
            ConsumeStructuredBuffer<Dot> dotsIn; AppendStructuredBuffer<Dot> dotsOut;
            [numthreads(8, 1, 1)] void Update() {{ Dot d = dotsIn.Consume(); if ({survives}) dotsOut.Append(d); }}
            [numthreads(8, 1, 1)] void Emit(uint id : SV_DispatchThreadID) {{ Dot d = (Dot)0; d.position.x = id; {birth}; dotsOut.Append(d); }}"
        );
        let parent = full(r#"name: "a", emission: [Burst(count: 5)]"#, "capacity: 8");
        let child = r#"Emitter(name: "b", speed: 0, lifetime: 100, emission: [OnDeath(of: "a", count: 1)])"#;
        let mut play = Play::new(&format!("{parent}, {child}"), &[("k.compute", &source)]);
        for (time, deaths) in [(0.05, 0), (0.25, 2), (1.0, 5)] {
            let all = play.all_at(time);
            let places: Vec<_> = all[1].iter().map(|it| it.position.x).collect();
            assert_eq!(
                (all[0].len(), &*places),
                (5 - deaths, &[0.0, 1.0, 2.0, 3.0, 4.0][..deaths])
            );
        }
    }
}

#[test]
fn a_full_kernel_is_born_at_each_trigger_and_turned_to_its_normal() {
    let fields = "position: (0, 9, 0), speed: 0, emission: [OnTrigger(count: 1)]";
    for (source, reach) in [(MOVER, 0.0), (&REFILLED.replace("0, 0, 2", "0, 2, 0"), 2.0)] {
        let mut play = play(source, fields, "capacity: 8");
        for x in [3.0, 6.0] {
            let payload = TriggerPayload::at(Vec3::X * x).with_normal(Vec3::Z);
            play.player.add_trigger(Trigger { payload, ..Trigger::new("fire", 0.1) });
        }
        let mut places: Vec<_> = play.at(0.1).iter().map(|it| it.position).collect();
        places.retain(|it| it.x != 0.0);
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert_eq!(places.len(), 2);
        assert_near(places[0], [3.0, 0.0, reach]);
        assert_near(places[1], [6.0, 0.0, reach]);
    }
}
