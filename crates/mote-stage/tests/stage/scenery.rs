use glam::Vec3;
use image::RgbaImage;
use mote_stage::{Background, Camera, Frame, Gpu, Stage, StageSettings};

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
        stage.export(&gpu, &frame, &settings, &path).map(|()| image::open(path).unwrap())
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
    stage.set_level(&gpu, &WALL);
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
        let picture = shot(&gpu, &stage, size, &Camera::default(), &StageSettings::default());
        assert!(picture.pixels().all(|pixel| (1..128).contains(&pixel[2])), "{size:?}");
    }
}

#[test]
fn the_grid_has_a_line_each_metre() {
    let gpu = Gpu::new(None).unwrap();
    let camera = Camera::looking_at(Vec3::Y * 6.0, Vec3::ZERO);
    let settings = StageSettings { grid: true, ..StageSettings::raw() };
    let picture = shot(&gpu, &Stage::new(&gpu), [128, 128], &camera, &settings);
    let at = |x| {
        let place = camera.project(Vec3::new(x, 0.0, 0.5), glam::Vec2::splat(128.0)).unwrap();
        picture.get_pixel(place.x as u32, place.y as u32)[1]
    };
    assert!(at(1.0) > 20 && at(-2.0) > 20);
    assert_eq!((at(0.5), at(1.5)), (0, 0));
}

#[test]
fn bloom_spreads_light_without_adding_any_and_survives_infinity() {
    let gpu = Gpu::new(None).unwrap();
    let mut stage = Stage::new(&gpu);
    stage.set_level(&gpu, &WALL);
    let light = |brightness, bloom| {
        let settings = StageSettings { level: true, bloom, ..flat(Vec3::splat(brightness)) };
        stage
            .capture_linear(&gpu, &finished(&gpu, &stage, [64, 64], &facing_wall(), &settings))
            .unwrap()
    };
    let (plain, bloomed) = (light(8.0, 0.0), light(8.0, 0.2));
    let red = |picture: &image::Rgba32FImage, x| picture.get_pixel(x, 32)[0];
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
