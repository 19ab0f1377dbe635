//! `debug(value)`: its calls in the source, and the decoding of each call's GPU counters.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Language;
use crate::source::{SourceFault, Sources, Token, closing, generated, is_at, spell, split};

/// Words that each call needs. `shaders/library/debug.wgsl` has their order.
pub const DEBUG_WORDS: usize = 11;
pub const MAX_DEBUG_SITES: usize = 32;

/// What a numbered call is named until its value's type is known.
pub const NUMBERED_CALL: &str = "mote_debug";

/// One call of `debug`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DebugSite {
    /// The argument, as it was typed.
    pub expression: String,
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

/// What one call of `debug` saw in one step, over all particles.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugReading {
    pub site: DebugSite,
    pub calls: u32,
    /// Calls whose value held a NaN or an infinity. They have no part in `min` and `max`.
    pub non_finite: u32,
    /// One number for each component; empty if no call had a finite value.
    pub min: Vec<f64>,
    pub max: Vec<f64>,
}

impl DebugSite {
    /// Reads this call's [`DEBUG_WORDS`].
    pub fn read(&self, words: &[u32; DEBUG_WORDS]) -> DebugReading {
        let [calls, non_finite, shape, ..] = *words;
        let width = (shape as usize / 4).min(4);
        let decode = |key: u32| match shape % 4 {
            0 => f64::from(key),
            1 => f64::from((key ^ SIGN) as i32),
            _ => crate::wgsl::shortest(f32::from_bits(if key >= SIGN { key ^ SIGN } else { !key })),
        };
        DebugReading {
            site: self.clone(),
            calls,
            non_finite,
            min: words[7..7 + width].iter().map(|&inverted| decode(!inverted)).collect(),
            max: words[3..3 + width].iter().map(|&key| decode(key)).collect(),
        }
    }
}

const SIGN: u32 = 1 << 31;

/// Rewrites each `debug(value)` as `mote_debug(N, value)`, where N is its index in `sites`.
pub fn number_debug_calls(
    tokens: &[Token],
    sources: &Sources,
    sites: &mut Vec<DebugSite>,
) -> Result<Vec<Token>, SourceFault> {
    let mut numbered = Vec::with_capacity(tokens.len());
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let is_member = index > 0 && tokens[index - 1].is(".");
        if !token.is("debug") || is_member || !is_at(tokens, index + 1, "(") {
            numbered.push(token.clone());
            index += 1;
            continue;
        }
        let argument = &tokens[index + 2..closing(tokens, index + 1).unwrap_or(index + 2)];
        if argument.is_empty() || split(argument, ",").iter().skip(1).any(|extra| !extra.is_empty())
        {
            return Err(token.fault("`debug` takes one value: a number, a vector or a flag"));
        }
        let located = sources.locate(&token.fault(""));
        let (line, column) = located.place.map_or((1, 1), |place| (place.line, place.column));
        let site = DebugSite {
            expression: spell(argument).replace('\n', " "),
            file: located.file,
            line,
            column,
        };
        let number = sites.iter().position(|known| *known == site).unwrap_or_else(|| {
            sites.push(site);
            sites.len() - 1
        });
        if number >= MAX_DEBUG_SITES {
            return Err(token
                .fault(format!("a kernel may call `debug` in at most {MAX_DEBUG_SITES} places")));
        }
        numbered.extend(generated(
            &format!("{NUMBERED_CALL}({number},"),
            Language::Wgsl,
            token.origin,
        ));
        index += 2;
    }
    Ok(numbered)
}
