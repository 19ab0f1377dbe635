//! No two sibling modules may depend on each other, directly or through other siblings.
//!
//! A module depends on all that it or its submodules name. A re-exported name counts for the module
//! that defines it. Test code is left out, and so is the link between a module and its own ancestors.

mod lexer;
mod tree;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use tree::{ModuleTree, ReadFile};

/// For each module, the siblings that it depends on, each with the paths that name them.
type Graph = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

fn sibling_graph(tree: &ModuleTree) -> Graph {
    let mut graph = Graph::new();
    for (from, to, path) in tree.references() {
        if let Some(fork) = from.iter().zip(&to).position(|(from, to)| from != to) {
            let [from, to] = [from, &to].map(|module| module[..=fork].join("::"));
            graph.entry(from).or_default().entry(to).or_default().insert(path.join("::"));
        }
    }
    graph
}

fn reaches(graph: &Graph, start: &String, goal: &String) -> bool {
    let (mut stack, mut seen) = (vec![start], BTreeSet::new());
    while let Some(module) = stack.pop() {
        if seen.insert(module) {
            stack.extend(graph.get(module).into_iter().flat_map(BTreeMap::keys));
        }
    }
    seen.contains(goal)
}

/// Each dependency that is part of a cycle, as `from -> to (a path that causes it)`.
fn cyclic_dependencies(root_source: &str, read: ReadFile<'_>) -> Vec<String> {
    let graph = sibling_graph(&ModuleTree::parse(root_source, read));
    let mut found = Vec::new();
    for (from, dependencies) in &graph {
        for (to, paths) in dependencies.iter().filter(|(to, _)| reaches(&graph, to, from)) {
            let qualified = |path: &&String| path.starts_with("crate") || path.starts_with("super");
            let example = paths.iter().find(qualified).or(paths.first()).unwrap();
            found.push(format!("{from} -> {to} ({example})"));
        }
    }
    found
}

#[test]
fn no_crate_has_modules_that_import_each_other_in_a_circle() {
    let (mut found, mut roots) = (Vec::new(), 0);
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("..").read_dir().unwrap() {
        let folder = folder.unwrap();
        let read = |file: &str| fs::read_to_string(folder.path().join("src").join(file)).ok();
        for root in ["lib.rs", "main.rs"].into_iter().filter_map(read) {
            let cycles = cyclic_dependencies(&root, &read).into_iter();
            found.extend(cycles.map(|it| format!("{}: {it}", folder.file_name().display())));
            roots += 1;
        }
    }
    assert!(roots > 1, "the workspace's crates were not found");
    assert!(found.is_empty(), "these imports form cycles:\n{}", found.join("\n"));
}

fn in_made_up_crate(root: &str, files: &[(&str, &str)]) -> Vec<String> {
    let read = |name: &str| files.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
    cyclic_dependencies(root, &read)
}

#[test]
fn a_direct_cycle_is_found() {
    let files = [
        ("a.rs", "use crate::{b::{self, B}, c::C,}; pub struct A;"),
        ("b/mod.rs", "mod inner; pub struct B;"),
        ("b/inner.rs", "fn f<'a>(_: &'a str) { g('\"', super::super::a::A) }"),
        ("c.rs", "pub struct C;"),
    ];
    assert_eq!(
        in_made_up_crate("mod a; mod b; mod c;", &files),
        ["a -> b (crate::b)", "b -> a (super::super::a::A)"]
    );
}

#[test]
fn a_cycle_through_re_exports_is_found_at_any_depth() {
    let files = [
        ("top/mod.rs", "mod a; mod b; mod c; pub use a::A; use b::B as Renamed; pub use c::*;"),
        ("top/a.rs", "use super::Renamed; declare!(A);"),
        ("top/b.rs", "use super::*; pub struct B(C);"),
        ("top/c.rs", "pub struct C(Box<crate::A>);"),
    ];
    assert_eq!(
        in_made_up_crate("mod top; pub use top::A;", &files),
        [
            "top::a -> top::b (super::Renamed)",
            "top::b -> top::c (C)",
            "top::c -> top::a (crate::A)"
        ]
    );
}

#[test]
fn a_cycle_through_an_exported_macro_is_found() {
    let root = "mod a { #[macro_export] macro_rules! m { () => { $crate::b::B } } }
                mod b { use crate::m; pub struct B; }";
    assert_eq!(in_made_up_crate(root, &[]), ["a -> b (crate::b::B)", "b -> a (crate::m)"]);
}

#[test]
fn tests_comments_and_strings_make_no_cycle() {
    let a = r##"
        /// See [`crate::b::B`]. /* crate::b::B */
        pub const A: [&str; 2] = ["\" crate::b::B", r#"" crate::b::B"#];
        #[cfg(test)] mod tests { use crate::b::B; }
        #[cfg(test)] mod in_a_file;
        #[test] fn test() { crate::b::B; }
    "##;
    let files = [("a.rs", a), ("b.rs", "use crate::a::A; pub struct B;")];
    assert_eq!(in_made_up_crate("mod a; mod b;", &files), [""; 0]);
}
