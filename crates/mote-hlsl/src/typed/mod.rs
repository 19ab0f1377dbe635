//! Repairs that need the types of expressions.
//!
//! One walk over the source works out each expression's type, and writes the source out again in the part
//! of HLSL that glslang gets right: without templates, methods or doubtful conversions. What it cannot
//! parse or type it copies, for glslang to accept or refuse.

mod calls;
mod constants;
mod conversions;
mod cursor;
mod expressions;
mod functions;
mod initializers;
mod intrinsics;
mod matrices;
mod operators;
mod resources;
mod signatures;
mod statements;
mod structs;
mod templates;
mod type_names;
mod variables;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use mote_kernel::source::{Macros, SourceFault, Token};

use self::constants::Numbers;
use self::signatures::{Function, Signature, Template};
use self::structs::Struct;
use crate::declarations::{Declaration, DeclarationKind, declarations};
use crate::prelude::hlsl;
use crate::types::{Name, Type, is_numeric_type};

/// The deepest nesting of expressions, counting the instances of templates and methods that they call.
const MAX_DEPTH: usize = 400;

/// The work allowed for any source, and more for each of its tokens. The parser backtracks, so wrong code
/// could take exponential time.
const BASE_STEPS: usize = 100_000;
const STEPS_PER_TOKEN: usize = 20;

const TOO_DEEP: &str = "this code is nested too deeply";

type Scope = HashMap<Name, Symbol>;

/// Lowers `tokens`, which may use what `context` declares and call the intrinsics that `macros` define.
pub(crate) fn lower(
    context: &[Token],
    macros: Macros,
    tokens: &[Token],
) -> Result<Vec<Token>, SourceFault> {
    let buffers_of_one_type = crate::rewrite::buffers_of_one_type(tokens);
    let steps_left = BASE_STEPS + STEPS_PER_TOKEN * tokens.len();
    let mut lowering =
        Lowering { buffers_of_one_type, steps_left, macros: Some(macros), ..Lowering::default() };
    for declaration in declarations(context) {
        match declaration.kind {
            DeclarationKind::Function => drop(lowering.declare_function(&declaration)),
            _ => lowering.declaration(&declaration),
        }
    }
    lowering.output.clear();
    let mut all = declarations(tokens);
    all.retain(|it| !lowering.defer_static_member(it) && !lowering.defer(it));
    let variables = all.iter().filter(|it| it.kind == DeclarationKind::Variable);
    lowering.variable_names =
        variables.flat_map(Declaration::names).map(|it| it.text.clone()).collect();
    let qualified = tokens.windows(2).filter(|pair| pair[0].is("::"));
    lowering.qualified_names = qualified.map(|pair| pair[1].text.clone()).collect();
    all.iter().for_each(|declaration| lowering.declaration(declaration));
    lowering.fault.map_or(Ok(lowering.output), Err)
}

/// A lowered expression.
#[derive(Clone, Debug)]
struct Value {
    /// Never empty.
    tokens: Vec<Token>,
    ty: Type,
    /// Whether the compiler may fold it.
    is_constant: bool,
    /// Its scalars, if they are known here.
    numbers: Option<Numbers>,
    /// Whether it is a variable that may be written, or a part of one.
    is_writable: bool,
    /// Whether it is part of the struct whose method is being lowered.
    is_of_this: bool,
}

impl Value {
    fn new(tokens: Vec<Token>, ty: Type) -> Self {
        Self {
            tokens,
            ty,
            is_constant: false,
            numbers: None,
            is_writable: false,
            is_of_this: false,
        }
    }

    fn constant(tokens: Vec<Token>, ty: Type, numbers: Option<Numbers>) -> Self {
        Self { is_constant: true, numbers, ..Self::new(tokens, ty) }
    }

    /// The value between two pieces of generated code, which give it the type `ty`.
    fn wrapped(self, before: &str, after: &str, ty: Type) -> Self {
        let origin = self.tokens[0].origin;
        let tokens = [hlsl(before, origin), self.tokens, hlsl(after, origin)].concat();
        Self { tokens, ty, numbers: None, ..self }
    }

