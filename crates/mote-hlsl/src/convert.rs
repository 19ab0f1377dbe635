//! Repaired SPIR-V to a WGSL program, through naga.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use mote_kernel::source::{
    Origin, SourceFault, Token, TokenKind, closing, generated, spell, split,
};
use mote_kernel::wgsl::{self, ItemKind};
use mote_kernel::{KernelKind, Label, Language, NUMBERED_CALL, Program};
use naga::proc::{CaseInsensitiveKeywordSet, NameKey, Namer};
use naga::valid::ModuleInfo;
use naga::{BinaryOperator, Block, Expression, FastHashMap, Module, Span, Statement, TypeInner};

use crate::nesting::name_deep_expressions;
use crate::rewrite::original_name;
use crate::spirv::{self, NON_FINITE};
use crate::unit::TranslationUnit;

const HOOKS: &str = include_str!("../../../shaders/hlsl/hooks.wgsl");
const CONSTANTS: &str = include_str!("../../../shaders/hlsl/constants.wgsl");

pub(crate) fn program(
    spirv: &spirv::Module,
    unit: &TranslationUnit,
    warnings: &mut Vec<SourceFault>,
) -> Result<Program, SourceFault> {
    let words = spirv.words();
    let origin_at =
        |word: usize| words.get(word).map_or(Origin::TOP, |&(_, line)| unit.origin_of_line(line));
    let origin_of = |span: Span| {
        span.to_range().map_or(Origin::TOP, |range| origin_at((range.end / 4).saturating_sub(1)))
    };
    let unsupported = |origin, message| {
        SourceFault::new(origin, format!("this HLSL is not supported: {message}"))
    };

    // The reader's errors have no place, but it stops at the instruction that it cannot read.
    let taken = Cell::new(0);
    let counted = words.iter().map(|&(word, _)| word).inspect(|_| taken.set(taken.get() + 1));
    let options = naga::front::spv::Options { strict_capabilities: false, ..Default::default() };
    let mut module =
        naga::front::spv::Frontend::new(counted, &options).parse().map_err(|error| {
            let place =
                if taken.get() < words.len() { origin_at(taken.get() - 1) } else { Origin::TOP };
            unsupported(place, wgsl::explain(&error))
        })?;
    for (_, function) in module.functions.iter_mut() {
        end_cases(&mut function.body);
        name_deep_expressions(function);
        function
            .expressions
            .iter_mut()
            .for_each(|(_, expression)| combine_by_component(expression));
    }
    let own_names = set_names_apart(&mut module);
    let info = wgsl::validate(&module).map_err(|(spans, message)| {
        let place = spans.into_iter().map(origin_of).rfind(|&origin| origin != Origin::TOP);
        unsupported(place.unwrap_or_default(), message)
    })?;
    check_writes(&module, &info, &own_names, unit, origin_of, warnings)?;
    let text =
        naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
    let text = text.map_err(|error| unsupported(Origin::TOP, wgsl::explain(&error)))?;
    Ok(assemble(&text, &NameMap::new(&module, &own_names, unit), unit))
}

/// naga takes a case that ends in a nested `return` to fall through. Those that really did have been rewritten.
fn end_cases(block: &mut Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(inner) => end_cases(inner),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                end_cases(first);
                end_cases(second);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    case.fall_through &= case.body.is_empty();
                    end_cases(&mut case.body);
                }
            }
            _ => {}
        }
    }
}

/// HLSL's `&&` and `||` take vectors, as only WGSL's `&` and `|` do.
fn combine_by_component(expression: &mut Expression) {
    match expression {
        Expression::Binary { op: op @ BinaryOperator::LogicalAnd, .. } => *op = BinaryOperator::And,
        Expression::Binary { op: op @ BinaryOperator::LogicalOr, .. } => {
            *op = BinaryOperator::InclusiveOr
        }
        _ => {}
    }
}

/// Gives functions, globals and locals a prefix each, so that none can hide a helper. Returns their names in HLSL.
fn set_names_apart(module: &mut Module) -> HashMap<NameKey, String> {
    let mut own_names = HashMap::new();
    let prefixed = |prefix: &str, name: &mut Option<String>| {
        // glslang puts a function's signature after its name.
        let own =
            name.as_deref().and_then(|name| name.split('(').next()).unwrap_or_default().to_owned();
        *name = Some(format!("{prefix}_{}", own.replace('@', "_at_")));
        own
    };
    for (handle, function) in module.functions.iter_mut() {
        own_names.insert(NameKey::Function(handle), prefixed("f", &mut function.name));
        function.arguments.iter_mut().for_each(|argument| drop(prefixed("v", &mut argument.name)));
        function
            .local_variables
            .iter_mut()
            .for_each(|(_, local)| drop(prefixed("v", &mut local.name)));
    }
    for (handle, global) in module.global_variables.iter_mut() {
        own_names.insert(NameKey::GlobalVariable(handle), prefixed("g", &mut global.name));
    }
    for entry in &mut module.entry_points {
        entry
            .function
            .arguments
            .iter_mut()
            .for_each(|argument| drop(prefixed("v", &mut argument.name)));
    }
    own_names
}

