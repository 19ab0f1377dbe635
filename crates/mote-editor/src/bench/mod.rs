//! Times the whole editor, drawn at 1920×1080 into a texture instead of a window.
//!
//! Frames are paced at 60 a second, so that each takes one step. A frame's time runs from the start
//! of its interface to the end of its work on the GPU, with no overlap between frames.

mod library;

pub use library::{LibraryReport, library};

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use glam::Vec3;
use mote_effect::{Content, EffectFile, Instance, Scene};
use mote_kernel::{KernelKind, Language};
use mote_stage::{Camera, Gpu};

use tempfile::TempDir;

use crate::action::Action;
use crate::editor::Editor;
use crate::files::UserFolders;
use crate::layout::Panel;
use crate::library::AssetSource;
use crate::options::Options;
use crate::renderer::EditorRenderer;

type BenchResult<T> = Result<T, Box<dyn Error + Send + Sync>>;

const SIZE: [u32; 2] = [1920, 1080];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const FRAME: Duration = Duration::from_micros(16_667);
const WARM_UP_FRAMES: u64 = 120;
const LONGEST_RELOAD: Duration = Duration::from_secs(20);
const METRES_APART: f64 = 2.0;

/// Times are in milliseconds.
pub struct Report {
    pub alive: u64,
    pub frames: Vec<FrameTime>,
    /// On the GPU, if they were asked for.
    pub passes: Vec<(&'static str, f64)>,
    /// From each save or opening to the first frame that shows it.
    pub waits: Vec<f64>,
}

/// The milliseconds of one frame.
pub struct FrameTime {
    /// Laying out the panels.
    pub interface: f64,
    /// Planning and recording the particles' work.
    pub particles: f64,
    pub whole: f64,
}

/// A square of `count` torches, each of flames, embers and sorted smoke, seen from above one edge.
pub fn scene(options: &Options, count: usize, frames: usize, by_pass: bool) -> BenchResult<Report> {
    let side = (count as f64).sqrt().ceil() as usize;
    let instances = (0..count).map(|index| Instance {
        effect: EffectFile("torch.ron".to_owned()),
        position: [(index % side) as f64 - side as f64 / 2.0, 0.0, -((index / side) as f64)]
            .map(|at| at * METRES_APART),
        ..Instance::default()
    });
    let content = Content::from(Scene { instances: instances.collect(), ..Scene::default() });
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("torch.ron"), include_str!("torch.ron"))?;
    let mut headless = HeadlessEditor::new(options, folder, &content.to_ron())?;
    if by_pass {
        headless.editor.actions.push(Action::ShowPanel(Panel::Statistics));
    }
    headless.warm_up(Camera::looking_at(Vec3::new(0.0, 12.0, 12.0), Vec3::NEG_Z * 20.0))?;
    let times = (0..frames).map(|_| headless.frame()).collect::<BenchResult<Vec<_>>>()?;
    Ok(headless.report(times, Vec::new()))
}

/// From saving a changed hook kernel or material to the end of the first frame that runs it. `look` has more fields for the look.
pub fn reload(
    options: &Options,
    (language, kind): (Language, KernelKind),
    look: &str,
    particles: u32,
    saves: usize,
) -> BenchResult<Report> {
    let folder = tempfile::tempdir()?;
    let name = if language == Language::Wgsl { "tuned.wgsl" } else { "tuned.hlsl" };
    let file = folder.path().join(name);
    // A driver keeps what it has compiled between runs, so each run's code is its own.
    // The factors differ by more than a float's rounding, or two versions would be one code.
    let first = std::process::id() as usize % 900 * 100;
    let (clock, hooks, material) = match kind {
        KernelKind::Material => ("s.age", String::new(), format!("Kernel(file: {name:?})")),
        _ => ("ctx.dt", format!("Kernel(file: {name:?})"), "Plain".to_owned()),
    };
    let save = |version: usize| {
        let scaled = format!("({clock} * 1.{:05})", first + version);
        std::fs::write(&file, mote_kernel::template(language, kind).replace(clock, &scaled))
    };
    save(0)?;
    let emitter = format!(
        "emission: [Continuous(rate: {particles})], kernels: [{hooks}], look: Look(size: 0.005, material: {material}, {look})"
    );
    let mut headless = HeadlessEditor::new(
        options,
        folder,
        &format!("Effect(version: 1, emitters: [Emitter({emitter})])"),
    )?;
    headless.warm_up(Camera::default())?;
    let code = |headless: &HeadlessEditor| {
        headless.editor.session.tab.loaded.kernel(name).map(|kernel| kernel.code_hash())
    };
    let (mut waits, mut frames) = (Vec::new(), Vec::new());
    for version in 1..=saves {
        let (before, saved) = (code(&headless), Instant::now());
        save(version)?;
        while code(&headless) == before || !headless.renderer.preview.is_current() {
            if saved.elapsed() > LONGEST_RELOAD {
                return Err(format!("{name} was saved, and did not reload").into());
            }
            frames.push(headless.frame()?);
        }
        waits.push(saved.elapsed().as_secs_f64() * 1000.0);
        (0..30).try_for_each(|_| headless.frame().map(|time| frames.push(time)))?;
    }
    Ok(headless.report(frames, waits))
}

