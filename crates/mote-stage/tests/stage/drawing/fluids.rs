//! Fluids on pixels: their light, their shadows, and their order among the level and the particles.

use glam::{Vec3, Vec4};
use mote_runtime::{DrawPath, FluidField, FluidSlice, Show};

use super::harness::*;

/// A still box of gas. Its source is a ball that covers all of it for 0.1 s, so each amount ends as a tenth of its rate.
fn slab(name: &str, (z, size): (f32, &str), source: &str, look: &str) -> String {
    format!(
        r#"Fluid(name: "{name}", position: (0, 0, {z}), size: {size}, resolution: 16, closed_sides: All, buoyancy: 0, vorticity: 0,
            turbulence: 0, cooling: 0, sources: [Source(emitter: "e0", {source})],
            combustion: Combustion(ignition: 0, rate: 1e6, smoke: 0, expansion: 0, flame_fade: 0), look: FluidLook({look}))"#
    )
}

/// Smoke of density 1 from z = -0.5 to 0.5, which is 2 m wide and high.
pub fn smoke(look: &str) -> String {
    slab("smoke", (0.0, "(2, 2, 1)"), "smoke: 10, heat: 0", look)
}

/// A flame of this colour that gives 1 for each metre.
fn flame(name: &str, z: f32, rgb: &str, more: &str) -> String {
    let look =
        format!("brightness: 1, flame: Gradient(colors: Gradient(colors: [(0, {rgb})])), {more}");
    slab(name, (z, "(2, 2, 1)"), "smoke: 10, heat: 0, fuel: 50", &look)
}

/// It is lit by an ambient light of 1 alone, and seen at 0.2 s.
pub fn scene(fluids: &[String], others: impl IntoIterator<Item = String>) -> TestScene {
    let source = emitter("lifetime: 0.1", "form: Hidden, size: 30");
    let scene =
        TestScene { fluids: fluids.join(","), ..TestScene::of([source].into_iter().chain(others)) };
    scene.at(0.2).with(|it| (it.lighting.sun, it.lighting.ambient) = (Vec3::ZERO, Vec3::ONE))
}

fn square(z: f32, size: f32, look: &str) -> String {
    emitter(&format!("position: (0, 0, {z})"), &format!("size: {size}, texture: \"white\", {look}"))
}

#[test]
fn a_uniform_slab_lets_through_what_beer_and_lambert_say() {
    for (opacity, baseline) in [(0.3_f32, false), (1.0, true), (2.5, false)] {
        let look = format!("opacity: {opacity}, smoke_color: (0, 0, 0, 1)");
        let image = TestScene { baseline, ..scene(&[smoke(&look)], []).over(1.0) }.render();
        assert_near(image.at(0.0, 0.0).x, (-opacity).exp(), 0.02);
        image.assert_at(1.6, 0.0, WHITE);
    }
    let grey = scene(&[smoke("opacity: 1, shadow: 0")], []).render();
    let alpha = 1.0 - (-1.0_f32).exp();
    grey.assert_at(0.0, 0.0, [alpha / 2.0, alpha / 2.0, alpha / 2.0, alpha]);
}

#[test]
fn the_sharp_front_of_a_fireball_shows_no_contour_lines() {
    let look = "opacity: 12, smoke_color: (0, 0, 0, 1), brightness: 40";
    let fluid = slab("fire", (0.0, "(3, 3, 3)"), "smoke: 10, heat: 0, fuel: 10", look);
    let ball = emitter("lifetime: 0.1", "form: Hidden, size: 2.6");
    let fluids = fluid.replace("resolution: 16", "resolution: 24");
    let image = TestScene { fluids, ..TestScene::of([ball]) }.at(0.2).render();
    let red = |x: u32, y: u32| image.0.get_pixel(x, y)[0];
    let ripple = |x, y| (2.0 * red(x, y) / (red(x - 5, y) + red(x + 5, y)) - 1.0).abs();
    let sum: f32 =
        (40..88).flat_map(|x| (40..88).map(move |y| (x, y))).map(|(x, y)| ripple(x, y)).sum();
    assert!(sum / (48.0 * 48.0) < 0.02, "{}", sum / (48.0 * 48.0));
}

