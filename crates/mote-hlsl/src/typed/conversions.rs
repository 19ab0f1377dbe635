//! Conversions between types, implicit and explicit.
//!
//! - `cast` is an explicit conversion, as in `(T)x`. It always writes one out.
//! - `coerced` is an implicit conversion that is written out as a cast, if HLSL allows it. It is for
//!   arguments and operands, where glslang would choose other types.
//! - `converted` is an implicit conversion that is left to glslang wherever that gets it right. It is for
//!   assignments, initial values and results, so that a truncation is still warned of.

use mote_kernel::source::{Token, spell};

use super::constants::Numbers;
use super::{Lowering, Value};
use crate::types::{Scalar, Shape, Type};

/// A value with more scalars than this is never taken apart.
const MAX_SCALARS: usize = 1 << 16;

/// Copying this many tokens counts as one step of work.
const TOKENS_PER_STEP: usize = 64;

/// The costs of conversions. One of a kind outweighs any number of the kinds before it.
/// The least is for each scalar or base struct that a truncation drops.
const DROPPED_PART: u64 = 1;
const SIGN_CHANGE: u64 = 1 << 8;
const PROMOTION: u64 = 1 << 16;
const SPLAT: u64 = 1 << 24;
const DEMOTION: u64 = 1 << 32;
pub(super) const TRUNCATION: u64 = 1 << 40;
const REGROUPING: u64 = 1 << 48;

impl Lowering {
    /// `None` for a type that is not made of numbers, or not known to be.
    pub(super) fn scalar_count(&self, ty: &Type) -> Option<usize> {
        let count = match ty {
            Type::Numeric(_, shape) => shape.count(),
            // An array of empty structs has no scalars, however long it is.
            Type::Array(element, length) => {
                self.scalar_count(element)?.checked_mul(length.filter(|&it| it <= MAX_SCALARS)?)?
            }
            Type::Struct(name) => self.structs.get(name)?.scalar_count?,
            _ => return None,
        };
        (count <= MAX_SCALARS).then_some(count)
    }

    /// The members, elements or rows of `ty`, each with the code that selects it.
    pub(super) fn parts(&self, ty: &Type) -> Option<Vec<(String, Type)>> {
        if let Type::Struct(name) = ty {
            let members = self.structs.get(name)?.members.iter();
            return Some(members.map(|(name, ty)| (format!(".{name}"), ty.clone())).collect());
        }
        let (element, length) = ty.elements()?;
        Some((0..length?).map(|index| (format!("[{index}]"), element.clone())).collect())
    }

    /// An expression for each scalar of a `variable` of type `ty`, in order.
    pub(super) fn scalars(&self, variable: &str, ty: &Type) -> Vec<String> {
        self.typed_scalars(variable, ty).into_iter().map(|(code, _)| code).collect()
    }

    pub(super) fn typed_scalars(&self, variable: &str, ty: &Type) -> Vec<(String, Scalar)> {
        if let Type::Numeric(scalar, Shape::SCALAR) = *ty {
            return vec![(variable.to_owned(), scalar)];
        }
        let parts = self.parts(ty).unwrap_or_default();
        parts
            .iter()
            .flat_map(|(path, ty)| self.typed_scalars(&format!("{variable}{path}"), ty))
            .collect()
    }

    /// How far from exact an implicit conversion is, for choosing among overloads. `None` if there is none.
    pub(super) fn conversion_cost(&self, from: &Type, to: &Type) -> Option<u64> {
        let truncation = |dropped: usize| TRUNCATION + DROPPED_PART * dropped as u64;
        match (from, to) {
            _ if from == to => Some(0),
            (&Type::Numeric(from_scalar, from), &Type::Numeric(to_scalar, to)) => {
                let shape = match (from, to) {
                    _ if from == to => 0,
                    _ if from.count() == 1 => SPLAT,
                    _ if to.count() == 1 => truncation(from.count() - 1),
                    _ if from.count() == to.count() && to.common(from) == Some(to) => SPLAT,
                    _ => (from.common(to) == Some(to))
                        .then(|| truncation(from.count() - to.count()))?,
                };
                let scalar = match (from_scalar, to_scalar) {
                    _ if from_scalar == to_scalar => 0,
                    (Scalar::Float, _) | (_, Scalar::Bool) => DEMOTION,
                    (_, Scalar::Float) => PROMOTION,
                    _ => SIGN_CHANGE,
                };
                Some(shape + scalar)
            }
            (Type::Resource(from, _), Type::Resource(to, _)) => (from == to).then_some(SIGN_CHANGE),
            (Type::Struct(derived), Type::Struct(base)) if self.inherits(derived, base) => {
                Some(truncation(self.generations_between(derived, base)?))
            }
            _ if from.may_equal(to) => Some(0),
            (Type::Array(..) | Type::Struct(_), Type::Array(..) | Type::Struct(_)) => {
                (self.scalar_count(from)? == self.scalar_count(to)?).then_some(REGROUPING)
            }
            _ => None,
        }
    }

