//! Renders small effects. The camera sees 4 m of the plane z = 0, at 32 pixels a metre.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{Vec2, Vec3, Vec4};
use image::Rgba32FImage;
use mote_effect::Effect;
use mote_playback::Player;
use mote_runtime::{
    Engine, LoadedEffect,
    authoring::{BuildPolicy, Bundle, Channels, EffectBundle, EngineExt, Image, Model, Resources},
};
use mote_stage::{Background, Camera, Frame, Gpu, Scenery, Stage, StageSettings};

pub const SIDE: u32 = 128;
pub const PIXELS_PER_METRE: f32 = 32.0;
pub const DISTANCE: f32 = 4.828_427;

/// The pipelines are slow to build on a software adapter, so the tests take turns with a few sets.
struct TestRenderer {
    gpu: Gpu,
    stage: Stage,
    player: Player,
}

impl TestRenderer {
    fn new(gpu: Gpu) -> Mutex<Self> {
        Mutex::new(Self { stage: Stage::new(&gpu), player: Player::new(&gpu), gpu })
    }
}

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(None).unwrap());
static RENDERER: LazyLock<Mutex<TestRenderer>> = LazyLock::new(|| TestRenderer::new(GPU.clone()));
/// For a test that would wait for the first. A build takes only one core, and the driver's cache serves both.
static SPARE: LazyLock<Mutex<TestRenderer>> = LazyLock::new(|| TestRenderer::new(GPU.clone()));
static BASELINE: LazyLock<Mutex<TestRenderer>> =
    LazyLock::new(|| TestRenderer::new(GPU.baseline().unwrap()));

/// An emitter whose one particle stands still for a second, unless `fields` says otherwise.
pub fn emitter(fields: &str, look: &str) -> String {
    let defaults = [("emission:", "[Burst(count: 1)]"), ("speed:", "0")];
    let missing = defaults.iter().filter(|(name, _)| !fields.contains(name));
    let missing: String = missing.map(|(name, value)| format!("{name} {value}, ")).collect();
    format!("{missing}look: Look({look}), {fields}")
}

/// Uses the kernel that was given as `k`.
pub const KERNEL: &str = "kernels: [Kernel(file: \"k\")]";

/// Sends particles along +X.
pub const RIGHTWARD: &str = "shape: Cone(angle: 0), rotation: (0, 0, -90)";

/// What to render.
#[derive(Clone)]
pub struct TestScene {
    pub emitters: Vec<String>,
    pub colliders: &'static str,
    pub fluids: String,
    pub resources: Resources,
    pub time: f64,
    pub camera: Camera,
    pub size: [u32; 2],
    pub settings: StageSettings,
    /// Uses a device with no optional feature.
    pub baseline: bool,
}

impl TestScene {
    /// The textures `white`, `quadrants` and `ramp`, and the model `cube`, are provided.
    pub fn of(emitters: impl IntoIterator<Item = String>) -> Self {
        let quadrant = |x, y| QUADRANTS[(y / 16 * 2 + x / 16) as usize].map(|it| it as u8 * 255);
        let mut resources = Resources::default();
        resources.models.insert("cube".into(), Arc::new(Model::cuboid(Vec3::ONE)));
        Self {
            emitters: emitters.into_iter().collect(),
            colliders: "",
            fluids: String::new(),
            resources,
            time: 0.0,
            camera: Camera::looking_at(Vec3::Z * DISTANCE, Vec3::ZERO),
            size: [SIDE; 2],
            settings: StageSettings {
                background: Background::Clear,
                level: true,
                ..StageSettings::raw()
            },
            baseline: false,
        }
        .texture("white", [1, 1], |_, _| [255; 4])
        .texture("quadrants", [32, 32], quadrant)
        .texture("ramp", [64, 1], |x, _| [255, 255, 255, x as u8 * 4 + 2])
    }

    /// One still particle at the origin.
    pub fn sprite(look: &str) -> Self {
        Self::of([emitter("", look)])
    }

    pub fn texture(
        mut self,
        name: &str,
        size: [u32; 2],
        texel: impl Fn(u32, u32) -> [u8; 4],
    ) -> Self {
        let bytes = (0..size[0] * size[1]).flat_map(|at| texel(at % size[0], at / size[0]));
        let image = Image::new(size, Channels::Bytes(bytes.collect())).unwrap();
        self.resources.textures.insert(name.into(), image);
        self
    }

    /// Compiles WGSL that emitters can name as `k`.
    pub fn kernel(self, source: &str) -> Self {
        self.kernel_named("k", source)
    }

    pub fn kernel_named(mut self, name: &str, source: &str) -> Self {
        let kernel = mote_kernel::Compiler::default().compile_source("k.wgsl", source);
        self.resources.kernels.insert(name.into(), kernel.into_result().unwrap());
        self
    }

    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    pub fn from(self, eye: [f32; 3]) -> Self {
        Self { camera: Camera::looking_at(eye.into(), Vec3::ZERO), ..self }
    }

    pub fn among(self, colliders: &'static str) -> Self {
        Self { colliders, ..self }
    }

    pub fn over(self, grey: f32) -> Self {
        self.with(|it| it.background = Background::Flat(Vec3::splat(grey)))
    }

    pub fn with(mut self, change: impl FnOnce(&mut StageSettings)) -> Self {
        change(&mut self.settings);
        self
    }

    pub fn render(&self) -> Rendering {
        self.render_many(1).remove(0)
    }

    /// Plays the effect once, and draws it `count` times.
    pub fn render_many(&self, count: usize) -> Vec<Rendering> {
        self.play(|gpu, stage, player| (0..count).map(|_| self.draw(gpu, stage, player)).collect())
    }

