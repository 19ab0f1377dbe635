//! Reads the largest mipmap of a KTX2: plain, block-compressed or Basis Universal.

use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use dds::Format;
use half::f16;
use image::{DynamicImage, Rgba32FImage, RgbaImage};
use ktx2::{Reader, SupercompressionScheme, TransferFunction};
use mote_runtime::authoring::Image;

use super::{
    TextureFault, check_single_surface, check_size,
    dds::decode_surface,
    pixels::{AlphaMode, into_texture, swizzle, without_alpha},
};

pub const SIGNATURE: &[u8] = b"\xabKTX 20";

/// The `VkFormat`s of BC1 with no alpha, in which the "transparent" index is opaque black.
const OPAQUE_BC1: [ktx2::Format; 2] =
    [ktx2::Format::BC1_RGB_UNORM_BLOCK, ktx2::Format::BC1_RGB_SRGB_BLOCK];

pub fn decode(bytes: &[u8]) -> Result<Image, TextureFault> {
    let file = Reader::new(bytes).map_err(TextureFault::damaged)?;
    let header = file.header();
    check_single_surface("KTX2", header.face_count > 1, header.pixel_depth, header.layer_count)?;
    // A 1D texture has a height of 0.
    let size = [header.pixel_width, header.pixel_height.max(1)];
    check_size(size)?;
    let mut image = match header.format {
        Some(format) if OPAQUE_BC1.contains(&format) => without_alpha(plain(&file, format, size)?),
        Some(format) => plain(&file, format, size)?,
        None => basis(bytes, size)?,
    };

    let metadata = |key: &str| file.key_value_data().find(|it| it.0 == key).map(|it| it.1);
    if let Some(sources) = metadata("KTXswizzle").and_then(<[u8]>::first_chunk::<4>) {
        swizzle(&mut image, *sources);
    }
    let orientation = metadata("KTXorientation").unwrap_or_default();
    if orientation.first() == Some(&b'l') {
        image = image.fliph();
    }
    if orientation.get(1) == Some(&b'u') {
        image = image.flipv();
    }

    // Integers would be read as sRGB where they are a colour, and floats are linear. But floats are
    // premultiplied, which would spoil the data that a linear file with alpha usually packs.
    if file.transfer_function() == Some(TransferFunction::Linear) && is_opaque(&image) {
        image = image.into_rgba32f().into();
    }
    into_texture(image, AlphaMode::premultiplied_if(file.is_alpha_premultiplied() == Some(true)))
}

fn unsupported(feature: String) -> TextureFault {
    TextureFault::Unsupported { format: "KTX2", feature }
}

fn plain(
    file: &Reader<&[u8]>,
    stored: ktx2::Format,
    size: [u32; 2],
) -> Result<DynamicImage, TextureFault> {
    let format = dds_format(stored).ok_or_else(|| unsupported(format!("pixels in {stored:?}")))?;
    let level = file.levels().next().ok_or_else(|| TextureFault::damaged("it has no image"))?;
    let mut data: Box<dyn Read + '_> = match file.header().supercompression_scheme {
        None => Box::new(level.data),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(ruzstd::StreamingDecoder::new(level.data).map_err(TextureFault::damaged)?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(flate2::read::ZlibDecoder::new(level.data)),
        Some(other) => return Err(unsupported(format!("{other:?} supercompression"))),
    };
    decode_surface(&mut data, format, size)
}

fn basis(bytes: &[u8], [width, height]: [u32; 2]) -> Result<DynamicImage, TextureFault> {
    let fault = |error: basisu::Error| match error {
        basisu::Error::UnsupportedFeature(feature) => unsupported(feature.into()),
        other => TextureFault::Damaged(format!("its Basis Universal data is faulty ({other:?})")),
    };
    let transcoder = Transcoder::new(bytes).map_err(fault)?;
    let transcode = |target| transcoder.transcode(0, target, DecodeFlags::NONE).map_err(fault);
    let image = if transcoder.supports(TargetFormat::Rgba32) {
        RgbaImage::from_raw(width, height, transcode(TargetFormat::Rgba32)?).map(DynamicImage::from)
    } else {
        let halves = transcode(TargetFormat::RgbaHalf)?;
        let floats = halves.as_chunks().0.iter().map(|it| f16::from_le_bytes(*it).to_f32());
        Rgba32FImage::from_raw(width, height, floats.collect()).map(DynamicImage::from)
    };
    image.ok_or(TextureFault::Size(width, height))
}

fn is_opaque(image: &DynamicImage) -> bool {
    match image {
        DynamicImage::ImageRgba8(image) => image.pixels().all(|pixel| pixel[3] == u8::MAX),
        DynamicImage::ImageRgba16(image) => image.pixels().all(|pixel| pixel[3] == u16::MAX),
        _ => !image.color().has_alpha(),
    }
}

