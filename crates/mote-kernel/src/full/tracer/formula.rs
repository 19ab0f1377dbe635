//! Values that depend only on uniforms, which the CPU can work out, and sums of terms that they scale.

use naga::{BinaryOperator, Expression, MathFunction, TypeInner, UnaryOperator};

use super::{Source, Tracer, Value};
use crate::wgsl::constant_numbers;

/// The expressions that are visited for one formula or sum. The limit also ends the cycle of a loop's variable.
const MAX_VISITS: u32 = 48;

/// A number that is worked out from constants and uniforms alone.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::full) enum Formula {
    Number(f64),
    /// A scalar, or one component of a vector.
    Uniform(String),
    Binary(BinaryOperator, Box<[Formula; 2]>),
    Root(Box<Formula>),
}

impl Formula {
    pub fn with(self, operator: BinaryOperator, other: Self) -> Self {
        Self::Binary(operator, Box::new([self, other]))
    }

    pub fn negated(self) -> Self {
        self.with(BinaryOperator::Multiply, Self::Number(-1.0))
    }

    /// `None` if a uniform has no value, or the result is not finite.
    pub fn evaluate(&self, uniform: &dyn Fn(&str) -> Option<f64>) -> Option<f64> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Uniform(name) => uniform(name)?,
            Self::Root(square) => square.evaluate(uniform)?.sqrt(),
            Self::Binary(operator, operands) => {
                let (left, right) =
                    (operands[0].evaluate(uniform)?, operands[1].evaluate(uniform)?);
                match operator {
                    BinaryOperator::Add => left + right,
                    BinaryOperator::Subtract => left - right,
                    BinaryOperator::Multiply => left * right,
                    _ => left / right,
                }
            }
        };
        number.is_finite().then_some(number)
    }

    /// Its value, if it has no uniform in it.
    pub fn constant(&self) -> Option<f64> {
        self.evaluate(&|_| None)
    }

    /// How many numbers, uniforms and operations it has.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Number(_) | Self::Uniform(_) => 0,
            Self::Root(square) => square.size(),
            Self::Binary(_, operands) => operands.iter().map(Self::size).sum(),
        }
    }

    pub fn uniforms(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Uniform(name) => vec![name],
            Self::Root(square) => square.uniforms(),
            Self::Binary(_, operands) => operands.iter().flat_map(Self::uniforms).collect(),
        }
    }
}

/// One term of a sum: the product of a coefficient and of values that are no formulas.
#[derive(Clone, Debug)]
pub(in crate::full) struct Term {
    pub coefficient: Formula,
    pub variables: Vec<Value>,
}

impl Term {
    pub fn negated(self) -> Self {
        Self { coefficient: self.coefficient.negated(), ..self }
    }
}

