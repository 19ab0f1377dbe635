use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use image::RgbaImage;
use mote_effect::{Document, Effect};
use mote_runtime::Lighting;
use mote_runtime::authoring::{Bundle, EffectBundle, Model, Vertex};
use mote_stage::{Background, Camera, Frame, Gpu, Scenery, Stage, StageSettings, ToneMap};

fn finished(
    gpu: &Gpu,
    stage: &Stage,
    size: [u32; 2],
    camera: &Camera,
    settings: &StageSettings,
) -> Frame {
    let frame = Frame::new(gpu, size);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    stage.begin(gpu, &mut encoder, &frame, camera, settings);
    stage.finish(&mut encoder, &frame, settings);
    gpu.queue.submit([encoder.finish()]);
    frame
}

fn shot(
    gpu: &Gpu,
    stage: &Stage,
    size: [u32; 2],
    camera: &Camera,
    settings: &StageSettings,
) -> RgbaImage {
    stage.capture(gpu, &finished(gpu, stage, size, camera, settings)).unwrap()
}

fn flat(color: Vec3) -> StageSettings {
    StageSettings { background: Background::Flat(color), ..StageSettings::raw() }
}

/// A wall over everything left of the origin.
const WALL: [[Vec3; 3]; 1] =
    [[Vec3::new(0.0, -900.0, 0.0), Vec3::new(0.0, 900.0, 0.0), Vec3::new(-900.0, 0.0, 0.0)]];

fn model(triangles: &[[Vec3; 3]]) -> Arc<Model> {
    let vertices =
        triangles.iter().flatten().map(|&position| Vertex { position, ..Vertex::default() });
    let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|it| 3 * index + it));
    Arc::new(Model::new(vertices.collect(), indices.collect()).unwrap())
}

fn level(triangles: &[[Vec3; 3]]) -> Scenery {
    Scenery::new(&Bundle { level: Some(model(triangles)), ..Bundle::default() })
}

fn prepared(colliders: &str) -> EffectBundle {
    let effect = Effect::from_ron(&format!("Effect(version: 1, colliders: [{colliders}])"));
    EffectBundle { effect: Arc::new(effect.unwrap()), ..EffectBundle::default() }
}

/// A scene whose instances have these fields, and one effect with these colliders.
fn scene(colliders: &str, instances: &[&str]) -> Bundle {
    let instances: String =
        instances.iter().map(|fields| format!("Instance(effect: \"a\", {fields}),")).collect();
    let text = format!("Scene(version: 1, instances: [{instances}])");
    let scene = Document::parse("scene".as_ref(), text).unwrap().content.scene().unwrap().clone();
    Bundle { scene, effects: [("a".to_owned(), prepared(colliders))].into(), level: None }
}

/// The height of the solid that is seen from straight above.
fn height_at(scenery: &Scenery, x: f64, z: f64) -> Option<f64> {
    let hit = scenery.raycast(DVec3::new(x, 50.0, z), DVec3::NEG_Y, None)?;
    Some((hit.y * 100.0).round() / 100.0)
}

/// The scenery alone, on black.
fn image(scenery: &Scenery, camera: &Camera, collider_outlines: bool) -> RgbaImage {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, scenery);
    let settings = StageSettings { level: true, collider_outlines, ..StageSettings::raw() };
    shot(&gpu, &stage, [96, 96], camera, &settings)
}

fn coverage(image: &RgbaImage) -> f64 {
    image.pixels().filter(|pixel| pixel[1] > 0).count() as f64 / image.pixels().len() as f64
}

fn facing_wall() -> Camera {
    Camera::looking_at(Vec3::Z, Vec3::ZERO)
}

