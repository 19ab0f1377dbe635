//! Reads an EXR's main layer as linear Rec. 709 RGBA, whatever its channels and primaries.

use std::{
    collections::BTreeMap,
    io::{Read, Seek},
};

use exr::{
    block::{lines::LineRef, reader::ChunksReader},
    math::Vec2,
    meta::{
        attribute::{Chromaticities, SampleType},
        header::Header,
    },
};
use glam::{DMat3, DVec3, Vec3};
use half::f16;
use mote_runtime::authoring::{Channels, Image};

use super::TextureFault;

const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.3, 0.6),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.329),
};

/// What renderers call the finished image among their layers, in lower case and by preference.
const MAIN_LAYERS: [&str; 9] =
    ["", "rgba", "rgb", "combined", "beauty", "finalimage", "composite", "color", "c"];

/// How a layer's channels make a colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ColorModel {
    Rgb,
    /// Y, RY and BY.
    LuminanceChroma,
    /// Grey, or only some of red, green and blue.
    Partial,
    /// Vectors, depth, a mask and the like.
    Data,
}

struct Layer {
    part: usize,
    encoding: ColorModel,
    /// The index in the part of the channel that fills each of R, G, B and A.
    sources: [Option<usize>; 4],
}

pub fn decode(file: impl Read + Seek) -> Result<Image, TextureFault> {
    let reader = exr::block::read(file, false)?;
    let layer = main_layer(reader.headers())
        .ok_or_else(|| TextureFault::UnsupportedExr("deep data".into()))?;
    let header = reader.headers()[layer.part].clone();
    let window = header.shared_attributes.display_window;
    let Vec2(width, height) = window.size;
    let refusal = TextureFault::Size(width as u32, height as u32);
    if width.max(height) > Image::MAX_SIDE as usize {
        return Err(refusal);
    }

    // The data window may lie anywhere about the display window, which is clear outside it.
    let origin = header.own_attributes.layer_position;
    let left = i64::from(origin.x()) - i64::from(window.position.x());
    let top = i64::from(origin.y()) - i64::from(window.position.y());
    let alpha = if layer.sources[3].is_some() { 0.0 } else { 1.0 };
    let mut pixels = vec![[0.0, 0.0, 0.0, alpha]; width * height];
    let is_wanted = |part, level| part == layer.part && level == Vec2(0, 0);
    let chunks = reader.filter_chunks(false, |_, _, it| is_wanted(it.layer, it.level))?;
    chunks.decompress_sequential(false, |_, block| {
        if !is_wanted(block.index.layer, block.index.level) {
            return Err(exr::error::Error::Invalid("offset table".into()));
        }
        for line in block.lines(&header.channels) {
            let (channel, Vec2(x, y)) = (line.location.channel, line.location.position);
            let y = top + y as i64;
            if !layer.sources.contains(&Some(channel)) || !(0..height as i64).contains(&y) {
                continue;
            }
            let row = &mut pixels[y as usize * width..][..width];
            let samples = samples(&line, header.channels.list[channel].sample_type)?;
            for lane in (0..4).filter(|lane| layer.sources[*lane] == Some(channel)) {
                for (x, sample) in (left + x as i64..).zip(&samples) {
                    if let Some(pixel) = usize::try_from(x).ok().and_then(|x| row.get_mut(x)) {
                        pixel[lane] = *sample;
                    }
                }
            }
        }
        Ok(())
    })?;

    convert_colors(&mut pixels, layer.encoding, header.shared_attributes.chromaticities);
    let size = [width as u32, height as u32];
    Image::new(size, Channels::Floats(pixels.into_flattened())).ok_or(refusal)
}

/// One NaN or infinite texel would spread through every mipmap.
fn samples(line: &LineRef<'_>, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    let max = f16::MAX.to_f32();
    let finite = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-max, max) };
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|it| Ok(finite(it?.into()))).collect(),
        SampleType::F32 => line.read_samples::<f32>().map(|it| it.map(finite)).collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|it| Ok(finite(it? as f32))).collect(),
    }
}

