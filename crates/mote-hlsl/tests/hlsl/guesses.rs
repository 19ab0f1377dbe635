use mote_kernel::{KernelKind, Language, template};

use crate::compile;

#[test]
fn templates() {
    for (language, name) in [(Language::Hlsl, "t.hlsl"), (Language::Wgsl, "t.wgsl")] {
        for kind in [KernelKind::Hook, KernelKind::Full] {
            let kernel = compile(name, template(language, kind));
            assert_eq!(kernel.kind(), kind);
        }
    }
}
