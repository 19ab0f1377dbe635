//! Kernels in both languages, from their source to the numbers that a GPU makes of them.
#![cfg(test)]

mod arithmetic;
mod constants;
mod conversions;
mod diagnostics;
mod dialects;
mod evaluation;
mod full;
mod guesses;
mod hooks;
mod host;
mod host_buffers;
mod host_cloth;
mod host_counters;
mod host_initial_data;
mod host_messages;
mod host_passes;
mod host_roles;
mod host_scatter;
mod host_sorts;
mod host_start;
mod host_substeps;
mod host_units;
mod in_effects;
mod includes;
mod language;
mod mangling;
mod manual;
mod materials;
mod matrices;
mod methods;
mod play;
mod resources;
mod scene_depth;
mod textures;
mod uniform_arrays;
mod unused_code;
mod values;

use std::sync::Arc;

use mote_hlsl::Hlsl;
use mote_kernel::{Compiler, Kernel};

fn front_end() -> Hlsl {
    Hlsl::new(env!("CARGO_BIN_EXE_mote-hlsl-child"))
}

fn compiler() -> Compiler {
    Compiler::with_hlsl(front_end())
}

fn compile(name: &str, source: &str) -> Arc<Kernel> {
    let compiled = compiler().compile_source(name, source).into_result();
    compiled.unwrap_or_else(|errors| panic!("{:#}", errors[0]))
}

/// An HLSL kernel with these declarations, and this as the body of `update`.
fn updating(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid update(inout Particle p, Context ctx) {{\n{body}\n}}\n")
}

/// The text of one of `tests/shaders`, which are written in the manner of other engines.
fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/shaders/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
