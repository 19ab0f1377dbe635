use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use mote_effect::Effect;

use super::*;

fn model(fields: &str) -> Arc<Model> {
    let look = format!("Look(form: GeneratedMesh({fields}))");
    let effect =
        Effect::from_ron(&format!("Effect(version: 1, emitters: [Emitter(look: {look})])"));
    generated_model(&effect.unwrap().emitters[0].look.form).unwrap()
}

fn vertex_at(model: &Model, uv: [f32; 2]) -> Vertex {
    *model.vertices().iter().find(|it| it.uv.abs_diff_eq(Vec2::from(uv), 1e-5)).unwrap()
}

#[test]
fn each_shape_has_the_area_of_its_formula_and_faces_its_normals() {
    for (shape, area) in [
        ("Ring(width: 0.5)", PI * (0.25 - 0.0625)),
        ("Arc(arc: 90, width: 0.5)", PI * (0.25 - 0.0625) / 4.0),
        // The integral of (1 − (1 − w sin πu)²) / 8 over half a circle, for w = 0.5.
        ("Crescent(arc: 180, width: 0.5)", PI / 8.0 * (2.0 / PI - 0.125)),
        ("Disc()", PI / 4.0),
        ("Cylinder(height: 2)", 2.0 * PI),
        ("Cone(height: 1.2)", PI * 0.5 * 1.3),
        ("Sphere", PI),
        ("Dome()", PI / 2.0),
        ("Dome(reach: 60)", PI / 4.0),
        ("Lathe(profile: Curve(keys: [(0, 0), (0.5, 1), (1, 0)]), height: 2.4)", PI * 1.3),
        ("Spiral(turns: 2, band: 0.1, band_over_length: Curve(), strands: 3)", 0.6 * PI),
        ("Plane", 1.0),
    ] {
        let model = model(&format!("shape: {shape}"));
        let mut sum = 0.0;
        for ([a, b, c], indices) in model.triangles().zip(model.indices()) {
            let front = (b - a).cross(c - a);
            sum += front.length() / 2.0;
            for vertex in indices.map(|at| model.vertices()[at as usize]) {
                assert!(vertex.normal.dot(front.normalize()) > 0.9, "{shape}: {vertex:?}");
            }
        }
        assert!((sum / area - 1.0).abs() < 0.01, "{shape}: {sum}, not {area}");
    }
}

#[test]
fn u_runs_round_through_the_front_and_v_from_the_top_or_the_inside() {
    for (fields, uv, position) in [
        ("shape: Sphere", [0.5, 0.5], [0.0, 0.0, 0.5]),
        ("shape: Sphere", [0.75, 0.5], [0.5, 0.0, 0.0]),
        ("shape: Dome()", [0.5, 0.0], [0.0, 0.5, 0.0]),
        ("shape: Ring(width: 0.4, rise: 0.2)", [0.5, 0.0], [0.0, 0.0, 0.3]),
        ("shape: Ring(width: 0.4, rise: 0.2)", [0.5, 1.0], [0.0, 0.2, 0.5]),
        ("shape: Crescent(arc: 180, widest_at: 0.25)", [0.25, 0.0], [-0.1768, 0.0, 0.1768]),
        ("shape: Crescent(arc: 180)", [1.0, 0.0], [0.5, 0.0, 0.0]),
        ("shape: Disc(planar_uv: true)", [1.0, 0.5], [0.5, 0.0, 0.0]),
        ("shape: Cylinder(), twist: 90", [0.5, 0.0], [0.5, 1.0, 0.0]),
        ("shape: Cylinder(), swap_uv: true", [1.0, 0.75], [0.5, 0.0, 0.0]),
        ("shape: Spiral(turns: -1.5, height: 2, lean: 90)", [0.5, 0.0], [0.575, 1.0, 0.0]),
    ] {
        let found = vertex_at(&model(fields), uv).position;
        assert!(found.abs_diff_eq(Vec3::from(position), 1e-4), "{fields}: {found}");
    }
}

#[test]
fn fades_and_gradients_hold_on_the_coarsest_grid() {
    let model = model(
        "shape: Plane, segments: 1, rows: 1, fade_ends: (0.2, 0), fade_edges: (0, 0.4),
         color_along: Gradient(colors: [(0, 1, 1, 1), (0.7, 2, 0, 0), (1, 1, 1, 1)])",
    );
    for (uv, alpha) in [([0.0, 0.0], 0.0), ([0.1, 0.0], 0.5), ([0.1, 0.8], 0.25), ([1.0, 0.6], 1.0)]
    {
        assert!((vertex_at(&model, uv).color.w - alpha).abs() < 1e-5, "{uv:?}");
    }
    assert_eq!(vertex_at(&model, [0.7, 0.0]).color.to_array(), [2.0, 0.0, 0.0, 1.0]);
}

#[test]
fn equal_settings_share_a_model_and_extreme_ones_still_give_one() {
    assert!(Arc::ptr_eq(&model("shape: Dome(reach: 33)"), &model("shape: Dome(reach: 33)")));
    assert_eq!(model("shape: Ring(width: 0)").triangle_count(), 1);
    let dense = model("shape: Spiral(turns: 32, strands: 16), rows: 256");
    assert!(dense.triangle_count() <= 2 * MAX_QUADS as usize);
}
