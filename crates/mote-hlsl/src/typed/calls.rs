//! Calls of functions and methods: which overload is meant, and how each argument reaches it.

use std::rc::Rc;

use mote_kernel::source::{Token, is_at};

use super::signatures::{Call, Function, Parameter, Signature, plain_call};
use super::templates::Instance;
use super::{Lowering, Name, Scope, Symbol, Value};
use crate::rewrite::swizzled_elements;
use crate::types::Type;

/// The matrix and the elements' names, if `value` is several of its elements.
fn matrix_swizzle_of(value: &Value) -> Option<(&[Token], &Token)> {
    let [matrix @ .., dot, elements] = &*value.tokens else { return None };
    (dot.is(".") && swizzled_elements(elements)?.len() > 1).then_some((matrix, elements))
}

/// Whether the `argument` is a method's object that cannot take its changes, as in `make().next()`.
fn is_temporary_object(parameter: &Parameter, argument: &Value) -> bool {
    parameter.name.is("mote_this") && !argument.is_writable
}

enum Candidate {
    Plain(Rc<Signature>),
    Instance(Box<Instance>),
}

impl Candidate {
    fn signature(&self) -> &Signature {
        match self {
            Self::Plain(signature) => signature,
            Self::Instance(instance) => &instance.signature,
        }
    }
}

impl Lowering {
    pub(super) fn is_function(&self, name: &Token) -> bool {
        self.functions.contains_key(&(None, name.text.clone()))
            || self.sibling_owner(name).is_some()
    }

    /// The owner of the method that `name` alone would call from the method that is being lowered.
    fn sibling_owner(&self, name: &Token) -> Option<Name> {
        self.method_owner(&self.frame.method.as_ref()?.owner, &name.text)
    }

    /// Takes the rest of a call by `name` alone, or by `::name` if it `is_global`.
    pub(super) fn call(
        &mut self,
        name: &Token,
        is_global: bool,
        rest: &mut &[Token],
    ) -> Option<Value> {
        let owner = self.sibling_owner(name).filter(|_| !is_global);
        let object = self.this_object(name).filter(|_| owner.is_some());
        let mut call = self.read_call(name, owner, object, rest)?;
        let mut resolved = self.resolve(&call);
        if resolved.is_none() && call.owner.take().is_some() {
            call.object = None;
            resolved = self.resolve(&call);
        }
        let resolved = resolved.or_else(|| self.intrinsic(name, call.arguments.clone()));
        let resolved = resolved.or_else(|| self.macro_intrinsic(name, &call.arguments));
        Some(resolved.unwrap_or_else(|| self.unresolved_call(name, call.arguments)))
    }

    /// Leaves the choice of overload to the compiler. Each argument that some overload writes counts as written.
    fn unresolved_call(&mut self, name: &Token, arguments: Vec<Value>) -> Value {
        let overloads = self.functions.get(&(None, name.text.clone())).cloned().unwrap_or_default();
        for (at, argument) in arguments.iter().enumerate() {
            let writes = |function: &Function| match function {
                Function::Plain(it) => it.parameters.get(at).is_some_and(Parameter::is_written),
                Function::Deferred(_) => false,
                Function::Opaque => true,
            };
            if overloads.iter().any(writes) {
                self.note_write(argument);
            }
        }
        plain_call(name, arguments, Type::Unknown)
    }