#[test]
fn untoned_half_grey_is_188_in_png_and_a_half_in_exr() {
    let gpu = Gpu::new(None).unwrap();
    let (stage, folder) = (Stage::new(&gpu), tempfile::tempdir().unwrap());
    let settings = flat(Vec3::new(0.5, 4.0, 0.0));
    let frame = finished(&gpu, &stage, [3, 2], &Camera::default(), &settings);
    let saved = |name| {
        let path = folder.path().join(name);
        mote_export::save_frame(&gpu, &stage, &frame, &settings, &path)
            .map(|()| image::open(path).unwrap())
    };
    assert_eq!(saved("a.PNG").unwrap().into_rgba8().get_pixel(2, 1).0, [188, 255, 0, 255]);
    assert_eq!(saved("a.exr").unwrap().into_rgba32f().get_pixel(2, 1).0, [0.5, 4.0, 0.0, 1.0]);
    assert!(saved("a.gif").unwrap_err().to_string().contains(".png or .exr"));
    assert!(saved("a.exr/b.png").unwrap_err().to_string().contains("b.png"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn no_width_is_skewed() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, &level(&WALL));
    let settings = StageSettings { level: true, ..StageSettings::raw() };
    for width in [1, 65, 333] {
        let frame = finished(&gpu, &stage, [width, 9], &facing_wall(), &settings);
        let (bytes, light) =
            (stage.capture(&gpu, &frame).unwrap(), stage.capture_linear(&gpu, &frame).unwrap());
        assert_eq!(bytes.dimensions(), (width, 9));
        for (x, y, pixel) in bytes.enumerate_pixels() {
            assert_eq!((pixel[3], light.get_pixel(x, y)[3]), (255, 1.0));
            if x != width / 2 {
                assert_eq!([pixel[0] > 0, light.get_pixel(x, y)[0] > 0.0], [x < width / 2; 2]);
            }
        }
    }
}

#[test]
fn any_size_of_frame_draws() {
    let gpu = Gpu::new(None).unwrap();
    let stage = Stage::new(&gpu);
    for size in [[0, 0], [1, 1], [9000, 3], [2, 700], [u32::MAX, 1]] {
        let image = shot(&gpu, &stage, size, &Camera::default(), &StageSettings::default());
        assert!(image.pixels().all(|pixel| (1..128).contains(&pixel[2])), "{size:?}");
    }
}

#[test]
fn the_grid_has_a_line_each_metre() {
    let gpu = Gpu::new(None).unwrap();
    let camera = Camera::looking_at(Vec3::Y * 6.0, Vec3::ZERO);
    let settings = StageSettings { grid: true, ..StageSettings::raw() };
    let image = shot(&gpu, &Stage::new(&gpu), [128, 128], &camera, &settings);
    let at = |x| {
        let place = camera.project(Vec3::new(x, 0.0, 0.5), glam::Vec2::splat(128.0)).unwrap();
        image.get_pixel(place.x as u32, place.y as u32)[1]
    };
    assert!(at(1.0) > 20 && at(-2.0) > 20);
    assert_eq!((at(0.5), at(1.5)), (0, 0));
}

#[test]
fn bloom_spreads_light_without_adding_any_and_survives_infinity() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, &level(&WALL));
    let light = |brightness, bloom| {
        let settings = StageSettings { level: true, bloom, ..flat(Vec3::splat(brightness)) };
        stage
            .capture_linear(&gpu, &finished(&gpu, &stage, [64, 64], &facing_wall(), &settings))
            .unwrap()
    };
    let (plain, bloomed) = (light(8.0, 0.0), light(8.0, 0.2));
    let red = |image: &image::Rgba32FImage, x| image.get_pixel(x, 32)[0];
    assert!(red(&bloomed, 29) > red(&bloomed, 22) && red(&bloomed, 22) > red(&plain, 22) + 0.02);
    assert!((bloomed.iter().sum::<f32>() / plain.iter().sum::<f32>() - 1.0).abs() < 0.01);
    assert!(light(1e9, 0.2).iter().all(|channel| channel.is_finite()));
}

#[test]
fn each_tone_map_keeps_fire_orange_until_it_goes_white_hot() {
    let gpu = Gpu::new(None).unwrap();
    let stage = Stage::new(&gpu);
    let toned = |tone_map, color| {
        let settings = StageSettings { tone_map, ..flat(color) };
        shot(&gpu, &stage, [1, 1], &Camera::default(), &settings).get_pixel(0, 0).0.map(f32::from)
    };
    let fire = Vec3::new(1.0, 0.25, 0.025);
    // What each operator's own definition makes of 18% grey.
    for (tone_map, grey) in
        [(ToneMap::Aces, 127.0), (ToneMap::AgX, 128.0), (ToneMap::Neutral, 105.0)]
    {
        let [red, green, blue, _] = toned(tone_map, fire);
        let hue = 60.0 * (green - blue) / (red - blue);
        assert!(
            red > 200.0 && blue < 110.0 && (20.0..42.0).contains(&hue),
            "{tone_map:?}: {red} {green} {blue}"
        );
        assert!(toned(tone_map, fire * 800.0)[2] > 240.0, "{tone_map:?}");
        let shown = toned(tone_map, Vec3::splat(0.18))[0];
        assert!((shown - grey).abs() <= 2.0, "{tone_map:?}: {shown}");
        assert_eq!(toned(tone_map, Vec3::ZERO)[..3], [0.0; 3]);
    }
    assert!(toned(StageSettings::default().tone_map, fire * 40.0)[2] > 235.0);
    assert_eq!(toned(ToneMap::Off, fire * 4.0), [255.0, 255.0, 89.0, 255.0]);
}

