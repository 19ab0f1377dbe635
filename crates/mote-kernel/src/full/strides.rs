//! Reads a buffer index as a sum of the thread's ids, each times its stride, as in `id.x + id.y * width`.

use std::collections::HashSet;

use naga::{BinaryOperator, Expression, MathFunction};

use super::tracer::{Source, Tracer, Value};

/// The factors that one stride may have.
const MAX_FACTORS: usize = 8;

/// What one axis of the thread's id is multiplied by in an index.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stride {
    pub axis: u32,
    /// The product of its constants. `None` if it has a factor that is neither a constant nor a uniform.
    pub constant: Option<u32>,
    pub uniforms: Vec<String>,
}

impl Stride {
    pub fn is_one(&self) -> bool {
        self.constant == Some(1) && self.uniforms.is_empty()
    }

    fn times(mut self, tracer: &Tracer<'_>, factor: Value) -> Self {
        let mut pending = vec![factor];
        for _ in 0..MAX_FACTORS {
            let Some(factor) = pending.pop() else { break };
            let original = tracer.original(factor);
            if let Some(number) = tracer.constant(factor) {
                self.constant = self.constant.map(|it| it.saturating_mul(number as u32));
            } else if let Some(Source::Uniform(name)) =
                original.and_then(|it| tracer.copied(it).pop_first())
            {
                self.uniforms.push(name);
            } else if let Some(product) = original
                && let Expression::Binary { op: BinaryOperator::Multiply, left, right } =
                    *tracer.expression(product)
            {
                pending.extend([left, right].map(|it| product.operand(it)));
            } else {
                self.constant = None;
            }
        }
        Self { constant: self.constant.filter(|_| pending.is_empty()), ..self }
    }
}

/// Whether a value grows in step with one of the thread's ids, unlike a hash or a fraction of one.
pub(super) fn counts_threads(tracer: &Tracer<'_>, value: Value) -> bool {
    tracer.terms(value).iter().any(Source::is_id) || !of_index(tracer, value).is_empty()
}

pub(super) fn of_index(tracer: &Tracer<'_>, index: Value) -> Vec<Stride> {
    let mut pending = vec![(index, Stride { axis: 0, constant: Some(1), uniforms: Vec::new() })];
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    let is_shared =
        |factor| !tracer.trace([factor]).iter().any(|it| matches!(it, Source::Thread(_)));
    while let Some((term, stride)) = pending.pop() {
        for value in tracer.originals(term) {
            if let Some(axis) = tracer.thread_axis(value) {
                found.push(Stride { axis, ..stride.clone() });
            }
            let (product, addends) = match *tracer.expression(value) {
                _ if !seen.insert(value) => continue,
                Expression::Binary { op, left, right } => match op {
                    BinaryOperator::Add => (None, vec![left, right]),
                    BinaryOperator::Subtract => (None, vec![left]),
                    BinaryOperator::Multiply => (Some([left, right]), Vec::new()),
                    _ => continue,
                },
                Expression::Math {
                    fun: MathFunction::Fma, arg, arg1: Some(other), arg2, ..
                } => (Some([arg, other]), Vec::from_iter(arg2)),
                _ => continue,
            };
            pending.extend(addends.into_iter().map(|it| (value.operand(it), stride.clone())));
            let Some([left, right]) = product.map(|it| it.map(|it| value.operand(it))) else {
                continue;
            };
            let scaled = [(left, right), (right, left)].into_iter().find(|it| is_shared(it.1));
            pending.extend(scaled.map(|(term, by)| (term, stride.clone().times(tracer, by))));
        }
    }
    found
}
