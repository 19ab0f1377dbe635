//! Internal to Mote: `cargo xtask art`, which makes every file under `effects/` but the documents.
//!
//! Each is a pure function of the seeds written in this crate.

mod catalog;
mod field;
mod math;
mod mesh;
mod models;
mod noise;
mod pictures;
mod sheet;
#[cfg(test)]
mod tests;

use std::{env, fs, path::PathBuf};

use anyhow::{Context, ensure};

use catalog::{CATALOG, Recipe};

fn effects_folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "..", "effects"].iter().collect()
}

/// Makes the files whose path holds one of the arguments, or all of them.
fn main() -> anyhow::Result<()> {
    let words: Vec<_> = env::args().skip(1).collect();
    let is_wanted = |path: &str| words.is_empty() || words.iter().any(|word| path.contains(word));
    let wanted: Vec<_> = CATALOG.iter().filter(|(path, _)| is_wanted(path)).collect();
    ensure!(!wanted.is_empty(), "no file's path holds {}", words.join(" or "));
    for (path, recipe) in wanted {
        let bytes = match recipe {
            Recipe::Picture(sheet) => sheet.png()?,
            Recipe::Model(build) => build().glb(),
            Recipe::Field(field) => field.fga().into_bytes(),
        };
        let file = effects_folder().join(path);
        fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(&file, &bytes))
            .with_context(|| format!("cannot write {}", file.display()))?;
        println!("{:>5} KiB  effects/{path}", bytes.len().div_ceil(1024));
    }
    Ok(())
}