/// `None` if every part is deep.
fn main_layer(headers: &[Header]) -> Option<Layer> {
    let mut ranked = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        // A channel's name is its layer's, a dot, and its own.
        let mut layers = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for (index, channel) in header.channels.list.iter().enumerate() {
            let name = channel.name.to_string().to_lowercase();
            let (layer, own) = name.rsplit_once('.').unwrap_or(("", &name));
            let is_spelt_out = ["red", "green", "blue", "alpha"].contains(&own);
            let own = if is_spelt_out { &own[..1] } else { own };
            layers.entry(layer.into()).or_default().insert(own.into(), index);
        }
        let shared_alpha = layers.get("").and_then(|channels| channels.get("a"));
        let part_name = header.own_attributes.layer_name.as_ref().map(|it| it.to_string());
        let part_name = part_name.unwrap_or_default().to_lowercase();
        for (name, channels) in &layers {
            let (encoding, [red, green, blue]) = color_channels(channels);
            let sources = [red, green, blue, channels.get("a").or(shared_alpha).copied()];
            let preference = |name: &str| {
                let last = name.rsplit('.').next();
                MAIN_LAYERS.iter().position(|main| Some(*main) == last).unwrap_or(usize::MAX)
            };
            let is_data = encoding == ColorModel::Data;
            let rank = (is_data, preference(name), encoding, preference(&part_name));
            ranked.push((rank, Layer { part, encoding, sources }));
        }
    }
    ranked.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, layer)| layer)
}

fn color_channels(channels: &BTreeMap<String, usize>) -> (ColorModel, [Option<usize>; 3]) {
    let named = |names: [&str; 3]| names.map(|name| channels.get(name).copied());
    let count = |found: [Option<usize>; 3]| found.iter().flatten().count();
    let [rgb, chroma, xyz, uvw] =
        [["r", "g", "b"], ["y", "ry", "by"], ["x", "y", "z"], ["u", "v", "w"]].map(named);
    let grey = rgb.into_iter().chain([xyz[1]]).flatten().next();
    match count(rgb) {
        3 => (ColorModel::Rgb, rgb),
        2 => (ColorModel::Partial, rgb),
        _ if count(chroma) == 3 => (ColorModel::LuminanceChroma, chroma),
        _ if xyz[0].and(xyz[1]).is_some() => (ColorModel::Data, xyz),
        _ if grey.is_some() => (ColorModel::Partial, [grey; 3]),
        _ if count(uvw) >= 2 => (ColorModel::Data, uvw),
        // Alpha alone is white, premultiplied.
        _ => (ColorModel::Data, [channels.get("a").or(channels.values().next()).copied(); 3]),
    }
}

fn convert_colors(pixels: &mut [[f32; 4]], encoding: ColorModel, tag: Option<Chromaticities>) {
    let space = tag.filter(|it| to_xyz(it).inverse().is_finite()).unwrap_or(REC_709);
    if encoding == ColorModel::LuminanceChroma {
        let weights = to_xyz(&space).row(1).as_vec3();
        for pixel in pixels.iter_mut() {
            let [y, red, blue] =
                [pixel[0], (pixel[1] + 1.0) * pixel[0], (pixel[2] + 1.0) * pixel[0]];
            let green = (y - red * weights.x - blue * weights.z) / weights.y;
            *pixel = [red, green, blue, pixel[3]];
        }
    }
    let matrix = to_rec_709(&space);
    let is_color = matches!(encoding, ColorModel::Rgb | ColorModel::LuminanceChroma);
    if is_color && !matrix.abs_diff_eq(DMat3::IDENTITY, 1e-3) {
        let matrix = matrix.as_mat3();
        for pixel in pixels {
            // A colour outside Rec. 709 would have a negative channel, and take light away.
            (matrix * Vec3::from_slice(pixel)).max(Vec3::ZERO).write_to_slice(pixel);
        }
    }
}

fn to_rec_709(space: &Chromaticities) -> DMat3 {
    const BRADFORD_ROWS: [f64; 9] =
        [0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296];
    let (from, to) = (to_xyz(space), to_xyz(&REC_709));
    // OpenEXR tags CIE XYZ with an equal-energy white that only makes the matrix the identity.
    // The white of any other space is adapted, so that it stays white.
    if from.abs_diff_eq(DMat3::IDENTITY, 1e-2) {
        return to.inverse() * from;
    }
    let cones = DMat3::from_cols_array(&BRADFORD_ROWS).transpose();
    let gain = (cones * to * DVec3::ONE) / (cones * from * DVec3::ONE);
    to.inverse() * cones.inverse() * DMat3::from_diagonal(gain) * cones * from
}

/// From a space's RGB to CIE XYZ, with its white at Y = 1.
fn to_xyz(space: &Chromaticities) -> DMat3 {
    let [red, green, blue, white] = [space.red, space.green, space.blue, space.white]
        .map(|Vec2(x, y)| Vec3::new(x, y, 1.0 - x - y).as_dvec3());
    let primaries = DMat3::from_cols(red, green, blue);
    primaries * DMat3::from_diagonal(primaries.inverse() * (white / white.y))
}
