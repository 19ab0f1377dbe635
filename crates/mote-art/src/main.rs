//! Internal to Mote: `cargo xtask art` and `cargo xtask gallery`.
//!
//! The first makes every texture, model and vector field under `effects/`, each a pure function of the seeds
//! written in this crate. The second draws the effects for the manual. `cargo xtask web` has it pack them too.

mod animation;
mod catalog;
mod field;
mod gallery;
mod math;
mod mesh;
mod models;
mod noise;
mod sheet;
#[cfg(test)]
mod tests;
mod textures;

use std::{env, fs, path::PathBuf, process::ExitCode};

use anyhow::{Context, bail, ensure};

use catalog::CATALOG;
use gallery::{GalleryRenderer, VIEWS};

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.split_first() {
        Some((command, words)) if command == "art" => {
            for (path, recipe) in chosen(CATALOG, words)? {
                save(&format!("effects/{path}"), &recipe.file()?)?;
            }
        }
        Some((command, words)) if command == "gallery" => {
            let views = chosen(VIEWS, words)?;
            let mut gallery = GalleryRenderer::new()?;
            for (name, view) in views {
                save(&format!("docs/images/{name}.jpg"), &gallery.jpeg(name, view)?)?;
            }
        }
        Some((command, [])) if command == "animation" => {
            for (index, frame) in
                animation::frames(&mut GalleryRenderer::new()?)?.iter().enumerate()
            {
                save(&format!("target/animation/{index:03}.jpg"), &gallery::jpeg(frame, 98)?)?;
            }
        }
        Some((command, [folder])) if command == "packs" => {
            let mut assets = gallery::assets()?;
            for (name, view) in VIEWS {
                let file = PathBuf::from(folder).join(format!("{name}.motepack"));
                fs::write(&file, gallery::pack(&mut assets, name, view)?)
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
        }
        Some((command, _)) if command == mote_hlsl::SUBCOMMAND => return Ok(mote_hlsl::serve()),
        _ => bail!(
            "usage: mote-art art|gallery [WORDS], mote-art animation, or mote-art packs FOLDER"
        ),
    }
    Ok(ExitCode::SUCCESS)
}

fn repository() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", ".."].iter().collect()
}

/// The entries whose name holds one of the words, or all if there are no words.
fn chosen<'a, T>(
    all: &'a [(&'a str, T)],
    words: &[String],
) -> anyhow::Result<Vec<&'a (&'a str, T)>> {
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let chosen: Vec<_> = all.iter().filter(|(name, _)| is_wanted(name)).collect();
    ensure!(!chosen.is_empty(), "no name holds {}", words.join(" or "));
    Ok(chosen)
}

fn save(path: &str, bytes: &[u8]) -> anyhow::Result<()> {
    let file = repository().join(path);
    fs::create_dir_all(file.with_file_name(""))
        .and_then(|()| fs::write(&file, bytes))
        .with_context(|| format!("cannot write {path}"))?;
    println!("{:>5} KiB  {path}", bytes.len().div_ceil(1024));
    Ok(())
}