/// From opening `file`, in an editor that has shown no effect, to the end of the first frame that plays it.
/// The frames run on for two seconds after that.
pub fn open(options: &Options, file: &str) -> BenchResult<Report> {
    let mut headless =
        HeadlessEditor::new(options, tempfile::tempdir()?, "Effect(version: 1, emitters: [])")?;
    headless.warm_up(Camera::default())?;
    let (opened, mut frames) = (Instant::now(), Vec::new());
    headless.editor.actions.push(Action::Open(AssetSource::named(Path::new(""), file)));
    while headless.editor.session.tab.stats.alive() == 0 {
        if opened.elapsed() > LONGEST_RELOAD {
            return Err(format!("{file} did not play").into());
        }
        frames.push(headless.frame()?);
    }
    let wait = opened.elapsed().as_secs_f64() * 1000.0;
    (0..120).try_for_each(|_| headless.frame().map(|time| frames.push(time)))?;
    Ok(headless.report(frames, vec![wait]))
}

struct HeadlessEditor {
    ctx: egui::Context,
    editor: Editor,
    renderer: EditorRenderer,
    texture: wgpu::Texture,
    gpu: Gpu,
    next_frame: Instant,
    _folder: TempDir,
}

impl HeadlessEditor {
    fn new(options: &Options, folder: TempDir, document: &str) -> BenchResult<Self> {
        let file = folder.path().join("bench.ron");
        std::fs::write(&file, document)?;
        let (ctx, gpu) = (egui::Context::default(), Gpu::new(options.adapter.as_deref())?);
        let options = Options { file: Some(file), ..options.clone() };
        let mut editor =
            Editor::new(&ctx, &options, UserFolders::inside(&folder.path().join(".user")))?;
        let renderer = EditorRenderer::new(&gpu, FORMAT, &mut editor.session);
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("window"),
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        Ok(Self {
            ctx,
            editor,
            renderer,
            texture,
            gpu,
            next_frame: Instant::now(),
            _folder: folder,
        })
    }

    fn report(&self, frames: Vec<FrameTime>, waits: Vec<f64>) -> Report {
        let stats = &self.editor.session.tab.stats;
        Report { alive: stats.alive(), frames, passes: stats.passes.clone(), waits }
    }

    fn warm_up(&mut self, camera: Camera) -> BenchResult<()> {
        let session = &mut self.editor.session;
        (session.tab.view.camera, session.tab.view.wants_framing) = (camera, false);
        while self.editor.session.viewport.frames_simulated < WARM_UP_FRAMES {
            self.frame()?;
        }
        Ok(())
    }

    fn frame(&mut self) -> BenchResult<FrameTime> {
        std::thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        let started = Instant::now();
        self.next_frame = started + FRAME;
        let screen =
            egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.map(|side| side as f32).into());
        let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        let elapsed = || started.elapsed().as_secs_f64() * 1000.0;
        let interface = elapsed();
        let mut particles = 0.0;
        self.renderer.frame(&mut output, |renderer, output| {
            renderer.simulate(&self.ctx, &mut self.editor.session)?;
            particles = elapsed() - interface;
            renderer.paint(&self.ctx, output, &self.texture);
            Ok(())
        })?;
        self.gpu.wait()?;
        match self.editor.session.tab.problems().find(|problem| problem.is_error()) {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(FrameTime { interface, particles, whole: elapsed() }),
        }
    }
}
