//! A crate's modules, with the names that each defines, imports and mentions.

use std::collections::{BTreeMap, BTreeSet};

use super::lexer::{is_word, tokenize};

/// The segments of a path. A module's own path starts below the crate root, so the root's is empty.
pub type Path = Vec<String>;

/// Gives the text of a file, by its path under `src/`.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Only re-exports that lead to each other form a longer chain.
const MAX_REEXPORTS: usize = 8;

#[derive(Default)]
struct Module {
    definitions: BTreeSet<String>,
    imports: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// Every path in its code and in its `use` trees, as written.
    mentions: BTreeSet<Path>,
}

#[derive(Default)]
pub struct ModuleTree(BTreeMap<Path, Module>);

impl ModuleTree {
    pub fn parse(root_source: &str, read: ReadFile<'_>) -> Self {
        let mut tree = Self::default();
        tree.parse_module(Path::new(), &tokenize(root_source), read);
        tree
    }

    /// Each mention of the crate's own items: the module that makes it, the module that defines the
    /// item, and the path as written.
    pub fn references(&self) -> impl Iterator<Item = (&Path, Path, &Path)> {
        self.0.iter().flat_map(move |(from, module)| {
            let mentions = module.mentions.iter();
            mentions.filter_map(move |path| Some((from, self.resolve(from, path, 0)?, path)))
        })
    }

    fn parse_module(&mut self, path: Path, mut tokens: &[&str], read: ReadFile<'_>) {
        let mut module = Module::default();
        self.0.entry(path.clone()).or_default();
        loop {
            let length = match tokens {
                [] | ["#", "!", "[", "cfg", "(", "test", ")", "]", ..] => break,
                ["#", "[", "cfg", "(", "test", ")", "]", ..] | ["#", "[", "test", "]", ..] => {
                    item_length(tokens)
                }
                ["#", "[", "macro_export", "]", "macro_rules", "!", name, ..] => {
                    let root = if path.is_empty() { &mut module } else { self.root() };
                    root.imports.insert(name.to_string(), child(&path, name));
                    4
                }
                ["pub", "(", "crate" | "super" | "in", ..] => 1 + group_length(&tokens[1..]),
                ["mod", name, ";", ..] => {
                    let path = child(&path, name);
                    let stem = path.join("/");
                    let source =
                        read(&format!("{stem}.rs")).or_else(|| read(&format!("{stem}/mod.rs")));
                    let source = source.unwrap_or_else(|| panic!("the module {stem} has no file"));
                    self.parse_module(path, &tokenize(&source), read);
                    3
                }
                ["mod", name, "{", ..] => {
                    let length = item_length(tokens);
                    self.parse_module(child(&path, name), &tokens[3..length - 1], read);
                    length
                }
                // This one lists what an `impl Trait` captures.
                ["use", "<", ..] => 1,
                ["use", tree @ ..] => 1 + module.parse_use_tree(Path::new(), tree),
                ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..]
                | ["macro_rules", "!", name, ..] => {
                    module.definitions.insert(name.to_string());
                    1
                }
                ["." | "::", word, ..] if is_word(word) => 2,
                [word, ..] if is_word(word) => {
                    let mut mention = vec![word.to_string()];
                    while let ["::", next, ..] = &tokens[mention.len() * 2 - 1..]
                        && is_word(next)
                    {
                        mention.push(next.to_string());
                    }
                    let length = mention.len() * 2 - 1;
                    module.mentions.insert(mention);
                    length
                }
                _ => 1,
            };
            tokens = &tokens[length..];
        }
        // Submodules have added their exported macros to the root's imports.
        module.imports.extend(self.0.remove(&path).unwrap().imports);
        self.0.insert(path, module);
    }

    fn root(&mut self) -> &mut Module {
        self.0.entry(Path::new()).or_default()
    }

    /// The module that defines what `path` names in the module `from`. `None` if it is not this crate's.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<Path> {
        let Some((name, rest)) = path.split_first() else { return Some(from.into()) };
        let module = self.0.get(from).filter(|_| depth <= MAX_REEXPORTS)?;
        match name.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "super" => self.resolve(from.split_last()?.1, rest, depth),
            "self" => self.resolve(from, rest, depth),
            _ if self.0.contains_key(&child(from, name)) => {
                // A macro may declare the item, so an unknown name counts as the named module's own.
                let inner = child(from, name);
                self.resolve(&inner, rest, depth).or(Some(inner))
            }
            _ if module.imports.contains_key(name) => {
                self.resolve(from, &[&module.imports[name], rest].concat(), depth + 1)
            }
            _ if module.definitions.contains(name) => Some(from.into()),
            _ => module.globs.iter().filter(|glob| glob[0] != *name).find_map(|glob| {
                let source = self.resolve(from, glob, depth + 1)?;
                self.resolve(&source, path, depth + 1)
            }),
        }
    }
}

impl Module {
    /// Records the `use` tree that `tokens` start with, and returns its length.
    fn parse_use_tree(&mut self, mut path: Path, tokens: &[&str]) -> usize {
        let (mut at, mut alias) = (0, None);
        loop {
            match tokens[at] {
                "{" => {
                    while tokens[at] != "}" && tokens[at + 1] != "}" {
                        at += 1 + self.parse_use_tree(path.clone(), &tokens[at + 1..]);
                    }
                    // A trailing comma is still to be passed.
                    return at + if tokens[at] == "}" { 1 } else { 2 };
                }
                "*" => {
                    self.mentions.insert(path.clone());
                    self.globs.push(path);
                    return at + 1;
                }
                "," | "}" | ";" => break,
                "as" => (alias, at) = (Some(tokens[at + 1].to_owned()), at + 1),
                "self" if !path.is_empty() => {}
                word if is_word(word) => path.push(word.into()),
                _ => {}
            }
            at += 1;
        }
        if let Some(name) = alias.or(path.last().cloned()) {
            self.mentions.insert(path.clone());
            self.imports.insert(name, path);
        }
        at
    }
}

fn child(parent: &[String], name: &str) -> Path {
    [parent, &[name.to_owned()]].concat()
}

/// The length of the bracketed group that `tokens` start with, or 1 if they start with none.
fn group_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |token: &&str| {
        depth += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |at| at + 1)
}

/// The length of the item or field that `tokens` start with, attributes included.
fn item_length(tokens: &[&str]) -> usize {
    let mut at = 0;
    while let Some(&token) = tokens.get(at).filter(|token| **token != "}") {
        at += group_length(&tokens[at..]);
        if token == "{" || token == ";" {
            break;
        }
    }
    at
}
