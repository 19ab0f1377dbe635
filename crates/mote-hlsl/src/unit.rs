//! A translation unit: the source that glslang compiles for one entry point, and its declarations.

use std::collections::{BTreeMap, BTreeSet};

use mote_kernel::source::{Origin, SourceFault, Sources, Token};
use mote_kernel::{
    KernelKind, Label, Language, Translation, number_debug_calls, refuse_miscased_hooks,
};

use crate::declarations::{Declaration, declarations};
use crate::entries::{self, Entry, is_entry_point};
use crate::glslang::CompileJob;
use crate::labels::describe;
use crate::prelude::{self, Prelude};
use crate::{host_macros, material, rewrite, typed};

/// Headers that are shared with C++ test the first four to tell which language is reading them.
/// Unity defines the next two for every compute shader. The rest enclose the code in its `.shader` files, and some kernels keep them.
const PREDEFINED: [(&str, &str); 10] = [
    ("HLSL", "1"),
    ("__HLSL__", "1"),
    ("HLSL_VERSION", "2018"),
    ("__HLSL_VERSION", "2018"),
    ("SHADER_API_D3D11", "1"),
    ("SHADER_TARGET", "50"),
    ("CGPROGRAM", ""),
    ("ENDCG", ""),
    ("HLSLPROGRAM", ""),
    ("ENDHLSL", ""),
];

pub(crate) struct TranslationUnit {
    /// Line N of the compiler's source is token N − 1.
    pub tokens: Vec<Token>,
    /// A full kernel's entry point.
    pub entry: Option<Token>,
    /// The name of the function that the compiler starts from.
    compiled_entry: String,
    pub kind: KernelKind,
    /// A hook kernel's hooks, or a material's `shade` and `displace`.
    pub hooks: Vec<Token>,
    /// The global variables by name, and the structs' members as `Struct.member`.
    pub labels: BTreeMap<String, Label>,
    pub uniforms: BTreeSet<String>,
    pub functions: BTreeMap<String, Origin>,
    /// The structs and functions that stand in for Mote's own.
    pub supplied: BTreeSet<&'static str>,
}

/// One unit for a hook kernel, or one for each entry point of a full kernel.
/// A fault is added to `missing` for each include that is not found.
pub(crate) fn units(
    sources: &mut Sources,
    defines: &[(String, String)],
    missing: &mut Vec<SourceFault>,
    translation: &mut Translation,
) -> Result<Vec<TranslationUnit>, SourceFault> {
    let predefined = PREDEFINED.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let mut defines = [&predefined, defines].concat();
    let mut preprocessed = sources.preprocess_found(&defines, missing)?;
    let keywords = entries::default_keywords(&preprocessed.pragmas, &defines);
    if !keywords.is_empty() {
        defines.extend(keywords);
        preprocessed = sources.preprocess_found(&defines, missing)?;
    }
    let tokens = rewrite::flatten(&preprocessed.tokens);
    let mut entries = entries::find(&tokens, &preprocessed.pragmas, &mut translation.warnings)?;
    if entries.is_empty() && KernelKind::of(&tokens, Language::Hlsl).is_none() {
        entries = entries::permutations(sources.raw_tokens())?;
    }
    if entries.is_empty() {
        missing.first().cloned().map_or(Ok(()), Err)?;
        return Ok(vec![TranslationUnit::new(&tokens, None, &[], sources, translation)?]);
    }
    let names: Vec<&str> = entries.iter().map(|entry| &*entry.name.text).collect();
    let unit = |Entry { name, defines: own }: &Entry| {
        let mut with = |more: &[(String, String)]| {
            let all = [&defines[..], own, more].concat();
            sources.preprocess_found(&all, missing).map(|it| rewrite::flatten(&it.tokens))
        };
        let mut tokens = if own.is_empty() { tokens.clone() } else { with(&[])? };
        let (declared, warnings) = (names_in(&tokens), &mut translation.warnings);
        let assumed = host_macros::assumed_macros(&tokens, name, &declared, warnings);
        if !assumed.is_empty() {
            tokens = with(&assumed)?;
        }
        TranslationUnit::new(&tokens, Some(name.clone()), &names, sources, translation)
    };
    entries.iter().map(unit).collect()
}

