//! Cameras and targets of kinds that a game has and the stage does not.

use glam::camera::rh::proj::directx;
use mote_runtime::{DrawShortage, Engine, Shortage, Transform, View, gpu_util};
use mote_stage::Frame;
use wgpu::{Color, LoadOp, TextureFormat, TextureUsages};

use super::harness::*;

/// A solid blue square, a red card that it hides, a smaller green one before it, and sparks.
fn layered() -> TestScene {
    let card = |place: &str, look: &str| {
        emitter(&format!("position: {place}"), &format!("texture: \"white\", {look}"))
    };
    TestScene::of([
        card("(0, 0, 0)", "size: 2, color: (0, 0, 1, 1), blend: Cutout"),
        card("(0, 0, -1)", "size: 3, color: (1, 0, 0, 1), blend: Alpha"),
        card("(0, 0, 1)", "size: 0.5, color: (0, 1, 0, 1), blend: Alpha, soft_edge: 0.5"),
        card("(0.75, 0, 0.01)", "size: 0.1, color: (0, 1, 0, 1)"),
        card("(-0.75, 0, -0.01)", "size: 0.1, color: (0, 1, 0, 1)"),
    ])
}

#[track_caller]
fn assert_layered(image: &Rendering) {
    image.assert_at(0.0, 0.0, GREEN);
    image.assert_at(1.15, 0.0, RED);
    image.assert_at(0.75, 0.0, [0.0, 1.0, 1.0, 1.0]);
    image.assert_at(-0.75, 0.0, BLUE);
}

#[test]
fn a_perspective_and_an_orthographic_view_share_a_submission() {
    let scene = layered();
    let [perspective, orthographic] = scene.play(|gpu, stage, player| {
        let frames = [(); 2].map(|()| Frame::new(gpu, scene.size));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let flat = directx::orthographic(-2.0, 2.0, -2.0, 2.0, 20.0, 0.0);
        for (frame, projection) in frames.iter().zip([scene.camera.projection(1.0), flat]) {
            let mut view = stage.begin(gpu, &mut encoder, frame, &scene.camera, &scene.settings);
            view.projection = projection;
            player.draw(&mut encoder, &view);
        }
        gpu.queue.submit([encoder.finish()]);
        frames.map(|frame| Rendering(stage.capture_linear(gpu, &frame).unwrap()))
    });
    assert!(perspective == scene.render());
    assert_layered(&perspective);
    assert_layered(&orthographic);
    orthographic.assert_bounds([-1.5, -1.5, 1.5, 1.5]);
}

