//! Beams.

use glam::Vec4;

use super::harness::*;

/// From x = -1.5 to a particle at x = 1.5, a quarter of a metre wide.
fn beam_with(fields: &str, form: &str, look: &str) -> TestScene {
    let texture = if look.contains("texture") { "" } else { "texture: \"white\"," };
    let size = if look.contains("size") { "" } else { "size: 0.25," };
    let look = format!("{size} {texture} form: Beam(from: (-1.5, 0, 0), {form}), {look}");
    TestScene::of([emitter(&format!("position: (1.5, 0, 0), {fields}"), &look)])
}

fn beam(form: &str, look: &str) -> TestScene {
    beam_with("", form, look)
}

/// The mean height of what is drawn in the column at `x`.
fn height_at(image: &Rendering, x: f32) -> f32 {
    let heights = (0..SIDE).map(|row| (row as f32 + 0.5) / PIXELS_PER_METRE - 2.0);
    let (sum, weight) = heights.fold((0.0, 0.0), |(sum, weight), y| {
        (sum + y * image.at(x, y).x, weight + image.at(x, y).x)
    });
    sum / weight
}

#[test]
fn a_clean_beam_covers_the_strip_between_its_ends_once() {
    for segments in [1, 48, 256] {
        let image =
            beam(&format!("segments: {segments}"), "blend: Alpha, color: (1, 1, 1, 0.5)").render();
        image.assert_bounds([-1.5, -0.125, 1.5, 0.125]);
        assert!(image.pixels().all(|pixel| pixel.w == 0.0 || pixel.w == 0.5));
        assert_near(image.sum().w, 0.5 * 96.0 * 8.0, 0.01);
    }
}

#[test]
fn it_tapers_and_changes_colour_from_its_start_to_its_particle() {
    let form = "width_over_length: Curve(keys: [(0, 4), (1, 0)]), color_over_length: Gradient(colors: [(0, 1, 0, 0), (1, 0, 0, 1)])";
    let image = beam(form, "blend: Alpha").render();
    image.assert_at(-0.75, 0.33, [0.75, 0.0, 0.25, 1.0]);
    image.assert_at(0.75, 0.0, [0.25, 0.0, 0.75, 1.0]);
    image.assert_at(0.75, 0.17, CLEAR);
    assert_near(image.sum().w, 96.0 * 32.0 / 2.0, 0.02);
}

#[test]
fn it_stretches_or_tiles_its_texture() {
    let ramp = |form| beam(form, "blend: Alpha, texture: \"ramp\"").render();
    ramp("").assert_at(0.75, 0.0, [0.75; 4]);
    let tiled = ramp("tile_length: 1.5");
    [-0.75, 0.75].into_iter().for_each(|x| tiled.assert_at(x, 0.0, [0.5; 4]));
}

#[test]
fn it_bows_and_grows_over_its_life() {
    let bowed = beam("bend: (0, 1, 0)", "size: 0.1").render();
    assert_near(height_at(&bowed, 0.0), 1.0, 0.03);
    assert_near(height_at(&bowed, 0.75), 0.75, 0.04);
    let growing = beam("segments: 3, reach_over_life: Curve(keys: [(0, 0), (1, 1)])", "");
    growing.at(0.5).render().assert_bounds([-1.5, -0.125, 0.0, 0.125]);
}

#[test]
fn each_particle_has_a_beam_from_the_one_start_or_from_one_of_its_own() {
    let pair =
        "emission: [Burst(count: 2)], shape: Segment(from: (0, -1, 0), to: (0, 1, 0), places: 2)";
    let fan = beam_with(pair, "", "blend: Alpha").render();
    [0.5, -0.5].into_iter().for_each(|y| fan.assert_at(0.0, y, WHITE));
    fan.assert_at(0.0, 0.0, CLEAR);
    let own = beam_with(pair, "relative: true", "blend: Alpha").render();
    own.assert_bounds([0.0, -1.125, 1.5, 1.125]);
    assert_near(own.sum().w, 2.0 * 48.0 * 8.0, 0.01);
}

