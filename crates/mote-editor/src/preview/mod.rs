//! Plays the session's document on the GPU, renders the viewport and reads statistics back.

mod auto_frame;
mod bundle_sync;

mod readback;
mod texture_preview;

use std::sync::Arc;
use std::time::{Duration, Instant};

use auto_frame::AutoFrame;
pub use bundle_sync::BundleSync;
use glam::Vec3;
use mote_playback::{Player, Trigger};
use mote_runtime::authoring::Timer;
use mote_stage::{Camera, Frame, Gpu, GpuError, Scenery, Stage, StageSettings};
use readback::Readback;
use wgpu::FilterMode;

use crate::playback::ClockUpdate;
use crate::preview_motion::PreviewMotion;
use crate::session::Session;

/// A longer seek goes on in the next frame. Within these bounds it gets as long as the rest of a frame takes,
/// so that a slow interface does not leave it a sliver of the time.
const SEEK_BUDGET: [Duration; 2] = [Duration::from_millis(25), Duration::from_millis(500)];

const CAMERA_REST: Duration = Duration::from_millis(250);

pub struct Preview {
    gpu: Gpu,
    stage: Stage,
    frame: Frame,
    texture: egui::TextureId,
    player: Player,
    bundle_sync: BundleSync,
    auto_frame: AutoFrame,
    readback: Readback,

    /// The id of the tab that is being played.
    tab: u64,
    /// What the stage has been given, and if it moves, the time and the preview motion that it was placed for.
    scenery: (Arc<Scenery>, Option<(f64, PreviewMotion)>),
    motion: PreviewMotion,
    hidden: Vec<usize>,
    viewer: Option<Vec3>,
    viewer_moved: Option<Instant>,
    /// The paused frame has to be simulated again, once the player has taken an edit.
    outdated: bool,
    /// The camera and settings of the last render, and whether the particles have changed since.
    drawn_with: Option<(Camera, StageSettings)>,
    changed: bool,
    /// When the last frame was, if it played.
    last_played: Option<Instant>,
    /// When the last frame broke off a seek.
    seek_paused: Option<Instant>,
}

impl Preview {
    pub fn new(gpu: &Gpu, renderer: &mut egui_wgpu::Renderer, session: &mut Session) -> Self {
        let frame = Frame::new(gpu, [1, 1]);
        let texture =
            renderer.register_native_texture(&gpu.device, frame.output(), FilterMode::Nearest);
        let mut player = Player::new(gpu);
        player.keep_checkpoints_within(Player::CHECKPOINT_BYTES);
        (session.viewport.texture, session.viewport.adapter) = (Some(texture), gpu.name());
        let stage = Stage::new(gpu);
        // A software adapter's cores are better spent on frames.
        if !gpu.is_software() {
            std::thread::spawn(stage.warm_up_job());
        }
        Self {
            gpu: gpu.clone(),
            stage,
            frame,
            texture,
            player,
            bundle_sync: BundleSync::default(),
            auto_frame: AutoFrame::default(),
            readback: Readback::new(gpu),

            tab: session.tab.id,
            scenery: Default::default(),
            motion: PreviewMotion::default(),
            hidden: Vec::new(),
            viewer: None,
            viewer_moved: None,
            outdated: false,
            drawn_with: None,
            changed: true,
            last_played: None,
            seek_paused: None,
        }
    }

    /// Whether the viewport shows the document as it was last loaded, at the playhead.
    pub fn is_current(&self) -> bool {
        !self.outdated && !self.player.is_busy()
    }

