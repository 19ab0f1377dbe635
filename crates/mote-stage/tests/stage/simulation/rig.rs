use std::{
    fs,
    ops::{Deref, DerefMut},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use glam::Vec3;
use mote_assets::Assets;
use mote_effect::{Diagnostic, Document};
use mote_kernel::Compiler;
use mote_playback::Player;
use mote_runtime::{
    Budget, ColliderId, ColliderShape, EmitterStats, Engine, Instance, InstanceId, LoadedEffect,
    Transform,
    authoring::{BuildPolicy, Bundle, EngineExt, FluidCells, Particle},
};
use mote_stage::Gpu;

/// The software adapter takes seconds to build a pipeline, so the tests take turns with one player and one engine.
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(None).unwrap());
static PLAYER: LazyLock<Mutex<Player>> = LazyLock::new(|| Mutex::new(Player::new(&GPU)));
static ENGINE: LazyLock<Mutex<Engine>> =
    LazyLock::new(|| Mutex::new(Engine::new(&GPU.device, &GPU.queue)));

/// An effect with these fields, in a folder with `files`.
pub fn bundle_with(fields: &str, files: &[(&str, &[u8])]) -> Bundle {
    document_with(&format!("Effect(version: 1, {fields})"), files)
}

pub fn document_with(text: &str, files: &[(&str, &[u8])]) -> Bundle {
    let (bundle, diagnostics) = diagnosed(text, files);
    assert_eq!(diagnostics, []);
    bundle
}

pub fn diagnosed(text: &str, files: &[(&str, &[u8])]) -> (Bundle, Vec<Diagnostic>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let document = Document::parse(&folder.path().join("test.ron"), text.into()).unwrap();
    let loaded = Assets::new(Compiler::default(), None).load(&document.content, document.folder());
    let diagnostics = loaded.located(&document);
    (loaded.bundle, diagnostics)
}

pub fn bundle(fields: &str) -> Bundle {
    bundle_with(fields, &[])
}

/// The fields of an effect with one emitter.
pub fn one(emitter_fields: &str) -> String {
    format!("emitters: [Emitter({emitter_fields})]")
}

/// A player of one bundle, from time 0.
pub struct Rig(MutexGuard<'static, Player>);

impl Rig {
    pub fn of(bundle: &Bundle) -> Self {
        let mut player = PLAYER.lock().unwrap_or_else(PoisonError::into_inner);
        player.set_budget(Budget::default());
        player.keep_checkpoints(0);
        player.set_path(None);
        player.set_viewer(None);
        player.clear_triggers();
        player.load(bundle).unwrap();
        player.seek(0.0);
        Self(player)
    }

    pub fn new(effect_fields: &str) -> Self {
        Self::of(&bundle(effect_fields))
    }

    /// On a player of its own, whose pool no earlier test has grown.
    pub fn alone(effect_fields: &str) -> Self {
        let mut player = Player::new(&GPU);
        player.load(&bundle(effect_fields)).unwrap();
        player.keep_checkpoints(0);
        let player: &Mutex<Player> = Box::leak(Box::new(Mutex::new(player)));
        Self(player.lock().unwrap())
    }

    pub fn emitter(fields: &str) -> Self {
        Self::new(&one(fields))
    }

    /// Seeks, and gives the first instance's particles by emitter.
    pub fn all_at(&mut self, time: f64) -> Vec<Vec<Particle>> {
        self.seek(time);
        self.all()
    }

    pub fn at(&mut self, time: f64) -> Vec<Particle> {
        self.all_at(time).swap_remove(0)
    }

    pub fn all(&mut self) -> Vec<Vec<Particle>> {
        self.settle().unwrap();
        let all = self.particles().unwrap().swap_remove(0);
        let alive: Vec<_> =
            (0..all.len()).map(|emitter| self.stats(emitter).alive as usize).collect();
        assert_eq!(
            alive,
            all.iter().map(Vec::len).collect::<Vec<_>>(),
            "the counts are the particles'"
        );
        all
    }

    /// Plays from 0 in frames, as the editor does: no frame waits for the GPU's reports.
    pub fn play(&mut self, seconds: f64, fps: f64) -> Vec<Vec<Particle>> {
        self.seek(0.0);
        while self.time() < seconds {
            self.work(Duration::MAX).unwrap();
            let left = seconds - self.time();
            self.advance(left.min(1.0 / fps));
        }
        self.all()
    }

    pub fn stats(&self, emitter: usize) -> EmitterStats {
        self.instances().next().unwrap().1.emitters().nth(emitter).unwrap().1
    }
}

impl Deref for Rig {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.0
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.0
    }
}