#[test]
fn bloom_has_a_threshold_and_a_spread() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, &level(&WALL));
    let glow = |bloom_threshold, bloom_spread, x| {
        let settings =
            StageSettings { bloom: 0.5, bloom_threshold, bloom_spread, ..sunlit(Vec3::Z) };
        let frame = finished(&gpu, &stage, [64, 64], &facing_wall(), &settings);
        stage.capture_linear(&gpu, &frame).unwrap().get_pixel(x, 32)[0]
    };
    assert!(glow(0.5, 0.6, 34) > 0.05);
    assert_eq!((glow(3.0, 0.6, 34), glow(3.0, 0.6, 30)), (0.0, 1.0));
    assert!(glow(0.0, 0.9, 44) > 4.0 * glow(0.0, 0.2, 44));
}

#[test]
fn only_stand_ins_are_solid_and_other_colliders_are_outlines_on_request() {
    let camera = Camera::looking_at(Vec3::new(2.0, 3.0, 5.0), Vec3::ZERO);
    for shape in ["Sphere(radius: 2,", "Box(size: (3, 3, 3),", "Capsule(radius: 1.5,", "Plane("] {
        let scenery = |stand_in: bool| {
            Scenery::new(&Bundle::single(prepared(&format!("{shape} stand_in: {stand_in})"))))
        };
        assert!(coverage(&image(&scenery(true), &camera, false)) > 0.3, "{shape}");
        assert_eq!(coverage(&image(&scenery(false), &camera, false)), 0.0, "{shape}");
        let outlined = coverage(&image(&scenery(false), &camera, true));
        assert!((0.02..0.25).contains(&outlined), "{shape} {outlined}");
        assert_eq!(height_at(&scenery(false), 0.0, 0.0), None);
    }
}

#[test]
fn stand_ins_follow_their_instance_and_give_way_to_a_level() {
    let colliders = "Box(position: (1, 0, 0), stand_in: true), \
        Box(position: (-9, 0, 0), stand_in: true, space: World)";
    let mut bundle = scene(colliders, &["position: (10, -3, 0), rotation: (0, 90, 0), scale: 2"]);
    let scenery = Scenery::new(&bundle);
    let heights = [(10.0, -2.9), (12.0, 0.0), (-9.0, 0.1)].map(|(x, z)| height_at(&scenery, x, z));
    assert_eq!(heights, [Some(-2.0), None, Some(0.5)]);
    assert_eq!(scenery.raycast(DVec3::new(10.0, 9.0, -2.0), DVec3::NEG_Y, Some(0)), None);
    let over_box = Camera::looking_at(Vec3::new(10.0, 0.0, -2.0), Vec3::new(10.0, -3.0, -2.0));
    assert_eq!(coverage(&image(&scenery, &over_box, false)), 1.0);

    bundle.level = Some(model(&[Vec3::AXES]));
    assert_eq!(height_at(&Scenery::new(&bundle), 10.0, -2.9), None);
    assert_eq!(coverage(&image(&Scenery::new(&bundle), &over_box, true)), 0.0);
}

#[test]
fn each_instance_has_its_own_floor_and_none_hides_a_lower_instance() {
    let instances = ["", "position: (3, -3, 0)", "position: (-20, 2, 0), rotation: (0, 0, 45)"];
    let scenery = Scenery::new(&scene("Plane()", &instances));
    let heights = [0.1, 3.0, 2.0, 500.0, -19.0].map(|x| height_at(&scenery, x, 0.1));
    assert_eq!(heights, [0.0, -3.0, -3.0, -3.0, 3.0].map(Some));
}

