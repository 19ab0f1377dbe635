//! Decodes images for the textures that kernels sample.

use glam::Vec4;
use half::f16;

use crate::resources::Channels;

pub(super) fn halves(texel: &Vec4) -> [f16; 4] {
    let largest = Vec4::splat(f16::MAX.into());
    texel.clamp(-largest, largest).to_array().map(f16::from_f32)
}

pub(super) fn texels(channels: &Channels, raw: bool) -> Vec<Vec4> {
    let linear = |value: f32| match value {
        _ if raw => value,
        ..=0.04045 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    };
    let decode = |[red, green, blue, alpha]: [f32; 4]| {
        Vec4::new(linear(red), linear(green), linear(blue), alpha)
    };
    match channels {
        Channels::Bytes(all) => all
            .as_chunks()
            .0
            .iter()
            .map(|texel| decode(texel.map(|it| f32::from(it) / 255.0)))
            .collect(),
        Channels::Words(all) => all
            .as_chunks()
            .0
            .iter()
            .map(|texel| decode(texel.map(|it| f32::from(it) / 65535.0)))
            .collect(),
        Channels::Floats(all) => all.as_chunks().0.iter().copied().map(Vec4::from_array).collect(),
    }
}
