//! At a corner, a strip covers each pixel within half its width of the spine exactly once.

use glam::Vec2;

use super::harness::*;

const HALF_WIDTH: f32 = 0.25;

/// A ribbon through `points`, from the tail.
fn ribbon(points: &[Vec2], look: &str) -> TestScene {
    let list: String =
        points.iter().map(|it| format!("vec3f({:?}, {:?}, 0.0),", it.x, it.y)).collect();
    let source = format!(
        "fn spawn(p: ptr<function, Particle>, ctx: Context) {{ var points = array({list}); p.position = points[p.id]; }}"
    );
    let fields = format!("{KERNEL}, emission: [Burst(count: {})]", points.len());
    TestScene::of([emitter(&fields, &format!("size: 0.5, {look}"))]).kernel(&source)
}

/// The spine and picture of two arms 1.5 m long that meet at `degrees`, with points `spacing` apart.
fn corner(degrees: f32, spacing: f32) -> (Vec<Vec2>, Rendering) {
    // Its values are uniforms, so that one pipeline serves every corner.
    const SOURCE: &str = "struct Params { half_angle: f32, spacing: f32, count: f32 }
        var<uniform> params: Params;
        fn spawn(p: ptr<function, Particle>, ctx: Context) {
            let index = f32(p.id) - params.count;
            let angle = 0.3 + params.half_angle * sign(index);
            p.position = vec3f(-0.7, -0.2, 0.0) + vec3f(cos(angle), sin(angle), 0.0) * abs(index) * params.spacing;
        }";
    let (half_angle, count) = ((degrees / 2.0).to_radians(), (1.5 / spacing) as i32);
    let point = |index: i32| {
        let direction = Vec2::from_angle(0.3 + half_angle * index.signum() as f32);
        Vec2::new(-0.7, -0.2) + direction * (index.abs() as f32 * spacing)
    };
    let values = format!(r#""half_angle": {half_angle}, "spacing": {spacing}, "count": {count}"#);
    let fields = format!(
        "kernels: [Kernel(file: \"k\", values: {{{values}}})], emission: [Burst(count: {})]",
        2 * count + 1
    );
    let scene = TestScene::of([emitter(&fields, "size: 0.5, texture: \"white\", form: Ribbon()")]);
    ((-count..=count).map(point).collect(), scene.kernel(SOURCE).render())
}

/// Checks the pixels that are not close to either end of the spine, or to the strip's outline.
#[track_caller]
fn assert_covered_once(image: &Rendering, spine: &[Vec2], name: &str) {
    let (mut inside, mut wrong) = (0, 0);
    for (x, y, pixel) in image.0.enumerate_pixels() {
        let at = Vec2::new(x as f32 - 63.5, 63.5 - y as f32) / PIXELS_PER_METRE;
        let to_segment = |pair: &[Vec2]| {
            let span = pair[1] - pair[0];
            at.distance(
                pair[0] + span * ((at - pair[0]).dot(span) / span.length_squared()).clamp(0.0, 1.0),
            )
        };
        let distance = spine.windows(2).map(to_segment).fold(f32::MAX, f32::min);
        let to_end = at.distance(spine[0]).min(at.distance(spine[spine.len() - 1]));
        if distance > HALF_WIDTH * 1.05 {
            assert_eq!(pixel.0[0], 0.0, "{name}: a spike at {at}");
        } else if distance < HALF_WIDTH * 0.95 && to_end > HALF_WIDTH * 1.5 {
            inside += 1;
            wrong += u32::from(pixel.0[0] != 1.0);
        }
    }
    // Where a vertex lies on another triangle's edge, the rasteriser may miss or repeat a pixel.
    assert!(inside > 300 && wrong <= 2, "{name}: {wrong} of {inside} pixels");
}

#[test]
fn a_ribbon_turns_any_corner_cleanly_however_close_its_points_are() {
    for degrees in [170.0, 150.0, 120.0, 90.0, 70.0, 45.0, 30.0, 20.0, 12.0, 5.0, 0.0] {
        for spacing in [1.5, 0.7, 0.3, 0.17, 0.05] {
            let (spine, image) = corner(degrees, spacing);
            assert_covered_once(&image, &spine, &format!("{degrees}° every {spacing} m"));
        }
    }
}

#[test]
fn a_bend_tighter_than_the_ribbon_is_wide_does_not_fold() {
    let arm = |side: f32| (1..8).map(move |step| Vec2::new(step as f32 * 0.2, side * 0.1));
    let bend = (0..=8).map(|step| Vec2::from_angle((90.0 + step as f32 * 22.5).to_radians()) * 0.1);
    let spine: Vec<_> = arm(1.0).rev().chain(bend).chain(arm(-1.0)).collect();
    for form in ["Ribbon()", "Ribbon(normal: (0, 0, 1))"] {
        assert_covered_once(
            &ribbon(&spine, &format!("texture: \"white\", form: {form}")).render(),
            &spine,
            form,
        );
    }
}

#[test]
fn a_soft_line_keeps_its_profile_round_a_corner() {
    let image =
        ribbon(&[[1.5, 0.0], [0.0, 0.0], [0.0, 1.5]].map(Vec2::from), "form: Ribbon()").render();
    assert!(image.max().x <= 1.0);
    // Each of these pixels' centres is 0.11 m from the spine.
    for (x, y) in [(1.0, 0.11), (0.11, 0.11), (-0.078, -0.078), (-0.11, 1.0)] {
        assert_near(image.at(x, y).x, (1.0 - (0.11f32 / HALF_WIDTH).powi(2)).powi(2), 0.05);
    }
}

#[test]
fn a_trail_is_no_brighter_where_its_particle_bounced() {
    for segments in [6, 12, 60] {
        let fields = "shape: Cone(angle: 0), rotation: (0, 0, -150), position: (-0.6, 1, 0), speed: 2.5, lifetime: 2,
            collision: Collision(bounce: 1, friction: 0)";
        let trail = format!(
            "seconds: 1, segments: {segments}, texture: \"white\", width_over_length: Curve()"
        );
        let scene = TestScene::of([emitter(
            fields,
            &format!("size: 0.5, form: Hidden, trail: Trail({trail})"),
        )]);
        let image = scene.among("Plane(height: 0)").with(|it| it.level = false).at(1.0).render();
        let count = |light| image.pixels().filter(|it| it.x == light).count();
        assert!(
            count(1.0) > 900 && count(2.0) <= 3,
            "{segments}: {} and {}",
            count(1.0),
            count(2.0)
        );
    }
}
