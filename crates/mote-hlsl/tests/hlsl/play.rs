//! Plays effects with kernels of their own on the GPU.

use std::{fs, sync::Arc, sync::LazyLock};

use mote_assets::{Assets, LoadedAssets};
use mote_effect::{Content, Effect};
use mote_playback::Player;
use mote_runtime::{
    EmitterStats, LoadError,
    authoring::{Bundle, InstanceExt, Particle},
};
use mote_stage::Gpu;
use tempfile::TempDir;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(None).unwrap());

pub struct Play {
    pub folder: TempDir,
    pub player: Player,
    pub bundle: Bundle,
}

impl Play {
    pub fn empty(gpu: &Gpu, files: &[(&str, &str)]) -> Self {
        let play = Self {
            folder: TempDir::new().unwrap(),
            player: Player::new(gpu),
            bundle: Bundle::default(),
        };
        files.iter().for_each(|(name, text)| play.write(name, text));
        play
    }

    /// `emitters` is what stands in the effect's list of them.
    pub fn new(emitters: &str, files: &[(&str, &str)]) -> Self {
        let mut play = Self::empty(&GPU, files);
        play.load(emitters).unwrap();
        play
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn read(&self, emitters: &str) -> LoadedAssets {
        let effect = Effect::from_ron(&format!("Effect(version: 1, emitters: [{emitters}])"));
        let content = Content::Effect(Arc::new(effect.unwrap_or_else(|error| panic!("{error:#}"))));
        let mut assets = Assets::new(crate::compiler(), Some(self.folder.path().to_owned()));
        assets.load(&content, self.folder.path())
    }

    /// Reads every file again, and plays on.
    pub fn load(&mut self, emitters: &str) -> Result<(), LoadError> {
        let loaded = self.read(emitters);
        if let Some(error) = loaded.diagnostics.iter().find(|it| it.is_error()) {
            panic!("{error:#}");
        }
        assert_eq!(loaded.faults, []);
        self.bundle = loaded.bundle;
        self.player.load(&self.bundle)
    }

    /// Each emitter's living particles at `time`.
    pub fn all_at(&mut self, time: f64) -> Vec<Vec<Particle>> {
        self.player.seek(time);
        self.all_after(0.0)
    }

    pub fn all_after(&mut self, seconds: f64) -> Vec<Vec<Particle>> {
        self.player.advance(seconds);
        self.player.settle().unwrap();
        self.player.particles().unwrap().remove(0)
    }

    /// The first emitter's living particles at `time`.
    pub fn at(&mut self, time: f64) -> Vec<Particle> {
        self.all_at(time).remove(0)
    }

    pub fn after(&mut self, seconds: f64) -> Vec<Particle> {
        self.all_after(seconds).remove(0)
    }

    /// The first emitter's figures.
    pub fn stats(&self) -> EmitterStats {
        self.player.instances().next().unwrap().1.emitters().next().unwrap().1
    }

    /// Each call of `debug`: its text, its count, and its lowest and highest value.
    pub fn debugged(&self) -> Vec<(String, u32, Vec<f64>, Vec<f64>)> {
        let readings = self.player.instances().next().unwrap().1.debug_readings();
        readings.map(|(_, it)| (it.site.expression, it.calls, it.min, it.max)).collect()
    }
}

#[track_caller]
pub fn assert_near(found: glam::Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 1e-3), "{found} is not {wanted:?}");
}
