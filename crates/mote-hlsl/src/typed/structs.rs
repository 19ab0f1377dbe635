//! Structs and classes. Their methods and `static` members move out, and a base's members move in.

use mote_kernel::source::{Token, is_at, split};

use super::cursor::{take_brackets, take_name, take_until};
use super::expressions::variable;
use super::signatures::{Call, Function, Signature, Template};
use super::{Lowering, Name, Scope, Symbol, Value};
use crate::declarations::{Declaration, DeclarationKind, declarations};
use crate::prelude::hlsl;
use crate::types::Type;

#[derive(Clone, Default)]
pub(super) struct Struct {
    pub members: Vec<(Name, Type)>,
    /// The lowered declarations of the members.
    body: Vec<Token>,
    pub scalar_count: Option<usize>,
    /// Its template's parameters, its own types and its `static` members.
    pub scope: Scope,
    pub template_arguments: Vec<Symbol>,
    /// The structs that it derives from, directly or not. The nearest is last.
    bases: Vec<Name>,
}

/// The name of the method that overloads an operator.
fn operator_method(symbol: &str) -> String {
    symbol.bytes().fold("operator".to_owned(), |name, byte| format!("{name}_{byte:x}"))
}

/// Gives each overloaded operator an ordinary name, and drops `public:` and its kin.
fn with_plain_members(mut rest: &[Token]) -> Vec<Token> {
    let mut plain = Vec::with_capacity(rest.len());
    while let Some(token) = rest.split_off_first() {
        let length = if is_at(rest, 0, "(") || is_at(rest, 0, "[") { 2 } else { 1 };
        if token.is("operator") && is_at(rest, length, "(") && !rest[0].is_name() {
            let symbol: String = rest[..length].iter().map(|it| &*it.text).collect();
            plain.push(token.respelt(&operator_method(&symbol)));
            rest = &rest[length..];
        } else if ["public", "private", "protected"].contains(&&*token.text) && is_at(rest, 0, ":")
        {
            rest = &rest[1..];
        } else {
            plain.push(token.clone());
        }
    }
    plain
}

impl Lowering {
    /// Adds the struct to the output. An instance of a template comes with a `name` of its own.
    pub(super) fn structure(
        &mut self,
        declaration: &Declaration<'_>,
        name: Option<Name>,
    ) -> Option<Type> {
        let mut rest = &declaration.tokens[declaration.head + 1..];
        let written = take_name(&mut rest)?;
        let bases = take_until(&mut rest, &["{"]).get(1..).unwrap_or_default();
        let (open, inside, close) = take_brackets(&mut rest, "{")?;
        matches!(rest, [end] if end.is(";")).then_some(())?;
        let is_redefinition =
            self.frame.scopes.is_empty() && self.globals.contains_key(&written.text);
        let is_taken = self.variable_names.contains(&written.text)
            || (self.structs.contains_key(&written.text) && !is_redefinition);
        let name = name.unwrap_or_else(|| match is_taken {
            true => format!("{}_{}", written.text, self.structs.len()).into(),
            false => written.text.clone(),
        });
        let mut own = Struct::default();
        for base in split(bases, ",").into_iter().filter(|it| !it.is_empty()) {
            match self.whole_type(base)? {
                Type::Struct(base) => own = self.derived_from(&base)?,
                other => (other == Type::Interface).then_some(())?,
            }
        }
        let ty = Type::Struct(name.clone());
        self.bind(&written.text, Symbol::Type(ty.clone()));
        // A local struct sees its function's types, and an instance its template's parameters.
        own.scope.extend(
            self.frame.scopes.iter().flatten().map(|(name, it)| (name.clone(), it.clone())),
        );
        own.scope = self.in_new_frame(own.scope.clone(), |this| {
            for member in declarations(&with_plain_members(inside)) {
                if this.member_declaration(&member, &name, &mut own).is_none() {
                    own.body.extend_from_slice(member.tokens);
                    own.members.push(("".into(), Type::Unknown));
                }
            }
            this.frame.scopes.pop()
        })?;
        // WGSL has no empty structs.
        let filler = hlsl(if own.body.is_empty() { "int mote_empty;" } else { "" }, open.origin);
        own.scalar_count = own.members.iter().map(|(_, ty)| self.scalar_count(ty)).sum();
        let heading = [written.respelt("struct"), written.respelt(&name), open.clone()];
        self.output
            .extend([&heading[..], &own.body, &filler, std::slice::from_ref(close), rest].concat());
        // The second of two structs with one name could contain itself.
        if self.structs.contains_key(&name) {
            self.refuse(written, format!("the struct `{}` is defined twice", written.text));
            return None;
        }
        self.structs.insert(name, own);
        Some(ty)
    }

