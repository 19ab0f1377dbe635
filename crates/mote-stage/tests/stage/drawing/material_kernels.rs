//! Material kernels, on pixels. A card is 2 m wide, so its UV at (x, y) is (0.5 + x / 2, 0.5 − y / 2).

use glam::Vec3;
use mote_stage::Camera;

use super::harness::*;

const MATERIAL: &str = "material: Kernel(file: \"m\")";
const WALL: &str = "Plane(height: -0.5, normal: (0, 0, 1))";

fn shading(body: &str) -> String {
    format!("fn shade(s: Surface) -> vec4f {{ {body} }}")
}

fn card(source: &str) -> TestScene {
    card_with("", source)
}

fn card_with(values: &str, source: &str) -> TestScene {
    let material = format!("material: Kernel(file: \"m\", values: {{{values}}})");
    TestScene::sprite(&format!("size: 2, blend: Alpha, {material}")).kernel_named("m", source)
}

fn ribbon(fields: &str, look: &str) -> String {
    let fields = format!("emission: [Continuous(rate: 20)], speed: 2, {RIGHTWARD}, {fields}");
    emitter(&fields, &format!("form: Ribbon(), size: 1, {look}"))
}

#[test]
fn returning_the_colour_draws_the_plain_look_in_every_form_and_blend() {
    let moving = format!("speed: 2, {RIGHTWARD}");
    let tinted =
        "color: (1, 0.5, 0.25, 0.75), color_over_life: Gradient(alphas: [(0, 1), (1, 0.2)])";
    let scenes = |material: &str| {
        let sprite =
            |look: &str| emitter(&moving, &format!("size: 1.5, {tinted}, {look}, {material}"));
        let trail =
            format!("form: Hidden, size: 1, {tinted}, trail: Trail(blend: Alpha, {material})");
        [
            sprite("near_fade: 6"),
            sprite(
                "blend: Alpha, texture: \"ramp\", erosion: Erosion(), light: Light(), scroll: (1, 0)",
            ),
            sprite("blend: Premultiplied, texture: \"ramp\", form: Stretched(seconds: 0.2)"),
            sprite(
                "blend: Multiply, texture: \"quadrants\", flipbook: Flipbook(columns: 2, rows: 2)",
            ),
            sprite(
                "blend: Cutout(threshold: 0.2), texture: \"ramp\", form: Flat(normal: (0, 0, 1))",
            ),
            sprite("blend: Cutout(threshold: 0.2), form: Mesh(file: \"cube\"), light: Light()"),
            sprite("blend: Alpha, form: GeneratedMesh(facing: Camera, fade_edges: (0.5, 0.5))"),
            sprite("blend: Distortion(strength: 0.5)"),
            ribbon("", &format!("blend: Alpha, {tinted}, {material}")),
            sprite("blend: Alpha, form: Beam(from: (-2, 0, 0), forks: Forks(opacity: 0.3))"),
            emitter(&moving, &trail),
        ]
    };
    for (plain, shaded) in scenes("").into_iter().zip(scenes(MATERIAL)) {
        let render = |emitters: &[&String]| {
            let backdrop =
                emitter("position: (0, 0, -1)", "size: 3, blend: Alpha, texture: \"quadrants\"");
            let scene = TestScene::of(emitters.iter().map(|it| it.to_string()).chain([backdrop]));
            scene.kernel_named("m", &shading("return s.color;")).at(0.4).render()
        };
        let (wanted, got) = (render(&[&plain]), render(&[&shaded]));
        assert!(wanted.difference(&render(&[])) > 0.005, "{plain} shows nothing");
        assert!(wanted.difference(&got) < 0.001, "{shaded}: {}", wanted.difference(&got));
    }
}

