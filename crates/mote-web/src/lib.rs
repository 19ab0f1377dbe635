//! The WebAssembly module behind the JavaScript package in `hosts/web`. On other targets it is empty.
//!
//! This crate is internal to Mote and may change in any release. Pages use the package, which checks
//! arguments, gives them types, and does all that has to wait.
#![cfg(target_arch = "wasm32")]

mod collider;
mod device;
mod effect;
mod engine;
mod framing;
mod instance;
mod stage;
mod view;

use wasm_bindgen::prelude::*;

/// Has a panic reach the page as an exception with its message, not as a bare trap.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("Mote {panic}"))));
}
