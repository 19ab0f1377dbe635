//! The effects that ship in `effects/`.

mod campfire;
mod chain_lightning;
mod explosion;
mod fluids;
mod knight;
mod projectile;
mod rain;
mod shield;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use glam::Vec3;
use image::Rgba32FImage;
use mote_assets::{Assets, built_in};
use mote_effect::{Document, Emitter, FileKind, Overrides, ParameterValue, Value};
use mote_export::OffscreenRenderer;
use mote_kernel::Compiler;
use mote_playback::Trigger;
use mote_runtime::{
    EmitterStats,
    authoring::{Bundle, Particle},
};
use mote_stage::{Camera, Gpu, StageSettings};

fn load(document: &Document) -> Bundle {
    static ASSETS: LazyLock<Mutex<Assets>> = LazyLock::new(|| {
        let hlsl = mote_hlsl::Hlsl::new(env!("CARGO_BIN_EXE_mote"));
        Mutex::new(Assets::new(Compiler::with_hlsl(hlsl), None))
    });
    let loaded = ASSETS.lock().unwrap().load(&document.content, document.folder());
    assert_eq!(loaded.located(document), []);
    loaded.bundle
}

fn shipped(name: &str) -> Bundle {
    load(&built_in::document(&format!("builtin:{name}.ron")).unwrap())
}