#[test]
fn fifty_floors_at_one_height_draw_as_one() {
    let placed = |index| format!("position: ({index}, -3, 0), rotation: (0, {}, 0)", index * 7);
    let row: Vec<_> = (0..50).map(placed).collect();
    let row: Vec<_> = row.iter().map(String::as_str).collect();
    let camera = Camera::looking_at(Vec3::new(9.0, 4.0, 9.0), Vec3::NEG_Y * 3.0);
    let [one, fifty] =
        [&row[..1], &row].map(|row| image(&Scenery::new(&scene("Plane()", row)), &camera, false));
    assert!(one == fifty && coverage(&one) == 1.0);
}

#[test]
fn the_image_is_the_same_a_hundred_kilometres_out() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    let settings =
        StageSettings { collider_outlines: true, bloom: 0.0, ..StageSettings::default() };
    let mut images = |origin: f32| {
        let offset = Vec3::new(origin, 0.0, origin);
        let roof = [Vec2::new(0.5, 0.25), Vec2::new(-1.0, 0.5), Vec2::new(0.0, -1.0)]
            .map(|it| offset + Vec3::new(it.x, 0.5, it.y));
        let placed = format!("position: ({}, 0, {origin})", f64::from(origin) + 0.003);
        let stand_ins = scene("Plane(), Box(stand_in: true), Sphere()", &[&placed]);
        let camera =
            Camera { target: offset, distance: 2.5, yaw: 33.3, pitch: 40.0, ..Camera::default() };
        [level(&[roof]), Scenery::new(&stand_ins), Scenery::default()].map(|scenery| {
            stage.set_scenery(&gpu, &scenery);
            shot(&gpu, &stage, [160, 160], &camera, &settings)
        })
    };
    // Neither place shows the world's coloured axes.
    for (near, far) in images(200.0).iter().zip(&images(100_000.0)) {
        let differing = near.iter().zip(far.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(differing < 10, "{differing} channels differ");
    }
}

/// One sun and nothing else, on white solids.
fn sunlit(to_sun: Vec3) -> StageSettings {
    let lighting = Lighting::new(to_sun, Vec3::ONE, Vec3::ZERO);
    StageSettings {
        level: true,
        shadows: true,
        ground: Vec3::ONE,
        lighting,
        ..StageSettings::raw()
    }
}

#[test]
fn the_suns_shadow_falls_where_the_geometry_says() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    let slab = "Plane(), Box(position: (2, 2, 0), size: (1, 0.01, 1), stand_in: true)";
    // The far box widens the scenery past the near cascade.
    for others in ["", ", Box(position: (200, 0, 0), stand_in: true)"] {
        stage.set_scenery(
            &gpu,
            &Scenery::new(&Bundle::single(prepared(&format!("{slab}{others}")))),
        );
        let camera = Camera::looking_at(Vec3::Y * 8.0, Vec3::ZERO);
        // Turning the sun must draw the map again.
        for (to_sun, middle) in
            [(Vec3::new(1.0, 1.0, 0.0), [0.0, 0.0]), (Vec3::new(1.0, 1.0, 0.5), [0.0, -1.0])]
        {
            let frame = finished(&gpu, &stage, [128; 2], &camera, &sunlit(to_sun));
            let image = stage.capture_linear(&gpu, &frame).unwrap();
            let at = |[x, z]: [f32; 2]| {
                let place = camera
                    .project(Vec3::new(middle[0] + x, 0.0, middle[1] + z), Vec2::splat(128.0))
                    .unwrap();
                image.get_pixel(place.x as u32, place.y as u32)[0]
            };
            assert_eq!([[0.0, 0.0], [0.4, 0.4], [-0.4, -0.4]].map(at), [0.0; 3]);
            for lit in [[0.6, 0.0], [-0.6, 0.0], [0.0, 0.6], [0.0, -0.6]].map(at) {
                assert!((lit - to_sun.normalize().y).abs() < 0.01, "{lit}");
            }
        }
    }
}

#[test]
fn anti_aliasing_gives_an_edge_its_coverage() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, &level(&WALL));
    let settings = StageSettings { anti_aliasing: true, ..sunlit(Vec3::Z) };
    let frame = finished(&gpu, &stage, [5, 5], &facing_wall(), &settings);
    let image = stage.capture_linear(&gpu, &frame).unwrap();
    assert_eq!([1, 2, 3].map(|x| (image.get_pixel(x, 2)[0] * 10.0).round()), [10.0, 5.0, 0.0]);
}

