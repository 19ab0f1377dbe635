//! The views that show something other than colour.

use mote_runtime::Show;

use super::harness::*;

fn showing(show: Show, scene: TestScene) -> Rendering {
    scene.with(|it| it.drawing.show = show).render()
}

#[test]
fn overdraw_counts_every_quad_over_a_pixel() {
    let blends = ["Additive", "Alpha", "Multiply", "Cutout()", "Distortion()"];
    let sprites = blends.map(|blend| emitter("", &format!("size: 1, blend: {blend}")));
    let cube = emitter("", "size: 2, blend: Cutout(), form: Mesh(file: \"cube\", facing: Upright)");
    let image = showing(Show::Overdraw, TestScene::of(sprites.into_iter().chain([cube])));
    assert_eq!([0.45, 0.7, 1.9].map(|x| image.at(x, 0.4).x * 16.0), [7.0, 2.0, 0.0]);
}

#[test]
fn a_wireframe_shows_only_edges() {
    let image = showing(Show::Wireframe, TestScene::sprite("size: 2"));
    assert!(image.at(0.99, 0.3).w > 0.5 && image.at(0.3, -0.99).w > 0.5);
    image.assert_at(0.1, 0.3, CLEAR);
}

#[test]
fn the_view_of_normals_is_in_the_camera_s_space() {
    let image = showing(
        Show::Normals,
        TestScene::sprite("size: 2, texture: \"white\", color: (9, 0, 0, 0.5)"),
    );
    image.assert_at(0.0, 0.0, [0.25, 0.25, 0.5, 0.5]);
    image.assert_at(-0.6, 0.0, [0.1, 0.25, 0.45, 0.5]);
    image.assert_at(0.0, 0.6, [0.25, 0.4, 0.45, 0.5]);
}

#[test]
fn playing_gives_the_picture_that_seeking_gives_to_the_bit() {
    let spray = "emission: [Continuous(rate: 400)], speed: (1, 3), lifetime: (0.2, 0.6)";
    let scene = TestScene::of([
        emitter(
            "emission: [Burst(count: 200)], speed: 2, lifetime: 0.95",
            "size: 0.5, blend: Alpha, light: Light()",
        ),
        emitter(
            spray,
            "size: (0.02, 0.5), color: (0.3, 0.2, 0.1, 1), texture: \"ramp\", trail: Trail()",
        ),
    ]);
    let played = scene.play(|gpu, stage, player| {
        for _ in 0..9 {
            player.advance(0.109_375);
            player.work(std::time::Duration::MAX).unwrap();
        }
        scene.draw(gpu, stage, player)
    });
    assert!(played.sum().x > 100.0 && played == scene.at(0.984_375).render());
}
