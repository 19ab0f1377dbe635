//! The effects that are timed. The plain one, with only gravity and drag, matches that of `benches/peer-hanabi`.

use std::sync::Arc;

use glam::{UVec3, Vec3};
use mote_effect::{Effect, Instance, Scene};
use mote_runtime::authoring::{Bundle, Channels, EffectBundle, Image, Model, Vertex};

use super::{Bench, Scenario};

/// How far a member of the flock sees.
pub const SIGHT: f32 = 0.5;
const NEIGHBORS: f64 = 22.0;
const GRID_SPACING: f64 = 0.5;
const MEAN_LIFETIME: f64 = 2.0;

const BALL: &str = "shape: Sphere(radius: 1), speed: (1, 3)";
const FALL: &str = "Gravity(acceleration: (0, -2, 0)), Drag(rate: 0.5)";
const FADE: &str = "color_over_life: Gradient(colors: [(0, 1, 0.5, 0.1), (1, 0.1, 0.2, 1)], alphas: [(0, 0.5), (1, 0)])";
const SMOKE: &str = "size: (1, 2), blend: Alpha, texture: \"puff\", angle: (0, 360), light: Light(), soft_edge: 0.5";

pub fn bundle(bench: &Bench) -> anyhow::Result<Bundle> {
    if let Some(scenario @ (Scenario::Skin | Scenario::Actor)) = bench.scenario() {
        return super::actors::bundle(scenario, bench.particles());
    }
    let alive = f64::from(bench.particles()) / f64::from(bench.emitters());
    let plain = format!("{BALL}, forces: [{FALL}]");
    let (motion, look) = match bench.scenario() {
        Some(Scenario::Simulate) => (plain, "form: Hidden"),
        Some(Scenario::Alpha | Scenario::Sort) => (plain, "size: 0.02, blend: Alpha"),
        Some(Scenario::Smoke | Scenario::Lights) => (plain, SMOKE),
        // A metre is 130 pixels at the camera's distance.
        Some(Scenario::Dust) => (plain, "size: 0.0077, color: (0.01, 0.01, 0.01, 1)"),
        Some(Scenario::Curl) => (format!("{BALL}, forces: [{FALL}, CurlNoise()]"), "form: Hidden"),
        Some(Scenario::Collide) => {
            let births = "shape: Sphere(radius: 16), scale: (1, 0.005, 1), speed: (8, 16)";
            (
                format!("{births}, forces: [Gravity()], collision: Collision(bounce: 0.95)"),
                "form: Hidden",
            )
        }
        Some(Scenario::Flock) => {
            let radius = f64::from(SIGHT) * (alive / NEIGHBORS).cbrt();
            let rules =
                format!("Neighbors(radius: {SIGHT}, separation: 0.3, alignment: 1, cohesion: 0.5)");
            (
                format!("shape: Sphere(radius: {radius}), speed: (-0.5, 0.5), neighbors: {rules}"),
                "form: Hidden",
            )
        }
        Some(Scenario::Pile) => {
            // About ten deep.
            let side = (alive / 10.0).sqrt() * 0.1;
            let births =
                format!("shape: Box(size: ({side}, 1.5, {side})), position: (0, 1, 0), speed: 0");
            let balls = "collision: Collision(radius: 0.05), neighbors: Neighbors(radius: 0.1, collision_radius: 0.05)";
            (format!("{births}, forces: [Gravity()], {balls}"), "form: Hidden")
        }
        _ => (plain, "size: 0.02"),
    };
    let emission = match bench.scenario() {
        Some(Scenario::Dormant) => "OnTrigger(count: 1000)".to_owned(),
        _ => format!("Continuous(rate: {})", alive / MEAN_LIFETIME),
    };
    let emitter = format!(
        "emission: [{emission}], lifetime: (1.5, 2.5), {motion}, look: Look({look}, {FADE})"
    );
    let mut bundle = one_emitter(&emitter)?;
    let instances = on_a_grid(&bundle.scene.instances[0], bench.emitters());
    bundle.scene = Arc::new(Scene { instances, ..Scene::default() });
    bundle.level = (bench.scenario() == Some(Scenario::Collide)).then(cave).flatten().map(Arc::new);
    Ok(bundle)
}

