//! A small game on plain winit and wgpu. It plays a pack, and reloads it when the file changes.
//!
//! ```sh
//! cargo xtask run pack effects/campfire.ron --out campfire.motepack
//! cargo run -p mote-runtime --example game campfire.motepack
//! ```
//!
//! The pointer moves the effect. Up and Down change its `Intensity`, Space fires its triggers, and
//! Enter lets it burn out and starts another.

mod screen;

use std::{
    error::Error,
    fs,
    path::PathBuf,
    time::{Instant, SystemTime},
};

use glam::{Vec3, camera::rh, vec3};
use mote_runtime::{Engine, InstanceId, Level, LoadedEffect, Pack, Stop, Transform, View};
use screen::Screen;
use winit::{
    application::ApplicationHandler,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const EYE: Vec3 = vec3(0.0, 3.0, 8.0);
/// A floor, and a slanted wall that hides particles and that they bounce off.
const LEVEL: [[Vec3; 3]; 3] = [
    [vec3(-9.0, 0.0, -9.0), vec3(-9.0, 0.0, 9.0), vec3(9.0, 0.0, 9.0)],
    [vec3(-9.0, 0.0, -9.0), vec3(9.0, 0.0, 9.0), vec3(9.0, 0.0, -9.0)],
    [vec3(0.5, 0.0, 1.5), vec3(3.5, 0.0, 1.0), vec3(1.5, 2.5, 0.5)],
];

struct Game {
    screen: Screen,
    engine: Engine,
    file: PathBuf,
    modified: SystemTime,
    pack: Pack,
    effect: LoadedEffect,
    /// The last one follows the pointer. The others are burning out.
    instances: Vec<InstanceId>,
    place: Transform,
    intensity: f32,
    last_frame: Instant,
}

impl Game {
    fn new(window: Window, file: PathBuf) -> Outcome<Self> {
        let (modified, pack) = (file.metadata()?.modified()?, Pack::from_bytes(&fs::read(&file)?)?);
        let screen = Screen::new(window)?;
        let mut engine = Engine::new(&screen.device, &screen.queue);
        engine.set_level(Some(Level::new(&LEVEL)?));
        let (effect, place) = (engine.load(&pack)?, Transform::IDENTITY);
        let instances = vec![engine.spawn(&effect, place)];
        let last_frame = Instant::now();
        Ok(Self {
            screen,
            engine,
            file,
            modified,
            pack,
            effect,
            instances,
            place,
            intensity: 1.0,
            last_frame,
        })
    }

    /// The living particles play on as the new effect's.
    fn reload_if_changed(&mut self, current: InstanceId) -> Outcome {
        let Ok(modified) = self.file.metadata().and_then(|it| it.modified()) else { return Ok(()) };
        if std::mem::replace(&mut self.modified, modified) != modified {
            self.pack = Pack::from_bytes(&fs::read(&self.file)?)?;
            self.effect = self.engine.load(&self.pack)?;
            self.engine.instance_mut(current).ok_or("no instance")?.set_effect(&self.effect);
        }
        Ok(())
    }

    fn handle(&mut self, event: WindowEvent) -> Outcome {
        let current = *self.instances.last().ok_or("no instance")?;
        let instance = self.engine.instance_mut(current).ok_or("no instance")?;
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let size = self.screen.window.inner_size().cast::<f32>();
                let (x, z) = (position.x as f32 / size.width, position.y as f32 / size.height);
                self.place = Transform::at(vec3(x - 0.5, 0.0, z - 0.6) * 10.0);
                instance.set_transform(self.place);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(key), state, .. },
                ..
            } if state.is_pressed() => match key {
                NamedKey::ArrowUp => self.intensity += 0.25,
                NamedKey::ArrowDown => self.intensity = (self.intensity - 0.25).max(0.0),
                NamedKey::Space => {
                    self.pack.triggers().into_iter().for_each(|name| instance.trigger(name))
                }
                NamedKey::Enter => {
                    instance.stop(Stop::Drain);
                    self.instances.push(self.engine.spawn(&self.effect, self.place));
                }
                _ => {}
            },
            WindowEvent::RedrawRequested => {
                self.screen.window.request_redraw();
                self.reload_if_changed(current)?;
                if self.pack.parameters().contains(&"Intensity") {
                    self.engine.set_parameter(current, "Intensity", self.intensity)?;
                }
                self.instances.retain(|&id| {
                    let is_over =
                        id != current && self.engine.instance(id).is_none_or(|it| it.is_finished());
                    is_over.then(|| self.engine.remove(id)).is_none()
                });
                self.draw();
            }
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self) {
        let Some(frame) = self.screen.next_frame() else { return };
        let color = &frame.texture.create_view(&Default::default());
        let aspect = frame.texture.width() as f32 / frame.texture.height() as f32;
        let view = rh::view::look_at_mat4(EYE, Vec3::Y, Vec3::Y);
        let projection = rh::proj::directx::perspective(45_f32.to_radians(), aspect, 0.1, 200.0);
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());
        self.screen.draw_level(&mut encoder, color, &LEVEL, projection * view);

        let now = Instant::now();
        self.engine.advance(now - std::mem::replace(&mut self.last_frame, now));
        self.engine.simulate(&mut encoder);
        self.engine.draw(&mut encoder, &View::new(color, &self.screen.depth, view, projection));

        self.screen.queue.submit([encoder.finish()]);
        self.screen.queue.present(frame);
    }
}

struct App(PathBuf, Option<Outcome<Game>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window = || event_loop.create_window(Window::default_attributes().with_title("Game"));
        if self.1.get_or_insert_with(|| Game::new(window()?, self.0.clone())).is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.1, event) {
            (_, WindowEvent::CloseRequested) => event_loop.exit(),
            (Some(Ok(game)), event) => {
                game.handle(event).unwrap_or_else(|error| eprintln!("{error}"))
            }
            _ => {}
        }
    }
}

fn main() -> Outcome {
    let mut app = App(std::env::args_os().nth(1).ok_or("usage: game PACK")?.into(), None);
    EventLoop::new()?.run_app(&mut app)?;
    app.1.transpose().map(drop)
}