#[test]
fn the_surface_is_in_world_space_however_far_from_the_origin() {
    let source = "var<uniform> shown: u32;
        fn shade(s: Surface) -> vec4f {
            let far = vec3f(1000.0, 0.0, 0.0);
            let all = array(vec3f(s.uv, 0.0), s.position - far, s.normal, s.to_camera, s.vertex_color.rgb, s.center - far + 0.5,
                to_emitter(s.position), vec3f(s.screen_uv, 0.0));
            return vec4f(all[shown], 1.0);
        }";
    // The camera looks along −X, so the view's right is −Z.
    let wanted = [
        [0.25, 0.25, 0.0],
        [0.0, 0.5, 0.5],
        [1.0, 0.0, 0.0],
        [0.99, 0.0, 0.0],
        [1.0; 3],
        [0.5; 3],
        [0.0, 0.5, 0.5],
        [0.375, 0.375, 0.0],
    ];
    for (shown, [r, g, b]) in wanted.into_iter().enumerate() {
        let material = format!("material: Kernel(file: \"m\", values: {{\"shown\": {shown}}})");
        let look = format!("size: 2, blend: Alpha, {material}");
        let mut scene = TestScene::of([emitter("position: (1000, 0, 0)", &look)]);
        scene.camera = Camera::looking_at(Vec3::X * (1000.0 + DISTANCE), Vec3::X * 1000.0);
        scene.kernel_named("m", source).render().assert_at(-0.5, 0.5, [r, g, b, 1.0]);
    }
}

#[test]
fn the_surface_has_the_particle_s_clocks_and_id() {
    let fields = "start: 0.25, lifetime: 2, emission: [Burst(count: 4)]";
    let source = shading("return vec4f(s.age, s.time * s.lifetime, s.life, f32(s.id == 3u));");
    let scene = TestScene::of([emitter(fields, &format!("size: 2, {MATERIAL}"))]);
    scene.kernel_named("m", &source).at(0.75).render().assert_at(0.0, 0.0, [0.5, 1.5, 0.25, 0.0]);
}

#[test]
fn the_look_s_light_fades_and_blend_apply_to_what_is_returned() {
    let through = |look: &str| {
        let scene = TestScene::sprite(&format!("size: 2, color: (0, 0, 0, 0), {look}, {MATERIAL}"));
        scene.kernel_named("m", &shading("return vec4f(1.0, 0.5, 0.0, 0.5);")).over(0.5)
    };
    through("blend: Additive").render().assert_at(0.9, 0.9, [1.0, 0.75, 0.5, 1.0]);
    through("blend: Alpha").render().assert_at(0.9, 0.9, [0.75, 0.5, 0.25, 1.0]);
    through("blend: Premultiplied").render().assert_at(0.0, 0.0, [1.25, 0.75, 0.25, 1.0]);
    through("blend: Cutout(threshold: 0.4)").render().assert_at(0.0, 0.0, [1.0, 0.5, 0.0, 1.0]);
    for baseline in [false, true] {
        let scene = TestScene { baseline, ..through("blend: Multiply") };
        scene.render().assert_at(0.0, 0.0, [0.5, 0.375, 0.25, 1.0]);
    }
    let near = through("near_fade: 4").from([0.0, 0.0, 3.0]);
    near.render().assert_at(0.0, 0.0, [0.75, 0.625, 0.5, 1.0]);
    let lighting = mote_runtime::Lighting::new(Vec3::Z, Vec3::splat(2.0), Vec3::ZERO);
    let lit = through("light: Light()").with(|it| it.lighting = lighting);
    lit.render().assert_at(0.0, 0.0, [1.5, 1.0, 0.5, 1.0]);
}

#[test]
fn uniforms_of_every_kind_reach_each_use_apart() {
    let source = "struct Params {
            amount: f32, // @default(0.25)
            is_on: u32, // @toggle
            tint: vec4f,
            turn: mat2x2f,
            curve: Curve,
            gradient: Gradient,
        }
        var<uniform> params: Params;
        fn shade(s: Surface) -> vec4f {
            let ramps = vec3f(0.0, sample_curve(params.curve, s.uv.x), sample_gradient(params.gradient, s.uv.x).b);
            return vec4f((ramps + vec3f(params.amount + f32(params.is_on), 0.0, 0.0)) * params.tint.rgb * params.turn[1].y, 1.0);
        }";
    let at = |x: f32, values: &str| {
        let material = format!("material: Kernel(file: \"m\", values: {{{values}}})");
        emitter(&format!("position: ({x}, 0, 0)"), &format!("size: 2, blend: Alpha, {material}"))
    };
    let values = "\"is_on\": true, \"tint\": (0.2, 1, 1), \"turn\": (1, 0, 0, 2), \"curve\": Curve(keys: [(0, 0), (1, 1)]),
        \"gradient\": Gradient(colors: [(0, 0, 0, 1), (1, 0, 0, 0)])";
    let image = TestScene::of([at(-1.0, ""), at(1.0, values)]).kernel_named("m", source).render();
    image.assert_at(-1.0, 0.0, [0.25, 1.0, 1.0, 1.0]);
    image.assert_at(0.49, 0.0, [0.5, 0.5, 1.5, 1.0]);
}

