//! Makes a preview image of a texture that a full kernel writes.

use egui::{Color32, ColorImage, Rgba};
use mote_runtime::authoring::TextureSnapshot;

use crate::stats::TexturePreview;

/// A texture with a longer side is subsampled to fit.
const MAX_SIDE: usize = 512;

/// The image is normalised to the texture's range of values. A volume's slices stand in a grid.
pub fn preview_of(texture: &TextureSnapshot, bytes: &[u8]) -> TexturePreview {
    let [width, height, depth] = texture.size.map(|side| side as usize);
    let columns = (1..).find(|it| it * it >= depth).unwrap_or(1);
    let whole = [width * columns, height * depth.div_ceil(columns)];
    let step = whole[0].max(whole[1]).div_ceil(MAX_SIDE);
    let size = whole.map(|side| side.div_ceil(step));
    let words = bytes.as_chunks::<4>().0;
    let texel = |index: usize| {
        let (x, y) = (index % size[0] * step, index / size[0] * step);
        let slice = y / height * columns + x / width;
        let first = ((slice * height + y % height) * width + x % width) * texture.stride;
        let channel = |channel: usize| match (words.get(first + channel), texture.channels) {
            (Some(&word), 0) if channel < texture.stride => i32::from_ne_bytes(word) as f32,
            (Some(&word), count) if channel < count => f32::from_ne_bytes(word),
            _ => 0.0,
        };
        if texture.stride == 1 { [channel(0); 3] } else { [0, 1, 2].map(channel) }
    };
    let texels: Vec<[f32; 3]> = (0..size[0] * size[1]).map(texel).collect();
    let finite = texels.as_flattened().iter().filter(|value| value.is_finite());
    let [low, high] = finite.fold([0.0f32; 2], |[low, high], &it| [low.min(it), high.max(it)]);
    let color = |texel: &[f32; 3]| {
        let [red, green, blue] = texel.map(|it| (it - low) / (high - low).max(f32::MIN_POSITIVE));
        let is_finite = texel.iter().all(|it| it.is_finite());
        if is_finite { Rgba::from_rgb(red, green, blue).into() } else { Color32::MAGENTA }
    };
    let sides = if depth > 1 {
        format!("{width} × {height} × {depth}")
    } else {
        format!("{width} × {height}")
    };
    let decimals = if texture.channels == 0 { 0 } else { 3 };
    TexturePreview {
        name: texture.name.clone(),
        caption: format!("{sides}\n{low:.decimals$} to {high:.decimals$}"),
        image: ColorImage::new(size, texels.iter().map(color).collect()).into(),
    }
}
