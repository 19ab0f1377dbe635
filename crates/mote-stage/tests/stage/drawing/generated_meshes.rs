//! Generated meshes, as they are drawn.

use super::harness::*;

fn mesh(fields: &str, look: &str) -> Rendering {
    TestScene::sprite(&format!("form: GeneratedMesh({fields}), size: 2, {look}")).render()
}

#[test]
fn a_ring_is_as_wide_as_its_size_and_fades_at_its_edges() {
    let ring = mesh("shape: Ring(width: 0.5), facing: Camera", "blend: Alpha");
    ring.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
    ring.assert_at(0.4, 0.0, CLEAR);
    ring.assert_at(0.6, 0.0, WHITE);
    // The pixel's centre is 24.5 pixels out, which is 0.469 of the way in from the outer edge. That
    // lies between the fade's values of 5/32 at a quarter and 1/2 at a half.
    let faded = mesh("shape: Ring(width: 0.5), facing: Camera, fade_edges: (0, 1)", "blend: Alpha");
    faded.assert_at(0.76, 0.0, [0.457; 4]);
}

#[test]
fn a_texture_is_upright_on_a_sphere_and_on_a_planar_disc() {
    for fields in ["shape: Sphere", "shape: Disc(planar_uv: true), facing: Camera"] {
        let image = mesh(fields, "blend: Cutout(), texture: \"quadrants\"");
        let places = [(-0.4, 0.4), (0.4, 0.4), (-0.4, -0.4), (0.4, -0.4)];
        for ((x, y), color) in places.into_iter().zip(QUADRANTS) {
            image.assert_at(x, y, color);
        }
    }
}

#[test]
fn a_dome_stands_on_its_particle_and_shows_both_sides() {
    let dome = mesh("shape: Dome()", "color: (0.25, 0, 0, 1)");
    dome.assert_at(0.1, 0.5, [0.5, 0.0, 0.0, 0.0]);
    dome.assert_at(0.1, -0.1, CLEAR);
}

#[test]
fn the_bounds_of_a_tall_mesh_hold_all_of_it() {
    let pillar = TestScene::sprite("form: GeneratedMesh(shape: Cylinder(height: 3)), size: 2");
    let [low, high] = pillar.play(|_, _, player| player.bounds().unwrap().unwrap());
    assert_eq!((low.y, high.y), (0.0, 6.0));
}
