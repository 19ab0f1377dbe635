//! Lists of initial values. HLSL deals their scalars out in order, whatever the braces say.
//! glslang needs one item for each element and member.

use mote_kernel::source::Token;

use super::constants::concatenate;
use super::{Lowering, Value};
use crate::prelude::hlsl;
use crate::types::{Shape, Type};

impl Lowering {
    /// The `items` regrouped as an initial value of type `ty`. `None` if their scalars are too many or too few.
    pub(super) fn list(&mut self, items: Vec<Value>, ty: &Type, place: &Token) -> Option<Value> {
        let counts = items.iter().map(|item| self.scalar_count(&item.ty));
        let total = counts.sum::<Option<usize>>()?;
        let ty = match ty {
            Type::Array(element, None) => {
                Type::Array(element.clone(), total.checked_div(self.scalar_count(element)?))
            }
            sized => sized.clone(),
        };
        (total > 0 && self.scalar_count(&ty)? == total).then_some(())?;
        let mut stack: Vec<Value> = items.iter().rev().cloned().collect();
        self.deal(&mut stack, &ty, place).or_else(|| self.assembled(items, &ty, place))
    }

    /// The same as an expression, which evaluates each item once.
    pub(super) fn assembled(
        &mut self,
        items: Vec<Value>,
        ty: &Type,
        place: &Token,
    ) -> Option<Value> {
        let scalars: Vec<String> = (0..items.len()).map(|index| format!("a{index}")).collect();
        self.of_scalars(items, ty, &scalars, place)
    }

    /// Calls a function of `arguments`, named `a0` and so on, that gives a `ty` made of the expressions in `scalars`.
    pub(super) fn of_scalars(
        &mut self,
        arguments: Vec<Value>,
        ty: &Type,
        scalars: &[String],
        place: &Token,
    ) -> Option<Value> {
        let body = format!("Result whole = {{ {} }}; return whole;", scalars.join(", "));
        self.call_generated(arguments, &[], ty, &body, place)
    }

    /// Takes one value of type `ty` off the top of `stack`. `None` if an item with a side effect would have to be split.
    fn deal(&mut self, stack: &mut Vec<Value>, ty: &Type, place: &Token) -> Option<Value> {
        let code = |text: &str| hlsl(text, place.origin);
        let same_shape = |top: &Value| match (top.ty.as_numeric(), ty.as_numeric()) {
            (Some((_, a)), Some((_, b))) => a == b,
            _ => top.ty == *ty,
        };
        while ty.is_scalar() && !stack.last()?.ty.is_scalar() {
            self.split_top(stack)?;
        }
        if let Some(whole) = stack.pop_if(|top| same_shape(top)) {
            return Some(self.cast(whole, ty));
        }
        let mut parts = Vec::new();
        if let Type::Numeric(scalar, Shape::Vector(mut missing)) = *ty {
            while missing > 0 {
                let width = match stack.last()?.ty {
                    Type::Numeric(_, Shape::Vector(width)) if width <= missing => width,
                    _ => 1,
                };
                parts.push(self.deal(stack, &Type::vector(scalar, width), place)?);
                missing -= width;
            }
        } else {
            for (_, part) in self.parts(ty)? {
                parts.push(self.deal(stack, &part, place)?);
            }
        }
        let (open, close) =
            if ty.is_aggregate() { ("{".to_owned(), "}") } else { (format!("{ty}("), ")") };
        let numbers = concatenate(parts.iter().map(|it| it.numbers.clone()));
        let parts: Vec<_> = parts.into_iter().map(|it| it.tokens).collect();
        let tokens = [code(&open), parts.join(&*code(",")), code(close)].concat();
        Some(Value { numbers, ..Value::new(tokens, ty.clone()) })
    }

    fn split_top(&mut self, stack: &mut Vec<Value>) -> Option<()> {
        let whole = stack.pop().filter(|it| !self.has_side_effect(it))?;
        let mut start = self.scalar_count(&whole.ty)?;
        for (path, ty) in self.parts(&whole.ty)?.into_iter().rev() {
            let count = self.scalar_count(&ty)?;
            start -= count;
            let numbers = whole.numbers_at(start, count);
            stack.push(Value { numbers, ..whole.clone().wrapped("(", &format!("){path}"), ty) });
        }
        Some(())
    }
}
