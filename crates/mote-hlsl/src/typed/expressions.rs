//! Parses expressions.

use mote_kernel::source::{BINARY_OPERATORS, Token, TokenKind, integer, is_at};

use super::constants::{Numbers, concatenate};
use super::cursor::{ASSIGNMENTS, take, take_brackets, take_name};
use super::matrices::Fixity;
use super::{Lowering, Symbol, Value};
use crate::types::{Scalar, Shape, Type};

impl Lowering {
    /// `None` unless all of `rest` is one expression.
    pub(super) fn whole_expression(&mut self, mut rest: &[Token]) -> Option<Value> {
        let value = self.sequence(&mut rest)?;
        rest.is_empty().then_some(value)
    }

    fn sequence(&mut self, rest: &mut &[Token]) -> Option<Value> {
        let mut value = self.assignment(rest)?;
        while let Some(comma) = take(rest, ",") {
            let last = self.assignment(rest)?;
            value = Value::new([value.tokens, vec![comma.clone()], last.tokens].concat(), last.ty);
        }
        Some(value)
    }

    /// An expression with no comma outside brackets.
    pub(super) fn assignment(&mut self, rest: &mut &[Token]) -> Option<Value> {
        let left = self.binary_from(rest, 0)?;
        if let Some(question) = take(rest, "?") {
            let accept = self.nested(question, |this| this.sequence(rest))?;
            let colon = take(rest, ":")?;
            let reject = self.nested(colon, |this| this.assignment(rest))?;
            return self.choice(left, [question, colon], [accept, reject]);
        }
        let Some(operator) = ASSIGNMENTS.iter().find_map(|it| take(rest, it)) else {
            return Some(left);
        };
        let right = self.nested(operator, |this| this.assignment(rest))?;
        self.assign(left, operator, right)
    }

    fn binary_from(&mut self, rest: &mut &[Token], loosest: usize) -> Option<Value> {
        let mut left = self.unary(rest)?;
        let level =
            |token: &Token| BINARY_OPERATORS.iter().position(|all| all.contains(&&*token.text));
        while let Some(level) = rest.first().and_then(level).filter(|&level| level >= loosest) {
            let operator = rest.split_off_first()?;
            let right = self.binary_from(rest, level + 1)?;
            left = self.binary(left, operator, right)?;
        }
        Some(left)
    }

    fn unary(&mut self, rest: &mut &[Token]) -> Option<Value> {
        let first = rest.first()?;
        self.nested(first, |this| {
            if ["-", "+", "!", "~", "++", "--"].contains(&&*first.text) {
                rest.split_off_first();
                let operand = this.unary(rest)?;
                this.prefix(first, operand)
            } else if let Some(ty) = this.cast_type(rest) {
                let operand = this.unary(rest)?;
                Some(this.cast(operand, &ty))
            } else {
                let primary = this.primary(rest)?;
                this.postfix(primary, rest)
            }
        })
    }

    fn primary(&mut self, rest: &mut &[Token]) -> Option<Value> {
        let first = rest.first()?;
        if let Some((open, inside, close)) = take_brackets(rest, "(") {
            let inner = self.whole_expression(inside)?;
            let tokens = [vec![open.clone()], inner.tokens, vec![close.clone()]].concat();
            return Some(Value { tokens, ..inner });
        } else if first.kind == TokenKind::Number || first.is("true") || first.is("false") {
            return rest.split_off_first().map(literal);
        } else if let Some(ty) = self.type_name(rest) {
            return match take(rest, "::") {
                Some(_) => self.static_member(&ty, rest),
                None => self.constructor(&ty, first, rest),
            };
        }
        let is_global = take(rest, "::").is_some();
        let name = take_name(rest)?;
        let symbol = if is_global { self.globals.get(&name.text) } else { self.symbol(&name.text) };
        let is_variable = matches!(symbol, Some(Symbol::Variable(_)));
        if name.is("sizeof") {
            self.size_of(name, rest)
        } else if is_at(rest, 0, "(") && !self.is_callable_struct(name)
            || (is_at(rest, 0, "<") && !is_variable && self.is_function(name))
        {
            self.call(name, is_global, rest)
        } else {
            Some(variable(symbol, name))
        }
    }

    fn is_callable_struct(&self, name: &Token) -> bool {
        matches!(self.symbol(&name.text), Some(Symbol::Variable(it)) if self.overloads_operator(it, "()"))
    }

    fn size_of(&mut self, keyword: &Token, rest: &mut &[Token]) -> Option<Value> {
        let (open, inside, close) = take_brackets(rest, "(")?;
        let ty = self.whole_type(inside).or_else(|| Some(self.whole_expression(inside)?.ty))?;
        let bytes = 4 * self.scalar_count(&ty)?;
        let name = self.spelt(&ty, keyword);
        let tokens = [vec![keyword.clone(), open.clone()], name, vec![close.clone()]].concat();
        Some(Value::constant(tokens, Type::scalar(Scalar::Uint), Some([bytes as f64].into())))
    }

