//! The operations on matrices that glslang or WGSL lack, written out scalar by scalar.

use mote_kernel::source::Token;

use super::cursor::ASSIGNMENTS;
use super::{Lowering, Value};
use crate::rewrite::{swizzled_elements, variable_start};
use crate::types::{Scalar, Shape, Type};

/// Whether `++` or `--` stands before its operand or after it.
pub(super) enum Fixity {
    Prefix,
    Postfix,
}

impl Lowering {
    /// A matrix of type `ty`. `scalar` gives each of its elements from those of the `operands`.
    pub(super) fn by_component(
        &mut self,
        operands: Vec<Value>,
        ty: &Type,
        place: &Token,
        scalar: impl Fn(&[&str]) -> String,
    ) -> Option<Value> {
        let each =
            operands.iter().enumerate().map(|(at, it)| self.scalars(&format!("a{at}"), &it.ty));
        let each: Vec<Vec<String>> = each.collect();
        let element = |index: usize| {
            scalar(&each.iter().map(|all| &*all[index.min(all.len() - 1)]).collect::<Vec<_>>())
        };
        let scalars: Vec<String> = (0..self.scalar_count(ty)?).map(element).collect();
        self.of_scalars(operands, ty, &scalars, place)
    }

    /// `++` or `--` on a matrix that is an array.
    pub(super) fn step_matrix(
        &mut self,
        matrix: Value,
        operator: &Token,
        fixity: Fixity,
    ) -> Option<Value> {
        self.note_write(&matrix);
        let (ty, sign) = (matrix.ty.clone(), &operator.text[..1]);
        let value = match fixity {
            Fixity::Prefix => "after",
            Fixity::Postfix => "before",
        };
        let body =
            format!("Result before = a0; Result after = a0 {sign} 1; a0 = after; return {value};");
        self.call_generated(vec![matrix], &["inout"], &ty, &body, operator)
    }

    /// `m._m01`, or a swizzle such as `m._m03_m13_m23`.
    pub(super) fn matrix_elements(
        &mut self,
        mut base: Value,
        dot: &Token,
        name: &Token,
    ) -> Option<Value> {
        let (scalar, _) = base.ty.as_numeric()?;
        let elements = swizzled_elements(name).unwrap_or_default();
        let ty = Type::vector(scalar, elements.len().max(1));
        let paths = elements.iter().map(|(row, column)| format!("[{row}][{column}]"));
        // A swizzle of a variable is left for a later pass, since it may be assigned to.
        let is_variable = self.is_repeatable_variable(&base);
        match (&*elements, &base.ty) {
            ([(row, _)], Type::Numeric(_, Shape::Matrix(_, 1))) => {
                Some(base.wrapped("", &format!("[{row}]"), ty))
            }
            ([_], _) if base.ty.is_aggregate() => {
                Some(base.wrapped("", &paths.collect::<String>(), ty))
            }
            ([_, _, ..], _) if base.ty.is_aggregate() || !is_variable => {
                let scalars: Vec<String> = paths.map(|path| format!("a0{path}")).collect();
                self.of_scalars(vec![base], &ty, &scalars, name)
            }
            _ => {
                base.tokens.extend([dot.clone(), name.clone()]);
                Some(Value { ty, numbers: None, ..base })
            }
        }
    }

    fn is_repeatable_variable(&self, value: &Value) -> bool {
        variable_start(&value.tokens) == Some(0) && !self.has_side_effect(value)
    }

    /// Whether `rest` assigns to the swizzle `name` of a `matrix` that the later pass could not write element by element.
    pub(super) fn needs_swizzle_helper(
        &self,
        matrix: &Value,
        name: &Token,
        rest: &[Token],
    ) -> bool {
        matrix.ty.is_matrix()
            && matrix.is_writable
            && swizzled_elements(name).is_some_and(|all| all.len() > 1)
            && rest.first().is_some_and(|it| ASSIGNMENTS.contains(&&*it.text))
            && (matrix.ty.is_aggregate() || !self.is_repeatable_variable(matrix))
    }

