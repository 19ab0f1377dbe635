//! Unary, binary and conditional operators, and assignments.

use mote_kernel::source::Token;

use super::matrices::Fixity;
use super::{Lowering, Value, constants};
use crate::types::{Scalar, Shape, Type};

/// The operators whose result is a `bool`.
const BOOLEAN_OPERATORS: [&str; 8] = ["==", "!=", "<", ">", "<=", ">=", "&&", "||"];

impl Lowering {
    pub(super) fn prefix(&mut self, operator: &Token, mut operand: Value) -> Option<Value> {
        let op = &*operator.text;
        let ty = match operand.ty {
            Type::Struct(_) => return self.call_operator(operand, operator, Vec::new()),
            Type::Numeric(_, shape) if op == "!" => Type::Numeric(Scalar::Bool, shape),
            Type::Numeric(scalar, shape) => Type::Numeric(scalar.max(Scalar::Int), shape),
            _ => Type::Unknown,
        };
        let numbers = constants::prefix(op, &operand, &ty);
        if op == "++" || op == "--" {
            if operand.ty.is_emulated_matrix() {
                return self.step_matrix(operand, operator, Fixity::Prefix);
            }
            self.note_write(&operand);
        } else if ty.is_matrix() {
            let each = |a: &[&str]| format!("{op}{}", a[0]);
            return Some(self.by_component(vec![operand], &ty, operator, each)?.folded_to(numbers));
        } else if ty != Type::Unknown {
            operand = self.coerced(operand, &ty);
        }
        operand.tokens.insert(0, operator.clone());
        Some(Value { ty, numbers, ..operand })
    }

    pub(super) fn binary(&mut self, left: Value, operator: &Token, right: Value) -> Option<Value> {
        let op = &*operator.text;
        if self.overloads_operator(&left, op) {
            return self.call_operator(left, operator, vec![right]);
        }
        let Some((scalar, shape)) = common_type([&left, &right]) else {
            return Some(joined(left, operator, right, Type::Unknown));
        };
        let is_bitwise = ["&", "|", "^"].contains(&op);
        // The type that the operation is worked out in. WGSL has neither arithmetic nor an order for `bool`.
        let scalar = match left.ty {
            Type::Numeric(own, _) if op == "<<" || op == ">>" => own.max(Scalar::Int),
            _ if is_bitwise || ["==", "!=", "&&", "||"].contains(&op) => scalar,
            _ => scalar.max(Scalar::Int),
        };
        let result = if BOOLEAN_OPERATORS.contains(&op) { Scalar::Bool } else { scalar };
        let ty = Type::Numeric(result, shape);
        let numbers = constants::binary(&left, op, &right, &Type::Numeric(scalar, shape));
        if needs_components(&left.ty, op, &right.ty) {
            let operands = [left, right].map(|it| self.narrowed(it, shape)).to_vec();
            let each = |a: &[&str]| format!("{} {op} {}", a[0], a[1]);
            return Some(self.by_component(operands, &ty, operator, each)?.folded_to(numbers));
        }
        let [left, mut right] = [left, right].map(|it| match self.narrowed(it, shape) {
            flag @ Value { ty: Type::Numeric(Scalar::Bool, own), .. }
                if !["&&", "||"].contains(&op) =>
            {
                self.cast(flag, &Type::Numeric(scalar, own))
            }
            other => other,
        });
        if left.is_constant && right.is_constant && is_misfolded(op, scalar, shape, &right) {
            let place = vec![left.tokens[0].clone()];
            if let Some(literal) = Value::constant(place, ty.clone(), numbers.clone()).as_literal()
            {
                return Some(literal);
            }
            // Adding a variable leaves the operation to the GPU.
            let own = right.ty.clone();
            right = Value { is_constant: false, ..right.wrapped("((", ") + mote_zero)", own) };
        }
        Some(joined(left, operator, right, ty).folded_to(numbers))
    }

    /// Truncates a vector or a matrix to `shape`. A scalar stays one.
    pub(super) fn narrowed(&mut self, value: Value, shape: Shape) -> Value {
        match value.ty {
            Type::Numeric(scalar, own) if own != Shape::SCALAR => {
                self.coerced(value, &Type::Numeric(scalar, shape))
            }
            _ => value,
        }
    }

