//! The render world's systems: one simulation for the frame, and a draw for each 3D camera.

use bevy::{
    camera::{MainPassResolutionOverride, Viewport, visibility::RenderLayers},
    prelude::*,
    render::{
        camera::{ExtractedCamera, TemporalJitter},
        render_resource::{StoreOp, TextureUsages},
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        sync_world::MainEntity,
        view::{ExtractedView, ViewDepthStencilTexture, ViewTarget},
    },
};
use mote_runtime::{View, wgpu};

use crate::{
    convert,
    runtime::{Runtime, SharedRuntime},
    viewport,
};

/// Soft edges, decals and tiles read the depth buffer.
pub fn make_depth_readable(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
    }
}

/// It submits its own work, which so comes before that of every camera.
pub fn simulate(
    mut runtime: ResMut<SharedRuntime>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let runtime = runtime.0.get();
    let descriptor = wgpu::CommandEncoderDescriptor { label: Some("mote_simulate") };
    let mut encoder = device.create_command_encoder(&descriptor);
    runtime.engine.simulate(&mut encoder);
    queue.submit([encoder.finish()]);
    runtime.has_rendered = true;
    // The engine has logged each shortage.
    while runtime.engine.take_shortage().is_some() {}
}

pub fn draw(
    camera: ViewQuery<(
        (&MainEntity, &ExtractedCamera, &ExtractedView),
        (&ViewTarget, &ViewDepthStencilTexture),
        (Option<&RenderLayers>, Option<&TemporalJitter>, Option<&MainPassResolutionOverride>),
    )>,
    mut runtime: ResMut<SharedRuntime>,
    mut context: RenderContext,
) {
    let ((entity, camera, extracted), (target, depth), (layers, jitter, resolution)) =
        camera.into_inner();
    let Runtime { engine, playing, lights, masks, .. } = runtime.0.get();
    let layers = layers.unwrap_or_default();
    let mut shows_any = false;
    for effect in playing.values_mut() {
        let is_shown = effect.is_visible && effect.layers.intersects(layers);
        effect.player.set_visible(engine, is_shown);
        shows_any |= is_shown;
    }

    let target_size = UVec2::new(depth.texture().width(), depth.texture().height());
    let area = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution)
        .map_or(URect::from_corners(UVec2::ZERO, target_size), |it| {
            URect::from_corners(it.physical_position, it.physical_position + it.physical_size)
        });
    let mut projection = extracted.clip_from_view;
    if let Some(jitter) = jitter {
        jitter.jitter_projection(&mut projection, area.size().as_vec2());
    }
    let projection = convert::mat4(viewport::to_target(area, target_size) * projection);
    let world_to_camera = convert::mat4(extracted.world_from_view.to_matrix().inverse());

    let (color, depth) = (target.get_color_attachment(), depth.get_attachment(StoreOp::Store));
    let (lighting, point_lights) = lights.for_camera(entity.id(), camera.exposure, layers);
    let mut view = View::new(color.view, depth.view, world_to_camera, projection);
    (view.resolve_target, view.lighting, view.lights) =
        (color.resolve_target, lighting, &point_lights);

    let device = context.render_device().wgpu_device().clone();
    let encoder = context.command_encoder();
    if shows_any {
        masks.hide_outside(&device, encoder, &view, area);
    }
    engine.draw(encoder, &view);
    if lights.reader == Some(entity.id()) {
        lights.keep_brightest(engine.read_lights(encoder, &view), extracted, camera.exposure);
    }
}
