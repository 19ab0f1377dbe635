//! Finds the tests of buffer members that a thread must pass to reach each store.

use std::collections::HashMap;

use naga::{BinaryOperator, Block, Expression, Statement, UnaryOperator};

use super::depth_tests::DepthTest;
use super::tracer::{Source, Tracer, Value};

/// The calls that are followed in one entry point. Each is walked again, so their number can grow exponentially.
const MAX_CALLS: usize = 512;

/// A comparison of a member with a constant, which a zeroed buffer fails.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guard {
    pub member: String,
    /// Its index, if it is an element of an array in a struct.
    pub element: Option<u32>,
    /// A value of the member that passes.
    pub passing: f64,
}

/// The conditions on the way to a statement.
#[derive(Clone, Debug, Default)]
pub(super) struct Conditions {
    pub guards: Vec<Guard>,
    /// Whether one of them tests members in a way that is not understood here.
    pub is_opaque: bool,
    /// Whether one of them compares a member with a constant, and holds in a zeroed buffer.
    pub awaits_zero: bool,
    /// The uniforms that must not be 0.
    pub switches: Vec<String>,
    /// The uniforms that must be 0.
    pub zeros: Vec<String>,
    /// Whether any of them depends on a member or a counter.
    pub test_members: bool,
    /// Whether any of them singles threads out by their ids, as one that pins a row of cloth does.
    pub picks_threads: bool,
    pub depth_tests: Vec<DepthTest>,
}

/// The conditions that hold on every path to each store, by the store's pointer.
pub(super) fn of_stores(tracer: &Tracer<'_>) -> HashMap<Value, Conditions> {
    let mut walk = Walk { tracer, calls: 0, stores: HashMap::new() };
    if let Some((entry_point, _)) = tracer.functions.last() {
        walk.block(tracer.functions.len() - 1, &entry_point.body, Conditions::default());
    }
    walk.stores
}

struct Walk<'a> {
    tracer: &'a Tracer<'a>,
    calls: usize,
    stores: HashMap<Value, Conditions>,
}

impl Walk<'_> {
    fn block(&mut self, function: usize, block: &Block, mut conditions: Conditions) {
        for statement in block.iter() {
            match *statement {
                Statement::Store { pointer, .. } => {
                    let pointer = Value::whole(function, pointer);
                    let known = self.stores.entry(pointer).or_insert_with(|| conditions.clone());
                    known.guards.retain(|guard| conditions.guards.contains(guard));
                    known.switches.retain(|it| conditions.switches.contains(it));
                    known.zeros.retain(|it| conditions.zeros.contains(it));
                    known.is_opaque |= conditions.is_opaque;
                    known.awaits_zero &= conditions.awaits_zero;
                    known.picks_threads &= conditions.picks_threads;
                    known.test_members &= conditions.test_members;
                }
                Statement::If { condition, ref accept, ref reject } => {
                    let [when_true, when_false] = [true, false].map(|outcome| {
                        self.assuming(&conditions, Value::whole(function, condition), outcome)
                    });
                    self.block(function, accept, when_true.clone());
                    self.block(function, reject, when_false.clone());
                    if exits(accept) {
                        conditions = when_false;
                    } else if exits(reject) {
                        conditions = when_true;
                    }
                }
                Statement::Block(ref body) | Statement::Loop { ref body, .. } => {
                    self.block(function, body, conditions.clone());
                }
                Statement::Switch { ref cases, .. } => {
                    cases.iter().for_each(|it| self.block(function, &it.body, conditions.clone()));
                }
                Statement::Call { function, .. } if self.calls < MAX_CALLS => {
                    let Some(callee) = self.tracer.index_of(function) else { continue };
                    self.calls += 1;
                    self.block(callee, &self.tracer.functions[callee].0.body, conditions.clone());
                }
                _ => {}
            }
        }
    }

    /// `outer`, with what follows from the outcome of one more condition.
    fn assuming(&self, outer: &Conditions, condition: Value, outcome: bool) -> Conditions {
        use BinaryOperator::*;
        let (tracer, mut inner) = (self.tracer, outer.clone());
        let sources = tracer.trace([condition]);
        inner.test_members |=
            sources.iter().any(|it| matches!(it, Source::Member(_) | Source::Atomic(_)));
        let mut pending = vec![(condition, outcome)];
        let known = (inner.guards.len(), std::mem::take(&mut inner.awaits_zero));
        // The limit ends the cycle of a variable that is worked out from itself.
        for _ in 0..32 {
            let Some((condition, outcome)) = pending.pop() else { break };
            let Some(value) = tracer.original(condition) else { continue };
            match *tracer.expression(value) {
                Expression::Unary { op: UnaryOperator::LogicalNot, expr } => {
                    pending.push((value.with(expr), !outcome));
                }
                Expression::Binary {
                    op: op @ (LogicalAnd | And | LogicalOr | InclusiveOr),
                    left,
                    right,
                } => {
                    if outcome == matches!(op, LogicalAnd | And) {
                        pending.extend([left, right].map(|it| (value.with(it), outcome)));
                    }
                }
                Expression::Binary { op, left, right } => {
                    let [left, right] = [left, right].map(|it| value.with(it));
                    inner.picks_threads |=
                        matches!(op, Equal | NotEqual) && sources.iter().any(Source::is_id);
                    inner.depth_tests.extend(DepthTest::new(tracer, op, [left, right], outcome));
                    for (member, other, is_left) in [(left, right, true), (right, left, false)] {
                        let Some(limit) = tracer.constant(other) else { continue };
                        self.note_test(&mut inner, member, limit, |it| {
                            let (left, right) = if is_left { (it, limit) } else { (limit, it) };
                            compare(op, left, right) == Some(outcome)
                        });
                    }
                }
                _ => self.note_test(&mut inner, value, 0.0, |it| (it != 0.0) == outcome),
            }
        }
        let is_understood = inner.awaits_zero || inner.guards.len() > known.0;
        inner.is_opaque |= !is_understood && sources.iter().any(|it| it.member().is_some());
        inner.awaits_zero |= known.1;
        inner
    }

    /// Adds what follows from a comparison of `tested` with `limit`.
    fn note_test(
        &self,
        conditions: &mut Conditions,
        tested: Value,
        limit: f64,
        passes: impl Fn(f64) -> bool,
    ) {
        let source = self.tracer.original(tested).and_then(|it| self.tracer.copied(it).pop_first());
        let passing = [1.0, limit, limit + 1.0, limit - 1.0].into_iter().find(|it| passes(*it));
        match (source, passes(0.0)) {
            (Some(Source::Member(member)), false) => {
                conditions.guards.extend(passing.map(|passing| Guard {
                    member,
                    element: self.tracer.array_element(tested),
                    passing,
                }))
            }
            (Some(Source::Member(_)), true) => conditions.awaits_zero |= !passes(1.0),
            (Some(Source::Uniform(name)), false) => conditions.switches.push(name),
            (Some(Source::Uniform(name)), true) if !passes(1.0) => conditions.zeros.push(name),
            _ => {}
        }
    }
}

fn exits(block: &Block) -> bool {
    matches!(block.last(), Some(Statement::Return { .. } | Statement::Continue | Statement::Break))
}

fn compare(op: BinaryOperator, left: f64, right: f64) -> Option<bool> {
    Some(match op {
        BinaryOperator::Equal => left == right,
        BinaryOperator::NotEqual => left != right,
        BinaryOperator::Less => left < right,
        BinaryOperator::LessEqual => left <= right,
        BinaryOperator::Greater => left > right,
        BinaryOperator::GreaterEqual => left >= right,
        _ => return None,
    })
}
