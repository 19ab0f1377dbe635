//! Traces a value back to the buffer members, uniforms and thread ids that it is worked out from.
//!
//! It ignores the order of statements and tells no two calls of a function apart, which is enough for a guess.

mod copies;
mod formula;
mod reflection;

use std::collections::{BTreeSet, HashMap, HashSet};

use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, Binding, BuiltIn, Expression, Function, GlobalVariable, Handle, LocalVariable,
    MathFunction, Statement,
};

pub(super) use self::formula::{Formula, Term};
use super::buffers::{BufferDeclaration, joined};
use crate::{checked::CheckedModule, wgsl};

const AXES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// The last part of a member's path, or the name of a buffer whose elements have none. It may end in a component.
    Member(String),
    /// It may end in a component.
    Uniform(String),
    /// One axis of the id within the whole dispatch.
    Thread(u32),
    /// An id of a group, or within one.
    GroupId,
    /// The result of a library function, such as a random number.
    Helper,
    /// A read-only texture that is sampled or loaded. A [`Helper`](Self::Helper) comes with it.
    Texture(String),
    /// What an atomic operation found in this member. A [`Helper`](Self::Helper) comes with it.
    Atomic(String),
    /// A variable on the way, such as a loop's counter.
    Local(usize, Handle<LocalVariable>),
}

impl Source {
    pub fn member(&self) -> Option<&str> {
        if let Self::Member(name) = self { Some(name) } else { None }
    }

    pub fn uniform(&self) -> Option<&str> {
        if let Self::Uniform(name) = self { Some(name) } else { None }
    }

    pub fn is_id(&self) -> bool {
        matches!(self, Self::Thread(_) | Self::GroupId)
    }

    /// Whether it comes from outside the code, unlike a variable that only holds constants.
    pub fn varies(&self) -> bool {
        !matches!(self, Self::Local(..))
    }
}

pub(super) type Sources = BTreeSet<Source>;

/// Whether an index with these sources comes from the thread's id, and from no buffer or helper.
pub(super) fn is_own_index(sources: &Sources) -> bool {
    sources.iter().any(Source::is_id)
        && !sources.iter().any(|it| matches!(it, Source::Member(_) | Source::Helper))
}

/// An expression of one of [`Tracer::functions`], or one component of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    function: usize,
    expression: Handle<Expression>,
    lane: Option<u32>,
}

impl Value {
    pub fn whole(function: usize, expression: Handle<Expression>) -> Self {
        Self { function, expression, lane: None }
    }

    /// All of another expression of the same function.
    pub fn with(self, expression: Handle<Expression>) -> Self {
        Self::whole(self.function, expression)
    }

    /// The same component of another expression of the same function.
    pub fn operand(self, expression: Handle<Expression>) -> Self {
        Self { expression, ..self }
    }

    /// Whether it is worked out later in the same function, and so could reach `other` only around a loop.
    pub fn follows(self, other: Self) -> bool {
        self.function == other.function && self.expression > other.expression
    }

    pub fn lane(self, lane: Option<u32>) -> Self {
        Self { lane, ..self }
    }
}

/// Memory that values pass through.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Variable {
    Local(usize, Handle<LocalVariable>),
    Global(Handle<GlobalVariable>),
    /// A member of a struct that no buffer holds.
    Member(String),
}

pub(super) struct Tracer<'a> {
    pub checked: &'a CheckedModule<'a>,
    /// Those that the entry point reaches. It is itself the last.
    pub functions: Vec<(&'a Function, &'a FunctionInfo)>,
    buffers: &'a [BufferDeclaration],
    /// What is passed for each function's parameters, and under `None` what it returns.
    passed: HashMap<(usize, Option<u32>), Vec<Value>>,
    helper_arguments: HashMap<Value, Vec<Value>>,
    /// The pointer of the atomic operation that gives each result.
    atomics: HashMap<Value, Value>,
    /// Each value with the component that it is stored in, if only in one.
    stored: HashMap<Variable, Vec<(Value, Option<u32>)>>,
}

