//! Packs played as a game plays them: through the runtime's public API alone, on a device of its own.

use std::time::Duration;

use mote_runtime::{
    Engine, InstanceId, Level, LevelError, Pack, ParameterError, Stop, Transform, View,
    glam::{Vec3, camera::rh, vec3},
};
use mote_stage::Gpu;

use crate::project::{FRONT, Project};

const SWIRL: &str = "cbuffer Params { float strength = 4; };
void update(inout Particle p, Context ctx) { p.velocity += cross(float3(0, 0, 1), p.position) * strength * ctx.dt; }";

const EFFECT: &str = r#"Effect(version: 1,
    thinning: Thinning(from: 10, until: 20),
    parameters: [Parameter(drives: [Drive(field: "emission[0].rate"), Drive(field: "kernels[0].values.strength")])],
    emitters: [Emitter(
        emission: [Continuous(rate: 120), OnTrigger(name: "pop", count: 7)],
        lifetime: 3,
        collision: Collision(kill: true),
        kernels: [Kernel(file: "swirl.hlsl")],
        look: Look(size: 0.3, blend: Alpha, color: (2, 1, 0.2, 0.6), texture: "tint.png"),
    )])"#;

fn packed(file: &str) -> (Project, Pack) {
    let project = Project::new();
    let scene = r#"Scene(version: 1, instances: [Instance(effect: "a.ron", position: (-1, 0, 0), seed: 9),
        Instance(name: "late", effect: "a.ron", start: 0.25, scale: 0.5, overrides: {"Intensity": 2}),
        Instance(effect: "a.ron", start: 2)])"#;
    project.swatch("tint.png", [255, 128, 255, 200]).write("swirl.hlsl", SWIRL);
    project.write("a.ron", EFFECT).write("yard.ron", scene);
    project.run(&format!("pack {file} --out a.motepack"), 0);
    let pack = Pack::from_bytes(&project.read("a.motepack")).unwrap();
    (project, pack)
}

struct Game {
    gpu: Gpu,
    engine: Engine,
}

impl Game {
    const SIDE: u32 = 64;

    fn new() -> Self {
        let gpu = Gpu::new(None).unwrap();
        Self { engine: Engine::new(&gpu.device, &gpu.queue), gpu }
    }

    /// Frames of 1/40 s, then one of no time, by which the figures have arrived.
    fn play(&mut self, frames: usize) {
        for milliseconds in std::iter::repeat_n(25, frames).chain([0]) {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            self.engine.advance(Duration::from_millis(milliseconds));
            self.engine.simulate(&mut encoder);
            self.gpu.queue.submit([encoder.finish()]);
            self.gpu.wait().unwrap();
        }
    }

    fn stats(&self, id: InstanceId) -> mote_runtime::EmitterStats {
        self.engine.instance(id).unwrap().emitters().next().unwrap().1
    }

    /// The colours seen from [`FRONT`], with an ordinary depth buffer.
    fn image(&mut self) -> Vec<f32> {
        use wgpu::{BufferUsages, TextureFormat, TextureUsages};
        let device = &self.gpu.device;
        let size = wgpu::Extent3d { width: Self::SIDE, height: Self::SIDE, ..Default::default() };
        let [color, depth] =
            [TextureFormat::Rgba16Float, TextureFormat::Depth32Float].map(|format| {
                let descriptor = wgpu::TextureDescriptor {
                    label: None,
                    size,
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                    view_formats: &[],
                };
                device.create_texture(&descriptor).create_view(&Default::default())
            });
        let mut encoder = device.create_command_encoder(&Default::default());
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
        let clear =
            wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(clear),
            ..Default::default()
        });
        let view = rh::view::look_at_mat4(Vec3::Z * 5.0, Vec3::ZERO, Vec3::Y);
        let projection = rh::proj::directx::perspective(45_f32.to_radians(), 1.0, 0.1, 100.0);
        self.engine.draw(&mut encoder, &View::new(&color, &depth, view, projection));

        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (Self::SIDE * Self::SIDE * 8).into(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(Self::SIDE * 8),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            color.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
        self.gpu.queue.submit([encoder.finish()]);
        let bytes = self.gpu.read(buffer).unwrap();
        let channels = bytes.chunks(8).flat_map(|pixel| pixel[..6].chunks(2));
        channels.map(|bits| half::f16::from_le_bytes([bits[0], bits[1]]).to_f32()).collect()
    }
}

