use std::path::Path;

use glam::Vec3;
use mote_runtime::{Level, authoring::Model};

use super::rig::*;

const DROP: &str =
    "emission: [Burst(count: 1)], speed: 0, lifetime: 99, position: (0, 1, 0), forces: [Gravity()]";
const SWARM: &str = "emission: [Burst(count: 10000)], speed: 100, lifetime: 99";

/// Half head straight for the edges and corners of a unit box.
fn assert_none_escape(model: &[u8]) {
    let aimed = [(45.0, 0.0), (45.0, 90.0), (90.0, 45.0), (54.735_61, 45.0), (125.264_39, 135.0)].map(|(x, y)| {
        let shape = format!("shape: Cone(angle: 0.001), rotation: ({x}, {y}, 0), emission: [Burst(count: 200)]");
        format!(r#"Emitter(name: "{x} {y}", {shape}, speed: 100, lifetime: 99, collision: Collision(bounce: 1))"#)
    });
    let swarm = format!("Emitter({SWARM}, collision: Collision(bounce: 1))");
    let fields =
        format!(r#"colliders: [Mesh(file: "box.glb")], emitters: [{swarm}, {}]"#, aimed.join(","));
    let all = Rig::of(&bundle_with(&fields, &[("box.glb", model)])).all_at(10.0).concat();
    assert_eq!(all.len(), 11_000);
    assert_eq!(share(&all, |it| it.position.abs().max_element() < 0.5), 1.0);
    assert_eq!(
        share(&all, |it| (it.velocity.length() - 100.0).abs() < 1.0),
        1.0,
        "they keep bouncing"
    );
}

#[test]
fn none_escape_a_closed_mesh_at_edges_or_corners() {
    assert_none_escape(&glb(&Model::cuboid(Vec3::ONE).triangles().collect::<Vec<_>>()));
}

#[test]
#[ignore = "needs the public samples"]
fn none_escape_the_sample_box() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/gltf/Box.glb");
    assert_none_escape(&std::fs::read(file).unwrap());
}

#[test]
fn each_analytic_collider_holds_from_both_sides() {
    type Depth = fn(Vec3) -> f32;
    let solids: [(&str, Depth); 3] = [
        ("Sphere(position: (50, 0, 0), radius: 1)", |at| 1.0 - at.length()),
        ("Box(position: (50, 0, 0), size: (1, 2, 1), rotation: (0, 0, 90))", |at| {
            (Vec3::new(1.0, 0.5, 0.5) - at.abs()).min_element()
        }),
        ("Capsule(position: (50, 0, 0), radius: 0.5, length: 2, rotation: (90, 0, 0))", |at| {
            0.5 - at.distance(Vec3::Z * at.z.clamp(-1.0, 1.0))
        }),
    ];
    for (collider, depth) in solids {
        let common = "emission: [Burst(count: 1000)], lifetime: 9, position: (50, 0, 0), collision: Collision(bounce: 0.6, radius: 0.05)";
        let mut rig = Rig::new(&format!(
            r#"colliders: [{collider}], emitters: [
                Emitter(name: "in", {common}, speed: (0, 100), forces: [Gravity()]),
                Emitter(name: "out", {common}, speed: -40, shape: Sphere(radius: 3, surface: true), forces: [Attractor(strength: 50)]),
            ]"#
        ));
        for time in [0.1, 0.5, 2.0] {
            let all = rig.all_at(time);
            assert_eq!(
                share(&all[0], |it| depth(it.position - Vec3::X * 50.0) > 0.049),
                1.0,
                "{collider}"
            );
            assert_eq!(
                share(&all[1], |it| depth(it.position - Vec3::X * 50.0) < -0.028),
                1.0,
                "{collider}"
            );
        }
        assert!(rig.stats(1).hits >= 1000);
    }
}

#[test]
fn a_moving_emitter_cannot_carry_local_particles_through_a_wall() {
    let riders = "space: Local, emission: [Burst(count: 500)], shape: Sphere(), lifetime: 9, collision: Collision(bounce: 0.3)";
    let mut rig = Rig::new(&format!(
        "colliders: [Plane(normal: (1, 0, 0), height: 5, space: World)], {}",
        one(riders)
    ));
    rig.set_path(Some(std::sync::Arc::new(|time| {
        mote_runtime::Transform::at(Vec3::X * 40.0 * time as f32)
    })));
    assert_eq!(share(&rig.at(0.5), |it| it.position.x < 5.0), 1.0);
}

