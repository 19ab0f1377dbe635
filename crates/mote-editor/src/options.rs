//! What the editor is started with.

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
