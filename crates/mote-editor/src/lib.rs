//! Mote's editor: the window, its panels, undo and the file watcher.
//!
//! This crate is internal to Mote and may change in any release.
//!
//! An `Editor` is the interface and knows no GPU. Its panels read a `Session` through a `PanelContext`
//! and send `Action`s, which `Editor::apply` carries out. The window owns the device, and its preview
//! follows the session after each frame.

mod action;
pub mod bench;
mod command;
mod context;
mod dialogs;
mod document;
mod editor;
mod error;
mod export;
mod files;
mod layout;
mod library;
mod options;
mod panels;
mod paths;
mod playback;
mod preview;
mod preview_motion;
mod renderer;
mod session;
mod stats;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod window;

pub use error::Error;
pub use files::watcher::Watcher;
pub use options::Options;
pub use window::{run, show_failure};
