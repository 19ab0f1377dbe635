//! The pipelines that have material kernels linked in.
//!
//! One draw or dispatch serves a whole render queue, so its pipeline needs every kernel of that queue. A loader
//! links all the kernels of the effects that are loaded, and a draw takes any pipeline that has those it
//! needs. So effects that were loaded apart are drawn together with no build.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, OnceLock, Weak},
};

use mote_kernel::Kernel;

use super::{
    material_kernel::{KernelLease, KernelUse},
    variants::{LinkKey, RenderQueue},
};

/// The least recently used pipelines past this number are dropped. The rest make an undo instant.
const KEPT_PIPELINES: usize = 32;
/// About as many kernels as fit in a GPU's instruction cache. `shaders/tiles/four_tiles.wgsl` walks tiles with more.
const KERNELS_IN_INSTRUCTION_CACHE: usize = 3;

/// Kernels by their material ids.
pub type KernelSet = BTreeMap<u32, Arc<Kernel>>;

/// The [`TilePipeline::group_level`] of a pipeline with these kernels.
pub fn group_level(kernels: &KernelSet) -> u32 {
    (kernels.len() > KERNELS_IN_INSTRUCTION_CACHE).into()
}

/// A compute pipeline that bounds quads or walks tiles.
#[derive(Debug, Clone)]
pub struct TilePipeline {
    pub pipeline: wgpu::ComputePipeline,
    /// A workgroup of the walk takes a square of tiles, 2 to this power wide. Bins must be no smaller.
    pub group_level: u32,
}

#[derive(Debug, Clone)]
pub enum Pipeline {
    Render(wgpu::RenderPipeline),
    Tiles(TilePipeline),
}

impl Pipeline {
    pub fn render(self) -> Option<wgpu::RenderPipeline> {
        if let Self::Render(pipeline) = self { Some(pipeline) } else { None }
    }

    pub fn tiles(self) -> Option<TilePipeline> {
        if let Self::Tiles(pipeline) = self { Some(pipeline) } else { None }
    }
}

#[derive(Debug)]
pub struct LinkedPipeline {
    pub key: LinkKey,
    pub kernels: KernelSet,
    /// The pipeline, or why the driver refused it.
    pub built: OnceLock<Result<Pipeline, String>>,
}

#[derive(Debug, Default)]
pub struct MaterialPipelines {
    leases: HashMap<(RenderQueue, u32), Weak<KernelLease>>,
    /// The ids of the kernels that play on only until an edit has been built. New pipelines leave them out.
    pub outgoing: HashSet<u32>,
    /// The most recently used come last.
    pipelines: Vec<Arc<LinkedPipeline>>,
}

impl MaterialPipelines {
    /// Has the material's kernel count as loaded, for as long as the material or the lease exists.
    pub fn lease(&mut self, queue: RenderQueue, used: &KernelUse) -> Arc<KernelLease> {
        let lease = used.lease.get_or_init(|| {
            let known = self.leases.entry((queue, used.kernel.material_id())).or_default();
            let lease = known.upgrade().unwrap_or_else(|| KernelLease(used.kernel.clone()).into());
            *known = Arc::downgrade(&lease);
            lease
        });
        lease.clone()
    }

    /// The kernels that loaded effects use in a queue.
    pub fn loaded(&mut self, queue: RenderQueue) -> KernelSet {
        self.leases.retain(|_, lease| lease.strong_count() > 0);
        let own = self
            .leases
            .iter()
            .filter(|((own, id), _)| *own == queue && !self.outgoing.contains(id));
        own.filter_map(|((_, id), lease)| Some((*id, lease.upgrade()?.0.clone()))).collect()
    }

    /// The best pipeline that has all of `kernels`: a built one before any other, then the smallest, then the last used.
    /// One that the driver refused counts only if it has no other kernel, which might be the cause.
    pub fn find(&mut self, key: LinkKey, kernels: &KernelSet) -> Option<Arc<LinkedPipeline>> {
        let serves = |it: &LinkedPipeline| {
            it.key.serves(key)
                && kernels.keys().all(|id| it.kernels.contains_key(id))
                && (it.kernels.len() == kernels.len() || !matches!(it.built.get(), Some(Err(_))))
        };
        let serving = self.pipelines.iter().enumerate().rev().filter(|(_, it)| serves(it));
        let (index, _) = serving.min_by_key(|(_, it)| {
            (!matches!(it.built.get(), Some(Ok(_))), it.kernels.len(), it.key.feature_count())
        })?;
        self.pipelines[index..].rotate_left(1);
        self.pipelines.last().cloned()
    }

    /// Like [`MaterialPipelines::find`], but adds a pipeline, not yet built, where there is none.
    pub fn find_or_add(&mut self, key: LinkKey, kernels: &KernelSet) -> Arc<LinkedPipeline> {
        self.find(key, kernels).unwrap_or_else(|| {
            self.pipelines.drain(..self.pipelines.len().saturating_sub(KEPT_PIPELINES - 1));
            let added = LinkedPipeline { key, kernels: kernels.clone(), built: OnceLock::new() };
            self.pipelines.push_mut(Arc::new(added)).clone()
        })
    }

    /// The ids of each pipeline's kernels.
    #[cfg(test)]
    pub fn linked_kernels(&self) -> Vec<Vec<u32>> {
        self.pipelines.iter().map(|it| it.kernels.keys().copied().collect()).collect()
    }
}
