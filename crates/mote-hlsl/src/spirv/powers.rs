//! Powers and quotients whose edge cases DirectX defines and SPIR-V does not.

use std::collections::HashSet;

use spirv::{GlslStd450Op, Op};

use super::Module;

const MAX_EXPONENT: f32 = 64.0;

/// DirectX multiplies a constant whole power out, and shaders count on that for a negative base,
/// where a GPU's own `pow` gives NaN.
pub(super) fn multiply_whole_powers(module: &mut Module) {
    let (types, constants) = (module.types(), module.splat_constants());
    module.rewrite_with_globals(|power, fresh, globals| {
        let (Op::ExtInst, &[ty, id, _, function, base, exponent]) = (power.op, &*power.operands)
        else {
            return None;
        };
        let exponent = f32::from_bits(*constants.get(&exponent)?);
        let is_whole = exponent.fract() == 0.0 && exponent.abs() <= MAX_EXPONENT;
        (function == GlslStd450Op::Pow as u32 && is_whole).then_some(())?;
        let one = globals.constant(&types, ty, 1f32.to_bits(), fresh);
        let (mut code, mut product) = (Vec::new(), None);
        let mut multiply = |left, right| {
            let result = fresh();
            code.push(power.beside(Op::FMul, [ty, result, left, right]));
            result
        };
        let count = exponent.abs() as u32;
        for bit in (0..u32::BITS - count.leading_zeros()).rev() {
            let square = product.map(|it| multiply(it, it));
            let is_set = count >> bit & 1 == 1;
            product = Some(square.map_or(base, |it| if is_set { multiply(it, base) } else { it }));
        }
        let product = product.unwrap_or(one);
        code.push(match exponent < 0.0 {
            true => power.beside(Op::FDiv, [ty, id, one, product]),
            false => power.beside(Op::CopyObject, [ty, id, product]),
        });
        Some(code)
    });
}

/// In DirectX, an unsigned division by zero sets every bit of the quotient and of the remainder.
pub(super) fn saturate_division_by_zero(module: &mut Module) {
    let (types, constants) = (module.types(), module.splat_constants());
    module.rewrite_with_globals(|division, fresh, globals| {
        let (Op::UDiv | Op::UMod, &[ty, id, dividend, divisor]) =
            (division.op, &*division.operands)
        else {
            return None;
        };
        if constants.get(&divisor).is_some_and(|&bits| bits != 0) {
            return None;
        }
        let [zero, all_set] = [0, u32::MAX].map(|bits| globals.constant(&types, ty, bits, fresh));
        let flags = globals.flags_like(&types, ty, fresh);
        let [is_zero, plain] = [fresh(), fresh()];
        Some(vec![
            division.beside(Op::IEqual, [flags, is_zero, divisor, zero]),
            division.beside(division.op, [ty, plain, dividend, divisor]),
            division.beside(Op::Select, [ty, id, is_zero, all_set, plain]),
        ])
    });
}

/// WGSL refuses an integer division by a constant zero, even in a branch that is never taken.
/// At run time it divides by one instead, so that is written out.
pub(super) fn replace_zero_divisors(module: &mut Module) {
    let (types, mut has_zero) = (module.types(), HashSet::new());
    module.rewrite_with_globals(|it, fresh, globals| match (it.op, &*it.operands) {
        (Op::Constant, &[_, id, 0]) | (Op::ConstantNull, &[_, id]) => {
            has_zero.insert(id);
            None
        }
        (Op::ConstantComposite | Op::CompositeConstruct, [_, id, parts @ ..]) => {
            has_zero.extend(parts.iter().any(|it| has_zero.contains(it)).then_some(*id));
            None
        }
        (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem, &[ty, id, dividend, divisor])
            if has_zero.contains(&divisor) =>
        {
            let [zero, one] = [0, 1].map(|bits| globals.constant(&types, ty, bits, fresh));
            let flags = globals.flags_like(&types, ty, fresh);
            let [is_zero, replaced] = [fresh(), fresh()];
            Some(vec![
                it.beside(Op::IEqual, [flags, is_zero, divisor, zero]),
                it.beside(Op::Select, [ty, replaced, is_zero, one, divisor]),
                it.beside(it.op, [ty, id, dividend, replaced]),
            ])
        }
        _ => None,
    });
}
