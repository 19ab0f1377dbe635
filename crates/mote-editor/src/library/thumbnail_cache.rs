//! The thumbnails that are on the GPU. Only those in sight are made, and only the latest shown are kept.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use egui::load::SizedTexture;
use egui::{TextureHandle, TextureOptions};

use super::ThumbnailKey;
use super::thumbnails::Thumbnails;
use crate::options::Options;

/// Some 140 MB of textures, and more than a 4K screen shows.
const MAX_KEPT: usize = 1000;

#[derive(Default)]
pub struct ThumbnailCache {
    /// With the frame in which each was last shown. `None` for one that could not be made.
    textures: HashMap<ThumbnailKey, (Option<TextureHandle>, Cell<u64>)>,
    /// What this frame's panels have asked for.
    wanted: Vec<ThumbnailKey>,
    frame: u64,
    threads: Option<Thumbnails>,
}

impl ThumbnailCache {
    pub fn start(&mut self, ctx: &egui::Context, options: &Options, cache_folder: &Path) {
        if self.threads.is_none() {
            self.threads = Some(Thumbnails::start(ctx, options, cache_folder));
            ctx.request_repaint();
        }
    }

    pub fn get(&self, key: &ThumbnailKey) -> Option<SizedTexture> {
        let (texture, last_shown) = self.textures.get(key)?;
        last_shown.set(self.frame);
        texture.as_ref().map(SizedTexture::from_handle)
    }

    /// Has the thumbnail made, for as long as each frame asks again.
    pub fn request(&mut self, key: ThumbnailKey) {
        if !self.textures.contains_key(&key) && !self.wanted.contains(&key) {
            self.wanted.push(key);
        }
    }

    /// Takes the finished thumbnails, and hands this frame's requests to the threads.
    pub fn end_frame(&mut self, ctx: &egui::Context, held_kernels: &BTreeSet<PathBuf>) {
        let wanted = std::mem::take(&mut self.wanted);
        self.frame += 1;
        let Some(threads) = &self.threads else { return };
        for (key, picture) in threads.exchange(wanted, held_kernels) {
            let texture =
                picture.map(|it| ctx.load_texture("thumbnail", it, TextureOptions::LINEAR));
            self.textures.insert(key, (texture, Cell::new(self.frame)));
            ctx.request_repaint();
        }
        if self.textures.len() > MAX_KEPT {
            let mut frames: Vec<_> = self.textures.values().map(|(_, it)| it.get()).collect();
            let oldest_kept = *frames.select_nth_unstable(MAX_KEPT / 4).1;
            self.textures.retain(|_, (_, last_shown)| last_shown.get() >= oldest_kept);
        }
    }

    pub fn forget(&mut self, changed: &[PathBuf]) {
        if !changed.is_empty() {
            let changed: BTreeSet<_> = changed.iter().map(PathBuf::as_path).collect();
            self.textures.retain(|(_, source), _| !changed.contains(source.path()));
        }
    }

    /// A new device has none of the old one's textures.
    pub fn clear(&mut self) {
        self.textures.clear();
    }
}
