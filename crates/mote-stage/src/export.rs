//! Writes pictures, each wholly or not at all.

use std::{
    io::{self, Cursor},
    path::{Path, PathBuf},
};

use half::f16;
use image::{ImageBuffer, ImageFormat, Rgba, Rgba32FImage, RgbaImage};

use crate::GpuError;

/// Why a picture was not saved.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{}: a picture's name must end in .png or .exr", .0.display())]
    Extension(PathBuf),
    #[error("{}: cannot write the picture: {cause}", path.display())]
    Write { path: PathBuf, cause: image::ImageError },
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// The kinds of picture that Mote writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PictureFormat {
    /// 8-bit sRGB with straight alpha.
    Png,
    /// Linear light in half floats, with premultiplied alpha.
    Exr,
}

impl PictureFormat {
    /// The format that `path`'s extension names.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => Err(ExportError::Extension(path.into())),
        }
    }
}

/// Saves linear, premultiplied light as PNG or EXR, by `path`'s extension.
pub(crate) fn save_linear(picture: &Rgba32FImage, path: &Path) -> Result<(), ExportError> {
    match PictureFormat::of(path)? {
        PictureFormat::Png => save_png(&to_straight_srgb(picture), path),
        PictureFormat::Exr => save(path, |bytes| Ok(write_halves(picture, bytes)?)),
    }
}

/// Saves numbers that are not light as they are: from 0 to 1 in a PNG of 16 bits, or in an EXR.
pub(crate) fn save_numbers(picture: &Rgba32FImage, path: &Path) -> Result<(), ExportError> {
    if PictureFormat::of(path)? == PictureFormat::Exr {
        return save_linear(picture, path);
    }
    let words = ImageBuffer::from_fn(picture.width(), picture.height(), |x, y| {
        Rgba(picture.get_pixel(x, y).0.map(|share| (share * 65535.0).round() as u16))
    });
    save(path, |bytes| words.write_to(bytes, ImageFormat::Png))
}

/// Saves an animated PNG that loops. `frame` gives each of `count` pictures of `size`, in turn.
pub fn save_animation<E: From<ExportError>>(
    path: &Path,
    ([width, height], count, fps): ([u32; 2], u32, f64),
    mut frame: impl FnMut(u32) -> Result<RgbaImage, E>,
) -> Result<(), E> {
    let unwritable = |cause: png::EncodingError| ExportError::Write {
        path: path.into(),
        cause: io::Error::from(cause).into(),
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(count, 0).map_err(unwritable)?;
    // A frame lasts a fraction of two 16-bit numbers.
    let scale = (60_000.0 / fps.max(1.0)).floor().min(1000.0);
    encoder.set_frame_delay(scale as u16, (fps * scale).round() as u16).map_err(unwritable)?;
    let mut writer = encoder.write_header().map_err(unwritable)?;
    for index in 0..count {
        writer.write_image_data(&frame(index)?).map_err(unwritable)?;
    }
    writer.finish().map_err(unwritable)?;
    Ok(write(path, &bytes)?)
}

/// The image crate writes only full floats.
fn write_halves(picture: &Rgba32FImage, bytes: &mut Cursor<Vec<u8>>) -> io::Result<()> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let half = |light: f32| f16::from_f32(light).min(f16::MAX);
        let [red, green, blue, alpha] = picture.get_pixel(x as u32, y as u32).0.map(half);
        (red, green, blue, alpha)
    });
    let size = (picture.width() as usize, picture.height() as usize);
    let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    image.write().non_parallel().to_buffered(bytes).map_err(io::Error::other)
}

/// Saves sRGB bytes as they are.
pub fn save_png(picture: &RgbaImage, path: &Path) -> Result<(), ExportError> {
    save(path, |bytes| picture.write_to(bytes, ImageFormat::Png))
}

/// Converts linear, premultiplied light to what a PNG holds.
///
/// Straight alpha cannot add light without hiding anything, so a glow gets the least alpha that carries it.
pub fn to_straight_srgb(picture: &Rgba32FImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0;
        let alpha = alpha.max(red).max(green).max(blue).clamp(f32::MIN_POSITIVE, 1.0);
        let [red, green, blue] = [red, green, blue].map(|light| encode_srgb(light / alpha));
        Rgba([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
    })
}

/// The same for a PNG whose colours stay multiplied by their alpha, in linear light.
pub(crate) fn to_premultiplied_srgb(picture: &Rgba32FImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0;
        let [red, green, blue] = [red, green, blue].map(encode_srgb);
        Rgba([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
    })
}

fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn save(
    path: &Path,
    encode: impl FnOnce(&mut Cursor<Vec<u8>>) -> image::ImageResult<()>,
) -> Result<(), ExportError> {
    let mut bytes = Cursor::default();
    encode(&mut bytes).map_err(|cause| ExportError::Write { path: path.into(), cause })?;
    write(path, bytes.get_ref())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), ExportError> {
    mote_effect::save_atomically(path, bytes)
        .map_err(|cause| ExportError::Write { path: path.into(), cause: cause.into() })
}