impl Tracer<'_> {
    /// Each component of a vector, or else the value itself.
    pub fn lanes(&self, value: Value) -> Vec<Value> {
        match *self.type_of(value).1 {
            TypeInner::Vector { size, .. } => {
                (0..size as u32).map(|it| value.lane(Some(it))).collect()
            }
            _ => vec![value],
        }
    }

    /// For a scalar or one component. Of several formulas that a variable may hold, it gives one.
    pub fn formula(&self, value: Value) -> Option<Formula> {
        self.formula_within(value, None, &mut { MAX_VISITS })
    }

    /// Like [`formula`](Self::formula), but a texel of the scene's depth counts as a uniform with that buffer's name.
    pub fn formula_of_depth(&self, value: Value) -> Option<Formula> {
        self.formula_within(value, self.depth_buffer(), &mut { MAX_VISITS })
    }

    fn formula_within(
        &self,
        value: Value,
        texture: Option<&str>,
        visits: &mut u32,
    ) -> Option<Formula> {
        use BinaryOperator::*;
        *visits = visits.checked_sub(1)?;
        let of_original = |value: Value| {
            let mut operand = |it| self.formula_within(value.operand(it), texture, visits);
            if let Some(name) = texture.filter(|_| self.is_texture_read(value)) {
                return Some(Formula::Uniform(name.to_owned()));
            }
            if self.uniform(value).is_some() {
                let Source::Uniform(name) = self.trace([value]).pop_first()? else { return None };
                return Some(Formula::Uniform(name));
            }
            Some(match *self.expression(value) {
                Expression::Binary {
                    op: op @ (Add | Subtract | Multiply | Divide),
                    left,
                    right,
                } if [left, right].iter().all(|&it| !self.is_matrix(value.with(it))) => {
                    operand(left)?.with(op, operand(right)?)
                }
                Expression::Unary { op: UnaryOperator::Negate, expr } => operand(expr)?.negated(),
                Expression::Math { fun: MathFunction::Sqrt, arg, .. } => {
                    Formula::Root(Box::new(operand(arg)?))
                }
                _ if let Some(initial) = self.fixed_value(value) => {
                    let numbers = constant_numbers(&self.checked.module, initial)?;
                    Formula::Number(
                        *numbers.get(value.lane.unwrap_or(0) as usize).or(numbers.first())?,
                    )
                }
                _ => Formula::Number(self.constant(value)?),
            })
        };
        let all: Option<Vec<Formula>> =
            self.originals(value).into_iter().map(of_original).collect();
        all?.pop()
    }

    /// The terms that are added up to give a scalar or one component.
    pub fn sum(&self, value: Value) -> Vec<Term> {
        self.sum_within(value, &mut { MAX_VISITS })
    }

    fn sum_within(&self, value: Value, visits: &mut u32) -> Vec<Term> {
        use BinaryOperator::*;
        if let Some(coefficient) = self.formula(value) {
            return vec![Term { coefficient, variables: Vec::new() }];
        }
        let whole = || vec![Term { coefficient: Formula::Number(1.0), variables: vec![value] }];
        *visits = visits.saturating_sub(1);
        let Some(original) = self.original(value).filter(|_| *visits > 0) else { return whole() };
        let mut sum = |it| self.sum_within(original.operand(it), visits);
        let negated = |terms: Vec<Term>| terms.into_iter().map(Term::negated).collect::<Vec<_>>();
        let product = |left: Vec<Term>, right: Vec<Term>| {
            let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a.clone(), b.clone())));
            let terms = pairs.map(|(a, b)| Term {
                coefficient: a.coefficient.with(Multiply, b.coefficient),
                variables: [a.variables, b.variables].concat(),
            });
            terms.take(MAX_VISITS as usize).collect::<Vec<_>>()
        };
        match *self.expression(original) {
            Expression::Binary { op: Add, left, right } => [sum(left), sum(right)].concat(),
            Expression::Binary { op: Subtract, left, right } => {
                [sum(left), negated(sum(right))].concat()
            }
            Expression::Binary { op: Multiply, left, right }
                if [left, right].iter().all(|&it| !self.is_matrix(original.with(it))) =>
            {
                product(sum(left), sum(right))
            }
            Expression::Binary { op: Divide, left, right } => {
                let Some(divisor) = self.formula(original.operand(right)) else { return whole() };
                let coefficient = Formula::Number(1.0).with(Divide, divisor);
                product(sum(left), vec![Term { coefficient, variables: Vec::new() }])
            }
            Expression::Math {
                fun: MathFunction::Fma,
                arg,
                arg1: Some(by),
                arg2: Some(plus),
                ..
            } => [product(sum(arg), sum(by)), sum(plus)].concat(),
            Expression::Unary { op: UnaryOperator::Negate, expr } => negated(sum(expr)),
            _ => whole(),
        }
    }

    /// The members that are added in to give a term's only variable.
    pub fn members_of(&self, term: &Term) -> Vec<String> {
        let [variable] = *term.variables else { return Vec::new() };
        self.terms(variable).iter().filter_map(Source::member).map(String::from).collect()
    }
}
