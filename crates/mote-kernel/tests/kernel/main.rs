//! mote-kernel's tests. None needs a GPU.
#![cfg(test)]

mod diagnostics;
mod includes;
mod linking;
mod uniforms;

use std::sync::Arc;

use mote_effect::Place;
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

/// Asserts that the source is refused at its `§`, with a message that holds `words`.
#[track_caller]
fn assert_refused(marked: &str, words: &str) {
    let place = Place::at_byte(marked, marked.find('§').unwrap());
    let compiled = Compiler::default().compile_source("test.wgsl", &marked.replace('§', ""));
    let error = &compiled.into_result().expect_err(marked)[0];
    let start = format!("test.wgsl:{}:{}: error: ", place.line, place.column);
    assert!(
        error.to_string().starts_with(&start) && error.message.contains(words),
        "wanted {start}{words}, got {error:#}"
    );
}
