//! Templates, methods and functions that take an interface. Each is lowered where it is first used with new types.

use std::rc::Rc;

use mote_kernel::source::{Token, is_at};

use super::cursor::{take, take_angle_list, take_brackets, take_name, take_until, take_words};
use super::signatures::{Call, Function, Parameter, Signature, Template, TemplateParameter};
use super::{Lowering, MethodContext, Name, Scope, Symbol, Value};
use crate::declarations::{Declaration, DeclarationKind, MODIFIERS, declarations};
use crate::prelude::hlsl;
use crate::rewrite::COPY_MARK;
use crate::types::{Scalar, Shape, Type};

/// The most instances of functions and structs together. A template that names ever new instances of itself would have no end.
const MAX_INSTANCES: usize = 4096;

/// A deferred function, with all its types known.
pub(super) struct Instance {
    template: Rc<Template>,
    pub signature: Signature,
    /// Where its body starts in the template's tokens.
    body: usize,
    scope: Scope,
    owner: Option<Name>,
    /// The type of a method's object, which is its owner or derives from it.
    pub object: Option<Type>,
}

impl Template {
    pub fn new(
        declaration: &Declaration<'_>,
        earlier_functions: Option<usize>,
    ) -> Option<Rc<Self>> {
        let mut rest = declaration.tokens;
        let list = if take(&mut rest, "template").is_some() {
            take_angle_list(&mut rest)?
        } else {
            Vec::new()
        };
        let parameter = |tokens: Vec<Token>| {
            let mut default = &*tokens;
            let (name, ty) = take_until(&mut default, &["="]).split_last()?;
            Some(TemplateParameter {
                name: name.text.clone(),
                scalar: ty.last().and_then(|it| Some(Type::numeric(&it.text)?.as_numeric()?.0)),
                default: default.get(1..).unwrap_or_default().to_vec(),
            })
        };
        let parameters = list.into_iter().map(parameter).collect::<Option<_>>()?;
        Some(Rc::new(Self { parameters, tokens: rest.to_vec(), earlier_functions }))
    }

    fn parameter_names(&self) -> impl Iterator<Item = Name> + Clone {
        self.parameters.iter().map(|it| it.name.clone())
    }
}

/// A text that differs for scopes that differ.
pub(super) fn describe(scope: &Scope) -> String {
    let one = |(name, symbol): (&Name, &Symbol)| match symbol {
        Symbol::Type(ty) => format!("{name}={ty:?} "),
        Symbol::Variable(value) => format!("{name}={:?} ", value.numbers_at(0, 1)),
    };
    let mut all: Vec<String> = scope.iter().map(one).collect();
    all.sort();
    all.concat()
}

fn constant(number: i64, place: &Token) -> Symbol {
    typed_constant(number, Scalar::Int, place)
}

fn typed_constant(number: i64, scalar: Scalar, place: &Token) -> Symbol {
    let text = match scalar {
        Scalar::Bool => format!("({})", number != 0),
        Scalar::Uint => format!("({}u)", number as u32),
        Scalar::Int => format!("({number})"),
        Scalar::Float => format!("({number}.0)"),
    };
    let number = if scalar == Scalar::Uint { (number as u32).into() } else { number as f64 };
    let number = if scalar == Scalar::Bool { (number != 0.0).into() } else { number };
    let (tokens, ty) = (hlsl(&text, place.origin), Type::scalar(scalar));
    Symbol::Variable(Value::constant(tokens, ty, Some([number].into())))
}

impl Lowering {
    /// Sets aside a template, an interface or a method that is defined outside its struct. Returns whether it is one.
    pub(super) fn defer(&mut self, declaration: &Declaration<'_>) -> bool {
        let tokens = declaration.tokens;
        let Some(name) = declaration.names().pop() else { return false };
        let at = tokens.element_offset(name).unwrap_or(0);
        let owner = (at > 1 && tokens[at - 1].is("::")).then(|| tokens[at - 2].text.clone());
        if declaration.type_name().is("interface") {
            self.globals.insert(name.text.clone(), Symbol::Type(Type::Interface));
            return true;
        }
        let is_deferred =
            tokens[0].is("template") || (owner.is_some() && declaration.is_definition());
        let Some(template) = is_deferred.then(|| Template::new(declaration, None)).flatten() else {
            return false;
        };
        if is_at(tokens, at + 1, "<") || (template.parameters.is_empty() && owner.is_none()) {
            self.specialised.insert(name.text.clone());
        } else if declaration.kind == DeclarationKind::Struct {
            self.struct_templates.insert(name.text.clone(), template);
        } else if declaration.is_definition() {
            self.functions
                .entry((owner, name.text.clone()))
                .or_default()
                .push(Function::Deferred(template));
        }
        true
    }

