//! What outgrows a device is drawn anyway where it can be, and is otherwise reported.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Vec3;
use mote_playback::Player;
use mote_runtime::{
    DrawShortage, Shortage,
    authoring::{Bundle, EffectBundle, Model},
};
use mote_stage::{Gpu, Stage};

use super::harness::*;

/// A device that sorts 262,144 quads at once, and holds one 2,048² atlas layer and 699,050 triangles.
static SMALL: LazyLock<Mutex<(Gpu, Stage, Player)>> = LazyLock::new(|| {
    let required_limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 21,
        max_texture_dimension_2d: 2048,
        max_texture_array_layers: 1,
        ..Default::default()
    };
    let (mut gpu, descriptor) =
        (GPU.clone(), wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    Mutex::new((gpu.clone(), Stage::new(&gpu), Player::new(&gpu)))
});

fn on_small_device(scene: &TestScene) -> (Rendering, Option<Shortage>) {
    let (gpu, stage, player) = &mut *SMALL.lock().unwrap_or_else(PoisonError::into_inner);
    let prepared =
        EffectBundle { effect: Arc::new(scene.effect()), resources: scene.resources.clone() };
    player.load(&Bundle::single(prepared)).unwrap();
    player.seek(0.0);
    player.settle().unwrap();
    (scene.draw(gpu, stage, player), player.take_shortage())
}

/// With the model `heavy`: a cube, after `copies` of a cube too small to see.
fn with_heavy_model(mut scene: TestScene, copies: usize) -> TestScene {
    let (speck, cube) = (Model::cuboid(Vec3::splat(1e-6)), Model::cuboid(Vec3::ONE));
    let last = cube.indices().iter().map(|triangle| triangle.map(|index| index + 24));
    let triangles = speck.indices().repeat(copies).into_iter().chain(last).collect();
    let model = Model::new([speck.vertices(), cube.vertices()].concat(), triangles).unwrap();
    scene.resources.models.insert("heavy".into(), Arc::new(model));
    scene
}

fn mesh(x: f32, file: &str, look: &str) -> String {
    let look = format!("size: 1, form: Mesh(file: \"{file}\", facing: Upright), {look}");
    emitter(&format!("position: ({x}, 0, 0)"), &look)
}

#[test]
fn more_quads_than_a_buffer_holds_are_all_drawn() {
    for (look, light, expected) in [
        ("", 2.0, None),
        ("order: OldestInFront", 2.0, None),
        ("blend: Alpha", 1.0, Some(Shortage::Drawing(DrawShortage::DepthOrder))),
    ] {
        let scene = TestScene::of([
            mesh(-1.2, "heavy", look),
            emitter("", "size: 0.1, texture: \"white\""),
            mesh(1.2, "heavy", look),
        ]);
        let (image, shortage) = on_small_device(&with_heavy_model(scene, 24_000));
        assert_eq!([-1.2, 0.0, 1.2].map(|x| image.at(x, 0.01).x), [light, 1.0, light], "{look}");
        assert_eq!(shortage, expected);
    }
}

#[test]
fn a_mesh_that_does_not_fit_is_reported_and_the_others_are_drawn() {
    let scene = TestScene::of([
        mesh(-1.2, "heavy", "blend: Cutout()"),
        mesh(1.2, "cube", "blend: Cutout()"),
    ]);
    for (copies, light, expected) in
        [(59_000, 0.0, Some(Shortage::Drawing(DrawShortage::Meshes))), (40_000, 1.0, None)]
    {
        let (image, shortage) = on_small_device(&with_heavy_model(scene.clone(), copies));
        assert_eq!((image.at(-1.2, 0.0).x, image.at(1.2, 0.0).x, shortage), (light, 1.0, expected));
    }
}

#[test]
fn a_full_atlas_is_reported_and_leaves_small_textures_sharp() {
    let stripes = |x: u32, _| [255, 255, 255, (x % 2 * 255) as u8];
    let scene = TestScene::of([
        emitter("", "size: 1, texture: \"stripes\""),
        emitter("start: 9", "texture: \"large\""),
    ]);
    let scene = scene.texture("stripes", [32, 32], stripes);
    for (side, expected) in [(2048, Some(Shortage::Drawing(DrawShortage::Atlas))), (1024, None)] {
        let (image, shortage) =
            on_small_device(&scene.clone().texture("large", [side; 2], |_, _| [9; 4]));
        assert!(image.at(0.01, 0.0).x < 0.02 && image.at(0.04, 0.0).x > 0.98);
        assert_eq!(shortage, expected);
    }
}

#[test]
fn the_largest_texture_keeps_every_texel() {
    let stripes = |x: u32, _| [255, 255, 255, (x % 2 * 255) as u8];
    let scene = TestScene::sprite("size: 256, aspect: 0.01, texture: \"stripes\"");
    let image = scene.texture("stripes", [8192, 1], stripes).render();
    assert!(image.at(0.01, 0.0).x < 0.05 && image.at(0.04, 0.0).x > 0.95);
}