#[test]
fn a_sky_lights_the_scenery() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_scenery(&gpu, &Scenery::new(&Bundle::single(prepared("Plane()"))));
    let background = Background::Sky { zenith: Vec3::Z, horizon: Vec3::Z };
    let settings = StageSettings { background, ground: Vec3::splat(0.5), ..sunlit(Vec3::NEG_Y) };
    let frame =
        finished(&gpu, &stage, [1, 1], &Camera::looking_at(Vec3::Y * 0.2, Vec3::ZERO), &settings);
    let [red, _, blue, _] = stage.capture_linear(&gpu, &frame).unwrap().get_pixel(0, 0).0;
    assert!(red < 0.001 && (blue - 0.5).abs() < 0.01, "{red} {blue}");
}

#[test]
fn a_level_shows_its_materials_and_textures() {
    let folder = tempfile::tempdir().unwrap();
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 0], [188, 188, 188, 255]];
    let texture = RgbaImage::from_raw(2, 2, texels.concat()).unwrap();
    texture.save(folder.path().join("paint.png")).unwrap();
    let positions = [[-1f32, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]];
    let uvs = [[0f32, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let numbers = [positions.concat(), uvs.concat()].concat();
    std::fs::write(folder.path().join("wall.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let model = r#"{"asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"alphaMode": "MASK", "emissiveFactor": [0, 0, 0.25], "pbrMetallicRoughness":
            {"baseColorFactor": [0.5, 1, 1, 1], "metallicFactor": 0, "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728}], "images": [{"uri": "paint.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC2", "count": 4}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": "wall.bin", "byteLength": 80}]}"#;
    std::fs::write(folder.path().join("wall.gltf"), model).unwrap();
    let document =
        Document::parse("scene".as_ref(), "Scene(version: 1, level: \"wall.gltf\")".to_owned())
            .unwrap();
    let gpu = Gpu::new(None).unwrap();
    let corners = || {
        let loaded = mote_assets::Assets::new(Default::default(), None)
            .load(&document.content, folder.path());
        let mut stage = Stage::new(&gpu);
        stage.set_scenery(&gpu, &Scenery::new(&loaded.bundle));
        let frame = finished(&gpu, &stage, [16; 2], &facing_wall(), &sunlit(Vec3::Z));
        let image = stage.capture_linear(&gpu, &frame).unwrap();
        [[4, 4], [12, 4], [4, 12], [12, 12]]
            .map(|[x, y]| Vec3::from_slice(&image.get_pixel(x, y).0))
    };
    let wanted = [[0.5, 0.0, 0.25], [0.0, 1.0, 0.25], [0.0; 3], [0.25, 0.5, 0.75]];
    for (got, wanted) in corners().into_iter().zip(wanted) {
        assert!(got.abs_diff_eq(wanted.into(), 0.02), "{got}, not {wanted:?}");
    }
    // A broken texture leaves the factors.
    std::fs::write(folder.path().join("paint.png"), "not an image").unwrap();
    assert!(corners().iter().all(|it| it.abs_diff_eq(Vec3::new(0.5, 1.0, 1.25), 0.02)));
}

#[test]
fn a_ray_finds_the_nearest_surface_with_its_normal_and_follows_keyframes() {
    let slide = r#"scale: 2, keyframes: {"position": Track(keys: [
        Keyframe(value: (0, 0, 0), interpolation: Linear), Keyframe(time: 2, value: (20, 0, 0))])}"#;
    let bundle = scene("Sphere(radius: 2.5)", &["position: (0, -30, 0)", slide]);
    let down = |scenery: &Scenery, x| scenery.hit(DVec3::new(x, 50.0, 0.0), DVec3::NEG_Y);
    let moved = Scenery::new(&bundle).at_time(&bundle.scene, 1.0).unwrap();
    let hit = down(&moved, 13.0).unwrap();
    assert!(hit.position.abs_diff_eq(DVec3::new(13.0, 4.0, 0.0), 1e-9) && hit.owner == Some(1));
    assert!(hit.normal.abs_diff_eq(DVec3::new(0.6, 0.8, 0.0), 1e-9));
    assert_eq!([0.0, 4.0].map(|x| down(&moved, x).map(|it| it.owner)), [Some(Some(0)), None]);

    let wall = level(&WALL).hit(DVec3::new(-1.0, 2.0, -5.0), DVec3::Z).unwrap();
    assert_eq!((wall.position, wall.normal), (DVec3::new(-1.0, 2.0, 0.0), DVec3::NEG_Z));
}