    fn parenthesised(self) -> Self {
        let (ty, numbers) = (self.ty.clone(), self.numbers.clone());
        Self { numbers, ..self.wrapped("(", ")", ty) }
    }
}

#[derive(Clone, Debug)]
enum Symbol {
    /// A variable, with the tokens that stand for it in the output.
    Variable(Value),
    Type(Type),
}

/// What is known only within one function.
#[derive(Default)]
struct Frame {
    scopes: Vec<Scope>,
    result: Type,
    method: Option<MethodContext>,
    writes_this: bool,
}

/// Where a method was written. It is lowered elsewhere, at its first call.
#[derive(Clone)]
struct MethodContext {
    /// The struct that declares it.
    owner: Name,
    /// How many functions were declared before it. Later ones do not overload those.
    earlier_functions: usize,
}

#[derive(Default)]
struct Lowering {
    /// The finished declarations. What a function needs is added before the function itself is.
    output: Vec<Token>,
    globals: Scope,
    frame: Frame,
    structs: HashMap<Name, Struct>,
    struct_templates: HashMap<Name, Rc<Template>>,
    /// The templates that have a specialisation, which is refused where they are used.
    specialised: HashSet<Name>,
    /// The overloads of each function, by the struct that it is a method of, if any, and its name.
    functions: HashMap<(Option<Name>, Name), Vec<Function>>,
    /// The declarations of the methods that are defined outside their struct, by its name and theirs.
    prototypes: HashMap<(Name, Name), Vec<Vec<Token>>>,
    /// How many functions have been declared so far.
    function_count: usize,
    /// The `static` members that are defined outside their struct, by its name and theirs.
    static_members: HashMap<(Name, Name), Vec<Token>>,
    /// A number for each declaration of `static` variables in a function, by a description of it.
    static_locals: HashMap<String, usize>,
    /// The generated functions, by a description of each.
    generated: HashMap<String, Rc<Signature>>,
    /// The generated structs and array typedefs, by a description of each.
    generated_types: HashMap<String, Name>,
    /// The byte-address buffers that a later pass makes structured buffers.
    buffers_of_one_type: HashSet<Name>,
    /// The names of the global variables. In glslang no struct may have one of them.
    variable_names: HashSet<Name>,
    /// The names that follow a `::`. glslang has no `::name`, so no local variable may hide such a global.
    qualified_names: HashSet<Name>,
    /// The intrinsics that the prelude defines as macros.
    macros: Option<Macros>,
    depth: usize,
    steps_left: usize,
    fault: Option<SourceFault>,
}

impl Lowering {
    fn declaration(&mut self, declaration: &Declaration<'_>) {
        let lowered = match declaration.kind {
            DeclarationKind::Function => self.function(declaration),
            DeclarationKind::Struct => self.structure(declaration, None).map(|_| Vec::new()),
            DeclarationKind::Variable | DeclarationKind::Typedef => {
                self.variables(declaration.tokens, None)
            }
            DeclarationKind::Block | DeclarationKind::Other => None,
        };
        self.output.extend(lowered.unwrap_or_else(|| declaration.tokens.to_vec()));
    }

    fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.frame.scopes.iter().rev().chain([&self.globals]).find_map(|scope| scope.get(name))
    }

    fn bind(&mut self, name: &Name, symbol: Symbol) {
        self.frame.scopes.last_mut().unwrap_or(&mut self.globals).insert(name.clone(), symbol);
    }

    /// Runs `work` where only the globals and `scope` are visible.
    fn in_new_frame<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let frame = Frame { scopes: vec![scope], ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    /// Runs `work`, which may recurse, unless the source at `place` nests too deeply.
    fn nested<T>(&mut self, place: &Token, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.refuse(place, TOO_DEEP);
        }
        self.spend(1, place);
        self.fault.is_none().then_some(())?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn spend(&mut self, steps: usize, place: &Token) {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            self.refuse(place, "this code is too complex to compile: split it up");
        }
    }

    fn refuse(&mut self, place: &Token, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| place.fault(message));
    }

    fn note_write(&mut self, target: &Value) {
        self.frame.writes_this |= target.is_of_this;
    }
}