#[test]
fn noise_leaves_the_ends_in_place_and_keeps_within_its_amplitude() {
    let mut widest: f32 = 0.0;
    for seed in 0..6 {
        let form = "segments: 96, noise: BeamNoise(amplitude: 0.25, octaves: 1)";
        let image = beam_with(&format!("seed: {seed}"), form, "size: 0.08").render();
        for end in [-1.48, 1.48] {
            assert!(height_at(&image, end).abs() < 0.05, "seed {seed}");
        }
        let heights = (-14..=14).map(|tenths| height_at(&image, tenths as f32 / 10.0).abs());
        widest = heights.fold(widest, f32::max);
    }
    // Pinning the ends can add as much again.
    assert!((0.2..0.6).contains(&widest), "{widest}");
}

#[test]
fn a_shape_holds_between_strikes_and_emitters_of_one_seed_share_it() {
    let form = "noise: BeamNoise(strikes: 4, writhe: 0), forks: Forks()";
    let at = |seed, time| beam_with(&format!("seed: {seed}"), form, "size: 0.08").at(time).render();
    let first = at(1, 0.25);
    assert!(first == at(1, 0.48));
    assert!([at(1, 0.5), at(1, 0.24), at(2, 0.25)].iter().all(|it| first.difference(it) > 0.5));

    let mut pair = beam_with("seed: 1", form, "size: 0.08").at(0.25);
    pair.emitters.push(pair.emitters[0].clone());
    // Twice the light, in the very same pixels.
    assert_near(pair.render().difference(&first), 0.5, 0.005);
    assert_near(pair.render().sum().x, 2.0 * first.sum().x, 0.005);
}

#[test]
fn forks_have_their_length_width_and_opacity_and_taper_to_nothing() {
    let light = |forks: &str| {
        let form =
            format!("forks: Forks(angle: 0, length: 0.125, width: 2, opacity: 0.5, {forks})");
        beam(&form, "").render().sum().x
    };
    // Each is a triangle, 12 pixels long and 16 wide.
    let (trunk, fork) = (96.0 * 8.0, 0.5 * 12.0 * 16.0 / 2.0);
    assert_near(light("count: 0"), trunk, 0.01);
    assert_near(light("count: 5, twigs: 0") - trunk, 5.0 * fork, 0.06);
    assert!(light("count: 5, twigs: 4") > light("count: 5, twigs: 0") + 5.0);

    let square =
        beam("forks: Forks(count: 16, twigs: 0, angle: 90, length: 0.3)", "size: 0.2").render();
    let [_, bottom, _, top] = square.bounds().to_array();
    assert!((0.5..1.05).contains(&top) && (0.5..1.05).contains(&-bottom), "{bottom} to {top}");
}

#[test]
fn keyframes_move_its_start_smoothly_between_steps() {
    let keys = r#"keyframes: {"look.form.from": Track(keys: [
        Keyframe(value: (-1.5, 0, 0), interpolation: Linear), Keyframe(time: 0.05, value: (1.5, 0, 0))])}"#;
    beam_with(keys, "", "").at(0.025).render().assert_bounds([0.0, -0.125, 1.5, 0.125]);
}

#[test]
fn a_beam_is_drawn_when_its_particle_is_out_of_view_and_on_a_plain_device() {
    let look = "size: 0.25, texture: \"white\", form: Beam(from: (0, 0, 0))";
    let far =
        TestScene { baseline: true, ..TestScene::of([emitter("position: (90, 0, 0)", look)]) };
    far.render().assert_bounds([0.0, -0.125, 2.0, 0.125]);
}

#[test]
fn a_beam_of_no_length_or_seen_end_on_draws_no_nan() {
    let form = "noise: BeamNoise(), forks: Forks()";
    let point = emitter("", &format!("form: Beam(from: (0, 0, 0), {form})"));
    for scene in [TestScene::of([point]), beam(form, "").from([5.0, 0.0, 0.0])] {
        assert!(scene.render().pixels().all(Vec4::is_finite));
    }
}
