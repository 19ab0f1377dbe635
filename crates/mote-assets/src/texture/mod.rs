//! Reads image files as textures.

mod dds;
mod ktx;
mod openexr;
mod pixels;
mod tga;
mod tiff;

use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Read, Seek},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use mote_effect::refuse_lfs_pointer;
use mote_runtime::authoring::Image;
use pixels::AlphaMode;

const FORMATS: &str = "PNG, JPEG, TGA, EXR, DDS, KTX2, TIFF, WebP or Radiance HDR";
/// The size limit of a file that is decoded from memory. The largest texture, with its mipmaps, is smaller.
const MAX_FILE_BYTES: u64 = 2 << 30;
/// The signatures of formats that Mote does not read, and that the image crate does not know.
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"8BPS", "Photoshop"),
    (b"\xabKTX 11", "KTX 1"),
    (b"PVR\x03", "PVR"),
    (b"sB\x13\0", "Basis"),
    (b"\x13\xab\xa1\x5c", "raw ASTC"),
];

/// Why a texture could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct TextureError {
    pub path: PathBuf,
    pub fault: TextureFault,
}

/// What is wrong with a texture file.
#[derive(Debug, thiserror::Error)]
pub enum TextureFault {
    #[error("cannot read the image: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("this is not a {FORMATS} image")]
    UnknownFormat,
    #[error("this is a {0} image, not a {FORMATS} one; save it as one of those")]
    OtherFormat(String),
    #[error("the EXR has {0}, which Mote does not read; save it as a flat RGB image")]
    UnsupportedExr(String),
    #[error("the {format} has {feature}, which Mote does not read; save it as one 2D RGB image")]
    Unsupported { format: &'static str, feature: String },
    #[error("cannot decode the image: {0}")]
    Damaged(String),
    #[error("the image is {0}×{1}; each side must be from 1 to {max} pixels", max = Image::MAX_SIDE)]
    Size(u32, u32),
    #[error("cannot decode the image: {0}")]
    Undecodable(#[from] ImageError),
    #[error("cannot decode the image: {0}")]
    UndecodableExr(exr::error::Error),
}

impl TextureFault {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<exr::error::Error> for TextureFault {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::NotSupported(feature) => {
                Self::UnsupportedExr(feature.trim_end_matches(" not supported yet").into())
            }
            error => Self::UndecodableExr(error),
        }
    }
}

/// Reads the image at `path`.
pub fn load_texture(path: &Path) -> Result<Image, TextureError> {
    let open = || decode(path, BufReader::new(File::open(path)?));
    open().map_err(|fault| TextureError { path: path.into(), fault })
}

/// Decodes an image already in memory. `path` names it in errors, and tells a TGA, which has no signature.
pub fn decode_texture(path: &Path, bytes: &[u8]) -> Result<Image, TextureError> {
    decode(path, Cursor::new(bytes)).map_err(|fault| TextureError { path: path.into(), fault })
}

/// A decoder that panics on a damaged file must not take the editor down with it.
fn decode(path: &Path, file: impl BufRead + Seek) -> Result<Image, TextureFault> {
    catch_unwind(AssertUnwindSafe(|| decode_by_signature(path, file)))
        .unwrap_or_else(|_| Err(TextureFault::damaged("the file is damaged")))
}

fn decode_by_signature(path: &Path, mut file: impl BufRead + Seek) -> Result<Image, TextureFault> {
    let start = file.fill_buf()?;
    refuse_lfs_pointer(start)?;
    if let Some((_, name)) = OTHER_FORMATS.iter().find(|(it, _)| start.starts_with(it)) {
        return Err(TextureFault::OtherFormat((*name).into()));
    }
    if start.starts_with(ktx::SIGNATURE) {
        return ktx::decode(&read_all(file)?);
    }
    let format = image::guess_format(start).or_else(|_| ImageFormat::from_path(path));
    match format.map_err(|_| TextureFault::UnknownFormat)? {
        ImageFormat::OpenExr => openexr::decode(file),
        ImageFormat::Dds => dds::decode(file),
        ImageFormat::Tiff => tiff::decode(read_all(file)?),
        format @ (ImageFormat::Png
        | ImageFormat::Jpeg
        | ImageFormat::Tga
        | ImageFormat::WebP
        | ImageFormat::Hdr) => decode_with_image_crate(file, format),
        other => Err(TextureFault::OtherFormat(format!("{other:?}").to_uppercase())),
    }
}

fn decode_with_image_crate(
    mut file: impl BufRead + Seek,
    format: ImageFormat,
) -> Result<Image, TextureFault> {
    let mut image = if format == ImageFormat::Hdr {
        // Only the lenient decoder takes the `#?RGBE` signature that many tools write.
        read_oriented(image::codecs::hdr::HdrDecoder::new_nonstrict(&mut file)?)?
    } else {
        read_oriented(ImageReader::with_format(&mut file, format).into_decoder()?)?
    };
    if format == ImageFormat::Tga && image.color().has_alpha() {
        let mut bytes = image.into_rgba8();
        tga::resolve_alpha(&mut bytes, &mut file)?;
        image = bytes.into();
    }
    pixels::into_texture(image, AlphaMode::Straight)
}

fn read_oriented(mut decoder: impl ImageDecoder) -> Result<DynamicImage, TextureFault> {
    check_size(decoder.dimensions().into())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn read_all(file: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// Called before any pixels are allocated.
fn check_size([width, height]: [u32; 2]) -> Result<(), TextureFault> {
    let fits = width.min(height) > 0 && width.max(height) <= Image::MAX_SIDE;
    fits.then_some(()).ok_or(TextureFault::Size(width, height))
}

/// Refuses a container that holds more than one 2D image and its mipmaps.
fn check_single_surface(
    format: &'static str,
    is_cube_map: bool,
    slices: u32,
    layers: u32,
) -> Result<(), TextureFault> {
    let feature = match (is_cube_map, slices, layers) {
        (true, ..) => "a cube map".to_owned(),
        (_, 2.., _) => "a volume".to_owned(),
        (.., 2..) => format!("an array of {layers} images"),
        _ => return Ok(()),
    };
    Err(TextureFault::Unsupported { format, feature })
}
