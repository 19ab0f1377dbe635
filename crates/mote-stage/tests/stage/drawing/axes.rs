//! Size and rotation on three axes, what hook kernels set, and held particles, as they are drawn.

use super::harness::*;

const CARD: &str = "size: 2, texture: \"quadrants\", blend: Alpha";
const RISING: &str = "keys: [(0, 0), (1, 1)]";

#[test]
fn each_axis_scales_a_sprite_and_a_mesh_at_birth_and_over_life() {
    let axes = format!("size_by_axis: SizeByAxis(x: 1.5, y_over_life: Curve({RISING}), z: 0.01)");
    for form in ["Billboard", "Mesh(file: \"cube\", facing: Upright)"] {
        let image = TestScene::sprite(&format!("{CARD}, form: {form}, {axes}")).at(0.25).render();
        image.assert_bounds([-1.5, -0.25, 1.5, 0.25]);
    }
}

#[test]
fn the_angles_at_birth_by_spin_and_over_life_add_up() {
    // 30° + 60°/s × 0.5 s + 60° × 0.5 is a quarter turn, which brings the top right to the top left.
    let turn = format!("z: 30, z_spin: 60, z_over_life: Curve({RISING}, scale: 60)");
    let look = format!("{CARD}, rotation_by_axis: RotationByAxis({turn})");
    let image = TestScene::sprite(&look).at(0.5).render();
    image.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
    image.assert_at(-0.5, 0.5, GREEN);
}

#[test]
fn a_tilted_sprite_is_foreshortened() {
    // At 60° its top is 0.5 m up and 0.866 m nearer, so it is seen 1.219 times as large; its foot 0.848 times.
    let look = format!("{CARD}, rotation_by_axis: RotationByAxis(x: 60)");
    TestScene::sprite(&look).render().assert_bounds([-1.219, -0.424, 1.219, 0.609]);
}

#[test]
fn a_mesh_turns_about_x_then_y_then_z_and_spins_in_its_own_plane() {
    let disc = |look: &str| {
        let form = "form: GeneratedMesh(shape: Disc(planar_uv: true))";
        TestScene::sprite(&format!("{CARD}, {form}, {look}")).render()
    };
    disc("rotation_by_axis: RotationByAxis(x: 90)").assert_at(-0.4, 0.4, RED);
    disc("rotation_by_axis: RotationByAxis(x: 90), angle: 90").assert_at(-0.4, 0.4, GREEN);
    // Stood up, seen from behind, and then turned: the top left goes to the top right and back.
    let all = disc("rotation_by_axis: RotationByAxis(x: 90, y: 180, z: 90)");
    all.assert_at(-0.4, 0.4, RED);
    all.assert_at(0.4, 0.4, BLUE);
}

#[test]
fn a_hook_sets_the_rotation_the_scale_and_the_frame() {
    let kernel = "
        fn spawn(p: ptr<function, Particle>, ctx: Context) { set_scale(p, get_scale(p) * vec3f(1.5, 0.5, 1)); }
        fn update(p: ptr<function, Particle>, ctx: Context) {
            set_rotation(p, get_rotation(p) + vec3f(0, 0, 180 * ctx.dt));
            if ctx.time > 0.2 { set_frame(p, 5.5); }
        }";
    let look = format!("{CARD}, flipbook: Flipbook(columns: 2, rows: 2, blend_frames: true)");
    let scene = TestScene::of([emitter(KERNEL, &look)]).kernel(kernel);
    let first = scene.render();
    first.assert_bounds([-1.5, -0.5, 1.5, 0.5]);
    first.assert_at(0.0, 0.0, RED);
    // Frame 5.5 of four is half way from the second to the third.
    let later = scene.at(0.5).render();
    later.assert_bounds([-0.5, -1.5, 0.5, 1.5]);
    later.assert_at(0.0, 0.0, [0.0, 0.5, 0.5, 1.0]);
}

#[test]
fn a_held_particle_waits_on_its_curves_and_spins_on() {
    let fields = "duration: 2, until_stopped: UntilStopped(hold_at: 0.3)";
    let look = format!(
        "{CARD}, aspect: 0.5, flipbook: Flipbook(columns: 2, rows: 2), size_over_life: Curve({RISING}),
         spin: 60, spin_over_life: Curve(keys: [(0, 1), (1, 1)])"
    );
    let scene = TestScene::of([emitter(fields, &look)]);
    let held = scene.clone().at(1.5).render();
    held.assert_bounds([-0.15, -0.3, 0.15, 0.3]);
    held.assert_at(0.0, 0.0, GREEN);
    // Let go at 2 s, it is at 0.7 of its life 0.4 s later, and gone after 0.7 s.
    let leaving = scene.clone().at(2.4).render();
    leaving.assert_at(0.0, 0.0, BLUE);
    assert_near(leaving.sum().w / PIXELS_PER_METRE.powi(2), 1.4 * 0.7, 0.03);
    assert_eq!(scene.at(2.75).render().sum().w, 0.0);
}
