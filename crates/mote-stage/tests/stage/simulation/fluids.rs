//! Gas on a grid, read back cell by cell. mote-runtime tests the solver's passes on their own.

use std::{f32::consts::PI, time::Duration};

use glam::{UVec3, Vec3};
use mote_runtime::{
    LoadError, Stop, Transform,
    authoring::{BuildPolicy, EngineExt, FluidCells},
};

use super::rig::*;

/// Nothing but its sources and its heat moves the gas.
pub const CALM: &str = "vorticity: 0, turbulence: 0";
/// The volume of a ball one metre wide.
const BALL: f32 = PI / 6.0;

/// An emitter of one still ball.
pub fn ball(position: &str, size: f32, lifetime: f32) -> String {
    format!(
        r#"Emitter(name: "ball", position: {position}, emission: [Burst(count: 1)], speed: 0,
            lifetime: {lifetime}, look: Look(form: Hidden, size: {size}))"#
    )
}

/// The fields of an effect whose fluid, a box from y = 0 to 4 unless `fluid` says otherwise, is fed by the emitter `ball`.
pub fn fed(emitters: &str, source: &str, fluid: &str) -> String {
    let resolution = if fluid.contains("resolution") { "" } else { "resolution: 16," };
    format!(
        r#"emitters: [{emitters}], fluids: [Fluid(name: "gas", {resolution} sources: [Source(emitter: "ball", {source})], {fluid})]"#
    )
}

impl Rig {
    pub fn fluid_at(&mut self, time: f64) -> FluidCells {
        self.seek(time);
        self.settle().unwrap();
        self.fluids(true).unwrap().swap_remove(0).swap_remove(0)
    }
}

pub fn smoke(fluid: &FluidCells) -> f32 {
    fluid.smoke().total as f32
}

pub fn center(fluid: &FluidCells) -> Vec3 {
    fluid.smoke().center.unwrap().as_vec3()
}

/// One channel of the gas, summed over the cells whose centres pass `test`.
pub fn sum_where(fluid: &FluidCells, channel: usize, test: impl Fn(Vec3) -> bool) -> f32 {
    let is_counted =
        |cell: &UVec3| test(fluid.to_world.transform_point3(cell.as_dvec3()).as_vec3());
    let sum: f32 = fluid.all().filter(is_counted).map(|cell| fluid.gas(cell)[channel]).sum();
    sum * fluid.to_world.matrix3.determinant() as f32
}

#[test]
fn a_ball_adds_its_density_over_its_own_volume_whatever_its_size_in_cells() {
    for (size, resolution) in [(0.05, 16), (0.4, 16), (1.0, 16), (2.5, 16), (1.0, 23)] {
        let fluid = format!("{CALM}, resolution: {resolution}");
        let fluid =
            Rig::new(&fed(&ball("(0.3, 2.1, -0.2)", size, 0.21), "smoke: 30, heat: 0", &fluid))
                .fluid_at(0.4);
        let added = 30.0 * 0.21 * BALL * size.powi(3);
        assert_near(smoke(&fluid), added, 0.03 * added);
        assert_at(center(&fluid), [0.3, 2.1, -0.2], 0.04);
    }
}

#[test]
fn with_no_fading_the_smoke_in_a_closed_box_stays_within_a_few_percent_of_what_was_added() {
    let sides =
        fed(&ball("(0, 1, 0)", 1.0, 1.0), "smoke: 2, heat: 6", "closed_sides: All, turbulence: 6");
    let inside_a_collider = format!(
        "colliders: [Box(position: (0, 1.7, 0), rotation: (0, 30, 10), size: (2.4, 2.6, 2.4))], {}",
        fed(
            &ball("(0, 1.2, 0)", 1.0, 1.0),
            "smoke: 2, heat: 1, fuel: 2",
            "combustion: Combustion(smoke: 0)"
        )
    );
    for effect in [sides, inside_a_collider] {
        let mut rig = Rig::new(&effect);
        for time in [1.0, 4.0] {
            assert_near(smoke(&rig.fluid_at(time)), 2.0 * BALL, 0.03 * 2.0 * BALL);
        }
        assert!(center(&rig.fluid_at(4.0)).y > 1.45, "it has risen");
    }
}

#[test]
fn heat_rises_alike_at_any_resolution_and_leaves_through_the_open_top() {
    let plume = |resolution| {
        fed(
            &ball("(0, 0.9, 0)", 1.4, 0.5),
            "heat: 5",
            &format!("{CALM}, size: (2.5, 4, 2.5), cooling: 0, resolution: {resolution}"),
        )
    };
    // The error is of first order in the cell's size. Both grids divide the box into whole cells.
    let [coarse, fine] =
        [24, 48].map(|resolution| center(&Rig::new(&plume(resolution)).fluid_at(1.0)));
    assert!(fine.y > 1.4, "{fine}");
    assert_at(coarse, Vec3::Y * fine.y, 0.1 * (fine.y - 0.9));
    assert_at(fine, Vec3::Y * fine.y, 0.01);
    let mut rig = Rig::new(&plume(20));
    assert!(smoke(&rig.fluid_at(5.0)) < 0.1 * smoke(&rig.fluid_at(1.0)));
}