/// Reports what the compiler lets through now that uniforms are `static`, while the artist's lines are still known.
fn check_writes(
    module: &Module,
    info: &ModuleInfo,
    own_names: &HashMap<NameKey, String>,
    unit: &TranslationUnit,
    origin_of: impl Fn(Span) -> Origin,
    warnings: &mut Vec<SourceFault>,
) -> Result<(), SourceFault> {
    for (handle, function) in module.functions.iter() {
        let is_initialiser = own_names[&NameKey::Function(handle)] == "mote_entry";
        for write in wgsl::writes(module, function, &info[handle]) {
            let is_id = |&(ty, index): &(naga::Handle<naga::Type>, u32)| match &module.types[ty] {
                naga::Type { name: Some(name), inner: TypeInner::Struct { members, .. } } => {
                    name == "Particle" && members[index as usize].name.as_deref() == Some("id")
                }
                _ => false,
            };
            if unit.entry.is_none() && write.members.iter().any(is_id) {
                return Err(SourceFault::new(
                    origin_of(write.span),
                    "a particle's `id` can only be read",
                ));
            }
            let global = write.global.map(|global| &own_names[&NameKey::GlobalVariable(global)]);
            let Some(Label { name, comment, origin, .. }) =
                global.and_then(|name| unit.labels.get(name))
            else {
                continue;
            };
            let is_uniform = unit.uniforms.contains(name);
            if is_initialiser && (is_uniform || comment.contains("@attribute")) {
                return Err(SourceFault::new(
                    *origin,
                    format!("the initial value of `{name}` must be a constant"),
                ));
            } else if is_uniform {
                // Unity allows this, and much of its code keeps a random generator's state so.
                let warning = SourceFault::new(
                    *origin,
                    format!(
                        "`{name}` is a uniform, so what a thread writes to it is lost at its end; a variable needs `static`"
                    ),
                );
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
    }
    Ok(())
}

/// Maps the names in naga's WGSL output back to the HLSL declarations.
#[derive(Default)]
struct NameMap {
    labels: BTreeMap<String, Label>,
    origins: HashMap<String, Origin>,
    /// Stand-ins, with the names of Mote's own that take their place.
    supplied: HashMap<String, String>,
}

impl NameMap {
    fn new(module: &Module, own_names: &HashMap<NameKey, String>, unit: &TranslationUnit) -> Self {
        use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
        let mut written = FastHashMap::default();
        let no_more = CaseInsensitiveKeywordSet::empty();
        Namer::default().reset(
            module,
            &RESERVED_SET,
            &BUILTIN_IDENTIFIER_SET,
            no_more,
            &["__", "_naga"],
            &mut written,
        );

        let mut names = Self::default();
        for (key, own) in own_names {
            let name = written[key].clone();
            if let NameKey::GlobalVariable(_) = key {
                // A buffer's counter is named `NAME@count`.
                let label =
                    unit.labels.get(own.trim_end_matches("@count")).cloned().unwrap_or_default();
                names.origins.insert(name.clone(), label.origin);
                names
                    .labels
                    .insert(name, Label { name: own.clone(), may_be_written: true, ..label });
            } else if unit.supplied.contains(own.as_str()) || own == NUMBERED_CALL {
                names.supplied.insert(name, own.clone());
            } else if let Some(origin) = unit.functions.get(original_name(own)) {
                names.origins.insert(name, *origin);
            }
        }
        for (ty, naga::Type { name: own, inner }) in module.types.iter() {
            let (Some(own), TypeInner::Struct { members, .. }) = (own, inner) else { continue };
            let name = &written[&NameKey::Type(ty)];
            if unit.supplied.contains(own.as_str()) {
                names.supplied.insert(name.clone(), own.clone());
            }
            for (index, member) in members.iter().enumerate() {
                let label = unit
                    .labels
                    .get(&format!("{own}.{}", member.name.as_deref().unwrap_or_default()));
                let key = format!("{name}.{}", written[&NameKey::StructMember(ty, index as u32)]);
                names.labels.extend(label.map(|label| (key, label.clone())));
            }
        }
        if let Some(entry) = &unit.entry {
            let name = &written[&NameKey::EntryPoint(0)];
            names.origins.insert(name.clone(), entry.origin);
            names.labels.insert(
                name.clone(),
                Label { name: entry.text.to_string(), origin: entry.origin, ..Label::default() },
            );
        }
        names
    }
}

/// naga's WGSL as a kernel that an artist could have written. Each token has its declaration's place.
fn assemble(text: &str, names: &NameMap, unit: &TranslationUnit) -> Program {
    let mut tokens = Vec::new();
    let written = generated(text, Language::Wgsl, Origin::TOP);
    let mut items = wgsl::items(&written);
    // glslang lists variables as it meets their uses, and the inspector wants the order of the source.
    items.sort_by_cached_key(|item| {
        let label =
            names.labels.get(&*item.name()?.text).filter(|_| item.kind == ItemKind::Variable)?;
        unit.tokens.iter().position(|token| token.origin == label.origin)
    });
    for item in items {
        let name = item.name().map_or("", |name| &name.text);
        let is_hooks_entry =
            unit.entry.is_none() && item.kind == ItemKind::Function && item.keyword > 0;
        if is_hooks_entry || names.supplied.contains_key(name) {
            continue;
        }
        let origin = names.origins.get(name).copied().unwrap_or_default();
        let is_uniform = item.kind == ItemKind::Variable
            && names.labels.get(name).is_some_and(|label| unit.uniforms.contains(&label.name));
        for token in item.renamed(|name| names.supplied.get(name).cloned()) {
            let token = Token { origin, ..token };
            match non_finite_bits(&token).filter(|_| item.kind == ItemKind::Function) {
                Some(bits) => tokens.extend(generated(
                    &format!("float_of_bits({bits}u)"),
                    Language::Wgsl,
                    origin,
                )),
                None if is_uniform && token.is("private") => tokens.push(token.respelt("uniform")),
                None => tokens.push(token),
            }
        }
    }
    if unit.kind != KernelKind::Material {
        tokens = with_guarded_texel_loads(tokens);
    }
    tokens.extend(generated(CONSTANTS, Language::Wgsl, Origin::TOP));
    if unit.kind == KernelKind::Material {
        tokens = crate::material::with_wrappers(&tokens, &unit.hooks);
    } else if unit.kind == KernelKind::Hook {
        let hooks = generated(HOOKS, Language::Wgsl, Origin::TOP);
        let is_wanted = |item: &wgsl::Item<'_>| {
            item.is_named("call_hook") || unit.hooks.iter().any(|hook| item.is_named(&hook.text))
        };
        tokens.extend(
            wgsl::items(&hooks).into_iter().filter(is_wanted).flat_map(|item| item.tokens).cloned(),
        );
    }
    Program { tokens, labels: names.labels.clone() }
}

/// In DirectX a texel outside the texture reads as zero. WGSL allows any of the texture's texels too.
fn with_guarded_texel_loads(mut tokens: Vec<Token>) -> Vec<Token> {
    let volumes = tokens.windows(3).filter(|run| run[2].is("texture_3d"));
    let volumes: Vec<_> = volumes.map(|run| run[0].text.clone()).collect();
    for index in (0..tokens.len()).rev() {
        let close = tokens[index].is("textureLoad").then(|| closing(&tokens, index + 1)).flatten();
        let Some(close) = close else { continue };
        let [[texture], at, level] = *split(&tokens[index + 2..close], ",") else { continue };
        let (name, width) = (&texture.text, if volumes.contains(&texture.text) { 3 } else { 2 });
        let (load, at, level) = (spell(&tokens[index..=close]), spell(at), spell(level));
        let guarded = format!(
            "select(vec4f(), {load}, all(vec{width}u({at}) < textureDimensions({name}, {level})) \
             & (u32({level}) < textureNumLevels({name})))"
        );
        tokens.splice(index..=close, generated(&guarded, Language::Wgsl, tokens[index].origin));
    }
    tokens
}

/// The bits that a literal stands in for. Its minus sign, if it has one, is a token of its own.
fn non_finite_bits(token: &Token) -> Option<u32> {
    let number: f32 =
        token.text.strip_suffix('f').filter(|_| token.kind == TokenKind::Number)?.parse().ok()?;
    NON_FINITE
        .iter()
        .find(|(stand_in, _)| stand_in.abs() == number)
        .map(|(_, bits)| bits & !(1 << 31))
}