    pub(super) fn read_call<'a>(
        &mut self,
        name: &'a Token,
        owner: Option<Name>,
        object: Option<Value>,
        rest: &mut &[Token],
    ) -> Option<Call<'a>> {
        let template_arguments =
            if is_at(rest, 0, "<") { self.template_arguments(rest)? } else { Vec::new() };
        Some(Call { name, owner, object, template_arguments, arguments: self.arguments(rest)? })
    }

    /// `None` if no overload takes the arguments, or if an intrinsic of the same name fits them better.
    pub(super) fn resolve(&mut self, call: &Call<'_>) -> Option<Value> {
        let overloads = self.functions.get(&(call.owner.clone(), call.name.text.clone()))?.clone();
        let mut candidates = Vec::new();
        for function in &overloads {
            let candidate = match function {
                Function::Plain(signature) => Some(Candidate::Plain(signature.clone())),
                Function::Deferred(template) => {
                    self.instance(template, call).map(|it| Candidate::Instance(Box::new(it)))
                }
                Function::Opaque => return None,
            };
            candidates.extend(
                candidate.and_then(|it| Some((self.cost(it.signature(), &call.arguments)?, it))),
            );
        }
        let earlier = self.frame.method.as_ref().map_or(usize::MAX, |it| it.earlier_functions);
        let is_later = |it: &Candidate| matches!(it, Candidate::Plain(it) if it.index >= earlier);
        if !candidates.iter().all(|(_, it)| is_later(it)) {
            candidates.retain(|(_, it)| !is_later(it));
        }
        // A function and its prototype are two candidates of the same types.
        let first = candidates.first()?.1.signature();
        let is_only = candidates.iter().all(|(_, it)| it.signature().has_same_types(first));
        (is_only || call.arguments.iter().all(|it| it.ty != Type::Unknown)).then_some(())?;
        let (cost, best) = candidates
            .into_iter()
            .min_by_key(|(cost, it)| (*cost, matches!(it, Candidate::Instance(_))))?;
        if call.owner.is_none()
            && self.intrinsic_cost(call.name, &call.arguments).is_some_and(|other| other < cost)
        {
            return None;
        }
        let (signature, object) = match best {
            Candidate::Plain(signature) => (signature, None),
            Candidate::Instance(instance) => {
                let object = call.object.clone().filter(|_| instance.object.is_some());
                (self.instantiate(*instance, call.name)?, object)
            }
        };
        let arguments = object.into_iter().chain(call.arguments.iter().cloned()).collect();
        self.pass(&signature, &call.name.respelt(&signature.name.text), arguments)
    }

    fn cost(&self, signature: &Signature, arguments: &[Value]) -> Option<u64> {
        let (given, left_out) = signature.parameters.split_at_checked(arguments.len())?;
        left_out.iter().all(|it| it.has_default()).then_some(())?;
        let costs = given.iter().zip(arguments).map(|(parameter, argument)| {
            let cost = |is_needed, from, to| {
                if is_needed { self.conversion_cost(from, to) } else { Some(0) }
            };
            match (&argument.ty, &parameter.ty) {
                (Type::Unknown, _) => Some(0),
                (given @ Type::Struct(derived), wanted @ Type::Struct(base))
                    if self.inherits(derived, base) =>
                {
                    self.conversion_cost(given, wanted)
                }
                (given, wanted) => Some(
                    cost(parameter.is_read(), given, wanted)?
                        + cost(parameter.is_written(), wanted, given)?,
                ),
            }
        });
        costs.sum()
    }

    /// The call with arguments of exactly the parameters' types.
    fn pass(
        &mut self,
        signature: &Signature,
        name: &Token,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        let (mut exact, mut needs_copies) = (Vec::new(), false);
        for (parameter, argument) in signature.parameters.iter().zip(arguments) {
            if parameter.is_written() {
                self.note_write(&argument);
                needs_copies |= (!argument.ty.may_equal(&parameter.ty)
                    && argument.ty != Type::Unknown)
                    || matrix_swizzle_of(&argument).is_some()
                    || is_temporary_object(parameter, &argument);
                exact.push(argument);
            } else {
                exact.push(self.coerced(argument, &parameter.ty));
            }
        }
        match needs_copies {
            true => self.pass_through_copies(signature, name, exact),
            false => Some(plain_call(name, exact, signature.result.clone())),
        }
    }

    /// glslang crashes on an `int` for an `inout uint`, on a matrix swizzle for any `out`, and on a temporary
    /// for a method that changes its object. The call is made from a function that copies them in and out.
    fn pass_through_copies(
        &mut self,
        signature: &Signature,
        name: &Token,
        mut arguments: Vec<Value>,
    ) -> Option<Value> {
        let (mut scope, mut modes, mut passed) = (Scope::new(), Vec::new(), Vec::new());
        let (mut before, mut after) = (String::new(), String::new());
        for (at, parameter) in signature.parameters.iter().take(arguments.len()).enumerate() {
            let swizzle = matrix_swizzle_of(&arguments[at]).filter(|_| parameter.is_written());
            let mut place = format!("a{at}");
            if let Some((matrix, elements)) = swizzle {
                place += &format!(".{}", elements.text);
                arguments[at] = self.whole_expression(matrix)?;
            }
            let is_derived = matches!((&arguments[at].ty, &parameter.ty),
                (Type::Struct(derived), Type::Struct(base)) if self.inherits(derived, base));
            let is_part = is_derived || place.contains('.');
            modes.push(match (parameter.is_read() || is_part, parameter.is_written()) {
                _ if is_temporary_object(parameter, &arguments[at]) => "in",
                (true, true) => "inout",
                (false, _) => "out",
                (true, false) => "in",
            });
            passed.push(format!("{}{at}", if parameter.is_written() { "copy" } else { "a" }));
            if parameter.is_written() {
                scope.insert(format!("Copy{at}").into(), Symbol::Type(parameter.ty.clone()));
                let value = if parameter.is_read() { format!("= {place}") } else { String::new() };
                before += &format!("Copy{at} copy{at} {value};");
                let paths = match is_derived {
                    true => self.parts(&parameter.ty)?.into_iter().map(|it| it.0).collect(),
                    false => vec![String::new()],
                };
                after.extend(paths.iter().map(|path| format!("{place}{path} = copy{at}{path};")));
            }
        }
        let call = format!("{}({});", name.text, passed.join(", "));
        let body = match signature.result {
            Type::Void => format!("{before} {call} {after}"),
            _ => format!("{before} Result result = {call} {after} return result;"),
        };
        self.call_generated_in(scope, arguments, &modes, &signature.result, &body, name)
    }
}