    /// Takes a list of types and whole numbers in angle brackets off `rest`.
    pub(super) fn template_arguments(&mut self, rest: &mut &[Token]) -> Option<Vec<Symbol>> {
        take_angle_list(rest)?.iter().map(|argument| self.template_argument(argument)).collect()
    }

    fn template_argument(&mut self, tokens: &[Token]) -> Option<Symbol> {
        match tokens {
            [flag] if flag.is("true") || flag.is("false") => {
                Some(constant(flag.is("true").into(), flag))
            }
            _ => (self.whole_type(tokens).map(Symbol::Type))
                .or_else(|| Some(constant(self.whole_expression(tokens)?.integer()?, &tokens[0]))),
        }
    }

    /// Adds the default of each parameter that `scope` lacks, and gives each value its parameter's type.
    fn with_defaults(&mut self, template: &Template, mut scope: Scope) -> Option<Scope> {
        for TemplateParameter { name, scalar, default } in &template.parameters {
            if !scope.contains_key(name) {
                let symbol =
                    self.in_new_frame(scope.clone(), |this| this.template_argument(default))?;
                scope.insert(name.clone(), symbol);
            }
            if let (Some(scalar), Symbol::Variable(value)) = (scalar, &scope[name]) {
                let typed = typed_constant(value.integer()?, *scalar, &value.tokens[0]);
                scope.insert(name.clone(), typed);
            }
        }
        Some(scope)
    }

    fn check_instance(&mut self, name: &Token) -> Option<()> {
        if self.specialised.contains(&name.text) {
            self.refuse(
                name,
                format!(
                    "`{}` has a specialisation, which is not supported: write an overload",
                    name.text
                ),
            );
        } else if self.generated.len() + self.generated_types.len() >= MAX_INSTANCES {
            self.refuse(name, format!("templates may have at most {MAX_INSTANCES} instances"));
        }
        self.fault.is_none().then_some(())
    }

    pub(super) fn struct_instance(&mut self, name: &Token, arguments: Vec<Symbol>) -> Option<Type> {
        let template = self.struct_templates.get(&name.text)?.clone();
        let names = template.parameter_names();
        let scope = self.with_defaults(&template, names.clone().zip(arguments).collect())?;
        let key = format!("{} {}", name.text, describe(&scope));
        if let Some(known) = self.generated_types.get(&key) {
            return Some(Type::Struct(known.clone()));
        }
        self.check_instance(name)?;
        let own: Name = format!("{}_instance{}", name.text, self.generated_types.len()).into();
        self.generated_types.insert(key, own.clone());
        let arguments = names.filter_map(|name| scope.get(&name).cloned()).collect();
        let declaration = *declarations(&template.tokens).first()?;
        let ty =
            self.in_new_frame(scope, |this| this.structure(&declaration, Some(own.clone())))?;
        self.structs.get_mut(&own)?.template_arguments = arguments;
        Some(ty)
    }

    /// The function as `call` would have it. `None` if a parameter of its template cannot be deduced.
    pub(super) fn instance(
        &mut self,
        template: &Rc<Template>,
        call: &Call<'_>,
    ) -> Option<Instance> {
        let declaration = *declarations(&template.tokens).first()?;
        let names = template.parameter_names();
        let mut given: Scope = names.zip(call.template_arguments.iter().cloned()).collect();
        let mut pairs: Vec<_> =
            parameter_patterns(&declaration)?.into_iter().zip(&call.arguments).collect();
        // A literal takes the type of the other arguments.
        pairs.sort_by_key(|(_, argument)| argument.is_constant);
        for (pattern, argument) in pairs {
            self.deduce(template, &pattern, &argument.ty, &mut given);
        }
        let object = call.object.as_ref().filter(|_| !declaration.has("static"));
        let object = object.map(|it| it.ty.clone());
        let mut scope = match &call.owner {
            Some(owner) => self.method_scope(owner, object.as_ref(), call.name)?,
            None => Scope::new(),
        };
        scope.extend(self.with_defaults(template, given)?);
        let (mut signature, body) = self.in_new_frame(scope.clone(), |this| {
            let (mut signature, body) = this.signature(&declaration)?;
            if let Some(owner) = &call.owner {
                this.take_defaults_from_prototype(owner, &mut signature);
            }
            Some((signature, body))
        })?;
        for (parameter, argument) in signature.parameters.iter_mut().zip(&call.arguments) {
            if parameter.ty == Type::Interface {
                (parameter.base, parameter.ty) = (argument.ty.clone(), argument.ty.clone());
            }
        }
        let (body, owner) = (template.tokens.len() - body.len(), call.owner.clone());
        Some(Instance { template: template.clone(), signature, body, scope, owner, object })
    }

