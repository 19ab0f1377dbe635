//! Kernel source to checked WGSL, its uniforms and its diagnostics.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.
//!
//! A [`Compiler`] preprocesses a file into tokens that remember their place, and has an
//! [`HlslFrontEnd`] translate HLSL to WGSL. From there both languages take one path: naga checks
//! the code against the helper library's signatures, and its names get a prefix, so that [`link`]
//! only has to join texts.

mod checked;
mod compiler;
mod debug;
pub mod full;
mod full_settings;
mod guard;
mod hooks;
mod join;
mod kernel;
mod kind;
mod language;
pub mod library;
mod link;
mod listing;
mod lookup;
mod material;
mod material_use;
mod names;
mod program;
mod project_search;
pub mod source;
mod template;
mod uniforms;
pub mod wgsl;

pub use compiler::{Compilation, Compiler, HlslFrontEnd};
pub use debug::{
    DEBUG_WORDS, DebugReading, DebugSite, MAX_DEBUG_SITES, NUMBERED_CALL, number_debug_calls,
};
pub use hooks::{Linked, refuse_miscased_hooks};
pub use kernel::Kernel;
pub use kind::KernelKind;
pub use language::Language;
pub use library::{CONTRACT, HOST_STUBS};
pub use link::{PackedStack, link, pack_stack};
pub use listing::ListedKernel;
pub use lookup::{KernelPath, SearchPath, default_kernel_folder};
pub use material::MaterialNeeds;
pub use material_use::{
    MaterialTexture, PackedMaterial, link_materials, link_materials_for_compute,
};
pub use program::{Label, Normalized, Portable, Program, Translation};
pub use template::template;
pub use uniforms::{
    Packed, RANDOM_TEXTURE, Row, Sampling, TEXTURE_GROUP, TextureUse, ValueFault, Values,
};
pub use wgsl::Lanes;
