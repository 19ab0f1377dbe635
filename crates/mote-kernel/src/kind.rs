//! Tells the kinds of kernel apart by their tokens.

use crate::{Language, source::Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KernelKind {
    /// It defines `spawn`, `update` or both, and joins an emitter's stack.
    Hook,
    /// It has compute entry points, and replaces an emitter's simulation.
    Full,
    /// It defines `shade`, and colours a look's pixels.
    Material,
}

impl KernelKind {
    /// `None` for code that is none of them, such as an include.
    pub fn of(tokens: &[Token], language: Language) -> Option<Self> {
        let is_entry = |run: &[Token]| match language {
            Language::Wgsl => run[0].is("@") && run[1].is("compute"),
            Language::Hlsl => {
                (run[0].is("[") && run[1].text.eq_ignore_ascii_case("numthreads"))
                    || (run[0].is("pragma") && run[1].is("kernel"))
            }
        };
        let is_hook = |run: &[Token]| {
            let declares =
                if language == Language::Wgsl { run[0].is("fn") } else { run[0].is("void") };
            declares && (run[1].is("spawn") || run[1].is("update")) && run[2].is("(")
        };
        let is_material = |run: &[Token]| {
            let declares = match language {
                Language::Wgsl => run[0].is("fn"),
                Language::Hlsl => run[0].is_name() && !run[0].is("return"),
            };
            declares && run[1].is("shade") && run[2].is("(")
        };
        if tokens.windows(2).any(is_entry) {
            Some(Self::Full)
        } else if tokens.windows(3).any(is_hook) {
            Some(Self::Hook)
        } else {
            tokens.windows(3).any(is_material).then_some(Self::Material)
        }
    }
}