/// Draws into an sRGB target of eight bits, with forward depth and a stencil.
fn draw_as_host(
    scene: &TestScene,
    color_usage: TextureUsages,
    depth_usage: TextureUsages,
) -> (Rendering, Option<Shortage>) {
    scene.play(|gpu, _, player| {
        let target = |format, usage| {
            gpu_util::texture(
                &gpu.device,
                "host's",
                scene.size,
                format,
                usage | TextureUsages::RENDER_ATTACHMENT,
            )
        };
        let color = &target(TextureFormat::Rgba8UnormSrgb, color_usage);
        let depth = &target(TextureFormat::Depth24PlusStencil8, depth_usage);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let clear = LoadOp::Clear(Color::TRANSPARENT);
        gpu_util::render_pass(
            &mut encoder,
            "clear",
            (color, clear),
            Some((depth, Some(LoadOp::Clear(1.0)))),
        );
        let projection = directx::perspective(45f32.to_radians(), 1.0, 0.1, 100.0);
        player.draw(&mut encoder, &View::new(color, depth, scene.camera.view(), projection));

        let copy = &target(TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC);
        if color_usage == TextureUsages::TEXTURE_BINDING {
            let blitter =
                wgpu::util::TextureBlitter::new(&gpu.device, TextureFormat::Rgba8UnormSrgb);
            blitter.copy(&gpu.device, &mut encoder, color, copy);
        }
        let texture = if color_usage == TextureUsages::COPY_SRC { color } else { copy }.texture();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = &gpu_util::buffer(&gpu.device, "pixels", (SIDE * SIDE * 4).into(), usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        let values = gpu.read(buffer).unwrap().into_iter().map(|byte| f32::from(byte) / 255.0);
        (
            Rendering(image::Rgba32FImage::from_raw(SIDE, SIDE, values.collect()).unwrap()),
            player.take_shortage(),
        )
    })
}

#[test]
fn an_eight_bit_target_with_forward_depth_and_a_stencil_is_drawn_into() {
    for depth_usage in [TextureUsages::empty(), TextureUsages::TEXTURE_BINDING] {
        assert_layered(&draw_as_host(&layered(), TextureUsages::COPY_SRC, depth_usage).0);
    }
}

#[test]
fn soft_edges_work_with_any_depth_buffer_that_can_be_read_and_are_otherwise_reported() {
    let wall = emitter("", "size: 2, texture: \"white\", color: (0, 0, 0, 1), blend: Cutout()");
    let soft = emitter("position: (0, 0, 0.5)", "size: 1, texture: \"white\", soft_edge: 1");
    // Half of white is 0.735 in sRGB.
    for (usage, red, expected) in [
        (TextureUsages::TEXTURE_BINDING, 0.735, None),
        (TextureUsages::COPY_SRC, 0.735, None),
        (TextureUsages::empty(), 1.0, Some(Shortage::Drawing(DrawShortage::DepthUsage))),
    ] {
        let scene = TestScene::of([wall.clone(), soft.clone()]);
        let (image, shortage) = draw_as_host(&scene, TextureUsages::COPY_SRC, usage);
        assert_near(image.at(0.0, 0.0).x, red, 0.01);
        assert_eq!(shortage, expected);
    }
}

#[test]
fn a_decal_lands_on_the_level_in_an_orthographic_view() {
    let look = "form: Decal(), size: 2, texture: \"quadrants\", blend: Alpha";
    let scene =
        TestScene::of([emitter("rotation: (90, 0, 0)", look)]).among("Plane(normal: (0, 0, 1))");
    let image = scene.play(|gpu, stage, player| {
        let frame = Frame::new(gpu, scene.size);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut view = stage.begin(gpu, &mut encoder, &frame, &scene.camera, &scene.settings);
        // The wall fills the view at one depth, so only the planes that give it that depth must change.
        let on_wall = view.projection.project_point3(glam::Vec3::NEG_Z * DISTANCE).z;
        let far = DISTANCE / (1.0 - on_wall);
        view.projection = directx::orthographic(-4.0, 4.0, -4.0, 4.0, far, 0.0);
        player.draw(&mut encoder, &view);
        gpu.queue.submit([encoder.finish()]);
        Rendering(stage.capture_linear(gpu, &frame).unwrap())
    });
    image.assert_at(0.45, 0.45, GREEN);
    image.assert_at(-0.45, -0.45, BLUE);
    assert!(image.at(0.55, 0.45).y < 0.5);
}

#[test]
fn a_decal_marks_what_a_forward_depth_buffer_or_its_copy_holds() {
    // The cleared buffer is a wall at the far plane, 100 m from the camera.
    let fields = format!("position: (0, 0, {}), rotation: (90, 0, 0)", DISTANCE - 100.0);
    let look = "form: Decal(depth: 5), size: 41.42, texture: \"quadrants\", blend: Alpha";
    for usage in [TextureUsages::TEXTURE_BINDING, TextureUsages::COPY_SRC] {
        let scene = TestScene::of([emitter(&fields, look)]);
        let (image, shortage) = draw_as_host(&scene, TextureUsages::COPY_SRC, usage);
        image.assert_bounds([-1.0, -1.0, 1.0, 1.0]);
        image.assert_at(-0.5, 0.5, RED);
        assert_eq!(shortage, None);
    }
}

#[test]
fn distortion_works_with_any_colour_target_that_can_be_read_and_is_otherwise_reported() {
    let square = emitter("", "size: 1, texture: \"white\", blend: Alpha");
    let lens = emitter("", "size: 3, texture: \"white\", blend: Distortion(strength: 0.5)");
    let draw = |usage| {
        draw_as_host(&TestScene::of([square.clone(), lens.clone()]), usage, TextureUsages::empty())
    };
    for usage in [TextureUsages::COPY_SRC, TextureUsages::TEXTURE_BINDING] {
        let (image, shortage) = draw(usage);
        image.assert_bounds([-0.75, -0.75, 0.75, 0.75]);
        assert_eq!(shortage, None);
    }
    assert_eq!(draw(TextureUsages::empty()).1, Some(Shortage::Drawing(DrawShortage::ColorUsage)));
}

#[test]
fn a_view_keeps_its_looks_when_they_are_replaced_within_its_submission() {
    let card = |alpha: f32| {
        let gradient = format!("color_over_life: Gradient(alphas: [(0, {alpha})])");
        TestScene::sprite(&format!("size: 1, texture: \"white\", blend: Alpha, {gradient}"))
    };
    let (alphas, scene) = ([0.125, 0.25, 0.5, 0.75], card(1.0));
    let drawn = scene.play(|gpu, stage, _| {
        let mut engine = Engine::new(&gpu.device, &gpu.queue);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let frames = alphas.map(|alpha| {
            let id = engine.spawn(&card(alpha).compile(&engine), Transform::IDENTITY);
            engine.simulate(&mut encoder);
            let frame = Frame::new(gpu, scene.size);
            let view = stage.begin(gpu, &mut encoder, &frame, &scene.camera, &scene.settings);
            engine.draw(&mut encoder, &view);
            engine.remove(id);
            frame
        });
        gpu.queue.submit([encoder.finish()]);
        frames.map(|frame| Rendering(stage.capture_linear(gpu, &frame).unwrap()).at(0.0, 0.0).w)
    });
    assert_eq!(drawn, alphas);
}
