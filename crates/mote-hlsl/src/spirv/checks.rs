//! Mistakes that glslang passes in silence.

use std::collections::HashMap;

use mote_kernel::source::{SourceFault, Token};
use spirv::{ExecutionMode, Op};

use super::Module;
use crate::{rewrite::value_end, unit::TranslationUnit};

/// Far above any GPU's limit, which is checked when the kernel is loaded.
const MAX_GROUP_SIDE: u32 = 16_384;

pub(super) fn check_group_size(module: &Module, unit: &TranslationUnit) -> Result<(), SourceFault> {
    let is_wrong = module.instructions.iter().any(|it| match (it.op, &*it.operands) {
        // glslang leaves a size of -1 out.
        (Op::ExecutionMode, [_, mode, sides @ ..]) if *mode == ExecutionMode::LocalSize as u32 => {
            sides.len() != 3 || sides.iter().any(|side| !(1..=MAX_GROUP_SIDE).contains(side))
        }
        _ => false,
    });
    let Some(entry) = unit.entry.as_ref().filter(|_| is_wrong) else { return Ok(()) };
    let name = unit.tokens.iter().rposition(|it| it.text.ends_with(&*entry.text)).unwrap_or(0);
    let attribute =
        unit.tokens[..name].iter().rfind(|it| it.text.eq_ignore_ascii_case("numthreads"));
    Err(attribute.unwrap_or(entry).fault("each size in `numthreads` must be from 1 to 1024"))
}

/// Warns where a vector is assigned to a scalar, which keeps only its first component.
pub(super) fn warn_of_truncation(
    module: &Module,
    unit: &TranslationUnit,
    warnings: &mut Vec<SourceFault>,
) {
    let types = module.types();
    let (mut widths, mut previous) = (HashMap::new(), Op::Nop);
    for instruction in &module.instructions {
        match (instruction.op, &*instruction.operands) {
            // glslang itself takes the first component of a texel, and of an unpacked half.
            (Op::CompositeExtract, &[_, id, vector, 0]) if !is_own_extract(previous) => {
                let ty = types.of(vector).and_then(|ty| types.get(ty, Op::TypeVector));
                widths.extend(ty.map(|ty| (id, ty[1])));
            }
            (Op::Store, [_, value, ..]) if widths.contains_key(value) => {
                let equals = implicit_assignment(&unit.tokens, instruction.line as usize);
                let warning = equals.map(|equals| {
                    equals.fault(format!(
                        "a vector of {} is cut to its first component here: write `.x` if that is meant",
                        widths[value]
                    ))
                });
                warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
            }
            _ => {}
        }
        previous = instruction.op;
    }
}

fn is_own_extract(previous: Op) -> bool {
    matches!(previous, Op::ImageSampleExplicitLod | Op::ImageFetch | Op::ImageQuerySizeLod)
}

/// The `=` of the statement around token `line`, unless the code itself picks or spreads components.
fn implicit_assignment(tokens: &[Token], line: usize) -> Option<&Token> {
    let ends = |token: &Token| [";", "{", "}"].contains(&&*token.text);
    let start = tokens.get(..line.checked_sub(1)?)?.iter().rposition(ends)? + 1;
    let equals =
        start + tokens[start..].iter().take_while(|it| !ends(it)).position(|it| it.is("="))?;
    let value = &tokens[equals + 1..value_end(tokens, equals + 1)];
    let is_swizzle = |pair: &[Token]| {
        pair[0].is(".")
            && pair[1].text.len() <= 4
            && pair[1].text.chars().all(|it| "xyzwrgba".contains(it))
    };
    let is_explicit = value.windows(2).any(|pair| is_swizzle(pair) && pair[1].text.len() == 1)
        || value.last().is_some_and(|last| last.is("]"))
        || value.iter().any(|it| ["float", "int", "uint", "f16tof32"].contains(&&*it.text))
        || (is_swizzle(&tokens[equals - 2..equals]) && tokens[equals - 1].text.len() > 1);
    (!is_explicit).then(|| &tokens[equals])
}
