//! Reads PNG, JPEG, TGA and EXR files as textures.

mod openexr;
mod tga;

use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Seek},
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use mote_effect::refuse_lfs_pointer;
use mote_runtime::authoring::{Channels, Image};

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
    #[error("this is not a PNG, JPEG, TGA or EXR image")]
    UnknownFormat,
    #[error("this is a {0} image, not a PNG, JPEG, TGA or EXR one; save it as one of those")]
    OtherFormat(String),
    #[error("the EXR has {0}, which Mote does not read; save it as a flat RGB image")]
    UnsupportedExr(String),
    #[error("the image is {0}×{1}; each side must be from 1 to {max} pixels", max = Image::MAX_SIDE)]
    Size(u32, u32),
    #[error("cannot decode the image: {0}")]
    Undecodable(#[from] ImageError),
    #[error("cannot decode the image: {0}")]
    UndecodableExr(exr::error::Error),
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

fn decode(path: &Path, mut file: impl BufRead + Seek) -> Result<Image, TextureFault> {
    let start = file.fill_buf()?;
    refuse_lfs_pointer(start)?;
    let format = image::guess_format(start).or_else(|_| ImageFormat::from_path(path));
    let format = match format.map_err(|_| TextureFault::UnknownFormat)? {
        ImageFormat::OpenExr => return openexr::decode(file),
        format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tga) => format,
        ImageFormat::WebP => return Err(TextureFault::OtherFormat("WebP".into())),
        other => return Err(TextureFault::OtherFormat(format!("{other:?}").to_uppercase())),
    };
    let mut decoder = ImageReader::with_format(&mut file, format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > Image::MAX_SIDE {
        return Err(TextureFault::Size(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);

    let size = [image.width(), image.height()];
    let color = image.color();
    let channels = if color.bytes_per_pixel() > color.channel_count() {
        Channels::Words(image.into_rgba16().into_raw())
    } else {
        let mut image = image.into_rgba8();
        if format == ImageFormat::Tga && color.has_alpha() {
            tga::resolve_alpha(&mut image, &mut file)?;
        }
        Channels::Bytes(image.into_raw())
    };
    Image::new(size, channels).ok_or(TextureFault::Size(width, height))
}
