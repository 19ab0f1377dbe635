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

/// Why a picture could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct PictureError {
    pub path: PathBuf,
    pub fault: PictureFault,
}

/// What is wrong with a picture.
#[derive(Debug, thiserror::Error)]
pub enum PictureFault {
    #[error("cannot read the picture: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("this is not a PNG, JPEG, TGA or EXR picture")]
    UnknownFormat,
    #[error("this is a {0} picture, not a PNG, JPEG, TGA or EXR one; save it as one of those")]
    OtherFormat(String),
    #[error("the EXR has {0}, which Mote does not read; save it as a flat RGB picture")]
    UnsupportedExr(String),
    #[error("the picture is {0}×{1}; each side must be from 1 to {max} pixels", max = Image::MAX_SIDE)]
    Size(u32, u32),
    #[error("cannot decode the picture: {0}")]
    Undecodable(#[from] ImageError),
    #[error("cannot decode the picture: {0}")]
    UndecodableExr(exr::error::Error),
}

impl From<exr::error::Error> for PictureFault {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::NotSupported(feature) => {
                Self::UnsupportedExr(feature.trim_end_matches(" not supported yet").into())
            }
            error => Self::UndecodableExr(error),
        }
    }
}

/// Reads the picture at `path`.
pub fn load_picture(path: &Path) -> Result<Image, PictureError> {
    let open = || decode(path, BufReader::new(File::open(path)?));
    open().map_err(|fault| PictureError { path: path.into(), fault })
}

/// Decodes a picture already in memory. `path` names it in errors, and tells a TGA, which has no signature.
pub fn decode_picture(path: &Path, bytes: &[u8]) -> Result<Image, PictureError> {
    decode(path, Cursor::new(bytes)).map_err(|fault| PictureError { path: path.into(), fault })
}

fn decode(path: &Path, mut file: impl BufRead + Seek) -> Result<Image, PictureFault> {
    let start = file.fill_buf()?;
    refuse_lfs_pointer(start)?;
    let format = image::guess_format(start).or_else(|_| ImageFormat::from_path(path));
    let format = match format.map_err(|_| PictureFault::UnknownFormat)? {
        ImageFormat::OpenExr => return openexr::decode(file),
        format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tga) => format,
        ImageFormat::WebP => return Err(PictureFault::OtherFormat("WebP".into())),
        other => return Err(PictureFault::OtherFormat(format!("{other:?}").to_uppercase())),
    };
    let mut decoder = ImageReader::with_format(&mut file, format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > Image::MAX_SIDE {
        return Err(PictureFault::Size(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);

    let size = [picture.width(), picture.height()];
    let color = picture.color();
    let channels = if color.bytes_per_pixel() > color.channel_count() {
        Channels::Words(picture.into_rgba16().into_raw())
    } else {
        let mut picture = picture.into_rgba8();
        if format == ImageFormat::Tga && color.has_alpha() {
            tga::resolve_alpha(&mut picture, &mut file)?;
        }
        Channels::Bytes(picture.into_raw())
    };
    Image::new(size, channels).ok_or(PictureFault::Size(width, height))
}
