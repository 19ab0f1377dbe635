//! The pipelines that have material kernels linked in.
//!
//! One draw or dispatch serves a whole render queue, so its pipeline needs every kernel of that queue. A loader
//! links all the kernels of the effects that are loaded, and a draw takes any pipeline that has those it
//! needs. So effects that were loaded apart are drawn together with no build.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, OnceLock, Weak},
};

use mote_kernel::Kernel;

use super::{
    material_kernel::{KernelLease, KernelUse},
    variants::{LinkKey, RenderQueue},
};

/// The least recently used pipelines past this number are dropped. The rest make an undo instant.
const KEPT_PIPELINES: usize = 32;

/// Kernels by their material ids.
pub type KernelSet = BTreeMap<u32, Arc<Kernel>>;

#[derive(Debug, Clone)]
pub enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

impl Pipeline {
    pub fn render(self) -> Option<wgpu::RenderPipeline> {
        if let Self::Render(pipeline) = self { Some(pipeline) } else { None }
    }

    pub fn compute(self) -> Option<wgpu::ComputePipeline> {
        if let Self::Compute(pipeline) = self { Some(pipeline) } else { None }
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
        let own = self.leases.iter().filter(|((own, _), _)| *own == queue);
        own.filter_map(|((_, id), lease)| Some((*id, lease.upgrade()?.0.clone()))).collect()
    }

    /// The best pipeline that has all of `kernels`: a built one before any other, then the smallest.
    /// One that the driver refused counts only if it has no other kernel, which might be the cause.
    pub fn find(&mut self, key: LinkKey, kernels: &KernelSet) -> Option<Arc<LinkedPipeline>> {
        let serves = |it: &LinkedPipeline| {
            it.key == key
                && kernels.keys().all(|id| it.kernels.contains_key(id))
                && (it.kernels.len() == kernels.len() || !matches!(it.built.get(), Some(Err(_))))
        };
        let serving = self.pipelines.iter().enumerate().filter(|(_, it)| serves(it));
        let (index, _) = serving
            .min_by_key(|(_, it)| (!matches!(it.built.get(), Some(Ok(_))), it.kernels.len()))?;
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

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.pipelines.len()
    }
}
