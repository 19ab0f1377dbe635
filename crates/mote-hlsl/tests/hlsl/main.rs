//! Kernels in both languages, from their source to the numbers that a GPU makes of them.

mod guesses;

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