impl<'a> Tracer<'a> {
    pub fn new(
        checked: &'a CheckedModule<'a>,
        reached: &BTreeSet<&str>,
        buffers: &'a [BufferDeclaration],
    ) -> Self {
        let is_reached = |name: &str| reached.contains(name) && checked.declares(name);
        let all = checked.functions_with_info();
        let functions: Vec<_> =
            all.filter(|it| it.0.name.as_deref().is_some_and(is_reached)).collect();
        let (passed, helper_arguments, atomics, stored) = Default::default();
        let mut tracer = Self {
            checked,
            functions: functions.clone(),
            buffers,
            passed,
            helper_arguments,
            atomics,
            stored,
        };
        let mut stores = Vec::new();
        for (index, (function, _)) in functions.iter().enumerate() {
            let at = |expression| Value::whole(index, expression);
            wgsl::visit(&function.body, &mut |statement, _| match *statement {
                Statement::Store { pointer, value } => stores.push((at(pointer), at(value))),
                Statement::Atomic { pointer, result: Some(result), .. } => {
                    tracer.atomics.insert(at(result), at(pointer));
                }
                Statement::Return { value: Some(value) } => {
                    tracer.passed.entry((index, None)).or_default().push(at(value));
                }
                Statement::Call { function, ref arguments, result } => {
                    let arguments = arguments.iter().copied().map(at);
                    let Some(callee) = tracer.index_of(function) else {
                        let call = result.map(|result| (at(result), arguments.collect()));
                        return tracer.helper_arguments.extend(call);
                    };
                    for (argument, position) in arguments.zip(0..) {
                        tracer.passed.entry((callee, Some(position))).or_default().push(argument);
                    }
                }
                _ => {}
            });
        }
        for (pointer, value) in stores {
            for (variable, lane) in tracer.variables(pointer) {
                tracer.stored.entry(variable).or_default().push((value, lane));
            }
        }
        tracer
    }

    pub fn index_of(&self, function: Handle<Function>) -> Option<usize> {
        let function = &self.checked.module.functions[function];
        self.functions.iter().position(|(own, _)| std::ptr::eq(*own, function))
    }

    pub fn is_helper(&self, function: Handle<Function>) -> bool {
        self.index_of(function).is_none()
    }

