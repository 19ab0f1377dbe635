//! A windowless game. Its camera sees 4.14 m of the plane z = 0.

use std::{
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    process::Command,
    sync::{LazyLock, mpsc},
    thread,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::{
            DebandDither, Tonemapping,
            screenshot::{Screenshot, ScreenshotCaptured},
        },
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use bevy_mote::{MoteEffect, MotePlayer, MotePlugin};

pub const SIDE: u32 = 128;
pub const METRES: f32 = 4.142;
const PATIENCE: Duration = Duration::from_secs(300);

pub const BLACK: Vec3 = Vec3::ZERO;
pub const RED: Vec3 = Vec3::X;
pub const GREEN: Vec3 = Vec3::Y;
pub const BLUE: Vec3 = Vec3::Z;

type Test = (fn(&mut Game), mpsc::Sender<thread::Result<()>>);

/// Bevy's shaders are slow to build on a software adapter, so the tests take turns with one app, on its own thread.
pub fn with_game(test: fn(&mut Game)) {
    static TESTS: LazyLock<mpsc::Sender<Test>> = LazyLock::new(|| {
        let (sender, tests) = mpsc::channel::<Test>();
        thread::spawn(move || {
            let mut game = Game::new();
            for (test, done) in tests {
                game.reset();
                done.send(catch_unwind(AssertUnwindSafe(|| test(&mut game)))).unwrap();
            }
        });
        sender
    });
    let (done, outcome) = mpsc::channel();
    TESTS.send((test, done)).unwrap();
    outcome.recv().unwrap().unwrap_or_else(|panic| {
        // What the app's thread prints is captured by whichever test started it.
        panic!("{}", panic.downcast_ref::<String>().map_or("see the other output", String::as_str))
    });
}

/// An emitter of one square that stands still.
pub fn square(name: &str, look: &str, fields: &str) -> String {
    let look = format!("Look(texture: \"white.png\", {look})");
    format!(
        "Emitter(name: {name:?}, emission: [Burst(count: 1)], speed: 0, lifetime: 1000, look: {look}, {fields})"
    )
}

#[derive(Component)]
struct OfTest;

#[derive(Resource)]
struct Captured(Image);

pub struct Game {
    pub app: App,
    pub camera: Entity,
    pub folder: PathBuf,
    target: Handle<Image>,
}

impl Game {
    fn new() -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("assets");
        fs::create_dir_all(&folder).unwrap();
        Image::default().try_into_dynamic().unwrap().save(folder.join("white.png")).unwrap();
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(AssetPlugin { file_path: folder.display().to_string(), ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        let mut app = App::new();
        app.add_plugins((plugins, MotePlugin::default()))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
        Self { app, camera: Entity::PLACEHOLDER, folder, target }
    }

    fn reset(&mut self) {
        let world = self.app.world_mut();
        let old: Vec<_> = world.query_filtered::<Entity, With<OfTest>>().iter(world).collect();
        old.into_iter().for_each(|entity| _ = world.try_despawn(entity));
        world.insert_resource(GlobalAmbientLight::NONE);
        self.camera = self.spawn_camera();
    }

    pub fn spawn_camera(&mut self) -> Entity {
        let (target, place) =
            (RenderTarget::from(self.target.clone()), Transform::from_xyz(0.0, 0.0, 5.0));
        self.spawn((Camera3d::default(), target, Tonemapping::None, DebandDither::Disabled, place))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn((bundle, OfTest)).id()
    }

    pub fn spawn_mesh(
        &mut self,
        mesh: impl Into<Mesh>,
        material: StandardMaterial,
        place: Transform,
    ) -> Entity {
        let assets = self.app.world().resource::<AssetServer>();
        self.spawn((Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(material)), place))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn player(&mut self, entity: Entity) -> Mut<'_, MotePlayer> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn write(&self, name: &str, fields: &str) {
        fs::write(self.folder.join(format!("{name}.ron")), format!("Effect(version: 1, {fields})"))
            .unwrap();
    }

    pub fn mote(&self) -> Command {
        let mut command = Command::new(env::var_os("MOTE").unwrap_or("mote".into()));
        command.current_dir(&self.folder);
        command
    }

    /// Packs an effect with these fields, and gives an entity that has begun to play it.
    pub fn play(&mut self, name: &str, fields: &str, others: impl Bundle) -> Entity {
        self.write(name, fields);
        assert!(self.mote().args(["pack", &format!("{name}.ron")]).status().unwrap().success());
        let pack = self.app.world().resource::<AssetServer>().load(format!("{name}.motepack"));
        let entity = self.spawn((MoteEffect(pack), others));
        self.run_until("the effect starts", |game| game.player(entity).has_started());
        entity
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
            // With no window to wait for, the frames would run ever further ahead of the GPU.
            self.app
                .world()
                .resource::<RenderDevice>()
                .poll(PollType::wait_indefinitely())
                .unwrap();
        }
        assert!(self.app.should_exit().is_none(), "rendering failed");
    }

    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never came about that {what}");
            self.run(1);
        }
    }

    /// The picture, once all that takes a few frames has arrived.
    pub fn picture(&mut self) -> Picture {
        self.run(8);
        let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Captured(captured.image.clone()));
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        self.run_until("the picture arrives", |game| {
            game.app.world().contains_resource::<Captured>()
        });
        Picture(self.app.world_mut().remove_resource::<Captured>().unwrap().0)
    }
}

pub struct Picture(Image);

impl Picture {
    /// Linear colour.
    pub fn pixel(&self, x: u32, y: u32) -> Vec3 {
        self.0.get_color_at(x, y).unwrap().to_linear().to_vec3()
    }

    pub fn pixels(&self) -> impl Iterator<Item = Vec3> {
        (0..SIDE * SIDE).map(|at| self.pixel(at % SIDE, at / SIDE))
    }

    /// The pixel this many metres right of and above the middle.
    pub fn at(&self, x: f32, y: f32) -> Vec3 {
        let place = ((Vec2::new(x, -y) / METRES + 0.5) * SIDE as f32).as_uvec2();
        self.pixel(place.x, place.y)
    }

    #[track_caller]
    pub fn assert_at(&self, x: f32, y: f32, wanted: Vec3) -> &Self {
        assert!(
            self.at(x, y).abs_diff_eq(wanted, 0.02),
            "at ({x}, {y}): {}, not {wanted}",
            self.at(x, y)
        );
        self
    }
}
