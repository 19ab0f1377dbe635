//! mote-kernel's tests. None needs a GPU.

mod linking;

use std::sync::Arc;

use mote_kernel::{CONTRACT, Compiler, HOST_STUBS, Kernel, Linked};

fn compile(source: &str) -> Arc<Kernel> {
    let compiled = Compiler::default().compile_source("test.wgsl", source).into_result();
    compiled.unwrap_or_else(|errors| panic!("{:#}", errors[0]))
}

/// A kernel with these declarations, and this as the body of `update`.
fn updating(declarations: &str, body: &str) -> String {
    format!("{declarations}\nfn update(p: ptr<function, Particle>, ctx: Context) {{\n{body}\n}}\n")
}

fn validated(linked: &Linked) -> naga::Module {
    let text = format!("{CONTRACT}{HOST_STUBS}{}", linked.wgsl);
    let module = naga::front::wgsl::parse_str(&text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    module
}
