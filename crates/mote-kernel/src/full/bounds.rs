//! Gives HLSL's buffers DirectX's behaviour out of range: a read gives zero, and a write does nothing.
//!
//! Each buffer has two guard elements past its end. Stray reads go to the first, which is never written,
//! and stray writes to the second. That needs no branch, and is the same on every back end.

use crate::{
    Language,
    source::{Token, closing, generated, is_at, spell},
};

pub const GUARD_ELEMENTS: u32 = 2;

/// Guards each access to one of `buffers` in a function that naga has written.
pub(super) fn guarded(mut tokens: Vec<Token>, buffers: &[&str]) -> Vec<Token> {
    for index in (3..tokens.len()).rev() {
        let is_array = buffers.contains(&&*tokens[index].text) && is_at(&tokens, index + 1, ".");
        if !is_array || index + 3 >= tokens.len() {
            continue;
        }
        let (array, origin) = (spell(&tokens[index..index + 3]), tokens[index].origin);
        let code = |text: &str| generated(text, Language::Wgsl, origin);
        let callee = tokens[..index].iter().rposition(|it| !it.is("(") && !it.is("&")).unwrap_or(0);
        if tokens[callee].is("arrayLength") {
            let Some(close) = closing(&tokens, callee + 1) else { continue };
            tokens.splice(
                callee..=close,
                code(&format!("(arrayLength(&{array}) - {GUARD_ELEMENTS}u)")),
            );
        } else if let Some(close) =
            closing(&tokens, index + 3).filter(|_| tokens[index + 3].is("["))
        {
            let before = &*tokens[index - 1].text;
            let is_written = [";", "{", "}"].contains(&before)
                || (before == "&" && !tokens[callee].is("atomicLoad"));
            let guard = if is_written { "full_write_index" } else { "full_read_index" };
            tokens.splice(close..close, code(&format!("), arrayLength(&{array}))")));
            tokens.splice(index + 4..index + 4, code(&format!("{guard}(u32(")));
        }
    }
    tokens
}