    fn constructor(&mut self, ty: &Type, name: &Token, rest: &mut &[Token]) -> Option<Value> {
        let mut arguments = self.arguments(rest)?;
        if arguments.len() == 1 && (ty.is_scalar() || arguments[0].ty.is_scalar()) {
            return arguments.pop().map(|only| self.cast(only.parenthesised(), ty));
        }
        // glslang lays a matrix over the corner of the result, as in GLSL. HLSL takes its scalars in order.
        let total = arguments.iter().map(|it| self.scalar_count(&it.ty)).sum::<Option<usize>>();
        let splits_matrix = total == self.scalar_count(ty)
            && arguments.iter().any(|it| it.ty.is_matrix() && it.ty != *ty);
        if splits_matrix || ty.is_aggregate() || arguments.iter().any(|it| it.ty.is_aggregate()) {
            return self.assembled(arguments, ty, name);
        }
        let (scalar, shape) = ty.as_numeric().unwrap_or((Scalar::Float, Shape::SCALAR));
        let numbers_of = |it: &Value| it.numbers_as(&Type::Numeric(scalar, it.ty.as_numeric()?.1));
        let numbers = concatenate(arguments.iter().map(numbers_of));
        let numbers = numbers.filter(|it| it.len() == shape.count());
        let is_constant = arguments.iter().all(|it| it.is_constant);
        let arguments = arguments.into_iter().map(|it| self.clamped_for(it, scalar)).collect();
        let call =
            super::signatures::plain_call(&name.respelt(&ty.to_string()), arguments, ty.clone());
        Some(Value { is_constant, numbers, ..call })
    }

    /// Takes a list of expressions in parentheses off `rest`.
    pub(super) fn arguments(&mut self, rest: &mut &[Token]) -> Option<Vec<Value>> {
        let (_, mut inside, _) = take_brackets(rest, "(")?;
        let mut arguments = Vec::new();
        while !inside.is_empty() {
            if !arguments.is_empty() {
                take(&mut inside, ",")?;
            }
            arguments.push(self.assignment(&mut inside)?);
        }
        Some(arguments)
    }

    fn postfix(&mut self, mut value: Value, rest: &mut &[Token]) -> Option<Value> {
        while let Some(next) = rest.first() {
            value = match &*next.text {
                "[" => {
                    let (open, inside, close) = take_brackets(rest, "[")?;
                    let index = self.whole_expression(inside)?;
                    self.element(value, [open, close], index)?
                }
                "(" => {
                    let arguments = self.arguments(rest)?;
                    self.call_operator(value, &next.respelt("()"), arguments)?
                }
                "." => {
                    take(rest, ".");
                    take(rest, "template");
                    let name = take_name(rest)?;
                    match self.is_method_call(&value, name, rest) {
                        true => self.method_call(value, name, rest)?,
                        false if self.needs_swizzle_helper(&value, name, rest) => {
                            let operator = rest.split_off_first()?;
                            let right = self.nested(operator, |this| this.assignment(rest))?;
                            return self.assign_to_swizzle(value, name, operator, right);
                        }
                        false => self.member(value, next, name)?,
                    }
                }
                "++" | "--" if value.ty.is_emulated_matrix() => {
                    rest.split_off_first();
                    self.step_matrix(value, next, Fixity::Postfix)?
                }
                "++" | "--" => {
                    self.note_write(&value);
                    value.tokens.extend(rest.split_off_first().cloned());
                    value
                }
                _ => break,
            };
        }
        Some(value)
    }

    fn element(&mut self, mut base: Value, brackets: [&Token; 2], index: Value) -> Option<Value> {
        let [open, close] = brackets;
        let (ty, index) = match &base.ty {
            Type::Struct(_) => return self.call_operator(base, &open.respelt("[]"), vec![index]),
            Type::Numeric(_, Shape::SCALAR) if index.integer() == Some(0) => return Some(base),
            Type::Resource(kind, element) => {
                (element.as_deref().cloned(), self.resource_index(&kind.clone(), index))
            }
            Type::Unknown => (None, index),
            other => (other.elements().map(|it| it.0), self.whole_number(index, Scalar::Int)),
        };
        let numbers = ty.as_ref().and_then(|ty| {
            let (at, count) = (usize::try_from(index.integer()?).ok()?, self.scalar_count(ty)?);
            base.numbers_at(at.checked_mul(count)?, count)
        });
        base.tokens.extend([vec![open.clone()], index.tokens, vec![close.clone()]].concat());
        if matches!(base.ty, Type::Resource(..)) && ty.as_ref().is_some_and(Type::is_array) {
            base.tokens.extend(crate::prelude::hlsl(".items", close.origin));
        }
        base.is_writable &= !matches!(&base.ty, Type::Resource(kind, _) if !kind.starts_with("RW"));
        let is_constant = base.is_constant && index.is_constant;
        Some(Value { ty: ty.unwrap_or_default(), is_constant, numbers, ..base })
    }

