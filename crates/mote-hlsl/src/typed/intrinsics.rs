//! Calls of intrinsics. Each argument is cast to the type that DirectX would choose, since glslang often cannot.

use std::ops::Range;

use mote_kernel::source::Token;

use super::conversions::TRUNCATION;
use super::functions::parameter_list;
use super::operators::common_type;
use super::signatures::Function;
use super::signatures::plain_call;
use super::{Lowering, Scope, Symbol, Value, constants};
use crate::intrinsics::{Rule, macro_rule, rule};
use crate::prelude::hlsl;
use crate::types::{Scalar, Shape, Type};

/// The indices of the values that the `Interlocked` function `name` reads. Its `out` parameter follows them.
pub(super) fn atomic_inputs(name: &Token) -> Range<usize> {
    1..if name.text.contains("Compare") { 3 } else { 2 }
}

/// The type that each argument of the intrinsic `name` is converted to, and the type of its result.
fn types_by_rule(name: &Token, rule: Rule, arguments: &[Value]) -> Option<(Type, Type)> {
    let (given, shape) = common_type(arguments)?;
    let shape = if name.is("cross") { Shape::Vector(3) } else { shape };
    let number = given.max(Scalar::Int);
    let (scalar, result) = match rule {
        Rule::Floats => (Scalar::Float, Type::Numeric(Scalar::Float, shape)),
        Rule::Numbers => (number, Type::Numeric(number, shape)),
        Rule::FloatReduction => (Scalar::Float, Type::scalar(Scalar::Float)),
        Rule::Dot => (number, Type::scalar(number)),
        Rule::BoolReduction => (Scalar::Bool, Type::scalar(Scalar::Bool)),
        Rule::Gives(result) => (number, Type::Numeric(result, shape)),
    };
    Some((Type::Numeric(scalar, shape), result))
}

/// A call of an intrinsic whose first arguments, up to this many, are `vectors` of type `ty`.
/// WGSL's take no scalars, so those become vectors along the x axis.
fn geometric_call(name: &Token, arguments: Vec<Value>, vectors: usize, ty: Type) -> Value {
    if !ty.is_scalar() {
        return plain_call(name, arguments, ty);
    }
    let wide = Type::vector(Scalar::Float, 2);
    let widen = |(at, it): (usize, Value)| match at < vectors {
        true => it.wrapped("float2(", ", 0)", wide.clone()),
        false => it,
    };
    let arguments = arguments.into_iter().enumerate().map(widen).collect();
    plain_call(name, arguments, wide).wrapped("", ".x", ty)
}

impl Lowering {
    /// The cost of converting `arguments` for the intrinsic `name`, to rank it among the kernel's own overloads.
    /// `None` if there is no such intrinsic, or if it cannot take them.
    pub(super) fn intrinsic_cost(&mut self, name: &Token, arguments: &[Value]) -> Option<u64> {
        let count = arguments.len();
        let rule = rule(&name.text, count).or(macro_rule(&name.text, count));
        let may_be_number = |it: &Value| matches!(it.ty, Type::Numeric(..) | Type::Unknown);
        arguments.iter().all(may_be_number).then_some(())?;
        let others = [("mul", 2), ("transpose", 1), ("refract", 3)];
        if rule.is_none() && !others.contains(&(&name.text, count)) {
            // FXC lacks `select` and the like, so a kernel's own is meant unless that would drop components.
            return self.expansion(name, count).map(|_| TRUNCATION - 1);
        }
        match rule.and_then(|rule| types_by_rule(name, rule, arguments)) {
            Some((ty, _)) => arguments.iter().map(|it| self.conversion_cost(&it.ty, &ty)).sum(),
            None => Some(0),
        }
    }

    /// What the prelude's macro `name` makes of this many arguments, which are named `a0` and so on.
    fn expansion(&mut self, name: &Token, arguments: usize) -> Option<Vec<Token>> {
        let macros = self.macros.as_mut().filter(|it| it.is_defined(&name.text))?;
        let call = format!("{}({})", name.text, parameter_list(0..arguments));
        macros.expand(&hlsl(&call, name.origin)).ok()
    }

    /// A call of a macro that was not expanded earlier, because the kernel has a function or method of its name.
    pub(super) fn macro_intrinsic(&mut self, name: &Token, arguments: &[Value]) -> Option<Value> {
        let expansion = self.expansion(name, arguments.len())?;
        // Where a type is not known, one of the kernel's overloads may still be meant.
        if let Some(overloads) = self.functions.get(&(None, name.text.clone())) {
            let is_plain = |it: &Value| matches!(it.ty, Type::Numeric(..) | Type::Resource(..));
            let is_opaque = overloads.iter().any(|it| matches!(it, Function::Opaque));
            (arguments.iter().all(is_plain) && !is_opaque).then_some(())?;
        }
        let parameter =
            |(at, it): (usize, &Value)| (format!("a{at}").into(), Symbol::Variable(it.clone()));
        self.frame.scopes.push(arguments.iter().enumerate().map(parameter).collect::<Scope>());
        let value = self.whole_expression(&expansion);
        self.frame.scopes.pop();
        value.map(Value::parenthesised)
    }