#[test]
fn a_packed_hlsl_effect_or_scene_gives_the_pixels_of_render() {
    for file in ["a.ron", "yard.ron"] {
        let ((project, pack), mut game) = (packed(file), Game::new());
        if file == "a.ron" {
            game.engine.spawn(&game.engine.load(&pack).unwrap(), Transform::IDENTITY);
        } else {
            assert!(game.engine.load(&pack).is_err());
            let loader = game.engine.pack_loader();
            let scene = std::thread::spawn(move || loader.load_scene(&pack)).join().unwrap();
            assert_eq!(game.engine.spawn_scene(&scene.unwrap())[1].0, "late");
        }
        game.play(39);
        project
            .run(&format!("render {file} --time 0.975 --raw --size 64x64 {FRONT} --out a.exr"), 0);
        let expected = project.image("a.exr").into_rgb32f().into_raw();
        assert!(expected.iter().filter(|light| **light > 0.1).count() > 500);
        let worst =
            game.image().iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst < 2e-3, "{file}: {worst}");
    }
}

#[test]
fn a_game_sets_parameters_triggers_thins_collides_and_stops() {
    let ((_project, pack), mut game) = (packed("a.ron"), Game::new());
    let effect = game.engine.load(&pack).unwrap();
    let [near, far] = [0.0, 50.0].map(|x| game.engine.spawn(&effect, Transform::at(Vec3::X * x)));
    game.play(20);
    game.engine.set_parameter(near, "Intensity", 99.0).unwrap();
    game.engine.instance_mut(near).unwrap().trigger("pop");
    game.engine.thin_from(Vec3::ZERO);
    game.play(20);
    assert_eq!([game.stats(near).alive, game.stats(far).alive], [60 + 120 + 7, 60]);

    let unknown = game.engine.set_parameter(near, "Heat", 1.0);
    assert!(matches!(unknown, Err(ParameterError::Unknown(text)) if text.contains("Intensity")));
    for wrong in [
        game.engine.set_parameter(near, "Intensity", Vec3::X),
        game.engine.set_parameter(near, "Intensity", f32::NAN),
    ] {
        assert!(matches!(wrong, Err(ParameterError::WrongValue(_))));
    }

    let floor = [vec3(-20.0, -0.5, -20.0), vec3(20.0, -0.5, -20.0), vec3(0.0, -0.5, 40.0)];
    assert_eq!(Level::new(&[]).unwrap_err(), LevelError::Empty);
    assert_eq!(
        Level::new(&[floor, [Vec3::NAN; 3]]).unwrap_err(),
        LevelError::NotFinite { triangle: 1 }
    );
    game.engine.set_level(Some(Level::new(&[floor]).unwrap()));
    game.engine.instance_mut(near).unwrap().stop(Stop::Drain);
    game.play(140);
    assert!(game.stats(near).hits > 10 && game.stats(far).hits == 0);
    assert!(game.engine.instance(near).unwrap().is_finished());
    game.engine.remove(near);
    assert_eq!(game.engine.set_parameter(near, "Intensity", 1.0), Err(ParameterError::NoInstance));
}

#[test]
fn chain_lightning_lasts_until_a_game_stops_it() {
    let ((_project, pack), mut game) = (packed("builtin:chain_lightning.ron"), Game::new());
    let effect = game.engine.load(&pack).unwrap();
    let place = Transform::at(vec3(500.0, 0.0, 0.0));
    let id = game.engine.spawn(&effect, place);
    for x in [503.0, 506.0] {
        game.engine.set_parameter(id, "End", place.inverse_point(vec3(x, 1.0, 0.0))).unwrap();
        game.play(20);
        assert_eq!((game.stats(id).spawned, game.stats(id).alive), (1, 1));
    }
    game.engine.instance_mut(id).unwrap().stop(Stop::Drain);
    game.play(12);
    assert_eq!(game.stats(id).alive, 0);
    game.play(40);
    assert!(game.engine.instance(id).unwrap().is_finished());
}
