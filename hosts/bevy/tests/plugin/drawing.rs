//! Bevy's cameras, depth and lights.

use bevy::{
    camera::{Hdr, Viewport, visibility::RenderLayers},
    prelude::*,
};
use bevy_mote::ParticleLight;

use crate::game::*;

fn matte() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() }
}

#[test]
fn a_mesh_hides_and_softens_particles_with_any_camera() {
    with_game(|game| {
        let blue =
            StandardMaterial { base_color: LinearRgba::BLUE.into(), unlit: true, ..default() };
        game.spawn_mesh(
            Rectangle::new(2.0, 2.0),
            blue,
            Transform::from_rotation(Quat::from_rotation_z(0.2)),
        );
        let behind =
            square("behind", "size: 4, color: (1, 0, 0, 1), blend: Alpha", "position: (0, 0, -1)");
        let soft =
            square("soft", "size: 0.5, color: (0, 1, 0, 1), soft_edge: 1", "position: (0, 0, 0.5)");
        game.play("cards", &format!("emitters: [{behind}, {soft}]"), ());
        let camera = game.camera;
        for (msaa, is_hdr) in [
            (Msaa::default(), false),
            (Msaa::Off, false),
            (Msaa::Off, true),
            (Msaa::default(), true),
        ] {
            game.entity(camera).insert(msaa);
            if is_hdr {
                game.entity(camera).insert(Hdr);
            }
            let picture = game.picture();
            picture.assert_at(0.0, 0.0, BLUE + GREEN / 2.0).assert_at(0.6, 0.0, BLUE);
            picture.assert_at(1.4, 0.0, RED).assert_at(1.9, 0.0, BLACK);
            let on_edge = picture.pixels().filter(|it| it.x > 0.2 && it.z > 0.2).count();
            assert!(
                if msaa == Msaa::Off { on_edge == 0 } else { on_edge > 100 },
                "{msaa:?}: {on_edge}"
            );
        }
    });
}

#[test]
fn each_camera_of_a_split_screen_draws_its_own_layers_in_its_own_viewport() {
    with_game(|game| {
        let (left, right) = (game.camera, game.spawn_camera());
        for (index, camera) in [left, right].into_iter().enumerate() {
            let physical_position = UVec2::new(index as u32 * SIDE / 2, SIDE / 4);
            let viewport = Some(Viewport {
                physical_position,
                physical_size: UVec2::splat(SIDE / 2),
                ..default()
            });
            let clear_color = [ClearColorConfig::Default, ClearColorConfig::None][index];
            let settings = Camera { viewport, order: index as isize, clear_color, ..default() };
            game.entity(camera).insert((settings, RenderLayers::layer(index)));
        }
        let small = square("a", "size: 1, color: (1, 0, 0, 1)", "position: (1, 1, 0)");
        game.play("small", &format!("emitters: [{small}]"), ());
        let huge = square("a", "size: 40, color: (0, 1, 0, 1)", "");
        game.play("huge", &format!("emitters: [{huge}]"), RenderLayers::layer(1));
        let picture = game.picture();
        picture.assert_at(-0.53, 0.5, RED).assert_at(-0.1, 0.0, BLACK).assert_at(-1.0, 0.0, BLACK);
        picture.assert_at(0.1, 0.0, GREEN).assert_at(1.53, 0.5, GREEN);
    });
}

#[test]
fn bevy_s_lights_light_a_particle_as_they_do_a_mesh() {
    with_game(|game| {
        game.spawn_mesh(Rectangle::new(0.5, 0.5), matte(), Transform::from_xyz(-0.3, 0.0, 0.0));
        let lit = square(
            "lit",
            "size: 0.5, blend: Cutout, light: Light(translucency: 0)",
            "position: (0.3, 0, 0)",
        );
        game.play("lit", &format!("emitters: [{lit}]"), ());
        let [red, green, blue] =
            [LinearRgba::RED, LinearRgba::GREEN, LinearRgba::BLUE].map(Color::from);
        game.spawn(DirectionalLight { color: red, illuminance: 1500.0, ..default() });
        game.spawn((
            PointLight { color: green, intensity: 170_000.0, ..default() },
            Transform::from_xyz(0.0, 0.0, 3.0),
        ));
        game.app.insert_resource(GlobalAmbientLight {
            color: blue,
            brightness: 1000.0,
            ..default()
        });
        let picture = game.picture();
        let (mesh, particle) = (picture.at(-0.3, 0.0), picture.at(0.3, 0.0));
        assert!(
            mesh.min_element() > 0.3 && mesh.abs_diff_eq(particle, 0.04),
            "{mesh} and {particle}"
        );
    });
}

#[test]
fn a_particle_s_light_reaches_a_mesh_until_it_is_gone() {
    with_game(|game| {
        game.spawn_mesh(Rectangle::new(3.0, 3.0), matte(), Transform::IDENTITY);
        let look =
            "form: Hidden, color: (1, 0.5, 0, 1), point_light: PointLight(intensity: 2, range: 20)";
        let lamp = game.play(
            "lamp",
            &format!("emitters: [{}]", square("lamp", look, "position: (0, 0, 2)")),
            (),
        );
        game.picture().assert_at(0.0, 0.0, Vec3::new(0.5, 0.25, 0.0));
        game.entity(lamp).despawn();
        game.picture().assert_at(0.0, 0.0, BLACK);
        let world = game.app.world_mut();
        assert_eq!(world.query::<&ParticleLight>().iter(world).count(), 0);
    });
}
