//! The effects that are simulated on a grid, at resolutions that are quick in software.

use super::*;

#[test]
fn the_rooms_smoke_gathers_under_the_ceiling_and_leaves_by_the_door_alone_with_its_embers() {
    let mut set = Set::playing(&shipped("smoke_room").with_coarse_fluids(28));
    set.seek(4.5);
    let fluid = &set.0.player.fluids(false).unwrap()[0][0];
    let smoke_where = |test: &dyn Fn(Vec3) -> bool| -> f32 {
        let is_counted =
            |cell: &glam::UVec3| test(fluid.to_world.transform_point3(cell.as_dvec3()).as_vec3());
        fluid.all().filter(is_counted).map(|cell| fluid.gas(cell).x).sum()
    };
    let away_from_the_fire = |at: Vec3| (0.0..2.0).contains(&at.x) && at.z.abs() < 1.6;
    let high = smoke_where(&|at| away_from_the_fire(at) && (1.5..2.5).contains(&at.y));
    let low = smoke_where(&|at| away_from_the_fire(at) && at.y < 1.0);
    assert!(high > 5.0 * low, "{high} under the ceiling, and {low} on the floor");
    let outside_the_door = smoke_where(&|at| at.x > 2.1);
    assert!(outside_the_door > 0.01 * high, "{outside_the_door} has left, and {high} has not");
    let beyond_the_far_walls =
        |at: Vec3| at.x < -0.5 && (at.x < -2.0 || at.y > 2.5 || at.z.abs() > 1.6);
    assert_eq!(smoke_where(&beyond_the_far_walls), 0.0);
    assert!(set.particles("embers")[0].iter().any(|it| it.position.x > 1.0));
}

#[test]
fn the_flamethrower_reaches_far_and_stops_with_its_trigger() {
    let reach = |overrides: &str| {
        let bundle = placed("flamethrower", [format!("overrides: {{{overrides}}}")]);
        let mut set = Set::playing(&bundle.with_coarse_fluids(32));
        set.seek(0.8);
        set.0.player.fluids(false).unwrap()[0][0].smoke().bounds.map(|[_, high]| high.x)
    };
    assert!(reach("").unwrap() > 4.5);
    assert_eq!(reach(r#""Firing": false"#), None);
}
