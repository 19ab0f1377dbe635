//! Half resolution, and the views that show something other than colour.

use mote_runtime::Show;

use super::studio::*;

#[test]
fn half_resolution_keeps_the_smoke_and_the_edges_of_the_level() {
    let fields = "emission: [Burst(count: 40)], shape: Box(size: (3, 3, 1))";
    let smoke = emitter(fields, "size: 2, blend: Alpha, light: Light(), soft_edge: 0.2");
    let pole = "Box(position: (0, 0, 2), size: (0.1, 9, 0.1), rotation: (0, 0, 20))";
    for size in [[128, 128], [131, 97]] {
        let shot = Shot { size, ..Shot::of([smoke.clone()]).among(pole) };
        let (full, half) = (shot.take(), shot.with(|it| it.drawing.half_resolution = true).take());
        assert!((1e-4..0.03).contains(&full.difference(&half)), "{}", full.difference(&half));
        let worst = full.pixels().zip(half.pixels()).map(|(a, b)| (a - b).abs().max_element());
        let worst = worst.fold(0.0, f32::max);
        assert!(worst < 0.25, "{worst}");
    }
}

#[test]
fn half_resolution_leaves_uncovered_sparks_sharp() {
    let sparks =
        emitter("emission: [Burst(count: 500)], shape: Box(size: (4, 4, 0))", "size: 0.03");
    let shot = Shot::of([sparks]);
    assert!(shot.take() == shot.with(|it| it.drawing.half_resolution = true).take());
}

fn showing(show: Show, shot: Shot) -> Photo {
    shot.with(|it| it.drawing.show = show).take()
}

#[test]
fn overdraw_counts_every_quad_over_a_pixel() {
    let blends = ["Additive", "Alpha", "Multiply", "Cutout()", "Distortion()"];
    let sprites = blends.map(|blend| emitter("", &format!("size: 1, blend: {blend}")));
    let cube = emitter("", "size: 2, blend: Cutout(), form: Mesh(file: \"cube\", facing: Upright)");
    let photo = showing(Show::Overdraw, Shot::of(sprites.into_iter().chain([cube])));
    assert_eq!([0.45, 0.7, 1.9].map(|x| photo.at(x, 0.4).x * 16.0), [7.0, 2.0, 0.0]);
}

#[test]
fn a_wireframe_shows_only_edges() {
    let photo = showing(Show::Wireframe, Shot::sprite("size: 2"));
    assert!(photo.at(0.99, 0.3).w > 0.5 && photo.at(0.3, -0.99).w > 0.5);
    photo.assert_at(0.1, 0.3, CLEAR);
}

#[test]
fn the_view_of_normals_is_in_the_camera_s_space() {
    let photo =
        showing(Show::Normals, Shot::sprite("size: 2, texture: \"white\", color: (9, 0, 0, 0.5)"));
    photo.assert_at(0.0, 0.0, [0.25, 0.25, 0.5, 0.5]);
    photo.assert_at(-0.6, 0.0, [0.1, 0.25, 0.45, 0.5]);
    photo.assert_at(0.0, 0.6, [0.25, 0.4, 0.45, 0.5]);
}

#[test]
fn playing_gives_the_picture_that_seeking_gives_to_the_bit() {
    let spray = "emission: [Continuous(rate: 400)], speed: (1, 3), lifetime: (0.2, 0.6)";
    let shot = Shot::of([
        emitter(
            "emission: [Burst(count: 200)], speed: 2, lifetime: 0.95",
            "size: 0.5, blend: Alpha, light: Light()",
        ),
        emitter(
            spray,
            "size: (0.02, 0.5), color: (0.3, 0.2, 0.1, 1), texture: \"ramp\", trail: Trail()",
        ),
    ]);
    let played = shot.play(|gpu, stage, player| {
        for _ in 0..9 {
            player.advance(0.109_375);
            player.work(std::time::Duration::MAX).unwrap();
        }
        shot.draw(gpu, stage, player)
    });
    assert!(played.sum().x > 100.0 && played == shot.at(0.984_375).take());
}