    pub fn expression(&self, value: Value) -> &'a Expression {
        &self.functions[value.function].0.expressions[value.expression]
    }

    /// The variables that a pointer may lead to, each with the component if it is to only one.
    fn variables(&self, pointer: Value) -> Vec<(Variable, Option<u32>)> {
        let (mut pending, mut seen, mut found) = (vec![pointer], HashSet::new(), Vec::new());
        while let Some(it) = pending.pop() {
            if !seen.insert(it) {
                continue;
            }
            match *self.expression(it) {
                Expression::LocalVariable(local) => {
                    found.push((Variable::Local(it.function, local), it.lane))
                }
                Expression::GlobalVariable(global) => {
                    found.push((Variable::Global(global), it.lane))
                }
                Expression::FunctionArgument(position) => {
                    pending.extend(self.passed_for(it, Some(position)));
                }
                Expression::AccessIndex { base, index } if self.is_vector(it.with(base)) => {
                    pending.push(it.with(base).lane(Some(index)));
                }
                Expression::AccessIndex { base, index } => {
                    let owner = self.type_of(it.with(base)).0;
                    match owner.and_then(|ty| self.checked.member_name(ty, index as usize)) {
                        Some(name) => found.push((Variable::Member(name), it.lane)),
                        None => pending.push(it.with(base).lane(it.lane)),
                    }
                }
                Expression::Access { base, .. } => pending.push(it.with(base).lane(it.lane)),
                _ => {}
            }
        }
        found
    }

    fn passed_for(&self, value: Value, position: Option<u32>) -> impl Iterator<Item = Value> {
        let all = self.passed.get(&(value.function, position)).into_iter().flatten();
        all.map(move |it| it.lane(value.lane))
    }

    fn stored_in(&self, variable: &Variable, lane: Option<u32>) -> impl Iterator<Item = Value> {
        let all = self.stored.get(variable).into_iter().flatten();
        all.filter_map(move |&(value, own)| match own {
            None => Some(value.lane(lane)),
            Some(_) => (lane.is_none() || lane == own).then_some(value),
        })
    }

    /// The values that a local variable may hold, if `value` is one that is only assigned whole. Otherwise, itself.
    pub fn alternatives(&self, value: Value) -> Vec<Value> {
        let stores = || {
            let Expression::Load { pointer } = *self.expression(value) else { return None };
            let Expression::LocalVariable(local) = *self.expression(value.with(pointer)) else {
                return None;
            };
            let stores = self.stored.get(&Variable::Local(value.function, local))?;
            stores.iter().map(|&(value, lane)| lane.is_none().then_some(value)).collect()
        };
        stores().unwrap_or_else(|| vec![value])
    }

    pub fn trace(&self, values: impl IntoIterator<Item = Value>) -> Sources {
        let mut pending: Vec<Value> = values.into_iter().collect();
        let (mut seen, mut sources) = (HashSet::new(), Sources::new());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let axis =
                value.lane.filter(|_| self.is_vector(value)).map_or("", |it| AXES[it as usize]);
            if let Some(name) = self.uniform(value) {
                sources.insert(Source::Uniform(joined(&name, axis)));
            } else if let Some(name) = self.member(value) {
                sources.insert(Source::Member(joined(&name, axis)));
            } else {
                self.step_back(value, &mut pending, &mut sources);
            }
        }
        sources
    }

    /// Adds what `value` is directly made of to `pending`, or to `sources` if the trail ends there.
    fn step_back(&self, value: Value, pending: &mut Vec<Value>, sources: &mut Sources) {
        let same_lane = |expression| value.operand(expression);
        match *self.expression(value) {
            Expression::Load { pointer: it }
            | Expression::As { expr: it, .. }
            | Expression::Unary { expr: it, .. } => {
                pending.push(same_lane(it));
            }
            Expression::Splat { value: it, .. } | Expression::Relational { argument: it, .. } => {
                pending.push(value.with(it));
            }
            Expression::Binary { left, right, .. }
                if [left, right].iter().any(|&it| self.is_matrix(value.with(it))) =>
            {
                pending.extend([left, right].map(|it| value.with(it)));
            }
            Expression::Binary { left, right, .. } => pending.extend([left, right].map(same_lane)),
            Expression::Select { condition, accept, reject } => {
                pending.extend([condition, accept, reject].map(same_lane));
            }
            Expression::Math {
                fun: MathFunction::Min | MathFunction::Max | MathFunction::Clamp,
                arg,
                arg1,
                arg2,
                ..
            } => {
                pending.extend([Some(arg), arg1, arg2].into_iter().flatten().map(same_lane));
            }
            Expression::Math { arg, arg1, arg2, .. } => {
                pending
                    .extend([Some(arg), arg1, arg2].into_iter().flatten().map(|it| value.with(it)));
            }
            Expression::Swizzle { size, vector, pattern } => {
                let lanes = (0..size as u32).filter(|&at| value.lane.is_none_or(|lane| lane == at));
                pending.extend(
                    lanes.map(|at| value.with(vector).lane(Some(pattern[at as usize] as u32))),
                );
            }
            Expression::Compose { ref components, .. } => {
                let are_scalars = components.iter().all(|&it| !self.is_vector(value.with(it)));
                let lane = value.lane.filter(|_| are_scalars && self.is_vector(value));
                let wanted =
                    components.iter().zip(0..).filter(|(_, at)| lane.is_none_or(|it| it == *at));
                pending.extend(wanted.map(|(&it, _)| value.with(it)));
            }
            Expression::AccessIndex { base, index } if self.is_vector(value.with(base)) => {
                pending.push(value.with(base).lane(Some(index)));
            }
            Expression::AccessIndex { base, .. }
                if let Some(member) = self.unchanged_member(value)
                    && let owners @ [_, ..] = &*self.uniforms_copied_to(value.with(base)) =>
            {
                sources.extend(owners.iter().map(|it| Source::Uniform(joined(it, &member))));
            }
            Expression::AccessIndex { base, index } => {
                let owner = self.type_of(value.with(base)).0;
                let member = owner.and_then(|ty| self.checked.member_name(ty, index as usize));
                pending.extend(member.iter().flat_map(|it| {
                    self.stored_in(&Variable::Member(it.clone()), value.lane).collect::<Vec<_>>()
                }));
                pending.push(same_lane(base));
            }
            Expression::Access { base, .. } => pending.push(value.with(base)),
            Expression::ImageSample { image, coordinate, .. }
            | Expression::ImageLoad { image, coordinate, .. } => {
                sources.insert(Source::Helper);
                sources.extend(self.global_name(value.with(image)).map(Source::Texture));
                pending.push(value.with(coordinate));
            }
            Expression::LocalVariable(local) => {
                sources.insert(Source::Local(value.function, local));
                pending.extend(self.stored_in(&Variable::Local(value.function, local), value.lane));
            }
            Expression::GlobalVariable(global) => {
                let space = self.checked.module.global_variables[global].space;
                if !matches!(space, AddressSpace::Storage { .. }) {
                    pending.extend(self.stored_in(&Variable::Global(global), value.lane));
                }
            }
            Expression::FunctionArgument(position) => {
                match self.functions[value.function].0.arguments[position as usize].binding {
                    Some(Binding::BuiltIn(BuiltIn::GlobalInvocationId)) => {
                        let axes =
                            (0..3).filter(|&axis| value.lane.is_none_or(|lane| lane == axis));
                        sources.extend(axes.map(Source::Thread));
                    }
                    Some(_) => drop(sources.insert(Source::GroupId)),
                    None => pending.extend(self.passed_for(value, Some(position))),
                }
            }
            Expression::CallResult(function) => match self.index_of(function) {
                Some(function) => {
                    pending.extend(self.passed_for(Value { function, ..value }, None))
                }
                None => {
                    sources.insert(Source::Helper);
                    pending
                        .extend(self.helper_arguments.get(&value.lane(None)).into_iter().flatten());
                }
            },
            Expression::AtomicResult { .. } => {
                sources.insert(Source::Helper);
                let pointer = self.atomics.get(&value.lane(None));
                sources.extend(pointer.and_then(|it| self.member(*it)).map(Source::Atomic));
            }
            _ => {}
        }
    }
}
