//! The licences of the libraries in the program.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::{Outcome, cargo, json_paths, output};

/// The libraries in the program with their licences, and each distinct licence text once.
pub fn for_target(target: &str) -> Outcome<String> {
    let mut tree = cargo("tree");
    tree.args([
        "--package",
        "mote",
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
        "--target",
        target,
    ]);
    let tree = output(tree.args(["--format", "{p}: {l}"]))?;
    let libraries: BTreeSet<_> = tree
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("mote"))
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();
    let mut metadata = cargo("metadata");
    let metadata = output(metadata.args(["--format-version", "1", "--filter-platform", target]))?;
    let manifests: Vec<_> = json_paths(&metadata, "manifest_path").collect();

    let mut texts = BTreeMap::<String, BTreeSet<String>>::new();
    for (library, _) in libraries.iter().filter_map(|line| line.split_once(": ")) {
        let folder_name = library.replacen(" v", "-", 1);
        let mut folders = manifests.iter().filter_map(|manifest| manifest.parent());
        for text in folders
            .find(|it| it.ends_with(&folder_name))
            .map(|it| licences(it, 2))
            .unwrap_or_default()
        {
            texts.entry(text).or_default().insert(folder_name.clone());
        }
    }
    let mut notices = "Mote contains these libraries, under these licences.\n\n".to_owned();
    notices.extend(libraries.iter().map(|line| format!("{line}\n")));
    for (text, users) in texts {
        notices += &format!("\n{:=<100}\n{}\n\n{text}\n", "", Vec::from_iter(users).join(", "));
    }
    Ok(notices)
}

/// The licence texts in a folder, and up to `depth` levels under it, where a library keeps others' code.
fn licences(folder: &Path, depth: usize) -> Vec<String> {
    let mut texts = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_dir() && depth > 0 {
            texts.extend(licences(&path, depth - 1));
        } else if ["LICENSE", "LICENCE", "COPYING", "NOTICE"].iter().any(|it| name.starts_with(it))
            && !name.ends_with(".CFG")
        {
            texts.extend(fs::read_to_string(path).map(|text| text.trim().replace('\r', "")));
        }
    }
    texts
}
