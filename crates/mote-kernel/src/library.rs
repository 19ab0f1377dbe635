//! The helper library, which is written once, in `shaders/library`.
//!
//! A kernel is checked against the helpers' signatures alone, and linked with the helpers that it
//! reaches. So an artist's own names can shadow the library's without changing what a helper does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::{
    KernelKind, Language,
    source::{Origin, Token, generated, spell},
    wgsl::{self, Item, ItemKind},
};

/// `Particle` and `Context`, which linked code uses but does not declare.
pub const CONTRACT: &str = include_str!("../../../shaders/library/contract.wgsl");

/// Empty versions of the `host_` functions, which linked code may call.
pub const HOST_STUBS: &str = include_str!("../../../shaders/library/host.wgsl");

const FOR_HOOKS_ONLY: &str = include_str!("../../../shaders/library/particle.wgsl");
const FOR_MATERIALS_ONLY: &str = include_str!("../../../shaders/library/material.wgsl");
const FILES: [&str; 12] = [
    include_str!("../../../shaders/library/random.wgsl"),
    include_str!("../../../shaders/library/shapes.wgsl"),
    include_str!("../../../shaders/library/emitter.wgsl"),
    include_str!("../../../shaders/library/noise.wgsl"),
    include_str!("../../../shaders/library/hash.wgsl"),
    FOR_HOOKS_ONLY,
    include_str!("../../../shaders/library/ramps.wgsl"),
    include_str!("../../../shaders/library/color.wgsl"),
    include_str!("../../../shaders/library/math.wgsl"),
    include_str!("../../../shaders/library/debug.wgsl"),
    FOR_MATERIALS_ONLY,
    include_str!("../../../shaders/library/atlas_textures.wgsl"),
];

static TOKENS: LazyLock<Vec<Token>> =
    LazyLock::new(|| generated(&FILES.concat(), Language::Wgsl, Origin::TOP));
static ITEMS: LazyLock<Vec<Item<'static>>> = LazyLock::new(|| wgsl::items(&TOKENS));
static HELPERS: LazyLock<Vec<Helper>> =
    LazyLock::new(|| FILES.into_iter().flat_map(helpers_in).collect());

/// A declaration that kernels may use: one with a `///` comment.
#[derive(Debug)]
pub struct Helper {
    pub name: &'static str,
    pub doc: &'static str,
    pub item: Item<'static>,
    /// The one kind of kernel that has it, unless all do.
    only_for: Option<KernelKind>,
}

impl Helper {
    /// A function's heading, or any other declaration whole.
    pub fn signature(&self) -> &'static [Token] {
        let tokens = self.item.tokens;
        let body = tokens
            .iter()
            .position(|token| token.is("{"))
            .filter(|_| self.item.kind == ItemKind::Function);
        &tokens[..body.unwrap_or(tokens.len())]
    }

    pub fn serves(&self, kind: KernelKind) -> bool {
        self.only_for.is_none_or(|only| only == kind)
    }
}

fn helpers_in(file: &'static str) -> impl Iterator<Item = Helper> {
    file.lines().zip(file.lines().skip(1)).filter_map(move |(comment, declaration)| {
        let doc = comment.strip_prefix("/// ")?;
        let name = declaration.split([' ', '(']).nth(1)?;
        let item = *ITEMS.iter().find(|item| item.is_named(name))?;
        let only_for = match file {
            FOR_HOOKS_ONLY => Some(KernelKind::Hook),
            FOR_MATERIALS_ONLY => Some(KernelKind::Material),
            _ => None,
        };
        Some(Helper { name, doc, item, only_for })
    })
}

pub fn helpers() -> &'static [Helper] {
    &HELPERS
}

pub(crate) fn offers(name: &str, kind: KernelKind) -> bool {
    HELPERS.iter().any(|helper| helper.name == name && helper.serves(kind))
}

/// The helpers among `wanted` and the types that they need, types first, leaving out what is `shadowed`.
pub fn needed<'a>(
    wanted: impl Iterator<Item = &'a str>,
    shadowed: &BTreeSet<String>,
    kind: KernelKind,
) -> Vec<&'static Helper> {
    let wanted: BTreeSet<&str> = wanted.collect();
    let offered = |helper: &&Helper| !shadowed.contains(helper.name) && helper.serves(kind);
    let named: Vec<&Helper> =
        HELPERS.iter().filter(offered).filter(|helper| wanted.contains(helper.name)).collect();
    let is_needed = |helper: &&Helper| {
        let in_signature =
            |user: &&Helper| user.signature().iter().any(|token| token.is(helper.name));
        wanted.contains(helper.name)
            || (helper.item.kind == ItemKind::Struct && named.iter().any(in_signature))
    };
    let mut needed: Vec<&Helper> = HELPERS.iter().filter(offered).filter(is_needed).collect();
    needed.sort_by_key(|helper| helper.item.kind == ItemKind::Function);
    needed
}

/// WGSL that declares the contract and the helpers among `wanted`, with empty functions.
pub(crate) fn signatures<'a>(
    wanted: impl Iterator<Item = &'a str>,
    shadowed: &BTreeSet<String>,
    kind: KernelKind,
) -> String {
    let mut text = if kind == KernelKind::Hook { CONTRACT.to_owned() } else { String::new() };
    for helper in needed(wanted, shadowed, kind) {
        let signature = spell(helper.signature());
        text += &match (helper.item.kind, signature.split_once("->")) {
            (ItemKind::Function, Some((_, result))) => {
                format!("{signature} {{ return {result}(); }}\n")
            }
            (ItemKind::Function, None) => format!("{signature} {{}}\n"),
            _ => format!("{signature}\n"),
        };
    }
    text
}

pub(crate) fn linked_name(name: &str) -> String {
    format!("hook_{name}")
}

/// The part of the library that `code` reaches through linked names.
pub(crate) fn for_code(code: &str) -> String {
    let words = code.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_'));
    let reached = wgsl::reachable(&ITEMS, words.filter_map(|word| word.strip_prefix("hook_")));
    let names: BTreeSet<&str> = ITEMS.iter().filter_map(|item| Some(&*item.name()?.text)).collect();
    let linked =
        ITEMS.iter().filter(|item| item.name().is_some_and(|name| reached.contains(&*name.text)));
    linked
        .map(|item| {
            spell(&item.renamed(|name| names.contains(name).then(|| linked_name(name)))) + "\n"
        })
        .collect()
}