#[test]
fn the_level_and_cutouts_hide_the_gas_behind_them() {
    let black = [smoke("opacity: 2, smoke_color: (0, 0, 0, 1)")];
    let cutout = scene(&black, [square(0.0, 1.0, "blend: Cutout()")]).render();
    assert_near(cutout.at(0.0, 0.0).x, (-1.0_f32).exp(), 0.03);
    let lit = [flame("fire", 0.0, "1, 0, 0", "opacity: 0, light: 0")];
    let unlit = |scene: TestScene| {
        scene.with(|it| it.lighting.ambient = Vec3::ZERO).render().at(0.0, 0.0).x
    };
    assert_near(unlit(scene(&lit, [])), 1.0, 0.03);
    // The wall keeps a source to its own side, so with one alone there is nothing in front of it.
    let wall = "Plane(height: 0.25, normal: (0, 0, 1))";
    assert!(unlit(scene(&lit, []).among(wall)) < 1e-3);
    let in_front = emitter("position: (0, 0, 0.4), lifetime: 0.1", "form: Hidden, size: 30");
    let fed = r#"sources: [Source(emitter: "e1", smoke: 10, heat: 0, fuel: 50), "#;
    let on_both_sides = [lit[0].replace("sources: [", fed)];
    assert_near(unlit(scene(&on_both_sides, [in_front]).among(wall)), 0.25, 0.1);
}

#[test]
fn a_particle_inside_the_gas_hides_what_is_behind_it_and_is_veiled_by_what_is_in_front() {
    // Each metre lets 1/e through, and over the first d metres the flame gives 1 - e^-d of red.
    let fire = [flame("fire", 0.0, "1, 0, 0", "opacity: 1, smoke_color: (0, 0, 0, 1)")];
    let red = |metres: f32| 1.0 - (-metres).exp();
    for path in [DrawPath::Quads, DrawPath::Tiles] {
        let middle =
            |particle: String| scene(&fire, [particle]).with(|it| it.drawing.path = path).render();
        for (z, metres) in [(0.9, 0.0), (0.2, 0.3), (-0.25, 0.75), (-0.9, 1.0)] {
            let image = middle(square(z, 0.5, "blend: Alpha, color: (0, 1, 0, 1)"));
            image.assert_at(0.0, 0.0, [red(metres), 1.0 - red(metres), 0.0, 1.0]);
        }
        let added = middle(square(0.0, 0.5, "color: (0, 0, 1, 1)"));
        assert!(
            added
                .at(0.0, 0.0)
                .truncate()
                .abs_diff_eq(Vec3::new(red(1.0), 0.0, 1.0 - red(0.5)), 0.025)
        );
        let filtered = middle(square(0.0, 0.5, "blend: Multiply, color: (0, 1, 1, 1)"));
        assert_near(filtered.at(0.0, 0.0).x, red(0.5), 0.05);
    }
    let dot = || emitter("position: (0, 0, 0)", "size: 0.1, color: (0, 0, 4, 1)");
    let blue = |fluids: &[String]| scene(fluids, [dot()]).render().sum().z;
    assert_near(blue(&fire), blue(&[]) * (1.0 - red(0.5)), 0.05);
}

#[test]
fn fluids_that_overlap_or_stand_apart_blend_by_depth() {
    let look = "opacity: 1, smoke_color: (0, 0, 0, 1)";
    let pair = |z| [flame("red", 0.0, "1, 0, 0", look), flame("green", z, "0, 1, 0", look)];
    let (one, two) = (1.0 - (-1.0_f32).exp(), 1.0 - (-2.0_f32).exp());
    scene(&pair(-2.0), []).render().assert_at(0.0, 0.0, [one, one * (1.0 - one), 0.0, two]);
    scene(&pair(2.0), []).render().assert_at(0.0, 0.0, [one * (1.0 - one), one, 0.0, two]);
    scene(&pair(0.0), []).render().assert_at(0.0, 0.0, [two / 2.0, two / 2.0, 0.0, two]);
    let between = scene(&pair(-2.0), [square(-1.0, 0.5, "blend: Alpha, color: (0, 0, 1, 1)")]);
    between.render().assert_at(0.0, 0.0, [one, 0.0, 1.0 - one, 1.0]);
}

#[test]
fn smoke_shadows_itself_and_the_ground_from_the_sun() {
    let sunlit = |look: &str, to_sun: Vec3| {
        let scene = scene(&[smoke(look)], []);
        scene.with(|it| it.lighting = mote_runtime::Lighting::new(to_sun, Vec3::ONE, Vec3::ZERO))
    };
    let image = sunlit("opacity: 1, scattering: 0", Vec3::X).render();
    assert_near(image.at(-0.5, 0.0).x / image.at(0.5, 0.0).x, (-1.0_f32).exp(), 0.2);
    let ground =
        |look| sunlit(look, Vec3::Y).among("Plane(height: -1.5)").from([0.0, 0.5, 6.0]).render();
    let (shaded, open) =
        (ground("opacity: 1").at(0.0, -1.2).x, ground("opacity: 1, shadow: 0").at(0.0, -1.2).x);
    assert!(shaded < 0.5 * open, "{shaded} in its shadow, and {open} without");
}

