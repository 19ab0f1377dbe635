//! Reads PNG, JPEG, TGA and EXR files as textures.

use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Seek},
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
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
    #[error("the picture is {0}×{1}; each side must be from 1 to {max} pixels", max = Image::MAX_SIDE)]
    Size(u32, u32),
    #[error("cannot decode the picture: {0}")]
    Undecodable(#[from] ImageError),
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

fn decode(path: &Path, bytes: impl BufRead + Seek) -> Result<Image, PictureFault> {
    let mut reader = ImageReader::new(bytes);
    if let Ok(named) = ImageFormat::from_path(path) {
        reader.set_format(named);
    }
    let reader = reader.with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err(PictureFault::UnknownFormat);
    }
    let linear = reader.format() == Some(ImageFormat::OpenExr);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > Image::MAX_SIDE {
        return Err(PictureFault::Size(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);

    let size = [picture.width(), picture.height()];
    let channels = if linear {
        Channels::Floats(picture.into_rgba32f().into_raw())
    } else if picture.color().bytes_per_pixel() > picture.color().channel_count() {
        Channels::Words(picture.into_rgba16().into_raw())
    } else {
        Channels::Bytes(picture.into_rgba8().into_raw())
    };
    Image::new(size, channels).ok_or(PictureFault::Size(width, height))
}
