//! Draws thumbnails on threads and a device of their own, so that none can hold up the viewport.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::ColorImage;
use image::{DynamicImage, ImageBuffer, RgbaImage};
use mote_assets::{Assets, LoadedAssets};
use mote_effect::FileKind;
use mote_export::OffscreenRenderer;
use mote_runtime::authoring::{Bundle, Channels};
use mote_stage::Gpu;

use super::render_thumbnail::{SIDE, render_thumbnail};
use super::source::ThumbnailKey;
use crate::options::Options;

/// How long an effect whose kernel may have stopped the GPU is left alone, unless it changes.
const QUARANTINE: Duration = Duration::from_secs(24 * 3600);

/// The device is closed after this long with nothing to draw.
const IDLE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Queue {
    /// What the last frame asked for, in order.
    waiting: Vec<ThumbnailKey>,
    in_progress: Vec<ThumbnailKey>,
    finished: Vec<(ThumbnailKey, Option<ColorImage>)>,
    /// The kernels that no thumbnail may run.
    held_kernels: BTreeSet<PathBuf>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
}

/// One thread draws effects and models, and another decodes textures, so that they never wait behind a slow effect.
pub struct Thumbnails(Arc<Shared>);

impl Thumbnails {
    pub fn start(ctx: &egui::Context, options: &Options, cache_folder: &Path) -> Self {
        let shared = Arc::<Shared>::default();
        for takes_textures in [true, false] {
            let (ctx, shared) = (ctx.clone(), shared.clone());
            let (options, cache_folder) = (options.clone(), cache_folder.to_owned());
            let renderer = ThumbnailRenderer { options, cache_folder, offscreen: None };
            std::thread::spawn(move || shared.serve(&ctx, renderer, takes_textures));
        }
        Self(shared)
    }

    /// Replaces all earlier requests, and returns the finished thumbnails. `None` is one that failed.
    pub fn exchange(
        &self,
        mut wanted: Vec<ThumbnailKey>,
        held_kernels: &BTreeSet<PathBuf>,
    ) -> Vec<(ThumbnailKey, Option<ColorImage>)> {
        let mut queue = self.0.lock();
        wanted.retain(|it| {
            !queue.in_progress.contains(it) && queue.finished.iter().all(|(done, _)| done != it)
        });
        if queue.waiting != wanted {
            self.0.wake.notify_all();
        }
        queue.waiting = wanted;
        queue.held_kernels.clone_from(held_kernels);
        std::mem::take(&mut queue.finished)
    }
}

impl Drop for Thumbnails {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.wake.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, ctx: &egui::Context, mut renderer: ThumbnailRenderer, takes_textures: bool) {
        let next = |queue: &Queue| {
            queue
                .waiting
                .iter()
                .position(|(kind, _)| (*kind == FileKind::Texture) == takes_textures)
        };
        loop {
            let patience = if renderer.offscreen.is_some() { IDLE } else { Duration::MAX };
            let woken = self.wake.wait_timeout_while(self.lock(), patience, |it| {
                !it.is_closed && next(it).is_none()
            });
            let (mut queue, _) = woken.unwrap_or_else(PoisonError::into_inner);
            if queue.is_closed {
                return;
            }
            let key = next(&queue).map(|at| queue.waiting.remove(at));
            queue.in_progress.extend(key.clone());
            let held = queue.held_kernels.clone();
            drop(queue);
            let Some(key) = key else {
                renderer.offscreen = None;
                continue;
            };
            let picture = renderer.thumbnail(&key, &held).map(|picture| {
                let size = [picture.width(), picture.height()].map(|side| side as usize);
                ColorImage::from_rgba_unmultiplied(size, &picture)
            });
            let mut queue = self.lock();
            queue.in_progress.retain(|other| *other != key);
            queue.finished.push((key, picture));
            drop(queue);
            ctx.request_repaint();
        }
    }
}

struct ThumbnailRenderer {
    options: Options,
    cache_folder: PathBuf,
    /// Open only while there is work.
    offscreen: Option<OffscreenRenderer>,
}

impl ThumbnailRenderer {
    fn thumbnail(
        &mut self,
        (kind, source): &ThumbnailKey,
        held: &BTreeSet<PathBuf>,
    ) -> Option<RgbaImage> {
        let name = source.path().to_str()?;
        match kind {
            FileKind::Texture => texture_thumbnail(name),
            FileKind::Model => {
                let level = Some(Assets::model(Path::new(""), name).ok()?.into());
                self.render_bundle(&Bundle { level, ..Bundle::default() })
            }
            FileKind::Effect => self.document(source.path(), held),
            FileKind::Kernel | FileKind::VectorField => None,
        }
    }