#[test]
fn sliding_particles_cross_the_seam_between_floor_tiles() {
    let tile = |x| format!("Box(position: ({x}, -0.5, 0), size: (6, 1, 6))");
    let sliders = "emission: [Burst(count: 200)], position: (-2.5, 0.2, 0), rotation: (0, 0, -90), shape: Cone(angle: 15),
        speed: (3, 4), lifetime: 9, forces: [Gravity()], collision: Collision(friction: 0.02)";
    let slid =
        Rig::new(&format!("colliders: [{}, {}], {}", tile(-3), tile(3), one(sliders))).at(1.3);
    assert_eq!(share(&slid, |it| it.position.x > 0.5 && (0.0..1e-3).contains(&it.position.y)), 1.0);
}

#[test]
fn particles_in_a_pit_come_to_rest_and_hit_no_more() {
    let rim = |at: u32| {
        Vec3::new((at as f32 * 72.0).to_radians().cos(), 1.3, (at as f32 * 72.0).to_radians().sin())
    };
    let funnel: Vec<_> = (0..5).map(|at| [Vec3::ZERO, rim(at), rim((at + 1) % 5)]).collect();
    let drops = "emission: [Burst(count: 100)], position: (0, 1, 0), shape: Disc(radius: 0.3), speed: 0, lifetime: 99, forces: [Gravity()]";
    for collision in ["", "bounce: 0.3, friction: 0.2", "radius: 0.1"] {
        let fields = format!(
            r#"colliders: [Mesh(file: "a.glb")], {}"#,
            one(&format!("{drops}, collision: Collision({collision})"))
        );
        let mut rig = Rig::of(&bundle_with(&fields, &[("a.glb", &glb(&funnel))]));
        rig.at(4.0);
        let hits = rig.stats(0).hits;
        assert_eq!(
            share(&rig.at(5.0), |it| it.velocity.length() < 0.05 && it.position.y > 0.0),
            1.0,
            "{collision}"
        );
        assert_eq!(rig.stats(0).hits, hits, "{collision}");
    }
}

#[test]
fn a_kernels_gravity_rests_and_slides_like_the_built_in_one() {
    let kernel =
        b"fn update(p: ptr<function, Particle>, ctx: Context) { p.velocity.y -= 9.81 * ctx.dt; }";
    let thrown = "emission: [Burst(count: 1)], position: (0, 0.3, 0), rotation: (0, 0, -90), shape: Disc(radius: 0), speed: 3,
        lifetime: 99, collision: Collision(bounce: 0.5, friction: 0.1)";
    let fields = format!(
        r#"colliders: [Plane()], emitters: [Emitter(name: "a", {thrown}, forces: [Gravity()]),
            Emitter(name: "b", {thrown}, kernels: [Kernel(file: "g.wgsl")])]"#
    );
    let mut rig = Rig::of(&bundle_with(&fields, &[("g.wgsl", kernel)]));
    let all = rig.all_at(4.0);
    assert_at(all[1][0].position, all[0][0].position, 0.5);
    assert!(all[1][0].velocity == Vec3::ZERO && rig.stats(1).hits <= rig.stats(0).hits + 1);
}

#[test]
fn a_drop_bounces_to_a_quarter_and_comes_to_rest() {
    let mut rig = Rig::new(&format!(
        "colliders: [Plane()], {}",
        one(&format!("{DROP}, collision: Collision(bounce: 0.5)"))
    ));
    let peak =
        (30..54).map(|step| rig.at(f64::from(step) / 60.0)[0].position.y).fold(0.0, f32::max);
    assert_near(peak, 0.25, 2e-3);
    let (resting, hits) = (rig.at(3.0).remove(0), rig.stats(0).hits);
    assert_at(resting.position, Vec3::ZERO, 1e-3);
    assert_eq!(resting.velocity, Vec3::ZERO);
    assert_eq!((rig.at(5.0)[0].position, rig.stats(0).hits), (resting.position, hits));
}