impl TranslationUnit {
    /// The file's other `entries` are lowered too, so that all of them agree on the type of each buffer.
    fn new(
        tokens: &[Token],
        entry: Option<Token>,
        entries: &[&str],
        sources: &Sources,
        translation: &mut Translation,
    ) -> Result<Self, SourceFault> {
        let kind = match KernelKind::of(tokens, Language::Hlsl) {
            _ if entry.is_some() => KernelKind::Full,
            Some(KernelKind::Material) => KernelKind::Material,
            _ => KernelKind::Hook,
        };
        let mut declared = names_in(tokens);
        let numbered = if declared.contains("debug") {
            tokens.to_vec()
        } else {
            number_debug_calls(tokens, sources, &mut translation.debug_sites)?
        };
        let warnings = &mut translation.warnings;
        let (mut prelude, intrinsics) = Prelude::new(tokens, &declared, kind)?;
        let globals = prelude::unity_globals(tokens, &declared, kind);
        let tokens =
            rewrite::plain_declarations([globals, prelude.expand(&numbered)?].concat(), warnings);
        declared.append(&mut names_in(&tokens));

        let mut allowed = declared.clone();
        let roots = match kind {
            KernelKind::Full => entries,
            KernelKind::Hook => &["spawn", "update"],
            KernelKind::Material => {
                allowed.extend(material::PIXEL_INTRINSICS.map(str::to_owned));
                &["shade", "displace"]
            }
        };
        // An effect may name a buffer that nothing uses, so it is described before it is dropped.
        let (mut labels, mut functions) = Default::default();
        describe(&tokens, sources, &mut labels, &mut functions);
        let tokens = rewrite::without_unused_code(&tokens, roots, &allowed, kind);
        let hooks = match &entry {
            Some(name) => check_entry_point(&tokens, name).map(|()| Vec::new())?,
            None if kind == KernelKind::Material => material::find_functions(&tokens)?,
            None => find_hooks(&tokens)?,
        };
        let tokens = rewrite::plain_literals(rewrite::lasting_for_variables(&tokens, &declared));
        let helpers = prelude::helpers_for(&tokens, &declared, kind);
        let context = [prelude.code.clone(), prelude::signatures(&helpers, kind)].concat();
        let tokens = typed::lower(&context, intrinsics, &tokens)?;
        let tokens = rewrite::resources_as_globals(&tokens, warnings)?;
        describe(&tokens, sources, &mut labels, &mut functions);
        // A struct no longer holds its methods, so less is reached than before.
        let tokens = rewrite::without_unused_code(&tokens, roots, &allowed, kind);
        let tokens = rewrite::without_unused_members(&tokens);
        rewrite::refuse_unsupported(&tokens, &allowed, kind)?;
        rewrite::warn_of_stand_ins(&tokens, warnings);

        let mut uniforms = BTreeSet::new();
        let mut tokens = rewrite::rewrite(tokens, kind, &declared, &mut labels, &mut uniforms)?;
        let own = if kind == KernelKind::Material { "mote_material" } else { "mote_hooks" };
        let compiled_entry =
            entry.as_ref().map_or(own.to_owned(), |name| rename_entry(&mut tokens, name));
        if kind == KernelKind::Full {
            tokens = rewrite::without_unused_functions(&tokens, &compiled_entry);
        }

        let helpers = prelude::helpers_for(&tokens, &declared, kind);
        let ending = match kind {
            KernelKind::Full => Vec::new(),
            KernelKind::Hook => prelude::hooks_entry(&hooks)?,
            KernelKind::Material => material::entry(&hooks),
        };
        let tokens = [tokens, ending].concat();
        let tokens =
            [prelude.code_for(&tokens), prelude::signatures(&helpers, kind), tokens].concat();
        let tokens = rewrite::anchored_initializer_calls(&tokens, &compiled_entry);
        let contract = ["Particle", "Context"].into_iter().filter(|_| kind == KernelKind::Hook);
        let supplied = helpers.iter().map(|helper| helper.name).chain(contract).collect();
        Ok(Self {
            tokens,
            entry,
            compiled_entry,
            kind,
            hooks,
            labels,
            uniforms,
            functions,
            supplied,
        })
    }

    pub fn job(&self) -> CompileJob {
        self.job_for(&self.tokens)
    }

    /// The job for the same entry point in other `tokens`.
    pub fn job_for(&self, tokens: &[Token]) -> CompileJob {
        let lines: Vec<&str> = tokens.iter().map(|token| &*token.text).collect();
        let is_pixel = self.kind == KernelKind::Material;
        CompileJob { source: lines.join("\n"), entry: self.compiled_entry.clone(), is_pixel }
    }

    /// Places a fault in generated code at the function that was being compiled.
    pub fn with_place(&self, fault: SourceFault) -> SourceFault {
        let root =
            self.entry.iter().chain(&self.hooks).find_map(|it| self.functions.get(&*it.text));
        let origin = root.filter(|_| fault.origin == Origin::TOP).unwrap_or(&fault.origin);
        SourceFault { origin: *origin, ..fault }
    }

