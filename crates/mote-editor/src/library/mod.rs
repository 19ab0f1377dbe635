//! The effects and files that there are to choose from, and their thumbnails.

mod render_thumbnail;
mod source;
mod thumbnails;

pub use source::{AssetSource, ThumbnailKey};

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use egui::load::SizedTexture;
use egui::{TextureHandle, TextureOptions};
use mote_effect::{Content, Effect, Emitter};

use crate::options::Options;
use thumbnails::Thumbnails;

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
    first_emitter(include_str!("new_effect.ron"))
}

/// One still particle that is drawn as a large generated mesh.
pub fn new_mesh_emitter() -> Emitter {
    first_emitter(include_str!("new_mesh.ron"))
}

/// One still particle that is drawn as a decal.
pub fn new_decal_emitter() -> Emitter {
    first_emitter(include_str!("new_decal.ron"))
}

fn first_emitter(effect: &str) -> Emitter {
    Effect::from_ron(effect).expect("a test adds each kind of emitter").emitters.remove(0)
}