    /// `None` if it is no intrinsic that is known here, or if an argument's type is unknown or wrong.
    pub(super) fn intrinsic(&mut self, name: &Token, arguments: Vec<Value>) -> Option<Value> {
        let is_constant = arguments.iter().all(|it| it.is_constant);
        let types =
            rule(&name.text, arguments.len()).and_then(|it| types_by_rule(name, it, &arguments));
        let numbers = types.and_then(|(ty, _)| constants::intrinsic(name, &arguments, &ty));
        let value = match (&*name.text, &*arguments) {
            ("mul", [left, right]) => self.product(name, left.clone(), right.clone()),
            ("transpose", [matrix]) => self.transposed(name, matrix.clone()),
            ("tex2Dlod" | "tex3Dlod", [texture, at]) => {
                return self.sample_at_level(name, texture.clone(), at.clone());
            }
            ("refract", [incident, normal, _]) => {
                let ty = Type::Numeric(Scalar::Float, common_type([incident, normal])?.1);
                let types = [&ty, &ty, &Type::scalar(Scalar::Float)];
                let arguments =
                    arguments.into_iter().zip(types).map(|(it, ty)| self.coerced(it, ty));
                Some(geometric_call(name, arguments.collect(), 2, ty))
            }
            (own, [_, ..]) if own.starts_with("Interlocked") => {
                let ty = arguments[0].ty.clone();
                Some(plain_call(name, self.atomic_operands(name, arguments, &ty), Type::Void))
            }
            (own, _) => self.by_rule(name, rule(own, arguments.len())?, arguments),
        };
        value.map(|value| Value { is_constant, ..value }.folded_to(numbers))
    }

    /// The `arguments` of an `Interlocked` function, with the values after the first as a `ty`.
    pub(super) fn atomic_operands(
        &mut self,
        name: &Token,
        arguments: Vec<Value>,
        ty: &Type,
    ) -> Vec<Value> {
        let inputs = atomic_inputs(name);
        let convert = |(index, argument): (usize, Value)| match inputs.contains(&index) {
            true => self.coerced(argument, ty),
            false => {
                self.note_write(&argument);
                argument
            }
        };
        arguments.into_iter().enumerate().map(convert).collect()
    }

    fn by_rule(&mut self, name: &Token, rule: Rule, mut arguments: Vec<Value>) -> Option<Value> {
        let (ty, result) = types_by_rule(name, rule, &arguments)?;
        let (scalar, shape) = ty.as_numeric()?;
        arguments.iter().try_for_each(|it| self.conversion_cost(&it.ty, &ty).map(drop))?;
        if result.is_matrix() {
            let operands = arguments.into_iter().map(|it| self.narrowed(it, shape)).collect();
            return self.by_component(operands, &result, name, |a| {
                format!("{}({})", name.text, a.join(", "))
            });
        } else if rule == Rule::BoolReduction && ty.is_matrix() {
            let all = self.scalars("a0", &ty).join(if name.is("all") { " && " } else { " || " });
            return self.of_scalars(arguments, &result, &[all], name);
        }
        arguments = arguments.into_iter().map(|it| self.coerced(it, &ty)).collect();
        match (&*name.text, scalar) {
            // glslang folds `asuint(-3)` as if the constant were a float. A cast keeps an integer's bits.
            ("asint" | "asuint" | "abs", Scalar::Uint)
            | ("asint" | "asuint", Scalar::Int)
            | ("asfloat", Scalar::Float) => {
                Some(self.cast(arguments.pop()?.parenthesised(), &result))
            }
            ("normalize" | "reflect" | "faceforward", _) => {
                Some(geometric_call(name, arguments, 3, result))
            }
            // glslang evaluates these arguments once for each component. A name is safe to repeat.
            ("dst" | "f16tof32" | "f32tof16", _)
                if !ty.is_scalar() && arguments.iter().any(|it| it.tokens.len() > 1) =>
            {
                let body = format!("return {}({});", name.text, parameter_list(0..arguments.len()));
                self.call_generated(arguments, &[], &result, &body, name)
            }
            _ => Some(plain_call(name, arguments, result)),
        }
    }
}
