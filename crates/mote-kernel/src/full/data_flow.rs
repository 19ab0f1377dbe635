//! What an entry point does with its buffers, uniforms and thread ids.

use std::collections::BTreeSet;

use naga::{BinaryOperator, Expression, Handle, Literal, Statement, TypeInner};

use super::tracer::{Source, Sources, Tracer, Value};
use crate::wgsl;

/// A value that is given to a member of a buffer's elements, or to an element that has no members.
#[derive(Debug)]
pub(super) struct Assignment {
    pub member: String,
    pub sources: Sources,
}

/// `target ± uniform * others`.
#[derive(Debug)]
pub(super) struct Increment {
    pub target: Sources,
    pub is_subtracted: bool,
    pub uniform: String,
    pub others: Sources,
}

/// What a thread's Y or Z is multiplied by, as it is to index a grid.
#[derive(Clone, Debug)]
pub(super) enum Stride {
    Constant(u32),
    Uniform(String),
}

#[derive(Debug, Default)]
pub(super) struct DataFlow {
    /// Without those that only copy a member to the same one of another struct.
    pub assignments: Vec<Assignment>,
    pub increments: Vec<Increment>,
    /// Each uniform that is compared with something, and that thing.
    pub bounds: Vec<(String, Sources)>,
    /// Each member that something must stay below, and that thing.
    pub member_bounds: Vec<(String, Sources)>,
    /// Each buffer, and what it is indexed by.
    pub indices: Vec<(String, Sources)>,
    pub strides: Vec<(Sources, Stride)>,
    /// All that reaches an assignment, an index or a condition.
    pub read: Sources,
    /// All that goes through more than addition: a product, an intrinsic or a helper.
    pub transformed: Sources,
    /// The uniforms, and structs of them, that are loaded at all.
    loaded: BTreeSet<String>,
}

impl DataFlow {
    pub fn new(tracer: &Tracer<'_>) -> Self {
        let mut flow = Self::default();
        let (mut conditions, mut transformed) = (Vec::new(), Vec::new());
        for (index, (function, _)) in tracer.functions.iter().enumerate() {
            let at = |expression| Value::whole(index, expression);
            wgsl::visit(&function.body, &mut |statement, _| match *statement {
                Statement::Store { pointer, value } => {
                    flow.assign(tracer, tracer.member(at(pointer)), at(value));
                }
                Statement::If { condition: it, .. } | Statement::Switch { selector: it, .. } => {
                    conditions.push(at(it));
                }
                Statement::Call { function, ref arguments, .. } if tracer.is_helper(function) => {
                    transformed.extend(arguments.iter().copied().map(at));
                }
                _ => {}
            });
            for (handle, expression) in function.expressions.iter() {
                match *expression {
                    Expression::Math { arg, arg1, .. } => {
                        transformed.extend([arg].into_iter().chain(arg1).map(at));
                    }
                    Expression::Binary { op, left, right } => {
                        if op == BinaryOperator::Multiply {
                            transformed.extend([left, right].map(at));
                        }
                        flow.note_operation(tracer, op, at(left), at(right));
                    }
                    Expression::Load { pointer } => flow.loaded.extend(tracer.uniform(at(pointer))),
                    Expression::Access { base, index } => {
                        flow.loaded.extend(tracer.uniform(at(base)));
                        let buffer = tracer.buffer(at(base));
                        flow.indices.extend(buffer.map(|name| (name, tracer.trace([at(index)]))));
                    }
                    Expression::Compose { ty, ref components } => {
                        flow.compose(tracer, ty, components, at(handle));
                    }
                    _ => {}
                }
            }
        }
        flow.transformed = tracer.trace(transformed);
        flow.read = tracer.trace(conditions);
        let assigned = flow.assignments.iter().map(|it| &it.sources);
        flow.read.extend(assigned.chain(flow.indices.iter().map(|it| &it.1)).flatten().cloned());
        flow
    }

    fn assign(&mut self, tracer: &Tracer<'_>, member: Option<String>, value: Value) {
        let Some(member) = member else { return };
        for value in tracer.alternatives(value) {
            if tracer.member(value).as_ref() != Some(&member) {
                self.assignments
                    .push(Assignment { member: member.clone(), sources: tracer.trace([value]) });
            }
        }
    }

    fn compose(
        &mut self,
        tracer: &Tracer<'_>,
        ty: Handle<naga::Type>,
        components: &[Handle<Expression>],
        whole: Value,
    ) {
        if let TypeInner::Struct { .. } = tracer.checked.module.types[ty].inner {
            for (index, &component) in components.iter().enumerate() {
                let member = tracer.member_name(ty, index).filter(|name| tracer.is_stored(name));
                self.assign(tracer, member, whole.with(component));
            }
        }
    }

