//! Turns rendered layers into the numbers that each sheet holds, in the target engine's conventions.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use image::{Rgba, Rgba32FImage};
use mote_effect::{BakeSettings, ChannelPacking, PackedChannel, SheetFormat};

use super::{
    BakeView, Sheets,
    cell::Layer,
    framing::content_fraction,
    pixels::{self, peak, unpremultiply, weighted_quantile},
    sheet_kind::{SheetKind, is_motion_green_up, is_normal_green_up},
};

/// The share of what shows that a sheet's range must hold. The rest, such as a few sparks, is clamped.
const RANGE_SHARE: f64 = 0.98;
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

pub fn encode(
    settings: &BakeSettings,
    view: BakeView,
    mut layers: BTreeMap<Layer, Rgba32FImage>,
) -> Sheets {
    let mut take = |layer| layers.remove(&layer);
    let color = take(Layer::Color).unwrap_or_default();
    let (motion, motion_strength) = take(Layer::Motion).map(|it| motion(it, settings)).unzip();
    let normals = take(Layer::Normals).map(|it| normals(it, settings));
    let (emissive, emissive_strength) =
        take(Layer::Emission).map(|it| emissive(it, settings)).unzip();
    let (depth, depth_range) = take(Layer::Depth).map(|it| depth(it, settings, &view)).unzip();
    let lit = take(Layer::PositiveLight).zip(take(Layer::NegativeLight)).zip(emissive.as_ref());
    let (six_a, six_b) = lit.map(|((a, b), emissive)| six_way(a, b, emissive, settings)).unzip();

    let made = [
        (SheetKind::Motion, motion),
        (SheetKind::Normals, normals),
        (SheetKind::Emissive, emissive),
        (SheetKind::Depth, depth),
        (SheetKind::SixWayA, six_a),
        (SheetKind::SixWayB, six_b),
    ];
    let mut data: BTreeMap<_, _> =
        made.into_iter().filter_map(|(kind, it)| Some((kind, it?))).collect();
    if let Some(packing) = &settings.pack {
        let packed = pack(packing, &color, &data, settings);
        data.insert(SheetKind::Packed, packed);
    }
    data.retain(|kind, _| kind.is_written(settings));
    let settings = settings.clone();
    Sheets { settings, view, color, data, motion_strength, emissive_strength, depth_range }
}

/// Converts velocity from views a second to cells a frame, scaled to fill the range.
fn motion(layer: Rgba32FImage, settings: &BakeSettings) -> (Rgba32FImage, f32) {
    let green = if is_motion_green_up(&settings.engine) { -1.0 } else { 1.0 };
    let to_cells =
        content_fraction(settings) * Vec2::new(1.0, green) / settings.frame_rate() as f32;
    let moved = |pixel| (Vec2::from_slice(&unpremultiply(pixel).0) * to_cells).abs().max_element();
    // What stands still needs no range, however much of it there is.
    let moving = layer.pixels().map(|it| (moved(it), it[3])).filter(|(moved, _)| *moved > 1e-5);
    // What moves by more than a cell in a frame has nothing in common with the next.
    let strength = weighted_quantile(moving, RANGE_SHARE).unwrap_or(0.0).clamp(1e-4, 1.0);
    let encode = |velocity: Vec3| {
        let scaled = velocity.truncate() * to_cells / strength;
        // What is too fast keeps its direction.
        (scaled / scaled.abs().max_element().max(1.0) * 0.5 + 0.5).extend(0.0)
    };
    (pixels::data_sheet(layer, settings.cell_size(), encode), strength)
}

fn normals(layer: Rgba32FImage, settings: &BakeSettings) -> Rgba32FImage {
    let axes = Vec3::new(1.0, if is_normal_green_up(&settings.engine) { 1.0 } else { -1.0 }, 1.0);
    pixels::data_sheet(layer, settings.cell_size(), |stored| {
        let normal = if stored == Vec3::ZERO { Vec3::Z } else { stored * 2.0 - 1.0 };
        normal.normalize_or(Vec3::Z) * axes * 0.5 + 0.5
    })
}

