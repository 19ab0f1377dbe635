//! Declarations and definitions of functions, written and generated.

use std::ops::Range;
use std::rc::Rc;

use mote_kernel::source::{Token, is_at};

use super::cursor::{take, take_brackets, take_name, take_until, take_words};
use super::signatures::{Function, Parameter, Signature, Template, plain_call};
use super::{Lowering, MethodContext, Scope, Symbol, Value};
use crate::declarations::{Declaration, MODIFIERS};
use crate::prelude::hlsl;
use crate::types::Type;

/// The parameters of a generated function that have these indices, as the arguments of a call.
pub(super) fn parameter_list(indices: Range<usize>) -> String {
    indices.map(|index| format!("a{index}")).collect::<Vec<_>>().join(", ")
}

impl Lowering {
    pub(super) fn function(&mut self, declaration: &Declaration<'_>) -> Option<Vec<Token>> {
        let (signature, rest) = self.declare_function(declaration)?;
        if signature.parameters.iter().any(|it| it.ty == Type::Interface) {
            return Some(Vec::new());
        }
        Some(self.definition(&signature, rest, Scope::new(), None).0)
    }

    /// Adds the function to the overloads of its name. Gives its signature, and the tokens after that.
    pub(super) fn declare_function<'a>(
        &mut self,
        declaration: &Declaration<'a>,
    ) -> Option<(Rc<Signature>, &'a [Token])> {
        let name = declaration.names().first()?.text.clone();
        let read = self.signature(declaration).map(|(signature, rest)| (Rc::new(signature), rest));
        let function = match &read {
            Some((it, _)) if it.parameters.iter().any(|it| it.ty == Type::Interface) => {
                Function::Deferred(
                    Template::new(declaration, None).filter(|_| declaration.is_definition())?,
                )
            }
            Some((signature, _)) => Function::Plain(signature.clone()),
            None => Function::Opaque,
        };
        self.functions.entry((None, name)).or_default().push(function);
        self.function_count += 1;
        read
    }

    /// The signature, and what follows it: any semantic, and the body or a `;`.
    pub(super) fn signature<'a>(
        &mut self,
        declaration: &Declaration<'a>,
    ) -> Option<(Signature, &'a [Token])> {
        let (heading, mut rest) = declaration.tokens.split_at(declaration.head);
        let result = self.type_name(&mut rest)?;
        let name = match take_until(&mut rest, &["("]) {
            [name] => name,
            [_, .., colons, name] if colons.is("::") => name,
            [variable, next, ..] if variable.is_name() && next.is_name() => {
                self.refuse_missing_semicolon(variable);
                return None;
            }
            _ => return None,
        };
        let (_, mut inside, _) = take_brackets(&mut rest, "(")?;
        let (result, _) = self.array_lengths(result, &mut rest)?;
        take(&mut rest, "const");
        let mut parameters = Vec::new();
        while !(inside.is_empty() || (inside.len() == 1 && inside[0].is("void"))) {
            if !parameters.is_empty() {
                take(&mut inside, ",")?;
            }
            parameters.push(self.parameter(&mut inside, parameters.len())?);
        }
        // glslang would take each call of a function with a `const` result for a constant.
        let heading = heading.iter().filter(|it| !it.is("const")).cloned().collect();
        let (name, index) = (name.clone(), self.function_count);
        Some((Signature { heading, result, name, parameters, index }, rest))
    }

    fn parameter(&mut self, rest: &mut &[Token], index: usize) -> Option<Parameter> {
        let mut modifiers = take_words(rest, &MODIFIERS).to_vec();
        // The others mean nothing in a compute shader, and glslang refuses some.
        modifiers.retain(|it| ["in", "out", "inout", "const", "precise"].contains(&&*it.text));
        let place = rest.first()?;
        let base = self.type_name(rest)?;
        modifiers.extend_from_slice(take_words(rest, &["const"]));
        let name =
            take_name(rest).cloned().unwrap_or(place.respelt(&format!("mote_unnamed{index}")));
        let (ty, lengths) = self.array_lengths(base.clone(), rest)?;
        let mut suffix = Vec::new();
        if is_at(rest, 0, ":") {
            suffix.extend_from_slice(take_until(rest, &["=", ","]));
        }
        if let Some(equals) = take(rest, "=") {
            let default = self.initial_value(rest, &ty)?;
            suffix.push(equals.clone());
            suffix.extend(self.cast(default, &ty).tokens);
        }
        Some(Parameter { modifiers, base, ty, name, lengths, suffix })
    }

    /// The lowered function, whose body is in `rest`. The first parameter of a `method` is its object,
    /// which is made `inout` if the body writes to it, as the second result tells.
    pub(super) fn definition(
        &mut self,
        signature: &Signature,
        mut rest: &[Token],
        scope: Scope,
        method: Option<MethodContext>,
    ) -> (Vec<Token>, bool) {
        self.in_new_frame(scope, |this| {
            (this.frame.result, this.frame.method) = (signature.result.clone(), method);
            let mut parameters = Vec::new();
            for parameter in &signature.parameters {
                let (name, (element, lengths)) =
                    (this.variable_name(&parameter.name), parameter.base.declared());
                let ty = this.spelt(&element, &parameter.name);
                let lengths = [&parameter.lengths[..], &hlsl(&lengths, name.origin)].concat();
                parameters.push(
                    [
                        &parameter.modifiers[..],
                        &ty,
                        std::slice::from_ref(&name),
                        &lengths,
                        &parameter.suffix,
                    ]
                    .concat(),
                );
                let value = Value::new(vec![name], parameter.ty.clone());
                let value = Value { is_writable: !parameter.says("const"), ..value };
                this.bind(&parameter.name.text, Symbol::Variable(value));
            }
            let semantic = take_until(&mut rest, &["{"]);
            let body = this.statements(rest);
            let code = |text: &str| hlsl(text, signature.name.origin);
            let opening = code(if this.frame.writes_this { "(inout" } else { "(" });
            let result = this.spelt(&signature.result, &signature.name);
            let (name, parameters) = (vec![signature.name.clone()], parameters.join(&*code(",")));
            let all = [
                &signature.heading[..],
                &result,
                &name,
                &opening,
                &parameters,
                &code(")"),
                semantic,
                &body,
            ];
            (all.concat(), this.frame.writes_this)
        })
    }

    /// Calls a generated function, whose parameters `a0`, `a1` and so on have the types of the `arguments`
    /// and these `modes`. Its `body` may name its result's type as `Result`.
    pub(super) fn call_generated(
        &mut self,
        arguments: Vec<Value>,
        modes: &[&str],
        result: &Type,
        body: &str,
        place: &Token,
    ) -> Option<Value> {
        self.call_generated_in(Scope::new(), arguments, modes, result, body, place)
    }

    /// The same, for a `body` that also uses the names in `scope`.
    pub(super) fn call_generated_in(
        &mut self,
        mut scope: Scope,
        arguments: Vec<Value>,
        modes: &[&str],
        result: &Type,
        body: &str,
        place: &Token,
    ) -> Option<Value> {
        let types: Vec<&Type> = arguments.iter().map(|it| &it.ty).collect();
        (!types.contains(&&Type::Unknown)).then_some(())?;
        let key =
            format!("{result:?} {types:?} {modes:?} {body} {}", super::templates::describe(&scope));
        let name = match self.generated.get(&key) {
            Some(known) => known.name.text.clone(),
            None => {
                let named = |text: String| hlsl(&text, place.origin).remove(0);
                let parameter = |(index, ty): (usize, _)| {
                    Parameter::new(modes.get(index).unwrap_or(&""), ty, named(format!("a{index}")))
                };
                let parameters = types.into_iter().enumerate().map(parameter).collect();
                let name = named(format!("mote_helper{}", self.generated.len()));
                let signature = Signature {
                    heading: Vec::new(),
                    result: result.clone(),
                    name,
                    parameters,
                    index: 0,
                };
                scope.insert("Result".into(), Symbol::Type(result.clone()));
                let body = hlsl(&format!("{{ {body} }}"), place.origin);
                self.generate(key, signature, &body, scope, None)?.name.text.clone()
            }
        };
        Some(plain_call(&hlsl(&name, place.origin)[0], arguments, result.clone()))
    }

    /// Adds a function to the output, and remembers it under `key`.
    pub(super) fn generate(
        &mut self,
        key: String,
        mut signature: Signature,
        body: &[Token],
        scope: Scope,
        method: Option<MethodContext>,
    ) -> Option<Rc<Signature>> {
        // A recursive call finds it, and is then refused by the compiler.
        self.generated.insert(key.clone(), Rc::new(signature.clone()));
        let (tokens, writes_this) = self.nested(&signature.name, |this| {
            Some(this.definition(&signature, body, scope, method))
        })?;
        self.output.extend(tokens);
        if writes_this {
            signature.parameters[0].modifiers = hlsl("inout", signature.name.origin);
        }
        let signature = Rc::new(signature);
        self.functions
            .insert((None, signature.name.text.clone()), vec![Function::Plain(signature.clone())]);
        self.generated.insert(key, signature.clone());
        Some(signature)
    }
}
