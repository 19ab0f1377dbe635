//! Reads the largest mipmap of a DDS, and decodes the GPU formats that KTX2 shares with it.

use std::io::{Read, Seek, SeekFrom};

use dds::{
    Channels, ColorFormat, DecodeOptions, Format, FormatError, ImageViewMut, Precision, Size,
    header::{self, Dx9PixelFormat, Header, ParseOptions, PixelFormatFlags},
};
use image::{DynamicImage, ImageBuffer, Pixel, Rgba};
use mote_runtime::authoring::Image;

use super::{
    TextureFault, check_single_surface, check_size,
    pixels::{AlphaMode, into_texture, swizzle, without_alpha},
};

pub fn decode(mut file: impl Read + Seek) -> Result<Image, TextureFault> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let header = Header::read(&mut file, &ParseOptions::new_permissive(Some(length)));
    let header = header.map_err(TextureFault::damaged)?;
    let slices = header.depth().filter(|_| header.is_volume()).unwrap_or(1);
    check_single_surface("DDS", header.is_cube_map(), slices, header.array_size())?;
    let format = Format::from_header(&header).map_err(|error| {
        let feature = match error {
            FormatError::UnsupportedDxgiFormat(name) => format!("pixels in {name:?}"),
            FormatError::UnsupportedFourCC(name) => format!("pixels in {name:?}"),
            _ => "unusual channel masks".to_owned(),
        };
        TextureFault::Unsupported { format: "DDS", feature }
    })?;
    let mut image = decode_surface(&mut file, format, [header.width(), header.height()])?;
    if format == Format::R8G8_UNORM && is_luminance(&header) {
        swizzle(&mut image, *b"rrrg");
    }

    // The decoders of these two formats give straight alpha.
    let is_divided = matches!(
        format,
        Format::BC2_UNORM_PREMULTIPLIED_ALPHA | Format::BC3_UNORM_PREMULTIPLIED_ALPHA
    );
    match header.alpha_mode() {
        header::AlphaMode::Opaque => into_texture(without_alpha(image), AlphaMode::Straight),
        header::AlphaMode::Premultiplied if !is_divided => {
            into_texture(image, AlphaMode::Premultiplied)
        }
        _ => into_texture(image, AlphaMode::Straight),
    }
}

/// The decoder takes Direct3D 9's luminance and alpha for red and green.
fn is_luminance(header: &Header) -> bool {
    matches!(
        header.dx9().map(|it| &it.pixel_format),
        Some(Dx9PixelFormat::Mask(mask)) if mask.flags.contains(PixelFormatFlags::LUMINANCE)
    )
}

/// RGBA at the format's own precision. One channel is grey, and alpha alone is white.
pub fn decode_surface(
    data: &mut dyn Read,
    format: Format,
    size: [u32; 2],
) -> Result<DynamicImage, TextureFault> {
    check_size(size)?;
    Ok(match format.precision() {
        Precision::U8 => {
            let mut image = decode_as::<u8>(data, format, size)?;
            if matches!(format, Format::BC5_UNORM | Format::BC5_SNORM) {
                image.pixels_mut().for_each(derive_normal_z);
            } else if format.channels() == Channels::Alpha {
                image.pixels_mut().for_each(|pixel| pixel.0[..3].fill(u8::MAX));
            }
            image.into()
        }
        Precision::U16 => decode_as::<u16>(data, format, size)?.into(),
        Precision::F32 => decode_as::<f32>(data, format, size)?.into(),
    })
}

/// `T` is the type of the format's precision.
fn decode_as<T: bytemuck::Pod>(
    data: &mut dyn Read,
    format: Format,
    [width, height]: [u32; 2],
) -> Result<ImageBuffer<Rgba<T>, Vec<T>>, TextureFault>
where
    Rgba<T>: Pixel<Subpixel = T>,
{
    let mut image = ImageBuffer::<Rgba<T>, Vec<T>>::new(width, height);
    let color = ColorFormat::new(Channels::Rgba, format.precision());
    let bytes = bytemuck::cast_slice_mut::<T, u8>(&mut image);
    let view = ImageViewMut::new(bytes, Size::new(width, height), color);
    let view = view.ok_or(TextureFault::Size(width, height))?;
    dds::decode(data, view, format, &DecodeOptions::default()).map_err(TextureFault::damaged)?;
    Ok(image)
}

/// BC5 holds a normal map's X and Y, and leaves Z to the shader. Mote's shaders read all three.
fn derive_normal_z(pixel: &mut Rgba<u8>) {
    let [x, y] = [0, 1].map(|lane| f32::from(pixel[lane]) / 127.5 - 1.0);
    pixel[2] = (((1.0 - x * x - y * y).max(0.0).sqrt() + 1.0) * 127.5).round() as u8;
}
