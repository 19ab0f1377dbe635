//! The project's files and the built-in ones, with their thumbnails.

mod browser;
mod index;
mod render_thumbnail;
mod source;
mod thumbnail_cache;
mod thumbnails;

pub use browser::{Filter, Section};
pub use index::{Asset, Index, searchable};
pub use source::{AssetSource, ThumbnailKey};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use index::Indexer;
use mote_effect::{Content, Effect, Emitter};
use thumbnail_cache::ThumbnailCache;

use crate::paths::within_root;

#[derive(Default)]
pub struct Library {
    pub thumbnails: ThumbnailCache,
    pub filter: Filter,
    pub selected: Option<AssetSource>,
    /// Set to have the panel scroll to the selected file, once that is listed.
    pub wants_scroll: bool,
    indexer: Option<Indexer>,
    index: Arc<Index>,
    is_scanned: bool,
    sections: Vec<Section>,
    /// The filter and the placed effects that `sections` was made for, unless the index has changed since.
    listed_for: Option<(Filter, Vec<AssetSource>)>,
}

impl Library {
    /// The real path of the project's folder.
    pub fn root(&self) -> Option<&Path> {
        Some(&self.indexer.as_ref()?.root)
    }

    pub fn set_root(&mut self, ctx: &egui::Context, root: PathBuf) {
        if self.root() != Some(&root) {
            self.indexer = Some(Indexer::start(ctx.clone(), root));
            (self.index, self.is_scanned, self.listed_for, self.filter.folder) = Default::default();
        }
    }

    /// Whether the project, if there is one, has been scanned.
    pub fn is_listed(&self) -> bool {
        self.indexer.is_none() || self.is_scanned
    }

    pub fn index(&self) -> &Arc<Index> {
        &self.index
    }

    /// What the panel lists.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// Takes any new index, and lists again if anything has changed. `placed` is the front scene's effects.
    pub fn update(&mut self, placed: Vec<AssetSource>) {
        for (index, changed) in self.indexer.iter().flat_map(|it| it.updates.try_iter()) {
            (self.index, self.is_scanned, self.listed_for) = (Arc::new(index), true, None);
            self.thumbnails.forget(&changed);
        }
        if !self.listed_for.as_ref().is_some_and(|it| it.0 == self.filter && it.1 == placed) {
            let real = |source: &AssetSource| match source {
                AssetSource::File(path) => AssetSource::File(mote_project::real_path(path)),
                built_in => built_in.clone(),
            };
            let files: Vec<_> = placed.iter().map(real).collect();
            self.sections =
                self.filter.sections(&self.index, &files, self.root().unwrap_or(Path::new("")));
            self.listed_for = Some((self.filter.clone(), placed));
        }
    }

    /// Shows the folder that holds a file of the project, with the file selected.
    pub fn reveal(&mut self, file: &Path) {
        let Some((indexer, folder)) = self.indexer.as_ref().zip(file.parent()) else { return };
        indexer.refresh();
        self.filter = Filter { folder: within_root(folder, &indexer.root), ..Filter::default() };
        (self.selected, self.wants_scroll) = (Some(AssetSource::File(file.to_owned())), true);
    }

    /// Keeps the shown folder and the selection through a move.
    pub fn follow_move(&mut self, from: &Path, to: &Path) {
        let Some(indexer) = &self.indexer else { return };
        indexer.refresh();
        let moved =
            |path: &Path| Some(to.iter().chain(path.strip_prefix(from).ok()?).collect::<PathBuf>());
        if let Some(folder) = moved(&indexer.root.join(&self.filter.folder)) {
            self.filter.folder = within_root(&folder, &indexer.root);
        }
        if let Some(file) = self.selected.as_ref().and_then(|it| moved(it.path())) {
            self.wants_scroll = from.parent() == to.parent();
            self.selected = Some(AssetSource::File(file));
        }
    }
}

pub fn new_effect() -> Content {
    Effect { emitters: vec![new_emitter()], ..Effect::default() }.into()
}

/// The format's own defaults emit nothing, and a new emitter has to show at once.
pub fn new_emitter() -> Emitter {
    first_emitter(include_str!("new_effect.ron"))
}

/// One still particle that fades.
pub fn new_sprite_emitter() -> Emitter {
    first_emitter(include_str!("new_sprite.ron"))
}

/// One still particle that is drawn as a large generated mesh.
pub fn new_mesh_emitter() -> Emitter {
    first_emitter(include_str!("new_mesh.ron"))
}

/// One still particle that is drawn as a decal.
pub fn new_decal_emitter() -> Emitter {
    first_emitter(include_str!("new_decal.ron"))
}

/// One still particle, with a beam to it that lasts until the effect stops.
pub fn new_beam_emitter() -> Emitter {
    first_emitter(include_str!("new_beam.ron"))
}

/// A stream that follows a curve.
pub fn new_path_emitter() -> Emitter {
    first_emitter(include_str!("new_path.ron"))
}

/// A fluid that looks good as it is, with the emitter that feeds it.
#[derive(Clone, Copy, Debug)]
pub enum FluidPreset {
    Smoke,
    Fire,
    Fireball,
    Fog,
}

impl FluidPreset {
    pub fn effect(self) -> Effect {
        let text = match self {
            Self::Smoke => include_str!("fluids/smoke.ron"),
            Self::Fire => include_str!("fluids/fire.ron"),
            Self::Fireball => include_str!("fluids/fireball.ron"),
            Self::Fog => include_str!("fluids/fog.ron"),
        };
        Effect::from_ron(text).expect("a test adds each preset")
    }
}

fn first_emitter(effect: &str) -> Emitter {
    Effect::from_ron(effect).expect("a test adds each kind of emitter").emitters.remove(0)
}