fn sampling(annotation: &str, file: &str, expression: &str) -> TestScene {
    let source = format!(
        "var image: texture_2d<f32>; // {annotation}\nvar edges: sampler; // {annotation}\n{}",
        shading(&format!("return vec4f(({expression}).rgb, 1.0);"))
    );
    card_with(&format!("\"image\": \"{file}\""), &source)
}

#[test]
fn a_sampler_repeats_clamps_or_mirrors() {
    let at = |annotation, x| {
        let image = sampling(annotation, "quadrants", "textureSample(image, edges, s.uv * 2.0)");
        image.render().at(x, 0.75).to_array()
    };
    assert_eq!([at("", 0.25), at("", 0.75)], [RED, GREEN]);
    assert_eq!([at("@clamp", 0.25), at("@clamp", 0.75)], [GREEN, GREEN]);
    assert_eq!([at("@mirror", 0.25), at("@mirror", 0.75)], [GREEN, RED]);
}

#[test]
fn a_repeating_texture_is_filtered_across_its_edge() {
    let at_edge = "textureSampleLevel(image, edges, vec2f(0.0, 0.25), 0.0)";
    sampling("", "quadrants", at_edge).render().assert_at(0.0, 0.0, [0.5, 0.5, 0.0, 1.0]);
    sampling("@nearest", "quadrants", at_edge).render().assert_at(0.0, 0.0, RED);
    // A corner mixes all four quadrants, and an edge two.
    let at = |uv| format!("textureSampleGrad(image, edges, {uv}, vec2f(0.0), vec2f(0.0))");
    let sum = format!("({} + {}) / 2.0", at("vec2f(0.0)"), at("vec2f(0.25, 1.0)"));
    sampling("", "quadrants", &sum).render().assert_at(0.0, 0.0, [0.5, 0.25, 0.5, 1.0]);
}

/// Without nested sampling loops, Mesa 22's software driver takes minutes over fewer samples than this.
#[test]
fn a_material_may_sample_many_times() {
    let pair = |n| {
        format!("textureSample(image, edges, s.uv + {n}.0) + look_texture(s.uv * {n}e-3 + 0.49)")
    };
    let mean = format!("({}) / 20.0", (0..10).map(pair).collect::<Vec<_>>().join(" + "));
    sampling("", "quadrants", &mean).render().assert_at(-0.5, 0.5, [1.0, 0.5, 0.5, 1.0]);
}

#[test]
fn a_texture_has_mip_levels_a_size_and_straight_alpha() {
    let render = |annotation, file, expression| {
        let scene = sampling(annotation, file, expression).texture("grey", [1, 1], |_, _| [128; 4]);
        scene.render()
    };
    let mean = [0.5, 0.5, 0.5, 1.0];
    render("", "quadrants", "textureSample(image, edges, s.uv * 100.3)").assert_at(0.3, 0.3, mean);
    render("", "quadrants", "textureSampleBias(image, edges, s.uv, 8.0)").assert_at(0.5, 0.5, mean);
    render("", "quadrants", "textureLoad(image, vec2(15, 16), 0)").assert_at(0.0, 0.0, BLUE);
    let size = "vec3f(vec2f(textureDimensions(image)) / 64.0, 0.0)";
    render("", "quadrants", size).assert_at(0.0, 0.0, [0.5, 0.5, 0.0, 1.0]);
    let plain = "textureSample(image, edges, s.uv)";
    render("", "grey", plain).assert_at(0.0, 0.0, [0.216, 0.216, 0.216, 1.0]);
    render("@raw", "grey", plain).assert_at(0.0, 0.0, mean);
    render("", "", plain).assert_at(0.0, 0.0, WHITE);
}

#[test]
fn derivatives_hold_beside_discarded_pixels() {
    let body = "if u32(s.screen_uv.x * 128.0) % 2u == 1u { discard; }
        return vec4f(dpdx(s.uv.x) * 64.0, dpdy(s.uv.y) * 32.0, fwidth(s.position.x) * 8.0, 1.0);";
    let image = card(&shading(body)).render();
    image.assert_at(0.01, 0.0, [1.0, 0.5, 0.25, 1.0]);
    image.assert_at(0.04, 0.0, CLEAR);
}