    /// An index that is a `float`, a `bool` or a vector, as a `scalar`.
    pub(super) fn whole_number(&mut self, index: Value, scalar: Scalar) -> Value {
        match index.ty {
            Type::Numeric(Scalar::Int | Scalar::Uint, Shape::SCALAR) => index,
            _ => self.coerced(index, &Type::scalar(scalar)),
        }
    }

    fn member(&mut self, mut base: Value, dot: &Token, name: &Token) -> Option<Value> {
        let numbers = self.member_numbers(&base, name);
        let ty = match &base.ty {
            Type::Struct(owner) => {
                let own = self.structs.get(owner)?;
                match own.members.iter().find(|(member, _)| *member == name.text) {
                    Some((_, ty)) => ty.clone(),
                    None if own.scope.contains_key(&name.text) => {
                        return Some(variable(own.scope.get(&name.text), name));
                    }
                    None => Type::Unknown,
                }
            }
            Type::Numeric(_, Shape::Matrix(..)) => return self.matrix_elements(base, dot, name),
            &Type::Numeric(scalar @ (Scalar::Int | Scalar::Uint), _)
                if ["r", "g", "b", "a"].contains(&&*name.text) =>
            {
                // One spelling, for the pass that looks for atomics on components.
                let axis = "rgba".find(&*name.text)?;
                base.tokens.extend([dot.clone(), name.respelt(&"xyzw"[axis..=axis])]);
                return Some(Value { ty: Type::scalar(scalar), numbers, ..base });
            }
            Type::Numeric(scalar, _) if name.text.len() <= 4 => {
                Type::vector(*scalar, name.text.len())
            }
            &Type::Array(_, Some(length)) if name.is("Length") => {
                let number = crate::prelude::hlsl(&format!("{length}u"), name.origin);
                return number.first().map(literal);
            }
            Type::Resource(..) if name.is("mips") => Type::Array(Box::new(base.ty.clone()), None),
            Type::Resource(kind, _) if name.is("Length") => super::resources::length_type(kind),
            _ => Type::Unknown,
        };
        base.tokens.extend([dot.clone(), name.clone()]);
        Some(Value { ty, numbers, ..base })
    }

    /// The numbers of a constant's member or swizzle.
    fn member_numbers(&self, base: &Value, name: &Token) -> Option<Numbers> {
        let numbers = base.numbers.as_ref()?;
        let Type::Struct(owner) = &base.ty else {
            let axis = |letter| "xyzw".find(letter).or("rgba".find(letter));
            return name.text.chars().map(|it| numbers.get(axis(it)?).copied()).collect();
        };
        let members = &self.structs.get(owner)?.members;
        let at = members.iter().position(|(member, _)| *member == name.text)?;
        let before = members[..at].iter().map(|(_, ty)| self.scalar_count(ty));
        base.numbers_at(before.sum::<Option<usize>>()?, self.scalar_count(&members[at].1)?)
    }

    /// Whether evaluating it twice may differ from evaluating it once.
    pub(super) fn has_side_effect(&self, value: &Value) -> bool {
        let tokens = &value.tokens;
        tokens.iter().enumerate().any(|(at, token)| {
            let is_call = is_at(tokens, at + 1, "(")
                && (self.is_function(token) || (at > 0 && tokens[at - 1].is(".")));
            is_call || ASSIGNMENTS.contains(&&*token.text) || token.is("++") || token.is("--")
        })
    }
}

/// The use of a `symbol` at `name`.
pub(super) fn variable(symbol: Option<&Symbol>, name: &Token) -> Value {
    let Some(Symbol::Variable(known)) = symbol else {
        return Value::new(vec![name.clone()], Type::Unknown);
    };
    let tokens = known.tokens.iter().map(|token| Token { origin: name.origin, ..token.clone() });
    Value { tokens: tokens.collect(), ..known.clone() }
}

fn literal(token: &Token) -> Value {
    let (scalar, number) = match integer(&token.text) {
        _ if token.is_name() => (Scalar::Bool, Some(token.is("true").into())),
        Some(whole) if token.text.contains(['u', 'U']) => (Scalar::Uint, Some(whole as f64)),
        Some(whole) => (Scalar::Int, Some(whole as f64)),
        None => (Scalar::Float, token.text.trim_end_matches(['f', 'F', 'h', 'H']).parse().ok()),
    };
    Value::constant(vec![token.clone()], Type::scalar(scalar), number.map(|it| [it].into()))
}
