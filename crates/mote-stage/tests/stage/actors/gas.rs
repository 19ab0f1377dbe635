//! A collider that moves through a fluid pushes its gas.

use std::{sync::Arc, time::Duration};

use glam::{Quat, Vec3};
use mote_runtime::{ColliderShape, Level, Transform, authoring::FluidCells};

use super::sweeps::{HOLDERS, ahead, sweep_reading};
use crate::simulation::{
    fluids::{CALM, ball, center, fed, smoke, sum_where},
    rig::*,
};

/// A puff that is whole after the first step, and that nothing but walls moves.
fn puff(position: &str, fluid: &str) -> String {
    fed(&ball(position, 1.4, 0.005), "smoke: 200, heat: 0", &format!("{CALM}, drag: 0, {fluid}"))
}

fn velocity_near(fluid: &FluidCells, point: Vec3) -> Vec3 {
    let index = fluid.to_world.inverse().transform_point3(point.as_dvec3());
    fluid.velocity(index.round().as_uvec3())
}

#[test]
fn a_piston_takes_the_smoke_in_a_tube_as_far_as_it_goes_itself_and_leaves_none_behind() {
    let tube = "position: (0, 0, 2), rotation: (90, 0, 0), size: (1.5, 6, 1.5), resolution: 24, closed_sides: Chimney";
    let places: Vec<_> = (1..=12).map(|frame| ahead(frame as f32 / 12.0)).collect();
    for holder in HOLDERS {
        let [before, after] =
            sweep_reading(holder, &puff("(0, 0, 0.75)", tube), &places, Game::fluid);
        // The wall stands on a face between cells, so the answer holds to within half of one.
        assert_at(center(&after) - center(&before), Vec3::Z, 0.125);
        assert_near(smoke(&after) / smoke(&before), 1.0, 0.03);
        assert_eq!(sum_where(&after, 0, |at| at.z < 1.0), 0.0, "{holder:?}");
    }
}

#[test]
fn a_sphere_that_starts_to_move_makes_the_potential_flow_of_a_dipole() {
    const RADIUS: f32 = 0.7;
    let mut game = Game::new();
    let id = game.start(&puff("(0, 0, 0)", "position: (0, 0, 0), size: (5, 5, 5), resolution: 25"));
    let sphere = game.add_collider(&ColliderShape::sphere(RADIUS), Transform::at(Vec3::X * -0.05));
    game.frames(2);
    for frame in [-2.0, -1.0, 0.0] {
        game.engine.move_collider(sphere, Transform::at(Vec3::X * frame / 60.0));
        game.frames(1);
    }
    let fluid = game.fluid(id);
    assert_at(velocity_near(&fluid, Vec3::ZERO), Vec3::X, 0.03);
    // At a distance r, the speed is (R / r)³ of the sphere's on its axis, and half that backward beside it.
    for (direction, share) in [(Vec3::X, 1.0), (-Vec3::X, 1.0), (Vec3::Y, -0.5), (Vec3::Z, -0.5)] {
        for distance in [1.2, 1.6] {
            let speed = velocity_near(&fluid, direction * distance).x;
            // Its surface is made of the faces of cells, so the radius holds to within half of one.
            assert_near((speed / share).cbrt() * distance, RADIUS, 0.1);
        }
    }
}

#[test]
fn a_collider_does_not_stir_the_local_gas_that_it_travels_with_and_a_teleport_stirs_none() {
    for (space, teleports) in [("Local", false), ("World", true)] {
        let mut game = Game::new();
        let fluid = puff("(0, 2, 0)", &format!("resolution: 10, space: {space}"));
        let id =
            game.start(&format!("colliders: [Sphere(position: (1, 2, 0), radius: 0.7)], {fluid}"));
        game.frames(3);
        let place = Transform { rotation: Quat::from_rotation_y(0.02), ..ahead(0.1) };
        if teleports {
            game.instance(id).teleport(place);
        } else {
            game.instance(id).set_transform(place);
        }
        game.frames(1);
        let fluid = game.fluid(id);
        let fastest = fluid.all().map(|cell| fluid.velocity(cell).length()).fold(0.0, f32::max);
        assert!(smoke(&fluid) > 0.5 && fastest < 0.01, "{space}: {fastest} m/s");
    }
}

#[test]
fn a_box_that_moves_across_a_wall_of_the_level_takes_no_gas_through_it() {
    let mut game = Game::new();
    let wall = [Vec3::new(-9.0, -9.0, 0.0), Vec3::new(29.0, -9.0, 0.0), Vec3::new(-9.0, 29.0, 0.0)];
    game.engine.set_level(Some(Level::new(&[wall]).unwrap()));
    let id = game.start(&puff("(0, 2, 0.3)", "resolution: 12"));
    for frame in [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8] {
        game.instance(id).set_transform(ahead(frame as f32 * -0.11));
        game.frames(1);
    }
    let fluid = game.fluid(id);
    assert!(smoke(&fluid) > 0.5);
    assert_eq!(sum_where(&fluid, 0, |at| at.z < -0.01), 0.0);
}

#[test]
fn pushed_gas_is_the_same_when_sought_from_a_checkpoint() {
    let fluid = puff("(0, 2, 1)", "resolution: 10");
    let mut rig =
        Rig::new(&format!("colliders: [Sphere(position: (0, 2, 0), radius: 0.7)], {fluid}"));
    rig.set_path(Some(Arc::new(|time| ahead(2.0 * time as f32))));
    rig.keep_checkpoints(1 << 30);
    let played = rig.fluid_at(0.7);
    assert!(center(&played).z > 1.2, "{}", center(&played));
    rig.fluid_at(0.8);
    rig.seek(0.7);
    rig.work(Duration::ZERO).unwrap();
    assert!(rig.reached() > 0.5, "it starts from a checkpoint");
    assert!(rig.fluid_at(0.7) == played);
}