    fn member_declaration(
        &mut self,
        member: &Declaration<'_>,
        owner: &Name,
        own: &mut Struct,
    ) -> Option<()> {
        match member.kind {
            // `using Base::name;` only changes what may be named from outside.
            _ if is_at(member.tokens, 0, ";") || is_at(member.tokens, 0, "using") => {}
            // What is left under this name is a conversion, which is refused later.
            _ if member.tokens.iter().any(|it| it.is("operator")) => return None,
            DeclarationKind::Function if !member.is_definition() => {
                let key = (owner.clone(), member.names().first()?.text.clone());
                self.prototypes.entry(key).or_default().push(member.tokens.to_vec());
            }
            DeclarationKind::Function => {
                let key = (Some(owner.clone()), member.names().first()?.text.clone());
                let method = Template::new(member, Some(self.function_count))?;
                self.functions.entry(key).or_default().push(Function::Deferred(method));
            }
            DeclarationKind::Struct => drop(self.structure(member, None)?),
            _ if member.has("static") || member.kind == DeclarationKind::Typedef => {
                let key = (owner.clone(), member.names().first()?.text.clone());
                let outside = self.static_members.get(&key).cloned();
                let global =
                    self.variables(outside.as_deref().unwrap_or(member.tokens), Some(owner))?;
                self.output.extend(global);
            }
            _ => {
                self.frame.scopes.push(Scope::new());
                let (lowered, scope) =
                    (self.variables(member.tokens, None), self.frame.scopes.pop()?);
                own.body.extend(lowered?);
                for name in member.names() {
                    if own.members.iter().any(|(earlier, _)| *earlier == name.text) {
                        let problem = "is already a member of this struct or of its base";
                        self.refuse(name, format!("`{}` {problem}: rename it", name.text));
                    }
                    own.members.push((name.text.clone(), variable(scope.get(&name.text), name).ty));
                }
            }
        }
        Some(())
    }

    /// Sets aside `static float Owner::name = 1;`, which takes the place of that member's declaration.
    /// Returns whether `declaration` is one.
    pub(super) fn defer_static_member(&mut self, declaration: &Declaration<'_>) -> bool {
        let (ty, rest) = declaration.tokens.split_at(declaration.after_type());
        let [owner, colons, name, ..] = rest else { return false };
        if !(declaration.kind == DeclarationKind::Variable && owner.is_name() && colons.is("::")) {
            return false;
        }
        let storage = hlsl(if declaration.has("static") { "" } else { "static" }, name.origin);
        let key = (owner.text.clone(), name.text.clone());
        self.static_members.insert(key, [&storage, ty, &rest[2..]].concat());
        true
    }

    /// Gives a method of `owner` the default arguments that its prototype has.
    pub(super) fn take_defaults_from_prototype(&mut self, owner: &Name, method: &mut Signature) {
        let prototypes = self.prototypes.get(&(owner.clone(), method.name.text.clone())).cloned();
        for tokens in prototypes.unwrap_or_default() {
            let prototype =
                declarations(&tokens).first().and_then(|it| Some(self.signature(it)?.0));
            let Some(prototype) = prototype.filter(|it| it.has_same_types(method)) else {
                continue;
            };
            let pairs = method.parameters.iter_mut().zip(prototype.parameters);
            for (own, declared) in pairs.filter(|(_, declared)| declared.has_default()) {
                own.suffix = declared.suffix;
            }
        }
    }

    fn derived_from(&self, base: &Name) -> Option<Struct> {
        let mut derived = self.structs.get(base)?.clone();
        derived.bases.push(base.clone());
        Some(derived)
    }

    pub(super) fn inherits(&self, derived: &Name, base: &Name) -> bool {
        self.generations_between(derived, base).is_some()
    }

    /// 0 for a direct base, and `None` for a struct that is no base of `derived`.
    pub(super) fn generations_between(&self, derived: &Name, base: &Name) -> Option<usize> {
        self.structs.get(derived)?.bases.iter().rev().position(|it| it == base)
    }

