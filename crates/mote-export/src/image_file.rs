//! Encodes PNG, animated PNG, TGA and EXR files, and writes each atomically.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Write},
    path::Path,
};

use half::f16;
use image::{ImageFormat, ImageResult, Rgba32FImage, RgbaImage};
use mote_effect::SheetFormat;

use crate::{ExportError, srgb};

/// The `Software` metadata of the sheets beside the colour sheet. It tells a later bake that it may replace them.
const DATA_SHEET_SOFTWARE: &str = "Mote bake";

/// The formats of rendered images.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputFormat {
    /// 8-bit sRGB with straight alpha.
    Png,
    /// Linear light in half floats, with premultiplied alpha.
    Exr,
}

impl OutputFormat {
    /// The format that `path`'s extension names.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => Err(ExportError::Extension(path.into())),
        }
    }
}

/// Saves linear, premultiplied light as an EXR.
pub(crate) fn save_linear(image: &Rgba32FImage, path: &Path) -> Result<(), ExportError> {
    save(path, encode_exr(image, None))
}

/// Encodes non-colour data with no transfer function. A PNG has 16 bits from 0 to 1, and a TGA has 8.
pub(crate) fn encode_data_sheet(
    sheet: &Rgba32FImage,
    format: &SheetFormat,
) -> ImageResult<Vec<u8>> {
    let size = sheet.dimensions();
    match format {
        SheetFormat::Exr => encode_exr(sheet, Some(DATA_SHEET_SOFTWARE)),
        SheetFormat::Tga => {
            let bytes: Vec<_> = sheet.iter().map(|share| (share * 255.0).round() as u8).collect();
            encode_tga(&bytes, size, DATA_SHEET_SOFTWARE)
        }
        SheetFormat::Png => {
            let words = sheet.iter().flat_map(|it| ((it * 65535.0).round() as u16).to_be_bytes());
            encode_marked_png(&words.collect::<Vec<_>>(), size, png::BitDepth::Sixteen)
        }
    }
}

/// Like [`encode_data_sheet`] for light, which a PNG or TGA holds in 8-bit sRGB.
pub(crate) fn encode_light_sheet(
    sheet: &Rgba32FImage,
    format: &SheetFormat,
) -> ImageResult<Vec<u8>> {
    let (size, bytes) = (sheet.dimensions(), || srgb::to_premultiplied_srgb(sheet));
    match format {
        SheetFormat::Exr => encode_data_sheet(sheet, format),
        SheetFormat::Tga => encode_tga(&bytes(), size, DATA_SHEET_SOFTWARE),
        SheetFormat::Png => encode_marked_png(&bytes(), size, png::BitDepth::Eight),
    }
}

fn encode_marked_png(
    rgba: &[u8],
    (width, height): (u32, u32),
    depth: png::BitDepth,
) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let encode = || {
        encoder.add_text_chunk("Software".into(), DATA_SHEET_SOFTWARE.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgba)?;
        writer.finish()
    };
    encode().map_err(io::Error::from)?;
    Ok(bytes)
}

/// An uncompressed TGA with its rows from the bottom, which every engine reads. `id` is its image ID.
pub(crate) fn encode_tga(
    rgba: &[u8],
    (width, height): (u32, u32),
    id: &str,
) -> ImageResult<Vec<u8>> {
    const TRUE_COLOR: u8 = 2;
    let mut bytes = vec![id.len() as u8, 0, TRUE_COLOR, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for side in [width, height] {
        bytes.extend(u16::try_from(side).map_err(io::Error::other)?.to_le_bytes());
    }
    // The bits of a pixel, and of its alpha.
    bytes.extend([32, 8]);
    bytes.extend(id.bytes());
    let pixels = rgba.rchunks(width as usize * 4).flat_map(|row| row.as_chunks::<4>().0);
    bytes.extend(pixels.flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha]));
    Ok(bytes)
}

/// Whether [`encode_data_sheet`] or [`encode_light_sheet`] made the file.
pub(crate) fn is_data_sheet(path: &Path) -> bool {
    let in_png = || {
        let reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
        let texts = &reader.info().uncompressed_latin1_text;
        Some(texts.iter().find(|it| it.keyword == "Software")?.text.clone())
    };
    let in_exr = || {
        let metadata = exr::meta::MetaData::read_from_file(path, false).ok()?;
        Some(metadata.headers.first()?.own_attributes.software_name.as_ref()?.to_string())
    };
    let in_tga = || {
        let mut start = [0; 18 + DATA_SHEET_SOFTWARE.len()];
        File::open(path).ok()?.read_exact(&mut start).ok()?;
        String::from_utf8(start[18..].to_vec()).ok()
    };
    in_png().or_else(in_exr).or_else(in_tga).is_some_and(|software| software == DATA_SHEET_SOFTWARE)
}

/// Saves an animated PNG that loops. `frame` gives each of `count` images of `size`, in turn.
pub fn save_animation<E: From<ExportError>>(
    path: &Path,
    ([width, height], count, fps): ([u32; 2], u32, f64),
    mut frame: impl FnMut(u32) -> Result<RgbaImage, E>,
) -> Result<(), E> {
    let unwritable = |cause: png::EncodingError| ExportError::write(path, io::Error::from(cause));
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
    Ok(save(path, Ok(bytes))?)
}

/// Encodes half floats with the exr crate, since the image crate writes only 32-bit ones.
pub(crate) fn encode_exr(image: &Rgba32FImage, software: Option<&str>) -> ImageResult<Vec<u8>> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let half = |light: f32| f16::from_f32(light).min(f16::MAX);
        let [red, green, blue, alpha] = image.get_pixel(x as u32, y as u32).0.map(half);
        (red, green, blue, alpha)
    });
    let size = (image.width() as usize, image.height() as usize);
    let mut file = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    file.layer_data.attributes.software_name = software.map(Into::into);
    let mut bytes = Cursor::new(Vec::new());
    file.write().non_parallel().to_buffered(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

pub(crate) fn encode_png(image: &RgbaImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map(|()| bytes.into_inner())
}

/// Saves sRGB bytes as they are.
pub fn save_png(image: &RgbaImage, path: &Path) -> Result<(), ExportError> {
    save(path, encode_png(image))
}

fn save(path: &Path, encoded: ImageResult<Vec<u8>>) -> Result<(), ExportError> {
    let bytes = encoded.map_err(|cause| ExportError::write(path, cause))?;
    mote_effect::write_atomically(path, |file| file.write_all(&bytes))
        .map_err(|cause| ExportError::write(path, cause))
}
