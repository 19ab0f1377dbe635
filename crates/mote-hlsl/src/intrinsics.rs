//! HLSL's intrinsics, and how the types of each follow from its arguments.

use crate::types::Scalar;

/// How an intrinsic's types follow from the common type of its arguments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    /// Floats in, and floats of the same shape out.
    Floats,
    /// Any numbers in, and the same type out.
    Numbers,
    /// Floats in, and one float out.
    FloatReduction,
    Dot,
    /// `bool`s in, and one `bool` out.
    BoolReduction,
    /// Any numbers in, with a `bool` as an `int`, and the same shape of this scalar out.
    Gives(Scalar),
}

/// Each rule, with a number of arguments and the intrinsics that follow it.
const INTRINSICS: [(Rule, usize, &str); 13] = [
    (
        Rule::Floats,
        1,
        "acos asin atan ceil cos cosh ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees exp exp2 floor frac \
         fwidth log log10 log2 normalize radians rcp round rsqrt saturate sin sinh sqrt tan tanh trunc",
    ),
    (Rule::Floats, 2, "atan2 cross dst pow reflect step"),
    (Rule::Floats, 3, "faceforward fma lerp smoothstep"),
    (Rule::Numbers, 1, "abs firstbithigh firstbitlow reversebits"),
    (Rule::Numbers, 2, "max min"),
    (Rule::Numbers, 3, "clamp"),
    (Rule::FloatReduction, 1, "determinant length"),
    (Rule::FloatReduction, 2, "distance"),
    (Rule::Dot, 2, "dot"),
    (Rule::BoolReduction, 1, "all any"),
    (Rule::Gives(Scalar::Float), 1, "asfloat f16tof32"),
    (Rule::Gives(Scalar::Int), 1, "asint"),
    (Rule::Gives(Scalar::Uint), 1, "asuint countbits f32tof16"),
];

/// The same for the intrinsics that the prelude defines as macros. Only their arguments follow the rule.
const MACRO_INTRINSICS: [(Rule, usize, &str); 5] = [
    (Rule::Floats, 1, "isfinite isinf isnan"),
    (Rule::Floats, 2, "fmod frexp ldexp modf"),
    (Rule::Floats, 3, "lit sincos"),
    (Rule::Numbers, 1, "sign"),
    (Rule::Numbers, 3, "mad"),
];

fn rule_in(table: &[(Rule, usize, &str)], name: &str, arguments: usize) -> Option<Rule> {
    let is_it =
        |it: &&(Rule, usize, &str)| it.1 == arguments && it.2.split(' ').any(|own| own == name);
    table.iter().find(is_it).map(|it| it.0)
}

pub(crate) fn rule(name: &str, arguments: usize) -> Option<Rule> {
    rule_in(&INTRINSICS, name, arguments)
}

/// The rule for the arguments of an intrinsic that the prelude defines as a macro.
pub(crate) fn macro_rule(name: &str, arguments: usize) -> Option<Rule> {
    rule_in(&MACRO_INTRINSICS, name, arguments)
}

/// Whether `name` is an intrinsic that is known to have no side effect.
pub(crate) fn is_pure_intrinsic(name: &str) -> bool {
    (1..=3).any(|arguments| rule(name, arguments).is_some())
}
