//! One mipmapped texture that holds every look's pictures, so that one draw can use them all.

use glam::UVec2;
use wgpu::{BindingResource, LoadOp, ShaderStages, TextureFormat, TextureUsages};

use super::{
    Channels, Image,
    packing::{self, Place},
    records::{Placing, Sheet},
    shaders,
};
use crate::wiring::{self, Raster, Slot};

/// Linear and premultiplied, so that filtering is right and bright EXRs stay bright.
const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// What a picture's stored values mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Straight,
    Premultiplied,
    /// Not a colour: a normal map, or noise.
    Numbers,
}

/// A picture, as one look uses it.
#[derive(Debug, Clone, PartialEq)]
pub struct SheetSource {
    pub grid: [u32; 2],
    pub encoding: Encoding,
    pub image: Image,
}

/// The filled texture. It never changes: new pictures make a new atlas.
#[derive(Debug)]
pub struct Atlas {
    pub view: wgpu::TextureView,
    sheets: Vec<(SheetSource, Place)>,
}

impl Atlas {
    pub fn find(&self, source: &SheetSource) -> Option<Sheet> {
        let (_, Place { origin, tile, layer }) =
            self.sheets.iter().find(|(held, _)| held == source)?;
        Some(Sheet {
            origin: origin.as_vec2(),
            cell: tile.as_vec2(),
            layer: *layer as f32,
            top_level: tile.min_element().ilog2() as f32,
        })
    }

    /// Whether it holds these distinct pictures and no others.
    pub fn holds_exactly(&self, sources: &[SheetSource]) -> bool {
        sources.len() == self.sheets.len() && sources.iter().all(|it| self.find(it).is_some())
    }
}

/// The pipelines that fill atlases.
#[derive(Debug)]
pub struct AtlasMaker {
    place: wgpu::RenderPipeline,
    halve: wgpu::RenderPipeline,
}

impl AtlasMaker {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = &wiring::module(device, "atlas", shaders::ATLAS);
        let pipeline = |label, entry, slots: &[Slot]| {
            let groups = &[&wiring::layout(device, label, ShaderStages::FRAGMENT, slots)];
            Raster {
                label,
                module,
                entries: ["cover", entry],
                groups,
                constants: &[],
                format: FORMAT,
                blend: None,
                depth: None,
            }
            .build(device)
        };
        Self {
            place: pipeline("atlas place", "place", &[Slot::Uniform, Slot::Integers]),
            halve: pipeline("atlas halve", "halve", &[Slot::Texels]),
        }
    }

    /// Submits its own work, so the atlas is whole even if the host drops the frame's encoder.
    pub fn make(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        sources: Vec<SheetSource>,
    ) -> Atlas {
        let sizes: Vec<_> =
            sources.iter().map(|it| (it.image.size().into(), it.grid.into())).collect();
        let packing = packing::pack(&sizes);
        let levels =
            packing.places.iter().map(|place| place.tile.min_element().ilog2()).fold(0, u32::max)
                + 1;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("atlas"),
            size: wgpu::Extent3d {
                width: packing.side,
                height: packing.side,
                depth_or_array_layers: packing.layers,
            },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let sheets: Vec<_> = sources.into_iter().zip(packing.places).collect();
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("atlas") });
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        for layer in 0..packing.layers {
            let mut pass = wiring::render_pass(
                &mut encoder,
                "atlas place",
                (&slice(&texture, layer, 0), clear),
                None,
            );
            for (source, place) in sheets.iter().filter(|(_, place)| place.layer == layer) {
                self.place(device, queue, &mut pass, source, place);
            }
            drop(pass);
            for level in 1..levels {
                let finer = slice(&texture, layer, level - 1);
                let layout = self.halve.get_bind_group_layout(0);
                let group = wiring::group(
                    device,
                    "atlas halve",
                    &layout,
                    [BindingResource::TextureView(&finer)],
                );
                let pass = wiring::render_pass(
                    &mut encoder,
                    "atlas halve",
                    (&slice(&texture, layer, level), clear),
                    None,
                );
                wiring::cover(pass, &self.halve, &[&group]);
            }
        }
        queue.submit([encoder.finish()]);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("atlas"),
            dimension,
            ..Default::default()
        });
        Atlas { view, sheets }
    }

    fn place(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        source: &SheetSource,
        place: &Place,
    ) {
        let (format, largest, bytes): (_, _, &[u8]) = match source.image.channels() {
            Channels::Bytes(all) => (TextureFormat::Rgba8Uint, u8::MAX.into(), all),
            Channels::Words(all) => {
                (TextureFormat::Rgba16Uint, u16::MAX.into(), bytemuck::cast_slice(all))
            }
            Channels::Floats(all) => (TextureFormat::Rgba32Uint, 0.0, bytemuck::cast_slice(all)),
        };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let picture = wiring::texture(device, "atlas source", source.image.size(), format, usage);
        wiring::write_rows(queue, picture.texture(), 0, bytes);

        let grid = UVec2::from(source.grid);
        let placing = wiring::filled_buffer(
            device,
            "atlas placing",
            bytemuck::bytes_of(&Placing {
                origin: place.origin,
                tile: place.tile,
                grid,
                largest,
                decode_srgb: (source.encoding != Encoding::Numbers).into(),
                premultiply: (source.encoding == Encoding::Straight).into(),
                padding: 0,
            }),
            wgpu::BufferUsages::UNIFORM,
        );
        let resources = [placing.as_entire_binding(), BindingResource::TextureView(&picture)];
        let size = place.tile * grid;
        pass.set_pipeline(&self.place);
        pass.set_bind_group(
            0,
            &wiring::group(device, "atlas place", &self.place.get_bind_group_layout(0), resources),
            &[],
        );
        pass.set_scissor_rect(place.origin.x, place.origin.y, size.x, size.y);
        pass.draw(0..3, 0..1);
    }
}

fn slice(texture: &wgpu::Texture, layer: u32, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some("atlas slice"),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}
