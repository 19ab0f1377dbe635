//! What an entry point does with its buffers, uniforms and thread ids.

use std::collections::BTreeSet;

use naga::{AtomicFunction, BinaryOperator, Expression, Handle, Statement, TypeInner};

use super::coverage::Coverage;
use super::depth_tests::DepthTest;
use super::gravity;
use super::guards::{self, Conditions};
use super::limits::Limits;
use super::operands::Operands;
use super::rates::{self, Rate};
use super::strides::{self, Stride};
use super::tracer::{Formula, Source, Sources, Tracer, Value, is_own_index};
use crate::names::is_step_name;
use crate::wgsl;

/// A value that is given to a member of a buffer's elements, or to an element that has no members.
#[derive(Debug)]
pub(super) struct Assignment {
    pub member: String,
    pub sources: Sources,
    /// What it may be an unchanged copy of.
    pub copied: Sources,
    /// Those of the sources that are added in without being scaled.
    pub terms: Sources,
    /// The number in each component, if it is a constant.
    pub constant: Option<f64>,
    /// The number in its fourth component, if that is a constant.
    pub fourth: Option<f64>,
    /// Whether it has the form `member ± something`.
    pub is_sum: bool,
    /// Whether it is an atomic operation that can only raise the member.
    pub is_increment: bool,
    /// Whether it is an atomic operation that takes 1 from the member.
    pub is_decrement: bool,
    /// Whether its last operation takes away an amount that comes from no buffer.
    pub is_lowered: bool,
    pub conditions: Conditions,
}

/// `target ± uniform * others`.
#[derive(Debug)]
pub(super) struct Increment {
    pub target: Sources,
    /// What the target may be a copy of.
    pub copied: Sources,
    pub is_subtracted: bool,
    pub uniform: String,
    pub others: Sources,
}

/// An index into a buffer.
#[derive(Debug)]
pub(super) struct Index {
    pub buffer: String,
    pub sources: Sources,
    /// Those of the sources that are added in without being scaled.
    pub terms: Sources,
    /// The values that it is a copy of.
    pub originals: Vec<Value>,
    /// Whether it is always one of the thread's ids, unchanged.
    pub is_id: bool,
    /// What each of its terms that vary is multiplied by, and what that term varies with.
    pub scales: Vec<(Formula, Sources)>,
}

impl Index {
    /// Whether it depends on the thread's id and on no buffer or counter.
    pub fn is_own(&self) -> bool {
        is_own_index(&self.sources)
    }
}