#[test]
fn smoke_fades_at_its_rate_sinks_by_its_weight_and_drifts_with_the_wind() {
    let puff = |fluid: &str| {
        Rig::new(&fed(
            &ball("(0, 2, 0)", 1.0, 0.1),
            "smoke: 10, heat: 0",
            &format!("{CALM}, {fluid}"),
        ))
        .fluid_at(1.05)
    };
    assert_near(smoke(&puff("smoke_fade: 0.02")), BALL * (-0.02_f32).exp(), 0.006);
    assert_near(smoke(&puff("smoke_fade: 1")), BALL / std::f32::consts::E, 0.006);
    assert!(center(&puff("weight: 3")).y < 1.7);
    assert_at(center(&puff("wind: (0.8, 0, -0.4), rotation: (0, 40, 20)")), [0.8, 2.0, -0.4], 0.06);
}

#[test]
fn fuel_burns_only_when_hot_and_then_gives_flames_heat_smoke_and_a_blast() {
    let burn = |heat: f32, expansion: f32| {
        let fluid = format!(
            "{CALM}, buoyancy: 0, cooling: 0, combustion: Combustion(smoke: 0.5, rate: 20, expansion: {expansion})"
        );
        Rig::new(&fed(
            &ball("(0, 2, 0)", 1.0, 0.1),
            &format!("smoke: 0, heat: {heat}, fuel: 20"),
            &fluid,
        ))
        .fluid_at(0.5)
    };
    let (cold, lit, blast) = (burn(0.5, 0.0), burn(20.0, 0.0), burn(20.0, 1.5));
    let totals = |fluid| [0, 1, 2, 3].map(|channel| sum_where(fluid, channel, |_| true) / BALL);
    let [smoke_left, heat, fuel, flame] = totals(&cold);
    assert_eq!([smoke_left, flame], [0.0; 2]);
    assert_near(heat, 0.05, 0.005);
    assert_near(fuel, 2.0, 0.05);
    let [soot, heat, fuel, flame] = totals(&lit);
    assert_near(soot, 1.0, 0.05);
    assert_near(heat, 6.0, 0.3);
    assert!(fuel < 0.05 && flame > 0.2, "{fuel} of fuel, {flame} of flame");
    let far = |fluid| sum_where(fluid, 0, |at| at.distance(Vec3::Y * 2.0) > 0.7) / smoke(fluid);
    assert!(far(&lit) < 0.01 && far(&blast) > 0.25, "{} and {}", far(&lit), far(&blast));
}

#[test]
fn no_gas_passes_a_level_of_no_thickness_though_a_fast_jet_and_its_source_press_on_it() {
    let corner = |x: f32, z: f32| Vec3::new(x, 1.9 + 0.13 * x - 0.07 * z, z);
    let roof = [
        [corner(-9.0, -9.0), corner(9.0, -9.0), corner(9.0, 9.0)],
        [corner(-9.0, -9.0), corner(-9.0, 9.0), corner(9.0, 9.0)],
    ];
    let jet = r#"Emitter(name: "ball", position: (0, 0.5, 0), emission: [Continuous(rate: 60)], shape: Cone(angle: 10),
        speed: 30, lifetime: 0.2, collision: Collision(), look: Look(form: Hidden, size: 0.8))"#;
    let effect = format!(
        "Effect(version: 1, {})",
        fed(jet, "smoke: 5, heat: 20, push: 60", "turbulence: 20")
    );
    let scene = r#"Scene(version: 1, level: "roof.glb", instances: [Instance(effect: "jet.ron")])"#;
    let fluid = Rig::of(&document_with(
        scene,
        &[("jet.ron", effect.as_bytes()), ("roof.glb", &glb(&roof))],
    ))
    .fluid_at(1.0);
    let is_above = |at: Vec3| at.y > corner(at.x, at.z).y + 0.01;
    assert_eq!([0, 1].map(|channel| sum_where(&fluid, channel, is_above)), [0.0; 2]);
    assert!(
        sum_where(&fluid, 0, |at| at.y > 1.3 && at.x.hypot(at.z) > 1.2) > 0.1,
        "it spreads under the roof"
    );
}