    pub fn token_of_line(&self, line: u32) -> Option<&Token> {
        self.tokens.get((line as usize).checked_sub(1)?).or(self.tokens.last())
    }

    pub fn origin_of_line(&self, line: u32) -> Origin {
        self.token_of_line(line).map_or(Origin::TOP, |token| token.origin)
    }
}

/// glslang takes every overload of the entry point's name for the entry point, and lets nothing call it.
/// So where the name has another use, a copy under a name of its own is the real one.
fn rename_entry(tokens: &mut Vec<Token>, name: &Token) -> String {
    let all = declarations(tokens);
    let uses = tokens.windows(2).filter(|run| run[0].is(&name.text) && run[1].is("(")).count();
    let mut entries = all.iter().filter(|it| it.is_definition() && is_entry_point(it));
    let Some(entry) = entries.find(|it| it.is_named(&name.text)).filter(|_| uses > 1) else {
        return name.text.to_string();
    };
    let renamed = format!("{}{}", rewrite::RENAMED, name.text);
    let own = entry.names()[0];
    let rename = |it: &Token| if std::ptr::eq(it, own) { it.respelt(&renamed) } else { it.clone() };
    let copy: Vec<Token> = entry.tokens.iter().map(rename).collect();
    tokens.extend(copy);
    renamed
}

fn names_in(tokens: &[Token]) -> BTreeSet<String> {
    declarations(tokens)
        .iter()
        .flat_map(Declaration::names)
        .map(|name| name.text.to_string())
        .collect()
}

/// glslang only warns of a missing entry point, and says nothing of a missing `numthreads`.
fn check_entry_point(tokens: &[Token], name: &Token) -> Result<(), SourceFault> {
    match declarations(tokens)
        .iter()
        .filter(|found| found.is_definition() && found.is_named(&name.text))
        .max_by_key(|found| found.has("numthreads"))
    {
        Some(function) if !function.has("numthreads") => Err(needs_numthreads(function.names()[0])),
        // Where the name is there but its function is not found, the compiler has a syntax error to report.
        None if !tokens.windows(2).any(|pair| pair[0].is(&name.text) && pair[1].is("(")) => {
            Err(entries::no_such_function(name))
        }
        _ => Ok(()),
    }
}

fn needs_numthreads(name: &Token) -> SourceFault {
    name.fault(format!("the entry point `{}` needs `[numthreads(x, y, z)]` before it", name.text))
}

fn find_hooks(tokens: &[Token]) -> Result<Vec<Token>, SourceFault> {
    let all = declarations(tokens);
    for function in all.iter().filter(|declaration| declaration.is_definition()) {
        let is_threaded = |token: &Token| token.text.to_ascii_lowercase().starts_with("sv_");
        if let ([name], true) =
            (function.names().as_slice(), function.parameters().concat().iter().any(is_threaded))
        {
            return Err(needs_numthreads(name));
        }
    }
    refuse_miscased_hooks(tokens)?;
    let mut hooks = Vec::new();
    for declaration in &all {
        for name in declaration.names() {
            if name.is("Particle") || name.is("Context") {
                return Err(name.fault(format!(
                    "Mote declares `{}` for a hook kernel: remove or rename this one",
                    name.text
                )));
            } else if declaration.is_definition() && (name.is("spawn") || name.is("update")) {
                check_hook(declaration, name)?;
                hooks.push(name.clone());
            }
        }
    }
    // With a hook that is there but not found, the compiler has a syntax error to report.
    if hooks.is_empty() && KernelKind::of(tokens, Language::Hlsl).is_none() {
        return Err(SourceFault::new(
            Origin::TOP,
            "a kernel must define `spawn`, `update`, `shade` or a `[numthreads]` entry point",
        ));
    }
    Ok(hooks)
}

fn check_hook(function: &Declaration<'_>, name: &Token) -> Result<(), SourceFault> {
    let says = |parameter: &[Token], word| parameter.iter().any(|token| token.is(word));
    let form = format!("`void {}(inout Particle p, Context ctx)`", name.text);
    match function.parameters().as_slice() {
        [particle, context] if says(particle, "Particle") && says(context, "Context") => {
            if says(particle, "inout") || (says(particle, "in") && says(particle, "out")) {
                return Ok(());
            }
            Err(particle[0].fault(format!(
                "without `inout`, every change to the particle is lost: write {form}"
            )))
        }
        _ => Err(name.fault(format!("`{}` must be declared as {form}", name.text))),
    }
}
