//! Builds the archive that runs on a machine with no Rust and no checkout.

use std::{
    collections::{BTreeMap, BTreeSet},
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Outcome, cargo, finish, workspace};

/// The program has the effects and kernels built in. These copies are for reading and editing.
const CONTENTS: [&str; 8] = [
    "README.md",
    "CREDITS.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "assets/fonts/LICENSE.txt",
    "docs",
    "effects",
    "shaders/kernels",
];

pub fn dist(profile: &str) -> Outcome {
    let mut build = cargo("build");
    build.args([
        "--package",
        "mote",
        "--profile",
        profile,
        "--message-format",
        "json-render-diagnostics",
    ]);
    let built = output(&mut build)?;
    let program = json_paths(&built, "executable").last().ok_or("cargo built no program")?;

    let name = format!("mote-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let dist = program.ancestors().nth(2).ok_or("the program is in no target folder")?.join("dist");
    let (folder, notices) = (dist.join(&name), notices()?);
    let gather = || {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        copy(&program, &folder.join(format!("mote{EXE_SUFFIX}")))?;
        CONTENTS.iter().try_for_each(|part| copy(&workspace().join(part), &folder.join(part)))?;
        fs::write(folder.join("THIRD-PARTY.txt"), notices)
    };
    gather().map_err(|error| format!("cannot fill {}: {error}", folder.display()))?;

    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    finish(Command::new("tar").args(["-a", "-c", "-f", &archive, &name]).current_dir(&dist))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop)
}

/// The libraries in the program with their licences, and each distinct licence text once.
fn notices() -> Outcome<String> {
    let mut tree = cargo("tree");
    tree.args(["--package", "mote", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = output(tree.args(["--format", "{p}: {l}"]))?;
    let libraries: BTreeSet<_> = tree
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("mote"))
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();
    let mut metadata = cargo("metadata");
    let metadata =
        output(metadata.args(["--format-version", "1", "--filter-platform", "host-tuple"]))?;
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

fn output(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output();
    match output.map_err(|error| format!("cannot start cargo: {error}"))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => Err(format!("cargo failed ({})", output.status)),
    }
}

/// The paths under a key in cargo's JSON, which is all that xtask reads of it.
fn json_paths<'a>(json: &'a str, key: &str) -> impl Iterator<Item = PathBuf> + 'a {
    let values: Vec<_> = json.split(&format!("\"{key}\":\"")).skip(1).collect();
    values.into_iter().filter_map(|rest| Some(rest.split_once('"')?.0.replace("\\\\", "\\").into()))
}
