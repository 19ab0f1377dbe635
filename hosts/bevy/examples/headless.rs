//! Renders a campfire behind a pillar with no window, saves the picture, and checks its pixels.
//!
//! `cargo xtask bevy` runs it. By hand, with `mote` on PATH or named in `MOTE`:
//!
//! ```sh
//! cargo run --ignore-rust-version --example headless -- picture.png
//! ```

use std::{
    env,
    process::Command,
    time::{Duration, Instant},
};

use bevy::{
    app::PluginsState,
    camera::{Hdr, RenderTarget},
    post_process::bloom::Bloom,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::{
            Tonemapping,
            screenshot::{Screenshot, ScreenshotCaptured},
        },
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use bevy_mote::{MoteCollider, MoteEffect, MotePlayer, MotePlugin};

const SIZE: UVec2 = UVec2::new(640, 360);
/// The pillar's near side is turned away from the fire, and flames rise behind it.
const PILLAR: Vec3 = Vec3::new(0.2, 0.6, 1.1);
const PATIENCE: Duration = Duration::from_secs(900);

#[derive(Resource)]
struct Target(Handle<Image>);

#[derive(Resource)]
struct Picture(Image);

fn set_up(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let target =
        images.add(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
    commands.insert_resource(Target(target.clone()));
    // The camera keeps Bevy's default of four samples a pixel.
    commands.spawn((
        Camera3d::default(),
        RenderTarget::from(target),
        (Hdr, Bloom::NATURAL, Tonemapping::AcesFitted),
        Transform::from_xyz(0.2, 1.3, 3.6).looking_at(Vec3::Y * 0.7, Vec3::Y),
    ));
    let moon =
        DirectionalLight { color: Color::srgb(0.5, 0.65, 1.0), illuminance: 900.0, ..default() };
    commands.spawn((moon, Transform::from_xyz(-2.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));

    let stone = materials.add(StandardMaterial {
        base_color: Color::srgb(0.5, 0.5, 0.5),
        perceptual_roughness: 0.9,
        ..default()
    });
    for (mesh, position) in [
        (Mesh::from(Plane3d::new(Vec3::Y, Vec2::splat(40.0))), Vec3::ZERO),
        (Cuboid::new(0.16, 1.2, 0.16).into(), PILLAR),
        (Sphere::new(0.45).into(), Vec3::new(-1.4, 0.45, -0.4)),
        (Cuboid::from_length(0.8).into(), Vec3::new(1.7, 0.4, -0.8)),
    ] {
        let place = Transform::from_translation(position);
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(stone.clone()),
            place,
            MoteCollider,
        ));
    }
    commands.spawn((
        MoteEffect(assets.load("campfire.motepack")),
        MotePlayer::default().with_parameter("Intensity", 1.5),
    ));
}

fn main() -> Result {
    let file = env::args_os().nth(1).unwrap_or("headless.png".into());
    let assets = tempfile::tempdir()?;
    let mut pack = Command::new(env::var_os("MOTE").unwrap_or("mote".into()));
    let packed = pack.args(["pack", "builtin:campfire.ron"]).current_dir(&assets).status()?;
    assert!(packed.success(), "mote pack failed");

    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(AssetPlugin { file_path: assets.path().display().to_string(), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, MotePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.08)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(Startup, set_up);
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    run_until(&mut app, |world| {
        world.query::<&MotePlayer>().iter(world).any(MotePlayer::has_started)
    });
    // The fire is prewarmed by 8 s, which takes 32 frames.
    run(&mut app, 45)?;
    let lit = capture(&mut app)?;
    lit.clone().try_into_dynamic()?.to_rgb8().save(&file)?;

    let world = app.world_mut();
    let fire = world.query_filtered::<Entity, With<MoteEffect>>().single(world)?;
    world.despawn(fire);
    run(&mut app, 8)?;
    let dark = capture(&mut app)?;

    let world = app.world_mut();
    let (camera, place) = world.query::<(&Camera, &GlobalTransform)>().single(world)?;
    let added_red = |point: Vec3| -> Result<f32> {
        let pixel = camera.world_to_viewport(place, point)?.as_uvec2();
        let red = |image: &Image| image.get_color_at(pixel.x, pixel.y).map(|it| it.to_srgba().red);
        Ok(red(&lit)? - red(&dark)?)
    };
    let flame = added_red(Vec3::new(-0.05, 0.45, 0.0))?;
    let pillar = added_red(PILLAR + Vec3::new(-0.04, 0.1, 0.08))?;
    let sphere = added_red(Vec3::new(-1.0, 0.5, -0.2))?;
    let sky = added_red(Vec3::new(-2.2, 2.0, 0.0))?;
    println!(
        "The fire adds this much red: flame {flame:.2}, pillar {pillar:.2}, sphere {sphere:.2}, sky {sky:.2}"
    );
    assert!(flame > 0.6, "the flames show");
    assert!(pillar < 0.25, "the pillar hides them, but for their bloom");
    assert!(sphere > 0.15, "they light the sphere");
    assert!(sky.abs() < 0.05, "the sky is as it was");
    println!("{}", file.display());
    Ok(())
}

fn run(app: &mut App, frames: usize) -> Result {
    for _ in 0..frames {
        app.update();
        // With no window to wait for, the frames would run ever further ahead of the GPU.
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    }
    Ok(())
}

fn run_until(app: &mut App, is_done: impl Fn(&mut World) -> bool) {
    let started = Instant::now();
    while !is_done(app.world_mut()) {
        assert!(started.elapsed() < PATIENCE && app.should_exit().is_none(), "rendering failed");
        app.update();
    }
}

fn capture(app: &mut App) -> Result<Image> {
    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Picture(captured.image.clone()));
    };
    let target = app.world().resource::<Target>().0.clone();
    app.world_mut().spawn(Screenshot::image(target)).observe(keep);
    run_until(app, |world| world.contains_resource::<Picture>());
    Ok(app.world_mut().remove_resource::<Picture>().ok_or("no picture")?.0)
}
