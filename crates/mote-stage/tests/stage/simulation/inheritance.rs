//! Children that take their parent's size, and the colour that it showed.

use glam::Vec4;

use super::rig::*;

/// Over a life of 1 s it goes from red to blue, fades out, and grows from 2 m to 6 m.
const PARENT: &str =
    "name: \"parent\", emission: [Burst(count: 1)], shape: Cone(angle: 0), look: Look(
    size: 2, size_over_life: Curve(keys: [(0, 1), (1, 3)]), color: (2, 1, 1, 0.5),
    color_over_life: Gradient(colors: [(0, 1, 0, 0), (1, 0, 0, 1)], alphas: [(0, 1), (1, 0)]))";

#[track_caller]
fn assert_child(parent: &str, inherit: &str, color: [f32; 4], size: f32) {
    let child = format!(
        "name: \"child\", lifetime: 9, look: Look(size: 0.5),
         emission: [OnDeath(of: \"parent\", inherit: Inherit({inherit}))]"
    );
    let fields = format!(
        "colliders: [Plane(height: -0.25, normal: (0, -1, 0))],
         emitters: [Emitter({PARENT}, {parent}), Emitter({child})]"
    );
    let kernel =
        b"fn update(p: ptr<function, Particle>, ctx: Context) { if p.age > 0.74 { kill(p); } }";
    let found = Rig::of(&bundle_with(&fields, &[("k.wgsl", kernel)])).all_at(1.1)[1][0].clone();
    assert!(Vec4::from(found.color.unwrap()).abs_diff_eq(color.into(), 0.01), "{found:?}");
    assert_near(found.size.unwrap(), size, 0.01);
}

#[test]
fn a_child_takes_its_parents_base_or_shown_colour_and_size() {
    assert_child("", "color: true, size: true", [2.0, 1.0, 1.0, 0.5], 1.0);
    assert_child("", "shown_color: true, shown_size: true", [0.0, 0.0, 1.0, 1.0], 3.0);
}

#[test]
fn a_parent_that_is_killed_passes_on_what_it_showed_then() {
    let shown = "shown_color: true, shown_size: true";
    assert_child("collision: Collision(kill: true, radius: 0)", shown, [1.5, 0.0, 0.25, 1.0], 1.5);
    assert_child("kernels: [Kernel(file: \"k.wgsl\")]", shown, [0.5, 0.0, 0.75, 1.0], 2.5);
}