#[test]
fn derivatives_hold_along_the_edges_of_triangles() {
    let source = "var<uniform> tiling: f32; // @default(3)
        fn shade(s: Surface) -> vec4f {
            let uv = s.uv * tiling + s.time + s.lifetime + s.particle_color.r;
            return vec4f(fwidth(uv), 0.0, 1.0);
        }";
    let widest = |scene: TestScene| scene.kernel_named("m", source).at(0.9).render().max();
    let (look, across) = (format!("blend: Alpha, {MATERIAL}"), 3.0 / PIXELS_PER_METRE);
    let mesh = TestScene::sprite(&format!(
        "size: 1, form: GeneratedMesh(shape: Plane, facing: Camera), {look}"
    ));
    assert_near(widest(mesh).x, across, 0.02);
    // Past a segment's end, v is a distance from that end, so it can change along both axes at once.
    let on_ribbon = widest(TestScene::of([ribbon("", &look)])).y;
    assert!((across * 0.98..across * 2f32.sqrt()).contains(&on_ribbon), "{on_ribbon}");
}

#[test]
fn a_colour_that_is_not_a_number_is_drawn_as_black() {
    let body = "return vec4f(bitcast<f32>(0x7fc00000u + s.id), -1.0, 0.5, 2.0);";
    card(&shading(body)).render().assert_at(0.0, 0.0, [0.0, 0.0, 0.5, 1.0]);
}

#[test]
fn the_depth_behind_reaches_the_level_or_a_cut_out() {
    let source = shading("return vec4f(min(s.depth_behind, 2.0), depth_fade(s, 2.0), 0.0, 1.0);");
    card(&source).among(WALL).render().assert_at(0.0, 0.0, [0.5, 0.25, 0.0, 1.0]);
    let mut scene = card(&source);
    scene
        .emitters
        .push(emitter("position: (0, 0, -1)", "size: 1, blend: Cutout(), texture: \"white\""));
    scene.render().assert_at(0.0, 0.0, [1.0, 0.5, 0.0, 1.0]);
    scene.render().assert_at(0.9, 0.0, [2.0, 1.0, 0.0, 1.0]);
}

#[test]
fn one_perlin_noise_is_the_first_of_the_three() {
    let body = "let at = s.position * 9.0 + 0.3;
        return vec4f(abs(perlin_noise(at) - perlin_noise3(at).x) * 1000.0, abs(perlin_noise(at)), 0.0, 1.0);";
    let most = card(&shading(body)).render().max();
    assert!(most.x < 0.01 && most.y > 0.5, "{most}");
}

#[test]
fn the_helpers_pan_turn_and_find_the_rim() {
    let at = |expression: &str, x, y, [r, g]: [f32; 2]| {
        let scene = card(&shading(&format!("return vec4f({expression}, 0.0, 1.0);")));
        scene.render().assert_at(x, y, [r, g, 0.0, 1.0]);
    };
    at("fract(pan(s.uv, vec2f(1.0, 0.5), 0.25))", 0.0, 0.0, [0.25, 0.625]);
    at("polar_uv(s.uv)", 0.49, 0.0, [0.25, 0.5]);
    at("rotate_uv(s.uv, 90.0)", 0.0, 0.5, [0.75, 0.5]);
    // On a ball 0.6 of the way out, the normal is (0.6, 0, 0.8), and the camera lies along (−0.123, 0, 0.992).
    at("fresnel(s, 1.0), fresnel(s, 2.0)", 0.6, 0.0, [0.28, 0.078]);
    at("smooth_edge(0.6, s.uv.x), smooth_edge(0.4, s.uv.x)", 0.0, 0.0, [0.0, 1.0]);
}

const HOOK: &str = "var<private> other: vec3f; // @attribute
    var<private> heat: f32 = 0.125; // @attribute
    var<private> pair: vec2u; // @attribute
    fn spawn(p: ptr<function, Particle>, ctx: Context) { other = vec3f(9.0); pair = vec2(1u, 2u); }
    fn update(p: ptr<function, Particle>, ctx: Context) { heat += ctx.dt; }";

