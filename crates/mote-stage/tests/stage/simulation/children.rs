use glam::Vec3;

use super::rig::*;

#[test]
fn children_are_born_where_and_when_their_parent_died() {
    let mut rig = Rig::new(
        r#"emitters: [
            Emitter(name: "grandchildren", emission: [OnDeath(of: "children", count: 2)], speed: 0, lifetime: 9),
            Emitter(name: "children", emission: [OnDeath(of: "rockets", count: 3)], speed: 0, lifetime: 0.005),
            Emitter(name: "rockets", emission: [Burst(count: 200)], speed: 4, lifetime: (0.1, 0.9)),
        ]"#,
    );
    let rockets = rig.all_at(0.0).remove(2);
    let sparks = rig.play(1.0, 20.0).remove(0);
    assert_eq!((sparks.len(), rig.stats(1).spawned, rig.stats(0).dropped), (1200, 600, 0));
    for rocket in rockets {
        let end = rocket.velocity * rocket.lifetime;
        let own: Vec<_> =
            sparks.iter().filter(|spark| spark.position.distance(end) < 1e-4).collect();
        assert_eq!(own.len(), 6);
        own.iter().for_each(|spark| assert_near(spark.age, 1.0 - rocket.lifetime - 0.005, 1e-5));
    }
}

#[test]
fn a_probability_picks_parents_and_links_pick_apart() {
    let child = |name| {
        format!(
            r#"Emitter(name: "{name}", emission: [OnDeath(of: "p", count: 2, probability: 0.2)], speed: 0)"#
        )
    };
    let parent = r#"Emitter(name: "p", emission: [Burst(count: 10000)], lifetime: 0.1)"#;
    let all =
        Rig::new(&format!("emitters: [{parent}, {}, {}]", child("a"), child("b"))).all_at(0.2);
    assert_near(all[1].len() as f32, 4000.0, 320.0);
    assert!(all[1].chunks(2).all(|twins| twins[0].position == twins[1].position));
    assert_near(share(&all[1], |a| all[2].iter().any(|b| a.position == b.position)), 0.2, 0.04);
}

#[test]
fn a_path_gives_evenly_spaced_births() {
    let all = Rig::new(
        r#"emitters: [
            Emitter(name: "p", emission: [Burst(count: 1)], shape: Disc(radius: 0), speed: 50, lifetime: 0.5),
            Emitter(name: "smoke", emission: [AlongPath(of: "p", rate: 250)], speed: 0, lifetime: 9),
        ]"#,
    )
    .all_at(1.0);
    assert_eq!(all[1].len(), 125);
    all[1]
        .iter()
        .zip(1u8..)
        .for_each(|(puff, k)| assert_at(puff.position, Vec3::Y * 0.2 * f32::from(k), 1e-3));
}

#[test]
fn children_inherit_only_what_is_asked_for() {
    let child = |name, inherit| {
        format!(
            r#"Emitter(name: "{name}", emission: [OnHit(of: "p", inherit: Inherit({inherit}))], shape: Disc(radius: 0))"#
        )
    };
    let children = [
        ("plain", ""),
        ("moving", "velocity: 0.5"),
        ("tinted", "color: true"),
        ("turned", "normal: true"),
    ];
    let all = Rig::new(&format!(
        r#"colliders: [Plane(normal: (1, 0, 0), height: -1)], emitters: [{},
            Emitter(name: "p", emission: [Burst(count: 1)], shape: Disc(radius: 0), rotation: (0, 0, 90), speed: 8,
                collision: Collision(bounce: 1), look: Look(color: (4, 2, 0, 1)))]"#,
        children.map(|(name, inherit)| child(name, inherit)).join(",")
    ))
    .all_at(0.5);
    assert_at(all[0][0].position, [-1.0, 0.375, 0.0], 1e-3);
    assert_at(all[1][0].velocity, [4.0, 1.0, 0.0], 1e-4);
    assert_eq!((all[0][0].color, all[2][0].color), (None, Some([4.0, 2.0, 0.0, 1.0])));
    assert_at(all[3][0].velocity, Vec3::X, 1e-3);
}

#[test]
fn colliding_children_are_born_on_their_parents_side_and_marks_lie_on_the_surface() {
    let all = Rig::new(
        r#"colliders: [Plane(normal: (0.1, 1, 0))], emitters: [
            Emitter(name: "p", position: (0, 1, 0), emission: [Burst(count: 200)], shape: Disc(), speed: -9,
                collision: Collision(kill: true, radius: 0.2)),
            Emitter(name: "c", emission: [OnHit(of: "p")], shape: Sphere(radius: 0.3), forces: [Gravity()], collision: Collision()),
            Emitter(name: "marks", emission: [OnHit(of: "p")], speed: 0),
        ]"#,
    )
    .all_at(0.5);
    let height = |it: &mote_runtime::authoring::Particle| it.position.dot(Vec3::new(0.1, 1.0, 0.0));
    assert_eq!((all[1].len(), share(&all[1], |it| height(it) > 0.0)), (200, 1.0));
    assert_eq!(share(&all[2], |it| height(it).abs() < 1e-3), 1.0);
}

#[test]
fn rare_children_take_little_room() {
    let mut rig = Rig::new(
        r#"emitters: [
            Emitter(name: "p", emission: [Continuous(rate: 4000)], lifetime: 0.5),
            Emitter(name: "c", emission: [OnDeath(of: "p", count: 500, probability: 0.001)], lifetime: 0.1),
        ]"#,
    );
    rig.at(1.5);
    assert!(
        rig.stats(1).spawned > 0 && rig.stats(1).dropped == 0 && rig.stats(1).reserved < 25_000
    );
}

#[test]
fn room_for_children_comes_back_when_their_parents_are_gone() {
    let mut rig = Rig::new(
        r#"emitters: [
            Emitter(name: "p", emission: [Burst(count: 500)], lifetime: (0.1, 0.3)),
            Emitter(name: "c", emission: [OnDeath(of: "p", count: 100, probability: 0.01)], lifetime: 1),
        ]"#,
    );
    rig.play(0.6, 60.0);
    rig.at(0.7);
    assert_eq!(rig.engine().stats().reserved, rig.stats(1).spawned.next_multiple_of(64));
    rig.at(1.5);
    assert_eq!(rig.engine().stats().reserved, 0);
}