    /// An implicit conversion. It is spelt out only where glslang needs that, so that a mistake is still refused.
    pub(super) fn converted(&mut self, value: Value, to: &Type) -> Value {
        let needs_cast = [&value.ty, to].iter().any(|ty| ty.is_aggregate() || ty.is_matrix());
        let numbers = value.numbers_as(to);
        match *to {
            _ if needs_cast => self.coerced(value, to),
            Type::Numeric(scalar, _) => {
                Value { ty: to.clone(), numbers, ..self.clamped_for(value, scalar) }
            }
            _ => Value { ty: to.clone(), numbers, ..value },
        }
    }

    /// Brings a constant float into the range of the `scalar` that it is about to be converted to.
    /// A GPU clamps it, where glslang would wrap it.
    pub(super) fn clamped_for(&mut self, value: Value, scalar: Scalar) -> Value {
        let (low, high): (f64, f64) = match scalar {
            Scalar::Int => (i32::MIN.into(), i32::MAX.into()),
            Scalar::Uint => (0.0, u32::MAX.into()),
            Scalar::Bool | Scalar::Float => return value,
        };
        let Type::Numeric(Scalar::Float, shape @ Shape::Vector(_)) = value.ty else { return value };
        let fits = |numbers: &Numbers| numbers.iter().all(|it| (low..=high).contains(it));
        if !value.is_constant || value.numbers.as_ref().is_some_and(fits) {
            return value;
        }
        let ty = Type::Numeric(scalar, shape);
        let exact = Value::constant(value.tokens.clone(), ty.clone(), value.numbers_as(&ty));
        let ty = value.ty.clone();
        let limits = format!("), {low:?}, {high:?})");
        exact.as_literal().unwrap_or_else(|| value.wrapped("clamp((", &limits, ty))
    }

    /// An implicit conversion, always spelt out. A value that has none stays as it is.
    pub(super) fn coerced(&mut self, value: Value, to: &Type) -> Value {
        match self.conversion_cost(&value.ty, to) {
            Some(_) if !matches!(to, Type::Resource(..)) => self.cast(value, to),
            _ => Value { ty: to.clone(), numbers: None, ..value },
        }
    }

    /// An explicit conversion.
    pub(super) fn cast(&mut self, value: Value, to: &Type) -> Value {
        if value.ty.may_equal(to) {
            return value;
        }
        self.spend(value.tokens.len() / TOKENS_PER_STEP, &value.tokens[0]);
        // glslang zeroes a struct rightly, and as a constant.
        let is_zero = |it: &Token| it.text.trim_end_matches(['f', 'F', 'u']).parse() == Ok(0.0);
        let is_zeroing =
            matches!(to, Type::Struct(_)) && matches!(&*value.tokens, [only] if is_zero(only));
        if (value.ty.is_aggregate() || to.is_aggregate())
            && !is_zeroing
            && let Some(regrouped) = self.regrouped(&value, to)
        {
            return regrouped;
        }
        // glslang would make a matrix of the other scalar first.
        let value = match *to {
            Type::Numeric(scalar, shape @ Shape::Vector(_))
                if value.ty.is_matrix() && scalar != Scalar::Float =>
            {
                self.cast(value, &Type::Numeric(Scalar::Float, shape))
            }
            _ => value,
        };
        let name = spell(&self.spelt(to, &value.tokens[0].clone()));
        let numbers = value.numbers_as(to);
        let value = self.clamped_for(value, to.as_numeric().map_or(Scalar::Float, |it| it.0));
        if value.ty.is_scalar() && to.is_matrix() {
            // glslang makes NaN of `(float4x4)0`, and crashes on `(float4x4)(a + b)`. It does spread a
            // scalar rightly over a matrix that it is added to.
            let spread = value.wrapped(&format!("(({name})0.0 + (float)("), "))", to.clone());
            return Value { numbers, ..spread };
        }
        Value {
            numbers,
            is_writable: false,
            ..value.wrapped(&format!("(({name})("), "))", to.clone())
        }
    }

    /// A conversion scalar by scalar.
    fn regrouped(&mut self, value: &Value, to: &Type) -> Option<Value> {
        let (given, wanted) = (self.scalar_count(&value.ty)?, self.scalar_count(to)?);
        let scalars = match (value.ty.as_numeric(), to.as_numeric()) {
            (Some(_), _) if given == 1 => vec![self.scalars("a0", &value.ty).pop()?; wanted],
            (Some((_, Shape::Matrix(height, width))), Some((_, Shape::Matrix(rows, columns)))) => {
                (rows <= height && columns <= width).then_some(())?;
                let all = self.scalars("a0", &value.ty);
                all.chunks(width).take(rows).flat_map(|row| row[..columns].to_vec()).collect()
            }
            _ => (given >= wanted).then(|| self.scalars("a0", &value.ty)[..wanted].to_vec())?,
        };
        self.of_scalars(vec![value.clone()], to, &scalars, &value.tokens[0])
    }
}
