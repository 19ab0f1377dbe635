//! Lists a view's lights and shadow casters, and clusters them. `shaders/light/grid.wgsl` describes the result.

use glam::Mat4;
use wgpu::{BindingResource, BufferUsages, CommandEncoder, TextureUsages, TextureView};

use crate::{
    draw::{
        context::{PassContext, bind},
        layouts::LIGHT_GRID_FORMAT,
        records::*,
        variants::{ComputeKey, LightPass},
        view::PointLight,
    },
    gpu::Uploader,
    gpu_util::{self, compute_pass},
};

/// The bytes of a `SourceList` before its sources.
pub(super) const LIST_HEADER_BYTES: u64 = 16;
/// The bytes of a `Selection` before its words.
const SELECTION_HEADER_BYTES: u64 = (THREADS as u64 + 1) * 4;
/// The most slots of a section that are looked at. Their priorities fit the smallest limit on a binding.
const MAX_CLUSTERS: u32 = (1 << 24) / CLUSTER_ITEMS;

/// One half of the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Lights = SECTION_LIGHTS as isize,
    Casters = SECTION_CASTERS as isize,
}

impl Section {
    pub const ALL: [Self; 2] = [Self::Lights, Self::Casters];

    /// Whether the particles of a material with these settings belong in it.
    pub fn takes(self, settings: &SourceSettings) -> bool {
        match self {
            Self::Lights => settings.intensity > 0.0 && settings.range > 0.0,
            Self::Casters => settings.shadow > 0.0,
        }
    }
}

/// The emitters of one section.
#[derive(Debug, Default)]
struct Emitters {
    /// As `load_drawable` in `shaders/draw/particle.wgsl` reads them.
    drawables: Vec<[u32; 4]>,
    clusters: u32,
}

#[derive(Debug)]
struct Storage {
    grid: TextureView,
    lists: [wgpu::Buffer; 2],
    drawables: wgpu::Buffer,
    selection: wgpu::Buffer,
}

/// It holds nothing on the GPU until a view has a source.
#[derive(Debug, Default)]
pub struct LightGatherer {
    emitters: [Emitters; 2],
    /// Each fluid's buffer of lights and then as many casters, with how many of each it has.
    volumes: Vec<(wgpu::Buffer, u32)>,
    storage: Option<Storage>,
}

impl LightGatherer {
    pub fn clear(&mut self) {
        self.volumes.clear();
        for emitters in &mut self.emitters {
            emitters.drawables.clear();
            emitters.clusters = 0;
        }
    }

    /// Adds the first `slots` of an emitter, whose colours and settings are in `row` of the material buffer.
    pub fn push(&mut self, (settings, row): (&SourceSettings, u32), emitter: u32, slots: u32) {
        for section in Section::ALL.into_iter().filter(|it| it.takes(settings)) {
            let Emitters { drawables, clusters } = &mut self.emitters[section as usize];
            let added = slots.div_ceil(CLUSTER_ITEMS).min(MAX_CLUSTERS - *clusters);
            if added > 0 {
                drawables.push([*clusters, row, emitter, 0]);
                *clusters += added;
            }
        }
    }

    /// Adds a fluid's sources, in the room that the host's lights leave. Returns the index of its first light, if it fits.
    pub fn push_volume(
        &mut self,
        sources: &wgpu::Buffer,
        count: u32,
        (host_lights, world_to_camera): (&[PointLight], Mat4),
    ) -> Option<u32> {
        let first = host_sources(host_lights, world_to_camera).len() as u32 + self.volume_sources();
        (first + count <= MAX_HOST_LIGHTS).then(|| {
            self.volumes.push((sources.clone(), count));
            first
        })
    }

    fn volume_sources(&self) -> u32 {
        self.volumes.iter().map(|(_, count)| count).sum()
    }

    /// A bit for each section that may have a source.
    pub fn sections(&self, host_lights: &[PointLight]) -> u32 {
        let has_particles = |section: Section| {
            self.emitters[section as usize].clusters > 0 || !self.volumes.is_empty()
        };
        let lights = has_particles(Section::Lights) || !host_lights.is_empty();
        u32::from(lights) << SECTION_LIGHTS
            | u32::from(has_particles(Section::Casters)) << SECTION_CASTERS
    }

    /// Makes room for the emitters that were pushed, and returns the grid.
    pub fn reserve(&mut self, device: &wgpu::Device) -> TextureView {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let buffer = |label, bytes: u64| gpu_util::buffer(device, label, bytes, usage);
        let storage = self.storage.get_or_insert_with(|| {
            let size = [GRID_WIDTH, 2 * SECTION_ROWS];
            let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
            let list_bytes = list_bytes(2 * SOURCE_BUDGET + MAX_HOST_LIGHTS);
            Storage {
                grid: gpu_util::texture(device, "light grid", size, LIGHT_GRID_FORMAT, usage),
                lists: ["lights", "shadow casters"].map(|label| buffer(label, list_bytes)),
                drawables: buffer("light emitters", 1024),
                selection: buffer("light selection", 4096),
            }
        });
        for Emitters { drawables, clusters } in &self.emitters {
            let drawable_bytes = (1 + drawables.len() as u64) * WORK_ENTRY_BYTES;
            if storage.drawables.size() < drawable_bytes {
                storage.drawables = buffer("light emitters", drawable_bytes * 2);
            }
            let words = u64::from(*clusters) * u64::from(CLUSTER_ITEMS + 1);
            if storage.selection.size() < SELECTION_HEADER_BYTES + words * 4 {
                storage.selection =
                    buffer("light selection", SELECTION_HEADER_BYTES + words * 4 + words / 4 * 4);
            }
        }
        storage.grid.clone()
    }