    pub fn draw(&self, gpu: &Gpu, stage: &Stage, player: &mut Player) -> Rendering {
        let frame = Frame::new(gpu, self.size);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let view = stage.begin_lit(
            gpu,
            &mut encoder,
            &frame,
            &self.camera,
            &self.settings,
            |encoder, view| player.gather_lights(encoder, view),
        );
        player.draw(&mut encoder, &view);
        stage.finish(&mut encoder, &frame, &self.settings);
        gpu.queue.submit([encoder.finish()]);
        Rendering(stage.capture_linear(gpu, &frame).unwrap())
    }

    pub fn compile(&self, engine: &Engine) -> LoadedEffect {
        let prepared =
            EffectBundle { effect: self.effect().into(), resources: self.resources.clone() };
        engine.compiler().compile(&prepared, &BuildPolicy::Now).unwrap()
    }

    pub fn effect(&self) -> Effect {
        let named = |(index, fields)| format!("Emitter(name: \"e{index}\", {fields}),");
        let emitters: String = self.emitters.iter().enumerate().map(named).collect();
        // Only stand-ins are solid.
        let colliders = self.colliders.replacen('(', "(stand_in: true, ", 1);
        let text = format!(
            "Effect(version: 1, colliders: [{colliders}], emitters: [{emitters}], fluids: [{}])",
            self.fluids
        );

        Effect::from_ron(&text).unwrap_or_else(|error| panic!("{} in {text}", error.message))
    }

    /// Plays the effect up to its time, and leaves the drawing to `then`.
    pub fn play<T>(&self, then: impl FnOnce(&Gpu, &Stage, &mut Player) -> T) -> T {
        let effect = self.effect();
        let [first, second] = if self.baseline { [&BASELINE; 2] } else { [&RENDERER, &SPARE] };
        let renderer = first.try_lock().or_else(|_| second.lock());
        let TestRenderer { gpu, stage, player } =
            &mut *renderer.unwrap_or_else(PoisonError::into_inner);
        let prepared = EffectBundle { effect: Arc::new(effect), resources: self.resources.clone() };
        let bundle = Bundle::single(prepared);
        stage.set_scenery(gpu, &Scenery::new(&bundle));
        player.load(&bundle).unwrap();
        player.seek(self.time);
        player.settle().unwrap();
        then(gpu, stage, player)
    }
}

pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
pub const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
pub const WHITE: [f32; 4] = [1.0; 4];
pub const CLEAR: [f32; 4] = [0.0; 4];
/// Row by row from the top left.
pub const QUADRANTS: [[f32; 4]; 4] = [RED, GREEN, BLUE, WHITE];

/// Linear light with premultiplied alpha.
#[derive(PartialEq)]
pub struct Rendering(pub Rgba32FImage);

impl Rendering {
    /// The pixel that lies this many metres right of and above the middle.
    pub fn at(&self, x: f32, y: f32) -> Vec4 {
        let place = self.middle() + Vec2::new(x, -y) * PIXELS_PER_METRE;
        self.0.get_pixel(place.x as u32, place.y as u32).0.into()
    }

    #[track_caller]
    pub fn assert_at(&self, x: f32, y: f32, wanted: [f32; 4]) {
        let got = self.at(x, y);
        assert!(got.abs_diff_eq(wanted.into(), 0.025), "at ({x}, {y}): {got}, not {wanted:?}");
    }

    /// The middle pixel, as a PNG holds it.
    pub fn png(&self) -> [u8; 4] {
        mote_export::to_straight_srgb(&self.0).get_pixel(self.0.width() / 2, self.0.height() / 2).0
    }

    pub fn pixels(&self) -> impl Iterator<Item = Vec4> {
        self.0.pixels().map(|pixel| pixel.0.into())
    }

    pub fn max(&self) -> Vec4 {
        self.pixels().fold(Vec4::NEG_INFINITY, Vec4::max)
    }

    pub fn sum(&self) -> Vec4 {
        self.pixels().map(|pixel| pixel.as_dvec4()).sum::<glam::DVec4>().as_vec4()
    }

    /// Checks the left, bottom, right and top of all that was drawn, in metres, to a pixel and a half.
    #[track_caller]
    pub fn assert_bounds(&self, wanted: [f32; 4]) {
        let got = self.bounds();
        assert!(
            got.abs_diff_eq(wanted.into(), 1.5 / PIXELS_PER_METRE),
            "bounds {got}, not {wanted:?}"
        );
    }

    pub fn bounds(&self) -> Vec4 {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for (x, y, _) in self.0.enumerate_pixels().filter(|(.., pixel)| pixel.0 != CLEAR) {
            let corner = Vec2::new(x as f32 - self.middle().x, self.middle().y - y as f32 - 1.0);
            (low, high) = (low.min(corner), high.max(corner + 1.0));
        }
        Vec4::new(low.x, low.y, high.x, high.y) / PIXELS_PER_METRE
    }

    /// The light in which two pictures differ, as a share of this one's.
    pub fn difference(&self, other: &Self) -> f32 {
        let apart =
            self.pixels().zip(other.pixels()).map(|(a, b)| (a - b).truncate().abs().element_sum());
        apart.sum::<f32>() / self.sum().truncate().element_sum()
    }

    fn middle(&self) -> Vec2 {
        Vec2::new(self.0.width() as f32, self.0.height() as f32) / 2.0
    }
}

#[track_caller]
pub fn assert_near(got: f32, wanted: f32, share: f32) {
    assert!(
        (got - wanted).abs() <= wanted.abs() * share,
        "{got} is not within {share} of {wanted}"
    );
}
