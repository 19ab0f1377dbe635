//! Mote's editor: the window, its panels, undo and the file watcher.
//!
//! This crate is internal to Mote and may change in any release.
//!
//! An `Editor` is the interface and knows no GPU. Its panels show a `Session` and change the effect only
//! through `Document::apply`. The window owns the device, and its preview follows the session after each frame.

mod bars;
pub mod bench;
mod canvas;
mod command;
mod dialogs;
mod document;
mod editor;
mod export;
mod files;
mod layout;
mod library;
mod measures;
mod panels;
mod preview;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod window;

pub use window::run;

use std::path::PathBuf;

/// What the command line says.
#[derive(Clone, Default)]
pub struct Options {
    /// Without one, a built-in effect plays.
    pub file: Option<PathBuf>,
    pub kernel_folder: Option<PathBuf>,
    /// Part of the name of the GPU to use.
    pub adapter: Option<String>,
    pub compiler: mote_kernel::Compiler,
}

/// Why the editor could not start, or had to stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:#}")]
    File(#[from] mote_effect::Diagnostic),
    #[error("the editor needs a display: {0}")]
    Display(winit::error::EventLoopError),
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    #[error("cannot draw to the window: {0}")]
    Surface(#[from] wgpu::CreateSurfaceError),
    #[error(transparent)]
    Gpu(#[from] mote_stage::GpuError),
}
