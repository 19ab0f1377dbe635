//! Nothing gets through a collider, however fast that moves and whatever moves it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use mote_runtime::{ColliderShape, InstanceId, Transform, authoring::Particle};

use super::{
    figures::{Figure, load},
    reference::{Reference, encloses},
};
use crate::simulation::rig::*;

/// It fills a cube of 2 m about the point (0, 0, `z`).
fn cloud(count: u32, z: f32) -> String {
    one(&format!(
        "emission: [Burst(count: {count})], shape: Box(size: (2, 2, 2)), position: (0, 0, {z}), speed: 0,
        lifetime: 99, collision: Collision()"
    ))
}

/// What holds and moves a square of 100 m that faces +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    OwnInstance,
    OtherInstance,
    Game,
    OwnActor,
    OtherActor,
}

pub const HOLDERS: [Holder; 5] = [
    Holder::OwnInstance,
    Holder::OtherInstance,
    Holder::Game,
    Holder::OwnActor,
    Holder::OtherActor,
];

/// Moves the square through `places`, one in a frame, and holds it at the last. Gives the cloud before and after.
fn sweep(holder: Holder, cloud: &str, places: &[Transform]) -> [Vec<Particle>; 2] {
    sweep_reading(holder, cloud, places, Game::particles)
}

/// The same for any effect's `fields`, with what `read` gives of its instance.
pub fn sweep_reading<T>(
    holder: Holder,
    fields: &str,
    places: &[Transform],
    read: fn(&Game, InstanceId) -> T,
) -> [T; 2] {
    let mut game = Game::new();
    let square = |is_shared: bool| match holder {
        Holder::OwnActor | Holder::OtherActor => format!(
            r#"actors: [Actor(name: "plate", file: "plate.glb")], colliders: [Actor(name: "plate", shared: {is_shared})],"#
        ),
        _ => format!("colliders: [Box(size: (100, 100, 0), shared: {is_shared})],"),
    };
    let start = |game: &mut Game, fields: &str| {
        let effect = load(game, &bundle_with(fields, &[("plate.glb", &Figure::plate().glb())]));
        (game.spawn(&effect), effect.rig("plate").map(|rig| rig.rest_pose()))
    };
    let is_own = matches!(holder, Holder::OwnInstance | Holder::OwnActor);
    let own = start(&mut game, &if is_own { square(false) + fields } else { fields.to_owned() });
    let other = (!is_own && holder != Holder::Game).then(|| start(&mut game, &square(true)));
    let (id, (owner, mut pose)) = (own.0, other.unwrap_or(own));
    let shape = ColliderShape::cuboid(Vec3::new(100.0, 100.0, 0.0));
    let collider = (holder == Holder::Game).then(|| game.add_collider(&shape, Transform::IDENTITY));
    let mut show = |game: &mut Game, place: Transform| {
        if let Some(collider) = collider {
            game.engine.move_collider(collider, place);
        } else if let Some(pose) = &mut pose {
            (pose.nodes[0].translation, pose.nodes[0].rotation) =
                (place.translation, place.rotation);
            game.instance(owner).set_pose("plate", pose).unwrap();
        } else {
            game.instance(owner).set_transform(place);
        }
        game.frames(1);
    };
    (0..3).for_each(|_| show(&mut game, Transform::IDENTITY));
    let before = read(&game, id);
    places.iter().chain([&places[places.len() - 1]; 2]).for_each(|place| show(&mut game, *place));
    [before, read(&game, id)]
}

pub fn ahead(z: f32) -> Transform {
    Transform { translation: Vec3::Z * z, ..Transform::IDENTITY }
}

#[test]
fn a_wall_at_100_metres_a_second_leaves_none_of_100_000_behind() {
    let places = [1.0, 2.0, 3.0, 4.0, 5.0].map(|frame| ahead(frame * 100.0 / 60.0));
    for holder in HOLDERS {
        let [_, after] = sweep(holder, &cloud(100_000, 3.0), &places);
        let behind = after.iter().filter(|it| it.position.z < places[4].translation.z).count();
        assert_eq!((after.len(), behind), (100_000, 0), "{holder:?}");
        let pushed = share(&after, |it| it.velocity.distance(Vec3::Z * 100.0) < 1.0);
        assert_eq!(pushed, 1.0, "{holder:?}: {}", after[0].velocity);
    }
}

