//! Renders without a window, and writes the result as an image, an animation, a flipbook or a volume.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.

mod auto_frame;
mod bake;
mod error;
mod file_set;
mod frame;
mod image_file;
mod offscreen;
mod source_files;
mod srgb;
mod vdb;

pub use bake::{
    BakeView, SheetFiles, Sheets, bake, check_bake, fire_all_triggers, hidden_in_bake,
    indices_to_hide, sheet_format_of,
};
pub use error::{ExportError, RenderError};
pub use frame::save_frame;
pub use image_file::{OutputFormat, save_animation, save_png};
pub use offscreen::{OffscreenRenderer, Progress, seek_in_chunks};
pub use source_files::SourceFiles;
pub use srgb::to_straight_srgb;
pub use vdb::save_vdb;