    /// Fails only if the device is lost. Work that the GPU refuses goes to the problems list.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        renderer: &mut egui_wgpu::Renderer,
        session: &mut Session,
    ) -> Result<(), String> {
        let was_seeking = self.seek_paused.is_some();
        self.sync_with_session(session);
        self.changed |= self.readback.prepare(&mut self.player, session);
        let outcome =
            self.play(session).and_then(|()| self.auto_frame.update(&self.player, session));
        let simulated = self.changed;
        if let Some(pixels) = session.viewport.pixels {
            self.update_scenery(session);
            self.draw(renderer, pixels, session);
        }
        let outcome =
            outcome.and_then(|()| self.readback.take(&mut self.player, simulated, session));
        match outcome.and_then(|()| self.gpu.check()) {
            Err(GpuError::Lost(cause)) => return Err(cause),
            Err(refusal) => self.readback.report_error(refusal.to_string()),
            Ok(()) => {}
        }
        let is_building = self.player.is_loading();
        let was_building = std::mem::replace(&mut session.viewport.is_building, is_building);
        let is_moving = session.tab.playback.playing || self.auto_frame.is_moving();
        // The status bar was drawn before this, with the last frame's state.
        if is_moving || was_seeking || self.player.is_busy() || was_building != is_building {
            ctx.request_repaint();
        } else if self.player.is_loading()
            || self.readback.is_pending()
            || self.viewer_moved.is_some()
        {
            ctx.request_repaint_after(Duration::from_millis(15));
        }
        Ok(())
    }

    fn sync_with_session(&mut self, session: &mut Session) {
        if std::mem::replace(&mut self.tab, session.tab.id) != session.tab.id {
            (self.auto_frame, self.last_played, self.outdated) = (AutoFrame::default(), None, true);
        }
        if let Some(bundle) = self.bundle_sync.next(session) {
            self.player.edit(bundle);
            self.readback.clear_errors();
            session.tab.stats.traced = None;
            self.outdated = true;
        }
        let in_scene = session.tab.document.scene().is_some() || session.level().is_some();
        let motion = session.tab.motion();
        if std::mem::replace(&mut self.motion, motion) != motion {
            self.player.set_path(motion.as_path());
            self.outdated = true;
        }
        let viewer = in_scene.then(|| session.tab.view.camera.eye());
        if std::mem::replace(&mut self.viewer, viewer) != viewer {
            self.player.set_viewer(viewer);
            self.viewer_moved = Some(Instant::now());
        }
        let camera = session.tab.view.camera;
        if session.viewport.pixels.is_some_and(|size| self.player.set_camera(camera, size)) {
            self.viewer_moved = Some(Instant::now());
        }
        // Once the camera has come to rest, a paused frame is thinned anew and kernels that read the camera replay.
        self.outdated |=
            self.viewer_moved.take_if(|moved| moved.elapsed() >= CAMERA_REST).is_some();
        let hidden = session.tab.hidden_emitters();
        if hidden != self.hidden {
            self.player.hide_emitters(hidden.clone());
            (self.hidden, self.changed) = (hidden, true);
        }
    }

    fn update_scenery(&mut self, session: &Session) {
        let scenery = &session.level().map_or(&session.tab, |(level, _)| level).loaded.scenery;
        let moment = (session.tab.playback.time(), self.motion);
        let is_new = !Arc::ptr_eq(&self.scenery.0, scenery);
        if is_new || self.scenery.1.map_or(self.motion.as_path().is_some(), |it| it != moment) {
            let moved = session.moved_scenery();
            self.stage.set_scenery(&self.gpu, moved.as_ref().unwrap_or(scenery));
            (self.scenery, self.changed) = ((scenery.clone(), moved.map(|_| moment)), true);
        }
    }

    fn play(&mut self, session: &mut Session) -> Result<(), GpuError> {
        let now = Instant::now();
        let seconds = self.last_played.take().map(|last| (now - last).as_secs_f64());
        // The clock waits for a new document's first load, so that no burst is over before it is seen.
        let is_starting = !session.tab.loaded.is_ready()
            || (self.player.is_loading() && self.player.instances().next().is_none());
        let end = session.tab.end_time();
        let motion = if is_starting {
            ClockUpdate::Stay
        } else {
            session.tab.playback.tick(seconds.unwrap_or(0.0), end)
        };
        match motion {
            ClockUpdate::Stay => {}
            ClockUpdate::Advance(seconds) => self.player.advance(seconds),
            ClockUpdate::Seek(time) => self.player.seek(time),
        }
        let time = session.tab.playback.time();
        self.sync_triggers(&session.tab.playback.triggers, time);
        if !self.player.is_loading() && std::mem::take(&mut self.outdated) {
            self.changed = true;
            if !session.tab.playback.playing {
                self.player.seek(time);
            }
        }
        self.changed |= self.player.is_busy();
        let [least, most] = SEEK_BUDGET;
        self.player.work(self.seek_paused.map_or(least, |at| at.elapsed().clamp(least, most)))?;
        self.seek_paused = self.player.is_busy().then(Instant::now);
        session.tab.playback.reached = self.player.is_busy().then(|| self.player.reached());
        if let ClockUpdate::Advance(_) = motion {
            session.viewport.frames_simulated += u64::from(!self.player.is_loading());
            seconds
                .into_iter()
                .for_each(|seconds| session.tab.stats.record_frame(seconds * 1000.0));
        }
        self.last_played = session.tab.playback.playing.then_some(now);
        Ok(())
    }

    /// New triggers join those that play. Any other change replays up to `time`.
    fn sync_triggers(&mut self, triggers: &[Trigger], time: f64) {
        if !triggers.starts_with(self.player.triggers()) {
            self.player.clear_triggers();
            self.player.seek(time);
        }
        for trigger in &triggers[self.player.triggers().len()..] {
            self.player.add_trigger(trigger.clone());
            if trigger.time <= self.player.reached() {
                self.player.seek(time);
            }
        }
    }

    /// The last image is kept while nothing changes, and until a seek has arrived.
    fn draw(&mut self, renderer: &mut egui_wgpu::Renderer, pixels: [u32; 2], session: &Session) {
        // A software adapter's time goes with the pixels, and the whole interface waits for it.
        let is_halved = self.gpu.is_software() && session.tab.playback.playing;
        let (pixels, filter) = match is_halved {
            true => (pixels.map(|side| side.div_ceil(2)), FilterMode::Linear),
            false => (pixels, FilterMode::Nearest),
        };
        if self.frame.resize(&self.gpu, pixels) {
            renderer.update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                self.frame.output(),
                filter,
                self.texture,
            );
            self.drawn_with = None;
        }
        let (camera, settings) = (session.tab.view.camera, session.stage_settings());
        let seeking = self.player.is_busy() && !session.tab.playback.playing;
        if self.drawn_with == Some((camera, settings)) && (seeking || !self.changed) {
            return;
        }
        (self.drawn_with, self.changed) = (Some((camera, settings)), seeking);
        let mut encoder = self
            .gpu
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("viewport") });
        self.player.show_actors(&mut encoder, &mut self.stage);
        let timer = self.readback.timer();
        let view = Timer::measure(timer, &mut encoder, "stage", |encoder| {
            self.stage.begin_lit(
                &self.gpu,
                encoder,
                &self.frame,
                &camera,
                &settings,
                |encoder, view| self.player.gather_lights(encoder, view),
            )
        });
        self.player.draw(&mut encoder, &view);
        Timer::measure(timer, &mut encoder, "bloom and tone", |encoder| {
            self.stage.finish(encoder, &self.frame, &settings)
        });
        self.gpu.queue.submit([encoder.finish()]);
    }
}