#[derive(Debug, Default)]
pub(super) struct DataFlow {
    /// Without those that only copy a member to the same one of another struct.
    pub assignments: Vec<Assignment>,
    pub increments: Vec<Increment>,
    /// Each uniform that is compared with something other than a hash of the thread's id, and that thing.
    pub bounds: Vec<(String, Sources)>,
    /// Each member that something must stay below, and that thing.
    pub member_bounds: Vec<(String, Sources)>,
    pub indices: Vec<Index>,
    /// Those of the indices that depend on the thread's Y or Z.
    pub strides: Vec<Stride>,
    pub operands: Operands,
    pub limits: Limits,
    pub rates: Vec<Rate>,
    /// Each uniform or component that is copied to a local variable, and the name of that variable.
    pub local_names: Vec<(String, String)>,
    /// The members and plain buffers that a thread with a zeroed particle stores to, by a test that a living one fails.
    pub stored_by_dead: BTreeSet<String>,
    /// The [`Conditions::depth_tests`] of all its stores.
    pub depth_tests: Vec<DepthTest>,
    /// Whether it multiplies something by the step twice, as in `0.5 * acceleration * dt * dt`.
    pub squares_step: bool,
    pub has_loop: bool,
    /// What [`gravity::pull`] finds.
    pub pull: Option<Formula>,
    /// The buffers whose length it asks for.
    pub measured: BTreeSet<String>,
    pub coverage: Coverage,
    /// All that reaches a condition.
    pub tested: Sources,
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
        let (mut conditions, mut transformed, mut stores) = (Vec::new(), Vec::new(), Vec::new());
        let guarded = guards::of_stores(tracer);
        for (index, (function, _)) in tracer.functions.iter().enumerate() {
            let at = |expression| Value::whole(index, expression);
            wgsl::visit(&function.body, &mut |statement, _| match *statement {
                Statement::Store { pointer, value } => {
                    let member = tracer.member(at(pointer));
                    let conditions = guarded.get(&at(pointer)).cloned().unwrap_or_default();
                    if conditions.awaits_zero
                        && conditions.guards.is_empty()
                        && !conditions.is_opaque
                    {
                        flow.stored_by_dead.extend(member.clone());
                    }
                    for test in &conditions.depth_tests {
                        if !flow.depth_tests.contains(test) {
                            flow.depth_tests.push(test.clone());
                        }
                    }
                    if conditions.test_members {
                        flow.limits.note_store(tracer, at(pointer), at(value));
                    }
                    flow.coverage.note_store(tracer, at(pointer), &conditions);
                    stores.extend(member.clone().map(|it| (it, at(value))));
                    flow.note_local(tracer, at(pointer), at(value));
                    flow.assign(tracer, member, at(value), conditions);
                }
                Statement::Atomic { pointer, ref fun, value, .. } => {
                    flow.assignments.extend(tracer.member(at(pointer)).map(|member| Assignment {
                        member,
                        sources: tracer.trace([pointer, value].map(at)),
                        copied: Sources::new(),
                        terms: Sources::new(),
                        is_increment: matches!(fun, AtomicFunction::Add | AtomicFunction::Max)
                            && !is_decrement(tracer, fun, at(value)),
                        constant: None,
                        fourth: None,
                        is_sum: true,
                        is_lowered: false,
                        is_decrement: is_decrement(tracer, fun, at(value)),
                        conditions: Conditions::default(),
                    }));
                }
                Statement::Loop { .. } => flow.has_loop = true,
                Statement::If { condition: it, .. } | Statement::Switch { selector: it, .. } => {
                    conditions.push(at(it));
                }
                Statement::Call { function, ref arguments, .. } if tracer.is_helper(function) => {
                    transformed.extend(arguments.iter().copied().map(at));
                }
                _ => {}
            });
            for (handle, expression) in function.expressions.iter() {
                flow.operands.note(tracer, at(handle));
                flow.limits.note(tracer, at(handle));
                flow.rates.extend(rates::of(tracer, at(handle)));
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
                        if let Some(buffer) = tracer.buffer(at(base)) {
                            flow.note_index(tracer, buffer, at(index));
                        }
                    }
                    Expression::ArrayLength(array) => {
                        flow.measured.extend(tracer.buffer(at(array)))
                    }
                    Expression::Compose { ty, ref components } => {
                        flow.compose(tracer, ty, components, at(handle));
                    }
                    _ => {}
                }
            }
        }
        flow.transformed = tracer.trace(transformed);
        flow.pull = flow.has_loop.then(|| gravity::pull(tracer, &stores)).flatten();
        flow.tested = tracer.trace(conditions);
        flow.read = flow.tested.clone();
        let assigned = flow.assignments.iter().map(|it| &it.sources);
        flow.read
            .extend(assigned.chain(flow.indices.iter().map(|it| &it.sources)).flatten().cloned());
        flow
    }

    fn assign(
        &mut self,
        tracer: &Tracer<'_>,
        member: Option<String>,
        value: Value,
        conditions: Conditions,
    ) {
        let Some(member) = member else { return };
        for value in tracer.alternatives(value) {
            if tracer.member(without_bool_cast(tracer, value)).as_ref() != Some(&member) {
                let is_sum = matches!(*tracer.expression(value),
                    Expression::Binary { op: BinaryOperator::Add | BinaryOperator::Subtract, left, .. }
                        if tracer.member(value.with(left)).as_ref() == Some(&member));
                self.assignments.push(Assignment {
                    is_sum,
                    is_lowered: is_lowered(tracer, value),
                    is_increment: false,
                    is_decrement: false,
                    copied: tracer.copied(value),
                    terms: tracer.terms(value),
                    member: member.clone(),
                    sources: tracer.trace([value]),
                    constant: tracer.constant(value),
                    fourth: tracer.constant(value.lane(Some(3))),
                    conditions: conditions.clone(),
                });
            }
        }
    }

    fn note_local(&mut self, tracer: &Tracer<'_>, pointer: Value, value: Value) {
        let Some(local) = tracer.local_name(pointer) else { return };
        // A step is often clamped on its way, or chosen from a fixed one and a measured one.
        let uniforms = match is_step_name(&local) {
            true => {
                tracer.terms(value).iter().filter_map(Source::uniform).map(String::from).collect()
            }
            false => Vec::from_iter(tracer.uniform(value)),
        };
        self.local_names.extend(uniforms.into_iter().map(|uniform| (uniform, local.clone())));
    }

    fn note_index(&mut self, tracer: &Tracer<'_>, buffer: String, index: Value) {
        let sources = tracer.trace([index]);
        let has_rows = [1, 2].iter().any(|&axis| sources.contains(&Source::Thread(axis)));
        if has_rows && !tracer.is_texture(&buffer) {
            self.strides.extend(strides::of_index(tracer, index));
        }
        let (terms, originals) = (tracer.terms(index), tracer.originals(index));
        let is_id = originals.iter().all(|it| tracer.thread_axis(*it).is_some());
        let varying = tracer.sum(index).into_iter().filter(|it| !it.variables.is_empty());
        let scales = varying.map(|it| (it.coefficient, tracer.trace(it.variables))).collect();
        self.indices.push(Index { buffer, sources, terms, originals, is_id, scales });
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
                let member =
                    tracer.checked.member_name(ty, index).filter(|name| tracer.is_stored(name));
                self.assign(tracer, member, whole.with(component), Conditions::default());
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
                let steps = uniforms
                    .iter()
                    .filter_map(|it| tracer.uniform(*it))
                    .filter(|it| is_step_name(it));
                self.squares_step |= steps.count() > 1;
                if let [uniform] = *uniforms {
                    self.increments.extend(tracer.uniform(uniform).map(|uniform| Increment {
                        target: tracer.trace([left]),
                        copied: tracer.copied(left),
                        is_subtracted: op == Subtract,
                        uniform,
                        others: tracer.trace(others),
                    }));
                }
            }
            Less | LessEqual | Greater | GreaterEqual => {
                for (bound, other) in sides {
                    let Some(bound) = tracer.uniform(bound) else { continue };
                    let sources = tracer.trace([other]);
                    if !sources.iter().any(Source::is_id) || strides::counts_threads(tracer, other)
                    {
                        self.bounds.push((bound, sources));
                    }
                }
                let (bound, other) = sides[usize::from(matches!(op, Less | LessEqual))];
                let bound = tracer.member(tracer.unconverted(bound));
                self.member_bounds.extend(bound.map(|name| (name, tracer.trace([other]))));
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

    /// What an axis of the thread's id is multiplied by in an index, if by anything.
    pub fn stride(&self, axis: u32) -> Option<&Stride> {
        self.strides.iter().find(|it| it.axis == axis && !it.is_one())
    }

    pub fn indexes_by(&self, axis: u32) -> bool {
        self.indices.iter().any(|it| it.sources.contains(&Source::Thread(axis)))
    }

    /// The assignments to `member` or to one of its components.
    pub fn assignments_to(&self, member: &str) -> impl Iterator<Item = &Assignment> + Clone {
        self.assignments.iter().filter(move |it| overlaps(&it.member, member))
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

/// HLSL's `bool` is an integer in a buffer, so a copy of one has the form `x != 0` or `x ? 1 : 0`.
fn without_bool_cast(tracer: &Tracer<'_>, value: Value) -> Value {
    let is = |operand, number| tracer.constant(value.with(operand)) == Some(number);
    value.with(match *tracer.expression(value) {
        Expression::Binary { op: BinaryOperator::NotEqual, left, right } if is(right, 0.0) => left,
        Expression::Select { condition, accept, reject } if is(accept, 1.0) && is(reject, 0.0) => {
            condition
        }
        _ => return value,
    })
}

fn is_lowered(tracer: &Tracer<'_>, value: Value) -> bool {
    tracer.originals(value).into_iter().any(|it| {
        matches!(*tracer.expression(it), Expression::Binary { op: BinaryOperator::Subtract, right, .. }
            if tracer.trace([it.with(right)]).iter().all(|it| it.member().is_none()))
    })
}

/// Either an addition of -1, or an exchange for `seen - 1`.
fn is_decrement(tracer: &Tracer<'_>, function: &AtomicFunction, value: Value) -> bool {
    match (function, tracer.constant(value)) {
        (AtomicFunction::Add, Some(step)) => step == -1.0 || step == u32::MAX.into(),
        (AtomicFunction::Subtract, Some(step)) => step == 1.0,
        (AtomicFunction::Exchange { .. }, _) => tracer.originals(value).into_iter().any(|it| {
            matches!(*tracer.expression(it), Expression::Binary { op: BinaryOperator::Subtract, right, .. }
                if tracer.constant(it.with(right)) == Some(1.0))
        }),
        _ => false,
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
