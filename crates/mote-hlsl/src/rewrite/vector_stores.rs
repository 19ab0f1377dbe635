//! Makes `Store2`, `Store3` and `Store4` on a byte-address buffer evaluate their value once.
//!
//! glslang evaluates it again for each word, after it has written the words before. This pass comes after
//! the one for `Store<T>`, since only that one knows which stores are of words.

use std::collections::HashSet;

use mote_kernel::source::Token;

use crate::declarations::declarations;
use crate::prelude::hlsl;

/// Turns each such store into a call of a function, which is declared before its first use.
pub(super) fn through_functions(tokens: &[Token]) -> Vec<Token> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    let (mut buffers, mut functions) = (HashSet::new(), HashSet::new());
    for declaration in declarations(tokens) {
        if declaration.is_resource() && declaration.type_name().is("RWByteAddressBuffer") {
            buffers.extend(declaration.names().into_iter().map(|name| name.text.clone()));
        }
        let mut own = declaration.tokens.to_vec();
        for at in (0..own.len()).rev() {
            let [buffer, dot, method, ..] = &own[at..] else { continue };
            let Some(width @ ("2" | "3" | "4")) = method.text.strip_prefix("Store") else {
                continue;
            };
            if !(dot.is(".") && buffers.contains(&buffer.text)) {
                continue;
            }
            let name = format!("mote_store{width}_{}", buffer.text);
            if functions.insert(name.clone()) {
                let parameters = format!("const uint mote_at, const uint{width} mote_words");
                let body = format!("{}.Store{width}(mote_at, mote_words);", buffer.text);
                rewritten.extend(hlsl(
                    &format!("void {name}({parameters}) {{ {body} }}"),
                    buffer.origin,
                ));
            }
            let call = method.respelt(&name);
            own.splice(at..at + 3, [call]);
        }
        rewritten.append(&mut own);
    }
    rewritten
}