/// The DDS format with the same bits. Vulkan names a packed format from its high bits, and DXGI from its low ones.
fn dds_format(format: ktx2::Format) -> Option<Format> {
    use ktx2::Format as Vk;
    const ASTC: [Format; 14] = [
        Format::ASTC_4X4_UNORM,
        Format::ASTC_5X4_UNORM,
        Format::ASTC_5X5_UNORM,
        Format::ASTC_6X5_UNORM,
        Format::ASTC_6X6_UNORM,
        Format::ASTC_8X5_UNORM,
        Format::ASTC_8X6_UNORM,
        Format::ASTC_8X8_UNORM,
        Format::ASTC_10X5_UNORM,
        Format::ASTC_10X6_UNORM,
        Format::ASTC_10X8_UNORM,
        Format::ASTC_10X10_UNORM,
        Format::ASTC_12X10_UNORM,
        Format::ASTC_12X12_UNORM,
    ];
    Some(match format {
        Vk::R8_UNORM | Vk::R8_SRGB => Format::R8_UNORM,
        Vk::R8_SNORM => Format::R8_SNORM,
        Vk::R8G8_UNORM | Vk::R8G8_SRGB => Format::R8G8_UNORM,
        Vk::R8G8_SNORM => Format::R8G8_SNORM,
        Vk::R8G8B8_UNORM | Vk::R8G8B8_SRGB => Format::R8G8B8_UNORM,
        Vk::B8G8R8_UNORM | Vk::B8G8R8_SRGB => Format::B8G8R8_UNORM,
        Vk::R8G8B8A8_UNORM | Vk::R8G8B8A8_SRGB => Format::R8G8B8A8_UNORM,
        Vk::R8G8B8A8_SNORM => Format::R8G8B8A8_SNORM,
        Vk::B8G8R8A8_UNORM | Vk::B8G8R8A8_SRGB => Format::B8G8R8A8_UNORM,
        Vk::R5G6B5_UNORM_PACK16 => Format::B5G6R5_UNORM,
        Vk::A1R5G5B5_UNORM_PACK16 => Format::B5G5R5A1_UNORM,
        Vk::R4G4B4A4_UNORM_PACK16 => Format::A4B4G4R4_UNORM,
        Vk::A2B10G10R10_UNORM_PACK32 => Format::R10G10B10A2_UNORM,
        Vk::R16_UNORM => Format::R16_UNORM,
        Vk::R16G16_UNORM => Format::R16G16_UNORM,
        Vk::R16G16B16A16_UNORM => Format::R16G16B16A16_UNORM,
        Vk::R16_SFLOAT => Format::R16_FLOAT,
        Vk::R16G16_SFLOAT => Format::R16G16_FLOAT,
        Vk::R16G16B16A16_SFLOAT => Format::R16G16B16A16_FLOAT,
        Vk::R32_SFLOAT => Format::R32_FLOAT,
        Vk::R32G32_SFLOAT => Format::R32G32_FLOAT,
        Vk::R32G32B32_SFLOAT => Format::R32G32B32_FLOAT,
        Vk::R32G32B32A32_SFLOAT => Format::R32G32B32A32_FLOAT,
        Vk::B10G11R11_UFLOAT_PACK32 => Format::R11G11B10_FLOAT,
        Vk::E5B9G9R9_UFLOAT_PACK32 => Format::R9G9B9E5_SHAREDEXP,
        Vk::BC1_RGB_UNORM_BLOCK | Vk::BC1_RGB_SRGB_BLOCK => Format::BC1_UNORM,
        Vk::BC1_RGBA_UNORM_BLOCK | Vk::BC1_RGBA_SRGB_BLOCK => Format::BC1_UNORM,
        Vk::BC2_UNORM_BLOCK | Vk::BC2_SRGB_BLOCK => Format::BC2_UNORM,
        Vk::BC3_UNORM_BLOCK | Vk::BC3_SRGB_BLOCK => Format::BC3_UNORM,
        Vk::BC4_UNORM_BLOCK => Format::BC4_UNORM,
        Vk::BC4_SNORM_BLOCK => Format::BC4_SNORM,
        Vk::BC5_UNORM_BLOCK => Format::BC5_UNORM,
        Vk::BC5_SNORM_BLOCK => Format::BC5_SNORM,
        Vk::BC6H_UFLOAT_BLOCK => Format::BC6H_UF16,
        Vk::BC6H_SFLOAT_BLOCK => Format::BC6H_SF16,
        Vk::BC7_UNORM_BLOCK | Vk::BC7_SRGB_BLOCK => Format::BC7_UNORM,
        // Each ASTC block size has a linear and an sRGB format, in this order.
        _ => {
            *ASTC.get(format.value().checked_sub(Vk::ASTC_4x4_UNORM_BLOCK.value())? as usize / 2)?
        }
    })
}
