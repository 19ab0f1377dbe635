//! The compiler's process for this crate's tests. Mote itself starts its own binary again.

fn main() -> std::process::ExitCode {
    mote_hlsl::serve()
}