/// The engine as a game holds it.
pub struct Game {
    pub engine: MutexGuard<'static, Engine>,
    spawned: Vec<InstanceId>,
    colliders: Vec<ColliderId>,
}

impl Game {
    pub fn new() -> Self {
        let mut engine = ENGINE.lock().unwrap_or_else(PoisonError::into_inner);
        engine.set_budget(Budget::default());
        engine.set_level(None);
        Self { engine, spawned: Vec::new(), colliders: Vec::new() }
    }

    pub fn load(&self, effect_fields: &str) -> LoadedEffect {
        let bundle = bundle(effect_fields);
        let prepared = bundle.lone_effect().unwrap();
        self.engine.compiler().compile(prepared, &BuildPolicy::Now).unwrap()
    }

    pub fn spawn(&mut self, effect: &LoadedEffect) -> InstanceId {
        *self.spawned.push_mut(self.engine.spawn(effect, Transform::IDENTITY))
    }

    pub fn add_collider(&mut self, shape: &ColliderShape, place: Transform) -> ColliderId {
        *self.colliders.push_mut(self.engine.add_collider(shape, place))
    }

    pub fn start(&mut self, effect_fields: &str) -> InstanceId {
        let id = self.spawn(&self.load(effect_fields));
        self.frame(0.0);
        id
    }

    pub fn instance(&mut self, id: InstanceId) -> &mut Instance {
        self.engine.instance_mut(id).unwrap()
    }

    pub fn frame(&mut self, seconds: f64) {
        self.engine.advance(Duration::from_secs_f64(seconds));
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        self.engine.simulate(&mut encoder);
        GPU.queue.submit([encoder.finish()]);
        GPU.wait().unwrap();
        while self.engine.apply_readbacks() {
            GPU.wait().unwrap();
        }
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame(1.0 / 60.0));
    }

    pub fn stats(&mut self, id: InstanceId) -> EmitterStats {
        self.instance(id).emitters().next().unwrap().1
    }

    /// Those of the instance's first emitter.
    pub fn particles(&self, id: InstanceId) -> Vec<Particle> {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        let snapshot = self.engine.snapshot(&mut encoder, &[id], u32::MAX);
        GPU.queue.submit([encoder.finish()]);
        snapshot.particles(&GPU.read(&snapshot.staging).unwrap()).swap_remove(0).swap_remove(0)
    }

    /// The instance's first fluid.
    pub fn fluid(&self, id: InstanceId) -> FluidCells {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        let snapshot = self.engine.snapshot_fluids(&mut encoder, id, true).swap_remove(0);
        GPU.queue.submit([encoder.finish()]);
        snapshot.read(|buffer| GPU.read(buffer)).unwrap()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.spawned.iter().for_each(|id| self.engine.remove(*id));
        self.colliders.iter().for_each(|id| self.engine.remove_collider(*id));
    }
}

#[track_caller]
pub fn assert_near(got: f32, wanted: f32, within: f32) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_at(got: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(got.distance(wanted) <= within, "{got} is not within {within} of {wanted}");
}

/// The share of `particles` that pass `test`.
pub fn share(particles: &[Particle], test: impl Fn(&Particle) -> bool) -> f32 {
    particles.iter().filter(|particle| test(particle)).count() as f32 / particles.len() as f32
}

/// A binary glTF model of `triangles`.
pub fn glb(triangles: &[[Vec3; 3]]) -> Vec<u8> {
    let data: &[u8] = bytemuck::cast_slice(triangles);
    let points = || triangles.iter().flatten().copied();
    let (low, high) = (points().reduce(Vec3::min).unwrap(), points().reduce(Vec3::max).unwrap());
    let mut json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":{},"type":"VEC3","min":{:?},"max":{:?}}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"buffers":[{{"byteLength":{length}}}]}}"#,
        triangles.len() * 3,
        low.to_array(),
        high.to_array(),
        length = data.len(),
    );
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let word = |length: usize| (length as u32).to_le_bytes();
    let header =
        [*b"glTF", word(2), word(28 + json.len() + data.len()), word(json.len()), *b"JSON"];
    [header.as_flattened(), json.as_bytes(), &word(data.len()), b"BIN\0", data].concat()
}
