//! What a view's targets and its device allow.

use wgpu::{CompareFunction, TextureFormat, TextureUsages};

use super::{
    layouts::STORED_FORMAT,
    records::max_buffer_bytes,
    targets::{ResolvedTargets, TileTargets},
    view::{DrawOptions, Show, View},
};

/// Enough for the pairs of the largest batch. It is half of wgpu's default limit.
const MIN_TILE_BUFFER_BYTES: u64 = 64 << 20;

/// What a render pipeline must know of its targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetFormats {
    pub color: TextureFormat,
    pub depth: TextureFormat,
    /// Passes for a fragment that is at least as near.
    pub depth_compare: CompareFunction,
    pub samples: u32,
}

/// All about a view and its device that decides which pipelines draw it.
#[derive(Debug, Clone, Copy)]
pub struct ViewSetup {
    /// Those of the host's targets, which opaque particles are drawn into.
    pub host_formats: TargetFormats,
    /// These and the usages are of the targets that particles are blended in: the host's, or [`ResolvedTargets`].
    pub formats: TargetFormats,
    pub options: DrawOptions,
    pub color_usage: TextureUsages,
    pub depth_usage: TextureUsages,
    /// Whether the state of the view's tiles fits in one buffer.
    pub tiles_fit: bool,
    pub has_subgroups: bool,
    pub is_software: bool,
}

impl ViewSetup {
    /// The view that pipelines are built for until a real one is known: HDR, with reversed depth.
    pub fn assumed(device: &wgpu::Device) -> Self {
        let formats = TargetFormats {
            color: TextureFormat::Rgba16Float,
            depth: TextureFormat::Depth32Float,
            depth_compare: CompareFunction::GreaterEqual,
            samples: 1,
        };
        Self {
            host_formats: formats,
            formats,
            options: DrawOptions::default(),
            color_usage: TextureUsages::all(),
            depth_usage: TextureUsages::all(),
            tiles_fit: max_buffer_bytes(device) >= MIN_TILE_BUFFER_BYTES,
            has_subgroups: device.features().contains(wgpu::Features::SUBGROUP),
            is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// The same device, with another view.
    pub fn with_view(self, device: &wgpu::Device, view: &View<'_>) -> Self {
        let (z, w) = (view.projection.z_axis, view.projection.w_axis);
        let (color, depth) = (view.color.texture(), view.depth.texture());
        let is_reversed = z.z * w.w > w.z * z.w;
        let depth_compare =
            if is_reversed { CompareFunction::GreaterEqual } else { CompareFunction::LessEqual };
        let samples = color.sample_count();
        let host_formats =
            TargetFormats { color: color.format(), depth: depth.format(), depth_compare, samples };
        let (formats, color_usage, depth_usage) = if samples == 1 {
            (host_formats, color.usage(), depth.usage())
        } else if depth.usage().contains(TextureUsages::TEXTURE_BINDING) {
            let (color, depth) = (STORED_FORMAT, ResolvedTargets::DEPTH_FORMAT);
            let formats = TargetFormats { color, depth, depth_compare, samples: 1 };
            (formats, ResolvedTargets::COLOR_USAGE, ResolvedTargets::DEPTH_USAGE)
        } else {
            (host_formats, TextureUsages::empty(), TextureUsages::empty())
        };
        Self {
            host_formats,
            formats,
            options: view.options,
            color_usage,
            depth_usage,
            tiles_fit: TileTargets::state_bytes([color.width(), color.height()], true)
                .max(MIN_TILE_BUFFER_BYTES)
                <= max_buffer_bytes(device),
            ..self
        }
    }

    /// Whether particles are blended in [`ResolvedTargets`].
    pub fn is_resolved(&self) -> bool {
        self.formats.samples != self.host_formats.samples
    }

    /// Whether shaders can read the colour target, or else a copy of it.
    pub fn can_read_color(&self) -> bool {
        self.color_usage.intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
    }

    /// Whether shaders can read the depth buffer, or else a copy of it.
    pub fn can_read_depth(&self) -> bool {
        self.depth_usage.intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
    }

    /// Whether a compute shader can write the colour target.
    pub fn can_store_color(&self) -> bool {
        self.formats.color == STORED_FORMAT
            && self.color_usage.contains(TextureUsages::STORAGE_BINDING)
    }

    /// Whether compute shaders can put fluids over the colour target.
    pub fn can_cover_in_compute(&self) -> bool {
        self.can_store_color() && self.color_usage.contains(TextureUsages::TEXTURE_BINDING)
    }

    pub fn can_splat(&self) -> bool {
        self.options.splat_pixels() > 0.0 && self.can_store_color() && self.can_sample_targets()
    }

    pub fn can_tile(&self) -> bool {
        self.options.show == Show::Color && self.tiles_fit && self.can_sample_targets()
    }

    fn can_sample_targets(&self) -> bool {
        self.color_usage.contains(TextureUsages::TEXTURE_BINDING) && self.can_read_depth()
    }
}
