//! Tiles give the rasteriser's picture, with fewer samples.

use glam::Vec4;
use mote_runtime::{
    DrawPath,
    authoring::{Channels, Image, SampleCounter, SampleCounts},
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::harness::*;

/// The light in which the paths' pictures may differ, as a share of the whole.
const TOLERANCE: f32 = 0.01;

const KERNEL_WITH_DERIVATIVES: &str = "
    var<private> calls = 1.0;
    fn shade(s: Surface) -> vec4f {
        calls += 1.0;
        if s.uv.x < 0.2 { discard; }
        let slopes = min(vec2(length(dpdx(s.uv)), fwidth(s.uv.y)) * 4.0, vec2(1.0));
        return vec4(s.color.rgb * vec3(slopes, 1.0) * calls, s.color.a * look_texture(s.uv * 0.5).a);
    }
    fn displace(v: ptr<function, Vertex>) { v.position += v.normal * 0.05; }";

fn on(path: DrawPath, scene: &TestScene) -> TestScene {
    scene.clone().with(|it| (it.drawing.path, it.drawing.compute_pixels) = (path, 0.0))
}

fn counts(scene: &TestScene) -> SampleCounts {
    scene.play(|gpu, stage, player| {
        let counter = SampleCounter::default();
        player.set_sample_counter(Some(counter.clone()));
        scene.draw(gpu, stage, player);
        player.set_sample_counter(None);
        counter.take().unwrap()
    })
}

fn card(z: f32, look: &str) -> String {
    emitter(&format!("position: (0, 0, {z})"), &format!("texture: \"white\", {look}"))
}

/// `count` cards at one place.
fn stack(count: u32, z: f32, look: &str) -> String {
    let fields = format!("emission: [Burst(count: {count})], position: (0, 0, {z})");
    emitter(&fields, &format!("texture: \"white\", {look}"))
}

fn any_emitter() -> impl Strategy<Value = String> {
    let form = select(vec![
        "angle: (0, 360)",
        "form: Stretched(seconds: 0.3)",
        "form: Flat(normal: (1, 2, 1))",
        "form: Axis()",
        "form: Ribbon()",
        "trail: Trail()",
        "form: Mesh(file: \"cube\")",
    ]);
    let blend = select(vec!["Additive", "Alpha", "Alpha", "Premultiplied", "Multiply"]);
    let shading = select(vec![
        "",
        "texture: \"quadrants\"",
        "texture: \"ramp\", erosion: Erosion(), soft_edge: 0.5",
        "texture: \"ramp\", light: Light()",
        "texture: \"quadrants\", flipbook: Flipbook(columns: 2, rows: 2, blend_frames: true), layer: 1",
        "texture: \"ramp\", material: Kernel(file: \"k\")",
    ]);
    let (size, depth) = (select(vec![0.03, 0.15, 0.5, 1.5]), select(vec![0.0, 2.0, 9.0]));
    let color = (0.0..2.0f64, 0.0..1.0f64, 0.1..1.0f64);
    (form, blend, shading, size, depth, color, 2..60u32).prop_map(
        |(form, blend, shading, size, depth, (red, green, alpha), count)| {
            let fields = format!(
                "emission: [Burst(count: {count})], speed: 1, lifetime: 2, shape: Box(size: (4, 4, {depth}))"
            );
            let color = format!("color: ({red}, {green}, 0.5, {alpha}), other_color: (0.2, 0.9, 0.9, 0.5)");
            emitter(&fields, &format!("size: {size}, {color}, blend: {blend}, {form}, {shading}"))
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(14),
        max_shrink_iters: 40,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_paths_agree_on_any_mix(
        emitters in prop::collection::vec(any_emitter(), 1..5),
        level in select(vec!["", "Plane(normal: (1, 0, 1))", "Sphere(radius: 1)"]),
        size in select(vec![[128, 128], [150, 101]]),
    ) {
        let scene = TestScene { size, ..TestScene::of(emitters) };
        let scene = scene.kernel(KERNEL_WITH_DERIVATIVES).among(level).over(0.05).at(0.4);
        let quads = on(DrawPath::Quads, &scene).render();
        let tiles = on(DrawPath::Tiles, &scene).render_many(2);
        prop_assert!(tiles[0] == tiles[1]);
        let difference = quads.difference(&tiles[0]);
        prop_assert!(difference < TOLERANCE, "{difference}");
    }
}

/// So many that tiles are walked four at a time.
const MANY_KERNELS: usize = 5;

/// Each emitter's colour is scaled by its place in the list: by a kernel of its own, or by one kernel's uniform.
fn numbered_materials(emitters: &[(String, String)], shares_kernel: bool) -> TestScene {
    let kernel = |gain: &str| {
        format!(
            "var<uniform> gain: f32;
            fn shade(s: Surface) -> vec4f {{
                return vec4(s.color.rgb * vec3({gain}, min(fwidth(s.uv.x) * 8.0, 1.0), 1.0), s.color.a);
            }}"
        )
    };
    // The texture is plain, since a workgroup chooses mip levels at its centre, and the two sizes of workgroup differ in that.
    let emitters = emitters.iter().enumerate().map(|(index, (fields, look))| {
        let file = if shares_kernel { "k".to_owned() } else { index.to_string() };
        let material = format!("Kernel(file: \"{file}\", values: {{\"gain\": {index}}})");
        emitter(fields, &format!("{look}, texture: \"white\", material: {material}"))
    });
    // With a ribbon in every case, all take the same shader variant.
    let scene = behind_a_pane(emitters.chain([emitter("", "form: Ribbon()")]));
    if shares_kernel {
        return scene.kernel(&kernel("gain"));
    }
    (0..MANY_KERNELS).fold(scene, |scene, index| {
        scene.kernel_named(&index.to_string(), &kernel(&format!("{index}.0")))
    })
}

fn any_fields_and_look() -> impl Strategy<Value = (String, String)> {
    let form = select(vec!["angle: (0, 360)", "form: Flat(normal: (1, 2, 1))", "form: Ribbon()"]);
    let blend = select(vec!["Additive", "Alpha", "Alpha", "Multiply"]);
    (form, blend, select(vec![0.05, 0.3, 1.5]), 2..40u32).prop_map(|(form, blend, size, count)| {
        let fields = format!("emission: [Burst(count: {count})], shape: Box(size: (5, 4, 3))");
        (fields, format!("size: {size}, color: (0.25, 1, 0.5, 0.6), blend: {blend}, {form}"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(13),
        max_shrink_iters: 20,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn many_materials_draw_as_one_does(
        emitters in prop::collection::vec(any_fields_and_look(), MANY_KERNELS),
        // The second has an odd number of tiles each way.
        size in select(vec![[128, 128], [150, 101]]),
    ) {
        let [many, one] = [false, true].map(|shares_kernel| {
            let scene = TestScene { size, ..numbered_materials(&emitters, shares_kernel) };
            on(DrawPath::Tiles, &scene.over(0.05)).render()
        });
        let difference = many.difference(&one);
        prop_assert!(difference < 0.001, "{difference}");
    }
}

#[test]
fn many_materials_on_one_tile_lose_no_particle() {
    let fields = "emission: [Burst(count: 2000)], position: (1.39, 1.39, -1)".to_owned();
    let pile = (fields, "size: 0.4, color: (0.125, 0, 0.125, 1)".to_owned());
    let scene = numbered_materials(&vec![pile; MANY_KERNELS], false);
    let light = on(DrawPath::Tiles, &scene).render().max();
    assert_near(light.x, 250.0 * (1.0 + 2.0 + 3.0 + 4.0), 0.004);
    assert_near(light.z, 250.0 * 5.0, 0.004);
}

#[test]
fn a_mesh_s_triangles_cover_each_pixel_once() {
    let cube = TestScene::sprite("size: 2, form: Mesh(file: \"cube\"), color: (0.25, 0, 0, 1)");
    for eye in [[0.0, 0.0, 4.0], [3.0, 2.0, 3.0], [0.0, 0.0, 0.2]] {
        let reds: Vec<_> =
            on(DrawPath::Tiles, &cube.clone().from(eye)).render().pixels().map(|it| it.x).collect();
        let layers = if eye[2] < 1.0 { 1.0 } else { 2.0 };
        assert!(reds.iter().all(|red| [0.0, 0.25 * layers].contains(red)), "{eye:?}");
        assert!(reds.iter().filter(|red| **red > 0.0).count() > 2000, "{eye:?}");
    }
}

#[test]
fn tiles_stop_shading_behind_thick_smoke() {
    // 100 layers of 32 by 32 pixels. After 11, less than a thousandth shows through.
    let smoke = TestScene::of([stack(100, 0.0, "size: 1, color: (1, 1, 1, 0.5), blend: Alpha")]);
    let SampleCounts { shaded, covered } = counts(&on(DrawPath::Tiles, &smoke));
    assert_eq!((shaded, covered), (11 * 1024, 100 * 1024));
    assert_eq!(counts(&on(DrawPath::Quads, &smoke)), SampleCounts { shaded: covered, covered });
}

#[test]
fn anything_bright_still_shows_through_thick_smoke() {
    // These layers let 2^-14 through.
    let smoke = stack(14, 0.0, "size: 1, color: (0, 0, 0, 0.5), blend: Alpha");
    let flash = "size: 1, color: (8192, 0, 0, 1)";
    let mut hdr = TestScene::of([
        smoke.clone(),
        emitter("position: (0, 0, -1)", "size: 1, texture: \"hdr\""),
    ]);
    let texel = Channels::Floats(vec![8192.0, 0.0, 0.0, 1.0]);
    hdr.resources.textures.insert("hdr".into(), Image::new([1, 1], texel).unwrap());
    let behind = |emitter| TestScene::of([smoke.clone(), emitter]);
    for (name, scene) in [
        ("a flash", behind(card(-1.0, flash))),
        ("a bright puff", behind(card(-1.0, &format!("{flash}, blend: Alpha")))),
        ("many faint sparks", behind(stack(2048, -1.0, "size: 0.3, color: (4, 0, 0, 1)"))),
        ("an HDR texture", hdr),
        ("the background", TestScene::of([smoke.clone()]).over(8192.0)),
        (
            "a material",
            behind(card(-1.0, "size: 1, material: Kernel(file: \"k\")"))
                .kernel("fn shade(s: Surface) -> vec4f { return vec4(8192.0, 0.0, 0.0, 1.0); }"),
        ),
    ] {
        let red = on(DrawPath::Tiles, &scene).render().at(0.0, 0.0).x;
        assert!((red - 0.5).abs() < 0.005, "{name}: {red}");
    }
}

#[test]
fn a_whole_effect_on_one_tile_loses_no_particle() {
    let fields = "emission: [Burst(count: 100000)], position: (0.11, 0.11, 0)";
    let pile = emitter(fields, "size: 0.0625, texture: \"white\", color: (0.125, 0, 0, 1)");
    assert_near(on(DrawPath::Tiles, &TestScene::of([pile])).render().max().x, 12_500.0, 0.004);
}

#[test]
fn more_pairs_than_fit_take_coarser_bins_and_lose_no_particle() {
    // Each of these touches all 256 tiles.
    let sheets = TestScene::of([stack(5000, 0.0, "size: 5, color: (0.125, 0, 0, 1)")]);
    let image = on(DrawPath::Tiles, &sheets).render();
    assert!(image.pixels().all(|pixel| pixel.x == 625.0));
}

#[test]
fn batches_blend_in_order() {
    // With a strip in the queue, a batch has 262,144 quads. The dots put the two cards in different ones.
    let dots =
        "emission: [Burst(count: 270000)], shape: Box(size: (4, 1, 0)), position: (0, 1.4, 0)";
    let scene = TestScene::of([
        card(1.0, "size: 1, color: (1, 0, 0, 0.5), blend: Alpha"),
        emitter(dots, "size: 0.03, color: (0, 0.01, 0, 1)"),
        card(-1.0, "size: 1, color: (0, 0, 1, 0.5), blend: Alpha"),
        emitter("", "form: Ribbon()"),
    ]);
    let tiles = on(DrawPath::Tiles, &scene).render();
    tiles.assert_at(0.0, 0.0, [0.5, 0.0, 0.25, 0.75]);
    assert!(on(DrawPath::Quads, &scene).render().difference(&tiles) < TOLERANCE);
}

/// A pane 2 m wide at z = 0, which moves what is behind it half a metre to the right.
fn behind_a_pane(others: impl IntoIterator<Item = String>) -> TestScene {
    let pane = card(0.0, "size: 2, blend: Distortion(strength: 0.5, normal_map: \"rightward\")");
    TestScene::of(others.into_iter().chain([pane]))
        .texture("rightward", [1, 1], |_, _| [255, 128, 128, 255])
}

#[test]
fn distortion_bends_only_what_is_behind_it() {
    let center = |image: &Rendering, channel: usize| {
        let weighted =
            image.0.enumerate_pixels().map(|(x, _, it)| it.0[channel] * (x as f32 - 63.5));
        weighted.sum::<f32>() / image.sum()[channel] / PIXELS_PER_METRE
    };
    // Quads, and sprites small enough to be splatted.
    for look in ["size: 0.4, blend: Alpha", "size: 0.4", "size: 0.06"] {
        let cards = [(0.5, "1, 0"), (-0.5, "0, 1")]
            .map(|(z, rg)| card(z, &format!("{look}, color: ({rg}, 0, 1)")));
        for baseline in [false, true] {
            let image = TestScene { baseline, ..behind_a_pane(cards.clone()) }.render();
            assert!(center(&image, 0).abs() < 0.01, "{look}: {}", center(&image, 0));
            assert!((center(&image, 1) - 0.5).abs() < 0.02, "{look}: {}", center(&image, 1));
        }
    }
}

#[test]
fn what_is_in_front_of_distortion_leaves_no_ghost_in_it() {
    // Each stands where the pane's left part looks: outside the pane, and over its middle.
    let beside = emitter("position: (-1.1, 0, 0.5)", "size: 0.3, texture: \"white\", blend: Alpha");
    let solid = card(0.5, "size: 0.3, blend: Cutout()");
    for (near, ghost_at) in [(beside, -0.75), (solid, 0.5)] {
        let image = behind_a_pane([near]).render();
        assert!(image.sum().x > 80.0);
        assert_eq!(image.at(ghost_at, 0.0), Vec4::ZERO);
    }
}
