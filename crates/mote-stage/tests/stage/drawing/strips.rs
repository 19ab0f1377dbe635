//! Ribbons and trails.

use super::harness::*;

/// At 1.05 s, ten particles stand 0.2 m apart from x = -0.9 (the newest) to 0.9.
fn ribbon(y: f32, form: &str, look: &str) -> String {
    let fields = format!(
        "{RIGHTWARD}, position: (-1, {y}, 0), speed: 2, lifetime: 2, emission: [Continuous(rate: 10)]"
    );
    emitter(&fields, &format!("size: 0.25, blend: Alpha, form: Ribbon({form}), {look}"))
}

fn ribbon_image(form: &str, texture: &str) -> Rendering {
    TestScene::of([ribbon(0.0, form, &format!("texture: \"{texture}\""))]).at(1.05).render()
}

#[test]
fn a_ribbon_joins_its_particles_without_gap_or_overlap() {
    let image = TestScene::of([ribbon(0.0, "", "texture: \"white\", color: (1, 1, 1, 0.5)")])
        .at(1.05)
        .render();
    image.assert_bounds([-0.9, -0.125, 0.9, 0.125]);
    assert!(image.pixels().all(|pixel| pixel.w == 0.0 || pixel.w == 0.5));
    assert_near(image.sum().w, 0.5 * 58.0 * 8.0, 0.02);
}

#[test]
fn ribbons_never_cross_link() {
    let image =
        TestScene::of([-1.0, 1.0].map(|y| ribbon(y, "", "texture: \"white\""))).at(1.05).render();
    assert_near(image.sum().w, 2.0 * 58.0 * 8.0, 0.02);
}

#[test]
fn a_ribbon_has_width_and_colour_along_its_length() {
    let form = "width_over_length: Curve(keys: [(0, 4), (1, 0)]), color_over_length: Gradient(colors: [(0, 1, 0, 0), (1, 0, 0, 1)])";
    let image = ribbon_image(form, "white");
    image.assert_at(-0.45, 0.3, [0.75, 0.0, 0.25, 1.0]);
    image.assert_at(0.45, 0.0, [0.25, 0.0, 0.75, 1.0]);
    image.assert_at(0.45, 0.2, CLEAR);
}

#[test]
fn a_ribbon_stretches_or_tiles_its_texture() {
    ribbon_image("", "ramp").assert_at(0.45, 0.0, [0.75; 4]);
    let tiled = ribbon_image("tile_length: 0.9", "ramp");
    tiled.assert_at(-0.45, 0.0, [0.5; 4]);
    tiled.assert_at(0.45, 0.0, [0.5; 4]);
}

#[test]
fn a_ribbon_can_hold_its_own_facing() {
    assert_eq!(ribbon_image("normal: (1, 0, 0)", "white").sum().w, 0.0);
}

fn comet(fields: &str, trail: &str) -> TestScene {
    let fields = format!("{RIGHTWARD}, position: (-1.5, 0, 0), speed: 3, lifetime: 2, {fields}");
    let trail = format!("trail: Trail(seconds: 0.5, blend: Alpha, {trail})");
    TestScene::of([emitter(
        &fields,
        &format!("size: 0.25, color: (1, 0, 0, 1), form: Hidden, {trail}"),
    )])
}

const EVEN: &str = "width_over_length: Curve(), texture: \"white\"";

#[test]
fn a_trail_reaches_back_its_time_and_never_past_the_birth() {
    for segments in [1, 7, 62] {
        for time in [0.2, 0.9, 0.905, 0.92, 1.0] {
            let image = comet("", &format!("{EVEN}, segments: {segments}")).at(time).render();
            let head = time as f32 * 3.0 - 1.5;
            let tail = (head - 1.5).max(-1.5);
            image.assert_bounds([tail, -0.125, head, 0.125]);
            assert!((image.sum().w / 8.0 - (head - tail) * PIXELS_PER_METRE).abs() <= 1.0);
        }
    }
}

#[test]
fn a_trail_follows_a_curved_path() {
    let image = comet(
        "forces: [Gravity(acceleration: (0, -3, 0))]",
        "texture: \"white\", width_over_length: Curve(scale: 0.25)",
    )
    .at(1.0)
    .render();
    image.assert_at(0.75, -1.5 * 0.75 * 0.75, RED);
    image.assert_at(0.75, -(0.375 + 1.5) / 2.0 - 0.02, CLEAR);
}

#[test]
fn a_trail_tapers_and_has_its_own_colour_and_texture() {
    let tapered = comet("", "texture: \"white\", width: 4").at(1.0).render();
    tapered.assert_at(1.3, 0.35, RED);
    tapered.assert_at(0.5, 0.35, CLEAR);
    let own = format!(
        "{EVEN}, inherit_color: false, color_over_length: Gradient(colors: [(0, 0, 1, 0), (1, 0, 0, 1)])"
    );
    comet("", &own).at(1.0).render().assert_at(0.75, 0.0, [0.0, 0.5, 0.5, 1.0]);
    let alpha = |trail: &str| {
        comet("", &format!("texture: \"ramp\", {trail}")).at(1.0).render().at(1.11, 0.0).w
    };
    assert_near(alpha(""), 0.26, 0.05);
    assert_near(alpha("tile_length: 0.5"), 0.78, 0.05);
    assert_near(alpha("scroll: 0.5"), 0.76, 0.05);
}

#[test]
fn a_strip_sorts_by_segment() {
    let through = "shape: Cone(angle: 0), rotation: (45, 0, -90), position: (-0.7, 0, -0.7), speed: 2, lifetime: 2";
    let trail = format!(
        "size: 0.25, color: (1, 0, 0, 1), form: Hidden, trail: Trail(seconds: 1, blend: Alpha, {EVEN})"
    );
    let wall =
        emitter("lifetime: 2", "size: 3, texture: \"white\", color: (0, 0, 1, 1), blend: Alpha");
    let image = TestScene::of([emitter(through, &trail), wall]).at(1.0).render();
    image.assert_at(-0.4, 0.0, BLUE);
    image.assert_at(0.4, 0.0, RED);
}

#[test]
fn a_ribbon_breaks_between_particles_that_are_far_apart() {
    let covered = |form| ribbon_image(form, "white").sum().w;
    assert_eq!((covered("break_length: 0.21"), covered("break_length: 0.19")), (covered(""), 0.0));
}