    /// The cache has a PNG for each document, and a text file with its fingerprint. The fingerprint is
    /// written first, so one without a PNG marks a render that crashed or hung.
    fn document(&mut self, path: &Path, held: &BTreeSet<PathBuf>) -> Option<RgbaImage> {
        let document = Assets::open(path).ok()?;
        let mut assets =
            Assets::new(self.options.compiler.clone(), self.options.kernel_folder.clone());
        let loaded = assets.load(&document.content, document.folder());
        let [file, note] = ["png", "txt"]
            .map(|extension| self.cache_folder.join(format!("{}.{extension}", digest(path))));
        let state = fingerprint(&document.text, &loaded);
        let own_kernels: Vec<_> =
            loaded.kernels.values().filter_map(|it| it.path.as_ref()).collect();
        if fs::read_to_string(&note).is_ok_and(|noted| noted == state) {
            if let Ok(picture) = image::open(&file) {
                return Some(picture.into_rgba8());
            }
            if !own_kernels.is_empty()
                && note.metadata().ok()?.modified().ok()?.elapsed().ok()? < QUARANTINE
            {
                return None;
            }
        }
        if own_kernels.iter().any(|kernel| held.contains(*kernel)) {
            return None;
        }
        fs::remove_file(&file).ok();
        let noted = fs::create_dir_all(&self.cache_folder).and_then(|()| fs::write(&note, state));
        let picture = self.render_bundle(&loaded.bundle)?;
        if noted.is_err() || mote_export::save_png(&picture, &file).is_err() {
            tracing::warn!("cannot keep thumbnails in {}", self.cache_folder.display());
        }
        Some(picture)
    }

    fn render_bundle(&mut self, bundle: &Bundle) -> Option<RgbaImage> {
        let mut renderer = self.offscreen.take().or_else(|| {
            let gpu = Gpu::new(self.options.adapter.as_deref()).ok()?;
            let mut renderer = OffscreenRenderer::new(&gpu, &Bundle::default()).ok()?;
            // A software adapter shares its cores with the viewport.
            let mut budget = mote_runtime::Budget::default();
            budget.particles = gpu.is_software().then_some(60_000);
            renderer.player.set_budget(budget);
            Some(renderer)
        })?;
        let picture = render_thumbnail(&mut renderer, bundle).ok()?;
        self.offscreen = Some(renderer);
        picture
    }
}

/// Changes with the document and with any file that it uses.
fn fingerprint(text: &str, loaded: &LoadedAssets) -> String {
    let stamps: Vec<_> = loaded
        .watched
        .iter()
        .map(|file| file.metadata().and_then(|it| it.modified()).ok())
        .collect();
    digest((env!("CARGO_PKG_VERSION"), text, stamps))
}

fn digest(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(value))
}

fn texture_thumbnail(name: &str) -> Option<RgbaImage> {
    let picture = Assets::texture(Path::new(""), name).ok()?;
    let [width, height] = picture.size();
    let whole = match picture.channels().clone() {
        Channels::Bytes(all) => {
            DynamicImage::ImageRgba8(ImageBuffer::from_raw(width, height, all)?)
        }
        Channels::Words(all) => {
            DynamicImage::ImageRgba16(ImageBuffer::from_raw(width, height, all)?)
        }
        Channels::Floats(all) => {
            mote_export::to_straight_srgb(&ImageBuffer::from_raw(width, height, all)?).into()
        }
        _ => return None,
    };
    Some(whole.thumbnail(SIDE, SIDE).into_rgba8())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::AssetSource;

    #[test]
    fn an_effect_is_drawn_again_when_it_changes_and_never_with_a_held_kernel() {
        let folder = tempfile::tempdir().unwrap();
        let [effect, kernel] = ["fire.ron", "still.wgsl"].map(|name| folder.path().join(name));
        fs::write(&kernel, "fn update(p: ptr<function, Particle>, ctx: Context) {}").unwrap();
        let mut renderer = ThumbnailRenderer {
            options: Options::default(),
            cache_folder: folder.path().join("cache"),
            offscreen: None,
        };
        let mut middle = |color: &str, held: &[&PathBuf]| {
            let emitter = format!(
                r#"emission: [Burst(count: 1)], kernels: [Kernel(file: "still.wgsl")], look: Look(color: {color})"#
            );
            fs::write(&effect, format!("Effect(version: 1, stage: Stage(tone_map: Off), emitters: [Emitter({emitter})])"))
                .unwrap();
            let held = held.iter().copied().cloned().collect();
            let picture = renderer
                .thumbnail(&(FileKind::Effect, AssetSource::File(effect.clone())), &held)?;
            Some(picture.get_pixel(SIDE / 2, SIDE / 2).0.map(|channel| channel > 128))
        };
        assert_eq!(middle("(1, 0, 0, 1)", &[]), Some([true, false, false, true]));
        assert_eq!(middle("(0, 1, 0, 1)", &[&kernel]), None);
        assert_eq!(middle("(0, 1, 0, 1)", &[]), Some([false, true, false, true]));
        assert_eq!(
            middle("(0, 1, 0, 1)", &[&kernel]),
            Some([false, true, false, true]),
            "it is in the cache"
        );
    }
}
