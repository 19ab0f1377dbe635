//! The renderer's pipelines, each built once: ahead of time by a loader, or else by the first draw that needs it.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use super::{
    layouts::Layouts,
    material::CompiledLook,
    material_pipelines::{KernelSet, LinkedPipeline, MaterialPipelines, Pipeline},
    pipeline_builder::PipelineBuilder,
    queue_needs::QueueNeeds,
    records::FEATURE_VOLUMES,
    shaders::Module,
    variants::{ComputeKey, LightPass, LinkKey, QueueVariant, RenderKey, RenderQueue, VolumePass},
    view::{Show, View},
    view_setup::ViewSetup,
};
use crate::{
    gpu::BuildJob,
    gpu_util,
    once_map::{OnceMap, lock},
    sort::Sorter,
};

/// What [`PipelineCache::missing`] remembers between calls.
#[derive(Debug)]
struct Expectations {
    setup: ViewSetup,
    /// For each queue, the distinct needs of every mix of the effects that have been prepared.
    mixes: [Vec<QueueNeeds>; RenderQueue::ALL.len()],
}

impl Expectations {
    /// Gives a tile walk's key the features of every mix of its queue. Each saved kernel rebuilds all the
    /// walks that link it, so one wide pipeline is quicker to wait for than one for each mix.
    fn widened(&self, key: LinkKey) -> LinkKey {
        match key {
            LinkKey::WalkTile(queue, features) => {
                let mixes = self.mixes[queue as usize].iter().copied();
                let all = mixes.reduce(QueueNeeds::union).map_or(0, |it| it.tile_features());
                LinkKey::WalkTile(queue, features | all)
            }
            _ => key,
        }
    }
}

/// Shared by a renderer and the loaders that prepare its effects. It starts no thread.
#[derive(Debug)]
pub(crate) struct PipelineCache {
    pub(super) device: wgpu::Device,
    pub(super) layouts: Layouts,
    pub(super) sorter: Sorter,
    modules: OnceMap<Module, wgpu::ShaderModule>,
    compute: OnceMap<ComputeKey, wgpu::ComputePipeline>,
    render: OnceMap<RenderKey, wgpu::RenderPipeline>,
    materials: Mutex<MaterialPipelines>,
    expectations: Mutex<Expectations>,
}

impl PipelineCache {
    /// Builds no pipeline.
    pub fn new(device: &wgpu::Device) -> Self {
        let setup = ViewSetup::assumed(device);
        let expectations = Expectations { setup, mixes: Default::default() };
        Self {
            device: device.clone(),
            layouts: Layouts::new(device),
            sorter: Sorter::deferred(device),
            modules: OnceMap::default(),
            compute: OnceMap::default(),
            render: OnceMap::default(),
            materials: Mutex::default(),
            expectations: Mutex::new(expectations),
        }
    }

    /// Has [`PipelineCache::missing`] prepare for views with this one's formats and options. Every
    /// draw calls it. The views of anything but colour are for debugging and baking, and are ignored.
    pub fn expect_view(&self, view: &View<'_>) -> ViewSetup {
        let mut expected = lock(&self.expectations);
        let setup = expected.setup.with_view(&self.device, view);
        if view.options.show == Show::Color {
            expected.setup = setup;
        }
        setup
    }

    /// Tells [`PipelineCache::missing`] that the `outgoing` material kernels will no longer play once the next effects
    /// are loaded. Unless the edit `keeps_effects`, those effects are not drawn together with any earlier one.
    pub fn expect_edit(&self, outgoing: HashSet<u32>, keeps_effects: bool) {
        lock(&self.materials).outgoing = outgoing;
        if !keeps_effects {
            lock(&self.expectations).mixes = Default::default();
        }
    }