    fn note_operation(
        &mut self,
        tracer: &Tracer<'_>,
        op: BinaryOperator,
        left: Value,
        right: Value,
    ) {
        use BinaryOperator::*;
        let sides = [(left, right), (right, left)];
        match op {
            Add | Subtract => {
                let (uniforms, others): (Vec<_>, Vec<_>) = factors(tracer, right)
                    .into_iter()
                    .partition(|it| tracer.uniform(*it).is_some());
                if let [uniform] = *uniforms {
                    self.increments.extend(tracer.uniform(uniform).map(|uniform| Increment {
                        target: tracer.trace([left]),
                        is_subtracted: op == Subtract,
                        uniform,
                        others: tracer.trace(others),
                    }));
                }
            }
            Less | LessEqual | Greater | GreaterEqual => {
                for (bound, other) in sides {
                    let bound = tracer.uniform(bound);
                    self.bounds.extend(bound.map(|name| (name, tracer.trace([other]))));
                }
                let (bound, other) = sides[usize::from(matches!(op, Less | LessEqual))];
                let bound = tracer.member(tracer.unconverted(bound));
                self.member_bounds.extend(bound.map(|name| (name, tracer.trace([other]))));
            }
            Multiply if tracer.is_integer(left) => {
                for (factor, other) in sides {
                    let stride = match *tracer.expression(tracer.unconverted(factor)) {
                        Expression::Literal(Literal::U32(it)) => Some(Stride::Constant(it)),
                        Expression::Literal(Literal::I32(it)) => Some(Stride::Constant(it as u32)),
                        _ => tracer.uniform(factor).map(Stride::Uniform),
                    };
                    let mut found = stride.map(|stride| (tracer.trace([other]), stride));
                    // As in `id.y * 16 * 32`, whose first product has just been noted.
                    if let Expression::Binary { op: Multiply, .. } = tracer.expression(other)
                        && let Some((sources, Stride::Constant(outer))) = &mut found
                        && let Some((earlier, Stride::Constant(inner))) = self.strides.last()
                        && earlier == sources
                    {
                        *outer = outer.saturating_mul(*inner);
                        self.strides.pop();
                    }
                    self.strides.extend(found.filter(|(sources, _)| {
                        [1, 2].iter().any(|&axis| sources.contains(&Source::Thread(axis)))
                    }));
                }
            }
            _ => {}
        }
    }

    /// Whether it loads the uniform, a part of it or a struct that holds it.
    pub fn loads(&self, uniform: &str) -> bool {
        let is_within = |inner: &str, outer: &str| {
            let rest = inner.strip_prefix(outer);
            outer.is_empty() || rest.is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
        };
        self.loaded.iter().any(|it| is_within(it, uniform) || is_within(uniform, it))
    }

    pub fn uses_axis(&self, axis: u32) -> bool {
        self.read.contains(&Source::Thread(axis))
    }

    /// The assignments to `member` or to one of its components.
    pub fn assignments_to(&self, member: &str) -> impl Iterator<Item = &Sources> {
        let all = self.assignments.iter().filter(move |it| overlaps(&it.member, member));
        all.map(|it| &it.sources)
    }

    /// The uniforms that it reads, without their components.
    pub fn uniforms(&self) -> BTreeSet<&str> {
        let names = self.read.iter().filter_map(|source| match source {
            Source::Uniform(name) => Some(without_component(name)),
            _ => None,
        });
        names.collect()
    }
}

fn factors(tracer: &Tracer<'_>, product: Value) -> Vec<Value> {
    let (mut pending, mut found) = (vec![product], Vec::new());
    while let Some(value) = pending.pop().filter(|_| found.len() < 16) {
        match *tracer.expression(tracer.unconverted(value)) {
            Expression::Binary { op: BinaryOperator::Multiply, left, right } => {
                pending.extend([value.with(left), value.with(right)]);
            }
            _ => found.push(value),
        }
    }
    found
}

pub(super) fn without_component(name: &str) -> &str {
    [".x", ".y", ".z", ".w"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name)
}

/// Whether two members share a number. A vector's fourth component counts as a member of its own.
pub(super) fn overlaps(first: &str, second: &str) -> bool {
    let is_apart = |part: &str, whole: &str| part.ends_with(".w") && part != whole;
    first == second
        || (without_component(first) == second && !is_apart(first, second))
        || without_component(second) == first
}

/// Whether `member` is among `sources`.
pub(super) fn has_member(sources: &Sources, member: &str) -> bool {
    sources.iter().any(|source| matches!(source, Source::Member(own) if overlaps(own, member)))
}