#[test]
fn a_spinning_paddle_leaves_none_of_100_000_behind() {
    // Five turns a second, and just under half a turn in all, so that it passes every particle's place.
    let turn = |frame: f32| Quat::from_rotation_y((frame * 5.0 / 60.0).min(0.49) * TAU);
    let places =
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|it| Transform { rotation: turn(it), ..ahead(0.0) });
    for holder in HOLDERS {
        let [before, after] = sweep(holder, &cloud(100_000, 0.0), &places);
        let normal = places[5].rotation * Vec3::Z;
        let has_crossed = |(before, after): &(&Particle, &Particle)| {
            before.position.z.abs() > 1e-4 && before.position.z * after.position.dot(normal) < 0.0
        };
        let behind: Vec<_> = before.iter().zip(&after).filter(has_crossed).collect();
        assert_eq!((after.len(), behind.len()), (100_000, 0), "{holder:?}: {:?}", behind.first());
        let fastest = after.iter().map(|it| it.velocity.length()).fold(0.0, f32::max);
        // One that slides out along the paddle all the way gains a factor of about cosh π.
        assert!((200.0..900.0).contains(&fastest), "{holder:?}: {fastest} m/s");
    }
}

#[test]
fn an_actors_clip_sweeps_too() {
    let actor = r#"actors: [Actor(name: "plate", file: "plate.glb", clip: "Slide", speed: 100)],
        colliders: [Actor(name: "plate")],"#;
    let bundle = bundle_with(
        &format!("{actor}{}", cloud(2000, 3.0)),
        &[("plate.glb", &Figure::plate().glb())],
    );
    let particles = Rig::of(&bundle).at(0.1);
    assert_eq!(share(&particles, |it| (10.0..10.01).contains(&it.position.z)), 1.0);
}

/// Plays an emitter's `fields` against a sleeve, and asserts that each particle stays on its side. Gives how many are inside.
fn assert_none_cross(sides: u32, clip: &str, speed: f64, count: usize, fields: &str) -> usize {
    let glb = Figure::sleeve(sides).glb();
    let reference = Reference::new(&glb);
    let fields = format!(
        r#"actors: [Actor(name: "a", file: "a.glb", clip: {clip:?}, speed: {speed})], colliders: [Actor(name: "a")],
        emitters: [Emitter(emission: [Burst(count: {count})], {fields})]"#
    );
    let mut rig = Rig::of(&bundle_with(&fields, &[("a.glb", &glb)]));
    let [before, after] = [0.0, 0.4].map(|time| {
        let triangles = reference.triangles(clip, time * speed % 1.0);
        let particles = rig.at(time).into_iter();
        particles.map(|it| encloses(&triangles, it.precise_position)).collect::<Vec<_>>()
    });
    let crossed = before.iter().zip(&after).filter(|(a, b)| a != b).count();
    assert_eq!((after.len(), crossed), (count, 0), "{clip}");
    before.iter().filter(|it| **it).count()
}

#[test]
fn nothing_enters_or_leaves_a_closed_skin_that_bends_and_stretches() {
    for (clip, speed, collision) in [
        ("CUBICSPLINE", 3.0, "bounce: 0.5"),
        ("LINEAR", 7.0, "friction: 0.3, radius: 0.01"),
        ("Spin", 4.0, ""),
    ] {
        let fields = format!(
            "shape: Box(size: (2.2, 0.6, 0.6)), position: (1, 0, 0), speed: (0, 3), forces: [Gravity()],
            collision: Collision({collision})"
        );
        assert!(assert_none_cross(8, clip, speed, 2000, &fields) > 400, "{clip}");
    }
}

#[test]
fn nothing_slips_through_a_pole_where_hundreds_of_triangles_meet() {
    let fields = "shape: Sphere(radius: 0.03), speed: 0, forces: [Attractor(strength: 30)],
        collision: Collision(bounce: 0.5)";
    for clip in ["LINEAR", "Spin"] {
        // The tip is a cone of 40°, which holds 11% of the ball.
        assert!((10..36).contains(&assert_none_cross(300, clip, 1.0, 200, fields)), "{clip}");
    }
}

