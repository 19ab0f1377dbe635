//! Lights each blended quad at a few samples. `shaders/light/tiles.wgsl` describes the layout.

use wgpu::{BindingResource, CommandEncoder, TextureUsages, TextureView};

use crate::{
    draw::{
        context::{PassContext, bind},
        layouts::LIGHT_MAP_FORMAT,
        records::{LIGHT_MAP_COLUMNS, LIGHT_MAP_SAMPLES, MAX_TILE_SIDE, THREADS},
        variants::{ComputeKey, LightPass},
    },
    gpu_util::{self, compute_pass},
};

/// It holds nothing on the GPU until a view needs it.
#[derive(Debug, Default)]
pub struct LightMap(Option<TextureView>);

impl LightMap {
    /// Makes room for batches of up to `quads`, and returns the texture.
    pub fn reserve(&mut self, device: &wgpu::Device, quads: u32) -> TextureView {
        // Tiles may leave the end of each row empty, and most of the last row.
        let shared_rows = LIGHT_MAP_SAMPLES / (LIGHT_MAP_COLUMNS - MAX_TILE_SIDE) + MAX_TILE_SIDE;
        let rows = shared_rows.max(quads.div_ceil(LIGHT_MAP_COLUMNS)).next_power_of_two();
        let rows = rows.min(device.limits().max_texture_dimension_2d);
        self.0.take_if(|it| !(rows..=4 * rows).contains(&it.texture().height()));
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let size = [2 * LIGHT_MAP_COLUMNS, rows];
        let create = || gpu_util::texture(device, "light map", size, LIGHT_MAP_FORMAT, usage);
        self.0.get_or_insert_with(create).clone()
    }

    /// Lights a batch of up to `quads` that has just been built, with the `index`th parameters.
    pub fn record(context: &PassContext<'_>, encoder: &mut CommandEncoder, index: u32, quads: u32) {
        let Some(map) = &context.light_map else { return };
        let (device, layout) = (&context.pipelines.device, &context.pipelines.layouts.light_quads);
        let resources = [
            context.scratch.quads.as_entire_binding(),
            context.scratch.work.as_entire_binding(),
            BindingResource::TextureView(map),
        ];
        let own = gpu_util::group(device, "light quads", layout, resources);
        let common = context.common_group_with(index, None, None);
        let samples = quads.saturating_mul(MAX_TILE_SIDE.pow(2)).min(LIGHT_MAP_SAMPLES).max(quads);
        context.timed(encoder, "light quads", |encoder| {
            let mut pass = compute_pass(encoder, "light quads");
            bind(&mut pass, [&context.shared.empty_group, &common, &own]);
            context.dispatch(
                &mut pass,
                ComputeKey::Light(LightPass::Quads),
                samples.div_ceil(THREADS),
            );
        });
    }
}
