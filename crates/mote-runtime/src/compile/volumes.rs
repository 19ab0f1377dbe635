//! The 3D textures that kernels sample: vector fields, and images of slices.

use std::sync::Arc;

use glam::Vec4;
use wgpu::util::DeviceExt;

use super::{
    context::{Context, LoadError, SampledTexture},
    texels::{halves, texels},
};
use crate::resources::Image;

/// The volume of the vector field `file`, or else of `image`.
pub(super) fn view(
    file: &str,
    (cells, image): (&Arc<SampledTexture>, Image),
    raw: bool,
    cx: Context<'_>,
) -> Result<wgpu::TextureView, LoadError> {
    let (device, queue) = (cx.compiler.device.clone(), cx.compiler.queue.clone());
    let field = cx.resources.fields.get(file).cloned();
    let size = field.as_ref().map_or(slices(image.size()), |it| it.resolution().to_array());
    let max = device.limits().max_texture_dimension_3d;
    if size.iter().any(|&side| side > max) {
        let problem =
            format!("{file} is too large for a 3D texture: this GPU allows {max} texels a side");
        return Err(LoadError::Invalid(problem));
    }
    if let Some(field) = field {
        // The cell keeps the field alive, so that no other can have its address.
        let cell = cx.compiler.kernel_fields.get(Arc::as_ptr(&field).addr(), Default::default);
        let build = move |_: &_| {
            let texels: Vec<Vec4> = field.vectors().iter().map(|it| it.extend(1.0)).collect();
            (field, upload(&device, &queue, size, &texels))
        };
        return Ok(cx.policy.require(&cell, |it| it, build)?.1);
    }
    let build = move |_: &_| {
        let (flat, width) = (texels(image.channels(), raw), image.size()[0]);
        let columns = width / size[0];
        let texel = |index: u32| {
            let (x, y, z) = (index % size[0], index / size[0] % size[1], index / size[0] / size[1]);
            flat[((z / columns * size[1] + y) * width + z % columns * size[0] + x) as usize]
        };
        upload(&device, &queue, size, &(0..flat.len() as u32).map(texel).collect::<Vec<_>>())
    };
    cx.policy.require(cells, move |it| &it[2 + usize::from(raw)], build)
}

/// The size of the volume in an image: a cube in a grid of slices, or a row or column of square slices.
fn slices([width, height]: [u32; 2]) -> [u32; 3] {
    let side = f64::from(width * height).cbrt().round() as u32;
    let (short, long) = (width.min(height), width.max(height));
    if side.pow(3) == width * height && width % side == 0 && height % side == 0 {
        [side; 3]
    } else if long % short == 0 {
        [short, short, long / short]
    } else {
        [width, height, 1]
    }
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    [width, height, depth_or_array_layers]: [u32; 3],
    texels: &[Vec4],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("kernel volume"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D3,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let data: Vec<_> = texels.iter().map(halves).collect();
    let bytes = bytemuck::cast_slice(&data);
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), bytes);
    texture.create_view(&Default::default())
}