#[test]
fn a_collider_that_is_not_shared_teleported_or_removed_pushes_nothing() {
    let mut game = Game::new();
    let id = game.start(&cloud(100, 3.0));
    let unshared = game.start("colliders: [Box(size: (9, 9, 1))]");
    let shape = ColliderShape::cuboid(Vec3::new(9.0, 9.0, 1.0));
    let [teleported, removed] = [(); 2].map(|()| game.add_collider(&shape, Transform::IDENTITY));
    game.frames(3);
    let places = |game: &Game, id: InstanceId| -> Vec<_> {
        game.particles(id).iter().map(|it| it.position).collect()
    };
    let before = places(&game, id);
    game.instance(unshared).set_transform(ahead(9.0));
    game.engine.teleport_collider(teleported, ahead(9.0));
    game.engine.remove_collider(removed);
    game.engine.move_collider(removed, ahead(9.0));
    game.frames(3);
    assert_eq!(places(&game, id), before);
}

#[test]
fn every_shape_of_a_game_bats_a_particle_away_with_its_bounce() {
    let triangle = [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 0.0, -1.0), Vec3::Z];
    for shape in [
        ColliderShape::plane(),
        ColliderShape::sphere(0.2),
        ColliderShape::capsule(0.2, 0.3),
        ColliderShape::cuboid(Vec3::splat(0.3)),
        ColliderShape::mesh(&[triangle]).unwrap(),
    ] {
        let mut game = Game::new();
        let id = game.start(&one(
            "emission: [Burst(count: 1)], speed: 0, position: (0, 3, 0), collision: Collision(bounce: 0.5)",
        ));
        let collider = game.add_collider(&shape, Transform::IDENTITY);
        for frame in 0..8 {
            let translation = Vec3::Y * frame as f32;
            game.engine.move_collider(collider, Transform { translation, ..Transform::IDENTITY });
            game.frames(1);
        }
        assert_at(game.particles(id)[0].velocity, [0.0, 90.0, 0.0], 0.1);
        assert_eq!(game.stats(id).hits, 1);
    }
}

#[test]
fn in_a_scene_a_shared_collider_stops_other_instances_at_any_frame_rate() {
    let shots = one(
        "emission: [Continuous(rate: 200)], shape: Cone(angle: 5), speed: 30, collision: Collision()",
    );
    let shots = format!("Effect(version: 1, {shots})");
    let shield = "Effect(version: 1, colliders: [Box(size: (40, 0.1, 40), shared: true)])";
    let scene = r#"Scene(version: 1, instances: [
        Instance(effect: "shots.ron"), Instance(effect: "shield.ron", position: (0, 4, 0))])"#;
    let files = [("shots.ron", shots.as_bytes()), ("shield.ron", shield.as_bytes())];
    let mut rig = Rig::of(&document_with(scene, &files));
    let sought = rig.all_at(1.0);
    assert_near(sought[0].iter().map(|it| it.position.y).fold(0.0, f32::max), 3.95, 1e-3);
    rig.keep_checkpoints(1 << 28);
    assert!(rig.play(1.0, 7.0) == sought && rig.play(1.0, 144.0) == sought);
    rig.all_at(0.7);
    assert!(rig.all_at(1.0) == sought);
}

#[test]
fn keyframes_sweep_a_shared_wall_through_another_instances_particles() {
    let still = format!("Effect(version: 1, {})", cloud(2000, 3.0));
    let wall = "Effect(version: 1, colliders: [Box(size: (40, 40, 0.02), shared: true)])";
    let scene = r#"Scene(version: 1, instances: [Instance(effect: "still.ron"),
        Instance(effect: "wall.ron", keyframes: {"position": Track(keys: [
            Keyframe(time: 0.1, value: (0, 0, 0), interpolation: Linear), Keyframe(time: 1.1, value: (0, 0, 100))])})])"#;
    let files = [("still.ron", still.as_bytes()), ("wall.ron", wall.as_bytes())];
    let particles = Rig::of(&document_with(scene, &files)).at(0.2);
    assert_eq!(share(&particles, |it| (10.0..10.05).contains(&it.position.z)), 1.0);
}
