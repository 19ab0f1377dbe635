//! The errors that end the editor.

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
