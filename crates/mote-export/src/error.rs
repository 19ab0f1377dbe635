//! The errors of offscreen rendering and of saving its results.

use std::path::{Path, PathBuf};

use image::ImageError;
use mote_runtime::LoadError;
use mote_stage::GpuError;

/// Why an offscreen render failed.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("{what} would be {}×{} pixels, over this GPU's limit of {limit} a side", size[0], size[1])]
    TooLarge { what: &'static str, size: [u64; 2], limit: u32 },
    #[error("{0}")]
    Settings(String),
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Why a file was not saved.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{}: an image's name must end in .png or .exr", .0.display())]
    Extension(PathBuf),
    #[error("{}: a sheet's name must end in .png, .tga or .exr", .0.display())]
    SheetExtension(PathBuf),
    #[error("{}: cannot write the file: {cause}", path.display())]
    Write { path: PathBuf, cause: ImageError },
    #[error("{} would replace the input {}; choose another name", output.display(), input.display())]
    IsSource { output: PathBuf, input: PathBuf },
    #[error("two outputs, {} and {}, are the same file", .0.display(), .1.display())]
    SameOutput(PathBuf, PathBuf),
    #[error("{} would be replaced, and it is not as a bake wrote it; move it, or choose another name", .0.display())]
    Unrelated(PathBuf),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

impl ExportError {
    pub(crate) fn write(path: &Path, cause: impl Into<ImageError>) -> Self {
        Self::Write { path: path.into(), cause: cause.into() }
    }
}