    /// Which of the struct `start` and its bases declares the method `name`. The nearest one hides the others.
    pub(super) fn method_owner(&self, start: &Name, name: &str) -> Option<Name> {
        let bases = self.structs.get(start).into_iter().flat_map(|it| it.bases.iter().rev());
        let declares =
            |it: &&Name| self.functions.contains_key(&(Some((*it).clone()), name.into()));
        [start].into_iter().chain(bases).find(declares).cloned()
    }

    /// The owner of the method `name` of `object`. Methods are not virtual, so in a base's method `this` has the base's methods.
    fn method_owner_for(&self, object: &Value, name: &str) -> Option<Name> {
        let Type::Struct(own) = &object.ty else { return None };
        let is_this = matches!(&*object.tokens, [only] if only.is("mote_this"));
        let method = self.frame.method.as_ref().filter(|_| is_this);
        self.method_owner(method.map_or(own, |it| &it.owner), name)
    }

    /// The object of the method that is being lowered, for a call at `place`.
    pub(super) fn this_object(&self, place: &Token) -> Option<Value> {
        let this = self.symbol("this").filter(|_| self.frame.method.is_some())?;
        Some(variable(Some(this), place))
    }

    /// The names that a method of `owner` sees. With an `object`, which is called `mote_this`, they include the members.
    pub(super) fn method_scope(
        &self,
        owner: &Name,
        object: Option<&Type>,
        place: &Token,
    ) -> Option<Scope> {
        let own = self.structs.get(owner)?;
        let mut scope = own.scope.clone();
        let Some(object) = object else { return Some(scope) };
        let members =
            own.members.iter().map(|(name, ty)| (name.clone(), format!(".{name}"), ty.clone()));
        let this = ("this".into(), String::new(), object.clone());
        for (name, path, ty) in members.chain([this]) {
            let part = Value::new(hlsl(&format!("mote_this{path}"), place.origin), ty);
            scope.insert(
                name,
                Symbol::Variable(Value { is_writable: true, is_of_this: true, ..part }),
            );
        }
        Some(scope)
    }

    /// Takes what follows `Struct::`.
    pub(super) fn static_member(&mut self, ty: &Type, rest: &mut &[Token]) -> Option<Value> {
        let (Type::Struct(named), name) = (ty, take_name(rest)?) else { return None };
        let Some(owner) = self.method_owner(named, &name.text) else {
            return Some(variable(Some(self.structs.get(named)?.scope.get(&name.text)?), name));
        };
        // `Base::method()` in a method is a call on its own object.
        let is_owner =
            |ty: &Type| matches!(ty, Type::Struct(it) if *it == owner || self.inherits(it, &owner));
        let object = self.this_object(name).filter(|it| is_owner(&it.ty));
        let call = self.read_call(name, Some(owner), object, rest)?;
        self.resolve_method(&call)
    }

    pub(super) fn is_method_call(&self, object: &Value, name: &Token, rest: &[Token]) -> bool {
        match &object.ty {
            Type::Struct(_) => self.method_owner_for(object, &name.text).is_some(),
            Type::Resource(..) => {
                is_at(rest, 0, "(") || (is_at(rest, 0, "<") && !name.is("Length"))
            }
            _ => is_at(rest, 0, "("),
        }
    }

    pub(super) fn method_call(
        &mut self,
        object: Value,
        name: &Token,
        rest: &mut &[Token],
    ) -> Option<Value> {
        let Some(owner) = self.method_owner_for(&object, &name.text) else {
            return self.resource_method(object, name, rest);
        };
        let call = self.read_call(name, Some(owner), Some(object), rest)?;
        self.resolve_method(&call)
    }

    pub(super) fn overloads_operator(&self, object: &Value, symbol: &str) -> bool {
        matches!(object.ty, Type::Struct(_))
            && self.method_owner_for(object, &operator_method(symbol)).is_some()
    }

    pub(super) fn call_operator(
        &mut self,
        object: Value,
        symbol: &Token,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        let name = &hlsl(&operator_method(&symbol.text), symbol.origin)[0];
        let owner = self.method_owner_for(&object, &name.text)?;
        self.resolve(&Call {
            name,
            owner: Some(owner),
            object: Some(object),
            template_arguments: Vec::new(),
            arguments,
        })
    }

    /// The compiler never sees the method, so it could only say that there is none.
    fn resolve_method(&mut self, call: &Call<'_>) -> Option<Value> {
        let resolved = self.resolve(call);
        if resolved.is_none() {
            self.refuse(
                call.name,
                format!("these arguments do not fit the method `{}`", call.name.text),
            );
        }
        resolved
    }
}