/// Light on opaque black, and what it was divided by to fit the format.
fn emissive(mut layer: Rgba32FImage, settings: &BakeSettings) -> (Rgba32FImage, f32) {
    let is_bounded = settings.format != SheetFormat::Exr;
    let peaks = layer.pixels().map(|pixel| (peak(pixel), peak(pixel).min(1.0)));
    let strength = is_bounded.then(|| weighted_quantile(peaks, RANGE_SHARE)).flatten();
    let strength = strength.map_or(1.0, |it| it.max(1.0));
    for pixel in layer.pixels_mut() {
        // What is too bright keeps its hue.
        let divisor = if is_bounded { strength.max(peak(pixel)) } else { 1.0 };
        pixel.0 = (Vec3::from_slice(&pixel.0) / divisor).extend(1.0).into();
    }
    (layer, strength)
}

/// Grey from 0 at the nearest to 1 at the farthest, and those two in metres beyond the camera's target.
fn depth(
    layer: Rgba32FImage,
    settings: &BakeSettings,
    view: &BakeView,
) -> (Rgba32FImage, [f32; 2]) {
    let quantile = |share| {
        weighted_quantile(layer.pixels().map(|it| (unpremultiply(it)[0], it[3])), share)
            .unwrap_or(0.0)
    };
    let tail = (1.0 - RANGE_SHARE) / 4.0;
    let near = quantile(tail);
    let far = quantile(1.0 - tail).max(near + 0.01);
    let encode = |stored: Vec3| Vec3::splat(((stored.x - near) / (far - near)).clamp(0.0, 1.0));
    let range = [near, far].map(|depth| depth * view.depth_unit());
    (pixels::data_sheet(layer, settings.cell_size(), encode), range)
}

/// A six-way shader multiplies light and emission by alpha, so a glow gets the least alpha that carries it.
fn six_way(
    mut positive: Rgba32FImage,
    mut negative: Rgba32FImage,
    emissive: &Rgba32FImage,
    settings: &BakeSettings,
) -> (Rgba32FImage, Rgba32FImage) {
    for layer in [&mut positive, &mut negative] {
        for (pixel, glow) in layer.pixels_mut().zip(emissive.pixels()) {
            pixel[3] = pixel[3].max(peak(glow)).min(1.0);
            *pixel = Rgba(with_straight_alpha(pixel));
        }
        pixels::dilate(layer, settings.cell_size());
    }
    for (pixel, glow) in negative.pixels_mut().zip(emissive.pixels()) {
        pixel[3] = peak(glow) / pixel[3].max(pixels::MIN_COVERAGE);
    }
    (positive, negative)
}

/// Divides the colour by alpha, and keeps alpha.
fn with_straight_alpha(pixel: &Rgba<f32>) -> [f32; 4] {
    let divided = Vec4::from(unpremultiply(pixel).0);
    divided.with_w(divided.w * pixel[3]).into()
}

fn pack(
    packing: &ChannelPacking,
    color: &Rgba32FImage,
    data: &BTreeMap<SheetKind, Rgba32FImage>,
    settings: &BakeSettings,
) -> Rgba32FImage {
    let mut color = color.clone();
    if !settings.is_premultiplied() {
        for pixel in color.pixels_mut() {
            pixel[3] = pixel[3].max(peak(pixel)).min(1.0);
            pixel.0 = with_straight_alpha(pixel);
        }
        pixels::dilate(&mut color, settings.cell_size());
    }
    Rgba32FImage::from_fn(color.width(), color.height(), |x, y| {
        let own = color.get_pixel(x, y);
        // `Layer::needed_by` has asked for each sheet that the packing reads.
        let other = |kind: SheetKind| data[&kind].get_pixel(x, y);
        Rgba(packing.channels().map(|channel| match channel {
            PackedChannel::Zero => 0.0,
            PackedChannel::One => 1.0,
            PackedChannel::Red => own[0],
            PackedChannel::Green => own[1],
            PackedChannel::Blue => own[2],
            PackedChannel::Alpha => own[3],
            PackedChannel::Luminance => Vec3::from_slice(&own.0).dot(LUMINANCE),
            PackedChannel::Emission => peak(other(SheetKind::Emissive)),
            PackedChannel::Depth => other(SheetKind::Depth)[0],
            PackedChannel::NormalX => other(SheetKind::Normals)[0],
            PackedChannel::NormalY => other(SheetKind::Normals)[1],
            PackedChannel::MotionX => other(SheetKind::Motion)[0],
            PackedChannel::MotionY => other(SheetKind::Motion)[1],
        }))
    })
}