    /// `matrix.name = right` or a compound assignment, with `matrix` evaluated once.
    pub(super) fn assign_to_swizzle(
        &mut self,
        matrix: Value,
        name: &Token,
        operator: &Token,
        right: Value,
    ) -> Option<Value> {
        self.note_write(&matrix);
        let elements = swizzled_elements(name)?;
        let ty = Type::vector(matrix.ty.as_numeric()?.0, elements.len());
        let write = |(at, (row, column))| format!("a0._m{row}{column} = part[{at}];");
        let writes: String = elements.into_iter().enumerate().map(write).collect();
        let body = format!(
            "Result part = a0.{}; part {} a1; {writes} return part;",
            name.text, operator.text
        );
        self.call_generated(vec![matrix, right], &["inout"], &ty, &body, name)
    }

    /// `mul`. A vector is a row on the left and a column on the right. The longer inner side is truncated.
    pub(super) fn product(&mut self, name: &Token, left: Value, right: Value) -> Option<Value> {
        let ((a, left_shape), (b, right_shape)) = (left.ty.as_numeric()?, right.ty.as_numeric()?);
        let scalar = a.max(b).max(Scalar::Int);
        let (shapes, shape) = match (left_shape, right_shape) {
            (Shape::SCALAR, _) | (_, Shape::SCALAR) => {
                let product =
                    self.binary(left.parenthesised(), &name.respelt("*"), right.parenthesised());
                return product.map(Value::parenthesised);
            }
            (Shape::Vector(_), Shape::Vector(_)) => {
                return self.intrinsic(&name.respelt("dot"), vec![left, right]);
            }
            (Shape::Vector(width), Shape::Matrix(rows, columns)) => {
                let inner = width.min(rows);
                ([Shape::Vector(inner), Shape::Matrix(inner, columns)], Shape::Vector(columns))
            }
            (Shape::Matrix(rows, columns), Shape::Vector(width)) => {
                let inner = width.min(columns);
                ([Shape::Matrix(rows, inner), Shape::Vector(inner)], Shape::Vector(rows))
            }
            (Shape::Matrix(rows, a), Shape::Matrix(b, columns)) => {
                let shapes = [Shape::Matrix(rows, a.min(b)), Shape::Matrix(a.min(b), columns)];
                (shapes, Shape::Matrix(rows, columns))
            }
        };
        let [left, right] = [(left, shapes[0]), (right, shapes[1])]
            .map(|(value, shape)| self.coerced(value, &Type::Numeric(scalar, shape)));
        let ty = Type::Numeric(scalar, shape);
        if !left.ty.is_aggregate() && !right.ty.is_aggregate() {
            return Some(super::signatures::plain_call(name, vec![left, right], ty));
        }
        let (a, b) = (self.scalars("a0", &left.ty), self.scalars("a1", &right.ty));
        let (Shape::Vector(inner) | Shape::Matrix(_, inner)) = shapes[0];
        let columns = b.len() / inner;
        let sum = |index: usize| {
            let term = |k| {
                format!("{} * {}", a[index / columns * inner + k], b[k * columns + index % columns])
            };
            (0..inner).map(term).collect::<Vec<_>>().join(" + ")
        };
        self.of_scalars(
            vec![left, right],
            &ty,
            &(0..shape.count()).map(sum).collect::<Vec<_>>(),
            name,
        )
    }

    pub(super) fn transposed(&mut self, name: &Token, matrix: Value) -> Option<Value> {
        let Type::Numeric(scalar, Shape::Matrix(rows, columns)) = matrix.ty else { return None };
        let ty = Type::Numeric(scalar, Shape::Matrix(columns, rows));
        if !ty.is_aggregate() {
            return Some(super::signatures::plain_call(name, vec![matrix], ty));
        }
        let scalars = (0..rows * columns).map(|at| format!("a0[{}][{}]", at % rows, at / rows));
        self.of_scalars(vec![matrix], &ty, &scalars.collect::<Vec<_>>(), name)
    }
}