#[test]
fn friction_takes_its_share_in_a_hit_and_stops_a_slide() {
    let thrown = "emission: [Burst(count: 1)], shape: Disc(radius: 0), rotation: (0, 0, 135), position: (0, 1, 0), lifetime: 9";
    let hit = "collision: Collision(bounce: 0.5, friction: 0.25, radius: 0.1)";
    let effect = |rest| {
        format!(
            "colliders: [Plane()], {}",
            one(&format!("{thrown}, {hit}, speed: 11.313708{rest}"))
        )
    };
    assert_at(Rig::new(&effect("")).at(0.5)[0].velocity, [-6.0, 4.0, 0.0], 1e-3);
    let slid = Rig::new(&effect(", forces: [Gravity()]")).at(6.0).remove(0);
    assert_eq!(slid.velocity, Vec3::ZERO);
    assert_near(slid.position.y, 0.1, 1e-3);
}

#[test]
fn a_thousand_drops_that_die_on_a_hit_give_a_thousand_hits() {
    let mut rig = Rig::new(
        r#"colliders: [Plane()], emitters: [
            Emitter(name: "drops", emission: [Burst(count: 1000)], position: (0, 2, 0), speed: (0, 9), lifetime: 9,
                forces: [Gravity()], collision: Collision(kill: true)),
            Emitter(name: "marks", emission: [OnHit(of: "drops")], speed: 0, lifetime: 99),
        ]"#,
    );
    let all = rig.all_at(3.0);
    assert_eq!((all[0].len(), rig.stats(0).hits, all[1].len()), (0, 1000, 1000));
}

#[test]
fn no_drop_passes_a_thin_roof_and_splashes_start_on_it() {
    let slab = Model::cuboid(Vec3::new(12.0, 0.02, 12.0)).triangles().collect::<Vec<_>>();
    let fields = r#"colliders: [Mesh(file: "roof.glb", position: (0, 3, 0), rotation: (0, 20, 0))], emitters: [
        Emitter(name: "drops", emission: [Continuous(rate: 200000)], duration: 0.5, speed: -60, lifetime: 9,
            position: (0, 10, 0), shape: Box(size: (8, 2, 8)), collision: Collision(kill: true)),
        Emitter(name: "splashes", emission: [OnHit(of: "drops")], speed: 0, lifetime: 9),
    ]"#;
    let mut rig = Rig::of(&bundle_with(fields, &[("roof.glb", &glb(&slab))]));
    let all = rig.all_at(1.0);
    assert_eq!((rig.stats(0).spawned, all[0].len(), all[1].len()), (100_000, 0, 100_000));
    assert_eq!(share(&all[1], |it| (3.01..3.011).contains(&it.position.y)), 1.0);
}

#[test]
fn a_rough_level_far_from_the_origin_is_watertight() {
    let point = |ring: u32, around: u32| {
        let (down, turn) =
            ((ring as f32 * 7.5).to_radians(), ((around % 48) as f32 * 7.5).to_radians());
        let bump = if ring.is_multiple_of(24) {
            0.0
        } else {
            ((ring * 31 + around % 48 * 17) % 7) as f32 * 0.08
        };
        let across = if ring.is_multiple_of(24) { 0.0 } else { down.sin() };
        Vec3::new(across * turn.cos(), down.cos(), across * turn.sin()) * (2.0 + bump)
            + Vec3::splat(900.0)
    };
    let quads = (0..24).flat_map(|ring| (0..48).map(move |around| (ring, around)));
    let cave: Vec<_> = quads
        .flat_map(|(r, a)| {
            [
                [point(r, a), point(r + 1, a), point(r, a + 1)],
                [point(r + 1, a), point(r + 1, a + 1), point(r, a + 1)],
            ]
        })
        .collect();
    let mut game = Game::new();
    game.engine.set_level(Some(Level::new(&cave).unwrap()));
    let swarm = "emission: [Burst(count: 3000)], speed: (0, 200), lifetime: 99, position: (900, 900, 900), forces: [Gravity()]";
    let id =
        game.start(&one(&format!("{swarm}, collision: Collision(bounce: 0.8, friction: 0.02)")));
    game.frames(180);
    assert_eq!(
        share(&game.particles(id), |it| it.position.distance(Vec3::splat(900.0)) < 2.5),
        1.0
    );
}
