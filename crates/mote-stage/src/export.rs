//! Writes pictures, each wholly or not at all.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{ImageFormat, Rgba, Rgba32FImage, RgbaImage};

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
    /// Linear light with premultiplied alpha.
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
pub fn save_linear(picture: &Rgba32FImage, path: &Path) -> Result<(), ExportError> {
    match PictureFormat::of(path)? {
        PictureFormat::Png => save_png(&to_straight_srgb(picture), path),
        PictureFormat::Exr => save(path, |bytes| picture.write_to(bytes, ImageFormat::OpenExr)),
    }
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

fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn save(
    path: &Path,
    encode: impl FnOnce(&mut Cursor<Vec<u8>>) -> image::ImageResult<()>,
) -> Result<(), ExportError> {
    let mut bytes = Cursor::default();
    encode(&mut bytes)
        .and_then(|()| {
            Ok(mote_effect::save_atomically(path, bytes.get_ref(), mote_effect::Backup::Skip)?)
        })
        .map_err(|cause| ExportError::Write { path: path.into(), cause })
}
