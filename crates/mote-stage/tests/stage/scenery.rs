use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use image::RgbaImage;
use mote_effect::{Document, Effect};
use mote_runtime::authoring::{Bundle, EffectBundle, Model, Vertex};
use mote_stage::{Background, Camera, Frame, Gpu, Scenery, Stage, StageSettings};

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
fn tone_mapping_keeps_fire_orange_and_leaves_shadows_alone() {
    let gpu = Gpu::new(None).unwrap();
    let stage = Stage::new(&gpu);
    let toned = |color| {
        let settings = StageSettings { tone_map: true, ..flat(color) };
        shot(&gpu, &stage, [1, 1], &Camera::default(), &settings).get_pixel(0, 0).0.map(f32::from)
    };
    let [red, green, blue, _] = toned(Vec3::new(8.0, 2.0, 0.2));
    let hue = 60.0 * (green - blue) / (red - blue);
    assert!(red > 240.0 && blue < 140.0 && (25.0..42.0).contains(&hue), "{red} {green} {blue}");
    assert!(toned(Vec3::new(800.0, 200.0, 20.0))[2] > 240.0);
    assert!((toned(Vec3::splat(0.216))[0] - 128.0).abs() <= 1.0);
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
