//! Constant folding. Array lengths need it, and so do the operations that glslang folds wrongly.
//!
//! Every scalar is held as an `f64`, which is exact for 32-bit integers and is what glslang folds floats in.

use std::rc::Rc;

use mote_kernel::source::Token;

use super::Value;
use crate::prelude::hlsl;
use crate::types::{Scalar, Shape, Type};

/// The scalars of a constant in order, with a matrix row by row.
pub(super) type Numbers = Rc<[f64]>;

impl Value {
    /// The value of a constant scalar that is not a float.
    pub(super) fn integer(&self) -> Option<i64> {
        let is_whole = matches!(self.ty, Type::Numeric(own, Shape::SCALAR) if own != Scalar::Float);
        Some(*self.numbers.as_ref().filter(|_| is_whole)?.first()? as i64)
    }

    /// The `count` numbers from `start` on.
    pub(super) fn numbers_at(&self, start: usize, count: usize) -> Option<Numbers> {
        Some(self.numbers.as_ref()?.get(start..start.checked_add(count)?)?.into())
    }

    /// The numbers after a conversion to `ty`.
    pub(super) fn numbers_as(&self, ty: &Type) -> Option<Numbers> {
        let numbers = self.numbers.as_ref()?;
        if self.ty == *ty {
            return Some(numbers.clone());
        }
        let ((from, from_shape), (to, shape)) = (self.ty.as_numeric()?, ty.as_numeric()?);
        let source = |index: usize| match (from_shape, shape) {
            _ if numbers.len() == 1 => 0,
            (Shape::Matrix(_, stride), Shape::Matrix(_, columns)) => {
                index / columns * stride + index % columns
            }
            _ => index,
        };
        (0..shape.count()).map(|at| Some(convert(*numbers.get(source(at))?, from, to))).collect()
    }

    /// The same value as a literal. `None` if its numbers are unknown, or if no literal has them.
    pub(super) fn as_literal(&self) -> Option<Self> {
        let (scalar, _) = self.ty.as_numeric().filter(|_| !self.ty.is_aggregate())?;
        let literal = |&number: &f64| match scalar {
            Scalar::Bool => Some((number != 0.0).to_string()),
            Scalar::Int => Some((number as i32).to_string()),
            Scalar::Uint => Some(format!("{}u", number as u32)),
            Scalar::Float => number.is_finite().then(|| format!("{number:?}")),
        };
        let all: Vec<String> = self.numbers.as_ref()?.iter().map(literal).collect::<Option<_>>()?;
        let name = if self.ty.is_scalar() { String::new() } else { self.ty.to_string() };
        let tokens = hlsl(&format!("{name}({})", all.join(", ")), self.tokens[0].origin);
        Some(Self::constant(tokens, self.ty.clone(), self.numbers.clone()))
    }

    /// The result of an operation, with the `numbers` that it folds to. Most operations on matrices
    /// are calls of generated functions, so a matrix becomes a literal in order to stay a constant.
    pub(super) fn folded_to(self, numbers: Option<Numbers>) -> Self {
        let value = Self { numbers, ..self };
        value.ty.is_matrix().then(|| value.as_literal()).flatten().unwrap_or(value)
    }
}

/// A float is clamped to an integer's range, and an integer wraps.
fn convert(number: f64, from: Scalar, to: Scalar) -> f64 {
    match (from, to) {
        (_, Scalar::Float) => number,
        (_, Scalar::Bool) => (number != 0.0).into(),
        (Scalar::Float, Scalar::Int) => (number as i32).into(),
        (Scalar::Float, Scalar::Uint) => (number as u32).into(),
        _ => wrap(number as i64, to),
    }
}

fn wrap(integer: i64, scalar: Scalar) -> f64 {
    if scalar == Scalar::Uint { (integer as u32).into() } else { (integer as i32).into() }
}

/// The numbers of `parts`, one after the other.
pub(super) fn concatenate(parts: impl IntoIterator<Item = Option<Numbers>>) -> Option<Numbers> {
    Some(parts.into_iter().collect::<Option<Vec<_>>>()?.concat().into())
}

/// Converts the `operands` to `ty`, and applies `operation` to each of their components.
fn by_component(
    operands: &[&Value],
    ty: &Type,
    operation: impl Fn(&[f64], Scalar) -> Option<f64>,
) -> Option<Numbers> {
    let (scalar, shape) = ty.as_numeric()?;
    let all: Vec<Numbers> = operands.iter().map(|it| it.numbers_as(ty)).collect::<Option<_>>()?;
    let column = |at| all.iter().map(|it| it.get(at).copied()).collect::<Option<Vec<f64>>>();
    (0..shape.count()).map(|at| operation(&column(at)?, scalar)).collect()
}

