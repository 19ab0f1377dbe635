//! What the renderer builds and uploads. What it draws is tested on pixels, in mote-stage.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, camera::rh::proj::directx};
use mote_effect::Effect;
use wgpu::{TextureFormat, TextureUsages};

use super::*;
use crate::{
    gpu_util,
    resources::{Model, Resources},
};

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap()
});

struct Fixture {
    pipelines: Arc<PipelineCache>,
    renderer: Renderer,
    resources: Resources,
}

impl Fixture {
    fn new() -> Self {
        let (device, queue) = &*GPU;
        let pipelines = Arc::new(PipelineCache::new(device));
        let renderer = Renderer::new(device, queue, pipelines.clone());
        Self { pipelines, renderer, resources: Resources::default() }
    }

    fn compile(&self, look: &str) -> Arc<CompiledLook> {
        let text = format!("Effect(version: 1, emitters: [Emitter(look: Look({look}))])");
        let effect = Effect::from_ron(&text).unwrap();
        Arc::new(CompiledLook::new(&effect.emitters[0].look, &[], &self.resources))
    }

    /// Draws `slots` empty slots with each look.
    fn draw(&mut self, looks: &[Arc<CompiledLook>], slots: u32) {
        let (device, queue) = &*GPU;
        let drawn = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let all = drawn | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        let color = gpu_util::texture(device, "colour", [8, 8], TextureFormat::Rgba16Float, all);
        let depth = gpu_util::texture(device, "depth", [8, 8], TextureFormat::Depth32Float, drawn);
        let projection = directx::perspective_infinite_reverse(1.0, 1.0, 0.1);
        let view = View::new(&color, &depth, Default::default(), projection);
        let zeros = gpu_util::buffer(device, "zeros", 1 << 16, wgpu::BufferUsages::STORAGE);
        let [pool, pages, emitters, heap] = [(); 4].map(|()| zeros.as_entire_binding());

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut list = self.renderer.begin(&view);
        looks.iter().for_each(|look| list.push(look, 0, slots));
        let buffers = ParticleBuffers { pool, pages, emitters, heap, posed_vertices: None };
        let shortages = list.draw(&mut encoder, buffers);
        assert_eq!(shortages, []);
        queue.submit([encoder.finish()]);
    }
}

#[test]
fn effects_that_were_prepared_apart_are_drawn_together_with_no_build() {
    let mut fixture = Fixture::new();
    assert_eq!(fixture.pipelines.built_count(), 0);
    let looks = [
        "",
        "blend: Alpha, texture: \"any\"",
        "form: Ribbon()",
        "blend: Distortion()",
        "blend: Cutout(), form: Mesh(file: \"any\")",
    ]
    .map(|look| fixture.compile(look));
    for look in &looks {
        let (jobs, before) =
            (fixture.pipelines.missing([&**look], false), fixture.pipelines.built_count());
        let count = jobs.len();
        std::thread::scope(|scope| jobs.into_iter().for_each(|job| _ = scope.spawn(job)));
        assert_eq!(fixture.pipelines.built_count(), before + count);
        assert!(fixture.pipelines.missing([&**look], false).is_empty());
    }
    let built = fixture.pipelines.built_count();
    for chosen in 1..1 << looks.len() {
        let some = looks.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
        fixture.draw(&some.map(|(_, look)| look.clone()).collect::<Vec<_>>(), 64);
    }
    assert_eq!(fixture.pipelines.built_count(), built);
}

#[test]
fn materials_that_were_prepared_apart_share_one_pipeline_and_draw_with_no_build() {
    let mut fixture = Fixture::new();
    for name in ["1", "2", "3"] {
        let text = format!("fn shade(s: Surface) -> vec4f {{ return vec4f({name}); }}");
        let kernel = mote_kernel::Kernel::from_wgsl(name, &text).unwrap();
        fixture.resources.kernels.insert(name.into(), kernel.into());
    }
    let material = |name| fixture.compile(&format!("material: Kernel(file: \"{name}\")"));
    let looks = [material(1), material(2), material(3), fixture.compile("blend: Multiply")];
    let prepare = |looks: &[Arc<CompiledLook>]| {
        let before = fixture.pipelines.built_count();
        let jobs: Vec<_> =
            looks.iter().flat_map(|it| fixture.pipelines.missing([&**it], false)).collect();
        jobs.into_iter().for_each(|job| job());
        fixture.pipelines.built_count() - before
    };
    prepare(&looks[..1]);
    assert_eq!((prepare(&looks[1..3]), prepare(&looks[..3])), (1, 0));
    prepare(&looks[3..]);
    let built = fixture.pipelines.built_count();
    for chosen in 1..1 << looks.len() {
        let some = looks.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
        fixture.draw(&some.map(|(_, look)| look.clone()).collect::<Vec<_>>(), 64);
    }
    assert_eq!(fixture.pipelines.built_count(), built);
}

