//! The effects and files that there are to choose from, and their thumbnails.

mod snapshot;
mod thumbnails;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use egui::load::SizedTexture;
use egui::{TextureHandle, TextureOptions};
use mote_effect::{Content, Diagnostic, Effect, Emitter, FileKind, relative_path};
use mote_stage::built_in;

use crate::document::Document;
use crate::options::Options;
use thumbnails::Thumbnails;

/// What plays when the editor is given no file.
const WELCOME: &str = "builtin:campfire.ron";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AssetSource {
    File(PathBuf),
    /// With its prefix.
    BuiltIn(String),
}

impl AssetSource {
    /// What a document in `folder` means by `name`.
    pub fn named(folder: &Path, name: &str) -> Self {
        if name.starts_with(mote_effect::BUILT_IN_PREFIX) {
            Self::BuiltIn(name.to_owned())
        } else {
            Self::File(folder.join(name))
        }
    }

    pub fn built_in() -> impl Iterator<Item = Self> {
        built_in::names(FileKind::Effect).into_iter().map(Self::BuiltIn)
    }

    pub fn welcome() -> Self {
        Self::BuiltIn(WELCOME.to_owned())
    }

    fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::BuiltIn(name) => Path::new(name),
        }
    }

    /// `Muzzle flash` for `effects/muzzle_flash.ron`.
    pub fn name(&self) -> String {
        crate::widgets::title(crate::paths::stem_of(&self.path().to_string_lossy()))
    }

    /// How a document in `folder` names it.
    pub fn reference(&self, folder: &Path) -> String {
        match self {
            Self::File(path) => relative_path(path, folder),
            Self::BuiltIn(name) => name.clone(),
        }
    }

    /// A built-in one opens untitled, in `folder`.
    pub fn open(&self, folder: &Path) -> Result<Document, Diagnostic> {
        match self {
            Self::File(path) => Document::open(path),
            Self::BuiltIn(name) => {
                let mut document =
                    Document::untitled(built_in::document(name)?.content, folder.to_owned());
                document.title = crate::paths::stem_of(name).to_owned();
                Ok(document)
            }
        }
    }
}

/// Identifies the file that a thumbnail shows.
pub type ThumbnailKey = (FileKind, AssetSource);

#[derive(Default)]
pub struct Library {
    /// `None` for a thumbnail that is being rendered, or that failed.
    textures: HashMap<ThumbnailKey, Option<TextureHandle>>,
    thumbnails: Option<Thumbnails>,
}

impl Library {
    pub fn start(&mut self, ctx: &egui::Context, options: &Options, cache_folder: &Path) {
        if self.thumbnails.is_none() {
            self.thumbnails =
                Some(Thumbnails::start(ctx.clone(), options.clone(), cache_folder.to_owned()));
            ctx.request_repaint();
        }
    }

    pub fn thumbnail(&self, subject: &ThumbnailKey) -> Option<SizedTexture> {
        self.textures.get(subject)?.as_ref().map(SizedTexture::from_handle)
    }

    /// Has the thumbnail made, unless that has been asked for already.
    pub fn request_thumbnail(&mut self, subject: ThumbnailKey, held_kernels: &BTreeSet<PathBuf>) {
        let Some(thumbnails) = &self.thumbnails else { return };
        self.textures.entry(subject).or_insert_with_key(|subject| {
            thumbnails.request(subject.clone(), held_kernels.clone());
            None
        });
    }

    pub fn receive(&mut self, ctx: &egui::Context) {
        for (subject, picture) in self.thumbnails.iter().flat_map(Thumbnails::finished) {
            self.textures.insert(
                subject,
                Some(ctx.load_texture("thumbnail", picture, TextureOptions::LINEAR)),
            );
        }
    }

    pub fn forget(&mut self, changed: &Path) {
        self.textures.retain(|(_, origin), _| origin.path() != changed);
    }

    /// A new device has none of the old one's textures.
    pub fn forget_textures(&mut self) {
        self.textures.clear();
    }
}

pub fn new_effect() -> Content {
    Effect { emitters: vec![new_emitter()], ..Effect::default() }.into()
}

/// The format's own defaults emit nothing, and a new emitter has to show at once.
pub fn new_emitter() -> Emitter {
    Effect::from_ron(include_str!("new_effect.ron"))
        .expect("a test adds an emitter")
        .emitters
        .remove(0)
}
