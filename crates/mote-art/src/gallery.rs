//! An image of each effect at its best moment.

use std::{env, ops::ControlFlow, sync::Arc};

use anyhow::ensure;
use glam::Vec3;
use image::{DynamicImage, RgbImage, codecs::jpeg::JpegEncoder, imageops::FilterType};
use mote_assets::Assets;
use mote_effect::{ParameterValue, Value};
use mote_export::OffscreenRenderer;
use mote_hlsl::Hlsl;
use mote_kernel::Compiler;
use mote_runtime::{
    Pack, Transform,
    authoring::{Bundle, Path},
};
use mote_stage::{Camera, Gpu, StageSettings};

use crate::repository;

const SIZE: [u32; 2] = [640, 360];
/// The edges of cut-out particles are not antialiased, so the image is drawn this many times larger.
const SUPERSAMPLING: u32 = 2;
const JPEG_QUALITY: u8 = 88;

pub struct GalleryView {
    time: f64,
    eye: [f32; 3],
    target: [f32; 3],
    /// Where the effect is at each time, for one that a game would move.
    flight: Option<fn(f32) -> Vec3>,
}

const fn at(time: f64, eye: [f32; 3], target: [f32; 3]) -> GalleryView {
    GalleryView { time, eye, target, flight: None }
}

fn swoop(time: f32) -> Vec3 {
    let angle = 7.0 * time;
    Vec3::new(3.0 * angle.sin(), 1.5 + 0.5 * (1.3 * angle).sin(), 3.0 * angle.cos())
}

/// By the name of the effect's file.
pub const VIEWS: &[(&str, GalleryView)] = &[
    ("attractor", at(2.0, [3.4, 4.6, 4.4], [0.0, 2.1, 0.0])),
    ("black_hole", at(1.5, [0.0, 3.0, 6.6], [0.0, 1.9, 0.0])),
    ("blade_trail", at(0.58, [0.9, 2.3, 3.3], [0.0, 1.1, 0.2])),
    ("bonfire", at(1.5, [3.4, 1.7, 5.6], [0.0, 1.9, 0.0])),
    ("camp", at(0.5, [20.0, 8.0, 29.0], [0.0, -3.0, 0.0])),
    ("campfire", at(1.3, [1.7, 1.15, 2.4], [0.0, 0.75, 0.0])),
    ("chain_lightning", at(2.67, [0.3, 1.9, 4.7], [0.0, 1.1, 0.0])),
    ("dissolve", at(1.25, [2.5, 1.3, 1.4], [0.0, 1.1, -0.45])),
    ("dust", at(0.4, [2.9, 1.4, 4.8], [0.0, 1.2, 0.0])),
    ("explosion", at(0.72, [6.0, 2.0, 8.8], [0.0, 2.8, 0.0])),
    ("fireworks", at(0.35, [0.0, 14.0, 44.0], [0.0, 26.5, 0.0])),
    ("flamethrower", at(2.0, [1.6, 1.7, 6.0], [3.1, 1.6, 0.0])),
    ("flock", at(0.5, [0.0, 3.0, 7.5], [0.0, 4.6, 0.0])),
    ("fountain", at(0.0, [0.0, 2.6, 7.2], [0.0, 1.45, 0.0])),
    ("frost_nova", at(0.75, [4.0, 2.8, 6.0], [0.0, 0.4, 0.0])),
    ("galaxy", at(0.0, [0.0, 6.0, 7.0], [0.0, 1.7, 0.0])),
    ("gravity_lens", at(1.0, [0.0, 2.9, 4.9], [0.0, 2.2, 0.0])),
    ("ground_slam", at(0.3, [4.4, 3.4, 6.2], [0.0, 0.7, -0.3])),
    ("healing_aura", at(1.0, [2.8, 2.3, 3.9], [0.0, 1.0, 0.0])),
    ("hero_explosion", at(0.95, [6.3, 2.4, 9.9], [0.0, 3.0, 0.0])),
    ("leaves", at(0.0, [0.0, 1.6, 7.2], [0.0, 2.3, 0.0])),
    ("lightning", at(0.24, [0.0, 2.5, 14.0], [0.0, 4.9, 0.0])),
    ("missiles", at(1.0, [0.0, 2.5, 8.0], [0.0, 1.8, 0.0])),
    ("murmuration", at(1.0, [0.0, 0.5, 8.0], [0.0, 3.2, 0.0])),
    ("muzzle_flash", at(0.42, [1.3, 1.4, 1.7], [0.45, 1.2, 0.0])),
    ("portal", at(2.5, [2.0, 1.5, 4.8], [0.0, 1.6, 0.0])),
    (
        "projectile",
        GalleryView { flight: Some(swoop), ..at(1.0, [1.5, 4.5, 6.5], [-0.3, 1.0, 0.8]) },
    ),
    ("rain", at(0.2, [8.0, 1.7, 8.5], [0.0, 1.9, 0.0])),
    ("ruins", at(2.3, [13.0, 9.5, 19.0], [0.0, 0.5, -1.5])),
    ("shield", at(3.02, [0.0, 2.3, 5.4], [0.0, 0.75, 0.0])),
    ("shock", at(1.445, [0.3, 1.45, 3.7], [-0.85, 1.1, 0.4])),
    ("sky_beam", at(1.9, [4.6, 3.0, 6.4], [0.0, 1.6, 0.0])),
    ("slime_mould", at(1.0, [0.0, 2.0, 5.2], [0.0, 2.0, 0.0])),
    ("smoke", at(1.0, [4.0, 1.5, 9.5], [1.4, 3.6, 0.0])),
    ("smoke_room", at(5.0, [6.9, 0.9, 2.5], [1.4, 1.75, 0.0])),
    ("snow", at(0.0, [6.0, 1.7, 8.0], [0.0, 2.8, 0.0])),
    ("sparks", at(2.2, [1.0, 1.1, 3.7], [0.3, 0.6, 0.0])),
    ("spirit", at(0.0, [0.0, 2.6, 3.6], [0.0, 1.6, 0.0])),
    ("sword_slash", at(0.215, [0.5, 2.6, 4.9], [0.1, 1.25, 0.4])),
    ("toon_blast", at(0.42, [0.0, 2.6, 8.6], [0.0, 1.9, 0.0])),
    ("toon_fire", at(1.5, [0.0, 2.2, 6.2], [0.0, 2.0, 0.0])),
    ("torch", at(3.6, [1.9, 1.6, 3.0], [-0.7, 1.3, 0.0])),
    ("tornado", at(0.67, [0.0, 2.8, 9.0], [0.0, 2.8, 0.0])),
    ("waterfall", at(0.0, [4.5, 2.6, 10.0], [0.0, 3.0, 0.0])),
];

