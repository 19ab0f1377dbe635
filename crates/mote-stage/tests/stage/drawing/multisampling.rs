//! Multisampled targets, as a game's default camera has them.

use glam::{Vec3, Vec4};
use mote_runtime::{DrawPath, DrawShortage, Shortage, View, gpu_util};
use wgpu::{Color, LoadOp, TextureFormat, TextureUsages};

use super::harness::*;

const BACKGROUND: Vec4 = Vec4::new(0.125, 0.25, 0.5, 1.0);
/// A black triangle at z = 0 with edges at several slants, over a floor that recedes steeply behind it.
const SCENE: &str = "
struct Vertex { @builtin(position) position: vec4f, @location(0) @interpolate(flat) color: vec4f }
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let corners = array(vec3(-0.61, -0.5, NEAR), vec3(0.7, -0.33, NEAR), vec3(-0.1, 0.63, NEAR),
        vec3(-1.0, -1.0, NEAR * 0.6), vec3(3.0, -1.0, NEAR * 0.6), vec3(-1.0, 3.0, 0.0));
    return Vertex(vec4(corners[index], 1.0), select(vec4(0.125, 0.25, 0.5, 1.0), vec4(0.0, 0.0, 0.0, 1.0), index < 3u));
}
@fragment fn fragment(in: Vertex) -> @location(0) vec4f { return in.color; }";

#[derive(Clone, Copy)]
struct Host {
    samples: u32,
    format: TextureFormat,
    depth_usage: TextureUsages,
    has_scene: bool,
    path: DrawPath,
}

const HOST: Host = Host {
    samples: 4,
    format: TextureFormat::Rgba16Float,
    depth_usage: TextureUsages::TEXTURE_BINDING,
    has_scene: true,
    path: DrawPath::Auto,
};
const UNREADABLE: Host = Host { depth_usage: TextureUsages::empty(), ..HOST };

impl Host {
    fn render(self, scene: &TestScene) -> Rendering {
        let (image, shortage) = self.try_render(scene);
        assert_eq!(shortage, None);
        image
    }

    fn try_render(self, scene: &TestScene) -> (Rendering, Option<Shortage>) {
        scene.play(|gpu, _, player| {
            let device = &gpu.device;
            let target = |format, sample_count, usage| {
                let texture = device.create_texture(&wgpu::TextureDescriptor {
                    label: Some("host's"),
                    size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
                    mip_level_count: 1,
                    sample_count,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: usage | TextureUsages::RENDER_ATTACHMENT,
                    view_formats: &[],
                });
                texture.create_view(&Default::default())
            };
            let resolved = &target(self.format, 1, TextureUsages::TEXTURE_BINDING);
            let samples =
                (self.samples > 1).then(|| target(self.format, 4, TextureUsages::empty()));
            let color = samples.as_ref().unwrap_or(resolved);
            let depth = &target(TextureFormat::Depth32Float, self.samples, self.depth_usage);
            let projection = scene.camera.projection(1.0);
            let mut view = View::new(color, depth, scene.camera.view(), projection);
            (view.resolve_target, view.options.path) = (Some(resolved), self.path);

            let mut encoder = device.create_command_encoder(&Default::default());
            self.draw_scene(device, &mut encoder, &view);
            player.draw(&mut encoder, &view);
            let floats = &target(TextureFormat::Rgba32Float, 1, TextureUsages::COPY_SRC);
            let blitter = wgpu::util::TextureBlitter::new(device, TextureFormat::Rgba32Float);
            blitter.copy(device, &mut encoder, resolved, floats);
            let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
            let buffer = &gpu_util::buffer(device, "pixels", (SIDE * SIDE * 16).into(), usage);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(SIDE * 16),
                ..Default::default()
            };
            let (from, to) = (floats.texture(), wgpu::TexelCopyBufferInfo { buffer, layout });
            encoder.copy_texture_to_buffer(from.as_image_copy(), to, from.size());
            gpu.queue.submit([encoder.finish()]);
            let values = bytemuck::pod_collect_to_vec(&gpu.read(buffer).unwrap());
            let image = image::Rgba32FImage::from_raw(SIDE, SIDE, values).unwrap();
            (Rendering(image), player.take_shortage())
        })
    }

    fn draw_scene(
        self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) {
        let near = view.projection.project_point3(Vec3::NEG_Z * DISTANCE).z;
        let compare = wgpu::CompareFunction::Greater;
        let raster = gpu_util::Raster {
            label: "scene",
            module: &gpu_util::module(device, "scene", &[&format!("const NEAR = {near};"), SCENE]),
            entries: ["vertex", "fragment"],
            groups: &[],
            constants: &[],
            format: self.format,
            blend: None,
            depth: Some(gpu_util::depth_test(TextureFormat::Depth32Float, compare, true)),
        };
        let color = (view.color, LoadOp::Clear(Color::TRANSPARENT));
        let depth = Some((view.depth, Some(LoadOp::Clear(0.0))));
        let mut pass = gpu_util::render_pass(encoder, "scene", color, depth);
        pass.set_pipeline(&raster.build_with(device, wgpu::ColorWrites::ALL, self.samples));
        pass.draw(0..if self.has_scene { 6 } else { 0 }, 0..1);
    }
}

fn card(z: f32, look: &str) -> String {
    emitter(&format!("position: (0, 0, {z})"), &format!("texture: \"white\", {look}"))
}