#[test]
fn an_attribute_is_read_from_the_hook_that_has_it() {
    let source = "var<private> pair: vec2u; // @attribute
        var<private> heat: f32; // @attribute
        var<private> unset: f32 = 0.75; // @attribute
        fn shade(s: Surface) -> vec4f { return vec4f(heat, f32(pair.y) / 4.0, unset, 1.0); }";
    let earlier = "var<private> first: vec4f; // @attribute
        fn spawn(p: ptr<function, Particle>, ctx: Context) { first = vec4f(5.0); }";
    let stack = "kernels: [Kernel(file: \"earlier\"), Kernel(file: \"k\")]";
    let render = |emitter| {
        let scene = TestScene::of([emitter]).kernel(HOOK).kernel_named("earlier", earlier);
        scene.kernel_named("m", source).at(0.5).render()
    };
    let look = format!("blend: Alpha, {MATERIAL}");
    render(emitter(stack, &format!("size: 2, {look}"))).assert_at(
        0.0,
        0.0,
        [0.625, 0.5, 0.75, 1.0],
    );
    // Along a ribbon it runs from one particle's to the next's. At 2 m/s, x is twice the age.
    let image = render(ribbon(stack, &look));
    image.assert_at(0.25, 0.0, [0.25, 0.5, 0.75, 1.0]);
    assert_near(image.at(0.27, 0.0).x - image.at(0.24, 0.0).x, 1.0 / 64.0, 0.1);
}

#[test]
fn displace_moves_meshes_and_strips_even_into_view_but_not_sprites() {
    let source = "fn shade(s: Surface) -> vec4f { return vec4f(1.0); }
        fn displace(v: ptr<function, Vertex>) { v.position.y += 20.0 + v.age * 0.0; }";
    let render = |emitter| TestScene::of([emitter]).kernel_named("m", source).at(0.5).render();
    for blend in ["Alpha", "Cutout()"] {
        let form = "GeneratedMesh(shape: Plane, facing: Camera)";
        let look = format!("size: 1, form: {form}, blend: {blend}, {MATERIAL}");
        render(emitter("position: (0, -19, 0)", &look)).assert_bounds([-0.5, 0.5, 0.5, 1.5]);
    }
    let strip = ribbon("position: (0, -19, 0)", &format!("blend: Alpha, {MATERIAL}"));
    render(strip.replace("Ribbon()", "Ribbon(normal: (0, 0, 1))")).assert_at(0.5, 1.0, WHITE);
    render(emitter("", &format!("size: 1, {MATERIAL}"))).assert_bounds([-0.5, -0.5, 0.5, 0.5]);
}

#[test]
fn materials_and_plain_looks_share_one_depth_order() {
    let layer = |z: f32, look: &str| {
        emitter(&format!("position: (0, 0, {z})"), &format!("size: 2, blend: Alpha, {look}"))
    };
    let scene = TestScene::of([
        layer(0.3, "material: Kernel(file: \"red\")"),
        layer(0.0, "material: Kernel(file: \"red\")"),
        layer(0.2, "texture: \"white\", color: (0, 0, 1, 0.5)"),
        layer(0.1, "material: Kernel(file: \"green\")"),
    ]);
    let scene = scene.kernel_named("red", &shading("return vec4f(1.0, 0.0, 0.0, 0.5);"));
    let scene = scene.kernel_named("green", &shading("return vec4f(0.0, 1.0, 0.0, 0.5);"));
    scene.render().assert_at(0.0, 0.0, [0.5625, 0.125, 0.25, 0.9375]);
}

#[test]
fn the_views_for_baking_take_their_coverage_from_the_material() {
    let scene = card(&shading("return vec4f(1.0, 1.0, 1.0, f32(s.uv.x > 0.5));"));
    for show in [mote_runtime::Show::Normals, mote_runtime::Show::Motion] {
        scene
            .clone()
            .with(|it| it.drawing.show = show)
            .render()
            .assert_bounds([0.0, -1.0, 1.0, 1.0]);
    }
}

#[test]
fn a_missing_material_leaves_the_plain_look() {
    let scene =
        TestScene::sprite(&format!("size: 2, blend: Alpha, texture: \"white\", {MATERIAL}"));
    scene.render().assert_at(0.0, 0.0, WHITE);
}