/// The smoke of [`bundle`], after `change` to its effect.
pub fn changed_smoke(bench: &Bench, change: impl Fn(&mut Effect)) -> anyhow::Result<Bundle> {
    let mut bundle = bundle(bench)?;
    bundle.effects.values_mut().for_each(|it| change(Arc::make_mut(&mut it.effect)));
    Ok(bundle)
}

/// Still lights from orange to blue, spread through the smoke.
pub fn lights(count: u32, range: f64) -> anyhow::Result<Vec<mote_effect::Emitter>> {
    let light = format!("PointLight(intensity: {}, range: {range})", 20.0 / f64::from(count));
    let look = format!(
        "form: Hidden, color: (1, 0.3, 0, 1), other_color: (0, 0.3, 1, 1), point_light: {light}"
    );
    let births = format!(
        "emission: [Burst(count: {count})], shape: Sphere(radius: 4), position: (0, -1, 0)"
    );
    let emitter =
        format!("Emitter(name: \"lights\", {births}, lifetime: 60, speed: 0, look: Look({look}))");
    Ok(Effect::from_ron(&format!("Effect(version: 1, emitters: [{emitter}])"))?.emitters)
}

/// Still particles of one width, spread over the view.
pub fn sheet_of_dots(bench: &Bench, pixels: u32, blend: &str) -> anyhow::Result<Bundle> {
    let (count, size) = (bench.particles(), f64::from(pixels) / 130.0);
    one_emitter(&format!(
        "emission: [Burst(count: {count})], lifetime: 60, speed: 0, shape: Box(size: (14, 8, 0.1)), look: Look(size: {size}, blend: {blend}, {FADE})"
    ))
}

fn one_emitter(fields: &str) -> anyhow::Result<Bundle> {
    let effect = Effect::from_ron(&format!(
        "Effect(version: 1, colliders: [Plane()], emitters: [Emitter({fields})])"
    ))?;
    let mut prepared = EffectBundle { effect: Arc::new(effect), ..EffectBundle::default() };
    prepared.resources.textures.extend(puff().map(|picture| ("puff".to_owned(), picture)));
    Ok(Bundle::single(prepared))
}

/// A lumpy white blot.
pub fn puff() -> Option<Image> {
    const SIDE: u32 = 256;
    let texel = |at: u32| {
        let [x, y] = [at % SIDE, at / SIDE].map(|it| it as f32 / SIDE as f32 * 2.0 - 1.0);
        let lumps = 0.75 + 0.25 * (x * 9.0).sin() * (y * 7.0 + x * 3.0).cos();
        [255, 255, 255, ((1.0 - x * x - y * y) * lumps * 255.0) as u8]
    };
    Image::new([SIDE; 2], Channels::Bytes((0..SIDE * SIDE).flat_map(texel).collect()))
}

/// Copies of `instance` on a cubic grid, centred on the origin.
fn on_a_grid(instance: &Instance, count: u32) -> Vec<Instance> {
    let side = (1..count).find(|side| side * side * side >= count).unwrap_or(count);
    let place = |index| {
        let cell = UVec3::new(index % side, index / side % side, index / (side * side));
        let position = (cell.as_dvec3() - f64::from(side - 1) / 2.0) * GRID_SPACING;
        Instance { position: position.to_array(), ..instance.clone() }
    };
    (0..count).map(place).collect()
}

/// A rough floor and ceiling, 40 m across and about 1.6 m apart, which meet at the rim.
fn cave() -> Option<Model> {
    const CELLS: u32 = 159;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for side in [-1.0, 1.0f32] {
        for (row, column) in
            (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column)))
        {
            let [x, z] = [column, row].map(|cell| (cell as f32 / CELLS as f32 - 0.5) * 40.0);
            let hills = (x * 0.9 + side).sin() * (z * 0.7).cos() * 0.4
                + (x * 5.1).sin() * (z * 4.3).sin() * 0.12;
            let on_rim = [row, column].iter().any(|cell| [0, CELLS].contains(cell));
            let (at, y) = (vertices.len() as u32, if on_rim { 0.0 } else { side * (0.8 + hills) });
            vertices.push(Vertex { position: Vec3::new(x, y, z), ..Vertex::default() });
            if row < CELLS && column < CELLS {
                let below = at + CELLS + 1;
                triangles.extend([[at, below, at + 1], [at + 1, below, below + 1]]);
            }
        }
    }
    Model::new(vertices, triangles)
}
