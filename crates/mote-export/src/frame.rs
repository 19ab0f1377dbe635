//! Reads a finished and submitted frame back in the form that an image file holds.

use std::path::Path;

use image::RgbaImage;
use mote_stage::{Background, Frame, Gpu, GpuError, Stage, StageSettings};

use crate::{ExportError, OutputFormat, image_file::save_linear, save_png, to_straight_srgb};

/// The frame as a PNG holds it: in sRGB, with straight alpha.
pub(crate) fn read_srgb(
    gpu: &Gpu,
    stage: &Stage,
    frame: &Frame,
    settings: &StageSettings,
) -> Result<RgbaImage, GpuError> {
    match settings.background {
        Background::Clear => Ok(to_straight_srgb(&stage.capture_tone_mapped(gpu, frame)?)),
        _ => stage.capture(gpu, frame),
    }
}

/// Saves the frame as PNG or EXR, by `path`'s extension. An EXR is never tone mapped.
pub fn save_frame(
    gpu: &Gpu,
    stage: &Stage,
    frame: &Frame,
    settings: &StageSettings,
    path: &Path,
) -> Result<(), ExportError> {
    match OutputFormat::of(path)? {
        OutputFormat::Png => save_png(&read_srgb(gpu, stage, frame, settings)?, path),
        OutputFormat::Exr => save_linear(&stage.capture_linear(gpu, frame)?, path),
    }
}