    pub(super) fn choice(
        &mut self,
        condition: Value,
        marks: [&Token; 2],
        both: [Value; 2],
    ) -> Option<Value> {
        let ty = match (common_type(&both), condition.ty.as_numeric()) {
            (Some((scalar, shape)), Some((_, flags))) => {
                shape.common(flags).map_or(Type::Unknown, |shape| Type::Numeric(scalar, shape))
            }
            _ if both[0].ty == both[1].ty => both[0].ty.clone(),
            _ => Type::Unknown,
        };
        let numbers = constants::choice(&condition, &both, &ty);
        let (condition, [accept, reject]) = match ty {
            Type::Numeric(_, shape) => {
                (self.narrowed(condition, shape), both.map(|it| self.coerced(it, &ty)))
            }
            _ => (condition, both),
        };
        if condition.ty.is_matrix() {
            let choose = |a: &[&str]| format!("{} ? {} : {}", a[0], a[1], a[2]);
            return self.by_component(vec![condition, accept, reject], &ty, marks[0], choose);
        }
        let first = joined(condition, marks[0], accept, Type::Unknown);
        Some(Value { numbers, ..joined(first, marks[1], reject, ty) })
    }

    pub(super) fn assign(&mut self, left: Value, operator: &Token, right: Value) -> Option<Value> {
        self.note_write(&left);
        let (op, ty) = (&operator.text[..operator.text.len() - 1], left.ty.clone());
        // In `count *= 0.5`, glslang would make an integer of the `0.5` first, and in `count /= 2u` an `int`.
        let is_promoted = match (ty.as_numeric(), &right.ty) {
            (Some((Scalar::Bool, _)), &Type::Numeric(other, _)) => {
                other != Scalar::Bool || !["&", "|", "^"].contains(&op)
            }
            (Some((own, _)), &Type::Numeric(other, _)) => {
                own < other && (other == Scalar::Float || ["/", "%"].contains(&op))
            }
            (Some((own, _)), Type::Unknown) => own != Scalar::Float && !self.has_side_effect(&left),
            _ => false,
        };
        let right = match ty {
            _ if op.is_empty() => self.converted(right, &ty),
            _ if is_promoted
                || needs_components(&ty, op, &right.ty)
                || self.overloads_operator(&left, op) =>
            {
                return self.assign_result(left, &operator.respelt(op), right);
            }
            Type::Numeric(_, shape)
                if right.ty.as_numeric().is_some_and(|it| it.1.count() > shape.count()) =>
            {
                self.narrowed(right, shape)
            }
            _ => right,
        };
        Some(Value { is_constant: false, ..joined(left, operator, right, ty) })
    }

    /// `left = left operator right`, with `left` evaluated once.
    fn assign_result(&mut self, left: Value, operator: &Token, right: Value) -> Option<Value> {
        if self.has_side_effect(&left) {
            let (ty, body) = (left.ty.clone(), format!("a0 = a0 {} a1; return a0;", operator.text));
            return self.call_generated(vec![left, right], &["inout"], &ty, &body, operator);
        }
        let result = self.binary(left.clone(), operator, right.parenthesised())?;
        self.assign(left, &operator.respelt("="), result)
    }
}

/// The type that numeric operands are brought to.
pub(super) fn common_type<'a>(
    values: impl IntoIterator<Item = &'a Value>,
) -> Option<(Scalar, Shape)> {
    values.into_iter().try_fold((Scalar::Bool, Shape::SCALAR), |(scalar, shape), value| {
        let own = value.ty.as_numeric()?;
        Some((scalar.max(own.0), shape.common(own.1)?))
    })
}

/// Whether glslang may fold this operation on constants wrongly.
fn is_misfolded(op: &str, scalar: Scalar, shape: Shape, right: &Value) -> bool {
    let right_has = |test: fn(&f64) -> bool| right.numbers.iter().any(|it| it.iter().any(test));
    match op {
        // It compares only the first components.
        "<" | ">" | "<=" | ">=" => shape != Shape::SCALAR,
        "%" => scalar == Scalar::Float || right_has(|it| *it == 0.0),
        "/" => scalar != Scalar::Float && right_has(|it| *it == 0.0),
        // A GPU uses only the low five bits of the count.
        "<<" | ">>" => right_has(|it| !(0.0..32.0).contains(it)),
        _ => false,
    }
}

/// Whether glslang lacks this operation on a matrix. It makes `a * b` of two matrices a `mul`.
fn needs_components(left: &Type, op: &str, right: &Type) -> bool {
    let is_native = match (left.is_matrix(), right.is_matrix()) {
        (false, false) => return false,
        (true, true) => left == right && ["+", "-"].contains(&op),
        _ => (left.is_scalar() || right.is_scalar()) && ["+", "-", "*", "/"].contains(&op),
    };
    let is_known = left.as_numeric().is_some() && right.as_numeric().is_some();
    is_known && (!is_native || left.is_aggregate() || right.is_aggregate())
}

fn joined(mut left: Value, operator: &Token, right: Value, ty: Type) -> Value {
    left.tokens.push(operator.clone());
    left.tokens.extend(right.tokens);
    Value { is_constant: left.is_constant && right.is_constant, ..Value::new(left.tokens, ty) }
}