/// A unary operation whose result has the type `ty`.
pub(super) fn prefix(op: &str, operand: &Value, ty: &Type) -> Option<Numbers> {
    by_component(&[operand], ty, |a, scalar| match (op, scalar) {
        ("+", _) => Some(a[0]),
        ("!", _) => Some(1.0 - a[0]),
        ("-", Scalar::Float) => Some(-a[0]),
        ("-", _) => Some(wrap(-(a[0] as i64), scalar)),
        ("~", Scalar::Int | Scalar::Uint) => Some(wrap(!(a[0] as i64), scalar)),
        _ => None,
    })
}

/// A binary operation that is worked out in the type `ty`.
pub(super) fn binary(left: &Value, op: &str, right: &Value, ty: &Type) -> Option<Numbers> {
    by_component(&[left, right], ty, |both, scalar| {
        let (a, b) = (both[0], both[1]);
        Some(match (op, scalar) {
            ("==", _) => (a == b).into(),
            ("!=", _) => (a != b).into(),
            ("<", _) => (a < b).into(),
            (">", _) => (a > b).into(),
            ("<=", _) => (a <= b).into(),
            (">=", _) => (a >= b).into(),
            ("&&", _) => (a != 0.0 && b != 0.0).into(),
            ("||", _) => (a != 0.0 || b != 0.0).into(),
            ("+", Scalar::Float) => a + b,
            ("-", Scalar::Float) => a - b,
            ("*", Scalar::Float) => a * b,
            ("/", Scalar::Float) => a / b,
            ("%", Scalar::Float) => a % b,
            (_, Scalar::Float) => return None,
            ("/" | "%", Scalar::Uint) if b == 0.0 => u32::MAX.into(),
            // DirectX leaves these undefined. They are what WGSL gives at run time.
            ("/", _) if b == 0.0 => a,
            ("%", _) if b == 0.0 => 0.0,
            _ => wrap(integer_operation(a as i64, op, b as i64)?, scalar),
        })
    })
}

fn integer_operation(a: i64, op: &str, b: i64) -> Option<i64> {
    match op {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => Some(a.wrapping_mul(b)),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" => Some(a << (b & 31)),
        ">>" => Some(a >> (b & 31)),
        _ => None,
    }
}

/// `condition ? accept : reject`, whose result has the type `ty`.
pub(super) fn choice(condition: &Value, both: &[Value; 2], ty: &Type) -> Option<Numbers> {
    let flags = condition.numbers_as(&Type::Numeric(Scalar::Bool, ty.as_numeric()?.1))?;
    let (accept, reject) = (both[0].numbers_as(ty)?, both[1].numbers_as(ty)?);
    let choose = |(at, flag): (usize, &f64)| if *flag != 0.0 { &accept } else { &reject }.get(at);
    flags.iter().enumerate().map(choose).map(|it| it.copied()).collect()
}

/// An intrinsic whose arguments have the type `ty`. Only those that sizes are worked out with are folded.
pub(super) fn intrinsic(name: &Token, arguments: &[Value], ty: &Type) -> Option<Numbers> {
    if name.is("any") || name.is("all") {
        let set = arguments.first()?.numbers_as(ty)?;
        let result = if name.is("any") { set.contains(&1.0) } else { !set.contains(&0.0) };
        return Some([result.into()].into());
    }
    by_component(&arguments.iter().collect::<Vec<_>>(), ty, |all, scalar| {
        Some(match (&*name.text, all) {
            ("abs", [a]) if scalar == Scalar::Float => a.abs(),
            ("abs", [a]) => wrap(a.abs() as i64, scalar),
            ("ceil", [a]) => a.ceil(),
            ("floor", [a]) => a.floor(),
            ("round", [a]) => a.round_ties_even(),
            ("trunc", [a]) => a.trunc(),
            ("sqrt", [a]) => a.sqrt(),
            ("exp2", [a]) => a.exp2(),
            ("log2", [a]) => a.log2(),
            ("pow", [a, b]) => a.powf(*b),
            ("min", [a, b]) => a.min(*b),
            ("max", [a, b]) => a.max(*b),
            ("clamp", [a, low, high]) => a.max(*low).min(*high),
            _ => return None,
        })
    })
}