#[test]
fn a_stand_in_roof_keeps_the_sun_from_the_smoke_under_it() {
    let sunlit = |colliders| {
        let to_sun = Vec3::new(1.0, 2.0, 0.0).normalize();
        let scene = scene(&[smoke("opacity: 1, shadow: 0")], []).among(colliders);
        scene
            .with(|it| it.lighting = mote_runtime::Lighting::new(to_sun, Vec3::ONE, Vec3::ZERO))
            .render()
    };
    // The roof's edge is at (0, 0.75), so at the height 0 its shadow ends at x = -0.375.
    let (open, roofed) = (sunlit(""), sunlit("Box(position: (-2, 0.75, 0), size: (4, 0, 2))"));
    assert!(open.at(-0.65, 0.0).x > 0.1);
    assert!(roofed.at(-0.65, 0.0).x < 0.002);
    assert_near(roofed.at(-0.1, 0.0).x / open.at(-0.1, 0.0).x, 1.0, 0.02);
}

#[test]
fn flames_light_the_stage_lit_particles_and_their_own_smoke() {
    let dark = |look: &str, others: &[String]| {
        scene(&[flame("fire", 0.0, "1, 0, 0", look)], others.to_vec())
            .with(|it| it.lighting.ambient = Vec3::ZERO)
    };
    // Thin flames of 4 cubic metres are a light of 4 / π, and the pixel is 6 m behind them and 2.9 m aside.
    let facing = emitter(
        "position: (1.8, 0, -6)",
        "form: Flat(normal: (0, 0, 1)), size: 9, texture: \"white\", blend: Cutout(), light: Light(translucency: 0)",
    );
    let wall = dark("opacity: 0, light: 20", &[facing]);
    assert_near(
        wall.render().at(1.3, 0.0).x,
        20.0 * 4.0 / std::f32::consts::PI * 6.0 / 44.5_f32.powf(1.5),
        0.15,
    );
    let ground = |look| dark(look, &[]).among("Plane(height: -1.5)").render().at(1.5, -1.6).x;
    assert!(ground("opacity: 0") > 1e-3 && ground("opacity: 0, light: 0") == 0.0);
    let own = |look| dark(look, &[]).render().at(0.0, 0.0).x;
    assert!(own("opacity: 1") > 1.1 * own("opacity: 1, glow: 0"));
}

#[test]
fn a_particles_light_reaches_the_smoke() {
    let lamp = emitter(
        "position: (0.6, 0, 0)",
        "form: Hidden, color: (0, 1, 0, 1), point_light: PointLight(intensity: 1, range: 9)",
    );
    let image =
        scene(&[smoke("opacity: 1")], [lamp]).with(|it| it.lighting.ambient = Vec3::ZERO).render();
    let (near, far) = (image.at(0.6, 0.0), image.at(-0.8, 0.0));
    assert!(near.y > 4.0 * far.y && far.y > 0.0 && near.x == 0.0, "{near} and {far}");
}

#[test]
fn between_steps_the_gas_is_drawn_where_it_then_was_and_its_motion_is_shown() {
    let puff = emitter("position: (-1, 0, 0), lifetime: 0.05", "form: Hidden, size: 0.8");
    let fluids = r#"Fluid(position: (0, 0, 0), resolution: 24, wind: (6, 0, 0), vorticity: 0, turbulence: 0,
        sources: [Source(emitter: "e0", smoke: 10, heat: 0)])"#;
    let scene = TestScene { fluids: fluids.into(), ..TestScene::of([puff]) };
    let middle = |steps: f64| {
        let image = scene.clone().at(steps / 60.0).render();
        image.0.enumerate_pixels().map(|(x, _, it)| x as f32 * it[3]).sum::<f32>() / image.sum().w
    };
    let [before, between, after] = [11.0, 11.5, 12.0].map(middle);
    assert_near(after - before, 0.1 * PIXELS_PER_METRE, 0.15);
    assert_near(between - before, (after - before) / 2.0, 0.2);
    let motion = scene.at(0.2).with(|it| it.drawing.show = Show::Motion).render().sum();
    assert!(
        (motion / motion.w).abs_diff_eq(Vec4::new(6.0 / 4.0, 0.0, 0.0, 1.0), 0.05),
        "{}",
        motion / motion.w
    );
}

#[test]
fn a_slice_shows_one_field_in_false_colour_and_the_walls_as_lines() {
    let slice = |field| {
        let scene = scene(&[smoke("")], []);
        scene.with(|it| it.drawing.slice = Some(FluidSlice { field, axis: 2, at: 0.5 })).render()
    };
    let (smoke, fuel) = (slice(FluidField::Smoke), slice(FluidField::Fuel));
    smoke.assert_at(0.3, 0.3, [0.75, 0.05, 0.03, 1.0]);
    smoke.assert_at(-0.99, 0.3, [0.1, 0.75, 0.9, 1.0]);
    smoke.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
    fuel.assert_at(0.3, 0.3, [0.0, 0.0, 0.03, 1.0]);
}
