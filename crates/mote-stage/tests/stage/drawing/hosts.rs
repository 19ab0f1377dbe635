//! Cameras and targets of kinds that a game has and the stage does not.

use glam::camera::rh::proj::directx;
use mote_runtime::{View, wiring};
use mote_stage::Frame;
use wgpu::{Color, LoadOp, TextureFormat, TextureUsages};

use super::studio::*;

/// A solid blue square, a red card that it hides, a smaller green one before it, and sparks.
fn layered() -> Shot {
    let card = |place: &str, look: &str| {
        emitter(&format!("position: {place}"), &format!("texture: \"white\", {look}"))
    };
    Shot::of([
        card("(0, 0, 0)", "size: 2, color: (0, 0, 1, 1), blend: Cutout"),
        card("(0, 0, -1)", "size: 3, color: (1, 0, 0, 1), blend: Alpha"),
        card("(0, 0, 1)", "size: 0.5, color: (0, 1, 0, 1), blend: Alpha, soft_edge: 0.5"),
        card("(0.75, 0, 0.01)", "size: 0.1, color: (0, 1, 0, 1)"),
        card("(-0.75, 0, -0.01)", "size: 0.1, color: (0, 1, 0, 1)"),
    ])
}

#[track_caller]
fn assert_layered(photo: &Photo) {
    photo.assert_at(0.0, 0.0, GREEN);
    photo.assert_at(1.15, 0.0, RED);
    photo.assert_at(0.75, 0.0, [0.0, 1.0, 1.0, 1.0]);
    photo.assert_at(-0.75, 0.0, BLUE);
}

#[test]
fn a_perspective_and_an_orthographic_view_share_a_submission() {
    let shot = layered();
    let [perspective, orthographic] = shot.play(|gpu, stage, player| {
        let frames = [(); 2].map(|()| Frame::new(gpu, shot.size));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let flat = directx::orthographic(-2.0, 2.0, -2.0, 2.0, 20.0, 0.0);
        for (frame, projection) in frames.iter().zip([shot.camera.projection(1.0), flat]) {
            let mut view = stage.begin(gpu, &mut encoder, frame, &shot.camera, &shot.settings);
            view.projection = projection;
            player.draw(&mut encoder, &view);
        }
        gpu.queue.submit([encoder.finish()]);
        frames.map(|frame| Photo(stage.capture_linear(gpu, &frame).unwrap()))
    });
    assert!(perspective == shot.take());
    assert_layered(&perspective);
    assert_layered(&orthographic);
    orthographic.assert_bounds([-1.5, -1.5, 1.5, 1.5]);
}

#[test]
fn an_eight_bit_target_with_forward_depth_and_a_stencil_is_drawn_into() {
    for depth_usage in [TextureUsages::empty(), TextureUsages::TEXTURE_BINDING] {
        let shot = layered();
        let bytes = shot.play(|gpu, _, player| {
            let target = |format, usage| {
                wiring::texture(
                    &gpu.device,
                    "host's",
                    shot.size,
                    format,
                    usage | TextureUsages::RENDER_ATTACHMENT,
                )
            };
            let color = &target(TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC);
            let depth = &target(TextureFormat::Depth24PlusStencil8, depth_usage);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            wiring::render_pass(
                &mut encoder,
                "clear",
                (color, LoadOp::Clear(Color::TRANSPARENT)),
                Some((depth, Some(LoadOp::Clear(1.0)))),
            );
            let projection = directx::perspective(45f32.to_radians(), 1.0, 0.1, 100.0);
            player.draw(&mut encoder, &View::new(color, depth, shot.camera.view(), projection));

            let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
            let buffer = &wiring::buffer(&gpu.device, "pixels", (SIDE * SIDE * 4).into(), usage);
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
            let texture = color.texture();
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
            gpu.queue.submit([encoder.finish()]);
            gpu.read(buffer).unwrap()
        });
        let shares = bytes.into_iter().map(|byte| f32::from(byte) / 255.0).collect();
        assert_layered(&Photo(image::Rgba32FImage::from_raw(SIDE, SIDE, shares).unwrap()));
    }
}