/// A scene with an instance of a shipped effect for each set of further fields.
fn placed(name: &str, instances: impl IntoIterator<Item = String>) -> Bundle {
    let instance = |fields| format!(r#"Instance(effect: "builtin:{name}.ron", {fields}),"#);
    let instances: String = instances.into_iter().map(instance).collect();
    let text = format!("Scene(version: 1, instances: [{instances}])");
    load(&Document::parse(Path::new("scene.ron"), text).unwrap())
}

/// `bundle`, with a change made to each emitter.
fn edited(mut bundle: Bundle, edit: impl Fn(&mut Emitter)) -> Bundle {
    for prepared in bundle.effects.values_mut() {
        Arc::make_mut(&mut prepared.effect).emitters.iter_mut().for_each(&edit);
    }
    bundle
}

/// `bundle` with no prewarming, which is most of the cost of a short test.
fn cold(mut bundle: Bundle) -> Bundle {
    for prepared in bundle.effects.values_mut() {
        Arc::make_mut(&mut prepared.effect).prewarm = 0.0;
    }
    bundle
}

/// The software adapter takes seconds to build a pipeline, so the tests take turns with one renderer.
struct Set(MutexGuard<'static, OffscreenRenderer>);

type SharedRenderer = LazyLock<Mutex<OffscreenRenderer>>;

const fn shared_renderer() -> SharedRenderer {
    LazyLock::new(|| {
        Mutex::new(OffscreenRenderer::new(&Gpu::new(None).unwrap(), &Bundle::default()).unwrap())
    })
}

impl Set {
    fn playing(bundle: &Bundle) -> Self {
        static RENDERER: SharedRenderer = shared_renderer();
        Self::playing_on(&RENDERER, bundle)
    }

    fn playing_on(renderer: &'static SharedRenderer, bundle: &Bundle) -> Self {
        let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
        renderer.player.set_path(None);
        renderer.player.set_viewer(None);
        renderer.player.clear_triggers();
        renderer.load(bundle).unwrap();
        renderer.player.seek(0.0);
        Self(renderer)
    }

    fn seek(&mut self, time: f64) {
        self.0.player.seek(time);
        self.0.player.settle().unwrap();
    }

    /// Plays on at 30 frames a second.
    fn play(&mut self, frames: u32) {
        self.0.player.settle().unwrap();
        for _ in 0..frames {
            self.0.player.advance(1.0 / 30.0);
            self.0.player.settle().unwrap();
        }
    }

    /// Those of every emitter of every instance.
    fn all_stats(&self) -> Vec<EmitterStats> {
        self.0.player.instances().flat_map(|(_, it)| it.emitters().map(|(_, it)| it)).collect()
    }

    /// One emitter's, for each instance.
    fn stats(&self, emitter: &str) -> Vec<EmitterStats> {
        let all = self.0.player.instances().flat_map(|(_, it)| it.emitters());
        all.filter_map(|(name, stats)| (name == emitter).then_some(stats)).collect()
    }

    /// One emitter's, for each instance.
    fn particles(&self, emitter: &str) -> Vec<Vec<Particle>> {
        let (_, first) = self.0.player.instances().next().unwrap();
        let index = first.emitters().position(|(name, _)| name == emitter).unwrap();
        self.0.player.particles().unwrap().into_iter().map(|mut it| it.swap_remove(index)).collect()
    }

    fn render(&mut self, camera: &Camera) -> Rgba32FImage {
        self.0.render(camera, &StageSettings::raw(), [128; 2]).unwrap();
        self.0.read_linear().unwrap()
    }
}

fn facing(eye: [f32; 3], target: [f32; 3]) -> Camera {
    Camera::looking_at(Vec3::from(eye), Vec3::from(target))
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn shipped_names() -> Vec<String> {
    let stem = |name: &String| name["builtin:".len()..name.len() - ".ron".len()].to_owned();
    built_in::names(FileKind::Effect).iter().map(stem).collect()
}

#[test]
fn every_shipped_effect_is_drawn_and_loses_no_particle() {
    const MOMENTS: [f64; 5] = [0.02, 0.3, 0.6, 1.2, 2.4];
    /// Once it is seen with this many particles, an effect has shown enough, and is slow in software.
    const CROWD: u64 = 50_000;
    const LEAST_LIT: usize = 100;
    /// This test is so long that the others would spend minutes waiting for their turns.
    static OWN: SharedRenderer = shared_renderer();
    let names = shipped_names();
    assert!(names.len() >= 16);
    let mut largest_crowd = 0;
    for name in names {
        let mut set = Set::playing_on(&OWN, &cold(shipped(&name).with_coarse_fluids(16)));
        let mut most_lit = 0;
        for time in MOMENTS {
            set.seek(time);
            if let Some([low, high]) = set.0.player.bounds().unwrap() {
                let mut camera = Camera::default();
                camera.frame(low, high, 1.0);
                let image = set.render(&camera);
                assert!(image.iter().all(|it| it.is_finite()), "{name} draws a NaN");
                let lit = image.pixels().filter(|it| it.0[..3].iter().any(|it| *it > 0.01));
                most_lit = most_lit.max(lit.count());
            }
            let alive: u64 = set.all_stats().iter().map(|it| it.alive).sum();
            largest_crowd = largest_crowd.max(alive);
            if alive > CROWD && most_lit > LEAST_LIT {
                break;
            }
        }
        assert!(most_lit > LEAST_LIT, "{name} lights only {most_lit} pixels");
        for stats in set.all_stats() {
            assert_eq!((stats.dropped, stats.non_finite), (0, 0), "{name}");
        }
    }
    assert!(largest_crowd >= 3_000_000, "the showpiece has millions");
}

#[test]
fn the_portal_is_the_same_in_both_languages() {
    let [wgsl, hlsl] = ["portal", "portal_hlsl"].map(|name| {
        let mut set = Set::playing(&shipped(name));
        set.seek(0.2);
        assert_eq!(set.stats("ring")[0].spawned, 60_000);
        set.particles("ring").swap_remove(0)
    });
    assert_eq!(wgsl.len(), hlsl.len());
    for (a, b) in wgsl.iter().zip(&hlsl) {
        assert!(a.position.distance(b.position) < 1e-3, "{a:?} is not {b:?}");
        let [a, b] = [a, b].map(|it| glam::Vec4::from(it.color.unwrap()));
        assert!(a.abs_diff_eq(b, 0.01), "{a} is not {b}");
    }
}

#[test]
fn with_automatic_off_the_muzzle_flash_fires_only_on_its_trigger() {
    let manual = placed("muzzle_flash", [r#"overrides: {"Automatic": false}"#.to_owned()]);
    let mut set = Set::playing(&manual);
    set.0.player.add_trigger(Trigger::new("fire", 0.3));
    set.seek(1.0);
    assert_eq!(["core", "tracer", "casings"].map(|it| set.stats(it)[0].spawned), [1; 3]);
}

#[test]
fn every_shipped_file_is_in_the_saved_form_and_in_the_manual() {
    let page = fs::read_to_string(repository().join("docs/library.md")).unwrap();
    for name in shipped_names() {
        let file = repository().join(format!("effects/{name}.ron"));
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        assert!(Document::load(&file).unwrap().content.to_ron() == text, "run mote fmt on {name}");
        assert!(page.contains(&format!("(../effects/{name}.ron)")), "the manual lacks {name}");
    }
}

#[test]
fn in_a_pit_the_fountains_jet_falls_to_its_own_basin() {
    let mut set = Set::playing(&placed("fountain", ["position: (8, -3, 0)".to_owned()]));
    set.seek(0.0);
    for name in ["jet", "crown"] {
        let heights: Vec<_> = set.particles(name)[0].iter().map(|it| it.position.y).collect();
        assert!(heights.iter().filter(|y| **y < -2.8).count() > 200, "{name}");
        assert!(heights.iter().all(|y| *y >= -3.001), "{name}");
    }
}

#[test]
fn every_shipped_effect_has_parameters_that_are_described_and_change_it() {
    for name in shipped_names() {
        let document = built_in::document(&format!("builtin:{name}.ron")).unwrap();
        if document.content.scene().is_some() {
            continue;
        }
        let bundle = load(&document);
        let prepared = bundle.lone_effect().unwrap();
        let (effect, uniforms) = (&prepared.effect, &prepared.resources);
        assert!(!effect.parameters.is_empty(), "{name} offers a designer nothing");
        let usual = effect.driven(&Overrides::new(), uniforms);
        for parameter in &effect.parameters {
            let other = match parameter.value {
                ParameterValue::Number { default, min, max } => {
                    Value::Number(if default == max { min } else { max })
                }
                ParameterValue::Vector { max, .. } => Value::Numbers(vec![max; 3]),
                ParameterValue::Color { .. } => Value::Numbers(vec![0.25; 3]),
                ParameterValue::Toggle { default } => Value::Flag(!default),
            };
            let changed = effect.driven(&[(parameter.name.clone(), other)].into(), uniforms);
            assert!(changed != usual, "{name}'s {} does nothing", parameter.name);
            assert_ne!(parameter.description, "", "{name}'s {}", parameter.name);
        }
    }
}
