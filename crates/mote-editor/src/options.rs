//! What the editor is started with.

use std::path::PathBuf;

/// What the command line says.
#[derive(Clone, Default)]
pub struct Options {
    /// Without one, the editor reopens its last tabs, or else plays a built-in effect.
    pub file: Option<PathBuf>,
    pub kernel_folder: Option<PathBuf>,
    /// Part of the name of the GPU to use.
    pub adapter: Option<String>,
    pub compiler: mote_kernel::Compiler,
}
