//! Replaces comparison samplers, which WGSL has only for depth formats, with a sample and a comparison.

use mote_kernel::source::{Token, closing, is_at, split};

use crate::prelude::hlsl;

/// `SampleCmp` gives 1 where the reference is at most the sampled value, as for a lit point of a shadow map.
pub(super) fn as_samples(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in (0..tokens.len()).rev() {
        let token = tokens[at].clone();
        if token.is("SamplerComparisonState") {
            tokens[at] = token.respelt("SamplerState");
        }
        let is_call = at > 1 && tokens[at - 1].is(".") && is_at(&tokens, at + 1, "(");
        let is_comparison =
            ["SampleCmp", "SampleCmpLevelZero", "GatherCmp"].contains(&&*token.text);
        let Some(close) = (is_call && is_comparison).then(|| closing(&tokens, at + 1)).flatten()
        else {
            continue;
        };
        let [sampler, place, reference, offset @ ..] = &*split(&tokens[at + 2..close], ",") else {
            continue;
        };
        let (code, start) =
            (|text| hlsl(text, token.origin), super::variable_start(&tokens[..at - 1]));
        let Some(start) = start else { continue };
        let (level, comma) = (code("0"), token.respelt(","));
        let (ty, sample) = match token.is("GatherCmp") {
            true => (
                "float4",
                [code("Gather("), [&[*sampler, *place], offset].concat().join(&comma), code(")")],
            ),
            false => (
                "float",
                [
                    code("SampleLevel("),
                    [&[*sampler, *place, &*level], offset].concat().join(&comma),
                    code(").x"),
                ],
            ),
        };
        let before = hlsl(&format!("(({ty})((float)("), token.origin);
        let compared =
            [&before, *reference, &code(") <="), &tokens[start..at], &sample.concat(), &code("))")]
                .concat();
        tokens.splice(start..=close, compared);
    }
    tokens
}