#[test]
fn an_actor_and_a_collider_of_another_instance_are_walls_too() {
    let corner = |x: f32, z: f32| Vec3::new(x, 1.6, z);
    let roof = glb(&[[corner(-9.0, -9.0), corner(29.0, -9.0), corner(-9.0, 29.0)]]);
    let plume = fed(&ball("(0, 0.8, 0)", 1.0, 0.2), "heat: 60", &format!("{CALM}, resolution: 12"));
    let above = |own: &str, other: &str| {
        let [own, other] = [format!("{own} {plume}"), other.to_owned()]
            .map(|it| format!("Effect(version: 1, {it})"));
        let scene = r#"Scene(version: 1, instances: [Instance(effect: "a.ron"), Instance(effect: "b.ron", position: (0, 0.6, 0))])"#;
        let files = [("a.ron", own.as_bytes()), ("b.ron", other.as_bytes()), ("roof.glb", &roof)];
        sum_where(&Rig::of(&document_with(scene, &files)).fluid_at(0.8), 0, |at| at.y > 1.6)
    };
    let actor =
        r#"actors: [Actor(name: "roof", file: "roof.glb")], colliders: [Actor(name: "roof")],"#;
    assert!(above("", "") > 0.01);
    assert_eq!(above(actor, ""), 0.0);
    assert_eq!(above("", "colliders: [Plane(height: 1, shared: true)]"), 0.0);
}

#[test]
fn a_plume_flows_around_a_sphere() {
    let effect = fed(&ball("(0, 0.5, 0)", 0.8, 9.0), "heat: 6", &format!("{CALM}, resolution: 20"));
    let fluid =
        Rig::new(&format!("colliders: [Sphere(position: (0, 1.8, 0), radius: 0.5)], {effect}"))
            .fluid_at(4.0);
    assert_eq!(sum_where(&fluid, 0, |at| at.distance(Vec3::Y * 1.8) < 0.49), 0.0);
    assert!(sum_where(&fluid, 0, |at| at.y > 2.5) > 0.1 * smoke(&fluid));
}

#[test]
fn the_force_carries_particles_inside_the_box_and_a_source_pushes_the_gas() {
    let motes = |name: &str, y: f32, space: &str| {
        format!(
            r#"Emitter(name: "{name}", position: (0, {y}, 0), rotation: (0, 90, 0), space: {space}, emission: [Burst(count: 1)], speed: 0, lifetime: 9,
            forces: [Drag(rate: 0), Fluid(name: "still", rate: 0), Fluid(name: "air", rate: 2)])"#
        )
    };
    let emitters = [
        motes("inside", 2.0, "World"),
        motes("local", 2.0, "Local"),
        motes("outside", 5.0, "World"),
    ]
    .join(",");
    let fluids = r#"Fluid(name: "air", resolution: 8, wind: (1, 0, 0)), Fluid(name: "still", resolution: 8)"#;
    let all = Rig::new(&format!("emitters: [{emitters}], fluids: [{fluids}]")).all_at(1.0);
    for carried in &all[..2] {
        assert_at(carried[0].velocity, [1.0 - (-2.0_f32).exp(), 0.0, 0.0], 0.02);
    }
    assert_eq!(all[2][0].velocity, Vec3::ZERO);

    let thrown = ball("(0, 1, 0)", 1.2, 0.5).replace("speed: 0", "speed: 2, shape: Cone(angle: 0)");
    let rise = |push| {
        center(&Rig::new(&fed(&thrown, &format!("heat: 0, push: {push}"), CALM)).fluid_at(1.0)).y
    };
    assert_near(rise(0), 1.5, 0.03);
    assert!(rise(30) > 2.0);
}

#[test]
fn a_fire_is_the_same_played_in_frames_replayed_or_sought_from_checkpoints_within_their_budget() {
    const BUDGET: u64 = 1 << 20;
    let sparks = r#"Emitter(name: "ball", position: (0, 0.5, 0), emission: [Continuous(rate: 400)], shape: Sphere(radius: 0.4),
        lifetime: (0.1, 0.4), forces: [Fluid(name: "gas")], look: Look(form: Hidden, size: (0.1, 0.5)))"#;
    let mut rig =
        Rig::alone(&format!("colliders: [Plane()], {}", fed(sparks, "fuel: 2, push: 5", "")));
    let (first, particles) = (rig.fluid_at(1.3), rig.all());
    assert!(smoke(&first) > 0.1);
    assert_eq!(rig.play(1.3, 23.0), particles);
    assert!(rig.fluids(true).unwrap()[0][0] == first);
    rig.keep_checkpoints(BUDGET);
    rig.fluid_at(0.0);
    rig.fluid_at(2.5);
    assert!((200_000..=BUDGET).contains(&rig.checkpoint_bytes()), "{}", rig.checkpoint_bytes());
    for _ in 0..2 {
        rig.seek(1.3);
        rig.work(Duration::ZERO).unwrap();
        assert!(rig.reached() > 0.5, "it starts from a checkpoint");
        assert!(rig.fluid_at(1.3) == first);
        rig.fluid_at(1.6);
    }
}

