//! The window and its event loop. A frame is drawn only when something asks for one.

#[cfg(unix)]
mod signals;
mod surface;
mod type_ahead;
mod widget_log;

use std::sync::Arc;
use std::time::Instant;

use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::command::Command;
use crate::editor::Editor;
use crate::error::Error;
use crate::files::UserFolders;
use crate::options::Options;
use surface::WindowSurface;
use type_ahead::TypeAhead;
use widget_log::WidgetLog;

/// After this many device losses, each within `GOOD_STRETCH_FRAMES` of the last, the editor gives up.
const MAX_LOSSES_IN_A_ROW: u32 = 4;
const GOOD_STRETCH_FRAMES: u32 = 60;

/// Asks for a frame at this time.
struct Repaint(Instant);

pub fn run(options: Options) -> Result<(), Error> {
    #[cfg(target_os = "macos")]
    crate::files::watcher::allow_more_watches();
    let ctx = egui::Context::default();
    let editor = Editor::new(&ctx, &options, UserFolders::of_this_user())?;
    #[cfg(unix)]
    if let Err(error) = signals::before_termination(editor.record_flusher()) {
        tracing::warn!("cannot listen for signals: {error}");
    }
    let mut builder = EventLoop::with_user_event();
    // The default menu takes Cmd+Q and ends the process unasked. Without it, the key runs `Command::Quit`.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(Error::Display)?;
    let proxy = event_loop.create_proxy();
    ctx.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            // This fails only once the loop has ended.
            proxy.send_event(Repaint(when)).ok();
        }
    });
    let widget_log = WidgetLog::from_environment(&ctx);
    let mut host = WindowApp {
        ctx,
        editor,
        adapter: options.adapter,
        open: None,
        next_frame: None,
        widget_log,
        failure: None,
    };
    let ended = event_loop.run_app(&mut host);
    host.editor.autosave();
    ended.map_err(Error::Display)?;
    host.failure.map_or(Ok(()), Err)
}

/// Tells of an error that ended the editor, where there is no terminal to print it in.
pub fn show_failure(message: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title("Mote").set_description(message).show();
}

fn icon() -> Option<winit::window::Icon> {
    let image =
        image::load_from_memory(include_bytes!("../../../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = image.dimensions();
    winit::window::Icon::from_rgba(image.into_raw(), width, height).ok()
}

struct WindowApp {
    ctx: egui::Context,
    editor: Editor,
    adapter: Option<String>,
    open: Option<OpenWindow>,
    next_frame: Option<Instant>,
    widget_log: Option<WidgetLog>,
    failure: Option<Error>,
}

struct OpenWindow {
    /// Empty only between losing one device and opening the next.
    surface: Option<WindowSurface>,
    input: egui_winit::State,
    type_ahead: TypeAhead,
    window: Arc<Window>,
    title: String,
    occluded: bool,
    losses: u32,
    frames_since_loss: u32,
}

impl WindowApp {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let mut size = LogicalSize::<f32>::from(self.editor.session.preferences.window_points);
        if let Some(monitor) =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next())
        {
            let room = monitor.size().to_logical::<f32>(monitor.scale_factor());
            size = LogicalSize::new(
                size.width.min(room.width.max(640.0)),
                size.height.min(room.height.max(400.0)),
            );
        }
        let title = self.editor.title();
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_window_icon(icon())
            .with_inner_size(size)
            .with_theme(Some(winit::window::Theme::Dark));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let surface =
            WindowSurface::open(&window, self.adapter.as_deref(), &mut self.editor.session)?;
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            self.ctx.clone(),
            ViewportId::ROOT,
            &window,
            scale,
            None,
            Some(surface.max_side() as usize),
        );
        window.request_redraw();

        self.open = Some(OpenWindow {
            surface: Some(surface),
            input,
            type_ahead: TypeAhead::default(),
            window,
            title,
            occluded: false,
            losses: 0,
            frames_since_loss: 0,
        });
        Ok(())
    }

    fn frame(&mut self) -> Result<(), Error> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let window = open.window.clone();
        let size = window.inner_size();
        let visible = !open.occluded
            && size.width > 0
            && size.height > 0
            && window.is_minimized() != Some(true);
        if visible && !window.is_maximized() {
            self.editor.session.preferences.window_points =
                size.to_logical::<f32>(window.scale_factor()).into();
        }
        let mut input = open.input.take_egui_input(&window);
        open.type_ahead.pace(&mut input.events);
        if open.type_ahead.is_waiting() {
            self.ctx.request_repaint();
        }
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        let title = self.editor.title();
        if let Some(log) = &mut self.widget_log {
            log.write(&output, &title);
        }
        if title != open.title {
            window.set_title(&title);
            open.title = title;
        }
        open.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        if commands.any(|command| *command == egui::ViewportCommand::RequestPaste) {
            let text = open.input.clipboard_text().unwrap_or_default();
            open.input.egui_input_mut().events.push(egui::Event::Paste(text));
            window.request_redraw();
        }

        let Some(surface) = &mut open.surface else { return Ok(()) };
        let watched = self.editor.watch_frame();
        let drawn = surface.draw(&self.ctx, output, &mut self.editor.session, visible);
        drop(watched);
        let Err(cause) = drawn else {
            // Thumbnails start after the viewport's first image, so that their pipeline builds do not delay it.
            if self.editor.session.tab.loaded.is_ready() && surface.renderer.preview.is_current() {
                self.editor.start_thumbnails();
            }
            open.frames_since_loss = open.frames_since_loss.saturating_add(1);
            return Ok(());
        };
        self.editor.device_lost(&cause);
        open.losses = if std::mem::take(&mut open.frames_since_loss) < GOOD_STRETCH_FRAMES {
            open.losses + 1
        } else {
            1
        };
        if open.losses >= MAX_LOSSES_IN_A_ROW {
            return Err(mote_stage::GpuError::Lost(cause).into());
        }
        // A window takes one surface at a time, so the old one goes first.
        if let Some(lost) = open.surface.take() {
            lost.abandon();
        }
        let surface = open.surface.insert(WindowSurface::open(
            &window,
            self.adapter.as_deref(),
            &mut self.editor.session,
        )?);
        surface.renderer.restore_fonts(&self.ctx);
        window.request_redraw();
        Ok(())
    }

    fn stop_if_done(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Error>) {
        self.failure = self.failure.take().or(outcome.err());
        if self.failure.is_some() || self.editor.is_closed() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Repaint> for WindowApp {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let outcome = self.open_window(event_loop);
            self.stop_if_done(event_loop, outcome);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(when): Repaint) {
        self.next_frame = Some(self.next_frame.map_or(when, |next| next.min(when)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.frame();
                return self.stop_if_done(event_loop, outcome);
            }
            WindowEvent::CloseRequested => self.editor.run_after_typing(Command::Quit),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => open.occluded = occluded,
            _ => {}
        }
        if open.input.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.next_frame.take_if(|when| *when <= Instant::now()).is_some()
            && let Some(open) = &self.open
        {
            if open.occluded || open.window.is_minimized() == Some(true) {
                // A hidden window may be sent no redraws, and autosave and quitting still need their frame.
                let outcome = self.frame();
                self.stop_if_done(event_loop, outcome);
            } else {
                open.window.request_redraw();
            }
        }
        event_loop
            .set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // When macOS logs out or the Dock quits Mote, the process ends without `run_app` returning.
        self.editor.autosave();
        // The surface and the clipboard have to go while the display is still open.
        self.open = None;
    }
}