pub struct GalleryRenderer {
    assets: Assets,
    renderer: OffscreenRenderer,
}

impl GalleryRenderer {
    pub fn new() -> anyhow::Result<Self> {
        let renderer = OffscreenRenderer::new(&Gpu::new(None)?, &Bundle::default())?;
        Ok(Self { assets: assets()?, renderer })
    }

    pub fn jpeg(&mut self, name: &str, view: &GalleryView) -> anyhow::Result<Vec<u8>> {
        jpeg(&self.frames(name, view, &[view.time], SIZE)?[0], JPEG_QUALITY)
    }

    /// An image at each of the ascending `times`.
    pub fn frames(
        &mut self,
        name: &str,
        view: &GalleryView,
        times: &[f64],
        size: [u32; 2],
    ) -> anyhow::Result<Vec<RgbImage>> {
        let bundle = load(&mut self.assets, name)?;
        let path = |flight: fn(f32) -> Vec3| -> Path {
            Arc::new(move |time| Transform::at(flight(time as f32)))
        };
        let renderer = &mut self.renderer;
        renderer.load(&bundle)?;
        renderer.player.set_path(view.flight.map(path));
        renderer.player.seek(0.0);
        let camera = Camera::looking_at(view.eye.into(), view.target.into());
        let settings = StageSettings { grid: false, ..StageSettings::of(bundle.stage()) };
        let frame = |time: &f64| {
            renderer.seek(*time, &mut |_| ControlFlow::Continue(()))?;
            renderer.render(&camera, &settings, size.map(|side| side * SUPERSAMPLING))?;
            let image = DynamicImage::from(renderer.read_srgb()?);
            Ok(image.resize_exact(size[0], size[1], FilterType::CatmullRom).into_rgb8())
        };
        times.iter().map(frame).collect()
    }
}

pub fn jpeg(image: &RgbImage, quality: u8) -> anyhow::Result<Vec<u8>> {
    let mut file = Vec::new();
    image.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality))?;
    Ok(file)
}

pub fn assets() -> anyhow::Result<Assets> {
    Ok(Assets::new(Compiler::with_hlsl(Hlsl::new(env::current_exe()?)), None))
}

/// The effect for the gallery in a browser, with the image's camera and stage saved in it.
pub fn pack(assets: &mut Assets, name: &str, view: &GalleryView) -> anyhow::Result<Vec<u8>> {
    let mut bundle = load(assets, name)?;
    let stage = match bundle.effects.get_mut(Bundle::LONE) {
        Some(lone) => &mut Arc::make_mut(&mut lone.effect).stage,
        None => &mut Arc::make_mut(&mut bundle.scene).stage,
    };
    stage.camera = Some(Camera::looking_at(view.eye.into(), view.target.into()).to_saved());
    stage.grid = false;
    Ok(Pack::from(bundle).to_bytes()?)
}

fn load(assets: &mut Assets, name: &str) -> anyhow::Result<Bundle> {
    let document = Assets::open(&repository().join(format!("effects/{name}.ron")))?;
    let mut loaded = assets.load(&document.content, document.folder());
    let problems: Vec<_> = loaded.located(&document).iter().map(|it| it.to_string()).collect();
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    switch_toggles_on(&mut loaded.bundle);
    Ok(loaded.bundle)
}

/// The gallery shows each effect with all its optional parts.
fn switch_toggles_on(bundle: &mut Bundle) {
    for instance in &mut Arc::make_mut(&mut bundle.scene).instances {
        let parameters =
            bundle.effects.get(&*instance.effect).into_iter().flat_map(|it| &it.effect.parameters);
        for toggle in parameters.filter(|it| matches!(it.value, ParameterValue::Toggle { .. })) {
            instance.overrides.entry(toggle.name.clone()).or_insert(Value::Flag(true));
        }
    }
}
