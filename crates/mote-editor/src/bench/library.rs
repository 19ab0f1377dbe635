//! Times the library and a rename, in a project of 10,000 files.

use std::time::{Duration, Instant};

use mote_effect::{Canonical, FileKind};

use super::{BenchResult, HeadlessEditor};
use crate::action::Action;
use crate::library::Filter;
use crate::options::Options;

const FOLDERS: usize = 100;
const FILES_A_FOLDER: usize = 100;
/// How many effects use the texture that is renamed.
const USERS: usize = 50;

/// In milliseconds.
pub struct LibraryReport {
    /// From opening the project until it is listed.
    pub listing: f64,
    /// The interface's time in frames that show a list of all the textures.
    pub frames: Vec<f64>,
    /// The interface's time in the frame that lists the matches for each letter of a search.
    pub keystrokes: Vec<f64>,
    pub rename: f64,
}

/// Three files in ten are effects, and the rest are textures.
pub fn library(options: &Options, frames: usize) -> BenchResult<LibraryReport> {
    let project = tempfile::tempdir()?;
    let root = project.path().canonical()?;
    std::fs::write(root.join("shared.png"), "")?;
    for folder in 0..FOLDERS {
        let path = root.join(format!("set_{folder}"));
        std::fs::create_dir(&path)?;
        for file in 0..FILES_A_FOLDER {
            let texture = if file == 0 && folder < USERS { "../shared.png" } else { "own.png" };
            let look = format!("look: Look(texture: {texture:?})");
            let effect = format!("Effect(version: 1, emitters: [Emitter({look})])");
            let (extension, text) = if file % 10 < 3 { ("ron", &*effect) } else { ("png", "") };
            std::fs::write(path.join(format!("smoke_{folder}_{file}.{extension}")), text)?;
        }
    }
    let mut headless = HeadlessEditor::new(options, tempfile::tempdir()?, "Effect(version: 1)")?;
    // Only the interface is timed, so the viewport needs no long warm-up.
    headless.editor.session.tab.playback.playing = false;
    (0..5).try_for_each(|_| headless.frame().map(drop))?;
    let opened = Instant::now();
    headless.editor.session.library.set_root(&headless.ctx, root.clone());
    while !headless.editor.session.library.is_listed() {
        std::thread::sleep(Duration::from_millis(1));
        headless.editor.session.library.update(Vec::new());
    }
    let listing = opened.elapsed().as_secs_f64() * 1000.0;
    let mut filtered = |filter: Filter| {
        headless.editor.session.library.filter = filter;
        headless.frame().map(|time| time.interface)
    };
    let textures = Filter { kind: Some(FileKind::Texture), ..Filter::default() };
    let frames = (0..frames).map(|_| filtered(textures.clone())).collect::<BenchResult<_>>()?;
    let query = "smoke 42 7";
    let typed =
        (1..=query.len()).map(|end| Filter { query: query[..end].into(), ..Filter::default() });
    let keystrokes = typed.map(filtered).collect::<BenchResult<_>>()?;
    let renamed = root.join("renamed.png");
    headless.editor.actions.push(Action::MoveFile(root.join("shared.png"), renamed.clone()));
    let rename = headless.frame()?.interface;
    if !renamed.exists() {
        return Err("the texture was not renamed".into());
    }
    Ok(LibraryReport { listing, frames, keystrokes, rename })
}