    /// Binds the template's parameters that a function's parameter names, so that it has the type `ty`.
    fn deduce(
        &self,
        template: &Template,
        mut pattern: &[Token],
        ty: &Type,
        scope: &mut Scope,
    ) -> Option<()> {
        let mut bind = |pattern: &[Token], symbol: Symbol| {
            if let [name] = pattern
                && template.parameter_names().any(|own| own == name.text)
            {
                scope.entry(name.text.clone()).or_insert(symbol);
            }
        };
        take_words(&mut pattern, &MODIFIERS);
        let (base, inner) = (take_name(&mut pattern)?, take_angle_list(&mut pattern));
        take_name(&mut pattern);
        let mut ty = Some(ty).filter(|it| **it != Type::Unknown)?;
        while let (Some((open, length, _)), Type::Array(element, count)) =
            (take_brackets(&mut pattern, "["), ty)
        {
            bind(length, constant((*count)? as i64, open));
            ty = element;
        }
        let size = |size: usize| constant(size as i64, base);
        let scalar = |scalar| Symbol::Type(Type::scalar(scalar));
        let arguments = match *ty {
            Type::Numeric(own, Shape::Vector(width)) => vec![scalar(own), size(width)],
            Type::Numeric(own, Shape::Matrix(rows, columns)) => {
                vec![scalar(own), size(rows), size(columns)]
            }
            Type::Resource(_, Some(ref element)) => vec![Symbol::Type((**element).clone())],
            Type::Struct(ref name) => self.structs.get(name)?.template_arguments.clone(),
            _ => Vec::new(),
        };
        match inner {
            Some(inner) => inner.iter().zip(arguments).for_each(|(it, symbol)| bind(it, symbol)),
            None => bind(std::slice::from_ref(base), Symbol::Type(ty.clone())),
        }
        Some(())
    }

    /// Adds the instance to the output, unless it is there. A method's object becomes its first parameter.
    pub(super) fn instantiate(
        &mut self,
        instance: Instance,
        name: &Token,
    ) -> Option<Rc<Signature>> {
        let Instance { template, mut signature, body, scope, owner, object } = instance;
        if let Some(object) = object {
            let this = Parameter::new("", &object, signature.name.respelt("mote_this"));
            signature.parameters.insert(0, this);
        }
        let types: Vec<&Type> = signature.parameters.iter().map(|it| &it.ty).collect();
        let key = format!("{:p} {owner:?} {types:?} {}", Rc::as_ptr(&template), describe(&scope));
        if let Some(known) = self.generated.get(&key) {
            return Some(known.clone());
        }
        self.check_instance(name)?;
        let own = format!("{}{COPY_MARK}{}", signature.name.text, self.generated.len());
        signature.name = signature.name.respelt(&own);
        let earlier_functions = template.earlier_functions.unwrap_or(usize::MAX);
        let method = owner.map(|owner| MethodContext { owner, earlier_functions });
        self.generate(key, signature, &template.tokens[body..], scope, method)
    }
}

/// The tokens of each parameter of a function, whose types may hold commas.
fn parameter_patterns(function: &Declaration<'_>) -> Option<Vec<Vec<Token>>> {
    let mut rest = &function.tokens[function.head..];
    take_until(&mut rest, &["("]);
    let (open, inside, close) = take_brackets(&mut rest, "(")?;
    take_angle_list(&mut &[&[open.respelt("<")], inside, &[close.respelt(">")]].concat()[..])
}