#[test]
fn an_edit_links_neither_the_outgoing_kernel_nor_what_earlier_effects_needed() {
    let mut fixture = Fixture::new();
    let [old, new] = ["1", "2"].map(|name| {
        let text = format!("fn shade(s: Surface) -> vec4f {{ return vec4f({name}); }}");
        let kernel = mote_kernel::Kernel::from_wgsl(name, &text).unwrap();
        let id = kernel.material_id();
        fixture.resources.kernels.insert(name.into(), kernel.into());
        (id, fixture.compile(&format!("material: Kernel(file: \"{name}\")")))
    });
    drop(fixture.pipelines.missing([&*fixture.compile("blend: Multiply")], false));
    drop(fixture.pipelines.missing([&*old.1], false));
    fixture.pipelines.expect_edit([old.0].into(), false);
    fixture.pipelines.missing([&*new.1], false).into_iter().for_each(|job| job());
    assert_eq!(fixture.pipelines.linked_kernels(), [[new.0]]);
    let built = fixture.pipelines.built_count();
    fixture.draw(&[new.1], 64);
    assert_eq!(fixture.pipelines.built_count(), built);
}

#[test]
fn a_tile_shader_has_every_feature_of_its_queue_and_serves_any_part_of_it() {
    use records::*;
    let bits = [
        FEATURE_TEXTURE,
        FEATURE_SOFT_EDGE,
        FEATURE_LIGHT,
        FEATURE_EROSION,
        FEATURE_MULTIPLY,
        FEATURE_SIX_WAY,
        FEATURE_MESH,
        FEATURE_KERNEL,
        FEATURE_VOLUMES,
        FEATURE_DISTORTED,
    ];
    let shader = |features: u32| {
        let is_distorted = features & FEATURE_DISTORTED != 0;
        let features = features & !FEATURE_DISTORTED;
        queue_needs::QueueNeeds { features, is_distorted, ..Default::default() }.tile_features()
    };
    for chosen in 0..1 << bits.len() {
        let features: u32 =
            (0..bits.len()).filter(|it| chosen >> it & 1 == 1).map(|it| bits[it]).sum();
        assert_eq!(features & !shader(features), 0, "{features:#x}");
        // Only a kernel's shader stands in for a leaner one.
        for bit in bits.iter().filter(|_| features & FEATURE_KERNEL != 0) {
            assert_eq!(shader(features) & !shader(features | bit), 0, "{features:#x} {bit:#x}");
        }
    }
}

#[test]
fn needs_of_equal_levels_take_the_same_tile_shader_in_any_mix() {
    use records::*;
    let bits = [
        FEATURE_TEXTURE,
        FEATURE_FRAME_BLEND,
        FEATURE_SOFT_EDGE,
        FEATURE_LIGHT,
        FEATURE_EROSION,
        FEATURE_MULTIPLY,
        FEATURE_MESH,
        FEATURE_KERNEL,
    ];
    let needs = |features| queue_needs::QueueNeeds { features, ..Default::default() };
    let subset = |chosen: u32| (0..bits.len()).filter(move |it| chosen >> it & 1 == 1);
    let all: Vec<u32> =
        (0..1 << bits.len()).map(|it| subset(it).map(|it| bits[it]).sum()).collect();
    for &first in &all {
        for &second in all.iter().filter(|it| needs(**it).levels() == needs(first).levels()) {
            for other in &all {
                let shaders = [first, second].map(|it| needs(it | other).tile_features());
                assert_eq!(shaders[0], shaders[1], "{first:#x} and {second:#x} with {other:#x}");
            }
        }
    }
}

#[test]
fn looks_with_new_numbers_reuse_their_rows_and_upload_nothing_else() {
    let mut fixture = Fixture::new();
    let mut resources_after = |frames: std::ops::Range<u32>| {
        for frame in frames {
            let look = |instance| {
                fixture.compile(&format!(
                    "aspect: {frame}.{instance}, texture: \"any\", form: Mesh(file: \"any\"),
                    size_over_life: Curve(keys: [(0, 1), (1, 2)], scale: {frame}),
                    color_over_life: Gradient(alphas: [(0, {frame}.{instance})])"
                ))
            };
            let looks: Vec<_> = (0..50).map(look).collect();
            fixture.draw(&looks, 0);
        }
        let cache = &fixture.renderer.materials;
        let views = [&cache.atlas.view, &cache.meshes.view, &cache.curves.view];
        (cache.buffer.clone(), views.map(Clone::clone))
    };
    assert_eq!(resources_after(0..3), resources_after(3..40));
}

#[test]
fn a_mesh_is_released_with_its_last_look() {
    let mut fixture = Fixture::new();
    let cube = Model::cuboid(Vec3::ONE);
    let model = Arc::new(Model::new(cube.vertices().into(), cube.indices().repeat(1000)).unwrap());
    fixture.resources.models.insert("large".into(), model.clone());
    let rows = |fixture: &Fixture| fixture.renderer.materials.meshes.view.texture().height();
    fixture.draw(&[fixture.compile("form: Mesh(file: \"large\")")], 0);
    assert!(rows(&fixture) >= 36_000 / 1024);
    fixture.resources.models.clear();
    (0..64).for_each(|_| fixture.draw(&[], 0));
    assert_eq!((rows(&fixture), Arc::strong_count(&model)), (1, 1));
}