    /// The builds that are still needed to draw the looks of one effect, alone or together with any
    /// effects that this was called for before.
    pub fn missing<'a>(
        self: &Arc<Self>,
        looks: impl IntoIterator<Item = &'a CompiledLook>,
        has_fluids: bool,
    ) -> Vec<BuildJob> {
        let mut expected = lock(&self.expectations);
        let setup = expected.setup;
        let mut needs = [QueueNeeds::default(); RenderQueue::ALL.len()];
        let (mut compute, mut render, mut sorts) = (Vec::new(), Vec::new(), false);
        let (mut has_textures, mut leases, mut links) = (false, Vec::new(), Vec::new());
        let looks: Vec<_> = looks.into_iter().collect();
        if has_fluids {
            needs[RenderQueue::Blended as usize].features = FEATURE_VOLUMES;
            compute.extend(VolumePass::USUAL.map(ComputeKey::Volume));
            let cover = RenderKey::CoverWithVolumes(setup.formats.color);
            render.extend((!setup.can_cover_in_compute()).then_some(cover));
        }
        if has_fluids || looks.iter().any(|look| look.has_sources()) {
            compute.extend(LightPass::ALL.map(ComputeKey::Light));
        }
        for material in looks.into_iter().flat_map(|look| &look.materials) {
            let queue = RenderQueue::of(&material.record, &setup);
            needs[queue as usize].add(&material.record);
            has_textures |= !material.textures.is_empty();
            if let Some(used) = &material.kernel {
                has_textures |= !used.textures.is_empty();
                leases.push(lock(&self.materials).lease(queue, used));
            }
        }
        needs[RenderQueue::Blended as usize].is_distorted =
            !needs[RenderQueue::Distortion as usize].is_empty();
        for (queue, own) in RenderQueue::ALL.into_iter().zip(needs) {
            if own.is_empty() && !own.is_distorted && own.features == 0 {
                continue;
            }
            let has_kernels = !lock(&self.materials).loaded(queue).is_empty();
            let mixes = &mut expected.mixes[queue as usize];
            let with_own: Vec<_> = mixes.iter().map(|it| it.union(own)).chain([own]).collect();
            for mix in with_own {
                if mixes.iter().all(|known| known.levels() != mix.levels()) {
                    mixes.push(mix);
                }
                let variant = QueueVariant::new(queue, &mix, &setup);
                let Some(variant) = variant.filter(|it| has_kernels || !it.has_kernels) else {
                    continue;
                };
                extend_unique(&mut compute, variant.compute_keys(&setup));
                extend_unique(&mut render, variant.render_keys(&setup));
                extend_unique(&mut links, variant.link_keys());
                sorts |= variant.sorted || variant.tiles.is_some();
            }
        }
        if has_textures {
            render.extend([RenderKey::AtlasCopy, RenderKey::AtlasDownsample]);
        }

        let render = render.into_iter().filter(|key| !self.render.contains(key));
        let compute = compute.into_iter().filter(|key| !self.compute.contains(key));
        let sort = self.sorter.missing_stages().filter(|_| sorts);
        let render = render.map(|key| self.job(move |cache| drop(cache.render(key))));
        let compute = compute.map(|key| self.job(move |cache| drop(cache.compute(key))));
        let sort = sort.map(|stage| self.job(move |cache| _ = cache.sorter.pipeline(stage)));
        // A job links the kernels that are loaded when it runs, so the effects of a scene share one build.
        let mut widened = Vec::new();
        extend_unique(&mut widened, links.into_iter().map(|key| expected.widened(key)));
        let links = widened.into_iter().filter(|key| self.link_result(*key).is_none()).map(|key| {
            let leases = leases.clone();
            self.job(move |cache| {
                let key = lock(&cache.expectations).widened(key);
                let kernels = lock(&cache.materials).loaded(key.queue());
                cache.link(key, &kernels);
                drop(leases);
            })
        });
        links.chain(render).chain(compute).chain(sort).collect()
    }

    /// Why the driver refused the material kernels of a look whose [builds](Self::missing) have run.
    pub fn refusal(&self, look: &CompiledLook) -> Option<String> {
        let mut materials = look.materials.iter().filter(|it| it.kernel.is_some());
        materials.find_map(|material| {
            let (setup, mut needs) = (lock(&self.expectations).setup, QueueNeeds::default());
            needs.add(&material.record);
            let queue = RenderQueue::of(&material.record, &setup);
            let variant = QueueVariant::new(queue, &needs, &setup)?;
            variant.link_keys().find_map(|key| self.link_result(key)?.err())
        })
    }

    /// How linking all the loaded kernels of `key`'s queue went. `None` if it is still to be done.
    fn link_result(&self, key: LinkKey) -> Option<Result<Pipeline, String>> {
        let mut materials = lock(&self.materials);
        let loaded = materials.loaded(key.queue());
        materials.find(key, &loaded)?.built.get().cloned()
    }

    /// A pipeline that has all of `kernels`, unless the driver refuses them.
    pub(super) fn link(&self, key: LinkKey, kernels: &KernelSet) -> Option<Pipeline> {
        let linked = lock(&self.materials).find_or_add(key, kernels);
        let LinkedPipeline { key, kernels, built } = &*linked;
        let build = || {
            let built = gpu_util::checked(&self.device, || {
                self.with_builder(|it| it.linked(*key, kernels))
            });
            built?.ok_or_else(|| "the materials cannot be linked".to_owned())
        };
        built.get_or_init(build).as_ref().ok().cloned()
    }

    fn job(self: &Arc<Self>, build: impl FnOnce(&Self) + Send + 'static) -> BuildJob {
        let cache = self.clone();
        Box::new(move || build(&cache))
    }

    pub(super) fn compute(&self, key: ComputeKey) -> wgpu::ComputePipeline {
        self.compute.get_or_init(key, || self.with_builder(|builder| builder.compute(key)))
    }

    pub(super) fn render(&self, key: RenderKey) -> wgpu::RenderPipeline {
        self.render.get_or_init(key, || self.with_builder(|builder| builder.render(key)))
    }

    fn with_builder<T>(&self, build: impl FnOnce(PipelineBuilder<'_>) -> T) -> T {
        let module = &|key: Module| {
            let compile = || gpu_util::module(&self.device, &format!("draw {key:?}"), &key.files());
            self.modules.get_or_init(key, compile)
        };
        build(PipelineBuilder { device: &self.device, layouts: &self.layouts, module })
    }

    #[cfg(test)]
    pub fn linked_kernels(&self) -> Vec<Vec<u32>> {
        lock(&self.materials).linked_kernels()
    }

    #[cfg(test)]
    pub(super) fn built_count(&self) -> usize {
        let sort_stages = Sorter::STAGES.len() - self.sorter.missing_stages().count();
        self.compute.key_count()
            + self.render.key_count()
            + self.linked_kernels().len()
            + sort_stages
    }
}

fn extend_unique<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
