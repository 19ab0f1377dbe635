//! Reads a TIFF's first page. The image crate's reader ignores associated alpha, and lacks half floats.

use std::io::Cursor;

use image::{DynamicImage, Rgba, Rgba32FImage, metadata::Orientation};
use mote_runtime::authoring::Image;
use tiff::{
    ColorType, TiffError,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{
    MAX_FILE_BYTES, TextureFault, check_size,
    pixels::{AlphaMode, into_texture},
};

// Values of the ExtraSamples tag.
const UNSPECIFIED: u16 = 0;
const ASSOCIATED_ALPHA: u16 = 1;
const UNASSOCIATED_ALPHA: u16 = 2;
// Values of the PhotometricInterpretation tag.
const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;

pub fn decode(mut bytes: Vec<u8>) -> Result<Image, TextureFault> {
    // Photoshop saves an alpha channel as an unspecified sample, which the decoder would drop.
    replace_tag(&mut bytes, Tag::ExtraSamples, UNSPECIFIED, UNASSOCIATED_ALPHA);
    // The decoder has no palettes, but reads their indices as grey.
    let has_palette =
        replace_tag(&mut bytes, Tag::PhotometricInterpretation, PALETTE, BLACK_IS_ZERO);

    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_FILE_BYTES as usize;
    limits.intermediate_buffer_size = MAX_FILE_BYTES as usize;
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    let (width, height) = decoder.dimensions()?;
    check_size([width, height])?;
    let color = decoder.colortype()?;
    let extras = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    let orientation = decoder.find_tag_unsigned::<u8>(Tag::Orientation).ok().flatten();
    let palette = has_palette.then(|| decoder.get_tag_u16_vec(Tag::ColorMap)).transpose()?;
    let samples = Samples::read(&mut decoder, color, width)?;

    let pixel = |x, y| {
        let at = |lane| samples.get(x as usize, y as usize, lane);
        let alpha = |lane| if lane < samples.per_pixel { at(lane) } else { Some(1.0) };
        Some(match (&palette, color) {
            (Some(palette), _) => {
                let entries = palette.len() / 3;
                let index = (at(0)? * (entries as f32 - 1.0)).round() as usize;
                let entry = |lane| Some(f32::from(*palette.get(lane * entries + index)?) / 65535.0);
                [entry(0)?, entry(1)?, entry(2)?, alpha(1)?]
            }
            (_, ColorType::CMYK(_) | ColorType::CMYKA(_)) => {
                let paper = 1.0 - at(3)?;
                let ink = |lane| Some((1.0 - at(lane)?) * paper);
                [ink(0)?, ink(1)?, ink(2)?, alpha(4)?]
            }
            (_, ColorType::YCbCr(_)) => {
                let (luma, blue, red) = (at(0)?, at(1)? - 128.0 / 255.0, at(2)? - 128.0 / 255.0);
                [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue, 1.0]
            }
            _ if samples.per_pixel < 3 => [at(0)?, at(0)?, at(0)?, alpha(1)?],
            _ => [at(0)?, at(1)?, at(2)?, alpha(3)?],
        })
    };
    let mut floats = Rgba32FImage::new(width, height);
    for (x, y, out) in floats.enumerate_pixels_mut() {
        *out = Rgba(pixel(x, y).ok_or_else(|| TextureFault::damaged("it has too few samples"))?);
    }
    let floats = DynamicImage::from(floats);
    let mut image = match samples.values {
        DecodingResult::U8(_) => floats.into_rgba8().into(),
        DecodingResult::U16(_) | DecodingResult::U32(_) => floats.into_rgba16().into(),
        _ => floats,
    };
    if let Some(orientation) = orientation.and_then(Orientation::from_exif) {
        image.apply_orientation(orientation);
    }
    into_texture(image, AlphaMode::premultiplied_if(extras.first() == Some(&ASSOCIATED_ALPHA)))
}

/// The decoded samples, interleaved or in planes.
struct Samples {
    values: DecodingResult,
    bits: usize,
    per_pixel: usize,
    /// In bits: from one pixel to the next, one row to the next, and one sample of a pixel to the next.
    strides: [usize; 3],
}

impl Samples {
    fn read(
        decoder: &mut Decoder<Cursor<Vec<u8>>>,
        color: ColorType,
        width: u32,
    ) -> Result<Self, TextureFault> {
        let mut values = DecodingResult::U8(Vec::new());
        let layout = decoder.read_image_to_buffer(&mut values)?;
        let (bits, per_pixel) = (usize::from(color.bit_depth()), usize::from(color.num_samples()));
        let is_readable = match values {
            DecodingResult::U8(_) => matches!(bits, 1 | 2 | 4 | 8),
            DecodingResult::U16(_) => bits == 16,
            DecodingResult::U32(_) => bits == 32,
            DecodingResult::F16(_) | DecodingResult::F32(_) | DecodingResult::F64(_) => true,
            _ => false,
        };
        if !is_readable || matches!(color, ColorType::Lab(_)) {
            return Err(unsupported(format!("{:?} samples in {color:?}", layout.sample_format)));
        }
        let (pixel, sample) = match layout.plane_stride.filter(|_| layout.planes > 1) {
            Some(plane) => (bits, plane.get() * 8),
            None => (bits * per_pixel, bits),
        };
        let row = layout.row_stride.map_or(pixel * width as usize, |bytes| bytes.get() * 8);
        Ok(Self { values, bits, per_pixel, strides: [pixel, row, sample] })
    }

    /// An integer is scaled to run from 0 to 1.
    fn get(&self, x: usize, y: usize, lane: usize) -> Option<f32> {
        let bit = x * self.strides[0] + y * self.strides[1] + lane * self.strides[2];
        let index = bit / self.bits;
        Some(match &self.values {
            DecodingResult::U8(all) => {
                let max = u8::MAX >> (8 - self.bits);
                f32::from((all.get(bit / 8)? >> (8 - self.bits - bit % 8)) & max) / f32::from(max)
            }
            DecodingResult::U16(all) => f32::from(*all.get(index)?) / f32::from(u16::MAX),
            DecodingResult::U32(all) => *all.get(index)? as f32 / u32::MAX as f32,
            DecodingResult::F16(all) => all.get(index)?.to_f32(),
            DecodingResult::F32(all) => *all.get(index)?,
            DecodingResult::F64(all) => *all.get(index)? as f32,
            _ => return None,
        })
    }
}

/// Changes a tag of the first page that holds the one short `from`. Says whether there was one.
fn replace_tag(file: &mut [u8], tag: Tag, from: u16, to: u16) -> bool {
    const SHORT: u16 = 3;
    let is_little = file.starts_with(b"II");
    let short = |it: u16| if is_little { it.to_le_bytes() } else { it.to_be_bytes() };
    let count = if is_little { 1u32.to_le_bytes() } else { 1u32.to_be_bytes() };
    let wanted = [&short(tag.to_u16())[..], &short(SHORT), &count, &short(from)].concat();
    let number = |bytes: &[u8]| {
        let push = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
        if is_little { bytes.iter().rev().fold(0, push) } else { bytes.iter().fold(0, push) }
    };
    let mut replace = || {
        let directory = number(file.get(4..8)?);
        let (count, entries) = file.get_mut(directory..)?.split_at_mut_checked(2)?;
        let mut entries = entries.as_chunks_mut::<12>().0.iter_mut().take(number(count));
        entries.find(|entry| entry.starts_with(&wanted))?[8..10].copy_from_slice(&short(to));
        Some(())
    };
    replace().is_some()
}

fn unsupported(feature: String) -> TextureFault {
    TextureFault::Unsupported { format: "TIFF", feature }
}

impl From<TiffError> for TextureFault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(feature) => unsupported(format!("a feature ({feature})")),
            error => Self::damaged(error),
        }
    }
}
