//! Gives the main thread on Windows the 8 MiB stack that it has elsewhere, which the limits on nesting assume.

use std::env;

const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}
