//! mote-hlsl's tests that need no GPU. The `mote` crate's tests run the repaired code.

mod scratch;

use mote_hlsl::Hlsl;
use mote_kernel::Compiler;

fn compiler() -> Compiler {
    Compiler::with_hlsl(Hlsl::new(env!("CARGO_BIN_EXE_mote-hlsl-child")))
}