fn largest_difference(a: &Rendering, b: &Rendering) -> f32 {
    a.pixels().zip(b.pixels()).map(|(a, b)| (a - b).abs().max_element()).fold(0.0, f32::max)
}

/// A target whose depth cannot be read has every sample tested and blended by the rasteriser, which is the exact answer.
#[test]
fn an_edge_in_front_of_particles_stays_as_smooth_as_the_rasteriser_leaves_it() {
    let scene = TestScene::of([
        card(-1.0, "size: 9, color: (1, 0, 0, 0.75), blend: Alpha"),
        card(1.0, "size: 9, color: (0, 1, 0, 0.25), blend: Alpha"),
    ]);
    let exact = UNREADABLE.render(&scene);
    assert!(exact.pixels().filter(|it| (0.1..0.5).contains(&it.x)).count() > 100);
    for (path, format) in [
        (DrawPath::Quads, TextureFormat::Rgba16Float),
        (DrawPath::Tiles, TextureFormat::Rgba16Float),
        (DrawPath::Auto, TextureFormat::Rgba8UnormSrgb),
    ] {
        let image = Host { path, format, ..HOST }.render(&scene);
        let wrong = image.pixels().zip(exact.pixels()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.01));
        // The tip of a corner can cover the first sample of no pixel nearby.
        assert!(wrong.count() <= 2, "{path:?}, {format:?}");
    }
}

#[test]
fn away_from_edges_the_picture_is_that_of_one_sample() {
    let sparks = "emission: [Burst(count: 300)], shape: Sphere(radius: 1.5), position: (0, 0, 1.6)";
    let scene = TestScene::of([
        emitter(sparks, "size: 0.05, color: (3, 2, 1, 1)"),
        card(1.0, "size: 2, color: (0.2, 0.4, 0.8, 0.5), blend: Alpha"),
        card(1.2, "size: 1, color: (0.5, 0.25, 1, 1), blend: Multiply"),
    ]);
    // Only the floor's depth is in this test's view, or nothing at all.
    for (has_scene, rows) in [(false, 0..SIDE), (true, 100..SIDE)] {
        let [one, four] = [1, 4].map(|samples| {
            let image = Host { samples, has_scene, ..HOST }.render(&scene).0;
            Rendering(
                image::imageops::crop_imm(&image, 0, rows.start, SIDE, rows.len() as u32)
                    .to_image(),
            )
        });
        assert!(one.max().x > 0.8);
        assert!(largest_difference(&one, &four) < 0.02, "{}", largest_difference(&one, &four));
    }
}

#[test]
fn opaque_particles_are_antialiased_and_hide_blended_ones() {
    let scene = TestScene::of([
        card(0.0, "size: 2, angle: 20, color: (0, 0, 1, 1), blend: Cutout"),
        card(-1.0, "size: 9, color: (1, 0, 0, 1), blend: Alpha"),
    ]);
    for host in [HOST, UNREADABLE] {
        let image = Host { has_scene: false, ..host }.render(&scene);
        image.assert_at(0.0, 0.0, BLUE);
        image.assert_at(1.8, 0.0, RED);
        assert!(image.pixels().filter(|it| (0.2..0.8).contains(&it.z)).count() > 100);
        assert!(image.pixels().filter(|it| (it.x + it.z - 1.0).abs() > 0.01).count() <= 2);
    }
}

#[test]
fn soft_edges_and_decals_read_the_multisampled_depth() {
    let decal = "form: Decal(), size: 0.5, texture: \"white\", color: (0, 1, 0, 1), blend: Alpha";
    let scene = TestScene::of([
        card(0.5, "size: 1, color: (1, 0, 0, 1), soft_edge: 1"),
        emitter("rotation: (90, 0, 0)", decal),
    ]);
    let image = HOST.render(&scene);
    image.assert_at(0.0, 0.0, [0.5, 1.0, 0.0, 1.0]);
    image.assert_at(0.0, -0.4, [0.5, 0.0, 0.0, 1.0]);
    assert_eq!(image.at(1.9, 1.9), BACKGROUND);
    let shortage = UNREADABLE.try_render(&scene).1;
    assert_eq!(shortage, Some(Shortage::Drawing(DrawShortage::DepthUsage)));
}

#[test]
fn distortion_moves_an_edge_and_leaves_no_trace_of_it() {
    let scene = TestScene::of([card(1.0, "size: 3.1, blend: Distortion(strength: 0.5)")]);
    for path in [DrawPath::Quads, DrawPath::Tiles] {
        let [one, four] = [1, 4].map(|samples| Host { samples, path, ..HOST }.render(&scene));
        // The triangle is magnified, so all of it that was there before is black.
        for step in -30..30 {
            let (x, y) = (step as f32 / 32.0, -0.85);
            assert_eq!((one.at(x, y), four.at(x, y)), (Vec4::W, Vec4::W), "{path:?} at {x}");
        }
        assert_near(four.sum().z, one.sum().z, 0.01);
    }
}

#[test]
fn a_fluid_with_no_particle_to_draw_is_composited_too() {
    let smoke = super::fluids::smoke("opacity: 1, smoke_color: (0, 0, 0, 1)");
    let image = HOST.render(&super::fluids::scene(&[smoke], []));
    image.assert_at(0.9, 0.9, (BACKGROUND * (-1.0_f32).exp()).with_w(1.0).to_array());
}