#[test]
fn a_placed_fluid_moves_turns_and_scales_with_its_instance_and_takes_its_parameters_and_tweaks() {
    let effect = fed(&ball("(1, 1, 0)", 1.0, 0.1), "smoke: 10, heat: 0", CALM);
    let parameter = r#"Parameter(name: "Thick", value: Number(max: 9), drives: [Drive(emitter: "gas", field: "sources[0].smoke")])"#;
    let effect = format!("Effect(version: 1, parameters: [{parameter}], {effect})");
    let scene = r#"Scene(version: 1, instances: [
        Instance(effect: "a.ron", position: (50000, 0, 0), rotation: (0, 90, 0), scale: 2),
        Instance(effect: "a.ron", overrides: {"Thick": 3}, tweaks: [Tweak(emitter: "gas", field: "resolution", value: 12)]),
    ])"#;
    let mut rig = Rig::of(&document_with(scene, &[("a.ron", effect.as_bytes())]));
    let far = rig.fluid_at(0.2);
    assert_near(smoke(&far), 8.0 * BALL, 0.1);
    assert_at(center(&far), [50_000.0, 2.0, -2.0], 0.02);
    let thick = &rig.fluids(false).unwrap()[1][0];
    assert_eq!(thick.cells, UVec3::splat(12));
    assert_near(smoke(thick), 3.0 * BALL, 0.05);
}

#[test]
fn gas_stays_behind_a_moving_instance_unless_it_is_local() {
    for (space, x) in [("World", 0.0), ("Local", 1.0)] {
        let mut rig = Rig::new(&fed(
            &ball("(0, 2, 0)", 1.0, 0.1),
            "heat: 0",
            &format!("{CALM}, space: {space}"),
        ));
        let path = |time: f64| Transform::at(Vec3::X * (2.0 * time as f32 - 0.4).clamp(0.0, 1.0));
        rig.set_path(Some(std::sync::Arc::new(path)));
        assert_at(center(&rig.fluid_at(0.8)), [x, 2.0, 0.0], 0.05);
    }
}

#[test]
fn a_fluid_lingers_after_its_sources_then_fades_and_gives_its_memory_back() {
    let effect =
        fed(&ball("(0, 2, 0)", 1.0, 0.1), "smoke: 10, heat: 0", &format!("{CALM}, linger: 0.8"));
    let mut rig = Rig::new(&effect);
    for (time, share) in [(0.65, 1.0), (0.8, 0.5), (0.9, 0.0)] {
        assert_near(smoke(&rig.fluid_at(time)), share * BALL, 0.02);
    }
    drop(rig);

    let mut game = Game::new();
    let id = game.start(&effect.replace("resolution: 16", "resolution: 24"));
    game.frames(30);
    let running = game.engine.stats().allocated_bytes;
    assert!(!game.instance(id).is_finished());
    game.frames(30);
    assert!(game.instance(id).is_finished());
    assert!(running - game.engine.stats().allocated_bytes > 1_000_000);
    let cleared = game.start(&effect);
    game.instance(cleared).stop(Stop::Clear);
    game.frames(1);
    assert!(game.instance(cleared).is_finished());
}

#[test]
fn a_grid_that_is_too_large_is_refused_with_the_resolution_that_fits() {
    let game = Game::new();
    let compile = |resolution: u32| {
        let bundle = bundle(&fed(
            &ball("(0, 0, 0)", 1.0, 1.0),
            "",
            &format!("size: (4, 2, 4), resolution: {resolution}"),
        ));
        game.engine.compiler().compile(bundle.lone_effect().unwrap(), &BuildPolicy::Now).err()
    };
    let Some(LoadError::FluidTooLarge { cells, resolution, .. }) = compile(5000) else {
        panic!("it was not refused")
    };
    assert_eq!(cells, [5000, 2500, 5000]);
    assert_eq!(compile(resolution), None);
    assert!(compile(resolution + 1).is_some());
}

#[test]
fn the_most_violent_settings_leave_every_cell_finite() {
    let fluid = "buoyancy: 10000, vorticity: 200, turbulence: 10000, wind: (1000, 0, 0), closed_sides: Chimney,
        combustion: Combustion(heat: 10000, smoke: 10000, expansion: 10000, rate: 1e9, ignition: 0)";
    let fluid = Rig::new(&fed(
        &ball("(0, 1, 0)", 1e6, 9.0),
        "smoke: 1e9, heat: 1e9, fuel: 1e9, push: 600",
        fluid,
    ))
    .fluid_at(0.3);
    assert!(smoke(&fluid) > 0.0);
    assert!(
        fluid.all().all(|cell| fluid.gas(cell).is_finite() && fluid.velocity(cell).is_finite())
    );
}