    /// The list of lights, and the most that it holds when the host gave none.
    pub(super) fn light_list(&self) -> Option<(&wgpu::Buffer, u32)> {
        let slots = self.emitters[Section::Lights as usize].clusters * CLUSTER_ITEMS;
        let most = slots.min(2 * SOURCE_BUDGET) + self.volume_sources();
        let list = &self.storage.as_ref().filter(|_| most > 0)?.lists[Section::Lights as usize];
        Some((list, most))
    }

    /// Fills the sections that `context` names. It overwrites the first parameters of the scratch buffer.
    pub fn record(
        &self,
        context: &PassContext<'_>,
        encoder: &mut CommandEncoder,
        uploader: &mut Uploader,
    ) {
        let Some(storage) = &self.storage else { return };
        let (view, layouts) = (context.view, &context.pipelines.layouts);
        let is_used = |section: &Section| context.light_sections >> *section as u32 & 1 == 1;
        for section in Section::ALL.into_iter().filter(is_used) {
            let Emitters { drawables, clusters } = &self.emitters[section as usize];
            let list = &storage.lists[section as usize];
            let hosted = match section {
                Section::Lights => host_sources(view.lights, context.world_to_camera),
                Section::Casters => Vec::new(),
            };
            let mut given = hosted.len() as u32;
            for (sources, count) in &self.volumes {
                let bytes = list_bytes(*count) - LIST_HEADER_BYTES;
                encoder.copy_buffer_to_buffer(
                    sources,
                    section as u64 * bytes,
                    list,
                    list_bytes(given),
                    bytes,
                );
                given += count;
            }
            let header = [given, section as u32, 0, 0];
            uploader.write(encoder, list, 0, bytemuck::cast_slice(&header));
            uploader.write(encoder, list, LIST_HEADER_BYTES, bytemuck::cast_slice(&hosted));
            let params = DrawParams {
                drawable_count: drawables.len() as u32,
                cluster_count: *clusters,
                gathered_section: section as u32,
                host_lights: given,
                ..view.camera_params(view.color.texture())
            };
            uploader.write(encoder, &context.scratch.params, 0, bytemuck::bytes_of(&params));
            let drawables = bytemuck::cast_slice(drawables);
            uploader.write(encoder, &storage.drawables, WORK_ENTRY_BYTES, drawables);

            let mut pass = compute_pass(encoder, "gather lights");
            if *clusters > 0 {
                let buffers = [&storage.drawables, &storage.selection, list];
                let own = context.buffer_group("gather lights", &layouts.gather_lights, buffers);
                bind(&mut pass, [&context.particles, &context.common_group(0, None), &own]);
                let groups = (clusters * CLUSTER_ITEMS).div_ceil(THREADS);
                for (step, groups) in [
                    (LightPass::Weigh, groups),
                    (LightPass::ChooseThreshold, 1),
                    (LightPass::Count, groups),
                    (LightPass::Write, groups),
                ] {
                    context.dispatch(&mut pass, ComputeKey::Light(step), groups);
                }
            }
            let resources = [list.as_entire_binding(), BindingResource::TextureView(&storage.grid)];
            let (device, layout) = (&context.pipelines.device, &layouts.cluster_lights);
            bind(&mut pass, [&gpu_util::group(device, "cluster lights", layout, resources)]);
            pass.set_pipeline(&context.pipelines.compute(ComputeKey::Light(LightPass::Cluster)));
            pass.dispatch_workgroups(SECTION_ROWS / 16, GRID_WIDTH / 4, 1);
        }
    }
}

pub(super) fn list_bytes(sources: u32) -> u64 {
    LIST_HEADER_BYTES + u64::from(sources) * size_of::<LightSource>() as u64
}

/// The host's lights in view space, without any that give no light or are not finite.
fn host_sources(lights: &[PointLight], world_to_camera: Mat4) -> Vec<LightSource> {
    let to_view = world_to_camera.as_dmat4();
    let sources = lights.iter().map(|light| LightSource {
        position: to_view.transform_point3(light.position.as_dvec3()).as_vec3(),
        range: light.range.clamp(0.0, 1e12),
        color: light.color.max(glam::Vec3::ZERO),
        radius: light.radius.clamp(0.0, 1e6),
    });
    let is_valid = |it: &LightSource| {
        it.position.length() < 1e12
            && it.range > 1e-6
            && it.radius >= 0.0
            && it.color.element_sum() < 1e24
    };
    sources.filter(is_valid).take(MAX_HOST_LIGHTS as usize).collect()
}
